/* A genesis file is the BCS of the chain's first transaction: a write set, and events. */
#include "vm/state/genesis.h"

#include "base/file.h"
#include "base/hash_index.h"
#include "base/table.h"
#include "vm/state/record.h"

#include <stdlib.h>

/* A genesis transaction, with a direct write set, of the first form. */
static const uint8_t header[] = {1, 0, 0};

typedef struct genesis_slot {
    index_entry entry;
    mg_bytes key; /* a view of the file, as is the value */
    mg_state_slot slot;
} genesis_slot;

typedef struct genesis {
    buffer file;
    arena pool;
    genesis_slot *slots;
    hash_index index;
} genesis;

static const genesis_slot *find(const genesis *state, mg_bytes key, unsigned hash) {
    const genesis_slot *found = index_first(&state->index, hash);
    while (found && !bytes_equal(found->key, key))
        found = index_next(&found->entry);
    return found;
}

static bool genesis_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    (void)error;
    const genesis_slot *found = find(user, key, table_hash(key.data, key.size));
    if (found)
        *slot = found->slot;
    return true;
}

static bool genesis_each(void *user, mg_slot_visitor *visit, void *visit_context, mg_error *error) {
    const genesis *state = user;
    for (size_t i = 0; i < state->index.count; i++)
        if (!visit(visit_context, state->slots[i].key, &state->slots[i].slot, error))
            return false;
    return true;
}

static void genesis_close(void *user) {
    genesis *state = user;
    arena_free(&state->pool);
    free(state->slots);
    buffer_free(&state->file);
    free(state);
}

static bool index_slots(genesis *state, bcs_reader *in, mg_error *error) {
    size_t count = bcs_read_count(in);
    if (count > GENESIS_MAX_SLOTS)
        return error_set(error, MG_ERROR_LIMIT, "it has %zu slots, and the limit is %d", count,
                         GENESIS_MAX_SLOTS);
    state->slots = calloc(count + 1, sizeof *state->slots);
    if (!state->slots)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        mg_state_write write = change_read(in);
        unsigned hash = table_hash(write.key.data, write.key.size);
        if (find(state, write.key, hash))
            bcs_fail(in, "a key is written twice");
        if (in->problem)
            break;
        genesis_slot *slot = &state->slots[i];
        slot->slot = change_result(&write);
        slot->key = write.key;
        if (!index_add(&state->index, &state->pool, &slot->entry, hash))
            return error_memory(error);
    }
    return true;
}

static bool parse(genesis *state, const char *name, mg_error *error) {
    bcs_reader in = bcs_open(buffer_bytes(&state->file));
    if (state->file.size == 0)
        return error_set(error, MG_ERROR_FORMAT, "%s is not a genesis file: it is empty", name);
    if (!bytes_equal(bcs_read_raw(&in, sizeof header), (mg_bytes){header, sizeof header}))
        return error_set(error, MG_ERROR_FORMAT,
                         "%s is not a genesis file: it does not start with a genesis write set",
                         name);
    if (!index_slots(state, &in, error))
        return error_context(error, "genesis file %s", name);
    events_read(&in);
    return bcs_finish(&in, error) ||
           error_context(error, "genesis file %s is truncated or damaged", name);
}

mg_state *genesis_open(buffer *file, const char *name, mg_error *error) {
    genesis *state = calloc(1, sizeof *state);
    if (!state) {
        buffer_free(file);
        (void)error_memory(error);
        return NULL;
    }
    state->file = *file;
    *file = (buffer){0};
    if (!parse(state, name, error)) {
        genesis_close(state);
        return NULL;
    }
    const char *slash = strrchr(name, '/');
    char description[300];
    snprintf(description, sizeof description, "genesis file %s", slash ? slash + 1 : name);
    mg_state_source source = {
        .user = state,
        .description = description,
        .read = genesis_read,
        .each = genesis_each,
        .close = genesis_close,
    };
    return mg_state_open(&source, error);
}

mg_state *mg_state_open_genesis(const char *path, mg_error *error) {
    buffer file = {0};
    if (file_read(path, GENESIS_MAX_SIZE, &file, error))
        return genesis_open(&file, path, error);
    buffer_free(&file);
    return NULL;
}

/* The slots of a state, as creations. */
typedef struct creations {
    arena pool;
    mg_state_write *writes;
    size_t count, capacity;
} creations;

static bool add_creation(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    creations *all = user;
    mg_state_write write = {key, MG_WRITE_CREATE, slot->value, slot->metadata};
    write.key.data = arena_copy(&all->pool, key.data, key.size);
    write.value.data = arena_copy(&all->pool, slot->value.data, slot->value.size);
    if (!write.key.data || !write.value.data ||
        !ARRAY_RESERVE(all->writes, all->capacity, all->count + 1))
        return error_memory(error);
    all->writes[all->count++] = write;
    return true;
}

bool genesis_write(mg_state *state, buffer *out, mg_error *error) {
    creations all = {0};
    bool listed = mg_state_each(state, add_creation, &all, error);
    if (listed) {
        buffer_add(out, header, sizeof header);
        changes_write(out, all.writes, all.count);
        buffer_byte(out, 0); /* no events */
    }
    free(all.writes);
    arena_free(&all.pool);
    return listed && buffer_check(out, error);
}

bool mg_state_save_genesis(mg_state *state, const char *path, mg_error *error) {
    buffer file = {0};
    bool done = genesis_write(state, &file, error) && file_write(path, buffer_bytes(&file), error);
    buffer_free(&file);
    return done;
}
