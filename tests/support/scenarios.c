#include "tests/support/scenarios.h"

#include "tests/support/assembler.h"

#include <movegas/profiler.h>

#include <inttypes.h>

#define ANN "0xa22"
#define BOB "0xb0b"
#define CAT "0xca7"

static const mg_run_options keep = {.keep = true};

static uint64_t fee_of(const mg_result *result) {
    return result->gas_used * result->gas_unit_price -
           result->fee_statement.storage_fee_refund_octas;
}

static uint64_t sequence_number(mg_chain *chain, const char *account) {
    mg_address address = test_address(account);
    uint64_t number;
    require(mg_chain_sequence_number(chain, &address, &number, NULL));
    return number;
}

static mg_result *run_dry(mg_chain *chain, const mg_transaction *call) {
    mg_error error;
    mg_result *result =
        mg_chain_run(chain, call, &(mg_run_options){.report_discard = true}, &error);
    assert_ok(result, error);
    return result;
}

/* The profiler hands over no log that does not balance. */
static void assert_profiler_changes_nothing(mg_chain *chain, const mg_transaction *call,
                                            const mg_result *plain) {
    mg_error error;
    mg_profiler *profiler = mg_profiler_new(NULL, &error);
    assert_ok(profiler, error);
    const mg_hooks *hooks = mg_profiler_hooks(profiler);
    require(mg_chain_attach(chain, hooks, NULL));
    mg_result *profiled = run_dry(chain, call);
    mg_chain_detach(chain, hooks->user);
    mg_gaslog *log = mg_profiler_take(profiler, &error);
    assert_ok(log, error);
    assert_same_result(plain, profiled);
    mg_gaslog_free(log);
    mg_result_free(profiled);
    mg_profiler_free(profiler);
}

/* Balances move by the amount and the fee; no hook, one or two give the same result. */
static void scenario_transfer(mg_chain *chain) {
    test_fund(chain, ANN, TEST_APT);
    mg_transaction *call = test_transfer(ANN, BOB, 12345);
    mg_result *plain = run_dry(chain, call);
    mg_result *observed = test_run_balanced(chain, call, (mg_run_options){0}, NULL);
    assert_profiler_changes_nothing(chain, call, plain);
    assert_int_equal(test_balance(chain, BOB), 0);

    test_tally second;
    mg_hooks hooks = test_tally_hooks(&second);
    require(mg_chain_attach(chain, &hooks, NULL));
    mg_result *kept = test_run_balanced(chain, call, keep, NULL);
    mg_chain_detach(chain, &second);
    assert_balanced(&second, kept);

    assert_string_equal(kept->vm_status, "Executed successfully");
    assert_same_result(plain, observed);
    assert_same_result(plain, kept);
    assert_true(kept->fee_statement.storage_fee_octas > 0);
    assert_string_equal(kept->events[kept->event_count - 1].type,
                        "0x1::transaction_fee::FeeStatement");
    require(bytes_equal(kept->events[kept->event_count - 1].data,
                        (mg_bytes){(uint8_t *)&kept->fee_statement, sizeof kept->fee_statement}));
    assert_int_equal(test_balance(chain, BOB), 12345);
    assert_int_equal(test_balance(chain, ANN), TEST_APT - 12345 - fee_of(kept));
    assert_int_equal(sequence_number(chain, ANN), 1);
    mg_result_free(plain);
    mg_result_free(observed);
    mg_result_free(kept);
    mg_transaction_free(call);
}

static mg_result *run_failing_transfer(mg_chain *chain, uint64_t octas) {
    uint64_t before = test_balance(chain, ANN);
    uint64_t number = sequence_number(chain, ANN);
    mg_transaction *call = test_transfer(ANN, BOB, octas);
    mg_result *result = test_run_balanced(chain, call, keep, NULL);
    assert_false(result->success);
    assert_int_equal(test_balance(chain, BOB), 0);
    assert_int_equal(test_balance(chain, ANN), before - fee_of(result));
    assert_int_equal(sequence_number(chain, ANN), number + 1);
    mg_transaction_free(call);
    return result;
}

/* A payload that fails keeps nothing but its fee and its sequence number. */
static void scenario_abort(mg_chain *chain) {
    test_fund(chain, ANN, TEST_APT);
    mg_result *result = run_failing_transfer(chain, 2 * TEST_APT);
    assert_contains(result->vm_status, "Move abort in 0x1::");
    assert_contains(result->vm_status, "EINSUFFICIENT_BALANCE(0x1000");
    assert_string_equal(result->status, "ABORTED");
    mg_result_free(result);

    result = run_failing_transfer(chain, test_balance(chain, ANN));
    assert_contains(result->vm_status, "Move abort in 0x1::transaction_validation");
    assert_contains(result->detail, "too little for its fee");
    mg_result_free(result);
}

/* A sender with no account, or too little in it, is told so. */
static void scenario_unpaid(mg_chain *chain) {
    mg_transaction *call = test_transfer(ANN, BOB, 1);
    assert_contains(test_refusal(chain, call), "a22 cannot pay: it has 0 octas");
    test_fund(chain, ANN, 5000000);
    call->max_gas = 60000;
    assert_contains(test_refusal(chain, call),
                    "it has 5000000 octas, and 60000 gas at 100 octas each needs 6000000");

    mg_result *result = test_run_balanced(chain, call, (mg_run_options){.fund = 1000000}, NULL);
    assert_true(result->success);
    assert_contains(test_assumptions(result), "was first given 1000000 octas");
    assert_int_equal(test_balance(chain, ANN), 5000000);
    mg_result_free(result);
    mg_transaction_free(call);
}

static mg_transaction *script_call(const char *sender, const char *text) {
    mg_error error;
    mg_transaction *call = mg_transaction_script(assemble(text), NULL, NULL, NULL, &error);
    assert_ok(call, error);
    call->sender = test_address(sender);
    return call;
}

static void sponsor(mg_chain *chain, const char *sender, const char *body, const char *status) {
    uint64_t before = test_balance(chain, CAT);
    mg_transaction *call =
        script_call(sender, test_format("script version 6 fun main() {%s}", body));
    call->has_fee_payer = true;
    call->fee_payer.address = test_address(CAT);
    mg_result *result = test_run_balanced(chain, call, keep, NULL);
    assert_string_equal(result->vm_status, status);
    assert_true(result->fee_statement.storage_fee_octas > 0);
    assert_int_equal(test_balance(chain, CAT), before - fee_of(result));
    assert_int_equal(sequence_number(chain, sender), 1);
    mg_result_free(result);
    mg_transaction_free(call);
}

/* A sponsor pays for a new account's transaction, whether that succeeds or fails. */
static void scenario_fee_payer(mg_chain *chain) {
    test_fund(chain, CAT, TEST_APT);
    test_commit(chain, test_transfer(CAT, CAT, 1));
    sponsor(chain, ANN, "ret", "Executed successfully");
    sponsor(chain, BOB, "ld_u64 7; abort", "Move abort: code 0x7");
}

/* Two accounts sign one script. */
static void scenario_two_signers(mg_chain *chain) {
    test_fund(chain, ANN, TEST_APT);
    test_fund(chain, BOB, 500);
    mg_transaction *call =
        script_call(ANN, "script version 6\n"
                         "use fun 0x1::aptos_account::transfer(&signer, address, u64)\n"
                         "const CAT: address = @" CAT "\n"
                         "fun main(first: &signer, second: &signer) {\n"
                         "  move_loc second; ld_const CAT; ld_u64 200; call transfer; ret }");
    require(mg_transaction_add_signer(call, (mg_signer){.address = test_address(BOB)}, NULL));
    mg_transaction twice = *call;
    twice.sender = test_address(BOB);
    assert_contains(test_refusal(chain, &twice), "SIGNERS_CONTAIN_DUPLICATES");
    test_commit(chain, call);
    assert_int_equal(test_balance(chain, BOB), 300);
    assert_int_equal(test_balance(chain, CAT), 200);
}

/* Proposes 0x1::aptos_account::transfer(BOB, octas), and runs what the account has stored. */
static mg_result *run_through_multisig(mg_chain *chain, const char *account, uint64_t octas) {
    const char *payload = test_format(
        "hex:0x00%064x0d6170746f735f6163636f756e74087472616e73666572000220%064x08%016" PRIx64, 1,
        0xb0b, __builtin_bswap64(octas));
    test_commit(chain, test_call(ANN, "0x1::multisig_account::create_transaction",
                                 MG_LIST(test_format("address:%s", account), payload)));
    mg_transaction call = {.sender = test_address(ANN),
                           .kind = MG_PAYLOAD_EMPTY,
                           .is_multisig = true,
                           .multisig_address = test_address(account)};
    mg_result *result = test_run_balanced(chain, &call, keep, NULL);
    assert_string_equal(result->vm_status, "Executed successfully");
    assert_contains(test_refusal(chain, &call), "MULTISIG_TRANSACTION_NOT_FOUND");
    return result;
}

static const char *create_multisig(mg_chain *chain) {
    mg_transaction *call =
        test_call(ANN, "0x1::multisig_account::create", MG_LIST("u64:1", "string:[]", "hex:[]"));
    mg_result *result = test_run_balanced(chain, call, keep, NULL);
    const char *account = NULL;
    char text[MG_ADDRESS_TEXT_SIZE];
    for (size_t i = 0; i < result->write_count; i++)
        if (strcmp(result->writes[i].slot.name, "0x1::multisig_account::MultisigAccount") == 0)
            account = test_format("%s", mg_address_format(&result->writes[i].slot.address, text));
    require(account);
    mg_result_free(result);
    mg_transaction_free(call);
    return account;
}

static bool has_event(const mg_result *result, const char *part) {
    for (size_t i = 0; i < result->event_count; i++)
        if (strstr(result->events[i].type, part))
            return true;
    return false;
}

/* Approved payloads run as the multisig account, and a failing one is recorded. */
static void scenario_multisig(mg_chain *chain) {
    test_fund(chain, ANN, TEST_APT);
    const char *account = create_multisig(chain);
    test_fund(chain, account, 1000);

    mg_result *result = run_through_multisig(chain, account, 400);
    assert_true(has_event(result, "TransactionExecutionSucceeded"));
    mg_result_free(result);
    result = run_through_multisig(chain, account, 5000);
    assert_true(has_event(result, "TransactionExecutionFailed"));
    assert_contains(result->detail, "EINSUFFICIENT_BALANCE");
    mg_result_free(result);
    assert_int_equal(test_balance(chain, BOB), 400);
    assert_int_equal(test_balance(chain, account), 600);
}

/* Returns whether it succeeded, and adds the phase where it stopped to `phases`. */
static bool try_gas_limit(mg_chain *chain, const mg_transaction *call, const char **phases) {
    test_tally tally;
    mg_result *observed =
        test_run_balanced(chain, call, (mg_run_options){.report_discard = true}, &tally);
    mg_result *plain = run_dry(chain, call);
    assert_same_result(observed, plain);
    assert_profiler_changes_nothing(chain, call, plain);
    bool success = plain->success;
    if (!plain->discarded) {
        assert_string_equal(plain->status, success ? "EXECUTED" : "OUT_OF_GAS");
        assert_int_equal(plain->gas_used, call->max_gas);
    }
    if (!strstr(*phases, test_format("(%s)", tally.stop_phase)))
        *phases = test_format("%s(%s)", *phases, tally.stop_phase);
    mg_result_free(observed);
    mg_result_free(plain);
    return success;
}

/* Every maximum gas up to what a transfer needs balances, and is the same without hooks. */
static void scenario_every_gas_limit(mg_chain *chain) {
    test_fund(chain, ANN, 100 * TEST_APT);
    test_commit(chain, test_transfer(ANN, ANN, 1));
    /* Many recipients spread the IO over several gas units; a high price keeps the fee short. */
    const char *recipients = "address:[\"0x100\"";
    const char *amounts = "u64:[1";
    for (unsigned i = 1; i < 12; i++) {
        recipients = test_format("%s,\"0x%x\"", recipients, 0x100 + i);
        amounts = test_format("%s,1", amounts);
    }
    mg_transaction *call =
        test_call(ANN, "0x1::aptos_account::batch_transfer",
                  MG_LIST(test_format("%s]", recipients), test_format("%s]", amounts)));
    call->gas_unit_price = 500000;
    const char *phases = "";
    for (call->max_gas = 1; !try_gas_limit(chain, call, &phases);)
        require(++call->max_gas < 5000);
    assert_contains(phases, "(prologue)(execution)(io)(storage)()");
    mg_transaction_free(call);
}

void run_all_scenarios(mg_chain *chain) {
    void (*const scenarios[])(mg_chain *) = {
        scenario_transfer,    scenario_abort,    scenario_unpaid,         scenario_fee_payer,
        scenario_two_signers, scenario_multisig, scenario_every_gas_limit};
    mg_snapshot fresh;
    require(mg_chain_snapshot(chain, &fresh, NULL));
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        scenarios[i](chain);
        require(mg_chain_rollback(chain, fresh, NULL));
    }
}
