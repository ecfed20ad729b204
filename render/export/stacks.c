/* Flame graphs for other viewers: folded stacks and speedscope's file. */
#include "render/core/formats.h"
#include "render/core/json.h"
#include "render/flame/graph.h"

#include <inttypes.h>
#include <stdlib.h>

static bool build_exact(flame *f, view *v, mg_graph graph, bool with_fields) {
    graph_shape shape = graph_shape_of(v, graph);
    shape.is_exact = true;
    return graph_build_with(f, v, shape, with_fields);
}

static const char *stack_name(view *v, display_name *name) {
    return name->is_line ? name->name : display_name_spellings(v, name)[0];
}

static void write_stacks(view *v, bool with_fields) {
    flame f;
    buffer stack = {0};
    /* For each frame, the length of the stack that ends with it. */
    size_t *ends =
        build_exact(&f, v, v->options.graph, with_fields) ? view_new(v, size_t, f.count) : NULL;
    if (ends)
        flame_take_own_costs(&f);
    for (uint32_t i = 1; ends && i < f.count && view_need(v, !stack.failed) && view_drain(v); i++) {
        const frame *one = &f.frames[i];
        stack.size = ends[one->parent];
        buffer_text(&stack, one->depth > 1 ? ";" : "");
        text_escape(&stack, stack_name(v, one->name), ESCAPE_FOLDED);
        ends[i] = stack.size;
        if (one->total > 0) {
            buffer_add(v->out, stack.data, stack.size);
            buffer_format(v->out, " %" PRIu64 "\n", one->total);
        }
    }
    view_need(v, !stack.failed);
    buffer_free(&stack);
    flame_free(&f);
}

void write_folded(view *v) {
    write_stacks(v, false);
}

static void write_folded_fields(view *v) {
    write_stacks(v, true);
}

/* --- speedscope --- */

static json_int_t frame_index(view *v, json_t *frames, display_name *name) {
    if (name->exported)
        return name->exported - 1;
    json_t *entry = json_pack("{so}", "name", json_text(display_name_spellings(v, name)[0]));
    const mg_log_function *function =
        name->link.function == MG_NONE ? NULL : &v->log->functions[name->link.function];
    if (function && function->line_count) {
        json_put(v, entry, "file", json_text(mg_gaslog_file(v->log, name->link.function)));
        json_put(v, entry, "line",
                 json_integer(name->link.line == MG_NONE ? function->first_line : name->link.line));
    }
    json_push(v, frames, entry);
    name->exported = (uint32_t)json_array_size(frames);
    return name->exported - 1;
}

/* Frames `first` to `end` as events that open and close them: the size of these, unlike that of
 * samples, does not grow with the depth of the stack. */
static json_t *profile_json(const flame *f, uint32_t first, uint32_t end, const char *name,
                            json_t *frames) {
    view *v = f->view;
    uint64_t *starts = flame_starts(f);
    if (!starts)
        return NULL;
    json_t *events = json_array();
    uint64_t origin = first < end ? starts[first] : 0;
    uint64_t at = 0;
    uint32_t open = FLAME_ROOT;
    for (uint32_t i = first; i <= end && view_ok(v); i++) {
        for (; open != (i < end ? f->frames[i].parent : FLAME_ROOT);
             open = f->frames[open].parent) {
            const frame *one = &f->frames[open];
            at = starts[open] + one->total - origin;
            json_push(v, events,
                      json_pack("{ss sI so}", "type", "C", "frame",
                                frame_index(v, frames, one->name), "at", json_amount(at)));
        }
        if (i == end)
            break;
        json_push(v, events,
                  json_pack("{ss sI so}", "type", "O", "frame",
                            frame_index(v, frames, f->frames[i].name), "at",
                            json_amount(starts[i] - origin)));
        open = i;
    }
    free(starts);
    return json_pack("{ss ss ss si so so}", "type", "evented", "name", name, "unit", "none",
                     "startValue", 0, "endValue", json_amount(at), "events", events);
}

/* Fees and refunds get a profile each, so that each total is one of the fee statement. */
static void add_storage_profiles(const flame *f, json_t *profiles, json_t *frames) {
    view *v = f->view;
    for (uint32_t first = 1, end; first < f->count; first = end) {
        end = first + 1;
        while (end < f->count && f->frames[end].depth > 1)
            end++;
        const char *name = view_format(v, "%s (octas)", f->frames[first].name->name);
        json_push(v, profiles, profile_json(f, first, end, name, frames));
    }
}

static void write_profiles(view *v, bool with_fields) {
    json_t *frames = json_array();
    json_t *profiles = json_array();
    flame f;
    if (build_exact(&f, v, MG_GRAPH_EXEC_IO, with_fields))
        json_push(v, profiles,
                  profile_json(&f, 1, f.count, "execution and IO (internal gas)", frames));
    flame_free(&f);
    if (build_exact(&f, v, MG_GRAPH_STORAGE, with_fields))
        add_storage_profiles(&f, profiles, frames);
    flame_free(&f);
    bool opens_storage = v->options.graph == MG_GRAPH_STORAGE && json_array_size(profiles) > 1;
    json_write(v,
               json_pack("{ss ss so si s{so} so}", "$schema",
                         "https://www.speedscope.app/file-format-schema.json", "exporter",
                         "movegas", "name", json_text(view_subject(v)), "activeProfileIndex",
                         opens_storage, "shared", "frames", frames, "profiles", profiles),
               JSON_FOR_PROGRAMS);
}

void write_speedscope(view *v) {
    write_profiles(v, false);
}

static void write_speedscope_fields(view *v) {
    write_profiles(v, true);
}

bool mg_render_with_fields(const mg_gaslog *log, mg_format format, const mg_render_options *options,
                           const mg_output *output, mg_error *error) {
    if (format == MG_FORMAT_FOLDED)
        return view_render(log, write_folded_fields, options, output, error);
    if (format == MG_FORMAT_SPEEDSCOPE)
        return view_render(log, write_speedscope_fields, options, output, error);
    if (format == MG_FORMAT_CSV || format == MG_FORMAT_PPROF)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "csv and pprof hold no fields: use folded, speedscope or json");
    return mg_render(log, format, options, output, error);
}
