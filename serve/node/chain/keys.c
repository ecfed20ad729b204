#include "serve/node/chain/keys.h"

#include "base/hex.h"

/* The variants of Aptos's StateKey, and of the Path inside an access path. */
enum {
    KEY_ACCESS_PATH,
    KEY_TABLE_ITEM
};

enum {
    PATH_CODE,
    PATH_RESOURCE,
    PATH_GROUP
};

mg_bytes keep_buffer(arena *pool, buffer *content) {
    const uint8_t *data = content->failed ? NULL : arena_copy(pool, content->data, content->size);
    mg_bytes kept = {data, data ? content->size : 0};
    buffer_free(content);
    return kept;
}

void write_framework_tag(buffer *out, const char *module, const char *name) {
    static const mg_address framework = ADDRESS_OF(1);
    bcs_write_address(out, &framework);
    bcs_write_string(out, module);
    bcs_write_string(out, name);
    bcs_write_uleb(out, 0);
}

mg_bytes account_key(arena *pool, const mg_address *owner, mg_slot_kind kind, mg_bytes path) {
    buffer key = {.failed = path.size == 0};
    buffer_byte(&key, KEY_ACCESS_PATH);
    bcs_write_address(&key, owner);
    bcs_write_uleb(&key, 1 + path.size);
    buffer_byte(&key, kind == MG_SLOT_MODULE  ? PATH_CODE
                      : kind == MG_SLOT_GROUP ? PATH_GROUP
                                              : PATH_RESOURCE);
    buffer_add(&key, path.data, path.size);
    return keep_buffer(pool, &key);
}

mg_bytes path_of_key(mg_bytes key) {
    bcs_reader in = bcs_open(key);
    bool is_account = bcs_read_u8(&in) == KEY_ACCESS_PATH;
    bcs_read_address(&in);
    mg_bytes path = bcs_read_bytes(&in);
    return is_account && path.size > 0 ? (mg_bytes){path.data + 1, path.size - 1} : (mg_bytes){0};
}

mg_bytes framework_resource_key(arena *pool, const mg_address *owner, const char *module,
                                const char *name) {
    buffer tag = {0};
    write_framework_tag(&tag, module, name);
    return account_key(pool, owner, MG_SLOT_RESOURCE, keep_buffer(pool, &tag));
}

mg_bytes module_key(arena *pool, const mg_address *owner, const char *name) {
    buffer id = {0};
    bcs_write_address(&id, owner);
    bcs_write_string(&id, name);
    return account_key(pool, owner, MG_SLOT_MODULE, keep_buffer(pool, &id));
}

mg_bytes table_item_key(arena *pool, const mg_address *handle, mg_bytes item) {
    buffer key = {0};
    buffer_byte(&key, KEY_TABLE_ITEM);
    bcs_write_address(&key, handle);
    bcs_write_bytes(&key, item);
    return keep_buffer(pool, &key);
}
