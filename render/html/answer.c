/* What a page opens with: where a failure happened, the top causes, and what to change. */
#include "render/html/page.h"

#include "render/core/advice.h"
#include "render/core/tables.h"
#include "render/core/totals.h"
#include "render/core/values.h"

#define TOP_CAUSES 5
#define OPEN_ADVICE 2
#define ADVICE_ITEMS 20
#define NAME_WIDTH 100
#define CODE_WIDTH 400
#define STACK_BUDGET 200000

/* --- A failure --- */

static void write_code(page *p, const char *code) {
    if (*code)
        page_element(p, "code", " class=\"quote\"", code);
}

static void write_stack_frame(page *p, const stack_frame *call) {
    buffer_text(p->out, "<li><p>");
    page_element(p, "code", "", view_cut(p->view, call->function, CODE_WIDTH));
    write_html_link(p->out, call->place, call->link);
    buffer_text(p->out, "</p>");
    write_code(p, call->code);
    if (call->local_count > 0)
        buffer_text(p->out, "<dl class=\"locals\">");
    for (size_t i = 0; i < call->local_count; i++) {
        page_element(p, "dt", "", call->locals[i].name);
        page_element(p, "dd", "", call->locals[i].text);
    }
    buffer_text(p->out, call->local_count > 0 ? "</dl></li>\n" : "</li>\n");
}

void page_failure(page *p) {
    call_stack stack = stack_of(p->view, MG_STOPPED_FRAMES);
    if (stack.count == 0)
        return;
    page_section(p, "failure", "Where it failed");
    buffer_text(p->out, "<ol class=\"stack\" tabindex=\"0\" aria-label=\"Call stack\">\n");
    size_t end = p->out->size + STACK_BUDGET;
    size_t shown = 0;
    while (shown < stack.count && p->out->size < end)
        write_stack_frame(p, &stack.frames[shown++]);
    buffer_text(p->out, "</ol>\n<p class=\"hint\">The innermost call is first.");
    size_t omitted = stack.omitted + stack.count - shown;
    if (omitted > 0)
        buffer_format(p->out, " %s outer calls are left out.", figure_count(omitted).text);
    if (!has_values(p->view))
        buffer_text(p->out, " Profile with <code>--trace</code> for each call's locals.");
    buffer_text(p->out, "</p>\n");
}

/* --- The top causes --- */

/* A row's kind as the start of a sentence that its name ends. */
static const char *cause_words(const char *kind) {
    static const struct {
        const char *kind, *words;
    } WORDS[] = {
        {"create", "Creating"},
        {"modify", "Rewriting"},
        {"delete", "Deleting"},
        {"load", "Reading"},
        {"event", "Emitting"},
        {"dependency", "Loading module"},
        {"line", "Running"},
        {"function", "Running"},
        {"instruction", "Running"},
        {"native", "Calling"},
        {"call", "Calling"},
        {"intrinsic", "The flat charge:"},
        {"transaction", "The bytes of the"},
    };
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (strcmp(kind, WORDS[i].kind) == 0)
            return WORDS[i].words;
    return kind;
}

static void write_cause(page *p, const mg_row *row) {
    view *v = p->view;
    figure share = share_of(v, &row->self);
    buffer_format(p->out, "<li><p class=\"part\" style=\"--share:%s\"><b>",
                  share.text[0] == '<' ? "0%" : share.text);
    text_escape(p->out, share.text, ESCAPE_XML);
    buffer_format(p->out, "</b> %s %s</p><div><p>%s ",
                  is_free(v) ? figure_count(row->self.gas).text
                             : figure_ratio(money_millionths(row->self.net), 1000000, 0).text,
                  is_free(v) ? "internal gas" : "octas", cause_words(row->kind));
    page_element(p, "code", "", view_cut(v, view_fold(v, row->name, NAME_WIDTH), CODE_WIDTH));
    source_link link = link_of_row(v, row);
    const char *place = link_place(v, link);
    buffer_text(p->out, *place ? "at " : "");
    write_html_link(p->out, place, link);
    buffer_text(p->out, "</p>");
    write_code(p, view_cut(v, view_escape(v, row->text, ESCAPE_PLAIN), CODE_WIDTH));
    buffer_text(p->out, "</div></li>\n");
}

static bool costs_anything(view *v, const mg_row *row) {
    return is_free(v) ? row->self.gas > 0 : money_millionths(row->self.net) > 0;
}

static void write_causes(page *p, const mg_table *causes) {
    buffer_format(p->out, "<div><h3>Top causes, as shares of %s</h3><ol class=\"causes\">\n",
                  is_free(p->view) ? "execution and IO" : "the bill");
    for (size_t i = 0; i < causes->row_count && i < TOP_CAUSES; i++)
        if (costs_anything(p->view, &causes->rows[i]))
            write_cause(p, &causes->rows[i]);
    buffer_text(p->out, "</ol><p class=\"hint\"><a href=\"#causes\">All causes</a></p></div>\n");
}

/* --- What to change --- */

static void write_advice_items(page *p, const advice_item *items, size_t first, size_t end) {
    buffer_text(p->out, "<ol class=\"advice\">\n");
    for (const advice_item *item = items + first; item < items + end; item++) {
        buffer_format(p->out, "<li><p><b>Save %s</b>%s", item->saving, *item->place ? " at " : "");
        write_html_link(p->out, item->place, item->link);
        buffer_text(p->out, "</p>");
        page_element(p, "p", "", item->finding);
        page_element(p, "p", " class=\"hint\"", item->remedy);
        buffer_text(p->out, "</li>\n");
    }
    buffer_text(p->out, "</ol>\n");
}

static void write_advice(page *p) {
    advice_list advice = advice_of(p->view, ADVICE_ITEMS);
    buffer_text(p->out, "<div id=\"advice\"><h3>What to change</h3>");
    if (advice.count == 0)
        page_element(p, "p", " class=\"notice plain\"", advice.none);
    else
        write_advice_items(p, advice.items, 0, smaller(advice.count, OPEN_ADVICE));
    if (advice.count > OPEN_ADVICE) {
        buffer_format(p->out, "<details><summary>%zu more</summary>", advice.count - OPEN_ADVICE);
        write_advice_items(p, advice.items, OPEN_ADVICE, advice.count);
        buffer_text(p->out, "</details>");
    }
    if (advice.omitted)
        buffer_format(
            p->out, "<p class=\"hint\">… and %zu more. <code>movegas advice</code> lists all.</p>",
            advice.omitted);
    buffer_text(p->out, "</div>\n");
}

void page_answer(page *p) {
    const mg_table *causes = table_rows(p->view, table_kind_of(MG_BY_CAUSE), false);
    if (causes->row_count == 0)
        return;
    page_section(p, "answer", "Where the gas went");
    buffer_text(p->out, "<div class=\"beside\">");
    write_causes(p, causes);
    write_advice(p);
    buffer_text(p->out, "</div>\n");
}
