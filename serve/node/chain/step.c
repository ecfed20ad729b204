#include "serve/node/chain/step.h"

void step_take_terms(step *self, const mg_transaction *transaction) {
    self->outcome.sender = transaction->sender;
    self->is_orderless = transaction->is_orderless;
    self->replay_protector = self->is_orderless ? transaction->nonce : transaction->sequence_number;
}

/* Texts are written with their terminators, so that they are read in place. */
static void write_text(buffer *out, const char *text) {
    text = text ? text : "";
    bcs_write_bytes(out, (mg_bytes){(const uint8_t *)text, strlen(text) + 1});
}

static const char *read_text(bcs_reader *in) {
    mg_bytes text = bcs_read_bytes(in);
    return text.size > 0 ? (const char *)text.data : "";
}

static void write_slot(buffer *out, const mg_write *write) {
    buffer_byte(out, (uint8_t)write->kind);
    buffer_byte(out, write->metadata.present);
    bcs_write_uleb(out, write->metadata.slot_deposit);
    bcs_write_uleb(out, write->metadata.bytes_deposit);
    bcs_write_uleb(out, write->metadata.creation_time_us);
    bcs_write_bytes(out, write->value);
}

static void read_slot(bcs_reader *in, mg_write *write) {
    write->kind = (mg_write_kind)bcs_read_u8(in);
    write->metadata.present = bcs_read_bool(in);
    write->metadata.slot_deposit = bcs_read_uleb(in, UINT64_MAX);
    write->metadata.bytes_deposit = bcs_read_uleb(in, UINT64_MAX);
    write->metadata.creation_time_us = bcs_read_uleb(in, UINT64_MAX);
    write->value = bcs_read_bytes(in);
}

mg_state_slot step_read_slot(mg_bytes bytes) {
    bcs_reader in = bcs_open(bytes);
    mg_write write;
    read_slot(&in, &write);
    if (write.kind == MG_WRITE_DELETE)
        return (mg_state_slot){0};
    return (mg_state_slot){.exists = true, .value = write.value, .metadata = write.metadata};
}

void step_write(buffer *out, const step *self, size_t (*slot_offsets)[2]) {
    const mg_result *outcome = &self->outcome;
    buffer_byte(out, (uint8_t)self->kind);
    bcs_write_u64(out, self->time);
    bcs_write_bytes(out, self->transaction);
    buffer_byte(out, self->is_orderless);
    bcs_write_u64(out, self->replay_protector);
    write_text(out, self->label);
    buffer_add(out, outcome->hash, MG_HASH_SIZE);
    bcs_write_address(out, &outcome->sender);
    buffer_byte(out, outcome->success);
    write_text(out, outcome->vm_status);
    bcs_write_bytes(out, outcome->execution_status);
    bcs_write_u64(out, outcome->gas_used);

    bcs_write_uleb(out, outcome->event_count);
    for (size_t i = 0; i < outcome->event_count; i++) {
        const mg_event *event = &outcome->events[i];
        bcs_write_bytes(out, event->key);
        bcs_write_uleb(out, event->sequence_number);
        bcs_write_bytes(out, event->type_tag);
        bcs_write_bytes(out, event->data);
    }
    bcs_write_uleb(out, outcome->write_count);
    for (size_t i = 0; i < outcome->write_count; i++) {
        const mg_write *write = &outcome->writes[i];
        /* Any other key says what type its value has. */
        bool is_item = write->slot.kind == MG_SLOT_TABLE_ITEM;
        bcs_write_bytes(out, write->key);
        buffer_byte(out, (uint8_t)write->slot.kind);
        write_text(out, is_item ? write->slot.name : "");
        write_text(out, is_item ? write->slot.key_type : "");
        slot_offsets[i][0] = out->size;
        write_slot(out, write);
        slot_offsets[i][1] = out->size;
    }
}

static bool read_events(bcs_reader *in, arena *pool, mg_result *outcome) {
    outcome->event_count = bcs_read_count(in);
    mg_event *events = arena_new(pool, mg_event, outcome->event_count);
    for (size_t i = 0; events && i < outcome->event_count; i++) {
        events[i].key = bcs_read_bytes(in);
        events[i].sequence_number = bcs_read_uleb(in, UINT64_MAX);
        events[i].type_tag = bcs_read_bytes(in);
        events[i].data = bcs_read_bytes(in);
    }
    outcome->events = events;
    return events != NULL;
}

static bool read_writes(bcs_reader *in, arena *pool, mg_result *outcome) {
    outcome->write_count = bcs_read_count(in);
    mg_write *writes = arena_new(pool, mg_write, outcome->write_count);
    for (size_t i = 0; writes && i < outcome->write_count; i++) {
        writes[i].key = bcs_read_bytes(in);
        writes[i].slot.kind = (mg_slot_kind)bcs_read_u8(in);
        writes[i].slot.name = read_text(in);
        writes[i].slot.key_type = read_text(in);
        read_slot(in, &writes[i]);
    }
    outcome->writes = writes;
    return writes != NULL;
}

bool step_read(mg_bytes bytes, arena *pool, step *self, mg_error *error) {
    bcs_reader in = bcs_open(bytes);
    *self = (step){.kind = (step_kind)bcs_read_u8(&in)};
    mg_result *outcome = &self->outcome;
    self->time = bcs_read_u64(&in);
    self->transaction = bcs_read_bytes(&in);
    self->is_orderless = bcs_read_bool(&in);
    self->replay_protector = bcs_read_u64(&in);
    self->label = read_text(&in);
    memcpy(outcome->hash, bcs_read_address(&in).bytes, MG_HASH_SIZE);
    outcome->sender = bcs_read_address(&in);
    outcome->success = bcs_read_bool(&in);
    outcome->vm_status = read_text(&in);
    outcome->execution_status = bcs_read_bytes(&in);
    outcome->gas_used = bcs_read_u64(&in);
    if (!read_events(&in, pool, outcome) || !read_writes(&in, pool, outcome))
        return error_memory(error);
    return bcs_finish(&in, error);
}

void step_write_event(buffer *out, const mg_event *event) {
    bool is_module_event = event->key.size == 0;
    buffer_byte(out, is_module_event);
    buffer_add(out, event->key.data, event->key.size);
    if (!is_module_event)
        bcs_write_u64(out, event->sequence_number);
    buffer_add(out, event->type_tag.data, event->type_tag.size);
    bcs_write_bytes(out, event->data);
}

void step_write_events(buffer *out, const step *self) {
    bcs_write_uleb(out, self->outcome.event_count);
    for (size_t i = 0; i < self->outcome.event_count; i++)
        step_write_event(out, &self->outcome.events[i]);
}

bool step_to_commit(const step *self, bool with_record, arena *pool, mg_commit *commit,
                    mg_error *error) {
    const mg_result *outcome = &self->outcome;
    mg_state_write *writes = arena_new(pool, mg_state_write, outcome->write_count);
    if (!writes)
        return error_memory(error);
    for (size_t i = 0; i < outcome->write_count; i++) {
        const mg_write *write = &outcome->writes[i];
        writes[i] = (mg_state_write){write->key, write->kind, write->value, write->metadata};
    }
    *commit = (mg_commit){.writes = writes, .write_count = outcome->write_count};
    if (!with_record)
        return true;
    commit->transaction = self->transaction;
    memcpy(commit->hash, outcome->hash, MG_HASH_SIZE);
    commit->gas_used = outcome->gas_used;
    commit->status = outcome->execution_status;
    buffer events = {0};
    step_write_events(&events, self);
    if (!events.failed)
        commit->events = (mg_bytes){arena_copy(pool, events.data, events.size), events.size};
    buffer_free(&events);
    return commit->events.data || error_memory(error);
}

bool step_from_commit(const mg_commit *commit, arena *pool, step *self, mg_error *error) {
    static const uint8_t success = STATUS_SUCCESS;
    mg_write *writes = arena_new(pool, mg_write, commit->write_count);
    if (!writes)
        return error_memory(error);
    for (size_t i = 0; i < commit->write_count; i++) {
        const mg_state_write *write = &commit->writes[i];
        writes[i] = (mg_write){.key = write->key,
                               .kind = write->kind,
                               .value = write->value,
                               .metadata = write->metadata};
    }
    mg_bytes status = commit->status.size ? commit->status : (mg_bytes){&success, 1};
    bool succeeded = status.data[0] == success;
    *self = (step){.kind = commit->transaction.size ? STEP_USER : STEP_OTHER,
                   .transaction = commit->transaction,
                   .outcome = {.success = succeeded,
                               .vm_status = succeeded ? "Executed successfully" : "",
                               .execution_status = status,
                               .gas_used = commit->gas_used,
                               .writes = writes,
                               .write_count = commit->write_count}};
    memcpy(self->outcome.hash, commit->hash, MG_HASH_SIZE);
    return true;
}
