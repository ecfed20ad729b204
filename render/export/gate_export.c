/* A gate's verdict in each of its formats. */
#include "base/options.h"
#include "render/core/compare.h"
#include "render/export/findings.h"
#include "render/text/gate.h"

/* --- JSON --- */

static json_t *case_json(view *v, const mg_gate_case *one) {
    json_t *item = json_object();
    json_put_text(v, item, "name", one->name);
    json_put_text(v, item, "verdict", verdict_name(one->verdict));
    json_put_text(v, item, "message", one->message);
    if (one->verdict == MG_VERDICT_FAILED) {
        json_put_text(v, item, "call_path", one->call_path);
        json_put_text(v, item, "function", one->function);
        json_put_text(v, item, "place", one->place);
        json_put_text(v, item, "code", one->text);
    }
    json_put_change(v, item, &one->before, &one->after);
    return item;
}

static json_t *cause_json(findings *list, const mg_gate_cause *cause) {
    view *v = &list->view;
    json_t *names = json_array();
    for (size_t i = 0; i < cause->case_count; i++)
        json_push(v, names, json_text(cause->cases[i]->name));
    json_t *item = json_object();
    json_put_text(v, item, "title", cause->title);
    json_put_text(v, item, "verdict", verdict_name(cause->verdict));
    json_put_place(v, item, &list->options, cause->place);
    json_put_text(v, item, "code", cause->text);
    json_put(v, item, "cases", names);
    return item;
}

static json_t *gate_json(findings *list, const mg_gate *gate) {
    view *v = &list->view;
    json_t *causes = json_array();
    for (size_t i = 0; i < gate->cause_count; i++)
        json_push(v, causes, cause_json(list, mg_gate_cause_at(gate, i)));
    json_t *cases = json_array();
    for (size_t i = 0; i < gate->case_count; i++)
        json_push(v, cases, case_json(v, &gate->cases[i]));
    json_t *root = json_report(v);
    json_put(v, root, "passed", json_boolean(gate->passed));
    json_put_text(v, root, "stale", gate->stale);
    json_put_text(v, root, "obstacle", gate->obstacle);
    json_put(v, root, "objections", json_texts(gate->objections, gate->objection_count));
    json_put_amount(v, root, "left_out", gate->left_out_count);
    json_put(v, root, "causes", causes);
    json_put(v, root, "cases", cases);
    return root;
}

/* --- Bencher's metric format: for each benchmark, a value for each measure --- */

static void put_measure(view *v, json_t *benchmark, const char *measure, json_t *value) {
    json_put(v, benchmark, measure, json_with(json_object(), "value", value));
}

static json_t *bmf_json(view *v, const mg_gate *gate) {
    json_t *root = json_object();
    for (const mg_gate_case *one = gate->cases; one < gate->cases + gate->case_count; one++) {
        if (one->verdict == MG_VERDICT_REMOVED)
            continue;
        json_t *benchmark = json_object();
        put_measure(v, benchmark, "internal-gas", json_amount(one->after.gas));
        put_measure(v, benchmark, "storage-octas", json_amount(storage_of(&one->after)));
        put_measure(v, benchmark, "net-octas", json_octas(money_millionths(one->after.net)));
        json_put(v, root, view_escape(v, one->name, ESCAPE_UTF8), benchmark);
    }
    return root;
}

/* --- Findings --- */

static void add_findings(findings *list, const mg_gate *gate) {
    view *v = &list->view;
    if (gate->stale[0])
        findings_add(list,
                     (finding){"stale-build", LEVEL_ERROR,
                               .message = view_format(v, "The build is stale: %s", gate->stale)});
    if (gate->obstacle[0])
        findings_add(list, (finding){"nothing-checked", LEVEL_ERROR, .message = gate->obstacle});
    for (size_t i = 0; i < gate->objection_count; i++)
        findings_add(list, (finding){"check-failed", LEVEL_ERROR, .message = gate->objections[i]});
    for (size_t i = 0; i < gate->cause_count; i++) {
        const mg_gate_cause *cause = mg_gate_cause_at(gate, i);
        const char *rule = cause->verdict == MG_VERDICT_OTHER_OUTCOME    ? "outcome-changed"
                           : cause->verdict == MG_VERDICT_OTHER_SCHEDULE ? "prices-changed"
                                                                         : "gas-limit";
        const char *message = view_format(v, "%s: %s", cause->title, cause_extent(v, cause));
        if (cause->verdict != MG_VERDICT_OTHER_SCHEDULE)
            message = view_format(v, "%s. %s: %s", message, cause->cases[0]->name,
                                  cause->cases[0]->message);
        findings_add(list, (finding){rule, LEVEL_ERROR, cause->place, message});
    }
}

bool mg_render_gate_as(const mg_gate *gate, const mg_findings_options *options,
                       const mg_output *output, mg_error *error) {
    findings list = {0};
    if (!OPTIONS_READ(&list.options, options, error))
        return false;
    mg_format format = list.options.format;
    bool is_document = format == MG_FORMAT_TEXT || format == MG_FORMAT_MARKDOWN;
    bool is_json = format == MG_FORMAT_JSON || format == MG_FORMAT_BMF;
    if (!is_document && !is_json && !is_findings_format(format))
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a gate's verdict is written as text, markdown or json, or as gnu, sarif, "
                         "github or bmf");
    if (!findings_open(&list, NULL, output, error))
        return false;
    view *v = &list.view;
    if (is_document)
        write_gate(&(document){v, format == MG_FORMAT_MARKDOWN}, gate, &list.options);
    else if (is_json)
        json_write(v, format == MG_FORMAT_BMF ? bmf_json(v, gate) : gate_json(&list, gate),
                   JSON_FOR_PEOPLE);
    else
        add_findings(&list, gate);
    return findings_close(&list, error);
}

bool mg_render_gate(const mg_gate *gate, mg_format format, const mg_render_options *options,
                    const mg_output *output, mg_error *error) {
    mg_findings_options chosen = {sizeof chosen, format, .render = options};
    return mg_render_gate_as(gate, &chosen, output, error);
}
