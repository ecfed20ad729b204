#include "serve/node/api/steps.h"

#include "base/digest.h"

static bool hash_changes(api_call *call, const mg_result *outcome, uint8_t hash[MG_HASH_SIZE]) {
    buffer message = {0};
    digest_sha3_256(text_bytes("APTOS::WriteSet"), hash);
    buffer_add(&message, hash, MG_HASH_SIZE);
    bool written =
        write_change_set(call, &message, outcome) && (!message.failed || call_out_of_memory(call));
    if (written)
        digest_sha3_256(buffer_bytes(&message), hash);
    buffer_free(&message);
    return written;
}

static bool hash_step(api_call *call, const step *shown, step_hashes *hashes) {
    const mg_result *outcome = &shown->outcome;
    mg_record_event *events = arena_new(&call->pool, mg_record_event, outcome->event_count);
    if (!events)
        return call_out_of_memory(call);
    for (size_t i = 0; i < outcome->event_count; i++) {
        const mg_event *event = &outcome->events[i];
        events[i] =
            (mg_record_event){event->key, event->sequence_number, event->type_tag, event->data};
    }
    if (!hash_changes(call, outcome, hashes->changes))
        return false;
    ledger_accumulator_hash(call->ledger, shown->version, hashes->ledger);
    return mg_events_hash(events, outcome->event_count, hashes->events, &call->error) ||
           call_fail(call);
}

bool recover_vm_status(api_call *call, step *shown) {
    if (*shown->outcome.vm_status)
        return true;
    mg_result *result = node_rerun(call->node, shown, NULL, NULL);
    const char *words = result ? api_vm_status(result, &call->pool) : "Execution failed";
    shown->outcome.vm_status = words ? arena_string(&call->pool, words) : NULL;
    mg_result_free(result);
    return shown->outcome.vm_status || call_out_of_memory(call);
}

bool put_step(api_call *call, uint64_t version) {
    step shown;
    step_hashes hashes;
    return call_step(call, version, &shown) && hash_step(call, &shown, &hashes) &&
           recover_vm_status(call, &shown) &&
           (call->wants_bcs ? put_step_bcs : put_step_json)(call, &shown, &hashes);
}

void begin_list(api_call *call, const char *name, size_t count) {
    if (call->wants_bcs)
        bcs_write_uleb(call->out, count);
    else
        put_literal(call, name, "[");
}

bool end_list(api_call *call) {
    return call->wants_bcs || put_end(call, ']');
}

bool put_range(api_call *call, const char *name, uint64_t start, size_t count) {
    begin_list(call, name, count);
    for (size_t i = 0; i < count; i++)
        if (!put_step(call, start + i))
            return false;
    return end_list(call);
}

span cut_span(span whole, size_t limit, bool from_start) {
    if (whole.end <= whole.first)
        return (span){0};
    if (whole.end - whole.first <= limit)
        return whole;
    return from_start ? (span){whole.first, whole.first + limit}
                      : (span){whole.end - limit, whole.end};
}

bool read_page(api_call *call, const postings *list, span *page) {
    uint64_t start = 0;
    size_t limit = DEFAULT_PAGE_SIZE;
    if (!query_number(call, "start", &start) || !query_limit(call, MAX_PAGE_SIZE, &limit))
        return false;
    *page = cut_span((span){postings_below(list, start), list->count}, limit,
                     request_parameter(call->request, "start") != NULL);
    return true;
}
