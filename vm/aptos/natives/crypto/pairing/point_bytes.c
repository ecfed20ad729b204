/* Points as bytes. A coordinate of BN254 is its real and then its imaginary part in little-endian,
 * and the flags are in the point's last byte. A coordinate of BLS12-381 is the reverse of that, and
 * the flags are in the point's first byte. */
#include "vm/aptos/natives/crypto/pairing/point.h"

#include <string.h>

enum {
    BN_LARGER_Y = 0x80,
    BN_AT_INFINITY = 0x40,
    BLS_FLAGS = AP_BLS_COMPRESSED | AP_BLS_AT_INFINITY | AP_BLS_LARGER_Y,
};

size_t ap_point_size(const ap_group *group, bool compressed) {
    return (compressed ? 1 : 2) * group->degree * ap_prime_size(&group->curve->q);
}

static void copy_coordinate(const ap_group *group, uint8_t *to, const uint8_t *from) {
    size_t size = ap_point_size(group, true);
    for (size_t i = 0; i < size; i++)
        to[i] = from[group->curve->family == AP_FAMILY_BLS12 ? size - 1 - i : i];
}

static bool read_coordinate(const ap_group *group, const uint8_t *bytes, ap_fq2 *coordinate) {
    const ap_prime *q = &group->curve->q;
    uint8_t parts[sizeof(ap_fq2)] = {0};
    copy_coordinate(group, parts, bytes);
    return ap_mod_read(q, parts, &coordinate->real) &&
           ap_mod_read(q, parts + ap_prime_size(q), &coordinate->imaginary);
}

static void write_coordinate(const ap_group *group, ap_fq2 coordinate, uint8_t *bytes) {
    size_t size = ap_prime_size(&group->curve->q);
    uint8_t parts[sizeof(ap_fq2)] = {0};
    memcpy(parts, &coordinate.real, size);
    memcpy(parts + size, &coordinate.imaginary, size);
    copy_coordinate(group, bytes, parts);
}

/* Whether y is above -y. The imaginary part is compared first. */
static bool has_larger_y(const ap_curve *curve, ap_point a) {
    ap_number part = ap_number_is_zero(a.y.imaginary) ? a.y.real : a.y.imaginary;
    return ap_number_compare(part, ap_mod_negate(&curve->q, part)) > 0;
}

static uint8_t flags_of(const ap_curve *curve, bool is_finite, bool larger_y, bool compressed) {
    if (curve->family == AP_FAMILY_BN)
        return (is_finite ? 0 : BN_AT_INFINITY) | (is_finite && larger_y ? BN_LARGER_Y : 0);
    return (compressed ? AP_BLS_COMPRESSED : 0) | (is_finite ? 0 : AP_BLS_AT_INFINITY) |
           (is_finite && larger_y && compressed ? AP_BLS_LARGER_Y : 0);
}

static uint8_t *flag_byte(const ap_group *group, uint8_t *bytes, bool compressed) {
    return group->curve->family == AP_FAMILY_BN ? &bytes[ap_point_size(group, compressed) - 1]
                                                : &bytes[0];
}

/* On BN254 the chain overlooks the coordinates at infinity, and an uncompressed point's sign. */
bool ap_point_read(const ap_group *group, const uint8_t *bytes, bool compressed, ap_point *a) {
    const ap_curve *curve = group->curve;
    bool is_bn = curve->family == AP_FAMILY_BN;
    uint8_t plain[2 * sizeof(ap_fq2)] = {0};
    memcpy(plain, bytes, ap_point_size(group, compressed));
    uint8_t *flagged = flag_byte(group, plain, compressed);
    uint8_t flags = *flagged & (is_bn ? BN_LARGER_Y | BN_AT_INFINITY : BLS_FLAGS);
    *flagged ^= flags;

    bool larger_y = flags & (is_bn ? BN_LARGER_Y : AP_BLS_LARGER_Y);
    a->is_finite = !(flags & (is_bn ? BN_AT_INFINITY : AP_BLS_AT_INFINITY));
    if (flags != flags_of(curve, a->is_finite, larger_y, compressed) ||
        !read_coordinate(group, plain, &a->x) ||
        !read_coordinate(group, plain + ap_point_size(group, true), &a->y))
        return false;
    if (!a->is_finite) {
        bool is_clear = ap_fq2_is_zero(a->x) && ap_fq2_is_zero(a->y);
        *a = (ap_point){0};
        return is_bn || is_clear;
    }
    if (!compressed)
        return true;
    if (!ap_solve_for_y(group, ap_fq2_of(0), group->b, a->x, &a->y))
        return false;
    if (has_larger_y(curve, *a) != larger_y)
        *a = ap_point_negate(curve, *a);
    return true;
}

void ap_point_write(const ap_group *group, ap_point a, bool compressed, uint8_t *bytes) {
    write_coordinate(group, a.x, bytes);
    if (!compressed)
        write_coordinate(group, a.y, bytes + ap_point_size(group, true));
    *flag_byte(group, bytes, compressed) |=
        flags_of(group->curve, a.is_finite, has_larger_y(group->curve, a), compressed);
}
