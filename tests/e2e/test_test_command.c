/* `movegas test`, its gate, and the guide to using them in CI. */
#include "tests/e2e/commands.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#define SHOP "--no-compile", "--package-dir", test_source_path("examples/move/shop")
#define CHANGED_SHOP "--no-compile", "--package-dir", test_source_path("examples/move/shop_changed")
#define VERDICTS                                                                                   \
    "--no-compile", "--max-gas", "1000", "--package-dir",                                          \
        test_source_path("tests/packages/verdicts")

static void failures_exit_with_1_and_reach_every_output(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run =
        run_movegas(folder, "move", "test", VERDICTS, "--junit", "out/junit.xml", "-o", "t.md");
    assert_status(run, 1);
    assert_int_equal(json_number_at(run.json, "Result.passed"), 22);
    assert_string_equal(json_text_at(run.json, "Result.failures.2"), "forms::fails_by_aborting");
    assert_contains(run.err, "22 passed, 10 failed, 0 unsupported");
    assert_contains(test_read_text(test_path(folder, "t.md")), "| calls | min | median | mean |");
    assert_contains(test_read_text(test_path(folder, "out/junit.xml")), "failures=\"10\"");
    assert_status(run_movegas(folder, "test", VERDICTS, "--filter", "::passes"), 0);
}

static void one_more_instruction_fails_the_gate_at_its_line(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, "test", SHOP, "--baseline", "gas.txt");
    assert_string_equal(json_text_at(run.json, "Result.baseline.verdict"), "written");
    assert_status(run_movegas(folder, "test", SHOP, "--baseline", "gas.txt"), 0);

    run = run_movegas(folder, "test", CHANGED_SHOP, "--baseline", "gas.txt", "--junit", "j.xml");
    assert_status(run, 1);
    assert_int_equal(json_number_at(run.json, "Result.failed"), 0);
    const char *message = json_text_at(run.json, "Result.baseline.failed.0.message");
    assert_contains(message, "shop::buy, at shop.move:51: assert!(!(stocked.left == 0)");
    assert_contains(run.err, "+11,760"); /* a `not` in each of two calls: 0.01 gas in all */
    assert_contains(test_read_text(test_path(folder, "j.xml")), "shop.move:51");

    assert_status(
        run_movegas(folder, "test", CHANGED_SHOP, "--baseline", "gas.txt", "--tolerance", "0.2%"),
        0);
    run = run_movegas(folder, "test", SHOP, "--baseline", "gas.txt", "-f", "runs_out");
    assert_status(run, 0);
    assert_null(json_at(run.json, "Result.baseline.removed.0"));
}

static void a_baseline_is_not_lost_or_made_up(void **state) {
    (void)state;
    const char *folder = test_folder();
    const char *path = test_write_text(test_path(folder, "old"), "notes");
    test_run run = run_movegas(folder, "test", SHOP, "--baseline", "old");
    assert_error(run, 1, "old");
    run = run_movegas(folder, "test", VERDICTS, "--baseline", "old", "--update-baseline");
    assert_error(run, 1, "tests failed");
    run = run_movegas(folder, "test", SHOP, "--baseline", "old", "--update-baseline", "-f", "buy");
    assert_error(run, 1, "--filter");
    assert_string_equal(test_read_text(path), "notes");
    run = run_movegas(folder, "test", SHOP, "--baseline", "new", "--require-baseline");
    assert_error(run, 1, "new");
    run = run_movegas(folder, "test", SHOP, "--baseline", "new", "--tolerance", "much");
    assert_error(run, 2, "much");
    assert_int_equal(test_count_entries(folder), 1);
}

static void tests_and_their_transactions_are_profiled_apart(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, "test", SHOP, "--profile-gas");
    assert_status(run, 0);
    assert_contains(test_read_text(report_file(folder, run, "tests.exec_io_svg")), "shop_tests");
    assert_lacks(test_read_text(report_file(folder, run, "transactions.exec_io_svg")),
                 "shop_tests");
    const char *log = report_file(folder, run, "transactions.gaslog");
    assert_contains(run_movegas(folder, "list", log, "shop::buy").out, "stocked.left != 0");
}

static void a_missing_test_build_is_made_or_named(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, "test", "--no-compile", "--package-dir", hello_package());
    assert_error(run, 1, "without its tests: run `aptos move test`");
    test_write_text(test_path(folder, "Move.toml"), "[package]\nname = \"Shop\"\n");
    run = run_movegas(folder, "test", "--no-compile");
    assert_error(run, 1, "no test build: run `aptos move test`");

    const char *script = "#!/bin/sh\necho \"$@\" >called\ncp -R \"$SHOP/build\" .\n";
    require(chmod(test_write_text(test_path(folder, "bin/aptos"), script), 0700) == 0);
    run = run_command(&(test_command){
        .arguments = WORDS(test_program(), "test", "--skip-fetch-latest-git-deps"),
        .folder = folder,
        .environment = WORDS(test_format("PATH=%s/bin:/bin:/usr/bin", folder),
                             test_format("SHOP=%s", test_source_path("examples/move/shop")))});
    assert_status(run, 0);
    assert_string_equal(test_read_text(test_path(folder, "called")),
                        "move test --package-dir . --filter @none --skip-fetch-latest-git-deps\n");
    assert_contains(run.err, "it will report none as run");
}

static void the_package_is_found_from_a_folder_inside_it(void **state) {
    (void)state;
    const char *inside = test_source_path("examples/move/shop/sources");
    test_run run = run_movegas(inside, "test", "--no-compile");
    assert_status(run, 0);
    assert_contains(run.err, "buying_earns_points");
}

static void the_published_build_must_be_of_the_same_code(void **state) {
    (void)state;
    const char *published = test_source_path("examples/move/shop/published");
    test_run run = run_movegas(NULL, "test", SHOP, "--published-build", published);
    assert_status(run, 0);
    assert_lacks(run.out, "as built for tests");
    run = run_movegas(NULL, "test", CHANGED_SHOP, "--published-build", published);
    assert_error(run, 1, "is not an ordinary build of the sources");
}

static void verdicts_agree_with_another_test_runner(void **state) {
    (void)state;
    const char *builder = getenv("INITIA_BUILDER");
    struct utsname machine;
    if (!builder || uname(&machine) != 0)
        test_skip("INITIA_BUILDER does not name the unpacked @initia/builder.js");
    const char *folder = test_folder();
    assert_status(run_tool(folder, "cp", "-R", test_source_path("tests/packages/verdicts"), "p"),
                  0);
    test_run theirs = run_command(&(test_command){
        .arguments = WORDS(test_build_path("examples/move/tools/compile_package"),
                           test_format("%s/library/libcompiler.%s.so", builder, machine.machine),
                           test_path(folder, "p"), "6", "--run-tests"),
        .environment = WORDS("NO_COLOR=1")});

    /* On the very build that their run left. */
    run_movegas(folder, "test", "--no-compile", "--package-dir", "p", "--max-gas", "1000", "-o",
                "ours.json");
    json_t *ours = json_load_file(test_path(folder, "ours.json"), 0, NULL);
    size_t count = json_array_size(json_at(ours, "tests"));
    assert_contains(theirs.out, test_format("Total tests: %zu;", count));
    for (size_t i = 0; i < count; i++) {
        json_t *test = json_array_get(json_at(ours, "tests"), i);
        const char *line = test_format("[ PASS    ] 0xcafe::%s\n", json_text_at(test, "name"));
        check_contains(theirs.out, line, strcmp(json_text_at(test, "outcome"), "passed") == 0,
                       __FILE__, __LINE__);
    }
    json_decref(ours);
}

/* Runs the guide's shell blocks in turn. One that says so must fail, and every other must not. */
static void the_guide_leads_from_a_failing_job_to_a_passing_one(void **state) {
    (void)state;
    static const char start[] = "```sh\n";
    const char *folder = test_folder();
    assert_status(run_tool(folder, "ln", "-s", test_source_path("examples"), "examples"), 0);
    const char *program = test_format("#!/bin/sh\nexec '%s' \"$@\" %s\n", test_program(),
                                      "$([ \"$1\" != test ] || echo --no-compile)");
    require(chmod(test_write_text(test_path(folder, "bin/movegas"), program), 0700) == 0);
    buffer statuses = {0};
    const char *at = test_read_text(test_source_path("docs/ci.md"));
    while ((at = strstr(at, start))) {
        at += strlen(start);
        const char *block = test_copy(at, strcspn(at, "`"));
        test_run run = run_command(&(test_command){
            .arguments = WORDS("/bin/sh", "-ec", block),
            .folder = folder,
            .environment = WORDS(test_format("PATH=%s/bin:/bin:/usr/bin", folder))});
        assert_status(run, strstr(block, "# exits with 1") ? 1 : 0);
        buffer_format(&statuses, "%d", run.status);
    }
    assert_string_equal(buffer_string(&statuses), "000100");
    assert_contains(test_read_text(test_path(folder, "gas.md")), "!(stocked.left == 0)");
    buffer_free(&statuses);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failures_exit_with_1_and_reach_every_output),
        cmocka_unit_test(one_more_instruction_fails_the_gate_at_its_line),
        cmocka_unit_test(a_baseline_is_not_lost_or_made_up),
        cmocka_unit_test(tests_and_their_transactions_are_profiled_apart),
        cmocka_unit_test(a_missing_test_build_is_made_or_named),
        cmocka_unit_test(the_package_is_found_from_a_folder_inside_it),
        cmocka_unit_test(the_published_build_must_be_of_the_same_code),
        cmocka_unit_test(verdicts_agree_with_another_test_runner),
        cmocka_unit_test(the_guide_leads_from_a_failing_job_to_a_passing_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
