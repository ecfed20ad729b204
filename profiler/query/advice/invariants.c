#include "profiler/query/advice/invariants.h"

enum {
    MAX_STACK = 64
};

/* How little a value changes from round to round. */
typedef enum steadiness {
    VARYING,
    SAME_PLACE, /* a reference that always points to one place, whose content changes */
    SAME_VALUE,
    CONSTANT,
} steadiness;

typedef enum origin {
    FROM_ELSEWHERE,
    FROM_ELEMENT,    /* it is an element of a vector, or a reference to one */
    FROM_PART,       /* it is a field of such an element */
    FROM_COMPARISON, /* it tells how one of those compares */
} origin;

/* What is known of a value. All zeros says nothing, which is always safe. */
typedef struct known {
    steadiness level;
    origin from;
    uint32_t root; /* 1 + the local that it came from; or 0 */
    uint32_t work; /* 1 + the offset of the last borrow or call that made it; or 0 */
    uint64_t gas;  /* of the instructions that made it */
    uint64_t copy; /* the gas of its last read_ref, which a copy of a local would cost too */
} known;

/* What the loop does to a local. */
typedef struct local_use {
    bool is_stored;
    bool is_borrowed; /* mutably */
    bool is_written;  /* through a reference that comes from it */
    bool is_passed;   /* to a call */
} local_use;

typedef struct scan {
    mg_query *query;
    const flow *graph;
    const effects *by_path;
    const flow_loop *loop;
    sighting *seen;
    effects own;     /* of the loop's own instructions */
    effects callees; /* of its calls */
    local_use uses[MAX_LOCALS];
    known locals[MAX_LOCALS]; /* what this block has stored */
    known stack[MAX_STACK];
    size_t depth;
    uint32_t at;
} scan;

/* --- The stack. An instruction that is not understood empties it. --- */

static known pop(scan *s) {
    return s->depth ? s->stack[--s->depth] : (known){0};
}

/* A value is used by code that has to stay. `price` is that of what would stand in its place. */
static void consume(scan *s, known value, uint64_t price) {
    if (!s->loop || value.level == VARYING || !value.work)
        return;
    uint64_t count = s->graph->steps[value.work - 1].count;
    s->seen[value.work - 1] = (sighting){
        SIGHT_REPEATED, excess(value.gas, price ? larger(count * price, value.copy) : 0)};
}

static void use(scan *s, known value) {
    consume(s, value, instruction_price(s->query, MG_OP_COPY_LOC, SCALAR_SIZE));
}

static void flush(scan *s) {
    while (s->depth)
        use(s, pop(s));
}

static void push(scan *s, known value) {
    if (s->depth == MAX_STACK)
        flush(s);
    s->stack[s->depth++] = value;
}

static void mark(scan *s, known value, bool is_written, bool is_passed) {
    if (value.root) {
        s->uses[value.root - 1].is_written |= is_written;
        s->uses[value.root - 1].is_passed |= is_passed;
    }
}

/* Pops an instruction's operands, and describes its result, which is at best as steady as `most`.
 * An operand that is a changing place spoils it. */
static known operate(scan *s, size_t count, steadiness most, bool is_work) {
    const flow_step *step = &s->graph->steps[s->at];
    size_t base = excess(s->depth, count);
    known result = {.level = count > s->depth ? VARYING : most,
                    .gas = step->gas + step->callee_gas};
    for (size_t i = base; i < s->depth; i++) {
        const known *operand = &s->stack[i];
        result.level = operand->level < result.level ? operand->level : result.level;
        result.work = larger(result.work, operand->work);
        result.gas += operand->gas;
    }
    result.work = is_work ? s->at + 1 : result.work;
    while (result.level < SAME_VALUE && s->depth > base)
        use(s, pop(s));
    s->depth = base;
    return result.level < SAME_VALUE ? (known){0} : result;
}

static known peek(const scan *s, size_t below) {
    return s->depth > below ? s->stack[s->depth - 1 - below] : (known){0};
}

/* --- Instructions --- */

static void load_local(scan *s, const flow_step *step) {
    local_use *local = &s->uses[step->local];
    bool is_borrow = step->opcode == MG_OP_MUT_BORROW_LOC || step->opcode == MG_OP_IMM_BORROW_LOC;
    local->is_borrowed |= step->opcode == MG_OP_MUT_BORROW_LOC;
    known value = s->locals[step->local];
    if (s->loop && !local->is_stored)
        value.level = SAME_VALUE;
    if (local->is_borrowed)
        value.level = is_borrow && !local->is_stored && !local->is_passed ? SAME_PLACE : VARYING;
    else if (local->is_written && value.level != VARYING)
        value.level = local->is_passed ? VARYING : SAME_PLACE;
    push(s, (known){value.level, value.from, value.root ? value.root : step->local + 1U,
                    .gas = step->gas});
}

static void store_local(scan *s, const flow_step *step) {
    known value = pop(s);
    consume(s, value, 0);
    s->uses[step->local].is_stored = true;
    s->locals[step->local] = (known){value.level, value.from, value.root, .gas = 0};
}

static bool is_mutable(uint8_t opcode) {
    return strstr(mg_opcode_describe(opcode)->name, "mut_") != NULL;
}

static void borrow_field(scan *s, const flow_step *step) {
    known value = pop(s);
    mark(s, value, is_mutable(step->opcode), false);
    value.from = value.from == FROM_ELSEWHERE ? FROM_ELSEWHERE : FROM_PART;
    value.work = s->at + 1;
    value.gas += step->gas;
    push(s, value);
}

static void borrow_element(scan *s, const flow_step *step) {
    known vector = peek(s, 1);
    mark(s, vector, is_mutable(step->opcode), false);
    known element = operate(s, 2, SAME_VALUE, true);
    element.root = vector.root;
    element.from = element.level == VARYING ? FROM_ELEMENT : FROM_ELSEWHERE;
    push(s, element);
}

/* A borrow cannot be held across a call that needs the same resource. */
static void borrow_global(scan *s, const flow_step *step) {
    uint64_t module = module_bit(s->query->log, s->graph->path);
    bool is_changed = (s->own.writes | s->callees.writes) & module;
    bool is_shared = (s->callees.reads | s->callees.writes) & module;
    bool is_steady = is_mutable(step->opcode) ? !is_shared : !is_changed;
    known resource = operate(s, 1, is_steady ? SAME_VALUE : VARYING, true);
    if (is_mutable(step->opcode) && resource.level != VARYING)
        resource.level = SAME_PLACE;
    push(s, resource);
}

/* A place that is read or written in every round could be a local, stored once after the loop. */
static void read_reference(scan *s, const flow_step *step) {
    known value = pop(s);
    value.gas += step->gas;
    value.copy =
        excess(step->gas, step->count * excess(instruction_price(s->query, MG_OP_READ_REF, 0),
                                               instruction_price(s->query, MG_OP_COPY_LOC, 0)));
    value.root = 0;
    if (value.level == SAME_PLACE)
        use(s, value);
    push(s, value.level == SAME_PLACE ? (known){0} : value);
}

static void write_reference(scan *s, const flow_step *step) {
    known place = pop(s);
    mark(s, place, true, false);
    place.gas += step->gas;
    consume(s, place, instruction_price(s->query, MG_OP_ST_LOC, 0));
    use(s, pop(s));
}

static void change_vector(scan *s, uint8_t opcode) {
    size_t count = opcode == MG_OP_VEC_POP_BACK ? 1 : opcode == MG_OP_VEC_PUSH_BACK ? 2 : 3;
    mark(s, peek(s, count - 1), true, false);
    if (opcode == MG_OP_VEC_PUSH_BACK && peek(s, 0).from == FROM_ELEMENT)
        s->seen[s->at].kind = SIGHT_TRANSFER;
    (void)operate(s, count, VARYING, false);
    if (opcode == MG_OP_VEC_POP_BACK)
        push(s, (known){.from = FROM_ELEMENT});
}

static void compare(scan *s) {
    bool is_of_element = peek(s, 0).from != FROM_ELSEWHERE || peek(s, 1).from != FROM_ELSEWHERE;
    known result = operate(s, 2, CONSTANT, false);
    result.from = is_of_element ? FROM_COMPARISON : FROM_ELSEWHERE;
    push(s, result);
}

/* A way out that only aborts is a check of each element, and no search. */
static bool leaves_loop(const scan *s, uint32_t offset) {
    return offset < s->graph->size && !s->loop->holds[offset] && s->graph->steps[offset].count > 0;
}

static void branch(scan *s, const flow_step *step) {
    known condition = pop(s);
    use(s, condition);
    if (s->loop && condition.from == FROM_COMPARISON &&
        (leaves_loop(s, step->target) || leaves_loop(s, s->at + 1)))
        s->seen[s->at].kind = SIGHT_SEARCH;
}

/* Whether a call's results can be kept and used again: a struct might be a coin. */
static bool can_be_kept(const char *results) {
    return !strstr(results, "::") || results[0] == '&' ||
           strcmp(results, "0x1::string::String") == 0 ||
           starts_with(results, "0x1::object::Object<");
}

static void call(scan *s, const flow_step *step) {
    const mg_log_function *function = function_of(s->query->log, step->callee);
    const mg_bytecode *code = code_of(s->query, function);
    if (!code) {
        flush(s);
        return;
    }
    const mg_bytecode_function *shape = mg_bytecode_function_at(code, function->definition);
    const char *signature = signature_text(s->query, function);
    const char *colon = strstr(signature, "): ");
    const char *results = colon ? colon + strlen("): ") : "";
    effects does = s->by_path[step->callee];
    bool mutates = strstr(signature, "&mut") != NULL;
    bool is_pure = !does.is_impure && !mutates && shape->result_count <= 1 &&
                   can_be_kept(results) && !(does.reads & (s->own.writes | s->callees.writes));
    for (size_t i = 0; i < shape->parameter_count; i++)
        mark(s, peek(s, i), mutates, true);
    known result = operate(s, shape->parameter_count,
                           !is_pure     ? VARYING
                           : does.reads ? SAME_VALUE
                                        : CONSTANT,
                           true);
    if (result.level == CONSTANT && results[0] && !strpbrk(results, "&:T")) {
        s->seen[s->at] = (sighting){SIGHT_CONSTANT_CALL, step->gas + step->callee_gas};
        result = (known){.level = CONSTANT};
    } else if (result.level == VARYING) {
        s->seen[s->at].kind = SIGHT_VARYING_CALL;
        result.from = strstr(function->name, "_vector::borrow") ? FROM_PART : FROM_ELSEWHERE;
    }
    if (shape->result_count == 0)
        consume(s, result, 0);
    for (size_t i = 0; i < shape->result_count; i++)
        push(s, result);
}

/* False for any other instruction than those that only compute. */
static bool compute(scan *s, const flow_step *step) {
    const char *name = mg_opcode_describe(step->opcode)->name;
    if (starts_with(name, "ld_")) {
        push(s, operate(s, 0, CONSTANT, false));
    } else if (step->opcode == MG_OP_FREEZE_REF || step->opcode == MG_OP_NOT) {
        known value = pop(s);
        value.gas += step->gas;
        push(s, value);
    } else if (starts_with(name, "cast_") || step->opcode == MG_OP_NEGATE) {
        push(s, operate(s, 1, CONSTANT, false));
    } else if ((step->opcode >= MG_OP_ADD && step->opcode <= MG_OP_GE) ||
               step->opcode == MG_OP_SHL || step->opcode == MG_OP_SHR) {
        push(s, operate(s, 2, CONSTANT, false));
    } else {
        return false;
    }
    return true;
}

/* What was on the stack may have been handed to anything. */
static void give_up(scan *s) {
    for (size_t i = 0; i < s->depth; i++)
        mark(s, s->stack[i], true, true);
    flush(s);
}

static void run_step(scan *s, const flow_step *step) {
    switch (step->opcode) {
    case MG_OP_COPY_LOC:
    case MG_OP_MOVE_LOC:
    case MG_OP_MUT_BORROW_LOC:
    case MG_OP_IMM_BORROW_LOC:
        load_local(s, step);
        break;
    case MG_OP_ST_LOC:
        store_local(s, step);
        break;
    case MG_OP_POP:
        consume(s, pop(s), 0);
        break;
    case MG_OP_VEC_IMM_BORROW:
    case MG_OP_VEC_MUT_BORROW:
        borrow_element(s, step);
        break;
    case MG_OP_VEC_LEN:
        push(s, operate(s, 1, SAME_VALUE, true));
        break;
    case MG_OP_VEC_PUSH_BACK:
    case MG_OP_VEC_POP_BACK:
    case MG_OP_VEC_SWAP:
        change_vector(s, step->opcode);
        break;
    case MG_OP_IMM_BORROW_GLOBAL:
    case MG_OP_IMM_BORROW_GLOBAL_GENERIC:
    case MG_OP_MUT_BORROW_GLOBAL:
    case MG_OP_MUT_BORROW_GLOBAL_GENERIC:
    case MG_OP_EXISTS:
    case MG_OP_EXISTS_GENERIC:
        borrow_global(s, step);
        break;
    case MG_OP_READ_REF:
        read_reference(s, step);
        break;
    case MG_OP_WRITE_REF:
        write_reference(s, step);
        break;
    case MG_OP_EQ:
    case MG_OP_NEQ:
        compare(s);
        break;
    case MG_OP_BR_TRUE:
    case MG_OP_BR_FALSE:
        branch(s, step);
        break;
    default:
        if (is_field_borrow(step->opcode))
            borrow_field(s, step);
        else if (step->callee != MG_NONE)
            call(s, step);
        else if (starts_with(mg_opcode_describe(step->opcode)->name, "call"))
            give_up(s);
        else if (!compute(s, step))
            flush(s);
    }
}

static bool is_scanned(const scan *s, uint32_t offset) {
    return s->loop ? s->loop->holds[offset] : s->graph->steps[offset].count > 0;
}

static void run_steps(scan *s) {
    memset(s->seen, 0, s->graph->size * sizeof *s->seen);
    for (s->at = 0; s->at < s->graph->size; s->at++) {
        const flow_step *step = &s->graph->steps[s->at];
        if (!is_scanned(s, s->at))
            continue;
        if (step->is_leader || s->at == 0) {
            flush(s);
            memset(s->locals, 0, sizeof s->locals);
        }
        run_step(s, step);
    }
    flush(s);
}

/* The first pass learns what becomes of each local, and the second can then judge values. */
void find_invariants(mg_query *query, const flow *graph, const effects *by_path,
                     const flow_loop *loop, sighting *seen) {
    scan s = {.query = query, .graph = graph, .by_path = by_path, .loop = loop, .seen = seen};
    for (uint32_t i = 0; loop && i < graph->size; i++) {
        if (!loop->holds[i])
            continue;
        effects_add_step(&s.own, graph->steps[i].opcode, module_bit(query->log, graph->path));
        if (graph->steps[i].callee != MG_NONE)
            effects_add(&s.callees, by_path[graph->steps[i].callee]);
    }
    run_steps(&s);
    run_steps(&s);
}
