/* What the commands that end with a batch's files do with the log that they have made. */
#ifndef MOVEGAS_CLI_BATCH_BATCH_RESULT_H
#define MOVEGAS_CLI_BATCH_BATCH_RESULT_H

#include "cli/cli.h"

#include <movegas/batch_stats.h>
#include <movegas/state.h>

/* That of --rows, or else "batch.rows.jsonl" in the output folder. NULL comes with the error. */
const char *rows_path_of(invocation *cli);

/* Gives the log sources and names, for the `annotate` of a batch. `state` may be NULL. */
bool annotate_batch_log(invocation *cli, mg_gaslog *log, mg_state *state, mg_error *error);

/* How many set-up lines ran and failed, which a filter leaves out of the costs. */
uint64_t count_failed_setup(const mg_batch_stats *stats);

/* The log's totals and, for a batch, its counts. NULL comes with the error. */
json_t *result_of_batch(invocation *cli, const mg_gaslog *log);

/* Writes the report into `folder`, prints its summary on standard error, and adds "gas_report" to
 * `result`. On failure it releases `result`, and fills the error. */
json_t *with_batch_files(invocation *cli, json_t *result, const mg_gaslog *log, const char *folder);

#endif
