/* Fails one allocation of the library's. Link the test with `link_args: wrap_allocators`. */
#ifndef MOVEGAS_TESTS_ALLOCATIONS_H
#define MOVEGAS_TESTS_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* How many allocations succeed before one fails; negative for none, and so after the failure. */
extern _Atomic long test_allocations_left;

/* While confined, only the calling thread's allocations count. */
void test_confine_allocations(bool confined);

/* Counts one allocation. */
bool test_may_allocate(void);

/* A malloc that counts too, for libraries that take one. */
void *test_failing_malloc(size_t size);

#endif
