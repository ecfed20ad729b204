/* A package's unit tests through the library. */
#include "tests/support/assembler.h"
#include "tests/support/packages.h"

#include <movegas/measure.h>
#include <movegas/query.h>
#include <movegas/test.h>

#include <stdlib.h>

static mg_test_report *report_of(const char *folder, mg_test_options options) {
    mg_error error;
    mg_package *package = test_open_package(folder);
    mg_test_report *report = mg_test_package(package, &options, &error);
    mg_package_free(package);
    assert_ok(report, error);
    return report;
}

static mg_test_report *verdicts(mg_test_options options) {
    options.max_gas = 1000;
    return report_of(test_source_path("tests/packages/verdicts"), options);
}

static const mg_test *test_named(const mg_test_report *report, const char *name) {
    for (size_t i = 0; i < report->test_count; i++)
        if (strcmp(report->tests[i].function, name) == 0)
            return &report->tests[i];
    FAIL("there is no test %s", name);
}

static const mg_test_function *function_named(const mg_test_report *report, const char *name) {
    for (size_t i = 0; i < report->function_count; i++)
        if (strcmp(report->functions[i].name, name) == 0)
            return &report->functions[i];
    return NULL;
}

static void each_test_ends_as_its_name_says(void **state) {
    (void)state;
    mg_test_report *report = verdicts((mg_test_options){0});
    assert_int_equal(report->passed, 22);
    assert_int_equal(report->failed, 10);
    for (const mg_test *test = report->tests; test < report->tests + report->test_count; test++)
        if (test->outcome != (test->function[0] == 'p' ? MG_TEST_PASSED : MG_TEST_FAILED))
            FAIL("%s: %s", test->name, test->message);
    assert_string_equal(test_named(report, "fails_in_another_module")->message,
                        "expected abort code 7 (0x7) in forms, but got abort code 7 (0x7) in "
                        "faults::stop at faults.move:9, called from forms.move:71");
    assert_int_equal(test_named(report, "fails_by_aborting")->line, 19);
    mg_test_report_free(report);
}

static void threads_and_profiling_change_no_figure(void **state) {
    (void)state;
    mg_test_report *alone = verdicts((mg_test_options){.threads = 1});
    mg_test_report *together = verdicts((mg_test_options){.threads = 5, .profile = true});
    assert_int_equal(alone->test_count, together->test_count);
    for (size_t i = 0; i < alone->test_count; i++) {
        const mg_test *test = &together->tests[i];
        assert_string_equal(alone->tests[i].name, test->name);
        assert_memory_equal(&alone->tests[i].gas, &test->gas, sizeof test->gas);
        assert_int_equal(test->log->total.gas, test->gas.execution + test->gas.io);
    }
    assert_int_equal(alone->function_count, together->function_count);
    for (size_t i = 0; i < alone->function_count; i++)
        assert_memory_equal(&alone->functions[i].gas, &together->functions[i].gas,
                            sizeof(mg_spread));
    mg_test_report_free(alone);
    mg_test_report_free(together);
}

static void a_function_s_figures_are_those_of_its_calls(void **state) {
    (void)state;
    mg_test_report *report =
        verdicts((mg_test_options){.filter = "s::passes_by_ret", .profile = true});
    assert_int_equal(report->test_count, 1);
    assert_int_equal(report->function_count, 1);
    const mg_gaslog *log = report->tests[0].log;
    mg_query *query = mg_query_open(log, NULL, NULL);
    require(query && log->path_count == 4); /* the test, and sum_to of 2, 1 and 0 */
    const mg_path_cost *paths = mg_query_paths(query);
    uint64_t sum = paths[1].total.gas + paths[2].total.gas + paths[3].total.gas;
    const mg_spread wanted = {3, paths[3].total.gas, paths[2].total.gas, sum / 3,
                              paths[1].total.gas};
    assert_memory_equal(&report->functions[0].gas, &wanted, sizeof wanted);
    mg_query_close(query);
    mg_test_report_free(report);
}

static void only_outermost_calls_of_the_package_s_own_are_priced(void **state) {
    (void)state;
    mg_test_report *report = verdicts((mg_test_options){.filter = "entry_calls"});
    const mg_test *test = report->tests;
    assert_int_equal(test->call_count, 3);
    assert_string_equal(test->calls[0].function, "faults::mark_both");
    assert_true(test->calls[0].success && test->calls[1].success);
    assert_int_equal(test->calls[0].gas.storage_fee, test->gas.storage_fee);
    assert_false(test->calls[2].is_priced);
    assert_contains(test->calls[2].vm_status, "which a transaction cannot pass");
    assert_int_equal(function_named(report, "faults::mark")->gas.count, 2);
    assert_int_equal(function_named(report, "faults::mark")->transaction_gas.count, 0);
    assert_null(function_named(report, "faults::helper"));
    mg_test_report_free(report);
}

static void expect_as_run(mg_chain *chain, const mg_test_call *call, const char *sender,
                          const char *const *arguments) {
    mg_transaction *transaction =
        test_call(sender, test_format("0xa11ce::%s", call->function), arguments);
    mg_result *result = test_run_balanced(chain, transaction, (mg_run_options){.keep = true}, NULL);
    const mg_test_gas ran = {result->gas_used, result->execution, result->io,
                             result->fee_statement.storage_fee_octas,
                             result->fee_statement.storage_fee_refund_octas};
    assert_int_equal(call->success, result->success);
    assert_int_equal(call->gas.execution, ran.execution);
    assert_int_equal(call->gas.io, ran.io);
    assert_memory_equal(&call->gas, &ran, sizeof ran);
    mg_result_free(result);
    mg_transaction_free(transaction);
}

static mg_chain *chain_with_shop(const char *published) {
    mg_chain *chain = test_chain(NULL, NULL);
    test_commit(chain, test_publication(published));
    test_fund(chain, "0xb0b", TEST_APT);
    test_commit(chain, test_transfer("0xb0b", "0xb0b", 1)); /* which makes its account */
    return chain;
}

/* These calls create, grow and delete slots, among them a resource group, and the last aborts. */
static void a_priced_call_costs_what_its_transaction_does(void **state) {
    (void)state;
    const char *published = test_example("shop/published");
    mg_test_options options = {.published = test_open_package(published)};
    mg_test_report *report = report_of(test_example("shop"), options);
    for (const mg_test *test = report->tests; test < report->tests + report->test_count; test++) {
        mg_chain *chain = chain_with_shop(published);
        assert_int_equal(test->call_count, 5);
        expect_as_run(chain, &test->calls[0], "0xa11ce", NULL);
        expect_as_run(chain, &test->calls[1], "0xa11ce", MG_LIST("u64:7", "u64:250", "u64:2"));
        expect_as_run(chain, &test->calls[2], "0xb0b", MG_LIST("u64:7"));
        expect_as_run(chain, &test->calls[3], "0xb0b", MG_LIST("u64:7"));
        expect_as_run(chain, &test->calls[4], "0xb0b", test->returned ? NULL : MG_LIST("u64:7"));
        mg_chain_close(chain);
    }
    const mg_test_call *calls = test_named(report, "buying_earns_points")->calls;
    assert_int_equal(calls[4].gas.storage_refund,
                     calls[2].gas.storage_fee + calls[3].gas.storage_fee);
    mg_test_report_free(report);
    mg_package_free(options.published);
}

/* --- Builds made by hand --- */

static const char *build_of(const char *source, const char *const *modules) {
    const char *folder = test_folder();
    test_write_text(test_path(folder, "BuildInfo.yaml"),
                    "compiled_package_info:\n  package_name: P\n  build_flags:\n"
                    "    test_mode: true\n");
    test_write_text(test_path(folder, "sources/m.move"), source);
    test_write(test_path(folder, "bytecode_modules/m.mv"), assemble(modules[0]));
    for (size_t i = 1; modules[i]; i++)
        test_write(test_format("%s/bytecode_modules/dependencies/D/d%zu.mv", folder, i),
                   assemble(modules[i]));
    return folder;
}

static void expect_outcome(const char *members, const char *const *modules, mg_test_outcome outcome,
                           const char *message) {
    mg_test_report *report =
        report_of(build_of(test_format("module 0x42::m { %s fun t() {} }", members), modules),
                  (mg_test_options){0});
    assert_int_equal(report->test_count, 1);
    if (report->tests->outcome != outcome)
        FAIL("its outcome is %d: %s", report->tests->outcome, report->tests->message);
    assert_contains(report->tests->message, message);
    mg_test_report_free(report);
}

static void the_context_is_that_of_the_aptos_cli(void **state) {
    (void)state;
    expect_outcome("#[test]",
                   MG_LIST("module 0x42::m const ONE: vector<u8> = x\"01\"\n"
                           "use fun 0x1::type_info::chain_id(): u8\n"
                           "use fun 0x1::transaction_context::get_transaction_hash(): vector<u8>\n"
                           "use fun 0x1::transaction_context::get_script_hash(): vector<u8>\n"
                           "fun t() { call chain_id; ld_u8 4; eq; br_false no\n"
                           "call get_transaction_hash; ld_const ONE; eq; br_false no\n"
                           "call get_script_hash; ld_const ONE; eq; br_false no; ret\n"
                           "no: ld_u64 1; abort }"),
                   MG_TEST_PASSED, "");
}

static void a_native_that_cannot_run_is_no_expected_failure(void **state) {
    (void)state;
    expect_outcome("#[test, expected_failure]",
                   MG_LIST("module 0x42::m use fun 0x1::k::odd() fun t() { call odd; ret }",
                           "module 0x1::k public native fun odd()"),
                   MG_TEST_UNSUPPORTED, "::k::odd");
}

static uint64_t failures_in_sum(const mg_test_report *report, bool of_calls) {
    mg_gaslog *sum = mg_test_report_merge(report, of_calls, NULL);
    require(sum);
    uint64_t failures = sum->failures;
    mg_gaslog_free(sum);
    return failures;
}

static void an_expected_failure_is_no_failure_in_the_sums(void **state) {
    (void)state;
    mg_test_report *report = verdicts((mg_test_options){.profile = true});
    assert_int_equal(failures_in_sum(report, false), report->failed);
    mg_test_report_free(report);
    report = report_of(test_source_path("examples/move/shop"), (mg_test_options){.profile = true});
    size_t stopped = 0;
    for (size_t i = 0; i < report->test_count; i++)
        stopped += !report->tests[i].returned;
    assert_true(stopped > 0);
    assert_int_equal(failures_in_sum(report, false), 0);
    assert_int_equal(failures_in_sum(report, true), 0);
    mg_test_report_free(report);
}

static void the_sum_of_the_tests_keeps_each_functions_figures(void **state) {
    (void)state;
    mg_test_report *report =
        report_of(test_source_path("examples/move/shop"), (mg_test_options){.profile = true});
    mg_gaslog *sum = mg_test_report_merge(report, false, NULL);
    require(sum && report->function_count > 1);
    mg_spread gas;
    for (size_t i = 0; i < report->function_count; i++) {
        assert_true(mg_test_function_gas(sum, report->functions[i].name, &gas));
        assert_memory_equal(&gas, &report->functions[i].gas, sizeof gas);
    }
    assert_false(mg_test_function_gas(sum, "shop::absent", &gas));
    mg_gaslog_free(sum);
    mg_test_report_free(report);
}

static void a_locked_module_is_blamed_as_the_aptos_cli_does(void **state) {
    (void)state;
    const char *through_a_closure[] = {
        "module 0x42::m use fun 0x42::a::pass(||() has drop) fun idle() { ret }\n"
        "module_lock fun t() { pack_closure idle 0; call pass; ret }",
        "module 0x42::a use fun 0x42::b::run(||() has drop)\n"
        "public fun pass(f: ||() has drop) { move_loc f; call run; ret }",
        "module 0x42::b public fun run(f: ||() has drop) { move_loc f; call_closure <||()>; ret }",
        NULL};
    expect_outcome("#[test, expected_failure(major_status = 4037, location = 0x42::a)]",
                   through_a_closure, MG_TEST_PASSED, "");
    const char *through_a_native[] = {
        "module 0x42::m use fun 0x42::a::pass() public fun target<T>(x: T): u64 { ld_u64 0; abort "
        "}\n"
        "fun t() { call pass; ret }",
        "module 0x42::a use struct 0x1::function_info::FunctionInfo has copy, drop, store\n"
        "use struct 0x1::string::String has copy, drop, store\n"
        "use fun 0x1::string::utf8(vector<u8>): String\n"
        "use fun 0x1::function_info::new_function_info_from_address(address, String, String): "
        "FunctionInfo\n"
        "use fun 0x1::dispatchable_fungible_asset::dispatchable_derived_balance<T>(T, "
        "&FunctionInfo): "
        "u64\n"
        "const AT: address = @0x42 const M: vector<u8> = \"m\" const F: vector<u8> = \"target\"\n"
        "public fun pass() { let info: FunctionInfo\n"
        "ld_const AT; ld_const M; call utf8; ld_const F; call utf8\n"
        "call new_function_info_from_address; st_loc info\n"
        "ld_u8 0; imm_borrow_loc info; call dispatchable_derived_balance<u8>; pop; ret }",
        "module 0x1::dispatchable_fungible_asset\n"
        "use struct 0x1::function_info::FunctionInfo has copy, drop, store\n"
        "public native fun dispatchable_derived_balance<T>(T, &FunctionInfo): u64",
        NULL};
    expect_outcome("#[test, expected_failure(major_status = 4037, "
                   "location = 0x1::dispatchable_fungible_asset)]",
                   through_a_native, MG_TEST_PASSED, "");
}

static void what_cannot_be_worked_out_is_unsupported(void **state) {
    (void)state;
    const char *const *module = MG_LIST("module 0x42::m fun t() { ld_u64 1; abort }");
    static const char *const constants[] = {"const E: u64 = E;", "const E: u64 = 1 / 0;",
                                            "const E: u64 = f(1);", "const E: u64 = 1 << 64;", ""};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        expect_outcome(test_format("%s #[test, expected_failure(abort_code = E)]", constants[i]),
                       module, MG_TEST_UNSUPPORTED, "#[expected_failure]");
    buffer deep = {0};
    for (size_t i = 0; i < 20000; i++)
        buffer_byte(&deep, i < 10000 ? '(' : ')');
    expect_outcome(test_format("#[test, expected_failure(abort_code = %s)]", buffer_string(&deep)),
                   module, MG_TEST_UNSUPPORTED, "#[expected_failure]");
    buffer_free(&deep);
}

static void calls_past_the_limit_are_counted(void **state) {
    (void)state;
    const char *folder = build_of(
        "module 0x42::m { entry fun e() {} #[test] fun t() {} }",
        MG_LIST("module 0x42::m entry fun e() { ret } fun t() { let n: u64 ld_u64 0; st_loc n\n"
                "again: call e; copy_loc n; ld_u64 1; add; st_loc n\n"
                "copy_loc n; ld_u64 1003; lt; br_true again; ret }"));
    mg_test_report *report = report_of(folder, (mg_test_options){0});
    assert_int_equal(report->tests->call_count, MG_MAX_PRICED_CALLS);
    assert_int_equal(report->tests->calls_past_limit, 3);
    assert_int_equal(report->functions->gas.count, 1003);
    mg_test_report_free(report);
}

/* A build's copy of a source is a file like any other, and may be damaged. */
static void a_damaged_source_gives_a_report_or_an_error(void **state) {
    (void)state;
    static const char marks[] = "#[](){}=,;:@\"/* 0";
    const char *text = test_read_text(test_source_path("tests/packages/verdicts/tests/forms.move"));
    const char *folder = build_of("", MG_LIST("module 0xcafe::forms"));
    mg_error error;
    mg_test_options options = {.state = mg_state_open_builtin(&error), .threads = 1};
    test_random random = {6};
    for (int round = 0; round < 200; round++) {
        size_t size = 1 + test_random_below(&random, strlen(text));
        char *damaged = (char *)test_copy(text, size);
        for (int i = 0; i < 20; i++)
            damaged[test_random_below(&random, size)] =
                marks[test_random_below(&random, strlen(marks))];
        test_write_text(test_path(folder, "sources/m.move"), damaged);
        mg_package *package = test_open_package(folder);
        mg_test_report *report = mg_test_package(package, &options, &error);
        if (report)
            assert_int_equal(report->unsupported, report->test_count);
        else
            assert_contains(error.message, "run `aptos move test` again");
        mg_test_report_free(report);
        mg_package_free(package);
    }
    mg_state_close(options.state);
}

static void measuring_refuses_what_would_pass_a_budget_wrongly(void **state) {
    (void)state;
    mg_error error;
    mg_chain *chain = test_chain(NULL, NULL);
    const char *play = "0xa11ce::leaderboard::play";
    assert_ok(mg_chain_publish(chain, test_example("leaderboard"), &error), error);
    assert_null(mg_chain_measure(chain, "0xa11ce", play, NULL, MG_LIST("u64:0"), &error));
    assert_contains(error.message, "ENO_ROUNDS");
    mg_gaslog *log = mg_chain_measure(chain, "0xa11ce", play, NULL, MG_LIST("u64:3"), &error);
    assert_ok(log, error);
    assert_in_range(mg_gaslog_function_gas(log, "score", &error), 1,
                    mg_gaslog_function_gas(log, "play", &error) - 1);
    assert_int_equal(mg_gaslog_function_gas(log, "scores", &error), UINT64_MAX);
    assert_int_equal(mg_gaslog_function_gas(log, "leaderboard", &error), UINT64_MAX);
    assert_contains(error.message, "matches both");
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_test_ends_as_its_name_says),
        cmocka_unit_test(threads_and_profiling_change_no_figure),
        cmocka_unit_test(a_function_s_figures_are_those_of_its_calls),
        cmocka_unit_test(only_outermost_calls_of_the_package_s_own_are_priced),
        cmocka_unit_test(a_priced_call_costs_what_its_transaction_does),
        cmocka_unit_test(the_context_is_that_of_the_aptos_cli),
        cmocka_unit_test(a_native_that_cannot_run_is_no_expected_failure),
        cmocka_unit_test(an_expected_failure_is_no_failure_in_the_sums),
        cmocka_unit_test(the_sum_of_the_tests_keeps_each_functions_figures),
        cmocka_unit_test(a_locked_module_is_blamed_as_the_aptos_cli_does),
        cmocka_unit_test(what_cannot_be_worked_out_is_unsupported),
        cmocka_unit_test(calls_past_the_limit_are_counted),
        cmocka_unit_test(a_damaged_source_gives_a_report_or_an_error),
        cmocka_unit_test(measuring_refuses_what_would_pass_a_budget_wrongly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
