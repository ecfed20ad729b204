/* Makes one chosen allocation fail. The linker sends the library's calls here (--wrap). */
#ifndef MOVEGAS_TESTS_FAULTS_ALLOCATOR_H
#define MOVEGAS_TESTS_FAULTS_ALLOCATOR_H

#include <stdbool.h>
#include <stdint.h>

/* Lets the next `count` allocations through, and fails the one after. Every call of malloc and its
 * kin counts. A piece of an arena seldom needs one, so the first piece that each place in the code
 * takes counts as well. */
void allocator_fail_after(uint64_t count, bool on_any_thread);
/* Ends the countdown, and tells whether that allocation was reached. */
bool allocator_recover(void);

#endif
