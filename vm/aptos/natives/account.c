/* 0x1::create_signer; older frameworks declare the same in 0x1::account and 0x1::genesis. */
#include "vm/aptos/natives/support.h"

enum {
    NOT_AN_ADDRESS = 2
};

static void create_signer(mv_call *call) {
    AP_CHARGE(call, ACCOUNT_CREATE_SIGNER_BASE);
    ((mv_signer *)mv_result(call, 0))->address = *ap_arg_address(call, 0);
}

static void create_address(mv_call *call) {
    AP_CHARGE(call, ACCOUNT_CREATE_ADDRESS_BASE);
    mg_bytes bytes = mv_arg_bytes(call, 0);
    if (bytes.size != MG_ADDRESS_SIZE)
        mv_abort(call->vm, NOT_AN_ADDRESS);
    memcpy(mv_result(call, 0), bytes.data, MG_ADDRESS_SIZE);
}

static const ap_native natives[] = {
    {"create_signer", "address -> signer", create_signer},
    {"create_address", "[u8] -> address", create_address},
    {0},
};

const ap_native_module ap_account_module = {.natives = natives};
