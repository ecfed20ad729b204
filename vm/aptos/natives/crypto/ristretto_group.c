#include "vm/aptos/natives/crypto/ristretto_group.h"

#include <sodium.h>
#include <string.h>

bool ap_scalar_is_canonical(const uint8_t scalar[AP_SCALAR_SIZE]) {
    ap_scalar reduced = ap_scalar_reduce(scalar, AP_SCALAR_SIZE);
    return memcmp(reduced.bytes, scalar, AP_SCALAR_SIZE) == 0;
}

ap_scalar ap_scalar_reduce(const void *number, size_t size) {
    uint8_t wide[crypto_core_ristretto255_NONREDUCEDSCALARBYTES] = {0};
    memcpy(wide, number, size);
    ap_scalar result;
    crypto_core_ristretto255_scalar_reduce(result.bytes, wide);
    return result;
}

ap_scalar ap_scalar_of(uint64_t number) {
    ap_scalar result = {0};
    memcpy(result.bytes, &number, sizeof number);
    return result;
}

ap_scalar ap_scalar_add(ap_scalar a, ap_scalar b) {
    ap_scalar result;
    crypto_core_ristretto255_scalar_add(result.bytes, a.bytes, b.bytes);
    return result;
}

ap_scalar ap_scalar_subtract(ap_scalar a, ap_scalar b) {
    ap_scalar result;
    crypto_core_ristretto255_scalar_sub(result.bytes, a.bytes, b.bytes);
    return result;
}

ap_scalar ap_scalar_multiply(ap_scalar a, ap_scalar b) {
    ap_scalar result;
    crypto_core_ristretto255_scalar_mul(result.bytes, a.bytes, b.bytes);
    return result;
}

ap_scalar ap_scalar_add_product(ap_scalar a, ap_scalar b, ap_scalar c) {
    return ap_scalar_add(a, ap_scalar_multiply(b, c));
}

ap_scalar ap_scalar_invert(ap_scalar a) {
    ap_scalar result;
    crypto_core_ristretto255_scalar_invert(result.bytes, a.bytes);
    return result;
}

/* libsodium before 1.0.19 overlooks the highest bit. */
bool ap_ristretto_is_valid(ap_ristretto a) {
    return a.bytes[AP_POINT_SIZE - 1] < 0x80 &&
           crypto_core_ristretto255_is_valid_point(a.bytes) == 1;
}

bool ap_ristretto_is_identity(ap_ristretto a) {
    return sodium_is_zero(a.bytes, AP_POINT_SIZE);
}

ap_ristretto ap_ristretto_add(ap_ristretto a, ap_ristretto b) {
    ap_ristretto result = {0};
    crypto_core_ristretto255_add(result.bytes, a.bytes, b.bytes);
    return result;
}

ap_ristretto ap_ristretto_subtract(ap_ristretto a, ap_ristretto b) {
    ap_ristretto result = {0};
    crypto_core_ristretto255_sub(result.bytes, a.bytes, b.bytes);
    return result;
}

/* libsodium's multiplications report the identity as a failure. */
ap_ristretto ap_ristretto_multiply(ap_scalar scalar, ap_ristretto a) {
    ap_ristretto result;
    int status = crypto_scalarmult_ristretto255(result.bytes, scalar.bytes, a.bytes);
    return status == 0 ? result : (ap_ristretto){0};
}

ap_ristretto ap_ristretto_multiply_base(ap_scalar scalar) {
    ap_ristretto result;
    int status = crypto_scalarmult_ristretto255_base(result.bytes, scalar.bytes);
    return status == 0 ? result : (ap_ristretto){0};
}

ap_ristretto ap_ristretto_add_multiple(ap_ristretto a, ap_scalar scalar, ap_ristretto b) {
    return ap_ristretto_add(a, ap_ristretto_multiply(scalar, b));
}
