/* A transaction's payload and arguments, to and from a fullnode's JSON. */
#include "vm/aptos/inspect/inspector.h"

#include "vm/aptos/inspect/notation.h"
#include "vm/aptos/transaction/json_value.h"

uint8_t *mg_inspect_encode(mg_inspector *inspector, const mg_type *type, const char *json,
                           mg_notation notation, const mg_address_names *names, size_t *size,
                           mg_error *error) {
    ap_module_finder modules = ap_inspector_modules(inspector);
    const ap_spelling spelling = {ap_notation_of(notation), names};
    buffer bytes = {0};
    json_t *value = json_parse(text_bytes(json), error);
    bool ok = value && ap_inspector_refresh(inspector, error) &&
              ap_write_typed(&bytes, type->tag, value, &spelling, &modules, error);
    buffer_string(&bytes); /* so that a value of no bytes is not NULL */
    if (!ok || !buffer_check(&bytes, error))
        buffer_free(&bytes);
    json_decref(value);
    *size = bytes.size;
    return bytes.data;
}

bool mg_inspect_bind(mg_inspector *inspector, mg_transaction *transaction, mg_error *error) {
    ap_module_finder modules = ap_inspector_modules(inspector);
    return ap_is_editable(transaction, error) && ap_inspector_refresh(inspector, error) &&
           ap_bind_arguments(transaction, &modules, &transaction->memory->pool, error);
}

static bool is_misfit(const mg_error *fault) {
    return fault->code != MG_ERROR_MEMORY && fault->code != MG_ERROR_IO;
}

static json_t *decode_arguments(mg_inspector *inspector, const mg_transaction *t, mg_error *error) {
    const mg_signature *signature = mg_inspect_signature(inspector, t, error);
    if (!signature || (signature->parameter_count != t->argument_count &&
                       !error_set(error, MG_ERROR_ARGUMENT, "the number of arguments is wrong")))
        return NULL;
    json_t *values = json_array();
    (void)error_memory(error);
    for (size_t i = 0; values && i < t->argument_count; i++)
        values = json_append(
            values, ap_decode_value(signature->parameters[i], t->arguments[i].value, error));
    return values;
}

/* The builders below return NULL on any failure, and leave `error` alone if memory ran out. */

static json_t *arguments_json(mg_inspector *inspector, const mg_transaction *t, mg_error *error) {
    mg_error fault = {0};
    json_t *values = decode_arguments(inspector, t, &fault);
    if (values)
        return values;
    if (!is_misfit(&fault)) {
        (void)error_copy(error, &fault);
        return NULL;
    }
    values = json_array();
    for (size_t i = 0; i < t->argument_count; i++)
        values = json_append(values, json_hex(t->arguments[i].value));
    return values;
}

static json_t *call_json(mg_inspector *inspector, const mg_transaction *t, mg_error *error) {
    bool is_script = t->kind == MG_PAYLOAD_SCRIPT;
    json_t *payload =
        json_with(json_object(), "type",
                  json_string(is_script ? "script_payload" : "entry_function_payload"));
    if (is_script) {
        json_t *code = json_with(json_object(), "bytecode", json_hex(t->script));
        json_t *abi = ap_abi_json(t->script, NULL);
        payload = json_with(payload, "code", abi ? json_with(code, "abi", abi) : code);
    } else {
        payload = json_with(
            payload, "function",
            ap_name_json(&t->module_address, text_bytes(t->module), text_bytes(t->function)));
    }
    json_t *types = json_array();
    for (size_t i = 0; i < t->type_argument_count; i++) {
        buffer name = {0};
        ap_write_node_type(&name, t->type_arguments[i]);
        types = json_append(types, ap_take_text(&name));
    }
    payload = json_with(payload, "type_arguments", types);
    return json_with(payload, "arguments", arguments_json(inspector, t, error));
}

static json_t *payload_json(mg_inspector *inspector, const mg_transaction *t, mg_error *error) {
    if (!t->is_multisig)
        return call_json(inspector, t, error);
    json_t *payload = json_with(json_object(), "type", json_string("multisig_payload"));
    payload = json_with(payload, "multisig_address", ap_address_json(&t->multisig_address));
    return json_with(payload, "transaction_payload",
                     t->kind == MG_PAYLOAD_EMPTY ? json_null() : call_json(inspector, t, error));
}

char *mg_inspect_payload(mg_inspector *inspector, const mg_transaction *transaction,
                         mg_error *error) {
    if (transaction->kind == MG_PAYLOAD_EMPTY && !transaction->is_multisig) {
        error_fill(error, MG_ERROR_ARGUMENT, "the transaction has no payload");
        return NULL;
    }
    ap_module_finder modules = ap_inspector_modules(inspector);
    mg_transaction bound = *transaction;
    arena pool = {0};
    json_t *payload = NULL;
    if (ap_inspector_refresh(inspector, error) &&
        ap_bind_arguments(&bound, &modules, &pool, error)) {
        mg_error fault;
        (void)error_memory(&fault);
        payload = payload_json(inspector, &bound, &fault);
        if (!payload)
            (void)error_copy(error, &fault);
    }
    arena_free(&pool);
    return ap_take_json(payload, JSON_SORT_KEYS, error);
}
