/* The inside of an mg_collector, through which mg_batch_run counts its tasks too. */
#ifndef MOVEGAS_RUN_BATCH_COLLECTOR_H
#define MOVEGAS_RUN_BATCH_COLLECTOR_H

#include "run/batch/rows.h"
#include "run/batch/sum.h"

struct mg_collector {
    mg_collector_options options;
    char *own_rows_path;
    int folder_lock;
    rows_file rows;
    bool is_by_version; /* its periods are of ledger versions, and not of entries */
    mg_batch_merger sum;
    mg_cost cost; /* of all that has been counted */
    task own;     /* for the public calls */
};

/* Claims the folder, and overwrites nothing. Call collector_end whether or not it succeeds. */
bool collector_begin(mg_collector *collector, const mg_collector_options *options, mg_error *error);
void collector_end(mg_collector *collector);

/* Adds a finished task to the statistics and the rows. Its log is added to a sum apart from this,
 * with sum_add_log. `log` may be NULL unless there is a baseline. */
bool collector_count(mg_collector *collector, task *done, const mg_gaslog *log, mg_error *error);

#endif
