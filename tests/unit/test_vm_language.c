/* What the instructions do, and how runs fail. */
#include "tests/support/machine.h"

#define MODULE "module 0x42::m\n"

static void a_copied_local_keeps_its_value_when_the_local_changes(void **state) {
    (void)state;
    assert_string_equal(machine_main(MODULE
                                     "fun bump(r: &mut u8) { ld_u8 9; move_loc r; write_ref; ret }"
                                     "fun main(): (u8, u8, u8, u8) { let x: u8\n"
                                     " ld_u8 1; st_loc x; copy_loc x\n"
                                     " ld_u8 2; st_loc x; imm_borrow_loc x; read_ref\n"
                                     " ld_u8 3; mut_borrow_loc x; write_ref; copy_loc x\n"
                                     " mut_borrow_loc x; call bump; move_loc x; ret }")
                            .results,
                        "01 02 03 09");
}

static void a_local_can_be_stored_from_a_reference_to_itself(void **state) {
    (void)state;
    assert_string_equal(machine_main(MODULE "fun main(): u16 { let x: u16; let r: &u16\n"
                                            " ld_u16 513; st_loc x; imm_borrow_loc x; st_loc r\n"
                                            " move_loc r; read_ref; st_loc x; move_loc x; ret }")
                            .results,
                        "0102");
}

static void copies_are_deep(void **state) {
    (void)state;
    assert_string_equal(
        machine_main(MODULE
                     "struct S has copy, drop { n: u8, v: vector<vector<u16>> }"
                     "fun main(): (S, S) { let a: S; let b: S\n"
                     " ld_u8 7; ld_u16 1; vec_pack <u16> 1; vec_pack <vector<u16>> 1; pack S\n"
                     " st_loc a; copy_loc a; st_loc b\n"
                     " mut_borrow_loc b; mut_borrow_field S.v; ld_u64 0\n"
                     " vec_mut_borrow <vector<u16>>; ld_u16 2; vec_push_back <u16>\n"
                     " move_loc a; move_loc b; ret }")
            .results,
        "0701010100 07010201000200");
}

static void vectors_pack_swap_pop_and_unpack(void **state) {
    (void)state;
    assert_string_equal(
        machine_main(MODULE
                     "const V: vector<u32> = [1, 2, 3]"
                     "fun main(): (u32, u64, u32, u32) { let v: vector<u32>\n"
                     " ld_const V; st_loc v; mut_borrow_loc v; ld_u64 0; ld_u64 2; vec_swap <u32>\n"
                     " mut_borrow_loc v; vec_pop_back <u32>; imm_borrow_loc v; vec_len <u32>\n"
                     " move_loc v; vec_unpack <u32> 2; ret }")
            .results,
        "01000000 0200000000000000 03000000 02000000");
}

static void vector_errors_have_their_codes(void **state) {
    (void)state;
    const char *const bodies[] = {"imm_borrow_loc v; ld_u64 0; vec_imm_borrow <u64>; read_ref",
                                  "mut_borrow_loc v; vec_pop_back <u64>",
                                  "move_loc v; vec_unpack <u64> 1"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        machine_run run = machine_main(test_format(
            MODULE "fun main(): u64 { let v: vector<u64>; vec_pack <u64> 0; st_loc v; %s; ret }",
            bodies[i]));
        assert_string_equal(run.status, "VECTOR_OPERATION_ERROR");
        assert_int_equal(run.code, i + 1);
    }
}

#define SHAPE                                                                                      \
    MODULE "enum Shape has copy, drop { Dot, Line { a: u8, n: u64 }, Wide { a: u256, n: u64 } }"

static void a_shared_field_is_found_in_each_variant(void **state) {
    (void)state;
    assert_string_equal(
        machine_main(SHAPE
                     "fun n(s: Shape): u64 { imm_borrow_loc s\n"
                     " imm_borrow_variant_field Shape.Line|Wide.n; read_ref; ret }"
                     "fun main(): (u64, u64, bool, u8, u64) { let s: Shape\n"
                     " ld_u8 1; ld_u64 5; pack_variant Shape.Line; st_loc s; copy_loc s; call n\n"
                     " ld_u256 1; ld_u64 6; pack_variant Shape.Wide; call n\n"
                     " imm_borrow_loc s; test_variant Shape.Line\n"
                     " move_loc s; unpack_variant Shape.Line; ret }")
            .results,
        "0500000000000000 0600000000000000 01 01 0500000000000000");
}

static void the_wrong_variant_is_charged_as_found_and_fails(void **state) {
    (void)state;
    machine_run run = machine_main(
        SHAPE "fun main() { pack_variant Shape.Dot; unpack_variant Shape.Line; pop; pop; ret }");
    assert_string_equal(run.status, "STRUCT_VARIANT_MISMATCH");
    assert_string_equal(run.steps, "0:pack_variant=118 1:unpack_variant=122 ");
}

static void closures_merge_captured_and_given_arguments(void **state) {
    (void)state;
    assert_string_equal(
        machine_main(MODULE
                     "fun f(a: u128, b: u8, c: vector<u8>, d: u16): (u128, u8, vector<u8>, u16) {\n"
                     " move_loc a; move_loc b; move_loc c; move_loc d; ret }"
                     "fun main(): (u128, u8, vector<u8>, u16) {\n"
                     " let g: |u8, u16|(u128, u8, vector<u8>, u16) has copy + drop\n"
                     " ld_u128 1; ld_u8 3; vec_pack <u8> 1; pack_closure f 0b0101; st_loc g\n"
                     " ld_u8 2; ld_u16 4; copy_loc g\n"
                     " call_closure <|u8, u16|(u128, u8, vector<u8>, u16)>; ret }")
            .results,
        "01000000000000000000000000000000 02 0103 0400");
}

static void a_stored_closure_reads_back_and_runs(void **state) {
    (void)state;
    mg_vm *vm = machine_new(
        MODULE "public persistent fun add(a: u8, b: u8): u8 { move_loc a; move_loc b; add; ret }"
               "fun make(): (|u8|(u8) has drop + store) { ld_u8 5; pack_closure add 0b01; ret }"
               "fun apply(f: |u8|(u8) has drop + store): (u8, bool) {\n"
               " imm_borrow_loc f; imm_borrow_loc f; eq; pop\n"
               " ld_u8 2; move_loc f; call_closure <|u8|(u8)>; ld_true; ret }");
    machine_run made = machine_call_named(vm, "make");
    assert_string_equal(made.results,
                        test_format("070100%062d42016d036164640001000000000000000105", 0));
    uint8_t bytes[] = {7, 1, 0, [34] = 0x42, 1, 'm', 3, 'a', 'd', 'd', 0, 1, [50] = 1, 5};
    mg_vm_request request = {.function = "0x42::m::apply",
                             .arguments = &(mg_bytes){bytes, sizeof bytes},
                             .argument_count = 1};
    assert_string_equal(machine_call(vm, request).results, "07 01");
    bytes[42] = 3; /* a mask that gives it another type */
    mg_error error;
    assert_null(mg_vm_call(vm, &request, &error));
    assert_contains(error.message, "argument 1");
    mg_vm_free(vm);
}

static bool read_counter(void *user, const mg_address *address, const char *type,
                         mg_vm_resource *resource, mg_error *error) {
    (void)user, (void)type, (void)error;
    resource->exists = address->bytes[31] == 1;
    resource->data = (mg_bytes){(const uint8_t *)"\x05", resource->exists};
    resource->cost = 1000;
    return true;
}

static void only_a_write_makes_a_resource_dirty(void **state) {
    (void)state;
    const char *const modules[] = {
        MODULE
        "const ONE: address = @0x1 const TWO: address = @0x2 struct C has key, drop { n: u8 }"
        "fun look() acquires C { ld_const ONE; mut_borrow_global C; pop\n"
        " ld_const ONE; exists C; pop; ret }"
        "fun same() acquires C { ld_u8 5; ld_const ONE; mut_borrow_global C\n"
        " mut_borrow_field C.n; write_ref; ret }"
        "fun take() acquires C { ld_const ONE; move_from C; pop; ret }"
        "fun miss() acquires C { ld_const TWO; move_from C; pop; ret }"
        "fun give(s: &signer) { move_loc s; ld_u8 1; pack C; move_to C; ret }",
        NULL};
    mg_vm *vm = machine_with(&(mg_vm_options){.read_resource = read_counter}, modules);
    machine_run look = machine_call_named(vm, "look");
    assert_string_equal(look.changes, "");
    assert_int_equal(look.io, 1000);
    assert_contains(machine_call_named(vm, "same").changes, "modify 0x");
    assert_contains(machine_call_named(vm, "take").changes, "delete 0x");
    assert_string_equal(machine_call_named(vm, "miss").status, "MISSING_DATA");
    uint8_t signer[32] = {[31] = 1};
    mg_vm_request give = {
        .function = "0x42::m::give", .arguments = &(mg_bytes){signer, 32}, .argument_count = 1};
    assert_string_equal(machine_call(vm, give).status, "RESOURCE_ALREADY_EXISTS");
    signer[31] = 2;
    assert_contains(machine_call(vm, give).changes, "::m::C=01;");
    mg_vm_free(vm);
}

static void a_reentered_module_cannot_touch_its_resources(void **state) {
    (void)state;
    mg_vm *vm =
        machine_new("module 0x42::other public fun run(f: ||() has drop) { move_loc f; "
                    "call_closure <||()>; ret }",
                    MODULE "use fun 0x42::other::run(||() has drop) const A: address = @0x1\n"
                           "struct C has key { n: u8 } fun idle() { ret }"
                           "fun peek() { ld_const A; exists C; pop; ret }"
                           "fun harmless() { pack_closure idle 0; call run; call peek; ret }"
                           "fun touches() { pack_closure peek 0; call run; ret }"
                           "module_lock fun locked() { call harmless; ret }");
    assert_string_equal(machine_call_named(vm, "touches").status, "RUNTIME_DISPATCH_ERROR");
    assert_string_equal(machine_call_named(vm, "locked").status, "RUNTIME_DISPATCH_ERROR");
    assert_string_equal(machine_call_named(vm, "harmless").status, "EXECUTED");
    mg_vm_free(vm);
}

static machine_run recurse(const char *held, const char *dropped, uint64_t depth) {
    return machine_main(test_format(MODULE
                                    "fun down(n: u64) { copy_loc n; ld_u64 0; eq; br_true out\n"
                                    " %s; move_loc n; ld_u64 1; sub; call down; %s; out: ret }"
                                    "fun main() { ld_u64 %llu; call down; ret }",
                                    held, dropped, (unsigned long long)depth));
}

static void the_call_stack_holds_1024_callers(void **state) {
    (void)state;
    assert_string_equal(recurse("", "", 1023).status, "EXECUTED");
    assert_string_equal(recurse("", "", 1024).status, "CALL_STACK_OVERFLOW");
}

static void the_operand_stack_holds_1024_values_over_all_frames(void **state) {
    (void)state;
    assert_string_equal(recurse("ld_u8 0; ld_u8 0", "pop; pop", 511).status, "EXECUTED");
    assert_string_equal(recurse("ld_u8 0; ld_u8 0", "pop; pop", 512).status,
                        "EXECUTION_STACK_OVERFLOW");
}

static void a_type_that_is_too_deep_fails_only_when_reached(void **state) {
    (void)state;
    const char *module = MODULE "fun f<T>() { ret }"
                                "fun g<T>(go: bool) { move_loc go; br_false out\n"
                                " call f<vector<vector<T>>>; out: ret }";
    const char *type = "u8";
    for (int depth = 1; depth < 19; depth++)
        type = test_format("vector<%s>", type);
    mg_vm *vm = machine_new(module);
    uint8_t go = 0;
    mg_vm_request request = {.function = "0x42::m::g",
                             .type_arguments = &type,
                             .type_argument_count = 1,
                             .arguments = &(mg_bytes){&go, 1},
                             .argument_count = 1};
    assert_string_equal(machine_call(vm, request).status, "EXECUTED");
    go = 1;
    assert_string_equal(machine_call(vm, request).status, "VM_MAX_TYPE_DEPTH_REACHED");
    mg_vm_free(vm);
}

static void closures_nested_too_deeply_fail_without_recursing(void **state) {
    (void)state;
    machine_run run = machine_main(
        MODULE
        "fun idle() { ret } fun wrap(f: ||() has drop) { ret }"
        "fun main() { let f: ||() has drop; let i: u64\n"
        " pack_closure idle 0; st_loc f; ld_u64 0; st_loc i\n"
        " again: move_loc f; pack_closure wrap 1; st_loc f\n"
        " move_loc i; ld_u64 1; add; st_loc i; copy_loc i; ld_u64 2000; lt; br_true again; ret }");
    assert_string_equal(run.status, "VM_MAX_VALUE_DEPTH_REACHED");
}

static void a_missing_module_fails_at_the_call_and_can_be_added(void **state) {
    (void)state;
    mg_vm *vm = machine_new(MODULE "use fun 0x42::late::f(): u64 fun main(): u64 { call f; ret }");
    assert_string_equal(machine_call_named(vm, "main").status, "LINKER_ERROR");
    mg_error error;
    mg_bytes late = assemble("module 0x42::late public fun f(): u64 { ld_u64 8; ret }");
    assert_ok(mg_vm_add_module(vm, late, &error), error);
    assert_int_equal(machine_u64(machine_call_named(vm, "main")), 8);
    assert_false(mg_vm_add_module(vm, late, &error));
    mg_vm_free(vm);
}

static void a_module_cannot_claim_abilities_for_an_imported_struct(void **state) {
    (void)state;
    mg_vm *vm = machine_new("module 0x42::coin struct Coin { n: u64 }",
                            MODULE "use struct 0x42::coin::Coin has copy, drop\n"
                                   "fun main() { let c: Coin; ret }");
    assert_string_equal(machine_call_named(vm, "main").status, "TYPE_MISMATCH");
    mg_vm_free(vm);
}

static void halve(void *user, mg_native_call *call) {
    uint8_t *result = user;
    *result = call->arguments[0].data[0] / 2;
    call->results[0] = (mg_bytes){result, 1};
    call->cost = 1000;
    call->aborts = call->arguments[0].data[0] % 2;
    call->abort_code = 77;
}

static void natives_charge_return_and_abort(void **state) {
    (void)state;
    uint8_t result;
    const char *const modules[] = {MODULE "native fun halve(u8): u8 native fun absent()"
                                          "fun even(): u8 { ld_u8 6; call halve; ret }"
                                          "fun odd(): u8 { ld_u8 7; call halve; ret }",
                                   NULL};
    mg_native native = {test_format("0x%062d42::m::halve", 0), halve};
    mg_vm *vm = machine_with(
        &(mg_vm_options){.natives = &native, .native_count = 1, .user = &result}, modules);
    machine_run even = machine_call_named(vm, "even");
    assert_string_equal(even.results, "03");
    assert_string_equal(even.steps, "0:ld_u8=149 1:call=120 halve(40)=1000 2:ret=102 ");
    machine_run odd = machine_call_named(vm, "odd");
    assert_int_equal(odd.code, 77);
    assert_contains(odd.function, "::m::halve");
    assert_int_equal(odd.execution, 1269);
    mg_error error;
    assert_null(mg_vm_call(vm, &(mg_vm_request){.function = "0x42::m::absent"}, &error));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    assert_contains(error.message, "m::absent");
    mg_vm_free(vm);
}

static void ignore_block(void *user, const mg_path *path, const mg_block *block) {
    (void)user, (void)path, (void)block;
}

static void wrong_requests_are_named(void **state) {
    (void)state;
    mg_vm *vm = machine_new(MODULE "fun f<T: copy>(a: u8) { ret }");
    const char *types[] = {"u8", "signer"};
    const mg_hooks blocks_only = {.block = ignore_block};
    const struct {
        mg_vm_request request;
        const char *message;
    } cases[] = {
        {{.function = "0x42::m::g"}, "there is no function"},
        {{.function = "0x42::n::f"}, "there is no module"},
        {{.function = "f"}, "the function's name"},
        {{.function = "0x42::m::f"}, "takes 1 type arguments, not 0"},
        {{"0x42::m::f", .type_arguments = types + 1, .type_argument_count = 1},
         "lacks the ability copy"},
        {{"0x42::m::f", .type_arguments = types, .type_argument_count = 1},
         "takes 1 arguments, not 0"},
        {{"0x42::m::f", .hooks = &blocks_only, .hook_count = 1}, "needs an `instruction` hook"},
    };
    mg_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(mg_vm_call(vm, &cases[i].request, &error));
        assert_contains(error.message, cases[i].message);
    }
    mg_gas_parameter misspelt = {"instr.ad", 1};
    assert_null(mg_vm_new(&(mg_vm_options){.prices = &misspelt, .price_count = 1}, &error));
    assert_contains(error.message, "instr.ad");
    mg_vm_free(vm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copied_local_keeps_its_value_when_the_local_changes),
        cmocka_unit_test(a_local_can_be_stored_from_a_reference_to_itself),
        cmocka_unit_test(copies_are_deep),
        cmocka_unit_test(vectors_pack_swap_pop_and_unpack),
        cmocka_unit_test(vector_errors_have_their_codes),
        cmocka_unit_test(a_shared_field_is_found_in_each_variant),
        cmocka_unit_test(the_wrong_variant_is_charged_as_found_and_fails),
        cmocka_unit_test(closures_merge_captured_and_given_arguments),
        cmocka_unit_test(a_stored_closure_reads_back_and_runs),
        cmocka_unit_test(only_a_write_makes_a_resource_dirty),
        cmocka_unit_test(a_reentered_module_cannot_touch_its_resources),
        cmocka_unit_test(the_call_stack_holds_1024_callers),
        cmocka_unit_test(the_operand_stack_holds_1024_values_over_all_frames),
        cmocka_unit_test(a_type_that_is_too_deep_fails_only_when_reached),
        cmocka_unit_test(closures_nested_too_deeply_fail_without_recursing),
        cmocka_unit_test(a_missing_module_fails_at_the_call_and_can_be_added),
        cmocka_unit_test(a_module_cannot_claim_abilities_for_an_imported_struct),
        cmocka_unit_test(natives_charge_return_and_abort),
        cmocka_unit_test(wrong_requests_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
