#include "run/batch/queue.h"

#include "base/number.h"
#include "run/thread_pool.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    TASKS_PER_WORKER = 128,
    MAX_TASKS = 8192,
    MAX_WAITING_BYTES = 32 << 20,
    KEPT_BUFFER_SIZE = 4096,
};

struct queue {
    thread_pool *threads;
    worker *workers;
    /* A thread takes the next worker with its first task, so a short batch needs only the first. */
    worker **by_thread;
    atomic_size_t workers_taken;
    size_t worker_count;
    task *ring;
    size_t ring_size;
    uint64_t released, done, submitted; /* counts of tasks, from the first on */
    size_t waiting_bytes;
};

static task *task_at(const queue *q, uint64_t number) {
    return &q->ring[number % q->ring_size];
}

static bool run_task(void *user, size_t thread, uint64_t number, mg_error *error) {
    queue *q = user;
    if (!q->by_thread[thread])
        q->by_thread[thread] = &q->workers[atomic_fetch_add(&q->workers_taken, 1)];
    return worker_run(q->by_thread[thread], task_at(q, number), error);
}

queue *queue_open(const plan *shared, size_t worker_count, mg_error *error) {
    queue *q = calloc(1, sizeof *q);
    if (!q) {
        (void)error_memory(error);
        return NULL;
    }
    size_t tasks = smaller(worker_count * TASKS_PER_WORKER, MAX_TASKS);
    q->workers = calloc(worker_count, sizeof *q->workers);
    q->by_thread = (worker **)calloc(worker_count, sizeof(worker *));
    q->ring = calloc(tasks, sizeof *q->ring);
    bool ok = (q->workers && q->by_thread && q->ring) || error_memory(error);
    q->ring_size = ok ? tasks : 0;
    while (ok && q->worker_count < worker_count)
        ok = worker_open(&q->workers[q->worker_count++], shared, error);
    /* One chain shows that the options are sound. The other workers open theirs if they get work.
     */
    ok = ok && (!shared->options->inputs || worker_open_chains(q->workers, error));
    if (ok && (q->threads = thread_pool_open(worker_count, run_task, q, error)))
        return q;
    queue_close(q);
    return NULL;
}

void queue_close(queue *q) {
    if (!q)
        return;
    thread_pool_close(q->threads);
    for (size_t i = 0; i < q->ring_size && i <= q->submitted; i++)
        task_trim(&q->ring[i], 0);
    for (size_t i = 0; i < q->worker_count; i++)
        worker_close(&q->workers[i]);
    free(q->workers);
    free((void *)q->by_thread);
    free(q->ring);
    free(q);
}

task *queue_vacancy(queue *q) {
    bool is_full =
        q->submitted - q->released == q->ring_size || q->waiting_bytes > MAX_WAITING_BYTES;
    return is_full ? NULL : task_at(q, q->submitted);
}

void queue_submit(queue *q) {
    q->waiting_bytes += task_at(q, q->submitted++)->item.text.size;
}

bool queue_is_empty(const queue *q) {
    return q->released == q->submitted;
}

/* Half of the tasks are left to keep the workers busy while the caller deals with the others. */
bool queue_wait(queue *q, int wait_ms, mg_error *error) {
    uint64_t wanted = q->released + (q->submitted - q->released + 1) / 2;
    thread_pool_offer(q->threads, q->submitted);
    return thread_pool_wait(q->threads, wanted, wait_ms, &q->done, error);
}

task *queue_oldest(queue *q) {
    return q->released < q->done ? task_at(q, q->released) : NULL;
}

void queue_release(queue *q) {
    task *t = task_at(q, q->released++);
    q->waiting_bytes -= t->item.text.size;
    task_trim(t, KEPT_BUFFER_SIZE);
}

bool queue_pause(queue *q, int wait_ms, bool *is_idle, mg_error *error) {
    uint64_t started = thread_pool_pause(q->threads);
    bool ok = thread_pool_wait(q->threads, started, wait_ms, &q->done, error);
    *is_idle = q->done == started;
    return ok;
}

bool queue_gather(queue *q, mg_batch_merger *sum, mg_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < q->worker_count; i++)
        ok = sum_take(sum, &q->workers[i].sum, error);
    return ok;
}
