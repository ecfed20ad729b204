#include "run/scenario/fit.h"

#include "base/error.h"
#include "base/number.h"

#include <movegas/scenario.h>

#include <math.h>

static uint64_t first_size(size_series s) {
    return larger(s.sizes[0], 1);
}

bool fit_is_possible(size_series series) {
    return series.count >= 3 && series.sizes[series.count - 1] >= 2 * first_size(series);
}

/* --- Exact formulas --- */

/* The times that n can be halved until 1 is left, rounding down or up. */
static int128 halvings_down(uint64_t n) {
    return n > 1 ? 63 - __builtin_clzll(n) : 0;
}

static int128 halvings_up(uint64_t n) {
    return n > 1 ? halvings_down(n - 1) + 1 : 0;
}

/* What loops count: the rounds of a search, the passes of a sort, the pairs in a set. */
static const mg_growth_class FORMULA_CLASSES[] = {
    MG_GROWTH_LINEAR,      MG_GROWTH_QUADRATIC,   MG_GROWTH_QUADRATIC,   MG_GROWTH_QUADRATIC,
    MG_GROWTH_LOGARITHMIC, MG_GROWTH_LOGARITHMIC, MG_GROWTH_LOGARITHMIC, MG_GROWTH_N_LOG_N,
    MG_GROWTH_N_LOG_N,     MG_GROWTH_N_LOG_N,     MG_GROWTH_N_LOG_N,
};

static int128 formula(size_t which, uint64_t size) {
    const int128 n = size;
    const int128 values[COUNT_OF(FORMULA_CLASSES)] = {
        n,
        n * n,
        n * (n - 1),
        n * (n + 1),
        halvings_down(size),
        halvings_up(size),
        halvings_down(size + 1),
        n * halvings_down(size),
        n * (halvings_down(size) + 1),
        n * halvings_up(size),
        n * (halvings_up(size) + 1),
    };
    return values[which];
}

static int128 rise(size_series s, size_t from, size_t to) {
    return (int128)s.values[to] - (int128)s.values[from];
}

/* Whether the values are a + b * formula(size) for some b above 0. Any two points would fit, so the
 * formula must take three values or more. */
static bool fits_formula(size_series s, size_t which) {
    size_t last = s.count - 1;
    int128 start = formula(which, s.sizes[0]);
    int128 span = formula(which, s.sizes[last]) - start;
    bool has_third = false;
    for (size_t i = 1; i < last; i++) {
        int128 part = formula(which, s.sizes[i]) - start;
        if (rise(s, 0, i) * span != rise(s, 0, last) * part)
            return false;
        has_third |= part != 0 && part != span;
    }
    /* Small counts fit a logarithm by chance, so with few sizes it may not start below zero. */
    bool is_by_chance = FORMULA_CLASSES[which] == MG_GROWTH_LOGARITHMIC && s.count < 5 &&
                        (int128)s.values[0] * span < rise(s, 0, last) * start;
    return has_third && rise(s, 0, last) > 0 && !is_by_chance;
}

static long double slope(size_series s, size_t i) {
    return (long double)rise(s, i, i + 1) / (long double)(s.sizes[i + 1] - s.sizes[i]);
}

/* Whether each of `count` figures is within `tolerance` of the last, which is above 0. */
static bool are_alike(const long double *figures, size_t count, long double tolerance) {
    long double last = figures[count - 1];
    for (size_t i = 0; i < count; i++) {
        if (fabsl(figures[i] - last) > tolerance * last)
            return false;
    }
    return last > 0;
}

mg_growth_class fit_exact(size_series series) {
    if (!fit_is_possible(series))
        return MG_GROWTH_UNKNOWN;
    size_t equal = 1;
    while (equal < series.count && series.values[equal] == series.values[0])
        equal++;
    if (equal == series.count)
        return MG_GROWTH_CONSTANT;
    for (size_t which = 0; which < COUNT_OF(FORMULA_CLASSES); which++) {
        if (fits_formula(series, which))
            return FORMULA_CLASSES[which];
    }
    long double slopes[MG_SCENARIO_MAX_SIZES] = {0};
    long double bends[MG_SCENARIO_MAX_SIZES] = {0};
    for (size_t i = 0; i + 1 < series.count; i++)
        slopes[i] = slope(series, i);
    for (size_t i = 0; i + 2 < series.count; i++)
        bends[i] =
            (slopes[i + 1] - slopes[i]) / (long double)(series.sizes[i + 2] - series.sizes[i]);
    if (series.count >= 4 && are_alike(bends, series.count - 2, 1e-9L))
        return MG_GROWTH_QUADRATIC;
    return are_alike(slopes, series.count - 1, 0.02L) ? MG_GROWTH_LINEAR : MG_GROWTH_UNKNOWN;
}

bool fit_counts_halvings(size_series rounds) {
    if (!fit_is_possible(rounds))
        return false;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < rounds.count; i++) {
        double beyond = (double)rounds.values[i] - log2((double)larger(rounds.sizes[i], 1));
        least = fmin(least, beyond);
        most = fmax(most, beyond);
    }
    return least > -1.5 && most < 2.5 && most - least < 1.6 &&
           rise(rounds, 0, rounds.count - 1) >= 2;
}

/* --- Curves --- */

/* From the slowest to the fastest. Those of no class keep a series that lies between two classes
 * from being given to either. */
static const struct {
    mg_growth_class growth_class;
    double power, log_power;
} CURVES[] = {
    {MG_GROWTH_UNKNOWN, -0.75, 0}, {MG_GROWTH_LOGARITHMIC, 0, 1}, {MG_GROWTH_UNKNOWN, 0.5, 0},
    {MG_GROWTH_LINEAR, 1, 0},      {MG_GROWTH_N_LOG_N, 1, 1},     {MG_GROWTH_UNKNOWN, 1.6, 0},
    {MG_GROWTH_QUADRATIC, 2, 0},   {MG_GROWTH_UNKNOWN, 2.5, 0},
};

static double curve(size_t which, uint64_t size) {
    double n = (double)larger(size, 1);
    return pow(n, CURVES[which].power) * pow(log2(n), CURVES[which].log_power);
}

static size_t curve_of(mg_growth_class growth_class) {
    size_t which = 0;
    while (which + 1 < COUNT_OF(CURVES) && CURVES[which].growth_class != growth_class)
        which++;
    return which;
}

/* The point that is nearest to halfway from the first size to the last, on a logarithmic axis. */
static size_t middle_of(size_series s) {
    double wanted = sqrt((double)first_size(s) * (double)s.sizes[s.count - 1]);
    size_t middle = 1;
    while (middle + 2 < s.count &&
           (double)s.sizes[middle] * (double)s.sizes[middle + 1] < wanted * wanted)
        middle++;
    return middle;
}

/* A shape is told by the logarithm of the rise after the middle over the rise before it, which no
 * constant term or factor changes. */
static double shape_of_curve(size_series s, size_t which) {
    double middle = curve(which, s.sizes[middle_of(s)]);
    return log((curve(which, s.sizes[s.count - 1]) - middle) / (middle - curve(which, s.sizes[0])));
}

static double shape_of_series(size_series s) {
    size_t middle = middle_of(s);
    return log((double)rise(s, middle, s.count - 1) / (double)rise(s, 0, middle));
}

static bool rises_throughout(size_series s) {
    return rise(s, 0, middle_of(s)) > 0 && rise(s, middle_of(s), s.count - 1) > 0;
}

/* Whether no value from the middle on is above all of those before it. One that has only ever risen
 * may be between two steps, so it must have stayed level over a tenfold range of sizes. */
static bool has_levelled(size_series s) {
    size_t half = (s.count + 1) / 2;
    uint64_t before = 0;
    uint64_t after = 0;
    for (size_t i = 0; i < s.count; i++) {
        uint64_t *most = i < half ? &before : &after;
        *most = larger(*most, s.values[i]);
    }
    size_t level = s.count - 1;
    while (level > 0 && s.values[level - 1] == s.values[level])
        level--;
    bool has_only_risen = true;
    for (size_t i = 1; i < s.count; i++)
        has_only_risen &= s.values[i] >= s.values[i - 1];
    return after <= before &&
           (!has_only_risen || level == 0 || s.sizes[s.count - 1] >= 10 * s.sizes[level]);
}

/* Whether the value for each unit of size keeps rising, which in a linear series it does not. */
static bool outgrows_size(size_series s) {
    const size_t points[] = {0, middle_of(s), s.count - 1};
    double each[COUNT_OF(points)];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        each[i] = (double)s.values[points[i]] / (double)larger(s.sizes[points[i]], 1);
    return each[0] > 0 && each[2] > 1.3 * each[0] && each[2] > 1.05 * each[1];
}

/* A logarithm climbs in whole steps, so its points may lie further from the curve. */
static bool lies_along(size_series s, size_t which) {
    double start = curve(which, s.sizes[0]);
    double range = (double)rise(s, 0, s.count - 1);
    double scale = range / (curve(which, s.sizes[s.count - 1]) - start);
    double slack = (CURVES[which].growth_class == MG_GROWTH_LOGARITHMIC ? 0.15 : 0.02) * range;
    for (size_t i = 1; i < s.count; i++) {
        double expected = scale * (curve(which, s.sizes[i]) - start);
        if (fabs((double)rise(s, 0, i) - expected) > 0.15 * expected + slack)
            return false;
    }
    return true;
}

mg_growth_class fit_loose(size_series series) {
    if (!fit_is_possible(series) || series.sizes[series.count - 1] < 4 * first_size(series))
        return MG_GROWTH_UNKNOWN;
    if (has_levelled(series) && (series.count >= 4 || rise(series, 0, 2) <= 0))
        return MG_GROWTH_CONSTANT;
    if (!rises_throughout(series))
        return MG_GROWTH_UNKNOWN;
    double shape = shape_of_series(series);
    size_t best = 0;
    double nearest = INFINITY;
    double second = INFINITY;
    for (size_t which = 0; which < COUNT_OF(CURVES); which++) {
        double distance = fabs(shape - shape_of_curve(series, which));
        second = fmin(second, fmax(distance, nearest));
        best = distance < nearest ? which : best;
        nearest = fmin(nearest, distance);
    }
    /* Values that merely wander look like a logarithm, if they are few or close together. */
    bool is_narrow = series.count < 4 || series.sizes[series.count - 1] < 10 * first_size(series);
    bool is_doubtful = (CURVES[best].growth_class == MG_GROWTH_LOGARITHMIC && is_narrow) ||
                       (CURVES[best].growth_class == MG_GROWTH_LINEAR && outgrows_size(series));
    return !is_doubtful && nearest < 0.75 * second && lies_along(series, best)
               ? CURVES[best].growth_class
               : MG_GROWTH_UNKNOWN;
}

bool fit_is_within(size_series series, mg_growth_class bound) {
    if (!fit_is_possible(series) || bound <= MG_GROWTH_CONSTANT)
        return false;
    if (has_levelled(series))
        return true;
    size_t which = curve_of(bound);
    double edge = (shape_of_curve(series, which) + shape_of_curve(series, which + 1)) / 2;
    return rises_throughout(series) && shape_of_series(series) < edge &&
           (bound != MG_GROWTH_LINEAR || !outgrows_size(series));
}

/* --- Predicting --- */

bool fit_keeps_rising(size_series series) {
    if (series.count < 3)
        return false;
    long double before = slope(series, series.count - 3);
    return before > 0 && slope(series, series.count - 2) >= 0.75L * before;
}

/* The curve a + b * n + c * f(n) through the last three points, where f is that of the shape. */
typedef struct extension {
    size_t which;
    uint64_t size;
    double value, per_size, per_curve;
} extension;

static extension extend(size_series s, mg_growth_class shape) {
    size_t last = s.count - 1;
    extension e = {curve_of(shape), s.sizes[last], (double)s.values[last], 0, 0};
    e.per_size = (double)slope(s, last - 1);
    if (shape <= MG_GROWTH_LINEAR || s.count < 3)
        return e;
    double curve_slopes[2];
    for (size_t i = 0; i < 2; i++) {
        uint64_t from = s.sizes[last - 2 + i];
        uint64_t to = s.sizes[last - 1 + i];
        curve_slopes[i] = (curve(e.which, to) - curve(e.which, from)) / (double)(to - from);
    }
    double bend = (e.per_size - (double)slope(s, last - 2)) / (curve_slopes[1] - curve_slopes[0]);
    e.per_curve = bend > 0 ? bend : 0;
    e.per_size -= e.per_curve * curve_slopes[1];
    return e;
}

static double value_at(const extension *e, uint64_t size) {
    return e->value + e->per_size * (double)(size - e->size) +
           e->per_curve * (curve(e->which, size) - curve(e->which, e->size));
}

uint64_t fit_predict(size_series series, mg_growth_class shape, uint64_t limit) {
    if (series.count < 2 || shape < MG_GROWTH_LINEAR || slope(series, series.count - 2) <= 0)
        return 0;
    extension e = extend(series, shape);
    uint64_t below = e.size;
    uint64_t above = MG_SCENARIO_MAX_SIZE;
    if (below >= above || value_at(&e, above) <= (double)limit)
        return 0;
    while (above - below > 1) {
        uint64_t middle = below + (above - below) / 2;
        *(value_at(&e, middle) > (double)limit ? &above : &below) = middle;
    }
    return above;
}
