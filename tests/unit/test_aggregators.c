/* Where aggregators make a transaction fail in a block, and what becomes of their slots' deposits.
 */
#include "tests/support/calls.h"

static const char delayed[] =
    "use struct 0x1::aggregator_v2::Aggregator<T> has drop, store\n"
    "use fun 0x1::aggregator_v2::create_unbounded_aggregator<T: copy + drop>(): Aggregator<T>\n"
    "struct Crowd has key { all: vector<Aggregator<u64>> }\n"
    "fun new(): Aggregator<u64> { call create_unbounded_aggregator<u64>; ret }\n"
    "public fun shared(Aggregator<u64>) { ret }\n"
    "fun own(Aggregator<u64>) { ret }\n"
    "entry fun equal() { call new; call new; eq; pop; ret }\n"
    "entry fun capture() { call new; pack_closure shared 1; pop; ret }\n"
    "entry fun capture_privately() { call new; pack_closure own 1; pop; ret }\n"
    "entry fun crowd(s: &signer, n: u64) { let all: vector<Aggregator<u64>>\n"
    "  vec_pack <Aggregator<u64>> 0; st_loc all\n"
    "  again: mut_borrow_loc all; call new; vec_push_back <Aggregator<u64>>\n"
    "  imm_borrow_loc all; vec_len <Aggregator<u64>>; copy_loc n; lt; br_true again\n"
    "  move_loc s; move_loc all; pack Crowd; move_to Crowd; ret }";

static void delayed_fields_fail_a_transaction(void **state) {
    (void)state;
    mg_chain *chain = test_chain_with(delayed, NULL);
    assert_int_equal(test_status_of_m(chain, "equal", NULL), MG_STATUS_VM_EXTENSION_ERROR);
    assert_int_equal(test_status_of_m(chain, "capture", NULL),
                     MG_STATUS_UNABLE_TO_CAPTURE_DELAYED_FIELDS);
    assert_int_equal(test_status_of_m(chain, "capture_privately", NULL), MG_STATUS_EXECUTED);
    assert_int_equal(test_status_of_m(chain, "crowd", "u64:11"), MG_STATUS_TOO_MANY_DELAYED_FIELDS);
    assert_int_equal(test_status_of_m(chain, "crowd", "u64:10"), MG_STATUS_EXECUTED);
    mg_chain_close(chain);
}

static void without_their_flag_they_are_plain_values(void **state) {
    (void)state;
    static const uint32_t delayed_fields[] = {36};
    mg_chain *chain =
        test_chain_with(delayed, &(mg_chain_options){.disable_features = delayed_fields,
                                                     .disable_feature_count = 1});
    assert_int_equal(test_status_of_m(chain, "equal", NULL), MG_STATUS_EXECUTED);
    assert_int_equal(test_status_of_m(chain, "capture", NULL), MG_STATUS_EXECUTED);
    assert_int_equal(test_status_of_m(chain, "crowd", "u64:11"), MG_STATUS_EXECUTED);
    mg_chain_close(chain);
}

static void a_session_lets_two_failures_pass_and_says_so(void **state) {
    (void)state;
    mg_chain *builtin = test_chain_with(delayed, NULL);
    mg_error error;
    const char *folder = test_path(test_folder(), "s");
    assert_ok(mg_session_create(folder, mg_chain_state(builtin), &error), error);
    mg_state *session = mg_state_open_session(folder, NULL, &error);
    assert_ok(session, error);
    mg_chain *chain = mg_chain_open(session, NULL, &error);
    assert_ok(chain, error);
    static const char *const cases[][3] = {
        {"equal", NULL, "fails with VM_EXTENSION_ERROR"},
        {"crowd", "u64:11", "fails with TOO_MANY_DELAYED_FIELDS"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mg_result *result = test_run_m(chain, cases[i][0], cases[i][1]);
        assert_true(result->success);
        assert_contains(test_assumptions(result), cases[i][2]);
        mg_result_free(result);
    }
    mg_chain_close(chain);
    mg_state_close(session);
    mg_chain_close(builtin);
}

/* The metadata that the transaction leaves on its one slot of this kind at this address, or at any
 * if `address` is NULL. It frees the result. */
static mg_slot_metadata metadata_after(mg_result *result, mg_slot_kind kind, const char *address) {
    assert_string_equal(result->vm_status, "Executed successfully");
    mg_address wanted = test_address(address ? address : "0");
    for (size_t i = 0; i < result->write_count; i++) {
        mg_write write = result->writes[i];
        if (write.slot.kind == kind &&
            (!address || memcmp(&write.slot.address, &wanted, sizeof wanted) == 0)) {
            mg_result_free(result);
            return write.metadata;
        }
    }
    FAIL("it writes no such slot");
}

/* APT's supply is an aggregator in the group at 0xa, which genesis made without metadata. */
static void a_group_changed_only_in_place_gains_no_metadata(void **state) {
    (void)state;
    mg_chain *chain = test_chain_with(
        "use struct 0x1::aptos_coin::AptosCoin has key\n"
        "use fun 0x1::aptos_account::transfer_coins<T>(&signer, address, u64)\n"
        "entry fun pay(s: &signer, to: address) {\n"
        "  move_loc s; move_loc to; ld_u64 5; call transfer_coins<AptosCoin>; ret }",
        NULL);
    assert_false(
        metadata_after(test_run_m(chain, "pay", "address:0xb0b"), MG_SLOT_GROUP, "0xa").present);
    mg_chain_close(chain);
}

static void a_delta_drops_the_deposits_of_its_slot(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(
        chain,
        assemble("module 0x42::m const ROOT: address = @0x1\n"
                 "use struct 0x1::aggregator::Aggregator has store\n"
                 "use fun 0x1::aggregator::add(&mut Aggregator, u128)\n"
                 "use fun 0x1::aggregator_factory::create_aggregator(&signer, u128): Aggregator\n"
                 "struct Old has key { n: Aggregator }\n"
                 "entry fun open(s: &signer) { copy_loc s; move_loc s\n"
                 "  ld_u128 0xffffffffffffffffffffffffffffffff; call create_aggregator\n"
                 "  pack Old; move_to Old; ret }\n"
                 "entry fun raise() acquires Old { ld_const ROOT; mut_borrow_global Old\n"
                 "  mut_borrow_field Old.n; ld_u128 1; call add; ret }"));
    mg_transaction *open = test_call("0x1", "0x42::m::open", NULL);
    mg_result *opened =
        test_run_balanced(chain, open, (mg_run_options){.keep = true, .fund = TEST_APT}, NULL);
    mg_transaction_free(open);
    assert_true(metadata_after(opened, MG_SLOT_TABLE_ITEM, NULL).slot_deposit > 0);
    assert_false(
        metadata_after(test_run_m(chain, "raise", NULL), MG_SLOT_TABLE_ITEM, NULL).present);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(delayed_fields_fail_a_transaction),
        cmocka_unit_test(without_their_flag_they_are_plain_values),
        cmocka_unit_test(a_session_lets_two_failures_pass_and_says_so),
        cmocka_unit_test(a_group_changed_only_in_place_gains_no_metadata),
        cmocka_unit_test(a_delta_drops_the_deposits_of_its_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
