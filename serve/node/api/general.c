/* The API's routes about the node itself: ledger info, health, and the price of gas. */
#include "serve/node/api/general.h"

#include "serve/node/api/routes.h"

static bool get_ledger_info(api_call *call) {
    const journal *history = call->history;
    const struct {
        const char *name; /* NULL for the role */
        uint64_t value;
    } members[] = {
        {"epoch", call->ledger->epoch},
        {"ledger_version", history->latest},
        {"oldest_ledger_version", history->first},
        {"ledger_timestamp", history->time},
        {NULL, 0},
        {"oldest_block_height", history->blocks.items[0].value},
        {"block_height", journal_height(history)},
    };
    if (call->wants_bcs) {
        buffer_byte(call->out, call->ledger->chain_id);
        for (size_t i = 0; i < COUNT_OF(members); i++) {
            char digits[sizeof "18446744073709551615"]; /* these are text in BCS too */
            snprintf(digits, sizeof digits, "%" PRIu64, members[i].value);
            if (members[i].name)
                bcs_write_string(call->out, digits);
            else
                buffer_byte(call->out, 0);
        }
        return true;
    }
    put_literal(call, NULL, "{");
    put_value(call, "chain_id", json_amount(call->ledger->chain_id));
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (members[i].name)
            put_u64(call, members[i].name, members[i].value);
        else
            put_literal(call, "node_role", "\"validator\"");
    }
    put_literal(call, "git_hash", "\"movegas-" MG_VERSION_STRING "\"");
    return put_end(call, '}');
}

static bool get_info(api_call *call) {
    call->has_ledger_headers = false;
    call->reply->content_type = JSON_TYPE;
    return reply_json(call, json_with(json_object(), "movegas_version", json_text(mg_version())));
}

static bool get_health(api_call *call) {
    static const char message[] = "aptos-node:ok";
    uint64_t seconds = UINT64_MAX;
    if (!query_number(call, "duration_secs", &seconds))
        return false;
    /* A clock that runs is never behind, since a block is made whenever somebody looks. */
    uint64_t wall = wall_time();
    uint64_t now = ledger_now(call->ledger);
    if (call->ledger->clock.is_frozen && wall > now && (wall - now) / MICROSECONDS > seconds)
        return call_refuse(call, HTTP_UNAVAILABLE, "health_check_failed",
                           "the clock is frozen, and more than %" PRIu64 " s behind", seconds);
    if (!call->wants_bcs)
        return reply_json(call, json_with(json_object(), "message", json_string(message)));
    bcs_write_string(call->out, message);
    return true;
}

bool estimate_gas_prices(api_call *call, gas_prices *prices) {
    /* A fullnode's buckets of priority. With no queue, it advises the next one up. */
    static const uint64_t buckets[] = {150, 300, 500, 1000, 3000, 5000, 10000, 100000, 1000000};
    mg_chain_info info;
    if (!mg_chain_describe(call->ledger->chain, &info, &call->error))
        return call_fail(call);
    *prices = (gas_prices){info.min_gas_unit_price, info.min_gas_unit_price};
    for (size_t i = 0; i < COUNT_OF(buckets) && prices->prioritized == prices->usual; i++)
        if (buckets[i] > prices->usual)
            prices->prioritized = buckets[i];
    return true;
}

static bool get_gas_estimate(api_call *call) {
    gas_prices prices;
    if (!estimate_gas_prices(call, &prices))
        return false;
    if (call->wants_bcs) {
        bcs_write_u64(call->out, prices.usual);
        return true;
    }
    json_t *out = json_with(json_object(), "deprioritized_gas_estimate", json_amount(prices.usual));
    out = json_with(out, "gas_estimate", json_amount(prices.usual));
    return reply_json(call,
                      json_with(out, "prioritized_gas_estimate", json_amount(prices.prioritized)));
}

const route general_routes[] = {
    {"GET", "/v1", get_ledger_info},
    {"GET", "/v1/info", get_info},
    {"GET", "/v1/-/healthy", get_health},
    {"GET", "/v1/estimate_gas_price", get_gas_estimate},
    {0},
};
