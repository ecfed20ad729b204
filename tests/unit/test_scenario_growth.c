/* Classes and breaking points, against what running every size on a plain chain gives. */
#include "tests/support/packages.h"
#include "tests/support/studies.h"

static json_t *example(const char *name, const char *sizes) {
    mg_error error;
    mg_scenario *scenario = mg_scenario_read(test_path(test_source_path(GROWTH), name), &error);
    assert_ok(scenario && (!sizes || mg_scenario_set_sizes(scenario, "n", sizes, &error)), error);
    mg_scenario_options options = {
        .size = sizeof options, .skip_search = sizes, .budget_ms = 900000};
    mg_study *study = mg_scenario_run(scenario, &options, &error);
    assert_ok(study, error);
    json_t *found = json_loads(mg_study_growth(study)->json, 0, NULL);
    mg_study_free(study);
    mg_scenario_free(scenario);
    return found;
}

static void each_function_gets_its_class(void **state) {
    (void)state;
    static const char *const SIZES[] = {"10,30,100", "8,16,32,64", "5,17,60,111,250"};
    static const char *const CLASSES[] = {"constant", "logarithmic", "linear",
                                          "n_log_n",  "quadratic",   "linear"};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        json_t *found = example("classes.yaml", SIZES[i]);
        for (size_t j = 0; j < COUNT_OF(CLASSES); j++)
            assert_string_equal(json_text_at(found, test_format("growth.%zu.class", j)),
                                CLASSES[j]);
        assert_null(json_at(found, "growth.0.limit"));
        assert_null(json_at(found, "growth.1.limit"));
        assert_string_equal(json_text_at(found, "growth.4.lines.0.place"), "league.move:53");
        assert_string_equal(json_text_at(found, "growth.4.lines.0.class"), "quadratic");
        assert_contains(json_text_at(found, "growth.2.slots.0.name"), "::club::Member");
        assert_true(json_is_false(json_at(found, "growth.4.limit.verified")));
        assert_in_range(json_number_at(found, "growth.4.limit.size"), 300, 380);
        json_decref(found);
    }
}

/* Runs a call, and returns its status if it failed. */
static const char *failure_of(mg_chain *chain, const char *sender, const char *function,
                              const char *argument, bool keep) {
    mg_error error;
    mg_transaction *call =
        test_call(sender, test_format("0xa11ce::%s", function), MG_LIST(argument));
    mg_run_options options = {.keep = keep, .fund = keep ? TEST_APT : 0};
    mg_result *result = mg_chain_run(chain, call, &options, &error);
    assert_ok(result, error);
    const char *status = result->success ? NULL : test_format("%s", result->status);
    mg_result_free(result);
    mg_transaction_free(call);
    return status;
}

static void assert_limit(json_t *limit, uint64_t size, const char *status, const char *expected) {
    assert_string_equal(status, expected);
    assert_string_equal(json_text_at(limit, "status"), status);
    assert_int_equal(json_number_at(limit, "size"), size);
    assert_true(json_is_true(json_at(limit, "verified")));
}

static mg_chain *growth_chain(void) {
    mg_chain *chain = test_chain(NULL, NULL);
    test_commit(chain, test_publication(test_example("growth")));
    return chain;
}

static void limits_on_execution_memory_and_io_are_those_of_every_size(void **state) {
    (void)state;
    static const char *const CALLS[][3] = {
        {"league::play_all", "growth.4.limit", "EXECUTION_LIMIT_REACHED"},
        {"league::print_posters", "growth.5.limit", "MEMORY_LIMIT_EXCEEDED"},
    };
    json_t *found = example("classes.yaml", NULL);
    mg_chain *chain = growth_chain();
    const char *status = NULL;
    unsigned size = 0;
    for (size_t i = 0; i < COUNT_OF(CALLS); i++, status = NULL, size = 0) {
        while (!status)
            status = failure_of(chain, MG_BUILTIN_SENDER, CALLS[i][0],
                                test_format("u64:%u", ++size), false);
        assert_limit(json_at(found, CALLS[i][1]), size, status, CALLS[i][2]);
    }
    while (!status) {
        assert_null(failure_of(chain, test_format("0xb%u", ++size), "club::join", "u64:5", true));
        status = failure_of(chain, MG_BUILTIN_SENDER, "club::audit", NULL, false);
    }
    assert_limit(json_at(found, "growth.2.limit"), size, status, "IO_LIMIT_REACHED");
    assert_string_equal(json_text_at(found, "growth.2.limit.message"),
                        "`audit` fails from n = 1,085 with IO_LIMIT_REACHED, at club.move:78");
    mg_chain_close(chain);
    json_decref(found);
}

static void the_limit_on_writes_is_that_of_every_size(void **state) {
    (void)state;
    json_t *found = example("journal.yaml", NULL);
    mg_chain *chain = growth_chain();
    const char *page = test_format("string:%04000d", 0);
    const char *status = NULL;
    unsigned size = 0;
    for (; !status; size++)
        status = failure_of(chain, MG_BUILTIN_SENDER, "journal::write", page, true);
    assert_limit(json_at(found, "growth.0.limit"), size, status, "STORAGE_WRITE_LIMIT_REACHED");
    assert_string_equal(json_text_at(found, "growth.0.limit.place"), "journal.move:13");
    mg_chain_close(chain);
    json_decref(found);
}

static const char *market(const char *sizes, unsigned room) {
    return test_format(
        "accounts: {alice: 100 APT}\nsizes: {n: [%s]}\nsteps:\n- publish: " MARKET "\n"
        "- {run: market::pool::create, args: [%u, a], measure: create,"
        " save: {pool: market::pool::Created.pool}}\n"
        "- repeat: $n\n"
        "  steps: [{run: market::pool::bid, args: [$pool, $i], measure: bid}]\n"
        "- {run: market::pool::settle, args: [$pool], measure: settle}\n"
        "- {run: market::pool::pay_out, args: [$pool], measure: pay_out}\n"
        "- {run: market::pool::take, args: [{repeat: $n, item: 1}], measure: take}\n",
        sizes, room);
}

static json_t *estimate(const char *text) {
    mg_error error;
    mg_scenario_options options = {.size = sizeof options, .skip_search = true};
    json_t *found = test_try_study(text_bytes(text), &options, &error);
    assert_ok(found, error);
    return found;
}

static void going_on_from_a_smaller_size_changes_no_figure(void **state) {
    (void)state;
    static const char *const SIZES[] = {"3", "20", "50"};
    json_t *together = json_at(estimate(market("50, 3, 20", 999)), "measures");
    assert_int_equal(json_array_size(together), 15);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        json_t *alone = json_at(estimate(market(SIZES[i], 999)), "measures");
        for (size_t j = 0; j < 5; j++)
            assert_true(json_equal(json_array_get(alone, j), json_array_get(together, 5 * i + j)));
    }
}

/* `pay_out` reads what `settle` wrote, and `take` does not. The pool is full before either fails.
 */
static void a_step_shares_the_limit_of_what_it_builds_on(void **state) {
    (void)state;
    json_t *found = test_study(market("10, 30, 100, 450", 500));
    assert_null(json_at(found, "growth.0.limit"));
    uint64_t size = json_number_at(found, "growth.2.limit.size");
    assert_string_equal(json_text_at(found, "growth.2.class"), "quadratic");
    assert_string_equal(json_text_at(found, "failed_steps.0.status"), "EXECUTION_LIMIT_REACHED");
    assert_int_equal(json_number_at(found, "growth.3.limit.size"), size);
    assert_true(json_is_true(json_at(found, "growth.3.limit.in_setup")));
    assert_string_equal(json_text_at(found, "growth.4.class"), "linear");
    assert_limit(json_at(found, "growth.4.limit"), 501, "ABORTED", "ABORTED");
    assert_limit(json_at(found, "growth.1.limit"), 501, "ABORTED", "ABORTED");
    estimate(market(test_format("%u", (unsigned)size - 1), 500));
    assert_contains(test_study_error(market(test_format("%u", (unsigned)size), 500)),
                    "EXECUTION_LIMIT_REACHED");
}

static bool stop_at_once(void *user, const mg_scenario_progress *progress) {
    return progress->transactions < *(const uint64_t *)user;
}

static void a_stopped_run_keeps_the_sizes_that_finished(void **state) {
    (void)state;
    mg_error error;
    uint64_t transactions = 100;
    mg_scenario_options options = {
        .size = sizeof options, .user = &transactions, .progress = stop_at_once};
    static const char TEXT[] = "sizes: {n: [%s1e7]}\nsteps:\n- repeat: $n\n  steps:\n"
                               "  - {view: 0x1::timestamp::now_seconds, measure: now}\n";
    const char *text = test_format(TEXT, "1, 5, 20, ");
    json_t *found = test_try_study(text_bytes(text), &options, &error);
    assert_ok(found, error);
    assert_true(json_is_false(json_at(found, "complete")));
    assert_int_equal(json_array_size(json_at(found, "measures")), 3);
    assert_string_equal(json_text_at(found, "growth.0.class"), "constant");
    assert_null(test_try_study(text_bytes(test_format(TEXT, "")), &options, &error));
    assert_int_equal(mg_error_cause(&error), MG_CAUSE_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_function_gets_its_class),
        cmocka_unit_test(limits_on_execution_memory_and_io_are_those_of_every_size),
        cmocka_unit_test(the_limit_on_writes_is_that_of_every_size),
        cmocka_unit_test(going_on_from_a_smaller_size_changes_no_figure),
        cmocka_unit_test(a_step_shares_the_limit_of_what_it_builds_on),
        cmocka_unit_test(a_stopped_run_keeps_the_sizes_that_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
