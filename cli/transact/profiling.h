/* --profile-gas: from attaching the profiler to saying where the graphs were saved. */
#ifndef MOVEGAS_CLI_TRANSACT_PROFILING_H
#define MOVEGAS_CLI_TRANSACT_PROFILING_H

#include "cli/cli.h"

#include <movegas/chain.h>
#include <movegas/profiler.h>

/* --profile-gas, --trace, --output-dir, --package-dir... Give the command `naming_options` too. */
extern const option_group profiling_options;

const char *output_folder(const invocation *cli);

/* Attaches a profiler if --profile-gas is given, and otherwise sets `*profiler` to NULL. Either
 * way, a run that comes near a limit then gets a warning. */
bool profiling_start(invocation *cli, mg_chain *chain, mg_profiler **profiler);
/* Detaches both, and frees the profiler. NULL is ignored. */
void profiling_stop(mg_chain *chain, mg_profiler *profiler);
/* Only detaches, so that the chain can run more while the log is still to be taken. */
void profiling_detach(mg_chain *chain, mg_profiler *profiler);

/* Gives the log its sources and the names of its addresses. `state` may be NULL. */
bool profiling_annotate(invocation *cli, mg_gaslog *log, mg_state *state);

/* Writes the log's four files, and prints the summary and their place on standard error. Returns an
 * object with their paths, for the result's "gas_report". */
json_t *profiling_write(invocation *cli, const mg_gaslog *log, const char *folder);
/* The same into --output-dir, having annotated the log. */
json_t *profiling_save(invocation *cli, mg_gaslog *log, mg_state *state);
/* The same for the log of the transaction that the profiler saw last. Its reports show `remedy`
 * under a failure, unless that is NULL. */
json_t *profiling_finish(invocation *cli, mg_profiler *profiler, mg_state *state,
                         const char *remedy);

#endif
