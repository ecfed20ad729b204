/* The sections of the page that its script draws: the graphs and the source. */
#include "render/html/page.h"

#include "render/core/tables.h"
#include "render/flame/picture.h"

#define OLD_SOURCE_BUDGET 200000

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
        graph_shape form = {graph, tab->by_path, tab->invert, false,
                            script_frames_within(tab->budget)};
        if (graph_build(&f, v, form)) {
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
    /* Storage opens under the lines that caused it. */
    bool by_path = v->options.by_path || graph == MG_GRAPH_STORAGE;
    int first = v->options.invert ? 2 : by_path;
    return json_pack("{ss si so}", "section", section->anchor, "first", first, "tabs", tabs);
}

/* The graph with the greater part of the bill comes first. */
void page_graphs(page *p) {
    json_t *graphs = json_array();
    uint64_t fee = mg_query_total(p->view->query)->amount[MG_CATEGORY_STORAGE_FEE];
    bool is_storage_first = fee > bill_in_units(p->view, MG_GRAPH_STORAGE) / 2;
    json_push(p->view, graphs,
              graph_json(p, is_storage_first ? MG_GRAPH_STORAGE : MG_GRAPH_EXEC_IO));
    json_push(p->view, graphs,
              graph_json(p, is_storage_first ? MG_GRAPH_EXEC_IO : MG_GRAPH_STORAGE));
    json_put(p->view, p->data.root, "graphs", graphs);
}

/* --- Source --- */

static json_t *line_json(page *p, view *v, const mg_listing *listing, const mg_listing_line *line) {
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

/* `v` is the page's view, or that of the log from before a what-if. */
static json_t *listing_json(page *p, view *v, const mg_listing *listing, size_t end) {
    json_t *lines = json_array();
    size_t count = 0;
    for (; count < listing->line_count && p->data.size < end; count++)
        json_push(v, lines, line_json(p, v, listing, &listing->lines[count]));
    bool is_old = v != p->view;
    size_t index = listing->function + (is_old ? p->view->log->function_count : 0);
    const char *name =
        view_format(v, "%s%s", view_short(v, v->log->functions[listing->function].name),
                    is_old ? " (before the what-if)" : "");
    const char *note = listing->is_source ? view_escape(v, listing->file, ESCAPE_PLAIN)
                       : *listing->no_source
                           ? view_format(v, "Disassembly: %s", view_short(v, listing->no_source))
                           : "Disassembly: the log has no source for it.";
    if (count < listing->line_count)
        note = view_format(v, "%s (only the first %zu lines fit here)", note, count);
    const char *source = unmapped_source(v, listing->function);
    p->data.size += script_text_size(name) + script_text_size(note) + script_text_size(source) + 80;
    return json_pack("{sI ss ss ss sb so}", "index", (json_int_t)index, "name", name, "note", note,
                     "unmappedSource", source, "isSource", listing->is_source, "lines", lines);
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
            json_push(v, listings, listing_json(p, v, listing, end));
    }
}

void page_old_source(page *p, const mg_gaslog *old, const bool *is_wanted) {
    view *own = p->view;
    view v;
    char *unused = NULL;
    const mg_render_options options = {.labels = own->options.labels,
                                       .label_count = own->options.label_count};
    if (!view_open(&v, old, &options, &(mg_output){.data = &unused}, view_error(own)))
        return;
    p->old_listings = json_array();
    view_need(&v, p->old_listings != NULL);
    size_t end = p->data.size + OLD_SOURCE_BUDGET;
    for (uint32_t i = 0; i < old->function_count && p->data.size < end && view_ok(&v); i++) {
        const mg_listing *listing =
            is_wanted[i] ? mg_query_list(v.query, i, false, &v.error) : NULL;
        if (listing)
            json_push(&v, p->old_listings, listing_json(p, &v, listing, end));
    }
    (void)view_close(&v, view_error(own));
    mg_free(unused);
}

void page_source(page *p) {
    view *v = p->view;
    const mg_table *functions = table_rows(v, table_kind_of(MG_BY_FUNCTION), true);
    json_t *listings = json_array();
    size_t end = p->data.size + page_room(p) / 2;
    add_listings(p, functions, true, end, listings);
    add_listings(p, functions, false, end, listings);
    if (p->old_listings)
        view_need(v, json_array_extend(listings, p->old_listings) == 0);
    json_decref(p->old_listings);
    if (json_array_size(listings) > 0)
        page_section(p, "source", "Source");
    json_put(v, p->data.root, "listings", listings);
}
