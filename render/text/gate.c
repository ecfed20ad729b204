/* A gate's verdict. */
#include "render/core/compare.h"

#include <movegas/baseline.h>

static const char *const VERDICTS[] = {
    [MG_VERDICT_SAME] = "same",       [MG_VERDICT_WITHIN_LIMITS] = "within limits",
    [MG_VERDICT_FAILED] = "failed",   [MG_VERDICT_NEW] = "new",
    [MG_VERDICT_REMOVED] = "removed", [MG_VERDICT_OTHER_SCHEDULE] = "other schedule",
};

static void write_gate(const document *doc, const void *subject) {
    static const column COLUMNS[] = {
        CHANGE_COLUMNS, {"verdict", COLUMN_WORDS}, {"case", COLUMN_CODE}, {0}};
    const mg_gate *gate = subject;
    view *v = doc->view;
    grid g = grid_new(v, COLUMNS, gate->case_count);
    const char **failures = view_new(v, const char *, gate->case_count);
    size_t failure_count = 0;
    for (size_t i = 0; failures && i < gate->case_count; i++) {
        const mg_gate_case *one = &gate->cases[i];
        if (one->verdict == MG_VERDICT_SAME)
            continue;
        grid_add_change(&g, &one->before, &one->after);
        grid_add(&g, VERDICTS[one->verdict]);
        grid_add_name(&g, one->name, NO_LINK);
        if (one->verdict == MG_VERDICT_FAILED || one->verdict == MG_VERDICT_OTHER_SCHEDULE)
            failures[failure_count++] = view_format(v, "%s: %s", one->name, one->message);
    }
    document_title(doc, view_format(v, "The gas gate %s: %zu of %zu cases differ from the baseline",
                                    gate->passed ? "passed" : "failed", grid_rows(&g),
                                    gate->case_count));
    document_table(doc, "Cases", g);
    document_items(doc, "Why it failed", failures, failure_count);
}

static json_t *gate_json(view *v, const void *subject) {
    const mg_gate *gate = subject;
    json_t *root = json_report(v);
    json_t *cases = json_array();
    for (size_t i = 0; i < gate->case_count; i++) {
        const mg_gate_case *one = &gate->cases[i];
        json_t *item = json_object();
        json_put_text(v, item, "name", one->name);
        json_put_text(v, item, "verdict", VERDICTS[one->verdict]);
        json_put_text(v, item, "message", one->message);
        if (one->verdict == MG_VERDICT_FAILED) {
            json_put_text(v, item, "call_path", one->call_path);
            json_put_text(v, item, "function", one->function);
            json_put_text(v, item, "place", one->place);
            json_put_text(v, item, "code", one->text);
        }
        json_put_change(v, item, &one->before, &one->after);
        json_push(v, cases, item);
    }
    json_put(v, root, "passed", json_boolean(gate->passed));
    json_put(v, root, "cases", cases);
    return root;
}

bool mg_render_gate(const mg_gate *gate, mg_format format, const mg_render_options *options,
                    const mg_output *output, mg_error *error) {
    static const comparison GATE = {"a gate's verdict", write_gate, gate_json, NULL};
    return compare_render(&GATE, gate, format, options, output, error);
}
