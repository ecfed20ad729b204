/* What a case is made of. */
#ifndef MOVEGAS_RUN_REPLAY_CASE_H
#define MOVEGAS_RUN_REPLAY_CASE_H

#include "base/arena.h"

#include <movegas/replay.h>

struct mg_case {
    mg_case_info info;
    mg_case_file *file; /* the record, the state and the options that it ran with */
    mg_transaction *transaction;
    arena pool;       /* for the options */
    bool is_complete; /* the file's state holds what one run reads */
};

/* A case with no record yet, over `base`. */
mg_case *case_new(mg_state *base, mg_error *error);
/* Takes over the record of a user transaction. False for NULL. */
bool case_set_record(mg_case *self, mg_record *record, mg_error *error);

#endif
