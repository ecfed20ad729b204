/* The cache's file, and the chains that it knows. */
#include "vm/state/node/cache.h"

#include "base/file.h"
#include "vm/state/builtin_cache.h"

#include <dirent.h>
#include <errno.h>
#include <movegas/state.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CACHE_FILE "nodes.db"

static const database_format cache_format = {
    .name = "cache",
    .id = 0x4D474343, /* "MGCC" */
    .version = 1,
    .shared_log = true,
    .schema = "CREATE TABLE chains (id INTEGER PRIMARY KEY AUTOINCREMENT, url_digest BLOB UNIQUE,"
              " chain_id INTEGER, fingerprint BLOB, checked_at INTEGER, pinned INTEGER);"
              "CREATE TABLE contents (digest BLOB PRIMARY KEY, bytes BLOB NOT NULL);"
              "CREATE TABLE slots (chain INTEGER, version INTEGER, key BLOB, content BLOB,"
              " PRIMARY KEY (chain, version, key)) WITHOUT ROWID;"
              "CREATE TABLE registries (chain INTEGER, address BLOB, content BLOB, first INTEGER,"
              " last INTEGER, PRIMARY KEY (chain, address, content)) WITHOUT ROWID;"
              "CREATE TABLE modules (chain INTEGER, key BLOB, registry BLOB, content BLOB,"
              " PRIMARY KEY (chain, key, registry)) WITHOUT ROWID;"
              "CREATE TABLE records (chain INTEGER, version INTEGER, hash BLOB, place INTEGER,"
              " bytes BLOB NOT NULL, UNIQUE (chain, version));"
              "CREATE INDEX records_by_hash ON records (hash);",
};

/* SQLite's files: the database, its log and the log's index. */
static const char *const file_endings[] = {"", "-wal", "-shm"};

static char *cache_path(const char *folder, mg_error *error) {
    char *usual = folder ? NULL : path_of_cache(error);
    char *path = folder || usual ? path_join(folder ? folder : usual, CACHE_FILE, error) : NULL;
    free(usual);
    return path;
}

/* Release 0.1 lacks this table and this index, and can share a file that has them. */
static const char spans_schema[] =
    "CREATE INDEX IF NOT EXISTS slots_by_key ON slots (chain, key, version);"
    "CREATE TABLE IF NOT EXISTS spans (chain INTEGER, first INTEGER, last INTEGER,"
    " PRIMARY KEY (chain, first)) WITHOUT ROWID;";

static bool lay_out_once(database *db, mg_error *error) {
    bool is_blank;
    return database_inspect(db, &is_blank, error) && (!is_blank || database_lay_out(db, error)) &&
           database_execute(db, spans_schema, error);
}

static database *open_file(const char *path, mg_error *error) {
    database *db = database_open(path, &cache_format, true, error);
    bool is_blank;
    database_row spans;
    if (db && database_inspect(db, &is_blank, error) &&
        database_get(db, SQL("SELECT 1 FROM sqlite_master WHERE name = 'spans'"), &spans, error) &&
        (spans.found ||
         (database_begin(db, error) && database_end(db, lay_out_once(db, error), error))))
        return db;
    database_close(db);
    return NULL;
}

static mg_bytes digest_bytes(const uint8_t digest[DIGEST_SIZE]) {
    return (mg_bytes){digest, DIGEST_SIZE};
}

static bool load_chain(node_cache *cache, mg_error *error) {
    database_row row;
    if (!database_get(cache->db,
                      SQL("SELECT id, chain_id, fingerprint, checked_at, pinned FROM chains"
                          " WHERE url_digest = ?",
                          db_bytes(digest_bytes(cache->url_digest))),
                      &row, error))
        return false;
    cache->chain = (cache_chain){
        .row = row.columns[0].number,
        .chain_id = (uint8_t)row.columns[1].number,
        .checked_at = row.columns[3].number,
        .has_pinned = row.columns[4].kind == DATABASE_NUMBER,
        .pinned = row.columns[4].number,
    };
    if (row.columns[2].bytes.size == DIGEST_SIZE)
        memcpy(cache->chain.first_block, row.columns[2].bytes.data, DIGEST_SIZE);
    return true;
}

bool cache_choose_url(node_cache *cache, const char *url, mg_error *error) {
    digest_sha3_256(text_bytes(url), cache->url_digest);
    return load_chain(cache, error);
}

bool cache_open(node_cache *cache, const char *folder, bool shared, const char *url,
                mg_error *error) {
    *cache = (node_cache){0};
    mg_error cause = {.code = MG_ERROR_IO};
    char *path = shared ? cache_path(folder, &cause) : NULL;
    if (path && folder_make_for(path, &cause))
        cache->db = open_file(path, &cause);
    free(path);
    if (!cache->db && cause.code == MG_ERROR_MEMORY)
        return error_memory(error);
    if (!cache->db && cause.code != MG_ERROR_IO && cause.code != MG_ERROR_NOT_FOUND)
        return error_because(error, MG_CAUSE_DAMAGED_CACHE, cause.code, "%s", cause.message);
    if (!cache->db)
        cache->db = open_file("", error);
    return cache->db && cache_choose_url(cache, url, error);
}

/* Deletes what belongs to no chain any more. */
static bool sweep(database *db, mg_error *error) {
    static const char *const statements[] = {
        "DELETE FROM slots WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM registries WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM modules WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM spans WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM records WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM contents WHERE digest NOT IN (SELECT ifnull(content, 0) FROM slots)",
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (!database_run(db, SQL(statements[i]), error))
            return false;
    return true;
}

static bool replace_chain(node_cache *cache, uint8_t chain_id, mg_bytes first_block, uint64_t now,
                          mg_error *error) {
    if (!load_chain(cache, error))
        return false;
    const cache_chain *known = &cache->chain;
    if (known->row && known->chain_id == chain_id &&
        bytes_equal(first_block, digest_bytes(known->first_block)))
        return database_run(
            cache->db,
            SQL("UPDATE chains SET checked_at = ? WHERE id = ?", db_number(now), db_chain(cache)),
            error);
    return database_run(cache->db,
                        SQL("INSERT OR REPLACE INTO chains VALUES (NULL, ?, ?, ?, ?, NULL)",
                            db_bytes(digest_bytes(cache->url_digest)), db_number(chain_id),
                            db_bytes(first_block), db_number(now)),
                        error) &&
           (!known->row || sweep(cache->db, error));
}

bool cache_confirm(node_cache *cache, uint8_t chain_id, const uint8_t first_block[DIGEST_SIZE],
                   uint64_t now, mg_error *error) {
    return database_begin(cache->db, error) &&
           database_end(cache->db,
                        replace_chain(cache, chain_id, digest_bytes(first_block), now, error) &&
                            load_chain(cache, error),
                        error);
}

bool cache_pin(node_cache *cache, uint64_t version, mg_error *error) {
    return database_run(
        cache->db,
        SQL("UPDATE chains SET pinned = ? WHERE id = ?", db_number(version), db_chain(cache)),
        error);
}

static bool locate(const char *folder, mg_cache_info *info, mg_error *error) {
    *info = (mg_cache_info){0};
    char *path = cache_path(folder, error);
    if (!path)
        return false;
    size_t size = (size_t)snprintf(info->path, sizeof info->path, "%s", path);
    free(path);
    return size < sizeof info->path ||
           error_set(error, MG_ERROR_LIMIT, "the cache's path is longer than %zu bytes",
                     sizeof info->path - 1);
}

/* Adds the size of each cached state of the built-in chain to `info`, or else removes them. */
static bool visit_builtin_files(mg_cache_info *info, bool removes, mg_error *error) {
    char folder[sizeof info->path];
    snprintf(folder, sizeof folder, "%.*s", (int)(strlen(info->path) - strlen(CACHE_FILE)),
             info->path);
    DIR *entries = opendir(*folder ? folder : ".");
    bool done = true;
    for (const struct dirent *entry; done && entries && (entry = readdir(entries));) {
        const char *name = entry->d_name;
        struct stat status;
        if (!is_builtin_cache_name(name))
            continue;
        if (removes)
            done = unlinkat(dirfd(entries), name, 0) == 0 || errno == ENOENT ||
                   error_system(error, errno, "cannot remove %s%s", folder, name);
        else if (fstatat(dirfd(entries), name, &status, 0) == 0)
            info->bytes += (uint64_t)status.st_size;
    }
    if (entries)
        closedir(entries);
    return done;
}

bool mg_cache_usage(const char *folder, mg_cache_info *info, mg_error *error) {
    if (!locate(folder, info, error) || !visit_builtin_files(info, false, error))
        return false;
    if (!file_exists(info->path))
        return true;
    database *db = open_file(info->path, error);
    database_row row = {0};
    bool counted = db && database_get(db,
                                      SQL("SELECT (SELECT count(*) FROM slots),"
                                          " (SELECT count(hash) FROM records)"),
                                      &row, error);
    database_close(db);
    info->values = row.columns[0].number;
    info->transactions = row.columns[1].number;
    for (size_t i = 0; i < COUNT_OF(file_endings); i++) {
        char path[sizeof info->path + 8];
        snprintf(path, sizeof path, "%s%s", info->path, file_endings[i]);
        struct stat status;
        if (stat(path, &status) == 0)
            info->bytes += (uint64_t)status.st_size;
    }
    return counted;
}

/* In place, so that a process that has the file open goes on safely. */
static bool empty_file(const char *path, mg_error *error) {
    database *db = open_file(path, error);
    bool emptied =
        db && database_begin(db, error) &&
        database_end(db, database_run(db, SQL("DELETE FROM chains"), error) && sweep(db, error),
                     error) &&
        database_run(db, SQL("VACUUM"), error);
    database_close(db);
    return emptied;
}

bool mg_cache_clear(const char *folder, mg_error *error) {
    mg_cache_info info;
    mg_error cause;
    if (!locate(folder, &info, error) || !visit_builtin_files(&info, true, error))
        return false;
    if (!file_exists(info.path) || empty_file(info.path, &cause))
        return true;
    if (cause.code != MG_ERROR_FORMAT && cause.code != MG_ERROR_UNSUPPORTED)
        return error_copy(error, &cause);
    for (size_t i = 0; i < COUNT_OF(file_endings); i++) {
        char path[sizeof info.path + 8];
        snprintf(path, sizeof path, "%s%s", info.path, file_endings[i]);
        if (unlink(path) != 0 && errno != ENOENT)
            return error_system(error, errno, "cannot remove %s", path);
    }
    return true;
}
