/* Saying how a run went: the limits that it came near, the gas that it would have needed, and what
 * a change of code or rules did to it. inspect.h gives its result as JSON. Free returned text with
 * mg_free. */
#ifndef MOVEGAS_OUTCOME_H
#define MOVEGAS_OUTCOME_H

#include <movegas/inspect.h>
#include <movegas/replay.h>

/* --- Limits --- */

enum {
    MG_LIMIT_WARNING_PERCENT = 90
};

/* A sentence for each limit of which a run used that share or more, the nearest first, and then
 * NULL. A gas log has the `headroom`, and so have the totals that a hook hears at the end. One
 * mg_free frees the list and its text. */
MG_API char **mg_limit_warnings(const mg_headroom *headroom, size_t count, mg_error *error);

/* For a transaction that ran out of gas: finds by running which maximum gas would do, and returns
 * the result of the run with that `max_gas`. If that result is a failure, no amount would do, and
 * it says why. `*needs_funds` tells that the payer had to be credited to offer so much. Nothing is
 * kept, whatever `options` (or NULL) say. Attached hooks hear every run. */
MG_API mg_result *mg_chain_find_max_gas(mg_chain *chain, const mg_transaction *transaction,
                                        const mg_run_options *options, bool *needs_funds,
                                        mg_error *error);

/* --- What if --- */

typedef struct mg_what_if mg_what_if;

/* Compares two runs of one transaction on `state`. The second was on a chain with the options
 * `changed`; if either of those two is NULL, layouts are not compared. */
MG_API mg_what_if *mg_what_if_compare(const mg_transaction *transaction, const mg_result *before,
                                      const mg_result *after, mg_state *state,
                                      const mg_chain_options *changed, mg_error *error);
MG_API void mg_what_if_free(mg_what_if *what_if);

/* As mg_compare_effects gives them. */
MG_API const mg_comparison *mg_what_if_effects(const mg_what_if *what_if);
/* As mg_inspect_layout_change gives it; or NULL. */
MG_API const char *mg_what_if_layout_change(const mg_what_if *what_if);
/* The gas units saved, which are negative for a loss. False if the status changed: a run that
 * stops early has saved nothing. */
MG_API bool mg_what_if_saving(const mg_what_if *what_if, int64_t *gas_units);

/* All of that, as a JSON object and as lines for people. */
MG_API char *mg_what_if_json(const mg_what_if *what_if, mg_error *error);
MG_API char *mg_what_if_text(const mg_what_if *what_if, mg_error *error);

/* The verdicts and differences of any comparison, as a JSON object. */
MG_API char *mg_comparison_json(const mg_comparison *comparison, mg_error *error);

#endif
