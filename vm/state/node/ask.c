/* What a reply means, and when to ask again. */
#include "vm/state/node/client.h"

#include "base/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum {
    MAX_WAIT_MS = 30000,
    MAX_ERROR_BODY = 1 << 16,
    /* Failures that seldom pass, or that take long, are tried less often. */
    UNREACHABLE_ATTEMPTS = 2,
    TIMEOUT_ATTEMPTS = 3,
};

typedef struct judgement {
    node_verdict verdict;
    uint32_t attempts; /* how many in all a failure of this kind is worth */
    mg_error error;    /* its message continues "the fullnode at ORIGIN " */
} judgement;

#define rule(out, verdict_, attempts_, ...)                                                        \
    ((out)->verdict = (verdict_), (out)->attempts = (attempts_),                                   \
     error_fill(&(out)->error, __VA_ARGS__))
#define because(out, cause) error_fill_cause(&(out)->error, cause)
#define fail_for_good(out, ...) rule(out, NODE_FAILED, 1, __VA_ARGS__)
#define fail_for_now(out, ...) rule(out, NODE_FAILED, UINT32_MAX, __VA_ARGS__)
#define decline(out, ...) rule(out, NODE_DECLINED, 1, __VA_ARGS__)

/* The JSON body of an error. Both are empty for any other body. */
typedef struct api_error {
    char code[48];
    char message[204]; /* starts with ": " */
} api_error;

/* Copies what a node said, unless that quotes our key. */
static void quote(char *out, size_t size, const char *prefix, const char *text, const char *key) {
    if (text && !(*key && strstr(text, key)))
        snprintf(out, size, "%s%s", prefix, text);
}

static api_error read_api_error(const node_client *client, const http_reply *reply) {
    api_error said = {0};
    json_t *body =
        reply->body.size <= MAX_ERROR_BODY ? json_parse(buffer_bytes(&reply->body), NULL) : NULL;
    const char *key = client->where.api_key;
    quote(said.code, sizeof said.code, "", json_string_value(json_object_get(body, "error_code")),
          key);
    quote(said.message, sizeof said.message, ": ",
          json_string_value(json_object_get(body, "message")), key);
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
}

static void judge_pruned(const node_request *request, judgement *out) {
    const http_number *oldest = &request->exchange.reply.oldest_version;
    char hint[64] = "";
    if (oldest->present)
        snprintf(hint, sizeof hint, " (its ledger starts at %" PRIu64 ")", oldest->value);
    decline(out, MG_ERROR_NOT_FOUND, "has pruned version %" PRIu64 "%s", request->version, hint);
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
    else if (is_state && is_absent)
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
        decline(out, MG_ERROR_NOT_FOUND,
                "does not serve /v1%s (HTTP %ld%s): check that the URL is a fullnode's REST API",
                request->exchange.path, reply->status, said->message);
}

static void judge_refusal(const node_client *client, const node_request *request, judgement *out) {
    const http_reply *reply = &request->exchange.reply;
    api_error said = read_api_error(client, reply);
    long status = reply->status;
    bool has_key = *client->where.api_key;
    if (status == 410 || says(&said, "version_pruned"))
        judge_pruned(request, out);
    else if (status == 404 || status == 405 || status == 501 || says(&said, "api_disabled") ||
             says(&said, "bcs_not_supported"))
        judge_missing(client, request, &said, out);
    else if (status == 429)
        fail_for_now(out, MG_ERROR_IO, "limits the rate of requests (HTTP 429)%s",
                     has_key ? ": wait, then run again; what was fetched is cached" : "");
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
    if (!has_key && (status == 401 || status == 403 || status == 429))
        because(out, MG_CAUSE_NODE_NEEDS_KEY);
}

static void judge(const node_client *client, const node_request *request, judgement *out) {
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

static void pause_for(uint64_t milliseconds) {
    struct timespec left = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

/* Judges a reply, and leaves the request NODE_UNASKED if it is to be made again after `*wait_ms`.
 */
static bool settle(const node_client *client, node_request *request, uint32_t attempt,
                   uint64_t *wait_ms, mg_error *error) {
    judgement outcome = {0};
    judge(client, request, &outcome);
    request->verdict = outcome.verdict;
    if (!request->is_required || outcome.verdict == NODE_FOUND || outcome.verdict == NODE_ABSENT ||
        (outcome.verdict == NODE_DECLINED && request->may_decline))
        return true;
    uint64_t asked_seconds = request->exchange.reply.retry_after_seconds;
    char note[64] = "";
    if (asked_seconds > MAX_WAIT_MS / 1000) {
        snprintf(note, sizeof note, " (it asks for a wait of %" PRIu64 " s)", asked_seconds);
    } else if (attempt < outcome.attempts && attempt < client->options.max_attempts) {
        if (*wait_ms < asked_seconds * 1000)
            *wait_ms = asked_seconds * 1000;
        request->verdict = NODE_UNASKED;
        return true;
    } else if (attempt > 1) {
        snprintf(note, sizeof note, " (tried %" PRIu32 " times)", attempt);
    }
    return error_because(error, mg_error_cause(&outcome.error), outcome.error.code,
                         "the fullnode at %s %s%s", client->where.origin, outcome.error.message,
                         note);
}

static bool perform(node_client *client, http_exchange *const *exchanges, size_t count, size_t room,
                    mg_error *error) {
    const endpoint *where = &client->where;
    if (!client->http)
        client->http = http_open(where->url, where->is_loopback, client->options.api_key,
                                 client->options.timeout_ms, error);
    if (client->http && client->options.traffic) {
        client->options.traffic->requests += count;
        client->options.traffic->round_trips++;
    }
    return client->http && http_perform(client->http, exchanges, count, room, error);
}

/* What the replies that we hold leave of the limit. */
static size_t room_beside(const node_request *requests, size_t count, size_t room) {
    for (size_t i = 0; i < count; i++)
        if (requests[i].verdict != NODE_UNASKED)
            room -= requests[i].exchange.reply.body.size;
    return room;
}

static bool ask_together(node_client *client, node_request *requests, size_t count, size_t room,
                         mg_error *error) {
    uint64_t backoff_ms = client->options.backoff_ms;
    uint64_t wait_ms = 0;
    for (uint32_t attempt = 1;; attempt++) {
        http_exchange *exchanges[HTTP_MAX_PARALLEL];
        size_t open = 0;
        for (size_t i = 0; i < count; i++)
            if (requests[i].verdict == NODE_UNASKED)
                exchanges[open++] = &requests[i].exchange;
        if (open == 0)
            return true;
        if (wait_ms)
            pause_for(wait_ms);
        if (!perform(client, exchanges, open, room_beside(requests, count, room), error))
            return false;
        wait_ms = backoff_ms;
        backoff_ms = backoff_ms < MAX_WAIT_MS / 2 ? backoff_ms * 2 : MAX_WAIT_MS;
        bool going = true;
        for (size_t i = 0; i < count; i++)
            if (requests[i].verdict == NODE_UNASKED)
                going &= settle(client, &requests[i], attempt, &wait_ms, going ? error : NULL);
        if (!going)
            return false;
    }
}

bool client_ask(node_client *client, node_request *requests, size_t count, mg_error *error) {
    if (!client_verify_cache(client, error))
        return false;
    for (size_t start = 0; start < count; start += HTTP_MAX_PARALLEL) {
        size_t size = count - start < HTTP_MAX_PARALLEL ? count - start : HTTP_MAX_PARALLEL;
        size_t room = room_beside(requests, start, HTTP_MAX_REPLY_SIZE);
        if (!ask_together(client, requests + start, size, room, error))
            return false;
    }
    return true;
}

void client_insist(node_client *client, node_request *request) {
    if (request->verdict != NODE_FAILED && request->verdict != NODE_UNASKED)
        return;
    request->verdict = NODE_UNASKED;
    request->is_required = true;
    client_ask(client, request, 1, NULL);
}
