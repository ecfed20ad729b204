#include "run/scenario/watch.h"

#include "base/clock.h"
#include "base/error.h"

#include <math.h>

#define SECONDS_BETWEEN_REPORTS 0.1
#define DEFAULT_BUDGET_MS 60000

static double clock_seconds(void) {
    return (double)clock_now() / 1e9;
}

void watch_start(run_watch *watch, const mg_scenario_options *options) {
    *watch = (run_watch){.options = options, .origin = clock_seconds()};
    watch->budget = (double)(options->budget_ms ? options->budget_ms : DEFAULT_BUDGET_MS) / 1000;
    watch->budget = options->skip_search ? 0 : watch->budget;
}

void watch_begin_search(run_watch *watch) {
    watch->now = clock_seconds() - watch->origin;
    watch->deadline = watch->now + watch->budget;
}

static void report(run_watch *watch) {
    mg_scenario_progress progress = {watch->transactions, watch->now, watch->deadline > 0, 0};
    progress.fraction = progress.is_searching
                            ? 1 - (watch->deadline - watch->now) / fmax(watch->budget, 1e-3)
                            : (double)watch->steps / fmax(watch->planned_steps, 1);
    progress.fraction = fmin(progress.fraction, 1);
    watch->reported = watch->now;
    watch->is_stopped |= !watch->options->progress(watch->options->user, &progress);
}

bool watch_tick(run_watch *watch, mg_error *error) {
    watch->now = clock_seconds() - watch->origin;
    watch->steps++;
    if (watch->options->progress && watch->now >= watch->reported + SECONDS_BETWEEN_REPORTS)
        report(watch);
    if (watch->is_stopped)
        return error_because(error, MG_CAUSE_CANCELLED, MG_ERROR_LIMIT,
                             "stopped before the first size had finished");
    return watch->deadline == 0 || watch->now < watch->deadline ||
           error_set(error, MG_ERROR_LIMIT, "the budget of time is spent");
}
