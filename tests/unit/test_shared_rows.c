/* A profiler that lets logs share rows gives the logs that a new profiler would. */
#include "tests/support/packages.h"

#include <movegas/profiler.h>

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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
