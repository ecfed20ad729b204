/* The API's routes for blocks. */
#include "serve/node/api/routes.h"
#include "serve/node/api/steps.h"

/* `place` is the block's in the journal's list. */
static bool put_block(api_call *call, size_t place, bool with_transactions) {
    const postings *blocks = &call->history->blocks;
    uint64_t first = blocks->items[place].version;
    uint64_t last =
        place + 1 < blocks->count ? blocks->items[place + 1].version - 1 : call->history->latest;
    step start;
    if (!call_step(call, first, &start))
        return false;
    uint8_t id[MG_HASH_SIZE];
    block_id(start.height, start.time, id);
    if (call->wants_bcs) {
        bcs_write_u64(call->out, start.height);
        buffer_add(call->out, id, sizeof id);
        bcs_write_u64(call->out, start.time);
        bcs_write_u64(call->out, first);
        bcs_write_u64(call->out, last);
        buffer_byte(call->out, with_transactions);
    } else {
        put_literal(call, NULL, "{");
        put_u64(call, "block_height", start.height);
        put_hex(call, "block_hash", (mg_bytes){id, sizeof id});
        put_u64(call, "block_timestamp", start.time);
        put_u64(call, "first_version", first);
        put_u64(call, "last_version", last);
        if (!with_transactions)
            put_literal(call, "transactions", "null");
    }
    size_t count = last - first < MAX_PAGE_SIZE ? last - first + 1 : MAX_PAGE_SIZE;
    return (!with_transactions || put_range(call, "transactions", first, count)) &&
           (call->wants_bcs || put_end(call, '}'));
}

static bool get_by_height(api_call *call) {
    const postings *blocks = &call->history->blocks;
    uint64_t height;
    bool with_transactions = false;
    if (!read_number(call, "block_height", call->values[0], &height) ||
        !query_flag(call, "with_transactions", &with_transactions))
        return false;
    if (height < blocks->items[0].value)
        return call_refuse(call, HTTP_GONE, "block_pruned", "Block(%" PRIu64 ") has been pruned",
                           height);
    size_t place = postings_below(blocks, height);
    if (place == blocks->count || blocks->items[place].value != height)
        return call_refuse(call, HTTP_NOT_FOUND, "block_not_found",
                           "Block not found by Block height(%" PRIu64 ")", height);
    return put_block(call, place, with_transactions);
}

static bool get_by_version(api_call *call) {
    uint64_t version;
    bool with_transactions = false;
    return read_number(call, "version", call->values[0], &version) &&
           query_flag(call, "with_transactions", &with_transactions) &&
           check_version(call, version, "Ledger version", "version_not_found") &&
           put_block(call, journal_block_of(call->history, version), with_transactions);
}

const route block_routes[] = {
    {"GET", "/v1/blocks/by_height/*", get_by_height},
    {"GET", "/v1/blocks/by_version/*", get_by_version},
    {0},
};
