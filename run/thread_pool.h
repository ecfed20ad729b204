/* Threads that run numbered tasks. Tasks start in the order of their numbers, from 0, and none
 * starts after one has failed. */
#ifndef MOVEGAS_RUN_THREAD_POOL_H
#define MOVEGAS_RUN_THREAD_POOL_H

#include <movegas/base.h>

/* Runs one task. `thread` counts from 0, so that each thread can have data of its own. `error` is
 * never NULL. */
typedef bool thread_work(void *user, size_t thread, uint64_t task, mg_error *error);

/* How many processors the process may use: those of its affinity mask. */
size_t processor_count(void);

/* Runs `task_count` tasks to their end, and reports the first failure. With one thread they run on
 * the caller's. */
bool thread_pool_run(size_t thread_count, uint64_t task_count, thread_work *work, void *user,
                     mg_error *error);

/* --- For tasks that arrive while others run. One thread makes all these calls. --- */

typedef struct thread_pool thread_pool;

thread_pool *thread_pool_open(size_t thread_count, thread_work *work, void *user, mg_error *error);
/* Lets running tasks end, and drops the others. NULL is ignored. */
void thread_pool_close(thread_pool *pool);

/* Lets the first `task_count` tasks run. */
void thread_pool_offer(thread_pool *pool, uint64_t task_count);
/* Starts no more tasks until the next offer, and gives how many have been started. */
uint64_t thread_pool_pause(thread_pool *pool);

/* Waits until the first `wanted` tasks have ended, or for `wait_ms`; without limit if negative.
 * Sets
 * `*done` to a count of tasks, from the first on, that have all ended. It fails if any task has. */
bool thread_pool_wait(thread_pool *pool, uint64_t wanted, int wait_ms, uint64_t *done,
                      mg_error *error);

#endif
