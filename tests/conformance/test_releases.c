/* Charges that changed between releases with no new parameter or flag to show it. */
#include "base/digest.h"
#include "tests/support/assembler.h"
#include "tests/support/chain.h"
#include "vm/aptos/rules.h"

static const char module_text[] =
    "module 0x42::m version 6 "
    "use struct 0x1::option::Option<T> has copy, drop, store "
    "fun leaf<T>() { ret } "
    "fun plain() { call leaf<u8>; ret } "
    "fun generic<T>() { call leaf<T>; ret } "
    "fun first() { call plain; call generic<u8>; ret } "
    "fun second() { call plain; call generic<u8>; ret } "
    "public entry fun calls() { call first; call first; call second; ret } "
    "struct Box<T> has drop { item: T } "
    "fun packs() { ld_u8 1; pack Box<u8>; pop; ret } "
    "public entry fun boxes() { call packs; call packs; ret } "
    "public entry fun signers(s: &signer) { copy_loc s; move_loc s; eq; pop; ret } "
    "public entry fun optional(n: Option<u8>) { ret }";

static const char closure_text[] = "module 0x42::m version 8 fun f() { ret } "
                                   "public entry fun copies() { let c: ||() has copy + drop\n"
                                   " pack_closure f 0; st_loc c; copy_loc c; pop; ret }";

/* The steps of one opcode that the instructions of a module were charged. */
typedef struct steps {
    const char *module;
    mg_opcode opcode;
    uint64_t count;
    uint64_t cost;
} steps;

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    steps *seen = user;
    if (step->opcode == seen->opcode && step->offset != MG_OFFSET_ENTRY &&
        strcmp(path->function->module, seen->module) == 0) {
        seen->count++;
        seen->cost += step->cost;
    }
}

/* Runs a function of the text, and closes the chain. */
static steps count_steps(mg_chain *chain, const char *text, const char *function,
                         const char *argument, steps seen) {
    test_install(chain, assemble(text));
    test_fund(chain, "0xa11ce", 10 * TEST_APT);
    require(
        mg_chain_attach(chain, &(mg_hooks){.user = &seen, .instruction = on_instruction}, NULL));
    mg_transaction *call =
        test_call("0xa11ce", test_format("0x42::m::%s", function), MG_LIST(argument));
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){0}, NULL);
    assert_string_equal(result->vm_status, "Executed successfully");
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return seen;
}

static mg_chain *devnet(const char *month) {
    return test_chain(test_format("devnet-%s.blob", month), NULL);
}

static uint64_t type_charges(const char *month, const char *function) {
    return count_steps(devnet(month), module_text, function, NULL,
                       (steps){.module = "m", .opcode = MG_OP_CREATE_TY})
        .count;
}

/* Each of the three calls makes three generic calls. */
static void the_call_cache_came_to_be_shared_in_steps(void **state) {
    (void)state;
    assert_int_equal(type_charges("2024-09", "calls"), 3 + 3 + 3); /* no cache */
    assert_int_equal(type_charges("2025-02", "calls"),
                     3 + 0 + 3); /* one for each way to a function */
    assert_int_equal(type_charges("2025-10", "calls"), 3 + 0 + 2); /* `plain` has only one */
    assert_int_equal(type_charges("2026-03", "calls"), 3 + 0 + 1); /* and so has `generic<u8>` */
}

/* A pack pays for its field's type and its own. */
static void the_call_cache_once_covered_packing(void **state) {
    (void)state;
    assert_int_equal(type_charges("2024-09", "boxes"), 2 + 2);
    assert_int_equal(type_charges("2025-02", "boxes"), 2);
    assert_int_equal(type_charges("2025-10", "boxes"), 2);
    assert_int_equal(type_charges("2026-03", "boxes"), 2 + 2);
}

static uint64_t cost_of_comparing_signers(const char *month) {
    return count_steps(devnet(month), module_text, "signers", NULL,
                       (steps){.module = "m", .opcode = MG_OP_EQ})
        .cost;
}

static void a_signer_gained_a_variant_number(void **state) {
    (void)state;
    assert_int_equal(cost_of_comparing_signers("2024-09"), 367 + 14 * 2 * 80);
    assert_int_equal(cost_of_comparing_signers("2025-02"), 367 + 14 * 2 * 120);
}

static void a_closure_was_sized_as_a_struct(void **state) {
    (void)state;
    static const uint32_t flags[] = {86, 89}; /* bytecode 8, and function values */
    mg_chain *chain = test_chain(
        "devnet-2025-02.blob",
        &(mg_chain_options){.enable_features = flags, .enable_feature_count = COUNT_OF(flags)});
    steps seen = count_steps(chain, closure_text, "copies", NULL,
                             (steps){.module = "m", .opcode = MG_OP_COPY_LOC});
    assert_int_equal(seen.cost, 294 + 14 * 40);
}

static uint64_t paid_returns(const char *month) {
    return count_steps(devnet(month), module_text, "optional", "u8:[1]",
                       (steps){.module = "option", .opcode = MG_OP_RET})
        .count;
}

static void constructors_are_paid_only_with_lazy_loading(void **state) {
    (void)state;
    assert_int_equal(paid_returns("2025-02"), 0);
    assert_true(paid_returns("2025-10") > 0);
}

/* Moving coins to a fungible store raises APT's supply, in a group that genesis made. */
static const char *assumptions_of_migration(bool replay) {
    static const uint8_t zero_key_and_scheme[33];
    mg_address sender;
    digest_sha3_256((mg_bytes){zero_key_and_scheme, sizeof zero_key_and_scheme}, sender.bytes);
    char text[MG_ADDRESS_TEXT_SIZE];
    mg_chain *chain = devnet("2025-02");
    test_fund(chain, mg_address_format(&sender, text), TEST_APT);
    mg_chain_info info;
    mg_transaction *call = test_call(text, "0x1::coin::migrate_to_fungible_store", NULL);
    require(mg_chain_describe(chain, &info, NULL) &&
            mg_transaction_add_type_argument(call, "0x1::aptos_coin::AptosCoin", NULL, NULL));
    call->max_gas = 10000;
    call->gas_unit_price = 100;
    call->expiration = UINT32_MAX;
    call->chain_id = info.chain_id;
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){.replay = replay}, NULL);
    assert_string_equal(result->vm_status, "Executed successfully");
    const char *assumptions = test_assumptions(result);
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return assumptions;
}

static void an_old_replay_cannot_know_a_groups_earlier_growth(void **state) {
    (void)state;
    assert_contains(assumptions_of_migration(true), "grown earlier in the block");
    assert_lacks(assumptions_of_migration(false), "grown earlier in the block");
}

static const char *assumptions_of_transfer(const char *month) {
    mg_chain *chain = devnet(month);
    test_fund(chain, "0xa11ce", 10 * TEST_APT);
    mg_transaction *call = test_transfer("0xa11ce", "0xb0b", 1);
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){0}, NULL);
    const char *assumptions = test_assumptions(result);
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return assumptions;
}

static void nodes_once_carried_their_own_option_module(void **state) {
    (void)state;
    assert_lacks(assumptions_of_transfer("2025-02"), "0x1::option");
    assert_contains(assumptions_of_transfer("2025-10"), "0x1::option is the state's");
    assert_lacks(assumptions_of_transfer("2026-03"), "0x1::option");
}

static void the_framework_numbers_multisig_scripts_as_we_do(void **state) {
    (void)state;
    mg_chain *chain = devnet("2026-07");
    mg_transaction *call = test_call("0x1", "0x1::features::get_multisig_script_feature", NULL);
    mg_error error;
    mg_result *result = mg_chain_call(chain, call, NULL, &error);
    assert_ok(result, error);
    assert_string_equal(result->return_json, test_format("[\"%d\"]", AP_FEATURE_MULTISIG_SCRIPT));
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_call_cache_came_to_be_shared_in_steps),
        cmocka_unit_test(the_call_cache_once_covered_packing),
        cmocka_unit_test(a_signer_gained_a_variant_number),
        cmocka_unit_test(a_closure_was_sized_as_a_struct),
        cmocka_unit_test(constructors_are_paid_only_with_lazy_loading),
        cmocka_unit_test(an_old_replay_cannot_know_a_groups_earlier_growth),
        cmocka_unit_test(nodes_once_carried_their_own_option_module),
        cmocka_unit_test(the_framework_numbers_multisig_scripts_as_we_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
