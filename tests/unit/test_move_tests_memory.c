/* Running unit tests while allocations fail. */
#include "tests/support/allocations.h"
#include "tests/support/packages.h"

#include <movegas/test.h>

static uint64_t fingerprint(const mg_test_report *report) {
    uint64_t sum = report->passed + report->function_count + report->assumption_count;
    for (const mg_test *test = report->tests; test < report->tests + report->test_count; test++) {
        sum += test->gas.execution + strlen(test->message);
        for (size_t i = 0; i < test->call_count; i++)
            sum += test->calls[i].gas.execution + test->calls[i].gas.storage_fee;
    }
    return sum;
}

static void fail_each(const char *folder, const char *filter) {
    mg_error error;
    mg_test_options options = {
        .state = mg_state_open_builtin(&error), .filter = filter, .threads = 1};
    mg_package *package = test_open_package(test_source_path(folder));
    mg_test_report *whole = mg_test_package(package, &options, &error);
    assert_ok(whole, error);
    bool has_failed = true;
    for (long turn = 0; has_failed; turn++) {
        test_allocations_left = turn;
        mg_test_report *report = mg_test_package(package, &options, &error);
        has_failed = test_allocations_left < 0;
        test_allocations_left = -1;
        if (report ? fingerprint(report) != fingerprint(whole) : error.code != MG_ERROR_MEMORY)
            FAIL("allocation %ld: %s", turn, report ? "another report" : error.message);
        mg_test_report_free(report);
    }
    mg_test_report_free(whole);
    mg_package_free(package);
    mg_state_close(options.state);
}

static void a_failed_allocation_is_an_error_and_never_another_report(void **state) {
    (void)state;
    fail_each("examples/move/shop", "buying");
    fail_each("tests/packages/verdicts", "fails_in_another");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_is_an_error_and_never_another_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
