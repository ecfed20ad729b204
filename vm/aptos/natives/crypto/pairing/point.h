/* Points of G1 and G2, and of the curves that these groups lie on. */
#ifndef MOVEGAS_APTOS_NATIVES_PAIRING_POINT_H
#define MOVEGAS_APTOS_NATIVES_PAIRING_POINT_H

#include "vm/aptos/natives/crypto/pairing/curve.h"

bool ap_point_equal(ap_point a, ap_point b);
ap_point ap_point_negate(const ap_curve *curve, ap_point a);
ap_point ap_point_add(const ap_curve *curve, ap_point a, ap_point b);
ap_point ap_point_multiply(const ap_curve *curve, ap_point a, ap_number scalar);
/* Multiplies by the curve's seed, with its sign. */
ap_point ap_point_times_seed(const ap_curve *curve, ap_point a);
/* The Frobenius map of the curve, carried over to a point of its twist. */
ap_point ap_point_frobenius(const ap_curve *curve, ap_point a);

/* The slope of the line through two finite points, which is the tangent if they are the same. They
 * are not each other's negation. */
ap_fq2 ap_line_slope(const ap_curve *curve, ap_point a, ap_point b);
/* The sum of two such points. */
ap_point ap_point_add_along(const ap_curve *curve, ap_point a, ap_point b, ap_fq2 slope);

/* x^3 + a * x + b. */
ap_fq2 ap_cubic(const ap_prime *q, ap_fq2 a, ap_fq2 b, ap_fq2 x);
/* Finds either y whose square is that cubic, in the field of the group's coordinates. */
bool ap_solve_for_y(const ap_group *group, ap_fq2 a, ap_fq2 b, ap_fq2 x, ap_fq2 *y);
bool ap_point_is_on_curve(const ap_group *group, ap_point a);
/* Whether a point of the curve lies in the group. */
bool ap_point_is_in_group(const ap_group *group, ap_point a);

/* --- Bytes: x, or x and y, with flags in the spare bits --- */

/* The flags in the first byte of a point of BLS12-381. */
enum {
    AP_BLS_COMPRESSED = 0x80,
    AP_BLS_AT_INFINITY = 0x40,
    AP_BLS_LARGER_Y = 0x20,
};

size_t ap_point_size(const ap_group *group, bool compressed);
/* Checks the flags and the range of the coordinates. An uncompressed point may be off the curve,
 * and any point may be outside the group. */
bool ap_point_read(const ap_group *group, const uint8_t *bytes, bool compressed, ap_point *a);
void ap_point_write(const ap_group *group, ap_point a, bool compressed, uint8_t *bytes);

#endif
