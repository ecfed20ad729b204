/* Looking up the steps of a session. */
#include "vm/state/session/session.h"

#include "vm/state/session/file.h"
#include "vm/state/state.h"

uint64_t session_first_version(const mg_state *state) {
    const session *chain = state->source.user;
    return chain->first_version;
}

static bool add_column(void *user, const database_row *row, mg_error *error) {
    const database_value *value = &row->columns[0];
    if (value->kind == DATABASE_NUMBER)
        buffer_add(user, &value->number, sizeof value->number);
    else
        buffer_add(user, value->bytes.data, value->bytes.size);
    return buffer_check(user, error);
}

/* Appends the first column of every row. */
static bool gather(mg_state *state, const database_query *query, buffer *out, mg_error *error) {
    const session *chain = state->source.user;
    pthread_rwlock_wrlock(chain->lock);
    bool done = database_each(chain->db, query, add_column, out, error);
    pthread_rwlock_unlock(chain->lock);
    return done;
}

bool session_step(mg_state *state, uint64_t version, buffer *out, mg_error *error) {
    const session *chain = state->source.user;
    return session_check_version(chain, version, chain->first_version + 1, error) &&
           gather(state, SQL("SELECT record FROM steps WHERE version = ?", db_number(version)), out,
                  error);
}

bool session_find_hash(mg_state *state, mg_bytes hash, uint64_t *version, mg_error *error) {
    buffer found = {0};
    bool done = gather(state,
                       SQL("SELECT version FROM steps WHERE hash = ? AND version <= ? LIMIT 1",
                           db_bytes(hash), db_number(state->source.ledger_version)),
                       &found, error);
    if (done && found.size == sizeof *version)
        memcpy(version, found.data, sizeof *version);
    else if (done)
        done = error_set(error, MG_ERROR_NOT_FOUND, "the session has no transaction of that hash");
    buffer_free(&found);
    return done;
}

bool session_account_versions(mg_state *state, const mg_address *sender, size_t limit, buffer *out,
                              mg_error *error) {
    return gather(state,
                  SQL("SELECT version FROM steps WHERE sender = ? AND version <= ?"
                      " ORDER BY version DESC LIMIT ?",
                      db_bytes((mg_bytes){sender->bytes, MG_ADDRESS_SIZE}),
                      db_number(state->source.ledger_version), db_number(limit)),
                  out, error);
}
