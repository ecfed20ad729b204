/* Stands in for the files that need blst, in a build that lacks it. */
#include "vm/aptos/natives/crypto/config.h"

#if !HAS_BLST

#include "vm/aptos/natives/crypto/arithmetic.h"
#include "vm/aptos/natives/registry.h"

#define NO_BLST "this build lacks the blst library, which BLS12-381 needs"

const ap_native_module ap_bls12381_module = {.refusal = NO_BLST};
const ap_arithmetic ap_bls12_381_fq12 = {.refusal = NO_BLST};
const ap_arithmetic ap_bls12_381_g1 = {.refusal = NO_BLST};
const ap_arithmetic ap_bls12_381_g2 = {.refusal = NO_BLST};
const ap_arithmetic ap_bls12_381_gt = {.refusal = NO_BLST};

#endif
