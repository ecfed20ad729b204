/* Every integer instruction at every type, on edge values and random ones, against GMP. */
#include "tests/support/machine.h"

#include <gmp.h>

typedef struct integer_type {
    const char *name;
    unsigned bits;
    bool is_signed;
} integer_type;

static const integer_type TYPES[] = {
    {"u8", 8, false},     {"u16", 16, false},   {"u32", 32, false},  {"u64", 64, false},
    {"u128", 128, false}, {"u256", 256, false}, {"i8", 8, true},     {"i16", 16, true},
    {"i32", 32, true},    {"i64", 64, true},    {"i128", 128, true}, {"i256", 256, true},
};
static const integer_type BOOL = {"bool", 8, false};

static bool fits(const integer_type *type, const mpz_t value) {
    if (mpz_sgn(value) >= 0)
        return mpz_sgn(value) == 0 || mpz_sizeinbase(value, 2) <= type->bits - type->is_signed;
    mpz_t below;
    mpz_init(below);
    mpz_com(below, value);
    bool result = type->is_signed && fits(type, below);
    mpz_clear(below);
    return result;
}

static mg_bytes encode(const integer_type *type, const mpz_t value, uint8_t bytes[32]) {
    memset(bytes, 0, 32);
    for (unsigned bit = 0; bit < type->bits; bit++)
        bytes[bit / 8] |= (uint8_t)(mpz_tstbit(value, bit) << bit % 8);
    return (mg_bytes){bytes, type->bits / 8};
}

/* Most often near a power of two, where the edges are. */
static void pick(test_random *random, const integer_type *type, mpz_t value) {
    do {
        unsigned shape = (unsigned)test_random_below(random, 4);
        uint64_t bits =
            shape == 0 ? type->bits - type->is_signed : test_random_below(random, type->bits);
        mpz_set_ui(value, 0);
        if (shape < 2)
            mpz_setbit(value, bits);
        for (unsigned bit = 0; shape == 2 && bit < bits; bit++)
            if (test_random_below(random, 2))
                mpz_setbit(value, bit);
        mpz_add_ui(value, value, test_random_below(random, 3));
        mpz_sub_ui(value, value, 1);
        if (type->is_signed && test_random_below(random, 2))
            mpz_neg(value, value);
    } while (!fits(type, value));
}

enum operation {
    ADD,
    SUB,
    MUL,
    DIV,
    MOD,
    LT,
    GT,
    LE,
    GE,
    EQ,
    NEQ,
    AND,
    OR,
    XOR,
    SHL,
    SHR,
    OPERATIONS
};
static const char *const NAMES[] = {"add", "sub", "mul", "div",     "mod",    "lt",  "gt",  "le",
                                    "ge",  "eq",  "neq", "bit_and", "bit_or", "xor", "shl", "shr"};

static bool compares(enum operation operation) {
    return operation >= LT && operation <= NEQ;
}

/* False if the operation must fail. */
static bool expect(enum operation operation, const integer_type *type, mpz_t result, const mpz_t a,
                   const mpz_t b) {
    static void (*const plain[OPERATIONS])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [ADD] = mpz_add,    [SUB] = mpz_sub, [MUL] = mpz_mul, [DIV] = mpz_tdiv_q,
        [MOD] = mpz_tdiv_r, [AND] = mpz_and, [OR] = mpz_ior,  [XOR] = mpz_xor};
    int order = mpz_cmp(a, b);
    const bool truths[] = {order<0, order> 0, order <= 0, order >= 0, order == 0, order != 0};
    if (compares(operation)) {
        mpz_set_ui(result, truths[operation - LT]);
        return true;
    }
    if (operation >= SHL) {
        (operation == SHL ? mpz_mul_2exp : mpz_fdiv_q_2exp)(result, a, mpz_get_ui(b));
        return mpz_get_ui(b) < type->bits;
    }
    if (operation == DIV && mpz_sgn(b) == 0)
        return false;
    if (operation == MOD && !expect(DIV, type, result, a, b))
        return false;
    plain[operation](result, a, b);
    return fits(type, result);
}

static void check(mg_vm *vm, const char *function, const mg_bytes *arguments, size_t count,
                  const integer_type *type, mpz_srcptr expected, const char *what) {
    mg_error error;
    const mg_vm_outcome *outcome = mg_vm_call(
        vm, &(mg_vm_request){.function = function, .arguments = arguments, .argument_count = count},
        &error);
    assert_ok(outcome, error);
    uint8_t bytes[32];
    if (expected
            ? !outcome->success || !bytes_equal(outcome->results[0], encode(type, expected, bytes))
            : strcmp(outcome->status, "ARITHMETIC_ERROR") != 0)
        FAIL("%s is wrong (%s) for %s", function, outcome->status, what);
}

/* Each operand as a parameter and as a constant; a comparison also as a branch's condition. */
static void write_forms(buffer *out, enum operation operation, const char *type, const char *a,
                        const char *b, const char *suffix, const char *tail) {
    const char *right = operation >= SHL ? "u8" : type;
    for (int form = 0; form < 4; form++) {
        buffer_format(out, "fun f%d%s(a: %s, b: %s): %s { ", form, suffix, type, right,
                      compares(operation) ? "bool" : type);
        if (form & 1)
            buffer_format(out, "ld_%s %s; ", type, a);
        else
            buffer_text(out, "move_loc a; ");
        if (form & 2)
            buffer_format(out, "ld_%s %s; ", right, b);
        else
            buffer_text(out, "move_loc b; ");
        buffer_format(out, "%s; %s }\n", NAMES[operation], tail);
    }
}

static void check_operation(test_random *random, enum operation operation,
                            const integer_type *type) {
    const integer_type *right = operation >= SHL ? &TYPES[0] : type;
    mpz_t a, b, result; /* NOLINT(readability-isolate-declaration) */
    mpz_inits(a, b, result, NULL);
    pick(random, type, a);
    pick(random, right, b);
    if (compares(operation) && test_random_below(random, 4) == 0)
        mpz_set(b, a);
    char texts[2][96];
    mpz_get_str(texts[0], 10, a);
    mpz_get_str(texts[1], 10, b);
    buffer module = {0};
    buffer_text(&module, "module 0x42::m\n");
    write_forms(&module, operation, type->name, texts[0], texts[1], "", "ret");
    if (compares(operation))
        write_forms(&module, operation, type->name, texts[0], texts[1], "b",
                    "not; br_true no; ld_true; ret; no: ld_false; ret");
    mg_error error;
    mg_vm *vm = mg_vm_new(NULL, &error);
    assert_ok(vm && mg_vm_add_module(vm, assemble(buffer_string(&module)), &error), error);
    uint8_t bytes[2][32];
    const mg_bytes arguments[] = {encode(type, a, bytes[0]), encode(right, b, bytes[1])};
    bool succeeds = expect(operation, type, result, a, b);
    for (int form = 0; form < (compares(operation) ? 8 : 4); form++)
        check(vm, test_format("0x42::m::f%d%s", form % 4, form < 4 ? "" : "b"), arguments, 2,
              compares(operation) ? &BOOL : type, succeeds ? result : NULL, buffer_string(&module));
    mg_vm_free(vm);
    buffer_free(&module);
    mpz_clears(a, b, result, NULL);
}

static void binary_operations_match_exact_arithmetic(void **state) {
    (void)state;
    test_random random = {1};
    for (const integer_type *type = TYPES; type < TYPES + COUNT_OF(TYPES); type++)
        for (int operation = 0; operation < (type->is_signed ? AND : OPERATIONS); operation++)
            for (int round = 0; round < 16; round++)
                check_operation(&random, operation, type);
}

static void check_unary(test_random *random, const char *instruction, const integer_type *from,
                        const integer_type *to) {
    const char *module = test_format("module 0x42::m fun f(a: %s): %s { move_loc a; %s; ret }",
                                     from->name, to->name, instruction);
    mg_vm *vm = machine_new(module);
    mpz_t value;
    mpz_init(value);
    for (int round = 0; round < 200; round++) {
        uint8_t bytes[32];
        pick(random, from, value);
        mg_bytes argument = encode(from, value, bytes);
        if (strcmp(instruction, "negate") == 0)
            mpz_neg(value, value);
        check(vm, "0x42::m::f", &argument, 1, to, fits(to, value) ? value : NULL, module);
    }
    mpz_clear(value);
    mg_vm_free(vm);
}

static void casts_and_negation_keep_the_value_or_fail(void **state) {
    (void)state;
    test_random random = {2};
    for (const integer_type *from = TYPES; from < TYPES + COUNT_OF(TYPES); from++) {
        for (const integer_type *to = TYPES; to < TYPES + COUNT_OF(TYPES); to++)
            check_unary(&random, test_format("cast_%s", to->name), from, to);
        if (from->is_signed)
            check_unary(&random, "negate", from, from);
    }
}

static void division_by_any_constant_is_exact(void **state) {
    (void)state;
    test_random random = {3};
    for (int round = 0; round < 1000; round++)
        check_operation(&random, round % 2 ? DIV : MOD, &TYPES[3]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_operations_match_exact_arithmetic),
        cmocka_unit_test(casts_and_negation_keep_the_value_or_fail),
        cmocka_unit_test(division_by_any_constant_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
