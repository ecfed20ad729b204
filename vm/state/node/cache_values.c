/* The values in the cache, and the two rules by which one serves other versions than its own.
 *
 * Spans. A span is a run of versions whose write sets are all stored, as values of their versions.
 * Within one, a key keeps its value until the next row for it.
 *
 * Registries. Code at an address changes only when a package is published there, and each
 * publication changes the address's 0x1::code::PackageRegistry in a way that is never undone: it
 * adds a package, or counts an upgrade. So two versions with equal registries have equal modules,
 * and so has every version between them. `registries` keeps those versions, and `modules` is keyed
 * by the registry. */
#include "vm/state/node/cache.h"

#include "vm/state/key.h"
#include "vm/state/record.h"

static database_value db_address(const mg_address *address) {
    return db_bytes((mg_bytes){address->bytes, MG_ADDRESS_SIZE});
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

typedef struct span {
    uint64_t first, last;
} span;

/* The span that holds `version`; where there is none, that version alone. */
static bool find_span(node_cache *cache, uint64_t version, span *found, mg_error *error) {
    database_row row;
    if (!database_get(cache->db,
                      SQL("SELECT first, last FROM spans WHERE chain = ? AND first <= ?"
                          " ORDER BY first DESC LIMIT 1",
                          db_chain(cache), db_number(version)),
                      &row, error))
        return false;
    *found = (span){row.columns[0].number, row.columns[1].number};
    if (!row.found || found->last < version)
        *found = (span){version, version};
    return true;
}

/* The key's last row from `first` to `version`: its bytes, and the digest that stands for them. */
static bool get_last_row(node_cache *cache, uint64_t first, uint64_t version, mg_bytes key,
                         database_row *row, mg_error *error) {
    return database_get(cache->db,
                        SQL("SELECT bytes, content FROM slots INDEXED BY slots_by_key"
                            " LEFT JOIN contents ON digest = content WHERE chain = ? AND key = ?"
                            " AND version BETWEEN ? AND ? ORDER BY version DESC LIMIT 1",
                            db_chain(cache), db_bytes(key), db_number(first), db_number(version)),
                        row, error);
}

bool cache_get_value(node_cache *cache, uint64_t version, mg_bytes key, cache_entry *entry,
                     mg_error *error) {
    span around;
    database_row row;
    if (!find_span(cache, version, &around, error) ||
        !get_last_row(cache, around.first, version, key, &row, error))
        return false;
    /* A row whose content is lost counts as not cached, never as absent. */
    mg_bytes bytes = row.columns[0].bytes;
    *entry =
        (cache_entry){row.found && (bytes.size || row.columns[1].kind == DATABASE_NULL), bytes};
    cache->has_served |= entry->found;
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

/* Stores a value that the key has at both versions, which may be one. */
static bool put_rows(node_cache *cache, span versions, mg_bytes key, mg_bytes value,
                     mg_error *error) {
    uint8_t digest[DIGEST_SIZE];
    digest_sha3_256(value, digest);
    mg_bytes content = {digest, value.size ? sizeof digest : 0};
    if (!database_run(cache->db,
                      SQL("INSERT OR REPLACE INTO slots VALUES (?1, ?2, ?4, ?5), (?1, ?3, ?4, ?5)",
                          db_chain(cache), db_number(versions.first), db_number(versions.last),
                          db_bytes(key), db_optional(content)),
                      error))
        return false;
    return !value.size || (database_run(cache->db,
                                        SQL("INSERT OR IGNORE INTO contents VALUES (?, ?)",
                                            db_bytes(content), db_bytes(value)),
                                        error) &&
                           put_code(cache, versions.last, key, content, error));
}

bool cache_put_value(node_cache *cache, uint64_t version, mg_bytes key, mg_bytes value,
                     mg_error *error) {
    /* If nothing in the span has written the key yet, the value holds from the span's start. */
    span around;
    database_row row;
    return find_span(cache, version, &around, error) &&
           get_last_row(cache, around.first, version, key, &row, error) &&
           put_rows(cache, (span){row.found ? version : around.first, version}, key, value, error);
}

bool cache_put_changes(node_cache *cache, uint64_t version, mg_bytes changes, mg_error *error) {
    span before;
    span after;
    if (!find_span(cache, version - 1, &before, error) || !find_span(cache, version, &after, error))
        return false;
    if (before.last >= version)
        return true;
    bcs_reader in = bcs_open(changes);
    buffer value = {0};
    bool stored = true;
    for (size_t left = bcs_read_count(&in); stored && left > 0; left--) {
        mg_state_write write = change_read(&in);
        mg_state_slot slot = change_result(&write);
        buffer_clear(&value);
        if (slot.exists)
            slot_write(&value, &slot);
        stored = buffer_check(&value, error) &&
                 put_rows(cache, (span){version, version}, write.key, buffer_bytes(&value), error);
    }
    buffer_free(&value);
    return stored &&
           database_run(cache->db,
                        SQL("DELETE FROM spans WHERE chain = ? AND first = ?", db_chain(cache),
                            db_number(version)),
                        error) &&
           database_run(cache->db,
                        SQL("INSERT OR REPLACE INTO spans VALUES (?, ?, ?)", db_chain(cache),
                            db_number(before.first), db_number(after.last)),
                        error);
}
