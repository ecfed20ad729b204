/* The case file: a mark, a format number, the content in BCS, and a checksum of all that. */
#include "base/arena.h"
#include "base/digest.h"
#include "base/file.h"
#include "vm/state/history/committed.h"
#include "vm/state/key.h"
#include "vm/state/slot_map.h"
#include "vm/state/state.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define CASE_MARK "movegas case\n"

enum {
    CASE_FORMAT = 1,
    CASE_MAX_SIZE = 64 << 20,
    CASE_MAX_ITEMS = 500000, /* slots, modules or features */
};

/* --- The state of a case --- */

/* A state that remembers all that is read through it, absent slots too. */
typedef struct recorder {
    mg_state *base;
    slot_map slots;
    pthread_mutex_t lock;
} recorder;

static bool refuse_missing(mg_bytes key, mg_error *error) {
    buffer name = {0};
    key_describe(&name, key);
    error_fill(error, MG_ERROR_NOT_FOUND,
               "the case does not hold %.600s, which its transaction did not read when it was "
               "saved: save it again with the same options",
               buffer_string(&name));
    buffer_free(&name);
    return false;
}

static bool recorder_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    recorder *self = user;
    pthread_mutex_lock(&self->lock);
    const mg_state_slot *found = slot_map_get(&self->slots, key);
    if (!found &&
        (self->base ? mg_state_read(self->base, key, slot, error) : refuse_missing(key, error)))
        found = slot_map_keep(&self->slots, key, slot, error);
    pthread_mutex_unlock(&self->lock);
    if (found)
        *slot = *found;
    return found != NULL;
}

static void recorder_close(void *user) {
    recorder *self = user;
    slot_map_free(&self->slots);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

typedef struct case_file {
    mg_case_file content; /* first, so that the caller's pointer is this one's */
    slot_map *slots;      /* it belongs to `content.state` */
    arena pool;
} case_file;

/* With a NULL base it has only what is put into its `slots`. */
static case_file *case_file_new(mg_state *base, const char *description, uint64_t ledger_version,
                                mg_error *error) {
    case_file *self = calloc(1, sizeof *self);
    recorder *reads = calloc(1, sizeof *reads);
    if (!self || !reads || pthread_mutex_init(&reads->lock, NULL) != 0) {
        free(self);
        free(reads);
        (void)error_memory(error);
        return NULL;
    }
    reads->base = base;
    self->slots = &reads->slots;
    mg_state_source source = {
        .user = reads,
        .description = description,
        .ledger_version = ledger_version,
        .read = recorder_read,
        .close = recorder_close,
    };
    self->content.state = state_open_layer(&source, base, error);
    if (self->content.state)
        return self;
    free(self);
    return NULL;
}

mg_case_file *mg_case_file_new(mg_state *base, mg_error *error) {
    mg_state_info info = mg_state_describe(base);
    return (mg_case_file *)case_file_new(base, info.description, info.ledger_version, error);
}

void mg_case_file_free(mg_case_file *file) {
    if (!file)
        return;
    mg_state_close(file->state);
    mg_record_free(file->record);
    arena_free(&((case_file *)file)->pool);
    free(file);
}

/* --- Writing --- */

static void write_features(buffer *out, const uint32_t *features, size_t count) {
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++)
        bcs_write_uint(out, features[i], sizeof *features);
}

static void write_options(buffer *out, const mg_case_file *file) {
    buffer_byte(out, file->record->has_index);
    if (file->record->has_index)
        bcs_write_uint(out, file->record->index, sizeof file->record->index);
    bcs_write_u64(out, file->fund);
    bcs_write_u64(out, file->seed);
    write_features(out, file->enable_features, file->enable_feature_count);
    write_features(out, file->disable_features, file->disable_feature_count);
    bcs_write_uleb(out, file->module_count);
    for (size_t i = 0; i < file->module_count; i++)
        bcs_write_bytes(out, file->modules[i]);
}

static void write_slots(buffer *out, slot_map *slots) {
    slot_map_sort(slots);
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

bool mg_case_file_write(mg_case_file *file, const char *path, mg_error *error) {
    if (!file->record)
        return error_set(error, MG_ERROR_ARGUMENT, "a case needs a record");
    buffer out = {0};
    buffer_text(&out, CASE_MARK);
    bcs_write_uint(&out, CASE_FORMAT, 4);
    bcs_write_bytes(&out, file->record->bytes);
    write_options(&out, file);
    write_slots(&out, ((case_file *)file)->slots);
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

/* --- Reading --- */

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

static bool read_options(bcs_reader *in, case_file *self, mg_error *error) {
    mg_case_file *file = &self->content;
    file->fund = bcs_read_u64(in);
    file->seed = bcs_read_u64(in);
    file->enable_features = read_features(in, &self->pool, &file->enable_feature_count);
    file->disable_features = read_features(in, &self->pool, &file->disable_feature_count);
    file->module_count = read_item_count(in);
    mg_bytes *modules = arena_new(&self->pool, mg_bytes, file->module_count);
    file->modules = modules;
    bool whole = file->enable_features && file->disable_features && modules;
    for (size_t i = 0; whole && i < file->module_count; i++) {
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

static bool read_content(bcs_reader *in, mg_bytes record, mg_length_finder *find_length,
                         case_file *self, mg_error *error) {
    bool has_index = bcs_read_bool(in);
    uint32_t index = has_index ? (uint32_t)bcs_read_uint(in, sizeof index) : 0;
    if (!read_options(in, self, error) || !read_slots(in, self->slots, error) ||
        !bcs_finish(in, error))
        return false;
    mg_record *opened = self->content.record = record_open(record, find_length, error);
    if (!opened)
        return false;
    opened->has_index = has_index;
    opened->index = index;
    return !opened->system_kind ||
           error_set(error, MG_ERROR_FORMAT, "it holds no user transaction");
}

static mg_case_file *parse(mg_bytes file, const char *path, mg_length_finder *find_length,
                           mg_error *error) {
    bcs_reader in;
    if (!open_envelope(file, path, &in, error))
        return NULL;
    mg_bytes record = bcs_read_bytes(&in);
    bcs_reader start = bcs_open(record);
    uint64_t version = bcs_read_u64(&start);
    const char *slash = strrchr(path, '/');
    char description[300];
    snprintf(description, sizeof description, "case %s", slash ? slash + 1 : path);
    case_file *self = case_file_new(NULL, description, version ? version - 1 : 0, error);
    if (self && read_content(&in, record, find_length, self, error))
        return &self->content;
    error_fill_context(error, "cannot read the case %s", path);
    mg_case_file_free((mg_case_file *)self);
    return NULL;
}

mg_case_file *mg_case_file_read(const char *path, mg_length_finder *find_length, mg_error *error) {
    buffer file = {0};
    mg_case_file *self = file_read(path, CASE_MAX_SIZE, &file, error)
                             ? parse(buffer_bytes(&file), path, find_length, error)
                             : NULL;
    buffer_free(&file);
    return self;
}
