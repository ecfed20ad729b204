/* 0x1::multi_ed25519. A key is several keys and a threshold byte. A signature is several
 * signatures and a bitmap of who made them, with the first key in its highest bit. */
#include "vm/aptos/natives/crypto/curve25519.h"

enum {
    MAX_KEYS = 32,
    BITMAP_SIZE = MAX_KEYS / 8,
};

/* 0 if the key, public or secret, is not well formed. */
static size_t threshold_of(mg_bytes key) {
    size_t count = key.size / AP_POINT_SIZE;
    if (count == 0 || count > MAX_KEYS || key.size % AP_POINT_SIZE != 1)
        return 0;
    return key.data[key.size - 1] <= count ? key.data[key.size - 1] : 0;
}

static bool validate_parts(mv_call *call, mg_bytes key) {
    for (size_t i = 0; i < key.size / AP_POINT_SIZE; i++) {
        AP_CHARGE_LINEAR(call, SIGNATURE_PER_PUBKEY_DESERIALIZE,
                         SIGNATURE_PER_PUBKEY_SMALL_ORDER_CHECK, 1);
        const uint8_t *part = key.data + i * AP_POINT_SIZE;
        if (!ap_ed25519_is_point(part) || ap_ed25519_has_small_order(part))
            return false;
    }
    return true;
}

static void public_key_validate(mv_call *call) {
    mg_bytes key = mv_arg_bytes(call, 0);
    AP_CHARGE(call, SIGNATURE_BASE);
    mv_return_u64(call, 0, key.size / AP_POINT_SIZE <= MAX_KEYS && validate_parts(call, key));
}

static void public_key_validate_v2(mv_call *call) {
    mg_bytes key = mv_arg_bytes(call, 0);
    AP_CHARGE(call, SIGNATURE_BASE);
    mv_return_u64(call, 0, threshold_of(key) > 0 && validate_parts(call, key));
}

static bool key_decodes(mg_bytes key) {
    bool good = threshold_of(key) > 0;
    for (size_t i = 0; good && i < key.size / AP_POINT_SIZE; i++)
        good = ap_ed25519_is_point(key.data + i * AP_POINT_SIZE);
    return good;
}

static uint32_t bitmap_of(mg_bytes signature) {
    uint32_t bitmap;
    memcpy(&bitmap, signature.data + signature.size - BITMAP_SIZE, sizeof bitmap);
    return __builtin_bswap32(bitmap);
}

static bool signature_decodes(mg_bytes signature) {
    size_t count = signature.size / AP_SIGNATURE_SIZE;
    bool good = count > 0 && signature.size % AP_SIGNATURE_SIZE == BITMAP_SIZE &&
                (size_t)__builtin_popcount(bitmap_of(signature)) == count;
    for (size_t i = 0; good && i < count; i++)
        good = ap_scalar_is_canonical(signature.data + i * AP_SIGNATURE_SIZE + AP_POINT_SIZE);
    return good;
}

static bool verify(mg_bytes signature, mg_bytes key, mg_bytes message) {
    const uint8_t *next = signature.data;
    uint32_t bitmap = bitmap_of(signature);
    for (size_t i = 0; i < key.size / AP_POINT_SIZE; i++, bitmap <<= 1) {
        if (bitmap >> (MAX_KEYS - 1) == 0)
            continue;
        if (!ap_ed25519_verify(next, key.data + i * AP_POINT_SIZE, message))
            return false;
        next += AP_SIGNATURE_SIZE;
    }
    return bitmap == 0 && signature.size / AP_SIGNATURE_SIZE >= threshold_of(key);
}

static void signature_verify_strict(mv_call *call) {
    mg_bytes signature = mv_arg_bytes(call, 0);
    mg_bytes key = mv_arg_bytes(call, 1);
    mg_bytes message = mv_arg_bytes(call, 2);
    size_t count = signature.size / AP_SIGNATURE_SIZE;
    AP_CHARGE(call, SIGNATURE_BASE);
    AP_CHARGE_EACH(call, SIGNATURE_PER_PUBKEY_DESERIALIZE, key.size / AP_POINT_SIZE);
    if (!key_decodes(key))
        return;
    AP_CHARGE_EACH(call, SIGNATURE_PER_SIG_DESERIALIZE, count);
    if (!signature_decodes(signature))
        return;
    ap_charge(call, gas_times(ap_ed25519_verify_cost(call, message), count));
    mv_return_u64(call, 0, verify(signature, key, message));
}

static void generate_keys(mv_call *call) {
    size_t threshold = mv_arg_u64(call, 0);
    size_t count = mv_arg_u64(call, 1);
    if (threshold == 0 || threshold > count || count > MAX_KEYS)
        ap_broken_invariant(call);
    uint8_t seeds[MAX_KEYS * AP_SEED_SIZE + 1];
    uint8_t keys[MAX_KEYS * AP_POINT_SIZE + 1];
    for (size_t i = 0; i < count; i++)
        ap_ed25519_generate(call, seeds + i * AP_SEED_SIZE, keys + i * AP_POINT_SIZE);
    seeds[count * AP_SEED_SIZE] = keys[count * AP_POINT_SIZE] = (uint8_t)threshold;
    mv_return_bytes(call, 0, (mg_bytes){seeds, count * AP_SEED_SIZE + 1});
    mv_return_bytes(call, 1, (mg_bytes){keys, count * AP_POINT_SIZE + 1});
}

static void sign(mv_call *call) {
    mg_bytes seeds = mv_arg_bytes(call, 0);
    size_t count = threshold_of(seeds);
    if (count == 0)
        ap_broken_invariant(call);
    uint8_t signature[MAX_KEYS * AP_SIGNATURE_SIZE + BITMAP_SIZE];
    for (size_t i = 0; i < count; i++)
        ap_ed25519_sign(seeds.data + i * AP_SEED_SIZE, mv_arg_bytes(call, 1),
                        signature + i * AP_SIGNATURE_SIZE);
    uint32_t bitmap = __builtin_bswap32(UINT32_MAX << (MAX_KEYS - count));
    memcpy(signature + count * AP_SIGNATURE_SIZE, &bitmap, BITMAP_SIZE);
    mv_return_bytes(call, 0, (mg_bytes){signature, count * AP_SIGNATURE_SIZE + BITMAP_SIZE});
}

static const ap_native natives[] = {
    {"public_key_validate_internal", "[u8] -> bool", public_key_validate},
    {"public_key_validate_v2_internal", "[u8] -> bool", public_key_validate_v2},
    {"signature_verify_strict_internal", "[u8], [u8], [u8] -> bool", signature_verify_strict},
    {0},
};

static const ap_native test_natives[] = {
    {"generate_keys_internal", "u8, u8 -> [u8], [u8]", generate_keys},
    {"sign_internal", "[u8], [u8] -> [u8]", sign},
    {0},
};

const ap_native_module ap_multi_ed25519_module = {.natives = natives, .test_natives = test_natives};
