#include "serve/node/api/call.h"

#include "base/hex.h"
#include "base/json.h"
#include "serve/node/chain/keys.h"

#include <strings.h>

void call_end(api_call *call) {
    mg_inspector_close(call->past_inspector);
    mg_state_close(call->past);
    arena_free(&call->pool);
}

/* --- Errors --- */

void call_fill_refusal(api_call *call, unsigned status, const char *code, const char *format, ...) {
    char message[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    call->has_ledger_headers &= strcmp(code, WEB_FRAMEWORK_ERROR) != 0;
    reply_error(call->reply, status, code, 0, message);
}

void call_fill_failure(api_call *call) {
    const mg_error *error = &call->error;
    if (mg_error_cause(error) == MG_CAUSE_CANCELLED)
        call_fill_refusal(call, HTTP_UNAVAILABLE, "internal_error", "the node is stopping");
    else if (error->code == MG_ERROR_MEMORY || error->code == MG_ERROR_IO ||
             error->code == MG_ERROR_INTERNAL)
        call_fill_refusal(call, HTTP_INTERNAL_ERROR, "internal_error", "%s", error->message);
    else
        call_fill_refusal(call, HTTP_BAD_REQUEST, "invalid_input", "%s", error->message);
}

/* --- Parameters --- */

static bool refuse_parameter(api_call *call, const char *name, const char *text,
                             const char *wanted) {
    return call_malformed(call, "failed to parse `%s`: '%.200s' is not %s", name, text, wanted);
}

bool read_address(api_call *call, const char *name, const char *text, mg_address *address) {
    return mg_address_parse(text, address, NULL) ||
           refuse_parameter(call, name, text, "an address of 1 to 64 hex digits");
}

bool read_number(api_call *call, const char *name, const char *text, uint64_t *number) {
    return decimal_read_u64(text_bytes(text), number) ||
           refuse_parameter(call, name, text, "a whole number below 2^64");
}

bool read_hex(api_call *call, const char *name, const char *text, mg_bytes *bytes) {
    buffer read = {0};
    bool is_hex = hex_read(text, &read, NULL) || read.failed;
    *bytes = keep_buffer(&call->pool, &read);
    if (!is_hex)
        return refuse_parameter(call, name, text, "bytes in hex");
    return bytes->data || call_out_of_memory(call);
}

bool read_hash(api_call *call, const char *text, uint8_t hash[MG_HASH_SIZE]) {
    mg_bytes bytes;
    if (!read_hex(call, "txn_hash", text, &bytes))
        return false;
    if (bytes.size != MG_HASH_SIZE)
        return refuse_parameter(call, "txn_hash", text, "a hash of 64 hex digits");
    memcpy(hash, bytes.data, MG_HASH_SIZE);
    return true;
}

bool read_identifier(api_call *call, const char *name, const char *text) {
    size_t size = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$");
    return (size > 0 && !text[size] && !is_decimal_digit((uint8_t)*text)) ||
           refuse_parameter(call, name, text, "an identifier");
}

bool query_number(api_call *call, const char *name, uint64_t *number) {
    const char *text = request_parameter(call->request, name);
    return !text || read_number(call, name, text, number);
}

bool query_flag(api_call *call, const char *name, bool *flag) {
    const char *text = request_parameter(call->request, name);
    if (!text)
        return true;
    *flag = strcmp(text, "true") == 0;
    return *flag || strcmp(text, "false") == 0 ||
           refuse_parameter(call, name, text, "true or false");
}

bool query_limit(api_call *call, size_t most, size_t *limit) {
    uint64_t number = *limit;
    if (!query_number(call, "limit", &number))
        return false;
    if (number > UINT16_MAX)
        return call_malformed(call, "failed to parse `limit`: it may be %d at most", UINT16_MAX);
    *limit = number < most ? number : most;
    return number > 0 || call_invalid(call, "Given limit value (0) must not be zero");
}

bool has_content_type(const api_call *call, const char *type) {
    const char *given = call->request->content_type;
    return strcspn(given, "; ") == strlen(type) && strncasecmp(given, type, strlen(type)) == 0;
}

json_t *read_json_body(api_call *call) {
    if (!has_content_type(call, "application/json")) {
        call_fill_refusal(call, HTTP_WRONG_MEDIA_TYPE, WEB_FRAMEWORK_ERROR,
                          "this route does not take the `Content-Type` '%.100s'",
                          call->request->content_type);
        return NULL;
    }
    json_t *body = json_parse(call->request->body, &call->error);
    if (!body)
        (void)call_malformed(call, "parse request payload error: %s", call->error.message);
    return body;
}

bool with_json_body(api_call *call, bool (*answer)(api_call *call, const json_t *body)) {
    json_t *body = read_json_body(call);
    bool answered = body && answer(call, body);
    json_decref(body);
    return answered;
}

const char *read_text_member(api_call *call, const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    const char *text = json_string_value(value);
    if (text && strlen(text) == json_string_length(value))
        return text;
    (void)call_malformed(call, "parse request payload error: \"%s\" must be a string", name);
    return NULL;
}

const char *json_to_text(api_call *call, const json_t *value) {
    buffer text = {0};
    json_to_buffer(&text, json_incref((json_t *)value), JSON_COMPACT);
    buffer_byte(&text, '\0');
    const char *kept = (const char *)keep_buffer(&call->pool, &text).data;
    if (!kept)
        (void)call_out_of_memory(call);
    return kept;
}

/* --- State --- */

bool check_version(api_call *call, uint64_t version, const char *what, const char *code) {
    if (version < call->history->first)
        return call_refuse(call, HTTP_GONE, "version_pruned",
                           "Ledger version(%" PRIu64 ") has been pruned", version);
    return version <= call->history->latest ||
           call_refuse(call, HTTP_NOT_FOUND, code, "%s not found by Ledger version(%" PRIu64 ")",
                       what, version);
}

bool call_choose_version(api_call *call) {
    uint64_t version = call->version;
    if (!query_number(call, "ledger_version", &version) ||
        !check_version(call, version, "Ledger version", "version_not_found"))
        return false;
    if (version == call->version)
        return true;
    call->version = version;
    call->past = ledger_state_at(call->ledger, version, &call->error);
    return call->past || call_fail(call);
}

mg_state *call_state(const api_call *call) {
    return call->past ? call->past : call->ledger->head;
}

mg_inspector *call_inspector(api_call *call) {
    if (call->past && !call->past_inspector)
        call->past_inspector = mg_inspector_open(call->past, &call->error);
    mg_inspector *inspector =
        call->past ? call->past_inspector : ledger_inspector(call->ledger, &call->error);
    if (!inspector)
        call_fill_failure(call);
    return inspector;
}

mg_chain *call_chain(api_call *call) {
    mg_chain *chain = call->past ? ledger_chain_over(call->ledger, call->past, &call->error)
                                 : call->ledger->chain;
    if (!chain)
        call_fill_failure(call);
    return chain;
}

bool call_read(api_call *call, mg_bytes key, mg_state_slot *slot) {
    if (!key.data)
        return call_out_of_memory(call);
    return mg_state_read(call_state(call), key, slot, &call->error) || call_fail(call);
}

bool call_step(api_call *call, uint64_t version, step *found) {
    return journal_step(call->history, version, &call->pool, found, &call->error) ||
           call_fail(call);
}

const char *short_address(api_call *call, const mg_address *address) {
    buffer text = {0};
    address_write_short(&text, address);
    buffer_byte(&text, '\0');
    const char *kept = (const char *)keep_buffer(&call->pool, &text).data;
    return kept ? kept : "";
}

/* --- Replies --- */

void put_name(api_call *call, const char *name) {
    buffer *out = call->out;
    if (out->size > 0 && !strchr("{[:", out->data[out->size - 1]))
        buffer_byte(out, ',');
    if (!name)
        return;
    buffer_byte(out, '"');
    buffer_text(out, name);
    buffer_text(out, "\":");
}

void put_literal(api_call *call, const char *name, const char *literal) {
    put_name(call, name);
    buffer_text(call->out, literal);
}

void put_u64(api_call *call, const char *name, uint64_t number) {
    put_name(call, name);
    buffer_format(call->out, "\"%" PRIu64 "\"", number);
}

void put_hex(api_call *call, const char *name, mg_bytes bytes) {
    put_literal(call, name, "\"0x");
    hex_write(call->out, bytes);
    buffer_byte(call->out, '"');
}

void put_address(api_call *call, const char *name, const mg_address *address) {
    put_literal(call, name, "\"");
    address_write_short(call->out, address);
    buffer_byte(call->out, '"');
}

void put_value(api_call *call, const char *name, json_t *value) {
    put_name(call, name);
    json_to_buffer(call->out, value, JSON_COMPACT);
}

bool put_owned(api_call *call, const char *name, char *json) {
    if (!json)
        return call_fail(call);
    put_literal(call, name, json);
    mg_free(json);
    return true;
}

bool put_end(api_call *call, char bracket) {
    buffer_byte(call->out, (uint8_t)bracket);
    return true;
}

bool reply_bytes(api_call *call, mg_bytes bytes) {
    buffer_add(call->out, bytes.data, bytes.size);
    return true;
}

bool reply_json(api_call *call, json_t *value) {
    put_value(call, NULL, value);
    return true;
}
