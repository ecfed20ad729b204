/* Series of known shapes get their class, and those of other shapes get none. */
#include "run/scenario/fit.h"
#include "tests/support/support.h"

#include <math.h>

typedef double shape(double n);

static double flat(double n) {
    return n * 0;
}

static double rounds(double n) {
    return ceil(log2(n));
}

static double line(double n) {
    return n;
}

static double sorting(double n) {
    return n * ceil(log2(n));
}

static double smooth_sorting(double n) {
    return n * log2(n);
}

static double pairs(double n) {
    return n * (n - 1) / 2;
}

static double mostly_line(double n) {
    return n * n + 5000 * n;
}

static double cube(double n) {
    return n * n * n;
}

static double between(double n) {
    return n * sqrt(n);
}

static const uint64_t THREE[] = {10, 30, 100};
static const uint64_t SIX[] = {10, 30, 100, 300, 1000, 3000};

/* Each value is off by up to `noise` of itself. */
static size_series series_of(const uint64_t *sizes, size_t count, shape *f, double noise,
                             test_random *random) {
    static uint64_t values[COUNT_OF(SIX)];
    for (size_t i = 0; i < count; i++) {
        double off = random ? noise * ((double)test_random_below(random, 2001) / 1000 - 1) : 0;
        values[i] = 27000000 + (uint64_t)llround(5880 * f((double)sizes[i]) * (1 + off));
    }
    return (size_series){sizes, values, count};
}

#define EXACT(sizes, f) series_of(sizes, COUNT_OF(sizes), f, 0, NULL)

static void formulas_are_known_from_three_sizes(void **state) {
    (void)state;
    assert_int_equal(fit_exact(EXACT(THREE, flat)), MG_GROWTH_CONSTANT);
    assert_int_equal(fit_exact(EXACT(THREE, rounds)), MG_GROWTH_LOGARITHMIC);
    assert_int_equal(fit_exact(EXACT(THREE, line)), MG_GROWTH_LINEAR);
    assert_int_equal(fit_exact(EXACT(THREE, sorting)), MG_GROWTH_N_LOG_N);
    assert_int_equal(fit_exact(EXACT(THREE, pairs)), MG_GROWTH_QUADRATIC);
    assert_int_equal(fit_exact(EXACT(SIX, mostly_line)), MG_GROWTH_QUADRATIC);
}

static void few_or_close_sizes_give_no_class(void **state) {
    (void)state;
    static const uint64_t TWO[] = {10, 1000};
    static const uint64_t CLOSE[] = {100, 110, 120};
    assert_int_equal(fit_exact(EXACT(TWO, line)), MG_GROWTH_UNKNOWN);
    assert_int_equal(fit_exact(EXACT(CLOSE, rounds)), MG_GROWTH_UNKNOWN);
    assert_int_equal(fit_loose(EXACT(CLOSE, sorting)), MG_GROWTH_UNKNOWN);
}

static void other_shapes_give_no_class(void **state) {
    (void)state;
    shape *const shapes[] = {sqrt, between, cube};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_int_equal(fit_exact(EXACT(SIX, shapes[i])), MG_GROWTH_UNKNOWN);
        assert_int_equal(fit_loose(EXACT(SIX, shapes[i])), MG_GROWTH_UNKNOWN);
        assert_int_equal(fit_loose(EXACT(THREE, shapes[i])), MG_GROWTH_UNKNOWN);
    }
}

static void noise_may_hide_a_class_but_gives_no_other(void **state) {
    (void)state;
    shape *const shapes[] = {log2, line, smooth_sorting, pairs};
    test_random random = {17};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t right = 0;
        for (int round = 0; round < 500; round++) {
            mg_growth_class found =
                fit_loose(series_of(SIX, COUNT_OF(SIX), shapes[i], 0.05, &random));
            if (found != MG_GROWTH_UNKNOWN)
                assert_int_equal(found, MG_GROWTH_LOGARITHMIC + i);
            right += found != MG_GROWTH_UNKNOWN;
        }
        assert_true(right > 450);
    }
}

static void small_counts_are_not_taken_for_more_than_they_show(void **state) {
    (void)state;
    static const uint64_t EVEN[] = {100, 200, 300};
    static const uint64_t CLOSE[] = {10, 50, 100, 200, 300};
#define COUNTS(sizes, ...) ((size_series){sizes, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(sizes)})
    assert_true(fit_counts_halvings(COUNTS(THREE, 3, 5, 6)));
    assert_true(fit_counts_halvings(COUNTS(EVEN, 6, 7, 8)));
    assert_false(fit_counts_halvings(COUNTS(EVEN, 1, 2, 3)));
    assert_false(fit_counts_halvings(COUNTS(THREE, 4, 6, 10))); /* a square root */
    assert_int_equal(fit_exact(COUNTS(THREE, 4, 6, 10)), MG_GROWTH_UNKNOWN);
    assert_int_equal(fit_loose(COUNTS(CLOSE, 2, 2, 3, 3, 3)), MG_GROWTH_UNKNOWN); /* digits */
    assert_int_equal(fit_loose(COUNTS(SIX, 9, 14, 11, 13, 10, 12)), MG_GROWTH_CONSTANT);
}

static void a_prediction_is_the_first_size_past_the_limit(void **state) {
    (void)state;
    assert_int_equal(fit_predict(EXACT(THREE, line), MG_GROWTH_LINEAR, 27000000 + 5880 * 8320),
                     8321);
    assert_int_equal(
        fit_predict(EXACT(THREE, pairs), MG_GROWTH_QUADRATIC, 27000001 + 5880 * UINT64_C(499500)),
        1001);
    assert_int_equal(fit_predict(EXACT(THREE, line), MG_GROWTH_LINEAR, UINT64_MAX), 0);
    assert_int_equal(fit_predict(EXACT(THREE, rounds), MG_GROWTH_LOGARITHMIC, 28000000), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_are_known_from_three_sizes),
        cmocka_unit_test(few_or_close_sizes_give_no_class),
        cmocka_unit_test(other_shapes_give_no_class),
        cmocka_unit_test(noise_may_hide_a_class_but_gives_no_other),
        cmocka_unit_test(small_counts_are_not_taken_for_more_than_they_show),
        cmocka_unit_test(a_prediction_is_the_first_size_past_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
