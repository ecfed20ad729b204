/* 0x1::dispatchable_fungible_asset. The VM checks the other types against the target's. */
#include "vm/aptos/natives/function_info.h"

static void dispatch(mv_call *call) {
    ap_dispatch(call, AP_PRICE(call, DISPATCHABLE_FUNGIBLE_ASSET_DISPATCH_BASE),
                ap_rules_of(call)->account_abstraction);
}

static const ap_native natives[] = {
    {"dispatchable_withdraw", "<1> _, _, _, " AP_FUNCTION_INFO " -> _", dispatch},
    {"dispatchable_deposit", "<1> _, _, _, " AP_FUNCTION_INFO " ->", dispatch},
    {"dispatchable_derived_balance", "<1> _, " AP_FUNCTION_INFO " -> _", dispatch},
    {"dispatchable_derived_supply", "<1> _, " AP_FUNCTION_INFO " -> _", dispatch},
    {0},
};

const ap_native_module ap_dispatchable_fungible_asset_module = {.natives = natives};
