/* Reading the records: the JSON form of the indexer's protocol buffers. */
#define _GNU_SOURCE /* NOLINT: for versionsort */
#include "tests/conformance/recorded/recorded.h"

#include "base/digest.h"
#include "base/hex.h"

#include <dirent.h>
#include <nettle/base64.h>
#include <stdlib.h>

json_t *at(const json_t *value, const char *path) {
    for (;;) {
        size_t size = strcspn(path, ".");
        json_t *member = json_object_getn(value, path, size);
        if (!path[size])
            return member;
        value = member;
        path += size + 1;
    }
}

const char *text_at(const json_t *value, const char *path) {
    const char *text = json_string_value(at(value, path));
    return text ? text : "";
}

uint64_t number_at(const json_t *value, const char *path) {
    uint64_t number = 0;
    require(!at(value, path) || json_read_u64(at(value, path), &number));
    return number;
}

bool text_is(const json_t *value, const char *path, const char *text) {
    return strcmp(text_at(value, path), text) == 0;
}

mg_address address_at(const json_t *value, const char *path) {
    return test_address(text_at(value, path));
}

bool address_is(const json_t *value, const char *path, const char *address) {
    mg_address found = address_at(value, path);
    mg_address wanted = test_address(address);
    return address_equal(&found, &wanted);
}

mg_bytes keep_buffer(buffer *bytes) {
    require(!bytes->failed);
    mg_bytes kept = {(const uint8_t *)test_copy(buffer_string(bytes), bytes->size), bytes->size};
    buffer_free(bytes);
    return kept;
}

mg_bytes base64_at(const json_t *value, const char *path) {
    const char *text = text_at(value, path);
    buffer out = {0};
    uint8_t *room = buffer_extend(&out, strlen(text) + 1);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    require(room && base64_decode_update(&decoder, &out.size, room, strlen(text), text));
    return keep_buffer(&out);
}

json_t *list_files(const char *folder, const char *suffix) {
    json_t *paths = json_array();
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *dot = strrchr(name, '.');
        if (dot && strcmp(dot, suffix) == 0) {
            json_array_append_new(paths, json_string(test_path(folder, name)));
        } else if (name[0] != '.') {
            json_t *inner = list_files(test_path(folder, name), suffix);
            json_array_extend(paths, inner);
            json_decref(inner);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
}

static json_t *parse(mg_bytes text) {
    mg_error error;
    json_t *value = json_parse(text, &error);
    assert_ok(value, error);
    return value;
}

/* Values are JSON text within a string. */
static json_t *parse_at(const json_t *value, const char *path) {
    return parse(text_bytes(text_at(value, path)));
}

/* The corpus's copy of the records has another brand's name throughout. */
static json_t *read_restoring_names(const char *path) {
    const char *text = test_read_text(path);
    buffer out = {0};
    for (const char *next; (next = strstr(text, "ccudo")); text = next + strlen("ccudo")) {
        buffer_add(&out, text, (size_t)(next - text));
        buffer_text(&out, "ptos");
    }
    buffer_text(&out, text);
    json_t *root = parse(buffer_bytes(&out));
    buffer_free(&out);
    return root;
}

static bool has_recorded_hash(const json_t *slot, const json_t *change) {
    uint8_t salt[DIGEST_SIZE];
    uint8_t hash[DIGEST_SIZE];
    digest_sha3_256(text_bytes("APTOS::StateKey"), salt);
    digest_sha3_256_parts((mg_bytes[]){{salt, sizeof salt}, slot_key(slot)}, 2, hash);
    return bytes_equal((mg_bytes){hash, sizeof hash}, base64_at(change, "stateKeyHash"));
}

static json_t *read_resource(const json_t *change) {
    json_t *slot =
        json_pack("{sOsO}", "address", at(change, "address"), "type", at(change, "typeStr"));
    if (at(change, "data"))
        json_object_set_new(slot, "value", parse_at(change, "data"));
    if (!has_recorded_hash(slot, change))
        json_object_set_new(slot, "in_group", json_true());
    return slot;
}

static json_t *read_item(const json_t *change) {
    json_t *slot = json_pack("{sOssss}", "address", at(change, "handle"), "key",
                             text_at(change, "key"), "type", text_at(change, "data.valueType"));
    if (at(change, "data.key"))
        json_object_set_new(slot, "key_json", parse_at(change, "data.key"));
    if (at(change, "data.value"))
        json_object_set_new(slot, "value", parse_at(change, "data.value"));
    return slot;
}

static json_t *read_slots(const json_t *changes) {
    json_t *slots = json_array();
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const char *kind;
        json_t *change;
        json_object_foreach(json_array_get(changes, i), kind, change) {
            if (strstr(kind, "Resource"))
                json_array_append_new(slots, read_resource(change));
            else if (strstr(kind, "TableItem"))
                json_array_append_new(slots, read_item(change));
        }
    }
    return slots;
}

static record read_record(const char *path) {
    static const char *const folders[] = {
        [NETWORK_MAINNET] = "/imported_mainnet_txns/",
        [NETWORK_TESTNET] = "/imported_testnet_txns/",
        [NETWORK_DEVNET] = "/imported_devnet_txns/",
    };
    const char *name = strrchr(path, '/') + 1;
    record made = {.name = test_copy(name, strcspn(name, ".")), .root = read_restoring_names(path)};
    while (made.network < NETWORK_LOCAL && !strstr(path, folders[made.network]))
        made.network++;
    made.seconds = number_at(made.root, "timestamp.seconds");
    made.version = number_at(made.root, "version");
    made.request = at(made.root, "user.request");
    made.events = at(made.root, "user.events");
    made.slots = read_slots(made.request ? at(made.root, "info.changes") : NULL);
    for (size_t i = 0; i < json_array_size(made.events); i++) {
        json_t *event = json_array_get(made.events, i);
        json_object_set_new(event, "data", parse_at(event, "data"));
    }
    return made;
}

record *records_read(size_t *count) {
    json_t *paths = list_files(test_corpus_path("recorded"), ".json");
    *count = json_array_size(paths);
    record *records = calloc(*count + 1, sizeof *records);
    require(records);
    for (size_t i = 0; i < *count; i++)
        records[i] = read_record(json_string_value(json_array_get(paths, i)));
    json_decref(paths);
    return records;
}

void records_free(record *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        json_decref(records[i].root);
        json_decref(records[i].slots);
    }
    free(records);
}
