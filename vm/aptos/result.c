/* What a run leaves behind: the caller's result, and the commit to the state. */
#include "vm/aptos/chain.h"

#include "base/hex.h"
#include "vm/aptos/publish/metadata.h"
#include "vm/aptos/status.h"

#include <stdlib.h>

mg_fee_statement ap_fee_statement(mg_chain *chain) {
    const ap_run *run = &chain->run;
    if (!run->began)
        return (mg_fee_statement){0};
    const mv_meter *meter = mv_meter_of(chain->context.vm);
    uint64_t scale = ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR);
    return (mg_fee_statement){.total_charge_gas_units =
                                  divide_up(run->initial_balance - meter->balance, scale),
                              .execution_gas_units = divide_up(meter->execution, scale),
                              .io_gas_units = divide_up(meter->io, scale),
                              .storage_fee_octas = run->storage_fee,
                              .storage_fee_refund_octas = run->storage_refund};
}

/* By the function's own module: a failed publish has taken it from the VM again. */
static void explain_abort(mg_chain *chain, const mv_failure *failure, mg_bytes *name,
                          mg_bytes *text) {
    const mv_function *function = failure->function;
    if (failure->kind != MV_ABORTED || !function || !function->binary->name[0])
        return;
    ap_metadata metadata;
    if (!ap_read_metadata(function->module, &chain->run_pool, &metadata))
        mv_out_of_memory(chain->context.vm);
    if (!ap_explain_abort(&metadata, failure->code, name, text))
        *name = *text = (mg_bytes){0};
}

const char *ap_explain_failure(mg_chain *chain, const mv_failure *failure) {
    mg_bytes name = {0};
    mg_bytes text = {0};
    explain_abort(chain, failure, &name, &text);
    ap_write_failure(ap_fresh_scratch(chain), failure, chain->context.rules, name, text);
    return ap_copy_text(chain, &chain->scratch);
}

static mg_bytes encode_status(mg_chain *chain) {
    record_status status = {.kind = RECORD_SUCCESS};
    if (chain->run.failed)
        status = ap_failure_record(&chain->failure, chain->context.rules);
    status_write(ap_fresh_scratch(chain), &status);
    return ap_copy_buffer(chain, &chain->scratch);
}

/* --- The result --- */

typedef struct owned_result {
    mg_result shown;
    arena pool;
} owned_result;

typedef struct builder {
    mg_chain *chain;
    mg_result *result;
    arena *pool;
} builder;

void mg_result_free(mg_result *result) {
    if (!result)
        return;
    arena_free(&((owned_result *)result)->pool);
    free(result);
}

static void *take(const builder *to, size_t count, size_t item_size) {
    return mv_allocated(to->chain->context.vm, arena_array(to->pool, count, item_size));
}

static mg_bytes copy_bytes(const builder *to, mg_bytes bytes) {
    void *copy = arena_copy(to->pool, bytes.data, bytes.size);
    return (mg_bytes){mv_allocated(to->chain->context.vm, copy), bytes.size};
}

static const char *copy_text(const builder *to, const char *text) {
    return text && text[0] ? mv_allocated(to->chain->context.vm, arena_string(to->pool, text)) : "";
}

static void add_events(const builder *to) {
    const ap_change_set *changes = &to->chain->changes;
    mg_event *events = take(to, changes->event_count, sizeof *events);
    for (size_t i = 0; i < changes->event_count; i++) {
        const mg_event *event = &changes->events[i].shown;
        events[i] = (mg_event){.type = copy_text(to, event->type),
                               .type_tag = copy_bytes(to, event->type_tag),
                               .data = copy_bytes(to, event->data),
                               .key = copy_bytes(to, event->key),
                               .sequence_number = event->sequence_number};
    }
    to->result->events = events;
    to->result->event_count = changes->event_count;
}

/* A table's items lie side by side, and share one copy of each text. */
static mg_slot copy_names(const builder *to, const mg_slot *names, const mg_slot *last,
                          const mg_slot *last_copy) {
    if (last && last->name == names->name && last->key_type == names->key_type &&
        last->owner == names->owner)
        return (mg_slot){
            .name = last_copy->name, .key_type = last_copy->key_type, .owner = last_copy->owner};
    return (mg_slot){.name = copy_text(to, names->name),
                     .key_type = copy_text(to, names->key_type),
                     .owner = copy_text(to, names->owner)};
}

static void add_writes(const builder *to) {
    size_t count;
    ap_slot **slots = ap_changed_slots(to->chain, &count);
    mg_write *writes = take(to, count, sizeof *writes);
    for (size_t i = 0; i < count; i++) {
        const ap_slot *slot = slots[i];
        mg_write *write = &writes[i];
        size_t item_key_size = slot->names.item_key.size;
        write->key = copy_bytes(to, slot->key);
        write->slot = copy_names(to, &slot->names, i ? &slots[i - 1]->names : NULL,
                                 i ? &writes[i - 1].slot : NULL);
        write->slot.kind = slot->names.kind;
        write->slot.address = slot->names.address;
        write->slot.item_key =
            (mg_bytes){write->key.data + write->key.size - item_key_size, item_key_size};
        write->value = copy_bytes(to, slot->now.value);
        write->metadata = slot->now.metadata;
        ap_slot_change(slot, &write->kind);
    }
    to->result->writes = writes;
    to->result->write_count = count;
}

static void add_return_values(const builder *to) {
    const ap_run *run = &to->chain->run;
    mg_bytes *values = take(to, run->return_value_count, sizeof *values);
    for (size_t i = 0; i < run->return_value_count; i++)
        values[i] = copy_bytes(to, run->return_values[i]);
    to->result->return_values = values;
    to->result->return_value_count = run->return_value_count;
    to->result->return_json = copy_text(to, run->return_json);
}

static void add_failure(const builder *to) {
    mg_chain *chain = to->chain;
    const mv_failure *failure = &chain->failure;
    mg_result *result = to->result;
    result->status = mv_status_text(failure);
    result->status_code = failure->status;
    if (failure->kind == MV_ABORTED)
        result->abort_code = failure->code;
    else if (chain->run.max_gas_is_balance && failure->status == MG_STATUS_OUT_OF_GAS)
        result->detail = "the maximum gas was all that the payer's balance covers";
    else
        result->detail = copy_text(to, failure->error.message);
    if (!failure->function)
        return;
    const mv_binary *binary = failure->function->binary;
    buffer *name = ap_fresh_scratch(chain);
    address_write(name, &binary->address);
    buffer_format(name, "::%s", binary->name);
    result->failed_module = binary->name[0] ? copy_text(to, ap_copy_text(chain, name)) : "script";
    result->failed_function = failure->function->info.definition;
    result->failed_offset = failure->offset;
}

static void add_assumptions(const builder *to) {
    const ap_notes *notes = &to->chain->assumptions;
    const char **lines = take(to, notes->count, sizeof *lines);
    for (size_t i = 0; i < notes->count; i++)
        lines[i] = copy_text(to, notes->lines[i]);
    to->result->assumptions = lines;
    to->result->assumption_count = notes->count;
}

void ap_make_result(mg_chain *chain, mg_result **result) {
    const ap_run *run = &chain->run;
    owned_result *owned = mv_allocated(chain->context.vm, calloc(1, sizeof *owned));
    mg_result *shown = *result = &owned->shown;
    const builder to = {chain, shown, &owned->pool};
    *shown = (mg_result){.sender = run->transaction.sender,
                         .sequence_number = run->transaction.sequence_number,
                         .max_gas = run->transaction.max_gas,
                         .gas_unit_price = run->transaction.gas_unit_price,
                         .ledger_version = mg_state_describe(chain->state).ledger_version,
                         .success = !run->failed,
                         .discarded = run->discarded,
                         .vm_status = copy_text(&to, run->vm_status),
                         .status = "EXECUTED",
                         .status_code = MG_STATUS_EXECUTED,
                         .detail = copy_text(&to, run->detail),
                         .failed_module = "",
                         .gas_scaling_factor = ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR)};
    memcpy(shown->hash, run->envelope.digest.hash, sizeof shown->hash);
    add_assumptions(&to);
    if (run->failed)
        add_failure(&to);
    if (run->discarded)
        return;
    shown->execution_status = copy_bytes(&to, encode_status(chain));
    shown->gas_used = run->fee_statement.total_charge_gas_units;
    shown->fee_statement = run->fee_statement;
    shown->execution = run->execution;
    shown->io = run->io;
    if (run->failed && !run->is_user_transaction)
        return;
    add_events(&to);
    add_writes(&to);
    if (run->return_json)
        add_return_values(&to);
}

/* --- The commit --- */

static void add_history(mg_chain *chain, mg_commit *commit) {
    const ap_run *run = &chain->run;
    memcpy(commit->hash, run->envelope.digest.hash, sizeof commit->hash);
    commit->gas_used = run->fee_statement.total_charge_gas_units;

    mg_error error;
    size_t size;
    uint8_t *encoded = mg_transaction_encode(&run->transaction, &size, &error);
    if (!encoded)
        mv_refuse_error(chain->context.vm, &error);
    buffer_add(ap_fresh_scratch(chain), encoded, size);
    mg_free(encoded);
    commit->transaction = ap_copy_buffer(chain, &chain->scratch);

    commit->status = encode_status(chain);
    bcs_write_uleb(ap_fresh_scratch(chain), chain->changes.event_count);
    for (size_t i = 0; i < chain->changes.event_count; i++) {
        const mg_event *event = &chain->changes.events[i].shown;
        event_write(&chain->scratch, &(record_event){.key = event->key,
                                                     .sequence_number = event->sequence_number,
                                                     .type_tag = event->type_tag,
                                                     .data = event->data});
    }
    commit->events = ap_copy_buffer(chain, &chain->scratch);
}

static void add_write(mg_commit *commit, mg_state_write *writes, ap_slot *slot,
                      const mg_state_slot *content) {
    if (!slot->stored && !content->exists)
        return;
    mg_write_kind kind = !slot->stored     ? MG_WRITE_CREATE
                         : content->exists ? MG_WRITE_MODIFY
                                           : MG_WRITE_DELETE;
    writes[commit->write_count++] =
        (mg_state_write){slot->key, kind, content->value, content->metadata};
    slot->stored = content->exists;
}

/* Funding is a step of its own before the transaction, so that a session's history replays. */
void ap_commit(mg_chain *chain) {
    size_t count;
    ap_slot **changed = ap_changed_slots(chain, &count);
    mg_state_write *prepared = ap_take(chain, chain->changes.index.count, sizeof *prepared);
    mg_state_write *writes = ap_take(chain, count, sizeof *writes);
    mg_commit preparation = {.writes = prepared};
    mg_commit commit = {.writes = writes};
    for (ap_slot *slot = chain->changes.slots; slot; slot = slot->next)
        if (slot->prepared)
            add_write(&preparation, prepared, slot, &slot->base);
    for (size_t i = 0; i < count; i++)
        add_write(&commit, writes, changed[i], &changed[i]->now);
    if (chain->run.is_user_transaction && mg_state_describe(chain->state).keeps_history)
        add_history(chain, &commit);

    mg_error error;
    if ((preparation.write_count > 0 && !mg_state_commit(chain->state, &preparation, &error)) ||
        !mg_state_commit(chain->state, &commit, &error))
        mv_refuse_error(chain->context.vm, &error);
    ap_environment_committed(chain);
}
