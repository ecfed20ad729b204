/* The group ristretto255 and its scalars as values, on libsodium. */
#ifndef MOVEGAS_APTOS_NATIVES_RISTRETTO_GROUP_H
#define MOVEGAS_APTOS_NATIVES_RISTRETTO_GROUP_H

#include <movegas/base.h>

enum {
    AP_POINT_SIZE = 32,
    AP_SCALAR_SIZE = 32,
};

/* A little-endian number below the order of the group. */
typedef struct ap_scalar {
    uint8_t bytes[AP_SCALAR_SIZE];
} ap_scalar;

/* A point in its one encoding, in which the identity is all zeros. */
typedef struct ap_ristretto {
    uint8_t bytes[AP_POINT_SIZE];
} ap_ristretto;

/* Whether it is below the order of the group. */
bool ap_scalar_is_canonical(const uint8_t scalar[AP_SCALAR_SIZE]);
/* The remainder of a little-endian number of at most 64 bytes. */
ap_scalar ap_scalar_reduce(const void *number, size_t size);
ap_scalar ap_scalar_of(uint64_t number);
ap_scalar ap_scalar_add(ap_scalar a, ap_scalar b);
ap_scalar ap_scalar_subtract(ap_scalar a, ap_scalar b);
ap_scalar ap_scalar_multiply(ap_scalar a, ap_scalar b);
/* a + b * c. */
ap_scalar ap_scalar_add_product(ap_scalar a, ap_scalar b, ap_scalar c);
/* Gives zero for zero. */
ap_scalar ap_scalar_invert(ap_scalar a);

/* Whether the bytes encode a point. The functions after these two need points. */
bool ap_ristretto_is_valid(ap_ristretto a);
bool ap_ristretto_is_identity(ap_ristretto a);
ap_ristretto ap_ristretto_add(ap_ristretto a, ap_ristretto b);
ap_ristretto ap_ristretto_subtract(ap_ristretto a, ap_ristretto b);
ap_ristretto ap_ristretto_multiply(ap_scalar scalar, ap_ristretto a);
/* Multiplies the group's generator. */
ap_ristretto ap_ristretto_multiply_base(ap_scalar scalar);
/* a + scalar * b. */
ap_ristretto ap_ristretto_add_multiple(ap_ristretto a, ap_scalar scalar, ap_ristretto b);

#endif
