/* 0x1::cmp */
#include "vm/aptos/natives/support.h"

static void compare(mv_call *call) {
    const mv_type *reference = mv_arg_type(call, 0);
    const void *left = mv_arg(call, 0);
    const void *right = mv_arg(call, 1);
    uint64_t size =
        mv_compared_size(call->vm, reference, left) + mv_compared_size(call->vm, reference, right);
    uint64_t rate = AP_PRICE(call, CMP_COMPARE_PER_ABS_VAL_UNIT);
    mv_tally_closure_sizes(call->vm, reference, left, rate);
    mv_tally_closure_sizes(call->vm, reference, right, rate);
    AP_CHARGE_LINEAR(call, CMP_COMPARE_BASE, CMP_COMPARE_PER_ABS_VAL_UNIT, size);
    int order = mv_compare(call->vm, reference, left, right);
    mv_return_u64(call, 0, (uint64_t)(order >= 0) + (order > 0)); /* Less, Equal, Greater */
}

static const ap_native natives[] = {
    {"compare", "<1> &T0, &T0 -> ({} {} {})", compare},
    {0},
};

const ap_native_module ap_cmp_module = {.natives = natives, .finishes_unpaid = true};
