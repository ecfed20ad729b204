/* Running a transaction once more: on other code now, or from a file later. */
#ifndef MOVEGAS_CLI_STATE_RERUN_H
#define MOVEGAS_CLI_STATE_RERUN_H

#include "cli/cli.h"

#include <movegas/replay.h>

/* --use-local-package and --save-case. Give the command `compiler_options` too. */
extern const option_group rerun_options;

/* Sets the options' modules to those of every --use-local-package. */
bool add_local_packages(invocation *cli, mg_chain_options *options);

/* Writes the case where --save-case says, if it is given. */
bool save_case(invocation *cli, mg_case *recorded);

/* Adds the comparison's verdicts and differences to `out`, and prints the differences. */
json_t *with_differences(invocation *cli, json_t *out, const mg_comparison *comparison);

/* Adds "before_and_after" to `out`. On failure it releases `out`, and fills the error. */
json_t *with_before_and_after(invocation *cli, json_t *out, const mg_transaction *transaction,
                              const mg_result *before, const mg_result *after);

#endif
