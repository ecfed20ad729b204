/* What the library says of a run: warnings, the gas that would do, and what-ifs. */
#include "tests/support/assembler.h"
#include "tests/support/chain.h"

#include <movegas/outcome.h>

static mg_error error;

static void a_limit_is_warned_of_from_nine_tenths(void **unused) {
    (void)unused;
    const mg_headroom rooms[] = {{"writes", "slots", 899, 1000},
                                 {"memory", "units", 900, 1000},
                                 {"none", "units", 5, 0},
                                 {"IO gas", "units", UINT64_MAX, UINT64_MAX - 1}};
    char **warnings = mg_limit_warnings(rooms, COUNT_OF(rooms), &error);
    assert_ok(warnings, error);
    assert_contains(warnings[0], "past the limit on IO gas");
    assert_string_equal(warnings[1], "at 90% of the limit on memory: 900 of 1000 units");
    assert_null(warnings[2]);
    mg_free((void *)warnings);
}

static mg_status status_with(mg_chain *chain, mg_transaction transaction, uint64_t max_gas) {
    transaction.max_gas = max_gas;
    mg_result *result = mg_chain_run(chain, &transaction, NULL, &error);
    assert_ok(result, error);
    mg_status status = result->status_code;
    mg_result_free(result);
    return status;
}

static void the_gas_that_would_do_is_the_least(void **unused) {
    (void)unused;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_transaction *transfer = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 5);
    transfer->max_gas = 200;
    bool needs_funds;
    mg_result *found = mg_chain_find_max_gas(chain, transfer, NULL, &needs_funds, &error);
    assert_ok(found, error);
    assert_true(found->success && !needs_funds);
    assert_int_equal(status_with(chain, *transfer, found->max_gas), MG_STATUS_EXECUTED);
    assert_int_equal(status_with(chain, *transfer, found->max_gas - 1), MG_STATUS_OUT_OF_GAS);
    mg_result_free(found);

    test_fund(chain, "0xd0e", 30000);
    transfer->sender = test_address("0xd0e");
    found = mg_chain_find_max_gas(chain, transfer, &(mg_run_options){.keep = true}, &needs_funds,
                                  &error);
    assert_ok(found, error);
    assert_true(found->success && needs_funds);
    assert_int_equal(test_balance(chain, "0xd0e"), 30000);
    mg_result_free(found);
    mg_transaction_free(transfer);
    mg_chain_close(chain);
}

static void a_run_that_aborts_has_saved_nothing(void **unused) {
    (void)unused;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain, assemble("module 0x7::m struct S has key { n: u64 } "
                                 "public entry fun f() { ret }"));
    mg_bytes broken = assemble("module 0x7::m struct S has key { n: u8 } "
                               "public entry fun f() { ld_u64 1; abort }");
    const mg_chain_options changed = {.modules = &broken, .module_count = 1};
    mg_chain *other = mg_chain_open(mg_chain_state(chain), &changed, &error);
    mg_transaction *call = test_call(MG_BUILTIN_SENDER, "0x7::m::f", NULL);
    mg_result *before = mg_chain_run(chain, call, NULL, &error);
    mg_result *after = mg_chain_run(other, call, NULL, &error);
    assert_ok(before && after, error);
    mg_what_if *what_if =
        mg_what_if_compare(call, before, after, mg_chain_state(chain), &changed, &error);
    assert_ok(what_if, error);
    assert_false(mg_what_if_saving(what_if, &(int64_t){0}));
    char *text = mg_what_if_text(what_if, &error);
    char *json = mg_what_if_json(what_if, &error);
    assert_contains(text, "Changed layout: the fields differ in 0x7::m::S");
    assert_contains(text, "is no saving");
    assert_contains(json, "\"gas_saved\":null");
    mg_free(text);
    mg_free(json);
    mg_what_if_free(what_if);
    mg_result_free(before);
    mg_result_free(after);
    mg_transaction_free(call);
    mg_chain_close(other);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_is_warned_of_from_nine_tenths),
        cmocka_unit_test(the_gas_that_would_do_is_the_least),
        cmocka_unit_test(a_run_that_aborts_has_saved_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
