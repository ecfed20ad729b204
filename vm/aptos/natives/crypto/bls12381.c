/* 0x1::bls12381: keys in G1 and signatures in G2, with proofs of possession. */
#include "vm/aptos/natives/crypto/config.h"

#if HAS_BLST

#include "vm/aptos/natives/support.h"

#include <blst.h>

enum {
    KEY_SIZE = 48,
    SIGNATURE_SIZE = 96,
    SECRET_SIZE = 32,
};

static const char signature_domain[] = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";
static const char possession_domain[] = "BLS_POP_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

/* The first bit says whether a point is compressed; if not, it is twice as long. */
static bool has_its_size(mg_bytes point, size_t compressed_size) {
    return point.size > 0 && point.size == compressed_size * (point.data[0] & 0x80 ? 1 : 2);
}

static bool read_key(mv_call *call, mg_bytes bytes, blst_p1_affine *key) {
    AP_CHARGE(call, BLS12381_PER_PUBKEY_DESERIALIZE);
    return has_its_size(bytes, KEY_SIZE) && blst_p1_deserialize(key, bytes.data) == BLST_SUCCESS;
}

static bool read_signature(mv_call *call, mg_bytes bytes, blst_p2_affine *signature) {
    AP_CHARGE(call, BLS12381_PER_SIG_DESERIALIZE);
    return has_its_size(bytes, SIGNATURE_SIZE) &&
           blst_p2_deserialize(signature, bytes.data) == BLST_SUCCESS;
}

static bool is_valid_key(const blst_p1_affine *key) {
    return !blst_p1_affine_is_inf(key) && blst_p1_affine_in_g1(key);
}

static bool check_key(mv_call *call, const blst_p1_affine *key) {
    AP_CHARGE(call, BLS12381_PER_PUBKEY_DESERIALIZE); /* sic: not the subgroup check's price */
    return is_valid_key(key);
}

static blst_p2 hash_message(mg_bytes message, const char *domain) {
    blst_p2 hash;
    blst_hash_to_g2(&hash, message.data, message.size, (const uint8_t *)domain, strlen(domain),
                    NULL, 0);
    return hash;
}

/* Multiplies `product` by what one signer adds to it. False for a key that cannot sign. */
static bool add_signer(blst_fp12 *product, const blst_p1_affine *key, mg_bytes message,
                       const char *domain) {
    if (blst_p1_affine_is_inf(key))
        return false;
    blst_p2 hash = hash_message(message, domain);
    blst_p2_affine affine;
    blst_p2_to_affine(&affine, &hash);
    blst_fp12 factor;
    blst_miller_loop(&factor, &affine, key);
    blst_fp12_mul(product, product, &factor);
    return true;
}

static bool matches(const blst_p2_affine *signature, const blst_fp12 *product) {
    if (!blst_p2_affine_in_g2(signature))
        return false;
    blst_fp12 expected = *blst_fp12_one();
    if (!blst_p2_affine_is_inf(signature))
        blst_aggregated_in_g2(&expected, signature);
    return blst_fp12_finalverify(&expected, product);
}

static bool verify_one(const blst_p2_affine *signature, const blst_p1_affine *key, mg_bytes message,
                       const char *domain) {
    blst_fp12 product = *blst_fp12_one();
    return add_signer(&product, key, message, domain) && matches(signature, &product);
}

static void return_key(const mv_call *call, uint32_t index, const blst_p1 *key) {
    uint8_t bytes[KEY_SIZE];
    blst_p1_compress(bytes, key);
    mv_return_bytes(call, index, (mg_bytes){bytes, sizeof bytes});
}

static void return_signature(const mv_call *call, const blst_p2 *signature) {
    uint8_t bytes[SIGNATURE_SIZE];
    blst_p2_compress(bytes, signature);
    mv_return_bytes(call, 0, (mg_bytes){bytes, sizeof bytes});
}

static void aggregate_pubkeys(mv_call *call) {
    const mv_vector *keys = ap_arg_vector(call, 0);
    AP_CHARGE(call, BLS12381_BASE);
    blst_p1 total = {0};
    for (uint32_t i = 0; i < mv_length(keys); i++) {
        blst_p1_affine key;
        if (!read_key(call, ap_bytes_item(keys, i), &key))
            return;
        blst_p1_add_or_double_affine(&total, &total, &key);
    }
    if (mv_length(keys) == 0)
        return;
    AP_CHARGE_EACH(call, BLS12381_PER_PUBKEY_AGGREGATE, mv_length(keys));
    return_key(call, 0, &total);
    mv_return_u64(call, 1, true);
}

static void aggregate_signatures(mv_call *call) {
    const mv_vector *signatures = ap_arg_vector(call, 0);
    AP_CHARGE(call, BLS12381_BASE);
    blst_p2 total = {0};
    for (uint32_t i = 0; i < mv_length(signatures); i++) {
        blst_p2_affine signature;
        if (!read_signature(call, ap_bytes_item(signatures, i), &signature))
            return;
        blst_p2_add_or_double_affine(&total, &total, &signature);
    }
    if (mv_length(signatures) == 0)
        return;
    AP_CHARGE_EACH(call, BLS12381_PER_SIG_AGGREGATE, mv_length(signatures));
    return_signature(call, &total);
    mv_return_u64(call, 1, true);
}

static void signature_subgroup_check(mv_call *call) {
    AP_CHARGE(call, BLS12381_BASE);
    blst_p2_affine signature;
    if (!read_signature(call, mv_arg_bytes(call, 0), &signature))
        return;
    AP_CHARGE(call, BLS12381_PER_SIG_SUBGROUP_CHECK);
    mv_return_u64(call, 0, !blst_p2_affine_is_inf(&signature) && blst_p2_affine_in_g2(&signature));
}

static void validate_pubkey(mv_call *call) {
    AP_CHARGE(call, BLS12381_BASE);
    blst_p1_affine key;
    mv_return_u64(call, 0, read_key(call, mv_arg_bytes(call, 0), &key) && check_key(call, &key));
}

static void verify_signature(mv_call *call, bool checks_key) {
    AP_CHARGE(call, BLS12381_BASE);
    blst_p1_affine key;
    blst_p2_affine signature;
    if (!read_key(call, mv_arg_bytes(call, 1), &key) || (checks_key && !check_key(call, &key)) ||
        !read_signature(call, mv_arg_bytes(call, 0), &signature))
        return;
    mg_bytes message = mv_arg_bytes(call, 2);
    uint64_t base =
        gas_add(AP_PRICE(call, BLS12381_PER_SIG_VERIFY), AP_PRICE(call, BLS12381_PER_MSG_HASHING));
    ap_charge(call, gas_linear(base, AP_PRICE(call, BLS12381_PER_BYTE_HASHING), message.size));
    mv_return_u64(call, 0, verify_one(&signature, &key, message, signature_domain));
}

static void verify_with_any_key(mv_call *call) {
    verify_signature(call, true);
}

static void verify_with_proven_key(mv_call *call) {
    verify_signature(call, false);
}

static void verify_aggregate_signature(mv_call *call) {
    AP_CHARGE(call, BLS12381_BASE);
    const mv_vector *messages = ap_arg_vector(call, 2);
    uint64_t count = mv_length(messages);
    if (count != mv_length(ap_arg_vector(call, 1)))
        return;
    blst_p1_affine *keys = ap_scratch(call, count * sizeof *keys);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (!read_key(call, ap_bytes_item(ap_arg_vector(call, 1), i), &keys[i]))
            return;
        bytes += ap_bytes_item(messages, i).size;
    }
    blst_p2_affine signature;
    if (!read_signature(call, mv_arg_bytes(call, 0), &signature))
        return;
    uint64_t base = gas_linear(gas_times(AP_PRICE(call, BLS12381_PER_PAIRING), count + 1),
                               AP_PRICE(call, BLS12381_PER_MSG_HASHING), count);
    ap_charge(call, gas_linear(base, AP_PRICE(call, BLS12381_PER_BYTE_HASHING), bytes));

    blst_fp12 product = *blst_fp12_one();
    for (size_t i = 0; i < count; i++)
        if (!add_signer(&product, &keys[i], ap_bytes_item(messages, i), signature_domain))
            return;
    mv_return_u64(call, 0, count > 0 && matches(&signature, &product));
}

static void verify_proof_of_possession(mv_call *call) {
    AP_CHARGE(call, BLS12381_BASE);
    blst_p1_affine key;
    blst_p2_affine proof;
    if (!read_key(call, mv_arg_bytes(call, 0), &key) ||
        !read_signature(call, mv_arg_bytes(call, 1), &proof))
        return;
    AP_CHARGE(call, BLS12381_PER_POP_VERIFY);
    uint8_t compressed[KEY_SIZE];
    blst_p1_affine_compress(compressed, &key);
    mg_bytes message = {compressed, sizeof compressed};
    mv_return_u64(call, 0,
                  is_valid_key(&key) && verify_one(&proof, &key, message, possession_domain));
}

static void generate_keys(mv_call *call) {
    uint8_t bytes[SECRET_SIZE];
    blst_scalar secret;
    ap_test_random(call, bytes, sizeof bytes);
    blst_keygen(&secret, bytes, sizeof bytes, NULL, 0);
    blst_bendian_from_scalar(bytes, &secret);
    mv_return_bytes(call, 0, (mg_bytes){bytes, sizeof bytes});
    blst_p1 key;
    blst_sk_to_pk_in_g1(&key, &secret);
    return_key(call, 1, &key);
}

static blst_scalar secret_arg(const mv_call *call) {
    mg_bytes bytes = mv_arg_bytes(call, 0);
    blst_scalar secret = {0};
    if (bytes.size == SECRET_SIZE)
        blst_scalar_from_bendian(&secret, bytes.data);
    if (!blst_sk_check(&secret))
        ap_broken_invariant(call);
    return secret;
}

static void return_signed(const mv_call *call, mg_bytes message, const char *domain) {
    blst_scalar secret = secret_arg(call);
    blst_p2 hash = hash_message(message, domain);
    blst_p2 signature;
    blst_sign_pk_in_g1(&signature, &hash, &secret);
    return_signature(call, &signature);
}

static void sign(mv_call *call) {
    return_signed(call, mv_arg_bytes(call, 1), signature_domain);
}

static void prove_possession(mv_call *call) {
    blst_scalar secret = secret_arg(call);
    blst_p1 key;
    blst_sk_to_pk_in_g1(&key, &secret);
    uint8_t compressed[KEY_SIZE];
    blst_p1_compress(compressed, &key);
    return_signed(call, (mg_bytes){compressed, sizeof compressed}, possession_domain);
}

static const ap_native natives[] = {
    {"aggregate_pubkeys_internal", "[{[u8]}] -> [u8], bool", aggregate_pubkeys},
    {"aggregate_signatures_internal", "[{[u8]}] -> [u8], bool", aggregate_signatures},
    {"signature_subgroup_check_internal", "[u8] -> bool", signature_subgroup_check},
    {"validate_pubkey_internal", "[u8] -> bool", validate_pubkey},
    {"verify_normal_signature_internal", "[u8], [u8], [u8] -> bool", verify_with_any_key},
    {"verify_multisignature_internal", "[u8], [u8], [u8] -> bool", verify_with_proven_key},
    {"verify_signature_share_internal", "[u8], [u8], [u8] -> bool", verify_with_proven_key},
    {"verify_aggregate_signature_internal", "[u8], [{[u8]}], [[u8]] -> bool",
     verify_aggregate_signature},
    {"verify_proof_of_possession_internal", "[u8], [u8] -> bool", verify_proof_of_possession},
    {0},
};

static const ap_native test_natives[] = {
    {"generate_keys_internal", "-> [u8], [u8]", generate_keys},
    {"sign_internal", "[u8], [u8] -> [u8]", sign},
    {"generate_proof_of_possession_internal", "[u8] -> [u8]", prove_possession},
    {0},
};

const ap_native_module ap_bls12381_module = {.natives = natives, .test_natives = test_natives};

#endif
