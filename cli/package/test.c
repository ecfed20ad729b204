#include "base/file.h"
#include "cli/batch/gate.h"
#include "cli/package/compile.h"
#include "cli/report/display.h"
#include "cli/state/workspace.h"
#include "cli/transact/annotate.h"
#include "cli/transact/profiling.h"

#include <movegas/test.h>

#include <unistd.h>

/* --- Running --- */

/* The Aptos CLI builds tests only in order to run them: a filter that matches none stops it there.
 */
static mg_package *open_test_build(invocation *cli) {
    const char *folder = package_folder(cli);
    const char *manifest = arena_format(&cli->pool, "%s/Move.toml", folder);
    if (manifest && file_exists(manifest) && find_compiler(cli)) {
        print_note(cli, "The Aptos CLI only builds the tests, so it will report none as run.");
        if (!run_compiler(cli, MG_LIST("test", "--package-dir", folder, "--filter", "@none"), NULL))
            return NULL;
    }
    mg_package *package = open_built_package(cli, folder);
    if (!package && cli->error.code == MG_ERROR_NOT_FOUND && manifest && file_exists(manifest))
        error_fill(&cli->error, MG_ERROR_NOT_FOUND,
                   "%s has no test build: run `aptos move test` there, which leaves one", folder);
    return package;
}

/* As under the Aptos CLI, a profile's fullnode has no part in a test unless it is asked for. */
static bool open_state(invocation *cli, workspace *work) {
    static const char *const choices[] = {"--genesis", "--session", "--url",
                                          "--network", "--profile", "--ledger-version"};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (option_given(cli, choices[i]))
            return workspace_open_state(cli, work);
    return true;
}

static mg_test_report *run_tests(invocation *cli, mg_package *package) {
    const char *published = option_text(cli, "--published-build");
    mg_chain_options chain_options;
    mg_test_options options = {
        .chain_options = &chain_options,
        .filter = option_text(cli, "--filter"),
        .threads = (unsigned)option_number(cli, "--threads", 0),
        .max_gas = option_number(cli, "--max-gas", 0),
        .profile = option_given(cli, "--profile-gas") || option_given(cli, "--baseline"),
        .published = published ? mg_package_open(published, &cli->error) : NULL};
    workspace work = {0};
    mg_test_report *report = NULL;
    if ((!published || (options.published && note_stale_build(cli, options.published))) &&
        chain_options_of(cli, &chain_options) && open_state(cli, &work)) {
        options.state = work.state;
        report = mg_test_package(package, &options, &cli->error);
    }
    workspace_close(&work);
    mg_package_free(options.published);
    return report;
}

/* --- Showing --- */

static bool show(invocation *cli, const mg_test_report *report) {
    mg_render_options options;
    mg_output terminal = output_to_stream(stderr);
    if (!render_options_of(cli, STDERR_FILENO, &options))
        return false;
    mg_render_tests(report, MG_FORMAT_TEXT, &options, &terminal, NULL);
    print_note(cli, "Framework: %s", report->framework);
    display shown;
    return !option_given(cli, "--output") ||
           (display_open(cli, &shown) &&
            mg_render_tests(report, shown.format, &shown.options, &shown.output, &cli->error));
}

/* Saves the sum of the tests' logs, or that of their calls', in a folder of its own. */
static json_t *save_sum(invocation *cli, const mg_test_report *report, bool of_calls,
                        json_t *saved) {
    const char *name = of_calls ? "transactions" : "tests";
    const char *folder = arena_format(&cli->pool, "%s/%s", output_folder(cli), name);
    mg_gaslog *sum = saved && (folder || error_memory(&cli->error))
                         ? mg_test_report_merge(report, of_calls, &cli->error)
                         : NULL;
    json_t *paths = NULL;
    if (sum && sum->transactions == 0)
        paths = json_null();
    else if (sum && add_labels(cli, sum))
        paths = profiling_write(cli, sum, folder);
    mg_gaslog_free(sum);
    return json_with(saved, name, paths);
}

static json_t *summarize(invocation *cli, const mg_test_report *report) {
    json_t *failures = json_array();
    for (const mg_test *test = report->tests; test < report->tests + report->test_count; test++)
        if (test->outcome == MG_TEST_FAILED)
            failures = json_append(failures, json_text(test->name));
    json_t *out = json_with(json_object(), "passed", json_amount(report->passed));
    out = json_with(out, "failed", json_amount(report->failed));
    out = json_with(out, "unsupported", json_amount(report->unsupported));
    out = json_with(out, "failures", failures);
    out = json_with(out, "framework", json_text(report->framework));
    out = json_with(out, "assumptions", json_texts(report->assumptions, report->assumption_count));
    if (option_given(cli, "--profile-gas"))
        out = json_with(out, "gas_report",
                        save_sum(cli, report, true, save_sum(cli, report, false, json_object())));
    return out;
}

/* --- The gate --- */

static mg_junit_case *list_outcomes(invocation *cli, const mg_test_report *report) {
    static const mg_junit_verdict verdicts[] = {[MG_TEST_PASSED] = MG_JUNIT_PASSED,
                                                [MG_TEST_FAILED] = MG_JUNIT_FAILED,
                                                [MG_TEST_UNSUPPORTED] = MG_JUNIT_SKIPPED};
    mg_junit_case *cases = arena_new(&cli->pool, mg_junit_case, report->test_count);
    for (size_t i = 0; cases && i < report->test_count; i++) {
        const mg_test *test = &report->tests[i];
        cases[i] = (mg_junit_case){.group = test->module,
                                   .name = test->function,
                                   .verdict = verdicts[test->outcome],
                                   .message = test->message,
                                   .gas = test->gas.execution + test->gas.io};
    }
    return cases;
}

static bool finish(invocation *cli, const mg_test_report *report) {
    bool is_gated = option_given(cli, "--baseline");
    mg_baseline *now = is_gated ? mg_test_report_baseline(report, &cli->error) : NULL;
    gate_input input = {.suite = report->package,
                        .now = now,
                        .incomplete = report->failed > 0              ? "tests failed"
                                      : option_given(cli, "--filter") ? "--filter leaves tests out"
                                                                      : NULL,
                        .outcomes = list_outcomes(cli, report),
                        .outcome_count = report->test_count,
                        .stale = stale_build(cli),
                        .filter = option_text(cli, "--filter")};
    json_t *result = (now || !is_gated) && input.outcomes ? summarize(cli, report) : NULL;
    if (result)
        result = gate_finish(cli, &input, result);
    mg_baseline_free(now);
    cli->failed |= report->failed > 0;
    return result ? print_result(cli, result)
                  : cli->error.code == MG_OK && error_memory(&cli->error);
}

static bool run(invocation *cli) {
    mg_render_options checked;
    mg_package *package =
        gate_prepare(cli) && render_options_of(cli, -1, &checked) ? open_test_build(cli) : NULL;
    mg_test_report *report = package ? run_tests(cli, package) : NULL;
    mg_package_free(package);
    bool ok = report && show(cli, report) && finish(cli, report);
    mg_test_report_free(report);
    return ok;
}

const command command_test = {
    .name = "test",
    .summary = "Run a package's unit tests at the chain's prices",
    .details = "It reads the build that `aptos move test` leaves, and makes it first if the Aptos "
               "CLI is installed. Each call of an entry function is also priced as a transaction "
               "of its own. A test that fails, or a failed gate, exits with 1.\n"
               "The state gives only the prices, the feature flags and modules that the build "
               "lacks. It is the built-in chain's unless a flag names another.",
    .options = OPTIONS(
        PACKAGE_DIR_OPTION,
        {"--filter", "TEXT", "Run only the tests whose MODULE::FUNCTION contains this",
         .alias = "-f"},
        {"--threads", "N", "Tests to run at once; by default one for each processor",
         .traits = OPTION_NUMBER, .alias = "-j", .max = MG_MAX_TEST_THREADS},
        {"--max-gas", "N", "The most gas that a test may use (2,000,000)", .traits = OPTION_NUMBER},
        {"--published-build", "DIR",
         "An ordinary build of the package, whose smaller modules the transactions then load"},
        {"--output", "FILE", "Also write the tables here: as JSON, Markdown or text, by its ending",
         .alias = "-o"},
        {"--profile-gas", NULL, "Write the graphs of the tests, and those of their transactions"},
        {"--output-dir", "DIR", "Where those files go (gas-profiling)"},
        {"--ignore-compile-warnings", .traits = OPTION_IGNORED},
        {"--instructions", "N", .traits = OPTION_IGNORED, .alias = "-i"},
        {"--fail-fast", .traits = OPTION_IGNORED},
        {"--coverage", NULL, "use the Aptos CLI for coverage", .traits = OPTION_REFUSED},
        {"--dump", NULL, "use the Aptos CLI to see a failed test's state",
         .traits = OPTION_REFUSED}),
    .groups = GROUPS(&gate_options, &compiler_options, &state_options, &node_options,
                     &what_if_options, &naming_options),
    .examples = EXAMPLES("test --package-dir shop", "test --filter buy --profile-gas",
                         "test --baseline gas.baseline --tolerance 1% --junit junit.xml"),
    .run = run,
};
