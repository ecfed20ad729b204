/* A session as a state. */
#include "vm/state/session/session.h"

#include "vm/state/node/client.h"
#include "vm/state/record.h"
#include "vm/state/session/file.h"
#include "vm/state/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_REMEMBERED_SLOTS = 20000,
    MAX_REMEMBERED_ABSENCES = 4096,
};

/* --- Reading --- */

static bool decode_slot(const database *db, const database_value *stored, mg_state_slot *slot,
                        mg_error *error) {
    *slot = (mg_state_slot){0};
    if (stored->kind == DATABASE_NULL)
        return true;
    bcs_reader in = bcs_open(stored->bytes);
    *slot = slot_read(&in);
    return bcs_finish(&in, NULL) || database_damaged(db, error);
}

/* Leaves `*found` NULL if the session never wrote the key. */
static bool load_slot(session *chain, mg_bytes key, const mg_state_slot **found, mg_error *error) {
    *found = slot_map_get(&chain->remembered, key);
    if (*found)
        return true;
    database_row row;
    if (!database_get(chain->db,
                      SQL("SELECT value FROM slots WHERE key = ? AND version <= ?"
                          " ORDER BY version DESC LIMIT 1",
                          db_bytes(key), db_number(chain->version)),
                      &row, error))
        return false;
    if (!row.found && chain->base)
        return true;
    /* A long run asks for ever new keys that are absent, so only so many are remembered. */
    static const mg_state_slot ABSENT;
    if (!row.found && chain->absences == MAX_REMEMBERED_ABSENCES) {
        *found = &ABSENT;
        return true;
    }
    chain->absences += !row.found;
    mg_state_slot slot;
    return decode_slot(chain->db, &row.columns[0], &slot, error) &&
           (*found = slot_map_keep(&chain->remembered, key, &slot, error)) != NULL;
}

static bool session_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    session *chain = user;
    pthread_rwlock_rdlock(chain->lock);
    const mg_state_slot *found = slot_map_get(&chain->remembered, key);
    pthread_rwlock_unlock(chain->lock);
    bool loaded = true;
    if (!found) {
        pthread_rwlock_wrlock(chain->lock);
        loaded = load_slot(chain, key, &found, error);
        pthread_rwlock_unlock(chain->lock);
    }
    if (loaded && found)
        *slot = *found;
    return loaded && (found || mg_state_read(chain->base, key, slot, error));
}

static bool collect_key(void *user, const database_row *row, mg_error *error) {
    return slot_map_enter(user, row->columns[0].bytes) || error_memory(error);
}

/* The keys are gathered first, so that `visit` runs with nothing locked. */
static bool session_each_with_prefix(void *user, mg_bytes prefix, mg_slot_visitor *visit,
                                     void *visit_context, mg_error *error) {
    session *chain = user;
    /* A prefix is followed by a length, and no key's length starts with eight bytes of 0xFF. */
    buffer end = {0};
    buffer_add(&end, prefix.data, prefix.size);
    bcs_write_u64(&end, UINT64_MAX);
    slot_map keys = {0};
    pthread_rwlock_wrlock(chain->lock);
    bool going = buffer_check(&end, error) &&
                 database_each(chain->db,
                               SQL("SELECT DISTINCT key FROM slots WHERE key BETWEEN ? AND ?"
                                   " AND version <= ?",
                                   db_bytes(prefix), db_bytes(buffer_bytes(&end)),
                                   db_number(chain->version)),
                               collect_key, &keys, error);
    pthread_rwlock_unlock(chain->lock);
    for (slot_entry *entry = keys.entries; going && entry; entry = entry->hh.next) {
        mg_state_slot slot = {0};
        going = session_read(chain, slot_entry_key(entry), &slot, error) &&
                visit(visit_context, slot_entry_key(entry), &slot, error);
    }
    slot_map_free(&keys);
    buffer_free(&end);
    return going;
}

static bool session_each(void *user, mg_slot_visitor *visit, void *visit_context, mg_error *error) {
    return session_each_with_prefix(user, (mg_bytes){0}, visit, visit_context, error);
}

static bool session_sum(void *user, slot_sum *sum, bool *found, mg_error *error) {
    session *chain = user;
    pthread_rwlock_wrlock(chain->lock);
    bool done = session_file_sum(chain, sum, found, error);
    pthread_rwlock_unlock(chain->lock);
    return done;
}

/* --- Changing --- */

static bool session_commit(void *user, const mg_commit *commit, mg_error *error) {
    session *chain = user;
    pthread_rwlock_wrlock(chain->lock);
    bool kept = session_file_append(chain, commit, error);
    pthread_rwlock_unlock(chain->lock);
    if (!kept)
        return false;
    chain->version++;
    for (size_t i = 0; i < commit->write_count; i++)
        slot_map_remove(&chain->remembered,
                        slot_map_find(&chain->remembered, commit->writes[i].key));
    if (HASH_COUNT(chain->remembered.entries) > MAX_REMEMBERED_SLOTS ||
        chain->absences == MAX_REMEMBERED_ABSENCES) {
        slot_map_free(&chain->remembered);
        chain->absences = 0;
    }
    return true;
}

static session *writable_session(mg_state *state, mg_error *error) {
    if (state->source.commit == session_commit)
        return state->source.user;
    error_fill(error, MG_ERROR_ARGUMENT, "%s is not a session that can be changed",
               state->source.description);
    return NULL;
}

bool mg_session_expect_commits(mg_state *state, mg_error *error) {
    session *chain = writable_session(state, error);
    if (!chain)
        return false;
    pthread_rwlock_wrlock(chain->lock);
    chain->writes_ahead = database_start_log(chain->db, error);
    pthread_rwlock_unlock(chain->lock);
    return chain->writes_ahead;
}

bool session_check_version(const session *chain, uint64_t version, uint64_t first,
                           mg_error *error) {
    return (version >= first && version <= chain->version) ||
           error_set(error, MG_ERROR_NOT_FOUND,
                     "the session has no version %" PRIu64 ": it began at %" PRIu64
                     " and is now at %" PRIu64,
                     version, chain->first_version, chain->version);
}

bool mg_session_truncate(mg_state *state, uint64_t version, mg_error *error) {
    session *chain = writable_session(state, error);
    if (!chain || !session_check_version(chain, version, chain->first_version, error))
        return false;
    pthread_rwlock_wrlock(chain->lock);
    bool done = session_file_truncate(chain, version, error);
    pthread_rwlock_unlock(chain->lock);
    if (!done)
        return false;
    slot_map_free(&chain->remembered);
    chain->version = version;
    state->source.ledger_version = version;
    state->revision++;
    state->code_revision++;
    return true;
}

/* --- Opening and closing --- */

static void session_close(void *user) {
    session *chain = user;
    if (chain->owner) {
        mg_state_close(chain->owner);
    } else {
        if (chain->writes_ahead)
            database_end_log(chain->db);
        database_close(chain->db);
        mg_state_close(chain->base);
        pthread_rwlock_destroy(&chain->own_lock);
    }
    slot_map_free(&chain->remembered);
    free(chain);
}

static mg_state *state_of(session *chain, const char *description, mg_error *error) {
    mg_state_source source = {
        .user = chain,
        .description = description,
        .ledger_version = chain->version,
        .read = session_read,
        .each = session_each,
        .commit = chain->owner ? NULL : session_commit,
        .close = session_close,
        .keeps_history = !chain->owner,
    };
    mg_state *state = state_open_layer(&source, chain->base, error);
    if (state) {
        state->each_with_prefix = session_each_with_prefix;
        state->stored_sum = session_sum;
    }
    return state;
}

static bool open_base(session *chain, const database_row *origin, const mg_ledger_options *given,
                      mg_error *error) {
    mg_bytes stored_url = origin->columns[1].bytes;
    if (stored_url.size == 0)
        return true;
    char *url = strndup((const char *)stored_url.data, stored_url.size);
    if (!url)
        return error_memory(error);
    mg_node_options options = given->node ? *given->node : (mg_node_options){0};
    options.url = url;
    options.has_ledger_version = true;
    options.ledger_version = chain->first_version;
    options.chain_id = (uint8_t)origin->columns[2].number;
    mg_ledger_options of_base = *given;
    of_base.node = &options;
    chain->base = node_state_open(&of_base, error);
    free(url);
    if (!chain->base)
        return false;
    mg_bytes then = origin->columns[3].bytes;
    return then.size != MG_HASH_SIZE ||
           !first_blocks_conflict(then.data, state_node(chain->base)->first_block) ||
           error_set(error, MG_ERROR_NOT_FOUND,
                     "the session's network was reset (%s): make the session anew",
                     chain->base->source.description);
}

static bool load(session *chain, const mg_ledger_options *options, mg_error *error) {
    chain->db = session_file_open(options->session, error);
    database_row origin;
    if (!chain->db ||
        !database_get(chain->db, SQL("SELECT version, node_url, chain_id, fingerprint FROM origin"),
                      &origin, error))
        return false;
    if (!origin.found)
        return database_damaged(chain->db, error);
    chain->first_version = origin.columns[0].number;
    return open_base(chain, &origin, options, error) &&
           session_file_latest(chain, &chain->version, error);
}

mg_state *session_open(const mg_ledger_options *options, mg_error *error) {
    session *chain = calloc(1, sizeof *chain);
    if (!chain || pthread_rwlock_init(&chain->own_lock, NULL) != 0) {
        free(chain);
        (void)error_memory(error);
        return NULL;
    }
    chain->lock = &chain->own_lock;
    if (!load(chain, options, error)) {
        session_close(chain);
        return NULL;
    }
    char description[600];
    snprintf(description, sizeof description, "session %s%s%s", options->session,
             chain->base ? " over " : "", chain->base ? chain->base->source.description : "");
    return state_of(chain, description, error);
}

mg_state *mg_state_open_session(const char *folder, const mg_node_options *node, mg_error *error) {
    return session_open(&(mg_ledger_options){.session = folder, .node = node}, error);
}

mg_state *session_state_at(mg_state *state, uint64_t version, mg_error *error) {
    const session *chain = state->source.user;
    if (!session_check_version(chain, version, chain->first_version, error))
        return NULL;
    session *view = calloc(1, sizeof *view);
    if (!view) {
        (void)error_memory(error);
        return NULL;
    }
    view->owner = state_hold(state);
    view->db = chain->db;
    view->lock = chain->lock;
    view->base = chain->base;
    view->first_version = chain->first_version;
    view->version = version;
    return state_of(view, state->source.description, error);
}
