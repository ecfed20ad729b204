/* 0x1::signer */
#include "vm/aptos/natives/support.h"

static void borrow_address(mv_call *call) {
    AP_CHARGE(call, SIGNER_BORROW_ADDRESS_BASE);
    mv_signer *signer = mv_arg_value(call, 0);
    *(mv_ref *)mv_result(call, 0) = mv_plain_ref(call->vm, &signer->address);
}

static const ap_native natives[] = {
    {"borrow_address", "&signer -> &address", borrow_address},
    {0},
};

const ap_native_module ap_signer_module = {.natives = natives, .finishes_unpaid = true};
