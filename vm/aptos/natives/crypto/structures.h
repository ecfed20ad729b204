/* The marker types of 0x1::bls12381_algebra and 0x1::bn254_algebra: what each can do, and at what
 * price. */
#ifndef MOVEGAS_APTOS_NATIVES_STRUCTURES_H
#define MOVEGAS_APTOS_NATIVES_STRUCTURES_H

#include "vm/aptos/context.h"
#include "vm/aptos/natives/crypto/arithmetic.h"

typedef enum ap_operation {
    AP_OP_ZERO,
    AP_OP_ONE,
    AP_OP_FROM_U64,
    AP_OP_EQ,
    AP_OP_ADD,
    AP_OP_SUB,
    AP_OP_NEG,
    AP_OP_DOUBLE,
    AP_OP_MUL,
    AP_OP_SQUARE,
    AP_OP_DIV,
    AP_OP_INV,
    AP_OP_SCALAR_MUL,
    AP_OP_TO_AFFINE,
    AP_OP_READ,
    AP_OP_WRITE,
    AP_OP_READ_COMPRESSED,
    AP_OP_WRITE_COMPRESSED,
    AP_OP_HASH,
    AP_OP_HASH_PER_BYTE,
    AP_OP_PAIRING,
    AP_OP_MULTI_PAIRING,
    AP_OP_MULTI_PAIRING_PER_PAIR,
    AP_OP_COUNT,
} ap_operation;

typedef struct ap_format {
    const char *name; /* NULL if unused */
    size_t size;
    bool compressed;
    bool big_endian;
} ap_format;

typedef struct ap_structure {
    const char *module;
    ap_feature feature;
    const char *name;
    const ap_arithmetic *arithmetic;
    ap_domain domain;
    size_t memory; /* what an element counts towards the chain's limit */
    ap_format formats[2];
    const char *hash_suite;
    /* 0, which is no price of algebra, where it lacks the operation. */
    ap_gas prices[AP_OP_COUNT];
} ap_structure;

/* Whether the type is the marker of this name in the structure's module. */
bool ap_is_marker(const mv_type *type, const ap_structure *beside, const char *name);
/* NULL if the type stands for none. */
const ap_structure *ap_structure_of(const mv_type *type);

#endif
