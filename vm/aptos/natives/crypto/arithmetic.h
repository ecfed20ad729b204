/* The fields and groups behind 0x1::crypto_algebra, without their prices. */
#ifndef MOVEGAS_APTOS_NATIVES_ARITHMETIC_H
#define MOVEGAS_APTOS_NATIVES_ARITHMETIC_H

#include <movegas/base.h>

enum {
    AP_MAX_ELEMENT_SIZE = 576,
    AP_FIELD_SIZE = 32, /* of a prime field's element, which is its number in little-endian */
    AP_PRIME_WORDS = 6,
};

typedef struct ap_prime {
    uint64_t words[AP_PRIME_WORDS]; /* the lowest first */
} ap_prime;

extern const ap_prime ap_bls12_381_r, ap_bls12_381_q, ap_bn254_r, ap_bn254_q;

/* Writes a power of at most 12 in as few little-endian bytes as it needs, and returns how many. */
size_t ap_prime_power(const ap_prime *prime, unsigned power, uint8_t bytes[AP_MAX_ELEMENT_SIZE]);

/* Groups are written additively. `out` may be one of the inputs. An operation that the field or
 * group does not have is NULL. */
typedef struct ap_arithmetic ap_arithmetic;
struct ap_arithmetic {
    const char *refusal; /* if set, nothing else is */
    size_t size;         /* of an element, here and as the chain counts its memory */
    const ap_prime *modulus;
    const ap_arithmetic *within; /* the field that holds this group's elements as they are */

    /* Any number in a field. In a group 0 or 1: the identity or the generator. */
    void (*from_u64)(const ap_arithmetic *self, void *out, uint64_t number);
    bool (*equal)(const ap_arithmetic *self, const void *a, const void *b);
    void (*add)(const ap_arithmetic *self, void *out, const void *a, const void *b);
    void (*negate)(const ap_arithmetic *self, void *out, const void *a);
    /* `compressed` picks a point's format. The bytes have that format's size. */
    bool (*read)(const ap_arithmetic *self, void *out, const uint8_t *bytes, bool compressed);
    void (*write)(const ap_arithmetic *self, uint8_t *bytes, const void *a, bool compressed);

    /* Fields. `a` is not zero in `invert`. */
    void (*multiply)(const ap_arithmetic *self, void *out, const void *a, const void *b);
    void (*invert)(const ap_arithmetic *self, void *out, const void *a);

    /* Groups. The scalar has AP_FIELD_SIZE bytes. */
    void (*scale)(void *out, const void *a, const uint8_t *scalar);
    void (*hash)(void *out, mg_bytes domain, mg_bytes message);

    /* Curves. Whether uncompressed bytes that `read` turns down still pass the test of the group,
     * as points on a scaled copy of the curve do. */
    bool (*resembles_member)(const uint8_t *bytes);

    /* Target groups. */
    bool (*contains)(const void *field_element);
    void (*pair)(void *out, const void *const *left, const void *const *right, size_t count);
};

extern const ap_arithmetic ap_bls12_381_fr, ap_bn254_fr, ap_bn254_fq;
extern const ap_arithmetic ap_bls12_381_fq12, ap_bls12_381_g1, ap_bls12_381_g2, ap_bls12_381_gt;

#endif
