/* The API's routes that take transactions: submitting, simulating, and encoding for a signature. */
#include "base/json.h"
#include "serve/node/api/general.h"
#include "serve/node/api/routes.h"
#include "serve/node/api/steps.h"
#include "serve/node/chain/keys.h"

#include <movegas/signatures.h>

#define SIGNED_TRANSACTION_TYPE "application/x.aptos.signed_transaction+bcs"

enum {
    MAX_BATCH_SIZE = 1000,
};

/* --- Reading transactions --- */

/* `used` is as for mg_transaction_decode. */
static mg_transaction *decode(api_call *call, mg_bytes bytes, size_t *used) {
    mg_transaction *transaction = mg_transaction_decode(bytes, used, &call->error);
    if (!transaction) {
        error_fill_context(&call->error, "Failed to deserialize input into SignedTransaction");
        call_fill_failure(call);
    }
    return transaction;
}

/* The library would fill in what is left out, and a fullnode does not. */
static bool check_members(api_call *call, const json_t *request) {
    static const char *const terms[] = {"sequence_number", "max_gas_amount", "gas_unit_price",
                                        "expiration_timestamp_secs"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        uint64_t number;
        const char *text = read_text_member(call, request, terms[i]);
        if (!text || !read_number(call, terms[i], text, &number))
            return false;
    }
    return read_text_member(call, request, "sender") &&
           (json_is_object(json_object_get(request, "payload")) ||
            call_malformed(call, "parse request payload error: \"payload\" must be an object"));
}

/* Reads the payload and the terms. */
static mg_transaction *parse_unsigned(api_call *call, const json_t *request) {
    const char *text = check_members(call, request) ? json_to_text(call, request) : NULL;
    mg_inspector *inspector = text ? call_inspector(call) : NULL;
    if (!inspector)
        return NULL;
    mg_transaction *transaction =
        mg_transaction_parse(text_bytes(text), MG_NOTATION_NODE, NULL, &call->error);
    if (transaction && mg_inspect_bind(inspector, transaction, &call->error)) {
        transaction->chain_id = call->ledger->chain_id;
        return transaction;
    }
    mg_transaction_free(transaction);
    error_fill_context(&call->error, "The given transaction is invalid");
    call_fill_failure(call);
    return NULL;
}

static mg_transaction *parse_signed(api_call *call, const json_t *request) {
    const json_t *signature = json_object_get(request, "signature");
    if (!json_is_object(signature)) {
        (void)call_malformed(call, "parse request payload error: \"signature\" must be an object");
        return NULL;
    }
    const char *text = json_to_text(call, signature);
    mg_transaction *terms = text ? parse_unsigned(call, request) : NULL;
    if (!terms)
        return NULL;
    terms->sender_scheme = MG_SIGNATURE_NONE; /* for now: some signatures cannot be made up */
    terms->secondary_signer_count = 0;
    terms->has_fee_payer = false;
    mg_transaction *transaction = mg_transaction_with_signature(terms, text, &call->error);
    if (!transaction)
        call_fill_failure(call);
    mg_transaction_free(terms);
    return transaction;
}

static mg_transaction *read_transaction(api_call *call) {
    if (has_content_type(call, SIGNED_TRANSACTION_TYPE))
        return decode(call, call->request->body, NULL);
    json_t *body = read_json_body(call);
    mg_transaction *transaction = body ? parse_signed(call, body) : NULL;
    json_decref(body);
    return transaction;
}

/* --- Submitting --- */

/* How a fullnode answers each verdict. `variant` is the place of its code in AptosErrorCode. */
static const struct {
    unsigned status;
    const char *code;
    uint8_t variant;
} REFUSALS[] = {
    [VERDICT_DISCARDED] = {HTTP_BAD_REQUEST, "vm_error", 14},
    [VERDICT_CONFLICT] = {HTTP_BAD_REQUEST, "invalid_transaction_update", 12},
    [VERDICT_FULL] = {HTTP_FULL, "mempool_is_full", 17},
    [VERDICT_FAILED] = {HTTP_BAD_REQUEST, "invalid_input", 11},
};

static bool submit(api_call *call, const mg_transaction *transaction) {
    mg_status status = MG_STATUS_NONE;
    verdict outcome = node_submit(call->node, transaction, &status, &call->error);
    if (outcome == VERDICT_FAILED)
        return call_fail(call);
    if (outcome != VERDICT_ACCEPTED) {
        reply_error(call->reply, REFUSALS[outcome].status, REFUSALS[outcome].code,
                    outcome == VERDICT_DISCARDED ? status : 0, call->error.message);
        return false;
    }
    call->reply->status = HTTP_ACCEPTED;
    return call->wants_bcs || put_pending_json(call, transaction, false);
}

static bool post_transaction(api_call *call) {
    mg_transaction *transaction = read_transaction(call);
    bool accepted = transaction && submit(call, transaction);
    mg_transaction_free(transaction);
    return accepted;
}

typedef struct batch {
    mg_transaction *items[MAX_BATCH_SIZE];
    size_t count;
} batch;

static bool check_batch_size(api_call *call, size_t count) {
    return count <= MAX_BATCH_SIZE ||
           call_invalid(call, "Submitted too many transactions: %zu, while limit is %d", count,
                        MAX_BATCH_SIZE);
}

static bool decode_batch(api_call *call, batch *list) {
    bcs_reader in = bcs_open(call->request->body);
    size_t count = bcs_read_count(&in);
    if (!check_batch_size(call, count))
        return false;
    for (; list->count < count; list->count++) {
        size_t used;
        mg_bytes rest = {in.input.data + in.offset, bcs_left(&in)};
        if (!(list->items[list->count] = decode(call, rest, &used)))
            return false;
        bcs_read_raw(&in, used);
    }
    return bcs_finish(&in, &call->error) ||
           call_invalid(call, "Failed to deserialize input into SignedTransaction: %s",
                        call->error.message);
}

static bool parse_batch(api_call *call, batch *list) {
    json_t *body = read_json_body(call);
    bool read = body &&
                (json_is_array(body) ||
                 call_malformed(call, "parse request payload error: it must be a list")) &&
                check_batch_size(call, json_array_size(body));
    while (read && list->count < json_array_size(body)) {
        list->items[list->count] = parse_signed(call, json_array_get(body, list->count));
        read = list->items[list->count++] != NULL;
    }
    json_decref(body);
    return read;
}

static void add_failure(api_call *call, buffer *failures, size_t index, verdict outcome,
                        mg_status status) {
    uint64_t vm_code = outcome == VERDICT_DISCARDED ? status : 0;
    if (call->wants_bcs) {
        bcs_write_string(failures, call->error.message);
        buffer_byte(failures, REFUSALS[outcome].variant);
        buffer_byte(failures, vm_code != 0);
        if (vm_code)
            bcs_write_u64(failures, vm_code);
        bcs_write_u64(failures, index);
        return;
    }
    if (failures->size > 0)
        buffer_byte(failures, ',');
    json_t *failure = json_with(json_object(), "error",
                                api_error(REFUSALS[outcome].code, vm_code, call->error.message));
    json_to_buffer(failures, json_with(failure, "transaction_index", json_amount(index)),
                   JSON_COMPACT);
}

static bool submit_batch(api_call *call, const batch *list) {
    buffer failures = {0};
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        mg_status status = MG_STATUS_NONE;
        verdict outcome = node_submit(call->node, list->items[i], &status, &call->error);
        if (outcome != VERDICT_ACCEPTED) {
            add_failure(call, &failures, i, outcome, status);
            count++;
        }
    }
    call->reply->status = count ? HTTP_PARTIAL : HTTP_ACCEPTED;
    if (!call->wants_bcs)
        put_literal(call, NULL, "{");
    begin_list(call, "transaction_failures", count);
    reply_bytes(call, buffer_bytes(&failures));
    call->out->failed |= failures.failed;
    buffer_free(&failures);
    return end_list(call) && (call->wants_bcs || put_end(call, '}'));
}

static bool post_batch(api_call *call) {
    batch list = {0};
    bool answered = (has_content_type(call, SIGNED_TRANSACTION_TYPE) ? decode_batch(call, &list)
                                                                     : parse_batch(call, &list)) &&
                    submit_batch(call, &list);
    for (size_t i = 0; i < list.count; i++)
        mg_transaction_free(list.items[i]);
    return answered;
}

/* --- Simulating --- */

/* What the sender could pay at the price, within the chain's limit. */
static bool estimate_max_gas(api_call *call, const mg_address *sender, uint64_t price,
                             uint64_t *max_gas) {
    mg_chain_info info;
    uint64_t balance;
    if (!mg_chain_describe(call->ledger->chain, &info, &call->error) ||
        !mg_chain_balance(call->ledger->chain, sender, &balance, &call->error))
        return call_fail(call);
    uint64_t affordable = price ? balance / price : balance;
    *max_gas = affordable < info.max_gas ? affordable : info.max_gas;
    return true;
}

/* A copy of the transaction with the terms that the query wants estimated. */
static mg_transaction *with_estimates(api_call *call, const mg_transaction *given) {
    bool wants_max_gas = false;
    bool wants_price = false;
    bool wants_priority = false;
    gas_prices prices;
    mg_transaction_digest digest;
    if (!query_flag(call, "estimate_max_gas_amount", &wants_max_gas) ||
        !query_flag(call, "estimate_gas_unit_price", &wants_price) ||
        !query_flag(call, "estimate_prioritized_gas_unit_price", &wants_priority) ||
        !estimate_gas_prices(call, &prices) ||
        !(mg_transaction_measure(given, &digest, &call->error) || call_fail(call)))
        return NULL;
    uint64_t price = wants_priority ? prices.prioritized
                     : wants_price  ? prices.usual
                                    : given->gas_unit_price;
    uint64_t max_gas = given->max_gas;
    if (wants_max_gas && !estimate_max_gas(call, &given->sender, price, &max_gas))
        return NULL;
    buffer bytes = {0};
    buffer_add(&bytes, given->signed_bytes.data, digest.raw_size - TERMS_SIZE);
    bcs_write_u64(&bytes, max_gas);
    bcs_write_u64(&bytes, price);
    buffer_add(&bytes, given->signed_bytes.data + bytes.size,
               given->signed_bytes.size - bytes.size);
    return decode(call, keep_buffer(&call->pool, &bytes), NULL);
}

static bool put_simulation(api_call *call, const mg_transaction *transaction,
                           const mg_result *result) {
    step shown = {.kind = STEP_USER,
                  .version = call->history->latest,
                  .time = call->history->time,
                  .transaction = transaction->signed_bytes,
                  .outcome = *result};
    shown.outcome.vm_status = api_vm_status(result, &call->pool);
    if (!result->discarded && result->execution_status.data[0] == STATUS_MISCELLANEOUS &&
        *result->detail)
        shown.outcome.vm_status = arena_format(&call->pool, "%s\nExecution failed with message: %s",
                                               result->status, result->detail);
    if (result->discarded) {
        buffer status = {0};
        buffer_byte(&status, STATUS_MISCELLANEOUS);
        buffer_byte(&status, true);
        bcs_write_u64(&status, result->status_code);
        shown.outcome.execution_status = keep_buffer(&call->pool, &status);
    }
    if (!shown.outcome.vm_status || !shown.outcome.execution_status.data)
        return call_out_of_memory(call);
    reply_header(call->reply, "X-Aptos-Gas-Used", "%" PRIu64, result->gas_used);
    if (call->wants_bcs)
        return put_step_bcs(call, &shown, NULL);
    put_literal(call, NULL, "[");
    return put_step_json(call, &shown, NULL) && put_end(call, ']');
}

static bool post_simulation(api_call *call) {
    mg_transaction *given = read_transaction(call);
    mg_transaction *transaction = given ? with_estimates(call, given) : NULL;
    mg_result *result = transaction ? node_simulate(call->node, transaction, &call->error) : NULL;
    bool answered =
        transaction && (result ? put_simulation(call, transaction, result) : call_fail(call));
    mg_result_free(result);
    mg_transaction_free(transaction);
    mg_transaction_free(given);
    return answered;
}

/* --- Encoding --- */

static bool put_signing_message(api_call *call, mg_transaction *transaction, const json_t *others) {
    for (size_t i = 0; i < json_array_size(others); i++) {
        mg_signer signer = {0};
        const char *text = json_string_value(json_array_get(others, i));
        if (!read_address(call, "secondary_signers", text ? text : "", &signer.address) ||
            !(mg_transaction_add_signer(transaction, signer, &call->error) || call_fail(call)))
            return false;
    }
    size_t size;
    uint8_t *message = mg_transaction_signing_message(transaction, &size, &call->error);
    if (!message)
        return call_fail(call);
    put_hex(call, NULL, (mg_bytes){message, size});
    mg_free(message);
    return true;
}

static bool answer_encoding(api_call *call, const json_t *body) {
    if (call->wants_bcs)
        return call_refuse(call, HTTP_BAD_REQUEST, "bcs_not_supported",
                           "BCS is not supported for encode submission");
    mg_transaction *transaction = parse_unsigned(call, body);
    if (!transaction)
        return false;
    transaction->secondary_signer_count = 0;
    bool answered =
        put_signing_message(call, transaction, json_object_get(body, "secondary_signers"));
    mg_transaction_free(transaction);
    return answered;
}

static bool post_encoding(api_call *call) {
    return with_json_body(call, answer_encoding);
}

const route submission_routes[] = {
    {"POST", "/v1/transactions", post_transaction},
    {"POST", "/v1/transactions/batch", post_batch},
    {"POST", "/v1/transactions/simulate", post_simulation},
    {"POST", "/v1/transactions/encode_submission", post_encoding},
    {0},
};
