/* A batch's logs summed by label, or else by entry function, for a baseline. Start from `{0}`. */
#ifndef MOVEGAS_RUN_BATCH_CASES_H
#define MOVEGAS_RUN_BATCH_CASES_H

#include "run/batch/task.h"

typedef struct case_sums {
    struct case_sum *items; /* by name */
    size_t count;
} case_sums;

bool cases_add(case_sums *cases, const task *done, mg_error *error);
/* Annotates each sum, and adds it to the options' baseline. */
bool cases_finish(case_sums *cases, const mg_batch_options *options, mg_error *error);
void cases_free(case_sums *cases);

#endif
