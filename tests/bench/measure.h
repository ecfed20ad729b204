/* Timing for the benchmarks. Contenders take turns, so that a ratio compares like moments. */
#ifndef MOVEGAS_TESTS_BENCH_MEASURE_H
#define MOVEGAS_TESTS_BENCH_MEASURE_H

#include "tests/support/support.h"

enum {
    ROUNDS = 11
};

/* One figure for each round. All are 0 for a contender that is missing. */
typedef struct series {
    double rounds[ROUNDS];
} series;

double processor_seconds(void);
double wall_seconds(void);

double median(series figures);
series ratio(series above, series below);
/* The geometric mean, round by round, of those that are not missing. */
series geometric_mean(const series *all, size_t count);
/* "MEDIAN (FIRST QUARTILE-THIRD)", or "missing". */
const char *with_spread(series figures);

/* The benchmark's parts. The first returns the peer's seconds per arithmetic instruction. */
series bench_language(void);
void bench_transactions(series peer_per_instruction);
void bench_memory(void);
void bench_cold_start(void);

#endif
