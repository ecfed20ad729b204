/* 0x1::from_bcs and 0x1::util */
#include "vm/aptos/natives/support.h"

enum {
    MALFORMED = AP_INVALID_ARGUMENT(1)
};

static void from_bytes(mv_call *call) {
    const mv_type *type = mv_type_arg(call, 0);
    mv_need_layout(call->vm, type);
    mg_bytes bytes = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, UTIL_FROM_BYTES_BASE, UTIL_FROM_BYTES_PER_BYTE, bytes.size);
    void *value = mv_result(call, 0);
    if (!mv_deserialize(call->vm, type, bytes, MV_SIGNER_BARE, value) ||
        mv_count_delayed(call->vm, type, value) > 0)
        mv_abort(call->vm, MALFORMED);
    ap_charge(call, mv_deserialization_cost(call->vm, type, value));
}

static const ap_native natives[] = {
    {"from_bytes", "<1> [u8] -> T0", from_bytes},
    {0},
};

const ap_native_module ap_from_bcs_module = {.natives = natives};
