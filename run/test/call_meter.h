/* Hooks that take the gas of each call of a plan's subjects, from its entry to its return. */
#ifndef MOVEGAS_RUN_TEST_CALL_METER_H
#define MOVEGAS_RUN_TEST_CALL_METER_H

#include "run/test/plan.h"
#include "run/test/spread.h"

typedef struct call_meter {
    const ap_plan *plan;
    ap_samples *samples; /* by subject, over all runs */
    size_t open_entries; /* calls of subjects that are entry functions, and have not returned */
    bool out_of_memory;

    arena pool;
    uint64_t gas;
    struct ap_lap *laps; /* by call path */
    size_t lap_capacity;
} call_meter;

/* False if memory runs out. Free it either way. */
bool call_meter_start(call_meter *watch, const ap_plan *plan);
void call_meter_free(call_meter *watch);
mg_hooks call_meter_hooks(call_meter *watch);

#endif
