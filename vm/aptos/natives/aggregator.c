/* 0x1::aggregator and 0x1::aggregator_factory. The value is a table item that Move code never
 * loads: the chain keeps a delta until it is read, and writes a delta free of charge. */
#include "vm/aptos/natives/support.h"

enum {
    TOO_LARGE = AP_OUT_OF_RANGE(1),
    TOO_SMALL = AP_OUT_OF_RANGE(2),
};

typedef struct aggregator_id {
    mg_address handle;
    mg_address key;
} aggregator_id;

/* The Move struct. */
typedef struct aggregator_value {
    aggregator_id id;
    mv_u128 limit;
} aggregator_value;

#define AGGREGATOR "{address, address, u128}"

typedef struct ap_aggregator {
    aggregator_id id;
    mv_u128 value;
    ap_aggregator_change change;
    bool is_new;
    UT_hash_handle hh;
} ap_aggregator;

static ap_aggregator *find(const mv_call *call, const aggregator_id *id) {
    const ap_natives *state = ap_state(call);
    ap_aggregator *aggregator;
    HASH_FIND(hh, state->aggregators, id, sizeof *id, aggregator);
    return aggregator;
}

static ap_aggregator *track(const mv_call *call, const aggregator_id *id) {
    ap_natives *state = ap_state(call);
    ap_aggregator *aggregator = ap_keep(call, sizeof *aggregator);
    aggregator->id = *id;
    HASH_ADD(hh, state->aggregators, id, sizeof *id, aggregator);
    if (!TABLE_ADDED(aggregator))
        mv_out_of_memory(call->vm);
    state->live_aggregator_count++;
    return aggregator;
}

static ap_aggregator *open_aggregator(const mv_call *call) {
    const aggregator_id *id = mv_arg_value(call, 0);
    ap_aggregator *aggregator = find(call, id);
    if (aggregator)
        return aggregator;
    mg_bytes key = {id->key.bytes, MG_ADDRESS_SIZE};
    mg_bytes stored = ap_read_item(ap_context_of(call), &id->handle, key, false).data;
    if (stored.size != sizeof(mv_u128))
        mv_fail_with(call->vm, MG_STATUS_VM_EXTENSION_ERROR,
                     "the state lacks an aggregator's value");
    aggregator = track(call, id);
    aggregator->change = AP_AGGREGATOR_DELTA;
    memcpy(&aggregator->value, stored.data, stored.size);
    return aggregator;
}

/* These aborts bypass the step at which older gas versions take a native's cost. */
NORETURN static void abort_unpaid(mv_call *call, const ap_aggregator *aggregator, uint64_t code) {
    if (aggregator->change == AP_AGGREGATOR_DELTA)
        ap_assume(ap_context_of(call),
                  "an aggregator that passes its bounds aborts at that call: the chain may notice "
                  "only when it reads or commits the value, and charge until then");
    mv_forgive(call);
    mv_abort(call->vm, code);
}

static void add(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_ADD_BASE);
    ap_aggregator *aggregator = open_aggregator(call);
    mv_u128 limit = ((const aggregator_value *)mv_arg_value(call, 0))->limit;
    mv_u128 amount = *(const mv_u128 *)mv_arg(call, 1);
    if (aggregator->value > limit || amount > limit - aggregator->value)
        abort_unpaid(call, aggregator, TOO_LARGE);
    aggregator->value += amount;
}

static void sub(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_SUB_BASE);
    ap_aggregator *aggregator = open_aggregator(call);
    mv_u128 amount = *(const mv_u128 *)mv_arg(call, 1);
    if (amount > aggregator->value)
        abort_unpaid(call, aggregator, TOO_SMALL);
    aggregator->value -= amount;
}

static void read_value(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_READ_BASE);
    ap_aggregator *aggregator = open_aggregator(call);
    aggregator->change = AP_AGGREGATOR_WRITE;
    *(mv_u128 *)mv_result(call, 0) = aggregator->value;
}

static void destroy(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_DESTROY_BASE);
    const aggregator_id *id = mv_arg_value(call, 0);
    ap_aggregator *aggregator = find(call, id);
    if (!aggregator)
        aggregator = track(call, id);
    aggregator->change = AP_AGGREGATOR_DELETE;
    ap_state(call)->live_aggregator_count--;
}

static void new_aggregator(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_FACTORY_NEW_AGGREGATOR_BASE);
    aggregator_value *made = mv_result(call, 0);
    made->id.handle = *ap_arg_address(call, 0);
    made->limit = *(const mv_u128 *)mv_arg(call, 1);
    made->id.key = ap_numbered_address(call, ap_state(call)->live_aggregator_count);

    /* The count falls when one is destroyed, so a key can come up twice. */
    ap_aggregator *aggregator = find(call, &made->id);
    if (!aggregator)
        aggregator = track(call, &made->id);
    else if (aggregator->change == AP_AGGREGATOR_DELETE)
        ap_state(call)->live_aggregator_count++;
    aggregator->value = 0;
    aggregator->change = AP_AGGREGATOR_WRITE;
    aggregator->is_new = true;
}

void ap_finish_aggregators(ap_context *context) {
    for (const ap_aggregator *at = context->natives->aggregators; at; at = at->hh.next)
        if (!at->is_new || at->change != AP_AGGREGATOR_DELETE)
            ap_write_aggregator(context, &at->id.handle, &at->id.key, at->change, at->value);
}

void ap_free_aggregators(ap_natives *state) {
    HASH_CLEAR(hh, state->aggregators);
}

static const ap_native natives[] = {
    {"add", "&mut " AGGREGATOR ", u128 ->", add},
    {"sub", "&mut " AGGREGATOR ", u128 ->", sub},
    {"read", "&" AGGREGATOR " -> u128", read_value},
    {"destroy", AGGREGATOR " ->", destroy},
    {0},
};

static const ap_native factory_natives[] = {
    {"new_aggregator", "&mut {{address}}, u128 -> " AGGREGATOR, new_aggregator},
    {0},
};

const ap_native_module ap_aggregator_module = {.natives = natives};
const ap_native_module ap_aggregator_factory_module = {.natives = factory_natives};
