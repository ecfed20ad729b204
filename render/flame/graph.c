/* The two flame graphs of a log. */
#include "render/flame/graph.h"

#include "base/hex.h"

#include <stdlib.h>

#include <movegas/framework.h>

/* The sides of a storage bill. Each has a call tree of its own; execution has just one. */
typedef enum side {
    SIDE_CHARGED,
    SIDE_REFUNDED,
    SIDE_WAIVED,
    SIDE_COUNT,
} side;

static const struct {
    const char *heading;
    tone color;
} SIDES[SIDE_COUNT] = {
    {"storage fee", TONE_FEE},
    {"refund", TONE_REFUND},
    {"free quota", TONE_WAIVED},
};

enum {
    RECENT_LINES = 512
};

typedef struct builder {
    flame *flame;
    view *view;
    graph_shape shape;
    bool with_fields;
    uint32_t *path_frames;    /* by side and path; FLAME_ROOT until made */
    uint32_t *unmade;         /* room for a call stack */
    display_name **functions; /* of those that are not generic; NULL until met */
    display_name *opcodes[MG_OPCODE_LIMIT];
    display_name *lines[RECENT_LINES]; /* by a hash of their link; NULL until met */
    uint32_t last_charge;
} builder;

static uint32_t heading(builder *b, uint32_t parent, const char *name, tone color) {
    return flame_child(b->flame, parent, display_name_of(b->view, name, NO_LINK), color,
                       ROLE_HEADING);
}

static uint32_t side_frame(builder *b, side bill) {
    if (b->shape.graph == MG_GRAPH_EXEC_IO)
        return FLAME_ROOT;
    return heading(b, FLAME_ROOT, SIDES[bill].heading, SIDES[bill].color);
}

static tone function_tone(const builder *b, const mg_log_function *function) {
    const char *name = function->name;
    if (b->shape.graph == MG_GRAPH_STORAGE)
        return TONE_CALLER;
    if (function->is_native)
        return TONE_NATIVE;
    return mg_is_framework_name(name) ? TONE_FRAMEWORK : TONE_FUNCTION;
}

/* The site's source line under its function's frame, or without source that frame itself. */
static uint32_t line_frame(builder *b, uint32_t function_frame, mg_log_site site) {
    uint32_t function = b->view->log->paths[site.path].function;
    uint32_t line = mg_function_line(&b->view->log->functions[function], site.offset);
    if (line == 0)
        return function_frame;
    tone color = b->shape.graph == MG_GRAPH_STORAGE ? TONE_CALLER : TONE_INSTRUCTION;
    display_name **name = &b->lines[(function * 31 + line) % RECENT_LINES];
    if (!*name || (*name)->link.function != function || (*name)->link.line != line)
        *name = display_name_of_line(b->view, (source_link){function, line});
    return flame_child(b->flame, function_frame, *name, color, ROLE_DETAIL);
}

static display_name *call_name(builder *b, const mg_log_path *call) {
    bool is_native = b->view->log->functions[call->function].is_native;
    source_link link = {is_native ? MG_NONE : call->function, MG_NONE};
    if (call->type_arguments[0])
        return display_name_of(b->view, call->name, link);
    display_name **known = &b->functions[call->function];
    if (!*known)
        *known = display_name_of(b->view, call->name, link);
    return *known;
}

/* A storage graph is shallow enough to show the line of every call, too. */
static uint32_t path_frame(builder *b, side bill, uint32_t path) {
    const mg_gaslog *log = b->view->log;
    uint32_t *frames = b->path_frames + bill * log->path_count;
    size_t unmade = 0;
    for (; path != MG_NONE && frames[path] == FLAME_ROOT; path = log->paths[path].parent)
        b->unmade[unmade++] = path;
    uint32_t at = path == MG_NONE ? side_frame(b, bill) : frames[path];
    while (unmade > 0) {
        path = b->unmade[--unmade];
        const mg_log_path *call = &log->paths[path];
        const mg_log_function *function = &log->functions[call->function];
        if (b->shape.graph == MG_GRAPH_STORAGE && call->parent != MG_NONE)
            at = line_frame(b, at, (mg_log_site){call->parent, call->call_offset});
        at = flame_child(b->flame, at, call_name(b, call), function_tone(b, function), ROLE_CAUSE);
        if (b->shape.graph == MG_GRAPH_EXEC_IO)
            b->flame->frames[at].count += call->calls;
        frames[path] = at;
    }
    return at;
}

static uint32_t site_frame(builder *b, side bill, mg_log_site site) {
    return line_frame(b, path_frame(b, bill, site.path), site);
}

static void add_cost(builder *b, uint32_t at, uint64_t amount, uint64_t count) {
    b->flame->frames[at].total += amount;
    b->flame->frames[at].count += count;
}

static void add_code(builder *b, const mg_sample *sample) {
    /* Inverting would fold lines and opcodes into their function. */
    if (sample->is_native || b->shape.invert) {
        add_cost(b, path_frame(b, SIDE_CHARGED, sample->site.path), sample->amount, 0);
        return;
    }
    display_name **opcode = &b->opcodes[sample->opcode];
    if (!*opcode)
        *opcode = display_name_of(b->view, opcode_name(sample->opcode), NO_LINK);
    uint32_t line = site_frame(b, SIDE_CHARGED, sample->site);
    add_cost(b, flame_child(b->flame, line, *opcode, TONE_INSTRUCTION, ROLE_DETAIL), sample->amount,
             sample->count);
}

static tone charge_tone(const mg_log_charge *charge) {
    switch (charge->kind) {
    case MG_CHARGE_INTRINSIC:
        return TONE_INTRINSIC;
    case MG_CHARGE_DEPENDENCY:
        return TONE_DEPENDENCY;
    case MG_CHARGE_LOAD:
        return TONE_READ;
    default:
        return TONE_WRITE;
    }
}

/* The frame that a charge goes under: the code that caused it, or a heading. */
static uint32_t charge_parent(builder *b, const mg_log_charge *charge, side bill, tone color) {
    bool is_storage = b->shape.graph == MG_GRAPH_STORAGE;
    bool under_code = b->shape.by_path || b->shape.invert || charge->kind == MG_CHARGE_LOAD;
    if (under_code && charge->site.path != MG_NONE)
        return is_storage ? site_frame(b, bill, charge->site)
                          : path_frame(b, bill, charge->site.path);
    uint32_t at = side_frame(b, bill);
    if (b->shape.invert || charge->kind == MG_CHARGE_INTRINSIC || charge->kind == MG_CHARGE_LOAD)
        return at;
    if (charge->kind == MG_CHARGE_DEPENDENCY)
        return heading(b, at, "dependencies", color);
    if (!is_storage)
        at = heading(b, at, "ledger writes", color);
    return charge->kind == MG_CHARGE_EVENT ? heading(b, at, "events", color) : at;
}

/* --- Fields --- */

static uint64_t amount_in(const builder *b, const mg_cost *cost, side bill) {
    if (b->shape.graph == MG_GRAPH_EXEC_IO)
        return cost->gas;
    return cost
        ->amount[bill == SIDE_CHARGED ? MG_CATEGORY_STORAGE_FEE : MG_CATEGORY_STORAGE_REFUND];
}

/* A field's name, and what became of it where its frame's place does not tell. */
static const char *field_title(builder *b, const mg_log_charge *charge, const mg_field *field) {
    static const char *const NOTES[][2] = {
        {"grow", "grew"}, {"shrink", "shrank"}, {"change", "changed"}};
    if (b->shape.graph == MG_GRAPH_STORAGE || field->kind != MG_FIELD_NAMED)
        return field->name;
    if (charge->kind == MG_CHARGE_LOAD && field->total_used == 0)
        return view_format(b->view, "%s (unused)", field->name);
    for (size_t i = 0; i < COUNT_OF(NOTES); i++)
        if (strcmp(mg_field_verb(charge, field), NOTES[i][0]) == 0)
            return view_format(b->view, "%s (%s)", field->name, NOTES[i][1]);
    return field->name;
}

/* Puts the charge's fields under its frame, and gives how much of its cost they took. */
static uint64_t add_fields(builder *b, const mg_log_charge *charge, side bill, tone color) {
    view *v = b->view;
    size_t count = 0;
    const mg_field *const *fields = mg_query_fields(v->query, charge, &count, view_error(v));
    uint32_t *frames = count ? view_new(v, uint32_t, count) : NULL;
    source_link link = link_of_site(v, charge->site);
    uint64_t taken = 0;
    for (size_t i = 0; frames && i < count; i++) {
        const mg_field *field = fields[i];
        if (amount_in(b, &field->total, bill) == 0)
            continue;
        uint32_t parent = field->parent == MG_NONE ? b->last_charge : frames[field->parent];
        display_name *name = display_name_of(v, field_title(b, charge, field), link);
        frames[i] = flame_child(b->flame, parent, name, color, ROLE_DETAIL);
        add_cost(b, frames[i], amount_in(b, &field->self, bill), field->count);
        taken += amount_in(b, &field->self, bill);
    }
    return taken;
}

/* --- Charges --- */

/* Without fields a slot keeps its plain name, which programs that read the exports rely on. */
static display_name *charge_title(builder *b, const mg_log_charge *charge) {
    view *v = b->view;
    if (b->with_fields || (charge->kind != MG_CHARGE_LOAD && charge->kind != MG_CHARGE_WRITE))
        return display_name_of_charge(v, charge);
    const char *name = mg_query_charge_name(v->query, charge);
    return display_name_of(v, view_format(v, "%s<%s>", mg_charge_verb(charge), name),
                           link_of_site(v, charge->site));
}

static void add_charge(builder *b, const mg_log_charge *charge, side bill, uint64_t amount) {
    if (amount == 0)
        return;
    tone color = b->shape.graph == MG_GRAPH_STORAGE ? SIDES[bill].color : charge_tone(charge);
    uint32_t parent = charge_parent(b, charge, bill, color);
    b->last_charge = flame_child(b->flame, parent, charge_title(b, charge), color, ROLE_CAUSE);
    if (b->with_fields && bill != SIDE_WAIVED)
        amount -= add_fields(b, charge, bill, color);
    add_cost(b, b->last_charge, amount, charge->count);
}

static bool add_gas(void *user, const mg_sample *sample) {
    builder *b = user;
    if (!sample->charge)
        add_code(b, sample);
    else if (sample->category < MG_CATEGORY_STORAGE_FEE)
        add_charge(b, sample->charge, SIDE_CHARGED, sample->amount);
    return view_ok(b->view);
}

/* Only charges have storage fees, so the samples of code need no visit. */
static void add_storage(builder *b) {
    const mg_gaslog *log = b->view->log;
    for (size_t i = 0; i < log->charge_count && view_ok(b->view); i++) {
        const mg_log_charge *charge = &log->charges[i];
        if (!view_keeps(b->view, charge->site.path))
            continue;
        add_charge(b, charge, SIDE_WAIVED, b->shape.is_exact ? 0 : charge->waived);
        add_charge(b, charge, SIDE_CHARGED, charge->fee);
        add_charge(b, charge, SIDE_REFUNDED, charge->refund);
    }
}

/* Outside Move code, a run that failed in a gas charge stopped at the last one. */
static uint32_t stop_frame(builder *b) {
    const mg_gaslog *log = b->view->log;
    if (b->shape.graph != MG_GRAPH_EXEC_IO || log->is_merged || !log->failures)
        return FLAME_ROOT;
    if (log->stop.path != MG_NONE)
        return view_keeps(b->view, log->stop.path) ? site_frame(b, SIDE_CHARGED, log->stop)
                                                   : FLAME_ROOT;
    bool is_whole = mg_query_total(b->view->query)->gas == log->total.gas;
    bool in_charge = strcmp(log->stop_phase, "io") == 0 || log->path_count == 0;
    return is_whole && in_charge ? b->last_charge : FLAME_ROOT;
}

graph_shape graph_shape_of(const view *v, mg_graph graph) {
    return (graph_shape){graph, v->options.by_path, v->options.invert, false, ALL_FRAMES};
}

/* A guess that is seldom too low. Room that is never written costs nothing. */
static size_t likely_frames(const mg_gaslog *log, graph_shape shape) {
    size_t count = 1 + log->charge_count;
    for (size_t i = 0; shape.graph == MG_GRAPH_EXEC_IO && i < log->path_count; i++)
        count += 1 + (shape.invert ? 0 : log->paths[i].instruction_count);
    return count;
}

bool graph_build_with(flame *f, view *v, graph_shape shape, bool with_fields) {
    size_t paths = v->log->path_count;
    size_t sides = shape.graph == MG_GRAPH_STORAGE ? SIDE_COUNT : 1;
    uint32_t *room = calloc(paths * (sides + 1) + 1, sizeof *room);
    display_name **functions = view_new(v, display_name *, v->log->function_count);
    bool ok = flame_init(f, v, shape.graph) && view_need(v, room && functions) &&
              flame_reserve(f, likely_frames(v->log, shape));
    if (ok) {
        builder b = {f,
                     v,
                     shape,
                     with_fields,
                     .path_frames = room + paths,
                     .unmade = room,
                     .functions = functions};
        if (shape.graph == MG_GRAPH_STORAGE)
            add_storage(&b);
        else
            mg_query_samples(v->query, add_gas, &b);
        f->stop = stop_frame(&b);
    }
    free(room);
    if (!shape.invert)
        return ok && flame_layout(f, shape.wanted);
    return ok && flame_layout(f, ALL_FRAMES) && flame_invert(f, shape.is_exact, shape.wanted);
}

bool graph_build(flame *f, view *v, graph_shape shape) {
    return graph_build_with(f, v, shape, !shape.is_exact);
}
