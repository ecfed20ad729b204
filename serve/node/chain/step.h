/* A step of the local chain: what one ledger version holds. */
#ifndef MOVEGAS_SERVE_NODE_CHAIN_STEP_H
#define MOVEGAS_SERVE_NODE_CHAIN_STEP_H

#include "base/arena.h"
#include "base/bcs.h"

#include <movegas/chain.h>

typedef enum step_kind {
    STEP_ORIGIN, /* the state that the chain started from */
    STEP_BLOCK,  /* the start of a block */
    STEP_USER,
    STEP_OTHER, /* writes alone, such as those that fill the faucet */
} step_kind;

/* The first byte of an ExecutionStatus. */
enum {
    STATUS_SUCCESS,
    STATUS_OUT_OF_GAS,
    STATUS_ABORT,
    STATUS_EXECUTION_FAILURE,
    STATUS_MISCELLANEOUS,
};

typedef struct step {
    step_kind kind;
    uint64_t version;
    uint64_t time;        /* in microseconds */
    uint64_t height;      /* of its block */
    mg_bytes transaction; /* a SignedTransaction in BCS */
    bool is_orderless;
    uint64_t replay_protector; /* the nonce, or the sequence number */
    const char *label;
    /* Only its hash, sender, success, vm_status, execution_status, gas_used, events and writes are
     * kept. A failure that was read back from a session has "" as its vm_status. */
    mg_result outcome;
} step;

/* Sets the sender and the replay protector. */
void step_take_terms(step *self, const mg_transaction *transaction);

/* The journal's form of a step. It is never kept beyond the process. `slot_offsets` gets, for each
 * write, where its slot starts in `out` and where it ends. */
void step_write(buffer *out, const step *self, size_t (*slot_offsets)[2]);
/* The step points into `bytes` and `pool`. It lacks its version and height. */
bool step_read(mg_bytes bytes, arena *pool, step *self, mg_error *error);
/* Reads the part that `slot_offsets` marked. */
mg_state_slot step_read_slot(mg_bytes bytes);

/* Appends the events as Aptos's vector of ContractEvent. */
void step_write_events(buffer *out, const step *self);
void step_write_event(buffer *out, const mg_event *event);

/* The step as a commit, which points into it and into `pool`. Unless `with_record` is set, it has
 * only the writes. */
bool step_to_commit(const step *self, bool with_record, arena *pool, mg_commit *commit,
                    mg_error *error);
/* The reverse, without the events and what has to be read from the transaction. */
bool step_from_commit(const mg_commit *commit, arena *pool, step *self, mg_error *error);

#endif
