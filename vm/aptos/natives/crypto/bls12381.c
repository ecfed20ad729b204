/* 0x1::bls12381: keys in G1 and signatures in G2, with proofs of possession. */
#include "vm/aptos/natives/crypto/pairing/hash_to_curve.h"
#include "vm/aptos/natives/crypto/pairing/pairing.h"
#include "vm/aptos/natives/support.h"

enum {
    KEY_SIZE = 48,
    SIGNATURE_SIZE = 96,
    SECRET_SIZE = 32,
};

static const ap_curve *const curve = &ap_bls12_381;

static const char signature_domain[] = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";
static const char possession_domain[] = "BLS_POP_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

/* Reads a point of the curve, which may be outside the group. Its first bit says whether it is
 * compressed. The chain's library turns down the two points of G1's curve whose x is zero. */
static bool read_point(const ap_group *group, mg_bytes bytes, ap_point *point) {
    bool compressed = bytes.size > 0 && bytes.data[0] & AP_BLS_COMPRESSED;
    return bytes.size == ap_point_size(group, compressed) &&
           ap_point_read(group, bytes.data, compressed, point) &&
           ap_point_is_on_curve(group, *point) &&
           !(group->degree == 1 && point->is_finite && ap_fq2_is_zero(point->x));
}

static bool read_key(mv_call *call, mg_bytes bytes, ap_point *key) {
    AP_CHARGE(call, BLS12381_PER_PUBKEY_DESERIALIZE);
    return read_point(&curve->g1, bytes, key);
}

static bool read_signature(mv_call *call, mg_bytes bytes, ap_point *signature) {
    AP_CHARGE(call, BLS12381_PER_SIG_DESERIALIZE);
    return read_point(&curve->g2, bytes, signature);
}

static bool is_valid(const ap_group *group, ap_point point) {
    return point.is_finite && ap_point_is_in_group(group, point);
}

/* The chain charges for decoding the key again, and not for the subgroup check. */
static bool check_key(mv_call *call, ap_point key) {
    AP_CHARGE(call, BLS12381_PER_PUBKEY_DESERIALIZE);
    return is_valid(&curve->g1, key);
}

static ap_point hash_message(mg_bytes message, const char *domain) {
    return ap_hash_to_curve(&curve->g2, (mg_bytes){(const uint8_t *)domain, strlen(domain)},
                            message);
}

/* Multiplies `product` by what one signer adds to it. False for a key that cannot sign. */
static bool add_signer(ap_fq12 *product, ap_point key, mg_bytes message, const char *domain) {
    if (key.is_finite)
        ap_miller_loop(curve, key, hash_message(message, domain), product);
    return key.is_finite;
}

/* Whether the signers' product is the pairing of G1's generator and the signature. */
static bool matches(ap_point signature, ap_fq12 product) {
    if (!ap_point_is_in_group(&curve->g2, signature))
        return false;
    ap_miller_loop(curve, ap_point_negate(curve, curve->g1.generator), signature, &product);
    return ap_fq12_is_one(ap_final_exponentiation(curve, product));
}

static bool verify_one(ap_point signature, ap_point key, mg_bytes message, const char *domain) {
    ap_fq12 product = ap_fq12_of(1);
    return add_signer(&product, key, message, domain) && matches(signature, product);
}

static void return_point(const mv_call *call, uint32_t index, const ap_group *group,
                         ap_point point) {
    uint8_t bytes[SIGNATURE_SIZE];
    ap_point_write(group, point, true, bytes);
    mv_return_bytes(call, index, (mg_bytes){bytes, ap_point_size(group, true)});
}

static void aggregate(mv_call *call, const ap_group *group,
                      bool (*read)(mv_call *, mg_bytes, ap_point *), uint64_t price) {
    const mv_vector *points = ap_arg_vector(call, 0);
    AP_CHARGE(call, BLS12381_BASE);
    if (mv_length(points) == 0)
        return;
    ap_point total = {0};
    for (uint32_t i = 0; i < mv_length(points); i++) {
        ap_point point;
        if (!read(call, ap_bytes_item(points, i), &point))
            return;
        total = ap_point_add(curve, total, point);
    }
    ap_charge(call, gas_times(price, mv_length(points)));
    return_point(call, 0, group, total);
    mv_return_u64(call, 1, true);
}

static void aggregate_pubkeys(mv_call *call) {
    aggregate(call, &curve->g1, read_key, AP_PRICE(call, BLS12381_PER_PUBKEY_AGGREGATE));
}

static void aggregate_signatures(mv_call *call) {
    aggregate(call, &curve->g2, read_signature, AP_PRICE(call, BLS12381_PER_SIG_AGGREGATE));
}

static void signature_subgroup_check(mv_call *call) {
    AP_CHARGE(call, BLS12381_BASE);
    ap_point signature;
    if (!read_signature(call, mv_arg_bytes(call, 0), &signature))
        return;
    AP_CHARGE(call, BLS12381_PER_SIG_SUBGROUP_CHECK);
    mv_return_u64(call, 0, is_valid(&curve->g2, signature));
}

static void validate_pubkey(mv_call *call) {
    AP_CHARGE(call, BLS12381_BASE);
    ap_point key;
    mv_return_u64(call, 0, read_key(call, mv_arg_bytes(call, 0), &key) && check_key(call, key));
}

static void verify_signature(mv_call *call, bool checks_key) {
    AP_CHARGE(call, BLS12381_BASE);
    ap_point key;
    ap_point signature;
    if (!read_key(call, mv_arg_bytes(call, 1), &key) || (checks_key && !check_key(call, key)) ||
        !read_signature(call, mv_arg_bytes(call, 0), &signature))
        return;
    mg_bytes message = mv_arg_bytes(call, 2);
    uint64_t base =
        gas_add(AP_PRICE(call, BLS12381_PER_SIG_VERIFY), AP_PRICE(call, BLS12381_PER_MSG_HASHING));
    ap_charge(call, gas_linear(base, AP_PRICE(call, BLS12381_PER_BYTE_HASHING), message.size));
    mv_return_u64(call, 0, verify_one(signature, key, message, signature_domain));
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
    ap_point *keys = ap_scratch(call, count * sizeof *keys);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (!read_key(call, ap_bytes_item(ap_arg_vector(call, 1), i), &keys[i]))
            return;
        bytes += ap_bytes_item(messages, i).size;
    }
    ap_point signature;
    if (!read_signature(call, mv_arg_bytes(call, 0), &signature))
        return;
    uint64_t base = gas_linear(gas_times(AP_PRICE(call, BLS12381_PER_PAIRING), count + 1),
                               AP_PRICE(call, BLS12381_PER_MSG_HASHING), count);
    ap_charge(call, gas_linear(base, AP_PRICE(call, BLS12381_PER_BYTE_HASHING), bytes));

    ap_fq12 product = ap_fq12_of(1);
    for (size_t i = 0; i < count; i++)
        if (!add_signer(&product, keys[i], ap_bytes_item(messages, i), signature_domain))
            return;
    mv_return_u64(call, 0, count > 0 && matches(signature, product));
}

static void verify_proof_of_possession(mv_call *call) {
    AP_CHARGE(call, BLS12381_BASE);
    ap_point key;
    ap_point proof;
    if (!read_key(call, mv_arg_bytes(call, 0), &key) ||
        !read_signature(call, mv_arg_bytes(call, 1), &proof))
        return;
    AP_CHARGE(call, BLS12381_PER_POP_VERIFY);
    uint8_t compressed[KEY_SIZE];
    ap_point_write(&curve->g1, key, true, compressed);
    mg_bytes message = {compressed, sizeof compressed};
    mv_return_u64(call, 0,
                  is_valid(&curve->g1, key) && verify_one(proof, key, message, possession_domain));
}

/* --- For tests. A secret key is a big-endian number from 1 to r - 1. --- */

static ap_number secret_of(const mv_call *call, mg_bytes bytes) {
    uint8_t reversed[SECRET_SIZE] = {0};
    for (size_t i = 0; bytes.size == SECRET_SIZE && i < SECRET_SIZE; i++)
        reversed[i] = bytes.data[SECRET_SIZE - 1 - i];
    ap_number secret;
    if (!ap_mod_read(&curve->r, reversed, &secret) || ap_number_is_zero(secret))
        ap_broken_invariant(call);
    return secret;
}

static ap_point key_of(const mv_call *call, mg_bytes secret) {
    return ap_point_multiply(curve, curve->g1.generator, secret_of(call, secret));
}

static void generate_keys(mv_call *call) {
    uint8_t bytes[SECRET_SIZE];
    ap_test_random(call, bytes, sizeof bytes);
    bytes[0] &= 0x3F; /* below r */
    mg_bytes secret = {bytes, sizeof bytes};
    mv_return_bytes(call, 0, secret);
    return_point(call, 1, &curve->g1, key_of(call, secret));
}

static void return_signed(const mv_call *call, mg_bytes message, const char *domain) {
    ap_number secret = secret_of(call, mv_arg_bytes(call, 0));
    return_point(call, 0, &curve->g2,
                 ap_point_multiply(curve, hash_message(message, domain), secret));
}

static void sign(mv_call *call) {
    return_signed(call, mv_arg_bytes(call, 1), signature_domain);
}

static void prove_possession(mv_call *call) {
    uint8_t key[KEY_SIZE];
    ap_point_write(&curve->g1, key_of(call, mv_arg_bytes(call, 0)), true, key);
    return_signed(call, (mg_bytes){key, sizeof key}, possession_domain);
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
