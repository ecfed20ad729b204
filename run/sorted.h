/* Sorted arrays from malloc, for lists that are searched often and seldom grow. `items` is the
 * address of the array's pointer. */
#ifndef MOVEGAS_RUN_SORTED_H
#define MOVEGAS_RUN_SORTED_H

#include "base/buffer.h"
#include "base/sort.h"

/* Negative if the key goes before the item. */
typedef int sorted_order(const void *key, const void *item);

/* The index of the first item that does not go before the key; `*is_equal` tells if it matches. */
size_t sorted_find(const void *array, size_t count, size_t size, const void *key,
                   sorted_order *order, bool *is_equal);

/* A cleared item at index `at`; NULL if memory runs out. */
void *sorted_insert(void *items, size_t *count, size_t size, size_t at);

/* Adds a copy of `item` if it is among the first `limit`. False if memory runs out. */
bool sorted_keep(void *items, size_t *count, size_t size, size_t limit, const void *item,
                 sorted_order *order);

#endif
