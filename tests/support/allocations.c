#include "tests/support/allocations.h"

#include <errno.h>

_Atomic long test_allocations_left = -1;

static _Atomic bool is_confined;
static _Thread_local bool is_confining_thread;

void test_confine_allocations(bool confined) {
    is_confining_thread = confined;
    is_confined = confined;
}

bool test_may_allocate(void) {
    if (test_allocations_left < 0 || (is_confined && !is_confining_thread) ||
        test_allocations_left-- > 0)
        return true;
    errno = ENOMEM;
    return false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    return test_may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return test_may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return test_may_allocate() ? __real_realloc(old, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void *test_failing_malloc(size_t size) {
    return __wrap_malloc(size);
}
