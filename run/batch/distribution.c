#include "run/batch/distribution.h"

#include "run/batch/sorted.h"

#include <math.h>

/* A bucket is at most 1/128 of its values wide, so its middle is within 1/256 of each. */
#define SHARED_BITS 8

typedef unsigned __int128 uint128;

static uint64_t bucket_start(uint64_t value) {
    int loose_bits = value >> SHARED_BITS ? 64 - SHARED_BITS - __builtin_clzll(value) : 0;
    return value >> loose_bits << loose_bits;
}

static int order_buckets(const void *a, const void *b) {
    return COMPARE(bucket_start(((const mg_bucket *)a)->low),
                   bucket_start(((const mg_bucket *)b)->low));
}

static uint128 squares_of(const mg_distribution *values) {
    return (uint128)values->squares[1] << 64 | values->squares[0];
}

static bool add_bucket(mg_distribution *sum, const mg_bucket *more) {
    bool is_known;
    size_t at =
        sorted_find(sum->buckets, sum->bucket_count, sizeof *more, more, order_buckets, &is_known);
    if (!is_known && !sorted_insert((void *)&sum->buckets, &sum->bucket_count, sizeof *more, at))
        return false;
    mg_bucket *kept = &sum->buckets[at];
    kept->low = is_known && kept->low < more->low ? kept->low : more->low;
    kept->high = kept->high > more->high ? kept->high : more->high;
    kept->count += more->count;
    return true;
}

bool distribution_add(mg_distribution *sum, const mg_distribution *more) {
    uint128 squares = squares_of(sum) + squares_of(more);
    sum->squares[0] = (uint64_t)squares;
    sum->squares[1] = (uint64_t)(squares >> 64);
    sum->count += more->count;
    sum->sum += more->sum;
    for (size_t i = 0; i < more->bucket_count; i++)
        if (!add_bucket(sum, &more->buckets[i]))
            return false;
    return true;
}

bool distribution_count(mg_distribution *values, uint64_t value) {
    uint128 square = (uint128)value * value;
    mg_bucket bucket = {value, value, 1};
    mg_distribution one = {1, value, {(uint64_t)square, (uint64_t)(square >> 64)}, &bucket, 1};
    return distribution_add(values, &one);
}

bool distribution_is_sound(const mg_distribution *values) {
    uint128 count = 0;
    for (size_t i = 0; i < values->bucket_count; i++) {
        const mg_bucket *bucket = &values->buckets[i];
        if (bucket->count == 0 || bucket->low > bucket->high ||
            bucket_start(bucket->low) != bucket_start(bucket->high) ||
            (i > 0 && order_buckets(bucket - 1, bucket) >= 0))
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
