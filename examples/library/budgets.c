/* A cmocka suite with gas budgets.
 *
 *     budgets examples/move/leaderboard */
#include <movegas/movegas.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char *package;
static mg_error error;

static int open_chain(void **chain) {
    *chain = mg_chain_open(NULL, NULL, &error);
    if (!*chain || !mg_chain_publish(*chain, package, &error))
        fail_msg("%s", error.message);
    return 0;
}

static int close_chain(void **chain) {
    mg_chain_close(*chain);
    return 0;
}

static mg_gaslog *measure(mg_chain *chain, const char *function, const char *argument) {
    mg_gaslog *log =
        mg_chain_measure(chain, MG_BUILTIN_SENDER, function, NULL, MG_LIST(argument), &error);
    if (!log)
        fail_msg("%s: %s", function, error.message);
    return log;
}

static void a_game_stays_within_its_budget(void **chain) {
    mg_gaslog *log = measure(*chain, "0xa11ce::leaderboard::play", "u64:10");
    assert_in_range(log->gas_used, 0, 5000);
    assert_in_range(log->total.amount[MG_CATEGORY_STORAGE_FEE], 0, 480000);
    assert_in_range(mg_gaslog_function_gas(log, "leaderboard::score", &error), 0, 9000000);
    mg_gaslog_free(log);
}

static void forgetting_a_game_refunds_its_fee(void **chain) {
    mg_gaslog *played = measure(*chain, "0xa11ce::leaderboard::play", "u64:10");
    mg_gaslog *forgotten = measure(*chain, "0xa11ce::leaderboard::forget", "u64:0");
    assert_int_equal(forgotten->total.amount[MG_CATEGORY_STORAGE_REFUND],
                     played->total.amount[MG_CATEGORY_STORAGE_FEE]);
    mg_gaslog_free(played);
    mg_gaslog_free(forgotten);
}

static void twice_the_rounds_cost_under_four_times_as_much(void **chain) {
    mg_snapshot start;
    assert_true(mg_chain_snapshot(*chain, &start, &error));
    mg_gaslog *small = measure(*chain, "0xa11ce::leaderboard::play", "u64:50");
    assert_true(mg_chain_rollback(*chain, start, &error));
    mg_gaslog *large = measure(*chain, "0xa11ce::leaderboard::play", "u64:100");
    assert_in_range(large->total.gas, small->total.gas, 4 * small->total.gas);
    mg_gaslog_free(small);
    mg_gaslog_free(large);
}

#define ON_A_FRESH_CHAIN(test) cmocka_unit_test_setup_teardown(test, open_chain, close_chain)

int main(int count, char **arguments) {
    package = count > 1 ? arguments[1] : ".";
    const struct CMUnitTest tests[] = {
        ON_A_FRESH_CHAIN(a_game_stays_within_its_budget),
        ON_A_FRESH_CHAIN(forgetting_a_game_refunds_its_fee),
        ON_A_FRESH_CHAIN(twice_the_rounds_cost_under_four_times_as_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
