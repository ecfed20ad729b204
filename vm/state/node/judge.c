#include "vm/state/node/judge.h"

#include "base/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_ERROR_BODY = 1 << 16,
    /* Failures that seldom pass, or that take long, are tried less often. */
    UNREACHABLE_ATTEMPTS = 2,
    TIMEOUT_ATTEMPTS = 3,
};

#define rule(out, verdict_, attempts_, ...)                                                        \
    ((out)->verdict = (verdict_), (out)->attempts = (attempts_),                                   \
     error_fill(&(out)->error, __VA_ARGS__))
#define because(out, cause) error_fill_cause(&(out)->error, cause)
#define fail_for_good(out, ...) rule(out, NODE_FAILED, 1, __VA_ARGS__)
#define fail_for_now(out, ...) rule(out, NODE_FAILED, UINT32_MAX, __VA_ARGS__)
#define decline(out, ...) rule(out, NODE_DECLINED, 1, __VA_ARGS__)

/* What the body of an error says. Each is empty if it does not say. */
typedef struct api_error {
    char code[48];
    char message[304]; /* starts with ": " */
    char archive[304]; /* a clause that names the node's `archival_endpoint` */
} api_error;

/* Copies what a node said as one line, unless that quotes a secret of ours. */
static void quote(const node_client *client, char *out, size_t size, const char *prefix,
                  const char *text) {
    if (!text || !*text || endpoint_is_quoted_in(&client->where, text))
        return;
    snprintf(out, size, "%s%s", prefix, text);
    for (char *at = out; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    for (size_t end = strlen(out); end > 0 && out[end - 1] == ' '; end--)
        out[end - 1] = '\0';
}

static const char *text_at(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

/* A node answers in JSON. A gateway before it may answer in plain text, or with a page. */
static api_error read_api_error(const node_client *client, const http_reply *reply) {
    api_error said = {0};
    if (reply->body.size == 0 || reply->body.size > MAX_ERROR_BODY)
        return said;
    json_t *body = json_parse(buffer_bytes(&reply->body), NULL);
    buffer plain = {0};
    if (!body && !memchr(reply->body.data, '<', reply->body.size))
        buffer_add(&plain, reply->body.data, reply->body.size);
    const char *message = text_at(body, "message");
    message = message ? message : text_at(body, "error");
    quote(client, said.code, sizeof said.code, "", text_at(body, "error_code"));
    quote(client, said.message, sizeof said.message, ": ",
          message ? message : buffer_string(&plain));
    quote(client, said.archive, sizeof said.archive,
          ", and names its archive: ", text_at(body, "archival_endpoint"));
    buffer_free(&plain);
    json_decref(body);
    return said;
}

static bool says(const api_error *said, const char *code) {
    return strcmp(said->code, code) == 0;
}

static void judge_failure(const node_client *client, const http_reply *reply, judgement *out) {
    if (reply->failure == HTTP_UNREACHABLE)
        rule(out, NODE_FAILED, UNREACHABLE_ATTEMPTS, MG_ERROR_IO,
             "cannot be reached (%s): check the URL and the network", reply->cause);
    else if (reply->failure == HTTP_UNTRUSTED)
        fail_for_good(out, MG_ERROR_IO, "has a TLS certificate that cannot be verified (%s)",
                      reply->cause);
    else if (reply->failure == HTTP_TIMED_OUT)
        rule(out, NODE_FAILED, TIMEOUT_ATTEMPTS, MG_ERROR_IO,
             "did not answer within %" PRIu32 " ms", client->options.timeout_ms);
    else if (reply->failure == HTTP_TOO_LARGE)
        fail_for_good(out, MG_ERROR_LIMIT, "sent a reply past the limit of %d bytes",
                      HTTP_MAX_REPLY_SIZE);
    else
        fail_for_now(out, MG_ERROR_IO, "cut its reply short (%s): try again, or use another node",
                     reply->cause);
    because(out, reply->failure == HTTP_UNREACHABLE ? MG_CAUSE_NODE_UNREACHABLE
                 : reply->failure == HTTP_UNTRUSTED ? MG_CAUSE_NODE_UNTRUSTED
                 : reply->failure == HTTP_TIMED_OUT ? MG_CAUSE_NODE_TIMED_OUT
                                                    : MG_CAUSE_NONE);
}

static void judge_success(const node_request *request, judgement *out) {
    mg_error cause;
    if (!request->check || request->check(request, &cause))
        out->verdict = NODE_FOUND;
    else if (cause.code == MG_ERROR_FORMAT)
        fail_for_now(out, MG_ERROR_FORMAT,
                     "sent a malformed reply (%s): check that the URL is a fullnode's REST API",
                     cause.message);
    else
        fail_for_good(out, cause.code, "sent a reply that cannot be used: %s", cause.message);
}

static void judge_unknown_version(const node_client *client, const node_request *request,
                                  judgement *out) {
    const http_number *latest = &request->exchange.reply.ledger_version;
    char hint[64] = "";
    if (latest->present)
        snprintf(hint, sizeof hint, " (its latest is %" PRIu64 ")", latest->value);
    /* Behind one URL there may be several nodes, some a moment behind the one that answered. */
    bool lags = client->has_latest && request->version <= client->latest;
    rule(out, lags ? NODE_FAILED : NODE_DECLINED, lags ? UINT32_MAX : 1, MG_ERROR_NOT_FOUND,
         "does not have version %" PRIu64 " yet%s: check the version and the network",
         request->version, hint);
    because(out, MG_CAUSE_NODE_BEHIND);
}

static void judge_pruned(const node_request *request, const api_error *said, judgement *out) {
    const http_number *oldest = &request->exchange.reply.oldest_version;
    char hint[64] = "";
    if (oldest->present)
        snprintf(hint, sizeof hint, " (its ledger starts at %" PRIu64 ")", oldest->value);
    decline(out, MG_ERROR_NOT_FOUND, "has pruned version %" PRIu64 "%s%s", request->version, hint,
            said->archive);
    because(out, MG_CAUSE_NODE_PRUNED);
}

static void judge_missing(const node_client *client, const node_request *request,
                          const api_error *said, judgement *out) {
    const http_reply *reply = &request->exchange.reply;
    bool is_state = request->exchange.json != NULL;
    bool is_behind =
        reply->ledger_version.present && reply->ledger_version.value < request->version;
    bool is_absent = reply->status == 404 &&
                     (says(said, "state_value_not_found") || says(said, "table_item_not_found"));
    if (says(said, "version_not_found") || (is_behind && (is_absent || !is_state)))
        judge_unknown_version(client, request, out);
    else if ((is_state && is_absent) || (!is_state && says(said, "account_not_found")))
        out->verdict = NODE_ABSENT;
    else if (is_state) {
        decline(out, MG_ERROR_UNSUPPORTED,
                "does not serve /v1/experimental/state_values/raw (HTTP %ld%s), which exact gas "
                "needs",
                reply->status, said->message);
        because(out, MG_CAUSE_NODE_LACKS_ROUTE);
    } else if (says(said, "transaction_not_found"))
        decline(out, MG_ERROR_NOT_FOUND,
                "has no such transaction: check the network; an old one needs an archive node");
    else
        decline(
            out, MG_ERROR_NOT_FOUND,
            "does not serve the route %s (HTTP %ld%s): check that the URL is a fullnode's REST API",
            request->exchange.path, reply->status, said->message);
}

static void judge_refusal(const node_client *client, const node_request *request, judgement *out) {
    const http_reply *reply = &request->exchange.reply;
    api_error said = read_api_error(client, reply);
    long status = reply->status;
    bool has_key = *client->where.api_key;
    /* A node reports two lasting conditions as internal errors, with no code of their own. */
    bool is_internal = status == 500;
    if (status == 410 || says(&said, "version_pruned") ||
        (is_internal && strstr(said.message, " is pruned")))
        judge_pruned(request, &said, out);
    else if (is_internal && strstr(said.message, "Indexer reader"))
        decline(out, MG_ERROR_UNSUPPORTED,
                "keeps no index of accounts (HTTP 500%s): use a node that does", said.message);
    else if (status == 404 || status == 405 || status == 501 || says(&said, "api_disabled") ||
             says(&said, "bcs_not_supported"))
        judge_missing(client, request, &said, out);
    else if (status == HTTP_TOO_MANY_REQUESTS)
        fail_for_now(out, MG_ERROR_IO, "limits the rate of requests (HTTP 429%s)", said.message);
    else if (status == 408 || status >= 500)
        fail_for_now(out, MG_ERROR_IO, "failed (HTTP %ld%s): try again later, or use another node",
                     status, said.message);
    else if (status == 401 || status == 403)
        fail_for_good(out, MG_ERROR_IO, "refused access (HTTP %ld%s)%s", status, said.message,
                      has_key ? ": check the API key" : "");
    else if (status >= 300 && status < 400)
        fail_for_good(out, MG_ERROR_IO,
                      "redirects (HTTP %ld), and redirects are not followed: give the final URL",
                      status);
    else
        decline(out, MG_ERROR_IO, "refused a request (HTTP %ld%s)", status, said.message);
    if (!has_key && out->verdict == NODE_FAILED &&
        (status == 401 || status == 403 || status == HTTP_TOO_MANY_REQUESTS))
        because(out, MG_CAUSE_NODE_NEEDS_KEY);
}

void judge(const node_client *client, const node_request *request, judgement *out) {
    const http_reply *reply = &request->exchange.reply;
    uint8_t chain_id = client->options.chain_id;
    if (reply->failure != HTTP_ANSWERED)
        judge_failure(client, reply, out);
    else if (chain_id && reply->chain_id.present && reply->chain_id.value != chain_id) {
        fail_for_good(out, MG_ERROR_ARGUMENT, "has chain id %" PRIu64 ", not %u: check the URL",
                      reply->chain_id.value, chain_id);
        because(out, MG_CAUSE_NODE_OTHER_CHAIN);
    } else if (reply->status == 200)
        judge_success(request, out);
    else
        judge_refusal(client, request, out);
}
