#include "render/html/page.h"

#include "render/assets.h"
#include "render/core/advice.h"
#include "render/core/batch.h"
#include "render/core/formats.h"
#include "render/core/tables.h"
#include "render/core/totals.h"
#include "render/flame/picture.h"
#include "render/growth/growth.h"

#define TABLE_ROWS 1000
#define TABLE_BUDGET 100000
#define ADVICE_ITEMS 20
#define ASSUMPTION_ITEMS 100
/* For the head, the scripts, and the last item that overruns each budget. */
#define RESERVE 300000

size_t page_room(const page *p) {
    size_t used = p->out->size + p->data.size + RESERVE;
    return used < PAGE_SIZE_LIMIT ? PAGE_SIZE_LIMIT - used : 0;
}

void page_section(page *p, const char *anchor, const char *title) {
    buffer_format(p->out, "%s<section id=\"%s\"><h2>%s</h2>\n", p->in_section ? "</section>\n" : "",
                  anchor, title);
    buffer_format(&p->contents, "<a href=\"#%s\">%s</a>", anchor, title);
    p->in_section = true;
}

void page_element(page *p, const char *tag, const char *attributes, const char *text) {
    buffer_format(p->out, "<%s%s>", tag, attributes);
    text_escape(p->out, text, ESCAPE_XML);
    buffer_format(p->out, "</%s>\n", tag);
}

void page_table(page *p, const char *anchor, const char *title, grid table) {
    if (grid_rows(&table) == 0)
        return;
    page_section(p, anchor, title);
    grid_write_html(&table, title, TABLE_BUDGET);
}

static void write_card(page *p, const char *name, int128 amount, const char *unit) {
    buffer_format(p->out, "<div><dt>%s</dt><dd><b>%s</b> %s</dd></div>\n", name,
                  figure_count(amount).text, unit);
}

static void write_cards(page *p) {
    view *v = p->view;
    const mg_gaslog *log = v->log;
    int128 net = octas_millionths(net_charge(log));
    buffer_text(p->out, "<dl class=\"cards\">\n");
    write_card(p, "Net charge", net_charge(log),
               view_format(v, "octas<small>%s APT%s%s</small>", figure_apt(net).text,
                           v->apt.is_set ? ", " : "",
                           v->apt.is_set ? figure_fiat(net, &v->apt).text : ""));
    write_card(p, "Gas used", log->gas_used,
               log->gas_unit_price ? view_format(v, "gas<small>at %s octas each</small>",
                                                 figure_count(log->gas_unit_price).text)
                                   : "gas");
    write_card(p, "Execution", log->execution_gas_units, "gas");
    write_card(p, "IO", log->io_gas_units, "gas");
    write_card(p, "Storage fee", log->total.amount[MG_CATEGORY_STORAGE_FEE], "octas");
    write_card(p, "Storage refund", log->total.amount[MG_CATEGORY_STORAGE_REFUND], "octas");
    buffer_text(p->out, "</dl>\n");
}

/* One bar of all that was paid, in the graphs' colours, and its legend. */
static void write_category_bar(page *p) {
    totals sum = totals_of(p->view);
    buffer *out = p->out;
    for (int is_legend = 0; is_legend < 2; is_legend++) {
        buffer_format(out, "<ul class=\"%s\" aria-hidden=\"true\">", is_legend ? "legend" : "bar");
        for (int category = 0; category < MG_CATEGORY_STORAGE_REFUND; category++) {
            const category_style *style = &CATEGORIES[category];
            figure share = share_of(p->view, &sum.of[category]);
            if (sum.of[category].amount[category] > 0)
                buffer_format(out, "<li style=\"--tone:#%06x;--share:%s\">%s</li>",
                              TONES[style->color].color, share.text[0] == '<' ? "0.1%" : share.text,
                              is_legend ? style->title : "");
        }
        buffer_text(out, "</ul>\n");
    }
}

static void write_assumptions(page *p) {
    const mg_gaslog *log = p->view->log;
    if (log->assumption_count == 0)
        return;
    buffer_text(p->out, "<div class=\"assumptions\"><h3>Assumptions</h3><ul>\n");
    for (size_t i = 0; i < log->assumption_count && i < ASSUMPTION_ITEMS; i++)
        page_element(p, "li", "", log->assumptions[i]);
    if (log->assumption_count > ASSUMPTION_ITEMS)
        buffer_format(p->out, "<li>… and %zu more</li>", log->assumption_count - ASSUMPTION_ITEMS);
    buffer_text(p->out, "</ul></div>\n");
}

static void write_summary(page *p) {
    const char *filter = view_filter_note(p->view);
    grid categories = categories_grid(p->view);
    page_section(p, "summary", "Summary");
    write_cards(p);
    if (*filter)
        page_element(p, "p", " class=\"notice\"", filter);
    write_category_bar(p);
    buffer_text(p->out, "<div class=\"beside\">");
    grid_write_html(&categories, "Totals by category", TABLE_BUDGET);
    write_assumptions(p);
    buffer_text(p->out, "</div>\n<p class=\"hint\">Shares are of all that was paid before refunds. "
                        "Unlike this table, the chain rounds up to whole gas units.</p>\n");
}

static void write_advice(page *p) {
    advice_list advice = advice_of(p->view, ADVICE_ITEMS);
    if (advice.count == 0)
        return;
    page_section(p, "advice", "What to change");
    buffer_text(p->out, "<ol class=\"advice\">\n");
    for (const advice_item *item = advice.items; item < advice.items + advice.count; item++) {
        buffer_format(p->out, "<li><h3>Save %s</h3>%s", item->saving, *item->place ? " at " : "");
        write_html_link(p->out, item->place, item->link);
        page_element(p, "p", "", item->finding);
        page_element(p, "p", " class=\"hint\"", item->remedy);
        buffer_text(p->out, "</li>\n");
    }
    buffer_text(p->out, "</ol>\n");
    if (advice.omitted)
        buffer_format(
            p->out,
            "<p class=\"hint\">… and %zu more. <code>movegas advice</code> lists all.</p>\n",
            advice.omitted);
}

static void write_pairs(page *p, const char *title, grid pairs) {
    buffer_format(p->out, "<div><h3>%s</h3><dl class=\"facts\">\n", title);
    for (size_t i = 0; i < pairs.cell_count; i++)
        page_element(p, i % 2 ? "dd" : "dt", "", pairs.cells[i].text);
    buffer_text(p->out, "</dl></div>\n");
}

static void write_transaction(page *p) {
    grid schedule = schedule_grid(p->view);
    page_section(p, "transaction", "Transaction");
    buffer_text(p->out, "<div class=\"beside\">");
    write_pairs(p, "What ran", facts_grid(p->view));
    write_pairs(p, "Fee statement", statement_grid(p->view));
    buffer_text(p->out, "</div>\n");
    if (grid_rows(&schedule) == 0)
        return;
    buffer_format(p->out, "<details><summary>Gas schedule: %zu parameters</summary>\n",
                  grid_rows(&schedule));
    grid_write_html(&schedule, "Gas schedule", TABLE_BUDGET);
    buffer_text(p->out, "</details>\n");
}

static void write_head(page *p) {
    view *v = p->view;
    buffer_text(p->out,
                "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n");
    page_element(p, "title", "", view_format(v, "Gas of %s", view_subject(v)));
    buffer_text(p->out, "<style>\n");
    write_font_styles(p->out);
    buffer_text(p->out, FLAME_CSS PAGE_CSS "</style></head>\n<body><header>\n"
                                           "<p class=\"brand\">movegas report</p>\n");
    page_element(p, "h1", "", view_subject(v));
    const char *failure = view_failure(v);
    const char *status = *failure ? failure : view_short(v, v->log->vm_status);
    if (*status)
        page_element(p, "p", *failure ? " class=\"status failed\"" : " class=\"status\"", status);
    buffer_text(p->out, "<button id=\"theme\" type=\"button\">Dark or light</button></header>\n");
}

static void write_sections(page *p, void (*add_sections)(page *, void *), void *user) {
    view *v = p->view;
    page_growth(p);
    write_summary(p);
    if (add_sections)
        add_sections(p, user);
    write_advice(p);
    page_graphs(p);
    for (const table_kind *kind = TABLE_KINDS; kind < TABLE_KINDS + TABLE_KIND_COUNT; kind++)
        if (kind->grouping != MG_BY_KEY && kind->grouping != MG_BY_MODULE) /* sums of the others */
            page_table(p, kind->key, kind->title, top_grid(v, kind, false, TABLE_ROWS));
    page_table(p, "limits", "Limits", headroom_grid(v));
    write_transaction(p);
    page_source(p);
    page_trace(p);
}

void page_write(view *v, void (*add_sections)(page *, void *user), void *user) {
    /* The list of contents comes before the sections, so they are held back until it is known. */
    buffer *output = v->out;
    buffer sections = {0};
    page p = {.view = v, .out = &sections};
    script_open(&p.data, v);
    v->out = &sections;
    write_sections(&p, add_sections, user);
    p.out = v->out = output;

    write_head(&p);
    buffer_format(output, "<nav aria-label=\"Sections\">%s</nav>\n<main>\n",
                  buffer_string(&p.contents));
    buffer_add(output, sections.data, sections.size);
    buffer_text(output, "</section>\n</main>\n");
    script_close(&p.data);
    buffer_text(output, "<script>\n" FLAME_JS PAGE_JS "</script>\n</body></html>\n");
    view_need(v, !sections.failed && !p.contents.failed);
    buffer_free(&sections);
    buffer_free(&p.contents);
}

void write_page(view *v) {
    page_write(v, page_batch, NULL);
}
