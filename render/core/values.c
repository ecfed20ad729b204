#include "render/core/values.h"

#define CODE_WIDTH 400

/* NULL after a failure. */
static const mg_trace_values *values_of(view *v) {
    if (!v->values && view_ok(v))
        v->values = mg_trace_values_open(v->log, &v->error);
    return v->values;
}

bool has_values(view *v) {
    return values_of(v) && mg_trace_values_exist(v->values);
}

const char *values_note(view *v) {
    uint64_t omitted = has_values(v) ? mg_trace_values_omitted(v->values) : 0;
    if (omitted == 0)
        return "";
    return view_format(v,
                       "%s calls, events or writes have no values: those are kept for the first %s "
                       "calls of each call path, and up to %d MiB.",
                       figure_count(omitted).text, figure_count(MG_VALUE_CALLS_PER_PATH).text,
                       MG_VALUE_BYTES >> 20);
}

/* --- Text --- */

/* The label of the address with these digits, which have no leading zeros; or NULL. */
static const char *label_of(const view *v, const char *digits, size_t count) {
    for (size_t i = 0; i < v->labelled->label_count; i++) {
        const char *known = v->labelled->labels[i].address;
        known += strspn(known, "0x");
        if (strlen(known) == count && strncmp(known, digits, count) == 0)
            return v->labelled->labels[i].name;
    }
    return NULL;
}

/* Appends a value with labels in the place of its addresses. What lies in quotes is a user's
 * string, and stays as it is. */
static void write_value(const view *v, buffer *out, const char *text) {
    const size_t prefix = strlen("@0x");
    bool is_quoted = false;
    while (*text) {
        size_t size = text[0] == '\\' && text[1] ? 2 : 1;
        const char *label = NULL;
        if (!is_quoted && strncmp(text, "@0x", prefix) == 0) {
            size = prefix + strspn(text + prefix, "0123456789abcdef");
            label = label_of(v, text + prefix, size - prefix);
        }
        if (label)
            buffer_format(out, "@%s", label);
        else
            buffer_add(out, text, size);
        is_quoted ^= text[0] == '"';
        text += size;
    }
}

/* Takes what was written to the scratch buffer. */
static const char *keep_escaped(view *v, escaping style) {
    return view_escape(v, view_keep(v), style);
}

/* The author's name for a local. The compiler's own locals have names with a "$", and compiler v1
 * numbers the author's after a "#". */
static mg_bytes local_name(const view *v, uint32_t function, size_t local) {
    const char *name = mg_trace_values_name(v->values, function, local);
    return (mg_bytes){(const uint8_t *)name, strchr(name, '$') ? 0 : strcspn(name, "#")};
}

/* `function` names them, unless it is MG_NONE. */
static void write_list(view *v, buffer *out, mg_value_list list, uint64_t call, uint32_t function) {
    for (size_t i = 0; i < mg_trace_values_count(v->values, list, call); i++) {
        const char *text;
        mg_trace_values_at(v->values, list, call, i, &text);
        mg_bytes name = local_name(v, function, i);
        buffer_text(out, i > 0 ? ", " : "");
        buffer_add(out, name.data, name.size);
        buffer_text(out, name.size > 0 ? ": " : "");
        write_value(v, out, text);
    }
}

const char *call_values(view *v, uint32_t path, uint64_t call) {
    if (!has_values(v))
        return "";
    size_t results = mg_trace_values_count(v->values, MG_VALUES_RESULTS, call);
    if (results == 0 && mg_trace_values_count(v->values, MG_VALUES_ARGUMENTS, call) == 0)
        return "";
    buffer *out = view_scratch(v);
    buffer_byte(out, '(');
    write_list(v, out, MG_VALUES_ARGUMENTS, call, v->log->paths[path].function);
    buffer_text(out, results > 1 ? ") → (" : results == 1 ? ") → " : ")");
    write_list(v, out, MG_VALUES_RESULTS, call, MG_NONE);
    buffer_text(out, results > 1 ? ")" : "");
    return keep_escaped(v, ESCAPE_PLAIN);
}

const char *charge_values(view *v, uint32_t charge) {
    const char *text = has_values(v) ? mg_trace_values_charge(v->values, charge) : "";
    if (!*text)
        return "";
    write_value(v, view_scratch(v), text);
    return keep_escaped(v, ESCAPE_LINES);
}

/* --- The call stack --- */

static const char *local_text(view *v, mg_value_state state, const char *text) {
    buffer *out = view_scratch(v);
    if (state == MG_VALUE_MOVED)
        buffer_text(out, *text ? "(moved) was given as " : "(moved)");
    write_value(v, out, text);
    return keep_escaped(v, ESCAPE_PLAIN);
}

/* Where there are names, the compiler's own locals are left out. Without any, all go by number. */
static void add_locals(view *v, stack_frame *frame, uint32_t path) {
    size_t count = has_values(v) ? mg_trace_values_count(v->values, MG_VALUES_LOCALS, path) : 0;
    uint32_t function = v->log->paths[path].function;
    stack_local *locals = view_new(v, stack_local, count);
    frame->locals = locals;
    for (size_t i = 0; locals && i < count; i++) {
        const char *text;
        mg_value_state state = mg_trace_values_at(v->values, MG_VALUES_LOCALS, path, i, &text);
        mg_bytes name = local_name(v, function, i);
        if (state == MG_VALUE_UNSET ||
            (name.size == 0 && *mg_trace_values_name(v->values, function, i)))
            continue;
        const char *title = name.size > 0
                                ? view_format(v, "%.*s", (int)name.size, (const char *)name.data)
                                : view_format(v, "local %zu", i);
        locals[frame->local_count++] =
            (stack_local){view_escape(v, title, ESCAPE_PLAIN), local_text(v, state, text)};
    }
}

static stack_frame frame_at(view *v, mg_log_site site) {
    const mg_log_path *path = &v->log->paths[site.path];
    const mg_log_function *function = &v->log->functions[path->function];
    stack_frame frame = {view_short(v, path->name), NO_LINK, "native", "", NULL, 0};
    if (!function->is_native) {
        uint32_t line = mg_function_line(function, site.offset);
        frame.link = (source_link){path->function, line ? line : site.offset};
        frame.place = line ? link_place(v, frame.link) : view_format(v, "offset %u", site.offset);
        frame.code = line ? view_escape(v, line_code(v, frame.link, CODE_WIDTH), ESCAPE_PLAIN) : "";
    }
    add_locals(v, &frame, site.path);
    return frame;
}

call_stack stack_of(view *v, size_t limit) {
    stack_frame *frames = view_new(v, stack_frame, limit);
    call_stack stack = {frames, 0, 0};
    for (mg_log_site site = v->log->stop; frames && site.path != MG_NONE;) {
        if (stack.count < limit)
            frames[stack.count++] = frame_at(v, site);
        else
            stack.omitted++;
        site = (mg_log_site){v->log->paths[site.path].parent, v->log->paths[site.path].call_offset};
    }
    return stack;
}

void write_stack_text(view *v, size_t limit) {
    call_stack stack = stack_of(v, limit);
    if (stack.count == 0 || (stack.count == 1 && stack.frames[0].local_count == 0))
        return;
    for (const stack_frame *frame = stack.frames; frame < stack.frames + stack.count; frame++) {
        buffer_format(v->out, "  in %s (%s)\n", frame->function, frame->place);
        for (size_t i = 0; i < frame->local_count; i++)
            buffer_format(v->out, "       %s = %s\n", frame->locals[i].name, frame->locals[i].text);
    }
    if (stack.omitted)
        buffer_format(v->out, "  ... and %s outer calls\n", figure_count(stack.omitted).text);
}
