/* Telling how a series of exact figures grows with the size, and where it will pass a limit. */
#ifndef MOVEGAS_RUN_SCENARIO_FIT_H
#define MOVEGAS_RUN_SCENARIO_FIT_H

#include <movegas/growth.h>

/* The sizes ascend, and none is above MG_SCENARIO_MAX_SIZE. */
typedef struct size_series {
    const uint64_t *sizes;
    const uint64_t *values;
    size_t count;
} size_series;

/* Whether there are three sizes or more, of which the last is at least twice the first. Fewer, or
 * closer ones, cannot tell the classes apart. */
bool fit_is_possible(size_series series);

/* The class of a formula that gives every value, such as a + b * ceil(log2 n); else unknown. A
 * linear formula may be off by 2%, since a vector's length takes more bytes as it grows. */
mg_growth_class fit_exact(size_series series);
/* Whether these are the rounds of a loop that halves the size, give or take the one that the data
 * decides. */
bool fit_counts_halvings(size_series rounds);
/* The class of a curve that all values lie near, if no curve of another shape is about as near. */
mg_growth_class fit_loose(size_series series);
/* Whether the series grows no faster than that class does. */
bool fit_is_within(size_series series, mg_growth_class bound);

/* Whether its last rise is about as steep as the one before, or steeper. */
bool fit_keeps_rising(size_series series);
/* The first size at which the series would be above `limit`, if it went on as `shape` does; 0 if
 * that is at no size up to MG_SCENARIO_MAX_SIZE. */
uint64_t fit_predict(size_series series, mg_growth_class shape, uint64_t limit);

#endif
