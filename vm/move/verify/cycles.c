/* Two things that would have no end: a struct that holds itself, and generic functions that call
 * each other with ever larger types. Each is a cycle through a forbidden arc of a graph. */
#include "vm/move/verify/checker.h"

typedef struct arc {
    uint32_t ends[2];  /* from, to */
    uint32_t next[2];  /* 1 + the next arc that shares that end */
    const char *blame; /* NULL if the arc may lie on a cycle */
} arc;

typedef struct graph {
    mv_checker *c;
    arc *arcs;
    size_t count;
    size_t capacity;
} graph;

typedef struct node {
    uint32_t arcs[2];  /* 1 + the first arc out, and in, that is yet to be followed */
    uint32_t marks[2]; /* 1 + the root from which each search reached it */
} node;

static void add_arc(graph *g, size_t from, size_t to, const char *blame) {
    if (check_room(g->c, g->arcs, g->count, g->capacity))
        g->arcs[g->count++] = (arc){.ends = {(uint32_t)from, (uint32_t)to}, .blame = blame};
}

/* Depth first, along the arcs (`way` 0) or against them (1). Returns how many nodes it finished,
 * and lists them in `finished` if that is not NULL. */
static size_t search(const graph *g, node *nodes, uint32_t root, int way, uint32_t *stack,
                     uint32_t *finished) {
    size_t depth = 0;
    size_t count = 0;
    if (!nodes[root].marks[way]) {
        nodes[root].marks[way] = root + 1;
        stack[depth++] = root;
    }
    while (depth > 0) {
        node *top = &nodes[stack[depth - 1]];
        if (!top->arcs[way]) {
            depth--;
            if (finished)
                finished[count++] = stack[depth];
            continue;
        }
        const arc *taken = &g->arcs[top->arcs[way] - 1];
        top->arcs[way] = taken->next[way];
        uint32_t other = taken->ends[!way];
        if (!nodes[other].marks[way]) {
            nodes[other].marks[way] = root + 1;
            stack[depth++] = other;
        }
    }
    return count;
}

/* Kosaraju's algorithm: an arc is on a cycle if its ends are in one strong component. */
static const char *find_cycle(graph *g, size_t node_count) {
    if (g->count == 0)
        return NULL;
    node *nodes = check_new(g->c, node, node_count);
    uint32_t *stack = check_new(g->c, uint32_t, node_count);
    uint32_t *order = check_new(g->c, uint32_t, node_count);
    if (!nodes || !stack || !order)
        return NULL;
    for (uint32_t i = 0; i < g->count; i++) {
        for (int way = 0; way < 2; way++) {
            g->arcs[i].next[way] = nodes[g->arcs[i].ends[way]].arcs[way];
            nodes[g->arcs[i].ends[way]].arcs[way] = i + 1;
        }
    }
    size_t finished = 0;
    for (uint32_t i = 0; i < node_count; i++)
        finished += search(g, nodes, i, 0, stack, order + finished);
    while (finished > 0)
        search(g, nodes, order[--finished], 1, stack, NULL);
    for (const arc *a = g->arcs; a < g->arcs + g->count; a++)
        if (a->blame && nodes[a->ends[0]].marks[1] == nodes[a->ends[1]].marks[1])
            return a->blame;
    return NULL;
}

static void add_held_structs(graph *g, size_t holder, const mv_token *type) {
    const mv_module *m = g->c->module;
    if (type->kind == MV_STRUCT && m->struct_handles[type->index].definition != MV_NONE)
        add_arc(g, holder, m->struct_handles[type->index].definition, m->structs[holder].name);
    for (size_t i = 0; i < mv_child_count(type); i++)
        add_held_structs(g, holder, &type->arguments[i]);
}

void mv_check_struct_cycles(mv_checker *c) {
    const mv_module *m = c->module;
    graph g = {.c = c};
    for (size_t i = 0; i < m->struct_count; i++)
        for (size_t v = 0; v < m->structs[i].variant_count; v++)
            for (size_t f = 0; f < m->structs[i].variants[v].field_count; f++)
                add_held_structs(&g, i, &m->structs[i].variants[v].fields[f].type);
    const char *name = find_cycle(&g, m->struct_count);
    check_rule(c, !name, MG_STATUS_RECURSIVE_STRUCT_DEFINITION, "struct %s holds itself", name);
}

/* Arcs from each of the caller's type parameters within `type`, whose nodes start at `caller`. */
static void add_flows(graph *g, size_t caller, const mv_token *type, size_t to, const char *blame) {
    if (!check_spend(g->c, 1) || !type->parameter_bound)
        return;
    if (type->kind == MV_PARAMETER)
        add_arc(g, caller + type->index, to, blame);
    for (size_t i = 0; i < mv_child_count(type); i++)
        add_flows(g, caller, &type->arguments[i], to, blame);
}

static void add_calls(graph *g, size_t caller, const size_t *first_nodes) {
    const mv_module *m = g->c->module;
    const mv_function_def *def = &m->functions[caller];
    const mv_instruction *code = mv_checker_allocated(g->c, mv_decode_body(m, caller, &g->c->pool));
    for (size_t i = 0; code && i < def->instruction_count && !g->c->failed; i++) {
        if (code[i].opcode != MG_OP_CALL_GENERIC && code[i].opcode != MG_OP_PACK_CLOSURE_GENERIC)
            continue;
        mv_target target = mv_target_of(m, &code[i]);
        uint16_t callee = m->function_handles[target.index].definition;
        const mv_signature *types = &m->signatures[target.signature];
        for (size_t t = 0; callee != MV_NONE && t < types->count; t++)
            add_flows(g, first_nodes[caller], &types->tokens[t], first_nodes[callee] + t,
                      types->tokens[t].kind == MV_PARAMETER ? NULL : def->name);
    }
}

/* A node is one type parameter of one function. */
void mv_check_instantiation_cycles(mv_checker *c) {
    const mv_module *m = c->module;
    size_t *first_nodes = check_new(c, size_t, m->function_count + 1);
    if (!first_nodes)
        return;
    for (size_t i = 0; i < m->function_count; i++)
        first_nodes[i + 1] =
            first_nodes[i] + m->function_handles[m->functions[i].handle].type_parameter_count;
    graph g = {.c = c};
    for (size_t i = 0; i < m->function_count && !c->failed; i++)
        if (first_nodes[i + 1] > first_nodes[i])
            add_calls(&g, i, first_nodes);
    const char *name = find_cycle(&g, first_nodes[m->function_count]);
    check_rule(c, !name, MG_STATUS_LOOP_IN_INSTANTIATION_GRAPH,
               "%s comes to call itself with ever larger types", name);
}
