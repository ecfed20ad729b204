#include "profiler/fields/objects.h"

#include <movegas/framework.h>

#define OBJECT_CORE "0x1::object::ObjectCore"
#define FUNGIBLE_STORE "0x1::fungible_asset::FungibleStore"
#define ASSET_METADATA "0x1::fungible_asset::Metadata"

/* How well a member says what its object is. An author's own type does best. */
static size_t rank_of(const char *type) {
    static const char *const TELLING[] = {FUNGIBLE_STORE, ASSET_METADATA,
                                          "0x4::collection::Collection", "0x4::token::Token"};
    if (!mg_is_framework_name(type))
        return COUNT_OF(TELLING) + 1;
    for (size_t i = 0; i < COUNT_OF(TELLING); i++)
        if (strcmp(type, TELLING[i]) == 0)
            return i + 1;
    return 0;
}

/* These structs' layouts cannot change: ObjectCore starts with a counter and the owner, a store
 * with its asset, and Metadata with a name and the symbol. */
static void read_member(object_facts *facts, const char *type, mg_bytes value) {
    bcs_reader in = bcs_open(value);
    if (strcmp(type, OBJECT_CORE) == 0) {
        (void)bcs_read_u64(&in);
        facts->owner = bcs_read_raw(&in, MG_ADDRESS_SIZE);
    } else if (strcmp(type, FUNGIBLE_STORE) == 0) {
        facts->asset = bcs_read_raw(&in, MG_ADDRESS_SIZE);
    } else if (strcmp(type, ASSET_METADATA) == 0) {
        (void)bcs_read_bytes(&in);
        facts->symbol = bcs_read_bytes(&in);
    }
}

object_facts object_facts_of(splitter *work, mg_bytes group) {
    object_facts facts = {.kind = OBJECT_CORE};
    size_t best = 0;
    size_t count = 0;
    bcs_reader in = group_open(group);
    for (group_member member = group_next(&in); member.size; member = group_next(&in), count++) {
        const mg_type *type = splitter_member_type(work, &member);
        if (!type)
            continue;
        read_member(&facts, type->name, member.value);
        size_t rank = rank_of(type->name);
        if (rank > best) {
            best = rank;
            facts.kind = type->name;
        }
    }
    if (!facts.owner.size)
        return (object_facts){0};
    if (strcmp(facts.kind, FUNGIBLE_STORE) != 0)
        facts.asset = (mg_bytes){0};
    facts.is_bare = count == 1;
    return facts;
}
