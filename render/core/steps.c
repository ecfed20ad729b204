#include "render/core/steps.h"

#include "render/core/values.h"
#include "render/flame/flame.h"

#include <inttypes.h>

/* Deeper rows are indented no further, and show their depth. */
#define INDENT_LIMIT 64
#define COST_WIDTH 12

static source_link link_of_step(const view *v, const mg_trace_row *row) {
    if (row->kind == MG_ROW_CHARGE)
        return link_of_site(v, v->log->charges[row->charge].site);
    if (row->path == MG_NONE || row->kind == MG_ROW_GROUP)
        return NO_LINK;
    uint32_t index = v->log->paths[row->path].function;
    const mg_log_function *function = &v->log->functions[index];
    if (function->is_native)
        return NO_LINK;
    if (row->kind == MG_ROW_FRAME)
        return (source_link){index, MG_NONE};
    uint32_t line = mg_function_line(function, row->offset);
    return (source_link){index, line ? line : row->offset};
}

/* A call stays if a filter keeps any cost in it. */
static bool is_kept(const view *v, const mg_trace_row *row) {
    uint32_t path = row->kind == MG_ROW_CHARGE ? v->log->charges[row->charge].site.path : row->path;
    if (!view_is_filtered(v))
        return true;
    if (row->kind == MG_ROW_GROUP || path == MG_NONE)
        return row->kind == MG_ROW_GROUP || !v->options.focus;
    const mg_path_cost *cost = &mg_query_paths(v->query)[path];
    return cost->is_kept || (row->kind == MG_ROW_FRAME && cost->total.gas > 0);
}

static step_row step_of(view *v, trace_style style, const mg_trace_row *row, uint64_t call) {
    step_row step = {row->depth, .cost = row->cost, .kind = row->kind, .values = ""};
    if (style != TRACE_RAW && row->kind == MG_ROW_CHARGE) {
        step.name = display_name_of_charge(v, &v->log->charges[row->charge]);
        step.values = charge_values(v, row->charge);
        return step;
    }
    step.name = display_name_of(v, row->text, link_of_step(v, row));
    if (style != TRACE_RAW && row->kind == MG_ROW_FRAME)
        step.values = call_values(v, row->path, call);
    return step;
}

void walk_trace(view *v, trace_style style, step_visitor *visit, void *user) {
    mg_trace *trace = mg_trace_open(v->log, view_error(v));
    mg_trace_row row;
    uint64_t calls = 0;
    while (trace && view_drain(v) && mg_trace_next(trace, &row, &v->error)) {
        uint64_t call = calls;
        calls += row.kind == MG_ROW_FRAME;
        bool is_instruction = row.kind == MG_ROW_STEP || row.kind == MG_ROW_TARGET;
        if ((is_instruction && style == TRACE_NO_INSTRUCTIONS) || !is_kept(v, &row))
            continue;
        step_row step = step_of(v, style, &row, call);
        if (step.name)
            visit(user, &step);
    }
    mg_trace_close(trace);
}

void walk_summary(view *v, step_visitor *visit, void *user) {
    flame f;
    display_name *whole = display_name_of(v, "execution & IO", NO_LINK);
    graph_shape shape = graph_shape_of(v, MG_GRAPH_EXEC_IO);
    if (graph_build(&f, v, shape)) {
        for (const frame *one = f.frames; one < f.frames + f.count && view_drain(v); one++)
            visit(user, &(step_row){one->depth, one->name ? one->name : whole, one->total,
                                    one->count, MG_ROW_GROUP, ""});
    }
    flame_free(&f);
}

/* Each line of a charge's values lies under it, with no cost before it. */
static void write_value_lines(view *v, const char *values, size_t indent) {
    while (*values) {
        size_t size = strcspn(values, "\n");
        text_repeat(v->out, ' ', indent);
        buffer_format(v->out, "%.*s\n", (int)size, values);
        values += size + (values[size] != '\0');
    }
}

static void write_text_row(void *user, const step_row *row) {
    view *v = user;
    size_t indent = 2 + 2 * smaller(row->depth, INDENT_LIMIT);
    buffer_format(v->out, "%*" PRIu64, COST_WIDTH, row->cost);
    text_repeat(v->out, ' ', indent);
    if (row->depth > INDENT_LIMIT)
        buffer_format(v->out, "[%u] ", row->depth);
    buffer_text(v->out, display_name_spellings(v, row->name)[0]);
    buffer_text(v->out, row->kind == MG_ROW_FRAME ? row->values : "");
    if (row->count > 1)
        buffer_format(v->out, "  x%" PRIu64, row->count);
    buffer_byte(v->out, '\n');
    if (row->kind == MG_ROW_CHARGE)
        write_value_lines(v, row->values, COST_WIDTH + indent + 2);
}

static void write_csv_row(void *user, const step_row *row) {
    view *v = user;
    buffer_format(v->out, "%u,", row->depth);
    text_csv(v->out, row->name->name);
    buffer_format(v->out, ",%" PRIu64 "\n", row->cost);
}

static void write_text_end(view *v) {
    const char *const notes[] = {values_note(v), view_failure(v)};
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        buffer_format(v->out, "%s%s", notes[i], *notes[i] ? "\n" : "");
    write_stack_text(v, MG_STOPPED_FRAMES);
}

bool mg_render_trace(const mg_gaslog *log, mg_format format, const mg_render_options *options,
                     const mg_output *output, mg_error *error) {
    if (format != MG_FORMAT_TEXT && format != MG_FORMAT_CSV)
        return error_set(error, MG_ERROR_ARGUMENT, "a trace is written as text or as CSV");
    view v;
    if (!view_open(&v, log, options, output, error))
        return false;
    bool in_order = log->has_trace && !v.options.invert;
    if (format == MG_FORMAT_TEXT && !log->has_trace && !v.options.invert)
        buffer_text(v.out, "This log is a summary, so equal steps are summed. Profile with --trace "
                           "for each step in order.\n");
    buffer_text(v.out,
                format == MG_FORMAT_CSV ? "depth,step,internal_gas\n" : "internal gas  step\n");
    step_visitor *write = format == MG_FORMAT_CSV ? write_csv_row : write_text_row;
    if (in_order)
        walk_trace(&v, format == MG_FORMAT_CSV ? TRACE_RAW : TRACE_ALL, write, &v);
    else
        walk_summary(&v, write, &v);
    if (format == MG_FORMAT_TEXT)
        write_text_end(&v);
    return view_close(&v, error);
}
