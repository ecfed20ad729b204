#define _GNU_SOURCE /* NOLINT: the C library's own switch, for sched_getaffinity */
#include "run/batch/crew.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    TASKS_PER_WORKER = 128,
    MAX_TASKS = 8192,
    MAX_WAITING_BYTES = 32 << 20,
    KEPT_BUFFER_SIZE = 4096,
    STACK_SIZE = 8 << 20, /* as a main thread's; some systems give others far less */
};

typedef struct member {
    crew *crew;
    pthread_t thread;
    worker worker;
} member;

struct crew {
    member *members;
    size_t member_count, started;
    task *ring;
    size_t ring_size;

    /* The caller's own. Tasks are numbered as they are submitted. */
    uint64_t released, seen_done, submitted;
    size_t waiting_bytes;

    pthread_mutex_t lock; /* for all below, and each task's `is_done` */
    pthread_cond_t has_work, has_results;
    uint64_t offered, taken, done; /* `done` is the first that is not */
    uint64_t awaited;              /* the caller sleeps until `done` reaches it */
    bool is_closing;
    mg_error failure;
};

size_t usable_cores(void) {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (size_t)CPU_COUNT(&cores);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static task *task_at(const crew *c, uint64_t number) {
    return &c->ring[number % c->ring_size];
}

static void finish_task(crew *c, task *t, const mg_error *failure) {
    t->is_done = true;
    if (failure && c->failure.code == MG_OK)
        c->failure = *failure;
    while (c->done < c->taken && task_at(c, c->done)->is_done)
        c->done++;
    if (failure || c->done >= c->awaited)
        pthread_cond_signal(&c->has_results);
}

static void *work(void *argument) {
    member *self = argument;
    crew *c = self->crew;
    mg_error error;
    pthread_mutex_lock(&c->lock);
    while (!c->is_closing) {
        if (c->taken == c->offered || c->failure.code != MG_OK) {
            pthread_cond_wait(&c->has_work, &c->lock);
            continue;
        }
        task *t = task_at(c, c->taken++);
        pthread_mutex_unlock(&c->lock);
        bool ok = worker_run(&self->worker, t, &error);
        pthread_mutex_lock(&c->lock);
        finish_task(c, t, ok ? NULL : &error);
    }
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

/* The threads take no signals, which are the program's business. */
static bool start_threads(crew *c, mg_error *error) {
    sigset_t blocked;
    sigset_t old;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGHUP);
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure)
        return error_system(error, failure, "cannot start a thread");
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_BLOCK, &blocked, &old);
    while (!failure && c->started < c->member_count) {
        member *next = &c->members[c->started];
        failure = pthread_create(&next->thread, &attributes, work, next);
        c->started += !failure;
    }
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    pthread_attr_destroy(&attributes);
    return !failure || error_system(error, failure, "cannot start job %zu of %zu", c->started + 1,
                                    c->member_count);
}

crew *crew_open(const plan *shared, size_t size, mg_error *error) {
    crew *c = malloc(sizeof *c);
    if (!c) {
        (void)error_memory(error);
        return NULL;
    }
    size_t tasks = size * TASKS_PER_WORKER < MAX_TASKS ? size * TASKS_PER_WORKER : MAX_TASKS;
    *c = (crew){.members = calloc(size, sizeof *c->members),
                .ring = calloc(tasks, sizeof *c->ring),
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .has_work = PTHREAD_COND_INITIALIZER,
                .has_results = PTHREAD_COND_INITIALIZER};
    bool ok = (c->members && c->ring) || error_memory(error);
    c->ring_size = ok ? tasks : 0;
    while (ok && c->member_count < size) {
        member *next = &c->members[c->member_count++];
        next->crew = c;
        ok = worker_open(&next->worker, shared, error);
    }
    if (ok && start_threads(c, error))
        return c;
    crew_close(c);
    return NULL;
}

/* Frees its log, and its buffers of more than `kept_size` bytes. */
static void trim_task(task *t, size_t kept_size) {
    buffer *texts[] = {&t->item.text, &t->label, &t->error, &t->mismatch, &t->change, &t->row};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i]->capacity > kept_size)
            buffer_free(texts[i]);
    mg_gaslog_free(t->log);
    t->log = NULL;
}

void crew_close(crew *c) {
    if (!c)
        return;
    pthread_mutex_lock(&c->lock);
    c->is_closing = true;
    pthread_cond_broadcast(&c->has_work);
    pthread_mutex_unlock(&c->lock);
    for (size_t i = 0; i < c->started; i++)
        pthread_join(c->members[i].thread, NULL);
    for (size_t i = 0; i < c->ring_size; i++)
        trim_task(&c->ring[i], 0);
    for (size_t i = 0; i < c->member_count; i++)
        worker_close(&c->members[i].worker);
    pthread_cond_destroy(&c->has_work);
    pthread_cond_destroy(&c->has_results);
    pthread_mutex_destroy(&c->lock);
    free(c->members);
    free(c->ring);
    free(c);
}

task *crew_vacancy(crew *c) {
    bool is_full =
        c->submitted - c->released == c->ring_size || c->waiting_bytes > MAX_WAITING_BYTES;
    return is_full ? NULL : task_at(c, c->submitted);
}

void crew_submit(crew *c) {
    task *t = task_at(c, c->submitted++);
    t->is_done = false;
    c->waiting_bytes += t->item.text.size;
}

bool crew_is_empty(const crew *c) {
    return c->released == c->submitted;
}

/* Unlocks, and reports a worker's failure. */
static bool look_and_unlock(crew *c, mg_error *error) {
    c->seen_done = c->done;
    c->awaited = UINT64_MAX;
    bool ok = c->failure.code == MG_OK || error_copy(error, &c->failure);
    pthread_mutex_unlock(&c->lock);
    return ok;
}

/* Half of the tasks are left to keep the workers busy while the caller deals with the others. */
bool crew_wait(crew *c, int wait_ms, mg_error *error) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += (long)wait_ms * 1000000;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    pthread_mutex_lock(&c->lock);
    c->offered = c->submitted;
    pthread_cond_broadcast(&c->has_work);
    c->awaited = c->released + (c->submitted - c->released + 1) / 2;
    while (c->done < c->awaited && c->failure.code == MG_OK)
        if (pthread_cond_timedwait(&c->has_results, &c->lock, &deadline) != 0)
            break;
    return look_and_unlock(c, error);
}

task *crew_oldest(crew *c) {
    return c->released < c->seen_done ? task_at(c, c->released) : NULL;
}

void crew_release(crew *c) {
    task *t = task_at(c, c->released++);
    c->waiting_bytes -= t->item.text.size;
    trim_task(t, KEPT_BUFFER_SIZE);
}

bool crew_gather(crew *c, mg_batch_merger *sum, mg_error *error) {
    pthread_mutex_lock(&c->lock);
    c->awaited = c->offered = c->taken;
    while (c->done < c->awaited)
        pthread_cond_wait(&c->has_results, &c->lock);
    bool ok = look_and_unlock(c, error);
    for (size_t i = 0; ok && i < c->member_count; i++)
        ok = sum_take(sum, &c->members[i].worker.sum, error);
    return ok;
}
