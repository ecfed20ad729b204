/* What batch and merge do with the log that they have made. */
#ifndef MOVEGAS_CLI_BATCH_BATCH_RESULT_H
#define MOVEGAS_CLI_BATCH_BATCH_RESULT_H

#include "cli/cli.h"

#include <movegas/batch_stats.h>

/* The log's totals and, for a batch, its counts. NULL comes with the error. */
json_t *result_of_batch(invocation *cli, const mg_gaslog *log);

/* Writes the report into `folder`, prints its summary on standard error, and adds "gas_report" to
 * `result`. On failure it releases `result`, and fills the error. */
json_t *with_batch_files(invocation *cli, json_t *result, const mg_gaslog *log, const char *folder);

#endif
