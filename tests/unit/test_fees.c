/* Schedules, storage fees and the chain's limits, on the built-in chain. */
#include "tests/support/assembler.h"
#include "tests/support/chain.h"
#include "vm/aptos/rules.h"
#include "vm/aptos/schedule.h"

#include <inttypes.h>

#define ALICE MG_BUILTIN_SENDER

enum {
    SLOT_FEE = 400000,
    BYTE_FEE = 400,
    /* The account, then the path: a kind, and the struct tag 0x42::notes::Note. */
    NOTE_KEY_SIZE = 32 + 1 + 32 + 6 + 5 + 1,
};

static const char notes[] =
    "module 0x42::notes\n"
    "use fun 0x1::signer::address_of(&signer): address\n"
    "use fun 0x1::event::emit<T: drop + store>(T)\n"
    "struct Note has key, drop { text: vector<u8> }\n"
    "struct Said has drop, store { text: vector<u8> }\n"
    "entry fun put(owner: &signer, text: vector<u8>) {\n"
    "  move_loc owner; move_loc text; pack Note; move_to Note; ret }\n"
    "entry fun set(owner: &signer, text: vector<u8>) acquires Note {\n"
    "  move_loc text; move_loc owner; call address_of; mut_borrow_global Note\n"
    "  mut_borrow_field Note.text; write_ref; ret }\n"
    "entry fun peek(owner: &signer) acquires Note {\n"
    "  move_loc owner; call address_of; mut_borrow_global Note; pop; ret }\n"
    "entry fun erase(owner: &signer) acquires Note {\n"
    "  move_loc owner; call address_of; move_from Note; pop; ret }\n"
    "entry fun erase_and_fail(owner: &signer) acquires Note {\n"
    "  move_loc owner; call erase; ld_u64 1; ld_u64 0; div; pop; ret }\n"
    "entry fun say(text: vector<u8>) { move_loc text; pack Said; call emit<Said>; ret }\n"
    "entry fun spin() { again: branch again }\n";

/* The newest schedule as a file, with one value changed or added, or left out if it is NULL. */
static const char *schedule_file(uint64_t version, const char *key, const char *value) {
    ap_schedule schedule = {0};
    require(ap_schedule_newest(&schedule, NULL));
    buffer out = {0};
    buffer_format(&out, "{\"feature_version\": %" PRIu64 ", \"entries\": [", version);
    const char *separator = "";
    for (size_t i = 0; i < schedule.entry_count; i++) {
        if (strcmp(schedule.entries[i].name, key) == 0)
            continue;
        buffer_format(&out, "%s[\"%s\", %" PRIu64 "]", separator, schedule.entries[i].name,
                      schedule.entries[i].value);
        separator = ",";
    }
    if (value)
        buffer_format(&out, ",[\"%s\", %s]", key, value);
    buffer_text(&out, "]}");
    const char *path = test_write(test_path(test_folder(), "schedule.json"), buffer_bytes(&out));
    buffer_free(&out);
    ap_schedule_free(&schedule);
    return path;
}

static mg_chain *notes_chain(const mg_chain_options *options) {
    mg_chain *chain = test_chain(NULL, options);
    test_install(chain, assemble(notes));
    return chain;
}

/* With `size` not 0, it passes a text of that many bytes. */
static mg_result *run_note(mg_chain *chain, const char *function, int size, test_tally *tally) {
    const char *text = size ? test_format("string:%0*d", size, 0) : NULL;
    mg_transaction *call =
        test_call(ALICE, test_format("0x42::notes::%s", function), MG_LIST(text));
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){.keep = true}, tally);
    mg_transaction_free(call);
    return result;
}

static void assert_fee(mg_chain *chain, const char *function, int size, uint64_t fee,
                       uint64_t refund) {
    uint64_t before = test_balance(chain, ALICE);
    mg_result *result = run_note(chain, function, size, NULL);
    assert_int_equal(result->fee_statement.storage_fee_octas, fee);
    assert_int_equal(result->fee_statement.storage_fee_refund_octas, refund);
    assert_int_equal(test_balance(chain, ALICE), before - result->gas_used * 100 + refund);
    mg_result_free(result);
}

static void bytes_are_paid_once_and_refunded_with_their_slot(void **state) {
    (void)state;
    mg_chain *chain = notes_chain(NULL);
    assert_fee(chain, "put", 10, SLOT_FEE + BYTE_FEE * (NOTE_KEY_SIZE + 11), 0);
    assert_fee(chain, "set", 30, BYTE_FEE * 20, 0);
    assert_fee(chain, "set", 5, 0, 0);
    assert_fee(chain, "set", 33, BYTE_FEE * 3, 0);
    assert_fee(chain, "erase_and_fail", 0, 0, 0);
    assert_fee(chain, "erase", 0, 0, SLOT_FEE + BYTE_FEE * (NOTE_KEY_SIZE + 34));
    mg_chain_close(chain);
}

static void before_deposits_a_quota_covered_writes_and_events(void **state) {
    (void)state;
    enum {
        OLD_SLOT_FEE = 500000,
        WRITE_BYTE = 500,
        OTHER_BYTE = 200,
        QUOTA = 1024,
        EVENT_TAG_SIZE = 1 + 32 + 6 + 5 + 1
    };
    const uint32_t off[] = {AP_FEATURE_REFUNDABLE_BYTES};
    const char *path = schedule_file(52, "txn.large_transaction_cutoff", "60000");
    mg_chain *chain = notes_chain(&(mg_chain_options){
        .gas_schedule_path = path, .disable_features = off, .disable_feature_count = 1});
    assert_fee(chain, "put", 10, OLD_SLOT_FEE, 0);
    assert_fee(chain, "set", 2000, WRITE_BYTE * (NOTE_KEY_SIZE + 2002 - QUOTA), 0);
    assert_fee(chain, "say", 900, 0, 0);
    assert_fee(chain, "say", 2000, OTHER_BYTE * (EVENT_TAG_SIZE + 2002 - QUOTA), 0);
    assert_fee(chain, "erase", 0, 0, OLD_SLOT_FEE);
    mg_chain_close(chain);
}

static void a_mutable_borrow_is_not_a_write_but_an_equal_value_is(void **state) {
    (void)state;
    mg_chain *chain = notes_chain(NULL);
    mg_result_free(run_note(chain, "put", 10, NULL));
    mg_result *borrowed = run_note(chain, "peek", 0, NULL);
    mg_result *rewritten = run_note(chain, "set", 10, NULL);
    assert_int_equal(rewritten->write_count, borrowed->write_count + 1);
    mg_result_free(borrowed);
    mg_result_free(rewritten);
    mg_chain_close(chain);
}

static void each_limit_stops_the_run_and_balances(void **state) {
    (void)state;
    static const struct {
        const char *key, *value, *function;
        int size;
        const char *status, *phase;
    } cases[] = {
        {"max_execution_gas", "1000", "spin", 0, "EXECUTION_LIMIT_REACHED", "intrinsic"},
        {"max_execution_gas", "90000000", "spin", 0, "EXECUTION_LIMIT_REACHED", "execution"},
        {"max_io_gas", "1000", "put", 9, "IO_LIMIT_REACHED", "execution"},
        {"max_io_gas", "3400000", "put", 9, "IO_LIMIT_REACHED", "io"},
        {"max_storage_fee", "1000", "put", 9, "STORAGE_LIMIT_REACHED", "storage"},
        {"max_num_dependencies", "0", "put", 9, "DEPENDENCY_LIMIT_REACHED", "loading"},
        {"max_total_dependency_size", "9", "put", 9, "DEPENDENCY_LIMIT_REACHED", "loading"},
        {"memory_quota", "10", "say", 900, "MEMORY_LIMIT_EXCEEDED", "execution"},
        {"max_bytes_per_write_op", "1000", "put", 999, "STORAGE_WRITE_LIMIT_REACHED", "writing"},
        {"max_bytes_all_write_ops_per_transaction", "5000", "put", 4999,
         "STORAGE_WRITE_LIMIT_REACHED", "writing"},
        {"max_bytes_per_event", "100", "say", 100, "STORAGE_WRITE_LIMIT_REACHED", "writing"},
        {"max_bytes_all_events_per_transaction", "100", "say", 100, "STORAGE_WRITE_LIMIT_REACHED",
         "writing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = schedule_file(52, test_format("txn.%s", cases[i].key), cases[i].value);
        mg_chain *chain = notes_chain(&(mg_chain_options){.gas_schedule_path = path});
        uint64_t before = test_balance(chain, ALICE);
        test_tally tally;
        mg_result *result = run_note(chain, cases[i].function, cases[i].size, &tally);
        assert_string_equal(result->status, cases[i].status);
        assert_string_equal(tally.stop_phase, cases[i].phase);
        assert_int_equal(test_balance(chain, ALICE), before - result->gas_used * 100);
        for (size_t j = 0; j < result->write_count; j++)
            assert_lacks(result->writes[j].slot.name, "Note");
        mg_result_free(result);
        mg_chain_close(chain);
    }
}

static uint64_t execution_signed_by(mg_chain *chain, mg_signature_scheme scheme, bool encrypted) {
    mg_transaction *call = test_transfer(ALICE, ALICE, 1);
    call->sender_scheme = scheme;
    call->is_encrypted = encrypted;
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){0}, NULL);
    uint64_t execution = result->execution;
    mg_result_free(result);
    mg_transaction_free(call);
    return execution;
}

static void surcharges_are_added_to_the_intrinsic_gas(void **state) {
    (void)state;
    const char *path = schedule_file(52, "txn.intrinsic_gas_per_byte", "0");
    mg_chain *chain = test_chain(NULL, &(mg_chain_options){.gas_schedule_path = path});
    uint64_t plain = execution_signed_by(chain, MG_SIGNATURE_ED25519, false);
    assert_int_equal(execution_signed_by(chain, MG_SIGNATURE_KEYLESS, false) - plain, 320000000);
    assert_int_equal(execution_signed_by(chain, MG_SIGNATURE_SLH_DSA, false) - plain, 138000000);
    assert_int_equal(execution_signed_by(chain, MG_SIGNATURE_ED25519, true) - plain, 375000000);
    mg_chain_close(chain);
}

static void what_is_not_known_is_named(void **state) {
    (void)state;
    const char *path = schedule_file(60, "misc.value_traversal.base", "11010");
    mg_chain *chain = notes_chain(&(mg_chain_options){.gas_schedule_path = path});
    mg_result *result = run_note(chain, "put", 1, NULL);
    assert_contains(test_assumptions(result), "gas version 60 is newer than movegas knows");
    assert_contains(test_assumptions(result), "are not charged: misc.value_traversal.base");
    mg_result_free(result);
    mg_chain_close(chain);
}

static void assert_refused(const char *path, const char *cause) {
    mg_error error;
    assert_null(mg_chain_open(NULL, &(mg_chain_options){.gas_schedule_path = path}, &error));
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
}

static void a_bad_schedule_file_is_refused(void **state) {
    (void)state;
    assert_refused(schedule_file(13, "", NULL), "gas version 13 is older than 14");
    assert_refused(schedule_file(52, "instr.add", NULL), "lacks instr.add");
    assert_refused(schedule_file(52, "instr.add", "-1"), "not a name and a whole number");
    assert_refused(test_write_text(test_path(test_folder(), "a.json"), "[]"), "not a gas schedule");
    assert_refused(test_path(test_folder(), "none.json"), "No such file");
}

static ap_rules rules_at(uint8_t chain_id, uint64_t seconds) {
    ap_rules rules = {.gas_version = 52, .chain_id = chain_id, .epoch_start = seconds * 1000000};
    ap_rules_resolve(&rules);
    return rules;
}

static void timed_flags_go_by_chain_and_date(void **state) {
    (void)state;
    const uint64_t march_10_2025 = 1741564800;
    const uint64_t september_2026 = 1788220800;
    assert_false(rules_at(AP_CHAIN_MAINNET, march_10_2025).charge_bytes_for_prints);
    assert_true(rules_at(AP_CHAIN_TESTNET, march_10_2025).charge_bytes_for_prints);
    assert_true(rules_at(200, 0).charge_bytes_for_prints);
    assert_false(rules_at(AP_CHAIN_MAINNET, march_10_2025).size_includes_authenticator);
    assert_true(rules_at(AP_CHAIN_MAINNET, september_2026).size_includes_authenticator);
    assert_false(rules_at(AP_CHAIN_MAINNET, march_10_2025).charges_deserialization);
    assert_true(rules_at(AP_CHAIN_MAINNET, september_2026).charges_deserialization);
}

static void mainnet_came_to_refuse_unstable_code_by_two_flags(void **state) {
    (void)state;
    ap_rules rules = {.gas_version = 20, .chain_id = AP_CHAIN_MAINNET};
    ap_rules_resolve(&rules);
    assert_false(rules.rejects_unstable_modules);
    rules.features[58 / 8] = 1 << 58 % 8;
    ap_rules_resolve(&rules);
    assert_true(rules.rejects_unstable_modules);
    assert_false(rules.rejects_unstable_scripts);
    assert_true(rules_at(AP_CHAIN_MAINNET, 0).rejects_unstable_scripts);
    assert_false(rules_at(AP_CHAIN_TESTNET, 0).rejects_unstable_modules);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_are_paid_once_and_refunded_with_their_slot),
        cmocka_unit_test(before_deposits_a_quota_covered_writes_and_events),
        cmocka_unit_test(a_mutable_borrow_is_not_a_write_but_an_equal_value_is),
        cmocka_unit_test(each_limit_stops_the_run_and_balances),
        cmocka_unit_test(surcharges_are_added_to_the_intrinsic_gas),
        cmocka_unit_test(what_is_not_known_is_named),
        cmocka_unit_test(a_bad_schedule_file_is_refused),
        cmocka_unit_test(timed_flags_go_by_chain_and_date),
        cmocka_unit_test(mainnet_came_to_refuse_unstable_code_by_two_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
