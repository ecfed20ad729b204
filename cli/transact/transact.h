/* What the commands that make one transaction share: who sends, with which gas and expiry, and the
 * result. */
#ifndef MOVEGAS_CLI_TRANSACT_TRANSACT_H
#define MOVEGAS_CLI_TRANSACT_TRANSACT_H

#include "cli/report/display.h"
#include "cli/state/rerun.h"
#include "cli/state/workspace.h"
#include "cli/transact/profiling.h"

#include <movegas/transaction.h>

extern const option_group argument_options;    /* --type-args, --args, --json-file */
extern const option_group transaction_options; /* --sender-account, --max-gas, --fund... */

#define TRANSACTION_GROUPS                                                                         \
    &transaction_options, &profiling_options, &naming_options, &state_options, &node_options,      \
        &what_if_options

/* The call that --function-id and `argument_options` describe. */
mg_transaction *read_call(invocation *cli);

/* "address:0x..." for the account that the option `name` gives; NULL on failure. */
const char *address_argument(invocation *cli, const char *name);

/* --sender-account; else the account of a key on the command line, or of the profile; else
 * `fallback` unless that is NULL; else, off a fullnode, the built-in chain's funded account. */
bool choose_sender(invocation *cli, const workspace *work, const mg_address *fallback,
                   mg_address *sender);

/* Sets the sender, the other signers and the gas settings that `transaction_options` give. */
bool apply_transaction_options(invocation *cli, const workspace *work, mg_transaction *transaction);

/* Adds to what the transaction's result will list. `text` must outlive the run. */
bool add_assumption(invocation *cli, mg_transaction *transaction, const char *text);

/* A transaction's outcome as the Aptos CLI prints it, with the fee statement and assumptions.
 * First warns of those, and saves the files of `profiler` unless that is NULL. */
json_t *report_run(invocation *cli, mg_state *state, const mg_result *result,
                   mg_profiler *profiler);

/* The same, where the chain may have modules of its own by which to decode the changes. */
json_t *report_on_chain(invocation *cli, mg_chain *chain, const mg_result *result,
                        mg_profiler *profiler);

/* To standard error, where a person sees them even if a script takes the result. */
void print_assumptions(invocation *cli, const mg_result *result);

/* Runs the transaction, profiled if asked, and returns the result to print. `fund` applies where
 * --fund is not given. */
json_t *transact(invocation *cli, const workspace *work, const mg_transaction *transaction,
                 uint64_t fund);

/* All the steps for a transaction that needs no chain to be made. Frees it; fails if it is NULL. */
bool transact_and_print(invocation *cli, mg_transaction *transaction);

#endif
