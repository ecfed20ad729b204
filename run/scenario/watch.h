/* The clock of a scenario's run: it reports progress, and ends a search whose budget is spent. */
#ifndef MOVEGAS_RUN_SCENARIO_WATCH_H
#define MOVEGAS_RUN_SCENARIO_WATCH_H

#include <movegas/scenario.h>

/* Times are seconds since the start. */
typedef struct run_watch {
    const mg_scenario_options *options;
    double origin;
    double now; /* at the last tick */
    double reported;
    uint64_t transactions;
    uint64_t steps;
    double planned_steps;
    double budget;
    double deadline; /* 0 until the search begins */
    bool is_stopped; /* by the caller */
} run_watch;

void watch_start(run_watch *watch, const mg_scenario_options *options);
void watch_begin_search(run_watch *watch);
/* Call it before each step. It fails with MG_ERROR_LIMIT if the budget is spent, and then also has
 * MG_CAUSE_CANCELLED if it was the caller who stopped the run. */
bool watch_tick(run_watch *watch, mg_error *error);

#endif
