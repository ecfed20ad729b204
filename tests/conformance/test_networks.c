/* The flow of a transaction on real networks' genesis states, from gas version 14 to 54. */
#include "tests/support/scenarios.h"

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

static mg_result *transfer_with(const char *blob, const mg_chain_options *options) {
    mg_chain *chain = test_chain(blob, options);
    mg_transaction *call = test_transfer("0xa22", "0xb0b", 5);
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){.fund = TEST_APT}, NULL);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return result;
}

static void the_built_in_prices_are_those_of_their_release(void **state) {
    (void)state;
    mg_chain_options options = {.gas_schedule_path = test_corpus_path("gas-v1.48.0.json")};
    mg_result *own = transfer_with(NULL, NULL);
    mg_result *released = transfer_with(NULL, &options);
    assert_same_result(own, released);
    assert_contains(test_assumptions(released), "gas-v1.48.0.json, not from the state");
    mg_result_free(own);
    mg_result_free(released);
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
        ON("devnet-2026-03.blob"),
        ON("devnet-2026-04.blob"),
        ON("devnet-2026-07.blob"),
        cmocka_unit_test(an_older_gas_version_is_refused),
        cmocka_unit_test(the_built_in_prices_are_those_of_their_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
