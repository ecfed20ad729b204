/* Generated programs, at many limits, through block charging and through step-by-step charging.
 * machine_call checks that results, charges, steps and tallies are equal. */
#include "tests/support/machine.h"

#include <stdlib.h>

enum value_type {
    U8,
    U64,
    U128,
    BOOL,
    PAIR,
    CHOICE,
    WORDS,
    PAIRS,
    BAG,
    TYPE_COUNT
};
static const char *const TYPE_NAMES[] = {"u8", "u64",         "u128",      "bool",  "P",
                                         "E",  "vector<u64>", "vector<P>", "B<u64>"};

enum {
    FUNCTIONS = 3,
    LOCALS_PER_TYPE = 2
};

static const char PRELUDE[] =
    "module 0x42::m use fun 0x42::lib::same<T>(T): T\n"
    "struct P has copy, drop { a: u8, n: u64 }\n"
    "enum E has copy, drop { None, One { n: u64 }, Many { p: P, v: vector<u64> } }\n"
    "struct B<T> has copy, drop { n: T, v: vector<T> }\n"
    "const V: vector<u64> = [3, 1, 4]\n"
    "fun swap_in(r: &mut u64, n: u64): u64 {\n"
    " copy_loc r; read_ref; move_loc n; move_loc r; write_ref; ret }\n";
static const char LIBRARY[] = "module 0x42::lib public fun same<T>(x: T): T { move_loc x; ret }";

/* In a pattern, $N is an expression of type N, #N a local of that type, and ? a small number. Each
 * list starts with the patterns that need no locals, and then those that have no expressions. */
static const char *const EXPRESSIONS[TYPE_COUNT][24] = {
    [U8] = {"ld_u8 ?", "imm_borrow_loc #4; imm_borrow_field P.a; read_ref", "$0; $0; add",
            "$1; ld_u64 7; mod; cast_u8", "$4; unpack P; pop"},
    [U64] = {"ld_u64 ?", "imm_borrow_loc #6; vec_len <u64>", "$1; $1; add", "$1; $1; xor",
             "$1; $1; mul; ld_u64 1000; mod", "$1; $0; shr", "$1; ld_u64 9; add; ld_u64 ?; sub",
             "$1; $1; ld_u64 1; bit_or; div", "$0; cast_u64", "$2; cast_u64",
             "imm_borrow_loc #4; imm_borrow_field P.n; read_ref",
             "imm_borrow_loc #6; ld_u64 0; vec_imm_borrow <u64>; read_ref",
             "imm_borrow_loc #7; ld_u64 0; vec_imm_borrow <P>; imm_borrow_field P.n; read_ref",
             "mut_borrow_loc #1; ld_u64 ?; call swap_in", "$1; call same<u64>",
             "mut_borrow_loc #4; mut_borrow_field P.n; ld_u64 ?; call swap_in",
             "$8; unpack B<u64>; pop", "$1; pack_variant E.One; unpack_variant E.One",
             "$1; pack_closure same<u64> 1; call_closure <||(u64)>"},
    [U128] = {"ld_u128 ?", "ld_u128 77", "$1; cast_u128", "$2; $2; add", "$2; $0; shl"},
    [BOOL] = {"ld_true", "imm_borrow_loc #5; test_variant E.One", "$1; $1; lt", "$1; $1; ge",
              "$0; $0; eq", "$2; $2; le", "$3; not", "$3; $3; and", "$4; $4; neq", "$5; $5; eq",
              "$6; $6; eq", "imm_borrow_loc #7; imm_borrow_loc #7; neq"},
    [PAIR] = {"ld_u8 ?; ld_u64 ?; pack P",
              "imm_borrow_loc #7; ld_u64 0; vec_imm_borrow <P>; read_ref", "$0; $1; pack P",
              "$4; call same<P>"},
    [CHOICE] = {"ld_u64 ?; pack_variant E.One", "pack_variant E.None",
                "$4; $6; pack_variant E.Many", "$1; pack_variant E.One"},
    [WORDS] = {"ld_const V", "imm_borrow_loc #8; imm_borrow_field B<u64>.v; read_ref",
               "$1; $1; vec_pack <u64> 2", "$6; call same<vector<u64>>"},
    [PAIRS] = {"ld_u8 1; ld_u64 2; pack P; vec_pack <P> 1", "copy_loc #4; vec_pack <P> 1",
               "$4; $4; vec_pack <P> 2"},
    [BAG] = {"ld_u64 ?; ld_const V; pack B<u64>", "copy_loc #8", "$1; $6; pack B<u64>"},
};

/* These leave the stack as it was, so they also go between the operands of an expression. */
static const char *const STATEMENTS[] = {
    "$1; st_loc #1",
    "$0; st_loc #0",
    "$2; st_loc #2",
    "$3; st_loc #3",
    "$4; st_loc #4",
    "$5; st_loc #5",
    "$6; st_loc #6",
    "$7; st_loc #7",
    "$8; st_loc #8",
    "$4; pop",
    "$5; pop",
    "$1; mut_borrow_loc #1; write_ref",
    "$4; mut_borrow_loc #4; write_ref",
    "$5; mut_borrow_loc #5; write_ref",
    "$0; mut_borrow_loc #4; mut_borrow_field P.a; write_ref",
    "$6; mut_borrow_loc #8; mut_borrow_field B<u64>.v; write_ref",
    "$1; mut_borrow_loc #6; ld_u64 0; vec_mut_borrow <u64>; write_ref",
    "$1; mut_borrow_loc #7; ld_u64 0; vec_mut_borrow <P>; mut_borrow_field P.n; write_ref",
    "$1; st_loc spare; mut_borrow_loc #6; move_loc spare; vec_push_back <u64>",
    "mut_borrow_loc #7; copy_loc #4; vec_push_back <P>",
    "mut_borrow_loc #6; ld_u64 0; ld_u64 1; vec_swap <u64>",
    "move_loc v6_0; move_loc v6_1; st_loc v6_0; st_loc v6_1",
    "move_loc v4_0; unpack P; st_loc #1; ld_u64 ?; pack P; st_loc v4_0",
    "$6; st_loc sometimes",
    "$4; st_loc seldom",
};

/* These often fail, so they are rare. */
static const char *const HAZARDS[] = {
    "$5; unpack_variant E.Many; pop; pop",
    "mut_borrow_loc #7; vec_pop_back <P>; pop",
    "imm_borrow_loc #5; imm_borrow_variant_field E.One.n; read_ref; st_loc #1",
    "$6; vec_unpack <u64> 2; add; st_loc #1",
    "$1; $1; sub; pop",
};

typedef struct generator {
    test_random random;
    buffer text;
    unsigned function;
    unsigned labels;
} generator;

static unsigned below(generator *g, size_t bound) {
    return (unsigned)test_random_below(&g->random, bound);
}

static void write_expression(generator *g, unsigned type, unsigned depth);

static void write_pattern(generator *g, const char *pattern, unsigned depth) {
    for (const char *at = pattern; *at; at++) {
        if (*at == '$')
            write_expression(g, (unsigned)(*++at - '0'), depth);
        else if (*at == '#')
            buffer_format(&g->text, "v%c_%u", *++at, below(g, LOCALS_PER_TYPE));
        else if (*at == '?')
            buffer_format(&g->text, "%u", below(g, 10));
        else
            buffer_byte(&g->text, (uint8_t)*at);
    }
    buffer_byte(&g->text, '\n');
}

static void write_expression(generator *g, unsigned type, unsigned depth) {
    size_t count = 0;
    while (EXPRESSIONS[type][count])
        count++;
    unsigned choice = below(g, 8);
    if (choice < 2)
        buffer_format(&g->text, "copy_loc v%u_%u\n", type, below(g, LOCALS_PER_TYPE));
    else if (choice < 3)
        buffer_format(&g->text, "imm_borrow_loc v%u_%u; read_ref\n", type,
                      below(g, LOCALS_PER_TYPE));
    else
        write_pattern(g, EXPRESSIONS[type][below(g, depth ? count : 2)], depth ? depth - 1 : 0);
    if (depth && below(g, 5) == 0)
        write_pattern(g, STATEMENTS[below(g, COUNT_OF(STATEMENTS))], depth - 1);
}

static void write_statements(generator *g, unsigned depth);

static void write_choice(generator *g, unsigned depth) {
    unsigned label = g->labels++;
    write_expression(g, BOOL, 2);
    buffer_format(&g->text, "%s else%u\n", below(g, 2) ? "br_true" : "br_false", label);
    write_statements(g, depth);
    buffer_format(&g->text, "branch end%u\nelse%u:\n", label, label);
    write_statements(g, depth);
    buffer_format(&g->text, "end%u:\n", label);
}

static void write_loop(generator *g, unsigned depth) {
    unsigned label = g->labels++;
    buffer_format(&g->text,
                  "ld_u8 0; st_loc i%u\ntop%u: copy_loc i%u; ld_u8 3; lt; br_false out%u\n", depth,
                  label, depth, label);
    write_statements(g, depth);
    buffer_format(&g->text, "move_loc i%u; ld_u8 1; add; st_loc i%u; branch top%u\nout%u:\n", depth,
                  depth, label, label);
}

static void write_statements(generator *g, unsigned depth) {
    for (unsigned count = 1 + below(g, 4); count > 0; count--) {
        unsigned choice = below(g, 64);
        if (depth && choice < 12) {
            write_choice(g, depth - 1);
        } else if (depth && choice < 20) {
            write_loop(g, depth - 1);
        } else if (g->function && choice < 26) {
            write_pattern(g, "$1; $6", 1);
            buffer_format(&g->text, "call f%u; st_loc v8_0; st_loc v5_1; st_loc v1_1\n",
                          below(g, g->function));
        } else if (choice == 63) {
            write_pattern(g, HAZARDS[below(g, COUNT_OF(HAZARDS))], 1);
        } else {
            write_pattern(g, STATEMENTS[below(g, COUNT_OF(STATEMENTS))], 2);
        }
    }
}

static void write_function(generator *g) {
    buffer_format(&g->text,
                  "fun f%u(n: u64, v: vector<u64>): (u64, E, B<u64>) { let i0: u8; let i1: u8\n"
                  "let spare: u64; let sometimes: vector<u64>; let seldom: P\n",
                  g->function);
    for (unsigned i = 0; i < TYPE_COUNT * LOCALS_PER_TYPE; i++)
        buffer_format(&g->text, "let v%u_%u: %s\n", i / LOCALS_PER_TYPE, i % LOCALS_PER_TYPE,
                      TYPE_NAMES[i / LOCALS_PER_TYPE]);
    for (unsigned i = 0; i < TYPE_COUNT * LOCALS_PER_TYPE; i++) {
        write_pattern(g, EXPRESSIONS[i / LOCALS_PER_TYPE][0], 0);
        buffer_format(&g->text, "st_loc v%u_%u\n", i / LOCALS_PER_TYPE, i % LOCALS_PER_TYPE);
    }
    buffer_text(&g->text, "move_loc n; st_loc v1_0; move_loc v; st_loc v6_0\n");
    write_statements(g, 2);
    /* The results depend on every local. */
    buffer_text(
        &g->text,
        "copy_loc v0_0; copy_loc v0_1; xor; cast_u64; copy_loc v1_0; xor; copy_loc v1_1; xor\n"
        "imm_borrow_loc v4_1; imm_borrow_field P.n; read_ref; xor\n"
        "copy_loc v4_0; copy_loc v6_1; pack_variant E.Many\n");
    write_pattern(g, "$1; move_loc v6_0; pack B<u64>; ret }", 1);
}

static mg_vm *generate(uint64_t seed) {
    generator g = {.random = {seed}};
    buffer_text(&g.text, PRELUDE);
    for (; g.function < FUNCTIONS; g.function++)
        write_function(&g);
    buffer_format(&g.text, "fun main(): (u64, E, B<u64>) { ld_u64 5; ld_const V; call f%d; ret }",
                  FUNCTIONS - 1);
    mg_vm *vm = machine_new(LIBRARY, buffer_string(&g.text));
    buffer_free(&g.text);
    return vm;
}

static void check_limits(mg_vm *vm, test_random *random, machine_run whole) {
    mg_vm_request request = {.function = "0x42::m::main"};
    for (int round = 0; round < 12; round++) {
        request.gas_limit = round < 2 ? whole.execution - (uint64_t)round
                                      : 1 + test_random_below(random, whole.execution);
        machine_run run = machine_call(vm, request);
        assert_int_equal(run.execution, request.gas_limit);
        assert_string_equal(run.status,
                            request.gas_limit < whole.execution ? "OUT_OF_GAS" : whole.status);
    }
    for (int round = 0; round < 4; round++) {
        request.gas_limit =
            round ? 1 + test_random_below(random, whole.execution) : whole.execution;
        request.memory_limit = 1 + test_random_below(random, whole.peak_memory - 1);
        machine_run run = machine_call(vm, request);
        if (round == 0)
            assert_string_equal(run.status, "MEMORY_LIMIT_EXCEEDED");
    }
}

/* MOVEGAS_TEST_PROGRAMS asks for a longer run. */
static void blocks_and_steps_agree_at_every_limit(void **state) {
    (void)state;
    const char *asked = getenv("MOVEGAS_TEST_PROGRAMS");
    uint64_t programs = asked ? strtoull(asked, NULL, 10) : 150;
    uint64_t succeeded = 0;
    test_random random = {7};
    for (uint64_t seed = 0; seed < programs; seed++) {
        mg_vm *vm = generate(seed);
        machine_run whole = machine_call_named(vm, "main");
        succeeded += strcmp(whole.status, "EXECUTED") == 0;
        check_limits(vm, &random, whole);
        mg_vm_free(vm);
    }
    assert_in_range(succeeded, programs / 2, programs - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_and_steps_agree_at_every_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
