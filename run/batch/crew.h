/* Worker threads, and the ring of tasks that they share with the thread that reads and counts.
 * Tasks are taken and handed back in order, so those that are done always start the input. */
#ifndef MOVEGAS_RUN_BATCH_CREW_H
#define MOVEGAS_RUN_BATCH_CREW_H

#include "run/batch/worker.h"

typedef struct crew crew;

crew *crew_open(const plan *shared, size_t size, mg_error *error);
/* Lets running tasks end, and drops the others. NULL is ignored. */
void crew_close(crew *c);

/* The task to fill next, or NULL while the ring is full. */
task *crew_vacancy(crew *c);
void crew_submit(crew *c);
/* Whether every task that was submitted has been released. */
bool crew_is_empty(const crew *c);

/* Waits until it pays to collect tasks, or for `wait_ms` at most. False if a worker has failed. */
bool crew_wait(crew *c, int wait_ms, mg_error *error);
/* The oldest task, if crew_wait has found it done; otherwise NULL. */
task *crew_oldest(crew *c);
void crew_release(crew *c);

/* Lets running tasks end, starts no others until the next crew_wait, and moves the workers' sums to
 * `sum`. It then holds just the tasks that crew_oldest gives, and those before them. */
bool crew_gather(crew *c, mg_batch_merger *sum, mg_error *error);

/* How many cores the process may use. */
size_t usable_cores(void);

#endif
