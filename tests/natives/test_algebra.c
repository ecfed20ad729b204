/* 0x1::crypto_algebra. Elements are numbered from 0 in the order made. */
#include "tests/natives/rig.h"

#define BLS(name) "0x1::bls12381_algebra::" name
#define BN(name) "0x1::bn254_algebra::" name
#define OP(name, types) "0x1::crypto_algebra::" name "_internal<" types ">"
#define PAIR BLS("G1") "," BLS("G2") "," BLS("Gt")
#define G1_GENERATOR                                                                               \
    "3097f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb" \
    "22c6bb"

static const char *two(uint64_t a, uint64_t b) {
    return LIST(hex_u64(a), hex_u64(b));
}

static const char *some(uint64_t handle) {
    return LIST("01", hex_u64(handle));
}

static const char *none(void) {
    return LIST("00", hex_u64(0));
}

static void start_algebra(uint64_t gas_version) {
    static const char *const names[] = {"Fr",
                                        "Fq",
                                        "Fq12",
                                        "G1",
                                        "G2",
                                        "Gt",
                                        "FormatFrLsb",
                                        "FormatFrMsb",
                                        "FormatFq12LscLsb",
                                        "FormatG1Compr",
                                        "FormatG1Uncompr",
                                        "FormatG2Compr",
                                        "FormatG2Uncompr",
                                        "FormatGt",
                                        "HashG1XmdSha256SswuRo"};
    const char *markers = "";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        markers = JOIN(markers, "struct ", names[i], " { dummy: bool }\n");
    rig_start(gas_version);
    rig.context.testing = true;
    rig_module("0x1::bls12381_algebra", markers);
    rig_module("0x1::bn254_algebra", markers);
    rig_module("0x1::crypto_algebra",
               "native fun zero_internal<S>(): u64 native fun one_internal<S>(): u64\n"
               "native fun from_u64_internal<S>(u64): u64\n"
               "native fun order_internal<S>(): vector<u8>\n"
               "native fun eq_internal<S>(u64, u64): bool\n"
               "native fun add_internal<S>(u64, u64): u64 native fun neg_internal<S>(u64): u64\n"
               "native fun sub_internal<S>(u64, u64): u64 native fun sqr_internal<S>(u64): u64\n"
               "native fun double_internal<S>(u64): u64\n"
               "native fun div_internal<S>(u64, u64): (bool, u64)\n"
               "native fun inv_internal<S>(u64): (bool, u64)\n"
               "native fun scalar_mul_internal<G, S>(u64, u64): u64\n"
               "native fun multi_scalar_mul_internal<G, S>(vector<u64>, vector<u64>): u64\n"
               "native fun hash_to_internal<S, H>(&vector<u8>, &vector<u8>): u64\n"
               "native fun pairing_internal<A, B, T>(u64, u64): u64\n"
               "native fun multi_pairing_internal<A, B, T>(vector<u64>, vector<u64>): u64\n"
               "native fun rand_insecure_internal<S>(): u64\n"
               "native fun upcast_internal<S, L>(u64): u64\n"
               "native fun downcast_internal<L, S>(u64): (bool, u64)\n"
               "native fun serialize_internal<S, F>(u64): vector<u8>\n"
               "native fun deserialize_internal<S, F>(&vector<u8>): (bool, u64)");
}

/* Element 0 is the generator of G1. */
static void start_curves(uint64_t gas_version) {
    start_algebra(gas_version);
    EXPECT(OP("one", BLS("G1")), "", hex_u64(0), 400);
}

static void prime_fields_wrap_around(void **state) {
    (void)state;
    const char *order = "2030644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001";
    const char *seventh = "2006e9c21069503b73ac9dc0d0edede80d4ee2d80a5a8834a709b290cbfdb6db6e";
    start_algebra(54);
    EXPECT(OP("zero", BN("Fr")), "", hex_u64(0), 380);
    EXPECT(OP("one", BN("Fr")), "", hex_u64(1), 7750);
    EXPECT(OP("from_u64", BN("Fr")), hex_u64(7), hex_u64(2), 24780);
    EXPECT(OP("div", BN("Fr")), two(1, 2), some(3), 8070 + 2238570);
    EXPECT(OP("div", BN("Fr")), two(1, 0), none(), 8070);
    EXPECT(OP("inv", BN("Fr")), hex_u64(0), none(), 2222160);
    EXPECT(OP("serialize", BN("Fr") "," BN("FormatFrMsb")), hex_u64(3), seventh, 47320);
    EXPECT(OP("sub", BN("Fr")), two(0, 1), hex_u64(4), 19060);
    EXPECT(OP("sqr", BN("Fr")), hex_u64(4), hex_u64(5), 7920);
    EXPECT(OP("eq", BN("Fr")), two(1, 5), "01", 8070);
    EXPECT(OP("add", BN("Fr")), two(4, 1), hex_u64(6), 8040);
    EXPECT(OP("eq", BN("Fr")), two(0, 6), "01", 8070);
    EXPECT(OP("deserialize", BN("Fr") "," BN("FormatFrMsb")), seventh, some(7), 30730);
    EXPECT(OP("deserialize", BN("Fr") "," BN("FormatFrMsb")), order, none(), 30730);
    EXPECT(OP("deserialize", BN("Fr") "," BN("FormatFrMsb")), "0100", none(), 0);
}

static void orders_are_free(void **state) {
    (void)state;
    start_algebra(54);
    EXPECT(OP("order", BLS("G1")), "",
           "2001000000fffffffffe5bfeff02a4bd5305d8a10908d83933487d9d2953a7ed73", 0);
    const char *order = rig_call(OP("order", BLS("Fq12")), "");
    assert_memory_equal(order, "bc041175f55da544c7625f8c", 24); /* 572 bytes */
}

static void what_is_not_there_aborts(void **state) {
    (void)state;
    start_algebra(54);
    EXPECT(OP("one", BN("Fq")), "", hex_u64(0), 380);
    EXPECT(OP("neg", BN("Fr")), hex_u64(0), "UNKNOWN_INVARIANT_VIOLATION_ERROR", 0);
    EXPECT(OP("neg", BN("Fq")), hex_u64(1), "UNKNOWN_INVARIANT_VIOLATION_ERROR", 0);
    EXPECT(OP("one", "u64"), "", "abort 0xc0001", 0);
    EXPECT(OP("double", BN("Fq")), hex_u64(0), "abort 0xc0001", 0);
    EXPECT(OP("serialize", BN("Fr") "," BLS("FormatFrLsb")), hex_u64(0), "abort 0xc0001", 0);
    rig_set_feature(AP_FEATURE_BN254_STRUCTURES, false);
    EXPECT(OP("one", BN("G1")), "", "abort 0xc0001", 0);
}

static void elements_may_take_a_megabyte(void **state) {
    (void)state;
    start_algebra(54);
    for (uint64_t handle = 0; handle < (1 << 20) / 32; handle++)
        EXPECT(OP("zero", BLS("Fr")), "", hex_u64(handle), 7750);
    EXPECT(OP("zero", BLS("Fr")), "", "abort 0x90003", 7750);
    start_algebra(54);
    for (uint64_t handle = 0; handle < (1 << 20) / 192; handle++)
        EXPECT(OP("zero", BN("G2")), "", hex_u64(handle), 380);
    EXPECT(OP("zero", BN("G2")), "", "abort 0x90003", 380);
}

static void points_are_written_and_checked(void **state) {
    (void)state;
    const char *read = OP("deserialize", BLS("G1") "," BLS("FormatG1Compr"));
    for (uint64_t version = 20; version <= 21; version++) {
        start_curves(version);
        EXPECT(OP("serialize", BLS("G1") "," BLS("FormatG1Compr")), hex_u64(0), G1_GENERATOR,
               74030 + (version == 20 ? 0 : 4449240));
    }
    EXPECT(read, G1_GENERATOR, some(1), 37848050);
    EXPECT(read, hex_vector(JOIN("c0", hex_repeat("00", 47))), some(2), 37848050);
    /* x = 4 is on the curve, but outside the group. */
    EXPECT(read, hex_vector(JOIN("80", hex_repeat("00", 46), "04")), none(), 37848050);
    EXPECT(OP("sub", BLS("G1")), two(0, 1), hex_u64(3), 409760);
    EXPECT(OP("eq", BLS("G1")), two(2, 3), "01", 185080);
    EXPECT(OP("eq", BLS("G1")), two(0, 3), "00", 185080);
    EXPECT(OP("deserialize", BLS("G1") "," BLS("FormatG1Uncompr")),
           hex_vector(JOIN(&G1_GENERATOR[2], hex_repeat("00", 48))), none(), 26490650);
}

static void stray_bits_in_a_point_were_once_overlooked(void **state) {
    (void)state;
    const char *read = OP("deserialize", BLS("G1") "," BLS("FormatG1Compr"));
    const char *read_long = OP("deserialize", BLS("G1") "," BLS("FormatG1Uncompr"));
    const char *infinity = hex_vector(JOIN("e0", hex_repeat("11", 47)));
    start_curves(41);
    const char *generator =
        rig_call(OP("serialize", BLS("G1") "," BLS("FormatG1Uncompr")), hex_u64(0));
    const char *with_sign = JOIN("6037", generator + 4);
    EXPECT(read, infinity, none(), 37848050);
    EXPECT(read_long, with_sign, none(), 26490650);

    start_curves(40);
    EXPECT(read, infinity, some(1), 37848050);
    EXPECT(read_long, with_sign, some(2), 26490650);
    EXPECT(OP("zero", BLS("G1")), "", hex_u64(3), 400);
    EXPECT(OP("eq", BLS("G1")), two(1, 3), "01", 185080);
    EXPECT(OP("eq", BLS("G1")), two(2, 0), "01", 185080);
    EXPECT(read, hex_vector(JOIN("40", hex_repeat("00", 47))), none(), 37848050);
}

/* The chain tests a point's order, but not that it is on the curve. These are (4x, 8y) of each
 * generator. */
static void a_point_on_a_scaled_curve_is_refused(void **state) {
    (void)state;
    const char *read = OP("deserialize", BLS("G1") "," BLS("FormatG1Uncompr"));
    const char *first = "11c418de19dfaa81b902970e74c3a9b8e03c4eaf8343abd8"
                        "4fa67119785bcef55553a103d1ec6bc0beeec02b6c8c1aeb"
                        "119d803aaa553a586eba37ff1a54fd791ec06da4c7763231"
                        "3877211772c3b326448e3a27b19c5720f153194a362fe9b2";
    const char *second = "017d77c29d46c9b31560575f56ba370f384960b389f3a02c"
                         "a1d70f0c8dea5eb8712fc44c3a55756068b4f4157411adf7"
                         "092a8acbc23c2a449820149cb71441471b91eb53e900ec0a"
                         "d1442d91eb8f45dc2eb00c9aa016efbf52015b230486f6e0"
                         "163513173bb9bfc74a4aedcb1ac8aff6f579f86f39b60ab9"
                         "cc73c2b9c2c3d735db0c693c360ced0d9b493aff82fc2345"
                         "192b737ce76bbcbd84fb7714078ea24f4286fac58b5f64fd"
                         "34825b67a6f3a6f835d24e65c969144fde9da43045c24007";
    start_curves(54);
    EXPECT(read, hex_vector(hex_repeat("00", 96)), none(), 26490650);
    assert_contains(rig_call(read, hex_vector(first)), "off the curve");
    assert_contains(
        rig_call(OP("deserialize", BLS("G2") "," BLS("FormatG2Uncompr")), hex_vector(second)),
        "off the curve");
}

/* RFC 9380, appendix J.9.1, for the empty message. */
static void hashing_to_the_curve_follows_the_standard(void **state) {
    (void)state;
    const char *hash = OP("hash_to", BLS("G1") "," BLS("HashG1XmdSha256SswuRo"));
    start_curves(54);
    EXPECT(hash, LIST(hex_text("QUUX-V01-CS02-with-BLS12381G1_XMD:SHA-256_SSWU_RO_"), "00"),
           hex_u64(1), 119541420);
    assert_contains(rig_call(OP("serialize", BLS("G1") "," BLS("FormatG1Uncompr")), hex_u64(1)),
                    "60052926add2207b76ca4fa57a8734416c8dc95e24501772c8");
    EXPECT(hash, LIST(hex_text(hex_repeat("d", 256)), "01aa"), hex_u64(2),
           119541420 + 1760 + 110280 + (17 + 256) * 1830);
}

static void multi_scalar_mul_is_priced_by_buckets(void **state) {
    (void)state;
    const char *msm = OP("multi_scalar_mul", BLS("G1") "," BLS("Fr"));
    start_curves(54);
    EXPECT(OP("from_u64", BLS("Fr")), hex_u64(33), hex_u64(1), 18150);
    EXPECT(OP("one", BLS("Fr")), "", hex_u64(2), 7750);
    EXPECT(msm, LIST(JOIN("01", hex_u64(0)), JOIN("01", hex_u64(1))), hex_u64(3),
           4449240 + (1 + 8 + 1) * 85 * 397220 + 8 * 85 * 193500);
    EXPECT(msm,
           LIST(JOIN("21", hex_repeat(hex_u64(0), 33)), JOIN("21", hex_repeat(hex_u64(2), 33))),
           hex_u64(4), 33 * 4449240ULL + (33 + 64 + 1) * 43ULL * 397220 + 64ULL * 43 * 193500);
    EXPECT(OP("eq", BLS("G1")), two(3, 4), "01", 185080);
    EXPECT(msm, LIST(JOIN("01", hex_u64(0)), "00"), "abort 0x10002", 0);
}

static void pairings_are_bilinear(void **state) {
    (void)state;
    const uint64_t to_affine = 4449240 + 4736780;
    start_curves(54);
    EXPECT(OP("one", BLS("G2")), "", hex_u64(1), 400);
    EXPECT(OP("one", BLS("Gt")), "", hex_u64(2), 7750);
    const char *generator = rig_call(OP("serialize", BLS("Gt") "," BLS("FormatGt")), hex_u64(2));
    assert_memory_equal(generator, "c004b68917caaa0543a808c53908f694d1b6", 36);
    assert_string_equal(generator + strlen(generator) - 16, "cf08bf6386e5410f");
    EXPECT(OP("double", BLS("G1")), hex_u64(0), hex_u64(3), 193500);
    EXPECT(OP("pairing", PAIR), two(3, 1), hex_u64(4), to_affine + 545232400);
    EXPECT(OP("from_u64", BLS("Fr")), hex_u64(2), hex_u64(5), 18150);
    EXPECT(OP("scalar_mul", BLS("Gt") "," BLS("Fr")), two(2, 5), hex_u64(6), 539056240);
    EXPECT(OP("multi_pairing", PAIR),
           LIST(JOIN("02", hex_u64(0), hex_u64(0)), JOIN("02", hex_u64(1), hex_u64(1))), hex_u64(7),
           2 * (to_affine + 169193110) + 330790330);
    EXPECT(OP("eq", BLS("Gt")), two(4, 6), "01", 26680);
    EXPECT(OP("eq", BLS("Gt")), two(4, 7), "01", 26680);
    EXPECT(OP("sub", BLS("Gt")), two(4, 2), hex_u64(8), 9219880);
    EXPECT(OP("eq", BLS("Gt")), two(2, 8), "01", 26680);
    EXPECT(OP("deserialize", BLS("Gt") "," BLS("FormatGt")), generator, some(9),
           410970 + 539056240 + 26680);
}

static void the_target_group_lies_in_the_field(void **state) {
    (void)state;
    const char *downcast = OP("downcast", BLS("Fq12") "," BLS("Gt"));
    start_curves(54);
    EXPECT(OP("one", BLS("Gt")), "", hex_u64(1), 7750);
    EXPECT(OP("upcast", BLS("Gt") "," BLS("Fq12")), hex_u64(1), hex_u64(1), 0);
    EXPECT(downcast, hex_u64(1), some(1), 539056240);
    EXPECT(OP("sub", BLS("Fq12")), two(1, 1), hex_u64(2), 64620);
    EXPECT(downcast, hex_u64(2), LIST("00", hex_u64(2)), 539056240);
    EXPECT(OP("inv", BLS("Fq12")), hex_u64(2), none(), 7371220);
    EXPECT(OP("deserialize", BLS("Fq12") "," BLS("FormatFq12LscLsb")),
           hex_vector(hex_repeat("ff", 576)), none(), 410970);
}

/* The generator of G1 is (1, 2). The last byte has 80 for the larger y, and 40 for infinity. */
static void bn254_points_have_their_flags_at_the_end(void **state) {
    (void)state;
    const char *read = OP("deserialize", BN("G1") "," BN("FormatG1Compr"));
    const char *read_long = OP("deserialize", BN("G1") "," BN("FormatG1Uncompr"));
    const char *write = OP("serialize", BN("G1") "," BN("FormatG1Compr"));
    const char *zeros = hex_repeat("00", 30);
    start_algebra(54);
    EXPECT(OP("one", BN("G1")), "", hex_u64(0), 380);
    EXPECT(OP("neg", BN("G1")), hex_u64(0), hex_u64(1), 380);
    EXPECT(write, hex_u64(0), JOIN("2001", zeros, "00"), 11650 + 82570);
    EXPECT(write, hex_u64(1), JOIN("2001", zeros, "80"), 11650 + 82570);
    EXPECT(read, JOIN("2001", zeros, "c0"), none(), 43188090);
    /* The coordinates at infinity need only be in range, and an uncompressed sign is overlooked. */
    EXPECT(read, JOIN("2001", zeros, "40"), some(2), 43188090);
    EXPECT(write, hex_u64(2), JOIN("2000", zeros, "40"), 11650 + 82570);
    EXPECT(read, JOIN("2001", zeros, "7f"), none(), 43188090);
    EXPECT(read_long, JOIN("4001", zeros, "0002", zeros, "80"), some(3), 39569760);
    EXPECT(OP("eq", BN("G1")), two(0, 3), "01", 97450);
    /* (4, 16) lies on a scaled copy of the curve. */
    EXPECT(read_long, JOIN("4004", zeros, "0010", zeros, "00"), none(), 39569760);

    EXPECT(OP("one", BN("G2")), "", hex_u64(4), 380);
    EXPECT(OP("serialize", BN("G2") "," BN("FormatG2Compr")), hex_u64(4),
           "40edf692d95cbdde46ddda5ef7d422436779445c5e66006a42761e1f12efde0018"
           "c212f3aeb785e49712e7a9353349aaf1255dfb31b7bf60723a480d9293938e19",
           2301000 + 127210);
    /* x = 1 is on the twist, but outside the group. */
    EXPECT(OP("deserialize", BN("G2") "," BN("FormatG2Compr")), JOIN("4001", hex_repeat("00", 63)),
           none(), 124451380);
    EXPECT(OP("hash_to", BN("G1") "," BLS("HashG1XmdSha256SswuRo")), "00 00", "abort 0xc0001", 0);
}

/* The handle of `number` times the generator of a group of BN254. */
static const char *bn254_multiple(const char *group, uint64_t number) {
    const char *generator = rig_call(test_format(OP("one", BN("%s")), group), "");
    const char *scalar = rig_call(OP("from_u64", BN("Fr")), hex_u64(number));
    return rig_call(test_format(OP("scalar_mul", BN("%s") "," BN("Fr")), group),
                    LIST(generator, scalar));
}

/* e(A, B) = e(alpha, beta) + e(inputs, gamma) + e(C, delta), on points whose logarithms are known:
 * 12 * 17 = 2 * 3 + (4 + 5 * input) * 7 + 5 * 13 holds for the input 3. */
static void the_equation_of_groth16_holds_on_bn254(void **state) {
    (void)state;
    const uint64_t to_affine = 11650 + 2301000;
    start_algebra(54);
    const char *left = rig_call(OP("pairing", BN("G1") "," BN("G2") "," BN("Gt")),
                                LIST(bn254_multiple("G1", 12), bn254_multiple("G2", 17)));
    assert_int_equal(rig.cost, to_affine + 385435650);
    for (uint64_t input = 3; input <= 4; input++) {
        const char *inputs =
            rig_call(OP("multi_scalar_mul", BN("G1") "," BN("Fr")),
                     LIST(JOIN("02", bn254_multiple("G1", 4), bn254_multiple("G1", 5)),
                          JOIN("02", rig_call(OP("one", BN("Fr")), ""),
                               rig_call(OP("from_u64", BN("Fr")), hex_u64(input)))));
        assert_int_equal(rig.cost, 2 * 11650 + (2 + 8 + 1) * 85 * 195740 + 8 * 85 * 117040);
        const char *right =
            rig_call(OP("multi_pairing", BN("G1") "," BN("G2") "," BN("Gt")),
                     LIST(JOIN("03", bn254_multiple("G1", 2), inputs, bn254_multiple("G1", 5)),
                          JOIN("03", bn254_multiple("G2", 3), bn254_multiple("G2", 7),
                               bn254_multiple("G2", 13))));
        assert_int_equal(rig.cost, 3 * (to_affine + 124293990) + 234886460);
        EXPECT(OP("eq", BN("Gt")), LIST(left, right), input == 3 ? "01" : "00", 22310);
    }
    EXPECT(OP("downcast", BN("Fq12") "," BN("Gt")), left, LIST("01", left), 354498260);
    EXPECT(OP("neg", BLS("Gt")), left, "UNKNOWN_INVARIANT_VIOLATION_ERROR", 0);
}

static void random_elements_are_members_and_need_no_flag(void **state) {
    (void)state;
    static const char *const kinds[][2] = {
        {BN("Fr"), BN("FormatFrLsb")},     {BN("Fq12"), BN("FormatFq12LscLsb")},
        {BN("G2"), BN("FormatG2Compr")},   {BN("Gt"), BN("FormatGt")},
        {BLS("G1"), BLS("FormatG1Compr")}, {BLS("Fq12"), BLS("FormatFq12LscLsb")},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        start_algebra(54);
        const char *make = test_format(OP("rand_insecure", "%s"), kinds[i][0]);
        EXPECT(make, "", hex_u64(0), 0);
        rig_set_feature(AP_FEATURE_BN254_STRUCTURES, false);
        EXPECT(make, "", hex_u64(1), 0);
        rig_set_feature(AP_FEATURE_BN254_STRUCTURES, true);
        assert_string_equal(rig_call(test_format(OP("eq", "%s"), kinds[i][0]), two(0, 1)), "00");
        const char *bytes =
            rig_call(test_format(OP("serialize", "%s,%s"), kinds[i][0], kinds[i][1]), hex_u64(1));
        assert_string_equal(
            rig_call(test_format(OP("deserialize", "%s,%s"), kinds[i][0], kinds[i][1]), bytes),
            some(2));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(prime_fields_wrap_around),
        RIG_TEST(orders_are_free),
        RIG_TEST(what_is_not_there_aborts),
        RIG_TEST(elements_may_take_a_megabyte),
        RIG_TEST(points_are_written_and_checked),
        RIG_TEST(stray_bits_in_a_point_were_once_overlooked),
        RIG_TEST(a_point_on_a_scaled_curve_is_refused),
        RIG_TEST(hashing_to_the_curve_follows_the_standard),
        RIG_TEST(multi_scalar_mul_is_priced_by_buckets),
        RIG_TEST(pairings_are_bilinear),
        RIG_TEST(the_target_group_lies_in_the_field),
        RIG_TEST(bn254_points_have_their_flags_at_the_end),
        RIG_TEST(the_equation_of_groth16_holds_on_bn254),
        RIG_TEST(random_elements_are_members_and_need_no_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
