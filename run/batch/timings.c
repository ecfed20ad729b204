/* Sums of wall times, and what follows from them. */
#include "run/batch/stats.h"
#include "run/sorted.h"

#include <math.h>

static int order_timing(const void *name, const void *item) {
    return strcmp(name, ((const mg_timing *)item)->name);
}

mg_timing *timing_named(mg_batch_stats *stats, mg_bytes name, bool is_native) {
    char key[sizeof stats->timings->name];
    text_fill(key, sizeof key, name);
    bool is_known;
    size_t at = sorted_find(stats->timings, stats->timing_count, sizeof *stats->timings, key,
                            order_timing, &is_known);
    if (is_known)
        return &stats->timings[at];
    mg_timing *timing =
        sorted_insert((void *)&stats->timings, &stats->timing_count, sizeof *timing, at);
    if (timing) {
        FILL(timing->name, key);
        timing->is_native = is_native;
    }
    return timing;
}

void timing_count(mg_timing *timing, uint64_t time, uint64_t gas, uint64_t size) {
    double rate = gas ? (double)time / (double)gas : 0;
    timing->count++;
    timing->paid_count += gas > 0;
    timing->time += (double)time;
    timing->time_squared += (double)time * (double)time;
    timing->gas += (double)gas;
    timing->rate += rate;
    timing->rate_squared += rate * rate;
    timing->size += (double)size;
    timing->size_squared += (double)size * (double)size;
    timing->size_times_time += (double)size * (double)time;
}

void timing_add(mg_timing *sum, const mg_timing *more) {
    sum->count += more->count;
    sum->paid_count += more->paid_count;
    sum->time += more->time;
    sum->time_squared += more->time_squared;
    sum->gas += more->gas;
    sum->rate += more->rate;
    sum->rate_squared += more->rate_squared;
    sum->size += more->size;
    sum->size_squared += more->size_squared;
    sum->size_times_time += more->size_times_time;
}

static int order_slow_calls(const void *first, const void *second) {
    const mg_slow_call *a = first;
    const mg_slow_call *b = second;
    int order = COMPARE(b->time, a->time);
    order = order ? order : COMPARE(a->entry, b->entry);
    return order ? order : strcmp(a->name, b->name);
}

bool timings_keep_slow(mg_batch_stats *stats, const mg_slow_call *call) {
    return sorted_keep((void *)&stats->slowest, &stats->slow_count, sizeof *call,
                       MG_BATCH_TOP_CALLS, call, order_slow_calls);
}

bool timings_add(mg_batch_stats *sum, const mg_batch_stats *more) {
    for (size_t i = 0; i < more->timing_count; i++) {
        const mg_timing *timing = &more->timings[i];
        mg_timing *kept = timing_named(sum, text_bytes(timing->name), timing->is_native);
        if (!kept)
            return false;
        timing_add(kept, timing);
    }
    for (size_t i = 0; i < more->slow_count; i++)
        if (!timings_keep_slow(sum, &more->slowest[i]))
            return false;
    return true;
}

/* Below this share of the mean square, a variance is only rounding. */
#define LEAST_VARIANCE 1e-9

static double variance(double sum, double squares, uint64_t count) {
    if (count == 0)
        return 0;
    double mean = sum / (double)count;
    double spread = squares / (double)count - mean * mean;
    return spread > LEAST_VARIANCE * mean * mean ? spread : 0;
}

mg_timing_summary mg_timing_summarize(const mg_timing *timing) {
    double count = fmax(1, (double)timing->count);
    double of_time = variance(timing->time, timing->time_squared, timing->count);
    double of_size = variance(timing->size, timing->size_squared, timing->count);
    mg_timing_summary summary = {
        .mean_time = timing->time / count,
        .time_deviation = sqrt(of_time),
        .mean_gas = timing->gas / count,
        .mean_rate = timing->rate / fmax(1, (double)timing->paid_count),
        .rate_deviation = sqrt(variance(timing->rate, timing->rate_squared, timing->paid_count)),
        .has_fit = of_size > 0,
    };
    if (summary.has_fit) {
        double mean_size = timing->size / count;
        double covariance = timing->size_times_time / count - mean_size * summary.mean_time;
        summary.fit_slope = covariance / of_size;
        summary.fit_base = summary.mean_time - summary.fit_slope * mean_size;
        summary.fit_r_squared = of_time > 0 ? fmin(1, summary.fit_slope * covariance / of_time) : 0;
    }
    return summary;
}
