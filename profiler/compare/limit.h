/* Checking costs against the gate's limits. */
#ifndef MOVEGAS_PROFILER_COMPARE_LIMIT_H
#define MOVEGAS_PROFILER_COMPARE_LIMIT_H

#include "profiler/log/log.h"

#include <movegas/baseline.h>

/* Finds the first limit that the change is past, and narrows it to one figure. */
bool limit_find_breach(const mg_limit *limits, size_t count, const mg_cost *before,
                       const mg_cost *after, mg_limit *breach);

/* The rest are for a limit on one figure. Net octas have fractions; the others are whole. */
mg_money limit_figure(const mg_limit *limit, const mg_cost *cost);
mg_money limit_movement(const mg_limit *limit, const mg_cost *before, const mg_cost *after);
/* Appends "gas grew from 1000 to 1001 internal units, by more than 0". */
void limit_describe_breach(buffer *out, const mg_limit *limit, const mg_cost *before,
                           const mg_cost *after);

#endif
