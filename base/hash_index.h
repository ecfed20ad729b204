/* A hash table for the lookups that every transaction makes, of items that all go at once. Unlike
 * uthash it needs no call of malloc and no key in one piece, and its chains are short. It lies in
 * an arena: start from `{0}`, and again when that is reset. */
#ifndef MOVEGAS_BASE_HASH_INDEX_H
#define MOVEGAS_BASE_HASH_INDEX_H

#include "base/arena.h"

/* The first member of an item. */
typedef struct index_entry {
    struct index_entry *next;
    unsigned hash;
} index_entry;

typedef struct hash_index {
    index_entry **buckets;
    unsigned bucket_count;
    unsigned count;
} hash_index;

static inline void *index_from(index_entry *entry, unsigned hash) {
    while (entry && entry->hash != hash)
        entry = entry->next;
    return entry;
}

/* The items that have this hash, one after another; NULL past the last. */
static inline void *index_first(const hash_index *index, unsigned hash) {
    return index->count ? index_from(index->buckets[hash & (index->bucket_count - 1)], hash) : NULL;
}

static inline void *index_next(const index_entry *entry) {
    return index_from(entry->next, entry->hash);
}

/* False if memory runs out. */
bool index_add(hash_index *index, arena *pool, index_entry *entry, unsigned hash);

#endif
