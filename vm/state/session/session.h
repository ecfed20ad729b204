/* A session and its history. */
#ifndef MOVEGAS_VM_STATE_SESSION_SESSION_H
#define MOVEGAS_VM_STATE_SESSION_SESSION_H

#include "base/buffer.h"

#include <movegas/history.h>

/* As mg_state_open_session. */
mg_state *session_open(const mg_ledger_options *options, mg_error *error);

/* In all of these, `state` is what session_open returned. */

uint64_t session_first_version(const mg_state *state);
/* Its read-only state as of `version`. */
mg_state *session_state_at(mg_state *state, uint64_t version, mg_error *error);
/* Appends a step in the form of committed.h; MG_ERROR_NOT_FOUND if there is none. */
bool session_step(mg_state *state, uint64_t version, buffer *out, mg_error *error);
bool session_find_hash(mg_state *state, mg_bytes hash, uint64_t *version, mg_error *error);
/* Appends, as uint64_t, the versions of the sender's last `limit` transactions. */
bool session_account_versions(mg_state *state, const mg_address *sender, size_t limit, buffer *out,
                              mg_error *error);

#endif
