/* replay, cases, local packages and forks, through the program and the test fullnode. */
#include "tests/support/node.h"
#include "tests/support/program.h"

#include <movegas/replay.h>

#define TRANSFER                                                                                   \
    "--function-id", "0x1::aptos_account::transfer", "--args", "address:0xb0b", "u64:1000"
#define PLAY "--function-id", "0xa11ce::leaderboard::play", "--args"
#define SCRIPT "hello/build/Hello/bytecode_scripts/greet_and_tip.mv"
#define SECRET "aptoslabs_SECRET"

/* The versions of the served chain. */
#define FIRST_TRANSFER "1"
#define GAME "3"
#define FUNDING "8"

static const char *session;
static test_node *node;
static const char *url;
static const char *folder; /* to run in, with a cache of its own */

/* What `run` and `publish` printed, by version. */
static json_t *originals[32];
static size_t version_count = 1;

static const char *example(const char *name) {
    return test_source_path(test_format("examples/move/%s", name));
}

static test_run run_here(const char *const *arguments) {
    const char *cache = test_format("MOVEGAS_CACHE_DIR=%s", folder);
    return run_command(&(test_command){
        .arguments = arguments, .folder = folder, .environment = WORDS(cache, NULL)});
}

static json_t *succeed(test_run run) {
    assert_status(run, 0);
    return json_at(run.json, "Result");
}

#define movegas(...) run_here(WORDS(test_program(), __VA_ARGS__))
#define commit(...)                                                                                \
    (originals[version_count++] = succeed(run_movegas(NULL, __VA_ARGS__, "--session", session)))

static void transfer_as_multisig(void) {
    json_t *next = succeed(run_movegas(NULL, "view", "--session", session, "--function-id",
                                       "0x1::multisig_account::get_next_multisig_account_address",
                                       "--args", "address:0xa11ce"));
    const char *account = json_text_at(next, "0");
    /* TRANSFER in BCS. */
    const char *payload = test_format("hex:00%064x0d6170746f735f6163636f756e74087472616e73666572"
                                      "000220%064x08e803000000000000",
                                      1, 0xb0b);
    commit("run", "--function-id", "0x1::multisig_account::create", "--args", "u64:1", "string:[]",
           "hex:[]");
    commit("run", "--function-id", "0x1::multisig_account::create_transaction", "--args",
           test_format("address:%s", account), payload);
    commit("run", TRANSFER, "--multisig-address", account);
}

static int serve_chain(void **fixture) {
    session = test_folder();
    succeed(run_movegas(NULL, "session", "init", session));
    commit("run", TRANSFER);
    commit("publish", "--package-dir", example("leaderboard"));
    commit("run", PLAY, "u64:200");
    commit("run", PLAY, "u64:0");
    commit("run", PLAY, "u64:300", "--max-gas", "120");
    commit("run", "--function-id", "0xa11ce::leaderboard::forget", "--args", "u64:0");
    commit("run", PLAY, "u64:2", "--sender-account", "0xcafe", "--fee-payer", "0xa11ce");
    version_count++; /* the funding */
    commit("run", TRANSFER, "--sender-account", "0xd0d0", "--fund", "900000000");
    commit("run", TRANSFER, "--nonce", "7");
    commit("run", TRANSFER, "--signature-scheme", "keyless");
    commit("run", TRANSFER, "--signature-scheme", "multi-ed25519");
    commit("run", TRANSFER, "--signature-scheme", "multi-key");
    commit("run", TRANSFER, "--signature-scheme", "single-key");
    commit("publish", "--package-dir", example("hello"));
    commit("run-script", "--compiled-script-path", example(SCRIPT), "--args", "hex:0x6869",
           "address:0xb0b", "u64:9");
    commit("publish", "--package-dir", example("gallery"));
    commit("run", "--function-id", "0xa11ce::gallery::sell", "--args", "address:0x5",
           "--secondary-signers", "0xd0d0");
    transfer_as_multisig();
    node = test_node_setup(fixture, session);
    url = test_node_url(node);
    return 0;
}

static int start_afresh(void **unused) {
    (void)unused;
    folder = test_folder();
    test_node_reset(node, (test_node_settings){0});
    return 0;
}

static void check_same_outcome(json_t *result, json_t *original) {
    const char *const members[] = {"transaction_hash", "gas_used", "vm_status", "fee_statement"};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (!json_equal(json_at(result, members[i]), json_at(original, members[i])))
            FAIL("%s differs", members[i]);
}

static void check_replay(test_run run, json_t *original) {
    json_t *result = succeed(run);
    check_same_outcome(result, original);
    assert_true(json_is_true(json_at(result, "comparison.matches")));
}

static void every_transaction_replays_as_recorded(void **unused) {
    (void)unused;
    assert_contains(json_text_at(originals[4], "vm_status"), "ENO_ROUNDS");
    assert_string_equal(json_text_at(originals[5], "vm_status"), "Out of gas");
    assert_true(json_number_at(originals[6], "fee_statement.storage_fee_refund_octas") > 0);
    for (size_t version = 1; version < version_count; version++) {
        if (!originals[version])
            continue;
        const char *id = version % 2 ? test_format("%zu", version)
                                     : json_text_at(originals[version], "transaction_hash");
        test_run run = movegas("move", "replay", "--network", url, "--txn-id", id);
        check_replay(run, originals[version]);
        assert_int_equal(json_number_at(run.json, "Result.version"), version);
        check_replay(movegas("replay", "--session", session, "--txn-id", id), originals[version]);
    }
}

static void a_replay_is_profiled(void **unused) {
    (void)unused;
    json_t *result = succeed(movegas("replay", "--url", url, "--txn-id", GAME, "--profile-gas"));
    test_run report =
        movegas("report", json_text_at(result, "gas_report.gaslog"), "--format", "json");
    assert_int_equal(json_number_at(report.json, "gas_used"),
                     json_number_at(originals[3], "gas_used"));
}

/* Where the reply for version 1 holds gas used, counted from 1: after a tag, the record up to the
 * end of its transaction, and another tag. */
static size_t place_of_gas_used(void) {
    mg_ledger *ledger = mg_ledger_open_session(session, NULL, NULL);
    mg_record *record = ledger ? mg_ledger_record(ledger, 1, mg_transaction_length, NULL) : NULL;
    require(record);
    mg_bytes transaction = record->commit.transaction;
    size_t end = (size_t)(transaction.data - record->bytes.data) + transaction.size;
    mg_record_free(record);
    mg_ledger_close(ledger);
    return 1 + end + 1 + 1;
}

static void a_changed_figure_is_a_mismatch(void **unused) {
    (void)unused;
    test_node_fail(node, .match = "by_version/" FIRST_TRANSFER,
                   .changed_byte = place_of_gas_used());
    test_run run = movegas("replay", "--url", url, "--txn-id", FIRST_TRANSFER);
    assert_status(run, 1);
    uint64_t gas = json_number_at(originals[1], "gas_used");
    assert_contains(run.err, test_format("gas used: recorded %llu, replayed %llu",
                                         (unsigned long long)(gas ^ 1), (unsigned long long)gas));
    assert_true(json_is_false(json_at(run.json, "Result.comparison.gas_equal")));
    assert_true(json_is_true(json_at(run.json, "Result.comparison.writes_equal")));
    test_run trace = movegas("trace", json_text_at(run.json, "Result.comparison.trace"));
    assert_status(trace, 0);
    assert_contains(trace.out, "aptos_account::transfer");
    json_t *unchecked =
        succeed(movegas("replay", "--url", url, "--txn-id", FIRST_TRANSFER, "--skip-comparison"));
    assert_null(json_at(unchecked, "comparison"));
}

/* A session's record, like the chain's, has no place for the seed. */
static void a_mismatch_names_what_was_assumed(void **unused) {
    (void)unused;
    succeed(movegas("session", "init", "own"));
    succeed(movegas("publish", "--session", "own", "--package-dir", example("gallery")));
    json_t *painted = succeed(movegas("run", "--session", "own", "--function-id",
                                      "0xa11ce::gallery::paint_at_random", "--args", "string:Blue",
                                      "--seed", "4"));
    test_run run = movegas("replay", "--session", "own", "--txn-id", "2");
    assert_status(run, 1);
    assert_contains(run.err, "Assumed: randomness comes from the seed 0");
    check_replay(movegas("replay", "--session", "own", "--txn-id", "2", "--seed", "4"), painted);
}

static void check_error(test_run run, const char *cause) {
    assert_status(run, 1);
    assert_contains(json_text_at(run.json, "Error"), cause);
}

static void what_cannot_be_replayed_is_named(void **unused) {
    (void)unused;
    check_error(movegas("replay", "--url", url, "--txn-id", FUNDING), "only user transactions");
    check_error(movegas("replay", "--url", url, "--txn-id", "0"), "genesis");
    check_error(movegas("replay", "--url", url, "--txn-id", "999"), "version 999 yet");
    check_error(movegas("replay", "--url", url, "--txn-id", "0x12"), "neither a version nor");
    check_error(movegas("replay", "--url", url, "--txn-id", test_format("0x%064d", 5)),
                "no such transaction");
    check_error(movegas("replay", "--url", url, "--txn-id", GAME, "--offline"), "not in the cache");
    test_node_set(node, (test_node_settings){.oldest_version = 3});
    check_error(movegas("replay", "--url", url, "--txn-id", GAME), "archive node");
    assert_status(movegas("replay", "--txn-id", "1"), 2);
    assert_status(movegas("replay"), 2);
}

static void an_id_in_the_place_of_a_case_is_explained(void **unused) {
    (void)unused;
    const char *const ids[] = {"1", json_text_at(originals[1], "transaction_hash")};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        test_run run = run_movegas(folder, "replay", ids[i]);
        assert_status(run, 2);
        assert_contains(run.err, "goes after --txn-id");
    }
    test_write_text(test_path(folder, "1"), "a file of that name");
    assert_contains(run_movegas(folder, "replay", "1").err, "is not a movegas case");
}

static void a_second_replay_makes_no_request(void **unused) {
    (void)unused;
    check_replay(movegas("replay", "--url", url, "--txn-id", GAME), originals[3]);
    test_node_take_counts(node);
    const char *hash = json_text_at(originals[3], "transaction_hash");
    check_replay(movegas("replay", "--url", url, "--txn-id", hash), originals[3]);
    check_replay(movegas("replay", "--url", url, "--txn-id", GAME, "--offline"), originals[3]);
    assert_int_equal(test_node_take_counts(node).requests, 0);
    assert_true(json_number_at(succeed(movegas("cache", "size")), "values") > 0);
    assert_int_equal(json_number_at(succeed(movegas("cache", "clear")), "values"), 0);
    check_error(movegas("run", "--url", url, "--ledger-version", "2", "--offline", TRANSFER,
                        "--sender-account", "0xa11ce"),
                "0x1::gas_schedule::GasScheduleV2");
}

static void check_new_build(json_t *result, bool same_effects) {
    json_t *both = json_at(result, "before_and_after");
    assert_true(json_number_at(both, "after.gas_used") < json_number_at(both, "before.gas_used"));
    assert_int_equal(json_number_at(both, "after.gas_used"), json_number_at(result, "gas_used"));
    assert_int_equal(json_is_true(json_at(both, "same_effects")), same_effects);
    if (!same_effects)
        assert_contains(json_text_at(both, "differences.0"), "leaderboard::Played");
}

static void a_new_build_is_compared_with_the_code_on_chain(void **unused) {
    (void)unused;
    for (int same = 0; same < 2; same++) {
        const char *build = example(same ? "leaderboard_optimized" : "leaderboard_changed");
        test_run run =
            movegas("replay", "--url", url, "--txn-id", GAME, "--use-local-package", build);
        json_t *result = succeed(run);
        assert_contains(run.err, "Before the change, gas, status, events and write set are as");
        check_new_build(result, same);
        assert_true(json_is_true(json_at(result, "comparison.matches")));
        check_new_build(succeed(movegas("run", "--url", url, "--sender-account", "0xa11ce", PLAY,
                                        "u64:100", "--use-local-package", build)),
                        same);
    }
}

static void a_case_replays_with_no_network(void **unused) {
    (void)unused;
    succeed(movegas("replay", "--url", url, "--txn-id", GAME, "--save-case", "game.case"));
    json_t *simulated = succeed(movegas("run", "--url", url, "--sender-account", "0xfeed", "--fund",
                                        "900000000", TRANSFER, "--save-case", "cases/run.case"));
    const char *game = test_path(folder, "game.case");
    const char *transfer = test_path(folder, "cases/run.case");
    start_afresh(NULL);
    check_replay(movegas("replay", game), originals[3]);
    check_replay(movegas("replay", transfer), simulated);
    check_new_build(
        succeed(movegas("replay", game, "--use-local-package", example("leaderboard_optimized"))),
        true);
    assert_int_equal(test_node_take_counts(node).requests, 0);
}

static void a_fork_keeps_its_changes_and_its_time(void **unused) {
    (void)unused;
    json_t *made = succeed(movegas("session", "init", "fork", "--network", url));
    succeed(movegas("run", "--session", "fork", PLAY, "u64:250"));
    json_t *played = succeed(movegas("run", "--session", "fork", PLAY, "u64:1"));
    json_t *local = succeed(
        movegas("view", "--session", "fork", "--function-id", "0xa11ce::leaderboard::best"));
    json_t *remote =
        succeed(movegas("view", "--url", url, "--function-id", "0xa11ce::leaderboard::best"));
    assert_true(json_number_at(local, "0") > json_number_at(remote, "0"));
    check_replay(movegas("replay", "--session", "fork", "--offline", "--txn-id",
                         test_format("%zu", version_count + 1)),
                 played);
    json_t *later =
        succeed(movegas("session", "advance-time", "--session", "fork", "--microseconds", "5"));
    assert_int_equal(json_number_at(later, "timestamp_us"),
                     json_number_at(made, "timestamp_us") + 5);
}

static void the_api_key_reaches_no_output(void **unused) {
    (void)unused;
    test_need_tool("grep");
    test_node_set(node, (test_node_settings){.api_key = SECRET});
    check_error(movegas("replay", "--url", url, "--txn-id", GAME), "--node-api-key");
    test_run run = movegas("replay", "--url", url, "--txn-id", GAME, "--node-api-key", SECRET,
                           "--profile-gas", "--save-case", "game.case");
    check_replay(run, originals[3]);
    assert_lacks(run.out, SECRET);
    assert_lacks(run.err, SECRET);
    assert_status(run_tool(folder, "grep", "-r", SECRET, "."), 1);
}

#define fresh_test(name) cmocka_unit_test_setup(name, start_afresh)

int main(void) {
    const struct CMUnitTest tests[] = {
        fresh_test(every_transaction_replays_as_recorded),
        fresh_test(a_replay_is_profiled),
        fresh_test(a_changed_figure_is_a_mismatch),
        fresh_test(a_mismatch_names_what_was_assumed),
        fresh_test(what_cannot_be_replayed_is_named),
        fresh_test(an_id_in_the_place_of_a_case_is_explained),
        fresh_test(a_second_replay_makes_no_request),
        fresh_test(a_new_build_is_compared_with_the_code_on_chain),
        fresh_test(a_case_replays_with_no_network),
        fresh_test(a_fork_keeps_its_changes_and_its_time),
        fresh_test(the_api_key_reaches_no_output),
    };
    return cmocka_run_group_tests(tests, serve_chain, test_node_teardown);
}
