/* The routes that list the user transactions and give their profiles. No log is stored: a profile
 * comes from running the transaction again, on the state that it had. */
#include "base/hex.h"
#include "serve/node/api/page.h"
#include "serve/node/api/routes.h"
#include "serve/node/api/steps.h"

#include <movegas/measure.h>
#include <movegas/render.h>

/* --- The list --- */

static bool put_row(api_call *call, uint64_t version) {
    step shown;
    if (!call_step(call, version, &shown) || !recover_vm_status(call, &shown))
        return false;
    const mg_result *outcome = &shown.outcome;
    mg_transaction *transaction = mg_transaction_decode(shown.transaction, NULL, &call->error);
    char *name = transaction ? mg_transaction_name(transaction, &call->error) : NULL;
    mg_transaction_free(transaction);
    if (!name)
        return call_fail(call);
    json_t *row = json_with(json_object(), "version", json_amount(version));
    row = json_with(row, "hash", json_hex((mg_bytes){outcome->hash, MG_HASH_SIZE}));
    row = json_with(row, "sender", json_address(&outcome->sender));
    row = json_with(row, "function", json_text(name));
    row = json_with(row, "label", *shown.label ? json_text(shown.label) : json_null());
    row = json_with(row, "success", json_boolean(outcome->success));
    row = json_with(row, "vm_status", json_text(outcome->vm_status));
    row = json_with(row, "gas_used", json_amount(outcome->gas_used));
    put_value(call, NULL, row);
    mg_free(name);
    return true;
}

/* The newest first, and without the faucet's. */
static bool get_transactions(api_call *call) {
    const postings *all = &call->history->users;
    const postings *faucet =
        index_postings(call->history->sent, (mg_bytes){call->node->faucet.bytes, MG_ADDRESS_SIZE});
    uint64_t before = UINT64_MAX;
    size_t limit = MAX_PAGE_SIZE;
    if (!query_number(call, "before", &before) || !query_limit(call, MAX_PAGE_SIZE, &limit))
        return false;
    size_t left = before ? postings_up_to(all, before - 1) : 0;
    size_t faucet_left = before ? postings_up_to(faucet, before - 1) : 0;
    put_literal(call, NULL, "{");
    put_value(call, "total", json_amount(all->count - faucet->count));
    put_literal(call, "transactions", "[");
    for (; left > faucet_left && limit > 0; left--) {
        uint64_t version = all->items[left - 1].version;
        if (faucet_left > 0 && faucet->items[faucet_left - 1].version == version)
            faucet_left--;
        else if (put_row(call, version))
            limit--;
        else
            return false;
    }
    put_end(call, ']');
    put_value(call, "older", json_amount(left - faucet_left));
    return put_end(call, '}');
}

/* --- One transaction --- */

/* `id` is a version or a hash. */
static bool find_user_step(api_call *call, const char *id, step *found) {
    uint64_t version = UINT64_MAX;
    uint8_t hash[MG_HASH_SIZE];
    if (strlen(id) < 2 * sizeof hash) {
        if (!read_number(call, "version", id, &version))
            return false;
    } else {
        if (!read_hash(call, id, hash))
            return false;
        const postings *versions =
            index_postings(call->history->hashes, (mg_bytes){hash, sizeof hash});
        if (versions->count > 0)
            version = versions->items[versions->count - 1].version;
    }
    bool exists = version >= call->history->first && version <= call->history->latest;
    if (exists && !call_step(call, version, found))
        return false;
    return (exists && found->kind == STEP_USER) ||
           call_refuse(call, HTTP_NOT_FOUND, "transaction_not_found",
                       "this node has run no user transaction %.100s", id);
}

static bool with_log(api_call *call, bool (*answer)(api_call *call, const mg_gaslog *log)) {
    step found;
    if (!find_user_step(call, call->values[0], &found))
        return false;
    mg_gaslog *log = NULL;
    mg_result *result = node_rerun(call->node, &found, &log, &call->error);
    bool answered = result ? answer(call, log) : call_fail(call);
    mg_result_free(result);
    mg_gaslog_free(log);
    return answered;
}

static bool add_to_body(void *body, const void *data, size_t size) {
    buffer_add(body, data, size);
    return true;
}

static bool render(api_call *call, const mg_gaslog *log, mg_format format) {
    return mg_render(log, format, NULL, &(mg_output){.write = add_to_body, .user = call->out},
                     &call->error) ||
           call_fail(call);
}

static bool answer_profile(api_call *call, const mg_gaslog *log) {
    return render(call, log, MG_FORMAT_JSON);
}

static bool answer_report(api_call *call, const mg_gaslog *log) {
    reply_as_page(call);
    return render(call, log, MG_FORMAT_HTML);
}

static bool answer_log(api_call *call, const mg_gaslog *log) {
    uint8_t *data;
    size_t size;
    if (!mg_gaslog_encode(log, &data, &size, &call->error))
        return call_fail(call);
    call->reply->content_type = "application/octet-stream";
    reply_bytes(call, (mg_bytes){data, size});
    mg_free(data);
    return true;
}

static bool answer_gas(api_call *call, const mg_gaslog *log) {
    const char *function = request_parameter(call->request, "function");
    if (!function)
        return call_invalid(call, "name a function: ?function=MODULE::NAME");
    uint64_t gas = mg_gaslog_function_gas(log, function, &call->error);
    if (gas == UINT64_MAX)
        return call_fail(call);
    json_t *out = json_with(json_object(), "internal_gas", json_amount(gas));
    return reply_json(call,
                      json_with(out, "gas_scaling_factor", json_amount(log->gas_scaling_factor)));
}

static bool get_profile(api_call *call) {
    return with_log(call, answer_profile);
}

static bool get_report(api_call *call) {
    return with_log(call, answer_report);
}

static bool get_log(api_call *call) {
    return with_log(call, answer_log);
}

static bool get_gas(api_call *call) {
    return with_log(call, answer_gas);
}

const route profile_routes[] = {
    {"GET", "/movegas/transactions", get_transactions},
    {"GET", "/movegas/transactions/*/profile", get_profile},
    {"GET", "/movegas/transactions/*/report", get_report},
    {"GET", "/movegas/transactions/*/gaslog", get_log},
    {"GET", "/movegas/transactions/*/gas", get_gas},
    {0},
};
