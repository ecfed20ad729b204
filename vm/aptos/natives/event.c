/* 0x1::event */
#include "vm/aptos/natives/support.h"
#include "vm/move/tag.h"

enum {
    CANNOT_CREATE_EVENT = 1,
    KEY_SIZE = sizeof(uint64_t) + MG_ADDRESS_SIZE,
};

/* Charges for the message, and returns its type's tag. */
static mg_bytes pay(mv_call *call, const void *message) {
    const mv_type *type = mv_type_arg(call, 0);
    uint64_t rate = AP_PRICE(call, EVENT_WRITE_TO_EVENT_STORE_PER_ABSTRACT_MEMORY_UNIT);
    mv_tally_closure_sizes(call->vm, type, message, rate);
    ap_charge(call, gas_linear(AP_PRICE(call, EVENT_WRITE_TO_EVENT_STORE_BASE), rate,
                               mv_abstract_size(call->vm, type, message)));
    return mv_type_tag(call->vm, type);
}

static void emit(mv_call *call, const void *message, mg_bytes tag, ap_event *event) {
    event->type = mv_type_arg(call, 0);
    mv_need_layout(call->vm, event->type);
    mv_check_delayed_count(call->vm, event->type, message);
    if (!mv_serialize(call->vm, event->type, message, MV_SIGNER_TAGGED, &event->data))
        ap_broken_invariant(call);
    if (event->has_handle && event->key.size != KEY_SIZE)
        mv_fail(call->vm, MG_STATUS_EVENT_KEY_MISMATCH);
    if (event->type->depth > TAG_CHAIN_NESTING && !tag_is_serializable(tag))
        mv_abort(call->vm, CANNOT_CREATE_EVENT);
    ap_emit(ap_context_of(call), event);
}

static void write_to_event_store(mv_call *call) {
    const void *message = mv_arg(call, 2);
    ap_event event = {
        .has_handle = true,
        .key = mv_arg_bytes(call, 0),
        .sequence_number = mv_arg_u64(call, 1),
    };
    emit(call, message, pay(call, message), &event);
}

static void write_module_event_to_store(mv_call *call) {
    const void *message = mv_arg(call, 0);
    mg_bytes tag = pay(call, message);
    const mv_type *type = mv_type_arg(call, 0);
    const mv_function *emitter = mv_caller(call->vm, 1); /* the one that called event::emit */
    if (!emitter || emitter->module->is_script)
        ap_broken_invariant(call);
    if (type->kind != MV_STRUCT || type->binary != emitter->binary)
        mv_fail(call->vm, MG_STATUS_INTERNAL_TYPE_ERROR);
    emit(call, message, tag, &(ap_event){0});
}

/* Returns this stage's events of the type; `key` is empty for module events. */
static void return_events(mv_call *call, mg_bytes key) {
    const mv_type *type = mv_type_arg(call, 0);
    mv_need_layout(call->vm, type);
    const ap_event *event;
    for (size_t i = 0; (event = ap_event_at(ap_context_of(call), i)) != NULL; i++) {
        bool same_stream = event->has_handle ? bytes_equal(event->key, key) : key.size == 0;
        if (!same_stream || event->type != type)
            continue;
        void *item = mv_extend(call->vm, type, mv_result(call, 0), 1);
        if (!mv_deserialize(call->vm, type, event->data, MV_SIGNER_TAGGED, item))
            ap_broken_invariant(call);
    }
}

static void emitted_events(mv_call *call) {
    return_events(call, (mg_bytes){0});
}

static void emitted_events_by_handle(mv_call *call) {
    /* A GUID lies in memory just as BCS spells it. */
    const void *guid = mv_member_at(ap_arg_value_type(call, 0)->variants, mv_arg_value(call, 0), 1);
    return_events(call, (mg_bytes){guid, KEY_SIZE});
}

static const ap_native natives[] = {
    {"write_to_event_store", "<1> [u8], u64, T0 ->", write_to_event_store},
    {"write_module_event_to_store", "<1> T0 ->", write_module_event_to_store},
    {0},
};

static const ap_native test_natives[] = {
    {"emitted_events", "<1> -> [T0]", emitted_events},
    {"emitted_events_by_handle", "<1> &{u64, {{u64, address}}} -> [T0]", emitted_events_by_handle},
    {0},
};

const ap_native_module ap_event_module = {.natives = natives, .test_natives = test_natives};
