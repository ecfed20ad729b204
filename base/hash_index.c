#include "base/hash_index.h"

enum {
    FIRST_BUCKET_COUNT = 64,
    GROWTH = 4,
};

static void link_entry(hash_index *index, index_entry *entry) {
    index_entry **bucket = &index->buckets[entry->hash & (index->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static bool grow(hash_index *index, arena *pool) {
    hash_index old = *index;
    unsigned count = old.bucket_count ? old.bucket_count * GROWTH : FIRST_BUCKET_COUNT;
    index_entry **buckets = count > old.bucket_count ? arena_new(pool, index_entry *, count) : NULL;
    if (!buckets)
        return false;
    index->buckets = buckets;
    index->bucket_count = count;
    for (unsigned i = 0; i < old.bucket_count; i++) {
        for (index_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(index, entry);
        }
    }
    return true;
}

bool index_add(hash_index *index, arena *pool, index_entry *entry, unsigned hash) {
    /* At most half full, since each step along a chain is a branch that cannot be predicted. */
    if (index->count == index->bucket_count / 2 && !grow(index, pool))
        return false;
    entry->hash = hash;
    link_entry(index, entry);
    index->count++;
    return true;
}
