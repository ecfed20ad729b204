/* What changed between two logs, as tables or as findings. */
#include "base/options.h"
#include "render/core/compare.h"
#include "render/export/findings.h"

#include <movegas/diff.h>

#define USUAL_ROWS 20
#define OTHER_PRICES "The gas schedules differ, so not every change is the code's."

static grid changes_grid(view *v, mg_changes changes, bool shows_kind) {
    static const column COLUMNS[] = {CHANGE_COLUMNS, CHANGE_NAME_COLUMNS, {0}};
    size_t limit = view_limit(v, USUAL_ROWS);
    size_t count = changes.row_count < limit ? changes.row_count : limit;
    grid g = grid_new(v, COLUMNS, count);
    g.omitted = changes.row_count - count;
    for (const mg_change *row = changes.rows; row < changes.rows + count; row++) {
        bool is_dependency = strcmp(row->kind, "dependency") == 0;
        grid_add_change(&g, &row->before, &row->after);
        mg_change shown = *row;
        shown.name = clip_text(v, row->name, LONGEST_SENTENCE / 2);
        shown.text = clip_text(v, row->text, LONGEST_NAME);
        grid_add_change_name(&g, &shown, shows_kind || is_dependency);
    }
    return g;
}

static bool is_same(const mg_diff *diff) {
    return diff->cases.row_count + diff->categories.row_count + diff->functions.row_count +
               diff->lines.row_count + diff->keys.row_count ==
           0;
}

/* A transaction that fails early costs less, and that is no saving. Gives "" if none does. */
static const char *outcome_warning(view *v, const mg_diff *diff) {
    if (diff->lacks_outcomes || diff->failures_before == diff->failures_after)
        return "";
    return view_format(v,
                       "The number of transactions that fail went from %s to %s, so the two sides "
                       "did not do the same work.",
                       figure_count(diff->failures_before).text,
                       figure_count(diff->failures_after).text);
}

static void write_diff(const document *doc, const void *subject) {
    const mg_diff *diff = subject;
    view *v = doc->view;
    if (is_same(diff)) {
        document_title(doc, "No change in gas");
        document_paragraph(
            doc, view_format(v, "Both sides take %s internal gas, and %s octas of storage.",
                             figure_count(diff->after.gas).text,
                             figure_count(storage_of(&diff->after)).text));
        return;
    }
    document_title(
        doc, view_format(v, "Change in cost: %s", net_change_text(v, &diff->before, &diff->after)));
    if (*outcome_warning(v, diff))
        document_paragraph(doc, outcome_warning(v, diff));
    if (diff->schedules_differ)
        document_paragraph(doc, OTHER_PRICES);
    if (diff->transactions_before != diff->transactions_after)
        document_paragraph(doc, view_format(v, "The number of transactions went from %s to %s.",
                                            figure_count(diff->transactions_before).text,
                                            figure_count(diff->transactions_after).text));
    document_table(doc, "Categories", categories_compared(v, &diff->before, &diff->after));
    if (diff->transactions_before > 1 || diff->transactions_after > 1)
        document_table(doc, "Cases", changes_grid(v, diff->cases, false));
    document_table(doc, "Functions", changes_grid(v, diff->functions, false));
    if (!diff->is_by_function)
        document_table(doc, "Lines", changes_grid(v, diff->lines, false));
    document_table(doc, "State keys and events", changes_grid(v, diff->keys, true));
}

static json_t *changes_json(findings *list, const mg_diff *diff, const mg_changes *changes) {
    view *v = &list->view;
    json_t *rows = json_array();
    for (size_t i = 0; i < changes->row_count && i < view_limit(v, SIZE_MAX) && view_ok(v); i++) {
        const mg_change *row = &changes->rows[i];
        json_t *item = json_change_name(v, row);
        json_put_place(v, item, &list->options, mg_diff_place(diff, changes, i));
        json_put_text(v, item, "status",
                      row->is_added     ? "added"
                      : row->is_removed ? "removed"
                                        : "changed");
        json_put_change(v, item, &row->before, &row->after);
        json_push(v, rows, item);
    }
    return rows;
}

static json_t *diff_json(findings *list, const mg_diff *diff) {
    view *v = &list->view;
    json_t *root = json_report(v);
    json_put(v, root, "changed", json_boolean(!is_same(diff)));
    json_put(v, root, "schedules_differ", json_boolean(diff->schedules_differ));
    json_put_amount(v, root, "transactions_before", diff->transactions_before);
    json_put_amount(v, root, "transactions_after", diff->transactions_after);
    if (!diff->lacks_outcomes) {
        json_put_amount(v, root, "failures_before", diff->failures_before);
        json_put_amount(v, root, "failures_after", diff->failures_after);
    }
    json_put_change(v, root, &diff->before, &diff->after);
    json_put(v, root, "cases", changes_json(list, diff, &diff->cases));
    json_put(v, root, "categories", changes_json(list, diff, &diff->categories));
    json_put(v, root, "functions", changes_json(list, diff, &diff->functions));
    json_put(v, root, "lines", changes_json(list, diff, &diff->lines));
    json_put(v, root, "keys", changes_json(list, diff, &diff->keys));
    return root;
}

static void add_findings(findings *list, const mg_diff *diff) {
    view *v = &list->view;
    if (*outcome_warning(v, diff))
        findings_add(
            list, (finding){"outcome-changed", LEVEL_WARNING, .message = outcome_warning(v, diff)});
    if (diff->schedules_differ)
        findings_add(list, (finding){"prices-changed", LEVEL_WARNING, .message = OTHER_PRICES});
    for (size_t i = 0; i < diff->lines.row_count && i < view_limit(v, USUAL_ROWS); i++) {
        const mg_change *row = &diff->lines.rows[i];
        bool grew = mg_money_compare(row->after.net, row->before.net) > 0;
        bool is_dependency = strcmp(row->kind, "dependency") == 0;
        const char *message = view_format(
            v, "%s internal gas, %s %s %s%s%s%s", change_text(v, row->before.gas, row->after.gas),
            net_change_text(v, &row->before, &row->after), is_dependency ? "to load" : "in",
            row->name, row->is_removed ? ", removed" : "", row->text[0] ? ": " : "", row->text);
        findings_add(list, (finding){"gas-change", grew ? LEVEL_WARNING : LEVEL_NOTE,
                                     mg_diff_place(diff, &diff->lines, i), message});
    }
}

bool mg_render_diff_as(const mg_diff *diff, const mg_findings_options *options,
                       const mg_output *output, mg_error *error) {
    static const comparison DIFF = {"a diff", write_diff, NULL, diff_graph};
    findings list = {0};
    if (!OPTIONS_READ(&list.options, options, error))
        return false;
    mg_format format = list.options.format;
    if (format != MG_FORMAT_JSON && !is_findings_format(format))
        return compare_render(&DIFF, diff, format, list.options.render, output, error);
    if (!findings_open(&list, NULL, output, error))
        return false;
    if (format == MG_FORMAT_JSON)
        json_write(&list.view, diff_json(&list, diff), JSON_FOR_PEOPLE);
    else
        add_findings(&list, diff);
    return findings_close(&list, error);
}

bool mg_render_diff(const mg_diff *diff, mg_format format, const mg_render_options *options,
                    const mg_output *output, mg_error *error) {
    mg_findings_options chosen = {sizeof chosen, format, .render = options};
    return mg_render_diff_as(diff, &chosen, output, error);
}
