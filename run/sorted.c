#include "run/sorted.h"

#include <stdlib.h>

size_t sorted_find(const void *array, size_t count, size_t size, const void *key,
                   sorted_order *order, bool *is_equal) {
    size_t low = 0;
    *is_equal = false;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        int side = order(key, (const uint8_t *)array + middle * size);
        *is_equal |= side == 0;
        if (side > 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void *sorted_insert(void *items, size_t *count, size_t size, size_t at) {
    uint8_t **array = (uint8_t **)items;
    uint8_t *grown = realloc(*array, (*count + 1) * size);
    if (!grown)
        return NULL;
    *array = grown;
    memmove(grown + (at + 1) * size, grown + at * size, ((*count)++ - at) * size);
    return memset(grown + at * size, 0, size);
}

bool sorted_keep(void *items, size_t *count, size_t size, size_t limit, const void *item,
                 sorted_order *order) {
    const uint8_t *array = *(uint8_t **)items;
    if (*count == limit && order(item, array + (limit - 1) * size) >= 0)
        return true;
    *count -= *count == limit;
    bool is_equal;
    size_t at = sorted_find(array, *count, size, item, order, &is_equal);
    void *room = sorted_insert(items, count, size, at);
    if (room)
        memcpy(room, item, size);
    return room != NULL;
}
