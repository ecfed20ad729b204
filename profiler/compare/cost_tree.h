/* A case's cost tree, in which functions hold lines, and lines hold the functions they call and the
 * charges they cause. Nothing in it tells where the code lies, so two builds can be compared. */
#ifndef MOVEGAS_PROFILER_COMPARE_COST_TREE_H
#define MOVEGAS_PROFILER_COMPARE_COST_TREE_H

#include "profiler/compare/baseline.h"

typedef enum node_kind {
    NODE_FUNCTION,
    NODE_NATIVE,
    NODE_LINE,   /* its name is its text; its parent is a function */
    NODE_OPCODE, /* stands for a line in a user's function without source */
    NODE_INTRINSIC,
    NODE_DEPENDENCY,
    NODE_TRANSACTION,
    NODE_LOAD, /* this and the rest are about keys */
    NODE_EVENT,
    NODE_CREATE,
    NODE_MODIFY,
    NODE_DELETE,
    NODE_KIND_COUNT,
} node_kind;

extern const char *const NODE_KINDS[NODE_KIND_COUNT];

static inline bool is_line(node_kind kind) {
    return kind == NODE_LINE || kind == NODE_OPCODE;
}

typedef struct cost_node {
    uint32_t parent; /* before it; or MG_NONE */
    node_kind kind;
    const char *name;
    uint32_t distance; /* of a line from its function's first */
    const char *place; /* of a line, "shop.move:12"; NULL if it came from a baseline's file */
    mg_cost cost;      /* its own */
} cost_node;

static inline cost_node *node_at(const baseline_case *tree, size_t index) {
    return (cost_node *)tree->nodes.items + index;
}

/* Finds or adds the node, adds its cost, and gives its index; or MG_NONE if memory runs out. */
uint32_t cost_tree_add(mg_baseline *baseline, baseline_case *tree, const cost_node *node);

/* Copies cases with their summaries in the place of their trees: a node for each part, and nodes
 * for the rest. The copies lie in `pool`, and are only to be read. NULL if memory runs out. */
baseline_case *summaries_as_trees(const mg_baseline *baseline, const baseline_case *cases,
                                  size_t count, arena *pool);

/* The line that answers for a node's cost: the nearest at or above it that lies outside the
 * framework, else the nearest at all; or MG_NONE. One for each node, or NULL if memory runs out. */
const uint32_t *answering_lines(const baseline_case *tree, arena *pool);

#define NO_PLACE ((mg_source_place){"", "", 0, 0})

/* Where a line of a function lies in a baseline's sources. With `line` NULL it is the function. */
mg_source_place node_source(const mg_baseline *baseline, const char *function,
                            const cost_node *line);
/* The top of the file that any of the module's functions lies in. */
mg_source_place module_source(const mg_baseline *baseline, const char *name);

/* See mg_change. NULL if memory runs out. */
const char *node_place(const cost_node *line, arena *pool);

#endif
