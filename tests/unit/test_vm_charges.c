/* The charges of the language, worked out by hand from the prices in machine.h. */
#include "tests/support/machine.h"

#define MODULE "module 0x42::m\n"

static void a_frame_pays_for_the_types_of_its_locals(void **state) {
    (void)state;
    assert_string_equal(
        machine_main(MODULE "fun main() { let a: u8; let b: &vector<u8>; ret }").steps,
        "-1:create_ty=7 -1:create_ty=21 0:ret=102 ");
}

static void a_generic_call_pays_for_its_type_arguments_once(void **state) {
    (void)state;
    /* 156 + 11 for the type argument + 5 for the local */
    assert_string_equal(machine_main(MODULE
                                     "fun f<T>() { let x: T; ret }"
                                     "fun main() { call f<vector<u8>>; call f<vector<u8>>; ret }")
                            .steps,
                        "0:create_ty=14 0:call_generic=172 -1:create_ty=14 0:ret=102 "
                        "1:call_generic=172 -1:create_ty=14 0:ret=102 2:ret=102 ");
}

static void generic_structs_pay_for_fields_and_self(void **state) {
    (void)state;
    assert_string_equal(
        machine_main(MODULE "struct B<T> has drop { v: vector<T> }"
                            "fun main() { let b: B<u8>; vec_pack <u8> 0; pack B<u8>; st_loc b\n"
                            " imm_borrow_loc b; imm_borrow_field B<u8>.v; pop; ret }")
            .steps,
        "-1:create_ty=14 0:create_ty=7 0:vec_pack=164 1:create_ty=14 1:create_ty=14 "
        "1:pack_generic=160 2:st_loc=112 3:imm_borrow_loc=114 4:create_ty=14 4:create_ty=14 "
        "4:imm_borrow_field_generic=155 5:pop=101 6:ret=102 ");
}

/* The abstract size that copying and comparing a value pay for. */
static void assert_sizes(const char *type, const char *value, int copied, int compared) {
    const char *steps =
        machine_main(test_format(MODULE "struct P has copy, drop { a: u8, b: u256 }"
                                        "enum E has copy, drop { None, Some { p: P } }"
                                        "fun f(a: u8) { ret }"
                                        "fun main() { let x: %s\n %s; st_loc x; copy_loc x; pop\n"
                                        " imm_borrow_loc x; imm_borrow_loc x; eq; pop; ret }",
                                 type, value))
            .steps;
    assert_contains(steps, test_format("copy_loc=%d ", 110 + 3 * copied));
    assert_contains(steps, test_format("eq=%d ", 133 + 3 * 2 * compared));
}

static void copies_and_comparisons_pay_by_abstract_size(void **state) {
    (void)state;
    assert_sizes("u256", "ld_u256 1", 40, 40);
    assert_sizes("P", "ld_u8 1; ld_u256 1; pack P", 120, 120);
    assert_sizes("E", "pack_variant E.None", 80, 80);
    assert_sizes("E", "ld_u8 1; ld_u256 1; pack P; pack_variant E.Some", 200, 200);
    assert_sizes("vector<u64>", "ld_u64 1; ld_u64 2; vec_pack <u64> 2", 56, 56);
    assert_sizes("vector<u16>", "ld_u16 1; ld_u16 2; vec_pack <u16> 2", 44, 120);
    assert_sizes("vector<P>", "ld_u8 1; ld_u256 1; pack P; vec_pack <P> 1", 160, 160);
    assert_sizes("||() has copy + drop", "ld_u8 1; pack_closure f 1", 80, 80);
}

static void an_abort_message_pays_by_the_byte(void **state) {
    (void)state;
    machine_run run = machine_main(
        MODULE "const M: vector<u8> = \"four\" fun main() { ld_u64 9; ld_const M; abort_msg }");
    assert_string_equal(run.steps, "0:ld_u64=106 1:create_ty=14 1:ld_const=122 2:abort_msg=216 ");
    assert_int_equal(run.code, 9);
}

static void an_abort_message_must_be_text(void **state) {
    (void)state;
    mg_vm *vm =
        machine_new(MODULE "fun main() { ld_u64 9; ld_u8 255; vec_pack <u8> 1; abort_msg }");
    mg_error error;
    assert_null(mg_vm_call(vm, &(mg_vm_request){.function = "0x42::m::main"}, &error));
    assert_contains(error.message, "INVALID_ABORT_MESSAGE");
    mg_vm_free(vm);
}

static void an_error_inside_a_block_is_charged_up_to_itself(void **state) {
    (void)state;
    machine_run run =
        machine_main(MODULE "fun main(): u8 { ld_u8 255; ld_u8 1; add; ld_u8 1; add; ret }");
    assert_string_equal(run.steps, "0:ld_u8=149 1:ld_u8=149 2:add=122 ");
    assert_int_equal(run.offset, 2);
}

static void running_out_takes_the_rest_unless_an_error_comes_first(void **state) {
    (void)state;
    mg_vm *vm = machine_new(MODULE "fun main(): u8 { ld_u8 255; ld_u8 1; add; ld_u8 1; add; ret }");
    machine_run run =
        machine_call(vm, (mg_vm_request){.function = "0x42::m::main", .gas_limit = 419});
    assert_string_equal(run.status, "OUT_OF_GAS");
    assert_int_equal(run.execution, 419);
    assert_int_equal(run.offset, 2);
    run = machine_call(vm, (mg_vm_request){.function = "0x42::m::main", .gas_limit = 420});
    assert_string_equal(run.status, "ARITHMETIC_ERROR");
    mg_vm_free(vm);
}

/* Each round of the loop leaves `leak` more in use. */
static void assert_memory(const char *body, uint64_t first_round, uint64_t leak) {
    machine_run run = machine_main(test_format(
        MODULE "struct P has copy, drop { a: u8, b: u8 }"
               "fun maybe(keep: bool) { let p: P; move_loc keep; br_false out\n"
               " ld_u8 0; ld_u8 0; pack P; st_loc p; out: ret }"
               "fun main() { let i: u8; let p: P; ld_u8 0; st_loc i\n again: %s\n"
               " move_loc i; ld_u8 1; add; st_loc i; copy_loc i; ld_u8 3; lt; br_true again; ret }",
        body));
    assert_int_equal(run.peak_memory, first_round + 2 * leak);
}

static void memory_is_released_by_pop_and_return_but_not_by_a_store(void **state) {
    (void)state;
    assert_memory("ld_u8 0; ld_u8 0; pack P; pop", 80, 0);
    assert_memory("ld_u8 0; ld_u8 0; pack P; st_loc p", 80, 80);
    assert_memory("ld_true; call maybe", 80, 0);
    assert_memory("ld_false; call maybe; ld_u8 0; ld_u8 0; pack P; st_loc p", 80, 80);
    assert_memory("ld_u64 0; ld_u64 0; vec_pack <u64> 2; vec_unpack <u64> 2; pop; pop", 16, 0);
}

static void the_memory_limit_stops_a_run_before_the_charge(void **state) {
    (void)state;
    mg_vm *vm = machine_new(MODULE "fun main() { ld_u64 0; vec_pack <u64> 1; pop; ret }");
    mg_vm_request request = {.function = "0x42::m::main", .memory_limit = 8};
    assert_string_equal(machine_call(vm, request).status, "EXECUTED");
    request.memory_limit = 7;
    machine_run run = machine_call(vm, request);
    assert_string_equal(run.status, "MEMORY_LIMIT_EXCEEDED");
    assert_string_equal(run.steps, "0:ld_u64=106 1:create_ty=7 ");
    mg_vm_free(vm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_pays_for_the_types_of_its_locals),
        cmocka_unit_test(a_generic_call_pays_for_its_type_arguments_once),
        cmocka_unit_test(generic_structs_pay_for_fields_and_self),
        cmocka_unit_test(copies_and_comparisons_pay_by_abstract_size),
        cmocka_unit_test(an_abort_message_pays_by_the_byte),
        cmocka_unit_test(an_abort_message_must_be_text),
        cmocka_unit_test(an_error_inside_a_block_is_charged_up_to_itself),
        cmocka_unit_test(running_out_takes_the_rest_unless_an_error_comes_first),
        cmocka_unit_test(memory_is_released_by_pop_and_return_but_not_by_a_store),
        cmocka_unit_test(the_memory_limit_stops_a_run_before_the_charge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
