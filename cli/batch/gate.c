#include "cli/batch/gate.h"

#include "base/file.h"
#include "cli/batch/gate_report.h"
#include "cli/package/compile.h"
#include "cli/report/display.h"

#include <sys/stat.h>

const option_group gate_options = {
    "Gate",
    OPTIONS({"--baseline", "FILE",
             "Fail if a case costs more than in this file, or ends otherwise; if there is none, "
             "write it"},
            {"--tolerance", "LIMIT",
             "How far a case may move (0): 500, 2%, storage=+-0, execution=-10%...",
             .traits = OPTION_REPEATS, .needs = "--baseline"},
            {"--update-baseline", NULL, "Write the baseline anew", .needs = "--baseline",
             .conflicts = "--require-baseline"},
            {"--require-baseline", NULL, "Fail if there is no baseline, as a CI job should",
             .needs = "--baseline"},
            {"--junit", "FILE", "Write the outcomes as JUnit XML"},
            {"--format", "text|markdown|json|gnu|sarif|github",
             "Print the gate's verdict so, in the place of the result", .traits = OPTION_CHOICE,
             .needs = "--baseline"},
            {"--summary", "FILE",
             "Write the verdict as Markdown for a pull request; $GITHUB_STEP_SUMMARY is added to",
             .needs = "--baseline"},
            {"--sarif", "FILE", "Write the verdict as SARIF", .needs = "--baseline"},
            {"--bmf", "FILE", "Write each case's cost in Bencher's metric format",
             .needs = "--baseline"},
            SOURCE_ROOT_OPTION),
};

/* --- Before the work --- */

static mg_limit *read_limits(invocation *cli, size_t *count) {
    const char **texts = option_list(cli, "--tolerance", count);
    mg_limit *limits = texts ? arena_new(&cli->pool, mg_limit, *count) : NULL;
    if (!limits) {
        (void)error_memory(&cli->error);
        return NULL;
    }
    for (size_t i = 0; i < *count; i++) {
        if (!mg_limit_parse(texts[i], &limits[i], &cli->error)) {
            cli->is_usage_error = true;
            return NULL;
        }
    }
    return limits;
}

static bool is_to_be_written(const invocation *cli, const char *path) {
    return option_given(cli, "--update-baseline") ||
           (!file_exists(path) && !option_given(cli, "--require-baseline"));
}

bool gate_prepare(invocation *cli) {
    const char *path = option_text(cli, "--baseline");
    size_t count;
    if (!read_limits(cli, &count))
        return false;
    /* A pipe, such as <(git show main:gas.baseline), can be read only once. */
    struct stat status;
    if (!path || is_to_be_written(cli, path) ||
        (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
        return true;
    mg_baseline *before = mg_baseline_read(path, &cli->error);
    bool is_readable = before != NULL;
    mg_baseline_free(before);
    return is_readable;
}

/* --- After it --- */

static bool write_baseline(invocation *cli, const gate_input *input, const char *path) {
    size_t count = mg_baseline_case_count(input->now);
    if (input->stale)
        return error_set(&cli->error, MG_ERROR_ARGUMENT,
                         "%s was not written, because the build is stale: %s", path, input->stale);
    if (input->incomplete || count == 0)
        return error_set(&cli->error, MG_ERROR_ARGUMENT, "%s was not written, because %s", path,
                         input->incomplete ? input->incomplete : "nothing ran");
    if (!folder_make_for(path, &cli->error) || !mg_baseline_write(input->now, path, &cli->error))
        return false;
    print_note(cli, "\nWrote the baseline %s, with %zu cases", path, count);
    return true;
}

/* A test's cases are named "TEST" and "TEST > FUNCTION". */
static bool was_selected(void *user, const char *name) {
    const gate_input *input = user;
    const char *match = input->is_filtered ? NULL : strstr(name, input->filter);
    const char *end = strstr(name, " > ");
    return match && (!end || match + strlen(input->filter) <= end);
}

static bool add_objections(invocation *cli, const mg_junit_case *cases, size_t count,
                           const char **objections, size_t *objection_count) {
    for (size_t i = 0; i < count; i++) {
        const char *message = cases[i].message ? cases[i].message : "it failed";
        if (cases[i].verdict == MG_JUNIT_FAILED &&
            !(objections[(*objection_count)++] =
                  arena_format(&cli->pool, "%s: %s", cases[i].name, message)))
            return error_memory(&cli->error);
    }
    return true;
}

/* The gate does not pass where the command's own outcomes or checks fail. */
static mg_gate *check(invocation *cli, const gate_input *input, const mg_baseline *before) {
    const char **objections =
        arena_new(&cli->pool, const char *, input->outcome_count + input->check_count);
    mg_gate_options options = {.size = sizeof options,
                               .stale = input->stale,
                               .objections = objections,
                               .was_selected =
                                   input->filter || input->is_filtered ? was_selected : NULL,
                               .user = (void *)input};
    bool ok = (objections || error_memory(&cli->error)) &&
              (options.limits = read_limits(cli, &options.limit_count)) &&
              add_objections(cli, input->checks, input->check_count, objections,
                             &options.objection_count) &&
              add_objections(cli, input->outcomes, input->outcome_count, objections,
                             &options.objection_count);
    return ok ? mg_gate_check_with(before, input->now, &options, &cli->error) : NULL;
}

/* Returns the result's "baseline". The reports of a new baseline are those of a run that equals it.
 */
static json_t *write_and_report(invocation *cli, const gate_input *input, const char *path) {
    if (!report_junit(cli, input, NULL) || !write_baseline(cli, input, path))
        return NULL;
    mg_gate *gate = wants_gate_reports(cli) ? check(cli, input, input->now) : NULL;
    bool ok = !wants_gate_reports(cli) || (gate && report_gate(cli, gate, true));
    mg_gate_free(gate);
    return ok ? describe_gate(cli, input, NULL) : NULL;
}

static json_t *check_and_report(invocation *cli, const gate_input *input, const char *path) {
    mg_baseline *before = mg_baseline_read(path, &cli->error);
    mg_gate *gate = before ? check(cli, input, before) : NULL;
    mg_baseline_free(before);
    bool ok = gate && report_gate(cli, gate, false) && report_junit(cli, input, gate);
    json_t *described = ok ? describe_gate(cli, input, gate) : NULL;
    cli->failed |= gate && !gate->passed;
    mg_gate_free(gate);
    return described;
}

json_t *gate_finish(invocation *cli, const gate_input *given, json_t *result) {
    gate_input input = *given;
    input.stale = input.stale ? input.stale : stale_build(cli);
    for (size_t i = 0; i < input.check_count; i++)
        cli->failed |= input.checks[i].verdict == MG_JUNIT_FAILED;
    const char *path = option_text(cli, "--baseline");
    json_t *described = NULL;
    if (path)
        described =
            (is_to_be_written(cli, path) ? write_and_report : check_and_report)(cli, &input, path);
    if (path ? !described : !report_junit(cli, &input, NULL)) {
        json_decref(result);
        return NULL;
    }
    if (input.stale)
        result = json_with(result, "stale", json_text(input.stale));
    if (path)
        result = json_with(result, "baseline", described);
    if (!result)
        (void)error_memory(&cli->error);
    return result;
}
