/* Transactions that must work on every chain, whatever its gas version. */
#ifndef MOVEGAS_TESTS_SCENARIOS_H
#define MOVEGAS_TESTS_SCENARIOS_H

#include "tests/support/chain.h"

/* Transfers, failures, fee payers, several signers, multisig and every gas limit, each from the
 * chain's present state. */
void run_all_scenarios(mg_chain *chain);

#endif
