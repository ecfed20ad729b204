/* The section numbers are those of RFC 9380. */
#include "vm/aptos/natives/crypto/pairing/hash_to_curve.h"

#include <nettle/memxor.h>
#include <nettle/sha2.h>
#include <string.h>

enum {
    BYTES_PER_NUMBER = 64,
    MAX_KERNEL = 5,
};

/* The simplified SWU map needs a curve y^2 = x^3 + a * x + b whose `a` is not zero. An isogeny
 * leads from there to the group's curve. Section 8.8 lists its polynomials; here it is given by its
 * kernel, which takes far fewer numbers. */
typedef struct suite {
    ap_fq2 a;
    ap_fq2 b;
    ap_fq2 z;
    size_t kernel_size;
    ap_fq2 kernel[MAX_KERNEL]; /* the x of each pair of opposite points */
    ap_fq2 scale;              /* the image's x is divided by its square, and its y by its cube */
} suite;

static const suite g1_suite = {
    .a = {.real = {{0x5cf428082d584c1d, 0x98936f8da0e0f97f, 0xd8e8981aefd881ac, 0xb0ea985383ee66a8,
                    0x3d693a02c96d4982, 0x00144698a3b8e943}}},
    .b = {.real = {{0xd1cc48e98e172be0, 0x5a23215a316ceaa5, 0xa0b9c14fcef35ef5, 0x2016c1f0f24f4070,
                    0x018b12e8753eee3b, 0x12e2908d11688030}}},
    .z = {.real = {{11}}},
    .kernel_size = 5,
    .kernel[0] = {.real = {{0x42f0c5d90634bcf4, 0x18773405f3256127, 0xb39d5319cfc261ea,
                            0xd7f31f2fbff088ac, 0xf0d97a4c6b7f968e, 0x010ef325dd1e98bd}}},
    .kernel[1] = {.real = {{0x46880f54bf2b2f7c, 0x1fb5e5a8b43b9c1a, 0xeb5380b575e31985,
                            0x1abf0e9a96479623, 0x21eed4c1479d1325, 0x0d7f2d0d03ae0353}}},
    .kernel[2] = {.real = {{0x2a4724385ed0fc8e, 0x638560b8bb416af0, 0xac012c259ca3a67f,
                            0x82019b4e12e491fb, 0x5aa18e6c1189a18c, 0x105249b4cac630ce}}},
    .kernel[3] = {.real = {{0x7c37464fb8bfe4a7, 0xc9a8f1cd5f8ed429, 0x948b7f423ddcc560,
                            0xa2b866b803baa468, 0x0727cd9356905701, 0x140d41735b10ce71}}},
    .kernel[4] = {.real = {{0xe753fde16e97c3d7, 0x2d1ceca1ac0e9123, 0x9aa54f0f07736d12,
                            0x9ab85847223bfaed, 0x490a94f654d9b103, 0x1665a9c648e78314}}},
    .scale = {.real = {{11}}},
};

/* -n modulo q, for a small n. */
#define MINUS(n)                                                                                   \
    {                                                                                              \
        {                                                                                          \
            0xb9feffffffffaaab - (n), 0x1eabfffeb153ffff, 0x6730d2a0f6b0f624, 0x64774b84f38512bf,  \
                0x4b1ba7b6434bacd7, 0x1a0111ea397fe69a                                             \
        }                                                                                          \
    }

static const suite g2_suite = {
    .a = {.imaginary = {{240}}},
    .b = {{{1012}}, {{1012}}},
    .z = {MINUS(2), MINUS(1)},
    .kernel_size = 1,
    .kernel[0] = {MINUS(6), {{6}}},
    .scale = {.real = MINUS(3)},
};

static void finish_block(struct sha256_ctx *hash, uint8_t index, mg_bytes domain, uint8_t *block) {
    uint8_t domain_size = (uint8_t)domain.size;
    sha256_update(hash, 1, &index);
    sha256_update(hash, domain.size, domain.data);
    sha256_update(hash, 1, &domain_size);
    sha256_digest(hash, SHA256_DIGEST_SIZE, block); /* this also starts the next hash */
}

/* expand_message_xmd of section 5.3.1, for a whole number of blocks. */
static void expand_message(mg_bytes domain, mg_bytes message, uint8_t *bytes, size_t size) {
    static const uint8_t padding[SHA256_BLOCK_SIZE] = {0};
    struct sha256_ctx hash;
    sha256_init(&hash);
    uint8_t short_domain[SHA256_DIGEST_SIZE];
    if (domain.size > AP_MAX_PLAIN_DOMAIN) {
        sha256_update(&hash, strlen(AP_LONG_DOMAIN_PREFIX), (const uint8_t *)AP_LONG_DOMAIN_PREFIX);
        sha256_update(&hash, domain.size, domain.data);
        sha256_digest(&hash, sizeof short_domain, short_domain);
        domain = (mg_bytes){short_domain, sizeof short_domain};
    }
    const uint8_t size_bytes[] = {(uint8_t)(size >> 8), (uint8_t)size};
    uint8_t first[SHA256_DIGEST_SIZE];
    sha256_update(&hash, sizeof padding, padding);
    sha256_update(&hash, message.size, message.data);
    sha256_update(&hash, sizeof size_bytes, size_bytes);
    finish_block(&hash, 0, domain, first);

    uint8_t block[SHA256_DIGEST_SIZE] = {0};
    for (size_t i = 0; i < size / sizeof block; i++) {
        memxor(block, first, sizeof block);
        sha256_update(&hash, sizeof block, block);
        finish_block(&hash, (uint8_t)(i + 1), domain, block);
        memcpy(bytes + i * sizeof block, block, sizeof block);
    }
}

static ap_number reduce_big_endian(const ap_prime *q, const uint8_t *bytes) {
    uint8_t reversed[BYTES_PER_NUMBER];
    for (size_t i = 0; i < sizeof reversed; i++)
        reversed[i] = bytes[sizeof reversed - 1 - i];
    return ap_mod_reduce(q, (mg_bytes){reversed, sizeof reversed});
}

/* sgn0 of section 4.1. */
static bool is_odd(ap_fq2 a) {
    return (ap_number_is_zero(a.real) ? a.imaginary : a.real).words[0] & 1;
}

/* The simplified SWU map of section 6.6.2. */
static ap_point map_to_curve(const ap_group *group, const suite *in, ap_fq2 u) {
    const ap_prime *q = &group->curve->q;
    ap_fq2 ratio = ap_fq2_multiply(q, in->z, ap_fq2_square(q, u));
    ap_fq2 sum = ap_fq2_add(q, ap_fq2_square(q, ratio), ratio);
    ap_fq2 x = ap_fq2_divide(q, in->b, in->a);
    if (ap_fq2_is_zero(sum))
        x = ap_fq2_divide(q, x, in->z);
    else
        x = ap_fq2_negate(q, ap_fq2_add(q, x, ap_fq2_divide(q, x, sum)));
    ap_point mapped = {.is_finite = true, .x = x};
    if (!ap_solve_for_y(group, in->a, in->b, mapped.x, &mapped.y)) {
        mapped.x = ap_fq2_multiply(q, ratio, x);
        ap_solve_for_y(group, in->a, in->b, mapped.x, &mapped.y);
    }
    return is_odd(mapped.y) == is_odd(u) ? mapped : ap_point_negate(group->curve, mapped);
}

static ap_fq2 times(const ap_prime *q, uint64_t factor, ap_fq2 a) {
    return ap_fq2_multiply(q, ap_fq2_of(factor), a);
}

/* Velu's formulas. Each kernel point (k, l) adds (6k^2 + 2a) / (x - k) + 4l^2 / (x - k)^2 to x, and
 * y is multiplied by the derivative of the new x. */
static ap_point apply_isogeny(const ap_prime *q, const suite *in, ap_point point) {
    ap_fq2 x = point.x;
    ap_fq2 derivative = ap_fq2_of(1);
    for (size_t i = 0; i < in->kernel_size; i++) {
        ap_fq2 k = in->kernel[i];
        if (ap_fq2_equal(point.x, k))
            return (ap_point){0};
        ap_fq2 inverse = ap_fq2_divide(q, ap_fq2_of(1), ap_fq2_subtract(q, point.x, k));
        ap_fq2 first = ap_fq2_add(q, times(q, 6, ap_fq2_square(q, k)), times(q, 2, in->a));
        first = ap_fq2_multiply(q, first, inverse);
        ap_fq2 second = times(q, 4, ap_cubic(q, in->a, in->b, k));
        second = ap_fq2_multiply(q, second, ap_fq2_square(q, inverse));
        x = ap_fq2_add(q, x, ap_fq2_add(q, first, second));
        derivative = ap_fq2_subtract(
            q, derivative, ap_fq2_multiply(q, ap_fq2_add(q, first, times(q, 2, second)), inverse));
    }
    ap_fq2 square = ap_fq2_square(q, in->scale);
    return (ap_point){true, ap_fq2_divide(q, x, square),
                      ap_fq2_divide(q, ap_fq2_multiply(q, point.y, derivative),
                                    ap_fq2_multiply(q, square, in->scale))};
}

static ap_point difference(const ap_curve *curve, ap_point a, ap_point b) {
    return ap_point_add(curve, a, ap_point_negate(curve, b));
}

/* Multiplies by h_eff of section 8.8. With the seed s, that is 1 - s in G1. With the Frobenius map
 * f, it is (s - 1) * (s + f) - 1 + 2 * f^2 in G2 (appendix G.3). */
static ap_point clear_cofactor(const ap_group *group, ap_point point) {
    const ap_curve *curve = group->curve;
    ap_point multiple = ap_point_times_seed(curve, point);
    if (group->degree == 1)
        return difference(curve, point, multiple);
    ap_point image = ap_point_frobenius(curve, point);
    ap_point total = ap_point_add(curve, multiple, image);
    total = difference(curve, difference(curve, ap_point_times_seed(curve, total), total), point);
    image = ap_point_frobenius(curve, image);
    return ap_point_add(curve, total, ap_point_add(curve, image, image));
}

ap_point ap_hash_to_curve(const ap_group *group, mg_bytes domain, mg_bytes message) {
    const ap_prime *q = &group->curve->q;
    const suite *in = group->degree == 1 ? &g1_suite : &g2_suite;
    size_t element_size = group->degree * BYTES_PER_NUMBER;
    uint8_t bytes[4 * BYTES_PER_NUMBER] = {0};
    expand_message(domain, message, bytes, 2 * element_size);
    ap_point total = {0};
    for (size_t i = 0; i < 2; i++) {
        ap_fq2 u = {.real = reduce_big_endian(q, bytes + i * element_size)};
        if (group->degree == 2)
            u.imaginary = reduce_big_endian(q, bytes + i * element_size + BYTES_PER_NUMBER);
        total = ap_point_add(group->curve, total, apply_isogeny(q, in, map_to_curve(group, in, u)));
    }
    return clear_cofactor(group, total);
}
