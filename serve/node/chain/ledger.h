/* The local chain as a ledger: its journal, the state and VM at its head, its blocks and its clock.
 *
 * Each user transaction follows a step that starts its block. Steps go to the journal first, and
 * ledger_settle then passes them on to the session, if there is one. */
#ifndef MOVEGAS_SERVE_NODE_CHAIN_LEDGER_H
#define MOVEGAS_SERVE_NODE_CHAIN_LEDGER_H

#include "serve/node/chain/journal.h"

#include <movegas/inspect.h>
#include <movegas/localnet.h>

enum {
    MICROSECONDS = 1000000, /* in a second */
    USER_INDEX = 1,         /* the place of a user transaction in its block */
};

/* The resources at 0x1 that a block writes. */
typedef enum block_slot {
    SLOT_BLOCK,
    SLOT_CLOCK,
    SLOT_RANDOMNESS,
    SLOT_CHAIN_ID,
    SLOT_EPOCH,
    BLOCK_SLOT_COUNT,
} block_slot;

typedef struct ledger_clock {
    bool is_frozen;
    uint64_t lead; /* microseconds by which it is ahead of the wall's */
} ledger_clock;

/* Start from `{0}`. It must not move while it is open. */
typedef struct ledger {
    journal history;
    mg_state *head;
    mg_chain *chain;
    mg_cancel *cancel;
    mg_chain_options chain_options;
    uint8_t chain_id;
    uint8_t network; /* the id of the chain that it started from, whose rules it keeps */
    uint64_t epoch;
    ledger_clock clock;
    /* It goes into the accumulator hashes, and is new after each start and revert, so that a client
     * with a cache can tell that versions which it knows have other content now. */
    uint64_t salt;

    mg_state *own_base;
    mg_state *session; /* or NULL */
    uint64_t settled;  /* the last version that is there for good */
    const step *next;  /* what the head's commit is to append, if not just its writes */
    mg_chain *past_chain;
    mg_inspector *inspector;
    unsigned inspector_uses;
    mg_bytes block_keys[BLOCK_SLOT_COUNT];
    arena keys;
    arena scratch; /* emptied after each step */
} ledger;

/* --- ledger.c --- */

bool ledger_open(ledger *self, const mg_localnet_options *options, mg_error *error);
/* Harmless on one that failed to open. */
void ledger_close(ledger *self);

bool ledger_append(ledger *self, const step *next, mg_error *error);
/* With `keep`, makes the steps since the last call final. Otherwise, or if that fails, it drops
 * them. Returns whether they were kept. */
bool ledger_settle(ledger *self, bool keep, mg_error *error);
/* Drops the steps after `version`, from the session too. */
bool ledger_revert(ledger *self, uint64_t version, mg_error *error);

/* The inspector of the head. It lasts until steps are dropped, or until ledger_age_inspector, which
 * is to be called between requests. */
mg_inspector *ledger_inspector(ledger *self, mg_error *error);
void ledger_age_inspector(ledger *self);
/* The state after a version of the journal, for the caller to close before the journal changes. */
mg_state *ledger_state_at(ledger *self, uint64_t version, mg_error *error);
/* A chain over such a state. It is the same one each time, so that it keeps its loaded code. */
mg_chain *ledger_chain_over(ledger *self, mg_state *past, mg_error *error);

/* --- blocks.c --- */

uint64_t wall_time(void);
/* The time that a block would have now. */
uint64_t ledger_now(const ledger *self);

/* Makes the step for the state that the chain starts from, and reads the epoch. */
bool ledger_origin(ledger *self, mg_state *base, step *origin, mg_error *error);
/* Gives a step its time and, if no user sent it, its hash. One that writes the height of a block
 * gets that kind, and its event. */
bool ledger_complete(ledger *self, step *next, mg_error *error);

/* Appends the start of a block. It is not settled. */
bool ledger_begin_block(ledger *self, uint64_t time, mg_error *error);
/* Adds an empty block if the chain's clock has fallen behind. */
bool ledger_catch_up(ledger *self, mg_error *error);

/* Stand-ins for the hashes of consensus and storage, which prove nothing here. */
void block_id(uint64_t height, uint64_t time, uint8_t id[MG_HASH_SIZE]);
void ledger_accumulator_hash(const ledger *self, uint64_t version, uint8_t hash[MG_HASH_SIZE]);

#endif
