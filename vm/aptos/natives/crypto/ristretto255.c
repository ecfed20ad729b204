/* 0x1::ristretto255. Move code holds points by handle, and scalars as bytes. */
#include "vm/aptos/natives/crypto/ristretto255.h"

#include <sodium.h>

enum {
    TOO_MANY_POINTS = AP_RESOURCE_EXHAUSTED(4),
    MAX_POINTS = 10000,
    WIDE_SIZE = 64,
};

/* --- Scalars --- */

static const uint8_t *sized(const mv_call *call, mg_bytes bytes, size_t size) {
    if (bytes.size != size)
        mv_fail(call->vm, MG_STATUS_INTERNAL_TYPE_ERROR);
    return bytes.data;
}

ap_scalar ap_checked_scalar(const mv_call *call, mg_bytes bytes) {
    ap_scalar scalar;
    memcpy(scalar.bytes, sized(call, bytes, AP_SCALAR_SIZE), AP_SCALAR_SIZE);
    if (!ap_scalar_is_canonical(scalar.bytes))
        ap_broken_invariant(call);
    return scalar;
}

static ap_scalar scalar_arg(const mv_call *call, uint32_t index) {
    return ap_checked_scalar(call, mv_arg_bytes(call, index));
}

static void return_scalar(const mv_call *call, ap_scalar scalar) {
    mv_return_bytes(call, 0, (mg_bytes){scalar.bytes, AP_SCALAR_SIZE});
}

static void return_reduced(const mv_call *call, const void *number, size_t size) {
    return_scalar(call, ap_scalar_reduce(number, size));
}

/* Charges for hashing the argument, on top of `base`. */
static void hash_argument(mv_call *call, uint64_t base, uint8_t digest[WIDE_SIZE]) {
    mg_bytes input = mv_arg_bytes(call, 0);
    ap_charge(call, gas_linear(gas_add(base, AP_PRICE(call, RISTRETTO255_SCALAR_SHA512_PER_HASH)),
                               AP_PRICE(call, RISTRETTO255_SCALAR_SHA512_PER_BYTE), input.size));
    crypto_hash_sha512(digest, input.data, input.size);
}

static void scalar_is_canonical(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_SCALAR_IS_CANONICAL);
    mg_bytes bytes = mv_arg_bytes(call, 0);
    mv_return_u64(call, 0, bytes.size == AP_SCALAR_SIZE && ap_scalar_is_canonical(bytes.data));
}

static void scalar_from_u64(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_SCALAR_FROM_U64);
    return_reduced(call, mv_arg(call, 0), sizeof(uint64_t));
}

static void scalar_from_u128(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_SCALAR_FROM_U128);
    return_reduced(call, mv_arg(call, 0), sizeof(mv_u128));
}

static void scalar_from_32_bytes(mv_call *call) {
    const uint8_t *number = sized(call, mv_arg_bytes(call, 0), AP_SCALAR_SIZE);
    AP_CHARGE(call, RISTRETTO255_SCALAR_REDUCED_FROM_32_BYTES);
    return_reduced(call, number, AP_SCALAR_SIZE);
}

static void scalar_from_64_bytes(mv_call *call) {
    const uint8_t *number = sized(call, mv_arg_bytes(call, 0), WIDE_SIZE);
    AP_CHARGE(call, RISTRETTO255_SCALAR_UNIFORM_FROM_64_BYTES);
    return_reduced(call, number, WIDE_SIZE);
}

static void scalar_from_sha512(mv_call *call) {
    uint8_t digest[WIDE_SIZE];
    hash_argument(call, AP_PRICE(call, RISTRETTO255_SCALAR_UNIFORM_FROM_64_BYTES), digest);
    return_reduced(call, digest, sizeof digest);
}

static void scalar_add(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_SCALAR_ADD);
    return_scalar(call, ap_scalar_add(scalar_arg(call, 0), scalar_arg(call, 1)));
}

static void scalar_sub(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_SCALAR_SUB);
    return_scalar(call, ap_scalar_subtract(scalar_arg(call, 0), scalar_arg(call, 1)));
}

static void scalar_mul(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_SCALAR_MUL);
    return_scalar(call, ap_scalar_multiply(scalar_arg(call, 0), scalar_arg(call, 1)));
}

static void scalar_neg(mv_call *call) {
    ap_scalar scalar = scalar_arg(call, 0);
    AP_CHARGE(call, RISTRETTO255_SCALAR_NEG);
    return_scalar(call, ap_scalar_subtract(ap_scalar_of(0), scalar));
}

static void scalar_invert(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_SCALAR_INVERT);
    return_scalar(call, ap_scalar_invert(scalar_arg(call, 0)));
}

static void random_scalar(mv_call *call) {
    uint8_t wide[WIDE_SIZE];
    ap_test_random(call, wide, sizeof wide);
    return_reduced(call, wide, sizeof wide);
}

/* --- Points --- */

static ap_ristretto *point_of(const mv_call *call, const void *handle) {
    return ap_handle_item(call, &ap_state(call)->points, *(const uint64_t *)handle);
}

ap_ristretto *ap_ristretto_arg(const mv_call *call, uint32_t index) {
    return point_of(call, mv_arg_value(call, index));
}

static void return_point(const mv_call *call, ap_ristretto made) {
    ap_handles *points = &ap_state(call)->points;
    if (points->count >= MAX_POINTS)
        mv_abort(call->vm, TOO_MANY_POINTS);
    mv_return_u64(call, 0, ap_add_handle(call, points, &made, sizeof made));
}

/* If the last argument says so, the result takes the place of the first. */
static void return_or_assign(const mv_call *call, ap_ristretto made) {
    if (mv_arg_u64(call, call->function->parameters.count - 1)) {
        *ap_ristretto_arg(call, 0) = made;
        mv_return_u64(call, 0, *(const uint64_t *)mv_arg_value(call, 0));
    } else {
        return_point(call, made);
    }
}

static bool decompress(mv_call *call, ap_ristretto *decoded) {
    AP_CHARGE(call, RISTRETTO255_POINT_DECOMPRESS);
    mg_bytes bytes = mv_arg_bytes(call, 0);
    if (bytes.size != AP_POINT_SIZE)
        return false;
    memcpy(decoded->bytes, bytes.data, AP_POINT_SIZE);
    return ap_ristretto_is_valid(*decoded);
}

static void point_is_canonical(mv_call *call) {
    ap_ristretto decoded;
    mv_return_u64(call, 0, decompress(call, &decoded));
}

static void point_decompress(mv_call *call) {
    ap_ristretto decoded;
    mv_return_u64(call, 0, UINT64_MAX);
    if (decompress(call, &decoded)) {
        return_point(call, decoded);
        mv_return_u64(call, 1, true);
    }
}

static void point_compress(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_COMPRESS);
    mv_return_bytes(call, 0, (mg_bytes){ap_ristretto_arg(call, 0)->bytes, AP_POINT_SIZE});
}

static void point_identity(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_IDENTITY);
    return_point(call, (ap_ristretto){0});
}

static void point_clone(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_CLONE);
    return_point(call, *ap_ristretto_arg(call, 0));
}

static void return_mapped(const mv_call *call, const uint8_t uniform[WIDE_SIZE]) {
    ap_ristretto made;
    crypto_core_ristretto255_from_hash(made.bytes, uniform);
    return_point(call, made);
}

static void point_from_64_bytes(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_FROM_64_UNIFORM_BYTES);
    return_mapped(call, sized(call, mv_arg_bytes(call, 0), WIDE_SIZE));
}

static void point_from_sha512(mv_call *call) {
    uint8_t digest[WIDE_SIZE];
    hash_argument(call, AP_PRICE(call, RISTRETTO255_POINT_FROM_64_UNIFORM_BYTES), digest);
    return_mapped(call, digest);
}

static void point_equals(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_EQUALS);
    mv_return_u64(
        call, 0,
        memcmp(ap_ristretto_arg(call, 0), ap_ristretto_arg(call, 1), sizeof(ap_ristretto)) == 0);
}

static void point_add(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_ADD);
    return_or_assign(call,
                     ap_ristretto_add(*ap_ristretto_arg(call, 0), *ap_ristretto_arg(call, 1)));
}

static void point_sub(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_SUB);
    return_or_assign(call,
                     ap_ristretto_subtract(*ap_ristretto_arg(call, 0), *ap_ristretto_arg(call, 1)));
}

static void point_neg(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_NEG);
    return_or_assign(call, ap_ristretto_subtract((ap_ristretto){0}, *ap_ristretto_arg(call, 0)));
}

static void point_mul(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_MUL);
    return_or_assign(call, ap_ristretto_multiply(scalar_arg(call, 1), *ap_ristretto_arg(call, 0)));
}

static void basepoint_mul(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_BASEPOINT_MUL);
    return_point(call, ap_ristretto_multiply_base(scalar_arg(call, 0)));
}

static void basepoint_double_mul(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_BASEPOINT_DOUBLE_MUL);
    return_point(call, ap_ristretto_add(
                           ap_ristretto_multiply(scalar_arg(call, 0), *ap_ristretto_arg(call, 1)),
                           ap_ristretto_multiply_base(scalar_arg(call, 2))));
}

static void double_scalar_mul(mv_call *call) {
    AP_CHARGE(call, RISTRETTO255_POINT_DOUBLE_MUL);
    return_point(call, ap_ristretto_add(
                           ap_ristretto_multiply(scalar_arg(call, 2), *ap_ristretto_arg(call, 0)),
                           ap_ristretto_multiply(scalar_arg(call, 3), *ap_ristretto_arg(call, 1))));
}

static void multi_scalar_mul(mv_call *call) {
    const mv_vector *points = ap_arg_vector(call, 0);
    const mv_vector *scalars = ap_arg_vector(call, 1);
    uint64_t count = mv_length(scalars);
    if (count == 0 || mv_length(points) < count)
        ap_broken_invariant(call);
    uint64_t per_term = gas_add(AP_PRICE(call, RISTRETTO255_POINT_PARSE_ARG),
                                AP_PRICE(call, RISTRETTO255_SCALAR_PARSE_ARG));
    uint64_t logarithm = 63 - (uint64_t)__builtin_clzll(count + 1);
    ap_charge(call, gas_linear(gas_times(per_term, count), AP_PRICE(call, RISTRETTO255_POINT_MUL),
                               count / logarithm));
    ap_ristretto total = {0};
    for (size_t i = 0; i < count; i++)
        total = ap_ristretto_add(
            total, ap_ristretto_multiply(ap_checked_scalar(call, ap_bytes_item(scalars, i)),
                                         *point_of(call, points->items + i * sizeof(uint64_t))));
    return_point(call, total);
}

static const ap_native natives[] = {
    {"scalar_is_canonical_internal", "[u8] -> bool", scalar_is_canonical},
    {"scalar_from_u64_internal", "u64 -> [u8]", scalar_from_u64},
    {"scalar_from_u128_internal", "u128 -> [u8]", scalar_from_u128},
    {"scalar_reduced_from_32_bytes_internal", "[u8] -> [u8]", scalar_from_32_bytes},
    {"scalar_uniform_from_64_bytes_internal", "[u8] -> [u8]", scalar_from_64_bytes},
    {"scalar_from_sha512_internal", "[u8] -> [u8]", scalar_from_sha512},
    {"scalar_add_internal", "[u8], [u8] -> [u8]", scalar_add},
    {"scalar_sub_internal", "[u8], [u8] -> [u8]", scalar_sub},
    {"scalar_mul_internal", "[u8], [u8] -> [u8]", scalar_mul},
    {"scalar_neg_internal", "[u8] -> [u8]", scalar_neg},
    {"scalar_invert_internal", "[u8] -> [u8]", scalar_invert},
    {"point_is_canonical_internal", "[u8] -> bool", point_is_canonical},
    {"point_decompress_internal", "[u8] -> u64, bool", point_decompress},
    {"point_compress_internal", AP_RISTRETTO_REFERENCE " -> [u8]", point_compress},
    {"point_identity_internal", "-> u64", point_identity},
    {"point_clone_internal", "u64 -> u64", point_clone},
    {"new_point_from_64_uniform_bytes_internal", "[u8] -> u64", point_from_64_bytes},
    {"new_point_from_sha512_internal", "[u8] -> u64", point_from_sha512},
    {"point_equals", AP_RISTRETTO_REFERENCE ", " AP_RISTRETTO_REFERENCE " -> bool", point_equals},
    {"point_add_internal", AP_RISTRETTO_REFERENCE ", " AP_RISTRETTO_REFERENCE ", bool -> u64",
     point_add},
    {"point_sub_internal", AP_RISTRETTO_REFERENCE ", " AP_RISTRETTO_REFERENCE ", bool -> u64",
     point_sub},
    {"point_neg_internal", AP_RISTRETTO_REFERENCE ", bool -> u64", point_neg},
    {"point_mul_internal", AP_RISTRETTO_REFERENCE ", [u8], bool -> u64", point_mul},
    {"basepoint_mul_internal", "[u8] -> u64", basepoint_mul},
    {"basepoint_double_mul_internal", "[u8], " AP_RISTRETTO_REFERENCE ", [u8] -> u64",
     basepoint_double_mul},
    {"double_scalar_mul_internal", "u64, u64, [u8], [u8] -> u64", double_scalar_mul},
    {"multi_scalar_mul_internal", "<2> &[{u64}], &[{[u8]}] -> u64", multi_scalar_mul},
    {0},
};

static const ap_native test_natives[] = {
    {"random_scalar_internal", "-> [u8]", random_scalar},
    {0},
};

const ap_native_module ap_ristretto255_module = {.natives = natives, .test_natives = test_natives};
