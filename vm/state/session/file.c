#include "vm/state/session/file.h"

#include "base/file.h"
#include "vm/state/history/committed.h"
#include "vm/state/state.h"

#include <inttypes.h>
#include <stdlib.h>

#define SESSION_FILE "session.db"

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

/* This table is optional: release 0.1 neither reads nor writes it. */
#define MAKE_SUMS "CREATE TABLE IF NOT EXISTS sums (version INTEGER PRIMARY KEY, sum BLOB NOT NULL)"

/* --- Opening --- */

static database *open_database(const char *folder, bool create, mg_error *error) {
    char *path = path_join(folder, SESSION_FILE, error);
    bool exists = path && file_exists(path);
    database *db = NULL;
    if (path && !exists && is_aptos_session(folder))
        (void)error_because(
            error, create ? MG_CAUSE_NONE : MG_CAUSE_APTOS_SESSION, MG_ERROR_UNSUPPORTED,
            "%s holds a session of the Aptos CLI, which movegas does not change", folder);
    else if (path && (create || exists))
        db = database_open(path, &session_format, create, error);
    else if (path)
        (void)error_because(error, MG_CAUSE_NO_SESSION, MG_ERROR_NOT_FOUND,
                            "there is no session in %s", folder);
    free(path);
    return db;
}

database *session_file_open(const char *folder, mg_error *error) {
    database *db = open_database(folder, false, error);
    bool is_blank;
    if (db && database_inspect(db, &is_blank, error) &&
        (!is_blank || error_because(error, MG_CAUSE_NO_SESSION, MG_ERROR_NOT_FOUND,
                                    "the session in %s was never finished", folder)))
        return db;
    database_close(db);
    return NULL;
}

bool session_file_latest(const session *chain, uint64_t *version, mg_error *error) {
    database_row row;
    if (!database_get(chain->db, SQL("SELECT max(version) FROM steps"), &row, error))
        return false;
    *version = row.columns[0].kind == DATABASE_NULL ? chain->first_version : row.columns[0].number;
    return (*version >= chain->first_version && *version < INT64_MAX) ||
           database_damaged(chain->db, error);
}

bool session_file_sum(const session *chain, slot_sum *sum, bool *found, mg_error *error) {
    database_row row;
    if (!database_get(chain->db, SQL("SELECT 1 FROM sqlite_master WHERE name = 'sums'"), &row,
                      error) ||
        (row.found &&
         !database_get(chain->db,
                       SQL("SELECT sum FROM sums WHERE version = ?", db_number(chain->version)),
                       &row, error)))
        return false;
    *found = row.columns[0].bytes.size == sizeof sum->bytes;
    if (*found)
        memcpy(sum->bytes, row.columns[0].bytes.data, sizeof sum->bytes);
    return true;
}

/* --- Writing --- */

/* Writes the slots of one version, and keeps the sum of all slots. */
typedef struct slot_store {
    database *db;
    uint64_t version;
    bool over_node;
    slot_sum sum;
} slot_store;

static bool store_slot(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    slot_store *store = user;
    buffer value = {0};
    if (slot->exists)
        slot_write(&value, slot);
    slot_sum_add(&store->sum, 1, key, buffer_bytes(&value), store->over_node);
    bool stored = buffer_check(&value, error) &&
                  database_run(store->db,
                               SQL("INSERT OR REPLACE INTO slots VALUES (?, ?, ?)", db_bytes(key),
                                   db_number(store->version), db_optional(buffer_bytes(&value))),
                               error);
    buffer_free(&value);
    return stored;
}

static bool store_write(slot_store *store, const mg_state_write *write, mg_error *error) {
    database_row old;
    if (!database_get(store->db,
                      SQL("SELECT value FROM slots WHERE key = ? ORDER BY version DESC LIMIT 1",
                          db_bytes(write->key)),
                      &old, error))
        return false;
    if (old.found)
        slot_sum_add(&store->sum, -1, write->key, old.columns[0].bytes, store->over_node);
    mg_state_slot slot = change_result(write);
    return store_slot(store, write->key, &slot, error);
}

static bool store_sum(const slot_store *store, mg_error *error) {
    return database_run(store->db,
                        SQL("INSERT OR REPLACE INTO sums VALUES (?, ?)", db_number(store->version),
                            db_bytes((mg_bytes){store->sum.bytes, sizeof store->sum.bytes})),
                        error);
}

static bool add_to_sum(void *user, const database_row *row, mg_error *error) {
    (void)error;
    slot_store *store = user;
    slot_sum_add(&store->sum, 1, row->columns[0].bytes, row->columns[1].bytes, store->over_node);
    return true;
}

static bool load_sum(const session *chain, slot_store *store, mg_error *error) {
    bool found;
    return session_file_sum(chain, &store->sum, &found, error) &&
           (found || (database_execute(chain->db, MAKE_SUMS, error) &&
                      database_each(chain->db,
                                    SQL("SELECT key, value, max(version) FROM slots GROUP BY key"),
                                    add_to_sum, store, error)));
}

static bool store_record(const slot_store *store, const mg_commit *commit, mg_error *error) {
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
    return stored;
}

static bool check_unchanged(const session *chain, mg_error *error) {
    uint64_t latest;
    return session_file_latest(chain, &latest, error) &&
           (latest == chain->version ||
            error_set(error, MG_ERROR_IO,
                      "another process changed the session meanwhile (from version %" PRIu64
                      " to %" PRIu64 "), so nothing was kept: run it again",
                      chain->version, latest));
}

static bool store_step(const session *chain, const mg_commit *commit, mg_error *error) {
    slot_store store = {chain->db, chain->version + 1, chain->base != NULL, {{0}}};
    bool stored = check_unchanged(chain, error) && load_sum(chain, &store, error) &&
                  store_record(&store, commit, error);
    for (size_t i = 0; stored && i < commit->write_count; i++)
        stored = store_write(&store, &commit->writes[i], error);
    return stored && store_sum(&store, error);
}

bool session_file_append(session *chain, const mg_commit *commit, mg_error *error) {
    return database_begin(chain->db, error) &&
           database_end(chain->db, store_step(chain, commit, error), error);
}

static bool delete_after(const session *chain, uint64_t version, mg_error *error) {
    static const char *const statements[] = {
        "DELETE FROM slots WHERE version > ?",
        "DELETE FROM steps WHERE version > ?",
        "DELETE FROM sums WHERE version > ?",
    };
    bool done = check_unchanged(chain, error) && database_execute(chain->db, MAKE_SUMS, error);
    for (size_t i = 0; done && i < COUNT_OF(statements); i++)
        done = database_run(chain->db, SQL(statements[i], db_number(version)), error);
    return done;
}

bool session_file_truncate(session *chain, uint64_t version, mg_error *error) {
    return database_begin(chain->db, error) &&
           database_end(chain->db, delete_after(chain, version, error), error);
}

/* --- Making one --- */

static bool copy_origin(database *db, const char *folder, mg_state *origin, mg_error *error) {
    bool is_blank;
    if (!database_inspect(db, &is_blank, error))
        return false;
    if (!is_blank)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "%s already holds a session: remove it, or name another folder", folder);
    const state_origin *node = state_node(origin);
    mg_bytes first_block = node ? (mg_bytes){node->first_block, MG_HASH_SIZE} : (mg_bytes){0};
    slot_store store = {db, node ? node->ledger_version : 0, node != NULL, {{0}}};
    return database_lay_out(db, error) && database_execute(db, MAKE_SUMS, error) &&
           database_run(db,
                        SQL("INSERT INTO origin VALUES (?, ?, ?, ?)", db_number(store.version),
                            db_optional(text_bytes(node ? node->url : "")),
                            db_number(node ? node->chain_id : 0), db_optional(first_block)),
                        error) &&
           state_each_local(origin, (mg_bytes){0}, store_slot, &store, error) &&
           store_sum(&store, error);
}

bool mg_session_create(const char *folder, mg_state *origin, mg_error *error) {
    database *db = folder_make(folder, error) ? open_database(folder, true, error) : NULL;
    bool made = db && database_begin(db, error) &&
                database_end(db, copy_origin(db, folder, origin, error), error);
    database_close(db);
    return made;
}
