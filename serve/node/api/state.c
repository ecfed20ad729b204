/* The API's routes that read the state through a body: table items, raw values and views. */
#include "base/hex.h"
#include "serve/node/api/routes.h"
#include "serve/node/api/steps.h"
#include "serve/node/chain/keys.h"

/* --- Tables --- */

static const mg_type *read_type_member(api_call *call, const json_t *body, const char *name) {
    const char *text = read_text_member(call, body, name);
    mg_inspector *inspector = text ? call_inspector(call) : NULL;
    const mg_type *type = inspector ? mg_inspect_type(inspector, text, &call->error) : NULL;
    if (inspector && !type) {
        error_fill_context(&call->error, "Failed to parse %s", name);
        call_fill_failure(call);
    }
    return type;
}

/* `shown` is the key as the client gave it. */
static bool read_item(api_call *call, mg_bytes key, const char *shown, mg_state_slot *slot) {
    mg_address handle;
    return read_address(call, "table_handle", call->values[0], &handle) &&
           call_read(call, table_item_key(&call->pool, &handle, key), slot) &&
           (slot->exists ||
            call_refuse(call, HTTP_NOT_FOUND, "table_item_not_found",
                        "Table Item not found by Table handle(%s), Table key(%.1000s) and "
                        "Ledger version(%" PRIu64 ")",
                        short_address(call, &handle), shown, call->version));
}

static bool answer_table_item(api_call *call, const json_t *body) {
    const json_t *key = json_object_get(body, "key");
    if (!key)
        return call_malformed(call, "parse request payload error: it has no \"key\"");
    const char *key_text = call_choose_version(call) ? json_to_text(call, key) : NULL;
    const mg_type *key_type = key_text ? read_type_member(call, body, "key_type") : NULL;
    const mg_type *value_type = key_type ? read_type_member(call, body, "value_type") : NULL;
    if (!value_type)
        return false;
    mg_inspector *inspector = call_inspector(call);
    size_t size;
    uint8_t *encoded = mg_inspect_encode(inspector, key_type, key_text, MG_NOTATION_NODE, NULL,
                                         &size, &call->error);
    mg_state_slot slot;
    bool found =
        encoded ? read_item(call, (mg_bytes){encoded, size}, key_text, &slot) : call_fail(call);
    mg_free(encoded);
    if (!found)
        return false;
    return call->wants_bcs
               ? reply_bytes(call, slot.value)
               : put_owned(call, NULL,
                           mg_inspect_value(inspector, value_type, slot.value, &call->error));
}

/* Reads the "key" of a route that answers in BCS alone. */
static bool read_raw_key(api_call *call, const json_t *body, const char *route_name,
                         const char **text, mg_bytes *key) {
    *text = read_text_member(call, body, "key");
    if (!*text || !read_hex(call, "key", *text, key) || !call_choose_version(call))
        return false;
    call->has_ledger_headers = call->wants_bcs;
    return call->wants_bcs ||
           call_refuse(call, HTTP_FORBIDDEN, "api_disabled",
                       "%s is not allowed in JSON: send `Accept: application/x-bcs`", route_name);
}

static bool answer_raw_item(api_call *call, const json_t *body) {
    const char *text;
    mg_bytes key;
    mg_state_slot slot;
    return read_raw_key(call, body, "Get raw table item", &text, &key) &&
           read_item(call, key, text, &slot) && reply_bytes(call, slot.value);
}

static bool answer_raw_value(api_call *call, const json_t *body) {
    const char *text;
    mg_bytes key;
    mg_state_slot slot;
    if (!read_raw_key(call, body, "Get raw state value", &text, &key) ||
        !call_read(call, key, &slot))
        return false;
    if (!slot.exists)
        return call_refuse(call, HTTP_NOT_FOUND, "state_value_not_found",
                           "Raw State Value not found by StateKey(%s%.1500s) and "
                           "Ledger version(%" PRIu64 ")",
                           strncmp(text, "0x", 2) == 0 ? "" : "0x", text, call->version);
    buffer_byte(call->out, slot.metadata.present);
    bcs_write_bytes(call->out, slot.value);
    write_slot_metadata(call->out, &slot.metadata);
    return true;
}

static bool post_table_item(api_call *call) {
    return with_json_body(call, answer_table_item);
}

static bool post_raw_item(api_call *call) {
    return with_json_body(call, answer_raw_item);
}

static bool post_raw_value(api_call *call) {
    return with_json_body(call, answer_raw_value);
}

/* --- Views --- */

/* A ViewFunction has the form of an entry function, so it is read as the payload of a transaction
 * that has no terms and no signature. */
static mg_transaction *decode_view(api_call *call) {
    enum {
        ENTRY_FUNCTION_PAYLOAD = 2,
        SINGLE_SENDER = 4,
        NO_ACCOUNT = 4,
    };
    static const uint8_t head[] = {[MG_ADDRESS_SIZE + sizeof(uint64_t)] = ENTRY_FUNCTION_PAYLOAD};
    static const uint8_t tail[] = {[TERMS_SIZE] = SINGLE_SENDER, NO_ACCOUNT};
    buffer bytes = {0};
    buffer_add(&bytes, head, sizeof head);
    buffer_add(&bytes, call->request->body.data, call->request->body.size);
    buffer_add(&bytes, tail, sizeof tail);
    mg_transaction *view = buffer_check(&bytes, &call->error)
                               ? mg_transaction_decode(buffer_bytes(&bytes), NULL, &call->error)
                               : NULL;
    buffer_free(&bytes);
    if (!view && call->error.code != MG_ERROR_MEMORY)
        error_fill(&call->error, MG_ERROR_FORMAT,
                   "Failed to deserialize input into ViewRequest: it is not a module, a function, "
                   "type arguments and arguments in BCS");
    if (!view)
        call_fill_failure(call);
    return view;
}

static mg_transaction *parse_view(api_call *call) {
    json_t *body = read_json_body(call);
    bool is_whole = body && read_text_member(call, body, "function") &&
                    ((json_is_array(json_object_get(body, "type_arguments")) &&
                      json_is_array(json_object_get(body, "arguments"))) ||
                     call_malformed(call, "parse request payload error: \"type_arguments\" and "
                                          "\"arguments\" must be lists"));
    json_decref(body);
    mg_transaction *view =
        is_whole ? mg_transaction_parse(call->request->body, MG_NOTATION_NODE, NULL, &call->error)
                 : NULL;
    if (is_whole && !view)
        call_fill_failure(call);
    return view;
}

static bool refuse_view(api_call *call, mg_status status, const char *message) {
    reply_error(call->reply, HTTP_BAD_REQUEST, "invalid_input", status, message);
    return false;
}

static bool put_view_result(api_call *call, const mg_result *result) {
    if (!result->success) {
        const char *message = api_vm_status(result, &call->pool);
        return refuse_view(call, result->status_code, message ? message : result->vm_status);
    }
    reply_header(call->reply, "X-Aptos-Gas-Used", "%" PRIu64, result->gas_used);
    if (!call->wants_bcs)
        return reply_bytes(call, text_bytes(result->return_json));
    bcs_write_uleb(call->out, result->return_value_count);
    for (size_t i = 0; i < result->return_value_count; i++)
        reply_bytes(call, result->return_values[i]);
    return true;
}

/* A fullnode gives a view in BCS to its VM as it is, so the error has a status. `signature` is NULL
 * if there is no such function. */
static mg_status status_of_bad_view(api_call *call, const mg_transaction *view,
                                    const mg_signature *signature) {
    if (mg_error_cause(&call->error) == MG_CAUSE_NO_MODULE)
        return MG_STATUS_LINKER_ERROR;
    if (!signature)
        return MG_STATUS_FUNCTION_RESOLUTION_FAILURE;
    return signature->parameter_count == view->argument_count
               ? MG_STATUS_FAILED_TO_DESERIALIZE_ARGUMENT
               : MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE;
}

static bool run_view(api_call *call, const mg_transaction *view, bool is_bcs) {
    mg_inspector *inspector = call_inspector(call);
    mg_chain *chain = inspector ? call_chain(call) : NULL;
    if (!chain)
        return false;
    const mg_signature *signature = mg_inspect_signature(inspector, view, &call->error);
    if (signature && !signature->is_view)
        return refuse_view(call, MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE,
                           "function not marked as view function");
    mg_result *result = mg_chain_view(chain, view, &call->error);
    bool is_wrong = call->error.code == MG_ERROR_ARGUMENT || call->error.code == MG_ERROR_NOT_FOUND;
    if (!result && is_bcs && is_wrong)
        return refuse_view(call, status_of_bad_view(call, view, signature), call->error.message);
    bool answered = result ? put_view_result(call, result) : call_fail(call);
    mg_result_free(result);
    return answered;
}

static bool post_view(api_call *call) {
    bool is_bcs = has_content_type(call, "application/x.aptos.view_function+bcs");
    mg_transaction *view = is_bcs ? decode_view(call) : parse_view(call);
    bool answered = view && call_choose_version(call) && run_view(call, view, is_bcs);
    mg_transaction_free(view);
    return answered;
}

const route state_routes[] = {
    {"POST", "/v1/view", post_view},
    {"POST", "/v1/tables/*/item", post_table_item},
    {"POST", "/v1/tables/*/raw_item", post_raw_item},
    {"POST", "/v1/experimental/state_values/raw", post_raw_value},
    {0},
};
