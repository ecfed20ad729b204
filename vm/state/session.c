/* A local chain in SQLite. Rows are only ever added, each with the version that wrote it, so a
 * reader holds no lock: it asks for the state as of the version at which it was opened. */
#include "vm/state/session.h"

#include "base/file.h"
#include "vm/state/committed.h"
#include "vm/state/database.h"
#include "vm/state/slot_map.h"
#include "vm/state/state.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#define SESSION_FILE "session.db"

enum {
    MAX_REMEMBERED_SLOTS = 20000
};

static const database_format session_format = {
    .name = "session",
    .id = 0x4D475353, /* "MGSS" */
    .version = 1,
    .schema = "CREATE TABLE origin (version INTEGER NOT NULL, node_url BLOB, chain_id INTEGER,"
              " fingerprint BLOB);"
              "CREATE TABLE slots (key BLOB NOT NULL, version INTEGER NOT NULL, value BLOB,"
              " UNIQUE (key, version));"
              "CREATE TABLE steps (version INTEGER PRIMARY KEY, hash BLOB, sender BLOB,"
              " record BLOB NOT NULL);"
              "CREATE INDEX steps_by_hash ON steps (hash);"
              "CREATE INDEX steps_by_sender ON steps (sender);",
};

/* The session's file as of one version. */
typedef struct session {
    mg_state *owner; /* for a view of an earlier version: the state whose `db` and `lock` it uses */
    database *db;
    pthread_mutex_t *lock;
    pthread_mutex_t own_lock;
    mg_state *base; /* a fullnode, or NULL */
    uint64_t first_version;
    uint64_t version;
    slot_map remembered;
} session;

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
    /* There is no end to the keys that are absent, so a long reader cannot remember them all. */
    static const mg_state_slot ABSENT;
    if (!row.found && HASH_COUNT(chain->remembered.entries) >= MAX_REMEMBERED_SLOTS) {
        *found = &ABSENT;
        return true;
    }
    mg_state_slot slot;
    return decode_slot(chain->db, &row.columns[0], &slot, error) &&
           (*found = slot_map_keep(&chain->remembered, key, &slot, error)) != NULL;
}

static bool session_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    session *chain = user;
    const mg_state_slot *found;
    pthread_mutex_lock(chain->lock);
    bool loaded = load_slot(chain, key, &found, error);
    pthread_mutex_unlock(chain->lock);
    if (loaded && found)
        *slot = *found;
    return loaded && (found || mg_state_read(chain->base, key, slot, error));
}

static bool collect_key(void *user, const database_row *row, mg_error *error) {
    return slot_map_enter(user, row->columns[0].bytes) || error_memory(error);
}

/* The keys are gathered first, so that `visit` runs with nothing locked. */
static bool session_each(void *user, mg_slot_visitor *visit, void *visit_context, mg_error *error) {
    session *chain = user;
    slot_map keys = {0};
    pthread_mutex_lock(chain->lock);
    bool going = database_each(
        chain->db,
        SQL("SELECT DISTINCT key FROM slots WHERE version <= ?", db_number(chain->version)),
        collect_key, &keys, error);
    pthread_mutex_unlock(chain->lock);
    for (slot_entry *entry = keys.entries; going && entry; entry = entry->hh.next) {
        mg_state_slot slot = {0};
        going = session_read(chain, slot_entry_key(entry), &slot, error) &&
                visit(visit_context, slot_entry_key(entry), &slot, error);
    }
    slot_map_free(&keys);
    return going;
}

typedef struct slot_store {
    database *db;
    uint64_t version;
} slot_store;

static bool store_slot(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    const slot_store *store = user;
    buffer value = {0};
    if (slot->exists)
        slot_write(&value, slot);
    bool stored = buffer_check(&value, error) &&
                  database_run(store->db,
                               SQL("INSERT OR REPLACE INTO slots VALUES (?, ?, ?)", db_bytes(key),
                                   db_number(store->version), db_optional(buffer_bytes(&value))),
                               error);
    buffer_free(&value);
    return stored;
}

static bool store_step(const slot_store *store, const mg_commit *commit, mg_error *error) {
    buffer record = {0};
    committed_write(&record, store->version, commit);
    bool is_user = commit->transaction.size >= MG_ADDRESS_SIZE;
    mg_bytes hash = {commit->hash, is_user ? sizeof commit->hash : 0};
    mg_bytes sender = {commit->transaction.data, is_user ? MG_ADDRESS_SIZE : 0};
    bool stored =
        buffer_check(&record, error) &&
        database_run(store->db,
                     SQL("INSERT INTO steps VALUES (?, ?, ?, ?)", db_number(store->version),
                         db_optional(hash), db_optional(sender), db_bytes(buffer_bytes(&record))),
                     error);
    buffer_free(&record);
    for (size_t i = 0; stored && i < commit->write_count; i++) {
        mg_state_slot slot = change_result(&commit->writes[i]);
        stored = store_slot((void *)store, commit->writes[i].key, &slot, error);
    }
    return stored;
}

static bool latest_version(session *chain, uint64_t *version, mg_error *error) {
    database_row row;
    if (!database_get(chain->db, SQL("SELECT max(version) FROM steps"), &row, error))
        return false;
    *version = row.columns[0].kind == DATABASE_NULL ? chain->first_version : row.columns[0].number;
    return (*version >= chain->first_version && *version < INT64_MAX) ||
           database_damaged(chain->db, error);
}

static bool append_step(session *chain, const mg_commit *commit, mg_error *error) {
    uint64_t latest;
    if (!latest_version(chain, &latest, error))
        return false;
    if (latest != chain->version)
        return error_set(error, MG_ERROR_IO,
                         "another process changed the session meanwhile (from version %" PRIu64
                         " to %" PRIu64 "), so nothing was kept: run it again",
                         chain->version, latest);
    return store_step(&(slot_store){chain->db, latest + 1}, commit, error);
}

static bool session_commit(void *user, const mg_commit *commit, mg_error *error) {
    session *chain = user;
    pthread_mutex_lock(chain->lock);
    bool kept = database_begin(chain->db, error) &&
                database_end(chain->db, append_step(chain, commit, error), error);
    pthread_mutex_unlock(chain->lock);
    if (!kept)
        return false;
    chain->version++;
    for (size_t i = 0; i < commit->write_count; i++)
        slot_map_remove(&chain->remembered,
                        slot_map_find(&chain->remembered, commit->writes[i].key));
    if (HASH_COUNT(chain->remembered.entries) > MAX_REMEMBERED_SLOTS)
        slot_map_free(&chain->remembered);
    return true;
}

static void session_close(void *user) {
    session *chain = user;
    if (chain->owner) {
        mg_state_close(chain->owner);
    } else {
        database_close(chain->db);
        mg_state_close(chain->base);
        pthread_mutex_destroy(&chain->own_lock);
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
    return state_open_layer(&source, chain->base, error);
}

static database *open_file(const char *folder, bool create, mg_error *error) {
    char *path = path_join(folder, SESSION_FILE, error);
    database *db = NULL;
    if (path && (create || file_exists(path)))
        db = database_open(path, &session_format, create, error);
    else if (path)
        (void)error_because(error, MG_CAUSE_NO_SESSION, MG_ERROR_NOT_FOUND,
                            "there is no session in %s", folder);
    free(path);
    return db;
}

static bool copy_origin(database *db, const char *folder, mg_state *origin, mg_error *error) {
    bool is_blank;
    if (!database_inspect(db, &is_blank, error))
        return false;
    if (!is_blank)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "%s already holds a session: remove it, or name another folder", folder);
    const state_origin *node = state_node(origin);
    mg_bytes fingerprint = node ? (mg_bytes){node->fingerprint, MG_HASH_SIZE} : (mg_bytes){0};
    slot_store store = {db, node ? node->ledger_version : 0};
    return database_lay_out(db, error) &&
           database_run(db,
                        SQL("INSERT INTO origin VALUES (?, ?, ?, ?)", db_number(store.version),
                            db_optional(text_bytes(node ? node->url : "")),
                            db_number(node ? node->chain_id : 0), db_optional(fingerprint)),
                        error) &&
           state_each_local(origin, store_slot, &store, error);
}

bool mg_session_create(const char *folder, mg_state *origin, mg_error *error) {
    database *db = folder_make(folder, error) ? open_file(folder, true, error) : NULL;
    bool made = db && database_begin(db, error) &&
                database_end(db, copy_origin(db, folder, origin, error), error);
    database_close(db);
    return made;
}

static bool open_base(session *chain, const database_row *origin, const mg_node_options *given,
                      mg_error *error) {
    mg_bytes stored_url = origin->columns[1].bytes;
    if (stored_url.size == 0)
        return true;
    char *url = strndup((const char *)stored_url.data, stored_url.size);
    if (!url)
        return error_memory(error);
    mg_node_options options = given ? *given : (mg_node_options){0};
    options.url = url;
    options.has_ledger_version = true;
    options.ledger_version = chain->first_version;
    options.chain_id = (uint8_t)origin->columns[2].number;
    chain->base = mg_state_open_node(&options, error);
    free(url);
    if (!chain->base)
        return false;
    mg_bytes then = origin->columns[3].bytes;
    return then.size != MG_HASH_SIZE ||
           !fingerprints_conflict(then.data, state_node(chain->base)->fingerprint) ||
           error_set(error, MG_ERROR_NOT_FOUND,
                     "the session's network was reset (%s): make the session anew",
                     chain->base->source.description);
}

static bool load(session *chain, const char *folder, const mg_node_options *node, mg_error *error) {
    chain->db = open_file(folder, false, error);
    bool is_blank;
    if (!chain->db || !database_inspect(chain->db, &is_blank, error))
        return false;
    if (is_blank)
        return error_because(error, MG_CAUSE_NO_SESSION, MG_ERROR_NOT_FOUND,
                             "the session in %s was never finished", folder);
    database_row origin;
    if (!database_get(chain->db, SQL("SELECT version, node_url, chain_id, fingerprint FROM origin"),
                      &origin, error))
        return false;
    if (!origin.found)
        return database_damaged(chain->db, error);
    chain->first_version = origin.columns[0].number;
    return open_base(chain, &origin, node, error) && latest_version(chain, &chain->version, error);
}

mg_state *mg_state_open_session(const char *folder, const mg_node_options *node, mg_error *error) {
    session *chain = calloc(1, sizeof *chain);
    if (!chain || pthread_mutex_init(&chain->own_lock, NULL) != 0) {
        free(chain);
        (void)error_memory(error);
        return NULL;
    }
    chain->lock = &chain->own_lock;
    if (!load(chain, folder, node, error)) {
        session_close(chain);
        return NULL;
    }
    char description[600];
    snprintf(description, sizeof description, "session %s%s%s", folder, chain->base ? " over " : "",
             chain->base ? chain->base->source.description : "");
    return state_of(chain, description, error);
}

static bool check_version(const session *chain, uint64_t version, uint64_t first, mg_error *error) {
    return (version >= first && version <= chain->version) ||
           error_set(error, MG_ERROR_NOT_FOUND,
                     "the session has no version %" PRIu64 ": it began at %" PRIu64
                     " and is now at %" PRIu64,
                     version, chain->first_version, chain->version);
}

mg_state *session_state_at(mg_state *state, uint64_t version, mg_error *error) {
    const session *chain = state->source.user;
    if (!check_version(chain, version, chain->first_version, error))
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
    pthread_mutex_lock(chain->lock);
    bool done = database_each(chain->db, query, add_column, out, error);
    pthread_mutex_unlock(chain->lock);
    return done;
}

bool session_step(mg_state *state, uint64_t version, buffer *out, mg_error *error) {
    const session *chain = state->source.user;
    return check_version(chain, version, chain->first_version + 1, error) &&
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
