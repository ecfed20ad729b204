/* The tables of what a what-if saves, with each old line beside the new. */
#include "render/core/batch.h"

#include <stdlib.h>

#define LINE_WIDTH 64

static bool is_named(const mg_log_function *function, const char *name) {
    size_t size = strlen(function->name);
    size_t own = strlen(name);
    return own <= size && strcmp(function->name + size - own, name) == 0 &&
           (own == size || function->name[size - own - 1] == ':');
}

/* A diff names a function without its address, and a line as "FILE:NUMBER". */
static source_link link_in(const mg_gaslog *log, const char *name, const char *place) {
    const char *colon = strrchr(place, ':');
    uint32_t line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : MG_NONE;
    for (uint32_t i = 0; i < log->function_count; i++) {
        const mg_log_function *function = &log->functions[i];
        if (!function->is_native && is_named(function, name) &&
            (!colon || mg_function_line_text(function, line).size > 0))
            return (source_link){i, line};
    }
    return NO_LINK;
}

source_link old_line_link(const batch_view *b, size_t row) {
    const char *place;
    mg_diff_old_line(b->diff, row, &place);
    return *place ? link_in(b->stats->before_log, b->diff->lines.rows[row].name, place) : NO_LINK;
}

static void add_line(grid *g, const char *place, const char *text, source_link link) {
    view *v = g->view;
    const char *both = view_format(v, "%s%s%s", place, *place && *text ? "  " : "", text);
    grid_add_cut(g, view_escape(v, both, ESCAPE_PLAIN), LINE_WIDTH, link);
}

/* The old line is that of the row with this index, and the new one that of `row`. */
static void add_lines(grid *g, const batch_view *b, size_t index, const mg_change *row) {
    const char *old_place;
    const char *old_text = mg_diff_old_line(b->diff, index, &old_place);
    source_link old = old_line_link(b, index);
    if (old.function != MG_NONE) /* see page_old_source */
        old.function += (uint32_t)b->view->log->function_count;
    bool is_same = !row->is_removed && *old_place && strcmp(old_text, row->text) == 0;
    if (row->is_added && *row->text)
        grid_add(g, "(none)");
    else
        add_line(g, old_place, is_same ? "(the same)" : old_text, old);
    if (row->is_removed && *row->text)
        grid_add(g, "(none)");
    else
        add_line(g, row->place, row->text, link_in(b->view->log, row->name, row->place));
}

static bool is_code(const mg_change *row) {
    return strcmp(row->kind, "line") == 0 || strcmp(row->kind, "function") == 0;
}

static void add_saving(grid *g, const mg_change *row, source_link link) {
    int128 before = money_millionths(row->before.net);
    int128 after = money_millionths(row->after.net);
    grid_add_figure(g, figure_octas(before - after));
    grid_add_figure(g, figure_octas(before));
    grid_add_figure(g, figure_octas(after));
    grid_add(g, is_code(row) ? "" : row->kind);
    grid_add_name(g, row->name, link);
}

#define SAVING_COLUMNS                                                                             \
    {"saving in octas", COLUMN_NUMBER}, {"octas before", COLUMN_NUMBER},                           \
        {"octas after", COLUMN_NUMBER}, {"kind", COLUMN_WORDS}, {                                  \
        "name", COLUMN_CODE                                                                        \
    }

grid function_savings_grid(const batch_view *b, size_t limit) {
    static const column COLUMNS[] = {SAVING_COLUMNS, {"change", COLUMN_WORDS}, {0}};
    mg_changes changes = b->diff ? b->diff->functions : (mg_changes){0};
    grid g = batch_grid(b, COLUMNS, &changes.row_count, limit);
    for (size_t i = 0; i < changes.row_count; i++) {
        const mg_change *row = &changes.rows[i];
        add_saving(&g, row, is_code(row) ? link_in(b->view->log, row->name, "") : NO_LINK);
        grid_add(&g, row->is_added ? "added" : row->is_removed ? "removed" : "");
    }
    return g;
}

/* A diff pairs only lines that are alike. A line that was removed and one that was added in its
 * place make one row here too. Gives the other of such a pair, or else `index`. */
static size_t partner_of(const mg_changes *lines, size_t index) {
    const mg_change *row = &lines->rows[index];
    for (size_t i = 0; *row->place && row->is_added != row->is_removed && i < lines->row_count;
         i++) {
        const mg_change *other = &lines->rows[i];
        if (other->is_added == row->is_removed && other->is_removed == row->is_added &&
            strcmp(other->place, row->place) == 0 && strcmp(other->name, row->name) == 0)
            return i;
    }
    return index;
}

grid line_savings_grid(const batch_view *b, size_t limit) {
    static const column COLUMNS[] = {
        SAVING_COLUMNS, {"old line", COLUMN_CODE}, {"new line", COLUMN_CODE}, {0}};
    const mg_changes lines = b->diff ? b->diff->lines : (mg_changes){0};
    size_t count = lines.row_count;
    grid g = batch_grid(b, COLUMNS, &count, limit);
    for (size_t i = 0; i < count && i < lines.row_count; i++) {
        size_t partner = partner_of(&lines, i);
        if (partner < i)
            continue;
        size_t old = lines.rows[i].is_removed ? i : partner;
        mg_change row = lines.rows[old == i ? partner : i];
        row.before = lines.rows[old].before;
        row.is_added = lines.rows[old].is_added;
        g.omitted -= partner >= count && g.omitted > 0;
        add_saving(&g, &row, NO_LINK);
        add_lines(&g, b, old, &row);
    }
    return g;
}
