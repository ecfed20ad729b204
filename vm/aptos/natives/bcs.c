/* 0x1::bcs */
#include "vm/aptos/natives/support.h"

enum {
    SERIALIZATION_FAILURE = 0x1C5
};

static void need_layout(mv_vm *vm, void *call) {
    mv_need_layout(vm, mv_type_arg(call, 0));
}

/* False where the chain fails to build the layout. */
static bool try_layout(mv_call *call) {
    return mv_attempt(call->vm, need_layout, call);
}

/* The chain serialises a copy of the value, so one that is too deep to copy fails first. */
static void copy_argument(mv_vm *vm, void *call) {
    mv_check_read(vm, mv_type_arg(call, 0), mv_arg_value(call, 0));
}

static void charge_traversal(mv_call *call) {
    ap_charge(call, mv_serialization_cost(call->vm, mv_arg_type(call, 0), mv_arg(call, 0)));
}

static bool serialize(mv_call *call, uint64_t max_delayed, mg_bytes *bytes) {
    const mv_type *type = mv_type_arg(call, 0);
    return mv_count_delayed(call->vm, type, mv_arg_value(call, 0)) <= max_delayed &&
           mv_serialize(call->vm, type, mv_arg_value(call, 0), MV_SIGNER_BARE, bytes);
}

NORETURN static void fail(mv_call *call, uint64_t price) {
    ap_charge(call, price);
    mv_abort(call->vm, SERIALIZATION_FAILURE);
}

static void to_bytes(mv_call *call) {
    if (ap_rules_of(call)->lazy_loading)
        need_layout(call->vm, call);
    else if (!try_layout(call))
        fail(call, AP_PRICE(call, BCS_TO_BYTES_FAILURE));
    charge_traversal(call);
    copy_argument(call->vm, call);
    mg_bytes bytes;
    if (!serialize(call, 0, &bytes))
        fail(call, AP_PRICE(call, BCS_TO_BYTES_FAILURE));
    AP_CHARGE_EACH(call, BCS_TO_BYTES_PER_BYTE_SERIALIZED, bytes.size);
    mv_return_bytes(call, 0, bytes);
}

static void serialized_size(mv_call *call) {
    AP_CHARGE(call, BCS_SERIALIZED_SIZE_BASE);
    charge_traversal(call);
    mg_bytes bytes;
    if (!mv_attempt(call->vm, copy_argument, call) || !try_layout(call) ||
        !serialize(call, MV_MAX_DELAYED_FIELDS, &bytes))
        fail(call, AP_PRICE(call, BCS_SERIALIZED_SIZE_FAILURE));
    AP_CHARGE_EACH(call, BCS_SERIALIZED_SIZE_PER_BYTE_SERIALIZED, bytes.size);
    mv_return_u64(call, 0, bytes.size);
}

/* Adds up the size, and stops at the first part that has none. The layout's limits bound it. */
static bool measure(const mv_call *call, const mv_type *type, uint64_t *size, uint64_t *nodes) {
    *nodes += 1 + (uint64_t)mv_is_delayed(call->vm, type); /* its layout has a wrapper node */
    if (mv_is_scalar(type->kind)) {
        *size += type->width;
        return true;
    }
    if (type->kind != MV_STRUCT || type->is_enum)
        return false;
    for (uint32_t i = 0; i < type->variants->count; i++)
        if (!measure(call, type->variants->members[i].type, size, nodes))
            return false;
    return true;
}

static void constant_serialized_size(mv_call *call) {
    AP_CHARGE(call, BCS_CONSTANT_SERIALIZED_SIZE_BASE);
    need_layout(call->vm, call);
    uint64_t size = 0;
    uint64_t nodes = 0;
    bool is_constant = measure(call, mv_type_arg(call, 0), &size, &nodes);
    AP_CHARGE_EACH(call, BCS_CONSTANT_SERIALIZED_SIZE_PER_TYPE_NODE, nodes);
    const mv_type *number;
    if (is_constant)
        *(uint64_t *)ap_make_some(call->vm, mv_result_type(call, 0), mv_result(call, 0), &number) =
            size;
}

static const ap_native natives[] = {
    {"to_bytes", "<1> &T0 -> [u8]", to_bytes},
    {"serialized_size", "<1> &T0 -> u64", serialized_size},
    {"constant_serialized_size", "<1> -> ?u64", constant_serialized_size},
    {0},
};

const ap_native_module ap_bcs_module = {.natives = natives, .finishes_unpaid = true};
