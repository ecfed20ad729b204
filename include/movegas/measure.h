/* Short cuts for a test suite that asserts on gas.
 *
 *     mg_chain *chain = mg_chain_open(NULL, NULL, &error);
 *     mg_chain_publish(chain, "shop", &error);
 *     mg_gaslog *log = mg_chain_measure(chain, "0xa11ce", "0xa11ce::shop::buy", NULL,
 *                                       MG_LIST("u64:7"), &error);
 *     assert(log->gas_used <= 120);
 *     assert(log->total.amount[MG_CATEGORY_STORAGE_FEE] == 0);
 *     assert(mg_gaslog_function_gas(log, "shop::points_for", &error) <= 50000);
 *
 * Both calls on a chain keep their changes. A transaction that does not succeed is an error here,
 * so that no budget is met by aborting early. */
#ifndef MOVEGAS_MEASURE_H
#define MOVEGAS_MEASURE_H

#include <movegas/chain.h>
#include <movegas/gaslog.h>

/* Publishes the package that was built in `folder`. The account at its address pays. */
MG_API bool mg_chain_publish(mg_chain *chain, const char *folder, mg_error *error);

/* Runs an entry function, spelt as for mg_transaction_call, and returns its log for the caller to
 * free. */
MG_API mg_gaslog *mg_chain_measure(mg_chain *chain, const char *sender, const char *function_id,
                                   const char *const *type_arguments, const char *const *arguments,
                                   mg_error *error);

/* The internal gas of a function with all that it calls, reads and writes. `name` is a pattern, as
 * in query.h, that must match one function of the log. On failure it returns UINT64_MAX, which
 * meets no budget. */
MG_API uint64_t mg_gaslog_function_gas(const mg_gaslog *log, const char *name, mg_error *error);

#endif
