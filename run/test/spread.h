/* Samples, kept as a count for each distinct value: a loop makes millions of equal ones. */
#ifndef MOVEGAS_RUN_TEST_SPREAD_H
#define MOVEGAS_RUN_TEST_SPREAD_H

#include "base/arena.h"

#include <movegas/test.h>

/* Start from `{0}`. */
typedef struct ap_samples {
    struct ap_sample *values;
} ap_samples;

/* These are false if memory runs out. */
bool ap_samples_add(ap_samples *samples, arena *pool, uint64_t value, uint64_t times);
bool ap_samples_add_all(ap_samples *samples, arena *pool, const ap_samples *others);

mg_spread ap_samples_spread(ap_samples *samples);
void ap_samples_clear(ap_samples *samples);

#endif
