/* The page's trace, as data for render/assets/trace.js. */
#include "render/html/page.h"

#include "render/core/steps.h"
#include "render/core/values.h"

/* Of a longer trace only the start would fit. It loses its instructions, or is summed. */
#define TRACE_ROW_LIMIT 100000
/* A longer one takes too long even to read through. */
#define CALLS_ONLY_ROW_LIMIT 50000000
/* Room past the budget for the top rows, and for events and writes, which come last. */
#define LAST_ROWS_ROOM 100000

typedef struct trace_data {
    script_data *data;
    json_t *values;
    size_t end;       /* past this size of the data, only the last rows are kept */
    bool is_in_calls; /* the rows lie under a call that the chain made */
    uint64_t omitted;
} trace_data;

static void add_row(void *user, const step_row *row) {
    trace_data *t = user;
    if (row->depth <= 1)
        t->is_in_calls = row->kind != MG_ROW_GROUP;
    bool is_last = row->depth <= 1 || !t->is_in_calls;
    if (t->data->size >= t->end + (is_last ? LAST_ROWS_ROOM : 0)) {
        t->omitted++;
        return;
    }
    if (*row->values) {
        json_push(t->data->view, t->values, json_string(row->values));
        t->data->size += script_text_size(row->values);
    }
    const uint64_t numbers[] = {row->depth, script_name(t->data, row->name),
                                row->cost,  row->count,
                                row->kind,  *row->values ? json_array_size(t->values) : 0};
    size_t before = t->data->text.size;
    script_numbers(&t->data->text, numbers, COUNT_OF(numbers));
    t->data->size += t->data->text.size - before;
}

static uint64_t trace_size(view *v) {
    mg_trace *trace = v->log->has_trace ? mg_trace_open(v->log, view_error(v)) : NULL;
    uint64_t size = trace ? mg_trace_size(trace) : UINT64_MAX;
    mg_trace_close(trace);
    return size;
}

/* Adds the rows, and returns markup that says which they are. */
static const char *add_rows(view *v, trace_data *t) {
    uint64_t size = trace_size(v);
    if (size <= TRACE_ROW_LIMIT) {
        walk_trace(v, TRACE_ALL, add_row, t);
        return "Every step in order, with its cost in internal gas units.";
    }
    if (size <= CALLS_ONLY_ROW_LIMIT && has_values(v)) {
        walk_trace(v, TRACE_NO_INSTRUCTIONS, add_row, t);
        return "Every call in order, with its cost in internal gas units. The instructions are too "
               "many for a page: <code>movegas trace</code> prints them too.";
    }
    walk_summary(v, add_row, t);
    return v->log->has_trace
               ? "The trace is too long for a page, so equal steps are summed here, in internal "
                 "gas units. <code>movegas trace</code> prints each in order."
               : "Equal steps are summed, in internal gas units. Profile with "
                 "<code>--trace</code> for each step in order, with its values.";
}

void page_trace(page *p) {
    view *v = p->view;
    size_t room = excess(page_room(p), LAST_ROWS_ROOM);
    trace_data t = {&p->data, .values = json_array(), .end = p->data.size + room};
    buffer_text(&p->data.text, ",\"trace\":\"");
    const char *words = add_rows(v, &t);
    buffer_byte(&p->data.text, '"');
    script_put(&p->data, "traceValues", t.values);

    page_section(p, "trace", "Trace");
    buffer_format(p->out, "<p class=\"hint\">%s %s", words, values_note(v));
    if (t.omitted)
        buffer_format(p->out, " %s of the later rows did not fit.", figure_count(t.omitted).text);
    buffer_text(p->out, "</p>\n");
}
