/* Lines are paired function by function. First come those with equal text. The rest form runs
 * between those, and two runs that follow the same line are taken for an edit: if they cost the
 * same they are one unchanged line, and otherwise their lines pair up by cost, then in order. Where
 * lines were also added or removed, order says nothing, and only lines that look alike pair up. */
#include "profiler/compare/pairing.h"

#include <movegas/query.h>

enum {
    MOST_COMPARED = 100, /* lines of a run that are searched for an equal cost */
};

/* A line of a function on one side, over all the paths and cases that reach it. */
typedef struct line_record {
    const char *function;
    const cost_node *node;
    int side;
    mg_cost cost;
    uint32_t number; /* shared by the lines that are paired */
    bool is_paired;
} line_record;

typedef struct line_run {
    line_record **lines[SIDE_COUNT];
    size_t count[SIDE_COUNT];
} line_run;

typedef struct pairer {
    keyed_list lines;
    arena pool;
    bool failed;
} pairer;

static void *item_for(pairer *work, keyed_list *list, size_t size, bool *is_new) {
    void *item = keyed_item(list, size, is_new);
    work->failed |= !item;
    return item;
}

static line_record *record_of(pairer *work, int which, const baseline_case *tree,
                              const cost_node *node) {
    const char *function = node_at(tree, node->parent)->name;
    key_number(&work->lines.keys,
               (uint64_t)node->distance << 32 | (uint32_t)which << 8 | node->kind);
    key_text(&work->lines.keys, function);
    key_text(&work->lines.keys, node->name);
    bool is_new;
    line_record *line = item_for(work, &work->lines, sizeof *line, &is_new);
    if (line && is_new)
        *line = (line_record){function, node, which, .number = (uint32_t)work->lines.keys.count};
    return line;
}

static void gather_lines(pairer *work, int which, const baseline_case *tree) {
    for (size_t i = 0; i < tree->nodes.keys.count; i++) {
        const cost_node *node = node_at(tree, i);
        line_record *line = is_line(node->kind) ? record_of(work, which, tree, node) : NULL;
        if (line)
            mg_cost_add(&line->cost, &node->cost);
    }
}

static int compare_lines(const void *first, const void *second) {
    const line_record *a = *(line_record *const *)first;
    const line_record *b = *(line_record *const *)second;
    int order = COMPARE(a->side, b->side);
    order = order ? order : strcmp(a->function, b->function);
    order = order ? order : COMPARE(a->node->distance, b->node->distance);
    order = order ? order : strcmp(a->node->name, b->node->name);
    return order ? order : COMPARE(a->node->kind, b->node->kind);
}

static void pair(line_record *before, line_record *after) {
    after->number = before->number;
    before->is_paired = after->is_paired = true;
}

/* The Nth line with some text pairs with the other side's Nth. */
static void pair_by_text(pairer *work, line_record **lines, size_t count) {
    keyed_list counts = {0};
    keyed_list waiting = {0};
    bool is_new;
    for (size_t i = 0; i < count; i++) {
        key_text(&counts.keys, lines[i]->function);
        key_text(&counts.keys, lines[i]->node->name);
        uint32_t *seen = item_for(work, &counts, SIDE_COUNT * sizeof *seen, &is_new);
        if (!seen)
            break;
        key_number(&waiting.keys, (uint64_t)(seen - (uint32_t *)counts.items));
        key_number(&waiting.keys, seen[lines[i]->side]++);
        line_record **first = (line_record **)item_for(work, &waiting, sizeof *first, &is_new);
        if (first && is_new)
            *first = lines[i];
        else if (first)
            pair(*first, lines[i]);
    }
    keyed_list_free(&counts);
    keyed_list_free(&waiting);
}

static bool is_open(const line_record *line) {
    return !line->is_paired && line->node->kind == NODE_LINE;
}

static size_t count_open(const line_run *run, int which) {
    size_t count = 0;
    for (size_t i = 0; i < run->count[which]; i++)
        count += is_open(run->lines[which][i]);
    return count;
}

/* Whether what two lines share at their starts and ends is at least half of the shorter. */
static bool are_alike(const char *a, const char *b) {
    size_t a_size = strlen(a);
    size_t b_size = strlen(b);
    size_t shorter = a_size < b_size ? a_size : b_size;
    size_t start = 0;
    size_t end = 0;
    while (start < shorter && a[start] == b[start])
        start++;
    while (start + end < shorter && a[a_size - 1 - end] == b[b_size - 1 - end])
        end++;
    return 2 * (start + end) >= shorter;
}

static void pair_alike(const line_run *run) {
    line_record **before = run->lines[BEFORE];
    line_record **after = run->lines[AFTER];
    for (size_t i = 0; i < run->count[BEFORE] && i < MOST_COMPARED; i++)
        for (size_t j = 0; j < run->count[AFTER] && j < MOST_COMPARED && is_open(before[i]); j++)
            if (is_open(after[j]) && are_alike(before[i]->node->name, after[j]->node->name))
                pair(before[i], after[j]);
}

/* Both sides have as many open lines. */
static void pair_in_order(const line_run *run) {
    line_record **after = run->lines[AFTER];
    for (size_t i = 0; i < run->count[BEFORE]; i++) {
        if (!is_open(run->lines[BEFORE][i]))
            continue;
        while (!is_open(*after))
            after++;
        pair(run->lines[BEFORE][i], *after);
    }
}

static void pair_run(const line_run *run) {
    line_record **before = run->lines[BEFORE];
    line_record **after = run->lines[AFTER];
    if (!before || !after)
        return;
    mg_cost sums[SIDE_COUNT] = {0};
    for (int which = 0; which < SIDE_COUNT; which++)
        for (size_t i = 0; i < run->count[which]; i++)
            mg_cost_add(&sums[which], &run->lines[which][i]->cost);
    if (costs_equal(&sums[BEFORE], &sums[AFTER]) && run->count[BEFORE] != run->count[AFTER]) {
        for (int which = 0; which < SIDE_COUNT; which++)
            for (size_t i = 0; i < run->count[which]; i++)
                run->lines[which][i]->number = before[0]->number;
        return;
    }
    for (size_t i = 0; i < run->count[BEFORE] && i < MOST_COMPARED; i++)
        for (size_t j = 0; j < run->count[AFTER] && j < MOST_COMPARED && !before[i]->is_paired; j++)
            if (!after[j]->is_paired && costs_equal(&before[i]->cost, &after[j]->cost))
                pair(before[i], after[j]);
    if (count_open(run, BEFORE) != count_open(run, AFTER))
        pair_alike(run);
    if (count_open(run, BEFORE) == count_open(run, AFTER))
        pair_in_order(run);
}

static void pair_edits(pairer *work, line_record **lines, size_t count) {
    keyed_list runs = {0};
    uint32_t anchor = 0;
    for (size_t i = 0; i < count; i++) {
        line_record *line = lines[i];
        if (i && (line->side != lines[i - 1]->side ||
                  strcmp(line->function, lines[i - 1]->function) != 0))
            anchor = 0;
        if (line->is_paired) {
            anchor = line->number;
            continue;
        }
        key_text(&runs.keys, line->function);
        key_number(&runs.keys, anchor);
        bool is_new;
        line_run *run = item_for(work, &runs, sizeof *run, &is_new);
        if (run && run->count[line->side]++ == 0)
            run->lines[line->side] = &lines[i];
    }
    for (size_t i = 0; i < runs.keys.count && !work->failed; i++)
        pair_run((const line_run *)runs.items + i);
    keyed_list_free(&runs);
}

static void pair_lines(pairer *work) {
    size_t count = work->lines.keys.count;
    line_record **lines = arena_new(&work->pool, line_record *, count);
    if (!lines || work->failed) {
        work->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++)
        lines[i] = (line_record *)work->lines.items + i;
    sort_items((void *)lines, count, sizeof *lines, compare_lines);
    pair_by_text(work, lines, count);
    pair_edits(work, lines, count);
}

static void overlay(pairer *work, int which, const baseline_case *tree, keyed_list *nodes) {
    uint32_t *paired = arena_new(&work->pool, uint32_t, tree->nodes.keys.count);
    const uint32_t *answering = answering_lines(tree, &work->pool);
    work->failed |= !paired || !answering;
    for (size_t i = 0; paired && answering && i < tree->nodes.keys.count && !work->failed; i++) {
        const cost_node *node = node_at(tree, i);
        const line_record *line = is_line(node->kind) ? record_of(work, which, tree, node) : NULL;
        uint32_t parent = node->parent == MG_NONE ? MG_NONE : paired[node->parent];
        key_number(&nodes->keys, (uint64_t)parent << 32 | (line ? line->number : 0));
        if (!line) {
            key_number(&nodes->keys, node->kind);
            key_text(&nodes->keys, node->name);
        }
        bool is_new;
        paired_node *both = item_for(work, nodes, sizeof *both, &is_new);
        if (!both)
            return;
        paired[i] = (uint32_t)(both - (paired_node *)nodes->items);
        if (!both->is_on[which])
            both->shown = node;
        if (which == BEFORE && !both->earlier)
            both->earlier = node;
        both->parent = parent;
        both->line_number = line ? line->number : 0;
        both->answering_line = answering[i] == MG_NONE ? MG_NONE : paired[answering[i]];
        both->is_on[which] = true;
        mg_cost_add(&both->cost[which], &node->cost);
    }
}

bool pair_sides(const side sides[SIDE_COUNT], keyed_list *nodes) {
    pairer work = {0};
    for (int which = 0; which < SIDE_COUNT; which++)
        for (size_t i = 0; i < sides[which].count; i++)
            gather_lines(&work, which, &sides[which].cases[i]);
    pair_lines(&work);
    for (int which = 0; which < SIDE_COUNT; which++)
        for (size_t i = 0; i < sides[which].count && !work.failed; i++)
            overlay(&work, which, &sides[which].cases[i], nodes);
    keyed_list_free(&work.lines);
    arena_free(&work.pool);
    return !work.failed;
}

const cost_node *paired_function(const paired_node *nodes, uint32_t index) {
    for (; index != MG_NONE; index = nodes[index].parent)
        if (nodes[index].shown->kind == NODE_FUNCTION || nodes[index].shown->kind == NODE_NATIVE)
            return nodes[index].shown;
    return NULL;
}
