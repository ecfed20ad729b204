/* 0x1::account_abstraction */
#include "vm/aptos/natives/function_info.h"

static void authenticate(mv_call *call) {
    ap_dispatch(call, AP_PRICE(call, DISPATCHABLE_AUTHENTICATE_DISPATCH_BASE), true);
}

static const ap_native natives[] = {
    {"dispatchable_authenticate", "signer, _, " AP_FUNCTION_INFO " -> signer", authenticate},
    {0},
};

const ap_native_module ap_account_abstraction_module = {.natives = natives};
