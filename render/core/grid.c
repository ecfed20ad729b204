#include "render/core/grid.h"

#include "base/decimal.h"

/* In a terminal, a longer cell pushes only its own row apart. */
#define WIDEST_COLUMN 72
/* Longer names have their types folded. */
#define NAME_WIDTH 64
/* On a page, a longer text is shown when it is asked for, and only up to the second length. */
#define OPEN_BYTES 240
#define UNCUT_WIDTH 4000

grid grid_new(view *v, const column *columns, size_t most_rows) {
    grid g = {.view = v};
    do
        g.columns[g.column_count] = columns[g.column_count];
    while (columns[++g.column_count].title);
    g.cells = view_new(v, cell, most_rows * g.column_count);
    g.cell_capacity = g.cells ? most_rows * g.column_count : 0;
    return g;
}

static void add_cell(grid *g, cell next) {
    if (g->cell_count < g->cell_capacity)
        g->cells[g->cell_count++] = next;
}

void grid_add(grid *g, const char *text) {
    add_cell(g, (cell){text, .link = NO_LINK});
}

void grid_add_figure(grid *g, figure number) {
    grid_add(g, view_figure(g->view, number));
}

void grid_add_linked(grid *g, const char *text, source_link link) {
    add_cell(g, (cell){text, .link = link});
}

void grid_add_anchored(grid *g, const char *text, const char *anchor) {
    add_cell(g, (cell){text, .link = NO_LINK, .anchor = anchor});
}

void grid_add_cut(grid *g, const char *text, size_t width, source_link link) {
    const char *cut = view_cut(g->view, text, width);
    add_cell(g, (cell){cut, .link = link, .uncut = cut == text ? NULL : text});
}

void grid_add_name(grid *g, const char *name, source_link link) {
    view *v = g->view;
    const char *uncut = view_short(v, name);
    const char *text = strlen(uncut) > NAME_WIDTH ? view_fold(v, name, NAME_WIDTH) : uncut;
    add_cell(g, (cell){text, strcmp(text, name) ? name : NULL, link,
                       .uncut = strcmp(text, uncut) ? uncut : NULL});
}

static const cell *cell_at(const grid *g, size_t row, size_t at) {
    return &g->cells[row * g->column_count + at];
}

static bool is_figure(const grid *g, size_t at) {
    return g->columns[at].kind == COLUMN_NUMBER || g->columns[at].kind == COLUMN_SHARE;
}

/* The columns to write, in order. */
typedef struct selection {
    size_t at[COLUMN_LIMIT];
    size_t count;
} selection;

static bool has_text(const grid *g, size_t at) {
    for (size_t row = 0; row < grid_rows(g); row++)
        if (*cell_at(g, row, at)->text)
            return true;
    return false;
}

static selection select_columns(const grid *g, bool figures_first) {
    selection chosen = {0};
    for (int pass = 0; pass < 2; pass++)
        for (size_t at = 0; at < g->column_count; at++)
            if (pass == (figures_first && !is_figure(g, at)) && has_text(g, at))
                chosen.at[chosen.count++] = at;
    return chosen;
}

static const char *more_rows(view *v, size_t count) {
    return view_format(v, "and %s more row%s", figure_count(count).text, count == 1 ? "" : "s");
}

/* --- For a terminal --- */

void write_heading(view *v, const char *text) {
    buffer_format(v->out, v->options.color ? "\x1b[1m%s\x1b[0m\n" : "%s\n", text);
}

/* Row -1 is the titles. */
static const char *text_at(const grid *g, ptrdiff_t row, size_t at) {
    return row < 0 ? g->columns[at].title : cell_at(g, (size_t)row, at)->text;
}

static void write_text_row(const grid *g, const selection *chosen, const size_t *widths,
                           ptrdiff_t row) {
    view *v = g->view;
    buffer *line = view_scratch(v);
    for (size_t i = 0; i < chosen->count; i++) {
        size_t at = chosen->at[i];
        const char *text = text_at(g, row, at);
        size_t width = text_width(text);
        size_t padding = widths[at] > width ? widths[at] - width : 0;
        text_repeat(line, ' ', 2 + (is_figure(g, at) ? padding : 0));
        buffer_text(line, text);
        text_repeat(line, ' ', is_figure(g, at) ? 0 : padding);
    }
    while (line->size > 0 && line->data[line->size - 1] == ' ')
        line->size--;
    const char *text = buffer_string(line);
    bool is_cut = v->options.width > 0 && text_width(text) > v->options.width;
    bool is_dim = row < 0 && v->options.color;
    buffer_text(v->out, is_dim ? "\x1b[2m" : "");
    buffer_add(v->out, text, is_cut ? text_fit(text, v->options.width - 1) : strlen(text));
    buffer_format(v->out, "%s%s\n", is_cut ? "…" : "", is_dim ? "\x1b[0m" : "");
}

void grid_write_text(const grid *g) {
    selection chosen = select_columns(g, g->figures_first);
    ptrdiff_t rows = (ptrdiff_t)grid_rows(g);
    size_t widths[COLUMN_LIMIT] = {0};
    bool has_titles = false;
    for (size_t at = 0; at < g->column_count; at++) {
        has_titles |= *g->columns[at].title != '\0';
        for (ptrdiff_t row = -1; row < rows; row++) {
            size_t width = text_width(text_at(g, row, at));
            if (width > widths[at] && width <= WIDEST_COLUMN)
                widths[at] = width;
        }
    }
    if (rows == 0)
        buffer_text(g->view->out, "  none\n");
    for (ptrdiff_t row = has_titles ? -1 : 0; rows > 0 && row < rows && view_drain(g->view); row++)
        write_text_row(g, &chosen, widths, row);
    if (g->omitted)
        buffer_format(g->view->out, "  ... %s\n", more_rows(g->view, g->omitted));
}

/* --- As Markdown --- */

void grid_write_markdown(const grid *g) {
    buffer *out = g->view->out;
    selection chosen = select_columns(g, false);
    if (chosen.count == 0)
        return;
    for (size_t i = 0; i < chosen.count; i++)
        buffer_format(out, "| %s ", g->columns[chosen.at[i]].title);
    buffer_text(out, "|\n");
    for (size_t i = 0; i < chosen.count; i++)
        buffer_text(out, is_figure(g, chosen.at[i]) ? "|--:" : "|:--");
    buffer_text(out, "|\n");
    for (size_t row = 0; row < grid_rows(g) && view_drain(g->view); row++) {
        for (size_t i = 0; i < chosen.count; i++) {
            const char *text = cell_at(g, row, chosen.at[i])->text;
            const char *quote = g->columns[chosen.at[i]].kind == COLUMN_CODE && *text ? "`" : "";
            buffer_format(out, "| %s", quote);
            text_escape(out, text, ESCAPE_MARKDOWN);
            buffer_format(out, "%s ", quote);
        }
        buffer_text(out, "|\n");
    }
    if (g->omitted)
        buffer_format(out, "\n... %s\n", more_rows(g->view, g->omitted));
}

/* --- As HTML --- */

static const char *const CLASSES[] = {
    [COLUMN_NUMBER] = "number",
    [COLUMN_SHARE] = "share",
    [COLUMN_WORDS] = "words",
    [COLUMN_CODE] = "code",
};

void write_html_link(buffer *out, const char *text, source_link link) {
    bool is_linked = link.function != MG_NONE && *text;
    if (is_linked) {
        buffer_text(out, "<a href=\"#source-");
        decimal_write_u64(out, link.function);
        if (link.line != MG_NONE) {
            buffer_byte(out, '-');
            decimal_write_u64(out, link.line);
        }
        buffer_text(out, "\">");
    }
    text_escape(out, text, ESCAPE_XML);
    buffer_text(out, is_linked ? "</a>" : "");
}

/* `start` ends within the quotes, and the value needs no escaping. */
static void write_attribute(buffer *out, const char *start, const char *value) {
    buffer_text(out, start);
    buffer_text(out, value);
    buffer_byte(out, '"');
}

static void write_html_cell(view *v, const cell *one, column_kind kind) {
    buffer *out = v->out;
    bool is_open = one->uncut && strlen(one->uncut) <= OPEN_BYTES;
    buffer_text(out, "<td");
    if (kind != COLUMN_NUMBER)
        write_attribute(out, " class=\"", CLASSES[kind]);
    if (kind == COLUMN_SHARE && one->text[0] >= '0' && one->text[0] <= '9')
        write_attribute(out, " style=\"--share:", one->text);
    if (one->whole) {
        buffer_text(out, " title=\"");
        text_escape(out, one->whole, ESCAPE_XML);
        buffer_byte(out, '"');
    }
    buffer_byte(out, '>');
    if (one->anchor)
        buffer_format(out, "<a href=\"#%s\">", one->anchor);
    write_html_link(out, is_open ? one->uncut : one->text, one->link);
    buffer_text(out, one->anchor ? "</a>" : "");
    if (one->uncut && !is_open) {
        buffer_text(out, "<details><summary>In full</summary>");
        text_escape(out, view_cut(v, one->uncut, UNCUT_WIDTH), ESCAPE_XML);
        buffer_text(out, "</details>");
    }
    buffer_text(out, "</td>");
}

void grid_write_html(const grid *g, const char *label, size_t budget) {
    buffer *out = g->view->out;
    selection chosen = select_columns(g, false);
    size_t start = out->size;
    buffer_format(out,
                  "<div class=\"table\" tabindex=\"0\" role=\"region\" aria-label=\"%s\">"
                  "<table class=\"sortable\"><thead><tr>",
                  label);
    for (size_t i = 0; i < chosen.count; i++) {
        const column *head = &g->columns[chosen.at[i]];
        buffer_format(out,
                      "<th scope=\"col\" class=\"%s\"><button type=\"button\">%s</button></th>",
                      CLASSES[head->kind], head->title);
    }
    buffer_text(out, "</tr></thead><tbody>\n");
    size_t row = 0;
    for (; row < grid_rows(g); row++) {
        size_t row_start = out->size;
        buffer_text(out, row + g->sum_rows == grid_rows(g) ? "</tbody><tfoot><tr>" : "<tr>");
        for (size_t i = 0; i < chosen.count; i++)
            write_html_cell(g->view, cell_at(g, row, chosen.at[i]), g->columns[chosen.at[i]].kind);
        buffer_text(out, "</tr>\n");
        if (out->size - start > budget) {
            out->size = row_start;
            break;
        }
    }
    bool has_foot = row + g->sum_rows > grid_rows(g);
    buffer_format(out, "</%s></table></div>\n", has_foot ? "tfoot" : "tbody");
    size_t omitted = g->omitted + grid_rows(g) - row;
    if (omitted)
        buffer_format(out, "<p class=\"hint\">… %s. %s</p>\n", more_rows(g->view, omitted),
                      g->where_all ? g->where_all : "<code>movegas top</code> lists all.");
}
