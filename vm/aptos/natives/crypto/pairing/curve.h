/* What tells BLS12-381 and BN254 apart. One set of functions serves both.
 *
 * Each is a curve y^2 = x^3 + b over a prime field Fq. G1 is a group of its points, G2 a group on
 * its twist over Fq2, and Gt a group within Fq12. All three have the prime order r. */
#ifndef MOVEGAS_APTOS_NATIVES_PAIRING_CURVE_H
#define MOVEGAS_APTOS_NATIVES_PAIRING_CURVE_H

#include "vm/aptos/natives/crypto/pairing/field.h"

enum {
    AP_FQ12_TERMS = 6,
    AP_EXPONENT_DIGITS = 4,
    AP_EXPONENT_TERMS = 6,
};

/* A polynomial in w over Fq2, the constant term first, where w^6 is the curve's `xi`. */
typedef struct ap_fq12 {
    ap_fq2 terms[AP_FQ12_TERMS];
} ap_fq12;

/* Affine coordinates, so a point has one form. Those of G1 have no imaginary part. */
typedef struct ap_point {
    bool is_finite; /* a cleared point is the point at infinity */
    ap_fq2 x;
    ap_fq2 y;
} ap_point;

typedef struct ap_curve ap_curve;

/* G1 or G2. */
typedef struct ap_group {
    const ap_curve *curve;
    size_t degree; /* of the coordinates' field: 1 for G1, 2 for G2 */
    ap_fq2 b;
    ap_point generator;
} ap_group;

typedef enum ap_family {
    /* The seed is negative, the twist's b is b * xi, and points have the bytes of Zcash. */
    AP_FAMILY_BLS12,
    /* The seed is positive, the twist's b is b / xi, and points have the bytes of arkworks. */
    AP_FAMILY_BN,
} ap_family;

struct ap_curve {
    ap_family family;
    uint64_t seed; /* without its sign; q and r are polynomials in it */
    ap_prime q;
    ap_prime r;
    ap_fq2 xi;
    ap_fq2 frobenius; /* w^(q - 1) */
    /* The hard part of the pairing's final exponent, as the sum of [i][j] * q^i * seed^j. Libraries
     * use different multiples of (q^4 - q^2 + 1) / r here, and the chain's one decides the bytes of
     * a pairing. */
    int hard_exponent[AP_EXPONENT_DIGITS][AP_EXPONENT_TERMS];
    ap_group g1;
    ap_group g2;
    ap_fq12 gt_generator; /* the pairing of the other two generators */
};

extern const ap_curve ap_bls12_381, ap_bn254;

#endif
