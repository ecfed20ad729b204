/* What one thread needs to run entries: chains of its own, a profiler, and its share of the sum. */
#ifndef MOVEGAS_RUN_BATCH_WORKER_H
#define MOVEGAS_RUN_BATCH_WORKER_H

#include "run/batch/plan.h"
#include "run/batch/sum.h"
#include "run/batch/timer.h"

#include <movegas/profiler.h>

/* Two chains over one state. */
typedef struct chain_pair {
    mg_chain *plain;
    mg_chain *what_if; /* only in a comparison */
} chain_pair;

typedef struct worker {
    const plan *plan;
    mg_state *fork;
    chain_pair for_objects; /* not opened for a range or an account */
    chain_pair for_versions;
    mg_profiler *profiler;
    timer *timer;
    mg_batch_merger sum; /* costs, worst logs and timings; the caller keeps the other statistics */
} worker;

/* A worker starts as `{0}`, must not move, and is closed whether or not it opened. */
bool worker_open(worker *w, const plan *shared, mg_error *error);
/* Those for new transactions, unless they are open. */
bool worker_open_chains(worker *w, mg_error *error);
void worker_close(worker *w);

/* Fills the task's outcome. A fault of the entry is one; false means that no entry can go on. */
bool worker_run(worker *w, task *t, mg_error *error);

/* --- In measure.c, for worker.c --- */

/* Something to run: a transaction on the worker's fork, or a case. */
typedef struct subject {
    const mg_transaction *transaction;
    mg_case *recorded;
    const chain_pair *chains;
} subject;

/* Whether the cause lies with the machine, the network or the user, and not with the entry. */
bool is_accident(const mg_error *cause);

/* Runs, checks and compares it. False, with the error, if it has no cost to count. */
bool measure(worker *w, task *t, const subject *what, mg_error *error);
/* Runs it only for its changes to the fork. A failure becomes the task's outcome. */
bool run_as_setup(worker *w, task *t, const subject *what, mg_error *error);
/* Counts a log in the worker's sum, and takes it over. `before` is borrowed, and may be NULL. */
bool count_log(worker *w, task *t, mg_gaslog *log, const mg_gaslog *before, mg_error *error);

#endif
