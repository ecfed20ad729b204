#include "tests/support/allocations.h"

#include <stdbool.h>

_Atomic long test_allocations_left = -1;

static bool may_allocate(void) {
    return test_allocations_left < 0 || test_allocations_left-- > 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return may_allocate() ? __real_realloc(old, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void *test_failing_malloc(size_t size) {
    return __wrap_malloc(size);
}
