/* The tables and the call tree of a comparison. */
#include "profiler/compare/pairing.h"

#include <movegas/diff.h>
#include <movegas/query.h>

#include <stdlib.h>

typedef struct old_line {
    const char *place, *text;
} old_line;

typedef struct diff_store {
    mg_diff diff;
    mg_source_place *function_places, *line_places; /* for each row of those tables */
    old_line *old_lines;                            /* for each row of `lines` */
    arena pool;
} diff_store;

/* A row while its table is being made. */
typedef struct placed_row {
    mg_change change;         /* first, so that a pointer to it is one to the whole */
    const cost_node *line;    /* on the later side; or NULL */
    const cost_node *earlier; /* the same line on the earlier side; or NULL */
} placed_row;

typedef struct differ {
    diff_store *store;
    const mg_baseline *after;
    const paired_node *nodes;
    size_t node_count;
    bool failed;
} differ;

static const char *keep(differ *work, const char *text) {
    const char *copy = arena_string(&work->store->pool, text);
    work->failed |= !copy;
    return copy ? copy : "";
}

/* The row of the key that has been begun in `rows`, and that ends with this kind and name. */
static mg_change *row_for(differ *work, keyed_list *rows, const char *kind, const char *name) {
    key_text(&rows->keys, kind);
    key_text(&rows->keys, name);
    bool is_new;
    mg_change *row = keyed_item(rows, sizeof(placed_row), &is_new);
    work->failed |= !row;
    if (row && is_new)
        *row = (mg_change){keep(work, name), kind, "", "", .is_added = true, .is_removed = true};
    return row;
}

static void add_to_row(mg_change *row, const paired_node *node) {
    if (!row)
        return;
    mg_cost_add(&row->before, &node->cost[BEFORE]);
    mg_cost_add(&row->after, &node->cost[AFTER]);
    row->is_added &= !node->is_on[BEFORE];
    row->is_removed &= !node->is_on[AFTER];
}

static mg_money change_size(const mg_change *row) {
    return money_size(mg_money_subtract(row->after.net, row->before.net));
}

static int compare_changes(const void *first, const void *second) {
    const mg_change *a = first;
    const mg_change *b = second;
    int order = mg_money_compare(change_size(b), change_size(a));
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->kind, b->kind);
    order = order ? order : strcmp(a->place, b->place);
    order = order ? order : strcmp(a->text, b->text);
    return order ? order : COMPARE(a->after.gas, b->after.gas);
}

static mg_source_place place_of_row(differ *work, const placed_row *row) {
    mg_source_place place = strcmp(row->change.kind, NODE_KINDS[NODE_DEPENDENCY]) == 0
                                ? module_source(work->after, row->change.name)
                                : node_source(work->after, row->change.name, row->line);
    place.package = keep(work, place.package);
    place.path = keep(work, place.path);
    return place;
}

static old_line *keep_old_lines(differ *work, const placed_row *rows, size_t count) {
    old_line *kept = arena_new(&work->store->pool, old_line, count);
    work->failed |= !kept;
    for (size_t i = 0; kept && i < count; i++) {
        const cost_node *line = rows[i].earlier;
        kept[i].place = line ? node_place(line, &work->store->pool) : "";
        kept[i].text = line ? keep(work, line->name) : "";
        work->failed |= !kept[i].place;
    }
    return kept;
}

/* Keeps the rows that changed, and frees the list. `places` may be NULL. */
static mg_changes close_rows(differ *work, keyed_list *rows, mg_source_place **places) {
    placed_row *all = rows->items;
    size_t count = 0;
    for (size_t i = 0; i < rows->keys.count; i++)
        if (!costs_equal(&all[i].change.before, &all[i].change.after))
            all[count++] = all[i];
    sort_items(all, count, sizeof *all, compare_changes);
    mg_change *kept = arena_new(&work->store->pool, mg_change, count);
    if (places)
        *places = arena_new(&work->store->pool, mg_source_place, count);
    work->failed |= !kept || (places && !*places);
    for (size_t i = 0; kept && i < count; i++) {
        kept[i] = all[i].change;
        if (places && *places)
            (*places)[i] = place_of_row(work, &all[i]);
    }
    if (places == &work->store->line_places)
        work->store->old_lines = keep_old_lines(work, all, count);
    keyed_list_free(rows);
    return (mg_changes){kept, count};
}

/* A charge outside any function stands for itself. */
static mg_change *function_row(differ *work, keyed_list *rows, uint32_t index) {
    const cost_node *function = paired_function(work->nodes, index);
    const cost_node *named = function ? function : work->nodes[index].shown;
    return row_for(work, rows, NODE_KINDS[named->kind], named->name);
}

static mg_change *line_row(differ *work, keyed_list *rows, uint32_t index) {
    uint32_t answering = work->nodes[index].answering_line;
    key_number(&rows->keys, answering == MG_NONE ? 0 : work->nodes[answering].line_number);
    if (answering == MG_NONE)
        return function_row(work, rows, index);
    const paired_node *line = &work->nodes[answering];
    mg_change *row =
        row_for(work, rows, NODE_KINDS[NODE_LINE], work->nodes[line->parent].shown->name);
    if (row && row->is_removed && index == answering) { /* no later side has named it yet */
        const char *place = node_place(line->shown, &work->store->pool);
        work->failed |= !place;
        row->place = place ? place : "";
        row->kind = NODE_KINDS[line->shown->kind];
        row->text = keep(work, line->shown->name);
        ((placed_row *)row)->line = line->is_on[AFTER] ? line->shown : NULL;
    }
    if (row && !((placed_row *)row)->earlier)
        ((placed_row *)row)->earlier = line->earlier;
    return row;
}

static void tabulate_nodes(differ *work) {
    keyed_list functions = {0};
    keyed_list lines = {0};
    keyed_list keys = {0};
    for (uint32_t i = 0; i < work->node_count; i++) {
        const paired_node *node = &work->nodes[i];
        add_to_row(function_row(work, &functions, i), node);
        add_to_row(line_row(work, &lines, i), node);
        if (node->shown->kind >= NODE_LOAD)
            add_to_row(row_for(work, &keys, NODE_KINDS[node->shown->kind], node->shown->name),
                       node);
    }
    work->store->diff.functions = close_rows(work, &functions, &work->store->function_places);
    work->store->diff.lines = close_rows(work, &lines, &work->store->line_places);
    work->store->diff.keys = close_rows(work, &keys, NULL);
}

static mg_cost part_of(const mg_cost *cost, mg_category category) {
    mg_cost part = {0};
    part.amount[category] = cost->amount[category];
    part.gas = category < MG_CATEGORY_STORAGE_FEE ? cost->amount[category] : 0;
    part.net = money_share(cost_gas_worth(cost), part.gas, cost->gas);
    cost_add_storage_to_net(&part);
    return part;
}

static void tabulate_cases(differ *work, const side sides[SIDE_COUNT]) {
    mg_diff *diff = &work->store->diff;
    keyed_list cases = {0};
    keyed_list categories = {0};
    const char *schedule = NULL;
    for (int which = 0; which < SIDE_COUNT; which++) {
        for (size_t i = 0; i < sides[which].count; i++) {
            const baseline_case *tree = &sides[which].cases[i];
            paired_node whole = {0};
            whole.is_on[which] = true;
            whole.cost[which] = tree->total;
            add_to_row(row_for(work, &cases, "case", tree->name), &whole);
            for (mg_category category = 0; category < MG_CATEGORY_COUNT; category++) {
                whole.cost[which] = part_of(&tree->total, category);
                whole.is_on[BEFORE] = whole.is_on[AFTER] = true;
                add_to_row(row_for(work, &categories, "category", mg_category_name(category)),
                           &whole);
            }
            mg_cost_add(which == BEFORE ? &diff->before : &diff->after, &tree->total);
            *(which == BEFORE ? &diff->transactions_before : &diff->transactions_after) +=
                tree->transactions;
            diff->schedules_differ |= schedule && strcmp(schedule, tree->schedule) != 0;
            schedule = tree->schedule;
            if (!tree->lacks_outcomes)
                *(which == BEFORE ? &diff->failures_before : &diff->failures_after) +=
                    tree->failures;
            diff->lacks_outcomes |= tree->lacks_outcomes;
        }
    }
    diff->cases = close_rows(work, &cases, NULL);
    diff->categories = close_rows(work, &categories, NULL);
}

/* The common tree without its lines, whose costs go to their functions. */
static void build_frames(differ *work) {
    keyed_list frames = {0};
    uint32_t *frame_of = calloc(work->node_count + 1, sizeof *frame_of);
    work->failed |= !frame_of;
    for (uint32_t i = 0; frame_of && i < work->node_count && !work->failed; i++) {
        const paired_node *node = &work->nodes[i];
        frame_of[i] = node->parent == MG_NONE ? MG_NONE : frame_of[node->parent];
        if (!is_line(node->shown->kind)) {
            key_number(&frames.keys, (uint64_t)frame_of[i] << 32 | node->shown->kind);
            key_text(&frames.keys, node->shown->name);
            bool is_new;
            mg_diff_node *frame = keyed_item(&frames, sizeof *frame, &is_new);
            if (!frame) {
                work->failed = true;
                break;
            }
            if (is_new)
                *frame = (mg_diff_node){frame_of[i], keep(work, node->shown->name),
                                        .kind = NODE_KINDS[node->shown->kind]};
            frame_of[i] = (uint32_t)(frame - (mg_diff_node *)frames.items);
        }
        mg_diff_node *frame = (mg_diff_node *)frames.items + frame_of[i];
        mg_cost_add(&frame->before_self, &node->cost[BEFORE]);
        mg_cost_add(&frame->after_self, &node->cost[AFTER]);
    }
    mg_diff *diff = &work->store->diff;
    diff->node_count = frames.keys.count;
    diff->nodes =
        arena_copy(&work->store->pool, frames.items, diff->node_count * sizeof(mg_diff_node));
    work->failed |= !diff->nodes;
    free(frame_of);
    keyed_list_free(&frames);
}

static side side_of(const mg_baseline *baseline, const char *name) {
    if (!name)
        return (side){baseline->cases.items, baseline->cases.keys.count};
    const baseline_case *tree = baseline_find(baseline, name);
    return (side){tree, tree != NULL};
}

static bool lacks_trees(const side sides[SIDE_COUNT]) {
    for (int which = 0; which < SIDE_COUNT; which++)
        for (size_t i = 0; i < sides[which].count; i++)
            if (sides[which].cases[i].lacks_tree)
                return true;
    return false;
}

static bool use_summaries(side *one, const mg_baseline *baseline, arena *pool) {
    one->cases = summaries_as_trees(baseline, one->cases, one->count, pool);
    return one->cases != NULL;
}

mg_diff *mg_diff_baselines(const mg_baseline *before, const mg_baseline *after, const char *name,
                           mg_error *error) {
    side sides[SIDE_COUNT] = {side_of(before, name), side_of(after, name)};
    if (name && !sides[BEFORE].count && !sides[AFTER].count) {
        (void)error_set(error, MG_ERROR_NOT_FOUND, "neither side has a case named %s", name);
        return NULL;
    }
    keyed_list nodes = {0};
    differ work = {.store = calloc(1, sizeof(diff_store)), .after = after};
    arena summaries = {0};
    bool by_summary = lacks_trees(sides);
    bool ok = work.store &&
              (!by_summary || (use_summaries(&sides[BEFORE], before, &summaries) &&
                               use_summaries(&sides[AFTER], after, &summaries))) &&
              pair_sides(sides, &nodes);
    if (ok) {
        work.store->diff.is_by_function = by_summary;
        work.nodes = nodes.items;
        work.node_count = nodes.keys.count;
        tabulate_cases(&work, sides);
        tabulate_nodes(&work);
        build_frames(&work);
    }
    keyed_list_free(&nodes);
    arena_free(&summaries);
    if (ok && !work.failed)
        return &work.store->diff;
    mg_diff_free((mg_diff *)work.store);
    (void)error_memory(error);
    return NULL;
}

mg_diff *mg_diff_logs(const mg_gaslog *before, const mg_gaslog *after, mg_error *error) {
    mg_baseline *first = mg_baseline_new(error);
    mg_baseline *second = mg_baseline_new(error);
    mg_diff *diff = NULL;
    if (first && second && mg_baseline_add(first, NULL, before, error) &&
        mg_baseline_add(second, NULL, after, error))
        diff = mg_diff_baselines(first, second, NULL, error);
    mg_baseline_free(first);
    mg_baseline_free(second);
    return diff;
}

mg_source_place mg_diff_place(const mg_diff *diff, const mg_changes *table, size_t row) {
    const diff_store *store = (const diff_store *)diff;
    if (row >= table->row_count)
        return NO_PLACE;
    if (table->rows == diff->lines.rows)
        return store->line_places[row];
    return table->rows == diff->functions.rows ? store->function_places[row] : NO_PLACE;
}

const char *mg_diff_old_line(const mg_diff *diff, size_t row, const char **place) {
    old_line line = row < diff->lines.row_count ? ((const diff_store *)diff)->old_lines[row]
                                                : (old_line){"", ""};
    *place = line.place;
    return line.text;
}

void mg_diff_free(mg_diff *diff) {
    if (!diff)
        return;
    arena_free(&((diff_store *)diff)->pool);
    free(diff);
}
