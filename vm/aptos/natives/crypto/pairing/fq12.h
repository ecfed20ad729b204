/* The field in which pairings land. */
#ifndef MOVEGAS_APTOS_NATIVES_PAIRING_FQ12_H
#define MOVEGAS_APTOS_NATIVES_PAIRING_FQ12_H

#include "vm/aptos/natives/crypto/pairing/curve.h"

ap_fq12 ap_fq12_of(uint64_t number);
bool ap_fq12_is_one(ap_fq12 a);
ap_fq12 ap_fq12_add(const ap_curve *curve, ap_fq12 a, ap_fq12 b);
ap_fq12 ap_fq12_negate(const ap_curve *curve, ap_fq12 a);
/* Zero terms of `b` cost nothing. */
ap_fq12 ap_fq12_multiply(const ap_curve *curve, ap_fq12 a, ap_fq12 b);
ap_fq12 ap_fq12_square(const ap_curve *curve, ap_fq12 a);
ap_fq12 ap_fq12_invert(const ap_curve *curve, ap_fq12 a);
ap_fq12 ap_fq12_power(const ap_curve *curve, ap_fq12 a, ap_number exponent);
/* `a` to the power q, `times` over. */
ap_fq12 ap_fq12_frobenius(const ap_curve *curve, ap_fq12 a, unsigned times);
/* `a` to the power q^6. For an element of Gt, that is its inverse. */
ap_fq12 ap_fq12_conjugate(const ap_curve *curve, ap_fq12 a);

/* The bytes are twelve little-endian numbers. False if one is not below q. */
bool ap_fq12_read(const ap_curve *curve, const uint8_t *bytes, ap_fq12 *a);
void ap_fq12_write(const ap_curve *curve, ap_fq12 a, uint8_t *bytes);

#endif
