/* One entry on its way: the reader fills `item`, a worker the rest, and then it is counted. */
#ifndef MOVEGAS_RUN_BATCH_TASK_H
#define MOVEGAS_RUN_BATCH_TASK_H

#include "run/batch/source.h"

/* Those from TASK_ERROR on have a row. */
typedef enum task_outcome {
    TASK_PASSED_OVER, /* another shard's, counted earlier, or one of the chain's own versions */
    TASK_CANCELLED,
    TASK_FILTERED,
    TASK_ERROR,
    TASK_SETUP_FAILED, /* filtered out of a sequential batch, it ran for its changes and failed */
    TASK_OTHER_STATUS, /* it ends in another way with the what-if, so neither cost is summed */
    TASK_RAN,
} task_outcome;

typedef struct task {
    item item;
    bool is_counted; /* else it runs only for what it does to a sequential batch's state */

    task_outcome outcome;
    mg_batch_entry entry;
    mg_cost cost;
    uint64_t gas_unit_price;
    uint64_t max_gas_needed; /* if it ran out of gas, and more would do; otherwise 0 */
    mg_batch_sums before;
    bool is_checked;
    /* Each is empty if there is nothing to say. */
    buffer label, error, mismatch, change;
    buffer row;
    mg_gaslog *log; /* kept only for a baseline */
} task;

/* Forgets the last outcome. The entry's number is that of `item`. */
void task_begin(task *t);
/* Copies the log's figures. `before` is the run without the what-if, or NULL. */
void task_note_log(task *t, const mg_gaslog *log, const mg_gaslog *before);
/* False if memory ran out for one of its texts. */
bool task_check(const task *t, mg_error *error);
/* Frees its log, and its buffers of more than `kept_size` bytes. */
void task_trim(task *t, size_t kept_size);

#endif
