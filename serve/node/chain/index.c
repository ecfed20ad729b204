#include "serve/node/chain/index.h"

#include <stdlib.h>

/* Most lists hold one posting for good, so they start with room for no more. */
bool postings_add(postings *list, uint64_t version, uint64_t value) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity + list->capacity / 2 + 1;
        posting *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return false;
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = (posting){version, value};
    return true;
}

void postings_cut(postings *list, uint64_t version) {
    while (list->count > 0 && list->items[list->count - 1].version > version)
        list->count--;
}

static size_t search(const postings *list, bool by_version, uint64_t bound) {
    size_t low = 0;
    size_t high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const posting *item = &list->items[middle];
        if (by_version ? item->version <= bound : item->value < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t postings_up_to(const postings *list, uint64_t version) {
    return search(list, true, version);
}

size_t postings_below(const postings *list, uint64_t value) {
    return search(list, false, value);
}

index_entry *index_find(index_entry *index, mg_bytes key) {
    index_entry *entry;
    HASH_FIND(hh, index, key.data, key.size, entry);
    return entry;
}

index_entry *index_enter(index_entry **index, mg_bytes key) {
    index_entry *entry = index_find(*index, key);
    if (entry)
        return entry;
    entry = calloc(1, sizeof *entry + key.size);
    if (!entry)
        return NULL;
    memcpy(entry->key, key.data, key.size);
    HASH_ADD_KEYPTR(hh, *index, entry->key, key.size, entry);
    if (TABLE_ADDED(entry))
        return entry;
    free(entry);
    return NULL;
}

const postings *index_postings(index_entry *index, mg_bytes key) {
    static const postings none;
    const index_entry *entry = index_find(index, key);
    return entry ? &entry->list : &none;
}

void index_free(index_entry **index) {
    index_entry *entry = *index;
    HASH_CLEAR(hh, *index);
    while (entry) {
        index_entry *next = entry->hh.next;
        free(entry->list.items);
        free(entry->cached);
        free(entry);
        entry = next;
    }
}
