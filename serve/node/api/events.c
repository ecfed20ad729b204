/* The API's routes for the events of a handle. */
#include "serve/node/api/accounts.h"
#include "serve/node/api/routes.h"
#include "serve/node/api/steps.h"
#include "serve/node/chain/keys.h"

static bool put_event(api_call *call, uint64_t version, const mg_event *event) {
    if (call->wants_bcs) {
        bcs_write_u64(call->out, version);
        step_write_event(call->out, event);
        return true;
    }
    mg_inspector *inspector = call_inspector(call);
    if (!inspector)
        return false;
    const mg_type *type = mg_inspect_tag(inspector, event->type_tag, &call->error);
    if (!type)
        return call_fail(call);
    bcs_reader key = bcs_open(event->key);
    put_literal(call, NULL, "{");
    put_u64(call, "version", version);
    put_literal(call, "guid", "{");
    put_u64(call, "creation_number", bcs_read_u64(&key));
    mg_address account = bcs_read_address(&key);
    put_address(call, "account_address", &account);
    put_end(call, '}');
    put_u64(call, "sequence_number", event->sequence_number);
    put_value(call, "type", json_text(type->node_name));
    return put_owned(call, "data", mg_inspect_value(inspector, type, event->data, &call->error)) &&
           put_end(call, '}');
}

/* `key` is the handle's creation number and account. */
static bool put_events(api_call *call, mg_bytes key) {
    const postings *emitted = index_postings(call->history->events, key);
    span page;
    if (!read_page(call, emitted, &page))
        return false;
    begin_list(call, NULL, page.end - page.first);
    step found = {0};
    for (size_t i = page.first; i < page.end; i++) {
        const posting *wanted = &emitted->items[i];
        if (found.version != wanted->version && !call_step(call, wanted->version, &found))
            return false;
        for (size_t j = 0; j < found.outcome.event_count; j++) {
            const mg_event *event = &found.outcome.events[j];
            if (bytes_equal(event->key, key) && event->sequence_number == wanted->value &&
                !put_event(call, wanted->version, event))
                return false;
        }
    }
    return end_list(call);
}

static bool get_by_creation_number(api_call *call) {
    mg_address account;
    uint64_t number;
    if (!read_address(call, "address", call->values[0], &account) ||
        !read_number(call, "creation_number", call->values[1], &number))
        return false;
    buffer key = {0};
    bcs_write_u64(&key, number);
    bcs_write_address(&key, &account);
    mg_bytes kept = keep_buffer(&call->pool, &key);
    return kept.data ? put_events(call, kept) : call_out_of_memory(call);
}

/* Sets `*field` to NULL if the resource has none of that name. */
static bool find_field(api_call *call, const mg_type *type, mg_bytes resource, const char *name,
                       const mg_type **field, mg_bytes *value) {
    bcs_reader in = bcs_open(resource);
    size_t index = type->kind == MG_TYPE_ENUM ? bcs_read_uleb(&in, type->variant_count - 1) : 0;
    const mg_type_variant *variant = &type->variants[index];
    *field = NULL;
    for (size_t i = 0; i < variant->field_count && !*field; i++) {
        size_t size;
        mg_bytes rest = {resource.data + in.offset, bcs_left(&in)};
        if (!mg_inspect_size(call_inspector(call), variant->fields[i].type, rest, &size,
                             &call->error))
            return call_fail(call);
        *value = bcs_read_raw(&in, size);
        if (strcmp(variant->fields[i].name, name) == 0)
            *field = variant->fields[i].type;
    }
    return true;
}

static bool get_by_handle(api_call *call) {
    static const char handle_type[] = "0x1::event::EventHandle<";
    const char *name = call->values[2];
    mg_address account;
    const mg_type *type;
    const mg_type *field;
    mg_bytes resource;
    mg_bytes handle;
    if (!read_address(call, "address", call->values[0], &account) ||
        !read_identifier(call, "field_name", name) ||
        !find_named_resource(call, &type, &resource) ||
        !find_field(call, type, resource, name, &field, &handle))
        return false;
    if (!field)
        return call_refuse(call, HTTP_NOT_FOUND, "struct_field_not_found",
                           "Struct Field not found by Address(%s), Struct tag(%.1000s), "
                           "Field name(%.300s) and Ledger version(%" PRIu64 ")",
                           short_address(call, &account), type->node_name, name, call->version);
    if (strncmp(field->name, handle_type, strlen(handle_type)) != 0)
        return call_invalid(
            call, "Deserialization error, field(%s) type is not a EventHandle struct", name);
    /* A handle is its counter, and then its key. */
    return put_events(call,
                      (mg_bytes){handle.data + sizeof(uint64_t), handle.size - sizeof(uint64_t)});
}

const route event_routes[] = {
    {"GET", "/v1/accounts/*/events/*", get_by_creation_number},
    {"GET", "/v1/accounts/*/events/*/*", get_by_handle},
    {0},
};
