#include "profiler/query/advice/flow.h"

enum {
    MAX_LOOPS = 64, /* in one function; any more are not looked at */
};

static bool falls_through(uint8_t opcode) {
    return opcode != MG_OP_BRANCH && opcode != MG_OP_RET && opcode != MG_OP_ABORT &&
           opcode != MG_OP_ABORT_MSG;
}

static void read_code(const mg_bytecode *code, uint32_t definition, flow *graph) {
    flow_step *steps = graph->steps;
    for (uint32_t i = 0; i < graph->size; i++)
        steps[i] = (flow_step){.opcode = (uint8_t)mg_bytecode_opcode(code, definition, i),
                               .target = MG_NONE,
                               .callee = MG_NONE,
                               .first_jump = MG_NONE};
    for (uint32_t i = 0; i < graph->size; i++) {
        size_t operand;
        if (mg_bytecode_jump_target(code, definition, i, &operand) && operand < graph->size) {
            steps[i].target = (uint32_t)operand;
            steps[i].next_jump = steps[operand].first_jump;
            steps[operand].first_jump = i;
            steps[operand].is_leader = true;
        }
        if (i + 1 < graph->size && (steps[i].target != MG_NONE || !falls_through(steps[i].opcode)))
            steps[i + 1].is_leader = true;
    }
}

/* Only an instruction's text tells its local. */
static bool read_locals(const mg_bytecode *code, uint32_t definition, flow *graph) {
    for (uint32_t i = 0; i < graph->size; i++) {
        if (mg_opcode_describe(graph->steps[i].opcode)->operand != MG_OPERAND_LOCAL)
            continue;
        char *text = mg_bytecode_instruction_text(code, definition, i, NULL);
        if (!text)
            return false;
        graph->steps[i].local = (uint8_t)strtoul(text + strcspn(text, " "), NULL, 10);
        mg_free(text);
    }
    return true;
}

static void read_counts(const mg_query *query, flow *graph) {
    const mg_log_path *path = &query->log->paths[graph->path];
    for (size_t i = 0; i < path->instruction_count; i++) {
        const mg_log_instruction *ran = &path->instructions[i];
        if (ran->offset >= graph->size)
            continue;
        graph->steps[ran->offset].count = ran->count;
        graph->steps[ran->offset].gas = ran->cost.units + ran->type_cost.units;
    }
    for (uint32_t child = first_child(query, graph->path); child != MG_NONE;
         child = next_sibling(query, child)) {
        uint32_t offset = query->log->paths[child].call_offset;
        if (offset >= graph->size)
            continue;
        flow_step *call = &graph->steps[offset];
        call->callee_gas += path_total(query, child).amount[MG_CATEGORY_EXECUTION];
        if (call->opcode == MG_OP_CALL || call->opcode == MG_OP_CALL_GENERIC)
            call->callee = child;
    }
}

/* --- Loops --- */

typedef struct search {
    bool *holds;
    uint32_t *found; /* in the order reached */
    uint32_t count;
} search;

static void reach(search *walk, uint32_t offset) {
    if (!walk->holds[offset])
        walk->found[walk->count++] = offset;
    walk->holds[offset] = true;
}

/* Adds all that leads to `source` without passing the header, which is held already. If that
 * includes the function's start, the jump from `source` closes no loop, and nothing is added. */
static void add_back_edge(const flow *graph, search *walk, uint32_t source) {
    uint32_t before = walk->count;
    bool reaches_start = false;
    reach(walk, source);
    for (uint32_t i = before; i < walk->count && !reaches_start; i++) {
        uint32_t at = walk->found[i];
        reaches_start = at == 0;
        if (at > 0 && falls_through(graph->steps[at - 1].opcode))
            reach(walk, at - 1);
        for (uint32_t jump = graph->steps[at].first_jump; jump != MG_NONE;
             jump = graph->steps[jump].next_jump)
            reach(walk, jump);
    }
    while (reaches_start && walk->count > before)
        walk->holds[walk->found[--walk->count]] = false;
}

static uint64_t count_entries(const flow *graph, const flow_loop *loop, uint64_t calls) {
    const flow_step *steps = graph->steps;
    uint32_t header = loop->header;
    uint64_t entries = header == 0 ? calls : 0;
    if (header > 0 && !loop->holds[header - 1] && falls_through(steps[header - 1].opcode))
        entries += steps[header - 1].count;
    for (uint32_t jump = steps[header].first_jump; jump != MG_NONE; jump = steps[jump].next_jump)
        entries += loop->holds[jump] ? 0 : steps[jump].count;
    return larger(entries, 1);
}

static bool is_jumped_back_to(const flow *graph, uint32_t header) {
    uint32_t last = graph->steps[header].first_jump; /* they are listed latest first */
    return last != MG_NONE && last >= header;
}

static int compare_loops(const void *first, const void *second) {
    const flow_loop *a = first;
    const flow_loop *b = second;
    return a->size != b->size ? COMPARE(a->size, b->size) : COMPARE(a->header, b->header);
}

static bool find_loops(flow *graph, uint64_t calls, arena *pool) {
    graph->loops = arena_new(pool, flow_loop, MAX_LOOPS);
    uint32_t *found = arena_new(pool, uint32_t, graph->size);
    size_t tries = 0;
    for (uint32_t at = 0; graph->loops && found && at < graph->size; at++) {
        if (graph->steps[at].count < MANY || !is_jumped_back_to(graph, at) || tries >= MAX_LOOPS)
            continue;
        search walk = {arena_new(pool, bool, graph->size), found, 0};
        if (!walk.holds)
            return false;
        reach(&walk, at);
        for (uint32_t jump = graph->steps[at].first_jump;
             jump != MG_NONE && jump >= at && tries++ < MAX_LOOPS;
             jump = graph->steps[jump].next_jump)
            add_back_edge(graph, &walk, jump);
        flow_loop loop = {at, walk.count, walk.holds, graph->steps[at].count, 0};
        loop.entries = count_entries(graph, &loop, calls);
        if (loop.size > 1)
            graph->loops[graph->loop_count++] = loop;
    }
    sort_items(graph->loops, graph->loop_count, sizeof *graph->loops, compare_loops);
    return graph->loops && found;
}

bool flow_read(mg_query *query, uint32_t path, arena *pool, flow *graph) {
    const mg_log_function *function = function_of(query->log, path);
    const mg_bytecode *code = code_of(query, function);
    *graph = (flow){.path = path, .size = code ? function->instruction_count : 0};
    graph->steps = arena_new(pool, flow_step, graph->size);
    if (!graph->steps)
        return false;
    read_code(code, function->definition, graph);
    read_counts(query, graph);
    return read_locals(code, function->definition, graph) &&
           find_loops(graph, query->log->paths[path].calls, pool);
}
