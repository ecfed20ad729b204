/* A result as the Aptos CLI prints one. The builders return NULL if memory runs out. */
#include "vm/aptos/inspect/inspector.h"

#include "base/hex.h"
#include "base/options.h"
#include "vm/aptos/inspect/notation.h"
#include "vm/state/key.h"

static json_t *fee_statement_json(const mg_fee_statement *fee) {
    json_t *out = json_object();
    out = json_with(out, "total_charge_gas_units", json_amount(fee->total_charge_gas_units));
    out = json_with(out, "execution_gas_units", json_amount(fee->execution_gas_units));
    out = json_with(out, "io_gas_units", json_amount(fee->io_gas_units));
    out = json_with(out, "storage_fee_octas", json_amount(fee->storage_fee_octas));
    return json_with(out, "storage_fee_refund_octas", json_amount(fee->storage_fee_refund_octas));
}

/* A value that cannot be decoded does not cost the caller the result: the cause takes its place. */
static json_t *with_decoded(json_t *item, json_t *value, const mg_error *fault) {
    if (value || fault->code == MG_ERROR_MEMORY)
        return json_with(item, "decoded", value);
    return json_with(item, "not_decoded", json_text(fault->message));
}

static json_t *decode_as(const mg_type *type, mg_bytes value, mg_error *fault) {
    return type ? ap_decode_value(type, value, fault) : NULL;
}

static json_t *event_json(mg_inspector *inspector, const mg_event *event) {
    json_t *item = json_with(json_object(), "type", json_text(event->type));
    item = json_with(item, "data", json_hex(event->data));
    if (!inspector)
        return item;
    mg_error fault;
    const mg_type *type = mg_inspect_tag(inspector, event->type_tag, &fault);
    return with_decoded(item, decode_as(type, event->data, &fault), &fault);
}

static json_t *change_json(mg_inspector *inspector, const mg_write *write) {
    static const char *const kinds[] = {
        [MG_WRITE_CREATE] = "create", [MG_WRITE_MODIFY] = "modify", [MG_WRITE_DELETE] = "delete"};
    buffer key = {0};
    key_describe(&key, write->key);
    json_t *item = json_with(json_object(), "kind", json_string(kinds[write->kind]));
    item = json_with(item, "key", key.failed ? NULL : json_text(buffer_string(&key)));
    buffer_free(&key);
    item = json_with(item, "value", json_hex(write->value));
    bool has_content = write->slot.kind == MG_SLOT_TABLE_ITEM ||
                       (write->slot.kind != MG_SLOT_MODULE && write->kind != MG_WRITE_DELETE);
    if (!inspector || !has_content)
        return item;
    mg_error fault;
    return with_decoded(item, ap_write_content(inspector, write, &fault), &fault);
}

static json_t *with_changes(json_t *out, mg_inspector *inspector, const mg_result *result) {
    json_t *events = json_array();
    for (size_t i = 0; events && i < result->event_count; i++)
        events = json_append(events, event_json(inspector, &result->events[i]));
    json_t *changes = json_array();
    for (size_t i = 0; changes && i < result->write_count; i++)
        changes = json_append(changes, change_json(inspector, &result->writes[i]));
    return json_with(json_with(out, "events", events), "changes", changes);
}

static json_t *summary_json(const mg_result *result) {
    char sender[MG_ADDRESS_TEXT_SIZE];
    hex_format((mg_bytes){result->sender.bytes, MG_ADDRESS_SIZE}, sender);
    json_t *out = json_with(json_object(), "transaction_hash",
                            json_hex((mg_bytes){result->hash, sizeof result->hash}));
    out = json_with(out, "gas_used", json_amount(result->gas_used));
    out = json_with(out, "gas_unit_price", json_amount(result->gas_unit_price));
    out = json_with(out, "sender", json_string(sender));
    /* The number that a signed orderless transaction carries stands for none. */
    if (result->sequence_number != UINT64_MAX)
        out = json_with(out, "sequence_number", json_amount(result->sequence_number));
    out = json_with(out, "success", json_boolean(result->success));
    out = json_with(out, "version", json_amount(result->ledger_version));
    out = json_with(out, "vm_status", json_text(result->vm_status));
    if (result->detail && *result->detail)
        out = json_with(out, "detail", json_text(result->detail));
    out = json_with(out, "fee_statement", fee_statement_json(&result->fee_statement));
    return json_with(out, "assumptions", json_texts(result->assumptions, result->assumption_count));
}

char *mg_result_json(const mg_result *result, const mg_result_json_options *options,
                     mg_error *error) {
    mg_result_json_options own;
    if (!OPTIONS_READ(&own, options, error))
        return NULL;
    mg_inspector *inspector = own.inspector;
    if (own.show_changes && inspector) {
        inspector = ap_inspector_after(inspector, result->writes, result->write_count, error);
        if (!inspector)
            return NULL;
    }
    json_t *out = summary_json(result);
    if (own.show_changes)
        out = with_changes(out, inspector, result);
    if (inspector != own.inspector)
        mg_inspector_close(inspector);
    return ap_take_json(ap_built(out, error), 0, error);
}
