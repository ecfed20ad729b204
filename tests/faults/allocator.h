/* Makes one chosen allocation fail. The linker sends the library's calls here (--wrap). */
#ifndef MOVEGAS_TESTS_FAULTS_ALLOCATOR_H
#define MOVEGAS_TESTS_FAULTS_ALLOCATOR_H

#include <stdbool.h>
#include <stdint.h>

/* Lets this thread's next `count` allocations through, and fails the one after. Every call of
 * malloc and its kin counts. A piece of an arena seldom needs one, so the first piece that each
 * place in the code takes counts as well. */
void allocator_fail_after(uint64_t count);
/* Whether that allocation has been reached. */
bool allocator_has_failed(void);
/* Ends the countdown. */
void allocator_recover(void);

#endif
