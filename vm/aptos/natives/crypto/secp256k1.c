/* 0x1::secp256k1 */
#include "vm/aptos/natives/support.h"

#include <secp256k1_preallocated.h>
#include <secp256k1_recovery.h>

enum {
    MALFORMED = AP_INVALID_ARGUMENT(1),
    MESSAGE_SIZE = 32,
    SIGNATURE_SIZE = 64,
    KEY_SIZE = 64,
    MAX_RECOVERY_ID = 3,
};

/* In our own memory, because the library ends the process when its malloc fails. */
static const secp256k1_context *library(const mv_call *call) {
    ap_natives *state = ap_state(call);
    if (!state->secp256k1) {
        void *memory = ap_keep(call, secp256k1_context_preallocated_size(SECP256K1_CONTEXT_VERIFY));
        state->secp256k1 = secp256k1_context_preallocated_create(memory, SECP256K1_CONTEXT_VERIFY);
    }
    return state->secp256k1;
}

static void ecdsa_recover(mv_call *call) {
    mg_bytes message = mv_arg_bytes(call, 0);
    int recovery_id = (int)mv_arg_u64(call, 1);
    mg_bytes compact = mv_arg_bytes(call, 2);
    AP_CHARGE(call, SECP256K1_BASE);
    const secp256k1_context *context = library(call);
    secp256k1_ecdsa_recoverable_signature signature;
    if (message.size != MESSAGE_SIZE || recovery_id > MAX_RECOVERY_ID ||
        compact.size != SIGNATURE_SIZE ||
        !secp256k1_ecdsa_recoverable_signature_parse_compact(context, &signature, compact.data,
                                                             recovery_id))
        mv_abort(call->vm, MALFORMED);
    AP_CHARGE(call, SECP256K1_ECDSA_RECOVER);
    secp256k1_pubkey key;
    if (!secp256k1_ecdsa_recover(context, &key, &signature, message.data))
        return;
    uint8_t tagged[1 + KEY_SIZE];
    size_t size = sizeof tagged;
    secp256k1_ec_pubkey_serialize(context, tagged, &size, &key, SECP256K1_EC_UNCOMPRESSED);
    mv_return_bytes(call, 0, (mg_bytes){tagged + 1, KEY_SIZE});
    mv_return_u64(call, 1, true);
}

static const ap_native natives[] = {
    {"ecdsa_recover_internal", "[u8], u8, [u8] -> [u8], bool", ecdsa_recover},
    {0},
};

const ap_native_module ap_secp256k1_module = {.natives = natives};
