/* 0x1::ed25519. Where a check fails decides the price, so each is made apart. */
#include "vm/aptos/natives/crypto/curve25519.h"

#include <sodium.h>

enum {
    WRONG_KEY_SIZE = 1
};

static const uint8_t identity[AP_POINT_SIZE] = {1};

/* libsodium's own test of a point is stricter; its addition asks only for a point of the curve. */
bool ap_ed25519_is_point(const uint8_t key[AP_POINT_SIZE]) {
    uint8_t sum[AP_POINT_SIZE];
    return crypto_core_ed25519_add(sum, key, identity) == 0;
}

bool ap_ed25519_has_small_order(const uint8_t key[AP_POINT_SIZE]) {
    uint8_t multiple[AP_POINT_SIZE];
    memcpy(multiple, key, sizeof multiple);
    for (unsigned factor = 1; factor < 8; factor *= 2)
        crypto_core_ed25519_add(multiple, multiple, multiple);
    return memcmp(multiple, identity, sizeof identity) == 0;
}

bool ap_ed25519_verify(const uint8_t signature[AP_SIGNATURE_SIZE], const uint8_t key[AP_POINT_SIZE],
                       mg_bytes message) {
    return crypto_sign_ed25519_verify_detached(signature, message.data, message.size, key) == 0;
}

uint64_t ap_ed25519_verify_cost(const mv_call *call, mg_bytes message) {
    return gas_linear(gas_add(AP_PRICE(call, SIGNATURE_PER_SIG_STRICT_VERIFY),
                              AP_PRICE(call, SIGNATURE_PER_MSG_HASHING_BASE)),
                      AP_PRICE(call, SIGNATURE_PER_MSG_BYTE_HASHING), message.size);
}

void ap_ed25519_generate(const mv_call *call, uint8_t seed[AP_SEED_SIZE],
                         uint8_t key[AP_POINT_SIZE]) {
    uint8_t secret[crypto_sign_ed25519_SECRETKEYBYTES];
    ap_test_random(call, seed, AP_SEED_SIZE);
    crypto_sign_ed25519_seed_keypair(key, secret, seed);
}

void ap_ed25519_sign(const uint8_t seed[AP_SEED_SIZE], mg_bytes message,
                     uint8_t signature[AP_SIGNATURE_SIZE]) {
    uint8_t key[AP_POINT_SIZE];
    uint8_t secret[crypto_sign_ed25519_SECRETKEYBYTES];
    crypto_sign_ed25519_seed_keypair(key, secret, seed);
    crypto_sign_ed25519_detached(signature, NULL, message.data, message.size, secret);
}

static void public_key_validate(mv_call *call) {
    mg_bytes key = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, SIGNATURE_BASE, SIGNATURE_PER_PUBKEY_DESERIALIZE, 1);
    if (key.size != AP_POINT_SIZE &&
        !ap_feature_on(ap_rules_of(call), AP_FEATURE_ED25519_WRONG_LENGTH_IS_FALSE))
        mv_abort(call->vm, WRONG_KEY_SIZE);
    if (key.size != AP_POINT_SIZE || !ap_ed25519_is_point(key.data))
        return;
    AP_CHARGE(call, SIGNATURE_PER_PUBKEY_SMALL_ORDER_CHECK);
    mv_return_u64(call, 0, !ap_ed25519_has_small_order(key.data));
}

static void signature_verify_strict(mv_call *call) {
    mg_bytes signature = mv_arg_bytes(call, 0);
    mg_bytes key = mv_arg_bytes(call, 1);
    mg_bytes message = mv_arg_bytes(call, 2);
    AP_CHARGE(call, SIGNATURE_BASE);
    AP_CHARGE(call, SIGNATURE_PER_PUBKEY_DESERIALIZE);
    if (key.size != AP_POINT_SIZE || !ap_ed25519_is_point(key.data))
        return;
    AP_CHARGE(call, SIGNATURE_PER_SIG_DESERIALIZE);
    if (signature.size != AP_SIGNATURE_SIZE ||
        !ap_scalar_is_canonical(signature.data + AP_POINT_SIZE))
        return;
    ap_charge(call, ap_ed25519_verify_cost(call, message));
    mv_return_u64(call, 0, ap_ed25519_verify(signature.data, key.data, message));
}

static void generate_keys(mv_call *call) {
    uint8_t seed[AP_SEED_SIZE];
    uint8_t key[AP_POINT_SIZE];
    ap_ed25519_generate(call, seed, key);
    mv_return_bytes(call, 0, (mg_bytes){seed, sizeof seed});
    mv_return_bytes(call, 1, (mg_bytes){key, sizeof key});
}

static void sign(mv_call *call) {
    mg_bytes seed = mv_arg_bytes(call, 0);
    if (seed.size != AP_SEED_SIZE)
        ap_broken_invariant(call);
    uint8_t signature[AP_SIGNATURE_SIZE];
    ap_ed25519_sign(seed.data, mv_arg_bytes(call, 1), signature);
    mv_return_bytes(call, 0, (mg_bytes){signature, sizeof signature});
}

static const ap_native natives[] = {
    {"public_key_validate_internal", "[u8] -> bool", public_key_validate},
    {"signature_verify_strict_internal", "[u8], [u8], [u8] -> bool", signature_verify_strict},
    {0},
};

static const ap_native test_natives[] = {
    {"generate_keys_internal", "-> [u8], [u8]", generate_keys},
    {"sign_internal", "[u8], [u8] -> [u8]", sign},
    {0},
};

const ap_native_module ap_ed25519_module = {.natives = natives, .test_natives = test_natives};
