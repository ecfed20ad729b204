/* Reports and tables as text for a terminal. */
#include "render/core/advice.h"
#include "render/core/batch.h"
#include "render/core/document.h"
#include "render/core/formats.h"
#include "render/core/tables.h"
#include "render/core/values.h"
#include "render/growth/growth.h"

#define SUMMARY_ROWS 5
#define SUMMARY_FRAMES 8
#define TOP_ROWS 20
#define PARAGRAPH_WIDTH 100

static void write_section(view *v, const char *title, grid table) {
    document_table(&(document){v, false}, title, table);
}

static void write_filter_note(view *v) {
    const char *note = view_filter_note(v);
    if (*note)
        buffer_format(v->out, "%s\n", note);
}

/* Breaks plain text between words, with every line after the first indented. */
static void write_paragraph(view *v, const char *lead, const char *text) {
    uint32_t columns = v->options.width;
    size_t indent = strlen(lead);
    size_t room = (columns > 40 && columns < PARAGRAPH_WIDTH ? columns : PARAGRAPH_WIDTH) - indent;
    buffer_text(v->out, lead);
    while (text[text_fit(text, room)]) {
        size_t size = text_fit(text, room);
        while (size > 0 && text[size] != ' ')
            size--;
        size = size ? size : 1 + strcspn(text + 1, " ");
        if (!text[size])
            break;
        buffer_format(v->out, "%.*s\n%*s", (int)size, text, (int)indent, "");
        text += size + 1;
    }
    buffer_format(v->out, "%s\n", text);
}

static void write_outcome(view *v) {
    const char *failure = view_failure(v);
    write_heading(v, view_format(v, "%s: %s gas, %s", view_subject(v),
                                 figure_count(v->log->gas_used).text,
                                 view_money(v, octas_millionths(net_charge(v->log)))));
    if (*failure)
        buffer_format(v->out, v->options.color ? "\x1b[31m%s\x1b[0m\n" : "%s\n", failure);
    write_stack_text(v, SUMMARY_FRAMES);
    if (*unpaid_note(v))
        write_paragraph(v, "", unpaid_note(v));
    write_filter_note(v);
}

static void write_advice_items(view *v, advice_list advice) {
    for (size_t i = 0; i < advice.count; i++) {
        const advice_item *item = &advice.items[i];
        buffer_format(v->out, "%s%3zu. Save %s%s%s [%s]\n", i ? "\n" : "", i + 1, item->saving,
                      *item->place ? " at " : "", item->place, item->rule);
        write_paragraph(v, "     ", item->finding);
        write_paragraph(v, "     ", item->remedy);
    }
    if (advice.count == 0 && *advice.none)
        write_paragraph(v, "", advice.none);
    if (advice.omitted)
        buffer_format(v->out, "     ... and %zu more: see `movegas advice`\n", advice.omitted);
}

static void write_advice_section(view *v, size_t limit) {
    advice_list advice = advice_of(v, limit);
    if (advice.count == 0 && !*advice.none)
        return;
    buffer_byte(v->out, '\n');
    write_heading(v, "What to change");
    write_advice_items(v, advice);
}

static void write_summary(view *v) {
    static const field FIELDS[] = {FIELD_OCTAS, FIELD_FIAT,  FIELD_SHARE, FIELD_KIND,
                                   FIELD_NAME,  FIELD_PLACE, FIELD_END};
    const table_kind *ranking = table_kind_of(MG_BY_CAUSE);
    write_outcome(v);
    document_batch(&(document){v, false}, true);
    grid categories = categories_grid(v);
    buffer_byte(v->out, '\n');
    grid_write_text(&categories);
    grid causes =
        table_grid(v, FIELDS, table_rows(v, ranking, false), false, view_limit(v, SUMMARY_ROWS));
    causes.omitted = 0;
    write_section(v, ranking->title, causes);
    write_advice_section(v, 1);
    document_growth(&(document){v, false});
}

bool mg_render_summary(const mg_gaslog *log, const mg_render_options *options,
                       const mg_output *output, mg_error *error) {
    return view_render(log, write_summary, options, output, error);
}

static void write_advice(view *v) {
    advice_list advice = advice_of(v, view_limit(v, SIZE_MAX));
    write_filter_note(v);
    write_advice_items(v, advice);
}

bool mg_render_advice(const mg_gaslog *log, const mg_render_options *options,
                      const mg_output *output, mg_error *error) {
    return view_render(log, write_advice, options, output, error);
}

static void write_reads(view *v) {
    write_section(v, READS_TITLE, reads_grid(v));
    if (*reads_note(v))
        write_paragraph(v, "  ", reads_note(v));
}

void write_text_report(view *v) {
    write_outcome(v);
    if (*remedy_note(v))
        write_paragraph(v, "", remedy_note(v));
    for (const char *const *warning = limit_warnings(v); *warning; warning++)
        write_paragraph(v, "Warning: ", *warning);
    document_growth(&(document){v, false});
    document_batch(&(document){v, false}, false);
    write_section(v, "Transaction", facts_grid(v));
    write_section(v, "Fee statement", statement_grid(v));
    document_items(&(document){v, false}, "Assumptions", v->log->assumptions,
                   v->log->assumption_count);
    write_section(v, "Categories", categories_grid(v));
    write_advice_section(v, view_limit(v, TOP_ROWS));
    for (const table_kind *kind = TABLE_KINDS; kind < TABLE_KINDS + TABLE_KIND_COUNT; kind++) {
        if (kind->grouping == MG_BY_READ)
            write_reads(v);
        write_section(v, kind->title, top_grid(v, kind, false, view_limit(v, TOP_ROWS)));
    }
    write_section(v, "Limits", headroom_grid(v));
}

static const table_kind *find_table(const char *name, mg_error *error) {
    char names[160] = "";
    for (const table_kind *kind = TABLE_KINDS; kind < TABLE_KINDS + TABLE_KIND_COUNT; kind++) {
        if (strcmp(name, kind->name) == 0 || strcmp(name, kind->key) == 0)
            return kind;
        size_t size = strlen(names);
        snprintf(names + size, sizeof names - size, "%s%s", size ? ", " : "", kind->name);
    }
    error_fill(error, MG_ERROR_ARGUMENT, "there is no table by '%.100s': use one of %s", name,
               names);
    return NULL;
}

static const char *top_heading(view *v, const table_kind *kind, const mg_cost *sum) {
    if (v->options.graph == MG_GRAPH_STORAGE)
        return view_format(v, "%s: storage fees of %s octas, refunds of %s", kind->title,
                           figure_count(sum->amount[MG_CATEGORY_STORAGE_FEE]).text,
                           figure_count(sum->amount[MG_CATEGORY_STORAGE_REFUND]).text);
    return view_format(v, "%s: %s internal gas, %s net", kind->title, figure_count(sum->gas).text,
                       view_money(v, money_millionths(sum->net)));
}

bool mg_render_top(const mg_gaslog *log, const char *by, bool total,
                   const mg_render_options *options, const mg_output *output, mg_error *error) {
    const table_kind *kind = find_table(by ? by : "function", error);
    view v;
    if (!kind || !view_open(&v, log, options, output, error))
        return false;
    write_heading(&v, top_heading(&v, kind, &table_rows(&v, kind, total)->total));
    write_filter_note(&v);
    grid table = (v.options.graph == MG_GRAPH_STORAGE ? storage_grid : top_grid)(
        &v, kind, total, view_limit(&v, TOP_ROWS));
    grid_write_text(&table);
    if (kind->grouping == MG_BY_READ)
        write_reads(&v);
    return view_close(&v, error);
}

char *mg_terminal_text(const char *text) {
    buffer out = {0};
    text_escape(&out, text, ESCAPE_LINES);
    buffer_byte(&out, 0);
    if (!out.failed)
        return (char *)out.data;
    buffer_free(&out);
    return NULL;
}
