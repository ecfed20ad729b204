#include "vm/aptos/natives/crypto/arithmetic.h"

#include "vm/aptos/natives/crypto/pairing/fq12.h"
#include "vm/aptos/natives/crypto/pairing/point.h"

#include <string.h>

/* --- Fr and Fq --- */

static void number_from_u64(const ap_domain *in, ap_element *out, uint64_t number) {
    (void)in;
    out->number = (ap_number){{number}};
}

static bool number_equal(const ap_element *a, const ap_element *b) {
    return ap_number_compare(a->number, b->number) == 0;
}

static void number_add(const ap_domain *in, ap_element *out, const ap_element *a,
                       const ap_element *b) {
    out->number = ap_mod_add(in->prime, a->number, b->number);
}

static void number_negate(const ap_domain *in, ap_element *out, const ap_element *a) {
    out->number = ap_mod_negate(in->prime, a->number);
}

static ap_reading number_read(const ap_domain *in, ap_element *out, const uint8_t *bytes,
                              bool compressed) {
    (void)compressed;
    return ap_mod_read(in->prime, bytes, &out->number) ? AP_READ_VALID : AP_READ_INVALID;
}

static void number_write(const ap_domain *in, uint8_t *bytes, const ap_element *a,
                         bool compressed) {
    (void)compressed;
    memcpy(bytes, &a->number, ap_prime_size(in->prime));
}

static void number_multiply(const ap_domain *in, ap_element *out, const ap_element *a,
                            const ap_element *b) {
    out->number = ap_mod_multiply(in->prime, a->number, b->number);
}

static void number_invert(const ap_domain *in, ap_element *out, const ap_element *a) {
    out->number = ap_mod_invert(in->prime, a->number);
}

const ap_arithmetic ap_prime_field = {
    .size = sizeof(ap_number),
    .from_u64 = number_from_u64,
    .equal = number_equal,
    .add = number_add,
    .negate = number_negate,
    .read = number_read,
    .write = number_write,
    .multiply = number_multiply,
    .invert = number_invert,
};

/* --- Fq12 --- */

static void fq12_from_u64(const ap_domain *in, ap_element *out, uint64_t number) {
    (void)in;
    out->fq12 = ap_fq12_of(number);
}

static bool fq12_equal(const ap_element *a, const ap_element *b) {
    return memcmp(&a->fq12, &b->fq12, sizeof a->fq12) == 0;
}

static void fq12_add(const ap_domain *in, ap_element *out, const ap_element *a,
                     const ap_element *b) {
    out->fq12 = ap_fq12_add(in->curve, a->fq12, b->fq12);
}

static void fq12_negate(const ap_domain *in, ap_element *out, const ap_element *a) {
    out->fq12 = ap_fq12_negate(in->curve, a->fq12);
}

static ap_reading fq12_read(const ap_domain *in, ap_element *out, const uint8_t *bytes,
                            bool compressed) {
    (void)compressed;
    return ap_fq12_read(in->curve, bytes, &out->fq12) ? AP_READ_VALID : AP_READ_INVALID;
}

static void fq12_write(const ap_domain *in, uint8_t *bytes, const ap_element *a, bool compressed) {
    (void)compressed;
    ap_fq12_write(in->curve, a->fq12, bytes);
}

static void fq12_multiply(const ap_domain *in, ap_element *out, const ap_element *a,
                          const ap_element *b) {
    out->fq12 =
        a == b ? ap_fq12_square(in->curve, a->fq12) : ap_fq12_multiply(in->curve, a->fq12, b->fq12);
}

static void fq12_invert(const ap_domain *in, ap_element *out, const ap_element *a) {
    out->fq12 = ap_fq12_invert(in->curve, a->fq12);
}

const ap_arithmetic ap_extension_field = {
    .size = sizeof(ap_fq12),
    .from_u64 = fq12_from_u64,
    .equal = fq12_equal,
    .add = fq12_add,
    .negate = fq12_negate,
    .read = fq12_read,
    .write = fq12_write,
    .multiply = fq12_multiply,
    .invert = fq12_invert,
};

/* --- Gt: its addition is the multiplication of Fq12 --- */

static void gt_from_u64(const ap_domain *in, ap_element *out, uint64_t number) {
    out->fq12 = number ? in->curve->gt_generator : ap_fq12_of(1);
}

static void gt_negate(const ap_domain *in, ap_element *out, const ap_element *a) {
    out->fq12 = ap_fq12_conjugate(in->curve, a->fq12);
}

const ap_arithmetic ap_target_group = {
    .size = sizeof(ap_fq12),
    .from_u64 = gt_from_u64,
    .equal = fq12_equal,
    .add = fq12_multiply,
    .negate = gt_negate,
    .read = fq12_read,
    .write = fq12_write,
};

bool ap_is_in_gt(const ap_curve *curve, const ap_element *a) {
    return ap_fq12_is_one(ap_fq12_power(curve, a->fq12, curve->r.value));
}

/* --- G1 and G2 --- */

static void point_from_u64(const ap_domain *in, ap_element *out, uint64_t number) {
    out->point = number ? in->group->generator : (ap_point){0};
}

static bool point_equal(const ap_element *a, const ap_element *b) {
    return ap_point_equal(a->point, b->point);
}

static void point_add(const ap_domain *in, ap_element *out, const ap_element *a,
                      const ap_element *b) {
    out->point = ap_point_add(in->curve, a->point, b->point);
}

static void point_negate(const ap_domain *in, ap_element *out, const ap_element *a) {
    out->point = ap_point_negate(in->curve, a->point);
}

static ap_reading point_read(const ap_domain *in, ap_element *out, const uint8_t *bytes,
                             bool compressed) {
    if (!ap_point_read(in->group, bytes, compressed, &out->point) ||
        !ap_point_is_in_group(in->group, out->point))
        return AP_READ_INVALID;
    if (ap_point_is_on_curve(in->group, out->point))
        return AP_READ_VALID;
    return in->curve->family == AP_FAMILY_BLS12 ? AP_READ_OFF_CURVE : AP_READ_INVALID;
}

static void point_write(const ap_domain *in, uint8_t *bytes, const ap_element *a, bool compressed) {
    ap_point_write(in->group, a->point, compressed, bytes);
}

const ap_arithmetic ap_curve_group = {
    .size = sizeof(ap_point),
    .from_u64 = point_from_u64,
    .equal = point_equal,
    .add = point_add,
    .negate = point_negate,
    .read = point_read,
    .write = point_write,
};

/* --- For all of them --- */

/* Doubles and adds, with one doubling for all the terms. */
void ap_linear_combination(const ap_arithmetic *math, const ap_domain *in, ap_element *out,
                           const ap_element *const *bases, const ap_element *const *scalars,
                           size_t count) {
    math->from_u64(in, out, 0);
    for (size_t bit = ap_number_bit_count(&in->prime->value); bit-- > 0;) {
        math->add(in, out, out, out);
        for (size_t i = 0; i < count; i++)
            if (ap_number_bit(&scalars[i]->number, bit))
                math->add(in, out, out, bases[i]);
    }
}

size_t ap_write_order(const ap_arithmetic *math, const ap_domain *in,
                      uint8_t bytes[AP_MAX_ELEMENT_SIZE]) {
    enum {
        MAX_WORDS = AP_MAX_ELEMENT_SIZE / sizeof(mp_limb_t)
    };
    mp_limb_t product[MAX_WORDS + AP_NUMBER_WORDS] = {1};
    for (unsigned power = math == &ap_extension_field ? 12 : 1; power > 0; power--) {
        mp_limb_t factor[MAX_WORDS];
        memcpy(factor, product, sizeof factor);
        mpn_mul(product, factor, MAX_WORDS, in->prime->value.words, AP_NUMBER_WORDS);
    }
    memcpy(bytes, product, AP_MAX_ELEMENT_SIZE);
    size_t size = AP_MAX_ELEMENT_SIZE;
    while (bytes[size - 1] == 0)
        size--;
    return size;
}
