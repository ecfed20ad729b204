/* Hooks that take the gas of each call of a plan's subjects, from its entry to its return. */
#ifndef MOVEGAS_APTOS_TESTING_STOPWATCH_H
#define MOVEGAS_APTOS_TESTING_STOPWATCH_H

#include "vm/aptos/testing/plan.h"
#include "vm/aptos/testing/spread.h"

typedef struct ap_stopwatch {
    const ap_plan *plan;
    ap_samples *samples; /* by subject, over all runs */
    size_t open_entries; /* calls of subjects that are entry functions, and have not returned */
    bool out_of_memory;

    arena pool;
    uint64_t gas;
    struct ap_lap *laps; /* by call path */
    size_t lap_capacity;
} ap_stopwatch;

/* False if memory runs out. Free it either way. */
bool ap_stopwatch_start(ap_stopwatch *watch, const ap_plan *plan);
void ap_stopwatch_free(ap_stopwatch *watch);
mg_hooks ap_stopwatch_hooks(ap_stopwatch *watch);

#endif
