/* Lays the cost trees of two sides over each other. */
#ifndef MOVEGAS_PROFILER_COMPARE_PAIRING_H
#define MOVEGAS_PROFILER_COMPARE_PAIRING_H

#include "profiler/compare/cost_tree.h"

enum {
    BEFORE,
    AFTER,
    SIDE_COUNT,
};

/* Some of a baseline's cases, which lie in a row. */
typedef struct side {
    const baseline_case *cases;
    size_t count;
} side;

/* A node of the common tree. */
typedef struct paired_node {
    uint32_t parent;
    const cost_node *shown;   /* the later side's, if it has one */
    const cost_node *earlier; /* the earlier side's, or NULL */
    uint32_t line_number;     /* a line's: the same wherever its function is called from */
    uint32_t answering_line;  /* the node of the line that answers for it, or MG_NONE */
    mg_cost cost[SIDE_COUNT];
    bool is_on[SIDE_COUNT];
} paired_node;

/* Fills an empty list with paired_node, parents first. False if memory runs out. */
bool pair_sides(const side sides[SIDE_COUNT], keyed_list *nodes);

/* The function that a node is, or lies in; NULL outside any. */
const cost_node *paired_function(const paired_node *nodes, uint32_t index);

#endif
