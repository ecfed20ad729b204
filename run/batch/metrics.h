/* A batch's progress in Prometheus's text format. */
#ifndef MOVEGAS_RUN_BATCH_METRICS_H
#define MOVEGAS_RUN_BATCH_METRICS_H

#include <movegas/batch.h>

/* `cost` is that of all the transactions so far. */
bool metrics_write(const mg_batch_options *options, const mg_batch_progress *progress,
                   const mg_cost *cost, bool is_running, mg_error *error);

#endif
