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

/* Reads and frees JSON text that the library made. NULL leaves the error as it is. */
json_t *take_json(invocation *cli, char *text);
/* As json_with, but a NULL value leaves the error as it is, and a lack of memory fills it. */
json_t *with_member(invocation *cli, json_t *out, const char *name, json_t *value);

/* Adds the comparison's verdicts and differences to `out`, and prints the differences. */
json_t *with_differences(invocation *cli, json_t *out, const mg_comparison *comparison);

/* Adds "before_and_after" to `out`, from mg_what_if_compare, and prints it. On failure it releases
 * `out`, and fills the error. */
json_t *with_what_if(invocation *cli, json_t *out, const mg_transaction *transaction,
                     const mg_result *before, const mg_result *after, mg_state *state,
                     const mg_chain_options *changed);

#endif
