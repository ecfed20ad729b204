#include "vm/aptos/schedule_file.h"

#include "base/json.h"

#include <stdlib.h>

struct mg_schedule {
    arena pool;
    schedule_file file;
};

static bool read_entries(const json_t *root, arena *pool, schedule_file *schedule,
                         mg_error *error) {
    const json_t *entries = json_object_get(root, "entries");
    if (!json_read_u64(json_object_get(root, "feature_version"), &schedule->version) ||
        !json_is_array(entries))
        return error_set(error, MG_ERROR_FORMAT,
                         "not a gas schedule: expected a number \"feature_version\" and a list "
                         "\"entries\"");
    schedule->entry_count = json_array_size(entries);
    if (schedule->entry_count > MG_MAX_SCHEDULE_ENTRIES)
        return error_set(error, MG_ERROR_LIMIT, "the gas schedule has more than %d entries",
                         MG_MAX_SCHEDULE_ENTRIES);
    if (!(schedule->entries = arena_new(pool, mg_gas_parameter, schedule->entry_count)))
        return error_memory(error);
    for (size_t i = 0; i < schedule->entry_count; i++) {
        /* Releases list pairs; a fullnode shows the resource with objects. */
        const json_t *entry = json_array_get(entries, i);
        bool is_pair = json_array_size(entry) == 2;
        const json_t *key = is_pair ? json_array_get(entry, 0) : json_object_get(entry, "key");
        const json_t *number = is_pair ? json_array_get(entry, 1) : json_object_get(entry, "val");
        if (!json_is_string(key) || !json_read_u64(number, &schedule->entries[i].value))
            return error_set(error, MG_ERROR_FORMAT, "entry %zu is not a name and a whole number",
                             i + 1);
        if (!(schedule->entries[i].name = arena_string(pool, json_string_value(key))))
            return error_memory(error);
    }
    return true;
}

bool schedule_file_read(const char *path, arena *pool, schedule_file *schedule, mg_error *error) {
    json_t *root = json_read_file(path, MG_MAX_SCHEDULE_FILE_SIZE, error);
    if (!root)
        return false;
    bool ok = read_entries(root, pool, schedule, error);
    json_decref(root);
    return ok || error_context(error, "%s", path);
}

mg_schedule *mg_schedule_open(const char *path, mg_error *error) {
    mg_schedule *schedule = calloc(1, sizeof *schedule);
    if (schedule ? schedule_file_read(path, &schedule->pool, &schedule->file, error)
                 : error_memory(error))
        return schedule;
    mg_schedule_close(schedule);
    return NULL;
}

void mg_schedule_close(mg_schedule *schedule) {
    if (schedule)
        arena_free(&schedule->pool);
    free(schedule);
}

uint64_t mg_schedule_gas_version(const mg_schedule *schedule) {
    return schedule->file.version;
}

const mg_gas_parameter *mg_schedule_entries(const mg_schedule *schedule, size_t *count) {
    *count = schedule->file.entry_count;
    return schedule->file.entries;
}
