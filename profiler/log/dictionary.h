/* Numbers distinct byte strings 0, 1, 2... in the order they are first added. Start from `{0}`. */
#ifndef MOVEGAS_PROFILER_LOG_DICTIONARY_H
#define MOVEGAS_PROFILER_LOG_DICTIONARY_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/hash_index.h"

#include <movegas/gaslog.h>

typedef struct dictionary {
    hash_index entries;
    size_t count;
    arena pool;
    buffer key; /* being spelt by key_number and key_text */
} dictionary;

/* The key's number, which is the old `count` if it is new; MG_NONE if memory runs out. */
uint32_t dictionary_add(dictionary *keys, mg_bytes key);
/* The key's number, or MG_NONE. */
uint32_t dictionary_find(const dictionary *keys, mg_bytes key);

/* A key of several parts: spell it with these, then add it, which starts the next key. */
void key_number(dictionary *keys, uint64_t number);
void key_text(dictionary *keys, const char *text);
void key_bytes(dictionary *keys, mg_bytes bytes);
uint32_t dictionary_add_key(dictionary *keys);

void dictionary_clear(dictionary *keys);
void dictionary_free(dictionary *keys);

/* A dictionary with an item for each key. Start from `{0}`. */
typedef struct keyed_list {
    dictionary keys;
    void *items;
    size_t capacity;
} keyed_list;

/* The item of the key just spelt in `list->keys`, cleared if `*is_new`; NULL if memory runs out.
 * Items move when the list grows. */
void *keyed_item(keyed_list *list, size_t item_size, bool *is_new);
void keyed_list_free(keyed_list *list);

#endif
