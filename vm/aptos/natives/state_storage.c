/* 0x1::state_storage */
#include "vm/aptos/natives/support.h"

static void get_usage(mv_call *call) {
    AP_CHARGE(call, STATE_STORAGE_GET_USAGE_BASE);
    ap_assume(ap_context_of(call), "0x1::state_storage sees a state of 0 items and 0 bytes");
}

static const ap_native natives[] = {
    {"get_state_storage_usage_only_at_epoch_beginning", "-> {u64, u64}", get_usage},
    {0},
};

const ap_native_module ap_state_storage_module = {.natives = natives};
