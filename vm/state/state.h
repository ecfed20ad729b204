/* What every kind of state has. */
#ifndef MOVEGAS_VM_STATE_STATE_H
#define MOVEGAS_VM_STATE_STATE_H

#include "base/buffer.h"
#include "vm/move/verify/module_cache.h"

#include <movegas/state.h>
#include <stdatomic.h>

enum {
    STATE_MAX_LAYERS = 256
};

/* What it takes to open a fullnode's state again, and to know it for the same. */
typedef struct state_origin {
    struct node_client *client;
    const char *url;
    uint64_t ledger_version;
    uint8_t chain_id;
    uint8_t first_block[MG_HASH_SIZE]; /* its hash; zeros if it is not known */
} state_origin;

/* Whether the hashes of two first blocks are both known, and are of different histories. */
bool first_blocks_conflict(const uint8_t *a, const uint8_t *b);

struct slot_sum;

struct mg_state {
    mg_state_source source; /* its description is ours, and its ledger version is kept current */
    atomic_size_t holders;
    uint64_t revision;
    uint64_t code_revision;
    bool remote;
    mv_module_cache modules; /* used in the lowest layer only */

    /* A layer holds changes over `base`. Its `source.each` lists only those, deletions too. */
    mg_state *base;
    unsigned depth;
    const state_origin *node; /* NULL unless it is a fullnode's */

    /* Shortcuts that a source may have; they take `source.user`. The first is `source.each` for the
     * keys with a prefix. The second gives the layer's share of a fingerprint, if it is stored. */
    bool (*each_with_prefix)(void *user, mg_bytes prefix, mg_slot_visitor *visit, void *visit_user,
                             mg_error *error);
    bool (*stored_sum)(void *user, struct slot_sum *sum, bool *found, mg_error *error);
};

/* As mg_state_open, for a layer, which then holds on to `base` (or NULL). */
mg_state *state_open_layer(const mg_state_source *source, mg_state *base, mg_error *error);
/* One more mg_state_close is then needed. Returns `state`. */
mg_state *state_hold(mg_state *state);

/* The decoded modules that every chain over the state, or over a fork of it, shares. */
mv_module_cache *state_module_cache(mg_state *state);

/* The fullnode under all of the layers, or NULL. */
const state_origin *state_node(const mg_state *state);
/* As mg_state_each for the keys that start with `prefix`, but a fullnode counts as empty and
 * deleted slots are visited too. */
bool state_each_local(mg_state *state, mg_bytes prefix, mg_slot_visitor *visit, void *user,
                      mg_error *error);
/* Reports that the state has no `each` callback. Returns false. */
bool state_refuse_listing(const mg_state *state, mg_error *error);

#endif
