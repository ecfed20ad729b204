/* The journal's indexes: from a string of bytes to the ledger versions at which it occurs. */
#ifndef MOVEGAS_SERVE_NODE_CHAIN_INDEX_H
#define MOVEGAS_SERVE_NODE_CHAIN_INDEX_H

#include "base/buffer.h"
#include "base/table.h"

typedef struct posting {
    uint64_t version;
    uint64_t value; /* what it means depends on the index */
} posting;

/* In the order of their versions. Start from `{0}`. */
typedef struct postings {
    posting *items;
    size_t count;
    size_t capacity;
} postings;

/* False if memory ran out. */
bool postings_add(postings *list, uint64_t version, uint64_t value);
/* Drops those after `version`. */
void postings_cut(postings *list, uint64_t version);
/* How many have a version of at most `version`. */
size_t postings_up_to(const postings *list, uint64_t version);
/* How many have a value below `value`, in a list whose values rise. */
size_t postings_below(const postings *list, uint64_t value);

/* An index is a pointer to its first entry, and starts as NULL. Entries last until it is freed. */
typedef struct index_entry {
    UT_hash_handle hh;
    postings list;
    void *cached;                /* the owner's, from malloc; or NULL */
    struct index_entry *sibling; /* the owner's, to chain entries */
    uint8_t key[];
} index_entry;

static inline mg_bytes index_key(const index_entry *entry) {
    return (mg_bytes){entry->key, entry->hh.keylen};
}

/* NULL if it has no such entry. */
index_entry *index_find(index_entry *index, mg_bytes key);
/* Finds the entry or makes an empty one. NULL if memory ran out. */
index_entry *index_enter(index_entry **index, mg_bytes key);
/* The key's list, which is empty if the index lacks it. */
const postings *index_postings(index_entry *index, mg_bytes key);
void index_free(index_entry **index);

#endif
