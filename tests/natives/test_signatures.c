/* Signatures, and ristretto255. */
#include "tests/natives/rig.h"

#define BYTES "vector<u8>"
#define VERIFY_ARGUMENTS "(" BYTES ", " BYTES ", " BYTES "): bool\n"
#define SIGN "native fun sign_internal(" BYTES ", " BYTES "): " BYTES "\n"
/* RFC 8032, section 7.1, test 1: the message is empty. */
#define SEED "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60"
#define KEY "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"
#define R_PART "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
#define S_PART "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b"
#define ORDER "edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010"

enum {
    BASE = 5510,
    KEY_READ = 1396880,
    SMALL_ORDER = 233420,
    SIGNATURE_READ = 13780,
    VERIFY = 9814920 + 119100,
};

/* A vector of 32 bytes that spell a small number in little-endian. */
static const char *small(const char *first_byte) {
    return hex_vector(JOIN(first_byte, hex_repeat("00", 31)));
}

static const char *first_of(const char *pair) {
    return test_copy(pair, strcspn(pair, " "));
}

static const char *second_of(const char *pair) {
    return pair + strcspn(pair, " ") + 1;
}

static void ed25519_pays_as_far_as_it_gets(void **state) {
    (void)state;
    const char *validate = "0x1::ed25519::public_key_validate_internal";
    const char *verify = "0x1::ed25519::signature_verify_strict_internal";
    const uint64_t parsing = BASE + KEY_READ + SIGNATURE_READ;
    rig_start(54);
    rig.context.testing = true;
    rig_module("0x1::ed25519", "native fun public_key_validate_internal(" BYTES "): bool\n"
                               "native fun signature_verify_strict_internal" VERIFY_ARGUMENTS SIGN);
    EXPECT(validate, "20" KEY, "01", BASE + KEY_READ + SMALL_ORDER);
    EXPECT(validate, small("00"), "00", BASE + KEY_READ + SMALL_ORDER); /* of order 4 */
    EXPECT(validate, small("02"), "00", BASE + KEY_READ);               /* not on the curve */
    EXPECT(validate, "0100", "00", BASE + KEY_READ);
    EXPECT("0x1::ed25519::sign_internal", "20" SEED " 00", "40" R_PART S_PART, 0);
    EXPECT(verify, "40" R_PART S_PART " 20" KEY " 00", "01", parsing + VERIFY);
    EXPECT(verify, "40" R_PART S_PART " 20" KEY " 0100", "00", parsing + VERIFY + 2200);
    EXPECT(verify, "40" R_PART ORDER " 20" KEY " 00", "00", parsing);
    EXPECT(verify, LIST("40" R_PART S_PART, small("02"), "00"), "00", BASE + KEY_READ);
    rig_set_feature(AP_FEATURE_ED25519_WRONG_LENGTH_IS_FALSE, false);
    EXPECT(validate, "0100", "abort 0x1", BASE + KEY_READ);
}

static void multi_ed25519_needs_its_threshold(void **state) {
    (void)state;
    const char *verify = "0x1::multi_ed25519::signature_verify_strict_internal";
    const char *signature = hex_vector(R_PART S_PART "40000000");
    const uint64_t one_of_two = BASE + 2 * KEY_READ + SIGNATURE_READ;
    rig_start(54);
    rig.context.testing = true;
    rig_module("0x1::multi_ed25519",
               "native fun public_key_validate_internal(" BYTES "): bool\n"
               "native fun public_key_validate_v2_internal(" BYTES "): bool\n"
               "native fun generate_keys_internal(u8, u8): (" BYTES ", " BYTES ")\n"
               "native fun signature_verify_strict_internal" VERIFY_ARGUMENTS SIGN);
    EXPECT("0x1::multi_ed25519::public_key_validate_internal", hex_vector(KEY KEY "03"), "01",
           BASE + 2 * (KEY_READ + SMALL_ORDER));
    EXPECT("0x1::multi_ed25519::public_key_validate_v2_internal", hex_vector(KEY KEY "03"), "00",
           BASE);
    EXPECT(verify, LIST(signature, hex_vector(KEY KEY "01"), "00"), "01", one_of_two + VERIFY);
    EXPECT(verify, LIST(signature, hex_vector(KEY KEY "02"), "00"), "00", one_of_two + VERIFY);
    EXPECT(verify, LIST(hex_vector(R_PART S_PART "20000000"), hex_vector(KEY KEY "01"), "00"), "00",
           one_of_two + VERIFY);
    EXPECT(verify, LIST(hex_vector(R_PART S_PART "c0000000"), hex_vector(KEY KEY "01"), "00"), "00",
           one_of_two);

    const char *keys = rig_call("0x1::multi_ed25519::generate_keys_internal", "02 03");
    signature = rig_call("0x1::multi_ed25519::sign_internal", LIST(first_of(keys), "01aa"));
    EXPECT(verify, LIST(signature, second_of(keys), "01aa"), "01",
           BASE + 3 * KEY_READ + 2 * (SIGNATURE_READ + VERIFY + 2200));
}

#define G_X "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"
#define G_Y "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8"

/* With the nonce 1 and the key 1, a hash of zero is signed as (G.x, G.x). */
static void secp256k1_recovers_a_key(void **state) {
    (void)state;
    const char *recover = "0x1::secp256k1::ecdsa_recover_internal";
    rig_start(54);
    rig_module("0x1::secp256k1",
               "native fun ecdsa_recover_internal(" BYTES ", u8, " BYTES "): (" BYTES ", bool)");
    EXPECT(recover, LIST(small("00"), "00", "40" G_X G_X), "40" G_X G_Y " 01", 5510 + 59183600);
    EXPECT(recover, LIST(small("00"), "00", hex_vector(hex_repeat("00", 64))), "00 00",
           5510 + 59183600);
    EXPECT(recover, LIST(small("00"), "04", "40" G_X G_X), "abort 0x10001", 5510);
    EXPECT(recover, LIST(small("00"), "00", hex_vector(hex_repeat("ff", 64))), "abort 0x10001",
           5510);
}

#define BLS "0x1::bls12381::"

enum {
    BLS_KEY = 4006840,
    BLS_SIGNATURE = 8160720,
    BLS_HASH = 56610400 + 1830, /* of one byte */
    BLS_VERIFY = BASE + BLS_KEY + BLS_SIGNATURE + 311908600 + BLS_HASH,
};

static void start_bls(void) {
    rig_start(54);
    rig.context.testing = true;
    rig_module("0x1::bls12381",
               "struct B { bytes: " BYTES " }\n"
               "native fun generate_keys_internal(): (" BYTES ", " BYTES ")\n" SIGN
               "native fun generate_proof_of_possession_internal(" BYTES "): " BYTES "\n"
               "native fun validate_pubkey_internal(" BYTES "): bool\n"
               "native fun signature_subgroup_check_internal(" BYTES "): bool\n"
               "native fun aggregate_pubkeys_internal(vector<B>): (" BYTES ", bool)\n"
               "native fun aggregate_signatures_internal(vector<B>): (" BYTES ", bool)\n"
               "native fun verify_normal_signature_internal" VERIFY_ARGUMENTS
               "native fun verify_multisignature_internal" VERIFY_ARGUMENTS
               "native fun verify_proof_of_possession_internal(" BYTES ", " BYTES "): bool\n"
               "native fun verify_aggregate_signature_internal(" BYTES ", vector<B>, vector<" BYTES
               ">): bool");
}

static void bls_checks_keys_and_proofs(void **state) {
    (void)state;
    start_bls();
    const char *pair = rig_call(BLS "generate_keys_internal", "");
    const char *key = second_of(pair);
    const char *signature = rig_call(BLS "sign_internal", LIST(first_of(pair), "01aa"));
    const char *proof = rig_call(BLS "generate_proof_of_possession_internal", first_of(pair));
    const char *infinity = hex_vector(JOIN("c0", hex_repeat("00", 47)));
    const uint64_t proving = BASE + BLS_KEY + BLS_SIGNATURE + 378628000;
    EXPECT(BLS "validate_pubkey_internal", key, "01", BASE + 2 * BLS_KEY);
    EXPECT(BLS "validate_pubkey_internal", infinity, "00", BASE + 2 * BLS_KEY);
    EXPECT(BLS "validate_pubkey_internal", "01c0", "00", BASE + BLS_KEY);
    EXPECT(BLS "signature_subgroup_check_internal", signature, "01",
           BASE + BLS_SIGNATURE + 16927980);
    EXPECT(BLS "verify_normal_signature_internal", LIST(signature, key, "01aa"), "01",
           BLS_VERIFY + BLS_KEY);
    EXPECT(BLS "verify_normal_signature_internal", LIST(signature, key, "01bb"), "00",
           BLS_VERIFY + BLS_KEY);
    EXPECT(BLS "verify_proof_of_possession_internal", LIST(key, proof), "01", proving);
    EXPECT(BLS "verify_proof_of_possession_internal", LIST(key, signature), "00", proving);
}

/* The figures are py_ecc's, for the secret key 5. */
static void bls_signs_as_the_standard_says(void **state) {
    (void)state;
    const char *secret = hex_vector(JOIN(hex_repeat("00", 31), "05"));
    const char *key = "30b0e7791fb972fe014159aa33a98622da3cdc98ff707965e536d8636b5fcc5ac7a91a8c46e5"
                      "9a00dca575af0f18fb13dc";
    const char *signature = "608b39740871b5f8bf267f22453a41f429896d19eb3bf1625999dea16ef27a639be183"
                            "36c10dadbdd464f376f683701274187dc8c1c18f3d2c52d1d7a9b8da41eb193d9042e7"
                            "afed5c96e840c179cf20001d83cfbf96dd99da3cba9d4b857a62e8";
    const char *proof = "6086364cf1e152a63393df8507c9bd299326bb45a6a8f3af909ce52e6e50de06b2a70c89b0"
                        "a488dce5a7a35a74895a299e185c72616145e73c9685a7a1473a642247dc755304d37443de"
                        "da47f19441aaaaa1b9b57ab351aeb7bfbb88966c8df5fc";
    start_bls();
    EXPECT(BLS "sign_internal", LIST(secret, "01aa"), signature, 0);
    EXPECT(BLS "generate_proof_of_possession_internal", secret, proof, 0);
    EXPECT(BLS "verify_multisignature_internal", LIST(signature, key, "01aa"), "01", BLS_VERIFY);
    /* Both are on the curve and outside the group, but x = 0 does not even decode. */
    EXPECT(BLS "validate_pubkey_internal", JOIN("3080", hex_repeat("00", 46), "04"), "00",
           BASE + 2 * BLS_KEY);
    EXPECT(BLS "validate_pubkey_internal", JOIN("3080", hex_repeat("00", 47)), "00",
           BASE + BLS_KEY);
}

static void bls_signatures_aggregate(void **state) {
    (void)state;
    const char *keys = "02";
    const char *signatures = "02";
    start_bls();
    for (int i = 0; i < 2; i++) {
        const char *pair = rig_call(BLS "generate_keys_internal", "");
        keys = JOIN(keys, second_of(pair));
        signatures = JOIN(signatures, rig_call(BLS "sign_internal", LIST(first_of(pair), "01aa")));
    }
    const char *key = first_of(rig_call(BLS "aggregate_pubkeys_internal", keys));
    assert_int_equal(rig.cost, BASE + 2 * (BLS_KEY + 154390));
    const char *signature = first_of(rig_call(BLS "aggregate_signatures_internal", signatures));
    assert_int_equal(rig.cost, BASE + 2 * (BLS_SIGNATURE + 428250));
    EXPECT(BLS "verify_multisignature_internal", LIST(signature, key, "01aa"), "01", BLS_VERIFY);
    const uint64_t cost = BASE + 2 * (BLS_KEY + BLS_HASH) + BLS_SIGNATURE + 3 * 147517880;
    const char *verify = BLS "verify_aggregate_signature_internal";
    EXPECT(verify, LIST(signature, keys, "0201aa01aa"), "01", cost);
    EXPECT(verify, LIST(signature, keys, "0201aa01bb"), "00", cost);
    EXPECT(verify, LIST(signature, keys, "00"), "00", BASE);
    EXPECT(BLS "aggregate_pubkeys_internal", "00", "00 00", BASE);
}

#define RISTRETTO "0x1::ristretto255::"
/* RFC 9496, appendix A.1: multiples of the generator. */
#define ONCE "e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76"
#define TWICE "6a493210f7499cd17fecb510ae0cea23a110e8d5b901f8acadd3095c73a3b919"
#define THRICE "94741f5d5d52755ece4f23f044ee27d5d1ea1e2bd196b462166b16152a9d0259"

static void start_ristretto(void) {
    rig_start(54);
    rig_module("0x1::ristretto255",
               "struct P { handle: u64 } struct S { data: " BYTES " }\n"
               "native fun scalar_is_canonical_internal(" BYTES "): bool\n"
               "native fun scalar_from_u64_internal(u64): " BYTES "\n"
               "native fun scalar_reduced_from_32_bytes_internal(" BYTES "): " BYTES "\n"
               "native fun scalar_invert_internal(" BYTES "): " BYTES "\n"
               "native fun scalar_sub_internal(" BYTES ", " BYTES "): " BYTES "\n"
               "native fun scalar_mul_internal(" BYTES ", " BYTES "): " BYTES "\n"
               "native fun point_decompress_internal(" BYTES "): (u64, bool)\n"
               "native fun point_compress_internal(&P): " BYTES "\n"
               "native fun point_identity_internal(): u64 native fun point_equals(&P, &P): bool\n"
               "native fun point_add_internal(&P, &P, bool): u64\n"
               "native fun point_mul_internal(&P, " BYTES ", bool): u64\n"
               "native fun basepoint_double_mul_internal(" BYTES ", &P, " BYTES "): u64\n"
               "native fun multi_scalar_mul_internal<A, B>(&vector<A>, &vector<B>): u64");
}

static void ristretto_scalars_are_reduced(void **state) {
    (void)state;
    const char *seventh = "2022d5909fba32273143cdfe848dda1f4c92244992244992244992244992244902";
    start_ristretto();
    EXPECT(RISTRETTO "scalar_is_canonical_internal", "20" ORDER, "00", 42270);
    EXPECT(RISTRETTO "scalar_reduced_from_32_bytes_internal", "20" ORDER, small("00"), 26090);
    EXPECT(RISTRETTO "scalar_from_u64_internal", hex_u64(7), small("07"), 6430);
    EXPECT(RISTRETTO "scalar_invert_internal", small("07"), seventh, 4043600);
    EXPECT(RISTRETTO "scalar_mul_internal", LIST(seventh, small("0e")), small("02"), 39140);
    EXPECT(RISTRETTO "scalar_sub_internal", LIST(small("07"), small("02")), small("05"), 38960);
    EXPECT(RISTRETTO "scalar_sub_internal", "00 00", "INTERNAL_TYPE_ERROR", 38960);
}

static void ristretto_points_are_handles(void **state) {
    (void)state;
    const char *compress = RISTRETTO "point_compress_internal";
    const char *first = hex_u64(0);
    start_ristretto();
    EXPECT(RISTRETTO "point_decompress_internal", "20" ONCE, LIST(first, "01"), 1488780);
    EXPECT(RISTRETTO "point_decompress_internal", hex_vector(JOIN(hex_repeat("00", 31), "80")),
           LIST(hex_u64(UINT64_MAX), "00"), 1488780);
    EXPECT(RISTRETTO "point_add_internal", LIST(first, first, "00"), hex_u64(1), 78480);
    EXPECT(compress, hex_u64(1), "20" TWICE, 1470400);
    EXPECT(RISTRETTO "basepoint_double_mul_internal", LIST(small("01"), hex_u64(1), small("01")),
           hex_u64(2), 16174400);
    EXPECT(compress, hex_u64(2), "20" THRICE, 1470400);
    EXPECT(RISTRETTO "multi_scalar_mul_internal<" RISTRETTO "P, " RISTRETTO "S>",
           LIST(JOIN("03", first, hex_u64(1), hex_u64(2)),
                JOIN("03", small("01"), small("01"), small("00"))),
           hex_u64(3), 3 * (5510 + 5510) + 17313960);
    EXPECT(RISTRETTO "point_equals", LIST(hex_u64(2), hex_u64(3)), "01", 84540);
    EXPECT(RISTRETTO "point_mul_internal", LIST(first, small("00"), "01"), first, 17313960);
    EXPECT(compress, first, small("00"), 1470400);
    EXPECT(compress, hex_u64(4), "UNKNOWN_INVARIANT_VIOLATION_ERROR", 1470400);
    for (uint64_t handle = 4; handle < 10000; handle++)
        EXPECT(RISTRETTO "point_identity_internal", "", hex_u64(handle), 5510);
    EXPECT(RISTRETTO "point_identity_internal", "", "abort 0x90004", 5510);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(ed25519_pays_as_far_as_it_gets), RIG_TEST(multi_ed25519_needs_its_threshold),
        RIG_TEST(secp256k1_recovers_a_key),       RIG_TEST(bls_checks_keys_and_proofs),
        RIG_TEST(bls_signs_as_the_standard_says), RIG_TEST(bls_signatures_aggregate),
        RIG_TEST(ristretto_scalars_are_reduced),  RIG_TEST(ristretto_points_are_handles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
