/* movegas scenario: its files, comparisons, the gate, sessions and Ctrl-C. */
#include "tests/e2e/commands.h"

#include <movegas/growth.h>

static const char *allowlist(const char *name) {
    return test_path(test_source_path("examples/move/allowlist"), name);
}

#define QUICK "--no-compile", "--builtin", "--budget", "0"
#define ALLOWLIST "scenario", allowlist("allowlist.yaml"), "--size", "n=10,30,100"

static void the_measured_steps_are_a_batch_that_reports_redraw(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, ALLOWLIST, QUICK, "--save-session", "chain");
    assert_status(run, 0);
    assert_int_equal(json_number_at(run.json, "Result.transactions"), 103);
    assert_string_equal(json_text_at(run.json, "Result.measures.1.label"), "check");
    assert_contains(run.err, "`add` is estimated to fail from n = 32,76");
    assert_contains(test_read_text(report_file(folder, run, "growth_svg")), "check: linear");

    const char *log = report_file(folder, run, "gaslog");
    const char *page = test_read_text(report_file(folder, run, "html"));
    assert_contains(page, "Cost of check against size");
    assert_contains(run_movegas(folder, "report", log, "--format", "html").out, "check: linear");
    assert_contains(run_movegas(folder, "report", log, "--format", "markdown").out, "# Growth");
    assert_contains(run_movegas(folder, "top", log, "--by", "line").out, "allowlist.move:19");

    const char *owner = json_text_at(run.json, "Result.addresses.example");
    assert_status(run_movegas(folder, "run", "--session", "chain", "--strict", "--function-id",
                              test_format("%s::allowlist::add", owner), "--args", "address:0xb0b"),
                  0);
    assert_error(run_movegas(folder, ALLOWLIST, QUICK, "--save-session", "chain"), 1,
                 "holds a session already");
    assert_error(run_movegas(folder, ALLOWLIST, "--size", "m=1"), 2, "did you mean 'n'?");
    assert_error(run_movegas(folder, ALLOWLIST, "--compare", "Alowlist=."), 1,
                 "did you mean 'Allowlist'?");
}

static void a_scenario_that_measures_nothing_says_so(void **state) {
    (void)state;
    const char *folder = test_folder();
    const char *step = "steps:\n  - run: 0x1::aptos_account::transfer\n    args: [0xb0b, 1]\n";
    test_write_text(test_path(folder, "plain.yaml"), step);
    test_write_text(test_path(folder, "measured.yaml"), test_format("%s    measure: pay\n", step));
    test_run run = run_movegas(folder, "scenario", "plain.yaml", QUICK);
    assert_status(run, 0);
    assert_contains(run.err, "No step was measured");
    run = run_movegas(folder, "scenario", "measured.yaml", QUICK);
    assert_status(run, 0);
    assert_lacks(run.err, "No step was measured");
}

static void a_new_page_does_not_bring_the_estimate_nearer(void **state) {
    (void)state;
    static const char *const SIZES[] = {"n=10,30,100,300", "n=30,120,130", "n=60,250,260"};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        test_run run = run_movegas(test_folder(), ALLOWLIST, QUICK, "--size", SIZES[i]);
        assert_in_range(json_number_at(run.json, "Result.growth.0.limit.size"), 32000, 33000);
    }
}

static uint64_t gas_of_check(test_run run, const char *design, size_t size_index) {
    return json_number_at(
        run.json, test_format("Result.%smeasures.%zu.internal_gas", design, 2 * size_index + 1));
}

static void a_crossing_is_where_running_both_designs_puts_it(void **state) {
    (void)state;
    const char *folder = test_folder();
    const char *table = test_format("Allowlist=%s", allowlist("table"));
    test_run run =
        run_movegas(folder, ALLOWLIST, "--no-compile", "--budget", "2", "--compare", table);
    assert_status(run, 0);
    assert_string_equal(json_text_at(run.json, "Result.compare.0.growth.1.class"), "constant");
    assert_true(json_is_true(json_at(run.json, "Result.crossings.0.at_every_size")));
    assert_string_equal(json_text_at(run.json, "Result.crossings.1.cheaper"), "table");
    assert_true(json_is_true(json_at(run.json, "Result.crossings.1.verified")));
    assert_status(run_movegas(folder, "diff", report_file(folder, run, "gaslog"),
                              json_text_at(run.json, "Result.compare.0.gaslog")),
                  0);

    unsigned size = (unsigned)json_number_at(run.json, "Result.crossings.1.size");
    run = run_movegas(folder, ALLOWLIST, QUICK, "--compare", table, "--size",
                      test_format("n=%u,%u", size - 1, size));
    assert_true(gas_of_check(run, "", 0) <= gas_of_check(run, "compare.0.", 0));
    assert_true(gas_of_check(run, "", 1) > gas_of_check(run, "compare.0.", 1));
}

static const char *write_scenario(const char *folder, const char *design, const char *label) {
    return test_write_text(
        test_path(folder, "s.yaml"),
        test_format("sizes: {n: [10, 30, 100]}\nsteps:\n- publish: '%s'\n"
                    "- {repeat: $n, steps: [{run: example::allowlist::add, args: [0x$i]}]}\n"
                    "- {run: example::allowlist::check, args: [0x$(n - 1)], measure: \"%s\"}\n",
                    allowlist(design), label));
}

static void the_gate_fails_on_a_worse_class_or_an_early_limit(void **state) {
    (void)state;
    const char *folder = test_folder();
#define GATED "scenario", "s.yaml", QUICK, "--baseline", "gas.baseline", "--tolerance", "1000%"
    write_scenario(folder, "table", "check");
    assert_status(run_movegas(folder, GATED), 0);
    assert_status(run_movegas(folder, GATED, "--max-class", "constant", "--fail-below", "1000000"),
                  0);

    write_scenario(folder, "vector", "check");
    test_run run = run_movegas(folder, GATED);
    assert_status(run, 1);
    assert_string_equal(json_text_at(run.json, "Result.baseline.verdict"), "failed");
    assert_string_equal(
        json_text_at(run.json, "Result.failed_checks.0.message"),
        "the class of `check` is linear at allowlist.move:19, and in the baseline it is constant");
    assert_status(run_movegas(folder, "scenario", "s.yaml", QUICK, "--fail-below", "30000"), 0);
    run = run_movegas(folder, "scenario", "s.yaml", QUICK, "--fail-below", "40000");
    assert_status(run, 1);
    assert_contains(run.err, "and --fail-below is 40000");
}

static void a_label_stays_text(void **state) {
    (void)state;
    const char *folder = test_folder();
    write_scenario(folder, "vector", "<i>\\e[2J\\\"&");
    test_run run = run_movegas(folder, "scenario", "s.yaml", QUICK);
    assert_status(run, 0);
    assert_lacks(run.err, "\x1b");
    assert_lacks(test_read_text(report_file(folder, run, "growth_svg")), "<i>");
    assert_lacks(test_read_text(report_file(folder, run, "html")), "<i>\\");
}

/* The rows' file gets its first bytes only once the last size has filled its buffer. */
static void ctrl_c_keeps_the_sizes_that_finished(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write_text(test_path(folder, "s.yaml"),
                    "sizes: {n: [1, 2, 1e7]}\nsteps:\n- repeat: $n\n  steps:\n"
                    "  - {run: 0x1::aptos_account::transfer, args: [0xb0b, 1], measure: pay}\n");
    const char *script = "(until [ -s out/batch.rows.jsonl ] || ! kill -0 $$; do sleep 0.05; done; "
                         "kill -INT $$) >/dev/null 2>&1 & "
                         "exec \"$0\" scenario s.yaml --builtin --output-dir out";
    test_run run = run_tool(folder, "/bin/sh", "-c", script, test_program());
    assert_status(run, 130);
    assert_true(json_is_false(json_at(run.json, "Result.complete")));
    assert_int_equal(json_array_size(json_at(run.json, "Result.measures")), 2);
    assert_contains(test_read_text(test_path(folder, "out/batch.html")), "was interrupted");
}

/* Never write that file anew: a new version of the format adds one. */
static void the_first_stored_growth_still_reads(void **state) {
    (void)state;
    mg_error error;
    mg_gaslog *log = mg_gaslog_read(test_source_path("tests/formats/log-1.gaslog"), &error);
    assert_ok(log, error);
    assert_false(mg_gaslog_has_growth(log));
    mg_bytes stored = test_read(test_source_path("tests/formats/growth-1.json"));
    mg_growth *growth =
        mg_gaslog_attach(log, "growth", stored, &error) ? mg_growth_read(log, &error) : NULL;
    assert_ok(growth, error);
    assert_int_equal(growth->step_count, 4);
    assert_int_equal(growth->steps[1]->points[2].size, 100);
    assert_string_equal(growth->steps[0]->limit->place, "allowlist.move:15");
    assert_string_equal(growth->crossings[1].cheaper, "table");
    mg_growth_class found;
    assert_true(mg_growth_of_function(growth, growth->steps[3]->function, &found));
    assert_int_equal(found, MG_GROWTH_LINEAR);
    mg_growth_free(growth);

    assert_ok(mg_gaslog_attach(log, "growth", text_bytes("{\"version\": 2}"), &error), error);
    assert_null(mg_growth_read(log, &error));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    mg_gaslog_free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_measured_steps_are_a_batch_that_reports_redraw),
        cmocka_unit_test(a_scenario_that_measures_nothing_says_so),
        cmocka_unit_test(a_new_page_does_not_bring_the_estimate_nearer),
        cmocka_unit_test(a_crossing_is_where_running_both_designs_puts_it),
        cmocka_unit_test(the_gate_fails_on_a_worse_class_or_an_early_limit),
        cmocka_unit_test(a_label_stays_text),
        cmocka_unit_test(ctrl_c_keeps_the_sizes_that_finished),
        cmocka_unit_test(the_first_stored_growth_still_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
