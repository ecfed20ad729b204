/* What every kind of state has. */
#ifndef MOVEGAS_VM_STATE_STATE_H
#define MOVEGAS_VM_STATE_STATE_H

#include "base/buffer.h"

#include <movegas/state.h>
#include <stdatomic.h>

enum {
    STATE_MAX_LAYERS = 256
};

/* What it takes to open a fullnode's state again, and to know it for the same. */
typedef struct state_origin {
    const char *url;
    uint64_t ledger_version;
    uint8_t chain_id;
    uint8_t fingerprint[MG_HASH_SIZE]; /* of the first block; zeros if it is not known */
} state_origin;

/* Whether two fingerprints are both known, and are of different histories. */
bool fingerprints_conflict(const uint8_t *a, const uint8_t *b);

struct mg_state {
    mg_state_source source; /* its description is ours, and its ledger version is kept current */
    atomic_size_t holders;
    uint64_t revision;
    uint64_t code_revision;
    bool remote;

    /* A layer holds changes over `base`. Its `source.each` lists only those, deletions too. */
    mg_state *base;
    unsigned depth;
    const state_origin *node; /* NULL unless it is a fullnode's */
};

/* As mg_state_open, for a layer, which then holds on to `base` (or NULL). */
mg_state *state_open_layer(const mg_state_source *source, mg_state *base, mg_error *error);
/* One more mg_state_close is then needed. Returns `state`. */
mg_state *state_hold(mg_state *state);

/* The fullnode under all of the layers, or NULL. */
const state_origin *state_node(const mg_state *state);
/* As mg_state_each, but a fullnode counts as empty and deleted slots are visited too. */
bool state_each_local(mg_state *state, mg_slot_visitor *visit, void *user, mg_error *error);

#endif
