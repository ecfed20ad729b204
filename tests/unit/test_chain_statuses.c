/* The statuses that the chain records for failures at the edges of the language. */
#include "base/bcs.h"
#include "tests/support/calls.h"

#define ALICE MG_BUILTIN_SENDER

static mg_chain *chain;

static int open_chain(void **state) {
    (void)state;
    chain = test_chain(NULL, NULL);
    return 0;
}

static int close_chain(void **state) {
    (void)state;
    mg_chain_close(chain);
    return 0;
}

/* Runs it as a node would, so that a faulty request has a result too, and frees it. */
static mg_result *replay(mg_transaction *transaction) {
    mg_chain_info info;
    require(mg_chain_describe(chain, &info, NULL));
    transaction->max_gas = 1000000;
    transaction->gas_unit_price = 100;
    transaction->expiration = UINT64_MAX;
    transaction->chain_id = info.chain_id;
    mg_result *result = test_run_balanced(
        chain, transaction, (mg_run_options){.replay = true, .report_discard = true}, NULL);
    mg_transaction_free(transaction);
    return result;
}

/* The code in the ExecutionStatus::MiscellaneousError that the chain records. Frees the result. */
static uint64_t recorded_code(mg_result *result) {
    enum {
        MISCELLANEOUS = 4
    };
    bcs_reader in = bcs_open(result->execution_status);
    if (bcs_read_u8(&in) != MISCELLANEOUS || !bcs_read_bool(&in))
        FAIL("the outcome is %s", result->vm_status);
    uint64_t code = bcs_read_u64(&in);
    mg_result_free(result);
    return code;
}

/* Publishes one module at 0xa11ce, with the metadata of a package "p" that holds just `m`. */
static mg_result *publish(const char *module) {
    mg_bytes code = assemble(module);
    buffer hex = {0};
    buffer_text(&hex, "hex:[\"0x");
    for (size_t i = 0; i < code.size; i++)
        buffer_format(&hex, "%02x", code.data[i]);
    buffer_text(&hex, "\"]");
    mg_transaction *call =
        test_call(ALICE, "0x1::code::publish_package_txn",
                  (const char *[]){"hex:0x0170010000000000000000000001016d0000000000",
                                   buffer_string(&hex), NULL});
    buffer_free(&hex);
    return replay(call);
}

static void global_operations_without_key_have_their_own_codes(void **state) {
    (void)state;
    static const char head[] = "module 0xa11ce::m version 6 struct S has drop { x: u64 }";
    assert_int_equal(recorded_code(publish(test_format(
                         "%s fun f(&signer, S) { move_loc 0 move_loc 1 move_to S ret }", head))),
                     1065);
    assert_int_equal(recorded_code(publish(test_format(
                         "%s fun f(address) { move_loc 0 mut_borrow_global S pop ret }", head))),
                     1061);
}

static void a_stack_overflow_is_placed_at_the_call(void **state) {
    (void)state;
    mg_chain *own = test_chain_with("entry fun ping() { nop; nop; call pong; ret }\n"
                                    "fun pong() { nop; call ping; ret }",
                                    NULL);
    mg_result *result = test_run_m(own, "ping", NULL);
    assert_contains(result->vm_status, "m::ping at code offset 2: CALL_STACK_OVERFLOW");
    mg_result_free(result);
    mg_chain_close(own);
}

static void a_resource_key_nests_eight_deep(void **state) {
    (void)state;
    mg_chain *own =
        test_chain_with("struct R<phantom T> has key { n: u8 } const ONE: address = @0x1\n"
                        "entry fun probe<T>() { ld_const ONE; exists R<vector<T>>; pop; ret }",
                        NULL);
    assert_int_equal(test_status_of_m(own, test_format("probe<%s>", test_nested_vector(7)), NULL),
                     MG_STATUS_EXECUTED);
    assert_int_equal(test_status_of_m(own, test_format("probe<%s>", test_nested_vector(8)), NULL),
                     MG_STATUS_VALUE_SERIALIZATION_ERROR);
    mg_chain_close(own);
}

/* `borrow` adds 12 levels to its type argument, and `lend` makes a reference to that. */
static void a_reference_counts_as_a_level_of_a_type(void **state) {
    (void)state;
    const char *deep = "T";
    for (int i = 0; i < 11; i++)
        deep = test_format("vector<%s>", deep);
    mg_chain *own = test_chain_with(
        test_format("fun lend<T: drop>(x: T) { imm_borrow_loc x; pop; ret }\n"
                    "entry fun borrow<T: drop>() { vec_pack <%s> 0; call lend<vector<%s>>; ret }",
                    deep, deep),
        NULL);
    assert_int_equal(test_status_of_m(own, test_format("borrow<%s>", test_nested_vector(6)), NULL),
                     MG_STATUS_EXECUTED);
    mg_result *result = test_run_m(own, test_format("borrow<%s>", test_nested_vector(7)), NULL);
    assert_int_equal(result->status_code, MG_STATUS_VM_MAX_TYPE_DEPTH_REACHED);
    assert_contains(result->vm_status, "m::lend at code offset 0");
    mg_result_free(result);
    mg_chain_close(own);
}

static void a_verifier_status_is_hidden_inside_an_instruction(void **state) {
    (void)state;
    mg_chain *own =
        test_chain_with("struct Q<phantom A, phantom B, phantom C, phantom D> has drop { n: u8 }\n"
                        "fun idle<T>() { ret }\n"
                        "fun packs<T>() { ld_u8 0; pack Q<T, T, T, T>; pop; ret }\n"
                        "fun calls<T>() { call idle<Q<T, T, T, T>>; ret }\n"
                        "entry fun in_pack<T>() { call packs<Q<T, T, T, T>>; ret }\n"
                        "entry fun in_call<T>() { call calls<Q<T, T, T, T>>; ret }",
                        NULL);
    const char *type = test_nested_vector(7); /* which makes 133 nodes */
    mg_result *result = test_run_m(own, test_format("in_pack<%s>", type), NULL);
    assert_contains(result->detail, "TOO_MANY_TYPE_NODES: a type has 133 nodes");
    assert_int_equal(recorded_code(result), MG_STATUS_VERIFICATION_ERROR);
    assert_int_equal(recorded_code(test_run_m(own, test_format("in_call<%s>", type), NULL)),
                     MG_STATUS_TOO_MANY_TYPE_NODES);
    mg_chain_close(own);
}

static void a_huge_type_fails_as_on_chain_while_it_has_no_value(void **state) {
    (void)state;
    const char *body = "use fun 0x1::bcs::to_bytes<T>(&T): vector<u8>\n"
                       "entry fun run() { let v: vector<A40> vec_pack <A40> 0; st_loc v\n"
                       "  imm_borrow_loc v; call to_bytes<vector<A40>>; pop; ret }\n"
                       "struct A0 has drop { n: u8 }";
    for (int i = 1; i <= 40; i++)
        body = test_format("%s struct A%d has drop { a: A%d, b: A%d }", body, i, i - 1, i - 1);
    mg_chain *own = test_chain_with(body, NULL);
    assert_int_equal(test_status_of_m(own, "run", NULL), MG_STATUS_TOO_MANY_TYPE_NODES);
    mg_chain_close(own);
}

static void an_undefined_native_is_a_missing_dependency(void **state) {
    (void)state;
    mg_chain *own = test_chain_with("native fun odd() entry fun run() { call odd; ret }", NULL);
    assert_int_equal(recorded_code(test_run_m(own, "run", NULL)), MG_STATUS_MISSING_DEPENDENCY);
    mg_chain_close(own);
}

static mg_result *replay_script(mg_bytes bytecode) {
    /* The constructor refuses a bad script, so it is put in afterwards. */
    mg_transaction *script =
        mg_transaction_script(assemble("script fun main() { ret }"), NULL, NULL, NULL, NULL);
    require(script);
    script->script = bytecode;
    script->sender = test_address(ALICE);
    return replay(script);
}

static mg_result *replay_old_script(uint8_t version, const char *function) {
    mg_bytes code = assemble(test_format("script version 5 fun %s", function));
    uint8_t *patched = (uint8_t *)test_copy(code.data, code.size);
    patched[4] = version;
    return replay_script((mg_bytes){patched, code.size});
}

static void old_scripts_run_and_unreadable_ones_are_kept(void **state) {
    (void)state;
    mg_result *result = replay_old_script(3, "main(signer) { ld_u64 9; abort }");
    assert_int_equal(result->abort_code, 9);
    mg_result_free(result);
    assert_int_equal(recorded_code(replay_old_script(3, "main(&signer) { ret }")),
                     MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE);
    assert_int_equal(recorded_code(replay_old_script(3, "main() { vec_pack <u8> 0; pop; ret }")),
                     MG_STATUS_CODE_DESERIALIZATION_ERROR);
    assert_int_equal(recorded_code(replay_script(text_bytes("no script"))),
                     MG_STATUS_CODE_DESERIALIZATION_ERROR);
}

static void the_fee_statement_needs_module_events(void **state) {
    (void)state;
    static const uint32_t module_events[] = {26};
    for (size_t off = 0; off < 2; off++) {
        mg_chain *own = test_chain_with(
            "entry fun run() { ret }",
            &(mg_chain_options){.disable_features = module_events, .disable_feature_count = off});
        mg_result *result = test_run_m(own, "run", NULL);
        assert_int_equal(result->event_count, !off);
        mg_result_free(result);
        mg_chain_close(own);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_operations_without_key_have_their_own_codes),
        cmocka_unit_test(a_stack_overflow_is_placed_at_the_call),
        cmocka_unit_test(a_resource_key_nests_eight_deep),
        cmocka_unit_test(a_reference_counts_as_a_level_of_a_type),
        cmocka_unit_test(a_verifier_status_is_hidden_inside_an_instruction),
        cmocka_unit_test(a_huge_type_fails_as_on_chain_while_it_has_no_value),
        cmocka_unit_test(an_undefined_native_is_a_missing_dependency),
        cmocka_unit_test(old_scripts_run_and_unreadable_ones_are_kept),
        cmocka_unit_test(the_fee_statement_needs_module_events),
    };
    return cmocka_run_group_tests(tests, open_chain, close_chain);
}
