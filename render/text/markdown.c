/* A short report for a pull request. */
#include "render/core/advice.h"
#include "render/core/batch.h"
#include "render/core/document.h"
#include "render/core/formats.h"
#include "render/core/tables.h"
#include "render/growth/growth.h"

#define USUAL_ROWS 10

static void write_code(view *v, const char *lead, const char *text) {
    if (*text)
        buffer_format(v->out, "%s`%s`\n", lead, view_escape(v, text, ESCAPE_MARKDOWN));
}

static void write_advice(view *v) {
    advice_list advice = advice_of(v, view_limit(v, USUAL_ROWS));
    if (advice.count > 0 || *advice.none)
        buffer_text(v->out, "\n#### What to change\n\n");
    if (advice.count == 0 && *advice.none)
        write_code(v, "", advice.none);
    for (size_t i = 0; i < advice.count; i++) {
        buffer_format(v->out, "- Save %s\n", advice.items[i].saving);
        write_code(v, "  at ", advice.items[i].place);
        write_code(v, "  - ", advice.items[i].finding);
        write_code(v, "  - ", advice.items[i].remedy);
    }
}

void write_markdown_report(view *v) {
    const document doc = {v, true};
    const table_kind *ranking = table_kind_of(MG_BY_CAUSE);
    write_code(v, "### Gas of ", view_subject(v));
    buffer_format(v->out, "\n**%s gas**, %s\n", figure_count(v->log->gas_used).text,
                  view_money(v, octas_millionths(net_charge(v->log))));
    write_code(v, "\n", view_failure(v));
    if (*unpaid_note(v))
        document_paragraph(&doc, unpaid_note(v));
    write_code(v, "\n", remedy_note(v));
    for (const char *const *warning = limit_warnings(v); *warning; warning++)
        write_code(v, "\nWarning: ", *warning);
    write_code(v, "\n", view_filter_note(v));
    document_growth(&doc);
    document_batch(&doc, false);
    document_table(&doc, "Categories", categories_grid(v));
    document_table(&doc, ranking->title, top_grid(v, ranking, false, view_limit(v, USUAL_ROWS)));
    write_advice(v);
    document_items(&doc, "Assumptions", v->log->assumptions, v->log->assumption_count);
}
