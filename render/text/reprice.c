/* One log's costs under two schedules. */
#include "render/core/compare.h"
#include "render/core/totals.h"

#include <movegas/reprice.h>

static grid unsure_grid(view *v, const mg_repricing *prices) {
    static const column COLUMNS[] = {
        {"category", COLUMN_WORDS}, {"amount", COLUMN_NUMBER}, {"share", COLUMN_SHARE}, {0}};
    grid g = grid_new(v, COLUMNS, MG_CATEGORY_COUNT);
    for (int category = 0; category < MG_CATEGORY_COUNT; category++) {
        if (prices->unsure[category] == 0)
            continue;
        grid_add(&g, CATEGORIES[category].title);
        grid_add_figure(&g, figure_count(prices->unsure[category]));
        grid_add_figure(&g, figure_share(prices->unsure[category], prices->after.amount[category]));
    }
    return g;
}

static void write_repricing(const document *doc, const void *subject) {
    const mg_repricing *prices = subject;
    view *v = doc->view;
    document_title(doc, view_format(v, "Under the other schedule: %s",
                                    net_change_text(v, &prices->before, &prices->after)));
    if (prices->gas_used)
        document_paragraph(doc, view_format(v, "It would use %s%s gas.",
                                            prices->caveat_count ? "about " : "",
                                            figure_count(prices->gas_used).text));
    document_table(doc, "Categories", categories_compared(v, &prices->before, &prices->after));
    document_table(doc, "Left at the old price", unsure_grid(v, prices));
    document_items(doc, "Why a real run may differ", prices->caveats, prices->caveat_count);
}

static json_t *repricing_json(view *v, const void *subject) {
    const mg_repricing *prices = subject;
    json_t *root = json_report(v);
    json_t *unsure = json_object();
    json_put_amount(v, root, "gas_used", prices->gas_used);
    json_put_change(v, root, &prices->before, &prices->after);
    for (int category = 0; category < MG_CATEGORY_COUNT; category++)
        json_put_amount(v, unsure, mg_category_name(category), prices->unsure[category]);
    json_put(v, root, "at_old_price", unsure);
    json_put(v, root, "caveats", json_texts(prices->caveats, prices->caveat_count));
    return root;
}

bool mg_render_reprice(const mg_repricing *repricing, mg_format format,
                       const mg_render_options *options, const mg_output *output, mg_error *error) {
    static const comparison REPRICING = {"a repricing", write_repricing, repricing_json, NULL};
    return compare_render(&REPRICING, repricing, format, options, output, error);
}
