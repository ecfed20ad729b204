#include "cli/batch/gate.h"

#include "base/file.h"
#include "cli/report/display.h"

#include <unistd.h>

const option_group gate_options = {
    "Gate",
    OPTIONS({"--baseline", "FILE",
             "Fail if a case costs more than in this file; if there is none, write it"},
            {"--tolerance", "LIMIT",
             "How far a case may move (0): 500, 2%, storage=+-0, execution=-10%...",
             .traits = OPTION_REPEATS, .needs = "--baseline"},
            {"--update-baseline", NULL, "Write the baseline anew", .needs = "--baseline",
             .conflicts = "--require-baseline"},
            {"--require-baseline", NULL, "Fail if there is no baseline, as a CI job should",
             .needs = "--baseline"},
            {"--junit", "FILE", "Write the outcomes as JUnit XML"}),
};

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
    if (!path || is_to_be_written(cli, path))
        return true;
    mg_baseline *before = mg_baseline_read(path, &cli->error);
    bool is_readable = before != NULL;
    mg_baseline_free(before);
    return is_readable;
}

static bool write_baseline(invocation *cli, const gate_input *input, const char *path) {
    if (input->incomplete)
        return error_set(&cli->error, MG_ERROR_ARGUMENT, "%s was not written, because %s", path,
                         input->incomplete);
    if (!folder_make_for(path, &cli->error) || !mg_baseline_write(input->now, path, &cli->error))
        return false;
    print_note(cli, "\nWrote the baseline %s, with %zu cases", path,
               mg_baseline_case_count(input->now));
    return true;
}

static mg_gate *check_baseline(invocation *cli, const mg_baseline *now, const char *path) {
    size_t count;
    const mg_limit *limits = read_limits(cli, &count);
    mg_baseline *before = limits ? mg_baseline_read(path, &cli->error) : NULL;
    mg_gate *gate = before ? mg_gate_check(before, now, limits, count, &cli->error) : NULL;
    mg_baseline_free(before);
    mg_render_options options;
    mg_output terminal = output_to_stream(stderr);
    if (gate && render_options_of(cli, STDERR_FILENO, &options)) {
        print_note(cli, "%s", "");
        mg_render_gate(gate, MG_FORMAT_TEXT, &options, &terminal, NULL);
    }
    return gate;
}

static bool is_failure(const mg_gate_case *one) {
    return one->verdict == MG_VERDICT_FAILED || one->verdict == MG_VERDICT_OTHER_SCHEDULE;
}

static bool write_junit(invocation *cli, const gate_input *input, const mg_gate *gate) {
    const char *path = option_text(cli, "--junit");
    if (!path)
        return true;
    size_t count = input->outcome_count + (gate ? gate->case_count : 0);
    mg_junit_case *cases = arena_new(&cli->pool, mg_junit_case, count);
    if (!cases)
        return error_memory(&cli->error);
    for (size_t i = 0; i < input->outcome_count; i++)
        cases[i] = input->outcomes[i];
    for (size_t i = 0; gate && i < gate->case_count; i++) {
        const mg_gate_case *one = &gate->cases[i];
        bool is_compared = one->verdict != MG_VERDICT_NEW && one->verdict != MG_VERDICT_REMOVED;
        cases[input->outcome_count + i] =
            (mg_junit_case){.group = "gas gate",
                            .name = one->name,
                            .verdict = is_failure(one) ? MG_JUNIT_FAILED
                                       : is_compared   ? MG_JUNIT_PASSED
                                                       : MG_JUNIT_SKIPPED,
                            .message = one->message,
                            .gas = one->after.gas};
    }
    return folder_make_for(path, &cli->error) &&
           mg_render_junit(input->suite, cases, count, &(mg_output){.path = path}, &cli->error);
}

static json_t *describe(const char *path, const mg_gate *gate) {
    json_t *out = json_with(json_object(), "file", json_text(path));
    out = json_with(out, "verdict",
                    json_text(!gate          ? "written"
                              : gate->passed ? "passed"
                                             : "failed"));
    if (!gate)
        return out;
    json_t *failed = json_array();
    json_t *added = json_array();
    json_t *removed = json_array();
    for (const mg_gate_case *one = gate->cases; one < gate->cases + gate->case_count; one++) {
        if (one->verdict == MG_VERDICT_NEW)
            added = json_append(added, json_text(one->name));
        if (one->verdict == MG_VERDICT_REMOVED)
            removed = json_append(removed, json_text(one->name));
        if (!is_failure(one))
            continue;
        json_t *failure = json_with(json_object(), "name", json_text(one->name));
        failed = json_append(failed, json_with(failure, "message", json_text(one->message)));
    }
    return json_with(json_with(json_with(out, "failed", failed), "new", added), "removed", removed);
}

json_t *gate_finish(invocation *cli, const gate_input *input, json_t *result) {
    const char *path = option_text(cli, "--baseline");
    bool writes = path && is_to_be_written(cli, path);
    mg_gate *gate = path && !writes ? check_baseline(cli, input->now, path) : NULL;
    bool ok = (!path || writes || gate) && write_junit(cli, input, gate) &&
              (!writes || write_baseline(cli, input, path));
    cli->failed |= gate && !gate->passed;
    if (ok && path)
        result = json_with(result, "baseline", describe(path, gate));
    mg_gate_free(gate);
    if (ok && (result || error_memory(&cli->error)))
        return result;
    json_decref(result);
    return NULL;
}
