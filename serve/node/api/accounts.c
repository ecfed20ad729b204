/* The API's routes for an account, its balance, and one of its resources or modules. */
#include "serve/node/api/accounts.h"

#include "base/digest.h"
#include "base/hex.h"
#include "serve/node/api/routes.h"
#include "serve/node/chain/keys.h"

#include <movegas/slots.h>

enum {
    DEFAULT_ACCOUNT_FEATURE = 91, /* with it, every address is an account */
    NAMED_OBJECT_SCHEME = 0xFE,
};

static const mg_address framework = ADDRESS_OF(1);

/* --- Resources --- */

mg_bytes key_of_resource(api_call *call, const mg_address *owner, const mg_type *type) {
    return type->group.size
               ? account_key(&call->pool, owner, MG_SLOT_GROUP, type->group)
               : account_key(&call->pool, owner, MG_SLOT_RESOURCE, struct_tag_of(type));
}

const char *name_of_struct_tag(api_call *call, mg_bytes struct_tag) {
    buffer tag = {0};
    buffer_byte(&tag, STRUCT_TYPE_TAG);
    buffer_add(&tag, struct_tag.data, struct_tag.size);
    char *name = buffer_check(&tag, &call->error)
                     ? mg_type_tag_text(buffer_bytes(&tag), &call->error)
                     : NULL;
    buffer_free(&tag);
    const char *kept = name ? arena_string(&call->pool, name) : NULL;
    if (name && !kept)
        (void)error_memory(&call->error);
    mg_free(name);
    if (!kept)
        call_fill_failure(call);
    return kept;
}

typedef struct member_search {
    arena *pool;
    const char *name;
    mg_state_slot *found;
} member_search;

static bool match_member(void *user, const char *name, mg_bytes value, mg_error *error) {
    const member_search *search = user;
    if (strcmp(name, search->name) != 0)
        return true;
    value.data = arena_copy(search->pool, value.data, value.size);
    *search->found = (mg_state_slot){.exists = true, .value = value};
    return value.data || error_memory(error);
}

/* Sets `*type` to NULL if the chain has no such type. */
static bool find_struct(api_call *call, const char *parameter, const char *name,
                        const mg_type **type) {
    mg_inspector *inspector = call_inspector(call);
    if (!inspector)
        return false;
    *type = mg_inspect_type(inspector, name, &call->error);
    if (*type ? (*type)->kind == MG_TYPE_STRUCT || (*type)->kind == MG_TYPE_ENUM
              : call->error.code == MG_ERROR_NOT_FOUND)
        return true;
    if (*type || call->error.code == MG_ERROR_ARGUMENT || call->error.code == MG_ERROR_FORMAT)
        return call_malformed(call, "failed to parse `%s`: %s", parameter,
                              *type ? "it is not a struct" : call->error.message);
    return call_fail(call);
}

static bool read_resource(api_call *call, const mg_address *owner, const char *name,
                          const mg_type **type, mg_state_slot *slot) {
    *slot = (mg_state_slot){0};
    if (!find_struct(call, "resource_type", name, type))
        return false;
    if (!*type)
        return true;
    if ((*type)->group.size == 0)
        return call_read(call, key_of_resource(call, owner, *type), slot);
    const char *group = name_of_struct_tag(call, (*type)->group);
    member_search search = {&call->pool, (*type)->name, slot};
    return group && (mg_state_each_member(call_state(call), owner, group, match_member, &search,
                                          &call->error) ||
                     call_fail(call));
}

bool find_named_resource(api_call *call, const mg_type **type, mg_bytes *value) {
    mg_address owner;
    mg_state_slot slot;
    if (!read_address(call, "address", call->values[0], &owner) ||
        !read_resource(call, &owner, call->values[1], type, &slot))
        return false;
    *value = slot.value;
    return slot.exists || call_refuse(call, HTTP_NOT_FOUND, "resource_not_found",
                                      "Resource not found by Address(%s), Struct tag(%.1000s) and "
                                      "Ledger version(%" PRIu64 ")",
                                      short_address(call, &owner),
                                      *type ? (*type)->node_name : call->values[1], call->version);
}

bool put_resource(api_call *call, const mg_type *type, mg_bytes value) {
    mg_inspector *inspector = call_inspector(call);
    if (!inspector)
        return false;
    put_literal(call, NULL, "{");
    put_value(call, "type", json_text(type->node_name));
    return put_owned(call, "data", mg_inspect_value(inspector, type, value, &call->error)) &&
           put_end(call, '}');
}

static bool get_resource(api_call *call) {
    const mg_type *type;
    mg_bytes value;
    return call_choose_version(call) && find_named_resource(call, &type, &value) &&
           (call->wants_bcs ? reply_bytes(call, value) : put_resource(call, type, value));
}

/* --- Modules --- */

bool put_module(api_call *call, mg_bytes bytecode) {
    put_literal(call, NULL, "{");
    put_hex(call, "bytecode", bytecode);
    return put_owned(call, "abi", mg_module_abi(bytecode, &call->error)) && put_end(call, '}');
}

static bool get_module(api_call *call) {
    const char *name = call->values[1];
    mg_address owner;
    mg_state_slot slot;
    if (!read_address(call, "address", call->values[0], &owner) ||
        !read_identifier(call, "module_name", name) || !call_choose_version(call) ||
        !call_read(call, module_key(&call->pool, &owner, name), &slot))
        return false;
    if (!slot.exists)
        return call_refuse(call, HTTP_NOT_FOUND, "module_not_found",
                           "Module not found by Address(%s), Module name(%.300s) and "
                           "Ledger version(%" PRIu64 ")",
                           short_address(call, &owner), name, call->version);
    return call->wants_bcs ? reply_bytes(call, slot.value) : put_module(call, slot.value);
}

/* --- Accounts --- */

/* Gives what Aptos's AccountResource::new_stateless does, where the chain has default accounts. */
static bool make_default_account(api_call *call, const mg_address *owner, mg_state_slot *slot) {
    mg_state_slot features;
    if (!call_read(call, framework_resource_key(&call->pool, &framework, "features", "Features"),
                   &features))
        return false;
    bcs_reader in = bcs_open(features.value);
    mg_bytes flags = bcs_read_bytes(&in);
    if (flags.size <= DEFAULT_ACCOUNT_FEATURE / 8 ||
        !(flags.data[DEFAULT_ACCOUNT_FEATURE / 8] >> DEFAULT_ACCOUNT_FEATURE % 8 & 1))
        return call_refuse(call, HTTP_NOT_FOUND, "account_not_found",
                           "Account not found by Address(%s) and Ledger version(%" PRIu64 ")",
                           short_address(call, owner), call->version);
    enum {
        HANDLE_COUNT = 2
    };
    buffer account = {0};
    bcs_write_bytes(&account, (mg_bytes){owner->bytes, MG_ADDRESS_SIZE});
    bcs_write_u64(&account, 0);
    bcs_write_u64(&account, HANDLE_COUNT);
    for (uint64_t handle = 0; handle < HANDLE_COUNT; handle++) {
        bcs_write_u64(&account, 0);
        bcs_write_u64(&account, handle);
        bcs_write_address(&account, owner);
    }
    bcs_write_uint(&account, 0, 2); /* no capability is on offer */
    slot->value = keep_buffer(&call->pool, &account);
    return slot->value.data || call_out_of_memory(call);
}

static bool get_account(api_call *call) {
    mg_address owner;
    mg_state_slot slot;
    if (!read_address(call, "address", call->values[0], &owner) || !call_choose_version(call) ||
        !call_read(call, framework_resource_key(&call->pool, &owner, "account", "Account"),
                   &slot) ||
        (!slot.exists && !make_default_account(call, &owner, &slot)))
        return false;
    if (call->wants_bcs)
        return reply_bytes(call, slot.value);
    bcs_reader in = bcs_open(slot.value);
    mg_bytes key = bcs_read_bytes(&in);
    put_literal(call, NULL, "{");
    put_u64(call, "sequence_number", bcs_read_u64(&in));
    put_hex(call, "authentication_key", key);
    return put_end(call, '}');
}

/* --- Balances --- */

/* Adds the u64 that lies at `offset` in a resource, if there is one. */
static bool add_amount(api_call *call, const mg_address *owner, const char *name, size_t offset,
                       uint64_t *sum) {
    const mg_type *type;
    mg_state_slot slot;
    if (!name)
        return call_out_of_memory(call);
    if (!read_resource(call, owner, name, &type, &slot))
        return false;
    bcs_reader in = bcs_open(slot.value);
    bcs_read_raw(&in, offset);
    *sum += bcs_read_u64(&in);
    return true;
}

static bool add_asset_balance(api_call *call, const mg_address *owner, const mg_address *metadata,
                              uint64_t *sum) {
    mg_address store = mg_derived_object_address(owner, metadata);
    uint64_t before = *sum;
    return add_amount(call, &store, "0x1::fungible_asset::FungibleStore", MG_ADDRESS_SIZE, sum) &&
           (*sum != before ||
            add_amount(call, &store, "0x1::fungible_asset::ConcurrentFungibleBalance", 0, sum));
}

/* The asset that 0x1::coin pairs with a coin: APT's own, or an object named after the type. */
static mg_address paired_metadata(const mg_type *coin) {
    static const mg_address apt = ADDRESS_OF(0xa);
    static const uint8_t scheme = NAMED_OBJECT_SCHEME;
    if (strcmp(coin->node_name, "0x1::aptos_coin::AptosCoin") == 0)
        return apt;
    const mg_bytes parts[] = {
        {apt.bytes, MG_ADDRESS_SIZE}, text_bytes(coin->node_name), {&scheme, 1}};
    mg_address metadata;
    digest_sha3_256_parts(parts, COUNT_OF(parts), metadata.bytes);
    return metadata;
}

static bool add_coin_balance(api_call *call, const mg_address *owner, const char *name,
                             uint64_t *sum) {
    const mg_type *coin;
    if (!find_struct(call, "asset_type", name, &coin))
        return false;
    if (!coin)
        return true;
    mg_address metadata = paired_metadata(coin);
    const char *store = arena_format(&call->pool, "0x1::coin::CoinStore<%s>", coin->name);
    return add_amount(call, owner, store, 0, sum) && add_asset_balance(call, owner, &metadata, sum);
}

static bool get_balance(api_call *call) {
    const char *asset = call->values[1];
    mg_address owner;
    mg_address metadata;
    uint64_t balance = 0;
    if (!read_address(call, "address", call->values[0], &owner) || !call_choose_version(call) ||
        !(mg_address_parse(asset, &metadata, NULL)
              ? add_asset_balance(call, &owner, &metadata, &balance)
              : add_coin_balance(call, &owner, asset, &balance)))
        return false;
    if (call->wants_bcs)
        bcs_write_u64(call->out, balance);
    else
        buffer_format(call->out, "%" PRIu64, balance);
    return true;
}

const route account_routes[] = {
    {"GET", "/v1/accounts/*", get_account},
    {"GET", "/v1/accounts/*/balance/*", get_balance},
    {"GET", "/v1/accounts/*/resource/*", get_resource},
    {"GET", "/v1/accounts/*/module/*", get_module},
    {0},
};
