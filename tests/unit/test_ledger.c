/* Ledgers, cases and comparisons through the library, and what they cost in requests. */
#include "base/digest.h"
#include "run/replay/case.h"
#include "tests/support/chain.h"
#include "tests/support/node.h"
#include "vm/state/history/committed.h"

#include <inttypes.h>
#include <pthread.h>

/* Version 1 funds the account of a real key, 2 is its transfer, and simulated transfers follow. The
 * last but one is orderless. */
enum {
    SIGNED_TRANSFER = 2,
    LAST_VERSION = 112,
    KEY_SIZE = 32,
    SIGNATURE_SIZE = 64
};

static mg_error error;
static const char *session;
static test_node *node;
static mg_node_options options;
static mg_node_traffic traffic;

/* A transfer whose Ed25519 key is 32 times `key_byte`, from the account of the key `owner_byte`. */
static mg_transaction *signed_transfer(mg_chain *chain, uint8_t owner_byte, uint8_t key_byte) {
    uint8_t key_and_scheme[KEY_SIZE + 1] = {0};
    memset(key_and_scheme, owner_byte, KEY_SIZE);
    mg_chain_info info;
    assert_ok(mg_chain_describe(chain, &info, &error), error);
    mg_transaction *plain = test_transfer("0x0", "0xb0b", 5);
    digest_sha3_256((mg_bytes){key_and_scheme, sizeof key_and_scheme}, plain->sender.bytes);
    plain->max_gas = 100000;
    plain->gas_unit_price = 100;
    plain->expiration = info.time_microseconds / 1000000 + 60;
    plain->chain_id = info.chain_id;
    size_t size;
    uint8_t *bytes = mg_transaction_encode(plain, &size, &error);
    assert_ok(bytes, error);
    memset(bytes + size - SIGNATURE_SIZE, 0x55, SIGNATURE_SIZE);
    memset(bytes + size - SIGNATURE_SIZE - 1 - KEY_SIZE, key_byte, KEY_SIZE);
    mg_transaction *decoded = mg_transaction_decode((mg_bytes){bytes, size}, NULL, &error);
    assert_ok(decoded, error);
    mg_free(bytes);
    mg_transaction_free(plain);
    return decoded;
}

static void fill_chain(mg_chain *chain) {
    mg_transaction *first = signed_transfer(chain, 7, 7);
    assert_ok(mg_chain_fund(chain, &first->sender, TEST_APT, &error), error);
    mg_result *result =
        test_run_balanced(chain, first, (mg_run_options){.keep = true, .replay = true}, NULL);
    assert_true(result->success);
    mg_result_free(result);
    mg_transaction_free(first);
    for (uint64_t version = SIGNED_TRANSFER + 1; version <= LAST_VERSION; version++) {
        mg_transaction *transfer = test_transfer(MG_BUILTIN_SENDER, "0xb0b", version);
        transfer->is_orderless = version == LAST_VERSION - 1;
        test_commit(chain, transfer);
    }
}

static int serve_chain(void **fixture) {
    session = test_folder();
    mg_state *state = mg_state_open_builtin(&error);
    assert_ok(state && mg_session_create(session, state, &error), error);
    mg_state_close(state);
    state = mg_state_open_session(session, NULL, &error);
    mg_chain *chain = state ? mg_chain_open(state, NULL, &error) : NULL;
    assert_ok(chain, error);
    fill_chain(chain);
    mg_chain_close(chain);
    mg_state_close(state);
    node = test_node_setup(fixture, session);
    return 0;
}

static int start_afresh(void **unused) {
    (void)unused;
    traffic = (mg_node_traffic){0};
    options = (mg_node_options){.url = test_node_url(node),
                                .cache_folder = test_folder(),
                                .backoff_ms = 1,
                                .traffic = &traffic};
    test_node_reset(node, (test_node_settings){0});
    return 0;
}

static mg_ledger *open_ledger(void) {
    mg_ledger *ledger = mg_ledger_open_node(&options, &error);
    assert_ok(ledger, error);
    return ledger;
}

static mg_case *fetch_case(uint64_t version) {
    mg_ledger *ledger = open_ledger();
    mg_case *found = mg_ledger_find(ledger, test_format("%" PRIu64, version), &error);
    assert_ok(found, error);
    mg_ledger_close(ledger);
    return found;
}

static mg_result *run_case(mg_case *found) {
    mg_chain *chain = mg_case_open_chain(found, NULL, &error);
    mg_result *result = chain ? mg_case_run(found, chain, &error) : NULL;
    assert_ok(result, error);
    mg_chain_close(chain);
    return result;
}

/* The first difference, or "" if there is none. */
static const char *first_difference(const mg_case *found, const mg_result *result) {
    mg_comparison *comparison = mg_case_compare(found, result, &error);
    assert_ok(comparison, error);
    const char *text = test_format("%s", comparison->equal ? "" : comparison->differences[0]);
    mg_comparison_free(comparison);
    return text;
}

/* Frees the case. */
static void check_replays(mg_case *found) {
    mg_result *result = run_case(found);
    assert_string_equal(first_difference(found, result), "");
    mg_result_free(result);
    mg_case_free(found);
}

/* Prints and checks the traffic since the last call, and returns how many modules it read. */
static unsigned check_traffic(const char *what, uint64_t max_requests, uint64_t max_round_trips) {
    test_node_counts counts = test_node_take_counts(node);
    print_message("%s: %u requests in %" PRIu64 " round trips\n", what, counts.requests,
                  traffic.round_trips);
    assert_int_equal(counts.requests, traffic.requests);
    assert_in_range(traffic.requests, 0, max_requests);
    assert_in_range(traffic.round_trips, 0, max_round_trips);
    traffic = (mg_node_traffic){0};
    return counts.module_reads;
}

static void transfer_at(uint64_t version) {
    options.has_ledger_version = version != 0;
    options.ledger_version = version;
    mg_state *state = mg_state_open_node(&options, &error);
    mg_chain *chain = state ? mg_chain_open(state, NULL, &error) : NULL;
    assert_ok(chain, error);
    mg_transaction *transfer = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 1);
    mg_result *result = test_run_balanced(chain, transfer, (mg_run_options){0}, NULL);
    assert_true(result->success);
    mg_result_free(result);
    mg_transaction_free(transfer);
    mg_chain_close(chain);
    mg_state_close(state);
}

static void a_transfer_costs_few_requests(void **unused) {
    (void)unused;
    transfer_at(10);
    assert_true(check_traffic("a cold transfer", 70, 18) > 0);
    transfer_at(20);
    assert_int_equal(check_traffic("at another version", 18, 8), 0);
    transfer_at(20);
    check_traffic("repeated", 0, 0);
    transfer_at(0);
    check_traffic("at the latest version", 18, 8);
    transfer_at(0);
    check_traffic("repeated at the latest version", 2, 1);
    start_afresh(NULL);
    check_replays(fetch_case(10));
    check_traffic("a cold replay", 39, 30);
    check_replays(fetch_case(20));
    check_traffic("a replay at another version", 39, 30);
}

static void a_real_key_is_checked(void **unused) {
    (void)unused;
    mg_case *found = fetch_case(SIGNED_TRANSFER);
    mg_chain *chain = mg_case_open_chain(found, NULL, &error);
    assert_ok(chain, error);
    mg_transaction *own = found->transaction;
    found->transaction = signed_transfer(chain, 7, 8);
    mg_result *result = mg_case_run(found, chain, &error);
    assert_ok(result, error);
    assert_true(result->discarded);
    assert_string_equal(result->status, "INVALID_AUTH_KEY");
    assert_contains(first_difference(found, result), "gas used");
    mg_result_free(result);
    mg_chain_close(chain);
    mg_transaction_free(found->transaction);
    found->transaction = own;
    check_replays(found);
}

/* Flips a bit of the record, and expects the comparison to say `difference`. */
static void check_change(mg_case *found, const mg_result *result, const uint8_t *byte,
                         const char *difference) {
    uint8_t *changed = (uint8_t *)byte;
    *changed ^= 1;
    assert_contains(first_difference(found, result), difference);
    *changed ^= 1;
}

static void every_kind_of_difference_is_reported(void **unused) {
    (void)unused;
    mg_case *found = fetch_case(SIGNED_TRANSFER);
    mg_result *result = run_case(found);
    mg_record *record = found->file->record;
    for (size_t i = 0; i < record->event_count; i++)
        check_change(found, result, record->events[i].data.data,
                     i + 1 < record->event_count ? "differs from byte 0" : "fee statement differs");
    for (size_t i = 0; i < record->commit.write_count; i++) {
        const mg_state_write *write = &record->commit.writes[i];
        check_change(found, result, write->value.data + 1, "the value differs from byte 1");
        check_change(found, result, write->key.data + 2, "none");
        if (write->metadata.present)
            check_change(found, result, (const uint8_t *)&write->metadata.slot_deposit,
                         "deposits differ");
    }
    static const uint8_t abort_in_script[] = {2, 1, 6, 0, 0, 0, 0, 0, 0, 0, 0};
    mg_commit aborted = record->commit;
    aborted.status = (mg_bytes){abort_in_script, sizeof abort_in_script};
    found->file->record = mg_record_make(SIGNED_TRANSFER, &aborted, mg_transaction_length, &error);
    assert_ok(found->file->record, error);
    mg_record_free(record);
    assert_string_equal(first_difference(found, result),
                        "status: recorded \"Move abort in script: 0x6\", replayed \"Executed "
                        "successfully\"");
    mg_result_free(result);
    mg_case_free(found);
}

static void a_range_is_read_ahead_and_shares_its_code(void **unused) {
    (void)unused;
    enum {
        LAST = 40
    };
    mg_ledger *ledger = open_ledger();
    mg_ledger_expect(ledger, LAST);
    size_t replayed = 0;
    for (uint64_t version = 0; version <= LAST; version++) {
        mg_case *found;
        assert_ok(mg_ledger_fetch(ledger, version, &found, &error), error);
        if (found)
            check_replays(found);
        replayed += found != NULL;
        /* From here on, no package registry is asked for. */
        if (version == 3)
            test_node_fail(node, .match = "5061636b6167655265676973747279", .status = 500);
    }
    assert_int_equal(replayed, LAST - 1);
    assert_int_equal(test_node_take_counts(node).faults, 0);
    mg_ledger_close(ledger);
}

static void an_account_is_listed_across_pages(void **unused) {
    (void)unused;
    mg_ledger *ledgers[] = {open_ledger(), mg_ledger_open_session(session, NULL, &error)};
    const mg_address sender = test_address(MG_BUILTIN_SENDER);
    for (size_t i = 0; i < COUNT_OF(ledgers); i++) {
        for (size_t limit = 0; limit <= 3; limit += 3) {
            size_t count;
            uint64_t *versions =
                mg_ledger_account_versions(ledgers[i], &sender, limit, &count, &error);
            assert_ok(versions, error);
            assert_int_equal(count, limit ? limit : LAST_VERSION - SIGNED_TRANSFER);
            for (size_t at = 0; at < count; at++)
                assert_int_equal(versions[at], LAST_VERSION - (count - 1 - at));
            mg_free(versions);
        }
        mg_ledger_close(ledgers[i]);
    }
}

static void a_node_without_summaries_lists_the_ordered_transactions(void **unused) {
    (void)unused;
    test_node_fail(node, .match = "transaction_summaries", .status = 404);
    mg_ledger *ledger = open_ledger();
    const mg_address sender = test_address(MG_BUILTIN_SENDER);
    size_t count;
    uint64_t *versions = mg_ledger_account_versions(ledger, &sender, 0, &count, &error);
    assert_ok(versions, error);
    assert_int_equal(count, LAST_VERSION - SIGNED_TRANSFER - 1);
    mg_free(versions);
    mg_ledger_close(ledger);
}

enum {
    WORKERS = 3
};

/* Returns NULL if a transfer succeeds on a fork of the shared state. */
static void *transfer_on_fork(void *base) {
    mg_state *fork = mg_state_fork(base, NULL);
    mg_chain *chain = fork ? mg_chain_open(fork, NULL, NULL) : NULL;
    mg_transaction *call = mg_transaction_call("0x1::aptos_account::transfer", NULL,
                                               MG_LIST("address:0xb0b", "u64:1"), NULL, NULL);
    mg_result *result = NULL;
    if (chain && call && mg_address_parse(MG_BUILTIN_SENDER, &call->sender, NULL))
        result = mg_chain_run(chain, call, &(mg_run_options){.keep = true}, NULL);
    bool success = result && result->success;
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    mg_state_close(fork);
    return success ? NULL : base;
}

static void threads_share_one_base(void **unused) {
    (void)unused;
    mg_state *bases[] = {mg_state_open_node(&options, &error),
                         mg_state_open_session(session, NULL, &error)};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        assert_ok(bases[i], error);
        pthread_t workers[WORKERS];
        for (size_t at = 0; at < WORKERS; at++)
            require(pthread_create(&workers[at], NULL, transfer_on_fork, bases[i]) == 0);
        for (size_t at = 0; at < WORKERS; at++) {
            void *failure;
            pthread_join(workers[at], &failure);
            assert_null(failure);
        }
        mg_state_close(bases[i]);
    }
}

static void a_bad_record_is_never_cached(void **unused) {
    (void)unused;
    mg_ledger *ledger = open_ledger();
    test_node_fail(node, .match = "by_version", .shortened = true);
    assert_null(mg_ledger_find(ledger, "5", &error));
    assert_contains(error.message, "malformed");
    test_node_fail(node, .match = "by_version", .changed_byte = 2);
    assert_null(mg_ledger_find(ledger, "5", &error));
    assert_contains(error.message, "it holds version 4");
    test_node_fail(node, .match = "by_version", .changed_byte = 1);
    assert_null(mg_ledger_find(ledger, "5", &error));
    assert_contains(error.message, "pending");
    mg_ledger_close(ledger);
    test_node_fail(node, .match = "auxiliary_info", .status = 404);
    check_replays(fetch_case(5));
}

static void check_refused(const char *path, mg_bytes content, const char *cause) {
    assert_null(mg_case_open(test_write(path, content), &error));
    assert_contains(error.message, cause);
}

static void a_case_file_holds_just_what_was_read(void **unused) {
    (void)unused;
    const char *path = test_path(test_folder(), "transfer.case");
    mg_case *found = fetch_case(5);
    assert_ok(mg_case_save(found, path, &error), error);
    mg_case_free(found);
    mg_bytes saved = test_read(path);
    found = mg_case_open(path, &error);
    assert_ok(found && mg_case_save(found, path, &error), error);
    assert_true(bytes_equal(test_read(path), saved));

    mg_chain *chain = mg_case_open_chain(found, NULL, &error);
    mg_transaction *other = test_transfer(MG_BUILTIN_SENDER, "0xdead", 1);
    assert_contains(test_refusal(chain, other), "the case does not hold 0x");
    mg_transaction_free(other);
    mg_chain_close(chain);
    check_replays(found);

    uint8_t *bytes = (uint8_t *)test_copy(saved.data, saved.size);
    check_refused(path, (mg_bytes){bytes, saved.size / 2}, "truncated");
    check_refused(path, text_bytes("{}"), "not a movegas case");
    bytes[saved.size / 2] ^= 1;
    check_refused(path, (mg_bytes){bytes, saved.size}, "damaged");
    bytes[strlen("movegas case\n")] = 2;
    check_refused(path, (mg_bytes){bytes, saved.size}, "newer movegas");
}

/* Whatever a node sends, the record is refused or can be compared. */
static void a_mangled_record_is_harmless(void **unused) {
    (void)unused;
    mg_case *found = fetch_case(SIGNED_TRANSFER);
    mg_result *result = run_case(found);
    buffer bytes = {0};
    test_random random = {3};
    size_t accepted = 0;
    for (int round = 0; round < 5000; round++) {
        buffer_clear(&bytes);
        buffer_add(&bytes, found->file->record->bytes.data, found->file->record->bytes.size);
        for (uint64_t left = 1 + test_random_below(&random, 3); left > 0; left--)
            bytes.data[test_random_below(&random, bytes.size)] = (uint8_t)test_random_next(&random);
        mg_case *mangled = case_new(found->info.state, &error);
        if (case_set_record(mangled,
                            record_open(buffer_bytes(&bytes), mg_transaction_length, &error),
                            &error)) {
            mg_comparison *comparison = mg_case_compare(mangled, result, &error);
            accepted += comparison != NULL;
            mg_comparison_free(comparison);
        }
        mg_case_free(mangled);
    }
    assert_in_range(accepted, 1, 4999);
    buffer_free(&bytes);
    mg_result_free(result);
    mg_case_free(found);
}

#define fresh_test(name) cmocka_unit_test_setup(name, start_afresh)

int main(void) {
    const struct CMUnitTest tests[] = {
        fresh_test(a_transfer_costs_few_requests),
        fresh_test(a_real_key_is_checked),
        fresh_test(every_kind_of_difference_is_reported),
        fresh_test(a_range_is_read_ahead_and_shares_its_code),
        fresh_test(an_account_is_listed_across_pages),
        fresh_test(a_node_without_summaries_lists_the_ordered_transactions),
        fresh_test(threads_share_one_base),
        fresh_test(a_bad_record_is_never_cached),
        fresh_test(a_mangled_record_is_harmless),
        fresh_test(a_case_file_holds_just_what_was_read),
    };
    return cmocka_run_group_tests(tests, serve_chain, test_node_teardown);
}
