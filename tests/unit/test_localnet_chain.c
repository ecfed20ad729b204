/* A local network as a chain: what it takes and refuses, its blocks and clock, and the controls. */
#include "base/hex.h"
#include "serve/node/chain/keys.h"
#include "tests/support/localnet.h"

#include <movegas/gaslog.h>

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#define assert_discarded(reply, status)                                                            \
    do {                                                                                           \
        test_reply refusal = (reply);                                                              \
        assert_reply(refusal, 400);                                                                \
        assert_string_equal(json_text_at(refusal.json, "message"),                                 \
                            "Invalid transaction: Type: Validation Code: " #status);               \
        assert_int_equal(json_number_at(refusal.json, "vm_error_code"), MG_STATUS_##status);       \
    } while (0)

static json_t *control(const test_net *net, const char *name, const char *body) {
    test_reply reply = net_post(net, test_format("/movegas/%s", name), body);
    assert_reply(reply, 200);
    return reply.json;
}

static uint64_t chain_seconds(const test_net *net) {
    return json_number_at(net_post(net, "/v1/view",
                                   "{\"function\": \"0x1::timestamp::now_seconds\", "
                                   "\"type_arguments\": [], \"arguments\": []}")
                              .json,
                          "0");
}

static void what_the_chain_refuses_leaves_no_trace(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    test_wallet poor = test_wallet_of(3);
    net_commit(net, &alice, net_transfer(&alice, 1));
    uint64_t version = json_number_at(control(net, "time", "{\"frozen\": true}"), "ledger_version");

    mg_transaction *calls[5];
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        alice.sequence_number = 1;
        calls[i] = net_transfer(&alice, 1);
    }
    calls[0]->sequence_number = 0;
    calls[1]->expiration = (uint64_t)time(NULL) - 10;
    calls[2]->chain_id = 1;
    assert_discarded(net_submit(net, &alice, calls[0]), SEQUENCE_NUMBER_TOO_OLD);
    assert_discarded(net_submit(net, &alice, calls[1]), TRANSACTION_EXPIRED);
    assert_discarded(net_submit(net, &alice, calls[2]), BAD_CHAIN_ID);
    assert_discarded(net_submit(net, &poor, calls[3]), INVALID_AUTH_KEY);
    test_wallet forger = poor;
    memcpy(forger.key, alice.key, sizeof forger.key);
    assert_discarded(net_submit(net, &forger, calls[4]), INVALID_SIGNATURE);
    assert_discarded(net_submit(net, &poor, net_transfer(&poor, 1)),
                     INSUFFICIENT_BALANCE_FOR_TRANSACTION_FEE);
    assert_int_equal(json_number_at(net_get(net, "/v1").json, "ledger_version"), version);
    assert_int_equal(net_received(net), 1);
}

static void transactions_that_come_early_wait_for_their_turn(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    mg_transaction *first = net_transfer(&alice, 1);
    mg_transaction *second = net_transfer(&alice, 10);
    mg_bytes third = test_signed(&alice, net_transfer(&alice, 100));
    test_reply early = net_post_signed(net, "/v1/transactions", third);
    assert_reply(early, 202);
    assert_reply(net_post_signed(net, "/v1/transactions", third), 202);
    assert_reply(net_submit(net, &alice, second), 202);
    const char *hash = json_text_at(early.json, "hash");
    assert_string_equal(
        json_text_at(net_get(net, "/v1/transactions/by_hash/%s", hash).json, "type"),
        "pending_transaction");

    alice.sequence_number = 1;
    test_reply rival = net_submit(net, &alice, net_transfer(&alice, 20));
    assert_string_equal(json_text_at(rival.json, "error_code"), "invalid_transaction_update");
    alice.sequence_number = 1;
    mg_transaction *dearer = net_transfer(&alice, 30);
    dearer->gas_unit_price++;
    assert_reply(net_submit(net, &alice, dearer), 202);

    /* The client that waits does not keep out the one that it waits for. */
    int waiter = test_connect(net->root);
    test_send(
        waiter,
        text_bytes(test_format(
            "GET /v1/transactions/wait_by_hash/%s HTTP/1.1\r\nHost: localhost\r\n\r\n", hash)));
    assert_int_equal(net_received(net), 0);
    net_commit(net, &alice, first);
    assert_string_equal(json_text_at(test_receive(waiter).json, "hash"), hash);
    close(waiter);
    assert_int_equal(net_received(net), 131);
}

static void each_transaction_has_a_block_at_the_walls_time(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    uint64_t before = (uint64_t)time(NULL);
    json_t *sent = net_commit(net, &alice, net_transfer(&alice, 1));
    assert_in_range(json_number_at(sent, "timestamp") / 1000000, before, time(NULL) + 1);
    json_t *block = net_get(net, "/v1/blocks/by_version/%s?with_transactions=true",
                            json_text_at(sent, "version"))
                        .json;
    assert_int_equal(json_array_size(json_at(block, "transactions")), 2);
    assert_string_equal(json_text_at(block, "transactions.0.type"), "block_metadata_transaction");
    assert_true(json_equal(json_at(block, "transactions.1"), sent));
    assert_string_equal(json_text_at(block, "transactions.0.events.0.data.height"),
                        json_text_at(block, "block_height"));
    assert_string_equal(
        json_text_at(
            net_get(net, "/v1/blocks/by_height/%s", json_text_at(block, "block_height")).json,
            "block_hash"),
        json_text_at(block, "transactions.0.id"));

    usleep(300000);
    assert_true(json_number_at(net_get(net, "/v1").json, "ledger_timestamp") >=
                json_number_at(sent, "timestamp") + 300000);
}

static void a_test_moves_and_freezes_the_clock(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    control(net, "time", "{\"set\": 4000000000, \"frozen\": true}");
    control(net, "time", "{\"advance\": 60}");
    assert_int_equal(chain_seconds(net), 4000000060);

    /* Clients still set their expiry by the wall's clock. */
    assert_string_equal(json_text_at(net_commit(net, &alice, net_transfer(&alice, 1)), "timestamp"),
                        "4000000060000000");
    mg_transaction *orderless = net_transfer(&alice, 1);
    orderless->is_orderless = true;
    json_t *sent = net_commit(net, &alice, orderless);
    assert_reply(net_get(net, "/movegas/transactions/%s/profile", json_text_at(sent, "hash")), 200);

    control(net, "time", "{\"frozen\": false}");
    alice.sequence_number = 1;
    assert_in_range(json_number_at(net_commit(net, &alice, net_transfer(&alice, 1)), "timestamp"),
                    4000000060000001, 4000000160000000);
    static const char *const slips[][2] = {{"{\"set\": 5}", "only by a revert"},
                                           {"{\"advance\": 1798209117672}", "in seconds"},
                                           {"{\"advance\": -1}", "a whole number"},
                                           {"{\"frozen\": 1}", "true or false"},
                                           {"{\"seconds\": 1}", "no member \"seconds\""}};
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        assert_contains(json_text_at(net_post(net, "/movegas/time", slips[i][0]).json, "message"),
                        slips[i][1]);
}

static void a_revert_undoes_state_code_history_and_time(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    const char *first_block = net_get(net, "/v1/transactions/by_version/1").text;
    json_t *mark = control(net, "snapshot", "{}");
    const char *back = test_format("{\"id\": %" PRIu64 "}", json_number_at(mark, "id"));
    mg_bytes transfer = test_signed(&alice, net_transfer(&alice, 7));
    for (int round = 0; round < 2; round++) {
        const char *hash =
            json_text_at(net_post_signed(net, "/v1/transactions", transfer).json, "hash");
        test_wallet host = net_publish_guestbook(net);
        net_commit(net, &host, net_guestbook_sign(&host, "hello"));
        control(net, "time", "{\"advance\": 100000}");
        json_t *later = control(net, "snapshot", "{}");
        assert_int_equal(net_received(net), 7);

        assert_int_equal(json_number_at(control(net, "revert", back), "ledger_version"),
                         json_number_at(mark, "ledger_version"));
        assert_int_equal(net_received(net), 0);
        assert_true(chain_seconds(net) <= (uint64_t)time(NULL) + 1);
        assert_reply(net_get(net, "/v1/transactions/by_hash/%s", hash), 404);
        assert_string_equal(net_get(net, "/v1/accounts/%s/modules", host.name).text, "[]");
        assert_string_equal(net_get(net, "/v1/accounts/%s/transactions", alice.name).text, "[]");
        assert_reply(net_post(net, "/movegas/revert",
                              test_format("{\"id\": %" PRIu64 "}", json_number_at(later, "id"))),
                     404);
    }
    /* By this reply, a client with a cache knows that the versions have other content now. */
    assert_string_not_equal(net_get(net, "/v1/transactions/by_version/1").text, first_block);
}

static void any_key_signs_for_an_impersonated_account(void **state) {
    const test_net *net = *state;
    test_wallet whale = net_funded(net, 2);
    const test_wallet stranger = test_wallet_of(3);
    control(net, "impersonate", test_format("{\"address\": \"%s\"}", whale.name));
    json_t *sent = net_commit(net, &stranger, net_transfer(&whale, 9));
    assert_int_equal(net_received(net), 9);
    assert_contains(
        net_get(net, "/movegas/transactions/%s/profile", json_text_at(sent, "hash")).text,
        "a signer was impersonated");
    control(net, "impersonate",
            test_format("{\"address\": \"%s\", \"enabled\": false}", whale.name));
    assert_discarded(net_submit(net, &stranger, net_transfer(&whale, 9)), INVALID_AUTH_KEY);
}

static const char *seed_after_a_transaction(uint64_t seed, unsigned empty_blocks) {
    test_net net = test_net_open((mg_localnet_options){.chain = &(mg_chain_options){.seed = seed}});
    for (; empty_blocks > 0; empty_blocks--)
        control(&net, "time", "{}");
    test_wallet alice = net_funded(&net, 2);
    json_t *sent = net_commit(&net, &alice, net_transfer(&alice, 1));
    json_t *randomness =
        net_get(&net,
                "/v1/accounts/0x1/resource/0x1::randomness::PerBlockRandomness?ledger_version=%s",
                json_text_at(sent, "version"))
            .json;
    mg_localnet_close(net.opened);
    return json_text_at(randomness, "data.seed.vec.0");
}

static void the_seed_alone_decides_a_blocks_randomness(void **state) {
    (void)state;
    assert_string_equal(seed_after_a_transaction(1, 0), seed_after_a_transaction(1, 3));
    assert_string_not_equal(seed_after_a_transaction(1, 0), seed_after_a_transaction(2, 0));
}

/* The gas of a transfer on the built-in state, when that claims to be of this network. */
static uint64_t gas_on_network(uint8_t chain_id) {
    mg_error error;
    mg_state *origin = mg_state_open_builtin(&error);
    assert_ok(origin, error);
    const mg_address framework = ADDRESS_OF(1);
    arena pool = {0};
    mg_state_write write = {.key = framework_resource_key(&pool, &framework, "chain_id", "ChainId"),
                            .kind = MG_WRITE_MODIFY,
                            .value = {&chain_id, 1}};
    assert_ok(mg_state_commit(origin, &(mg_commit){.writes = &write, .write_count = 1}, &error),
              error);
    arena_free(&pool);
    test_net net = test_net_open((mg_localnet_options){.state = origin});
    test_wallet alice = net_funded(&net, 2);
    json_t *sent = net_commit(&net, &alice, net_transfer(&alice, 1));
    json_t *gas = net_get(&net, "/movegas/transactions/%s/gas?function=aptos_account::transfer",
                          json_text_at(sent, "hash"))
                      .json;
    mg_localnet_close(net.opened);
    mg_state_close(origin);
    return json_number_at(gas, "internal_gas");
}

/* Movement's node, whose chain id is 126, does not charge for traversing values. */
static void a_fork_has_chain_id_4_and_its_own_networks_rules(void **state) {
    (void)state;
    assert_true(gas_on_network(126) < gas_on_network(4));
}

static void a_profile_is_of_the_state_that_the_transaction_had(void **state) {
    const test_net *net = *state;
    test_wallet host = net_publish_guestbook(net);
    control(net, "label", "{\"label\": \"the first\", \"count\": 1}");
    json_t *sent = net_commit(net, &host, net_guestbook_sign(&host, "a b c"));
    json_t *failed = net_commit(net, &host, net_guestbook_sign(&host, "again"));
    assert_contains(json_text_at(failed, "vm_status"), "ETOO_SOON(0x30002): The guest signed");

    const char *place = test_format("/movegas/transactions/%s", json_text_at(sent, "version"));
    json_t *profile = net_get(net, "%s/profile", place).json;
    assert_int_equal(json_number_at(profile, "gas_used"), json_number_at(sent, "gas_used"));
    assert_contains(net_get(net, "%s/report", place).text, "<!DOCTYPE html>");
    mg_error error;
    mg_gaslog *log = mg_gaslog_decode(net_get(net, "%s/gaslog", place).body, &error);
    assert_ok(log, error);
    assert_string_equal(log->hash, json_text_at(sent, "hash"));
    assert_in_range(
        json_number_at(net_get(net, "%s/gas?function=count_words", place).json, "internal_gas"), 1,
        log->total.gas - 1);
    mg_gaslog_free(log);
    assert_reply(net_get(net, "%s/gas?function=nothing", place), 400);
    assert_reply(net_get(net, "/movegas/transactions/1/profile"), 404);

    json_t *list = net_get(net, "/movegas/transactions?limit=2").json;
    assert_int_equal(json_number_at(list, "total"), 3);
    assert_int_equal(json_number_at(list, "older"), 1);
    assert_true(json_is_null(json_at(list, "transactions.0.label")));
    assert_string_equal(json_text_at(list, "transactions.1.label"), "the first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        net_test(what_the_chain_refuses_leaves_no_trace),
        net_test(transactions_that_come_early_wait_for_their_turn),
        net_test(each_transaction_has_a_block_at_the_walls_time),
        net_test(a_test_moves_and_freezes_the_clock),
        net_test(a_revert_undoes_state_code_history_and_time),
        net_test(any_key_signs_for_an_impersonated_account),
        cmocka_unit_test(the_seed_alone_decides_a_blocks_randomness),
        cmocka_unit_test(a_fork_has_chain_id_4_and_its_own_networks_rules),
        net_test(a_profile_is_of_the_state_that_the_transaction_had),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
