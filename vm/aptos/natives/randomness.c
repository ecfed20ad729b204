/* 0x1::randomness. The seed is in the state; the natives only count and guard its uses. */
#include "vm/aptos/natives/support.h"

enum {
    BIASABLE = 1
};

static bool may_use_randomness(const mv_call *call) {
    return ap_context_of(call)->unbiasable || ap_context_of(call)->testing;
}

static void fetch_and_increment_txn_counter(mv_call *call) {
    AP_CHARGE(call, RANDOMNESS_FETCH_AND_INC_COUNTER);
    if (!may_use_randomness(call))
        mv_abort(call->vm, BIASABLE);
    uint64_t count = ap_state(call)->randomness_count++;
    mv_return_bytes(call, 0, (mg_bytes){(const uint8_t *)&count, sizeof count});
}

static void is_unbiasable(mv_call *call) {
    mv_return_u64(call, 0, may_use_randomness(call));
}

static const ap_native natives[] = {
    {"fetch_and_increment_txn_counter", "-> [u8]", fetch_and_increment_txn_counter},
    {"is_unbiasable", "-> bool", is_unbiasable},
    {0},
};

const ap_native_module ap_randomness_module = {
    .natives = natives,
    .refusal = "it is not part of randomness as released; devnet once had a draft",
};
