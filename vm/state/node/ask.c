/* Making requests, and making them again. */
#include "vm/state/node/judge.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum {
    SECOND_MS = 1000,
    MAX_WAIT_MS = 30 * SECOND_MS,
};

/* The pauses between the attempts at one group of requests. */
typedef struct pauses {
    uint64_t next_ms;
    uint64_t limited_ms; /* spent so far on waiting out a rate limit */
    bool is_limited;     /* the next pause is for one, */
    mg_error reason;     /* and this is its message */
} pauses;

static void pause_for(uint64_t milliseconds) {
    struct timespec left = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static bool take_pause(const node_client *client, pauses *pause, mg_error *error) {
    const mg_ledger_options *waiting = &client->waiting;
    if (!pause->is_limited) {
        pause_for(pause->next_ms);
        return true;
    }
    for (uint64_t left = pause->next_ms; left > 0;) {
        if (waiting->on_wait && !waiting->on_wait(waiting->user, pause->reason.message,
                                                  (uint32_t)(pause->limited_ms / SECOND_MS)))
            return error_because(error, MG_CAUSE_CANCELLED, MG_ERROR_IO, "stopped waiting: %s",
                                 pause->reason.message);
        uint64_t step = left < SECOND_MS ? left : SECOND_MS;
        pause_for(step);
        pause->limited_ms += step;
        left -= step;
    }
    return true;
}

static bool describe(const node_client *client, const judgement *outcome, const char *note,
                     mg_error *error) {
    return error_because(error, mg_error_cause(&outcome->error), outcome->error.code,
                         "the fullnode at %s %s%s", client->where.origin, outcome->error.message,
                         note);
}

/* Judges a reply. A request that is to be made again after the pause is left NODE_UNASKED. */
static bool settle(const node_client *client, node_request *request, pauses *pause,
                   mg_error *error) {
    judgement outcome = {0};
    judge(client, request, &outcome);
    request->verdict = outcome.verdict;
    if (!request->is_required || outcome.verdict == NODE_FOUND || outcome.verdict == NODE_ABSENT ||
        (outcome.verdict == NODE_DECLINED && request->may_decline))
        return true;
    const http_reply *reply = &request->exchange.reply;
    uint64_t patience_ms = (uint64_t)client->waiting.max_wait_seconds * SECOND_MS;
    bool waits_out = patience_ms > 0 && reply->status == HTTP_TOO_MANY_REQUESTS;
    uint64_t room_ms = waits_out ? patience_ms - pause->limited_ms : MAX_WAIT_MS;
    request->failures += !waits_out;
    char note[96] = "";
    if (waits_out && room_ms == 0) {
        snprintf(note, sizeof note, " (waited %" PRIu32 " s; what was fetched is cached)",
                 client->waiting.max_wait_seconds);
    } else if (reply->retry_after_seconds > room_ms / SECOND_MS) {
        snprintf(note, sizeof note, " (it asks for a wait of %" PRIu64 " s)",
                 reply->retry_after_seconds);
    } else if (waits_out || (request->failures < outcome.attempts &&
                             request->failures < client->options.max_attempts)) {
        if (pause->next_ms < reply->retry_after_seconds * SECOND_MS)
            pause->next_ms = reply->retry_after_seconds * SECOND_MS;
        if (waits_out) {
            pause->is_limited = true;
            describe(client, &outcome, "", &pause->reason);
        }
        if (pause->is_limited && pause->next_ms > patience_ms - pause->limited_ms)
            pause->next_ms = patience_ms - pause->limited_ms;
        request->verdict = NODE_UNASKED;
        return true;
    } else if (request->failures > 1) {
        snprintf(note, sizeof note, " (tried %" PRIu32 " times)", request->failures);
    }
    return describe(client, &outcome, note, error);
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
    pauses pause = {0};
    for (;;) {
        http_exchange *exchanges[HTTP_MAX_PARALLEL];
        size_t open = 0;
        for (size_t i = 0; i < count; i++)
            if (requests[i].verdict == NODE_UNASKED)
                exchanges[open++] = &requests[i].exchange;
        if (open == 0)
            return true;
        if ((pause.next_ms && !take_pause(client, &pause, error)) ||
            !perform(client, exchanges, open, room_beside(requests, count, room), error))
            return false;
        pause.next_ms = backoff_ms;
        pause.is_limited = false;
        backoff_ms = backoff_ms < MAX_WAIT_MS / 2 ? backoff_ms * 2 : MAX_WAIT_MS;
        bool going = true;
        for (size_t i = 0; i < count; i++)
            if (requests[i].verdict == NODE_UNASKED)
                going &= settle(client, &requests[i], &pause, going ? error : NULL);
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
    request->failures = 0;
    client_ask(client, request, 1, NULL);
}
