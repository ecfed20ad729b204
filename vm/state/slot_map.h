/* Slots in memory, by key. The map owns its copies. Start from `{0}`. */
#ifndef MOVEGAS_VM_STATE_SLOT_MAP_H
#define MOVEGAS_VM_STATE_SLOT_MAP_H

#include "base/buffer.h"
#include "base/table.h"

#include <movegas/state.h>

typedef struct slot_entry {
    UT_hash_handle hh;
    mg_state_slot *slot; /* from slot_copy; NULL until it is set */
    uint8_t key[];
} slot_entry;

typedef struct slot_map {
    slot_entry *entries; /* follow `hh.next` for the order in which they were added */
} slot_map;

/* The slot and its value in one allocation, for free(); NULL if memory runs out. */
mg_state_slot *slot_copy(const mg_state_slot *slot);

static inline mg_bytes slot_entry_key(const slot_entry *entry) {
    return (mg_bytes){entry->key, entry->hh.keylen};
}

slot_entry *slot_map_find(const slot_map *map, mg_bytes key);
/* NULL if the key is missing or not set. */
const mg_state_slot *slot_map_get(const slot_map *map, mg_bytes key);
/* Finds or adds the key; NULL if memory runs out. */
slot_entry *slot_map_enter(slot_map *map, mg_bytes key);
/* Sets the key to a copy of `slot` unless it is set already, and returns what it holds. */
const mg_state_slot *slot_map_keep(slot_map *map, mg_bytes key, const mg_state_slot *slot,
                                   mg_error *error);
/* A NULL entry is ignored. */
void slot_map_remove(slot_map *map, slot_entry *entry);
/* Makes `hh.next` follow the order of the keys. */
void slot_map_sort(slot_map *map);
void slot_map_free(slot_map *map);

#endif
