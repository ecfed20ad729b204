#include "run/batch/state_copy.h"

#include "base/error.h"

enum {
    MAX_COPY_SIZE = 32 << 20,
    SLOT_OVERHEAD = 128, /* about what a slot takes besides its key and value */
};

typedef struct copier {
    mg_state *slots;
    size_t size;
} copier;

static bool copy_slot(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    copier *to = user;
    mg_state_write write = {key, MG_WRITE_CREATE, slot->value, slot->metadata};
    to->size += SLOT_OVERHEAD + key.size + slot->value.size;
    return to->size <= MAX_COPY_SIZE &&
           mg_state_commit(to->slots, &(mg_commit){.writes = &write, .write_count = 1}, error);
}

static bool read_slot(void *slots, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    return mg_state_read(slots, key, slot, error);
}

static void close_slots(void *slots) {
    mg_state_close(slots);
}

bool state_copy(mg_state *state, mg_state **copy, mg_error *error) {
    mg_state_info info = mg_state_describe(state);
    *copy = NULL;
    if (!info.keeps_history || info.remote)
        return true;
    copier to = {mg_state_fork(NULL, error), 0};
    if (!to.slots || !mg_state_each(state, copy_slot, &to, error)) {
        mg_state_close(to.slots);
        return to.size > MAX_COPY_SIZE || error->code == MG_ERROR_UNSUPPORTED;
    }
    *copy = mg_state_open(&(mg_state_source){.user = to.slots,
                                             .description = info.description,
                                             .ledger_version = info.ledger_version,
                                             .read = read_slot,
                                             .close = close_slots},
                          error);
    return *copy != NULL;
}
