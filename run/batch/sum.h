/* The inside of an mg_batch_merger. Start from `{0}`. */
#ifndef MOVEGAS_RUN_BATCH_SUM_H
#define MOVEGAS_RUN_BATCH_SUM_H

#include "run/batch/stats.h"

#include <movegas/batch_collector.h>
#include <movegas/merge.h>

struct mg_batch_merger {
    mg_merger *costs;  /* NULL until there are any */
    mg_merger *before; /* NULL unless it is of comparisons */
    mg_batch_stats stats;
    bool is_batch;
};

/* Makes the merger if `*merger` is NULL, and adds `log` unless that is. */
bool merge_into(mg_merger **merger, const mg_gaslog *log, mg_error *error);

/* Fails unless the log is that of one transaction which the chain kept. */
bool check_is_one_transaction(const mg_gaslog *log, mg_error *error);
/* Adds an entry's costs, and keeps its log if that is among the worst. `before` is the run without
 * the what-if, or NULL. */
bool sum_add_log(mg_batch_merger *sum, const mg_batch_entry *entry, const mg_gaslog *log,
                 const mg_gaslog *before, mg_error *error);

/* Adds all of `part`, and clears it. */
bool sum_take(mg_batch_merger *sum, mg_batch_merger *part, mg_error *error);
/* With `options`, every log in the result passes through their `annotate`. */
mg_gaslog *sum_result(mg_batch_merger *sum, const mg_collector_options *options, mg_error *error);
void sum_clear(mg_batch_merger *sum);

#endif
