/* Sorting arrays. */
#ifndef MOVEGAS_BASE_SORT_H
#define MOVEGAS_BASE_SORT_H

#include <stdlib.h>
#include <string.h>

/* Three-way comparison of two numbers. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* qsort that takes an empty array with a NULL pointer. */
static inline void sort_items(const void *items, size_t count, size_t size,
                              int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort((void *)items, count, size, compare);
}

/* Orders strings, or structs whose first field is a string. */
static inline int compare_leading_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

#endif
