/* A batch's sections of the page. */
#include "render/core/tables.h"
#include "render/html/chart.h"

#define TABLE_ROWS 1000
#define TABLE_BUDGET 80000

/* --- The worst transactions --- */

static void write_card(page *p, const batch_view *b, size_t index) {
    view *v = p->view;
    const mg_batch_entry *worst = b->functions[index]->worst;
    buffer_format(p->out, "<div id=\"worst-%zu\">", index + 1);
    page_element(p, "h3", "", view_short(v, worst->function));
    write_histogram(v, &b->functions[index]->gas_used);
    page_element(p, "p", "",
                 view_format(v, "Worst: %s%s%s%s, %s gas. %s", entry_title(v, worst),
                             *worst->label ? " (" : "", worst->label, *worst->label ? ")" : "",
                             figure_count(worst->cost.gas_used).text, view_short(v, worst->note)));
    page_element(p, "p", " class=\"hint\"", worst->hash);
    for (size_t i = 0; i < b->stats->worst_count; i++)
        if (strcmp(b->stats->worst[i].entry.function, worst->function) == 0)
            buffer_format(p->out, "<p><a href=\"%s/%zu.html\">Its own report</a></p>",
                          v->links.worst ? v->links.worst : WORST_FOLDER, i + 1);
    buffer_text(p->out, "</div>\n");
}

static void write_cards(page *p, const batch_view *b) {
    buffer_text(p->out, "<div class=\"spreads\">\n");
    for (size_t i = 0; i < b->stats->function_count && i < FUNCTION_CARDS; i++)
        write_card(p, b, i);
    buffer_text(p->out, "</div>\n");
}

/* --- The sections --- */

static void write_table(page *p, const batch_view *b, const batch_table *table) {
    grid rows = table->make(b, TABLE_ROWS);
    if (grid_rows(&rows) == 0)
        return;
    bool is_range = strcmp(table->anchor, "range") == 0;
    page_section(p, table->anchor, table->title);
    if (*table->note)
        page_element(p, "p", " class=\"hint\"", table->note);
    if (strcmp(table->anchor, "timings") == 0)
        write_timing_plot(b);
    if (is_range) {
        write_range_chart(b);
        buffer_text(p->out, "<details><summary>The figures</summary>\n");
    }
    grid_write_html(&rows, table->title, TABLE_BUDGET);
    buffer_text(p->out, is_range ? "</details>\n" : "");
    if (table == BATCH_TABLES)
        write_cards(p, b);
}

static bool is_about_saving(const batch_table *table) {
    return strncmp(table->anchor, "saving", strlen("saving")) == 0;
}

void page_savings(page *p, const batch_view *b) {
    if (!b->diff)
        return;
    for (const batch_table *table = BATCH_TABLES; table->anchor; table++)
        if (is_about_saving(table))
            write_table(p, b, table);
    const mg_gaslog *old = b->stats->before_log;
    bool *is_linked = view_new(p->view, bool, old->function_count);
    for (size_t i = 0; is_linked && i < b->diff->lines.row_count && i < TABLE_ROWS; i++) {
        uint32_t function = old_line_link(b, i).function;
        if (function != MG_NONE)
            is_linked[function] = true;
    }
    if (is_linked)
        page_old_source(p, old, is_linked);
}

void page_batch(page *p, const batch_view *b) {
    for (const batch_table *table = BATCH_TABLES; table->anchor; table++)
        if (!is_about_saving(table))
            write_table(p, b, table);
    const table_kind *keys = table_kind_of(MG_BY_KEY);
    page_table(p, keys->key, keys->title, top_grid(p->view, keys, false, TABLE_ROWS));
}
