#include "render/core/compare.h"

#include "base/utf8.h"
#include "render/core/totals.h"

bool compare_render(const comparison *kind, const void *subject, mg_format format,
                    const mg_render_options *options, const mg_output *output, mg_error *error) {
    bool is_document = format == MG_FORMAT_TEXT || format == MG_FORMAT_MARKDOWN;
    bool is_picture = format == MG_FORMAT_SVG || format == MG_FORMAT_PNG || format == MG_FORMAT_PDF;
    if (!is_document && format != MG_FORMAT_JSON && !(is_picture && kind->graph))
        return error_set(error, MG_ERROR_ARGUMENT, "%s is written as text, markdown%s", kind->name,
                         kind->graph ? ", json, svg, png or pdf" : " or json");
    view v;
    if (!view_open(&v, NULL, options, output, error))
        return false;
    if (is_document)
        kind->write(&(document){&v, format == MG_FORMAT_MARKDOWN}, subject);
    else if (is_picture)
        write_pictures(&v, format, kind->graph, subject);
    else
        json_write(&v, kind->json(&v, subject), JSON_FOR_PEOPLE);
    return view_close(&v, error);
}

const char *clip_text(view *v, const char *text, size_t most) {
    const char *plain = view_escape(v, text, ESCAPE_PLAIN);
    size_t size = strlen(plain);
    if (size <= most)
        return plain;
    size_t start = most / 2;
    size_t end = size - most / 2;
    while (utf8_is_continuation((uint8_t)plain[start]))
        start--;
    while (utf8_is_continuation((uint8_t)plain[end]))
        end++;
    return view_format(v, "%.*s…%s", (int)start, plain, plain + end);
}

int128 storage_of(const mg_cost *cost) {
    return (int128)cost->amount[MG_CATEGORY_STORAGE_FEE] - cost->amount[MG_CATEGORY_STORAGE_REFUND];
}

const char *change_text(view *v, int128 before, int128 after) {
    return view_format(v, "%s (%s)", figure_change(after - before).text,
                       figure_growth(before, after).text);
}

const char *net_change_text(view *v, const mg_cost *before, const mg_cost *after) {
    int128 old = money_millionths(before->net);
    int128 now = money_millionths(after->net);
    return view_format(v, "%s octas (%s%s%s)", figure_octas_change(now - old).text,
                       figure_growth(old, now).text, v->apt.is_set ? ", " : "",
                       v->apt.is_set ? figure_fiat(now - old, &v->apt).text : "");
}

static void add_pair(grid *g, const char *title, const char *unit, int128 before, int128 after) {
    grid_add(g, title);
    grid_add_figure(g, figure_count(before));
    grid_add_figure(g, figure_count(after));
    grid_add_figure(g, figure_change(after - before));
    grid_add_figure(g, figure_growth(before, after));
    grid_add(g, unit);
}

grid categories_compared(view *v, const mg_cost *before, const mg_cost *after) {
    static const column COLUMNS[] = {{"category", COLUMN_WORDS},
                                     {"before", COLUMN_NUMBER},
                                     {"after", COLUMN_NUMBER},
                                     {"change", COLUMN_NUMBER},
                                     {"%", COLUMN_NUMBER},
                                     {"unit", COLUMN_WORDS},
                                     {0}};
    grid g = grid_new(v, COLUMNS, MG_CATEGORY_COUNT + 1);
    for (int category = 0; category < MG_CATEGORY_COUNT; category++) {
        if (category == MG_CATEGORY_STORAGE_FEE)
            add_pair(&g, "Execution and IO", "internal gas", before->gas, after->gas);
        add_pair(&g, CATEGORIES[category].title,
                 category < MG_CATEGORY_STORAGE_FEE ? "internal gas" : "octas",
                 before->amount[category], after->amount[category]);
    }
    return g;
}

void grid_add_change(grid *g, const mg_cost *before, const mg_cost *after) {
    static const figure BLANK;
    int128 storage = storage_of(after) - storage_of(before);
    bool has_gas = before->gas != after->gas;
    grid_add_figure(
        g, figure_octas_change(money_millionths(after->net) - money_millionths(before->net)));
    grid_add_figure(g, has_gas ? figure_change((int128)after->gas - before->gas) : BLANK);
    grid_add_figure(g, has_gas ? figure_growth(before->gas, after->gas) : BLANK);
    grid_add_figure(g, storage ? figure_change(storage) : BLANK);
}

void grid_add_change_name(grid *g, const mg_change *row, bool shows_kind) {
    grid_add(g, row->is_added ? "added" : row->is_removed ? "removed" : "");
    grid_add(g, shows_kind ? row->kind : "");
    grid_add_name(g, row->name, NO_LINK);
    grid_add_name(g, row->place, NO_LINK);
    grid_add_name(g, row->text, NO_LINK);
}

json_t *json_change_name(view *v, const mg_change *row) {
    json_t *item = json_object();
    json_put_text(v, item, "name", row->name);
    json_put_text(v, item, "kind", row->kind);
    json_put_text(v, item, "place", row->place);
    json_put_text(v, item, "code", row->text);
    return item;
}

void json_put_change(view *v, json_t *object, const mg_cost *before, const mg_cost *after) {
    int128 gas = (int128)after->gas - before->gas;
    json_t *change = json_object();
    for (int category = 0; category < MG_CATEGORY_COUNT; category++)
        json_put(v, change, mg_category_name(category),
                 json_amount((int128)after->amount[category] - before->amount[category]));
    json_put(v, change, "gas", json_amount(gas));
    json_put(v, change, "net_octas",
             json_octas(money_millionths(after->net) - money_millionths(before->net)));
    json_put(v, object, "before", json_cost(v, before));
    json_put(v, object, "after", json_cost(v, after));
    json_put(v, object, "change", change);
    json_put(v, object, "gas_percent",
             before->gas ? json_real(100 * (double)gas / (double)before->gas) : json_null());
}
