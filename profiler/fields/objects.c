#include "profiler/fields/objects.h"

#include "base/bcs.h"

#include <movegas/framework.h>

/* Members in the order of how well they say what their object is. */
typedef enum member_kind {
    MEMBER_OTHER,
    MEMBER_CORE,
    MEMBER_STORE,
    MEMBER_METADATA,
    MEMBER_COLLECTION,
    MEMBER_TOKEN,
    MEMBER_AUTHORS,
} member_kind;

static member_kind kind_of(const char *type) {
    static const char *const NAMES[] = {
        [MEMBER_CORE] = "0x1::object::ObjectCore",
        [MEMBER_STORE] = "0x1::fungible_asset::FungibleStore",
        [MEMBER_METADATA] = "0x1::fungible_asset::Metadata",
        [MEMBER_COLLECTION] = "0x4::collection::Collection",
        [MEMBER_TOKEN] = "0x4::token::Token",
    };
    for (member_kind kind = MEMBER_CORE; kind < MEMBER_AUTHORS; kind++)
        if (strcmp(type, NAMES[kind]) == 0)
            return kind;
    return mg_is_framework_name(type) ? MEMBER_OTHER : MEMBER_AUTHORS;
}

/* These structs' layouts cannot change: ObjectCore starts with a counter and the owner, a store
 * with its asset, and Metadata with a name and the symbol. */
static void read_member(object_facts *facts, member_kind kind, mg_bytes value) {
    bcs_reader in = bcs_open(value);
    if (kind == MEMBER_CORE) {
        (void)bcs_read_raw(&in, sizeof(uint64_t));
        facts->owner = bcs_read_raw(&in, MG_ADDRESS_SIZE);
    } else if (kind == MEMBER_STORE) {
        facts->asset = bcs_read_raw(&in, MG_ADDRESS_SIZE);
    } else if (kind == MEMBER_METADATA) {
        (void)bcs_read_bytes(&in);
        facts->symbol = bcs_read_bytes(&in);
    }
}

object_facts object_facts_of(const member_list *group) {
    object_facts facts = {.is_bare = group->count == 1};
    member_kind best = MEMBER_OTHER;
    for (size_t i = 0; i < group->count; i++) {
        const group_member *member = &group->members[i];
        member_kind kind = member->type ? kind_of(member->type->name) : MEMBER_OTHER;
        read_member(&facts, kind, member->value);
        if (member->type && kind > best) {
            best = kind;
            facts.kind = member->type->name;
        }
    }
    if (best != MEMBER_STORE)
        facts.asset = (mg_bytes){0};
    return facts.owner.size ? facts : (object_facts){0};
}
