/* 0x1::mem */
#include "vm/aptos/natives/support.h"

enum {
    NOT_ENABLED = AP_UNAVAILABLE(1)
};

static void swap(mv_call *call) {
    if (!ap_feature_on(ap_rules_of(call), AP_FEATURE_NATIVE_MEMORY_OPERATIONS))
        mv_abort(call->vm, NOT_ENABLED);
    AP_CHARGE(call, MEM_SWAP_BASE);
    const mv_type *type = mv_type_arg(call, 0);
    mv_swap(type, mv_arg_value(call, 0), mv_arg_value(call, 1));
    /* The price is flat, so the values are not measured: either side may have grown. */
    mv_mark_written(call->vm, mv_arg_ref(call, 0), !type->is_uniform);
    mv_mark_written(call->vm, mv_arg_ref(call, 1), !type->is_uniform);
}

static const ap_native natives[] = {
    {"swap", "<1> &mut T0, &mut T0 ->", swap},
    {0},
};

const ap_native_module ap_mem_module = {.natives = natives, .finishes_unpaid = true};
