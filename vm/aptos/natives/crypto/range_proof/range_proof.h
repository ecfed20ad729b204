/* Aggregated range proofs, from sections 3 and 4 of Bunz and others, "Bulletproofs" (2018), whose
 * letters the names follow. The bytes, generators and transcript are those that the chain uses,
 * which are dalek's. */
#ifndef MOVEGAS_APTOS_NATIVES_RANGE_PROOF_H
#define MOVEGAS_APTOS_NATIVES_RANGE_PROOF_H

#include "vm/aptos/natives/crypto/ristretto_group.h"

enum {
    AP_MAX_RANGE_BITS = 64,
    AP_MAX_RANGE_VALUES = 16,
    AP_MAX_RANGE_TERMS = AP_MAX_RANGE_BITS * AP_MAX_RANGE_VALUES,
    AP_MAX_PROOF_ROUNDS = 31, /* a longer proof does not parse */
};

/* The claim that each commitment is value * value_base + blinding * blinding_base, for a value
 * below 2^bits. `bits` and `count` are powers of two. */
typedef struct ap_range_claim {
    mg_bytes domain;
    ap_ristretto value_base;
    ap_ristretto blinding_base;
    size_t bits;
    size_t count;
    ap_ristretto commitments[AP_MAX_RANGE_VALUES];
} ap_range_claim;

/* The members up to `round_count` are in the order of the proof's bytes. */
typedef struct ap_range_proof {
    ap_ristretto a_commitment;  /* to the values' bits */
    ap_ristretto s_commitment;  /* to what blinds those */
    ap_ristretto t1_commitment; /* to two coefficients of the polynomial t */
    ap_ristretto t2_commitment;
    ap_scalar t;   /* at the challenge x */
    ap_scalar tau; /* its blinding */
    ap_scalar mu;  /* the blinding of the first two commitments */
    /* The argument that two vectors have the inner product t. Each round halves them. */
    struct ap_proof_round {
        ap_ristretto left;
        ap_ristretto right;
    } rounds[AP_MAX_PROOF_ROUNDS];
    ap_scalar last[2]; /* what is left of the two vectors */
    size_t round_count;
} ap_range_proof;

/* Checks the size and the scalars. A point that does not decode only makes the proof wrong. */
bool ap_range_proof_read(mg_bytes bytes, ap_range_proof *proof);
/* `bytes` has room for an ap_range_proof. Returns how many are used. */
size_t ap_range_proof_write(const ap_range_proof *proof, uint8_t *bytes);

bool ap_range_proof_verify(const ap_range_claim *claim, const ap_range_proof *proof);

/* The prover's memory, which is too large for a stack. */
typedef struct ap_range_prover {
    uint64_t values[AP_MAX_RANGE_VALUES];     /* set by the caller */
    ap_scalar blindings[AP_MAX_RANGE_VALUES]; /* set by the caller */
    ap_ristretto generators[2][AP_MAX_RANGE_TERMS];
    ap_scalar vectors[2][AP_MAX_RANGE_TERMS];
    ap_scalar masks[2][AP_MAX_RANGE_TERMS];
} ap_range_prover;

/* Fills the claim's commitments, and the proof. A value outside the range gives a proof that does
 * not verify. This is for tests: the same input always gives the same proof. */
void ap_range_prove(ap_range_prover *prover, ap_range_claim *claim, ap_range_proof *proof);

#endif
