/* After Vercauteren, "Optimal pairings" (2010). */
#include "vm/aptos/natives/crypto/pairing/pairing.h"

#include <stdlib.h>

typedef struct miller {
    const ap_curve *curve;
    ap_point left;
    ap_point multiple; /* of the right point */
    ap_fq12 value;
} miller;

/* Adds a point to the multiple, and multiplies the value by their line at the left point. The
 * powers of w move the line from the twist to the curve; they are right up to a factor that the
 * final exponentiation removes. */
static void step(miller *loop, ap_point addend) {
    const ap_curve *curve = loop->curve;
    const ap_prime *q = &curve->q;
    bool is_bn = curve->family == AP_FAMILY_BN;
    ap_fq2 slope = ap_line_slope(curve, loop->multiple, addend);
    ap_fq12 line = {0};
    line.terms[is_bn ? 0 : 3] = loop->left.y;
    line.terms[is_bn ? 1 : 2] = ap_fq2_negate(q, ap_fq2_multiply(q, slope, loop->left.x));
    line.terms[is_bn ? 3 : 0] = ap_fq2_subtract(q, ap_fq2_multiply(q, slope, addend.x), addend.y);
    loop->value = ap_fq12_multiply(curve, loop->value, line);
    loop->multiple = ap_point_add_along(curve, loop->multiple, addend, slope);
}

/* The seed on a BLS12 curve, and 6 * seed + 2 on a BN curve. */
static ap_number loop_count(const ap_curve *curve) {
    ap_number count = {{curve->seed}};
    if (curve->family == AP_FAMILY_BN)
        count = ap_mod_add(&curve->q, ap_mod_multiply(&curve->q, count, (ap_number){{6}}),
                           (ap_number){{2}});
    return count;
}

void ap_miller_loop(const ap_curve *curve, ap_point left, ap_point right, ap_fq12 *product) {
    if (!left.is_finite || !right.is_finite)
        return;
    miller loop = {curve, left, right, ap_fq12_of(1)};
    ap_number count = loop_count(curve);
    for (size_t bit = ap_number_bit_count(&count) - 1; bit-- > 0;) {
        loop.value = ap_fq12_square(curve, loop.value);
        step(&loop, loop.multiple);
        if (ap_number_bit(&count, bit))
            step(&loop, right);
    }
    if (curve->family == AP_FAMILY_BN) {
        ap_point image = ap_point_frobenius(curve, right);
        step(&loop, image);
        step(&loop, ap_point_negate(curve, ap_point_frobenius(curve, image)));
    } else {
        loop.value = ap_fq12_conjugate(curve, loop.value); /* for the seed's sign */
    }
    *product = ap_fq12_multiply(curve, loop.value, *product);
}

/* For an `a` whose conjugate is its inverse. */
static ap_fq12 signed_power(const ap_curve *curve, ap_fq12 a, bool is_negative, uint64_t exponent) {
    a = ap_fq12_power(curve, a, (ap_number){{exponent}});
    return is_negative ? ap_fq12_conjugate(curve, a) : a;
}

/* The highest power of the seed that the hard part of the exponent uses. */
static size_t hard_degree(const ap_curve *curve) {
    size_t degree = AP_EXPONENT_TERMS - 1;
    while (curve->hard_exponent[0][degree] == 0)
        degree--;
    return degree;
}

ap_fq12 ap_final_exponentiation(const ap_curve *curve, ap_fq12 product) {
    /* The easy part of the exponent is (q^6 - 1) * (q^2 + 1). */
    ap_fq12 base =
        ap_fq12_multiply(curve, ap_fq12_conjugate(curve, product), ap_fq12_invert(curve, product));
    base = ap_fq12_multiply(curve, base, ap_fq12_frobenius(curve, base, 2));

    ap_fq12 result = ap_fq12_of(1);
    for (size_t j = 0; j <= hard_degree(curve); j++) {
        if (j > 0)
            base = signed_power(curve, base, curve->family == AP_FAMILY_BLS12, curve->seed);
        for (unsigned i = 0; i < AP_EXPONENT_DIGITS; i++) {
            int factor = curve->hard_exponent[i][j];
            ap_fq12 power = signed_power(curve, base, factor < 0, (uint64_t)abs(factor));
            result = ap_fq12_multiply(curve, result, ap_fq12_frobenius(curve, power, i));
        }
    }
    return result;
}
