/* A session reads from its file, one thread at a time. Jobs share a copy in memory instead. */
#ifndef MOVEGAS_RUN_BATCH_STATE_COPY_H
#define MOVEGAS_RUN_BATCH_STATE_COPY_H

#include <movegas/state.h>

/* Sets `*copy` to a read-only state with the same content, for the caller to close. It is NULL
 * where a copy does not pay: for a state that is no session, is remote, or is very large.
 * `error` is not NULL. */
bool state_copy(mg_state *state, mg_state **copy, mg_error *error);

#endif
