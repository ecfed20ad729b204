/* Reads the statements of a baseline of format 1, which has each case's whole cost tree: a line for
 * each node, indented by a space for each level, with a word of NODE_KINDS. */
#include "profiler/compare/baseline_parser.h"
#include "profiler/compare/cost_tree.h"

#include <movegas/framework.h>
#include <movegas/query.h>

#include <stdlib.h>

enum {
    BASELINE_MAX_NODES = 500000,
};

/* --- The summary of a tree --- */

/* Only the lines that ran are known. They come again with each path that reaches them. */
static bool note_line(parser *reader, code_unit *unit, const cost_node *line) {
    if (unit->line_count == MG_OFFSET_ENTRY) /* no function has more */
        return true;
    dictionary *seen = &reader->lines_seen;
    size_t known = seen->count;
    key_text(seen, unit->name);
    key_number(seen, line->distance);
    uint32_t number = dictionary_add_key(seen);
    if (number != known)
        return number != MG_NONE;
    size_t count = unit->line_count;
    if ((count & (count - 1)) == 0) { /* the array doubles whenever it is full */
        uint16_t *grown = arena_new(&reader->baseline->pool, uint16_t, count ? 2 * count : 1);
        if (!grown)
            return false;
        if (count)
            memcpy(grown, unit->hashes, count * sizeof *grown);
        unit->hashes = grown;
    }
    unit->hashes[unit->line_count++] = line_hash(text_bytes(line->name));
    return true;
}

static bool is_function(const cost_node *node) {
    return node->kind == NODE_FUNCTION || node->kind == NODE_NATIVE;
}

/* `parts` has each earlier node's part, or MG_NONE. */
static bool summarize_node(parser *reader, uint32_t index, uint32_t *parts, mg_error *error) {
    mg_baseline *baseline = reader->baseline;
    baseline_case *open = reader->open;
    const cost_node *node = node_at(open, index);
    bool is_dependency = node->kind == NODE_DEPENDENCY;
    uint32_t part = node->parent == MG_NONE ? MG_NONE : parts[node->parent];
    if (is_dependency ||
        (is_function(node) && (part == MG_NONE || !mg_is_framework_name(node->name)))) {
        part = baseline_part(baseline, open, baseline_unit(baseline, node->name, is_dependency),
                             is_dependency ? MG_NONE : part, error);
        if (part == MG_NONE)
            return false;
    }
    if ((parts[index] = part) == MG_NONE)
        return true;
    code_unit *unit = unit_at(baseline, open->parts[part].unit);
    size_t first = unit->is_dependency ? MG_CATEGORY_DEPENDENCIES : MG_CATEGORY_EXECUTION;
    for (size_t i = first; i < (unit->is_dependency ? first + 1 : MG_CATEGORY_COUNT); i++)
        open->parts[part].amount[i] += node->cost.amount[i];
    return node->kind != NODE_LINE || unit->is_dependency ||
           strcmp(node_at(open, node->parent)->name, unit->name) != 0 ||
           note_line(reader, unit, node) || error_memory(error);
}

bool close_case_1(parser *reader, mg_error *error) {
    baseline_case *open = reader->open;
    if (!open)
        return true;
    if (!costs_equal(&open->total, &reader->nodes_total))
        return error_set(error, MG_ERROR_FORMAT,
                         "the lines of the case %s do not add up to its total", open->name);
    uint32_t *parts = calloc(open->nodes.keys.count + 1, sizeof *parts);
    bool ok = parts || error_memory(error);
    for (uint32_t i = 0; ok && i < open->nodes.keys.count; i++)
        ok = summarize_node(reader, i, parts, error);
    free(parts);
    return ok;
}

/* --- Statements --- */

static bool read_case(parser *reader, mg_error *error) {
    if (!close_case_1(reader, error) || !parser_open_case(reader, reader->line.schedule, error))
        return false;
    reader->open->lacks_outcomes = true;
    reader->price = reader->line.price;
    reader->nodes_total = (mg_cost){0};
    reader->last_node = MG_NONE;
    reader->last_depth = 0;
    return true;
}

static bool read_node(parser *reader, node_kind kind, mg_error *error) {
    const statement *line = &reader->line;
    cost_node node = {reader->last_node, kind, line->name, (uint32_t)line->distance,
                      .cost = cost_at_price(line->amount, reader->price)};
    if (!reader->open || line->depth == 0 || line->depth > reader->last_depth + 1)
        return error_set(error, MG_ERROR_FORMAT, "it is wrongly indented");
    for (size_t depth = reader->last_depth; depth >= line->depth; depth--)
        node.parent = node_at(reader->open, node.parent)->parent;
    if (is_line(kind) &&
        (node.parent == MG_NONE || node_at(reader->open, node.parent)->kind != NODE_FUNCTION))
        return error_set(error, MG_ERROR_FORMAT, "a line belongs in a function");
    if (++reader->node_count > BASELINE_MAX_NODES)
        return error_set(error, MG_ERROR_LIMIT, "more than %d lines", BASELINE_MAX_NODES);
    reader->last_depth = line->depth;
    if ((reader->last_node = cost_tree_add(reader->baseline, reader->open, &node)) == MG_NONE)
        return error_memory(error);
    mg_cost_add(&reader->nodes_total, &node.cost);
    return cost_is_in_range(&reader->nodes_total) ||
           error_set(error, MG_ERROR_LIMIT, "a total reaches 2^60");
}

bool read_format_1(parser *reader, mg_error *error) {
    if (is_word(reader->line.word, "case"))
        return parser_read_name_and_figures(reader, error) && read_case(reader, error);
    for (node_kind kind = 0; kind < NODE_KIND_COUNT; kind++)
        if (is_word(reader->line.word, NODE_KINDS[kind]))
            return parser_read_name_and_figures(reader, error) && read_node(reader, kind, error);
    return parser_refuse_word(reader, error);
}
