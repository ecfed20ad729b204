/* The extension field and the three groups of BLS12-381, on blst. */
#include "vm/aptos/natives/crypto/config.h"

#if HAS_BLST

#include "vm/aptos/natives/crypto/arithmetic.h"

#include <blst.h>
#include <string.h>

#define UNUSED __attribute__((unused))
#define SELF const ap_arithmetic *self UNUSED

enum {
    COEFFICIENTS = 12,
    COEFFICIENT_SIZE = 48,
    SCALAR_BITS = 255,
    COMPRESSED_FLAG = 0x80,
};

/* --- Fq12: twelve numbers modulo q, in the same order in memory and in bytes --- */

static void fq12_from_u64(SELF, void *out, uint64_t number) {
    const uint64_t words[AP_PRIME_WORDS] = {number};
    memset(out, 0, sizeof(blst_fp12));
    blst_fp_from_uint64(out, words);
}

static bool fq12_equal(SELF, const void *a, const void *b) {
    return blst_fp12_is_equal(a, b);
}

static void fq12_add(SELF, void *out, const void *a, const void *b) {
    for (size_t i = 0; i < COEFFICIENTS; i++)
        blst_fp_add((blst_fp *)out + i, (const blst_fp *)a + i, (const blst_fp *)b + i);
}

static void fq12_negate(SELF, void *out, const void *a) {
    for (size_t i = 0; i < COEFFICIENTS; i++)
        blst_fp_cneg((blst_fp *)out + i, (const blst_fp *)a + i, true);
}

static void fq12_multiply(SELF, void *out, const void *a, const void *b) {
    blst_fp12_mul(out, a, b);
}

static void fq12_invert(SELF, void *out, const void *a) {
    blst_fp12_inverse(out, a);
}

static void fq12_write(SELF, uint8_t *bytes, const void *a, bool compressed UNUSED) {
    for (size_t i = 0; i < COEFFICIENTS; i++)
        blst_lendian_from_fp(bytes + i * COEFFICIENT_SIZE, (const blst_fp *)a + i);
}

/* blst reduces what it reads, so a number that is too large is written back differently. */
static bool fq12_read(SELF, void *out, const uint8_t *bytes, bool compressed) {
    for (size_t i = 0; i < COEFFICIENTS; i++)
        blst_fp_from_lendian((blst_fp *)out + i, bytes + i * COEFFICIENT_SIZE);
    uint8_t again[sizeof(blst_fp12)];
    fq12_write(self, again, out, compressed);
    return memcmp(again, bytes, sizeof again) == 0;
}

const ap_arithmetic ap_bls12_381_fq12 = {
    .size = sizeof(blst_fp12),
    .from_u64 = fq12_from_u64,
    .equal = fq12_equal,
    .add = fq12_add,
    .negate = fq12_negate,
    .read = fq12_read,
    .write = fq12_write,
    .multiply = fq12_multiply,
    .invert = fq12_invert,
};

/* --- Gt: its addition is the field's multiplication --- */

static void gt_pair(void *out, const void *const *left, const void *const *right, size_t count) {
    blst_fp12 product = *blst_fp12_one();
    for (size_t i = 0; i < count; i++) {
        if (blst_p1_is_inf(left[i]) || blst_p2_is_inf(right[i]))
            continue;
        blst_p1_affine p;
        blst_p2_affine q;
        blst_fp12 factor;
        blst_p1_to_affine(&p, left[i]);
        blst_p2_to_affine(&q, right[i]);
        blst_miller_loop(&factor, &q, &p);
        blst_fp12_mul(&product, &product, &factor);
    }
    blst_final_exp(out, &product);
}

static void gt_from_u64(SELF, void *out, uint64_t number) {
    const void *left = blst_p1_generator();
    const void *right = blst_p2_generator();
    gt_pair(out, &left, &right, number);
}

static void gt_scale(void *out, const void *a, const uint8_t *scalar) {
    blst_fp12 power = *blst_fp12_one();
    for (size_t bit = SCALAR_BITS; bit-- > 0;) {
        blst_fp12_sqr(&power, &power);
        if (scalar[bit / 8] >> (bit % 8) & 1)
            blst_fp12_mul(&power, &power, a);
    }
    *(blst_fp12 *)out = power;
}

static bool gt_contains(const void *element) {
    return blst_fp12_in_group(element);
}

const ap_arithmetic ap_bls12_381_gt = {
    .size = sizeof(blst_fp12),
    .within = &ap_bls12_381_fq12,
    .from_u64 = gt_from_u64,
    .equal = fq12_equal,
    .add = fq12_multiply,
    .negate = fq12_invert,
    .read = fq12_read,
    .write = fq12_write,
    .scale = gt_scale,
    .contains = gt_contains,
    .pair = gt_pair,
};

/* --- G1 and G2, whose functions in blst differ only in a digit --- */

/* A coordinate is `degree` numbers modulo q, the highest first. False if one is too large. */
static bool read_coordinates(blst_fp *out, const uint8_t *bytes, size_t degree) {
    for (size_t i = 0; i < 2 * degree; i++, bytes += COEFFICIENT_SIZE) {
        blst_fp *number = &out[i / degree * degree + degree - 1 - i % degree];
        uint8_t again[COEFFICIENT_SIZE];
        blst_fp_from_bendian(number, bytes);
        blst_bendian_from_fp(again, number);
        if (memcmp(again, bytes, sizeof again) != 0)
            return false;
    }
    return true;
}

#define CURVE(n)                                                                                   \
    static void g##n##_from_u64(SELF, void *out, uint64_t number) {                                \
        *(blst_p##n *)out = number ? *blst_p##n##_generator() : (blst_p##n){0};                    \
    }                                                                                              \
    static bool g##n##_equal(SELF, const void *a, const void *b) {                                 \
        if (blst_p##n##_is_inf(a) || blst_p##n##_is_inf(b))                                        \
            return blst_p##n##_is_inf(a) && blst_p##n##_is_inf(b);                                 \
        return blst_p##n##_is_equal(a, b);                                                         \
    }                                                                                              \
    static void g##n##_add(SELF, void *out, const void *a, const void *b) {                        \
        blst_p##n##_add_or_double(out, a, b);                                                      \
    }                                                                                              \
    static void g##n##_negate(SELF, void *out, const void *a) {                                    \
        memmove(out, a, sizeof(blst_p##n));                                                        \
        blst_p##n##_cneg(out, true);                                                               \
    }                                                                                              \
    static bool g##n##_read(SELF, void *out, const uint8_t *bytes, bool compressed) {              \
        blst_p##n##_affine point;                                                                  \
        if (((bytes[0] & COMPRESSED_FLAG) != 0) != compressed ||                                   \
            blst_p##n##_deserialize(&point, bytes) != BLST_SUCCESS)                                \
            return false;                                                                          \
        blst_p##n##_from_affine(out, &point);                                                      \
        return blst_p##n##_affine_in_g##n(&point);                                                 \
    }                                                                                              \
    static bool g##n##_resembles_member(const uint8_t *bytes) {                                    \
        blst_p##n##_affine point;                                                                  \
        return read_coordinates((blst_fp *)&point, bytes, n) &&                                    \
               !blst_p##n##_affine_is_inf(&point) && blst_p##n##_affine_in_g##n(&point);           \
    }                                                                                              \
    static void g##n##_write(SELF, uint8_t *bytes, const void *a, bool compressed) {               \
        (compressed ? blst_p##n##_compress : blst_p##n##_serialize)(bytes, a);                     \
    }                                                                                              \
    static void g##n##_scale(void *out, const void *a, const uint8_t *scalar) {                    \
        blst_p##n##_mult(out, a, scalar, SCALAR_BITS);                                             \
    }                                                                                              \
    static void g##n##_hash(void *out, mg_bytes domain, mg_bytes message) {                        \
        blst_hash_to_g##n(out, message.data, message.size, domain.data, domain.size, NULL, 0);     \
    }                                                                                              \
    const ap_arithmetic ap_bls12_381_g##n = {                                                      \
        .size = sizeof(blst_p##n),                                                                 \
        .from_u64 = g##n##_from_u64,                                                               \
        .equal = g##n##_equal,                                                                     \
        .add = g##n##_add,                                                                         \
        .negate = g##n##_negate,                                                                   \
        .read = g##n##_read,                                                                       \
        .write = g##n##_write,                                                                     \
        .scale = g##n##_scale,                                                                     \
        .resembles_member = g##n##_resembles_member,                                               \
        .hash = g##n##_hash,                                                                       \
    }

CURVE(1);
CURVE(2);

#endif
