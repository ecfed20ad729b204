/* Finds what moved most in a case. Two cost trees give the very line. With a summary on either side
 * the function is still exact, and its line is the costliest of those whose text is new. */
#include "profiler/compare/blame.h"

#include "profiler/compare/limit.h"
#include "profiler/compare/pairing.h"

#include <movegas/query.h>

#include <inttypes.h>

static const char *keep_text(buffer *text, arena *pool) {
    const char *kept = text->failed ? NULL : arena_text(pool, text->data, text->size);
    buffer_free(text);
    return kept;
}

/* --- Between two trees --- */

static const char *path_text(const paired_node *nodes, uint32_t index, arena *pool) {
    size_t depth = 0;
    for (uint32_t at = index; at != MG_NONE; at = nodes[at].parent)
        depth++;
    const cost_node **path = arena_new(pool, const cost_node *, depth);
    if (!path)
        return NULL;
    for (size_t i = depth; i-- > 0; index = nodes[index].parent)
        path[i] = nodes[index].shown;
    buffer out = {0};
    for (size_t i = 0; i < depth; i++) {
        if (is_line(path[i]->kind))
            continue;
        buffer_text(&out, out.size ? " > " : "");
        if (path[i]->kind > NODE_NATIVE && strcmp(NODE_KINDS[path[i]->kind], path[i]->name) != 0)
            buffer_format(&out, "%s ", NODE_KINDS[path[i]->kind]);
        buffer_text(&out, path[i]->name);
    }
    return keep_text(&out, pool);
}

/* The node that moved furthest the way that the whole case did. */
static uint32_t furthest_node(const keyed_list *list, const mg_limit *breach, int way) {
    const paired_node *nodes = list->items;
    uint32_t found = 0;
    mg_money furthest = {0};
    for (uint32_t i = 0; i < list->keys.count; i++) {
        mg_money moved = limit_movement(breach, &nodes[i].cost[BEFORE], &nodes[i].cost[AFTER]);
        if (i == 0 || mg_money_compare(moved, furthest) * way > 0) {
            found = i;
            furthest = moved;
        }
    }
    return found;
}

static bool blame_node(const case_pair *pair, const paired_node *nodes, uint32_t index,
                       culprit *found, arena *pool) {
    uint32_t line = nodes[index].answering_line;
    const cost_node *function = paired_function(nodes, line == MG_NONE ? index : line);
    found->call_path = path_text(nodes, index, pool);
    if (nodes[index].shown->kind == NODE_DEPENDENCY) {
        found->kind = CULPRIT_DEPENDENCY;
        found->name = nodes[index].shown->name;
    } else if (function) {
        const cost_node *shown = line == MG_NONE ? NULL : nodes[line].shown;
        found->kind = CULPRIT_FUNCTION;
        found->name = function->name;
        found->source = node_source(pair->new_baseline, function->name,
                                    shown && nodes[line].is_on[AFTER] ? shown : NULL);
        found->place = shown ? node_place(shown, pool) : "";
        found->text = shown ? shown->name : "";
    }
    return found->call_path && found->place;
}

/* --- Between two summaries --- */

static const char *chain_of_callers(const case_pair *pair, uint32_t part, arena *pool) {
    const case_part *parts = pair->after->parts;
    size_t depth = 0;
    for (uint32_t at = part; at != MG_NONE; at = parts[at].caller)
        depth++;
    const char **names = arena_new(pool, const char *, depth);
    if (!names)
        return NULL;
    for (size_t i = depth; i-- > 0; part = parts[part].caller)
        names[i] = unit_at(pair->new_baseline, parts[part].unit)->name;
    buffer out = {0};
    for (size_t i = 0; i < depth; i++)
        buffer_format(&out, "%s%s", i ? " > " : "", names[i]);
    return keep_text(&out, pool);
}

static bool has_figure(const mg_limit *breach, const code_line *line) {
    return mg_money_compare(limit_figure(breach, &line->cost), (mg_money){0}) != 0;
}

/* The costliest of a function's new lines that ran; or NULL. `breach` may be NULL for any cost. */
static const code_line *costliest_new_line(const mg_baseline *old_baseline, const code_unit *now,
                                           const mg_limit *breach) {
    const code_unit *old = baseline_find_unit(old_baseline, now->name, false);
    const code_line *found = NULL;
    for (size_t i = 0; now->file && old && old->line_count && i < now->line_count; i++) {
        const code_line *line = &now->lines[i];
        if ((breach ? has_figure(breach, line) : line->cost.gas > 0) && line_is_new(old, now, i) &&
            (!found || (breach ? limit_movement(breach, &found->cost, &line->cost).octas > 0
                               : line->cost.gas > found->cost.gas)))
            found = line;
    }
    return found;
}

/* The line that has all of a function's figure; or NULL. */
static const code_line *only_line(const code_unit *unit, const mg_limit *breach) {
    const code_line *found = NULL;
    for (size_t i = 0; unit->file && i < unit->line_count; i++) {
        if (has_figure(breach, &unit->lines[i]) && found)
            return NULL;
        found = has_figure(breach, &unit->lines[i]) ? &unit->lines[i] : found;
    }
    return found;
}

/* A function that was not edited may grow by an edit of one that calls it. */
static bool blame_line(const case_pair *pair, uint32_t part, const mg_limit *breach, culprit *found,
                       arena *pool) {
    const case_part *parts = pair->after->parts;
    const code_unit *unit = unit_at(pair->new_baseline, parts[part].unit);
    const code_line *line = costliest_new_line(pair->old_baseline, unit, breach);
    line = line ? line : costliest_new_line(pair->old_baseline, unit, NULL);
    while (!line && (part = parts[part].caller) != MG_NONE) {
        const code_unit *caller = unit_at(pair->new_baseline, parts[part].unit);
        if ((line = costliest_new_line(pair->old_baseline, caller, NULL))) {
            unit = caller;
            found->edited_caller = caller->name;
        }
    }
    if (!line && !(line = only_line(unit, breach)))
        return true;
    found->source =
        (mg_source_place){unit->place.package, unit->place.path, line->number, line->column};
    found->text = line->text;
    found->place = arena_format(pool, "%s:%" PRIu32, unit->file, line->number);
    return found->place != NULL;
}

static bool blame_part(const case_pair *pair, const mg_limit *breach, culprit *found, arena *pool) {
    for (uint32_t i = 0; i < pair->after->part_count; i++) {
        const code_unit *unit = unit_at(pair->new_baseline, pair->after->parts[i].unit);
        if (!unit->is_dependency && strcmp(unit->name, found->name) == 0)
            return (found->call_path = chain_of_callers(pair, i, pool)) &&
                   blame_line(pair, i, breach, found, pool);
    }
    return true;
}

/* --- Either --- */

bool find_culprit(const case_pair *pair, const mg_limit *breach, int way, culprit *found,
                  arena *pool) {
    *found = (culprit){CULPRIT_TRANSACTION, "", "transaction", "", "", .source = NO_PLACE};
    bool by_summary = pair->before->lacks_tree || pair->after->lacks_tree;
    arena scratch = {0};
    side sides[SIDE_COUNT] = {{pair->before, 1}, {pair->after, 1}};
    if (by_summary) {
        sides[BEFORE].cases = summaries_as_trees(pair->old_baseline, pair->before, 1, &scratch);
        sides[AFTER].cases = summaries_as_trees(pair->new_baseline, pair->after, 1, &scratch);
    }
    keyed_list nodes = {0};
    bool ok = sides[BEFORE].cases && sides[AFTER].cases && pair_sides(sides, &nodes) &&
              (!nodes.items ||
               blame_node(pair, nodes.items, furthest_node(&nodes, breach, way), found, pool));
    keyed_list_free(&nodes);
    arena_free(&scratch);
    if (found->kind == CULPRIT_DEPENDENCY)
        found->source = module_source(pair->new_baseline, found->name);
    return ok && (!by_summary || found->kind != CULPRIT_FUNCTION ||
                  blame_part(pair, breach, found, pool));
}

source_change case_source_change(const case_pair *pair) {
    source_change change = SOURCE_UNKNOWN;
    for (size_t i = 0; i < pair->after->part_count; i++) {
        const code_unit *now = unit_at(pair->new_baseline, pair->after->parts[i].unit);
        const code_unit *old = baseline_find_unit(pair->old_baseline, now->name, false);
        if (!now->file || !old || !old->line_count)
            continue;
        if (costliest_new_line(pair->old_baseline, now, NULL))
            return SOURCE_EDITED;
        change = SOURCE_SAME;
    }
    return change;
}
