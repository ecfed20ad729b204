#ifndef MOVEGAS_RUN_REPLAY_CASE_H
#define MOVEGAS_RUN_REPLAY_CASE_H

#include "base/arena.h"
#include "vm/state/committed.h"
#include "vm/state/slot_map.h"

#include <movegas/replay.h>

struct mg_case {
    mg_case_info info;
    arena pool;
    mg_bytes record; /* in the form of committed.h */
    committed recorded;
    mg_transaction *transaction;
    slot_map *slots;                /* what was read; it belongs to `info.state` */
    mg_chain_options chain_options; /* seed, features and modules */
    mg_run_options run_options;     /* funding and the place in the block */
    bool is_complete;               /* `slots` holds what one run reads */
};

/* A case with no transaction yet, over `base`. With a NULL base it has only what is put into its
 * `slots`. */
mg_case *case_new(mg_state *base, const char *description, uint64_t ledger_version,
                  mg_error *error);
/* Copies the record, which must be a user transaction's. */
bool case_set_record(mg_case *self, mg_bytes record, mg_error *error);

#endif
