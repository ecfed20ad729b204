#include "serve/node/api/routes.h"

#define BCS_TYPE "application/x-bcs"

static const route *const *tables_of(mg_service service) {
    static const route *const api[] = {submission_routes, transaction_routes, block_routes,
                                       event_routes,      account_routes,     listing_routes,
                                       state_routes,      general_routes,     control_routes,
                                       profile_routes,    page_routes,        NULL};
    static const route *const faucet[] = {faucet_routes, NULL};
    static const route *const indexer[] = {indexer_routes, NULL};
    return service == MG_SERVICE_API ? api : service == MG_SERVICE_FAUCET ? faucet : indexer;
}

/* On a match, `values` point at the segments that "*" stands for. A last slash is ignored. */
static bool path_fits(const char *pattern, const char *path, const char **values) {
    for (; *pattern; pattern++) {
        size_t size = *pattern == '*' ? strcspn(path, "/") : *pattern == *path;
        if (size == 0)
            return false;
        if (*pattern == '*')
            *values++ = path;
        path += size;
    }
    return *path == '\0' || strcmp(path, "/") == 0;
}

static bool take_values(api_call *call, const char *const *values) {
    for (size_t i = 0; i < MAX_PATH_VALUES && values[i]; i++)
        if (!(call->values[i] = arena_text(&call->pool, values[i], strcspn(values[i], "/"))))
            return call_out_of_memory(call);
    return true;
}

static const route *find_route(api_call *call, mg_service service) {
    const http_request *request = call->request;
    buffer allowed = {0};
    for (const route *const *table = tables_of(service); *table; table++) {
        for (const route *row = *table; row->path; row++) {
            const char *values[MAX_PATH_VALUES] = {0};
            if (!path_fits(row->path, request->path, values))
                continue;
            if (strcmp(row->method, request->method) == 0) {
                buffer_free(&allowed);
                return take_values(call, values) ? row : NULL;
            }
            buffer_format(&allowed, "%s%s", allowed.size ? ", " : "", row->method);
        }
    }
    if (allowed.size > 0)
        reply_header(call->reply, "Allow", "%s", buffer_string(&allowed));
    call_fill_refusal(call, allowed.size ? HTTP_WRONG_METHOD : HTTP_NOT_FOUND, WEB_FRAMEWORK_ERROR,
                      "%s: movegas node does not serve %.20s %.300s",
                      allowed.size ? "method not allowed" : "not found", request->method,
                      request->path);
    buffer_free(&allowed);
    return NULL;
}

/* The first of the two types that the header names wins. */
static bool prefers_bcs(const char *accept) {
    const char *bcs = strstr(accept, BCS_TYPE);
    const char *json = strstr(accept, "application/json");
    return bcs && (!json || bcs < json);
}

static void add_ledger_headers(const api_call *call) {
    const journal *history = call->history;
    const struct {
        const char *name;
        uint64_t value;
    } headers[] = {
        {"X-Aptos-Chain-Id", call->ledger->chain_id},
        {"X-Aptos-Ledger-Version", history->latest},
        {"X-Aptos-Ledger-Oldest-Version", history->first},
        {"X-Aptos-Ledger-TimestampUsec", history->time},
        {"X-Aptos-Epoch", call->ledger->epoch},
        {"X-Aptos-Block-Height", journal_height(history)},
        {"X-Aptos-Oldest-Block-Height", history->blocks.items[0].value},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        reply_header(call->reply, headers[i].name, "%" PRIu64, headers[i].value);
}

static bool dispatch(api_call *call, mg_service service) {
    if (call->node->is_stopping)
        return call_refuse(call, HTTP_UNAVAILABLE, "internal_error", "the node is stopping");
    const route *found = find_route(call, service);
    if (!found)
        return false;
    bool is_aptos_api = service == MG_SERVICE_API && strncmp(found->path, "/v1", 3) == 0;
    call->has_ledger_headers = is_aptos_api;
    call->wants_bcs = is_aptos_api && prefers_bcs(call->request->accept);
    call->reply->status = HTTP_OK;
    call->reply->content_type = call->wants_bcs ? BCS_TYPE : JSON_TYPE;
    ledger_age_inspector(call->ledger);
    if (is_aptos_api && !ledger_catch_up(call->ledger, &call->error))
        return call_fail(call);
    call->version = call->history->latest;
    return found->answer(call);
}

void node_answer(node *self, mg_service service, const http_request *request, http_reply *reply) {
    api_call call = {.node = self,
                     .ledger = &self->ledger,
                     .history = &self->ledger.history,
                     .request = request,
                     .reply = reply,
                     .out = &reply->body};
    pthread_mutex_lock(&self->lock);
    dispatch(&call, service);
    if (call.has_ledger_headers)
        add_ledger_headers(&call);
    call_end(&call);
    pthread_mutex_unlock(&self->lock);
}
