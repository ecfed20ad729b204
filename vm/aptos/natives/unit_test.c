/* 0x1::unit_test */
#include "vm/aptos/natives/support.h"

static void create_signers(mv_call *call) {
    uint64_t count = mv_arg_u64(call, 0);
    const mv_type *type = mv_result_type(call, 0)->element;
    for (uint64_t i = 0; i < count; i++) {
        mv_signer *signer = mv_extend(call->vm, type, mv_result(call, 0), 1);
        memcpy(signer->address.bytes, &i, sizeof i);
    }
}

static const ap_native test_natives[] = {
    {"create_signers_for_testing", "u64 -> [signer]", create_signers},
    {0},
};

const ap_native_module ap_unit_test_module = {.test_natives = test_natives};
