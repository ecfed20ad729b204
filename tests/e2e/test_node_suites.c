/* The suites of examples/node, on the real SDKs and against their baselines. They use the SDKs'
 * default ports, which is why both are in this one program. examples/node/install.sh installs what
 * they need. */
#include "tests/support/program.h"

static void run_suite(const char *tool, const char *baseline, const char *const *words) {
    const char *folder = test_source_path("examples/node");
    if (!test_exists(test_path(folder, tool)))
        test_skip("%s is not installed: run examples/node/install.sh", tool);
    const char *report = test_folder();
    test_run run = run_command(&(test_command){
        .arguments = WORDS(test_program(), "node", "--output-dir", report, "--baseline", baseline,
                           "--require-baseline", "--", test_path(folder, tool), words[0], words[1]),
        .folder = folder,
        .environment = WORDS("PYTHONDONTWRITEBYTECODE=1", "NO_PROXY=127.0.0.1")});
    assert_status(run, 0);
    assert_true(json_number_at(run.json, "Result.transactions") >= 9);
    assert_contains(test_read_text(test_path(report, "batch.html")), "guestbook.move");
}

static void the_typescript_suite_passes(void **state) {
    (void)state;
    run_suite("node_modules/.bin/vitest", "vitest.baseline", WORDS("run", "--testTimeout=60000"));
}

static void the_python_suite_passes(void **state) {
    (void)state;
    run_suite(".venv/bin/pytest", "pytest.baseline", WORDS("-pno:cacheprovider", "tests"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_typescript_suite_passes),
        cmocka_unit_test(the_python_suite_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
