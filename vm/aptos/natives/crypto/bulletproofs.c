/* 0x1::ristretto255_bulletproofs, after Aptos's natives/cryptography/bulletproofs.rs, and
 * 0x1::confidential_range_proofs. */
#include "vm/aptos/natives/crypto/range_proof/range_proof.h"
#include "vm/aptos/natives/crypto/ristretto255.h"

enum {
    MALFORMED_PROOF = AP_INVALID_ARGUMENT(1),
    VALUE_OUTSIDE_RANGE = AP_INVALID_ARGUMENT(2),
    RANGE_NOT_SUPPORTED = AP_INVALID_ARGUMENT(3),
    BATCH_SIZE_NOT_SUPPORTED = AP_INVALID_ARGUMENT(4),
    LENGTHS_DIFFER = AP_INVALID_ARGUMENT(5),
    MIN_RANGE_BITS = 8,
};

/* Where a native has the arguments that make up a claim. The blinding's base follows the value's.
 */
typedef struct claim_arguments {
    uint32_t value_base;
    uint32_t bits;
    uint32_t domain;
} claim_arguments;

static const claim_arguments verifying = {.value_base = 1, .bits = 4, .domain = 5};
static const claim_arguments proving = {.value_base = 4, .bits = 2, .domain = 3};

static bool is_power_of_two(uint64_t number, uint64_t least, uint64_t most) {
    return number >= least && number <= most && (number & (number - 1)) == 0;
}

/* The claim, without its commitments. */
static ap_range_claim claim_of(const mv_call *call, claim_arguments at, uint64_t count) {
    uint64_t bits = mv_arg_u64(call, at.bits);
    if (!is_power_of_two(bits, MIN_RANGE_BITS, AP_MAX_RANGE_BITS))
        mv_abort(call->vm, RANGE_NOT_SUPPORTED);
    if (!is_power_of_two(count, 1, AP_MAX_RANGE_VALUES))
        mv_abort(call->vm, BATCH_SIZE_NOT_SUPPORTED);
    return (ap_range_claim){
        .domain = mv_arg_bytes(call, at.domain),
        .value_base = *ap_ristretto_arg(call, at.value_base),
        .blinding_base = *ap_ristretto_arg(call, at.value_base + 1),
        .bits = bits,
        .count = count,
    };
}

static ap_ristretto commitment_of(const mv_call *call, mg_bytes bytes) {
    ap_ristretto commitment;
    if (bytes.size != AP_POINT_SIZE)
        ap_broken_invariant(call);
    memcpy(commitment.bytes, bytes.data, AP_POINT_SIZE);
    return commitment;
}

static mg_bytes proof_arg(const mv_call *call) {
    return mv_arg_bytes(call, 3);
}

static void read_proof(const mv_call *call, ap_range_proof *proof) {
    if (!ap_range_proof_read(proof_arg(call), proof))
        mv_abort(call->vm, MALFORMED_PROOF);
}

static void verify_one(mv_call *call) {
    ap_range_claim claim = claim_of(call, verifying, 1);
    claim.commitments[0] = commitment_of(call, mv_arg_bytes(call, 0));
    AP_CHARGE_LINEAR(call, BULLETPROOFS_BASE, BULLETPROOFS_PER_BYTE_RANGEPROOF_DESERIALIZE,
                     proof_arg(call).size);
    ap_range_proof proof;
    read_proof(call, &proof);
    AP_CHARGE_EACH(call, BULLETPROOFS_PER_BIT_RANGEPROOF_VERIFY, claim.bits);
    mv_return_u64(call, 0, ap_range_proof_verify(&claim, &proof));
}

#define BATCH_PRICE(count, bits) AP_GAS_BULLETPROOFS_VERIFY_BASE_BATCH_##count##_BITS_##bits
#define BATCH_PRICES(count)                                                                        \
    {                                                                                              \
        BATCH_PRICE(count, 8), BATCH_PRICE(count, 16), BATCH_PRICE(count, 32),                     \
            BATCH_PRICE(count, 64)                                                                 \
    }

static const ap_gas batch_prices[][4] = {BATCH_PRICES(1), BATCH_PRICES(2), BATCH_PRICES(4),
                                         BATCH_PRICES(8), BATCH_PRICES(16)};

static void verify_batch(mv_call *call) {
    const mv_vector *commitments = ap_arg_vector(call, 0);
    ap_range_claim claim = claim_of(call, verifying, mv_length(commitments));
    for (size_t i = 0; i < claim.count; i++)
        claim.commitments[i] = commitment_of(call, ap_bytes_item(commitments, i));
    ap_gas price =
        batch_prices[__builtin_ctzll(claim.count)][__builtin_ctzll(claim.bits / MIN_RANGE_BITS)];
    ap_charge(call, ap_context_of(call)->prices[price]);
    ap_range_proof proof;
    read_proof(call, &proof);
    mv_return_u64(call, 0, ap_range_proof_verify(&claim, &proof));
}

static void verify_confidential_batch(mv_call *call) {
    ap_assume(ap_context_of(call),
              "0x1::confidential_range_proofs verifies and is charged as a batch of "
              "0x1::ristretto255_bulletproofs; the chain's own rule is not published");
    verify_batch(call);
}

/* --- For tests --- */

static void set_opening(const mv_call *call, ap_range_prover *prover, size_t index, mg_bytes value,
                        mg_bytes blinding) {
    prover->blindings[index] = ap_checked_scalar(call, blinding);
    ap_scalar whole = ap_checked_scalar(call, value);
    memcpy(&prover->values[index], whole.bytes, sizeof(uint64_t));
    if (memcmp(ap_scalar_of(prover->values[index]).bytes, whole.bytes, AP_SCALAR_SIZE) != 0)
        mv_abort(call->vm, VALUE_OUTSIDE_RANGE);
}

static void return_proof(const mv_call *call, ap_range_prover *prover, ap_range_claim *claim) {
    ap_range_proof proof;
    uint8_t bytes[sizeof proof];
    ap_range_prove(prover, claim, &proof);
    mv_return_bytes(call, 0, (mg_bytes){bytes, ap_range_proof_write(&proof, bytes)});
}

static void prove_one(mv_call *call) {
    ap_range_claim claim = claim_of(call, proving, 1);
    ap_range_prover *prover = ap_scratch(call, sizeof *prover);
    set_opening(call, prover, 0, mv_arg_bytes(call, 0), mv_arg_bytes(call, 1));
    return_proof(call, prover, &claim);
    mv_return_bytes(call, 1, (mg_bytes){claim.commitments[0].bytes, AP_POINT_SIZE});
}

static void prove_batch(mv_call *call) {
    const mv_vector *values = ap_arg_vector(call, 0);
    const mv_vector *blindings = ap_arg_vector(call, 1);
    ap_range_claim claim = claim_of(call, proving, mv_length(values));
    if (mv_length(blindings) != claim.count)
        mv_abort(call->vm, LENGTHS_DIFFER);
    ap_range_prover *prover = ap_scratch(call, sizeof *prover);
    for (size_t i = 0; i < claim.count; i++)
        set_opening(call, prover, i, ap_bytes_item(values, i), ap_bytes_item(blindings, i));
    return_proof(call, prover, &claim);
    mv_vector **commitments = (mv_vector **)mv_extend(call->vm, mv_arg_type(call, 0)->element,
                                                      mv_result(call, 1), claim.count);
    for (size_t i = 0; i < claim.count; i++)
        commitments[i] =
            mv_new_bytes(call->vm, (mg_bytes){claim.commitments[i].bytes, AP_POINT_SIZE});
}

#define BASES AP_RISTRETTO_REFERENCE ", " AP_RISTRETTO_REFERENCE
#define VERIFY(commitments) commitments ", " BASES ", [u8], u64, [u8] -> bool"
#define PROVE(each) each ", " each ", u64, [u8], " BASES " -> [u8], " each

static const ap_native natives[] = {
    {"verify_range_proof_internal", VERIFY("[u8]"), verify_one},
    {"verify_batch_range_proof_internal", VERIFY("[[u8]]"), verify_batch},
    {0},
};

static const ap_native test_natives[] = {
    {"prove_range_internal", PROVE("[u8]"), prove_one},
    {"prove_batch_range_internal", PROVE("[[u8]]"), prove_batch},
    {0},
};

static const ap_native confidential_natives[] = {
    {"verify_batch_range_proof_internal", VERIFY("[[u8]]"), verify_confidential_batch},
    {0},
};

const ap_native_module ap_bulletproofs_module = {.natives = natives, .test_natives = test_natives};
const ap_native_module ap_confidential_range_proofs_module = {.natives = confidential_natives};
