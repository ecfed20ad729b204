/* Each function of examples/move/patterns earns one rule at its marked line, and its rewrite saves
 * what was promised: within a quarter, or no more than an upper bound. */
#include "tests/support/profile.h"

#include "profiler/log/log.h"

#include <math.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static mg_transaction *call(const char *module, const char *function,
                            const char *const *arguments) {
    return test_call("0xa11ce", test_format("0xa11ce::%s::%s", module, function), arguments);
}

static const char *numbers(unsigned count) {
    const char *list = "0";
    for (unsigned i = 1; i < count; i++)
        list = test_format("%s,%u", list, i);
    return test_format("u64:[%s]", list);
}

static double octas(mg_money money) {
    return (double)money.octas + money.millionths / 1e6;
}

/* Without the loading of their own modules, which differ in size. */
static double comparable_cost(const mg_gaslog *log) {
    mg_money cost = log->total.net;
    for (size_t i = 0; i < log->charge_count; i++)
        if (log->charges[i].kind == MG_CHARGE_DEPENDENCY)
            cost = mg_money_subtract(cost, log->charges[i].gas.worth);
    return octas(cost);
}

/* Gives whether the promise held. Both logs are freed. */
static bool keeps_promise(const char *rule, const char *function, mg_gaslog *before,
                          mg_gaslog *after) {
    assert_int_equal(before->failures + after->failures, 0);
    mg_query *query = profile_query(before);
    size_t count;
    const mg_advice *advice = mg_query_advice(query, &count, NULL);
    bool is_kept = count > 0 && strcmp(advice->rule, rule) == 0;
    double saved = comparable_cost(before) - comparable_cost(after);
    double promised = 0;
    for (size_t i = 0; i < count; i++)
        promised += strcmp(advice[i].rule, rule) == 0 ? octas(advice[i].saving) : 0;
    bool is_bound = count && mg_advice_is_upper_bound(advice);
    print_message("%s: %s at %s promised %s%.0f octas and saved %.0f\n", rule,
                  count ? advice->rule : "nothing", count ? advice->place : "",
                  is_bound ? "at most " : "", promised, saved);
    is_kept &= is_bound ? saved > 0 && saved <= promised : fabs(promised - saved) <= saved / 4;
    if (count && function)
        is_kept &= advice->line == profile_line(profile_list(query, function), rule)->number;
    mg_query_close(query);

    query = profile_query(after);
    advice = mg_query_advice(query, &count, NULL);
    for (size_t i = 0; i < count; i++) {
        print_message("  its rewrite gets %s at %s\n", advice[i].rule, advice[i].place);
        is_kept &= strcmp(advice[i].rule, rule) != 0;
    }
    mg_query_close(query);
    mg_gaslog_free(before);
    mg_gaslog_free(after);
    return is_kept;
}

static mg_chain *patterns_chain(void) {
    mg_chain *chain = test_chain(NULL, NULL);
    profile_publish(chain, profile_example("patterns"), "0xa11ce", MG_ARTIFACTS_ALL);
    const char *picture = test_format("hex:%0*d", 2 * 20000, 0);
    test_commit(chain, call("dear", "set_up", ARGUMENTS(picture)));
    test_commit(chain, call("cheap", "set_up", ARGUMENTS(picture)));
    test_fund(chain, "0xb0b", 1);
    return chain;
}

static void rewrites_save_what_was_promised(void **state) {
    (void)state;
    const struct {
        const char *rule;
        const char *function;
        const char *const *arguments;
    } cases[] = {
        {"read-together", "quote", ARGUMENTS("u64:5")},
        {"whole-collection", "correct", ARGUMENTS("u64:700", "u128:1")},
        {"large-read", "afford", ARGUMENTS("u64:9")},
        {"linear-search", "admit", ARGUMENTS("u64:99")},
        {"cheaper-call", "pay", ARGUMENTS("address:0xb0b", "u64:1")},
        {"repeated-in-loop", "accrue", ARGUMENTS("u64:100")},
        {"call-in-loop", "climb", ARGUMENTS("u64:200")},
        {"constant-call", "scale", ARGUMENTS("u64:1")},
        {"vector-remove", "drain", ARGUMENTS(numbers(100))},
        {"element-loop", "join", ARGUMENTS(numbers(2), numbers(200))},
        {"many-reads", "count_seats", ARGUMENTS("u64:20")},
        {"small-buckets", "archive", ARGUMENTS("u64:400")},
        {"wide-field", "record", ARGUMENTS("u64:100")},
        {"unclaimed-refund", "sell_out", ARGUMENTS("string:walnut")},
    };
    mg_chain *chain = patterns_chain();
    size_t broken = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *function = cases[i].function;
        broken +=
            !keeps_promise(cases[i].rule, function,
                           profile_run(chain, call("dear", function, cases[i].arguments), NULL),
                           profile_run(chain, call("cheap", function, cases[i].arguments), NULL));
    }
    mg_chain_close(chain);
    assert_int_equal(broken, 0);
}

static mg_gaslog *publication(mg_chain *chain, mg_artifacts artifacts) {
    mg_error error;
    mg_package *package = mg_package_open(profile_example("patterns"), &error);
    mg_transaction *publish =
        package ? mg_package_publish(package, &(mg_publish_options){.artifacts = artifacts}, &error)
                : NULL;
    assert_ok(publish, error);
    mg_package_free(package);
    return profile_run(chain, publish, NULL);
}

static void a_publication_without_source_saves_what_was_promised(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    assert_true(keeps_promise("published-source", NULL, publication(chain, MG_ARTIFACTS_ALL),
                              publication(chain, MG_ARTIFACTS_NONE)));
    mg_chain_close(chain);
}

static size_t count_advice(mg_chain *chain, mg_transaction *transaction, bool all) {
    mg_gaslog *log = profile_run(chain, transaction, NULL);
    mg_query *query = profile_query(log);
    size_t count;
    assert_non_null((all ? mg_query_all_advice : mg_query_advice)(query, &count, NULL));
    mg_query_close(query);
    mg_gaslog_free(log);
    return count;
}

static void small_savings_and_the_frameworks_writes_are_left_out(void **state) {
    (void)state;
    mg_chain *chain = patterns_chain();
    assert_int_equal(count_advice(chain, call("dear", "drain", ARGUMENTS(numbers(1))), false), 0);
    assert_int_equal(count_advice(chain, call("dear", "drain", ARGUMENTS(numbers(1))), true), 1);
    /* The framework writes the store back as it was, which no author can change. */
    assert_int_equal(
        count_advice(chain, call("cheap", "pay", ARGUMENTS("address:0xa11ce", "u64:1")), true), 0);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewrites_save_what_was_promised),
        cmocka_unit_test(a_publication_without_source_saves_what_was_promised),
        cmocka_unit_test(small_savings_and_the_frameworks_writes_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
