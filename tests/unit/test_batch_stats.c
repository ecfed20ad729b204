/* A batch's statistics: their accuracy, that they add up in any order, and their stored form. */
#include "run/batch/splitter.h"
#include "run/batch/sum.h"

#include "run/histogram.h"
#include "tests/support/support.h"
#include <movegas/batch.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    VALUES = 2000,
    PARTS = 5,
};

static int order_numbers(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void percentiles_are_within_their_stated_error(void **unused) {
    (void)unused;
    test_random random = {7};
    for (unsigned bits = 1; bits <= 48; bits++) {
        uint64_t values[VALUES];
        mg_distribution all = {0};
        size_t count = 1 + test_random_below(&random, VALUES);
        for (size_t i = 0; i < count; i++) {
            values[i] = test_random_below(&random, UINT64_C(2) << test_random_below(&random, bits));
            assert_true(histogram_count(&all, HISTOGRAM_BOUNDED, values[i]));
        }
        qsort(values, count, sizeof *values, order_numbers);
        for (unsigned percent = 0; percent <= 100; percent++) {
            uint64_t exact = values[percent ? (count * percent + 99) / 100 - 1 : 0];
            uint64_t slack = percent % 100 ? exact / 256 : 0;
            assert_in_range(mg_distribution_percentile(&all, percent), exact - slack,
                            exact + slack);
        }
        assert_true(histogram_is_sound(&all));
        free(all.buckets);
    }
}

static void the_deviation_of_large_close_values_is_exact(void **unused) {
    (void)unused;
    const uint64_t offsets[] = {2, 4, 4, 4, 5, 5, 7, 9};
    mg_distribution all = {0};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        assert_true(histogram_count(&all, HISTOGRAM_BOUNDED, (UINT64_C(1) << 55) + offsets[i]));
    assert_true(mg_distribution_deviation(&all) == 2);
    free(all.buckets);
}

static void a_line_is_fitted_to_times(void **unused) {
    (void)unused;
    mg_timing timing = {0};
    for (uint64_t size = 0; size < 5; size++)
        timing_count(&timing, 100 + 30 * size, 10, size);
    mg_timing_summary summary = mg_timing_summarize(&timing);
    assert_true(summary.has_fit);
    assert_true(fabs(summary.fit_base - 100) + fabs(summary.fit_slope - 30) < 1e-9);
    assert_true(fabs(summary.fit_r_squared - 1) + fabs(summary.mean_rate - 16) < 1e-9);
    assert_true(fabs(summary.time_deviation - 30 * sqrt(2)) < 1e-9);
}

static mg_gaslog *empty_log(void) {
    mg_error error;
    mg_batch_merger none = {0};
    mg_gaslog *log = sum_result(&none, NULL, &error);
    assert_ok(log, error);
    sum_clear(&none);
    return log;
}

static void count_entry(mg_batch_stats *stats, const mg_batch_entry *entry, const mg_gaslog *log) {
    mg_error error;
    assert_ok(stats_count(stats, entry, &entry->cost, entry->number % 2, true, &error) &&
                  stats_offer_log(stats, entry, log, &error) &&
                  stats_list(stats, &stats->changes, entry, "other", &error),
              error);
}

static mg_batch_entry random_entry(test_random *random, uint64_t number) {
    uint64_t gas = test_random_below(random, 3000);
    mg_batch_entry entry = {.number = number,
                            .version = 1000000 + number * 37,
                            .cost = {1, gas % 5 == 0, gas, gas * 3, gas * 100, gas % 7}};
    snprintf(entry.function, sizeof entry.function, "0x1::m::f%u",
             (unsigned)test_random_below(random, 50));
    return entry;
}

static void parts_add_up_to_the_same_bytes_in_any_order(void **unused) {
    (void)unused;
    test_random random = {11};
    mg_gaslog *log = empty_log();
    mg_batch_stats whole = {0};
    mg_batch_stats parts[PARTS] = {0};
    for (uint64_t number = 1; number <= VALUES; number++) {
        mg_batch_entry entry = random_entry(&random, number);
        count_entry(&whole, &entry, log);
        count_entry(&parts[number < 20 ? 0 : 1 + test_random_below(&random, PARTS - 1)], &entry,
                    log);
    }
    assert_int_equal(whole.worst_count, MG_BATCH_WORST_LOGS);
    assert_in_range(whole.period_count, MG_BATCH_PERIODS / 2, MG_BATCH_PERIODS);
    buffer expected = {0};
    stats_encode(&whole, &expected);
    for (size_t step = 1; step < PARTS; step++) {
        mg_batch_stats sum = {0};
        buffer got = {0};
        for (size_t i = 0; i < PARTS; i++)
            assert_true(stats_add(&sum, &parts[(i + 1) * step % PARTS], NULL));
        stats_encode(&sum, &got);
        assert_true(bytes_equal(buffer_bytes(&expected), buffer_bytes(&got)));
        buffer_free(&got);
        stats_clear(&sum);
    }
    for (size_t i = 0; i < PARTS; i++)
        stats_clear(&parts[i]);
    stats_clear(&whole);
    buffer_free(&expected);
    mg_gaslog_free(log);
}

static const char *refusal_of(mg_bytes data) {
    mg_error error;
    mg_gaslog *log = empty_log();
    assert_true(mg_gaslog_attach(log, STATS_ATTACHMENT, data, NULL));
    mg_batch_stats *stats = mg_batch_stats_read(log, &error);
    const char *message = stats ? "" : test_format("%s", error.message);
    mg_batch_stats_free(stats);
    mg_gaslog_free(log);
    return message;
}

static void damaged_and_newer_statistics_are_refused(void **unused) {
    (void)unused;
    mg_gaslog *log = empty_log();
    mg_batch_stats stats = {0};
    mg_batch_entry entry = random_entry(&(test_random){3}, 1);
    count_entry(&stats, &entry, log);
    buffer data = {0};
    stats_encode(&stats, &data);
    assert_string_equal(refusal_of(buffer_bytes(&data)), "");
    for (size_t i = 1; i < data.size; i++) {
        assert_contains(refusal_of((mg_bytes){data.data, i}), "damaged");
        data.data[i] ^= 0x41;
        assert_contains(refusal_of(buffer_bytes(&data)), "damaged");
        data.data[i] ^= 0x41;
    }
    data.data[0]++;
    assert_contains(refusal_of(buffer_bytes(&data)), "from a newer movegas");
    buffer_free(&data);
    stats_clear(&stats);
    mg_gaslog_free(log);
}

static void the_first_format_is_still_read(void **unused) {
    (void)unused;
    mg_error error;
    mg_gaslog *log = mg_gaslog_read(test_source_path("tests/formats/batch-1.gaslog"), &error);
    mg_batch_stats *stats = log ? mg_batch_stats_read(log, &error) : NULL;
    assert_ok(stats, error);
    assert_int_equal(stats->sums.transactions, 2);
    assert_int_equal(stats->sums.gas_used, log->gas_used);
    assert_int_equal(stats->errors.total, 1);
    assert_int_equal(stats->shards[0].count, 2);
    assert_string_equal(stats->functions[0].worst->label, "second");
    assert_int_equal(stats->before_log->transactions, 2);
    assert_true(stats->timing_count > 0);
    mg_batch_stats_free(stats);
    mg_gaslog_free(log);
}

/* "LINE:TEXT|" for each entry. */
static const char *split(const char *text, size_t piece_size) {
    splitter s = {0};
    const char *found = "";
    for (mg_bytes rest = text_bytes(text), piece = {0};;) {
        if (splitter_feed(&s, &piece) || (rest.size == 0 && splitter_finish(&s))) {
            found = test_format("%s%u:%s|", found, (unsigned)s.line,
                                s.problem ? "!" : buffer_string(&s.text));
            continue;
        }
        if (rest.size == 0)
            break;
        piece = (mg_bytes){rest.data, rest.size < piece_size ? rest.size : piece_size};
        rest = (mg_bytes){rest.data + piece.size, rest.size - piece.size};
    }
    buffer_free(&s.text);
    return found;
}

static void entries_are_found_however_the_input_arrives(void **unused) {
    (void)unused;
    const char *const cases[][2] = {
        {"1\r\n\r\n 2 \r3\n\xef\xbb\xbf{}", "1:1|3:2|4:3|5:{}|"},
        {"[{\"a\": \"],\\\"\"},\n [1, 2],\n3]\n[4]", "1:{\"a\": \"],\\\"\"}|2:[1, 2]|3:3|4:4|"},
        {"{\"a\": \"b\n[1,\n2", "1:{\"a\": \"b|2:[1,|3:2|"},
        {"{\n \"a\": {\n }\n}\n{\n \"b\": 1\n{}\n", "1:{\n \"a\": {\n }\n}|5:{\n \"b\": 1|7:{}|"},
        {"[1, 2", "1:1|1:2|1:!|"},
        {" [ ] ", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t size = 1; size < 50; size += 3)
            assert_string_equal(split(cases[i][0], size), cases[i][1]);
}

static void an_endless_line_spoils_only_itself(void **unused) {
    (void)unused;
    size_t size = MG_BATCH_MAX_ENTRY_SIZE + 1;
    char *text = malloc(size + sizeof "\n7");
    require(text);
    memset(text, '1', size);
    memcpy(text + size, "\n7", sizeof "\n7");
    assert_string_equal(split(text, 1 << 16), "1:!|2:7|");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_their_stated_error),
        cmocka_unit_test(the_deviation_of_large_close_values_is_exact),
        cmocka_unit_test(a_line_is_fitted_to_times),
        cmocka_unit_test(parts_add_up_to_the_same_bytes_in_any_order),
        cmocka_unit_test(damaged_and_newer_statistics_are_refused),
        cmocka_unit_test(the_first_format_is_still_read),
        cmocka_unit_test(entries_are_found_however_the_input_arrives),
        cmocka_unit_test(an_endless_line_spoils_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
