/* Transfers, multisig accounts, names for addresses, and what the program says of a run. */
#include "tests/e2e/commands.h"

#define IN_SESSION(folder, ...) run_movegas(folder, __VA_ARGS__, "--session", "chain")
#define REMOVE(owner) "--function-id", "0x1::multisig_account::remove_owner", "--args", owner

static uint64_t number(test_run run, const char *name) {
    return json_number_at(run.json, test_format("Result.%s", name));
}

/* The macro looks at its argument twice, so a command is passed through here to run once. */
static test_run executed(test_run run) {
    assert_executed(run);
    return run;
}

static void a_transfer_is_the_same_in_every_form(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    test_write_text(test_path(folder, "payload.json"),
                    "{\"function\": \"0x1::aptos_account::transfer\", "
                    "\"arguments\": [\"bob\", \"1000\"]}\r\n");
    const char *wanted = executed(run_movegas(folder, TRANSFER)).out;
    assert_string_equal(
        run_movegas(folder, "account", "transfer", "--account", "0xb0b", "--amount", "1000").out,
        wanted);
    assert_string_equal(
        run_movegas(folder, "run", "--json-file", "payload.json", "--label", "bob=0xb0b").out,
        wanted);
}

static void a_multisig_proposal_is_made_approved_and_executed(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    test_run made = executed(IN_SESSION(folder, "multisig", "create", "--additional-owners", "0xd",
                                        "0xe", "0xf", "--num-signatures-required", "2"));
    const char *shared = json_text_at(made.json, "Result.multisig_address");
#define MULTISIG(...) IN_SESSION(folder, "multisig", __VA_ARGS__, "--multisig-address", shared)
#define AS_SECOND_OWNER "--sender", "0xd", "--fund", "100000000"
    executed(MULTISIG("create-transaction", REMOVE("address:0xe")));
    test_run same = MULTISIG("verify-proposal", "--sequence-number", "1", REMOVE("address:0xe"));
    assert_string_equal(json_text_at(same.json, "Result.Status"), "Transaction match");
    test_run other = MULTISIG("verify-proposal", "--sequence-number", "1", REMOVE("address:0xd"));
    assert_error(other, 1, "mismatch");
    test_run early = MULTISIG("execute");
    assert_error(early, 1, "APPROVALS");
    executed(MULTISIG("approve", "--sequence-number", "1", AS_SECOND_OWNER));
    assert_contains(executed(MULTISIG("execute", "--show-changes")).out, "RemoveOwners");

    executed(MULTISIG("create-transaction", REMOVE("address:0xf"), "--store-hash-only"));
    executed(MULTISIG("approve", "--sequence-number", "2", AS_SECOND_OWNER));
    executed(MULTISIG("execute-with-payload", REMOVE("address:0xf"), "--dry-run"));
    executed(MULTISIG("reject", "--sequence-number", "2", AS_SECOND_OWNER));
    executed(MULTISIG("reject", "--sequence-number", "2"));
    executed(MULTISIG("execute-reject"));
}

static void a_dry_run_keeps_nothing(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    assert_int_equal(number(IN_SESSION(folder, TRANSFER, "--dry-run"), "sequence_number"), 0);
    assert_int_equal(number(IN_SESSION(folder, TRANSFER), "sequence_number"), 0);
    assert_int_equal(number(IN_SESSION(folder, TRANSFER), "sequence_number"), 1);
    test_run orderless = executed(IN_SESSION(folder, TRANSFER, "--nonce", "1"));
    assert_null(json_at(orderless.json, "Result.sequence_number"));
}

static void named_addresses_and_labels_stand_for_addresses(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    test_run published = executed(IN_SESSION(folder, "publish", "--no-compile", "--package-dir",
                                             hello_package(), "--show-changes"));
    assert_lacks(published.out, "not_decoded");
    test_run set = executed(IN_SESSION(
        folder, "run", "--function-id", "example::greeting::set", "--args", "string:hi", "--sender",
        "me", "--label", "me=example", "--package-dir", hello_package(), "--show-changes"));
    assert_contains(set.out, "\"0xa11ce\"");
    assert_contains(set.out, "\"hi\"");
    test_run view = run_movegas(folder, "view", "--function-id", "aptos_framework::object::owner",
                                "--type-args", "std::object::ObjectCore", "--args", "address:apt",
                                "--label", "apt=0xa");
    assert_string_equal(json_text_at(view.json, "Result.0"), "0x1");

    test_write_text(test_path(folder, "Move.toml"),
                    "[package]\nname = \"Unbuilt\"\n[addresses]\nowner = \"0xa11ce\"\n");
    executed(run_movegas(folder, TRANSFER, "--sender", "owner"));
}

static void a_view_prints_addresses_as_a_node_does(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    test_run made =
        executed(IN_SESSION(folder, "multisig", "create", "--num-signatures-required", "1"));
    test_run owners =
        IN_SESSION(folder, "view", "--function-id", "0x1::multisig_account::owners", "--args",
                   test_format("address:%s", json_text_at(made.json, "Result.multisig_address")));
    assert_string_equal(json_text_at(owners.json, "Result.0.0"), "0xa11ce");
}

static void running_out_of_gas_says_what_would_do(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    test_run failed = IN_SESSION(folder, TRANSFER, "--max-gas", "200", "--strict");
    assert_status(failed, 1);
    const char *needed = test_format("%u", (unsigned)number(failed, "max_gas_needed"));
    assert_contains(failed.err, test_format("--max-gas %s", needed));
    test_run tight = executed(IN_SESSION(folder, TRANSFER, "--max-gas", needed, "--strict"));
    assert_contains(tight.err, "Warning: at 100% of the limit on maximum gas");
    assert_lacks(executed(IN_SESSION(folder, TRANSFER)).err, "Warning");
}

static void higher_limits_can_be_asked_for(void **unused) {
    (void)unused;
    test_run plain = executed(run_movegas(NULL, TRANSFER));
    test_run raised = executed(
        run_movegas(NULL, TRANSFER, "--limit-multipliers", "2.5,4", "--enable-feature", "111"));
    assert_true(number(raised, "gas_unit_price") > number(plain, "gas_unit_price"));
    test_run wrong = run_movegas(NULL, TRANSFER, "--limit-multipliers", "2.555");
    assert_error(wrong, 2, "two decimals");
}

static void a_pattern_that_would_take_gigabytes_is_refused(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    const char *log = report_file(folder, run_movegas(folder, TRANSFER, "--profile-gas"), "gaslog");
    const char *huge = "(((a{255}){255}){255}){255}";
    const test_run runs[] = {run_movegas(folder, "top", log, "--focus", huge),
                             run_movegas(folder, "top", log, "--ignore", "(^|$){200}"),
                             run_movegas(folder, "list", log, huge)};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_error(runs[i], 1, "repeats or branches too much");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transfer_is_the_same_in_every_form),
        cmocka_unit_test(a_multisig_proposal_is_made_approved_and_executed),
        cmocka_unit_test(a_dry_run_keeps_nothing),
        cmocka_unit_test(named_addresses_and_labels_stand_for_addresses),
        cmocka_unit_test(a_view_prints_addresses_as_a_node_does),
        cmocka_unit_test(running_out_of_gas_says_what_would_do),
        cmocka_unit_test(higher_limits_can_be_asked_for),
        cmocka_unit_test(a_pattern_that_would_take_gigabytes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
