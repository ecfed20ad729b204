/* The inside of an mg_baseline. Each case is a cost tree: a tree in which functions hold lines, and
 * lines hold the functions they call and the charges they cause. Nothing in it tells where the code
 * lies, so that two builds can be compared. */
#ifndef MOVEGAS_PROFILER_COMPARE_COST_TREE_H
#define MOVEGAS_PROFILER_COMPARE_COST_TREE_H

#include "profiler/log/log.h"

#include <movegas/baseline.h>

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

enum {
    FINGERPRINT_SIZE = 17, /* 16 hex digits and a terminator */
    BASELINE_MAX_SIZE = 64 << 20,
};

/* How the file starts; its version follows. */
#define BASELINE_MARK "movegas baseline "

/* The fingerprint of a case whose logs had several schedules. */
#define MIXED_SCHEDULES "mixed"

typedef struct cost_tree {
    const char *name;
    char schedule[FINGERPRINT_SIZE]; /* "" until it has one */
    uint64_t transactions;
    mg_cost total;
    keyed_list nodes;
} cost_tree;

struct mg_baseline {
    keyed_list cases;
    arena pool;
};

static inline cost_tree *cost_tree_at(const mg_baseline *baseline, size_t index) {
    return (cost_tree *)baseline->cases.items + index;
}

static inline cost_node *node_at(const cost_tree *tree, size_t index) {
    return (cost_node *)tree->nodes.items + index;
}

/* These find or add, and give NULL or MG_NONE if memory runs out. */
cost_tree *baseline_case(mg_baseline *baseline, const char *name, bool *is_new);
uint32_t cost_tree_add(mg_baseline *baseline, cost_tree *tree, const cost_node *node);

/* NULL if there is none. */
const cost_tree *baseline_find(const mg_baseline *baseline, const char *name);
/* The names of the cases of both, sorted, each once; `b` may be NULL. NULL if memory runs out. */
const char **case_names(const mg_baseline *a, const mg_baseline *b, arena *pool, size_t *count);

/* The line that answers for a node's cost: the nearest at or above it that lies outside the
 * framework, else the nearest at all; or MG_NONE. One for each node, or NULL if memory runs out. */
const uint32_t *answering_lines(const cost_tree *tree, arena *pool);

/* See mg_change. NULL if memory runs out. */
const char *node_place(const cost_node *line, arena *pool);

#endif
