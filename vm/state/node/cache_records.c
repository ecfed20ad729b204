/* The transactions in the cache. */
#include "vm/state/node/cache.h"

bool cache_last_record(node_cache *cache, uint64_t *version, mg_error *error) {
    database_row row;
    if (!database_get(cache->db,
                      SQL("SELECT max(version) FROM records WHERE chain = ?", db_chain(cache)),
                      &row, error))
        return false;
    *version = row.columns[0].number;
    return true;
}

bool cache_get_record(node_cache *cache, uint64_t version, cache_record *record, mg_error *error) {
    database_row row;
    if (!database_get(cache->db,
                      SQL("SELECT bytes, place FROM records WHERE chain = ? AND version = ?",
                          db_chain(cache), db_number(version)),
                      &row, error))
        return false;
    cache->has_served |= row.found;
    const database_value *place = &row.columns[1];
    *record = (cache_record){.bytes = row.columns[0].bytes,
                             .place = {.is_pending = place->kind == DATABASE_BYTES,
                                       .has_index = place->kind == DATABASE_NUMBER,
                                       .index = (uint32_t)place->number}};
    return true;
}

bool cache_put_record(node_cache *cache, uint64_t version, mg_bytes hash,
                      const cache_record *record, mg_error *error) {
    database_value place = record->place.has_index    ? db_number(record->place.index)
                           : record->place.is_pending ? db_bytes(text_bytes("?"))
                                                      : (database_value){0};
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
