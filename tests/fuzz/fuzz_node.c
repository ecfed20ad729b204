/* The first byte picks a question for a fullnode, and the rest is the replies in turn. This file
 * takes the place of vm/state/node/http.c in the link, so no socket is ever opened. */
#include "tests/fuzz/target.h"

#include "base/bcs.h"
#include "tests/support/chain.h"
#include "tests/support/node.h"
#include "tests/support/slots.h"
#include "vm/state/node/http.h"

#include <movegas/replay.h>

enum {
    CHAIN_ID = 4,
    QUESTIONS = 5,
};

struct http_client {
    bcs_reader replies;
    mg_state *session; /* while seeds are made, this answers */
    buffer recorded;
    char hash[2 * MG_HASH_SIZE + 1];
};

static http_client node = {.hash =
                               "0000000000000000000000000000000000000000000000000000000000000000"};

http_client *http_open(const char *base_url, bool is_loopback, const char *api_key,
                       uint32_t timeout_ms, mg_error *error) {
    (void)base_url;
    (void)is_loopback;
    (void)api_key;
    (void)timeout_ms;
    (void)error;
    return &node;
}

void http_close(http_client *client) {
    (void)client;
}

static void record_reply(const http_exchange *exchange) {
    node_call call = {.method = exchange->json ? "POST" : "GET",
                      .target = test_format("/v1%s", exchange->path),
                      .body = exchange->json ? exchange->json : "",
                      .accepts_bcs = !exchange->wants_json};
    test_node_answer(node.session, &(test_node_settings){0}, &call);
    size_t start = node.recorded.size;
    bcs_write_uint(&node.recorded, (uint64_t)call.status, 2);
    const uint64_t headers[] = {CHAIN_ID, mg_state_describe(node.session).ledger_version, 0};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        bcs_write_uleb(&node.recorded, headers[i] + 1);
    bcs_write_bytes(&node.recorded, buffer_bytes(&call.reply));
    node.replies = (bcs_reader){.input = buffer_bytes(&node.recorded), .offset = start};
    buffer_free(&call.headers);
    buffer_free(&call.reply);
}

static http_number read_header(bcs_reader *in) {
    uint64_t number = bcs_read_uleb(in, UINT64_MAX);
    return (http_number){number > 0, number ? number - 1 : 0};
}

bool http_perform(http_client *client, http_exchange *const *exchanges, size_t count, size_t room,
                  mg_error *error) {
    (void)room;
    (void)error;
    bcs_reader *in = &client->replies;
    for (size_t i = 0; i < count; i++) {
        if (client->session)
            record_reply(exchanges[i]);
        http_reply *reply = &exchanges[i]->reply;
        http_reply_free(reply);
        *reply = (http_reply){.cause = "the input ended", .status = (long)bcs_read_uint(in, 2)};
        reply->chain_id = read_header(in);
        reply->ledger_version = read_header(in);
        reply->oldest_version = read_header(in);
        mg_bytes body = bcs_read_bytes(in);
        buffer_add(&reply->body, body.data, body.size);
        reply->failure = in->problem ? HTTP_CUT : HTTP_ANSWERED;
    }
    return true;
}

static void read_state(mg_ledger *ledger) {
    static mg_bytes keys[4];
    if (!keys[0].size) {
        keys[0] = test_key("Present");
        keys[1] = test_key("Absent");
        keys[2] = test_module_key("code");
        keys[3] = test_registry_key();
    }
    uint64_t version;
    mg_state *state;
    if (!JUDGED(mg_ledger_latest(ledger, &version, &fuzz_error)) ||
        !JUDGED(state = mg_ledger_state(ledger, version, &fuzz_error)))
        return;
    mg_state_prefetch(state, keys + 1, 2);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        JUDGED(mg_state_read(state, keys[i], &(mg_state_slot){0}, &fuzz_error));
    mg_state_close(state);
}

static void ask(unsigned question) {
    mg_node_options options = {
        .url = "http://127.0.0.1", .no_cache = true, .max_attempts = 1, .backoff_ms = 1};
    mg_ledger *ledger;
    if (!JUDGED(ledger = mg_ledger_open_node(&options, &fuzz_error)))
        return;
    mg_case *found = NULL;
    if (question == 0) {
        read_state(ledger);
    } else if (question == 1) {
        mg_address sender = test_address(MG_BUILTIN_SENDER);
        uint64_t *versions;
        JUDGED(versions =
                   mg_ledger_account_versions(ledger, &sender, 5, &(size_t){0}, &fuzz_error));
        mg_free(versions);
    } else if (question == 2) {
        mg_ledger_expect(ledger, 5);
        JUDGED(mg_ledger_fetch(ledger, 3, &found, &fuzz_error));
    } else {
        JUDGED(found = mg_ledger_find(ledger, question == 3 ? "4" : node.hash, &fuzz_error));
    }
    mg_case_free(found);
    mg_ledger_close(ledger);
}

void fuzz_node(mg_bytes input) {
    node.replies = bcs_open(input);
    ask(bcs_read_u8(&node.replies) % QUESTIONS);
}

static void commit_example(size_t index) {
    mg_transaction *transaction = fuzz_example_transaction(index);
    size_t size;
    uint8_t *bytes = mg_transaction_encode(transaction, &size, &fuzz_error);
    assert_ok(bytes, fuzz_error);
    mg_state_write write = {
        test_key("Present"), MG_WRITE_MODIFY, text_bytes("new"), {true, 1, 2, 3}};
    static const uint8_t zero;
    mg_commit commit = {.writes = &write,
                        .write_count = 1,
                        .transaction = {bytes, size},
                        .gas_used = 9,
                        .status = {&zero, 1},
                        .events = {&zero, 1}};
    commit.hash[0] = (uint8_t)(index - 6); /* the first has the hash that is asked for */
    assert_ok(mg_state_commit(node.session, &commit, &fuzz_error), fuzz_error);
    mg_free(bytes);
    mg_transaction_free(transaction);
}

void seed_node(seed_sink *keep) {
    node.session = mg_state_open_session(test_session(CHAIN_ID), NULL, &fuzz_error);
    assert_ok(node.session, fuzz_error);
    test_put(node.session, test_key("Present"), "value");
    test_put(node.session, test_module_key("code"), "code");
    test_put(node.session, test_registry_key(), "packages");
    commit_example(6);
    commit_example(9);
    buffer seeds[QUESTIONS];
    for (unsigned question = 0; question < QUESTIONS; question++) {
        node.recorded = (buffer){0};
        buffer_byte(&node.recorded, (uint8_t)question);
        ask(question);
        seeds[question] = node.recorded;
    }
    mg_state_close(node.session);
    node.session = NULL;
    for (unsigned question = 0; question < QUESTIONS; question++)
        fuzz_keep_buffer(keep, &seeds[question]);
}
