/* Filling an mg_distribution, the one summary of samples: their count, sum and histogram. Start
 * from `{0}`. batch_stats.h has its percentiles and its deviation. */
#ifndef MOVEGAS_RUN_HISTOGRAM_H
#define MOVEGAS_RUN_HISTOGRAM_H

#include <movegas/batch_stats.h>

/* How many leading bits the values of a bucket share. Give one histogram the same in every call. */
typedef enum histogram_precision {
    HISTOGRAM_BOUNDED = 8, /* at most 7,424 buckets; percentiles are within 0.4% */
    HISTOGRAM_EXACT = 64,  /* a bucket for each distinct value */
} histogram_precision;

/* These two are false if memory runs out. */
bool histogram_count(mg_distribution *values, histogram_precision precision, uint64_t value);
bool histogram_add(mg_distribution *sum, histogram_precision precision,
                   const mg_distribution *more);
/* Frees its buckets, and leaves `{0}`. */
void histogram_clear(mg_distribution *values);

/* For a bounded one that was read from a file: its buckets are in order, and hold all values. */
bool histogram_is_sound(const mg_distribution *values);

#endif
