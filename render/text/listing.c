/* One function at a time, for a terminal: its lines, or its callers and callees. */
#include "render/core/tables.h"

#define USUAL_FUNCTIONS 10

static void write_function_heading(view *v, const mg_listing *listing) {
    const char *file = view_escape(
        v, listing->is_source ? mg_gaslog_file(v->log, listing->function) : "", ESCAPE_PLAIN);
    write_heading(v,
                  view_format(v, "%s%s%s", view_short(v, v->log->functions[listing->function].name),
                              *file ? " in " : "", file));
    buffer_format(v->out,
                  "%s call%s; self %s internal gas, %s octas; total %s internal gas, %s octas\n",
                  figure_count(listing->calls).text, listing->calls == 1 ? "" : "s",
                  figure_count(listing->self.gas).text,
                  figure_octas(money_millionths(listing->self.net)).text,
                  figure_count(listing->total.gas).text,
                  figure_octas(money_millionths(listing->total.net)).text);
}

static void add_line(grid *g, const mg_listing *listing, const mg_listing_line *line) {
    view *v = g->view;
    int128 net = money_millionths(line->total.net);
    const char *text = listing_text(v, listing, line);
    bool is_entry = !listing->is_source && line->number == MG_OFFSET_ENTRY;
    grid_add(g, line->count ? view_figure(v, figure_count(line->count)) : ".");
    grid_add(g, line->self.gas ? view_figure(v, figure_count(line->self.gas)) : ".");
    grid_add(g, line->total.gas ? view_figure(v, figure_count(line->total.gas)) : ".");
    grid_add(g, net ? view_figure(v, figure_octas(net)) : ".");
    grid_add(g, is_entry ? "entry" : view_format(v, "%u", line->number));
    grid_add(g, line->is_stop ? view_format(v, "%s  <-- stopped here", text) : text);
}

static void write_unmapped_source(view *v, const mg_listing *listing) {
    uint32_t line;
    const char *text = mg_gaslog_unmapped_source(v->log, listing->function, &line);
    if (*text)
        buffer_format(v->out, "Source from %s, without lines: no source map fits the code\n",
                      view_escape(v, mg_gaslog_file(v->log, listing->function), ESCAPE_PLAIN));
    for (; *text && view_ok(v); line++) {
        int size = (int)strcspn(text, "\n");
        buffer_format(v->out, "%6u  %s\n", line,
                      view_escape(v, view_format(v, "%.*s", size, text), ESCAPE_PLAIN));
        text += size + (text[size] != '\0');
    }
}

static void write_lines(view *v, const mg_listing *listing) {
    const column columns[] = {{"count", COLUMN_NUMBER},
                              {"self internal gas", COLUMN_NUMBER},
                              {"total internal gas", COLUMN_NUMBER},
                              {"total octas", COLUMN_NUMBER},
                              {listing->is_source ? "line" : "offset", COLUMN_NUMBER},
                              {"", COLUMN_CODE},
                              {0}};
    if (v->log->functions[listing->function].is_native) {
        buffer_text(v->out, "A native function has no code to list.\n");
        return;
    }
    write_unmapped_source(v, listing);
    if (*listing->no_source)
        buffer_format(v->out, "Disassembly: %s\n", view_short(v, listing->no_source));
    grid g = grid_new(v, columns, listing->line_count);
    for (size_t i = 0; i < listing->line_count; i++)
        add_line(&g, listing, &listing->lines[i]);
    grid_write_text(&g);
}

static void write_neighbours(view *v, const char *title, const mg_table *table) {
    static const field FIELDS[] = {FIELD_TOTAL_OCTAS, FIELD_SHARE, FIELD_TOTAL_GAS, FIELD_CALLS,
                                   FIELD_NAME,        FIELD_PLACE, FIELD_SOURCE,    FIELD_END};
    if (!table)
        return;
    grid g = table_grid(v, FIELDS, table, true, view_limit(v, SIZE_MAX));
    buffer_format(v->out, "%s\n", title);
    grid_write_text(&g);
}

static void write_calls(view *v, const mg_listing *listing) {
    write_neighbours(v, "Callers", mg_query_callers(v->query, listing->function, view_error(v)));
    write_neighbours(v, "Callees", mg_query_callees(v->query, listing->function, view_error(v)));
}

static bool render_functions(const mg_gaslog *log, const char *pattern,
                             void (*write)(view *, const mg_listing *),
                             const mg_render_options *options, const mg_output *output,
                             mg_error *error) {
    view v;
    if (!view_open(&v, log, options, output, error))
        return false;
    size_t count = 0;
    const uint32_t *functions = mg_query_find(v.query, pattern, &count, view_error(&v));
    size_t limit = view_limit(&v, USUAL_FUNCTIONS);
    for (size_t i = 0; functions && i < count && i < limit && view_drain(&v); i++) {
        const mg_listing *listing = mg_query_list(v.query, functions[i], false, view_error(&v));
        if (!listing)
            break;
        buffer_text(v.out, i > 0 ? "\n" : "");
        write_function_heading(&v, listing);
        write(&v, listing);
    }
    if (functions && count > limit)
        buffer_format(v.out, "\n... and %zu more functions that match\n", count - limit);
    return view_close(&v, error);
}

bool mg_render_list(const mg_gaslog *log, const char *function, const mg_render_options *options,
                    const mg_output *output, mg_error *error) {
    return render_functions(log, function, write_lines, options, output, error);
}

bool mg_render_calls(const mg_gaslog *log, const char *function, const mg_render_options *options,
                     const mg_output *output, mg_error *error) {
    return render_functions(log, function, write_calls, options, output, error);
}
