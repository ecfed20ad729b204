/* Running a transaction again, and checking the outcome against what was recorded.
 *
 *     mg_ledger *ledger = mg_ledger_open_node(&(mg_node_options){.url = "mainnet"}, &error);
 *     mg_case *found = mg_ledger_find(ledger, "1000000", &error);
 *     mg_chain *chain = mg_case_open_chain(found, NULL, &error);   // attach hooks to it
 *     mg_result *result = mg_case_run(found, chain, &error);
 *     mg_comparison *comparison = mg_case_compare(found, result, &error);
 *
 * Ledgers are in history.h. Every function that frees or closes ignores NULL. */
#ifndef MOVEGAS_REPLAY_H
#define MOVEGAS_REPLAY_H

#include <movegas/chain.h>
#include <movegas/history.h>
#include <movegas/state.h>
#include <movegas/transaction.h>

/* A transaction, the state that it ran on, and its recorded outcome. */
typedef struct mg_case mg_case;

/* The mg_length_finder for history.h. */
MG_API bool mg_transaction_length(mg_bytes bytes, size_t *length, mg_error *error);

/* --- Cases from a ledger --- */

/* The user transaction that `id` names: a version in decimal, or a hash of 64 hex digits. */
MG_API mg_case *mg_ledger_find(mg_ledger *ledger, const char *id, mg_error *error);
/* For walking a range. `*found` is NULL if the version is the chain's own, such as a block's start.
 */
MG_API bool mg_ledger_fetch(mg_ledger *ledger, uint64_t version, mg_case **found, mg_error *error);

/* --- Cases of your own, and files --- */

/* Runs a transaction as mg_chain_run would, without changing `state`, and records it. The case
 * holds on to `state`, which must not change before the case is saved. The options may be NULL; a
 * gas schedule file is refused, since the case could not carry it. */
MG_API mg_case *mg_case_record(mg_state *state, const mg_chain_options *chain_options,
                               const mg_transaction *transaction, const mg_run_options *run_options,
                               mg_error *error);

/* Writes the case with all the state that has been read through it, so run it first in every way
 * that the file is to serve. One that was never run is run now. */
MG_API bool mg_case_save(mg_case *self, const char *path, mg_error *error);
/* It needs no network. Reading a slot that the file lacks is an error that names the slot. */
MG_API mg_case *mg_case_open(const char *path, mg_error *error);
MG_API void mg_case_free(mg_case *self);

/* What it points to belongs to the case. */
typedef struct mg_case_info {
    uint64_t version; /* the transaction's; it runs on the state of the version before */
    uint8_t hash[MG_HASH_SIZE];
    uint64_t gas_used; /* as recorded */
    bool success;      /* as recorded */
    const mg_transaction *transaction;
    mg_state *state; /* read-only */
    /* False if the record's outcome is in a newer encoding; `gas_used` and `success` are then 0. */
    bool has_outcome;
} mg_case_info;

MG_API const mg_case_info *mg_case_describe(const mg_case *self);

/* A chain over the case's state; close it before the case is freed. What `what_if` (or NULL) sets
 * takes the place of what the case was recorded with. */
MG_API mg_chain *mg_case_open_chain(mg_case *self, const mg_chain_options *what_if,
                                    mg_error *error);
/* Runs the transaction on such a chain, or on one that mg_chain_set_state has moved to the case's
 * state, and keeps nothing. A discard is a result too. */
MG_API mg_result *mg_case_run(mg_case *self, mg_chain *chain, mg_error *error);

/* --- Comparing --- */

enum {
    MG_MAX_DIFFERENCES = 50
};

typedef struct mg_comparison {
    bool equal; /* all four are */
    bool gas_equal;
    bool status_equal;
    bool events_equal;
    bool writes_equal;
    const char *const *differences; /* a sentence each; the last may say how many are left out */
    size_t difference_count;
    /* A part of a record that cannot be read is not compared, and counts as equal above. */
    bool skipped_outcome; /* gas, status and events */
    bool skipped_writes;
    const char *const *skipped; /* a sentence on what was not compared, and why */
    size_t skipped_count;
} mg_comparison;

/* Compares gas, status, events and write set, deposits included, with what was recorded. Events
 * that a fullnode has translated into their older form are compared through the record's hash. */
MG_API mg_comparison *mg_case_compare(const mg_case *self, const mg_result *result,
                                      mg_error *error);

/* Tells whether two runs of one transaction, say on old and new code, did the same. What follows
 * from gas alone is left out: the fee statement, deposits, the place of an arithmetic error, and a
 * payer's balance or the supply of APT that differs by exactly the difference in fees. `equal` does
 * not count `gas_equal`. */
MG_API mg_comparison *mg_compare_effects(const mg_transaction *transaction, const mg_result *before,
                                         const mg_result *after, mg_error *error);

MG_API void mg_comparison_free(mg_comparison *comparison);

#endif
