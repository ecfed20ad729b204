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

#define NUMBER_FORMATS(field)                                                                      \
    {"Format" field "Lsb", .size = AP_FIELD_SIZE}, {                                               \
        "Format" field "Msb", AP_FIELD_SIZE, .big_endian = true                                    \
    }

#define POINT_FORMATS(group, bytes)                                                                \
    {"Format" group "Uncompr", .size = (size_t)2 * (bytes)}, {                                     \
        "Format" group "Compr", bytes, .compressed = true                                          \
    }

static const ap_arithmetic bn254_curves = {
    .refusal = "it has no library for the curves and pairing of BN254",
};

static const ap_structure structures[] = {
    {BLS12_381_MODULE, .name = "Fr", .arithmetic = &ap_bls12_381_fr, .order = &ap_bls12_381_r,
     .order_power = 1, .formats = {NUMBER_FORMATS("Fr")},
     .prices = {FIELD_PRICES(BLS12_381_FR, BLS12_381_FR_ONE)}},
    {BLS12_381_MODULE, .name = "Fq12", .arithmetic = &ap_bls12_381_fq12, .order = &ap_bls12_381_q,
     .order_power = 12, .formats = {{"FormatFq12LscLsb", .size = 576}},
     .prices = {FIELD_PRICES(BLS12_381_FQ12, BLS12_381_FQ12_ONE)}},
    {BLS12_381_MODULE, .name = "G1", .arithmetic = &ap_bls12_381_g1, .order = &ap_bls12_381_r,
     .order_power = 1, .formats = {POINT_FORMATS("G1", 48)}, .hash_suite = "HashG1XmdSha256SswuRo",
     .prices = {CURVE_PRICES(BLS12_381_G1), HASH_PRICES(BLS12381G1)}},
    {BLS12_381_MODULE, .name = "G2", .arithmetic = &ap_bls12_381_g2, .order = &ap_bls12_381_r,
     .order_power = 1, .formats = {POINT_FORMATS("G2", 96)}, .hash_suite = "HashG2XmdSha256SswuRo",
     .prices = {CURVE_PRICES(BLS12_381_G2), HASH_PRICES(BLS12381G2)}},
    {BLS12_381_MODULE, .name = "Gt", .arithmetic = &ap_bls12_381_gt, .order = &ap_bls12_381_r,
     .order_power = 1, .formats = {{"FormatGt", .size = 576}},
     .prices = {PRICE(ZERO, BLS12_381_FQ12_ONE), PRICE(ONE, BLS12_381_FQ12_CLONE),
                PRICE(EQ, BLS12_381_FQ12_EQ), PRICE(ADD, BLS12_381_FQ12_MUL),
                PRICE(SUB, BLS12_381_FQ12_DIV), PRICE(NEG, BLS12_381_FQ12_INV),
                PRICE(DOUBLE, BLS12_381_FQ12_SQUARE), PRICE(SCALAR_MUL, BLS12_381_FQ12_POW_U256),
                PRICE(READ, BLS12_381_FQ12_DESER), PRICE(WRITE, BLS12_381_FQ12_SERIALIZE),
                PRICE(PAIRING, BLS12_381_PAIRING),
                PRICE(MULTI_PAIRING, BLS12_381_MULTI_PAIRING_BASE),
                PRICE(MULTI_PAIRING_PER_PAIR, BLS12_381_MULTI_PAIRING_PER_PAIR)}},

    /* The chain takes the price of this field's one from the other curve. */
    {BN254_MODULE, .name = "Fr", .arithmetic = &ap_bn254_fr, .order = &ap_bn254_r, .order_power = 1,
     .formats = {NUMBER_FORMATS("Fr")}, .prices = {FIELD_PRICES(BN254_FR, BLS12_381_FR_ONE)}},
    {BN254_MODULE, .name = "Fq", .arithmetic = &ap_bn254_fq, .order = &ap_bn254_q, .order_power = 1,
     .formats = {NUMBER_FORMATS("Fq")}, .prices = {FIELD_PRICES(BN254_FQ, BN254_FQ_ONE)}},
    {BN254_MODULE, .name = "Fq12", .arithmetic = &bn254_curves, .order = &ap_bn254_q,
     .order_power = 12},
    {BN254_MODULE, .name = "G1", .arithmetic = &bn254_curves, .order = &ap_bn254_r,
     .order_power = 1},
    {BN254_MODULE, .name = "G2", .arithmetic = &bn254_curves, .order = &ap_bn254_r,
     .order_power = 1},
    {BN254_MODULE, .name = "Gt", .arithmetic = &bn254_curves, .order = &ap_bn254_r,
     .order_power = 1},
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
