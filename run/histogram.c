#include "run/histogram.h"

#include "base/number.h"
#include "run/sorted.h"

#include <math.h>

static uint64_t bucket_start(uint64_t value, histogram_precision precision) {
    int loose_bits = 64 - (int)precision - __builtin_clzll(value | 1);
    return loose_bits > 0 ? value >> loose_bits << loose_bits : value;
}

/* The values that a bucket is for. */
typedef struct bucket_key {
    uint64_t start;
    histogram_precision precision;
} bucket_key;

static int order_bucket(const void *key, const void *bucket) {
    const bucket_key *wanted = key;
    return COMPARE(wanted->start,
                   bucket_start(((const mg_bucket *)bucket)->low, wanted->precision));
}

static uint128 squares_of(const mg_distribution *values) {
    return (uint128)values->squares[1] << 64 | values->squares[0];
}

static bool add_bucket(mg_distribution *sum, histogram_precision precision, const mg_bucket *more) {
    bucket_key key = {bucket_start(more->low, precision), precision};
    bool is_known;
    size_t at =
        sorted_find(sum->buckets, sum->bucket_count, sizeof *more, &key, order_bucket, &is_known);
    if (!is_known && !sorted_insert((void *)&sum->buckets, &sum->bucket_count, sizeof *more, at))
        return false;
    mg_bucket *kept = &sum->buckets[at];
    kept->low = is_known ? smaller(kept->low, more->low) : more->low;
    kept->high = larger(kept->high, more->high);
    kept->count += more->count;
    return true;
}

bool histogram_add(mg_distribution *sum, histogram_precision precision,
                   const mg_distribution *more) {
    uint128 squares = squares_of(sum) + squares_of(more);
    sum->squares[0] = (uint64_t)squares;
    sum->squares[1] = (uint64_t)(squares >> 64);
    sum->count += more->count;
    sum->sum += more->sum;
    for (size_t i = 0; i < more->bucket_count; i++)
        if (!add_bucket(sum, precision, &more->buckets[i]))
            return false;
    return true;
}

bool histogram_count(mg_distribution *values, histogram_precision precision, uint64_t value) {
    uint128 square = (uint128)value * value;
    mg_bucket bucket = {value, value, 1};
    mg_distribution one = {1, value, {(uint64_t)square, (uint64_t)(square >> 64)}, &bucket, 1};
    return histogram_add(values, precision, &one);
}

void histogram_clear(mg_distribution *values) {
    free(values->buckets);
    *values = (mg_distribution){0};
}

bool histogram_is_sound(const mg_distribution *values) {
    uint128 count = 0;
    for (size_t i = 0; i < values->bucket_count; i++) {
        const mg_bucket *bucket = &values->buckets[i];
        uint64_t start = bucket_start(bucket->low, HISTOGRAM_BOUNDED);
        if (bucket->count == 0 || bucket->low > bucket->high ||
            start != bucket_start(bucket->high, HISTOGRAM_BOUNDED) ||
            (i > 0 && bucket[-1].high >= start))
            return false;
        count += bucket->count;
    }
    return count == values->count;
}

uint64_t mg_distribution_percentile(const mg_distribution *values, unsigned percent) {
    uint128 rank = ((uint128)values->count * (percent < 100 ? percent : 100) + 99) / 100;
    for (size_t i = 0; i < values->bucket_count; i++) {
        const mg_bucket *bucket = &values->buckets[i];
        if (rank == bucket->count)
            return bucket->high;
        if (rank <= 1)
            return bucket->low;
        if (rank < bucket->count)
            return bucket->low + (bucket->high - bucket->low) / 2;
        rank -= bucket->count;
    }
    return 0;
}

/* Squares are taken about the whole part of the mean, in integers, so that nothing cancels. */
double mg_distribution_deviation(const mg_distribution *values) {
    if (values->count == 0)
        return 0;
    uint64_t whole = values->sum / values->count;
    uint64_t rest = values->sum % values->count;
    uint128 spread = squares_of(values) - (uint128)whole * values->sum - (uint128)whole * rest;
    double fraction = (double)rest / (double)values->count;
    return sqrt(fmax(0, (double)spread / (double)values->count - fraction * fraction));
}
