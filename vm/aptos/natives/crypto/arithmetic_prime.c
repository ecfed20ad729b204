/* Prime fields of up to 256 bits, on those functions of GMP that take no memory from the heap. */
#include "vm/aptos/natives/crypto/arithmetic.h"

#include <gmp.h>
#include <string.h>

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a limb is taken to be 64 bits");

enum {
    LIMBS = AP_FIELD_SIZE / sizeof(mp_limb_t),
    MAX_LIMBS = AP_MAX_ELEMENT_SIZE / sizeof(mp_limb_t),
};

const ap_prime ap_bls12_381_r = {
    {0xffffffff00000001, 0x53bda402fffe5bfe, 0x3339d80809a1d805, 0x73eda753299d7d48}};
const ap_prime ap_bls12_381_q = {{0xb9feffffffffaaab, 0x1eabfffeb153ffff, 0x6730d2a0f6b0f624,
                                  0x64774b84f38512bf, 0x4b1ba7b6434bacd7, 0x1a0111ea397fe69a}};
const ap_prime ap_bn254_r = {
    {0x43e1f593f0000001, 0x2833e84879b97091, 0xb85045b68181585d, 0x30644e72e131a029}};
const ap_prime ap_bn254_q = {
    {0x3c208c16d87cfd47, 0x97816a916871ca8d, 0xb85045b68181585d, 0x30644e72e131a029}};

size_t ap_prime_power(const ap_prime *prime, unsigned power, uint8_t bytes[AP_MAX_ELEMENT_SIZE]) {
    mp_limb_t product[MAX_LIMBS + AP_PRIME_WORDS] = {1};
    for (unsigned i = 0; i < power; i++) {
        mp_limb_t factor[MAX_LIMBS];
        memcpy(factor, product, sizeof factor);
        mpn_mul(product, factor, MAX_LIMBS, (const mp_limb_t *)prime->words, AP_PRIME_WORDS);
    }
    memcpy(bytes, product, AP_MAX_ELEMENT_SIZE);
    size_t size = AP_MAX_ELEMENT_SIZE;
    while (bytes[size - 1] == 0)
        size--;
    return size;
}

static const mp_limb_t *modulus_of(const ap_arithmetic *self) {
    return (const mp_limb_t *)self->modulus->words;
}

static void from_u64(const ap_arithmetic *self, void *out, uint64_t number) {
    const mp_limb_t limbs[LIMBS] = {number};
    memcpy(out, limbs, self->size);
}

static bool equal(const ap_arithmetic *self, const void *a, const void *b) {
    return memcmp(a, b, self->size) == 0;
}

/* Each modulus leaves the highest bit free, so a sum never carries. */
static void add(const ap_arithmetic *self, void *out, const void *a, const void *b) {
    mpn_add_n(out, a, b, LIMBS);
    if (mpn_cmp(out, modulus_of(self), LIMBS) >= 0)
        mpn_sub_n(out, out, modulus_of(self), LIMBS);
}

static void negate(const ap_arithmetic *self, void *out, const void *a) {
    if (mpn_zero_p(a, LIMBS))
        from_u64(self, out, 0);
    else
        mpn_sub_n(out, modulus_of(self), a, LIMBS);
}

static void multiply(const ap_arithmetic *self, void *out, const void *a, const void *b) {
    mp_limb_t product[2 * LIMBS];
    mp_limb_t quotient[LIMBS + 1];
    mpn_mul_n(product, a, b, LIMBS);
    mpn_tdiv_qr(quotient, out, 0, product, (mp_size_t)2 * LIMBS, modulus_of(self), LIMBS);
}

static void invert(const ap_arithmetic *self, void *out, const void *a) {
    mp_limb_t consumed[LIMBS];
    mp_limb_t scratch[16 * LIMBS]; /* it asks for 4 * LIMBS */
    memcpy(consumed, a, sizeof consumed);
    mpn_sec_invert(out, consumed, modulus_of(self), LIMBS, (mp_bitcnt_t)2 * LIMBS * GMP_NUMB_BITS,
                   scratch);
}

static bool read_number(const ap_arithmetic *self, void *out, const uint8_t *bytes,
                        bool compressed) {
    (void)compressed;
    memcpy(out, bytes, self->size);
    return mpn_cmp(out, modulus_of(self), LIMBS) < 0;
}

static void write_number(const ap_arithmetic *self, uint8_t *bytes, const void *a,
                         bool compressed) {
    (void)compressed;
    memcpy(bytes, a, self->size);
}

#define PRIME_FIELD(prime)                                                                         \
    {                                                                                              \
        .size = AP_FIELD_SIZE, .modulus = &(prime), .from_u64 = from_u64, .equal = equal,          \
        .add = add, .negate = negate, .read = read_number, .write = write_number,                  \
        .multiply = multiply, .invert = invert,                                                    \
    }

const ap_arithmetic ap_bls12_381_fr = PRIME_FIELD(ap_bls12_381_r);
const ap_arithmetic ap_bn254_fr = PRIME_FIELD(ap_bn254_r);
const ap_arithmetic ap_bn254_fq = PRIME_FIELD(ap_bn254_q);
