#define _GNU_SOURCE /* NOLINT: the C library's own switch, for sched_getaffinity */
#include "run/thread_pool.h"

#include "base/error.h"
#include "base/number.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    STACK_SIZE = 8 << 20, /* as a main thread's; some systems give other threads far less */
};

#define NO_TASK UINT64_MAX

typedef struct pool_thread {
    thread_pool *pool;
    pthread_t handle;
    uint64_t task; /* the one that it is running, or NO_TASK */
} pool_thread;

struct thread_pool {
    thread_work *work;
    void *user;
    size_t started;

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t has_work, has_results;
    uint64_t offered, taken;
    uint64_t wanted; /* the caller sleeps until so many tasks have ended */
    bool is_closing;
    mg_error failure;
    size_t thread_count;
    pool_thread threads[];
};

size_t processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

/* Tasks start in order, so all before the earliest that is running have ended. */
static uint64_t count_done(const thread_pool *pool) {
    uint64_t done = pool->taken;
    for (size_t i = 0; i < pool->thread_count; i++)
        done = smaller(done, pool->threads[i].task);
    return done;
}

static void *take_tasks(void *argument) {
    pool_thread *self = argument;
    thread_pool *pool = self->pool;
    mg_error error;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (pool->taken >= pool->offered || pool->failure.code != MG_OK) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        uint64_t task = self->task = pool->taken++;
        pthread_mutex_unlock(&pool->lock);
        bool ok = pool->work(pool->user, (size_t)(self - pool->threads), task, &error);
        pthread_mutex_lock(&pool->lock);
        self->task = NO_TASK;
        if (!ok && pool->failure.code == MG_OK)
            pool->failure = error;
        if (!ok || (pool->taken >= pool->wanted && count_done(pool) >= pool->wanted))
            pthread_cond_signal(&pool->has_results);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* The threads block the signals that stop a program, so that its own thread gets them. */
static bool start_threads(thread_pool *pool, mg_error *error) {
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
    while (!failure && pool->started < pool->thread_count) {
        pool_thread *next = &pool->threads[pool->started];
        failure = pthread_create(&next->handle, &attributes, take_tasks, next);
        pool->started += !failure;
    }
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    pthread_attr_destroy(&attributes);
    return !failure || error_system(error, failure, "cannot start thread %zu of %zu",
                                    pool->started + 1, pool->thread_count);
}

thread_pool *thread_pool_open(size_t thread_count, thread_work *work, void *user, mg_error *error) {
    thread_pool *pool = malloc(sizeof *pool + thread_count * sizeof *pool->threads);
    if (!pool) {
        (void)error_memory(error);
        return NULL;
    }
    *pool = (thread_pool){.work = work,
                          .user = user,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .has_work = PTHREAD_COND_INITIALIZER,
                          .has_results = PTHREAD_COND_INITIALIZER,
                          .wanted = NO_TASK,
                          .thread_count = thread_count};
    for (size_t i = 0; i < thread_count; i++)
        pool->threads[i] = (pool_thread){.pool = pool, .task = NO_TASK};
    if (start_threads(pool, error))
        return pool;
    thread_pool_close(pool);
    return NULL;
}

void thread_pool_close(thread_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i].handle, NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->has_results);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_offer(thread_pool *pool, uint64_t task_count) {
    pthread_mutex_lock(&pool->lock);
    pool->offered = task_count;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
}

bool thread_pool_wait(thread_pool *pool, uint64_t wanted, int wait_ms, uint64_t *done,
                      mg_error *error) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += (long)wait_ms * 1000000;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    pthread_mutex_lock(&pool->lock);
    pool->wanted = wanted;
    int is_late = 0;
    while (!is_late && count_done(pool) < wanted && pool->failure.code == MG_OK)
        is_late = wait_ms < 0 ? pthread_cond_wait(&pool->has_results, &pool->lock)
                              : pthread_cond_timedwait(&pool->has_results, &pool->lock, &deadline);
    pool->wanted = NO_TASK;
    *done = count_done(pool);
    bool ok = pool->failure.code == MG_OK || error_copy(error, &pool->failure);
    pthread_mutex_unlock(&pool->lock);
    return ok;
}

uint64_t thread_pool_pause(thread_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    uint64_t started = pool->offered = pool->taken;
    pthread_mutex_unlock(&pool->lock);
    return started;
}

bool thread_pool_run(size_t thread_count, uint64_t task_count, thread_work *work, void *user,
                     mg_error *error) {
    if (thread_count <= 1) {
        mg_error failure;
        for (uint64_t task = 0; task < task_count; task++)
            if (!work(user, 0, task, &failure))
                return error_copy(error, &failure);
        return true;
    }
    thread_pool *pool = thread_pool_open(thread_count, work, user, error);
    if (!pool)
        return false;
    uint64_t done;
    thread_pool_offer(pool, task_count);
    bool ok = thread_pool_wait(pool, task_count, -1, &done, error);
    thread_pool_close(pool);
    return ok;
}
