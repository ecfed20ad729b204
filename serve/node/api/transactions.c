/* The API's routes that read transactions back. */
#include "base/hex.h"
#include "serve/node/api/routes.h"
#include "serve/node/api/steps.h"

#include <time.h>

enum {
    WAIT_SECONDS = 1, /* for a pending transaction, as on a fullnode */
    /* The variants of TransactionData. */
    ON_CHAIN = 0,
    PENDING = 1,
};

/* --- Transactions --- */

static bool put_committed(api_call *call, uint64_t version) {
    if (call->wants_bcs)
        buffer_byte(call->out, ON_CHAIN);
    return put_step(call, version);
}

static bool put_by_hash(api_call *call, const uint8_t hash[MG_HASH_SIZE]) {
    const postings *found = index_postings(call->history->hashes, (mg_bytes){hash, MG_HASH_SIZE});
    if (found->count > 0)
        return put_committed(call, found->items[found->count - 1].version);
    node_expire_waiting(call->node);
    const waiting *pending = mempool_find(&call->node->waiting, hash);
    char text[2 * MG_HASH_SIZE + 1];
    if (!pending)
        return call_refuse(call, HTTP_NOT_FOUND, "transaction_not_found",
                           "Transaction not found by Transaction hash(0x%s)",
                           hex_format((mg_bytes){hash, MG_HASH_SIZE}, text));
    if (!call->wants_bcs)
        return put_pending_json(call, pending->transaction, true);
    buffer_byte(call->out, PENDING);
    return reply_bytes(call, pending->transaction->signed_bytes);
}

static bool get_by_hash(api_call *call) {
    uint8_t hash[MG_HASH_SIZE];
    return read_hash(call, call->values[0], hash) && put_by_hash(call, hash);
}

/* Other requests are served while it waits. */
static bool wait_by_hash(api_call *call) {
    node *self = call->node;
    uint8_t hash[MG_HASH_SIZE];
    if (!read_hash(call, call->values[0], hash))
        return false;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += WAIT_SECONDS;
    bool is_in_time = true;
    while (is_in_time && !self->is_stopping && mempool_find(&self->waiting, hash))
        is_in_time = pthread_cond_timedwait(&self->progress, &self->lock, &deadline) == 0;
    return put_by_hash(call, hash);
}

static bool get_by_version(api_call *call) {
    uint64_t version;
    return read_number(call, "txn_version", call->values[0], &version) &&
           check_version(call, version, "Transaction", "transaction_not_found") &&
           put_committed(call, version);
}

/* The versions that the parameter `name` and "limit" ask for; by default the latest. */
static bool read_range(api_call *call, const char *name, uint64_t *start, size_t *count) {
    const journal *history = call->history;
    *count = DEFAULT_PAGE_SIZE;
    if (!query_limit(call, MAX_PAGE_SIZE, count))
        return false;
    *start =
        history->latest - history->first < *count ? history->first : history->latest - *count + 1;
    if (!query_number(call, name, start))
        return false;
    if (*start > history->latest)
        return call_invalid(call,
                            "Given start value (%" PRIu64 ") is higher than the current ledger "
                            "version, it must be < %" PRIu64,
                            *start, history->latest);
    if (history->latest - *start < *count)
        *count = history->latest - *start + 1;
    return check_version(call, *start, "Transaction", "transaction_not_found");
}

static bool get_transactions(api_call *call) {
    uint64_t start;
    size_t count;
    return read_range(call, "start", &start, &count) && put_range(call, NULL, start, count);
}

static bool get_auxiliary_info(api_call *call) {
    uint64_t start;
    size_t count;
    if (!request_parameter(call->request, "start_version"))
        return call_malformed(call, "failed to parse `start_version`: it is required");
    if (!read_range(call, "start_version", &start, &count))
        return false;
    begin_list(call, NULL, count);
    for (uint64_t version = start; version < start + count; version++) {
        step found;
        if (!call_step(call, version, &found))
            return false;
        bool has_index = found.kind == STEP_USER || found.kind == STEP_BLOCK;
        uint32_t index = found.kind == STEP_USER ? USER_INDEX : 0;
        if (call->wants_bcs) {
            buffer_byte(call->out, has_index);
            if (has_index)
                bcs_write_uint(call->out, index, sizeof index);
        } else {
            put_value(call, NULL,
                      json_with(json_object(), "transaction_index",
                                has_index ? json_amount(index) : json_null()));
        }
    }
    return end_list(call);
}

/* --- An account's transactions --- */

static const postings *postings_of_account(api_call *call, index_entry *index) {
    mg_address sender;
    return read_address(call, "address", call->values[0], &sender)
               ? index_postings(index, (mg_bytes){sender.bytes, MG_ADDRESS_SIZE})
               : NULL;
}

static bool get_account_transactions(api_call *call) {
    const postings *sent = postings_of_account(call, call->history->ordered);
    span page;
    if (!sent || !read_page(call, sent, &page))
        return false;
    begin_list(call, NULL, page.end - page.first);
    for (size_t i = page.first; i < page.end; i++)
        if (!put_step(call, sent->items[i].version))
            return false;
    return end_list(call);
}

static void put_summary(api_call *call, const step *shown) {
    mg_bytes hash = {shown->outcome.hash, MG_HASH_SIZE};
    if (call->wants_bcs) {
        buffer_byte(call->out, 0); /* the first form of IndexedTransactionSummary */
        bcs_write_address(call->out, &shown->outcome.sender);
        bcs_write_u64(call->out, shown->version);
        buffer_add(call->out, hash.data, hash.size);
        buffer_byte(call->out, !shown->is_orderless);
        bcs_write_u64(call->out, shown->replay_protector);
        return;
    }
    put_literal(call, NULL, "{");
    put_address(call, "sender", &shown->outcome.sender);
    put_u64(call, "version", shown->version);
    put_hex(call, "transaction_hash", hash);
    put_u64(call, "replay_protector", shown->replay_protector);
    put_end(call, '}');
}

static bool get_summaries(api_call *call) {
    const postings *sent = postings_of_account(call, call->history->sent);
    uint64_t start = 0;
    uint64_t last = UINT64_MAX;
    size_t limit = MAX_PAGE_SIZE;
    if (!sent || !query_number(call, "start_version", &start) ||
        !query_number(call, "end_version", &last) || !query_limit(call, MAX_PAGE_SIZE, &limit))
        return false;
    span whole = {start ? postings_up_to(sent, start - 1) : 0, postings_up_to(sent, last)};
    span page = cut_span(whole, limit, request_parameter(call->request, "start_version") != NULL);
    begin_list(call, NULL, page.end - page.first);
    for (size_t i = page.first; i < page.end; i++) {
        step found;
        if (!call_step(call, sent->items[i].version, &found))
            return false;
        put_summary(call, &found);
    }
    return end_list(call);
}

const route transaction_routes[] = {
    {"GET", "/v1/transactions/by_hash/*", get_by_hash},
    {"GET", "/v1/transactions/wait_by_hash/*", wait_by_hash},
    {"GET", "/v1/transactions/by_version/*", get_by_version},
    {"GET", "/v1/transactions", get_transactions},
    {"GET", "/v1/transactions/auxiliary_info", get_auxiliary_info},
    {"GET", "/v1/accounts/*/transactions", get_account_transactions},
    {"GET", "/v1/accounts/*/transaction_summaries", get_summaries},
    {0},
};
