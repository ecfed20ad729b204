/* Filling an mg_distribution, which starts as `{0}`. False means that memory ran out. */
#ifndef MOVEGAS_RUN_BATCH_DISTRIBUTION_H
#define MOVEGAS_RUN_BATCH_DISTRIBUTION_H

#include <movegas/batch_stats.h>

bool distribution_add(mg_distribution *sum, const mg_distribution *more);
bool distribution_count(mg_distribution *values, uint64_t value);

/* For one that was read from a file: its buckets are in order, and hold all its values. */
bool distribution_is_sound(const mg_distribution *values);

#endif
