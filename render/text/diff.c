/* What changed between two logs, as tables. */
#include "render/core/compare.h"

#include <movegas/diff.h>

#define USUAL_ROWS 20

static grid changes_grid(view *v, mg_changes changes, bool shows_kind) {
    static const column COLUMNS[] = {CHANGE_COLUMNS, CHANGE_NAME_COLUMNS, {0}};
    size_t limit = view_limit(v, USUAL_ROWS);
    size_t count = changes.row_count < limit ? changes.row_count : limit;
    grid g = grid_new(v, COLUMNS, count);
    g.omitted = changes.row_count - count;
    for (const mg_change *row = changes.rows; row < changes.rows + count; row++) {
        bool is_dependency = strcmp(row->kind, "dependency") == 0;
        grid_add_change(&g, &row->before, &row->after);
        grid_add_change_name(&g, row, shows_kind || is_dependency);
    }
    return g;
}

static bool is_same(const mg_diff *diff) {
    return diff->cases.row_count + diff->categories.row_count + diff->functions.row_count +
               diff->lines.row_count + diff->keys.row_count ==
           0;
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
    if (diff->schedules_differ)
        document_paragraph(doc, "The gas schedules differ, so not every change is the code's.");
    if (diff->transactions_before != diff->transactions_after)
        document_paragraph(doc, view_format(v, "The number of transactions went from %s to %s.",
                                            figure_count(diff->transactions_before).text,
                                            figure_count(diff->transactions_after).text));
    document_table(doc, "Categories", categories_compared(v, &diff->before, &diff->after));
    if (diff->transactions_before > 1 || diff->transactions_after > 1)
        document_table(doc, "Cases", changes_grid(v, diff->cases, false));
    document_table(doc, "Functions", changes_grid(v, diff->functions, false));
    document_table(doc, "Lines", changes_grid(v, diff->lines, false));
    document_table(doc, "State keys and events", changes_grid(v, diff->keys, true));
}

static json_t *changes_json(view *v, mg_changes changes) {
    json_t *rows = json_array();
    for (size_t i = 0; i < changes.row_count && i < view_limit(v, SIZE_MAX) && view_ok(v); i++) {
        const mg_change *row = &changes.rows[i];
        json_t *item = json_change_name(v, row);
        json_put_text(v, item, "status",
                      row->is_added     ? "added"
                      : row->is_removed ? "removed"
                                        : "changed");
        json_put_change(v, item, &row->before, &row->after);
        json_push(v, rows, item);
    }
    return rows;
}

static json_t *diff_json(view *v, const void *subject) {
    const mg_diff *diff = subject;
    json_t *root = json_report(v);
    json_put(v, root, "changed", json_boolean(!is_same(diff)));
    json_put(v, root, "schedules_differ", json_boolean(diff->schedules_differ));
    json_put_amount(v, root, "transactions_before", diff->transactions_before);
    json_put_amount(v, root, "transactions_after", diff->transactions_after);
    json_put_change(v, root, &diff->before, &diff->after);
    json_put(v, root, "cases", changes_json(v, diff->cases));
    json_put(v, root, "categories", changes_json(v, diff->categories));
    json_put(v, root, "functions", changes_json(v, diff->functions));
    json_put(v, root, "lines", changes_json(v, diff->lines));
    json_put(v, root, "keys", changes_json(v, diff->keys));
    return root;
}

bool mg_render_diff(const mg_diff *diff, mg_format format, const mg_render_options *options,
                    const mg_output *output, mg_error *error) {
    static const comparison DIFF = {"a diff", write_diff, diff_json, diff_graph};
    return compare_render(&DIFF, diff, format, options, output, error);
}
