#include "tests/faults/child.h"

#include "base/clock.h"
#include "base/sanitizer.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    NOBODY = 65534,
    SANITIZED_STACK_FACTOR = 8, /* frames have guards between their variables */
};

typedef struct child {
    pid_t id;
    int channel; /* the child writes it, and the parent reads it */
} child;

static child start_child(void) {
    int ends[2];
    require(pipe(ends) == 0);
    pid_t id = fork();
    require(id >= 0);
    close(ends[id ? 1 : 0]);
    if (id == 0 && !IS_SANITIZED) /* cmocka's handler would go on with the next test */
        for (const int *number = (const int[]){SIGSEGV, SIGBUS, SIGILL, SIGFPE, 0}; *number;
             number++)
            (void)signal(*number, SIG_DFL);
    if (id == 0)
        setenv("CMOCKA_TEST_ABORT", "1", 1);
    return (child){id, ends[id ? 0 : 1]};
}

static int await_child(child started) {
    int status;
    require(waitpid(started.id, &status, 0) == started.id);
    close(started.channel);
    return status;
}

static bool set_limit(int resource, rlim_t limit) {
    return setrlimit(resource, &(struct rlimit){limit, limit}) == 0;
}

static bool impose(child_conditions conditions) {
    if (conditions.has_file_limit &&
        (signal(SIGXFSZ, SIG_IGN) == SIG_ERR || !set_limit(RLIMIT_FSIZE, conditions.file_limit)))
        return false;
    if (conditions.is_capped && !IS_SANITIZED &&
        (!set_limit(RLIMIT_DATA, CHILD_MAX_MEMORY) || !set_limit(RLIMIT_CPU, CHILD_MAX_SECONDS)))
        return false;
    return !conditions.is_unprivileged || geteuid() != 0 ||
           (setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
}

typedef struct job {
    child_work *work;
    const char *path;
    mg_error error;
} job;

static void *do_job(void *context) {
    job *given = context;
    if (given->work(given->path, &given->error))
        given->error = (mg_error){0};
    else if (given->error.code == MG_OK)
        given->error = (mg_error){MG_ERROR_INTERNAL, "a failure without a cause"};
    return NULL;
}

static bool do_on_small_stack(job *given) {
    size_t size = (size_t)CHILD_SMALL_STACK * (IS_SANITIZED ? SANITIZED_STACK_FACTOR : 1);
    pthread_attr_t attributes;
    pthread_t thread;
    return pthread_attr_init(&attributes) == 0 &&
           pthread_attr_setstacksize(&attributes, size) == 0 &&
           pthread_create(&thread, &attributes, do_job, given) == 0 &&
           pthread_join(thread, NULL) == 0;
}

mg_error child_run(child_work *work, const char *path, child_conditions conditions) {
    job given = {work, path, {0}};
    child started = start_child();
    if (started.id == 0) {
        bool done = impose(conditions) &&
                    (conditions.has_small_stack ? do_on_small_stack(&given) : !do_job(&given));
        _exit(!done || write(started.channel, &given.error, sizeof given.error) < 0);
    }
    bool answered = read(started.channel, &given.error, sizeof given.error) == sizeof given.error;
    int status = await_child(started);
    if (!answered)
        FAIL("the child gave no answer: %s",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return given.error;
}

uint64_t child_kill_during(child_work *work, const char *path, uint64_t rounds,
                           uint64_t round_microseconds, test_random *random) {
    child started = start_child();
    if (started.id == 0) {
        mg_error error = {0};
        while (write(started.channel, "", 1) == 1 && work(path, &error))
            continue;
        print_error("%s\n", error.message);
        _exit(1);
    }
    uint64_t begun = 0;
    char mark;
    while (begun <= rounds && read(started.channel, &mark, 1) == 1)
        begun++;
    usleep((useconds_t)test_random_below(random, round_microseconds));
    require(kill(started.id, SIGKILL) == 0);
    while (read(started.channel, &mark, 1) == 1)
        begun++;
    int status = await_child(started);
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL)
        FAIL("the work failed before it was killed");
    return begun - 1;
}

uint64_t microseconds_of(child_work *work, const char *path) {
    mg_error error;
    uint64_t start = clock_now();
    assert_ok(work(path, &error), error);
    return (clock_now() - start) / 1000;
}
