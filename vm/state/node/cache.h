/* What fullnodes have sent, in a SQLite file that processes share. A value is stored as the BCS of
 * its StateValue, and no bytes stand for an absent one. What a lookup returns is valid until the
 * next one. */
#ifndef MOVEGAS_VM_STATE_NODE_CACHE_H
#define MOVEGAS_VM_STATE_NODE_CACHE_H

#include "base/digest.h"
#include "vm/state/database.h"

/* One history served at one URL. A network that is reset becomes another. */
typedef struct cache_chain {
    uint64_t row; /* 0 if the cache knows none */
    uint8_t chain_id;
    uint8_t first_block[DIGEST_SIZE];
    uint64_t checked_at; /* when the node last confirmed it, in seconds since 1970 */
    bool has_pinned;
    uint64_t pinned; /* the version that a run last took as the latest */
} cache_chain;

typedef struct node_cache {
    database *db;
    cache_chain chain;
    bool has_served;                 /* some lookup has found something */
    uint8_t url_digest[DIGEST_SIZE]; /* the URL itself may hold a key */
} node_cache;

static inline database_value db_chain(const node_cache *cache) {
    return db_number(cache->chain.row);
}

/* With `shared` false, or if the folder cannot be written, the cache is a private one. Close it
 * with database_close. */
bool cache_open(node_cache *cache, const char *folder, bool shared, const char *url,
                mg_error *error);
/* Goes on with what is cached for another URL. */
bool cache_choose_url(node_cache *cache, const char *url, mg_error *error);
/* Notes which history the URL serves now, and drops all that came from another. */
bool cache_confirm(node_cache *cache, uint8_t chain_id, const uint8_t first_block[DIGEST_SIZE],
                   uint64_t now, mg_error *error);
bool cache_pin(node_cache *cache, uint64_t version, mg_error *error);

typedef struct cache_entry {
    bool found;
    mg_bytes bytes;
} cache_entry;

/* Also finds a value of another version, where it is known to be the same: see cache_values.c. */
bool cache_get_value(node_cache *cache, uint64_t version, mg_bytes key, cache_entry *entry,
                     mg_error *error);
/* Whether the address's registry is known at `version`, be it absent. */
bool cache_knows_registry(node_cache *cache, uint64_t version, const mg_address *address,
                          bool *known, mg_error *error);
/* Whether the module is stored for any registry. */
bool cache_has_module(node_cache *cache, mg_bytes key, bool *has, mg_error *error);
/* Call the next two inside a transaction. Store an address's registry before its modules, or they
 * serve only this version. */
bool cache_put_value(node_cache *cache, uint64_t version, mg_bytes key, mg_bytes value,
                     mg_error *error);
/* Stores the whole write set of a version above 0: a count and the writes, already checked. */
bool cache_put_changes(node_cache *cache, uint64_t version, mg_bytes changes, mg_error *error);

void key_write_registry(buffer *out, const mg_address *address);

/* A transaction's place in its block. */
typedef struct block_place {
    bool is_pending; /* the node failed to tell it, and may yet do so */
    bool has_index;
    uint32_t index;
} block_place;

/* A committed transaction. Of one that is not a user's, only the start is kept. */
typedef struct cache_record {
    mg_bytes bytes; /* in the form of committed.h; empty if it is not cached */
    block_place place;
} cache_record;

/* Sets `*version` to 0 if no record is cached. */
bool cache_last_record(node_cache *cache, uint64_t *version, mg_error *error);
bool cache_get_record(node_cache *cache, uint64_t version, cache_record *record, mg_error *error);
bool cache_put_record(node_cache *cache, uint64_t version, mg_bytes hash,
                      const cache_record *record, mg_error *error);
bool cache_find_hash(node_cache *cache, mg_bytes hash, bool *found, uint64_t *version,
                     mg_error *error);

#endif
