#include "vm/state/slot_map.h"

#include <stdlib.h>

mg_state_slot *slot_copy(const mg_state_slot *slot) {
    mg_state_slot *copy = malloc(sizeof *copy + slot->value.size);
    if (!copy)
        return NULL;
    *copy = *slot;
    copy->value.data = (const uint8_t *)(copy + 1);
    if (slot->value.size)
        memcpy(copy + 1, slot->value.data, slot->value.size);
    return copy;
}

slot_entry *slot_map_find(const slot_map *map, mg_bytes key) {
    slot_entry *entry = NULL;
    if (key.size)
        HASH_FIND(hh, map->entries, key.data, key.size, entry);
    return entry;
}

const mg_state_slot *slot_map_get(const slot_map *map, mg_bytes key) {
    const slot_entry *entry = slot_map_find(map, key);
    return entry ? entry->slot : NULL;
}

slot_entry *slot_map_enter(slot_map *map, mg_bytes key) {
    slot_entry *entry = slot_map_find(map, key);
    if (entry)
        return entry;
    entry = malloc(sizeof *entry + key.size);
    if (!entry)
        return NULL;
    entry->slot = NULL;
    if (key.size)
        memcpy(entry->key, key.data, key.size);
    HASH_ADD_KEYPTR(hh, map->entries, entry->key, key.size, entry);
    if (TABLE_ADDED(entry))
        return entry;
    free(entry);
    return NULL;
}

const mg_state_slot *slot_map_keep(slot_map *map, mg_bytes key, const mg_state_slot *slot,
                                   mg_error *error) {
    slot_entry *entry = slot_map_enter(map, key);
    if (entry && !entry->slot)
        entry->slot = slot_copy(slot);
    if (entry && entry->slot)
        return entry->slot;
    (void)error_memory(error);
    return NULL;
}

void slot_map_remove(slot_map *map, slot_entry *entry) {
    if (!entry || !map->entries)
        return;
    HASH_DEL(map->entries, entry);
    free(entry->slot);
    free(entry);
}

static int compare_keys(const slot_entry *a, const slot_entry *b) {
    return bytes_compare(slot_entry_key(a), slot_entry_key(b));
}

void slot_map_sort(slot_map *map) {
    HASH_SORT(map->entries, compare_keys);
}

void slot_map_free(slot_map *map) {
    slot_entry *entry = map->entries;
    HASH_CLEAR(hh, map->entries);
    while (entry) {
        slot_entry *next = entry->hh.next;
        free(entry->slot);
        free(entry);
        entry = next;
    }
}
