/* One rendering of one log: its query, options, memory and output.
 *
 * The first failure is kept and reported by view_close. After it the helpers here give empty
 * results, so a writer need not check each of them. */
#ifndef MOVEGAS_RENDER_CORE_VIEW_H
#define MOVEGAS_RENDER_CORE_VIEW_H

#include "base/arena.h"
#include "base/text.h"
#include "render/core/figure.h"
#include "render/core/sink.h"

#include <movegas/query.h>
#include <movegas/trace_values.h>

/* The other files that a page may link to, as relative URLs that need no escaping; or NULL. */
typedef struct page_links {
    const char *batch; /* the page of the batch that it is a part of */
    const char *worst; /* the folder of its worst transactions' pages, if not the usual */
} page_links;

typedef struct view {
    const mg_gaslog *log;
    mg_query *query;
    mg_render_options options;
    price apt;
    page_links links;
    arena memory;
    buffer *out;
    mg_error error;

    const mg_gaslog *labelled; /* what the query reads: `log` with the options' labels */
    bool borrows_query;
    sink sink;
    buffer scratch;
    struct display_name *display_names;
    const struct totals *totals; /* NULL until they are asked for: see totals.h */
    mg_trace_values *values;     /* NULL until they are asked for: see values.h */
} view;

/* `options` may be NULL, and so may `log`, for a comparison: the view then has an empty log and no
 * query. A view must not move, and needs no closing if this fails. */
bool view_open(view *v, const mg_gaslog *log, const mg_render_options *options,
               const mg_output *output, mg_error *error);
/* A view of the same log for another output. It uses the query of `owner`, which must outlive it.
 */
bool view_open_beside(view *v, const view *owner, const mg_output *output, mg_error *error);
/* Completes the output unless something failed. */
bool view_close(view *v, mg_error *error);

/* Opens a view, calls `write` and closes it. */
bool view_render(const mg_gaslog *log, void (*write)(view *), const mg_render_options *options,
                 const mg_output *output, mg_error *error);

static inline bool view_ok(const view *v) {
    return v->error.code == MG_OK;
}

static inline bool view_is_filtered(const view *v) {
    return v->options.focus || v->options.ignore;
}

/* Whether the filters keep a path's own costs, or with MG_NONE those outside any path. */
static inline bool view_keeps(const view *v, uint32_t path) {
    if (path == MG_NONE)
        return !v->options.focus;
    return !view_is_filtered(v) || mg_query_paths(v->query)[path].is_kept;
}

/* Notes that memory ran out unless `ok`, which it returns. */
static inline bool view_need(view *v, bool ok) {
    if (!ok && view_ok(v))
        (void)error_memory(&v->error);
    return ok;
}

/* Where a call that may fail should put its error: NULL once there is one. */
static inline mg_error *view_error(view *v) {
    return view_ok(v) ? &v->error : NULL;
}

/* Lets long output stream. False if there is no point in going on. */
bool view_drain(view *v);

/* Adds to the output in pieces that can stream, so that a long text is not held twice. */
void view_write(view *v, const void *text, size_t size);

/* An empty buffer, until the next call here that makes text. view_keep copies its content. */
buffer *view_scratch(view *v);

/* These last as long as the view. */
void *view_array(view *v, size_t count, size_t item_size);
#define view_new(v, type, count) ((type *)view_array(v, count, sizeof(type)))
const char *view_keep(view *v);
const char *view_format(view *v, const char *format, ...) PRINTF_LIKE(2, 3);
const char *view_figure(view *v, figure number);
const char *view_escape(view *v, const char *text, escaping style);
/* Plain text with its addresses shortened; and also with types folded, to fit in `width`. */
const char *view_short(view *v, const char *text);
const char *view_fold(view *v, const char *text, size_t width);

/* Plain text within that many columns: "abc…", or "" if too little of it would be left. */
const char *view_cut(view *v, const char *text, size_t columns);

/* How many rows a table of text may have. */
size_t view_limit(const view *v, size_t usual);

/* "0.5 gas", or "500,000 internal units" if the log has no one scaling factor. */
const char *view_gas(view *v, int128 units);
/* "700.00 octas (0.00000700 APT, $0.0000298)" for millionths of an octa. */
const char *view_money(view *v, int128 money);
/* What the log is of: a function, or a number of transactions. */
const char *view_subject(view *v);
/* Says how it failed and where, or "". */
const char *view_failure(view *v);
/* Says what the filters leave, or "". */
const char *view_filter_note(view *v);

#endif
