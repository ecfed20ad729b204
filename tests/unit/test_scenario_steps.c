/* What each kind of step does, and how a failure is told. */
#include "tests/support/studies.h"

#define ALICE "accounts: {alice: 100 APT, bob: {address: 0xb0b, balance: 1 APT}}\n"
#define CREATE                                                                                     \
    "- run: market::pool::create\n"                                                                \
    "  args: [2, APT/USD]\n"                                                                       \
    "  save: {pool: market::pool::Created.pool, name: market::pool::Created.name}\n"
#define BID "{run: market::pool::bid, args: [$pool, 5]"
#define HOME "- {view: market::pool::home, save: {home: 0, now: 1}}\n"

static void assert_same_address(json_t *found, const char *path, const char *other_path) {
    mg_address one;
    mg_address other;
    require(mg_address_parse(json_text_at(found, path), &one, NULL) &&
            mg_address_parse(json_text_at(found, other_path), &other, NULL));
    assert_memory_equal(&one, &other, sizeof one);
}

static void a_package_goes_where_it_is_told_after_its_dependency(void **state) {
    (void)state;
    static const char *const WAYS[] = {
        "steps:\n- publish: " MARKET,
        "addresses: {market: alice, ledger: bob}\nsteps:\n- publish: " MARKET,
        "steps:\n- {publish: " MARKET ", into: object, address_name: market}",
        "steps:\n- {publish: " MARKET ", into: object}\n- publish: " MARKET,
        "steps:\n- {publish: " MARKET ", into: resource_account, seed: one}",
        "steps:\n- {publish: " MARKET "/ledger, into: resource_account}\n"
        "- {publish: " MARKET ", into: resource_account, seed: two}",
    };
    json_t *homes = json_object();
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        json_t *found = test_study(test_format(ALICE "%s\n" HOME CREATE "- " BID "}\n"
                                                     "- {run: market::pool::settle, args: [$pool]}",
                                               WAYS[i]));
        assert_same_address(found, "saved.home", "addresses.market");
        assert_string_equal(json_text_at(found, "saved.name"), "APT/USD");
        json_object_set_new(homes, json_text_at(found, "saved.home"), json_null());
    }
    assert_int_equal(json_object_size(homes), COUNT_OF(WAYS) - 1); /* the two objects are one */
    json_decref(homes);
    assert_contains(test_study_error(ALICE "steps:\n- {publish: " MARKET ", dependencies: no}"),
                    ":3: publishing " MARKET " failed");
}

static void a_function_can_publish_a_package(void **state) {
    (void)state;
    json_t *found =
        test_study("accounts: {ledger: 10 APT}\nsteps:\n"
                   "- run: 0x1::code::publish_package_txn\n"
                   "  args: [{metadata_of: " MARKET "/ledger}, {code_of: " MARKET "/ledger}]\n"
                   "- {publish: " MARKET ", dependencies: no, measure: publish}\n");
    assert_true(json_number_at(found, "measures.0.fee_statement.storage_fee_octas") > 0);
}

static void scripts_signers_funds_and_time(void **state) {
    (void)state;
    json_t *found = test_study(
        ALICE "steps:\n- publish: examples/move/hello\n- publish: examples/move/gallery\n"
              "- {fund: 0xca7, amount: 1.5 APT}\n"
              "- {script: greet_and_tip, args: [yo, 0xca7, 9]}\n"
              "- script: examples/move/hello/build/Hello/bytecode_scripts/greet_and_tip.mv\n"
              "  args: [again, 0xca7, 1]\n"
              "- {script: greet_and_tip, args: [dropped, 0xca7, 100], keep: no}\n"
              "- {view: example::greeting::get, args: [alice], save: {text: 0}}\n"
              "- run: example::gallery::paint\n"
              "  args: [Red, [2, 3], 70]\n"
              "  save: {art: example::gallery::Painted.artwork}\n"
              "- {run: example::gallery::sell, signers: [bob], fee_payer: alice, args: [$art]}\n"
              "- {view: example::gallery::describe, args: [$art], save: {width: 1.width}}\n"
              "- view: 0x1::coin::balance\n"
              "  type_args: [0x1::aptos_coin::AptosCoin]\n"
              "  args: [0xca7]\n"
              "  save: {balance: 0}\n"
              "- {view: 0x1::timestamp::now_seconds, save: {before: 0}}\n"
              "- advance_time: $(width)h\n"
              "- {view: 0x1::timestamp::now_seconds, save: {after: 0}}\n");
    assert_string_equal(json_text_at(found, "saved.text"), "again");
    assert_int_equal(json_number_at(found, "saved.balance"), 150000010);
    assert_int_equal(json_number_at(found, "saved.after") - json_number_at(found, "saved.before"),
                     7200);
}

#define FULL_POOL                                                                                  \
    ALICE "steps:\n- publish: " MARKET "\n" CREATE "- {repeat: 2, steps: [" BID "}]}\n"

static void an_abort_is_expected_by_code_or_name(void **state) {
    (void)state;
    json_t *found = test_study(FULL_POOL "- " BID ", expect_abort: true, measure: refused}\n"
                                         "- " BID ", expect_abort: 0x7}\n"
                                         "- " BID ", expect_abort: EFULL}\n"
                                         "- " BID ", expect_abort: ABORTED}\n");
    assert_string_equal(json_text_at(found, "measures.0.label"), "refused");
    assert_contains(test_study_error(FULL_POOL "- " BID ", expect_abort: EFUL}"),
                    ":8: market::pool::bid was to abort (EFUL), but failed at pool.move:32");
    assert_contains(test_study_error(FULL_POOL "- {run: market::pool::take, args: [a], "
                                               "expect_abort: yes}"),
                    "but succeeded");
}

static void a_failure_names_both_lines(void **state) {
    (void)state;
    const char *message = test_study_error("sizes: {n: [1, 5]}\n" ALICE "steps:\n- publish: " MARKET
                                           "\n" CREATE "- repeat: $n\n  steps:\n  - " BID "}\n");
    assert_contains(message, ":10: at n = 5: market::pool::bid, with i = 2, failed at pool.move:32 "
                             "(assert!(pool.bids.length() < pool.room, EFULL);)");
    assert_contains(message, "EFULL(0x7): The pool takes no more bids");
    assert_contains(test_study_error("accounts: {poor: 0}\nsteps:\n"
                                     "- {run: 0x1::aptos_account::transfer, args: [0xb, 1]}"),
                    "needs more funds");
    assert_contains(test_study_error(FULL_POOL "- {run: market::pool::take, args: [a], save: "
                                               "{p: market::pool::Created.pool}}"),
                    ":8: market::pool::Created.pool: the transaction emitted no such event");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_package_goes_where_it_is_told_after_its_dependency),
        cmocka_unit_test(a_function_can_publish_a_package),
        cmocka_unit_test(scripts_signers_funds_and_time),
        cmocka_unit_test(an_abort_is_expected_by_code_or_name),
        cmocka_unit_test(a_failure_names_both_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
