#include "tests/bench/measure.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double processor_seconds(void) {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quartile(series figures, int which) {
    qsort(figures.rounds, ROUNDS, sizeof(double), ascending);
    return figures.rounds[ROUNDS * which / 4];
}

double median(series figures) {
    return quartile(figures, 2);
}

series ratio(series above, series below) {
    for (int i = 0; i < ROUNDS; i++)
        above.rounds[i] = below.rounds[i] > 0 ? above.rounds[i] / below.rounds[i] : 0;
    return above;
}

series geometric_mean(const series *all, size_t count) {
    series mean = {{0}};
    for (int round = 0; round < ROUNDS; round++) {
        double sum = 0;
        int present = 0;
        for (size_t i = 0; i < count; i++) {
            if (all[i].rounds[round] > 0) {
                sum += log(all[i].rounds[round]);
                present++;
            }
        }
        mean.rounds[round] = present ? exp(sum / present) : 0;
    }
    return mean;
}

const char *with_spread(series figures) {
    if (median(figures) <= 0)
        return "missing";
    int decimals = median(figures) < 10 ? 2 : 1;
    return test_format("%.*f (%.*f-%.*f)", decimals, median(figures), decimals,
                       quartile(figures, 1), decimals, quartile(figures, 3));
}
