/* One bad module for each rule of the verifier, beside good ones that come close. */
#include "tests/support/assembler.h"
#include "vm/move/verify/verify.h"

typedef struct example {
    const char *status; /* or "OK" */
    const char *text;
} example;

static const char PRELUDE[] =
    "struct Pair has copy, drop, store { a: u64, b: u64 }  struct Coin has store { value: u64 }\n"
    "struct Res has key { value: u64 }  struct Box<T> has key, store, drop { item: T }\n"
    "struct Copier<T: copy> has drop { item: T }\n"
    "enum E has drop { A { x: u64 }, B { x: u64 }, C { x: bool } }\n"
    "native fun pick(&mut u64, &mut u64): &mut u64  native fun id<T: drop>(T): T\n"
    "persistent native fun sum(u64, u64): u64\n";

static const char *verdict(mg_bytes bytes, const mv_verify_config *config, mv_rejection *failure) {
    mv_module *module = mv_read_module(bytes, failure);
    assert_ok(module, failure->error);
    bool ok = mv_verify_module(module, config, failure);
    mv_module_free(module);
    return ok ? "OK" : failure->status ? mg_status_name(failure->status) : "GAVE_UP";
}

/* The same, by the steps that the VM takes if every function is called. */
static const char *verdict_in_steps(mg_bytes bytes, const mv_verify_config *config,
                                    mv_rejection *failure) {
    mv_module *module = mv_open_module(bytes, failure);
    bool ok =
        module && mv_verify_structs(module, config, failure) && mv_read_functions(module, failure);
    for (size_t i = 0; ok && i < module->function_count; i++)
        ok = mv_verify_signature(module, i, config, failure) &&
             mv_verify_function(module, i, config, NULL, NULL, failure);
    mv_module_free(module);
    return ok ? "OK" : failure->status ? mg_status_name(failure->status) : "GAVE_UP";
}

/* Whether the rule is one that no run relies on, or is broken only in a row that no code names. */
static bool is_for_publishing(const char *status) {
    static const char *const STATUSES[] = {
        "DUPLICATE_ELEMENT",
        "DUPLICATE_ACQUIRES_ANNOTATION",
        "UNIMPLEMENTED_HANDLE",
        "INVALID_CONSTANT_TYPE",
        "MALFORMED_CONSTANT_DATA",
        "LOOP_IN_INSTANTIATION_GRAPH",
        "MAX_FUNCTION_DEFINITIONS_REACHED",
        "MAX_STRUCT_DEFINITIONS_REACHED",
    };
    for (size_t i = 0; i < COUNT_OF(STATUSES); i++)
        if (strcmp(status, STATUSES[i]) == 0)
            return true;
    return false;
}

static void expect(const char *status, const char *text, const mv_verify_config *config) {
    mv_rejection failure = {0};
    mg_bytes bytes = assemble(test_format("module 0x1::m %s", text));
    const char *found = verdict(bytes, config, &failure);
    if (strcmp(found, status) == 0 && !is_for_publishing(status))
        found = verdict_in_steps(bytes, config, &failure);
    if (strcmp(found, status) != 0)
        FAIL("expected %s, not %s (%s), for: %.900s", status, found, failure.error.message, text);
}

static void expect_all(const example *examples, size_t count, const char *lead, const char *tail) {
    for (size_t i = 0; i < count; i++)
        expect(examples[i].status, test_format("%s %s %s", lead, examples[i].text, tail), NULL);
}

/* `before`, over and over; unless `after` is NULL, each time with a rising number and `after`. */
static const char *repeat(const char *before, size_t count, const char *after) {
    buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_text(&out, before);
        if (after)
            buffer_format(&out, "%zu%s", i, after);
    }
    const char *text = test_copy(buffer_string(&out), out.size);
    buffer_free(&out);
    return text;
}

static void checks_declarations(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"OK", "friend 0x1::n  const A: vector<vector<bool>> = [[true], []]  const B: i8 = -1"},
        {"DUPLICATE_ELEMENT", "const A: u8 = 1  const B: u8 = 1"},
        {"DUPLICATE_ELEMENT", "friend 0x1::n  friend 0x1::n"},
        {"DUPLICATE_ELEMENT", "native fun f()  native fun f(u8)"},
        {"DUPLICATE_ELEMENT", "use struct 0x1::n::S  use struct 0x1::n::S has copy"},
        {"DUPLICATE_ELEMENT", "struct S { a: u8, a: u16 }"},
        {"DUPLICATE_ELEMENT", "enum S { A, A }"},
        {"DUPLICATE_ACQUIRES_ANNOTATION", "native fun f() acquires Res, Res"},
        {"ZERO_SIZED_STRUCT", "struct S { }"},
        {"INVALID_MODULE_HANDLE", "struct 0x1::n::S { a: u8 }"},
        {"INVALID_MODULE_HANDLE", "native fun 0x1::n::f()"},
        {"UNIMPLEMENTED_HANDLE", "use fun 0x1::m::f()"},
        {"UNIMPLEMENTED_HANDLE", "use struct 0x1::m::S"},
        {"INVALID_SIGNATURE_TOKEN", "struct S { a: &u8 }"},
        {"INVALID_SIGNATURE_TOKEN", "native fun f(vector<&u8>)"},
        {"INVALID_SIGNATURE_TOKEN", "native fun f(& &u8)"},
        {"INVALID_SIGNATURE_TOKEN", "native fun f(|Box<&u8>|)"},
        {"CONSTRAINT_NOT_SATISFIED", "native fun f(Copier<Coin>)"},
        {"CONSTRAINT_NOT_SATISFIED", "native fun f<T>(): Copier<vector<T>>"},
        {"CONSTRAINT_NOT_SATISFIED", "struct S<T> { a: Copier<T> }"},
        {"FIELD_MISSING_TYPE_ABILITY", "struct S has copy { a: Coin }"},
        {"FIELD_MISSING_TYPE_ABILITY", "struct S has key { a: signer }"},
        {"INVALID_PHANTOM_TYPE_PARAM_POSITION", "struct S<phantom T> { a: Box<T> }"},
        {"OK", "struct S<phantom T> has copy { a: u8 }  struct U<phantom T> has copy { a: S<T>, b: "
               "S<Coin> }"},
        {"INVALID_CONSTANT_TYPE", "const A: vector<signer> = []"},
        {"MALFORMED_CONSTANT_DATA", "const A: bool = raw x\"02\""},
        {"MALFORMED_CONSTANT_DATA", "const A: u8 = raw x\"0000\""},
        {"MALFORMED_CONSTANT_DATA", "const A: vector<u16> = raw x\"02000000\""},
        {"INVALID_FRIEND_DECL_WITH_SELF", "friend 0x1::m"},
        {"INVALID_FRIEND_DECL_WITH_MODULES_OUTSIDE_ACCOUNT_ADDRESS", "friend 0x2::n"},
        {"RECURSIVE_STRUCT_DEFINITION", "struct S { a: vector<S> }"},
        {"RECURSIVE_STRUCT_DEFINITION", "struct S { a: Box<U> }  enum U { A, B { f: |&S| } }"},
        {"LOOP_IN_INSTANTIATION_GRAPH",
         "fun f<T>() { call g<T> ret }  fun g<T>() { call f<vector<T>> ret }"},
        {"LOOP_IN_INSTANTIATION_GRAPH", "fun f<T>() { pack_closure f<Box<T>> 0 pop ret }"},
        {"OK", "fun f<T, U>() { call f<T, vector<T>> ret }"},
    };
    expect_all(EXAMPLES, COUNT_OF(EXAMPLES), PRELUDE, "");
}

static void checks_operands_and_flow(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"GENERIC_MEMBER_OPCODE_MISMATCH", "() { ld_u8 0 call id pop ret }"},
        {"GENERIC_MEMBER_OPCODE_MISMATCH", "() { ld_u8 0 pack Box pop ret }"},
        {"GENERIC_MEMBER_OPCODE_MISMATCH", "() { call f<> ret }"},
        {"NUMBER_OF_TYPE_ARGUMENTS_MISMATCH", "() { call id<u8, u8> ret }"},
        {"NUMBER_OF_TYPE_ARGUMENTS_MISMATCH", "() { vec_pack <> 0 pop ret }"},
        {"INVALID_SIGNATURE_TOKEN", "() { vec_pack <&u8> 0 pop ret }"},
        {"INVALID_SIGNATURE_TOKEN", "(&u8) { move_loc 0 call id<&u8> pop ret }"},
        {"CONSTRAINT_NOT_SATISFIED", "<T>(T): T { move_loc 0 call id<T> ret }"},
        {"CONSTRAINT_NOT_SATISFIED", "<T>() { let a: Copier<T> ret }"},
        {"CONSTRAINT_NOT_SATISFIED", "(address) { move_loc 0 exists Box<signer> pop ret }"},
        {"CONSTRAINT_NOT_SATISFIED", "() { vec_pack <u8> 65536 pop ret }"},
        {"INVALID_CLOSURE_MASK", "() { pack_closure sum 0b100 pop ret }"},
        {"CLOSURE_CALL_REQUIRES_FUNCTION", "() { call_closure <u8> ret }"},
        {"EMPTY_CODE_UNIT", "() { }"},
        {"INVALID_FALL_THROUGH", "() { ld_true br_true 0 }"},
        {"INVALID_LOOP_SPLIT", "() { ld_true br_true b  a: nop  b: branch a }"},
        {"OK", "() { branch b  a: nop  b: branch a }"},
        {"NEGATIVE_STACK_SIZE_WITHIN_BLOCK", "() { pop ret }"},
        {"NEGATIVE_STACK_SIZE_WITHIN_BLOCK", "() { ret pop ret }"},
        {"POSITIVE_STACK_SIZE_AT_BLOCK_END", "() { ld_true branch a  a: pop ret }"},
        {"VALUE_STACK_OVERFLOW", "(vector<u8>) { move_loc 0 vec_unpack <u8> 1025 ret }"},
        {"MISSING_ACQUIRES_ANNOTATION", "(address): Res { move_loc 0 move_from Res ret }"},
        {"MISSING_ACQUIRES_ANNOTATION", "() { call g ret }  native fun g() acquires Res"},
        {"EXTRANEOUS_ACQUIRES_ANNOTATION", "() acquires Res { ret }"},
        {"INVALID_ACQUIRES_ANNOTATION", "() acquires Coin { call f ret }"},
    };
    expect_all(EXAMPLES, COUNT_OF(EXAMPLES), "fun f", PRELUDE);
}

static void checks_the_loops_of_version_5(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"OK", "a: ld_true br_true d  b: ld_true br_true c  branch b  c: branch a  d: ret"},
        {"INVALID_LOOP_CONTINUE", "a: nop  b: ld_true br_true a  branch b"},
        {"INVALID_LOOP_BREAK", "a: ld_true br_true b  branch a  nop  b: ret"},
        {"INVALID_LOOP_SPLIT", "branch b  a: nop  b: branch a"},
    };
    expect_all(EXAMPLES, COUNT_OF(EXAMPLES), "version 5 fun f() {", "}");
}

static void checks_types(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"POP_WITHOUT_DROP_ABILITY", "(Box<Coin>) { move_loc 0 pop ret }"},
        {"COPYLOC_WITHOUT_COPY_ABILITY", "(signer) { copy_loc 0 pop ret }"},
        {"BR_TYPE_MISMATCH_ERROR", "() { ld_u8 1 br_true 2 ret }"},
        {"STLOC_TYPE_MISMATCH_ERROR", "(u8) { ld_i8 1 st_loc 0 ret }"},
        {"ABORT_TYPE_MISMATCH_ERROR", "() { ld_u8 1 abort }"},
        {"ABORT_TYPE_MISMATCH_ERROR", "() { ld_u64 1 vec_pack <u16> 0 abort_msg }"},
        {"OK", "(Coin) { ld_u64 1 vec_pack <u8> 0 abort_msg }"},
        {"RET_TYPE_MISMATCH_ERROR", "(&mut u8): &u8 { move_loc 0 ret }"},
        {"FREEZEREF_TYPE_MISMATCH_ERROR", "(&u8) { move_loc 0 freeze_ref pop ret }"},
        {"BORROWLOC_REFERENCE_ERROR", "(&u8) { imm_borrow_loc 0 pop ret }"},
        {"BORROWFIELD_TYPE_MISMATCH_ERROR",
         "(&Pair) { move_loc 0 mut_borrow_field Pair.a pop ret }"},
        {"BORROWFIELD_TYPE_MISMATCH_ERROR",
         "(&Box<u8>) { move_loc 0 imm_borrow_field Box<u64>.item pop ret }"},
        {"BORROWFIELD_TYPE_MISMATCH_ERROR",
         "(&E) { move_loc 0 imm_borrow_variant_field E.A|C.x pop ret }"},
        {"OK", "(&E): &u64 { move_loc 0 imm_borrow_variant_field E.A|B.x ret }"},
        {"CALL_TYPE_MISMATCH_ERROR", "() { ld_u8 0 call id<u16> pop ret }"},
        {"PACK_TYPE_MISMATCH_ERROR", "() { ld_u64 0 pack_variant E.C pop ret }"},
        {"PACK_TYPE_MISMATCH_ERROR", "() { ld_u64 0 pack E pop ret }"},
        {"PACK_TYPE_MISMATCH_ERROR", "(): N { pack N ret }  native struct N"},
        {"UNPACK_TYPE_MISMATCH_ERROR", "(Res) { move_loc 0 unpack Coin pop ret }"},
        {"TEST_VARIANT_TYPE_MISMATCH_ERROR", "(E) { move_loc 0 test_variant E.A pop ret }"},
        {"READREF_TYPE_MISMATCH_ERROR", "() { ld_u64 0 read_ref pop ret }"},
        {"READREF_WITHOUT_COPY_ABILITY", "(&Coin): Coin { move_loc 0 read_ref ret }"},
        {"WRITEREF_NO_MUTABLE_REFERENCE_ERROR", "(&u8) { ld_u8 0 move_loc 0 write_ref ret }"},
        {"WRITEREF_WITHOUT_DROP_ABILITY",
         "(Coin, &mut Coin) { move_loc 0 move_loc 1 write_ref ret }"},
        {"WRITEREF_TYPE_MISMATCH_ERROR", "(&mut u8) { ld_u64 0 move_loc 0 write_ref ret }"},
        {"INTEGER_OP_TYPE_MISMATCH_ERROR", "() { ld_u8 0 ld_u16 0 add pop ret }"},
        {"INTEGER_OP_TYPE_MISMATCH_ERROR", "() { ld_i8 0 ld_i8 0 xor pop ret }"},
        {"INTEGER_OP_TYPE_MISMATCH_ERROR", "() { ld_i8 0 ld_u8 0 shl pop ret }"},
        {"INTEGER_OP_TYPE_MISMATCH_ERROR", "() { ld_u8 0 negate pop ret }"},
        {"INTEGER_OP_TYPE_MISMATCH_ERROR", "() { ld_true cast_u8 pop ret }"},
        {"INTEGER_OP_TYPE_MISMATCH_ERROR", "() { ld_true ld_true lt pop ret }"},
        {"OK", "(): bool { ld_u8 1 cast_i256 negate ld_i256 -2 div ld_i256 0 ge not ret }"},
        {"BOOLEAN_OP_TYPE_MISMATCH_ERROR", "() { ld_true ld_u8 0 and pop ret }"},
        {"EQUALITY_OP_TYPE_MISMATCH_ERROR", "(Coin, Coin) { move_loc 0 move_loc 1 eq pop ret }"},
        {"EQUALITY_OP_TYPE_MISMATCH_ERROR", "() { ld_u8 0 ld_true neq pop ret }"},
        {"BORROWGLOBAL_TYPE_MISMATCH_ERROR", "() { ld_u8 0 imm_borrow_global Res pop ret }"},
        {"BORROWGLOBAL_WITHOUT_KEY_ABILITY",
         "(address) { move_loc 0 mut_borrow_global Coin pop ret }"},
        {"EXISTS_WITHOUT_KEY_ABILITY_OR_BAD_ARGUMENT",
         "(address) { move_loc 0 exists Coin pop ret }"},
        {"MOVEFROM_WITHOUT_KEY_ABILITY", "(address): Coin { move_loc 0 move_from Coin ret }"},
        {"MOVEFROM_TYPE_MISMATCH_ERROR", "(): Res { ld_u8 0 move_from Res ret }"},
        {"MOVETO_WITHOUT_KEY_ABILITY",
         "(&signer, Coin) { move_loc 0 move_loc 1 move_to Coin ret }"},
        {"MOVETO_TYPE_MISMATCH_ERROR", "(&address, Res) { move_loc 0 move_loc 1 move_to Res ret }"},
        {"TYPE_MISMATCH", "() { ld_u8 0 vec_pack <u16> 1 pop ret }"},
        {"TYPE_MISMATCH", "(&vector<u8>) { move_loc 0 vec_pop_back <u8> pop ret }"},
        {"TYPE_MISMATCH", "(&vector<u8>) { move_loc 0 ld_u8 0 vec_imm_borrow <u8> pop ret }"},
        {"TYPE_MISMATCH", "(&mut vector<u8>) { move_loc 0 ld_u64 0 vec_push_back <u8> ret }"},
        {"TYPE_MISMATCH", "(vector<u8>) { move_loc 0 vec_unpack <u64> 0 ret }"},
    };
    expect_all(EXAMPLES, COUNT_OF(EXAMPLES), "fun f", PRELUDE);
}

static void checks_function_values(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"OK", "(): u64 { ld_u64 1 ld_u64 2 pack_closure sum 0b10 call_closure <|u64|(u64)> ret }"},
        {"OK", "(): |u64, u64|(u64) has store { pack_closure sum 0 ret }"},
        {"RET_TYPE_MISMATCH_ERROR", "(): |u8|(u8) has store { pack_closure id<u8> 0 ret }"},
        {"RET_TYPE_MISMATCH_ERROR", "(E): ||(E) has copy { move_loc 0 pack_closure id<E> 1 ret }"},
        {"PACK_TYPE_MISMATCH_ERROR", "(&mut u64) { move_loc 0 pack_closure pick 1 pop ret }"},
        {"PACK_TYPE_MISMATCH_ERROR", "() { ld_u8 0 pack_closure sum 1 pop ret }"},
        {"CALL_TYPE_MISMATCH_ERROR", "(|u8|) { ld_u64 0 move_loc 0 call_closure <|u64|> ret }"},
        {"OK", "(&|| has copy): &|| { move_loc 0 ret }"},
        {"RET_TYPE_MISMATCH_ERROR", "(&mut || has copy): &mut || { move_loc 0 ret }"},
        {"UNSAFE_RET_LOCAL_OR_RESOURCE_STILL_BORROWED",
         "(u8, |&u8|(&u8)): &u8 { imm_borrow_loc 0 move_loc 1 call_closure <|&u8|(&u8)> ret }"},
    };
    expect_all(EXAMPLES, COUNT_OF(EXAMPLES), "fun f", PRELUDE);
}

static void checks_locals(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"MOVELOC_UNAVAILABLE_ERROR", "(u8) { a: move_loc 0 pop branch a }"},
        {"COPYLOC_UNAVAILABLE_ERROR",
         "() { let x: u8 ld_true br_true a ld_u8 0 st_loc x a: copy_loc x pop ret }"},
        {"BORROWLOC_UNAVAILABLE_ERROR", "() { let x: u8 imm_borrow_loc x pop ret }"},
        {"STLOC_UNSAFE_TO_DESTROY_ERROR",
         "() { let x: Coin a: ld_u64 0 pack Coin st_loc x branch a }"},
        {"UNSAFE_RET_UNUSED_VALUES_WITHOUT_DROP",
         "(Coin) { ld_true br_true a move_loc 0 unpack Coin pop a: ret }"},
        {"OK", "() { let x: u8 ret move_loc x pop ret }"},
    };
    expect_all(EXAMPLES, COUNT_OF(EXAMPLES), "fun f", PRELUDE);
}

static void checks_references(void **state) {
    (void)state;
#define LEND_X "mut_borrow_loc x st_loc m "
#define LEND_A "copy_loc p mut_borrow_field Pair.a st_loc m "
#define LEND_ITEM "copy_loc v ld_u64 0 vec_mut_borrow <u64> st_loc m "
#define LEND_RES "copy_loc at imm_borrow_global Res imm_borrow_field Res.value st_loc r "
    static const example EXAMPLES[] = {
        {"COPYLOC_EXISTS_BORROW_ERROR", LEND_X "copy_loc x pop"},
        {"MOVELOC_EXISTS_BORROW_ERROR", "imm_borrow_loc x move_loc x pop pop"},
        {"STLOC_UNSAFE_TO_DESTROY_ERROR", LEND_X "ld_u64 0 st_loc x"},
        {"BORROWLOC_EXISTS_BORROW_ERROR", LEND_X "imm_borrow_loc x pop"},
        {"OK", LEND_X "move_loc m pop move_loc x pop"},
        {"OK", LEND_X "mut_borrow_loc y st_loc m move_loc x pop"},
        {"WRITEREF_EXISTS_BORROW_ERROR", LEND_X "ld_u64 0 mut_borrow_loc x write_ref"},
        {"READREF_EXISTS_MUTABLE_BORROW_ERROR", LEND_A "copy_loc p read_ref pop"},
        {"READREF_EXISTS_MUTABLE_BORROW_ERROR", "copy_loc p copy_loc p eq pop"},
        {"FREEZEREF_EXISTS_MUTABLE_BORROW_ERROR", LEND_A "copy_loc p freeze_ref pop"},
        {"BORROWFIELD_EXISTS_MUTABLE_BORROW_ERROR",
         LEND_A "copy_loc p imm_borrow_field Pair.a pop"},
        {"BORROWFIELD_EXISTS_MUTABLE_BORROW_ERROR",
         "copy_loc p copy_loc p mut_borrow_field Pair.a pop pop"},
        {"OK", LEND_A "move_loc m copy_loc p mut_borrow_field Pair.b call pick pop"},
        {"CALL_BORROWED_MUTABLE_REFERENCE_ERROR",
         "mut_borrow_loc x mut_borrow_loc x call pick pop"},
        {"MOVELOC_EXISTS_BORROW_ERROR",
         "mut_borrow_loc x mut_borrow_loc y call pick move_loc y pop pop"},
        {"VEC_UPDATE_EXISTS_MUTABLE_BORROW_ERROR",
         LEND_ITEM "copy_loc v ld_u64 0 vec_push_back <u64>"},
        {"VEC_UPDATE_EXISTS_MUTABLE_BORROW_ERROR", LEND_ITEM "copy_loc v vec_pop_back <u64> pop"},
        {"VEC_UPDATE_EXISTS_MUTABLE_BORROW_ERROR",
         LEND_ITEM "copy_loc v ld_u64 0 ld_u64 1 vec_swap <u64>"},
        {"VEC_BORROW_ELEMENT_EXISTS_MUTABLE_BORROW_ERROR",
         LEND_ITEM "copy_loc v ld_u64 1 vec_imm_borrow <u64> pop"},
        {"OK", LEND_ITEM "copy_loc v vec_len <u64> pop"},
        {"GLOBAL_REFERENCE_ERROR", LEND_RES "copy_loc at move_from Res unpack Res pop"},
        {"GLOBAL_REFERENCE_ERROR", LEND_RES "copy_loc at mut_borrow_global Res pop"},
        {"GLOBAL_REFERENCE_ERROR", LEND_RES "call g"},
        {"OK", LEND_RES LEND_RES "move_loc r pop"},
        /* A loan made on one path only, on a later turn of a loop, and one that cannot be used. */
        {"MOVELOC_EXISTS_BORROW_ERROR", LEND_A "ld_true br_true a " LEND_X "a: move_loc x pop"},
        {"COPYLOC_EXISTS_BORROW_ERROR", LEND_A "a: copy_loc x pop " LEND_X "ld_true br_true a"},
        {"OK", "ld_true br_true a " LEND_X "a: move_loc x pop"},
    };
    expect_all(
        EXAMPLES, COUNT_OF(EXAMPLES),
        "fun f(x: u64, y: u64, p: &mut Pair, v: &mut vector<u64>, at: address) acquires Res {\n"
        "  let m: &mut u64  let r: &u64  call g\n",
        test_format("ret }  native fun g() acquires Res  %s", PRELUDE));
    static const example RETURNS[] = {
        {"UNSAFE_RET_LOCAL_OR_RESOURCE_STILL_BORROWED", "(u8): &u8 { imm_borrow_loc 0 ret }"},
        {"UNSAFE_RET_LOCAL_OR_RESOURCE_STILL_BORROWED",
         "(address): &Res acquires Res { move_loc 0 imm_borrow_global Res ret }"},
        {"RET_BORROWED_MUTABLE_REFERENCE_ERROR",
         "(&mut u8): (&mut u8, &mut u8) { copy_loc 0 copy_loc 0 ret }"},
        {"OK", "(&mut Pair): (&mut u64, &u64) { copy_loc 0 mut_borrow_field Pair.a copy_loc 0 "
               "imm_borrow_field Pair.b ret }"},
    };
    expect_all(RETURNS, COUNT_OF(RETURNS), "fun f", PRELUDE);
}

static void checks_field_accessors(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"OK", "fun f(&mut Pair) { copy_loc 0 call a copy_loc 0 call b call pick pop ret }"},
        {"CALL_BORROWED_MUTABLE_REFERENCE_ERROR",
         "fun f(&mut Pair) { copy_loc 0 call a copy_loc 0 call a call pick pop ret }"},
        {"GAVE_UP",
         "fun c(&mut Pair): &mut u64 borrows 0 { move_loc 0 mut_borrow_field Pair.b ret }"},
        {"GAVE_UP", "native fun c(&mut Pair): &mut u64 borrows 0"},
    };
    expect_all(EXAMPLES, COUNT_OF(EXAMPLES),
               "fun a(&mut Pair): &mut u64 borrows 0 { move_loc 0 mut_borrow_field Pair.a ret }\n"
               "fun b(&mut Pair): &mut u64 borrows 1 { move_loc 0 mut_borrow_field Pair.b ret }\n",
               PRELUDE);
}

static const char *nested_loops(unsigned version, size_t depth) {
    const char *text = test_format("version %u fun f() { %s", version, repeat("nop ", depth, NULL));
    while (depth-- > 0)
        text = test_format("%s ld_true br_true %zu", text, depth);
    return test_format("%s ret }", text);
}

static void holds_to_each_limit_exactly(void **state) {
    (void)state;
    for (size_t over = 0; over < 2; over++) {
        const example examples[] = {
            {"LOOP_MAX_DEPTH_REACHED", nested_loops(5, 5 + over)},
            {"LOOP_MAX_DEPTH_REACHED", nested_loops(10, 5 + over)},
            {"TOO_MANY_PARAMETERS",
             test_format("native fun f(%s)", repeat("u8 ", 128 + over, NULL))},
            {"TOO_MANY_PARAMETERS",
             test_format("native fun f(): (%s)", repeat("u8 ", 128 + over, NULL))},
            {"TOO_MANY_TYPE_PARAMETERS",
             test_format("native fun f<%s>()", repeat("T", 32 + over, ","))},
            {"TOO_MANY_TYPE_NODES",
             test_format("native fun f(|%s|)", repeat("u8 ", 127 + over, NULL))},
            {"TOO_MANY_TYPE_NODES",
             test_format("native fun f(%s u8 %s)", repeat("vector<", 19 + over, NULL),
                         repeat(">", 19 + over, NULL))},
            {"TOO_MANY_BASIC_BLOCKS",
             test_format("fun f() { %s }", repeat("ret ", 1024 + over, NULL))},
            {"VALUE_STACK_PUSH_OVERFLOW",
             test_format("fun f() { ld_true %s pop ret }", repeat("not ", 9999 + over, NULL))},
        };
        for (size_t i = 0; i < COUNT_OF(examples); i++)
            expect(over ? examples[i].status : "OK", examples[i].text, NULL);
    }
}

static void follows_its_config(void **state) {
    (void)state;
    const mv_verify_config strict = {
        .max_version = 9, .max_structs = 1, .max_fields = 1, .max_functions = 1};
    expect("UNKNOWN_VERSION", "version 10", &strict);
    expect("FEATURE_NOT_ENABLED", "version 9 enum E { A }", &strict);
    expect("FEATURE_NOT_ENABLED", "version 9 native fun f(||)", &strict);
    expect("FEATURE_NOT_ENABLED", "version 9 native fun f() pure", &strict);
    expect("FEATURE_NOT_ENABLED", "version 9 persistent native fun f()", &strict);
    expect("FEATURE_NOT_ENABLED", "version 9 fun f() { pack_closure f 0 pop ret }", &strict);
    expect("MAX_STRUCT_DEFINITIONS_REACHED", "version 9 native struct A native struct B", &strict);
    expect("MAX_FIELD_DEFINITIONS_REACHED", "version 9 struct A { a: u8, b: u8 }", &strict);
    expect("MAX_FUNCTION_DEFINITIONS_REACHED", "version 9 native fun f() native fun g()", &strict);
    expect("MAX_STRUCT_VARIANTS_REACHED", "enum E { A, B }",
           &(mv_verify_config){.enums = true, .max_variants = 1});
}

static void gives_up_on_a_flood_of_loans(void **state) {
    (void)state;
    const char *references = repeat("&u8 ", 128, NULL);
    expect("GAVE_UP",
           test_format("native fun g(%s): (%s) fun f(%s): (%s) { %s call g call g ret }",
                       references, references, references, references,
                       repeat("copy_loc ", 128, " ")),
           NULL);
}

static void bounds_complexity(void **state) {
    (void)state;
    for (size_t uses = 1; uses <= 100; uses *= 100) {
        mv_rejection failure;
        mv_module *module = mv_read_module(
            assemble(test_format(
                "module 0x1::m fun f() { %s ret }",
                repeat(test_format("vec_pack <|%s| has drop> 0 pop ", repeat("u8 ", 100, NULL)),
                       uses, NULL))),
            &failure);
        require(module && mv_check_complexity(module, &failure) == (uses == 1));
        assert_true(uses == 1 || failure.status == MG_STATUS_PROGRAM_TOO_COMPLEX);
        mv_module_free(module);
    }
}

static void reports_heights_and_places(void **state) {
    (void)state;
    mv_rejection failure;
    mv_module *module =
        mv_read_module(assemble("module 0x1::m fun f(): u8 { ld_u8 1 ld_u8 2 add ret branch 0 }"
                                "fun g() { let x: u8 nop copy_loc x pop ret }"),
                       &failure);
    require(module && mv_verify_structs(module, NULL, &failure));
    arena pool = {0};
    mv_body body;
    require(mv_verify_function(module, 0, NULL, &pool, &body, &failure));
    static const uint16_t HEIGHTS[] = {0, 1, 2, 1, MV_NONE};
    assert_memory_equal(body.heights, HEIGHTS, sizeof HEIGHTS);
    assert_int_equal(body.max_height, 2);
    assert_int_equal(body.code[1].value, 2);
    assert_false(mv_verify_function(module, 1, NULL, NULL, NULL, &failure));
    assert_string_equal(
        failure.error.message,
        "0x1::m: function g, instruction 1 (copy_loc 0): the local may hold no value");
    arena_free(&pool);
    mv_module_free(module);
}

/* Whatever a changed byte does, the answer is a pass or a named refusal. */
static void survives_damaged_modules(void **state) {
    (void)state;
    mg_bytes good = assemble(test_format(
        "module 0x1::m %s fun f<T: drop>(p: &mut Pair, e: &E, t: T): u64 { let m: &mut u64\n"
        "a: " LEND_A "move_loc m copy_loc p mut_borrow_field Pair.b call pick read_ref\n"
        "copy_loc e imm_borrow_variant_field E.A|B.x read_ref pack_closure sum 1 call_closure "
        "<|u64|(u64)>\n"
        "vec_pack <u64> 1 pop copy_loc e test_variant E.C br_true a move_loc t call id<T> pack "
        "Box<T> pop ld_u64 0 ret }",
        PRELUDE));
    mv_rejection failure;
    assert_string_equal(verdict(good, NULL, &failure), "OK");
    uint8_t *bytes = (uint8_t *)test_copy(good.data, good.size);
    test_random random = {7};
    size_t refused = 0;
    for (size_t round = 0; round < 10000; round++) {
        memcpy(bytes, good.data, good.size);
        bytes[test_random_below(&random, good.size)] =
            (uint8_t)test_random_below(&random, round % 2 ? 16 : 128);
        mv_module *module = mv_read_module((mg_bytes){bytes, good.size}, &failure);
        bool ok = module && mv_verify_module(module, NULL, &failure);
        assert_true(ok || failure.status || strstr(failure.error.message, "bytecode version"));
        refused += module && !ok;
        mv_module_free(module);
    }
    assert_true(refused > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_declarations),
        cmocka_unit_test(checks_operands_and_flow),
        cmocka_unit_test(checks_the_loops_of_version_5),
        cmocka_unit_test(checks_types),
        cmocka_unit_test(checks_function_values),
        cmocka_unit_test(checks_locals),
        cmocka_unit_test(checks_references),
        cmocka_unit_test(checks_field_accessors),
        cmocka_unit_test(holds_to_each_limit_exactly),
        cmocka_unit_test(follows_its_config),
        cmocka_unit_test(gives_up_on_a_flood_of_loans),
        cmocka_unit_test(bounds_complexity),
        cmocka_unit_test(reports_heights_and_places),
        cmocka_unit_test(survives_damaged_modules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
