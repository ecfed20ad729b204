/* 0x1::aptos_hash */
#include "base/digest.h"
#include "vm/aptos/natives/support.h"

#include <nettle/memxor.h>
#include <nettle/nettle-meta.h>
#include <nettle/ripemd160.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>
#include <sodium.h>

static void sip_hash(mv_call *call) {
    static const uint8_t key[crypto_shorthash_siphash24_KEYBYTES];
    mg_bytes input = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, HASH_SIP_HASH_BASE, HASH_SIP_HASH_PER_BYTE, input.size);
    crypto_shorthash_siphash24(mv_result(call, 0), input.data, input.size, key);
}

/* SHA3-256 as it was before the standard: the same permutation, with another padding byte. */
static void keccak256(mv_call *call) {
    enum {
        RATE = SHA3_256_BLOCK_SIZE
    };
    mg_bytes input = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, HASH_KECCAK256_BASE, HASH_KECCAK256_PER_BYTE, input.size);
    struct sha3_state state = {0};
    uint8_t *sponge = (uint8_t *)state.a;
    for (; input.size >= RATE; input.data += RATE, input.size -= RATE) {
        memxor(sponge, input.data, RATE);
        sha3_permute(&state);
    }
    memxor(sponge, input.data, input.size);
    sponge[input.size] ^= 0x01;
    sponge[RATE - 1] ^= 0x80;
    sha3_permute(&state);
    mv_return_bytes(call, 0, (mg_bytes){sponge, DIGEST_SIZE});
}

static void return_digest(mv_call *call, const struct nettle_hash *hash) {
    union {
        struct sha512_ctx sha2;
        struct sha3_512_ctx sha3;
        struct ripemd160_ctx ripemd;
    } state;
    uint8_t digest[SHA512_DIGEST_SIZE];
    mg_bytes input = mv_arg_bytes(call, 0);
    hash->init(&state);
    hash->update(&state, input.size, input.data);
    hash->digest(&state, hash->digest_size, digest);
    mv_return_bytes(call, 0, (mg_bytes){digest, hash->digest_size});
}

static void sha2_512(mv_call *call) {
    AP_CHARGE_LINEAR(call, HASH_SHA2_512_BASE, HASH_SHA2_512_PER_BYTE, mv_arg_bytes(call, 0).size);
    return_digest(call, &nettle_sha512);
}

static void sha3_512(mv_call *call) {
    AP_CHARGE_LINEAR(call, HASH_SHA3_512_BASE, HASH_SHA3_512_PER_BYTE, mv_arg_bytes(call, 0).size);
    return_digest(call, &nettle_sha3_512);
}

static void ripemd160(mv_call *call) {
    AP_CHARGE_LINEAR(call, HASH_RIPEMD160_BASE, HASH_RIPEMD160_PER_BYTE,
                     mv_arg_bytes(call, 0).size);
    return_digest(call, &nettle_ripemd160);
}

static void blake2b_256(mv_call *call) {
    mg_bytes input = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, HASH_BLAKE2B_256_BASE, HASH_BLAKE2B_256_PER_BYTE, input.size);
    uint8_t digest[DIGEST_SIZE];
    crypto_generichash_blake2b(digest, sizeof digest, input.data, input.size, NULL, 0);
    mv_return_bytes(call, 0, (mg_bytes){digest, sizeof digest});
}

static const ap_native natives[] = {
    {"sip_hash", "[u8] -> u64", sip_hash},
    {"keccak256", "[u8] -> [u8]", keccak256},
    {"sha2_512_internal", "[u8] -> [u8]", sha2_512},
    {"sha3_512_internal", "[u8] -> [u8]", sha3_512},
    {"ripemd160_internal", "[u8] -> [u8]", ripemd160},
    {"blake2b_256_internal", "[u8] -> [u8]", blake2b_256},
    {0},
};

const ap_native_module ap_aptos_hash_module = {.natives = natives};
