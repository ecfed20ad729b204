/* Running assembled modules on a chain, for tests of its rules. */
#ifndef MOVEGAS_TESTS_CALLS_H
#define MOVEGAS_TESTS_CALLS_H

#include "tests/support/assembler.h"
#include "tests/support/chain.h"

/* A built-in chain with this text as the body of the module 0x42::m. `options` may be NULL. */
mg_chain *test_chain_with(const char *body, const mg_chain_options *options);

/* Runs 0x42::m::FUNCTION as the built-in sender, and keeps its changes. `function` may end in one
 * type argument, as in "f<u8>". `argument` may be NULL. */
mg_result *test_run_m(mg_chain *chain, const char *function, const char *argument);
/* The same, for its status alone. */
mg_status test_status_of_m(mg_chain *chain, const char *function, const char *argument);

/* "vector<vector<u8>>" for a depth of 2. */
const char *test_nested_vector(unsigned depth);

#endif
