/* One entry on its way: the reader fills `item`, a worker the rest, and then it is counted. */
#ifndef MOVEGAS_RUN_BATCH_TASK_H
#define MOVEGAS_RUN_BATCH_TASK_H

#include "run/batch/source.h"

typedef enum task_outcome {
    TASK_PASSED_OVER, /* another shard's, counted earlier, or one of the chain's own versions */
    TASK_FILTERED,
    TASK_ERROR,
    TASK_RAN,
} task_outcome;

typedef struct task {
    item item;
    bool is_counted; /* else it runs only for what it does to a sequential batch's state */
    bool is_done;

    task_outcome outcome;
    mg_batch_entry entry;
    mg_cost cost;
    uint64_t gas_unit_price;
    mg_batch_sums before;
    bool is_checked;
    /* Each is empty if there is nothing to say. */
    buffer label, error, mismatch, change;
    buffer row;
    mg_gaslog *log; /* kept only for a baseline */
} task;

#endif
