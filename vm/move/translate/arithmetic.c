/* Arithmetic, comparisons and casts. */
#include "vm/move/translate/translator.h"

enum {
    MAX_FOLDED_NOTS = 4 /* between a comparison and the branch that it joins */
};

typedef enum relation {
    IS_EQUAL,
    IS_UNEQUAL,
    IS_LESS,
    IS_NOT_LESS,
} relation;

static uint64_t largest(const mv_type *type) {
    return type->width >= WORD_BYTES ? UINT64_MAX : ((uint64_t)1 << 8 * type->width) - 1;
}

static const mv_type *bool_type(const translator *t) {
    return mv_primitive(t->vm, MV_BOOL);
}

static void exchange(operand *a, operand *b) {
    operand held = *a;
    *a = *b;
    *b = held;
}

static void call_integer_function(translator *t, mg_opcode opcode, const mv_type *result,
                                  operand left, operand right) {
    mv_op op = {.code = OP_INTEGER,
                .function = mv_integer_operation(opcode, left.type),
                .d = left.type->width};
    op.b = tr_read(t, &left);
    op.c = tr_read(t, &right);
    tr_produce(t, result, op);
}

/* Division by a constant that is not 0: a shift or mask for a power of two, and otherwise a product
 * with the rounded-up reciprocal (Granlund and Montgomery). */
static void divide_by_constant(mv_op *op, bool wants_remainder) {
    uint64_t divisor = op->k;
    if ((divisor & (divisor - 1)) == 0) {
        op->code = wants_remainder ? OP_AND_K : OP_SHIFT_RIGHT_K;
        op->k = wants_remainder ? divisor - 1 : (uint64_t)__builtin_ctzll(divisor);
        return;
    }
    unsigned bits = 64 - (unsigned)__builtin_clzll(divisor);
    op->mask = (uint64_t)(((((mv_u128)1 << bits) - divisor) << 64) / divisor) + 1;
    op->c = bits - 1;
}

static void word_arithmetic(translator *t, mg_opcode opcode, operand left, operand right) {
    static const struct {
        uint8_t code; /* the form with a constant is the next */
        bool commutes;
    } forms[] = {
        [MG_OP_ADD] = {OP_ADD, true},         [MG_OP_SUB] = {OP_SUBTRACT, false},
        [MG_OP_MUL] = {OP_MULTIPLY, true},    [MG_OP_DIV] = {OP_DIVIDE, false},
        [MG_OP_MOD] = {OP_MODULO, false},     [MG_OP_BIT_AND] = {OP_AND, true},
        [MG_OP_AND] = {OP_AND, true},         [MG_OP_BIT_OR] = {OP_OR, true},
        [MG_OP_OR] = {OP_OR, true},           [MG_OP_XOR] = {OP_XOR, true},
        [MG_OP_SHL] = {OP_SHIFT_LEFT, false}, [MG_OP_SHR] = {OP_SHIFT_RIGHT, false},
    };
    const mv_type *type = left.type;
    if (left.is_constant && forms[opcode].commutes)
        exchange(&left, &right);
    bool shifts = opcode == MG_OP_SHL || opcode == MG_OP_SHR;
    bool divides = opcode == MG_OP_DIV || opcode == MG_OP_MOD;
    uint64_t bits = (uint64_t)8 * type->width;
    mv_op op = {
        .code = forms[opcode].code, .b = tr_read(t, &left), .k = bits, .limit = largest(type)};
    bool must_fail = shifts ? right.k >= bits : divides && right.k == 0;
    if (right.is_constant && !must_fail) {
        op.code++;
        op.k = right.k;
        if (divides)
            divide_by_constant(&op, opcode == MG_OP_MOD);
    } else {
        op.c = tr_read(t, &right);
    }
    tr_produce(t, type, op);
}

void tr_arithmetic(translator *t) {
    mg_opcode opcode = t->instruction->opcode;
    tr_charge(t, 0);
    operand right = tr_pop(t);
    operand left = opcode == MG_OP_NEGATE ? right : tr_pop(t);
    if (tr_is_word(left.type))
        word_arithmetic(t, opcode, left, right);
    else
        call_integer_function(t, opcode, left.type, left, right);
}

/* --- Comparisons --- */

static bool feeds_branch(const translator *t) {
    const mv_instruction *next = t->instruction + 1;
    for (int nots = 0; next->opcode == MG_OP_NOT && nots < MAX_FOLDED_NOTS; nots++)
        next++;
    return next->opcode == MG_OP_BR_TRUE || next->opcode == MG_OP_BR_FALSE;
}

static void produce_comparison(translator *t, operand left, relation tested, operand right) {
    static const uint8_t codes[] = {
        [IS_EQUAL] = OP_EQUAL,
        [IS_UNEQUAL] = OP_NOT_EQUAL,
        [IS_LESS] = OP_LESS,
        [IS_NOT_LESS] = OP_LESS_OR_EQUAL, /* of the two exchanged */
    };
    if (tested == IS_NOT_LESS)
        exchange(&left, &right);
    mv_op op = {.code = codes[tested]};
    op.b = tr_read(t, &left);
    op.c = tr_read(t, &right);
    tr_produce(t, bool_type(t), op);
}

/* The bool that it pushes is never written: the branch takes the condition instead. */
static void hold_comparison(translator *t, operand left, relation tested, operand right) {
    bool for_order = tested == IS_LESS || tested == IS_NOT_LESS;
    bool exchanged = left.is_constant;
    if (exchanged)
        exchange(&left, &right);
    mv_op op = {.b = tr_read(t, &left), .k = right.k};
    if (right.is_constant) {
        op.code = !for_order ? OP_IF_EQUAL_K : exchanged ? OP_IF_MORE_K : OP_IF_LESS_K;
    } else {
        op.code = for_order ? OP_IF_LESS : OP_IF_EQUAL;
        op.c = right.at;
    }
    t->condition = op;
    t->has_condition = true;
    t->negated = tested == IS_UNEQUAL || tested == IS_NOT_LESS;
    tr_push(t, bool_type(t));
}

/* Pushes whether the relation holds. */
static void compare_words(translator *t, operand left, relation tested, operand right) {
    if (!t->stepped && feeds_branch(t))
        hold_comparison(t, left, tested, right);
    else
        produce_comparison(t, left, tested, right);
}

void tr_top_equals(translator *t, uint64_t constant) {
    tr_push(t, mv_primitive(t->vm, MV_U64)); /* gives the constant a place, should it need one */
    operand right = tr_pop(t);
    right.is_constant = true;
    right.k = constant;
    compare_words(t, tr_pop(t), IS_EQUAL, right);
}

static void test_equality(translator *t, mg_opcode opcode, operand left, operand right) {
    const mv_type *type = left.type;
    const mv_type *compared = mv_is_reference(type->kind) ? type->element : type;
    if (compared->is_uniform) {
        tr_release(t, gas_times(2, tr_heap_size(t, type)));
        tr_charge(t, gas_times(2, compared->abstract_size));
        if (type->size == WORD_BYTES)
            return compare_words(t, left, opcode == MG_OP_EQ ? IS_EQUAL : IS_UNEQUAL, right);
    }
    mv_op op = {
        .code = compared->is_uniform ? OP_SAME : OP_SAME_CHARGED, .type = type, .opcode = opcode};
    op.b = tr_read(t, &left);
    op.c = tr_read(t, &right);
    if (!compared->is_uniform)
        tr_close_block(t);
    tr_produce(t, bool_type(t), op);
}

void tr_compare(translator *t) {
    mg_opcode opcode = t->instruction->opcode;
    operand right = tr_pop(t);
    operand left = tr_pop(t);
    if (opcode == MG_OP_EQ || opcode == MG_OP_NEQ)
        return test_equality(t, opcode, left, right);
    tr_charge(t, 0);
    bool strict = opcode == MG_OP_LT || opcode == MG_OP_GT;
    if (opcode == MG_OP_GT || opcode == MG_OP_GE)
        exchange(&left, &right);
    if (!tr_is_word(left.type))
        call_integer_function(t, strict ? MG_OP_LT : MG_OP_LE, bool_type(t), left, right);
    else if (strict)
        compare_words(t, left, IS_LESS, right);
    else
        compare_words(t, right, IS_NOT_LESS, left); /* NOLINT(*-suspicious-call-argument) */
}

void tr_not(translator *t) {
    tr_charge(t, 0);
    if (t->has_condition)
        t->negated = !t->negated;
    else
        tr_top_equals(t, 0);
}

void tr_cast(translator *t, mv_kind kind) {
    tr_charge(t, 0);
    const mv_type *to = mv_primitive(t->vm, kind);
    const mv_type *from = tr_top(t)->type;
    if (to == from || (tr_is_word(to) && tr_is_word(from) && to->width > from->width)) {
        tr_top(t)->type = to;
        return;
    }
    operand value = tr_pop(t);
    mv_op op = {.b = tr_read(t, &value)};
    if (tr_is_word(to) && !mv_is_signed(from->kind)) {
        op.code = OP_NARROW;
        op.c = from->size / WORD_BYTES;
        op.limit = largest(to);
    } else if (tr_is_word(from) && !mv_is_signed(kind)) {
        op.code = OP_WIDEN;
        op.c = to->size / WORD_BYTES;
    } else {
        op.code = OP_CAST;
        op.c = kind;
        op.d = from->kind;
    }
    tr_produce(t, to, op);
}
