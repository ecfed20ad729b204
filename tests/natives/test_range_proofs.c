/* 0x1::ristretto255_bulletproofs. Points 0 and 1 are the bases of the commitments. */
#include "tests/natives/rig.h"

#define PROOFS(name) "0x1::ristretto255_bulletproofs::" name "_internal"
#define BYTES "vector<u8>"
#define BASES LIST(hex_u64(0), hex_u64(1))
#define DECLARE_BATCH                                                                              \
    "struct P { handle: u64 }\n"                                                                   \
    "native fun verify_batch_range_proof_internal(vector<" BYTES ">, &P, &P, " BYTES               \
    ", u64, " BYTES "): bool\n"

/* Made by the Aptos CLI for the domain "movegas": proofs that 255, and that 255 and 254, have 8
 * bits. The blindings are 7 and 8. */
#define FIRST "208032759004c284851a3a6fc0273ab238abc7c984fa52a6fd979c58813834dc0d"
#define SECOND "2020f4732d3c68c9e2f07d29c99f08c190bc895b5d33d093bc0a3583749c9cb84e"
static const char proof_of_one[] =
    "baa4807aec2d1e6bcb94c63e7860df7e953e8135f4500ab5b422d4e0c11ab15f"
    "3c3e4afd4a63bf3c84b930381ba879a3e69d10fe9ff744bf3803253a40edd605"
    "1c6b6f781479fba4667e8e029854ddcca15b2f8de8a2ecd1a3492193aa47bd1f"
    "1c17673784025c3009bf63409543e6776b3bfcec3f63945c9f880532ea9fe510"
    "96c3d1c71de2d46d419035fe0fe23559795e8078e9a3d7c8ce65ae2b5228a902"
    "4559ce5930351db642cf98fdb4925d1e502937546dba67eaa945fc6b2617d20d"
    "7f401a837825ec11b241911f074a97fcbc37c9105ccfc4a660d7b9aa74c5d60c"
    "decd0d76b29e78eddd55f4d5f79c2d4e22ad7e46b53fd3e49e0bff8ad838a041"
    "e493695b5acb2cc8796a5e294d2c3ad83810bb073e92d69b163c095fa606b94b"
    "94714d93267d5ead7fd566539b6470394f2410f8536ef92124e4033e6af4b079"
    "fc4d60d65fabf883bd605cf4342c66ff00d38de1e7f2b168173d8c18eded9272"
    "98eac3079e23dbea81ce8a0736e455884db29d44f7d96d3c50ef83e28696e605"
    "7cef4ada3df002f363aaa86267ed8b996e81ac43459616e5555f043b3a37777e"
    "8f119aaa20374de870881c3d2cdf2325400e32b48ee066da2c9b7a4d081f4a04"
    "68b1d32e060e4c58997557f4f96236841f491704a5cb897a6bc937d50f9cea03";
static const char proof_of_two[] =
    "8491b14ab4d7076120f67e464fd3c924fae6d88e7084555ccee073558902f132"
    "b442ceb14c1a747941974499ac9c62aed70425057409d69459ddd30e393abe6e"
    "cc8dfcbc2ff3476a4ab679a19b09259e863b188d062a7c4444eb72c7042f7357"
    "8a1ecb60f3b837e2835faa77daf3a62ee8cb1f86325d5175da44283cdea35e0d"
    "ffef3dd6693a6f09f88d5644f82935e8137c0951b052aea72eb3a26a7986a403"
    "1f31c67a4fee2b26cf19ad11a0efe40652ed5d8b2fb90fac0561cd19898dd30b"
    "24a79360edc092c37ae32d0f8239b6a1c6fc04a8655a572a1086f8dbd54ee209"
    "7e41f9e450253d454fe3d25b1269f88c2349944d8a01368f6bfa524902c63f41"
    "280837cf4c190e03738d9dc06d41ebc096abf019f9cc92521c3a8c3549099a37"
    "c850406cd6f61b8ff704be26cf364760b1049d776fd71fecf6b5c53a9a807905"
    "8eda1e3bb5aac08de1ebd44f1718b1727d52fe5d48a646be986e4d5b810c5360"
    "60574ad50e2532a9353f56d702bd4f47858407818606c60ec6893129a33bce17"
    "4eaad370c67af0646656b9b408b5130a8d96d1ac711972dda447d017ba698b30"
    "be4eef754c43cadf317bfca7d821c9f70232e0f3ce97406c3358b7b37754ea32"
    "e6d531897ed1b91f2674f423a69277c4abf387148c89d2ad4640e9a71c9ad825"
    "4ac931cb96d9b78b229088670db2dbb9128ca9d34319a71e4eb319d223533c01"
    "d479fd821a69babace0a19e7d655fcf005bfe7d2839a061963eaac272cb3580a";

enum {
    ELEMENT_DIGITS = 64,
    BASE = 117946510,
    PER_BYTE = 1210,
    PER_BIT = 10042530,
    ONE_OF_8_BITS = BASE + 480 * PER_BYTE + 8 * PER_BIT,
    TWO_OF_8_BITS = 256454490,
};

static void start_proofs(void) {
    rig_start(54);
    rig.context.testing = true;
    rig_module("0x1::ristretto255", "native fun point_decompress_internal(" BYTES "): (u64, bool)");
    rig_module("0x1::confidential_range_proofs", DECLARE_BATCH);
    rig_module("0x1::ristretto255_bulletproofs", DECLARE_BATCH
               "native fun verify_range_proof_internal(" BYTES ", &P, &P, " BYTES ", u64, " BYTES
               "): bool\n"
               "native fun prove_range_internal(" BYTES ", " BYTES ", u64, " BYTES
               ", &P, &P): (" BYTES ", " BYTES ")\n"
               "native fun prove_batch_range_internal(vector<" BYTES ">, vector<" BYTES
               ">, u64, " BYTES ", &P, &P): (" BYTES ", vector<" BYTES ">)");
    rig_call("0x1::ristretto255::point_decompress_internal",
             "20e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76");
    rig_call("0x1::ristretto255::point_decompress_internal",
             "208c9240b456a9e6dc65c377a1048d745f94a08cdb7f44cbcd7b46f34048871134");
}

static const char *claim(const char *commitments, const char *proof, uint64_t bits) {
    return LIST(commitments, BASES, hex_vector(proof), hex_u64(bits), hex_text("movegas"));
}

static const char *scalar(uint64_t number) {
    return JOIN("20", hex_u64(number), hex_repeat("00", 24));
}

static const char *opening(const char *values, const char *blindings, uint64_t bits) {
    return LIST(values, blindings, hex_u64(bits), hex_text("movegas"), BASES);
}

static void proofs_made_by_aptos_verify(void **state) {
    (void)state;
    const char *batch = PROOFS("verify_batch_range_proof");
    start_proofs();
    EXPECT(PROOFS("verify_range_proof"), claim(FIRST, proof_of_one, 8), "01", ONE_OF_8_BITS);
    EXPECT(batch, claim("01" FIRST, proof_of_one, 8), "01", 170995010);
    EXPECT(batch, claim("02" FIRST SECOND, proof_of_two, 8), "01", TWO_OF_8_BITS);
    EXPECT(batch, claim("02" SECOND FIRST, proof_of_two, 8), "00", TWO_OF_8_BITS);
    EXPECT(batch, claim("01" FIRST, proof_of_two, 16), "00", 250279620);
    EXPECT(batch, claim(JOIN("10", hex_repeat(FIRST, 16)), proof_of_two, 64), "00", 6039527790);
    EXPECT(PROOFS("verify_range_proof"),
           LIST(FIRST, BASES, hex_vector(proof_of_one), hex_u64(8), hex_text("other")), "00",
           ONE_OF_8_BITS);
    assert_string_equal(rig.log, "");
}

static void confidential_proofs_are_taken_for_a_batch(void **state) {
    (void)state;
    start_proofs();
    EXPECT("0x1::confidential_range_proofs::verify_batch_range_proof_internal",
           claim("02" FIRST SECOND, proof_of_two, 8), "01", TWO_OF_8_BITS);
    assert_contains(rig.log, "0x1::confidential_range_proofs");
}

/* A proof has four points, three scalars, its rounds' points and two scalars. */
static void every_part_of_a_proof_counts(void **state) {
    (void)state;
    const char *verify = PROOFS("verify_range_proof");
    const size_t count = strlen(proof_of_one) / ELEMENT_DIGITS;
    start_proofs();
    for (size_t i = 0; i < count; i++) {
        const char *before = test_copy(proof_of_one, i * ELEMENT_DIGITS);
        const char *after = proof_of_one + (i + 1) * ELEMENT_DIGITS;
        bool is_scalar = (i >= 4 && i < 7) || i >= count - 2;
        const char *other = is_scalar ? scalar(1) : SECOND;
        EXPECT(verify, claim(FIRST, JOIN(before, other + 2, after), 8), "00", ONE_OF_8_BITS);
        EXPECT(verify, claim(FIRST, JOIN(before, hex_repeat("00", 32), after), 8), "00",
               ONE_OF_8_BITS);
        EXPECT(verify, claim(FIRST, JOIN(before, hex_repeat("ff", 32), after), 8),
               is_scalar ? "abort 0x10001" : "00", ONE_OF_8_BITS - (is_scalar ? 8 * PER_BIT : 0));
    }
}

static void bad_sizes_abort(void **state) {
    (void)state;
    const char *verify = PROOFS("verify_range_proof");
    const char *batch = PROOFS("verify_batch_range_proof");
    start_proofs();
    static const size_t malformed[] = {0, 224, 287, 320, 288 + 32 * 64};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        EXPECT(verify, claim(FIRST, hex_repeat("00", malformed[i]), 8), "abort 0x10001",
               BASE + malformed[i] * PER_BYTE);
    EXPECT(verify, claim(FIRST, hex_repeat("00", 288 + 31 * 64), 8), "00",
           BASE + (288 + 31 * 64) * PER_BYTE + 8 * PER_BIT);
    EXPECT(batch, claim("02" FIRST SECOND, "", 8), "abort 0x10001", TWO_OF_8_BITS);
    EXPECT(verify, claim(FIRST, proof_of_one, 4), "abort 0x10003", 0);
    EXPECT(verify, claim(FIRST, proof_of_one, 128), "abort 0x10003", 0);
    EXPECT(batch, claim("00", proof_of_one, 24), "abort 0x10003", 0);
    EXPECT(batch, claim("00", proof_of_one, 8), "abort 0x10004", 0);
    EXPECT(batch, claim("03" FIRST FIRST FIRST, proof_of_one, 8), "abort 0x10004", 0);
    EXPECT(batch, claim(JOIN("20", hex_repeat(FIRST, 32)), proof_of_one, 8), "abort 0x10004", 0);
}

/* Verifies what a prover returned: a proof and its commitments. */
static const char *verdict(const char *verify, const char *made, uint64_t bits) {
    size_t proof_size = strcspn(made, " ");
    return rig_call(verify, LIST(made + proof_size + 1, BASES, test_copy(made, proof_size),
                                 hex_u64(bits), hex_text("movegas")));
}

static void tests_can_prove_what_is_in_range(void **state) {
    (void)state;
    const char *prove = PROOFS("prove_range");
    const char *verify = PROOFS("verify_range_proof");
    start_proofs();
    for (uint64_t bits = 8; bits <= 64; bits *= 2) {
        uint64_t largest = UINT64_MAX >> (64 - bits);
        assert_string_equal(
            verdict(verify, rig_call(prove, opening(scalar(largest), scalar(7), bits)), bits),
            "01");
    }
    assert_string_equal(verdict(verify, rig_call(prove, opening(scalar(0), scalar(0), 8)), 8),
                        "01");
    assert_string_equal(verdict(verify, rig_call(prove, opening(scalar(256), scalar(7), 8)), 8),
                        "00");
    EXPECT(prove, opening(JOIN("20", hex_u64(0), hex_u64(1), hex_repeat("00", 16)), scalar(7), 64),
           "abort 0x10002", 0);

    const char *values = JOIN("02", scalar(255), scalar(254));
    const char *made = rig_call(PROOFS("prove_batch_range"),
                                opening(values, JOIN("02", scalar(7), scalar(8)), 16));
    assert_int_equal(rig.cost, 0);
    assert_contains(made, " 02" FIRST SECOND);
    assert_string_equal(verdict(PROOFS("verify_batch_range_proof"), made, 16), "01");
    EXPECT(PROOFS("prove_batch_range"), opening(values, "00", 16), "abort 0x10005", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(proofs_made_by_aptos_verify),
        RIG_TEST(confidential_proofs_are_taken_for_a_batch),
        RIG_TEST(every_part_of_a_proof_counts),
        RIG_TEST(bad_sizes_abort),
        RIG_TEST(tests_can_prove_what_is_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
