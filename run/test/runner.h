/* What one thread needs to run tests and to price their calls of entry functions. */
#ifndef MOVEGAS_RUN_TEST_RUNNER_H
#define MOVEGAS_RUN_TEST_RUNNER_H

#include "run/test/call_meter.h"

#include <movegas/profiler.h>
#include <movegas/test.h>

/* Texts without repeats. Start from `{0}`, and free `lines`. */
typedef struct text_set {
    const char **lines;
    size_t count;
    size_t capacity;
} text_set;

/* Adds a copy of the line, unless it is there. False if memory runs out. */
bool text_set_add(text_set *list, arena *pool, const char *line);

/* Start from `{0}`, and close it whether or not it opened. It must not move. */
typedef struct test_runner {
    const test_plan *plan;
    bool keeps_logs;
    mg_test_vm *vm;
    mg_profiler *test_profiler;
    mg_profiler *call_profiler; /* NULL unless it keeps logs */
    call_meter meter;
    arena pool; /* holds the results' text and calls */
    text_set assumptions;

    mg_test *result; /* of the running test */
    mg_test_call *calls;
    size_t call_capacity;
} test_runner;

/* `options` must have its state set. */
bool test_runner_open(test_runner *runner, const test_plan *plan, const mg_test_options *options,
                      mg_error *error);
/* Leaves `pool` to the caller. */
void test_runner_close(test_runner *runner);
/* Fills `result`, which starts cleared. Its logs are the caller's to free, also after a failure. */
bool test_runner_run(test_runner *runner, const planned_function *test, mg_test *result,
                     mg_error *error);

#endif
