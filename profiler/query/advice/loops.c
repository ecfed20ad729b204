/* Advice on the author's own code: what its loops repeat, and what it could know beforehand. */
#include "profiler/query/advice/invariants.h"

enum {
    LARGE_COPY = 400,    /* abstract units, or bytes of a constant */
    SMALL_FUNCTION = 32, /* instructions */
    PLAIN_LOOP = 32,     /* the most instructions in a loop that only moves elements */
    REAL_WORK = 20,      /* a function computes something if it costs this many times its call */
};

/* --- The rules --- */

/* The evidence's name is the opcode's, and its `size` the price of the cheap way. */
static mg_money judge_copy(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    const mg_log_charge *sum = &seen->sum;
    if (per_transaction(sum->count, seen) < MANY)
        return (mg_money){0};
    buffer_format(finding,
                  "%s copies a large value %" PRIu64 " times, at %" PRIu64 " internal gas each.",
                  seen->name, per_transaction(sum->count, seen), each(sum->gas.units, seen));
    return money_share(sum->gas.worth, excess(sum->gas.units, sum->size), sum->gas.units);
}

static const rule COPY_IN_LOOP = {"copy-in-loop",
                                  "Use a reference to the value, or copy it once, before the loop.",
                                  judge_copy, false};

/* `size` is how often the most repeated of the line's expressions ran. */
static mg_money judge_repeat(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "A loop repeats %s %" PRIu64 " times, always with the same operands.",
                  seen->note, per_transaction(seen->sum.size, seen));
    return seen->saving;
}

static const rule REPEATED_IN_LOOP = {
    "repeated-in-loop",
    "Do it once, before the loop, and keep the result in a local. If the loop changes the value, "
    "store the local back after it.",
    judge_repeat, false};

static mg_money judge_small_call(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "A loop calls the small function %s %" PRIu64 " times.", seen->name,
                  per_transaction(seen->sum.count, seen));
    return seen->saving;
}

static const rule CALL_IN_LOOP = {
    "call-in-loop",
    "Make it `inline`, or write its body here. What the calls themselves cost is then saved.",
    judge_small_call, true};

static mg_money judge_constant(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "%s is given only constants, so its result never changes.", seen->name);
    return seen->saving;
}

static const rule CONSTANT_CALL = {
    "constant-call", "Work the result out once, and write it as a `const`.", judge_constant, false};

static mg_money judge_transfer(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "A loop moves %" PRIu64 " elements to another vector, one by one.",
                  per_transaction(seen->sum.count, seen));
    return seen->saving;
}

static const rule ELEMENT_LOOP = {
    "element-loop",
    "Use vector::append, or vector::trim for a tail: they move all the elements with one native "
    "call, and keep their order.",
    judge_transfer, true};

const rule *const LOOP_RULES[] = {&COPY_IN_LOOP,  &REPEATED_IN_LOOP, &CALL_IN_LOOP,
                                  &CONSTANT_CALL, &ELEMENT_LOOP,     NULL};

/* --- Evidence --- */

static void witness_copy(adviser *work, uint32_t path, const mg_log_instruction *instruction) {
    uint8_t opcode = instruction->opcode;
    if (!instruction->count ||
        (opcode != MG_OP_COPY_LOC && opcode != MG_OP_READ_REF && opcode != MG_OP_LD_CONST))
        return;
    uint64_t cheap = instruction_price(work->query, opcode, SCALAR_SIZE);
    uint64_t dear = instruction_price(work->query, opcode, LARGE_COPY);
    if (dear == cheap || instruction->cost.units / instruction->count < dear)
        return;
    mg_log_charge figures = {.site = {path, instruction->offset},
                             .count = instruction->count,
                             .size = instruction->count * cheap,
                             .gas = instruction->cost};
    witness(work, &COPY_IN_LOOP, mg_opcode_describe(opcode)->name, &figures, (mg_money){0});
}

static mg_log_charge figures_at(const flow *graph, uint32_t offset) {
    return (mg_log_charge){.site = {graph->path, offset}, .count = graph->steps[offset].count};
}

static const char *callee_name(const adviser *work, const flow_step *call) {
    return function_of(work->query->log, call->callee)->name;
}

/* "the call of 0x1::signer::address_of", "the borrow of Pool.fee". */
static const char *describe_step(adviser *work, const flow *graph, uint32_t offset) {
    mg_query *query = work->query;
    const flow_step *step = &graph->steps[offset];
    if (step->opcode == MG_OP_VEC_LEN)
        return "the taking of a vector's length";
    if (is_element_borrow(step->opcode))
        return "the borrow of a vector's element";
    bool is_probe = step->opcode == MG_OP_EXISTS || step->opcode == MG_OP_EXISTS_GENERIC;
    const char *text =
        step->callee != MG_NONE
            ? arena_format(&query->pool, "the call of %s", callee_name(work, step))
            : arena_format(&query->pool, "the %s %s", is_probe ? "test for" : "borrow of",
                           operand_text(query, function_of(query->log, graph->path), offset));
    work->failed |= !text;
    return text ? text : "";
}

static void witness_repeat(adviser *work, const flow *graph, const flow_loop *loop, uint32_t offset,
                           uint64_t gas) {
    mg_log_charge figures = figures_at(graph, offset);
    mg_money saving =
        money_share(worth_of(work->query, gas), figures.count - loop->entries, figures.count);
    evidence *seen = witness(work, &REPEATED_IN_LOOP, "", &figures, saving);
    if (seen && figures.count > seen->sum.size) {
        seen->sum.size = figures.count;
        seen->note = describe_step(work, graph, offset);
    }
}

/* A call costs its instruction, the types of the callee's locals, and the return. */
static void witness_small_call(adviser *work, const flow *graph, uint32_t offset) {
    const mg_gaslog *log = work->query->log;
    const flow_step *call = &graph->steps[offset];
    const mg_log_function *callee = function_of(log, call->callee);
    const mg_log_function *caller = function_of(log, graph->path);
    if (callee->module != caller->module || callee == caller || callee->is_native ||
        callee->is_entry || callee->instruction_count > SMALL_FUNCTION)
        return;
    uint64_t gas = call->gas;
    const mg_log_path *path = &log->paths[call->callee];
    for (size_t i = 0; i < path->instruction_count; i++) {
        const mg_log_instruction *ran = &path->instructions[i];
        if (ran->offset == MG_OFFSET_ENTRY || ran->opcode == MG_OP_RET ||
            ran->opcode == MG_OP_MOVE_LOC)
            gas += ran->cost.units + ran->type_cost.units;
    }
    mg_log_charge figures = figures_at(graph, offset);
    witness(work, &CALL_IN_LOOP, callee->name, &figures, worth_of(work->query, gas));
}

static uint64_t gas_of_loop(const flow *graph, const flow_loop *loop) {
    uint64_t gas = 0;
    for (uint32_t i = 0; i < graph->size; i++)
        gas += loop->holds[i] ? graph->steps[i].gas + graph->steps[i].callee_gas : 0;
    return gas;
}

/* Whether the loop pushes once in every round, and does nothing else but count and compare. */
static bool only_moves_elements(const adviser *work, const flow *graph, const flow_loop *loop,
                                uint32_t push) {
    if (loop->size > PLAIN_LOOP || graph->steps[push].count + loop->entries < loop->rounds)
        return false;
    for (uint32_t i = 0; i < graph->size; i++) {
        const flow_step *step = &graph->steps[i];
        if (loop->holds[i] && i != push &&
            (step->opcode == MG_OP_VEC_PUSH_BACK || step->opcode == MG_OP_WRITE_REF ||
             (step->callee_gas && (step->callee == MG_NONE ||
                                   strcmp(callee_name(work, step), "0x1::vector::is_empty") != 0))))
            return false;
    }
    return true;
}

static void witness_sighting(adviser *work, const flow *graph, const flow_loop *loop,
                             uint32_t offset, sighting seen) {
    mg_log_charge figures = figures_at(graph, offset);
    if (figures.count / loop->entries < MANY)
        return;
    if (seen.kind == SIGHT_REPEATED) {
        witness_repeat(work, graph, loop, offset, seen.gas);
    } else if (seen.kind == SIGHT_VARYING_CALL) {
        witness_small_call(work, graph, offset);
    } else if (seen.kind == SIGHT_SEARCH && figures.count / loop->entries >= LONG_SEARCH) {
        figures.size = figures.count;
        figures.count = loop->entries;
        witness(work, &LINEAR_SEARCH, "A loop", &figures,
                worth_of(work->query, gas_of_loop(graph, loop)));
    } else if (seen.kind == SIGHT_TRANSFER && only_moves_elements(work, graph, loop, offset)) {
        witness(work, &ELEMENT_LOOP, "", &figures, worth_of(work->query, gas_of_loop(graph, loop)));
    }
}

static void witness_constants(adviser *work, const flow *graph, const sighting *seen) {
    for (uint32_t i = 0; i < graph->size; i++) {
        const flow_step *call = &graph->steps[i];
        if (seen[i].kind != SIGHT_CONSTANT_CALL || call->callee_gas / REAL_WORK < call->gas)
            continue;
        mg_log_charge figures = figures_at(graph, i);
        witness(work, &CONSTANT_CALL, callee_name(work, call), &figures,
                worth_of(work->query, seen[i].gas));
    }
}

/* An instruction is judged in the innermost loop that holds it. False if memory runs out. */
static bool witness_path(adviser *work, uint32_t path, const effects *by_path, arena *pool) {
    flow graph;
    if (!flow_read(work->query, path, pool, &graph))
        return false;
    sighting *seen = arena_new(pool, sighting, graph.size);
    bool *is_judged = arena_new(pool, bool, graph.size);
    if (!seen || !is_judged)
        return false;
    find_invariants(work->query, &graph, by_path, NULL, seen);
    witness_constants(work, &graph, seen);
    for (const flow_loop *loop = graph.loops; loop < graph.loops + graph.loop_count; loop++) {
        find_invariants(work->query, &graph, by_path, loop, seen);
        for (uint32_t i = 0; i < graph.size; i++) {
            if (loop->holds[i] && !is_judged[i])
                witness_sighting(work, &graph, loop, i, seen[i]);
            is_judged[i] |= loop->holds[i];
        }
    }
    return true;
}

/* Without a call or a repeat there is nothing to find. In a log of more than MANY_PATHS paths,
 * those that cost less than one part in MANY_PATHS are passed over too, since a scan is slow. */
static bool is_worth_scanning(const mg_query *query, uint32_t index) {
    enum {
        MANY_PATHS = 10000
    };
    if (query->log->path_count > MANY_PATHS &&
        path_total(query, index).gas < query->total.gas / MANY_PATHS)
        return false;
    const mg_log_path *path = &query->log->paths[index];
    for (size_t i = 0; i < path->instruction_count; i++)
        if (path->instructions[i].count > path->calls)
            return true;
    return first_child(query, index) != MG_NONE;
}

void gather_loops(adviser *work) {
    const mg_gaslog *log = work->query->log;
    effects *by_path = effects_of_paths(log);
    arena pool = {0};
    work->failed |= !by_path;
    for (uint32_t i = 0; by_path && i < log->path_count && !work->failed; i++) {
        if (!is_authors(log, i) || !query_keeps(work->query, i))
            continue;
        for (size_t j = 0; j < log->paths[i].instruction_count; j++)
            witness_copy(work, i, &log->paths[i].instructions[j]);
        arena_reset(&pool);
        if (is_worth_scanning(work->query, i) && !witness_path(work, i, by_path, &pool))
            work->failed = true;
    }
    arena_free(&pool);
    free(by_path);
}
