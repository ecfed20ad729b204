/* Hooks that take the gas of each call of a plan's measured functions, from its entry to its
 * return. */
#ifndef MOVEGAS_RUN_TEST_CALL_METER_H
#define MOVEGAS_RUN_TEST_CALL_METER_H

#include "run/histogram.h"
#include "run/test/plan.h"

typedef struct call_meter {
    const test_plan *plan;
    mg_distribution *samples; /* by measured function, over all runs */
    size_t open_entries;      /* calls of measured entry functions that have not returned */
    bool out_of_memory;

    uint64_t gas;
    struct open_call *calls; /* by call path */
    size_t call_capacity;
} call_meter;

/* False if memory runs out. Free it either way. */
bool call_meter_start(call_meter *meter, const test_plan *plan);
void call_meter_free(call_meter *meter);
mg_hooks call_meter_hooks(call_meter *meter);

#endif
