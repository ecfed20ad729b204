/* Finding exact sizes by running: where a step stops working, and where two designs cross. */
#ifndef MOVEGAS_RUN_SCENARIO_SEARCH_H
#define MOVEGAS_RUN_SCENARIO_SEARCH_H

#include "run/scenario/sizes.h"

/* Notes how much of the chain's limits each step used at the listed size that has just run. */
bool limits_note_use(design *d, uint64_t size, mg_error *error);
/* Fills `d->limits`. It needs `d->classes`. */
bool limits_find(design *d, mg_error *error);

/* The crossings of every two designs, over the sizes that have run, as a list. */
json_t *crossings_find(design *designs, size_t count, mg_error *error);

/* A trial that a search can do without. It sets `*trial` to NULL, and does not fail, if the budget
 * is spent, the caller has stopped the run, or the steps cannot take that size. */
bool search_try(design *d, uint64_t size, size_t label, const size_trial **trial, mg_error *error);

#endif
