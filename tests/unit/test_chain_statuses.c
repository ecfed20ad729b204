/* The statuses that the chain records for failures at the edges of the language. */
#include "base/bcs.h"
#include "tests/support/assembler.h"
#include "tests/support/chain.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_operations_without_key_have_their_own_codes),
    };
    return cmocka_run_group_tests(tests, open_chain, close_chain);
}
