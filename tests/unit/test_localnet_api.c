/* A local network's REST API, faucet and indexer. Where a reply is spelt out, it is that of Aptos's
 * own node to the same request. */
#include "base/bcs.h"
#include "base/hex.h"
#include "tests/support/localnet.h"

#include <inttypes.h>

static void assert_refused(test_reply reply, int status, const char *code, const char *message) {
    assert_reply(reply, status);
    assert_string_equal(json_text_at(reply.json, "error_code"), code);
    assert_contains(json_text_at(reply.json, "message"), message);
}

static test_reply get_bcs(const test_net *net, const char *path) {
    return test_fetch(
        (test_request){.url = test_format("%s%s", net->root, path), .headers = ACCEPT_BCS});
}

static test_reply view(const test_net *net, const char *query, const char *name,
                       const char *guest) {
    return net_post(net, test_format("/v1/view%s", query),
                    test_format("{\"function\": \"%s::guestbook::%s\", \"type_arguments\": [], "
                                "\"arguments\": [\"%s\"]}",
                                test_wallet_of(1).name, name, guest));
}

static void the_ledger_info_comes_in_json_bcs_and_headers(void **state) {
    const test_net *net = *state;
    assert_reply(net_post(net, "/movegas/time", "{\"set\": 4000000000, \"frozen\": true}"), 200);
    test_reply info = net_get(net, "/v1/");
    assert_contains(info.text, "{\"chain_id\":4,\"epoch\":\"1\",\"ledger_version\":\"2\","
                               "\"oldest_ledger_version\":\"0\","
                               "\"ledger_timestamp\":\"4000000000000000\"");
    assert_contains(info.headers, "X-Aptos-Chain-Id: 4\r\nX-Aptos-Ledger-Version: 2\r\n");
    static const char bcs[] = "\4\0011\0012\0010\0204000000000000000\0\0010\0012";
    assert_true(
        bytes_equal(get_bcs(net, "/v1").body, (mg_bytes){(const uint8_t *)bcs, sizeof bcs - 1}));
    assert_string_equal(net_get(net, "/v1/estimate_gas_price").text,
                        "{\"deprioritized_gas_estimate\":100,\"gas_estimate\":100,"
                        "\"prioritized_gas_estimate\":150}");
    assert_string_equal(net_get(net, "/v1/-/healthy").text, "{\"message\":\"aptos-node:ok\"}");
}

static void what_is_absent_or_malformed_has_the_nodes_error(void **state) {
    const test_net *net = *state;
    static const struct {
        const char *path;
        int status;
        const char *code;
        const char *message;
    } cases[] = {
        {"accounts/zz", 400, "web_framework_error", "address"},
        {"accounts/0x1?ledger_version=999", 404, "version_not_found",
         "Ledger version not found by Ledger version(999)"},
        {"accounts/0xb0b/resource/0x1::chain_id::ChainId", 404, "resource_not_found",
         "Resource not found by Address(0xb0b), Struct tag(0x1::chain_id::ChainId) and Ledger"},
        {"accounts/0x1/resource/0x1::no::No", 404, "resource_not_found", "0x1::no::No"},
        {"accounts/0x1/resource/u8", 400, "web_framework_error", "resource_type"},
        {"accounts/0x1/module/nope", 404, "module_not_found", "Module name(nope)"},
        {"accounts/0x1/resources?limit=0", 400, "invalid_input", "must not be zero"},
        {"accounts/0x1/events/0x1::block::BlockResource/nope", 404, "struct_field_not_found",
         "Field name(nope)"},
        {"accounts/0x1/events/0x1::block::BlockResource/height", 400, "invalid_input",
         "not a EventHandle"},
        {"blocks/by_height/999", 404, "block_not_found", "Block not found by Block height(999)"},
        {"blocks/by_version/999", 404, "version_not_found", "Ledger version(999)"},
        {"transactions/by_version/999", 404, "transaction_not_found", "Ledger version(999)"},
        {"transactions/by_hash/0x12", 400, "web_framework_error", "txn_hash"},
        {"transactions?start=999", 400, "invalid_input", "Given start value (999) is higher"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(net_get(net, "/v1/%s", cases[i].path), cases[i].status, cases[i].code,
                       cases[i].message);
    assert_refused(net_post_signed(net, "/v1/transactions", text_bytes("junk")), 400,
                   "invalid_input", "Failed to deserialize input into SignedTransaction");
    assert_refused(net_post(net, "/v1/experimental/state_values/raw", "{\"key\": \"0x0201ff\"}"),
                   403, "api_disabled", "Get raw state value");
    assert_contains(net_get(net, "/v1/accounts/0xb0b").text, "{\"sequence_number\":\"0\"");
    assert_string_equal(net_get(net, "/v1/accounts/0x1/balance/0x1::no::No").text, "0");
}

static void state_is_read_at_any_version(void **state) {
    const test_net *net = *state;
    test_wallet host = net_publish_guestbook(net);
    json_t *sent = net_commit(net, &host, net_guestbook_sign(&host, "hello"));
    const char *before =
        test_format("?ledger_version=%" PRIu64, json_number_at(sent, "version") - 1);
    test_reply found = view(net, "", "message_of", host.name);
    assert_string_equal(found.text, "[\"hello\"]");
    assert_contains(found.headers, "X-Aptos-Gas-Used: ");
    test_reply aborted = view(net, before, "message_of", host.name);
    assert_refused(aborted, 400, "invalid_input", "Move abort in 0x1::table: 0x6507");
    assert_int_equal(json_number_at(aborted.json, "vm_error_code"), MG_STATUS_ABORTED);
    assert_refused(view(net, "", "sign", "x"), 400, "invalid_input", "not marked as view");

    const char *handle = json_text_at(
        net_get(net, "/v1/accounts/%s/resource/%s::guestbook::Book", host.name, host.name).json,
        "data.entries.handle");
    const char *item = test_format("{\"key_type\": \"address\", \"key\": \"%s\", "
                                   "\"value_type\": \"%s::guestbook::Entry\"}",
                                   host.name, host.name);
    assert_string_equal(
        json_text_at(net_post(net, test_format("/v1/tables/%s/item", handle), item).json,
                     "message"),
        "hello");
    assert_refused(net_post(net, test_format("/v1/tables/%s/item%s", handle, before), item), 404,
                   "table_item_not_found", "Table Item not found by Table handle(");
    assert_int_equal(json_number_at(net_get(net, "/v1/accounts/%s%s", host.name, before).json,
                                    "sequence_number"),
                     1);
    assert_string_equal(net_get(net, "/v1/accounts/%s/modules?ledger_version=1", host.name).text,
                        "[]");
    assert_string_equal(
        json_text_at(net_get(net, "/v1/accounts/%s/modules", host.name).json, "0.abi.name"),
        "guestbook");
    assert_contains(
        test_copy(get_bcs(net, test_format("/v1/accounts/%s/modules", host.name)).text, 80),
        test_format("%s::guestbook", host.name));
}

static void a_listing_has_each_resource_once_over_its_pages(void **state) {
    const test_net *net = *state;
    net_funded(net, 2); /* it changes the group at 0xa, and blocks change resources at 0x1 */
    assert_reply(net_post(net, "/movegas/time", "{\"frozen\": true}"), 200);
    static const char *const accounts[] = {"0x1", "0xa"};
    for (size_t i = 0; i < COUNT_OF(accounts); i++) {
        json_t *paged = json_array();
        for (const char *cursor = ""; cursor;) {
            test_reply page =
                net_get(net, "/v1/accounts/%s/resources?limit=7%s", accounts[i], cursor);
            json_array_extend(paged, page.json);
            cursor = strstr(page.headers, "X-Aptos-Cursor: ");
            cursor = cursor ? strchr(cursor, ' ') + 1 : NULL;
            cursor = cursor ? test_format("&start=%.*s", (int)strcspn(cursor, "\r"), cursor) : NULL;
        }
        assert_true(json_array_size(paged) > 5);
        assert_true(json_equal(paged, net_get(net, "/v1/accounts/%s/resources", accounts[i]).json));
        assert_int_equal(
            json_array_size(paged),
            json_array_size(
                net_get(net, "/v1/accounts/%s/resources?ledger_version=0", accounts[i]).json));
        json_decref(paged);
    }
    assert_contains(net_get(net, "/v1/accounts/0x1/resources").text, "{\"id\":4}");
}

static void history_is_paged_by_sequence_number_and_version(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    json_t *sent[4];
    for (size_t i = 0; i < COUNT_OF(sent); i++)
        sent[i] = net_commit(net, &alice, net_transfer(&alice, i + 1));
    json_t *page = net_get(net, "/v1/accounts/%s/transactions?start=1&limit=2", alice.name).json;
    assert_int_equal(json_array_size(page), 2);
    assert_true(json_equal(json_at(page, "0"), sent[1]));
    page = net_get(net, "/v1/accounts/%s/transactions?limit=1", alice.name).json;
    assert_true(json_equal(json_at(page, "0"), sent[3]));
    page = net_get(net, "/v1/accounts/%s/transaction_summaries?end_version=%s&limit=1", alice.name,
                   json_text_at(sent[2], "version"))
               .json;
    assert_string_equal(json_text_at(page, "0.transaction_hash"), json_text_at(sent[2], "hash"));
    page = net_get(net, "/v1/transactions?start=0&limit=3").json;
    assert_string_equal(json_text_at(page, "0.type"), "genesis_transaction");
    assert_string_equal(json_text_at(page, "1.type"), "block_metadata_transaction");
    page = net_get(net, "/v1/accounts/0x1/events/3?start=2&limit=2").json;
    assert_int_equal(json_number_at(page, "1.sequence_number"), 3);
    assert_int_equal(json_number_at(page, "1.data.height"), 3);
}

static void a_simulation_estimates_and_keeps_nothing(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    mg_bytes valid = test_signed(&alice, net_transfer(&alice, 5));
    assert_refused(net_post_signed(net, "/v1/transactions/simulate", valid), 400, "invalid_input",
                   "Simulated transactions must not have a valid signature");
    uint8_t *blank = (uint8_t *)test_copy(valid.data, valid.size);
    memset(blank + valid.size - 64, 0, 64);
    json_t *result = net_post_signed(net,
                                     "/v1/transactions/simulate?estimate_max_gas_amount=true"
                                     "&estimate_prioritized_gas_unit_price=true",
                                     (mg_bytes){blank, valid.size})
                         .json;
    assert_true(json_is_true(json_at(result, "0.success")));
    assert_int_equal(json_number_at(result, "0.gas_unit_price"), 150);
    assert_true(json_number_at(result, "0.max_gas_amount") > 200000);
    assert_int_equal(net_received(net), 0);

    blank[MG_ADDRESS_SIZE] = 9; /* the sequence number */
    result = net_post_signed(net, "/v1/transactions/simulate", (mg_bytes){blank, valid.size}).json;
    assert_string_equal(json_text_at(result, "0.vm_status"), "SEQUENCE_NUMBER_TOO_NEW");
}

static void a_transaction_in_json_is_encoded_and_submitted(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    mg_transaction *same = net_transfer(&alice, 5);
    const char *terms = test_format(
        "\"sender\": \"%s\", \"sequence_number\": \"0\", \"max_gas_amount\": \"200000\", "
        "\"gas_unit_price\": \"100\", \"expiration_timestamp_secs\": \"%" PRIu64 "\", \"payload\": "
        "{\"type\": \"entry_function_payload\", \"function\": \"0x1::aptos_account::transfer\", "
        "\"type_arguments\": [], \"arguments\": [\"0xb0b\", \"5\"]}",
        alice.name, same->expiration);
    assert_contains(
        net_post(net, "/v1/transactions/encode_submission", test_format("{%s}", terms)).text,
        test_format("\"0xb5e97db07fa0bd0e5598aa3643a9bc6f6693bddc1a9fec9e674a461eaa00b193%s",
                    alice.name + 2));
    char key[2 * sizeof alice.key + 1];
    const char *request = test_format(
        "{%s, \"signature\": {\"type\": \"ed25519_signature\", \"public_key\": \"0x%s\", "
        "\"signature\": \"%s\"}}",
        terms, hex_format((mg_bytes){alice.key, sizeof alice.key}, key),
        test_signature_of(&alice, same));
    mg_transaction_free(same);
    assert_reply(net_post(net, "/v1/transactions", request), 202);
    assert_int_equal(net_received(net), 5);
    assert_reply(net_post(net, "/v1/transactions/batch", test_format("[%s]", request)), 206);
}

static void a_batch_names_those_that_failed(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    test_wallet poor = test_wallet_of(3);
    buffer batch = {0};
    bcs_write_uleb(&batch, 3);
    test_sign_into(&batch, &alice, net_transfer(&alice, 1));
    test_sign_into(&batch, &poor, net_transfer(&poor, 10));
    test_sign_into(&batch, &alice, net_transfer(&alice, 100));
    assert_reply(
        net_post_signed(net, "/v1/transactions/batch", (mg_bytes){batch.data, batch.size - 1}),
        400);
    test_reply reply = net_post_signed(net, "/v1/transactions/batch", buffer_bytes(&batch));
    buffer_free(&batch);
    assert_reply(reply, 206);
    assert_string_equal(
        reply.text, "{\"transaction_failures\":[{\"error\":{\"message\":\"Invalid transaction: "
                    "Type: Validation Code: INSUFFICIENT_BALANCE_FOR_TRANSACTION_FEE\","
                    "\"error_code\":\"vm_error\",\"vm_error_code\":5},\"transaction_index\":1}]}");
    assert_int_equal(net_received(net), 101);
}

static void the_faucet_pays_and_the_indexer_keeps_up(void **state) {
    const test_net *net = *state;
    assert_string_equal(test_fetch_url(net->faucet).text, "tap:ok");
    test_reply minted = test_fetch((test_request){
        .url = test_format("%s/mint?amount=18000000000000000000&auth_key=b0b", net->faucet),
        .method = "POST"});
    json_t *sent = net_get(net, "/v1/transactions/by_hash/%s", json_text_at(minted.json, "0")).json;
    assert_string_equal(json_text_at(sent, "type"), "user_transaction");
    assert_string_equal(net_get(net, "/v1/accounts/0xb0b/balance/0x1::aptos_coin::AptosCoin").text,
                        "18000000000000000000");
    assert_refused(test_post_json(test_format("%s/fund", net->faucet), "{\"amount\": 1}"), 400,
                   "invalid_input", "needs an address");

    json_t *status =
        test_post_json(net->indexer, "{\"query\": \"query q($w: t) { processor_status(where: $w) "
                                     "{ last_success_version } }\"}")
            .json;
    assert_true(json_number_at(status, "data.processor_status.0.last_success_version") >=
                json_number_at(sent, "version"));
    assert_contains(
        json_text_at(test_post_json(net->indexer, "{\"query\": \"{ events { data } }\"}").json,
                     "errors.0.message"),
        "has no indexer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        net_test(the_ledger_info_comes_in_json_bcs_and_headers),
        net_test(what_is_absent_or_malformed_has_the_nodes_error),
        net_test(state_is_read_at_any_version),
        net_test(a_listing_has_each_resource_once_over_its_pages),
        net_test(history_is_paged_by_sequence_number_and_version),
        net_test(a_simulation_estimates_and_keeps_nothing),
        net_test(a_transaction_in_json_is_encoded_and_submitted),
        net_test(a_batch_names_those_that_failed),
        net_test(the_faucet_pays_and_the_indexer_keeps_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
