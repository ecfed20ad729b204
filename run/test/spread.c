#include "run/test/spread.h"
#include "base/number.h"

#include "base/sort.h"
#include "base/table.h"

typedef struct ap_sample {
    uint64_t value;
    uint64_t times;
    UT_hash_handle hh;
} ap_sample;

bool ap_samples_add(ap_samples *samples, arena *pool, uint64_t value, uint64_t times) {
    ap_sample *sample;
    HASH_FIND(hh, samples->values, &value, sizeof value, sample);
    if (!sample) {
        sample = arena_new(pool, ap_sample, 1);
        if (!sample)
            return false;
        sample->value = value;
        HASH_ADD(hh, samples->values, value, sizeof value, sample);
    }
    sample->times += times;
    return TABLE_ADDED(sample);
}

bool ap_samples_add_all(ap_samples *samples, arena *pool, const ap_samples *others) {
    for (const ap_sample *sample = others->values; sample; sample = sample->hh.next)
        if (!ap_samples_add(samples, pool, sample->value, sample->times))
            return false;
    return true;
}

static int compare_samples(const ap_sample *a, const ap_sample *b) {
    return COMPARE(a->value, b->value);
}

mg_spread ap_samples_spread(ap_samples *samples) {
    HASH_SORT(samples->values, compare_samples);
    mg_spread spread = {0};
    uint128 sum = 0;
    for (const ap_sample *sample = samples->values; sample; sample = sample->hh.next) {
        spread.count += sample->times;
        sum += (uint128)sample->value * sample->times;
        spread.max = sample->value;
    }
    if (spread.count == 0)
        return spread;
    spread.min = samples->values->value;
    spread.mean = (uint64_t)(sum / spread.count);
    uint64_t seen = 0;
    for (const ap_sample *sample = samples->values; sample && seen <= (spread.count - 1) / 2;
         sample = sample->hh.next) {
        spread.median = sample->value;
        seen += sample->times;
    }
    return spread;
}

void ap_samples_clear(ap_samples *samples) {
    HASH_CLEAR(hh, samples->values);
}
