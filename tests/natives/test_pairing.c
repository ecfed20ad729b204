/* The fields, groups and pairings of both curves, below the natives. */
#include "tests/support/support.h"
#include "vm/aptos/natives/crypto/pairing/hash_to_curve.h"
#include "vm/aptos/natives/crypto/pairing/pairing.h"

static const ap_curve *const curves[] = {&ap_bls12_381, &ap_bn254};
static const ap_group *const groups[] = {&ap_bls12_381.g1, &ap_bls12_381.g2, &ap_bn254.g1,
                                         &ap_bn254.g2};

/* Often small or just below the prime, where carries and signs go wrong. */
static ap_number random_number(test_random *random, const ap_prime *prime) {
    uint64_t words[8];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = test_random_next(random);
    size_t size = test_random_below(random, 3) ? sizeof words : test_random_below(random, 18);
    ap_number number = ap_mod_reduce(prime, (mg_bytes){(const uint8_t *)words, size});
    return test_random_below(random, 2) ? number : ap_mod_negate(prime, number);
}

static ap_fq2 random_fq2(test_random *random, const ap_curve *curve) {
    ap_fq2 a = {.real = random_number(random, &curve->q)};
    a.imaginary = random_number(random, &curve->q);
    return a;
}

static void assert_same(ap_fq12 a, ap_fq12 b) {
    assert_memory_equal(&a, &b, sizeof a);
}

static ap_fq12 pair(const ap_curve *curve, ap_point left, ap_point right) {
    ap_fq12 product = ap_fq12_of(1);
    ap_miller_loop(curve, left, right, &product);
    return ap_final_exponentiation(curve, product);
}

static void fq2_divides_and_takes_roots(void **state) {
    (void)state;
    test_random random = {1};
    for (size_t i = 0; i < 600; i++) {
        const ap_curve *curve = curves[i % 2];
        const ap_prime *q = &curve->q;
        ap_fq2 a = random_fq2(&random, curve);
        ap_fq2 b = random_fq2(&random, curve);
        ap_fq2 quotient = ap_fq2_divide(q, ap_fq2_multiply(q, a, b), b);
        assert_true(ap_fq2_equal(quotient, ap_fq2_is_zero(b) ? b : a));
        ap_fq2 square = ap_fq2_square(q, a);
        ap_fq2 root;
        assert_true(ap_fq2_square_root(q, square, &root));
        assert_true(ap_fq2_equal(root, a) || ap_fq2_equal(root, ap_fq2_negate(q, a)));
        assert_int_equal(ap_fq2_square_root(q, ap_fq2_multiply(q, square, curve->xi), &root),
                         ap_fq2_is_zero(a));
    }
}

static void fq12_is_a_field(void **state) {
    (void)state;
    test_random random = {2};
    for (size_t i = 0; i < 8; i++) {
        const ap_curve *curve = curves[i % 2];
        ap_fq12 a;
        for (size_t term = 0; term < AP_FQ12_TERMS; term++)
            a.terms[term] = random_fq2(&random, curve);
        assert_true(ap_fq12_is_one(ap_fq12_multiply(curve, a, ap_fq12_invert(curve, a))));
        assert_same(ap_fq12_square(curve, a), ap_fq12_multiply(curve, a, a));
        assert_same(ap_fq12_frobenius(curve, a, 1), ap_fq12_power(curve, a, curve->q.value));
        assert_same(ap_fq12_frobenius(curve, a, 6), ap_fq12_conjugate(curve, a));
    }
}

static void points_come_back_from_their_bytes(void **state) {
    (void)state;
    test_random random = {3};
    for (size_t i = 0; i < 40; i++) {
        const ap_group *group = groups[i % 4];
        ap_number scalar = i < 4 ? (ap_number){0} : random_number(&random, &group->curve->r);
        ap_point point = ap_point_multiply(group->curve, group->generator, scalar);
        assert_true(ap_point_is_on_curve(group, point));
        assert_true(ap_point_is_in_group(group, point));
        for (int compressed = 0; compressed < 2; compressed++) {
            uint8_t bytes[2 * sizeof(ap_fq2)];
            ap_point read;
            ap_point_write(group, point, compressed, bytes);
            assert_true(ap_point_read(group, bytes, compressed, &read));
            assert_true(ap_point_equal(read, point));
        }
    }
}

static void the_group_test_agrees_with_the_order(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const ap_group *group = groups[i];
        size_t outside = 0;
        for (uint64_t x = 0; x < 12; x++) {
            ap_point point = {.is_finite = true, .x = ap_fq2_of(x)};
            if (!ap_solve_for_y(group, ap_fq2_of(0), group->b, point.x, &point.y))
                continue;
            bool is_outside =
                ap_point_multiply(group->curve, point, group->curve->r.value).is_finite;
            assert_int_equal(ap_point_is_in_group(group, point), !is_outside);
            outside += is_outside;
        }
        assert_int_equal(outside == 0, group == &ap_bn254.g1);
    }
}

/* The generators of Gt are the figures that Aptos has for them. */
static void pairings_are_bilinear_and_give_the_chains_generator(void **state) {
    (void)state;
    test_random random = {4};
    for (size_t i = 0; i < 12; i++) {
        const ap_curve *curve = curves[i % 2];
        ap_number a = i < 2 ? (ap_number){{1}} : random_number(&random, &curve->r);
        ap_number b = i < 2 ? a : random_number(&random, &curve->r);
        assert_same(pair(curve, ap_point_multiply(curve, curve->g1.generator, a),
                         ap_point_multiply(curve, curve->g2.generator, b)),
                    ap_fq12_power(curve, curve->gt_generator, ap_mod_multiply(&curve->r, a, b)));
        assert_true(ap_fq12_is_one(pair(curve, (ap_point){0}, curve->g2.generator)));
    }
}

static const char *hash_of_abc(const ap_group *group, const char *domain) {
    ap_point point = ap_hash_to_curve(group, (mg_bytes){(const uint8_t *)domain, strlen(domain)},
                                      (mg_bytes){(const uint8_t *)"abc", 3});
    uint8_t bytes[sizeof(ap_fq2)];
    ap_point_write(group, point, true, bytes);
    const char *hex = "";
    for (size_t i = 0; i < ap_point_size(group, true); i++)
        hex = test_format("%s%02x", hex, bytes[i]);
    return hex;
}

/* The first two have the inputs of RFC 9380, appendices J.9.1 and J.10.1. All are as py_ecc gives.
 */
static void hashes_match_other_implementations(void **state) {
    (void)state;
    assert_string_equal(
        hash_of_abc(&ap_bls12_381.g1, "QUUX-V01-CS02-with-BLS12381G1_XMD:SHA-256_SSWU_RO_"),
        "83567bc5ef9c690c2ab2ecdf6a96ef1c139cc0b2f284dca0a9a7943388a49a3aee664ba5379a7655d3c68900be"
        "2f6903");
    assert_string_equal(
        hash_of_abc(&ap_bls12_381.g2, "QUUX-V01-CS02-with-BLS12381G2_XMD:SHA-256_SSWU_RO_"),
        "939cddbccdc5e91b9623efd38c49f81a6f83f175e80b06fc374de9eb4b41dfe4ca3a230ed250fbe3a2acf73a41"
        "177fd802c2d18e033b960562aae3cab37a27ce00d80ccd5ba4b7fe0e7a210245129dbec7780ccc7954725f4168"
        "aff2787776e6");
    char long_domain[AP_MAX_PLAIN_DOMAIN + 2] = {0};
    memset(long_domain, 'd', AP_MAX_PLAIN_DOMAIN + 1);
    assert_string_equal(hash_of_abc(&ap_bls12_381.g1, long_domain),
                        "a0eeb56f3de466e58cf04c8b856fa4d1615331b1fd6bba2941a2ca74cd04e58409ba40c160"
                        "3cf5f3390aa521b1cb3f72");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fq2_divides_and_takes_roots),
        cmocka_unit_test(fq12_is_a_field),
        cmocka_unit_test(points_come_back_from_their_bytes),
        cmocka_unit_test(the_group_test_agrees_with_the_order),
        cmocka_unit_test(pairings_are_bilinear_and_give_the_chains_generator),
        cmocka_unit_test(hashes_match_other_implementations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
