/* Uses only those functions of GMP that take no memory from the heap for numbers of this size. */
#include "vm/aptos/natives/crypto/pairing/field.h"

#include <string.h>

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a limb is taken to be 64 bits");

enum {
    PRODUCT_WORDS = 2 * AP_NUMBER_WORDS
};

bool ap_number_is_zero(ap_number a) {
    return mpn_zero_p(a.words, AP_NUMBER_WORDS);
}

int ap_number_compare(ap_number a, ap_number b) {
    return mpn_cmp(a.words, b.words, AP_NUMBER_WORDS);
}

size_t ap_number_bit_count(const ap_number *a) {
    for (mp_size_t count = AP_NUMBER_WORDS; count > 0; count--)
        if (a->words[count - 1] != 0)
            return mpn_sizeinbase(a->words, count, 2);
    return 0;
}

/* --- The prime field --- */

bool ap_mod_read(const ap_prime *prime, const uint8_t *bytes, ap_number *number) {
    *number = (ap_number){0};
    memcpy(number->words, bytes, ap_prime_size(prime));
    return ap_number_compare(*number, prime->value) < 0;
}

/* `wide` has twice as many words as the prime. */
static ap_number remainder_of(const ap_prime *prime, const mp_limb_t *wide) {
    mp_limb_t quotient[AP_NUMBER_WORDS + 1];
    ap_number rest = {0};
    mpn_tdiv_qr(quotient, rest.words, 0, wide, 2 * prime->word_count, prime->value.words,
                prime->word_count);
    return rest;
}

ap_number ap_mod_reduce(const ap_prime *prime, mg_bytes bytes) {
    mp_limb_t wide[PRODUCT_WORDS] = {0};
    memcpy(wide, bytes.data, bytes.size);
    return remainder_of(prime, wide);
}

ap_number ap_mod_add(const ap_prime *prime, ap_number a, ap_number b) {
    mpn_add_n(a.words, a.words, b.words, prime->word_count);
    if (mpn_cmp(a.words, prime->value.words, prime->word_count) >= 0)
        mpn_sub_n(a.words, a.words, prime->value.words, prime->word_count);
    return a;
}

ap_number ap_mod_negate(const ap_prime *prime, ap_number a) {
    if (!ap_number_is_zero(a))
        mpn_sub_n(a.words, prime->value.words, a.words, prime->word_count);
    return a;
}

ap_number ap_mod_multiply(const ap_prime *prime, ap_number a, ap_number b) {
    mp_limb_t product[PRODUCT_WORDS];
    mpn_mul_n(product, a.words, b.words, prime->word_count);
    return remainder_of(prime, product);
}

/* By the extended Euclidean algorithm. GMP wants the larger number first and gives the cofactor of
 * that one, so it gets a + prime. */
ap_number ap_mod_invert(const ap_prime *prime, ap_number a) {
    mp_size_t count = prime->word_count;
    mp_limb_t larger[AP_NUMBER_WORDS + 1];
    mp_limb_t smaller[AP_NUMBER_WORDS + 1];
    mp_limb_t divisor[AP_NUMBER_WORDS];
    mp_limb_t cofactor[AP_NUMBER_WORDS + 1];
    mp_size_t signed_size;
    mpn_add_n(larger, a.words, prime->value.words, count);
    mpn_copyi(smaller, prime->value.words, count);
    mpn_gcdext(divisor, cofactor, &signed_size, larger, count, smaller, count);
    ap_number inverse = {0};
    memcpy(inverse.words, cofactor,
           (size_t)(signed_size < 0 ? -signed_size : signed_size) * sizeof *cofactor);
    return signed_size < 0 ? ap_mod_negate(prime, inverse) : inverse;
}

/* a * b + c * d, with one reduction. */
static ap_number sum_of_products(const ap_prime *prime, const ap_number *a, const ap_number *b,
                                 const ap_number *c, const ap_number *d) {
    mp_limb_t first[PRODUCT_WORDS];
    mp_limb_t second[PRODUCT_WORDS];
    mpn_mul_n(first, a->words, b->words, prime->word_count);
    mpn_mul_n(second, c->words, d->words, prime->word_count);
    mpn_add_n(first, first, second, 2 * prime->word_count);
    return remainder_of(prime, first);
}

static ap_number halve(const ap_prime *prime, ap_number a) {
    if (a.words[0] & 1)
        mpn_add_n(a.words, a.words, prime->value.words, prime->word_count);
    mpn_rshift(a.words, a.words, prime->word_count, 1);
    return a;
}

/* Raises to the power (q + 1) / 4. The square of that is `a` if `a` is a square, and else -a. */
static bool square_root(const ap_prime *q, ap_number a, ap_number *root) {
    ap_number exponent = q->value;
    mpn_add_1(exponent.words, exponent.words, q->word_count, 1);
    *root = (ap_number){{1}};
    for (size_t bit = 8 * ap_prime_size(q); bit-- > 2;) {
        *root = ap_mod_multiply(q, *root, *root);
        if (ap_number_bit(&exponent, bit))
            *root = ap_mod_multiply(q, *root, a);
    }
    return ap_number_compare(ap_mod_multiply(q, *root, *root), a) == 0;
}

/* --- Fq2. The coordinates of G1 have no imaginary part, and take the short ways here. --- */

ap_fq2 ap_fq2_of(uint64_t number) {
    return (ap_fq2){.real = {{number}}};
}

bool ap_fq2_is_zero(ap_fq2 a) {
    return ap_number_is_zero(a.real) && ap_number_is_zero(a.imaginary);
}

bool ap_fq2_equal(ap_fq2 a, ap_fq2 b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

ap_fq2 ap_fq2_add(const ap_prime *q, ap_fq2 a, ap_fq2 b) {
    return (ap_fq2){ap_mod_add(q, a.real, b.real), ap_mod_add(q, a.imaginary, b.imaginary)};
}

ap_fq2 ap_fq2_negate(const ap_prime *q, ap_fq2 a) {
    return (ap_fq2){ap_mod_negate(q, a.real), ap_mod_negate(q, a.imaginary)};
}

ap_fq2 ap_fq2_subtract(const ap_prime *q, ap_fq2 a, ap_fq2 b) {
    return ap_fq2_add(q, a, ap_fq2_negate(q, b));
}

ap_fq2 ap_fq2_conjugate(const ap_prime *q, ap_fq2 a) {
    return (ap_fq2){a.real, ap_mod_negate(q, a.imaginary)};
}

ap_fq2 ap_fq2_multiply(const ap_prime *q, ap_fq2 a, ap_fq2 b) {
    if (ap_number_is_zero(a.imaginary) && ap_number_is_zero(b.imaginary))
        return (ap_fq2){.real = ap_mod_multiply(q, a.real, b.real)};
    ap_number negated = ap_mod_negate(q, a.imaginary);
    return (ap_fq2){sum_of_products(q, &a.real, &b.real, &negated, &b.imaginary),
                    sum_of_products(q, &a.real, &b.imaginary, &a.imaginary, &b.real)};
}

ap_fq2 ap_fq2_square(const ap_prime *q, ap_fq2 a) {
    return ap_fq2_multiply(q, a, a);
}

/* The product of `a` and its conjugate. */
static ap_number norm(const ap_prime *q, ap_fq2 a) {
    return sum_of_products(q, &a.real, &a.real, &a.imaginary, &a.imaginary);
}

ap_fq2 ap_fq2_divide(const ap_prime *q, ap_fq2 a, ap_fq2 b) {
    if (!ap_number_is_zero(b.imaginary)) {
        a = ap_fq2_multiply(q, a, ap_fq2_conjugate(q, b));
        b.real = norm(q, b);
    }
    return ap_fq2_multiply(q, a, (ap_fq2){.real = ap_mod_invert(q, b.real)});
}

/* As with complex numbers, the root's real part is the root of (real part +- length) / 2. */
bool ap_fq2_square_root(const ap_prime *q, ap_fq2 a, ap_fq2 *root) {
    ap_number part;
    if (ap_number_is_zero(a.imaginary)) {
        bool is_real = square_root(q, a.real, &part);
        *root = is_real ? (ap_fq2){.real = part} : (ap_fq2){.imaginary = part};
        return true;
    }
    ap_number length;
    if (!square_root(q, norm(q, a), &length))
        return false;
    if (!square_root(q, halve(q, ap_mod_add(q, a.real, length)), &part))
        square_root(q, halve(q, ap_mod_add(q, a.real, ap_mod_negate(q, length))), &part);
    *root = (ap_fq2){part, ap_mod_multiply(q, halve(q, a.imaginary), ap_mod_invert(q, part))};
    return true;
}
