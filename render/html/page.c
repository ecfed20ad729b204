#include "render/html/page.h"

#include "render/assets.h"
#include "render/core/batch.h"
#include "render/core/formats.h"
#include "render/core/tables.h"
#include "render/core/totals.h"
#include "render/flame/picture.h"
#include "render/growth/growth.h"

#define TABLE_ROWS 1000
#define TABLE_BUDGET 100000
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

static void write_card(page *p, const char *name, figure amount, const char *unit) {
    buffer_format(p->out, "<div><dt>%s</dt><dd><b>%s</b> %s</dd></div>\n", name, amount.text, unit);
}

static const char *octas_unit(view *v, int128 money) {
    return view_format(v, "octas<small>%s APT%s%s</small>", figure_apt(money).text,
                       v->apt.is_set ? ", " : "",
                       v->apt.is_set ? figure_fiat(money, &v->apt).text : "");
}

static void write_cards(page *p) {
    view *v = p->view;
    const mg_gaslog *log = v->log;
    int128 needed = money_millionths(log->total.net);
    buffer_text(p->out, "<dl class=\"cards\">\n");
    write_card(p, unpaid_of(log) ? "Paid" : "Net charge", figure_count(net_charge(log)),
               octas_unit(v, octas_millionths(net_charge(log))));
    if (unpaid_of(log))
        write_card(p, "Needed", figure_octas(needed), octas_unit(v, needed));
    write_card(p, "Gas used", figure_count(log->gas_used),
               log->gas_unit_price ? view_format(v, "gas<small>at %s octas each</small>",
                                                 figure_count(log->gas_unit_price).text)
                                   : "gas");
    uint64_t factor = log->gas_scaling_factor;
    write_card(p, "Execution and IO",
               factor ? figure_brief(log->total.gas, factor) : figure_count(log->total.gas),
               factor ? "gas" : "internal units");
    write_card(p, "Storage fee", figure_count(log->total.amount[MG_CATEGORY_STORAGE_FEE]), "octas");
    write_card(p, "Storage refund", figure_count(log->total.amount[MG_CATEGORY_STORAGE_REFUND]),
               "octas");
    buffer_text(p->out, "</dl>\n");
}

/* One bar of the whole bill, in the graphs' colours, and its legend. */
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
    grid categories = categories_grid(p->view);
    page_section(p, "summary", p->is_what_if ? "Summary with the what-if" : "Summary");
    write_cards(p);
    write_category_bar(p);
    buffer_text(p->out, "<div class=\"beside\">");
    grid_write_html(&categories, "Totals by category", TABLE_BUDGET);
    write_assumptions(p);
    buffer_text(p->out, "</div>\n<p class=\"hint\">The bill is all costs before refunds. "
                        "Unlike this table, the chain rounds up to whole gas units.</p>\n");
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

static void write_notice(page *p, const char *attributes, const char *text) {
    if (*text)
        page_element(p, "p", attributes, text);
}

/* What a reader must know before any figure below. */
static void write_outcome(page *p) {
    view *v = p->view;
    const char *failure = view_failure(v);
    write_notice(p, *failure ? " class=\"status failed\"" : " class=\"status\"",
                 *failure ? failure : view_short(v, v->log->vm_status));
    write_notice(p, " class=\"charge\"",
                 view_format(v, "%s gas, %s%s", figure_count(v->log->gas_used).text,
                             view_money(v, octas_millionths(net_charge(v->log))),
                             p->is_what_if ? ", with the what-if" : ""));
    write_notice(p, " class=\"notice warning\"", remedy_note(v));
    write_notice(p, " class=\"notice\"", unpaid_note(v));
    for (const char *const *warning = limit_warnings(v); *warning; warning++)
        write_notice(p, " class=\"notice warning\"", view_format(v, "Warning: %s", *warning));
    write_notice(p, " class=\"notice\"", view_filter_note(v));
}

static void write_head(page *p, const batch_view *batch) {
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
    buffer_text(p->out, FLAME_CSS PAGE_CSS TABLE_CSS CODE_CSS BATCH_CSS
                "</style></head>\n<body><header>\n<p class=\"brand\">movegas report");
    if (v->links.batch)
        buffer_format(p->out, " · <a href=\"%s\">Back to the batch</a>", v->links.batch);
    buffer_text(p->out, "</p>\n");
    page_element(p, "h1", "", view_subject(v));
    write_outcome(p);
    for (size_t i = 0; batch && i < batch->notice_count; i++)
        write_notice(p, " class=\"notice\"", batch->notices[i]);
    buffer_text(p->out, "<button id=\"theme\" type=\"button\">Dark or light</button></header>\n");
}

static void write_tables(page *p) {
    view *v = p->view;
    for (const table_kind *kind = TABLE_KINDS; kind < TABLE_KINDS + TABLE_KIND_COUNT; kind++) {
        if (kind->grouping == MG_BY_READ && explained_reads(v)) {
            page_table(p, "reads-explained", READS_TITLE, reads_grid(v));
            page_element(p, "p", " class=\"hint\"", reads_note(v));
        }
        if (kind->grouping != MG_BY_KEY && kind->grouping != MG_BY_MODULE) /* sums of the others */
            page_table(p, kind->key, kind->title, top_grid(v, kind, false, TABLE_ROWS));
    }
}

static void write_sections(page *p, const batch_view *batch) {
    view *v = p->view;
    page_growth(p);
    page_failure(p);
    if (batch)
        page_savings(p, batch);
    page_answer(p);
    write_summary(p);
    if (batch)
        page_batch(p, batch);
    page_graphs(p);
    write_tables(p);
    page_table(p, "limits", "Limits", headroom_grid(v));
    write_transaction(p);
    page_source(p);
    page_trace(p);
}

/* `batch` is NULL for any other log. */
static void write_whole(view *v, const batch_view *batch) {
    /* The list of contents comes before the sections, so they are held back until it is known. */
    buffer *output = v->out;
    buffer sections = {0};
    page p = {.view = v, .out = &sections, .is_what_if = batch && batch->diff};
    script_open(&p.data, v);
    v->out = &sections;
    write_sections(&p, batch);
    p.out = v->out = output;

    write_head(&p, batch);
    buffer_format(output, "<nav aria-label=\"Sections\">%s</nav>\n<main>\n",
                  buffer_string(&p.contents));
    view_write(v, sections.data, sections.size);
    buffer_text(output, "</section>\n</main>\n");
    script_close(&p.data);
    buffer_text(output, "<script>\n" COMMON_JS FLAME_JS GRAPHS_JS SOURCE_JS TRACE_JS PAGE_JS
                        "</script>\n</body></html>\n");
    view_need(v, !sections.failed && !p.contents.failed);
    buffer_free(&sections);
    buffer_free(&p.contents);
}

void write_page(view *v) {
    batch_view batch;
    bool is_batch = batch_open(&batch, v);
    write_whole(v, is_batch ? &batch : NULL);
    if (is_batch)
        batch_close(&batch);
}
