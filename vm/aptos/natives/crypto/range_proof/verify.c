/* The verifier checks two equations: that t belongs to the committed values, and that it is the
 * inner product of the committed vectors. */
#include "vm/aptos/natives/crypto/range_proof/protocol.h"

static bool is_usable(ap_ristretto point) {
    return ap_ristretto_is_valid(point) && !ap_ristretto_is_identity(point);
}

/* Only a value's commitment may be the identity. */
static bool has_usable_points(const ap_range_claim *claim, const ap_range_proof *proof) {
    bool usable = is_usable(proof->a_commitment) && is_usable(proof->s_commitment) &&
                  is_usable(proof->t1_commitment) && is_usable(proof->t2_commitment);
    for (size_t i = 0; i < proof->round_count; i++)
        usable = usable && is_usable(proof->rounds[i].left) && is_usable(proof->rounds[i].right);
    for (size_t i = 0; i < claim->count; i++)
        usable = usable && ap_ristretto_is_valid(claim->commitments[i]);
    return usable;
}

/* The sum of the weighted commitments, x * T1, x^2 * T2 and the public term delta commits to t. */
static bool check_polynomial(const ap_range_claim *claim, const ap_range_proof *proof,
                             const ap_challenges *challenges) {
    ap_scalar z = challenges->z;
    ap_scalar powers_of_y = ap_scalar_of(0);
    for (size_t i = 0; i < claim->bits * claim->count; i++)
        powers_of_y = ap_scalar_add_product(ap_scalar_of(1), powers_of_y, challenges->y);
    ap_scalar delta =
        ap_scalar_multiply(ap_scalar_subtract(z, ap_scalar_multiply(z, z)), powers_of_y);
    ap_scalar z_times_largest =
        ap_scalar_multiply(z, ap_scalar_of(UINT64_MAX >> (64 - claim->bits)));

    ap_ristretto total = ap_ristretto_multiply(
        challenges->x,
        ap_ristretto_add_multiple(proof->t1_commitment, challenges->x, proof->t2_commitment));
    for (size_t i = 0; i < claim->count; i++) {
        ap_scalar weight = ap_value_weight(challenges, i);
        total = ap_ristretto_add_multiple(total, weight, claim->commitments[i]);
        delta = ap_scalar_subtract(delta, ap_scalar_multiply(weight, z_times_largest));
    }
    total =
        ap_ristretto_add_multiple(total, ap_scalar_subtract(delta, proof->t), claim->value_base);
    return ap_ristretto_is_identity(
        ap_ristretto_subtract(total, ap_ristretto_multiply(proof->tau, claim->blinding_base)));
}

/* For each round, the inverse of its challenge and the challenge. */
typedef struct round_factors {
    ap_scalar of[AP_MAX_PROOF_ROUNDS][2];
} round_factors;

/* Multiplies by the factor that a generator has got after all rounds. In each, the half of g that
 * it lies in picks the challenge or its inverse; for h it is the other way round. */
static ap_scalar times_folding(ap_scalar scalar, const round_factors *factors, size_t round_count,
                               size_t side, size_t position) {
    for (size_t i = 0; i < round_count; i++) {
        size_t half = position >> (round_count - 1 - i) & 1;
        scalar = ap_scalar_multiply(scalar, factors->of[i][half ^ side]);
    }
    return scalar;
}

/* Adds the multiples of g and h: those that the challenges put on the committed vectors, less those
 * that the proof's last two scalars stand for. */
static ap_ristretto add_generators(ap_ristretto total, const ap_range_claim *claim,
                                   const ap_range_proof *proof, const ap_challenges *challenges,
                                   const round_factors *factors) {
    ap_scalar minus_z = ap_scalar_subtract(ap_scalar_of(0), challenges->z);
    ap_scalar y_inverse = ap_scalar_invert(challenges->y);
    ap_scalar power = ap_scalar_of(1);
    for (size_t index = 0; index < claim->count; index++) {
        ap_ristretto g[AP_MAX_RANGE_BITS];
        ap_ristretto h[AP_MAX_RANGE_BITS];
        ap_range_generators(claim, 0, index, g);
        ap_range_generators(claim, 1, index, h);
        ap_scalar bit_weight = ap_value_weight(challenges, index);
        for (size_t bit = 0; bit < claim->bits; bit++) {
            size_t position = index * claim->bits + bit;
            ap_scalar a = times_folding(proof->last[0], factors, proof->round_count, 0, position);
            ap_scalar b = times_folding(proof->last[1], factors, proof->round_count, 1, position);
            total = ap_ristretto_add_multiple(total, ap_scalar_subtract(minus_z, a), g[bit]);
            total = ap_ristretto_add_multiple(
                total,
                ap_scalar_add_product(challenges->z, power, ap_scalar_subtract(bit_weight, b)),
                h[bit]);
            bit_weight = ap_scalar_add(bit_weight, bit_weight);
            power = ap_scalar_multiply(power, y_inverse);
        }
    }
    return total;
}

static bool check_inner_product(const ap_range_claim *claim, const ap_range_proof *proof,
                                ap_challenges *challenges) {
    ap_ristretto total =
        ap_ristretto_add_multiple(proof->a_commitment, challenges->x, proof->s_commitment);
    round_factors factors;
    for (size_t i = 0; i < proof->round_count; i++) {
        ap_scalar u = ap_challenge_round(challenges, &proof->rounds[i]);
        ap_scalar inverse = ap_scalar_invert(u);
        factors.of[i][0] = inverse;
        factors.of[i][1] = u;
        total = ap_ristretto_add_multiple(total, ap_scalar_multiply(u, u), proof->rounds[i].left);
        total = ap_ristretto_add_multiple(total, ap_scalar_multiply(inverse, inverse),
                                          proof->rounds[i].right);
    }
    total = add_generators(total, claim, proof, challenges, &factors);
    ap_scalar excess =
        ap_scalar_subtract(proof->t, ap_scalar_multiply(proof->last[0], proof->last[1]));
    total = ap_ristretto_add_multiple(total, ap_scalar_multiply(challenges->w, excess),
                                      claim->value_base);
    return ap_ristretto_is_identity(
        ap_ristretto_subtract(total, ap_ristretto_multiply(proof->mu, claim->blinding_base)));
}

bool ap_range_proof_verify(const ap_range_claim *claim, const ap_range_proof *proof) {
    if (claim->bits * claim->count != (size_t)1 << proof->round_count ||
        !has_usable_points(claim, proof))
        return false;
    ap_challenges challenges;
    ap_challenge_y_z(&challenges, claim, proof);
    ap_challenge_x(&challenges, proof);
    ap_challenge_w(&challenges, claim, proof);
    return check_polynomial(claim, proof, &challenges) &&
           check_inner_product(claim, proof, &challenges);
}
