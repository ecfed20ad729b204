/* Code at an address changes only when a package is published there, and each publication changes
 * the address's 0x1::code::PackageRegistry in a way that is never undone: it adds a package, or
 * counts an upgrade. So two versions with equal registries have equal modules, and so has every
 * version between them. `registries` keeps those spans, and `modules` is keyed by the registry. */
#include "vm/state/node/cache.h"

#include "base/file.h"
#include "vm/state/key.h"

#include <errno.h>
#include <movegas/state.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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
    char *path = folder || usual ? path_join(folder ? folder : usual, "nodes.db", error) : NULL;
    free(usual);
    return path;
}

static bool lay_out_once(database *db, mg_error *error) {
    bool is_blank;
    return database_inspect(db, &is_blank, error) && (!is_blank || database_lay_out(db, error));
}

static database *open_file(const char *path, mg_error *error) {
    database *db = database_open(path, &cache_format, true, error);
    bool is_blank;
    if (db && database_inspect(db, &is_blank, error) &&
        (!is_blank ||
         (database_begin(db, error) && database_end(db, lay_out_once(db, error), error))))
        return db;
    database_close(db);
    return NULL;
}

static mg_bytes digest_bytes(const uint8_t digest[DIGEST_SIZE]) {
    return (mg_bytes){digest, DIGEST_SIZE};
}

static database_value db_address(const mg_address *address) {
    return db_bytes((mg_bytes){address->bytes, MG_ADDRESS_SIZE});
}

static database_value db_chain(const node_cache *cache) {
    return db_number(cache->chain.row);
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
        memcpy(cache->chain.fingerprint, row.columns[2].bytes.data, DIGEST_SIZE);
    return true;
}

bool cache_open(node_cache *cache, const char *folder, bool shared, const char *url,
                mg_error *error) {
    *cache = (node_cache){0};
    digest_sha3_256(text_bytes(url), cache->url_digest);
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
    return cache->db && load_chain(cache, error);
}

/* Deletes what belongs to no chain any more. */
static bool sweep(database *db, mg_error *error) {
    static const char *const statements[] = {
        "DELETE FROM slots WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM registries WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM modules WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM records WHERE chain NOT IN (SELECT id FROM chains)",
        "DELETE FROM contents WHERE digest NOT IN (SELECT ifnull(content, 0) FROM slots)",
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (!database_run(db, SQL(statements[i]), error))
            return false;
    return true;
}

static bool replace_chain(node_cache *cache, uint8_t chain_id, mg_bytes fingerprint, uint64_t now,
                          mg_error *error) {
    if (!load_chain(cache, error))
        return false;
    const cache_chain *known = &cache->chain;
    if (known->row && known->chain_id == chain_id &&
        bytes_equal(fingerprint, digest_bytes(known->fingerprint)))
        return database_run(
            cache->db,
            SQL("UPDATE chains SET checked_at = ? WHERE id = ?", db_number(now), db_chain(cache)),
            error);
    return database_run(cache->db,
                        SQL("INSERT OR REPLACE INTO chains VALUES (NULL, ?, ?, ?, ?, NULL)",
                            db_bytes(digest_bytes(cache->url_digest)), db_number(chain_id),
                            db_bytes(fingerprint), db_number(now)),
                        error) &&
           (!known->row || sweep(cache->db, error));
}

bool cache_confirm(node_cache *cache, uint8_t chain_id, const uint8_t fingerprint[DIGEST_SIZE],
                   uint64_t now, mg_error *error) {
    return database_begin(cache->db, error) &&
           database_end(cache->db,
                        replace_chain(cache, chain_id, digest_bytes(fingerprint), now, error) &&
                            load_chain(cache, error),
                        error);
}

bool cache_pin(node_cache *cache, uint64_t version, mg_error *error) {
    return database_run(
        cache->db,
        SQL("UPDATE chains SET pinned = ? WHERE id = ?", db_number(version), db_chain(cache)),
        error);
}

void key_write_registry(buffer *out, const mg_address *address) {
    key_write_framework_resource(out, address, "code", "PackageRegistry");
}

static bool get_entry(node_cache *cache, const database_query *query, cache_entry *entry,
                      mg_error *error) {
    database_row row;
    if (!database_get(cache->db, query, &row, error))
        return false;
    cache->has_served |= row.found;
    *entry = (cache_entry){row.found, row.columns[0].bytes};
    return true;
}

static bool is_registry(mg_bytes key, const key_parts *parts, bool *is, mg_error *error) {
    buffer registry = {0};
    key_write_registry(&registry, &parts->address);
    *is = bytes_equal(key, buffer_bytes(&registry));
    bool built = buffer_check(&registry, error);
    buffer_free(&registry);
    return built;
}

bool cache_get_value(node_cache *cache, uint64_t version, mg_bytes key, cache_entry *entry,
                     mg_error *error) {
    /* A row whose content is lost counts as not cached, never as absent. */
    if (!get_entry(cache,
                   SQL("SELECT bytes FROM slots LEFT JOIN contents ON digest = content"
                       " WHERE chain = ? AND version = ? AND key = ?"
                       " AND (content ISNULL OR length(bytes) > 0)",
                       db_chain(cache), db_number(version), db_bytes(key)),
                   entry, error))
        return false;
    key_parts parts;
    bool registry;
    if (entry->found || !key_split(key, &parts))
        return true;
    if (parts.kind == KEY_MODULE)
        return get_entry(cache,
                         SQL("SELECT bytes FROM registries r JOIN modules m"
                             " ON m.chain = r.chain AND m.registry = r.content"
                             " JOIN contents ON digest = m.content WHERE r.chain = ?"
                             " AND address = ? AND ? BETWEEN first AND last AND key = ?",
                             db_chain(cache), db_address(&parts.address), db_number(version),
                             db_bytes(key)),
                         entry, error);
    return is_registry(key, &parts, &registry, error) &&
           (!registry ||
            get_entry(cache,
                      SQL("SELECT bytes FROM registries JOIN contents ON digest = content"
                          " WHERE chain = ? AND address = ? AND ? BETWEEN first AND last",
                          db_chain(cache), db_address(&parts.address), db_number(version)),
                      entry, error));
}

static bool exists(node_cache *cache, const database_query *query, bool *found, mg_error *error) {
    cache_entry entry = {0};
    bool asked = get_entry(cache, query, &entry, error);
    *found = entry.found;
    return asked;
}

bool cache_knows_registry(node_cache *cache, uint64_t version, const mg_address *address,
                          bool *known, mg_error *error) {
    buffer key = {0};
    key_write_registry(&key, address);
    bool asked = buffer_check(&key, error) &&
                 exists(cache,
                        SQL("SELECT 1 FROM registries WHERE chain = ?1 AND address = ?2"
                            " AND ?3 BETWEEN first AND last UNION ALL"
                            " SELECT 1 FROM slots WHERE chain = ?1 AND version = ?3 AND key = ?4",
                            db_chain(cache), db_address(address), db_number(version),
                            db_bytes(buffer_bytes(&key))),
                        known, error);
    buffer_free(&key);
    return asked;
}

bool cache_has_module(node_cache *cache, mg_bytes key, bool *has, mg_error *error) {
    return exists(cache,
                  SQL("SELECT 1 FROM modules WHERE chain = ? AND key = ? LIMIT 1", db_chain(cache),
                      db_bytes(key)),
                  has, error);
}

/* Lets a registry or a module serve other versions too. */
static bool put_code(node_cache *cache, uint64_t version, mg_bytes key, mg_bytes content,
                     mg_error *error) {
    key_parts parts;
    bool registry;
    if (!key_split(key, &parts))
        return true;
    if (parts.kind == KEY_MODULE)
        return database_run(cache->db,
                            SQL("INSERT OR IGNORE INTO modules SELECT chain, ?, content, ?"
                                " FROM registries WHERE chain = ? AND address = ?"
                                " AND ? BETWEEN first AND last",
                                db_bytes(key), db_bytes(content), db_chain(cache),
                                db_address(&parts.address), db_number(version)),
                            error);
    return is_registry(key, &parts, &registry, error) &&
           (!registry ||
            database_run(cache->db,
                         SQL("INSERT INTO registries VALUES (?1, ?2, ?3, ?4, ?4) ON CONFLICT"
                             " DO UPDATE SET first = min(first, ?4), last = max(last, ?4)",
                             db_chain(cache), db_address(&parts.address), db_bytes(content),
                             db_number(version)),
                         error));
}

bool cache_put_value(node_cache *cache, uint64_t version, mg_bytes key, mg_bytes value,
                     mg_error *error) {
    uint8_t digest[DIGEST_SIZE];
    digest_sha3_256(value, digest);
    mg_bytes content = {digest, value.size ? sizeof digest : 0};
    if (!database_run(cache->db,
                      SQL("INSERT OR REPLACE INTO slots VALUES (?, ?, ?, ?)", db_chain(cache),
                          db_number(version), db_bytes(key), db_optional(content)),
                      error))
        return false;
    return !value.size || (database_run(cache->db,
                                        SQL("INSERT OR IGNORE INTO contents VALUES (?, ?)",
                                            db_bytes(content), db_bytes(value)),
                                        error) &&
                           put_code(cache, version, key, content, error));
}

bool cache_get_record(node_cache *cache, uint64_t version, cache_record *record, mg_error *error) {
    database_row row;
    if (!database_get(cache->db,
                      SQL("SELECT bytes, place FROM records WHERE chain = ? AND version = ?",
                          db_chain(cache), db_number(version)),
                      &row, error))
        return false;
    cache->has_served |= row.found;
    *record = (cache_record){row.columns[0].bytes, row.columns[1].kind == DATABASE_NUMBER,
                             (uint32_t)row.columns[1].number};
    return true;
}

bool cache_put_record(node_cache *cache, uint64_t version, mg_bytes hash,
                      const cache_record *record, mg_error *error) {
    database_value place = record->has_index ? db_number(record->index) : (database_value){0};
    return database_run(cache->db,
                        SQL("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)",
                            db_chain(cache), db_number(version), db_optional(hash), place,
                            db_bytes(record->bytes)),
                        error);
}

bool cache_find_hash(node_cache *cache, mg_bytes hash, bool *found, uint64_t *version,
                     mg_error *error) {
    database_row row;
    if (!database_get(cache->db,
                      SQL("SELECT version FROM records WHERE hash = ? AND chain = ?",
                          db_bytes(hash), db_chain(cache)),
                      &row, error))
        return false;
    cache->has_served |= row.found;
    *found = row.found;
    *version = row.columns[0].number;
    return true;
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

bool mg_cache_usage(const char *folder, mg_cache_info *info, mg_error *error) {
    if (!locate(folder, info, error))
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
    if (!locate(folder, &info, error))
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
