#include "profiler/log/dictionary.h"

#include "base/table.h"

#include <stdlib.h>

typedef struct dictionary_entry {
    index_entry link;
    size_t size;
    uint32_t number;
    uint8_t key[];
} dictionary_entry;

static uint32_t find(const dictionary *keys, mg_bytes key, unsigned hash) {
    const dictionary_entry *entry = index_first(&keys->entries, hash);
    while (entry && !bytes_equal((mg_bytes){entry->key, entry->size}, key))
        entry = index_next(&entry->link);
    return entry ? entry->number : MG_NONE;
}

uint32_t dictionary_find(const dictionary *keys, mg_bytes key) {
    return find(keys, key, table_hash(key.data, key.size));
}

uint32_t dictionary_add(dictionary *keys, mg_bytes key) {
    unsigned hash = table_hash(key.data, key.size);
    uint32_t known = find(keys, key, hash);
    if (known != MG_NONE)
        return known;
    dictionary_entry *entry = arena_take(&keys->pool, sizeof *entry + key.size);
    if (!entry || !index_add(&keys->entries, &keys->pool, &entry->link, hash))
        return MG_NONE;
    entry->size = key.size;
    entry->number = (uint32_t)keys->count++;
    if (key.size)
        memcpy(entry->key, key.data, key.size);
    return entry->number;
}

void key_number(dictionary *keys, uint64_t number) {
    buffer_add(&keys->key, &number, sizeof number);
}

void key_text(dictionary *keys, const char *text) {
    buffer_add(&keys->key, text, strlen(text) + 1);
}

void key_bytes(dictionary *keys, mg_bytes bytes) {
    key_number(keys, bytes.size);
    buffer_add(&keys->key, bytes.data, bytes.size);
}

uint32_t dictionary_add_key(dictionary *keys) {
    uint32_t number = keys->key.failed ? MG_NONE : dictionary_add(keys, buffer_bytes(&keys->key));
    buffer_clear(&keys->key);
    return number;
}

void dictionary_clear(dictionary *keys) {
    keys->entries = (hash_index){0};
    arena_reset(&keys->pool);
    keys->count = 0;
}

void dictionary_free(dictionary *keys) {
    keys->entries = (hash_index){0};
    arena_free(&keys->pool);
    buffer_free(&keys->key);
    keys->count = 0;
}

void *keyed_item(keyed_list *list, size_t item_size, bool *is_new) {
    size_t known = list->keys.count;
    if (known == list->capacity &&
        !array_reserve((void *)&list->items, &list->capacity, known + 1, item_size))
        list->keys.key.failed = true;
    uint32_t number = dictionary_add_key(&list->keys);
    if (number == MG_NONE)
        return NULL;
    void *item = (uint8_t *)list->items + (size_t)number * item_size;
    *is_new = number == known;
    return *is_new ? memset(item, 0, item_size) : item;
}

void keyed_list_free(keyed_list *list) {
    dictionary_free(&list->keys);
    free(list->items);
    *list = (keyed_list){0};
}
