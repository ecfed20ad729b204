/* --baseline and the reports of its verdict, for the commands that run many cases. */
#ifndef MOVEGAS_CLI_BATCH_GATE_H
#define MOVEGAS_CLI_BATCH_GATE_H

#include "cli/cli.h"

#include <movegas/baseline.h>
#include <movegas/render.h>

extern const option_group gate_options;

/* Finds a slip in those options, or a baseline that cannot be read, before the work is done. */
bool gate_prepare(invocation *cli);

typedef struct gate_input {
    const char *suite;             /* its name in the JUnit file */
    const mg_baseline *now;        /* may be NULL without --baseline */
    const char *incomplete;        /* why `now` must not become the baseline; or NULL */
    const mg_junit_case *outcomes; /* the command's own, which go before the gate's */
    size_t outcome_count;
    /* The command's own comparisons with the baseline. One that fails is listed with the gate's. */
    const mg_junit_case *checks;
    size_t check_count;
    /* Why the code that ran is not that of today's sources, which fails the gate. If it is NULL,
     * that is asked of the packages that the command opened. */
    const char *stale;
    /* With either of these, cases that a filter may have left out are not called removed. */
    const char *filter; /* only the tests whose names contain this ran; or NULL */
    bool is_filtered;   /* by something that a case's name does not show */
} gate_input;

/* Writes or checks the baseline, prints the verdict on standard error, and writes its reports. A
 * failed gate sets `cli->failed`. Takes over `result` and returns it with "baseline" added; or
 * NULL, with the error. */
json_t *gate_finish(invocation *cli, const gate_input *given, json_t *result);

#endif
