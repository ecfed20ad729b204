/* The loop. interpreter.c sets LOOP_NAME, COUNTS (keep the call tree and its tallies) and TRACES
 * (report blocks and calls in order). ops.def says what each op does. */

/* clang-format off */
#ifndef WORD
#define WORD(offset) (*(uint64_t *)(base + (offset)))
#define REF(offset) (*(mv_ref *)(base + (offset)))
#define TARGET() ((uint8_t *)REF(op->b).target + op->displacement)
#define VECTOR() (*(mv_vector **)TARGET())

#define DISPATCH() do { goto *labels[op->code]; } while (0)
#define NEXT() do { op++; DISPATCH(); } while (0)

/* Around a call that may throw, charge or report. */
#define SAVE() (frame->op = op, vm->fuel = fuel)
#define OUTSIDE(call) do { SAVE(); call; fuel = vm->fuel; } while (0)

#define COUNT_BLOCK(index, which) do {                                                             \
    if (COUNTS)                                                                                    \
        path->counts[index]++;                                                                     \
    if (TRACES) {                                                                                  \
        mv_report_open_block(vm);                                                                  \
        vm->open_block = (which);                                                                  \
        vm->open_path = path;                                                                      \
    }                                                                                              \
} while (0)

/* Control always arrives at an ENTER, so whatever moves it does that op's work too. */
#define ENTER() do {                                                                               \
    fuel -= (int64_t)op->k;                                                                        \
    if (UNLIKELY(fuel < 0))                                                                        \
        goto short_of_fuel;                                                                        \
    COUNT_BLOCK(op->a, op->block);                                                                 \
    NEXT();                                                                                        \
} while (0)

#define GO(distance) do { op = (const mv_op *)((const uint8_t *)op + (distance)); ENTER(); } while (0)
#define BRANCH(condition) do { if (condition) GO(op->yes); GO(op->no); } while (0)
#define RESULT(value) do { WORD(op->a) = (value); NEXT(); } while (0)

#define CHECKED(builtin, right) do {                                                               \
    uint64_t result;                                                                               \
    if (UNLIKELY(builtin(WORD(op->b), right, &result) || result > op->limit))                      \
        goto arithmetic_error;                                                                     \
    RESULT(result);                                                                                \
} while (0)

#define USE_MEMORY(units) do {                                                                     \
    if (UNLIKELY(mv_add_memory(&vm->meter, units)))                                                \
        OUTSIDE(mv_memory_peaked(vm));                                                             \
} while (0)

/* Marks what the reference at b points into as written. */
#define WRITTEN(grew) do {                                                                         \
    mv_cell *cell = REF(op->b).cell;                                                               \
    cell->dirty = true;                                                                            \
    if (COUNTS && cell != &vm->no_cell) {                                                          \
        cell->written = (mg_site){&path->shown, op->offset};                                       \
        if (grew)                                                                                  \
            cell->grown = cell->written;                                                           \
    }                                                                                              \
} while (0)

/* Finds or makes the path of a plain call. A trace leaves a new one to mv_call_slowly. */
#define FIND_PATH() do {                                                                           \
    if (COUNTS && UNLIKELY(!(callee_path = path->children[op->c]))) {                              \
        if (TRACES)                                                                                \
            goto CALL_CLOSURE;                                                                     \
        OUTSIDE(callee_path = mv_path_to(vm, path, op, code->function));                           \
    }                                                                                              \
} while (0)

#define FIND_ITEM(index) do {                                                                      \
    vector = VECTOR();                                                                             \
    if (UNLIKELY(!vector || (index) >= vector->length))                                            \
        goto out_of_bounds;                                                                        \
    item = vector->items + (index) * op->width;                                                    \
} while (0)

/* Copies a value, which is whole words or less than one. `to` must not lie within it. */
static inline void copy_value(void *to, const void *from, uint32_t width) {
    if (width == MG_ADDRESS_SIZE) {
#pragma GCC unroll 4
        for (uint32_t i = 0; i < MG_ADDRESS_SIZE; i += 8)
            mv_copy_word(to, from, i);
    } else if (width == 1) {
        *(uint8_t *)to = *(const uint8_t *)from;
    } else if (UNLIKELY(width % 8 || width > 64)) {
        memmove(to, from, width);
    } else {
        for (uint32_t i = 0; i < width; i += 8)
            mv_copy_word(to, from, i);
    }
}

/* Into a frame, where a small scalar is padded with zeros. */
static inline void load_value(void *to, const void *from, uint32_t width) {
    if (width >= 8)
        copy_value(to, from, width);
    else
        *(uint64_t *)to = width == 1   ? *(const uint8_t *)from
                          : width == 2 ? *(const uint16_t *)from
                                       : *(const uint32_t *)from;
}

static inline uint64_t quotient_by_constant(uint64_t dividend, const mv_op *op) {
    uint64_t high = (uint64_t)((mv_u128)dividend * op->mask >> 64);
    return (high + ((dividend - high) >> 1)) >> op->c;
}

/* Whether a call needs nothing that only mv_call_slowly does. */
static inline bool is_plain_call(const mv_vm *vm, const mv_frame *frame, const mv_op *op,
                                 const mv_code *code) {
    return code && frame <= vm->frames + MV_MAX_CALLERS &&
           frame->operands + op->b + code->max_operands <= MV_MAX_OPERANDS &&
           frame->base + op->a + code->frame_size <= vm->stack + MV_MAX_STACK_BYTES;
}
#endif

static void LOOP_NAME(mv_vm *vm, const mv_op *op) {
    static const void *const labels[] = {
#define MV_OP(name) &&name, /* NOLINT(bugprone-macro-parentheses): a label */
#include "vm/move/ops.def"
    };
    mv_frame *frame = vm->frame;
    uint8_t *base = frame->base;
    mv_path *path __attribute__((unused)) = frame->path; /* read only if COUNTS */
    int64_t fuel = vm->fuel;
    const mv_code *code;
    mv_path *callee_path = NULL;
    bool crosses;
    mv_vector *vector;
    uint8_t *item;

    /* --- Gas and control --- */
ENTER:
    ENTER();
short_of_fuel:
    fuel += (int64_t)op->k;
    OUTSIDE(mv_enter_short(vm, op));
    COUNT_BLOCK(op->a, op->block);
    NEXT();
MEMORY:
    USE_MEMORY((int64_t)op->k);
    NEXT();
HALT:
    vm->fuel = fuel;
    return;
JUMP:
    GO(op->yes);
IF_LESS:
    BRANCH(WORD(op->b) < WORD(op->c));
IF_EQUAL:
    BRANCH(WORD(op->b) == WORD(op->c));
IF_LESS_K:
    BRANCH(WORD(op->b) < op->k);
IF_MORE_K:
    BRANCH(WORD(op->b) > op->k);
IF_EQUAL_K:
    BRANCH(WORD(op->b) == op->k);

    /* --- Calls --- */
CALL_OWN:
    code = op->link->callee->code;
    crosses = false;
    if (UNLIKELY(!is_plain_call(vm, frame, op, code)))
        goto CALL_CLOSURE;
    FIND_PATH();
    goto push_frame;
CALL_GENERIC:
    if (!TRACES && op->link->entry < vm->entry && op->link->is_free && op->block &&
        op->link->types_cost < (uint64_t)fuel) {
        op->link->entry = vm->entry;
        fuel -= (int64_t)op->link->types_cost;
        COUNT_BLOCK(op->block->shown.index + 1, NULL);
    }
CALL: {
    const mv_link *link = op->link;
    if (UNLIKELY(link->entry < vm->entry || !op->block || link->cost > (uint64_t)fuel))
        goto CALL_CLOSURE;
    mv_function *callee = link->callee;
    code = callee->code;
    if (!is_plain_call(vm, frame, op, code) || UNLIKELY(vm->module_locks || callee->is_called_slowly))
        goto CALL_CLOSURE;
    FIND_PATH();
    if (op->code == OP_CALL_GENERIC)
        vm->call_keeps_memory = callee->retains_arguments;
    fuel -= (int64_t)link->cost;
    COUNT_BLOCK(op->block->shown.index, op->block);
    crosses = link->crosses;
    callee->binary->active += crosses;
}
push_frame:
    frame->op = op;
    base += op->a;
    frame[1].base = base;
    frame[1].code = code;
    frame[1].path = callee_path;
    frame[1].operands = frame->operands + op->b;
    frame[1].entered = crosses;
    frame[1].locked = 0;
    vm->frame = ++frame;
    op = code->ops;
    if (COUNTS) {
        path = callee_path;
        path->calls++;
    }
    if (TRACES)
        mv_notify_call(vm, path, base);
    ENTER();
CALL_CLOSURE:
    OUTSIDE(op = mv_call_slowly(vm, op));
    frame = vm->frame;
    base = frame->base;
    if (COUNTS)
        path = frame->path;
    ENTER();
RETURN:
    copy_value(base, base + op->b, op->c);
    goto pop_frame;
RETURN_WORD:
    WORD(0) = WORD(op->b);
pop_frame:
    if (TRACES)
        mv_notify_return(vm, path, base);
    if (frame->entered | frame->locked) {
        frame->code->function->binary->active -= frame->entered;
        vm->module_locks -= frame->locked;
    }
    vm->frame = --frame;
    base = frame->base;
    op = frame->op + 1;
    if (COUNTS && UNLIKELY(!(path = frame->path))) /* back in the chain's own frame */
        goto HALT;
    ENTER();

    /* --- Moving values --- */
SET:
    RESULT(op->k);
SET_BYTES:
    copy_value(base + op->a, op->data, op->c);
    NEXT();
MOVE_WORD:
    RESULT(WORD(op->b));
MOVE_PAIR: {
    uint64_t first = *(volatile uint64_t *)&WORD(op->b); /* as two words, as they were stored */
    WORD(op->a + 8) = WORD(op->b + 8);
    RESULT(first);
}
MOVE:
    if (op->a < op->b || op->a >= op->b + op->c)
        copy_value(base + op->a, base + op->b, op->c);
    else
        memmove(base + op->a, base + op->b, op->c);
    NEXT();
SELF:
    REF(op->a) = (mv_ref){base, &vm->no_cell};
    NEXT();
BORROW:
    REF(op->a) = (mv_ref){TARGET(), REF(op->b).cell};
    NEXT();
LOAD_WORD:
    RESULT(*(uint64_t *)TARGET());
LOAD:
    load_value(base + op->a, TARGET(), op->width);
    NEXT();
STORE_WORD:
    *(uint64_t *)TARGET() = WORD(op->c);
    WRITTEN(false);
    NEXT();
STORE:
    copy_value(TARGET(), base + op->c, op->width);
    WRITTEN(false);
    NEXT();

    /* --- Integers --- */
ADD:
    CHECKED(__builtin_add_overflow, WORD(op->c));
ADD_K:
    CHECKED(__builtin_add_overflow, op->k);
SUBTRACT:
    CHECKED(__builtin_sub_overflow, WORD(op->c));
SUBTRACT_K:
    CHECKED(__builtin_sub_overflow, op->k);
MULTIPLY:
    CHECKED(__builtin_mul_overflow, WORD(op->c));
MULTIPLY_K:
    CHECKED(__builtin_mul_overflow, op->k);
DIVIDE:
    if (UNLIKELY(WORD(op->c) == 0))
        goto arithmetic_error;
    RESULT(WORD(op->b) / WORD(op->c));
DIVIDE_K:
    RESULT(quotient_by_constant(WORD(op->b), op));
MODULO:
    if (UNLIKELY(WORD(op->c) == 0))
        goto arithmetic_error;
    RESULT(WORD(op->b) % WORD(op->c));
MODULO_K:
    RESULT(WORD(op->b) - quotient_by_constant(WORD(op->b), op) * op->k);
AND:
    RESULT(WORD(op->b) & WORD(op->c));
AND_K:
    RESULT(WORD(op->b) & op->k);
OR:
    RESULT(WORD(op->b) | WORD(op->c));
OR_K:
    RESULT(WORD(op->b) | op->k);
XOR:
    RESULT(WORD(op->b) ^ WORD(op->c));
XOR_K:
    RESULT(WORD(op->b) ^ op->k);
SHIFT_LEFT:
    if (UNLIKELY(WORD(op->c) >= op->k))
        goto arithmetic_error;
    RESULT(WORD(op->b) << WORD(op->c) & op->limit);
SHIFT_LEFT_K:
    RESULT(WORD(op->b) << op->k & op->limit);
SHIFT_RIGHT:
    if (UNLIKELY(WORD(op->c) >= op->k))
        goto arithmetic_error;
    RESULT(WORD(op->b) >> WORD(op->c));
SHIFT_RIGHT_K:
    RESULT(WORD(op->b) >> op->k);
LESS:
    RESULT(WORD(op->b) < WORD(op->c));
LESS_OR_EQUAL:
    RESULT(WORD(op->b) <= WORD(op->c));
EQUAL:
    RESULT(WORD(op->b) == WORD(op->c));
NOT_EQUAL:
    RESULT(WORD(op->b) != WORD(op->c));
NARROW:
    if (UNLIKELY(WORD(op->b) > op->limit || (op->c > 1 && WORD(op->b + 8)) ||
                 (op->c > 2 && (WORD(op->b + 16) | WORD(op->b + 24)))))
        goto arithmetic_error;
    RESULT(WORD(op->b));
WIDEN:
    WORD(op->a) = WORD(op->b);
    WORD(op->a + 8) = 0;
    if (op->c > 2)
        WORD(op->a + 16) = WORD(op->a + 24) = 0;
    NEXT();
INTEGER:
    if (UNLIKELY(!op->function(base + op->a, base + op->b, base + op->c, op->d)))
        goto arithmetic_error;
    NEXT();
CAST:
    if (UNLIKELY(!mv_cast_integer(vm->primitives[op->c], base + op->a, vm->primitives[op->d], base + op->b)))
        goto arithmetic_error;
    NEXT();
arithmetic_error:
    SAVE();
    mv_fail(vm, MG_STATUS_ARITHMETIC_ERROR);

    /* --- Enums --- */
CHECK_VARIANT:
    if (UNLIKELY(WORD(op->b) != op->c)) {
        SAVE();
        mv_fail_unpack(vm, op, WORD(op->b));
    }
    NEXT();
BORROW_VARIANT: {
    uint8_t *value = (uint8_t *)REF(op->b).target + op->c;
    uint32_t offset = ((const uint32_t *)op->data)[*(uint64_t *)value];
    if (UNLIKELY(offset == 0)) {
        SAVE();
        mv_fail(vm, MG_STATUS_STRUCT_VARIANT_MISMATCH);
    }
    REF(op->a) = (mv_ref){value + offset, REF(op->b).cell};
    NEXT();
}

    /* --- Vectors --- */
VECTOR_LENGTH:
    RESULT(mv_length(VECTOR()));
VECTOR_BORROW:
    FIND_ITEM(WORD(op->c));
    REF(op->a) = (mv_ref){item, REF(op->b).cell};
    NEXT();
VECTOR_GET:
    FIND_ITEM(WORD(op->c));
    RESULT(*(uint64_t *)(item + op->d));
VECTOR_PUT:
    FIND_ITEM(WORD(op->c));
    *(uint64_t *)(item + op->d) = WORD(op->a);
    WRITTEN(false);
    NEXT();
VECTOR_PUSH:
    USE_MEMORY(op->units);
    vector = VECTOR();
    if (LIKELY(vector && vector->length < vector->capacity))
        item = vector->items + (size_t)vector->length++ * op->width;
    else
        OUTSIDE(item = mv_lengthen(vm, op->width, &VECTOR(), 1));
    copy_value(item, base + op->c, op->width);
    WRITTEN(true);
    NEXT();
VECTOR_POP:
    vector = VECTOR();
    if (UNLIKELY(mv_length(vector) == 0)) {
        SAVE();
        mv_fail_vector(vm, MV_POP_OF_EMPTY_VECTOR);
    }
    (void)mv_add_memory(&vm->meter, -op->units);
    WRITTEN(false);
    load_value(base + op->a, vector->items + (size_t)--vector->length * op->width, op->width);
    NEXT();
VECTOR_SWAP: {
    FIND_ITEM(WORD(op->a));
    uint8_t *other = item;
    FIND_ITEM(WORD(op->c));
    if (op->width == 8) {
        uint64_t held = *(uint64_t *)item;
        *(uint64_t *)item = *(uint64_t *)other;
        *(uint64_t *)other = held;
    } else {
        mv_swap_bytes(item, other, op->width);
    }
    WRITTEN(false);
    NEXT();
}
out_of_bounds:
    SAVE();
    mv_fail_vector(vm, MV_INDEX_OUT_OF_BOUNDS);

    /* --- Global storage --- */
EXISTS: BORROW_GLOBAL: MOVE_FROM: MOVE_TO:
    OUTSIDE(mv_use_global(vm, op, base));
    if (LIKELY((++op)->code == OP_ENTER))
        ENTER();
    DISPATCH();

    /* --- All the rest --- */
STEP: TRAP: CHECK_HEIGHT: CHECK_RESULTS: FAIL: ABORT: ABORT_MESSAGE:
SET_VECTOR: REPLACE: COPY_LOCAL: COPY_TARGET: FREE: DISCARD: SAME: SAME_CHARGED:
VISIT_TYPE: PACK_TYPES: PACK_CLOSURE: VECTOR_PACK: VECTOR_UNPACK:
    OUTSIDE(mv_perform(vm, op, base));
    NEXT();
}
/* clang-format on */

#undef LOOP_NAME
#undef COUNTS
#undef TRACES
