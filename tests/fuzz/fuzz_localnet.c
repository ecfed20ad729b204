/* A request to a local network, past the HTTP library. The input is four lines and a body:
 * "METHOD PATH?QUERY", the Content-Type, the Accept header, and a Host or Origin for the guard. */
#include "serve/node/api/routes.h"
#include "serve/node/http/guard.h"
#include "tests/fuzz/target.h"
#include "tests/support/localnet.h"
#include "tests/support/packages.h"

#include <stdlib.h>

#define JSON "application/json"
#define SIGNED "application/x.aptos.signed_transaction+bcs"
#define FAR_FUTURE 4000000000

static node *fuzzed;
static uint64_t start_version;

static mg_bytes signed_for_long(test_wallet *host, mg_transaction *transaction, uint64_t max_gas) {
    transaction->expiration = FAR_FUTURE;
    transaction->max_gas = max_gas;
    return test_signed(host, transaction);
}

static void submit(mg_bytes bytes) {
    mg_status status;
    mg_transaction *transaction = mg_transaction_decode(bytes, NULL, &fuzz_error);
    assert_ok(transaction, fuzz_error);
    assert_ok(node_submit(fuzzed, transaction, &status, &fuzz_error) == VERDICT_ACCEPTED,
              fuzz_error);
    mg_transaction_free(transaction);
}

/* The guestbook is published, and its host has signed it. */
static void open_once(void) {
    if (fuzzed)
        return;
    test_wallet host = test_wallet_of(1);
    assert_ok(fuzzed = node_open(NULL, &fuzz_error), fuzz_error);
    fuzzed->ledger.clock.is_frozen = true;
    assert_ok(node_fund(fuzzed, &host.address, 100000000, &fuzz_error), fuzz_error);
    mg_transaction *publication = test_publication(test_source_path(GUESTBOOK_PACKAGE));
    submit(signed_for_long(&host, test_prepare(&host, publication), 200000));
    submit(signed_for_long(&host, net_guestbook_sign(&host, "hello"), 200000));
    start_version = fuzzed->ledger.history.latest;
}

/* The host is impersonated, so that a changed transaction still runs. */
static void start_afresh(void) {
    controls *set = &fuzzed->controls;
    assert_ok(ledger_revert(&fuzzed->ledger, start_version, &fuzz_error), fuzz_error);
    fuzzed->ledger.clock = (ledger_clock){.is_frozen = true};
    mempool_expire(&fuzzed->waiting, UINT64_MAX);
    set->snapshot_count = 0;
    require(ARRAY_RESERVE(set->impersonated, set->impersonated_capacity, 1));
    set->impersonated[0] = test_wallet_of(1).address;
    set->impersonated_count = 1;
}

static const char *take_until(char **text, const char *delimiter) {
    const char *part = strsep(text, delimiter);
    return part ? part : "";
}

static void check_reply_of(const http_reply *reply) {
    if (reply->status < 200 || reply->status == HTTP_INTERNAL_ERROR)
        FAIL("status %u: %.*s", reply->status, (int)reply->body.size, reply->body.data);
    if (strcmp(reply->content_type, JSON_TYPE) != 0)
        return;
    json_error_t fault;
    json_t *body = json_loadb((const char *)reply->body.data, reply->body.size,
                              JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    if (!body)
        FAIL("the reply is no JSON: %s", fault.text);
    json_decref(body);
}

void fuzz_localnet(mg_bytes input) {
    open_once();
    start_afresh();
    char *copy = calloc(input.size + 1, 1);
    require(copy);
    if (input.size > 0)
        memcpy(copy, input.data, input.size);
    char *rest = copy;
    char *target = strsep(&rest, "\n");
    http_request request = {.method = take_until(&target, " ")};
    request.path = take_until(&target, "?");
    for (; target && request.query_count < MAX_PARAMETERS; request.query_count++) {
        request.query[request.query_count].name = take_until(&target, "=");
        request.query[request.query_count].value = take_until(&target, "&");
    }
    request.content_type = take_until(&rest, "\n");
    request.accept = take_until(&rest, "\n");
    const char *host = take_until(&rest, "\n");
    guard_allows_host(&(guard){.is_exposed = true}, host);
    guard_allows_origin(&(guard){0}, host);
    if (rest)
        request.body = (mg_bytes){input.data + (rest - copy), input.size - (size_t)(rest - copy)};

    for (unsigned service = 0; service < SERVICE_COUNT; service++) {
        http_reply reply = {0};
        node_answer(fuzzed, (mg_service)service, &request, &reply);
        check_reply_of(&reply);
        reply_free(&reply);
    }
    free(copy);
}

static void keep_request(seed_sink *keep, const char *line, const char *type, bool wants_bcs,
                         mg_bytes body) {
    buffer seed = {0};
    buffer_format(&seed, "%s\n%s\n%s\n%s\n", line, type, wants_bcs ? "application/x-bcs" : JSON,
                  wants_bcs ? "http://[::1]:80" : "a.localhost:8080");
    buffer_add(&seed, body.data, body.size);
    fuzz_keep_buffer(keep, &seed);
}

static void keep_reads(seed_sink *keep, const char *host) {
    const char *const paths[] = {
        "/v1/accounts/0xa/resources?limit=2&ledger_version=3",
        "/v1/accounts/0xa/balance/0x1::aptos_coin::AptosCoin",
        test_format("/v1/accounts/%s/resource/%s::guestbook::Book", host, host),
        test_format("/v1/accounts/%s/modules", host),
        test_format("/v1/accounts/%s/transactions?start=1", host),
        test_format("/v1/accounts/%s/transaction_summaries?end_version=9", host),
        "/v1/accounts/0x1/events/0x1::block::BlockResource/new_block_events?limit=2",
        "/v1/blocks/by_version/8?with_transactions=true",
        "/v1/transactions/auxiliary_info?start_version=3",
        "/movegas/transactions?before=9",
        "/movegas/transactions/8/gas?function=sign",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(paths); i++)
        keep_request(keep, test_format("GET %s", paths[i / 2]), "", i % 2, (mg_bytes){0});
}

static void keep_json(seed_sink *keep, const char *host) {
    const char *key = "{\"type\":\"ed25519\",\"value\":\"0x01\"}";
    const char *transaction = test_format(
        "{\"sender\":\"%s\",\"sequence_number\":\"2\",\"max_gas_amount\":\"900\","
        "\"gas_unit_price\":\"100\",\"expiration_timestamp_secs\":\"4000000000\",\"payload\":{"
        "\"type\":\"entry_function_payload\",\"function\":\"%s::guestbook::sign\","
        "\"type_arguments\":[],\"arguments\":[\"x\"]},\"signature\":{\"type\":"
        "\"fee_payer_signature\",\"sender\":{\"type\":\"multi_key_signature\",\"public_keys\":[%s],"
        "\"signatures\":[{\"index\":0,\"signature\":%s}],\"signatures_required\":1},"
        "\"secondary_signer_addresses\":[\"0x2\"],\"secondary_signers\":[{\"type\":"
        "\"abstract_signature\",\"function_info\":\"0x1::a::b\",\"auth_data\":\"0x000000\"}],"
        "\"fee_payer_address\":\"%s\",\"fee_payer_signer\":{\"type\":\"multi_ed25519_signature\","
        "\"public_keys\":[\"%s\"],\"signatures\":[],\"threshold\":1,\"bitmap\":\"0x80000000\"}}}",
        host, host, key, key, host, host);
    const char *const posts[][2] = {
        {"/v1/transactions/simulate", transaction},
        {"/v1/transactions/encode_submission", transaction},
        {"/v1/transactions/batch", test_format("[%s]", transaction)},
        {"/v1/view", "{\"function\":\"0x1::coin::balance\",\"type_arguments\":"
                     "[\"0x1::aptos_coin::AptosCoin\"],\"arguments\":[\"0xa\"]}"},
        {"/v1/tables/0x1/item",
         "{\"key_type\":\"vector<u64>\",\"value_type\":\"u8\",\"key\":[\"1\"]}"},
        {"/v1/experimental/state_values/raw", "{\"key\":\"0x0201ff\"}"},
        {"/v1/graphql", "{\"query\":\"{ processor_status { processor } }\",\"variables\":{}}"},
        {"/fund", "{\"address\":\"0xb0b\",\"amount\":5}"},
        {"/mint?amount=5&pub_key=0x01&return_txns=true", ""},
        {"/movegas/time", "{\"set\":4000000000,\"advance\":1,\"frozen\":false}"},
        {"/movegas/label", "{\"label\":\"a\",\"count\":2}"},
        {"/movegas/impersonate", "{\"address\":\"0x2\",\"enabled\":true}"},
        {"/movegas/revert", "{\"id\":1}"},
    };
    for (size_t i = 0; i < COUNT_OF(posts); i++)
        keep_request(keep, test_format("POST %s", posts[i][0]), JSON, strstr(posts[i][0], "raw"),
                     text_bytes(posts[i][1]));
}

void seed_localnet(seed_sink *keep) {
    test_wallet host = test_wallet_of(1);
    keep_reads(keep, host.name);
    keep_json(keep, host.name);
    host.sequence_number = 2;
    mg_bytes call = signed_for_long(&host, net_guestbook_sign(&host, "again"), 900);
    keep_request(keep, "POST /v1/transactions", SIGNED, false, call);
    keep_request(keep, "POST /v1/transactions/simulate?estimate_gas_unit_price=true", SIGNED, true,
                 call);
    buffer batch = {0};
    buffer_byte(&batch, 2);
    test_sign_into(&batch, &host, net_transfer(&host, 1));
    buffer_add(&batch, call.data, call.size);
    keep_request(keep, "POST /v1/transactions/batch", SIGNED, true, buffer_bytes(&batch));

    buffer_clear(&batch);
    bcs_write_address(&batch, &host.address);
    buffer_add(&batch, "\11guestbook\12message_of\0\1\40", 24);
    bcs_write_address(&batch, &host.address);
    keep_request(keep, "POST /v1/view", "application/x.aptos.view_function+bcs", false,
                 buffer_bytes(&batch));
    buffer_free(&batch);
}
