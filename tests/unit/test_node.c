/* The fullnode source and its cache, against the test fullnode. */
#include "tests/support/node.h"
#include "tests/support/slots.h"
#include "vm/state/node/endpoint.h"

#include <pthread.h>

#define RAW "state_values/raw"
#define SECRET "aptoslabs_SECRET"
#define API_ERROR(code) "{\"message\":\"no\",\"error_code\":\"" code "\"}"

enum {
    LOCAL_CHAIN = 4,
    ATTEMPTS = 4
};

static mg_error error;
static const char *session;
static test_node *node;
static mg_node_options options;
static mg_node_traffic traffic;

/* Versions 1 to 4 write A, the module, the registry and A again. */
static int start_node(void **fixture) {
    session = test_session(LOCAL_CHAIN);
    mg_state *state = mg_state_open_session(session, NULL, &error);
    test_put(state, test_key("A"), "old");
    test_put(state, test_module_key("m"), "code");
    test_put(state, test_registry_key(), "upgrade 0");
    test_put(state, test_key("A"), "new");
    mg_state_close(state);
    node = test_node_setup(fixture, session);
    traffic = (mg_node_traffic){0};
    options = (mg_node_options){.url = test_node_url(node),
                                .cache_folder = test_folder(),
                                .max_attempts = ATTEMPTS,
                                .backoff_ms = 1,
                                .traffic = &traffic};
    return 0;
}

static void extend_chain(mg_bytes key, const char *value) {
    mg_state *state = mg_state_open_session(session, NULL, &error);
    test_put(state, key, value);
    mg_state_close(state);
    test_node_serve(node, session);
}

enum {
    LATEST = -1
};

static mg_state *open_at(int version) {
    options.has_ledger_version = version != LATEST;
    options.ledger_version = (uint64_t)version;
    mg_state *state = mg_state_open_node(&options, &error);
    assert_ok(state, error);
    return state;
}

static const char *get_at(int version, mg_bytes key) {
    mg_state *state = open_at(version);
    const char *value = test_get(state, key);
    mg_state_close(state);
    return value;
}

static void check_unreadable(int version, mg_bytes key, const char *advice) {
    mg_state *state = open_at(version);
    mg_state_slot slot;
    assert_false(mg_state_read(state, key, &slot, &error));
    assert_contains(error.message, advice);
    mg_state_close(state);
}

static void names_and_urls_are_understood(void **unused) {
    (void)unused;
    assert_string_equal(mg_network_url("Mainnet"), "https://api.mainnet.aptoslabs.com/v1");
    assert_null(mg_network_url("custom"));
    endpoint where;
    assert_true(endpoint_parse("testnet", " key\r\n", &where, &error));
    assert_true(where.chain_id == 2 && !where.is_loopback);
    assert_string_equal(where.api_key, "key");
    const char *const same[] = {"http://localhost:1/k/v1", "HTTP://localhost:1/k/v1/",
                                " http://localhost:1/k/v1//\n"};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(endpoint_parse(same[i], NULL, &where, &error) && where.is_loopback);
        assert_string_equal(where.url, "http://localhost:1/k/v1");
        assert_string_equal(where.origin, "http://localhost:1");
    }
    const char *const bad[] = {
        NULL,       "",          "file:///SECRET",    "http://",
        "http:///", "SECRET:80", "http://u:SECRET@h", "http://h/?key=SECRET"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(endpoint_parse(bad[i], NULL, &where, &error));
        assert_lacks(error.message, "SECRET");
    }
    assert_false(endpoint_parse("local", "a\r\nX-Other: b", &where, &error));
}

static void one_version_is_pinned(void **unused) {
    (void)unused;
    mg_state *state = open_at(LATEST);
    extend_chain(test_key("A"), "newer");
    assert_string_equal(test_get(state, test_key("A")), "new");
    assert_string_equal(test_get(state, test_key("B")), "absent");
    assert_int_equal(mg_state_describe(state).ledger_version, 4);
    mg_state_close(state);
    assert_string_equal(get_at(1, test_key("A")), "old");
    assert_string_equal(get_at(LATEST, test_key("A")), "newer");
}

static void a_second_run_makes_no_request(void **unused) {
    (void)unused;
    for (int run = 0; run < 2; run++) {
        assert_string_equal(get_at(4, test_key("A")), "new");
        assert_string_equal(get_at(4, test_key("B")), "absent");
        assert_int_equal(test_node_take_counts(node).requests, run == 0 ? 6 : 0);
    }
    mg_cache_info info;
    assert_ok(mg_cache_usage(options.cache_folder, &info, &error), error);
    assert_true(info.values == 2 && info.bytes > 0);
    assert_ok(mg_cache_clear(options.cache_folder, &error), error);
    assert_ok(mg_cache_usage(options.cache_folder, &info, &error), error);
    assert_int_equal(info.values, 0);
    assert_string_equal(get_at(4, test_key("A")), "new");
    assert_int_equal(test_node_take_counts(node).requests, 3);
}

static void offline_names_the_missing_key(void **unused) {
    (void)unused;
    options.offline = true;
    check_unreadable(4, test_key("A"), "0x1/0x1::test::A at version 4: it is not in the cache");
    options.offline = false;
    get_at(LATEST, test_key("A"));
    test_node_take_counts(node);
    options.offline = true;
    assert_string_equal(get_at(LATEST, test_key("A")), "new");
    check_unreadable(LATEST, test_key("B"), "0x1::test::B");
    assert_int_equal(test_node_take_counts(node).requests, 0);
}

static void hints_ride_along_on_open_connections(void **unused) {
    (void)unused;
    mg_state *state = open_at(4);
    mg_bytes keys[20];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = test_key(test_format("K%zu", i));
    traffic = (mg_node_traffic){0};
    mg_state_prefetch(state, keys, COUNT_OF(keys));
    test_get(state, test_key("A"));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        test_get(state, keys[i]);
    assert_true(traffic.requests == 21 && traffic.round_trips == 1);
    test_node_take_counts(node);
    test_get(state, test_key("B"));
    test_get(state, test_key("C"));
    test_node_counts counts = test_node_take_counts(node);
    assert_true(counts.requests == 2 && counts.connections == 0);
    mg_state_close(state);
}

static void modules_are_reused_only_under_an_equal_registry(void **unused) {
    (void)unused;
    mg_bytes module = test_module_key("m");
    extend_chain(test_key("A"), "5");
    assert_string_equal(get_at(3, module), "code");
    test_node_take_counts(node);
    assert_string_equal(get_at(5, module), "code");
    assert_string_equal(get_at(4, module), "code");
    test_node_counts counts = test_node_take_counts(node);
    assert_true(counts.requests == 3 && counts.module_reads == 0);

    extend_chain(module, "better code");
    extend_chain(test_registry_key(), "upgrade 1");
    assert_string_equal(get_at(7, module), "better code");
    /* With no registry, nothing is known. */
    assert_string_equal(get_at(2, module), "code");
    assert_string_equal(get_at(1, module), "absent");
}

static const struct {
    test_fault fault;
    unsigned attempts;
    const char *advice;
    mg_cause cause;
} failures[] = {
    {{.status = 429}, ATTEMPTS, "limits the rate", MG_CAUSE_NODE_NEEDS_KEY},
    {{.status = 429, .headers = "Retry-After: 3600\r\n"},
     1,
     "wait of 3600 s",
     MG_CAUSE_NODE_NEEDS_KEY},
    {{.status = 500, .body = API_ERROR("state_value_not_found")},
     ATTEMPTS,
     "try again later",
     MG_CAUSE_NONE},
    {{.status = 502, .body = "<html>Bad gateway</html>"}, ATTEMPTS, "HTTP 502", MG_CAUSE_NONE},
    {{.status = 503}, ATTEMPTS, "tried 4 times", MG_CAUSE_NONE},
    {{.delay_ms = 60000}, 3, "did not answer", MG_CAUSE_NODE_TIMED_OUT},
    {{.cut = true}, ATTEMPTS, "cut its reply short", MG_CAUSE_NONE},
    {{.shortened = true}, ATTEMPTS, "malformed", MG_CAUSE_NONE},
    {{.status = 200}, ATTEMPTS, "malformed", MG_CAUSE_NONE},
    {{.status = 200, .body = "<html>Sign in</html>"}, ATTEMPTS, "malformed", MG_CAUSE_NONE},
    {{.status = 410, .body = API_ERROR("version_pruned")}, 1, "has pruned", MG_CAUSE_NODE_PRUNED},
    {{.status = 410, .body = "{\"archival_endpoint\":\"https://old.example/v1\"}"},
     1,
     "names its archive: https://old.example/v1",
     MG_CAUSE_NODE_PRUNED},
    {{.status = 500, .body = "{\"message\":\"State at version 4 is pruned\"}"},
     1,
     "has pruned",
     MG_CAUSE_NODE_PRUNED},
    {{.status = 429, .body = "Limit: 50000 units\r\n"},
     ATTEMPTS,
     "(HTTP 429: Limit: 50000 units)",
     MG_CAUSE_NODE_NEEDS_KEY},
    {{.status = 404, .body = API_ERROR("version_not_found")},
     ATTEMPTS,
     "check the version",
     MG_CAUSE_NODE_BEHIND},
    {{.status = 404, .body = API_ERROR("web_framework_error")},
     1,
     "does not serve",
     MG_CAUSE_NODE_LACKS_ROUTE},
    {{.status = 404}, 1, "state_values/raw", MG_CAUSE_NODE_LACKS_ROUTE},
    {{.status = 403, .body = API_ERROR("api_disabled")},
     1,
     "state_values/raw",
     MG_CAUSE_NODE_LACKS_ROUTE},
    {{.status = 401}, 1, "refused access", MG_CAUSE_NODE_NEEDS_KEY},
    {{.status = 400, .body = API_ERROR("invalid_input")}, 1, "HTTP 400", MG_CAUSE_NONE},
    {{.status = 404,
      .headers = "X-Aptos-Chain-Id: 9\r\n",
      .body = API_ERROR("state_value_not_found")},
     1,
     "chain id 9, not 4",
     MG_CAUSE_NODE_OTHER_CHAIN},
    {{.status = 404,
      .headers = "X-Aptos-Ledger-Version: 3\r\n",
      .body = API_ERROR("state_value_not_found")},
     ATTEMPTS,
     "its latest is 3",
     MG_CAUSE_NODE_BEHIND},
};

static void no_failure_is_taken_or_cached_as_absence(void **unused) {
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        options.cache_folder = test_folder();
        options.timeout_ms = failures[i].fault.delay_ms ? 300 : 0;
        test_fault fault = failures[i].fault;
        fault.match = RAW;
        test_node_set(node, (test_node_settings){.fault = fault});
        check_unreadable(4, test_key("A"), failures[i].advice);
        assert_int_equal(mg_error_cause(&error), failures[i].cause);
        assert_int_equal(test_node_take_counts(node).faults, failures[i].attempts);
        test_node_set(node, (test_node_settings){0});
        options.offline = true;
        check_unreadable(4, test_key("A"), "not in the cache");
        options.offline = false;
    }
}

static void a_passing_failure_is_retried(void **unused) {
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        if (failures[i].attempts != ATTEMPTS)
            continue;
        options.cache_folder = test_folder();
        test_fault fault = failures[i].fault;
        fault.match = RAW;
        fault.times = 2;
        test_node_set(node, (test_node_settings){.fault = fault});
        assert_string_equal(get_at(4, test_key("A")), "new");
        assert_int_equal(test_node_take_counts(node).faults, 2);
    }
}

static void retry_after_is_heeded(void **unused) {
    (void)unused;
    test_node_fail(node, .match = RAW, .times = 1, .status = 429, .headers = "Retry-After: 1\r\n");
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    assert_string_equal(get_at(4, test_key("A")), "new");
    clock_gettime(CLOCK_MONOTONIC, &end);
    assert_true(end.tv_sec > start.tv_sec);
}

static void a_failed_hint_is_not_an_answer(void **unused) {
    (void)unused;
    mg_state *state = open_at(4);
    mg_bytes hinted = test_key("A");
    mg_state_prefetch(state, &hinted, 1);
    test_node_fail(node, .match = "74657374014100", .times = 1, .status = 404);
    assert_string_equal(test_get(state, test_key("B")), "absent");
    assert_int_equal(test_node_take_counts(node).faults, 1);
    assert_string_equal(test_get(state, hinted), "new");
    mg_state_close(state);
}

static void versions_and_chains_that_the_node_lacks(void **unused) {
    (void)unused;
    check_unreadable(99, test_key("A"), "does not have version 99 yet (its latest is 4)");
    test_node_set(node, (test_node_settings){.oldest_version = 3});
    check_unreadable(2, test_key("A"), "pruned version 2 (its ledger starts at 3)");
    options.chain_id = 1;
    assert_null(mg_state_open_node(&options, &error));
    assert_contains(error.message, "chain id 4, not 1");
}

static void reset_network(const char *value) {
    session = test_session(LOCAL_CHAIN);
    for (int i = 0; i < 4; i++)
        extend_chain(test_key("A"), value);
}

static void a_reset_network_is_never_mixed_with_the_cache(void **unused) {
    (void)unused;
    const char *fork = test_folder();
    mg_state *state = open_at(LATEST);
    assert_string_equal(test_get(state, test_key("A")), "new");
    assert_ok(mg_session_create(fork, state, &error), error);
    mg_state_close(state);
    reset_network("second");
    assert_string_equal(get_at(LATEST, test_key("A")), "second");
    assert_null(mg_state_open_session(fork, &options, &error));
    assert_contains(error.message, "was reset");

    reset_network("third");
    state = open_at(4);
    test_get(state, test_key("A"));
    mg_state_slot slot;
    assert_false(mg_state_read(state, test_key("B"), &slot, &error));
    assert_contains(error.message, "was reset");
    mg_state_close(state);
    assert_string_equal(get_at(4, test_key("A")), "third");
}

static void check_lacks_secret(const char *path) {
    mg_bytes file = test_read(path);
    for (size_t at = 0; at + strlen(SECRET) <= file.size; at++)
        assert_true(memcmp(file.data + at, SECRET, strlen(SECRET)) != 0);
}

static void the_key_goes_to_the_node_alone(void **unused) {
    (void)unused;
    options.api_key = SECRET;
    test_node_set(node, (test_node_settings){.api_key = SECRET});
    mg_state *state = open_at(LATEST);
    assert_string_equal(test_get(state, test_key("A")), "new");
    const char *fork = test_folder();
    assert_ok(mg_session_create(fork, state, &error), error);
    mg_state_close(state);
    check_lacks_secret(test_path(fork, "session.db"));
    check_lacks_secret(test_path(options.cache_folder, "nodes.db"));

    test_node_fail(node, .match = RAW, .status = 401,
                   .body = "{\"message\":\"bad key " SECRET "\"}");
    check_unreadable(4, test_key("B"), "check the API key");
    assert_lacks(error.message, SECRET);

    test_node *other = test_node_start(session);
    test_node_fail(node, .status = 307,
                   .headers = test_format("Location: %s/v1\r\n", test_node_url(other)));
    check_unreadable(4, test_key("B"), "redirects are not followed");
    assert_int_equal(test_node_take_counts(other).requests, 0);
    test_node_stop(other);
}

static void a_session_keeps_changes_over_a_pinned_version(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    mg_state *state = open_at(LATEST);
    assert_ok(mg_session_create(folder, state, &error), error);
    mg_state_close(state);
    extend_chain(test_key("A"), "too late");
    for (int run = 0; run < 2; run++) {
        state = mg_state_open_session(folder, &options, &error);
        assert_ok(state, error);
        assert_string_equal(test_get(state, test_key("A")), "new");
        assert_string_equal(test_get(state, test_module_key("m")), run ? "absent" : "code");
        assert_int_equal(mg_state_describe(state).ledger_version, 4 + run);
        test_put(state, test_module_key("m"), NULL);
        mg_state_close(state);
    }
}

static void an_unusable_cache_is_named_or_passed_by(void **unused) {
    (void)unused;
    const char *file = test_path(options.cache_folder, "nodes.db");
    test_write_text(file, test_format("%200s", "text"));
    assert_null(mg_state_open_node(&options, &error));
    assert_int_equal(mg_error_cause(&error), MG_CAUSE_DAMAGED_CACHE);
    assert_ok(mg_cache_clear(options.cache_folder, &error), error);
    assert_string_equal(get_at(4, test_key("A")), "new");
    options.cache_folder = test_path(file, "below-a-file");
    assert_string_equal(get_at(4, test_key("A")), "new");
}

enum {
    READERS = 4,
    READS = 30
};

/* Returns NULL if all went well. */
static void *read_keys(void *context) {
    const mg_bytes *keys = context;
    mg_state *state = mg_state_open_node(&options, NULL);
    bool right = state != NULL;
    for (size_t i = 0; right && i < READS; i++) {
        mg_state_slot slot;
        right = mg_state_read(state, keys[i], &slot, NULL) && slot.exists == (i == 0);
    }
    mg_state_close(state);
    return right ? NULL : context;
}

static void several_clients_share_a_new_cache(void **unused) {
    (void)unused;
    options.traffic = NULL;
    mg_bytes keys[READS];
    for (size_t i = 0; i < READS; i++)
        keys[i] = test_key(i ? test_format("K%zu", i) : "A");
    pthread_t readers[READERS];
    for (size_t i = 0; i < READERS; i++)
        require(pthread_create(&readers[i], NULL, read_keys, keys) == 0);
    for (size_t i = 0; i < READERS; i++) {
        void *failure;
        pthread_join(readers[i], &failure);
        assert_null(failure);
    }
    mg_cache_info info;
    assert_ok(mg_cache_usage(options.cache_folder, &info, &error), error);
    assert_int_equal(info.values, READS);
}

#define node_test(name) cmocka_unit_test_setup_teardown(name, start_node, test_node_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_urls_are_understood),
        node_test(one_version_is_pinned),
        node_test(a_second_run_makes_no_request),
        node_test(offline_names_the_missing_key),
        node_test(hints_ride_along_on_open_connections),
        node_test(modules_are_reused_only_under_an_equal_registry),
        node_test(no_failure_is_taken_or_cached_as_absence),
        node_test(a_passing_failure_is_retried),
        node_test(retry_after_is_heeded),
        node_test(a_failed_hint_is_not_an_answer),
        node_test(versions_and_chains_that_the_node_lacks),
        node_test(a_reset_network_is_never_mixed_with_the_cache),
        node_test(the_key_goes_to_the_node_alone),
        node_test(a_session_keeps_changes_over_a_pinned_version),
        node_test(an_unusable_cache_is_named_or_passed_by),
        node_test(several_clients_share_a_new_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
