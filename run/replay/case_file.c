/* The case file: a mark, a format number, the content in BCS, and a checksum of all that. */
#include "run/replay/case.h"

#include "base/digest.h"
#include "base/file.h"
#include "vm/state/key.h"

#include <inttypes.h>
#include <stdio.h>

#define CASE_MARK "movegas case\n"

enum {
    CASE_FORMAT = 1,
    CASE_MAX_SIZE = 64 << 20,
    CASE_MAX_ITEMS = 500000, /* slots, modules or features */
};

static void write_features(buffer *out, const uint32_t *features, size_t count) {
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++)
        bcs_write_uint(out, features[i], sizeof *features);
}

static void write_options(buffer *out, const mg_case *self) {
    const mg_chain_options *chain = &self->chain_options;
    buffer_byte(out, self->run_options.has_index);
    if (self->run_options.has_index)
        bcs_write_uint(out, self->run_options.index, sizeof self->run_options.index);
    bcs_write_u64(out, self->run_options.fund);
    bcs_write_u64(out, chain->seed);
    write_features(out, chain->enable_features, chain->enable_feature_count);
    write_features(out, chain->disable_features, chain->disable_feature_count);
    bcs_write_uleb(out, chain->module_count);
    for (size_t i = 0; i < chain->module_count; i++)
        bcs_write_bytes(out, chain->modules[i]);
}

static int compare_keys(const slot_entry *a, const slot_entry *b) {
    return bytes_compare(slot_entry_key(a), slot_entry_key(b));
}

static void write_slots(buffer *out, slot_map *slots) {
    HASH_SORT(slots->entries, compare_keys);
    size_t count = 0;
    for (const slot_entry *entry = slots->entries; entry; entry = entry->hh.next)
        count += entry->slot != NULL;
    bcs_write_uleb(out, count);
    for (const slot_entry *entry = slots->entries; entry; entry = entry->hh.next) {
        if (!entry->slot)
            continue;
        buffer_add(out, entry->key, entry->hh.keylen);
        buffer_byte(out, entry->slot->exists);
        if (entry->slot->exists)
            slot_write(out, entry->slot);
    }
}

/* Whatever else was run, the file serves the transaction as it was recorded. */
static bool complete(mg_case *self, mg_error *error) {
    if (self->is_complete)
        return true;
    mg_chain *chain = mg_case_open_chain(self, NULL, error);
    mg_result *result = chain ? mg_case_run(self, chain, error) : NULL;
    self->is_complete = result != NULL;
    mg_result_free(result);
    mg_chain_close(chain);
    return self->is_complete;
}

bool mg_case_save(mg_case *self, const char *path, mg_error *error) {
    if (!complete(self, error))
        return false;
    buffer out = {0};
    buffer_text(&out, CASE_MARK);
    bcs_write_uint(&out, CASE_FORMAT, 4);
    bcs_write_bytes(&out, self->record);
    write_options(&out, self);
    write_slots(&out, self->slots);
    uint8_t checksum[DIGEST_SIZE];
    digest_sha3_256(buffer_bytes(&out), checksum);
    buffer_add(&out, checksum, sizeof checksum);
    bool saved = buffer_check(&out, error) &&
                 (out.size <= CASE_MAX_SIZE ||
                  error_set(error, MG_ERROR_LIMIT, "the case would be larger than %d bytes",
                            CASE_MAX_SIZE)) &&
                 folder_make_for(path, error) && file_write(path, buffer_bytes(&out), error);
    buffer_free(&out);
    return saved;
}

static size_t read_item_count(bcs_reader *in) {
    size_t count = bcs_read_count(in);
    if (count <= CASE_MAX_ITEMS)
        return count;
    bcs_fail(in, "a list is past the limit of 500,000 items");
    return 0;
}

static const uint32_t *read_features(bcs_reader *in, arena *pool, size_t *count) {
    *count = read_item_count(in);
    uint32_t *features = arena_new(pool, uint32_t, *count);
    for (size_t i = 0; features && i < *count; i++)
        features[i] = (uint32_t)bcs_read_uint(in, sizeof *features);
    return features;
}

static bool read_options(bcs_reader *in, mg_case *self, mg_error *error) {
    mg_chain_options *chain = &self->chain_options;
    self->run_options.has_index = bcs_read_bool(in);
    if (self->run_options.has_index)
        self->run_options.index = (uint32_t)bcs_read_uint(in, sizeof self->run_options.index);
    self->run_options.fund = bcs_read_u64(in);
    chain->seed = bcs_read_u64(in);
    chain->enable_features = read_features(in, &self->pool, &chain->enable_feature_count);
    chain->disable_features = read_features(in, &self->pool, &chain->disable_feature_count);
    chain->module_count = read_item_count(in);
    mg_bytes *modules = arena_new(&self->pool, mg_bytes, chain->module_count);
    chain->modules = modules;
    bool whole = chain->enable_features && chain->disable_features && modules;
    for (size_t i = 0; whole && i < chain->module_count; i++) {
        mg_bytes module = bcs_read_bytes(in);
        modules[i] = (mg_bytes){arena_copy(&self->pool, module.data, module.size), module.size};
        whole = modules[i].data != NULL;
    }
    return whole || error_memory(error);
}

static bool read_slots(bcs_reader *in, slot_map *slots, mg_error *error) {
    for (size_t left = read_item_count(in); left > 0 && !in->problem; left--) {
        mg_bytes key = key_read(in);
        mg_state_slot slot = bcs_read_bool(in) ? slot_read(in) : (mg_state_slot){0};
        if (!in->problem && !slot_map_keep(slots, key, &slot, error))
            return false;
    }
    return true;
}

/* Leaves `in` over the content. */
static bool open_envelope(mg_bytes file, const char *path, bcs_reader *in, mg_error *error) {
    *in = bcs_open(file);
    if (!bytes_equal(bcs_read_raw(in, strlen(CASE_MARK)), text_bytes(CASE_MARK)))
        return error_set(error, MG_ERROR_FORMAT, "%s is not a movegas case", path);
    uint64_t format = bcs_read_uint(in, 4);
    if (format > CASE_FORMAT)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the case %s is from a newer movegas (format %" PRIu64
                         "; this one reads %d)",
                         path, format, CASE_FORMAT);
    uint8_t checksum[DIGEST_SIZE];
    if (bcs_left(in) >= sizeof checksum) {
        in->input.size -= sizeof checksum;
        digest_sha3_256(in->input, checksum);
        if (memcmp(checksum, file.data + in->input.size, sizeof checksum) == 0)
            return true;
    }
    return error_set(error, MG_ERROR_FORMAT,
                     "the case %s is truncated or damaged: its checksum is wrong", path);
}

static mg_case *parse(mg_bytes file, const char *path, mg_error *error) {
    bcs_reader in;
    if (!open_envelope(file, path, &in, error))
        return NULL;
    mg_bytes record = bcs_read_bytes(&in);
    bcs_reader start = bcs_open(record);
    uint64_t version = bcs_read_u64(&start);
    const char *slash = strrchr(path, '/');
    char description[300];
    snprintf(description, sizeof description, "case %s", slash ? slash + 1 : path);
    mg_case *self = case_new(NULL, description, version ? version - 1 : 0, error);
    if (self && read_options(&in, self, error) && read_slots(&in, self->slots, error) &&
        bcs_finish(&in, error) && case_set_record(self, record, error)) {
        self->is_complete = true;
        return self;
    }
    error_fill_context(error, "cannot read the case %s", path);
    mg_case_free(self);
    return NULL;
}

mg_case *mg_case_open(const char *path, mg_error *error) {
    buffer file = {0};
    mg_case *self = file_read(path, CASE_MAX_SIZE, &file, error)
                        ? parse(buffer_bytes(&file), path, error)
                        : NULL;
    buffer_free(&file);
    return self;
}
