/* What a transaction did, as a fullnode lists it: its events, and its changes to the state. */
#include "vm/aptos/inspect/inspector.h"

#include "base/digest.h"
#include "vm/aptos/inspect/notation.h"
#include "vm/state/key.h"

#include <stdlib.h>

/* The builders below return NULL on any failure. `fault` starts as a lack of memory, and a failure
 * of another kind writes over it. */
typedef struct lister {
    mg_inspector *inspector;
    mg_error fault;
} lister;

static lister begin_list(mg_inspector *inspector) {
    lister list = {.inspector = inspector};
    (void)error_memory(&list.fault);
    return list;
}

static char *finish_list(const lister *list, json_t *items, mg_error *error) {
    if (!items)
        (void)error_copy(error, &list->fault);
    return ap_take_json(items, JSON_SORT_KEYS, error);
}

/* Adds the members "type" and "data". */
static json_t *with_typed_data(lister *list, json_t *object, mg_bytes tag, mg_bytes value) {
    const mg_type *type = mg_inspect_tag(list->inspector, tag, &list->fault);
    object = json_with(object, "data", type ? ap_decode_value(type, value, &list->fault) : NULL);
    return json_with(object, "type", type ? json_string(type->node_name) : NULL);
}

/* --- Resources --- */

static json_t *resource_json(lister *list, mg_bytes struct_tag, mg_bytes value) {
    buffer tag = {0};
    buffer_byte(&tag, TAG_STRUCT);
    buffer_add(&tag, struct_tag.data, struct_tag.size);
    json_t *resource =
        tag.failed ? NULL : with_typed_data(list, json_object(), buffer_bytes(&tag), value);
    buffer_free(&tag);
    return resource;
}

typedef struct group_member {
    mg_bytes tag;
    mg_bytes value;
} group_member;

/* A group is stored in the order of its tags' bytes, but listed by address, module and name. */
static int compare_members(const void *a, const void *b) {
    tag_struct first = tag_split_struct(((const group_member *)a)->tag);
    tag_struct second = tag_split_struct(((const group_member *)b)->tag);
    int order = memcmp(&first.address, &second.address, MG_ADDRESS_SIZE);
    order = order ? order : bytes_compare(first.module, second.module);
    order = order ? order : bytes_compare(first.name, second.name);
    return order ? order : bytes_compare(first.arguments, second.arguments);
}

static json_t *group_json(lister *list, mg_bytes value) {
    bcs_reader in = bcs_open(value);
    size_t count = bcs_read_count(&in);
    group_member *members = calloc(count + 1, sizeof *members);
    for (size_t i = 0; members && i < count; i++) {
        members[i].tag = tag_read_struct(&in, TAG_MAX_NESTING);
        members[i].value = bcs_read_bytes(&in);
    }
    json_t *resources = NULL;
    if (members && (bcs_finish(&in, &list->fault) ||
                    error_context(&list->fault, "a resource group is damaged"))) {
        qsort(members, count, sizeof *members, compare_members);
        resources = json_array();
    }
    for (size_t i = 0; resources && i < count; i++)
        resources = json_append(resources, resource_json(list, members[i].tag, members[i].value));
    free(members);
    return resources;
}

static json_t *resources_json(lister *list, const key_parts *key, mg_bytes value) {
    if (key->kind == KEY_RESOURCE)
        return json_append(json_array(), resource_json(list, key->name, value));
    return key->kind == KEY_GROUP ? group_json(list, value) : json_array();
}

static bool split_key(lister *list, mg_bytes key, key_parts *parts) {
    bool ok = key_split(key, parts) && parts->kind != KEY_RAW;
    if (ok && (parts->kind == KEY_RESOURCE || parts->kind == KEY_GROUP)) {
        bcs_reader in = bcs_open(parts->name);
        tag_read_struct(&in, TAG_MAX_NESTING);
        ok = bcs_finish(&in, NULL);
    }
    return ok || error_set(&list->fault, MG_ERROR_FORMAT, "a state key is damaged");
}

char *mg_inspect_resources(mg_inspector *inspector, mg_bytes key, mg_bytes value, mg_error *error) {
    lister list = begin_list(inspector);
    key_parts parts;
    json_t *resources = split_key(&list, key, &parts) ? resources_json(&list, &parts, value) : NULL;
    return finish_list(&list, resources, error);
}

/* --- Changes --- */

/* As StateKeyInner::hash. It covers the key's BCS, but for the length of a table item's key. */
static json_t *key_hash_json(mg_bytes key, const key_parts *parts) {
    uint8_t salt[DIGEST_SIZE];
    digest_sha3_256(text_bytes("APTOS::StateKey"), salt);
    mg_bytes input[] = {{salt, sizeof salt}, key, {salt, 0}};
    if (parts->kind == KEY_TABLE_ITEM) {
        input[1].size = 1 + MG_ADDRESS_SIZE;
        input[2] = parts->name;
    }
    uint8_t hash[DIGEST_SIZE];
    digest_sha3_256_parts(input, COUNT_OF(input), hash);
    return json_hex((mg_bytes){hash, sizeof hash});
}

static json_t *change_json(const char *kind, const mg_write *write, const key_parts *key) {
    json_t *change = json_with(json_object(), "type", json_string(kind));
    change = json_with(change, "state_key_hash", key_hash_json(write->key, key));
    if (key->kind != KEY_TABLE_ITEM)
        return json_with(change, "address", ap_address_json(&key->address));
    change = json_with(change, "handle", json_hex((mg_bytes){key->address.bytes, MG_ADDRESS_SIZE}));
    return json_with(change, "key", json_hex(key->name));
}

static json_t *with_decoded(lister *list, json_t *data, const char *name, const char *type_member,
                            const char *type_name, mg_bytes value) {
    const mg_type *type = mg_inspect_type(list->inspector, type_name, &list->fault);
    data = json_with(data, name, type ? ap_decode_value(type, value, &list->fault) : NULL);
    return json_with(data, type_member, json_string(type_name));
}

/* Null if the item's types are not known. */
static json_t *item_data(lister *list, const mg_write *write, const key_parts *key) {
    if (!write->slot.key_type || !write->slot.key_type[0])
        return json_null();
    json_t *data =
        with_decoded(list, json_object(), "key", "key_type", write->slot.key_type, key->name);
    if (write->kind == MG_WRITE_DELETE)
        return data;
    return with_decoded(list, data, "value", "value_type", write->slot.name, write->value);
}

static json_t *item_change(lister *list, const mg_write *write, const key_parts *key) {
    bool deletes = write->kind == MG_WRITE_DELETE;
    json_t *change = change_json(deletes ? "delete_table_item" : "write_table_item", write, key);
    if (!deletes)
        change = json_with(change, "value", json_hex(write->value));
    return json_with(change, "data", item_data(list, write, key));
}

static json_t *module_change(lister *list, const mg_write *write, const key_parts *key) {
    if (write->kind == MG_WRITE_DELETE)
        return json_with(change_json("delete_module", write, key), "module",
                         ap_name_json(&key->address, key->name, (mg_bytes){0}));
    json_t *data = json_with(json_object(), "bytecode", json_hex(write->value));
    data = json_with(data, "abi", ap_abi_json(write->value, &list->fault));
    return json_with(change_json("write_module", write, key), "data", data);
}

/* A group that is written gives a change for each member that it then has. */
static json_t *with_changes(lister *list, json_t *changes, const mg_write *write) {
    key_parts key;
    if (!split_key(list, write->key, &key))
        return json_append(changes, NULL);
    if (key.kind == KEY_TABLE_ITEM)
        return json_append(changes, item_change(list, write, &key));
    if (key.kind == KEY_MODULE)
        return json_append(changes, module_change(list, write, &key));
    if (write->kind == MG_WRITE_DELETE) {
        buffer name = {0};
        ap_write_node_struct(&name, key.name);
        return json_append(changes, json_with(change_json("delete_resource", write, &key),
                                              "resource", ap_take_text(&name)));
    }
    json_t *resources = resources_json(list, &key, write->value);
    if (!resources)
        return json_append(changes, NULL);
    for (size_t i = 0; i < json_array_size(resources); i++)
        changes = json_append(changes, json_with(change_json("write_resource", write, &key), "data",
                                                 json_incref(json_array_get(resources, i))));
    json_decref(resources);
    return changes;
}

char *mg_inspect_changes(mg_inspector *inspector, const mg_write *writes, size_t count,
                         mg_error *error) {
    lister list = begin_list(ap_inspector_after(inspector, writes, count, error));
    if (!list.inspector)
        return NULL;
    json_t *changes = json_array();
    for (size_t i = 0; changes && i < count; i++)
        changes = with_changes(&list, changes, &writes[i]);
    if (list.inspector != inspector)
        mg_inspector_close(list.inspector);
    return finish_list(&list, changes, error);
}

static json_t *slot_content(lister *list, const mg_write *write, const key_parts *key) {
    if (key->kind == KEY_TABLE_ITEM)
        return item_data(list, write, key);
    json_t *resources = resources_json(list, key, write->value);
    json_t *content = NULL;
    if (key->kind == KEY_RESOURCE)
        content = json_incref(json_object_get(json_array_get(resources, 0), "data"));
    else if (resources)
        content = json_object();
    for (size_t i = 0; key->kind == KEY_GROUP && i < json_array_size(resources); i++) {
        const json_t *member = json_array_get(resources, i);
        content = json_with(content, json_string_value(json_object_get(member, "type")),
                            json_incref(json_object_get(member, "data")));
    }
    json_decref(resources);
    return content;
}

json_t *ap_write_content(mg_inspector *inspector, const mg_write *write, mg_error *error) {
    lister list = begin_list(inspector);
    key_parts key;
    json_t *content = split_key(&list, write->key, &key) ? slot_content(&list, write, &key) : NULL;
    if (!content)
        (void)error_copy(error, &list.fault);
    return content;
}

/* --- Events --- */

/* A module event has no key, and shows zeros in its place. */
static json_t *event_json(lister *list, const mg_event *event) {
    bcs_reader in = bcs_open(event->key);
    uint64_t creation_number = bcs_read_u64(&in);
    mg_address account = bcs_read_address(&in);
    json_t *guid = json_with(json_object(), "creation_number",
                             ap_integer_json(&creation_number, sizeof creation_number, false));
    guid = json_with(guid, "account_address", ap_address_json(&account));
    json_t *object = json_with(json_object(), "guid", guid);
    object = json_with(object, "sequence_number",
                       ap_integer_json(&event->sequence_number, sizeof(uint64_t), false));
    return with_typed_data(list, object, event->type_tag, event->data);
}

char *mg_inspect_events(mg_inspector *inspector, const mg_result *result, mg_error *error) {
    lister list =
        begin_list(ap_inspector_after(inspector, result->writes, result->write_count, error));
    if (!list.inspector)
        return NULL;
    json_t *events = json_array();
    for (size_t i = 0; events && i < result->event_count; i++)
        events = json_append(events, event_json(&list, &result->events[i]));
    if (list.inspector != inspector)
        mg_inspector_close(list.inspector);
    return finish_list(&list, events, error);
}
