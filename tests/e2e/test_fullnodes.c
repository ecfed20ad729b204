/* What real fullnodes do: no index, newer encodings, translated events, quotas, paths and TLS. */
#include "base/hex.h"
#include "tests/support/node.h"
#include "tests/support/program.h"
#include "vm/move/tag.h"
#include "vm/state/history/committed.h"

#include <movegas/replay.h>

enum {
    TRANSFERS = 30
};

static const char *session;
static test_node *node;
static const char *url;
static const char *folder; /* to run in, with a cache of its own */

static test_run run_with(const char *setting, const char *other, const char *const *arguments) {
    const char *cache = test_format("MOVEGAS_CACHE_DIR=%s", folder);
    return run_command(&(test_command){
        .arguments = arguments, .folder = folder, .environment = WORDS(cache, setting, other)});
}

static json_t *succeed(test_run run) {
    assert_status(run, 0);
    return json_at(run.json, "Result");
}

#define movegas(...) run_with(NULL, NULL, WORDS(test_program(), __VA_ARGS__))
#define replay(...) movegas("replay", "--url", url, "--txn-id", __VA_ARGS__)
#define batch(...) movegas("batch", "--url", url, "--jobs", "1", __VA_ARGS__)

static int serve_chain(void **fixture) {
    session = test_folder();
    succeed(run_movegas(NULL, "session", "init", session));
    for (int i = 1; i <= TRANSFERS; i++)
        succeed(run_movegas(NULL, "run", "--session", session, "--function-id",
                            "0x1::aptos_account::transfer", "--args", "address:0xb0b",
                            test_format("u64:%d", i)));
    node = test_node_setup(fixture, session);
    url = test_node_url(node);
    return 0;
}

static void start_with(test_node_settings settings) {
    folder = test_folder();
    test_node_reset(node, settings);
}

static void check_batch(test_run run, uint64_t transactions, uint64_t errors) {
    json_t *result = succeed(run);
    assert_int_equal(json_number_at(result, "transactions"), transactions);
    assert_int_equal(json_number_at(result, "errors"), errors);
    assert_int_equal(json_number_at(result, "mismatches"), 0);
}

static void check_matches(test_run run) {
    assert_true(json_is_true(json_at(succeed(run), "comparison.matches")));
}

/* --- Records as other nodes send them --- */

static committed parts_of(const buffer *record) {
    committed parts = {0};
    committed_parse(buffer_bytes(record), mg_transaction_length, &parts, NULL);
    return parts;
}

static size_t offset_in(const buffer *record, mg_bytes part) {
    return (size_t)(part.data - record->data);
}

/* Form 1, followed by bytes that form 0 would not allow. */
static void give_new_form(buffer *record, size_t at) {
    record->size = at;
    buffer_text(record, "\x01 and whatever comes with it");
}

static void use_new_info(uint64_t version, buffer *record) {
    (void)version;
    mg_bytes transaction = parts_of(record).transaction;
    give_new_form(record, offset_in(record, transaction) + transaction.size);
}

static void use_new_write_set(uint64_t version, buffer *record) {
    (void)version;
    give_new_form(record, offset_in(record, parts_of(record).changes) - 1);
}

static void use_unknown_payload(uint64_t version, buffer *record) {
    if (version == 20)
        record->data[offset_in(record, parts_of(record).transaction) + MG_ADDRESS_SIZE + 8] = 99;
}

static bool lies_about_hash;

/* Gives the record its events' hash, and serves the first event as a handle event. */
static void translate_event(uint64_t version, buffer *record) {
    (void)version;
    committed parts = parts_of(record);
    mg_record *whole = record_open(buffer_bytes(record), mg_transaction_length, NULL);
    uint8_t *hash = record->data + offset_in(record, parts.events_hash);
    mg_events_hash(whole->events, whole->event_count - lies_about_hash, hash, NULL);
    buffer type = {0};
    tag_parse("0x1::fungible_asset::WithdrawEvent", &type, NULL);
    static const uint8_t key[40];
    record_event old = {{key, sizeof key}, 7, buffer_bytes(&type), {key, 8}};
    size_t rest = offset_in(record, parts.events) + parts.events.size;
    record->size = offset_in(record, parts.events) + 1;
    for (size_t i = 0; i < whole->event_count; i++)
        event_write(record, i == 0 ? &old : &whole->events[i]);
    buffer_add(record, whole->bytes.data + rest, whole->bytes.size - rest);
    buffer_free(&type);
    mg_record_free(whole);
}

static void a_newer_form_skips_a_named_comparison(void **unused) {
    (void)unused;
    start_with((test_node_settings){.edit_record = use_new_write_set});
    json_t *result = succeed(replay("5", "--save-case", "new.case"));
    assert_true(json_is_true(json_at(result, "comparison.events_equal")));
    assert_true(json_is_null(json_at(result, "comparison.writes_equal")));
    assert_contains(json_text_at(result, "comparison.skipped.0"), "the write set was not compared");
    assert_contains(movegas("replay", "new.case").err, "Skipped: the write set");
    check_batch(batch("--from", "1"), TRANSFERS, 0);

    uint64_t gas_used = json_number_at(result, "gas_used");
    start_with((test_node_settings){.edit_record = use_new_info});
    result = succeed(replay(json_text_at(result, "transaction_hash")));
    assert_int_equal(json_number_at(result, "gas_used"), gas_used);
    assert_true(json_is_null(json_at(result, "comparison.matches")));
    assert_contains(json_text_at(result, "comparison.skipped.0"), "TransactionInfo");
    check_batch(batch("--from", "1"), TRANSFERS, 0);
}

static void translated_events_are_judged_by_their_hash(void **unused) {
    (void)unused;
    start_with((test_node_settings){.edit_record = translate_event});
    check_matches(replay("5"));
    lies_about_hash = true;
    start_with((test_node_settings){.edit_record = translate_event});
    test_run run = replay("5");
    assert_status(run, 1);
    assert_contains(run.err, "their hash differs");
}

static void one_unreadable_record_does_not_end_a_list(void **unused) {
    (void)unused;
    start_with((test_node_settings){.edit_record = use_unknown_payload});
    check_batch(batch("--account", "0xa11ce"), TRANSFERS - 1, 1);
}

static void an_account_needs_no_index(void **unused) {
    (void)unused;
    test_fault no_index = {.match = "/transactions?limit",
                           .status = 500,
                           .body = "{\"message\":\"Indexer reader is None\"}"};
    start_with((test_node_settings){.fault = no_index});
    check_batch(batch("--account", "0xa11ce", "--last", "3"), 3, 0);
    check_batch(batch("--account", "0xa11ce"), TRANSFERS, 0);
}

/* --- Quotas --- */

static void a_range_asks_for_each_value_once_and_then_works_offline(void **unused) {
    (void)unused;
    start_with((test_node_settings){0});
    check_batch(batch("--from", "2", "--to", "3"), 2, 0);
    unsigned for_two = test_node_take_counts(node).requests;
    start_with((test_node_settings){0});
    check_batch(batch("--from", "2"), TRANSFERS - 1, 0);
    assert_in_range(test_node_take_counts(node).requests, 1, for_two);

    check_batch(batch("--from", "2", "--offline"), TRANSFERS - 1, 0);
    check_batch(batch("--from", "10", "--to", "19", "--offline"), 10, 0);
    check_matches(replay("17", "--offline"));
    assert_int_equal(test_node_take_counts(node).requests, 0);
}

static void a_single_replay_asks_for_no_package_registry(void **unused) {
    (void)unused;
    char digits[64];
    const char *registry = hex_format(text_bytes("PackageRegistry"), digits);
    start_with((test_node_settings){.fault = {.match = registry, .status = 500}});
    check_matches(replay("5", "--profile-gas"));
    assert_int_equal(test_node_take_counts(node).faults, 0);
}

static void a_rate_limit_is_waited_out(void **unused) {
    (void)unused;
    test_fault limit = {
        .match = "by_version/5", .times = 2, .status = 429, .body = "Limit: 200 per 300 seconds"};
    start_with((test_node_settings){.fault = limit});
    test_run run = replay("5");
    check_matches(run);
    assert_contains(run.err, "Waiting (0 s so far)");
    assert_contains(run.err, "Limit: 200 per 300 seconds");

    limit.times = 0;
    start_with((test_node_settings){.fault = limit});
    run = replay("5", "--max-wait-secs", "1");
    assert_status(run, 1);
    assert_contains(run.err, "waited 1 s");
}

static bool wait_a_while(void *calls, const char *reason, uint32_t seconds) {
    (void)reason;
    (void)seconds;
    return ++*(int *)calls < 7;
}

static void a_wait_outlasts_the_attempts_and_can_be_cancelled(void **unused) {
    (void)unused;
    start_with((test_node_settings){.fault = {.status = 429}});
    int calls = 0;
    mg_ledger_options options = MG_LEDGER_OPTIONS_INIT;
    options.node = &(mg_node_options){.url = url, .no_cache = true, .backoff_ms = 1};
    options.max_wait_seconds = 60;
    options.on_wait = wait_a_while;
    options.user = &calls;
    mg_error error;
    assert_null(mg_ledger_open(&options, &error));
    assert_int_equal(mg_error_cause(&error), MG_CAUSE_CANCELLED);
    assert_int_equal(calls, 7);
}

/* --- Reaching the node --- */

static void a_path_is_the_root_of_the_api_or_lies_before_v1(void **unused) {
    (void)unused;
    const char *const roots[] = {"/SECRET-KEY", "/SECRET-KEY/v1"};
    const char *with_path = test_format("%s/SECRET-KEY/", url);
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        start_with((test_node_settings){.root = roots[i]});
        check_matches(movegas("replay", "--url", with_path, "--txn-id", "5"));
        check_matches(movegas("replay", "--url", with_path, "--txn-id", "5", "--offline"));
    }
    start_with((test_node_settings){.fault = {.status = 404, .body = "Cannot GET /SECRET-KEY/"}});
    test_run run = movegas("replay", "--url", with_path, "--txn-id", "5");
    assert_status(run, 1);
    assert_lacks(run.err, "SECRET");
}

static void a_replay_goes_through_tls(void **unused) {
    (void)unused;
    test_need_tool("python3");
    test_need_tool("openssl");
    start_with((test_node_settings){0});
    /* The proxy runs for as long as the shell holds its input open. */
    static const char script[] =
        "coproc python3 \"$1\" . \"$2\"; read -r port <&\"${COPROC[0]}\" &&"
        " \"$3\" replay --url \"https://$4:$port\" --txn-id 5 --no-cache";
    const char *proxy = test_source_path("tests/support/node_tls.py");
    const char *port = strrchr(url, ':') + 1;
    const char *const *by_address =
        WORDS("bash", "-c", script, "", proxy, port, test_program(), "127.0.0.1");
    const char *const *by_name =
        WORDS("bash", "-c", script, "", proxy, port, test_program(), "localhost");
    test_write_text(test_path(folder, "other.pem"), "");

    check_matches(run_with("SSL_CERT_FILE=certificate.pem", "CURL_CA_BUNDLE", by_address));
    check_matches(run_with("SSL_CERT_FILE", "CURL_CA_BUNDLE=certificate.pem", by_address));
    check_matches(
        run_with("SSL_CERT_FILE=certificate.pem", "CURL_CA_BUNDLE=other.pem", by_address));
    const test_run refused[] = {
        run_with("SSL_CERT_FILE", "CURL_CA_BUNDLE", by_address),
        run_with("SSL_CERT_FILE=certificate.pem", "CURL_CA_BUNDLE", by_name)};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_status(refused[i], 1);
        assert_contains(refused[i].err, "certificate that cannot be verified");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newer_form_skips_a_named_comparison),
        cmocka_unit_test(translated_events_are_judged_by_their_hash),
        cmocka_unit_test(one_unreadable_record_does_not_end_a_list),
        cmocka_unit_test(an_account_needs_no_index),
        cmocka_unit_test(a_range_asks_for_each_value_once_and_then_works_offline),
        cmocka_unit_test(a_single_replay_asks_for_no_package_registry),
        cmocka_unit_test(a_rate_limit_is_waited_out),
        cmocka_unit_test(a_wait_outlasts_the_attempts_and_can_be_cancelled),
        cmocka_unit_test(a_path_is_the_root_of_the_api_or_lies_before_v1),
        cmocka_unit_test(a_replay_goes_through_tls),
    };
    return cmocka_run_group_tests(tests, serve_chain, test_node_teardown);
}
