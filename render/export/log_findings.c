/* The costliest rows, the lines of functions and the advice of a log, as findings or as JSON. */
#include "base/options.h"
#include "render/core/compare.h"
#include "render/core/tables.h"
#include "render/export/findings.h"
#include "render/export/items_json.h"

#include <movegas/framework.h>

enum {
    USUAL_ROWS = 20,
    USUAL_FUNCTIONS = 10,
};

/* --- Places --- */

/* The place of a line is where its first expression starts. With no line it is the function's. */
static mg_source_place place_in(const view *v, uint32_t index, uint32_t line) {
    if (index == MG_NONE || v->log->functions[index].line_count == 0)
        return (mg_source_place){"", "", 0, 0};
    const mg_log_function *function = &v->log->functions[index];
    mg_source_place place = mg_gaslog_place(v->log, index, MG_NONE);
    place.path = mg_gaslog_file(v->log, index);
    if (line && line != place.line)
        place.column = 0;
    place.line = line ? line : place.line ? place.line : function->first_line;
    for (uint32_t i = 0; line && i < function->line_count; i++) {
        uint32_t start = function->lines[i] == line ? mg_gaslog_place(v->log, index, i).column : 0;
        if (start && (place.column == 0 || start < place.column))
            place.column = start;
    }
    return place;
}

/* The framework's sources are not among a user's files, unless the framework is all that ran. */
static mg_source_place user_place(const view *v, uint32_t index, uint32_t line) {
    bool is_framework = index != MG_NONE && mg_is_framework_name(v->log->functions[index].name);
    for (size_t i = 0; is_framework && i < v->log->module_count; i++)
        if (!mg_is_framework_name(v->log->modules[i].name))
            return place_in(v, MG_NONE, 0);
    return place_in(v, index, line);
}

static void put_function_place(findings *list, json_t *object, uint32_t function, uint32_t line) {
    view *v = &list->view;
    if (function != MG_NONE)
        json_put_text(v, object, "function", v->log->functions[function].name);
    json_put_place(v, object, &list->options, place_in(v, function, line));
}

/* "12,000 internal gas, 4.20 octas" */
static const char *cost_text(view *v, const mg_cost *cost) {
    return view_format(v, "%s internal gas, %s octas", figure_count(cost->gas).text,
                       figure_octas(money_millionths(cost->net)).text);
}

/* --- Opening --- */

static bool check_format(mg_format format, const char *what, mg_error *error) {
    return format == MG_FORMAT_TEXT || format == MG_FORMAT_JSON || is_findings_format(format) ||
           error_set(error, MG_ERROR_ARGUMENT, "%s is written as text, json, gnu, sarif or github",
                     what);
}

static bool is_json(const findings *list) {
    return list->options.format == MG_FORMAT_JSON;
}

/* Takes over `items`. */
static bool finish(findings *list, json_t *root, const char *key, json_t *items, mg_error *error) {
    json_put(&list->view, root, key, items);
    if (is_json(list))
        json_write(&list->view, root, JSON_FOR_PEOPLE);
    else
        json_decref(root);
    return findings_close(list, error);
}

/* --- top --- */

static json_t *row_json(findings *list, const mg_row *row) {
    json_t *place = json_object();
    put_function_place(list, place, row->function, row->line);
    return json_row(&list->view, row, place);
}

static void add_row(findings *list, const mg_row *row, bool by_total) {
    view *v = &list->view;
    const mg_cost *cost = by_total ? &row->total : &row->self;
    const char *message =
        view_format(v, "%s: %s %s%s%s", cost_text(v, cost),
                    strcmp(row->kind, "line") == 0 ? "a line of" : row->kind,
                    view_short(v, row->name), row->text[0] ? ": " : "", row->text);
    findings_add(
        list, (finding){"gas-cost", LEVEL_NOTE, user_place(v, row->function, row->line), message});
}

static const table_kind *table_named(const char *name, mg_error *error) {
    for (const table_kind *kind = TABLE_KINDS; kind < TABLE_KINDS + TABLE_KIND_COUNT; kind++)
        if (strcmp(name, kind->name) == 0 || strcmp(name, kind->key) == 0)
            return kind;
    error_fill(error, MG_ERROR_ARGUMENT, "there is no table by '%.100s'", name);
    return NULL;
}

static bool is_listed(const findings *list, const mg_row *row, bool by_total, bool needs_place) {
    const view *v = &list->view;
    const uint64_t *amount = by_total ? row->total.amount : row->self.amount;
    return (v->options.graph != MG_GRAPH_STORAGE || amount[MG_CATEGORY_STORAGE_FEE] ||
            amount[MG_CATEGORY_STORAGE_REFUND]) &&
           (!needs_place || has_place(user_place(v, row->function, row->line)));
}

bool mg_render_top_as(const mg_gaslog *log, const char *by, bool total,
                      const mg_findings_options *options, const mg_output *output,
                      mg_error *error) {
    findings list = {0};
    if (!OPTIONS_READ(&list.options, options, error) ||
        !check_format(list.options.format, "a table of costs", error))
        return false;
    if (list.options.format == MG_FORMAT_TEXT)
        return mg_render_top(log, by, total, list.options.render, output, error);
    const table_kind *kind = table_named(by ? by : "function", error);
    if (!kind || !findings_open(&list, log, output, error))
        return false;
    view *v = &list.view;
    const mg_table *table = table_rows(v, kind, total);
    bool needs_place = false;
    for (size_t i = 0; !is_json(&list) && !needs_place && i < table->row_count; i++)
        needs_place = is_listed(&list, &table->rows[i], total, true);
    json_t *rows = json_array();
    size_t limit = view_limit(v, is_json(&list) ? SIZE_MAX : USUAL_ROWS);
    size_t count = 0;
    for (const mg_row *row = table->rows; row < table->rows + table->row_count; row++) {
        if (!is_listed(&list, row, total, needs_place) || ++count > limit)
            continue;
        if (is_json(&list))
            json_push(v, rows, row_json(&list, row));
        else
            add_row(&list, row, total);
    }
    json_t *root = json_report(v);
    json_put_text(v, root, "by", kind->name);
    json_put(v, root, "total", json_cost(v, &table->total));
    json_put_amount(v, root, "omitted_rows", excess(count, limit));
    return finish(&list, root, "rows", rows, error);
}

/* --- list --- */

static json_t *listing_json(findings *list, const mg_listing *listing) {
    view *v = &list->view;
    json_t *lines = json_array();
    for (size_t i = 0; i < listing->line_count; i++) {
        const mg_listing_line *line = &listing->lines[i];
        json_t *item = json_object();
        json_put_amount(v, item, listing->is_source ? "line" : "offset", line->number);
        uint32_t start =
            listing->is_source ? place_in(v, listing->function, line->number).column : 0;
        if (start)
            json_put_amount(v, item, "column", start);
        json_put(v, item, "source", json_text(line->text));
        json_put_amount(v, item, "count", line->count);
        json_put(v, item, "self", json_cost(v, &line->self));
        json_put(v, item, "total", json_cost(v, &line->total));
        if (line->is_stop)
            json_put(v, item, "stopped_here", json_true());
        json_push(v, lines, item);
    }
    json_t *object = json_object();
    put_function_place(list, object, listing->function, 0);
    json_put_text(v, object, "no_source", listing->no_source);
    json_put_amount(v, object, "calls", listing->calls);
    json_put(v, object, "self", json_cost(v, &listing->self));
    json_put(v, object, "total", json_cost(v, &listing->total));
    json_put(v, object, "lines", lines);
    return object;
}

static void add_listing(findings *list, const mg_listing *listing) {
    view *v = &list->view;
    const char *name = view_short(v, v->log->functions[listing->function].name);
    findings_add(
        list,
        (finding){"gas-cost", LEVEL_NOTE, place_in(v, listing->function, 0),
                  view_format(v, "%s: %s in %s call%s", name, cost_text(v, &listing->total),
                              figure_count(listing->calls).text, listing->calls == 1 ? "" : "s")});
    for (size_t i = 0; listing->is_source && i < listing->line_count; i++) {
        const mg_listing_line *line = &listing->lines[i];
        if (line->total.gas == 0 && storage_of(&line->total) == 0 && !line->is_stop)
            continue;
        const char *message = view_format(
            v, "%s in %s run%s%s", cost_text(v, &line->total), figure_count(line->count).text,
            line->count == 1 ? "" : "s", line->is_stop ? "; the transaction stopped here" : "");
        findings_add(list, (finding){"gas-cost", line->is_stop ? LEVEL_WARNING : LEVEL_NOTE,
                                     place_in(v, listing->function, line->number), message});
    }
}

bool mg_render_list_as(const mg_gaslog *log, const char *function,
                       const mg_findings_options *options, const mg_output *output,
                       mg_error *error) {
    findings list = {0};
    if (!OPTIONS_READ(&list.options, options, error) ||
        !check_format(list.options.format, "a listing", error))
        return false;
    if (list.options.format == MG_FORMAT_TEXT)
        return mg_render_list(log, function, list.options.render, output, error);
    if (!findings_open(&list, log, output, error))
        return false;
    view *v = &list.view;
    size_t count = 0;
    const uint32_t *functions = mg_query_find(v->query, function, &count, view_error(v));
    size_t limit = view_limit(v, is_json(&list) ? SIZE_MAX : USUAL_FUNCTIONS);
    json_t *listings = json_array();
    for (size_t i = 0; functions && i < count && i < limit; i++) {
        const mg_listing *listing = mg_query_list(v->query, functions[i], false, view_error(v));
        if (listing && is_json(&list))
            json_push(v, listings, listing_json(&list, listing));
        else if (listing)
            add_listing(&list, listing);
    }
    return finish(&list, json_report(v), "functions", listings, error);
}

/* --- advice --- */

static json_t *advice_json(findings *list, const mg_advice *advice) {
    view *v = &list->view;
    json_t *item = json_advice(v, advice);
    json_put(v, item, "is_upper_bound", json_boolean(mg_advice_is_upper_bound(advice)));
    put_function_place(list, item, advice->function, advice->line);
    return item;
}

static void add_advice(findings *list, const mg_advice *advice) {
    view *v = &list->view;
    const char *message = view_format(v, "%s %s It saves %s %s.", view_short(v, advice->finding),
                                      view_short(v, advice->remedy),
                                      mg_advice_is_upper_bound(advice) ? "at most" : "about",
                                      view_money(v, money_millionths(advice->saving)));
    findings_add(list, (finding){advice->rule, LEVEL_WARNING,
                                 user_place(v, advice->function, advice->line), message});
}

bool mg_render_advice_as(const mg_gaslog *log, const mg_findings_options *options,
                         const mg_output *output, mg_error *error) {
    findings list = {0};
    if (!OPTIONS_READ(&list.options, options, error) ||
        !check_format(list.options.format, "advice", error))
        return false;
    if (list.options.format == MG_FORMAT_TEXT)
        return mg_render_advice(log, list.options.render, output, error);
    if (!findings_open(&list, log, output, error))
        return false;
    view *v = &list.view;
    size_t count = 0;
    const mg_advice *advice =
        (v->options.limit == UINT32_MAX ? mg_query_all_advice : mg_query_advice)(v->query, &count,
                                                                                 view_error(v));
    json_t *items = json_array();
    for (size_t i = 0; advice && i < count && i < view_limit(v, SIZE_MAX); i++) {
        if (is_json(&list))
            json_push(v, items, advice_json(&list, &advice[i]));
        else
            add_advice(&list, &advice[i]);
    }
    return finish(&list, json_report(v), "advice", items, error);
}
