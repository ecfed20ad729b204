/* What one thread needs to run tests: a chain for the tests themselves, and a second one that runs
 * their entry-function calls as transactions, over what the first has written so far. */
#ifndef MOVEGAS_RUN_TEST_RUNNER_H
#define MOVEGAS_RUN_TEST_RUNNER_H

#include "run/test/call_meter.h"
#include "vm/aptos/chain.h"

#include <movegas/profiler.h>

enum {
    AP_TEST_GAS_UNIT_PRICE = 100
};

typedef struct ap_test_chain {
    mg_chain *chain;
    mg_state *state;
    mg_profiler *profiler; /* or NULL */
} ap_test_chain;

/* Start from `{0}`, and close it whether or not it opened. It must not move. */
typedef struct ap_runner {
    const ap_plan *plan;
    const mg_test_options *options; /* with its state set */
    ap_test_chain testing;
    ap_test_chain pricing;
    call_meter call_meter;
    buffer features_key;
    arena pool; /* holds the results' text and calls */
    ap_notes assumptions;

    const ap_planned_test *test; /* the running one */
    mg_test *result;
    mg_test_call *calls;
    size_t call_capacity;
} ap_runner;

bool ap_runner_open(ap_runner *runner, const ap_plan *plan, const mg_test_options *options,
                    mg_error *error);
/* Leaves `pool` to the caller. */
void ap_runner_close(ap_runner *runner);
/* Fills `result`, which starts cleared. Its logs are the caller's to free, also after a failure. */
bool ap_runner_run(ap_runner *runner, const ap_planned_test *test, mg_test *result,
                   mg_error *error);

/* Gives the chain's VM the metadata that the plan has recovered. Throws. */
void ap_lend_metadata(mg_chain *chain, const ap_plan *plan);
/* Keeps the figures and the assumptions of a run, and takes its log if that is wanted. */
bool ap_keep_figures(ap_runner *runner, const ap_test_chain *on, const mg_result *result,
                     mg_test_gas *gas, mg_gaslog **log, mg_error *error);

/* --- entry_calls.c --- */

/* The VM's watcher on the testing chain. */
mv_watcher ap_entry_call_watcher(ap_runner *runner);

#endif
