/* The table "Reads explained": what the gas of first reads paid for. */
#include "render/core/tables.h"

static void add_part(grid *g, const char *title, const mg_gas *gas, const char *amount) {
    uint64_t all = mg_query_total(g->view->query)->amount[MG_CATEGORY_IO_READS];
    grid_add(g, title);
    grid_add(g, amount);
    grid_add_figure(g, figure_count(gas->units));
    grid_add_figure(g, figure_octas(money_millionths(gas->worth)));
    grid_add_figure(g, figure_share(gas->units, all));
}

static const char *counted(view *v, uint64_t count, const char *unit) {
    return view_format(v, "%s %s%s", figure_count(count).text, unit, count == 1 ? "" : "s");
}

const mg_reads *explained_reads(view *v) {
    const mg_reads *reads = mg_query_reads(v->query, view_error(v));
    uint64_t all = mg_query_total(v->query)->amount[MG_CATEGORY_IO_READS];
    return reads && reads->unexplained.units < all ? reads : NULL;
}

grid reads_grid(view *v) {
    static const column COLUMNS[] = {
        {"paid for", COLUMN_WORDS},          {"amount", COLUMN_NUMBER},
        {"internal gas", COLUMN_NUMBER},     {"net octas", COLUMN_NUMBER},
        {"share of IO reads", COLUMN_SHARE}, {0}};
    grid g = grid_new(v, COLUMNS, 5);
    const mg_reads *reads = explained_reads(v);
    if (!reads)
        return g;
    add_part(&g, "The fixed price of a first read", &reads->fixed,
             counted(v, excess(reads->count, reads->billed_by_natives), "read"));
    add_part(&g, "Rounding up to whole pages", &reads->rounding,
             counted(v, reads->rounding_size, "byte"));
    add_part(&g, "Loaded and used", &reads->used, counted(v, reads->used_size, "byte"));
    add_part(&g, "Loaded and not used", &reads->unused,
             counted(v, excess(reads->size, reads->used_size), "byte"));
    if (reads->unexplained.units > 0)
        add_part(&g, "Not explained", &reads->unexplained, "");
    return g;
}

const char *reads_note(view *v) {
    static const char ESTIMATE[] =
        "What was used is an estimate, from the fields and elements that code touched.";
    const mg_reads *reads = explained_reads(v);
    if (!reads || reads->billed_by_natives == 0)
        return reads ? ESTIMATE : "";
    return view_format(
        v, "%s Natives made another %s, such as of table items, which pay as execution.", ESTIMATE,
        counted(v, reads->billed_by_natives, "read"));
}
