/* The fields and groups behind 0x1::crypto_algebra, through one interface and without prices. */
#ifndef MOVEGAS_APTOS_NATIVES_ARITHMETIC_H
#define MOVEGAS_APTOS_NATIVES_ARITHMETIC_H

#include "vm/aptos/natives/crypto/pairing/curve.h"

enum {
    AP_MAX_ELEMENT_SIZE = 576 /* when written */
};

typedef union ap_element {
    ap_number number;
    ap_point point;
    ap_fq12 fq12; /* also an element of Gt */
} ap_element;

/* Which field or group is meant. */
typedef struct ap_domain {
    const ap_curve *curve;
    const ap_prime *prime; /* the order of a prime field or a group; q for Fq12 */
    const ap_group *group; /* G1 and G2 only */
} ap_domain;

typedef enum ap_reading {
    AP_READ_VALID,
    AP_READ_INVALID,
    /* A point of BLS12-381 that the chain accepts, since it tests only the order. */
    AP_READ_OFF_CURVE,
} ap_reading;

/* Groups are written additively. `out` may be one of the inputs. */
typedef struct ap_arithmetic {
    size_t size; /* of the member of ap_element that it uses; the functions touch no more */

    /* Any number in a field. In a group 0 or 1: the identity or the generator. */
    void (*from_u64)(const ap_domain *in, ap_element *out, uint64_t number);
    bool (*equal)(const ap_element *a, const ap_element *b);
    void (*add)(const ap_domain *in, ap_element *out, const ap_element *a, const ap_element *b);
    void (*negate)(const ap_domain *in, ap_element *out, const ap_element *a);
    /* `compressed` picks a point's format. Gt reads any element of Fq12: see ap_is_in_gt. */
    ap_reading (*read)(const ap_domain *in, ap_element *out, const uint8_t *bytes, bool compressed);
    void (*write)(const ap_domain *in, uint8_t *bytes, const ap_element *a, bool compressed);

    /* NULL in a group. `a` is not zero in `invert`. */
    void (*multiply)(const ap_domain *in, ap_element *out, const ap_element *a,
                     const ap_element *b);
    void (*invert)(const ap_domain *in, ap_element *out, const ap_element *a);
} ap_arithmetic;

extern const ap_arithmetic ap_prime_field, ap_extension_field, ap_curve_group, ap_target_group;

bool ap_is_in_gt(const ap_curve *curve, const ap_element *a);

/* The sum of scalars[i] * bases[i] in a group. `out` is none of the inputs. */
void ap_linear_combination(const ap_arithmetic *math, const ap_domain *in, ap_element *out,
                           const ap_element *const *bases, const ap_element *const *scalars,
                           size_t count);

/* Writes the number of elements in as few little-endian bytes as it needs, and returns how many. */
size_t ap_write_order(const ap_arithmetic *math, const ap_domain *in,
                      uint8_t bytes[AP_MAX_ELEMENT_SIZE]);

#endif
