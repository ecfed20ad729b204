/* Turns gas logs into the cases of a baseline. */
#include "profiler/compare/cost_tree.h"

#include "base/bcs.h"
#include "base/digest.h"
#include "base/hex.h"
#include "profiler/query/query_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include <movegas/framework.h>

const char *const NODE_KINDS[NODE_KIND_COUNT] = {
    "function",    "native", "line",  "opcode", "intrinsic", "dependency",
    "transaction", "load",   "event", "create", "modify",    "delete",
};

mg_baseline *mg_baseline_new(mg_error *error) {
    mg_baseline *baseline = calloc(1, sizeof *baseline);
    if (!baseline)
        (void)error_memory(error);
    return baseline;
}

void mg_baseline_free(mg_baseline *baseline) {
    if (!baseline)
        return;
    for (size_t i = 0; i < baseline->cases.keys.count; i++)
        keyed_list_free(&cost_tree_at(baseline, i)->nodes);
    keyed_list_free(&baseline->cases);
    arena_free(&baseline->pool);
    free(baseline);
}

size_t mg_baseline_case_count(const mg_baseline *baseline) {
    return baseline->cases.keys.count;
}

cost_tree *baseline_case(mg_baseline *baseline, const char *name, bool *is_new) {
    buffer_text(&baseline->cases.keys.key, name);
    cost_tree *tree = keyed_item(&baseline->cases, sizeof *tree, is_new);
    if (tree && *is_new)
        tree->name = arena_string(&baseline->pool, name);
    return tree && tree->name ? tree : NULL;
}

const cost_tree *baseline_find(const mg_baseline *baseline, const char *name) {
    uint32_t index = dictionary_find(&baseline->cases.keys, text_bytes(name));
    return index == MG_NONE ? NULL : cost_tree_at(baseline, index);
}

const char **case_names(const mg_baseline *a, const mg_baseline *b, arena *pool, size_t *count) {
    size_t more = b ? b->cases.keys.count : 0;
    const char **names = arena_new(pool, const char *, a->cases.keys.count + more);
    if (!names)
        return NULL;
    for (*count = 0; *count < a->cases.keys.count; ++*count)
        names[*count] = cost_tree_at(a, *count)->name;
    for (size_t i = 0; i < more; i++)
        if (!baseline_find(a, cost_tree_at(b, i)->name))
            names[(*count)++] = cost_tree_at(b, i)->name;
    sort_items((void *)names, *count, sizeof *names, compare_leading_text);
    return names;
}

uint32_t cost_tree_add(mg_baseline *baseline, cost_tree *tree, const cost_node *node) {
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
    mg_cost_add(&tree->total, &node->cost);
    return (uint32_t)(kept - node_at(tree, 0));
}

const uint32_t *answering_lines(const cost_tree *tree, arena *pool) {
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

/* --- From a log --- */

typedef struct tree_builder {
    mg_baseline *baseline;
    cost_tree *tree;
    const mg_gaslog *log;
    uint32_t *node_of_path;
    buffer name;
    /* Samples come line by line, so the last line's node is remembered. */
    uint32_t last_path;
    uint32_t last_line;
    uint32_t last_node;
    bool failed;
} tree_builder;

/* `text` without the addresses of modules outside the framework. */
static const char *without_addresses(buffer *out, const char *text) {
    buffer_clear(out);
    for (mg_bytes address = next_address(text); address.size; address = next_address(text)) {
        bool is_dropped = address.size == LONG_ADDRESS_SIZE && module_after(address).size;
        const char *end = (const char *)address.data + (is_dropped ? 0 : address.size);
        buffer_add(out, text, (size_t)(end - text));
        text = is_dropped ? end + address.size + strlen("::") : end;
    }
    buffer_text(out, text);
    return buffer_string(out);
}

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
    mg_cost_add_sample(&work->tree->total, sample);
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

static void note_schedule(tree_builder *work) {
    const mg_gaslog *log = work->log;
    buffer_clear(&work->name);
    bcs_write_u64(&work->name, log->gas_version);
    for (size_t i = 0; i < log->schedule_size; i++) {
        bcs_write_string(&work->name, log->schedule[i].name);
        bcs_write_u64(&work->name, log->schedule[i].value);
    }
    work->failed |= work->name.failed;
    uint8_t digest[DIGEST_SIZE];
    char fingerprint[FINGERPRINT_SIZE];
    digest_sha2_256(buffer_bytes(&work->name), digest);
    hex_format((mg_bytes){digest, FINGERPRINT_SIZE / 2}, fingerprint);
    char *kept = work->tree->schedule;
    bool is_mixed =
        (kept[0] && strcmp(kept, fingerprint) != 0) || (log->is_merged && !log->schedule_size);
    (void)stpcpy(kept, is_mixed ? MIXED_SCHEDULES : fingerprint);
}

bool mg_baseline_add_summary(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                             mg_error *error) {
    return mg_baseline_add(baseline, name, log, error);
}

bool mg_baseline_add(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                     mg_error *error) {
    tree_builder work = {.baseline = baseline, .log = log, .last_path = MG_NONE};
    if (!name)
        name = log->function[0] ? without_addresses(&work.name, log->function) : "all";
    bool is_new;
    work.tree = work.name.failed ? NULL : baseline_case(baseline, name, &is_new);
    work.node_of_path = calloc(log->path_count + 1, sizeof *work.node_of_path);
    work.failed = !work.tree || !work.node_of_path;
    if (work.tree && work.node_of_path) {
        work.tree->transactions += log->transactions;
        note_schedule(&work);
        add_paths(&work);
    }
    free(work.node_of_path);
    buffer_free(&work.name);
    if (work.failed)
        return error_memory(error);
    return cost_is_in_range(&work.tree->total) ||
           error_set(error, MG_ERROR_LIMIT, "a total of the case %s reaches 2^60", work.tree->name);
}
