/* Arithmetic modulo a prime of up to 383 bits, and in the quadratic extension of such a field.
 *
 * Nothing in this folder runs in constant time: movegas checks public data and holds no secret. */
#ifndef MOVEGAS_APTOS_NATIVES_PAIRING_FIELD_H
#define MOVEGAS_APTOS_NATIVES_PAIRING_FIELD_H

#include <gmp.h>
#include <movegas/base.h>

enum {
    AP_NUMBER_WORDS = 6
};

/* The lowest word comes first, so its memory is the number in little-endian. */
typedef struct ap_number {
    mp_limb_t words[AP_NUMBER_WORDS];
} ap_number;

typedef struct ap_prime {
    ap_number value;
    mp_size_t word_count; /* the highest bit of these words is clear */
} ap_prime;

bool ap_number_is_zero(ap_number a);
int ap_number_compare(ap_number a, ap_number b);
/* The position of the highest set bit, plus one; 0 for zero. */
size_t ap_number_bit_count(const ap_number *a);

static inline bool ap_number_bit(const ap_number *a, size_t bit) {
    return a->words[bit / GMP_NUMB_BITS] >> (bit % GMP_NUMB_BITS) & 1;
}

/* The bytes that a number below the prime takes when written. */
static inline size_t ap_prime_size(const ap_prime *prime) {
    return (size_t)prime->word_count * sizeof(mp_limb_t);
}

/* --- The prime field. Every operand is below the prime. --- */

/* Reads ap_prime_size little-endian bytes. False if the number is not below the prime. */
bool ap_mod_read(const ap_prime *prime, const uint8_t *bytes, ap_number *number);
/* The remainder of a little-endian number of at most 64 bytes. */
ap_number ap_mod_reduce(const ap_prime *prime, mg_bytes bytes);
ap_number ap_mod_add(const ap_prime *prime, ap_number a, ap_number b);
ap_number ap_mod_negate(const ap_prime *prime, ap_number a);
ap_number ap_mod_multiply(const ap_prime *prime, ap_number a, ap_number b);
/* Gives zero for zero. */
ap_number ap_mod_invert(const ap_prime *prime, ap_number a);

/* --- Fq2: real + imaginary * u, where u * u = -1. The prime q is 3 modulo 4. --- */

typedef struct ap_fq2 {
    ap_number real;
    ap_number imaginary;
} ap_fq2;

ap_fq2 ap_fq2_of(uint64_t number);
bool ap_fq2_is_zero(ap_fq2 a);
bool ap_fq2_equal(ap_fq2 a, ap_fq2 b);
ap_fq2 ap_fq2_add(const ap_prime *q, ap_fq2 a, ap_fq2 b);
ap_fq2 ap_fq2_subtract(const ap_prime *q, ap_fq2 a, ap_fq2 b);
ap_fq2 ap_fq2_negate(const ap_prime *q, ap_fq2 a);
ap_fq2 ap_fq2_conjugate(const ap_prime *q, ap_fq2 a);
ap_fq2 ap_fq2_multiply(const ap_prime *q, ap_fq2 a, ap_fq2 b);
ap_fq2 ap_fq2_square(const ap_prime *q, ap_fq2 a);
/* Gives zero if `b` is zero. */
ap_fq2 ap_fq2_divide(const ap_prime *q, ap_fq2 a, ap_fq2 b);
/* Finds either of the two square roots. False if there is none. */
bool ap_fq2_square_root(const ap_prime *q, ap_fq2 a, ap_fq2 *root);

#endif
