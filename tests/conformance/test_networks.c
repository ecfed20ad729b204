/* The flow of a transaction on real networks' genesis states, from gas version 14 to 54. */
#include "tests/support/scenarios.h"
#include "vm/aptos/schedule.h"

static void every_scenario_runs(void **blob) {
    mg_chain *chain = test_chain(*blob, NULL);
    run_all_scenarios(chain);
    mg_chain_close(chain);
}

static void an_older_gas_version_is_refused(void **state) {
    (void)state;
    mg_error error;
    mg_state *launch = mg_state_open_genesis(test_corpus_path("mainnet-launch.blob"), &error);
    assert_ok(launch, error);
    assert_null(mg_chain_open(launch, NULL, &error));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    assert_contains(error.message, "gas version 3 is older than 14");
    mg_state_close(launch);
}

static void the_built_in_prices_are_release_1_48_and_seven_keys(void **state) {
    (void)state;
    mg_error error;
    ap_schedule own = {0};
    ap_schedule released = {0};
    assert_ok(ap_schedule_newest(&own, &error), error);
    assert_ok(ap_schedule_read_file(&released, test_corpus_path("gas-v1.48.0.json"), &error),
              error);
    assert_int_equal(own.entry_count, released.entry_count + 7);
    for (size_t i = 0; i < AP_GAS_COUNT; i++)
        if (released.present[i])
            assert_int_equal(own.prices[i], released.prices[i]);
    ap_schedule_free(&own);
    ap_schedule_free(&released);
}

static void movement_runs_under_its_own_chain_ids(void **state) {
    (void)state;
    static const struct {
        const char *blob;
        uint8_t chain_id;
    } networks[] = {{"movement-mainnet.blob", 126}, {"movement-testnet.blob", 250}};
    for (size_t i = 0; i < COUNT_OF(networks); i++) {
        mg_chain *chain = test_chain(networks[i].blob, NULL);
        mg_chain_info info;
        require(mg_chain_describe(chain, &info, NULL));
        assert_int_equal(info.chain_id, networks[i].chain_id);
        test_fund(chain, "0xa22", TEST_APT);
        test_commit(chain, test_transfer("0xa22", "0xb0b", 5));
        assert_int_equal(test_balance(chain, "0xb0b"), 5);
        mg_chain_close(chain);
    }
}

static mg_result *transfer_with_limits(mg_chain *chain, uint64_t percent, bool replay) {
    mg_chain_info info;
    require(mg_chain_describe(chain, &info, NULL));
    mg_transaction *call = test_transfer("0xa22", "0xb0b", 5);
    call->max_gas = 20000;
    call->gas_unit_price = 1000;
    call->expiration = UINT64_MAX;
    call->chain_id = info.chain_id;
    require(mg_transaction_request_limits(call, percent, 200, MG_STAKE_OWNER, NULL, NULL));
    mg_error error;
    mg_result *result = mg_chain_run(
        chain, call, &(mg_run_options){.replay = replay, .report_discard = true}, &error);
    if (!result)
        assert_contains(error.message, "(MULTIPLIER_NOT_AVAILABLE)");
    mg_transaction_free(call);
    return result;
}

static void the_framework_checks_the_stake_for_higher_limits(void **state) {
    (void)state;
    mg_chain *chain = test_chain("devnet-2026-07.blob", NULL);
    test_fund(chain, "0xa22", TEST_APT);
    mg_result *result = transfer_with_limits(chain, 300, true);
    assert_true(result && result->discarded);
    assert_int_equal(result->status_code, MG_STATUS_NOT_STAKE_POOL_OWNER);
    mg_result_free(result);

    result = transfer_with_limits(chain, 800, false);
    assert_true(result && result->success);
    assert_contains(test_assumptions(result), "the stake of 10000000 APT");
    mg_result_free(result);
    assert_null(transfer_with_limits(chain, 801, false));
    mg_chain_close(chain);
}

#define ON(blob)                                                                                   \
    { .name = (blob), .test_func = every_scenario_runs, .initial_state = (blob) }

int main(void) {
    const struct CMUnitTest tests[] = {
        ON("devnet-2024-02.blob"),
        ON("devnet-2024-03.blob"),
        ON("devnet-2024-09.blob"),
        ON("devnet-2025-02.blob"),
        ON("devnet-2025-10.blob"),
        ON("devnet-2025-10-27.blob"),
        ON("devnet-2026-03.blob"),
        ON("devnet-2026-04.blob"),
        ON("devnet-2026-07.blob"),
        cmocka_unit_test(an_older_gas_version_is_refused),
        cmocka_unit_test(the_built_in_prices_are_release_1_48_and_seven_keys),
        cmocka_unit_test(movement_runs_under_its_own_chain_ids),
        cmocka_unit_test(the_framework_checks_the_stake_for_higher_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
