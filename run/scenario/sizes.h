/* Running a design at one size, without doing again what a smaller size has done.
 *
 * The steps fall into three parts. Those before the first that names the size run once. If that
 * step is a repeat whose own steps do not name the size, a larger size goes on where a smaller one
 * stopped. The rest, the ending, runs for each size on a fork. Every result is the same as if each
 * size had run all the steps on a fresh state. */
#ifndef MOVEGAS_RUN_SCENARIO_SIZES_H
#define MOVEGAS_RUN_SCENARIO_SIZES_H

#include "run/scenario/design.h"

/* How the measured steps fared at one size. */
struct size_trial {
    uint64_t size;
    label_set known;    /* those that ran, or that an earlier failure kept from running */
    label_set measured; /* those that have a cost */
    const step_failure *failures[MG_SCENARIO_MAX_MEASURES]; /* NULL for one that ran */
    double net[MG_SCENARIO_MAX_MEASURES];
    const step_failure *first_failure; /* of any step, measured or not */
    const step_failure *first_abort;   /* the first that is not for one of the chain's limits */
    size_trial *next;
};

/* Parts the steps, for the size with that index among the plan's. */
void sizes_divide(design *d, size_t variable);
void sizes_set(design *d, uint64_t size);
/* About how many steps run for the present size: in the parts that sizes share, and after them. */
void sizes_count_steps(design *d, double *shared, double *own);

/* Funds the accounts and runs the first part on a fork of `start`. A step that fails is an error.
 */
bool sizes_begin(design *d, mg_state *start, mg_error *error);
/* Runs as far as the measured step `label`; or to the end, with NO_LABEL. A trial that is known is
 * not run again. NULL is an error; steps that fail are in the trial. */
const size_trial *sizes_try(design *d, uint64_t size, int label, mg_error *error);
/* Keeps the state and the values that the last trial left, as the design's last. */
bool sizes_keep_state(design *d, mg_error *error);
/* The smallest size at which the shared repeat is known to fail; or 0. */
uint64_t sizes_loop_limit(design *d);
void sizes_close(design *d);

/* Makes an error of a failure. Returns false. */
bool failure_to_error(const design *d, const step_failure *failure, mg_error *error);

#endif
