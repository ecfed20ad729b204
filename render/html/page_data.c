/* The sections of the page that its script draws: graphs, source and trace. */
#include "render/html/page.h"

#include "render/core/steps.h"
#include "render/core/tables.h"
#include "render/flame/picture.h"

#include <inttypes.h>

/* A longer trace is summed by call path, since only its start would fit. */
#define TRACE_ROW_LIMIT 100000

/* --- Graphs --- */

typedef struct graph_tab {
    const char *title;
    bool by_path;
    bool invert;
    size_t budget;
} graph_tab;

typedef struct graph_section {
    const char *anchor;
    const char *title;
    graph_tab tabs[3];
} graph_section;

static const graph_section GRAPHS[] = {
    [MG_GRAPH_EXEC_IO] = {"exec_io",
                          "Execution and IO",
                          {{"As charged", false, false, 1200000},
                           {"By call path", true, false, 300000},
                           {"Inverted", true, true, 300000}}},
    [MG_GRAPH_STORAGE] = {"storage",
                          "Storage",
                          {{"By state key", false, false, 150000},
                           {"By call path", true, false, 150000},
                           {"Inverted", true, true, 100000}}},
};

static void write_caption(page *p, const flame *f) {
    caption words = caption_of(f);
    page_element(p, "p", " class=\"lead\"", words.amount);
    for (size_t i = 0; i < 2; i++) /* the other notes are in the page's summary */
        if (*words.notes[i])
            page_element(p, "p", " class=\"hint\"", words.notes[i]);
    if (*words.empty)
        page_element(p, "p", " class=\"notice\"", words.empty);
}

static json_t *graph_json(page *p, mg_graph graph) {
    view *v = p->view;
    const graph_section *section = &GRAPHS[graph];
    json_t *tabs = json_array();
    page_section(p, section->anchor, section->title);
    for (const graph_tab *tab = section->tabs; tab < section->tabs + COUNT_OF(section->tabs);
         tab++) {
        flame f;
        if (graph_build(&f, v, (graph_shape){graph, tab->by_path, tab->invert, false})) {
            if (tab == section->tabs)
                write_caption(p, &f);
            json_push(v, tabs,
                      json_pack("{ss so}", "title", tab->title, "graph",
                                script_graph(&p->data, &f, tab->budget)));
        }
        flame_free(&f);
    }
    buffer_text(p->out, "<noscript><p class=\"notice\">Graphs on this page need JavaScript. "
                        "The SVG files do not.</p></noscript>\n");
    int first = v->options.invert ? 2 : v->options.by_path;
    return json_pack("{ss si so}", "section", section->anchor, "first", first, "tabs", tabs);
}

void page_graphs(page *p) {
    json_t *graphs = json_array();
    json_push(p->view, graphs, graph_json(p, MG_GRAPH_EXEC_IO));
    json_push(p->view, graphs, graph_json(p, MG_GRAPH_STORAGE));
    json_put(p->view, p->data.root, "graphs", graphs);
}

/* --- Source --- */

static json_t *line_json(page *p, const mg_listing *listing, const mg_listing_line *line) {
    view *v = p->view;
    const char *text = listing_text(v, listing, line);
    int128 net = money_millionths(line->total.net);
    p->data.size += script_text_size(text) + 8;
    if (!line->count && !line->total.gas && !net && !line->is_stop)
        return json_pack("[Is]", (json_int_t)line->number, text);
    p->data.size += 48;
    return json_pack("[Isooosb]", (json_int_t)line->number, text, json_amount(line->count),
                     json_amount(line->self.gas), json_amount(line->total.gas),
                     figure_octas(net).text, line->is_stop);
}

/* The text of a function that has no lines, under a line that says so; or "". */
static const char *unmapped_source(view *v, uint32_t function) {
    uint32_t line;
    const char *text = mg_gaslog_unmapped_source(v->log, function, &line);
    return *text ? view_escape(
                       v,
                       view_format(v, "// %s:%u, without lines: no source map fits the code\n%s",
                                   mg_gaslog_file(v->log, function), line, text),
                       ESCAPE_LINES)
                 : "";
}

static json_t *listing_json(page *p, const mg_listing *listing, size_t end) {
    view *v = p->view;
    json_t *lines = json_array();
    size_t count = 0;
    for (; count < listing->line_count && p->data.size < end; count++)
        json_push(v, lines, line_json(p, listing, &listing->lines[count]));
    const char *name = view_short(v, v->log->functions[listing->function].name);
    const char *note = listing->is_source ? view_escape(v, listing->file, ESCAPE_PLAIN)
                       : *listing->no_source
                           ? view_format(v, "Disassembly: %s", view_short(v, listing->no_source))
                           : "Disassembly: the log has no source for it.";
    if (count < listing->line_count)
        note = view_format(v, "%s (only the first %zu lines fit here)", note, count);
    const char *source = unmapped_source(v, listing->function);
    p->data.size += script_text_size(name) + script_text_size(note) + script_text_size(source) + 80;
    return json_pack("{sI ss ss ss sb so}", "index", (json_int_t)listing->function, "name", name,
                     "note", note, "unmappedSource", source, "isSource", listing->is_source,
                     "lines", lines);
}

/* Adds the functions with source, or those without, costliest first. */
static void add_listings(page *p, const mg_table *functions, bool has_source, size_t end,
                         json_t *listings) {
    view *v = p->view;
    for (size_t i = 0; i < functions->row_count && p->data.size < end && view_ok(v); i++) {
        uint32_t index = functions->rows[i].function;
        const mg_log_function *function = index == MG_NONE ? NULL : &v->log->functions[index];
        if (!function || function->is_native || (function->line_count > 0) != has_source)
            continue;
        const mg_listing *listing = mg_query_list(v->query, index, false, view_error(v));
        if (listing)
            json_push(v, listings, listing_json(p, listing, end));
    }
}

void page_source(page *p) {
    view *v = p->view;
    const mg_table *functions = table_rows(v, table_kind_of(MG_BY_FUNCTION), true);
    json_t *listings = json_array();
    size_t end = p->data.size + page_room(p) / 2;
    add_listings(p, functions, true, end, listings);
    add_listings(p, functions, false, end, listings);
    if (json_array_size(listings) > 0)
        page_section(p, "source", "Source");
    json_put(v, p->data.root, "listings", listings);
}

/* --- Trace --- */

typedef struct trace_writer {
    script_data *data;
    buffer numbers;
    size_t end; /* past this size of the data, only the top rows are kept */
    uint64_t omitted;
} trace_writer;

static void add_row(void *user, const step_row *row) {
    trace_writer *w = user;
    if (w->data->size >= w->end + (row->depth <= 1 ? 20000 : 0)) {
        w->omitted++;
        return;
    }
    size_t before = w->numbers.size;
    buffer_format(&w->numbers, "%u,%u,%" PRIu64 ",%" PRIu64 ",", row->depth,
                  script_name(w->data, row->name), row->cost, row->count);
    w->data->size += w->numbers.size - before;
}

static bool trace_fits(view *v) {
    mg_trace *trace = v->log->has_trace ? mg_trace_open(v->log, view_error(v)) : NULL;
    bool fits = trace && mg_trace_size(trace) <= TRACE_ROW_LIMIT;
    mg_trace_close(trace);
    return fits;
}

void page_trace(page *p) {
    view *v = p->view;
    trace_writer w = {&p->data, .end = p->data.size + page_room(p)};
    bool in_order = trace_fits(v);
    (in_order ? walk_trace : walk_summary)(v, add_row, &w);
    json_put(v, p->data.root, "trace", script_numbers(&p->data, &w.numbers));

    page_section(p, "trace", "Trace");
    buffer_format(p->out, "<p class=\"hint\">%s",
                  in_order ? "Every step in order, in internal gas units."
                  : v->log->has_trace
                      ? "The trace is too long for a page, so equal steps are summed here. "
                        "<code>movegas trace</code> prints each in order."
                      : "Equal steps are summed, in internal gas units. Profile with "
                        "<code>--trace</code> for each step in order.");
    if (w.omitted)
        buffer_format(p->out, " The last %s rows did not fit.", figure_count(w.omitted).text);
    buffer_text(p->out, "</p>\n");
}
