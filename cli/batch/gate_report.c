#include "cli/batch/gate_report.h"

#include "base/file.h"
#include "cli/report/display.h"

#include <stdlib.h>
#include <unistd.h>

/* --- The verdict in its forms --- */

bool wants_gate_reports(const invocation *cli) {
    return option_given(cli, "--format") || option_given(cli, "--summary") ||
           option_given(cli, "--sarif") || option_given(cli, "--bmf");
}

/* `stream` is that of `output` if it is standard output or standard error, and otherwise -1. */
static bool render(invocation *cli, const mg_gate *gate, mg_format format, int stream,
                   mg_output output) {
    mg_render_options options;
    mg_findings_options findings;
    return render_options_of(cli, format == MG_FORMAT_TEXT ? stream : -1, &options) &&
           findings_options_of(cli, format, &options, option_text(cli, "--baseline"), &findings) &&
           mg_render_gate_as(gate, &findings, &output, &cli->error);
}

static bool write_file(invocation *cli, const mg_gate *gate, const char *name, mg_format format) {
    const char *path = option_text(cli, name);
    return !path || (folder_make_for(path, &cli->error) &&
                     render(cli, gate, format, -1, (mg_output){.path = path}));
}

/* A step's summary may have what its other commands wrote. */
static bool write_summary(invocation *cli, const mg_gate *gate, bool is_new) {
    const char *path = option_text(cli, "--summary");
    if (!path)
        return true;
    char *text = NULL;
    if (!is_new && !render(cli, gate, MG_FORMAT_MARKDOWN, -1, (mg_output){.data = &text}))
        return false;
    const char *summary =
        is_new ? arena_format(&cli->pool, "### The gas baseline was written, with %zu cases\n",
                              gate->case_count)
               : text;
    const char *step_summary = getenv("GITHUB_STEP_SUMMARY");
    bool adds = step_summary && strcmp(step_summary, path) == 0;
    bool ok = (summary || error_memory(&cli->error)) && folder_make_for(path, &cli->error) &&
              (adds ? file_append : file_write)(path, text_bytes(summary), &cli->error);
    mg_free(text);
    return ok;
}

bool report_gate(invocation *cli, const mg_gate *gate, bool is_new) {
    const char *name = option_text(cli, "--format");
    mg_format format = MG_FORMAT_JSON;
    if (name && !mg_format_parse(name, &format, &cli->error))
        return false;
    if (!is_new && format != MG_FORMAT_TEXT) {
        print_note(cli, "%s", "");
        /* A closed standard error must not hide the verdict from the files and the exit status. */
        (void)render(cli, gate, MG_FORMAT_TEXT, STDERR_FILENO, output_to_stream(stderr));
    }
    if (!write_summary(cli, gate, is_new) || !write_file(cli, gate, "--sarif", MG_FORMAT_SARIF) ||
        !write_file(cli, gate, "--bmf", MG_FORMAT_BMF))
        return false;
    cli->has_printed = name != NULL;
    return !name || render(cli, gate, format, STDOUT_FILENO, output_to_stream(stdout));
}

/* --- JUnit --- */

static mg_junit_case junit_case(const mg_gate_case *one, mg_junit_verdict verdict,
                                const char *cause) {
    return (mg_junit_case){"gas gate", one->name, verdict, one->message, cause, one->after.gas};
}

/* Those that fail come first, the worst first. */
static size_t add_gate_cases(mg_junit_case *cases, const mg_gate *gate) {
    size_t count = 0;
    if (gate->obstacle[0])
        cases[count++] = (mg_junit_case){"gas gate", "some case is checked", MG_JUNIT_FAILED,
                                         .message = gate->obstacle};
    for (size_t i = 0; i < gate->cause_count; i++) {
        const mg_gate_cause *cause = mg_gate_cause_at(gate, i);
        for (size_t each = 0; each < cause->case_count; each++)
            cases[count++] = junit_case(cause->cases[each], MG_JUNIT_FAILED, cause->title);
    }
    for (const mg_gate_case *one = gate->cases; one < gate->cases + gate->case_count; one++) {
        if (one->verdict == MG_VERDICT_SAME || one->verdict == MG_VERDICT_WITHIN_LIMITS)
            cases[count++] = junit_case(one, MG_JUNIT_PASSED, NULL);
        if (one->verdict == MG_VERDICT_NEW || one->verdict == MG_VERDICT_REMOVED)
            cases[count++] = junit_case(one, MG_JUNIT_SKIPPED, NULL);
    }
    return count;
}

bool report_junit(invocation *cli, const gate_input *input, const mg_gate *gate) {
    enum {
        OWN_CASES = 2, /* for a stale build and an obstacle */
    };
    const char *path = option_text(cli, "--junit");
    if (!path)
        return true;
    mg_junit_case *cases = arena_new(&cli->pool, mg_junit_case,
                                     OWN_CASES + input->outcome_count + input->check_count +
                                         (gate ? gate->case_count : 0));
    if (!cases)
        return error_memory(&cli->error);
    size_t count = 0;
    /* Without a baseline a stale build is only a warning. */
    if (input->stale)
        cases[count++] =
            (mg_junit_case){"gas gate", "the build is not stale",
                            option_given(cli, "--baseline") ? MG_JUNIT_FAILED : MG_JUNIT_SKIPPED,
                            .message = input->stale};
    for (size_t i = 0; i < input->outcome_count; i++)
        cases[count++] = input->outcomes[i];
    for (size_t i = 0; i < input->check_count; i++)
        cases[count++] = input->checks[i];
    count += gate ? add_gate_cases(cases + count, gate) : 0;
    return folder_make_for(path, &cli->error) &&
           mg_render_junit(input->suite, cases, count, &(mg_output){.path = path}, &cli->error);
}

/* --- The result --- */

static json_t *failure_json(const char *name, const char *message) {
    return json_with(json_with(json_object(), "name", json_text(name)), "message",
                     json_text(message ? message : ""));
}

static json_t *with_failures(json_t *out, const gate_input *input, const mg_gate *gate) {
    json_t *failed = json_array();
    json_t *causes = json_array();
    for (const mg_junit_case *one = input->checks; one < input->checks + input->check_count; one++)
        if (one->verdict == MG_JUNIT_FAILED)
            failed = json_append(failed, failure_json(one->name, one->message));
    for (size_t i = 0; i < gate->cause_count; i++) {
        const mg_gate_cause *cause = mg_gate_cause_at(gate, i);
        for (size_t each = 0; each < cause->case_count; each++) {
            json_t *item = failure_json(cause->cases[each]->name, cause->cases[each]->message);
            failed = json_append(failed, json_with(item, "cause", json_text(cause->title)));
        }
        json_t *item = json_with(json_object(), "title", json_text(cause->title));
        causes = json_append(causes, json_with(item, "cases", json_amount(cause->case_count)));
    }
    return json_with(json_with(out, "causes", causes), "failed", failed);
}

static json_t *names_with(const mg_gate *gate, mg_verdict verdict) {
    json_t *names = json_array();
    for (const mg_gate_case *one = gate->cases; one < gate->cases + gate->case_count; one++)
        if (one->verdict == verdict)
            names = json_append(names, json_text(one->name));
    return names;
}

json_t *describe_gate(invocation *cli, const gate_input *input, const mg_gate *gate) {
    const char *verdict = !gate ? "written" : gate->passed ? "passed" : "failed";
    json_t *out = json_with(json_object(), "file", json_text(option_text(cli, "--baseline")));
    out = json_with(out, "verdict", json_text(verdict));
    if (gate) {
        out = gate->stale[0] ? json_with(out, "stale", json_text(gate->stale)) : out;
        out = gate->obstacle[0] ? json_with(out, "obstacle", json_text(gate->obstacle)) : out;
        out = with_failures(out, input, gate);
        out = json_with(out, "new", names_with(gate, MG_VERDICT_NEW));
        out = json_with(out, "removed", names_with(gate, MG_VERDICT_REMOVED));
        out = json_with(out, "left_out", json_amount(gate->left_out_count));
    }
    if (!out)
        (void)error_memory(&cli->error);
    return out;
}
