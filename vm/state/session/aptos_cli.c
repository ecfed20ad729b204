/* Reading the folder of `aptos move sim`. config.json names the base state: nothing, or a fullnode
 * at one version. delta.json maps each changed key, in words, to its StateValue in hex or null. */
#include "base/file.h"
#include "base/hex.h"
#include "base/json.h"
#include "vm/move/tag.h"
#include "vm/state/key.h"
#include "vm/state/record.h"
#include "vm/state/session/file.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_CONFIG_SIZE = 1 << 20,
    MAX_DELTA_SIZE = 256 << 20,
};

static bool has_file(const char *folder, const char *name) {
    char *path = path_join(folder, name, NULL);
    bool exists = path && file_exists(path);
    free(path);
    return exists;
}

bool is_aptos_session(const char *folder) {
    return has_file(folder, "config.json") && has_file(folder, "delta.json");
}

static json_t *read_file(const char *folder, const char *name, size_t limit, mg_error *error) {
    char *path = path_join(folder, name, error);
    json_t *content = path ? json_read_file(path, limit, error) : NULL;
    free(path);
    return content;
}

/* If `*text` starts with `prefix`, moves past it. */
static bool skip(const char **text, const char *prefix) {
    bool starts = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += starts ? strlen(prefix) : 0;
    return starts;
}

/* Reads "ADDRESS::". */
static bool read_address(const char **text, mg_address *address, mg_error *error) {
    char digits[MG_ADDRESS_TEXT_SIZE + 1];
    size_t size = strcspn(*text, ":");
    snprintf(digits, sizeof digits, "%.*s", (int)size, *text);
    *text += size;
    return mg_address_parse(digits, address, error) &&
           (skip(text, "::") || error_set(error, MG_ERROR_FORMAT, "it ends after an address"));
}

/* "code::ADDRESS::NAME", "resource::ADDRESS::TYPE", "resource_group::ADDRESS::TYPE",
 * "table_item::HANDLE::HEX" or "raw::HEX". */
static bool read_key(const char *text, buffer *part, buffer *key, mg_error *error) {
    static const char *const prefixes[] = {[KEY_MODULE] = "code::",
                                           [KEY_RESOURCE] = "resource::",
                                           [KEY_GROUP] = "resource_group::",
                                           [KEY_TABLE_ITEM] = "table_item::",
                                           [KEY_RAW] = "raw::"};
    static void (*const writers[])(buffer *, const mg_address *,
                                   mg_bytes) = {[KEY_MODULE] = key_write_module,
                                                [KEY_RESOURCE] = key_write_resource,
                                                [KEY_GROUP] = key_write_group,
                                                [KEY_TABLE_ITEM] = key_write_table_item};
    size_t kind = 0;
    while (kind < COUNT_OF(prefixes) && !skip(&text, prefixes[kind]))
        kind++;
    if (kind == COUNT_OF(prefixes))
        return error_set(error, MG_ERROR_FORMAT, "it is of an unknown kind");
    mg_address address;
    if (kind != KEY_RAW && !read_address(&text, &address, error))
        return false;
    if (kind == KEY_MODULE)
        buffer_text(part, text);
    else if (!(kind >= KEY_TABLE_ITEM ? hex_read : tag_parse_struct)(text, part, error))
        return false;
    if (kind == KEY_RAW)
        key_write_raw(key, buffer_bytes(part));
    else
        writers[kind](key, &address, buffer_bytes(part));
    return buffer_check(part, error) && buffer_check(key, error);
}

static bool read_value(const json_t *value, buffer *bytes, mg_state_write *write, mg_error *error) {
    if (json_is_null(value))
        return true;
    if (!json_is_string(value))
        return error_set(error, MG_ERROR_FORMAT, "its value is neither hex nor null");
    if (!hex_read(json_string_value(value), bytes, error))
        return false;
    bcs_reader in = bcs_open(buffer_bytes(bytes));
    mg_state_slot slot = slot_read(&in);
    *write = (mg_state_write){write->key, MG_WRITE_CREATE, slot.value, slot.metadata};
    return bcs_finish(&in, error);
}

static bool apply_entry(mg_state *state, const char *name, const json_t *value, mg_error *error) {
    buffer part = {0};
    buffer key = {0};
    buffer bytes = {0};
    bool done = read_key(name, &part, &key, error);
    mg_state_write write = {.key = buffer_bytes(&key), .kind = MG_WRITE_DELETE};
    done = done && read_value(value, &bytes, &write, error) &&
           mg_state_commit(state, &(mg_commit){.writes = &write, .write_count = 1}, error);
    buffer_free(&part);
    buffer_free(&key);
    buffer_free(&bytes);
    return done || error_context(error, "the key \"%.300s\"", name);
}

static bool apply_delta(mg_state *state, const char *folder, mg_error *error) {
    json_t *delta = read_file(folder, "delta.json", MAX_DELTA_SIZE, error);
    if (!delta)
        return false;
    bool done = json_is_object(delta) || error_set(error, MG_ERROR_FORMAT, "it is not an object");
    for (void *at = json_object_iter(delta); done && at; at = json_object_iter_next(delta, at))
        done = apply_entry(state, json_object_iter_key(at), json_object_iter_value(at), error);
    json_decref(delta);
    return done || error_context(error, "%s/delta.json", folder);
}

/* Leaves `*state` NULL for a session that started from nothing. */
static bool open_base(const char *folder, const json_t *config, const mg_node_options *given,
                      mg_state **state, mg_error *error) {
    const json_t *base = json_object_get(config, "base");
    if (json_is_string(base) && strcmp(json_string_value(base), "Empty") == 0)
        return true;
    const json_t *remote = json_object_get(base, "Remote");
    mg_node_options options = given ? *given : (mg_node_options){0};
    options.url = json_string_value(json_object_get(remote, "node_url"));
    options.has_ledger_version = true;
    if (!options.api_key)
        options.api_key = json_string_value(json_object_get(remote, "api_key"));
    if (!options.url ||
        !json_read_u64(json_object_get(remote, "network_version"), &options.ledger_version))
        return error_set(error, MG_ERROR_FORMAT,
                         "%s/config.json: \"base\" is neither \"Empty\" nor a \"Remote\" with "
                         "node_url and network_version",
                         folder);
    return (*state = mg_state_open_node(&options, error)) != NULL;
}

mg_state *mg_state_open_aptos_session(const char *folder, const mg_node_options *node,
                                      mg_error *error) {
    json_t *config = read_file(folder, "config.json", MAX_CONFIG_SIZE, error);
    mg_state *base = NULL;
    mg_state *state =
        config && open_base(folder, config, node, &base, error) ? mg_state_fork(base, error) : NULL;
    json_decref(config);
    mg_state_close(base);
    if (state && apply_delta(state, folder, error))
        return state;
    mg_state_close(state);
    return NULL;
}
