#include "vm/aptos/natives/crypto/pairing/fq12.h"

#include <string.h>

/* A product of two polynomials, before w^6 is replaced. */
typedef struct long_product {
    ap_fq2 terms[2 * AP_FQ12_TERMS - 1];
} long_product;

ap_fq12 ap_fq12_of(uint64_t number) {
    return (ap_fq12){{ap_fq2_of(number)}};
}

bool ap_fq12_is_one(ap_fq12 a) {
    ap_fq12 one = ap_fq12_of(1);
    return memcmp(&a, &one, sizeof a) == 0;
}

ap_fq12 ap_fq12_add(const ap_curve *curve, ap_fq12 a, ap_fq12 b) {
    for (size_t i = 0; i < AP_FQ12_TERMS; i++)
        a.terms[i] = ap_fq2_add(&curve->q, a.terms[i], b.terms[i]);
    return a;
}

ap_fq12 ap_fq12_negate(const ap_curve *curve, ap_fq12 a) {
    for (size_t i = 0; i < AP_FQ12_TERMS; i++)
        a.terms[i] = ap_fq2_negate(&curve->q, a.terms[i]);
    return a;
}

static void add_product(const ap_curve *curve, ap_fq2 *total, ap_fq2 a, ap_fq2 b) {
    *total = ap_fq2_add(&curve->q, *total, ap_fq2_multiply(&curve->q, a, b));
}

static ap_fq12 shorten(const ap_curve *curve, const long_product *product) {
    ap_fq12 result;
    memcpy(result.terms, product->terms, sizeof result.terms);
    for (size_t i = 0; i + 1 < AP_FQ12_TERMS; i++)
        add_product(curve, &result.terms[i], product->terms[AP_FQ12_TERMS + i], curve->xi);
    return result;
}

ap_fq12 ap_fq12_multiply(const ap_curve *curve, ap_fq12 a, ap_fq12 b) {
    long_product product = {0};
    for (size_t j = 0; j < AP_FQ12_TERMS; j++) {
        if (ap_fq2_is_zero(b.terms[j]))
            continue;
        for (size_t i = 0; i < AP_FQ12_TERMS; i++)
            add_product(curve, &product.terms[i + j], a.terms[i], b.terms[j]);
    }
    return shorten(curve, &product);
}

ap_fq12 ap_fq12_square(const ap_curve *curve, ap_fq12 a) {
    long_product product = {0};
    for (size_t j = 0; j < AP_FQ12_TERMS; j++) {
        ap_fq2 twice = ap_fq2_add(&curve->q, a.terms[j], a.terms[j]);
        for (size_t i = 0; i <= j; i++)
            add_product(curve, &product.terms[i + j], a.terms[i], i == j ? a.terms[j] : twice);
    }
    return shorten(curve, &product);
}

ap_fq12 ap_fq12_power(const ap_curve *curve, ap_fq12 a, ap_number exponent) {
    if (ap_number_is_zero(exponent))
        return ap_fq12_of(1);
    ap_fq12 power = a;
    for (size_t bit = ap_number_bit_count(&exponent) - 1; bit-- > 0;) {
        power = ap_fq12_square(curve, power);
        if (ap_number_bit(&exponent, bit))
            power = ap_fq12_multiply(curve, power, a);
    }
    return power;
}

ap_fq12 ap_fq12_frobenius(const ap_curve *curve, ap_fq12 a, unsigned times) {
    const ap_prime *q = &curve->q;
    for (; times > 0; times--) {
        ap_fq2 factor = ap_fq2_of(1);
        for (size_t i = 0; i < AP_FQ12_TERMS; i++) {
            a.terms[i] = ap_fq2_multiply(q, ap_fq2_conjugate(q, a.terms[i]), factor);
            factor = ap_fq2_multiply(q, factor, curve->frobenius);
        }
    }
    return a;
}

ap_fq12 ap_fq12_conjugate(const ap_curve *curve, ap_fq12 a) {
    for (size_t i = 1; i < AP_FQ12_TERMS; i += 2)
        a.terms[i] = ap_fq2_negate(&curve->q, a.terms[i]);
    return a;
}

/* The product of `a` and its five conjugates over Fq2 lies in Fq2, where it is easy to divide by.
 */
ap_fq12 ap_fq12_invert(const ap_curve *curve, ap_fq12 a) {
    ap_fq12 others = ap_fq12_of(1);
    ap_fq12 conjugate = a;
    for (size_t i = 1; i < AP_FQ12_TERMS; i++) {
        conjugate = ap_fq12_frobenius(curve, conjugate, 2);
        others = ap_fq12_multiply(curve, conjugate, others);
    }
    ap_fq2 norm = ap_fq12_multiply(curve, a, others).terms[0];
    return ap_fq12_multiply(curve, others,
                            (ap_fq12){{ap_fq2_divide(&curve->q, ap_fq2_of(1), norm)}});
}

/* The chain builds Fq12 as a tower, and so writes the even powers of w before the odd ones. */
static const uint8_t written_order[AP_FQ12_TERMS] = {0, 2, 4, 1, 3, 5};

bool ap_fq12_read(const ap_curve *curve, const uint8_t *bytes, ap_fq12 *a) {
    size_t size = ap_prime_size(&curve->q);
    for (size_t i = 0; i < AP_FQ12_TERMS; i++, bytes += 2 * size) {
        ap_fq2 *term = &a->terms[written_order[i]];
        if (!ap_mod_read(&curve->q, bytes, &term->real) ||
            !ap_mod_read(&curve->q, bytes + size, &term->imaginary))
            return false;
    }
    return true;
}

void ap_fq12_write(const ap_curve *curve, ap_fq12 a, uint8_t *bytes) {
    size_t size = ap_prime_size(&curve->q);
    for (size_t i = 0; i < AP_FQ12_TERMS; i++, bytes += 2 * size) {
        memcpy(bytes, &a.terms[written_order[i]].real, size);
        memcpy(bytes + size, &a.terms[written_order[i]].imaginary, size);
    }
}
