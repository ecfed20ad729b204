/* Widens tests/support/allocations.h. A piece of an arena seldom needs memory from the system, so
 * the first piece that each place in the code takes counts as an allocation. So does strdup. */
#ifndef MOVEGAS_TESTS_FAULTS_PIECES_H
#define MOVEGAS_TESTS_FAULTS_PIECES_H

/* Makes every place's next piece its first. */
void pieces_forget_places(void);

#endif
