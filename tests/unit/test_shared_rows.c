/* A profiler that lets logs share rows gives the logs that a new profiler would, and they add up to
 * the same. */
#include "tests/support/packages.h"

#include <movegas/merge.h>
#include <movegas/profiler.h>
#include <movegas/sources.h>

static mg_gaslog *profile(mg_chain *chain, mg_profiler *profiler, const mg_transaction *call) {
    mg_error error;
    assert_ok(mg_chain_attach(chain, mg_profiler_hooks(profiler), &error), error);
    mg_result *result = mg_chain_run(chain, call, NULL, &error);
    assert_ok(result, error);
    mg_result_free(result);
    mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
    mg_gaslog *log = mg_profiler_take(profiler, &error);
    assert_ok(log, error);
    return log;
}

static void check_equal(const mg_gaslog *a, const mg_gaslog *b) {
    mg_error error;
    uint8_t *data[2];
    size_t sizes[2];
    assert_ok(mg_gaslog_encode(a, &data[0], &sizes[0], &error), error);
    assert_ok(mg_gaslog_encode(b, &data[1], &sizes[1], &error), error);
    assert_true(bytes_equal((mg_bytes){data[0], sizes[0]}, (mg_bytes){data[1], sizes[1]}));
    mg_free(data[0]);
    mg_free(data[1]);
}

/* A log that has been through a file shares nothing. */
static void add_copy(mg_merger *merger, const mg_gaslog *log) {
    mg_error error;
    uint8_t *data;
    size_t size;
    assert_ok(mg_gaslog_encode(log, &data, &size, &error), error);
    mg_gaslog *copy = mg_gaslog_decode((mg_bytes){data, size}, &error);
    assert_ok(copy && mg_merger_add(merger, copy, &error), error);
    mg_gaslog_free(copy);
    mg_free(data);
}

static void check_equal_sums(mg_merger *const mergers[2]) {
    mg_error error;
    mg_gaslog *sums[2];
    for (size_t i = 0; i < 2; i++)
        assert_ok(sums[i] = mg_merger_result(mergers[i], &error), error);
    check_equal(sums[0], sums[1]);
    mg_gaslog_free(sums[0]);
    mg_gaslog_free(sums[1]);
}

/* There are more trees than a merger remembers, and only a late repeat has sources. */
static void repeats_add_up_as_separate_logs_do(void **state) {
    (void)state;
    mg_error error;
    mg_chain *chain = test_chain(NULL, NULL);
    test_commit(chain, test_publication(test_example("leaderboard")));
    mg_profiler *profiler = mg_profiler_new(NULL, &error);
    mg_merger *const mergers[] = {mg_merger_new(&error), mg_merger_new(&error)};
    mg_sources *sources = mg_sources_new(&error);
    assert_ok(profiler && mergers[0] && mergers[1] && sources &&
                  mg_sources_add_folder(sources, test_example("leaderboard"), &error),
              error);
    test_random random = {4};
    for (int round = 0; round < 24; round++) {
        const char *rounds = test_format("u64:%d", (int)test_random_below(&random, 4));
        mg_transaction *call =
            test_call(MG_BUILTIN_SENDER, "0xa11ce::leaderboard::play", MG_LIST(rounds));
        call->gas_unit_price = 100 + test_random_below(&random, 50);
        for (int repeat = 0; repeat <= round % 4; repeat++) {
            mg_gaslog *log = profile(chain, profiler, call);
            assert_ok(round < 23 || repeat < 3 || mg_sources_apply(sources, log, &error), error);
            assert_ok(mg_merger_add(mergers[0], log, &error), error);
            add_copy(mergers[1], log);
            mg_gaslog_free(log);
        }
        if (round % 12 == 11)
            check_equal_sums(mergers);
        mg_transaction_free(call);
    }
    mg_sources_free(sources);
    mg_profiler_free(profiler);
    mg_merger_free(mergers[0]);
    mg_merger_free(mergers[1]);
    mg_chain_close(chain);
}

static void arguments_prices_failures_and_other_code_all_tell(void **state) {
    (void)state;
    static const char *const builds[] = {"leaderboard", "leaderboard_changed"};
    mg_error error;
    mg_profiler *kept = mg_profiler_new(NULL, &error);
    test_random random = {21};
    mg_gaslog *last = NULL;
    size_t shared = 0;
    for (size_t round = 0; round < 4; round++) {
        mg_chain *chain = test_chain(NULL, NULL);
        test_commit(chain, test_publication(test_example(builds[round % 2])));
        for (int i = 0; i < 40; i++) {
            const char *rounds = test_format("u64:%d", (int)test_random_below(&random, 3) * 30);
            mg_transaction *call =
                test_call(MG_BUILTIN_SENDER, "0xa11ce::leaderboard::play", MG_LIST(rounds));
            call->gas_unit_price = 100 + test_random_below(&random, 2);
            call->max_gas = test_random_below(&random, 4) ? 0 : 50 + test_random_below(&random, 40);
            mg_profiler *fresh = mg_profiler_new(NULL, &error);
            assert_ok(kept && fresh, error);
            mg_gaslog *expected = profile(chain, fresh, call);
            mg_profiler_free(fresh);
            mg_gaslog *log = profile(chain, kept, call);
            check_equal(log, expected);
            shared += last && last->paths == log->paths;
            mg_gaslog_free(expected);
            mg_gaslog_free(last);
            last = log;
            mg_transaction_free(call);
        }
        mg_chain_close(chain);
    }
    assert_true(shared > 0);
    mg_profiler_free(kept);
    mg_gaslog_free(last);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_prices_failures_and_other_code_all_tell),
        cmocka_unit_test(repeats_add_up_as_separate_logs_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
