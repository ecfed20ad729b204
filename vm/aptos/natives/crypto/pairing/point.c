/* The chord-and-tangent rule. GMP inverts for the price of about twenty multiplications, so
 * projective coordinates would gain little. */
#include "vm/aptos/natives/crypto/pairing/point.h"

bool ap_point_equal(ap_point a, ap_point b) {
    return a.is_finite == b.is_finite && ap_fq2_equal(a.x, b.x) && ap_fq2_equal(a.y, b.y);
}

ap_point ap_point_negate(const ap_curve *curve, ap_point a) {
    a.y = ap_fq2_negate(&curve->q, a.y);
    return a;
}

ap_fq2 ap_line_slope(const ap_curve *curve, ap_point a, ap_point b) {
    const ap_prime *q = &curve->q;
    if (!ap_fq2_equal(a.x, b.x))
        return ap_fq2_divide(q, ap_fq2_subtract(q, b.y, a.y), ap_fq2_subtract(q, b.x, a.x));
    ap_fq2 square = ap_fq2_square(q, a.x);
    return ap_fq2_divide(q, ap_fq2_add(q, square, ap_fq2_add(q, square, square)),
                         ap_fq2_add(q, a.y, a.y));
}

ap_point ap_point_add_along(const ap_curve *curve, ap_point a, ap_point b, ap_fq2 slope) {
    const ap_prime *q = &curve->q;
    ap_fq2 x = ap_fq2_subtract(q, ap_fq2_square(q, slope), ap_fq2_add(q, a.x, b.x));
    ap_fq2 y = ap_fq2_subtract(q, ap_fq2_multiply(q, slope, ap_fq2_subtract(q, a.x, x)), a.y);
    return (ap_point){true, x, y};
}

ap_point ap_point_add(const ap_curve *curve, ap_point a, ap_point b) {
    if (!a.is_finite || !b.is_finite)
        return a.is_finite ? a : b;
    if (ap_fq2_equal(a.x, b.x) && ap_fq2_is_zero(ap_fq2_add(&curve->q, a.y, b.y)))
        return (ap_point){0};
    return ap_point_add_along(curve, a, b, ap_line_slope(curve, a, b));
}

ap_point ap_point_multiply(const ap_curve *curve, ap_point a, ap_number scalar) {
    ap_point total = {0};
    for (size_t bit = ap_number_bit_count(&scalar); bit-- > 0;) {
        total = ap_point_add(curve, total, total);
        if (ap_number_bit(&scalar, bit))
            total = ap_point_add(curve, total, a);
    }
    return total;
}

ap_point ap_point_times_seed(const ap_curve *curve, ap_point a) {
    a = ap_point_multiply(curve, a, (ap_number){{curve->seed}});
    return curve->family == AP_FAMILY_BLS12 ? ap_point_negate(curve, a) : a;
}

/* A point (x, y) of the twist stands for (x * w^2, y * w^3) on a BN curve, and for
 * (x / w^2, y / w^3) on a BLS12 curve. */
ap_point ap_point_frobenius(const ap_curve *curve, ap_point a) {
    const ap_prime *q = &curve->q;
    ap_fq2 factor = curve->frobenius;
    if (curve->family == AP_FAMILY_BLS12)
        factor = ap_fq2_divide(q, ap_fq2_of(1), factor);
    ap_fq2 square = ap_fq2_square(q, factor);
    a.x = ap_fq2_multiply(q, ap_fq2_conjugate(q, a.x), square);
    a.y = ap_fq2_multiply(q, ap_fq2_conjugate(q, a.y), ap_fq2_multiply(q, square, factor));
    return a;
}

ap_fq2 ap_cubic(const ap_prime *q, ap_fq2 a, ap_fq2 b, ap_fq2 x) {
    return ap_fq2_add(q, ap_fq2_multiply(q, ap_fq2_add(q, ap_fq2_square(q, x), a), x), b);
}

bool ap_solve_for_y(const ap_group *group, ap_fq2 a, ap_fq2 b, ap_fq2 x, ap_fq2 *y) {
    const ap_prime *q = &group->curve->q;
    return ap_fq2_square_root(q, ap_cubic(q, a, b, x), y) &&
           (group->degree == 2 || ap_number_is_zero(y->imaginary));
}

bool ap_point_is_on_curve(const ap_group *group, ap_point a) {
    const ap_prime *q = &group->curve->q;
    return !a.is_finite ||
           ap_fq2_equal(ap_fq2_square(q, a.y), ap_cubic(q, ap_fq2_of(0), group->b, a.x));
}

/* G2 consists of the points that the Frobenius map multiplies by q modulo r. That is the seed on a
 * BLS12 curve, and six times its square on a BN curve, where G1 is the whole curve. */
bool ap_point_is_in_group(const ap_group *group, ap_point a) {
    const ap_curve *curve = group->curve;
    bool is_bn = curve->family == AP_FAMILY_BN;
    if (group->degree == 1)
        return is_bn || !ap_point_multiply(curve, a, curve->r.value).is_finite;
    ap_point multiple = ap_point_times_seed(curve, a);
    if (is_bn)
        multiple = ap_point_multiply(curve, ap_point_times_seed(curve, multiple), (ap_number){{6}});
    return ap_point_equal(multiple, ap_point_frobenius(curve, a));
}
