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

static void add_graph(page *p, mg_graph graph) {
    view *v = p->view;
    buffer *out = &p->data.text;
    const graph_section *section = &GRAPHS[graph];
    page_section(p, section->anchor, section->title);
    /* Storage opens under the lines that caused it. */
    bool by_path = v->options.by_path || graph == MG_GRAPH_STORAGE;
    script_string(out, "{\"section\":", section->anchor);
    script_amount(out, ",\"first\":", v->options.invert ? 2 : by_path);
    for (const graph_tab *tab = section->tabs; tab < section->tabs + COUNT_OF(section->tabs);
         tab++) {
        flame f;
        graph_shape form = {graph, tab->by_path, tab->invert, false,
                            script_frames_within(tab->budget)};
        if (graph_build(&f, v, form)) {
            if (tab == section->tabs)
                write_caption(p, &f);
            script_string(
                out, tab == section->tabs ? ",\"tabs\":[{\"title\":" : "},{\"title\":", tab->title);
            buffer_text(out, ",\"graph\":");
            script_graph(&p->data, &f, tab->budget);
        }
        flame_free(&f);
    }
    buffer_text(out, "}]}");
    buffer_text(p->out, "<noscript><p class=\"notice\">Graphs on this page need JavaScript. "
                        "The SVG files do not.</p></noscript>\n");
}

/* The graph with the greater part of the bill comes first. */
void page_graphs(page *p) {
    uint64_t fee = mg_query_total(p->view->query)->amount[MG_CATEGORY_STORAGE_FEE];
    bool is_storage_first = fee > bill_in_units(p->view, MG_GRAPH_STORAGE) / 2;
    buffer_text(&p->data.text, ",\"graphs\":[");
    add_graph(p, is_storage_first ? MG_GRAPH_STORAGE : MG_GRAPH_EXEC_IO);
    buffer_byte(&p->data.text, ',');
    add_graph(p, is_storage_first ? MG_GRAPH_EXEC_IO : MG_GRAPH_STORAGE);
    buffer_byte(&p->data.text, ']');
}

/* --- Source --- */

static void add_line(page *p, view *v, const mg_listing *listing, const mg_listing_line *line,
                     buffer *out) {
    const char *text = listing_text(v, listing, line);
    int128 net = money_millionths(line->total.net);
    p->data.size += script_text_size(text) + 8;
    script_amount(out, line == listing->lines ? "[" : ",[", line->number);
    script_string(out, ",", text);
    if (line->count || line->total.gas || net || line->is_stop) {
        p->data.size += 48;
        script_amount(out, ",", line->count);
        script_amount(out, ",", line->self.gas);
        script_amount(out, ",", line->total.gas);
        script_string(out, ",", figure_octas(net).text);
        script_flag(out, ",", line->is_stop);
    }
    buffer_byte(out, ']');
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

/* Adds an item to `listings`. `v` is the page's view, or that of the log from before a what-if. */
static void add_listing(page *p, view *v, const mg_listing *listing, size_t end, buffer *listings) {
    buffer lines = {0};
    size_t count = 0;
    for (; count < listing->line_count && p->data.size < end; count++)
        add_line(p, v, listing, &listing->lines[count], &lines);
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
    script_amount(listings, listings->size ? ",{\"index\":" : "{\"index\":", index);
    script_string(listings, ",\"name\":", name);
    script_string(listings, ",\"note\":", note);
    script_string(listings, ",\"unmappedSource\":", source);
    script_flag(listings, ",\"isSource\":", listing->is_source);
    buffer_text(listings, ",\"lines\":[");
    buffer_add(listings, lines.data, lines.size);
    buffer_text(listings, "]}");
    view_need(v, !lines.failed && !listings->failed);
    buffer_free(&lines);
}

/* Adds the functions with source, or those without, costliest first. */
static void add_listings(page *p, const mg_table *functions, bool has_source, size_t end,
                         buffer *listings) {
    view *v = p->view;
    for (size_t i = 0; i < functions->row_count && p->data.size < end && view_ok(v); i++) {
        uint32_t index = functions->rows[i].function;
        const mg_log_function *function = index == MG_NONE ? NULL : &v->log->functions[index];
        if (!function || function->is_native || (function->line_count > 0) != has_source)
            continue;
        const mg_listing *listing = mg_query_list(v->query, index, false, view_error(v));
        if (listing)
            add_listing(p, v, listing, end, listings);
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
    size_t end = p->data.size + OLD_SOURCE_BUDGET;
    for (uint32_t i = 0; i < old->function_count && p->data.size < end && view_ok(&v); i++) {
        const mg_listing *listing =
            is_wanted[i] ? mg_query_list(v.query, i, false, &v.error) : NULL;
        if (listing)
            add_listing(p, &v, listing, end, &p->old_listings);
    }
    (void)view_close(&v, view_error(own));
    mg_free(unused);
}

void page_source(page *p) {
    view *v = p->view;
    const mg_table *functions = table_rows(v, table_kind_of(MG_BY_FUNCTION), true);
    buffer listings = {0};
    size_t end = p->data.size + page_room(p) / 2;
    add_listings(p, functions, true, end, &listings);
    add_listings(p, functions, false, end, &listings);
    if (listings.size || p->old_listings.size)
        page_section(p, "source", "Source");
    buffer *out = &p->data.text;
    buffer_text(out, ",\"listings\":[");
    buffer_add(out, listings.data, listings.size);
    buffer_text(out, listings.size && p->old_listings.size ? "," : "");
    buffer_add(out, p->old_listings.data, p->old_listings.size);
    buffer_byte(out, ']');
    buffer_free(&listings);
    buffer_free(&p->old_listings);
}
