/* Chains and transactions for tests. Every helper fails the test instead of returning an error. */
#ifndef MOVEGAS_TESTS_CHAIN_H
#define MOVEGAS_TESTS_CHAIN_H

#include "tests/support/support.h"

#include <movegas/chain.h>

#define TEST_APT ((uint64_t)100000000)

mg_address test_address(const char *text);

/* A chain over a genesis file of the corpus, or the built-in chain if `blob` is NULL. */
mg_chain *test_chain(const char *blob, const mg_chain_options *options);
void test_fund(mg_chain *chain, const char *account, uint64_t octas);
uint64_t test_balance(mg_chain *chain, const char *account);
/* Puts a module straight into the state. */
void test_install(mg_chain *chain, mg_bytes module);

mg_transaction *test_call(const char *sender, const char *function, const char *const *arguments);
mg_transaction *test_transfer(const char *sender, const char *recipient, uint64_t octas);

/* What a set of hooks has been told, summed. */
typedef struct test_tally {
    uint64_t execution;
    uint64_t io;
    uint64_t storage_fee;
    uint64_t storage_refund;
    uint64_t dependencies; /* a part of `execution` */
    unsigned begins;
    unsigned ends;
    mg_run_totals totals; /* its pointers are stale */
    char stop_phase[32];
} test_tally;

mg_hooks test_tally_hooks(test_tally *tally);
/* Fails unless the charges of one run add up to its totals, and those are the result's. */
void assert_balanced(const test_tally *tally, const mg_result *result);
/* Fails unless outcome, gas, events and writes are equal. */
void assert_same_result(const mg_result *a, const mg_result *b);

/* Runs it with hooks that check the balance. `tally` may be NULL. */
mg_result *test_run_balanced(mg_chain *chain, const mg_transaction *transaction,
                             mg_run_options options, test_tally *tally);
/* Runs, keeps and frees a transaction that must succeed. */
void test_commit(mg_chain *chain, mg_transaction *transaction);
/* The message with which a transaction is refused. */
const char *test_refusal(mg_chain *chain, const mg_transaction *transaction);
/* The result's assumptions, a line each. */
const char *test_assumptions(const mg_result *result);

#endif
