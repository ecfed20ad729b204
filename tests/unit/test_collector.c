/* The thread pool and the collector, and what a batch does that only a program can bring about. */
#include "tests/support/assembler.h"
#include "tests/support/chain.h"
#include "tests/support/scenes.h"

#include "run/batch/stats.h"
#include "run/batch/timer.h"
#include "run/histogram.h"
#include "run/thread_pool.h"

#include <movegas/batch.h>
#include <movegas/batch_collector.h>

#include <stdatomic.h>
#include <time.h>

static mg_error error;

enum {
    TASKS = 5000,
    THREADS = 3,
};

typedef struct tally {
    atomic_int runs[TASKS];
    uint64_t failing;
} tally;

static bool count_run(void *user, size_t thread, uint64_t task, mg_error *failure) {
    tally *all = user;
    all->runs[task] += thread < THREADS;
    return task != all->failing || error_set(failure, MG_ERROR_LIMIT, "task %d", (int)task);
}

static void each_task_runs_once_until_one_fails(void **unused) {
    (void)unused;
    for (size_t threads = 1; threads <= THREADS; threads++) {
        static tally all;
        all = (tally){.failing = TASKS};
        assert_ok(thread_pool_run(threads, TASKS, count_run, &all, &error), error);
        for (size_t i = 0; i < TASKS; i++)
            assert_int_equal(all.runs[i], 1);
        all.failing = 7;
        assert_false(thread_pool_run(threads, TASKS, count_run, &all, &error));
        assert_string_equal(error.message, "task 7");
    }
}

static void an_exact_histogram_has_the_exact_median(void **unused) {
    (void)unused;
    mg_distribution values = {0};
    for (uint64_t i = 0; i < 10; i++)
        assert_true(histogram_count(&values, HISTOGRAM_EXACT, 1000000 + i * 7 % 10));
    assert_int_equal(mg_distribution_percentile(&values, 50), 1000004);
    histogram_clear(&values);
}

static bool count_log(void *count, mg_gaslog *log, mg_error *failure) {
    ++*(int *)count;
    return mg_gaslog_assume(log, "it was annotated", failure);
}

static mg_batch_stats *stats_so_far(mg_collector *collector) {
    mg_gaslog *sum = mg_collector_result(collector, &error);
    mg_batch_stats *stats = sum ? mg_batch_stats_read(sum, &error) : NULL;
    assert_ok(stats, error);
    assert_int_equal(sum->transactions, stats->sums.transactions);
    mg_gaslog_free(sum);
    return stats;
}

static void a_program_collects_its_own_transactions(void **unused) {
    (void)unused;
    int annotated = 0;
    mg_collector_options options = {sizeof options, test_folder(),
                                    .baseline = mg_baseline_new(&error), &annotated, count_log};
    mg_collector *collector = mg_collector_open(&options, &error);
    assert_ok(collector, error);
    assert_null(mg_collector_open(&options, &error));
    assert_contains(error.message, "another batch is writing");
    mg_batch_stats_free(stats_so_far(collector));

    mg_gaslog *log = scene_shop((shop_options){0});
    assert_true(mg_gaslog_assume(log, "inferred: a rule (21 internal gas units)", NULL));
    assert_ok(mg_collector_add(collector, "first", 41, log, &error) &&
                  mg_collector_add_error(collector, NULL, "0x1::m::f", "it cannot pay", &error) &&
                  mg_collector_add(collector, NULL, 0, log, &error),
              error);
    log->is_merged = true;
    assert_false(mg_collector_add(collector, NULL, 0, log, &error));
    annotated = 0;
    mg_batch_stats *stats = stats_so_far(collector);
    assert_int_equal(annotated, 2); /* the sum, and the worst transaction */
    assert_int_equal(stats->sums.gas_used, 2 * log->gas_used);
    assert_int_equal(stats->errors.total, 1);
    assert_int_equal(mg_baseline_case_count(options.baseline), 2);
    mg_gaslog *sum = mg_collector_result(collector, &error);
    require(sum);
    assert_contains(rendered_text(sum, MG_FORMAT_TEXT, NULL), "a rule (42 internal gas units)");
    mg_gaslog_free(sum);
    const char *rows = test_read_text(test_path(options.folder, "batch.rows.jsonl"));
    assert_contains(rows, "{\"entry\":1,\"line\":null,\"version\":41,\"label\":\"first\"");
    assert_contains(rows, "\"error\":\"it cannot pay\",\"max_gas_needed\":null}\n{\"entry\":3,");

    mg_collector_options rival = {sizeof rival,
                                  .rows_path = test_path(options.folder, "batch.rows.jsonl")};
    assert_null(mg_collector_open(&rival, &error));
    assert_contains(error.message, "another run is writing");
    assert_string_equal(test_read_text(rival.rows_path), rows);
    mg_batch_stats_free(stats);
    mg_gaslog_free(log);
    mg_collector_close(collector);
    mg_baseline_free(options.baseline);
}

/* --- An entry that takes long, by way of a name that is slow to look up --- */

typedef struct stall {
    atomic_bool has_begun;
    atomic_bool is_stopped;
    bool is_on;
} stall;

static bool resolve_slowly(void *user, const char *name, mg_address *address) {
    stall *state = user;
    state->has_begun = true;
    const struct timespec moment = {0, 10000000};
    while (state->is_on && !state->is_stopped)
        nanosleep(&moment, NULL);
    for (int i = 0; state->is_on && i < 100; i++)
        nanosleep(&moment, NULL);
    return strcmp(name, "slow") == 0 && mg_address_parse("0xb0b", address, NULL);
}

static bool stop_once_stalled(void *user, const mg_batch_progress *progress) {
    (void)progress;
    stall *state = user;
    state->is_stopped = state->is_on && state->has_begun;
    return !state->is_stopped;
}

static mg_bytes run_batch(const mg_batch_options *options, uint64_t *transactions) {
    mg_gaslog *log = mg_batch_run(options, &error);
    assert_ok(log, error);
    *transactions = log->transactions;
    mg_bytes encoded = feed_encoded(log);
    mg_gaslog_free(log);
    return encoded;
}

static void a_cancelled_transaction_is_run_on_resuming(void **unused) {
    (void)unused;
    buffer lines = {0};
    for (int i = 0; i < 6; i++)
        buffer_format(&lines,
                      "{\"function_id\": \"0x1::aptos_account::transfer\", \"args\": [{\"type\": "
                      "\"address\", \"value\": \"%s\"}, {\"type\": \"u64\", \"value\": 5}]}\n",
                      i == 2 ? "slow" : "0xc");
    const char *input = test_write(test_path(test_folder(), "in"), buffer_bytes(&lines));
    buffer_free(&lines);
    for (uint32_t jobs = 1; jobs <= 2; jobs++) {
        stall state = {0};
        mg_batch_options options = {.inputs = MG_LIST(input),
                                    .names = &(mg_address_names){resolve_slowly, &state},
                                    .jobs = jobs,
                                    .folder = test_folder(),
                                    .resume = true,
                                    .user = &state,
                                    .progress = stop_once_stalled};
        uint64_t count;
        mg_bytes whole = run_batch(&options, &count);
        assert_int_equal(count, 6);
        options.folder = test_folder();
        state = (stall){.is_on = true};
        run_batch(&options, &count);
        assert_in_range(count, 0, jobs == 1 ? 2 : 5);
        state.is_on = false;
        assert_true(bytes_equal(run_batch(&options, &count), whole));
    }
}

static void a_changed_layout_is_called_that(void **unused) {
    (void)unused;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain, assemble("module 0x7::m struct S has key { n: u64 } "
                                 "public entry fun f() { ret }"));
    mg_bytes broken = assemble("module 0x7::m struct S has key { n: u8 } "
                               "public entry fun f() { ld_u64 1; abort }");
    const char *input =
        test_write_text(test_path(test_folder(), "in"), "{\"function_id\": \"0x7::m::f\"}");
    mg_batch_options options = {.inputs = MG_LIST(input),
                                .state = mg_chain_state(chain),
                                .what_if = {.modules = &broken, .module_count = 1}};
    mg_gaslog *log = mg_batch_run(&options, &error);
    mg_batch_stats *stats = log ? mg_batch_stats_read(log, &error) : NULL;
    assert_ok(stats, error);
    require(stats->changes.count == 1);
    assert_int_equal(stats->before.octas_charged, stats->sums.octas_charged);
    assert_contains(stats->changes.entries[0].note, "left out of the saving: the layout changes");
    assert_contains(stats->changes.entries[0].note, "0x7::m::S");
    assert_contains(rendered_text(log, MG_FORMAT_TEXT, NULL), "the layout changes");
    mg_batch_stats_free(stats);
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

/* A step's size is its cost over the rate, so the same cost at half the rate is twice the size. */
static void calibration_follows_the_schedule_and_not_its_version(void **unused) {
    (void)unused;
    mg_batch_stats stats = {0};
    timer *steps = timer_new(&stats, &error);
    assert_ok(steps, error);
    mg_hooks hooks = timer_hooks(steps);
    const mg_function function = {.full_name = "0x7::m::f"};
    const mg_path path = {.function = &function};
    for (uint64_t rate = 10; rate >= 5; rate /= 2) {
        mg_gas_parameter price = {"instr.copy_loc.per_abs_val_unit", rate};
        timer_start(steps, 1, true);
        hooks.begin(hooks.user,
                    &(mg_run_info){.gas_version = 50, .schedule = &price, .schedule_size = 1});
        hooks.instruction(hooks.user, &path, &(mg_step){.opcode = MG_OP_COPY_LOC, .cost = 100});
        hooks.ret(hooks.user, &path);
        assert_ok(timer_finish(steps, &error), error);
    }
    require(stats.timing_count == 1);
    assert_int_equal((int)stats.timings[0].size, 10 + 20);
    timer_free(steps);
    stats_clear(&stats);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_until_one_fails),
        cmocka_unit_test(an_exact_histogram_has_the_exact_median),
        cmocka_unit_test(a_program_collects_its_own_transactions),
        cmocka_unit_test(a_cancelled_transaction_is_run_on_resuming),
        cmocka_unit_test(a_changed_layout_is_called_that),
        cmocka_unit_test(calibration_follows_the_schedule_and_not_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
