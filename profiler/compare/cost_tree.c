/* Makes cost trees, of gas logs and of summaries. */
#include "profiler/compare/cost_tree.h"

#include "profiler/query/query_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include <movegas/framework.h>

const char *const NODE_KINDS[NODE_KIND_COUNT] = {
    "function",    "native", "line",  "opcode", "intrinsic", "dependency",
    "transaction", "load",   "event", "create", "modify",    "delete",
};

uint32_t cost_tree_add(mg_baseline *baseline, baseline_case *tree, const cost_node *node) {
    dictionary *keys = &tree->nodes.keys;
    key_number(keys, (uint64_t)node->parent << 32 | node->distance);
    key_number(keys, node->kind);
    key_text(keys, node->name);
    bool is_new;
    cost_node *kept = keyed_item(&tree->nodes, sizeof *kept, &is_new);
    if (kept && is_new)
        *kept = (cost_node){node->parent, node->kind, arena_string(&baseline->pool, node->name),
                            node->distance, .place = NULL};
    if (!kept || !kept->name)
        return MG_NONE;
    mg_cost_add(&kept->cost, &node->cost);
    return (uint32_t)(kept - node_at(tree, 0));
}

const uint32_t *answering_lines(const baseline_case *tree, arena *pool) {
    uint32_t *lines = arena_new(pool, uint32_t, tree->nodes.keys.count);
    for (uint32_t i = 0; lines && i < tree->nodes.keys.count; i++) {
        const cost_node *node = node_at(tree, i);
        uint32_t above = node->parent == MG_NONE ? MG_NONE : lines[node->parent];
        bool is_users_above =
            above != MG_NONE &&
            !mg_is_framework_name(node_at(tree, node_at(tree, above)->parent)->name);
        bool answers =
            is_line(node->kind) &&
            (!is_users_above || !mg_is_framework_name(node_at(tree, node->parent)->name));
        lines[i] = answers ? i : above;
    }
    return lines;
}

const char *node_place(const cost_node *line, arena *pool) {
    if (line->kind != NODE_LINE)
        return "";
    return line->place ? arena_string(pool, line->place)
                       : arena_format(pool, "+%" PRIu32, line->distance);
}

mg_source_place node_source(const mg_baseline *baseline, const char *function,
                            const cost_node *line) {
    const code_unit *unit = baseline_find_unit(baseline, function, false);
    if (!unit || !unit->file)
        return NO_PLACE;
    for (size_t i = 0; line && line->kind == NODE_LINE && i < unit->line_count; i++)
        if (unit->lines[i].number == unit->first_line + line->distance)
            return (mg_source_place){unit->place.package, unit->place.path, unit->lines[i].number,
                                     unit->lines[i].column};
    return unit->place;
}

mg_source_place module_source(const mg_baseline *baseline, const char *name) {
    size_t size = strlen(name);
    for (size_t i = 0; i < baseline->units.keys.count; i++) {
        const code_unit *unit = unit_at(baseline, i);
        if (unit->file && strncmp(unit->name, name, size) == 0 && unit->name[size] == ':')
            return (mg_source_place){unit->place.package, unit->place.path, 1, 1};
    }
    return NO_PLACE;
}

/* --- From a summary --- */

/* What is in no part is the intrinsic charge, and the IO and storage of the transaction itself. */
static size_t add_rest(const baseline_case *of, cost_node *nodes) {
    mg_cost rest = case_rest(of);
    uint64_t intrinsic[MG_CATEGORY_COUNT] = {rest.amount[MG_CATEGORY_INTRINSIC]};
    rest.amount[MG_CATEGORY_INTRINSIC] = 0;
    nodes[0] = (cost_node){MG_NONE, NODE_INTRINSIC, NODE_KINDS[NODE_INTRINSIC],
                           .cost = cost_in_case(of, intrinsic)};
    nodes[1] = (cost_node){MG_NONE, NODE_TRANSACTION, NODE_KINDS[NODE_TRANSACTION],
                           .cost = cost_in_case(of, rest.amount)};
    return 2;
}

baseline_case *summaries_as_trees(const mg_baseline *baseline, const baseline_case *cases,
                                  size_t count, arena *pool) {
    baseline_case *copies = arena_copy(pool, cases, count * sizeof *cases);
    for (baseline_case *copy = copies; copies && copy < copies + count; copy++) {
        cost_node *nodes = arena_new(pool, cost_node, copy->part_count + 2);
        if (!nodes)
            return NULL;
        for (size_t i = 0; i < copy->part_count; i++) {
            const code_unit *unit = unit_at(baseline, copy->parts[i].unit);
            nodes[i] = (cost_node){MG_NONE, unit->is_dependency ? NODE_DEPENDENCY : NODE_FUNCTION,
                                   unit->name, .cost = cost_in_case(copy, copy->parts[i].amount)};
        }
        size_t node_count = copy->part_count + add_rest(copy, nodes + copy->part_count);
        copy->nodes = (keyed_list){.keys.count = node_count, .items = nodes};
    }
    return copies;
}

/* --- From a log --- */

typedef struct tree_builder {
    mg_baseline *baseline;
    baseline_case *tree;
    const mg_gaslog *log;
    uint32_t *node_of_path;
    buffer name;
    /* Samples come line by line, so the last line's node is remembered. */
    uint32_t last_path;
    uint32_t last_line;
    uint32_t last_node;
    bool failed;
} tree_builder;

static uint32_t add_node(tree_builder *work, cost_node node) {
    uint32_t index = work->failed ? MG_NONE : cost_tree_add(work->baseline, work->tree, &node);
    work->failed |= index == MG_NONE || work->name.failed;
    return index;
}

static int compare_offsets(const void *offset, const void *instruction) {
    return (uint16_t)(*(const uint32_t *)offset + 1) -
           (uint16_t)(((const mg_log_instruction *)instruction)->offset + 1);
}

static uint32_t line_node(tree_builder *work, mg_log_site site, code_place place) {
    if (site.path == work->last_path && place.line == work->last_line)
        return work->last_node;
    mg_bytes text = place_source(work->log, place);
    buffer_clear(&work->name);
    buffer_add(&work->name, text.data, text.size);
    uint32_t distance = place.line - work->log->functions[place.function].first_line;
    uint32_t index = add_node(work, (cost_node){work->node_of_path[site.path], NODE_LINE,
                                                buffer_string(&work->name), .distance = distance});
    cost_node *node = work->failed ? NULL : node_at(work->tree, index);
    if (node && !node->place &&
        !(node->place = place_text(&work->baseline->pool, work->log, place)))
        work->failed = true;
    work->last_path = site.path;
    work->last_line = place.line;
    return work->last_node = index;
}

/* The node that holds what happens at a site. */
static uint32_t site_node(tree_builder *work, mg_log_site site) {
    if (site.path == MG_NONE)
        return MG_NONE;
    const mg_log_path *path = &work->log->paths[site.path];
    const mg_log_function *function = function_of(work->log, site.path);
    code_place place = place_of(work->log, site);
    if (place.line && !function->is_native)
        return line_node(work, site, place);
    const mg_log_instruction *instruction = NULL;
    if (path->instruction_count && !mg_is_framework_name(function->name))
        instruction = bsearch(&site.offset, path->instructions, path->instruction_count,
                              sizeof *instruction, compare_offsets);
    if (!instruction)
        return work->node_of_path[site.path];
    return add_node(work, (cost_node){work->node_of_path[site.path], NODE_OPCODE,
                                      .name = mg_opcode_describe(instruction->opcode)->name});
}

/* A slot goes by its type, and a table's item by the field that holds the table. */
static cost_node charge_node(tree_builder *work, const mg_log_charge *charge, uint32_t parent) {
    cost_node node = {.parent = parent, .kind = NODE_INTRINSIC};
    while (strcmp(NODE_KINDS[node.kind], mg_charge_verb(charge)) != 0)
        node.kind++;
    const char *field = strstr(charge->owner, "::");
    node.name = without_addresses(&work->name, field ? field + strlen("::") : charge->name);
    return node;
}

static bool add_sample(void *user, const mg_sample *sample) {
    tree_builder *work = user;
    uint32_t index = site_node(work, sample->site);
    if (sample->charge)
        index = add_node(work, charge_node(work, sample->charge, index));
    if (work->failed)
        return false;
    mg_cost_add_sample(&node_at(work->tree, index)->cost, sample);
    return true;
}

static void add_paths(tree_builder *work) {
    const mg_gaslog *log = work->log;
    for (uint32_t i = 0; i < log->path_count && !work->failed; i++) {
        const mg_log_path *path = &log->paths[i];
        const mg_log_function *function = function_of(log, i);
        uint32_t parent = site_node(work, (mg_log_site){path->parent, path->call_offset});
        work->node_of_path[i] =
            add_node(work, (cost_node){parent, function->is_native ? NODE_NATIVE : NODE_FUNCTION,
                                       .name = without_addresses(&work->name, function->name)});
        (void)visit_code(log, i, add_sample, work);
    }
    for (size_t i = 0; i < log->charge_count && !work->failed; i++)
        (void)visit_charge(log, &log->charges[i], add_sample, work);
}

bool mg_baseline_add(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                     mg_error *error) {
    tree_builder work = {baseline, summarize_log(baseline, name, log, error), log,
                         .last_path = MG_NONE};
    if (!work.tree)
        return false;
    work.node_of_path = calloc(log->path_count + 1, sizeof *work.node_of_path);
    work.failed = !work.node_of_path;
    if (work.node_of_path)
        add_paths(&work);
    free(work.node_of_path);
    buffer_free(&work.name);
    return (!work.failed || error_memory(error)) && mg_baseline_add_sources(baseline, log, error);
}
