/* 0x1::hash */
#include "base/digest.h"
#include "vm/aptos/natives/support.h"

static void sha2_256(mv_call *call) {
    mg_bytes input = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, HASH_SHA2_256_BASE, HASH_SHA2_256_PER_BYTE, input.size);
    uint8_t digest[DIGEST_SIZE];
    digest_sha2_256(input, digest);
    mv_return_bytes(call, 0, (mg_bytes){digest, sizeof digest});
}

static void sha3_256(mv_call *call) {
    mg_bytes input = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, HASH_SHA3_256_BASE, HASH_SHA3_256_PER_BYTE, input.size);
    uint8_t digest[DIGEST_SIZE];
    digest_sha3_256(input, digest);
    mv_return_bytes(call, 0, (mg_bytes){digest, sizeof digest});
}

static const ap_native natives[] = {
    {"sha2_256", "[u8] -> [u8]", sha2_256},
    {"sha3_256", "[u8] -> [u8]", sha3_256},
    {0},
};

const ap_native_module ap_hash_module = {.natives = natives, .finishes_unpaid = true};
