#include "vm/aptos/natives/crypto/structures.h"

#define BLS12_381_MODULE .module = "bls12381_algebra", .feature = AP_FEATURE_BLS12_381_STRUCTURES
#define BN254_MODULE .module = "bn254_algebra", .feature = AP_FEATURE_BN254_STRUCTURES

#define PRICE(operation, parameter) [AP_OP_##operation] = AP_GAS_ALGEBRA_ARK_##parameter

#define FIELD_PRICES(f, one)                                                                       \
    PRICE(ZERO, f##_ZERO), PRICE(ONE, one), PRICE(FROM_U64, f##_FROM_U64), PRICE(EQ, f##_EQ),      \
        PRICE(ADD, f##_ADD), PRICE(SUB, f##_SUB), PRICE(NEG, f##_NEG), PRICE(MUL, f##_MUL),        \
        PRICE(SQUARE, f##_SQUARE), PRICE(DIV, f##_DIV), PRICE(INV, f##_INV),                       \
        PRICE(READ, f##_DESER), PRICE(WRITE, f##_SERIALIZE)

#define CURVE_PRICES(g)                                                                            \
    PRICE(ZERO, g##_PROJ_INFINITY), PRICE(ONE, g##_PROJ_GENERATOR), PRICE(EQ, g##_PROJ_EQ),        \
        PRICE(ADD, g##_PROJ_ADD), PRICE(SUB, g##_PROJ_SUB), PRICE(NEG, g##_PROJ_NEG),              \
        PRICE(DOUBLE, g##_PROJ_DOUBLE), PRICE(SCALAR_MUL, g##_PROJ_SCALAR_MUL),                    \
        PRICE(TO_AFFINE, g##_PROJ_TO_AFFINE), PRICE(READ, g##_AFFINE_DESER_UNCOMP),                \
        PRICE(WRITE, g##_AFFINE_SERIALIZE_UNCOMP), PRICE(READ_COMPRESSED, g##_AFFINE_DESER_COMP),  \
        PRICE(WRITE_COMPRESSED, g##_AFFINE_SERIALIZE_COMP)

#define HASH_PRICES(g)                                                                             \
    PRICE(HASH, H2C_##g##_XMD_SHA256_SSWU_BASE),                                                   \
        PRICE(HASH_PER_BYTE, H2C_##g##_XMD_SHA256_SSWU_PER_MSG_BYTE)

#define TARGET_PRICES(curve)                                                                       \
    PRICE(ZERO, curve##_FQ12_ONE), PRICE(ONE, curve##_FQ12_CLONE), PRICE(EQ, curve##_FQ12_EQ),     \
        PRICE(ADD, curve##_FQ12_MUL), PRICE(SUB, curve##_FQ12_DIV), PRICE(NEG, curve##_FQ12_INV),  \
        PRICE(DOUBLE, curve##_FQ12_SQUARE), PRICE(SCALAR_MUL, curve##_FQ12_POW_U256),              \
        PRICE(READ, curve##_FQ12_DESER), PRICE(WRITE, curve##_FQ12_SERIALIZE),                     \
        PRICE(PAIRING, curve##_PAIRING), PRICE(MULTI_PAIRING, curve##_MULTI_PAIRING_BASE),         \
        PRICE(MULTI_PAIRING_PER_PAIR, curve##_MULTI_PAIRING_PER_PAIR)

#define PRIME_FIELD(title, of, modulus)                                                            \
    .name = (title), .arithmetic = &ap_prime_field, .domain = {&(of), &(of).modulus, NULL},        \
    .memory = 32,                                                                                  \
    .formats = {{"Format" title "Lsb", .size = 32},                                                \
                {"Format" title "Msb", 32, .big_endian = true}}

#define EXTENSION_FIELD(of, bytes)                                                                 \
    .name = "Fq12", .arithmetic = &ap_extension_field, .domain = {&(of), &(of).q, NULL},           \
    .memory = (bytes), .formats = {{"FormatFq12LscLsb", .size = (bytes)}}

/* `bytes` is the size of a coordinate. The chain keeps three for each point. */
#define CURVE_GROUP(title, of, member, bytes)                                                      \
    .name = (title), .arithmetic = &ap_curve_group, .domain = {&(of), &(of).r, &(of).member},      \
    .memory = (size_t)3 * (bytes),                                                                 \
    .formats = {{"Format" title "Uncompr", .size = (size_t)2 * (bytes)},                           \
                {"Format" title "Compr", (bytes), .compressed = true}}

#define TARGET_GROUP(of, bytes)                                                                    \
    .name = "Gt", .arithmetic = &ap_target_group, .domain = {&(of), &(of).r, NULL},                \
    .memory = (bytes), .formats = {{"FormatGt", .size = (bytes)}}

static const ap_structure structures[] = {
    {BLS12_381_MODULE, PRIME_FIELD("Fr", ap_bls12_381, r),
     .prices = {FIELD_PRICES(BLS12_381_FR, BLS12_381_FR_ONE)}},
    {BLS12_381_MODULE, EXTENSION_FIELD(ap_bls12_381, 576),
     .prices = {FIELD_PRICES(BLS12_381_FQ12, BLS12_381_FQ12_ONE)}},
    {BLS12_381_MODULE, CURVE_GROUP("G1", ap_bls12_381, g1, 48),
     .hash_suite = "HashG1XmdSha256SswuRo",
     .prices = {CURVE_PRICES(BLS12_381_G1), HASH_PRICES(BLS12381G1)}},
    {BLS12_381_MODULE, CURVE_GROUP("G2", ap_bls12_381, g2, 96),
     .hash_suite = "HashG2XmdSha256SswuRo",
     .prices = {CURVE_PRICES(BLS12_381_G2), HASH_PRICES(BLS12381G2)}},
    {BLS12_381_MODULE, TARGET_GROUP(ap_bls12_381, 576), .prices = {TARGET_PRICES(BLS12_381)}},

    /* The chain takes the price of this field's one from the other curve. */
    {BN254_MODULE, PRIME_FIELD("Fr", ap_bn254, r),
     .prices = {FIELD_PRICES(BN254_FR, BLS12_381_FR_ONE)}},
    {BN254_MODULE, PRIME_FIELD("Fq", ap_bn254, q),
     .prices = {FIELD_PRICES(BN254_FQ, BN254_FQ_ONE)}},
    {BN254_MODULE, EXTENSION_FIELD(ap_bn254, 384),
     .prices = {FIELD_PRICES(BN254_FQ12, BN254_FQ12_ONE)}},
    {BN254_MODULE, CURVE_GROUP("G1", ap_bn254, g1, 32), .prices = {CURVE_PRICES(BN254_G1)}},
    {BN254_MODULE, CURVE_GROUP("G2", ap_bn254, g2, 64), .prices = {CURVE_PRICES(BN254_G2)}},
    {BN254_MODULE, TARGET_GROUP(ap_bn254, 384), .prices = {TARGET_PRICES(BN254)}},
};

bool ap_is_marker(const mv_type *type, const ap_structure *beside, const char *name) {
    return name && mv_is_struct(type, 1, beside->module, name) && type->argument_count == 0;
}

const ap_structure *ap_structure_of(const mv_type *type) {
    for (size_t i = 0; i < COUNT_OF(structures); i++)
        if (ap_is_marker(type, &structures[i], structures[i].name))
            return &structures[i];
    return NULL;
}
