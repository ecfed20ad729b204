/* The tasks between the thread that reads and counts entries and the workers that run them. They
 * lie in a ring, and are handed back in the order in which they were submitted. */
#ifndef MOVEGAS_RUN_BATCH_QUEUE_H
#define MOVEGAS_RUN_BATCH_QUEUE_H

#include "run/batch/worker.h"

typedef struct queue queue;

queue *queue_open(const plan *shared, size_t worker_count, mg_error *error);
/* Lets running tasks end, and drops the others. NULL is ignored. */
void queue_close(queue *q);

/* The task to fill next, or NULL while the ring is full. */
task *queue_vacancy(queue *q);
void queue_submit(queue *q);
/* Whether every task that was submitted has been released. */
bool queue_is_empty(const queue *q);

/* Waits until it pays to collect tasks, or for `wait_ms` at most. False if a worker has failed. */
bool queue_wait(queue *q, int wait_ms, mg_error *error);
/* The oldest task, if queue_wait has found it done; otherwise NULL. */
task *queue_oldest(queue *q);
void queue_release(queue *q);

/* Starts no task until the next queue_wait, and waits for those that are running, for `wait_ms` at
 * most. `*is_idle` tells whether they have all ended. */
bool queue_pause(queue *q, int wait_ms, bool *is_idle, mg_error *error);
/* Moves the sums of an idle queue's workers to `sum`. It then holds just the tasks that
 * queue_oldest gives, and those before them. */
bool queue_gather(queue *q, mg_batch_merger *sum, mg_error *error);

#endif
