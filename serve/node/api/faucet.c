/* The faucet's routes, as Aptos's faucet has them; and the indexer's, on which its clients wait. */
#include "serve/node/api/faucet.h"

#include "base/hex.h"
#include "base/json.h"
#include "serve/node/api/routes.h"

#include <time.h>

/* For a request that names no amount: 1,000 APT. */
#define DEFAULT_OCTAS ((uint64_t)100000000000)

static bool reply_text(api_call *call, const char *text) {
    call->reply->content_type = "text/plain; charset=utf-8";
    return reply_bytes(call, text_bytes(text));
}

/* --- The faucet --- */

/* The first of the three that is not NULL names the account. */
static bool read_recipient(api_call *call, const char *address, const char *authentication_key,
                           const char *public_key, mg_address *account) {
    if (address || authentication_key)
        return read_address(call, "address", address ? address : authentication_key, account);
    mg_bytes key;
    if (!public_key)
        return call_invalid(call, "the faucet needs an address, an auth_key or a pub_key");
    if (!read_hex(call, "pub_key", public_key, &key))
        return false;
    *account = address_of_ed25519_key(key);
    return true;
}

static bool fund(api_call *call, const mg_address *account, uint64_t octas, step *sent) {
    if (!node_fund(call->node, account, octas, &call->error))
        return call_fail(call);
    return call_step(call, call->history->latest, sent) &&
           (sent->outcome.success ||
            call_invalid(call, "the faucet's transfer failed: %s", sent->outcome.vm_status));
}

/* The faucet gives its hashes without "0x". */
static json_t *hashes_of(const step *sent) {
    char text[2 * MG_HASH_SIZE + 1];
    return json_append(json_array(),
                       json_string(hex_format((mg_bytes){sent->outcome.hash, MG_HASH_SIZE}, text)));
}

static bool answer_fund(api_call *call, const json_t *body) {
    const json_t *amount = json_object_get(body, "amount");
    uint64_t octas = DEFAULT_OCTAS;
    if (amount && !json_is_null(amount) && !json_read_u64(amount, &octas))
        return call_invalid(call, "\"amount\" must be a whole number of octas");
    mg_address account;
    step sent;
    return read_recipient(call, json_string_value(json_object_get(body, "address")),
                          json_string_value(json_object_get(body, "auth_key")),
                          json_string_value(json_object_get(body, "pub_key")), &account) &&
           fund(call, &account, octas, &sent) &&
           reply_json(call, json_with(json_object(), "txn_hashes", hashes_of(&sent)));
}

bool post_fund(api_call *call) {
    return with_json_body(call, answer_fund);
}

static bool post_mint(api_call *call) {
    const http_request *request = call->request;
    uint64_t octas = DEFAULT_OCTAS;
    bool wants_transactions = false;
    mg_address account;
    step sent;
    if (!query_number(call, "amount", &octas) ||
        !query_flag(call, "return_txns", &wants_transactions) ||
        !read_recipient(call, request_parameter(request, "address"),
                        request_parameter(request, "auth_key"),
                        request_parameter(request, "pub_key"), &account) ||
        !fund(call, &account, octas, &sent))
        return false;
    if (!wants_transactions)
        return reply_json(call, hashes_of(&sent));
    reply_text(call, "01"); /* a list of one, as BCS in hex */
    hex_write(call->out, sent.transaction);
    return true;
}

static bool get_faucet_health(api_call *call) {
    return reply_text(call, "tap:ok");
}

const route faucet_routes[] = {
    {"POST", "/fund", post_fund},
    {"POST", "/mint", post_mint},
    {"GET", "/", get_faucet_health},
    {0},
};

/* --- The indexer --- */

static bool asks_for_processor_status(const char *query) {
    static const char table[] = "processor_status";
    const char *field = strchr(query, '{');
    if (!field)
        return false;
    field += 1 + strspn(field + 1, " \t\r\n");
    return strncmp(field, table, strlen(table)) == 0 && strchr("({ \t\r\n", field[strlen(table)]);
}

static json_t *processor_status(const api_call *call, const json_t *variables) {
    const json_t *condition = json_object_get(variables, "where_condition");
    const char *name =
        json_string_value(json_object_get(json_object_get(condition, "processor"), "_eq"));
    char updated[40] = "";
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts))
        strftime(updated, sizeof updated, "%Y-%m-%dT%H:%M:%S", &parts);
    json_t *row =
        json_with(json_object(), "last_success_version", json_amount(call->history->latest));
    row = json_with(row, "processor", json_text(name ? name : "default_processor"));
    row = json_with(row, "last_updated", json_string(updated));
    return json_with(json_object(), "processor_status", json_append(json_array(), row));
}

/* GraphQL gives its errors with the status 200. */
static bool answer_query(api_call *call, const json_t *body) {
    const char *query = read_text_member(call, body, "query");
    if (!query)
        return false;
    if (asks_for_processor_status(query))
        return reply_json(call,
                          json_with(json_object(), "data",
                                    processor_status(call, json_object_get(body, "variables"))));
    json_t *error = json_with(json_object(), "message",
                              json_string("movegas node has no indexer: it answers only "
                                          "processor_status. Read this through the REST API, with "
                                          "a view function or from a transaction's events"));
    error = json_with(error, "extensions",
                      json_with(json_object(), "code", json_string("not-supported")));
    return reply_json(call, json_with(json_object(), "errors", json_append(json_array(), error)));
}

static bool post_query(api_call *call) {
    return with_json_body(call, answer_query);
}

const route indexer_routes[] = {
    {"POST", "/v1/graphql", post_query},
    {0},
};
