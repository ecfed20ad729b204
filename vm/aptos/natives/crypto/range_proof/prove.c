/* The prover keeps two vectors, l and r, each with its generators. Until the challenge x is known,
 * each is a polynomial: vector + x * mask. */
#include "vm/aptos/natives/crypto/range_proof/protocol.h"

typedef struct proving {
    ap_range_prover *memory;
    ap_range_claim *claim;
    ap_range_proof *proof;
    size_t length; /* of each vector */
    ap_challenges challenges;
    ap_transcript noise; /* where the blinding comes from */
} proving;

static ap_scalar next_blinding(proving *work) {
    return ap_challenge_scalar(&work->noise, "blinding");
}

static ap_ristretto commit(const ap_range_claim *claim, ap_scalar value, ap_scalar blinding) {
    return ap_ristretto_add_multiple(ap_ristretto_multiply(value, claim->value_base), blinding,
                                     claim->blinding_base);
}

static ap_scalar inner_product(const ap_scalar *a, const ap_scalar *b, size_t length) {
    ap_scalar total = ap_scalar_of(0);
    for (size_t i = 0; i < length; i++)
        total = ap_scalar_add_product(total, a[i], b[i]);
    return total;
}

static ap_ristretto add_multiples(ap_ristretto total, const ap_scalar *scalars,
                                  const ap_ristretto *points, size_t length) {
    for (size_t i = 0; i < length; i++)
        total = ap_ristretto_add_multiple(total, scalars[i], points[i]);
    return total;
}

/* l holds the values' bits, and r each bit less one. */
static void commit_to_bits(proving *work, ap_scalar alpha, ap_scalar rho) {
    ap_range_prover *memory = work->memory;
    const ap_range_claim *claim = work->claim;
    ap_ristretto a = ap_ristretto_multiply(alpha, claim->blinding_base);
    for (size_t i = 0; i < work->length; i++) {
        uint64_t bit = memory->values[i / claim->bits] >> (i % claim->bits) & 1;
        a = bit ? ap_ristretto_add(a, memory->generators[0][i])
                : ap_ristretto_subtract(a, memory->generators[1][i]);
        for (size_t side = 0; side < 2; side++) {
            memory->vectors[side][i] = ap_scalar_subtract(ap_scalar_of(bit), ap_scalar_of(side));
            memory->masks[side][i] = next_blinding(work);
        }
    }
    ap_ristretto s = ap_ristretto_multiply(rho, claim->blinding_base);
    for (size_t side = 0; side < 2; side++)
        s = add_multiples(s, memory->masks[side], memory->generators[side], work->length);
    work->proof->a_commitment = a;
    work->proof->s_commitment = s;
}

/* Mixes y and z into the vectors. h is divided by the powers of y that r is multiplied by. */
static void apply_challenges(proving *work) {
    ap_range_prover *memory = work->memory;
    size_t bits = work->claim->bits;
    ap_scalar z = work->challenges.z;
    ap_scalar y_inverse = ap_scalar_invert(work->challenges.y);
    ap_scalar power = ap_scalar_of(1);
    ap_scalar inverse_power = power;
    for (size_t i = 0; i < work->length; i++) {
        ap_scalar bit_weight = ap_scalar_multiply(ap_value_weight(&work->challenges, i / bits),
                                                  ap_scalar_of((uint64_t)1 << i % bits));
        memory->vectors[0][i] = ap_scalar_subtract(memory->vectors[0][i], z);
        memory->vectors[1][i] =
            ap_scalar_add_product(bit_weight, power, ap_scalar_add(memory->vectors[1][i], z));
        memory->masks[1][i] = ap_scalar_multiply(power, memory->masks[1][i]);
        memory->generators[1][i] = ap_ristretto_multiply(inverse_power, memory->generators[1][i]);
        power = ap_scalar_multiply(power, work->challenges.y);
        inverse_power = ap_scalar_multiply(inverse_power, y_inverse);
    }
}

/* Commits to the polynomial t = <l, r>, and opens it at x. */
static void open_polynomial(proving *work) {
    ap_range_prover *memory = work->memory;
    ap_range_proof *proof = work->proof;
    size_t length = work->length;
    ap_scalar t1 = ap_scalar_add(inner_product(memory->vectors[0], memory->masks[1], length),
                                 inner_product(memory->masks[0], memory->vectors[1], length));
    ap_scalar t2 = inner_product(memory->masks[0], memory->masks[1], length);
    ap_scalar tau1 = next_blinding(work);
    ap_scalar tau2 = next_blinding(work);
    proof->t1_commitment = commit(work->claim, t1, tau1);
    proof->t2_commitment = commit(work->claim, t2, tau2);
    ap_challenge_x(&work->challenges, proof);

    ap_scalar x = work->challenges.x;
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < length; i++)
            memory->vectors[side][i] =
                ap_scalar_add_product(memory->vectors[side][i], x, memory->masks[side][i]);
    proof->t = inner_product(memory->vectors[0], memory->vectors[1], length);
    proof->tau = ap_scalar_multiply(x, ap_scalar_add_product(tau1, x, tau2));
    for (size_t i = 0; i < work->claim->count; i++)
        proof->tau = ap_scalar_add_product(proof->tau, ap_value_weight(&work->challenges, i),
                                           memory->blindings[i]);
}

/* Commits to the half of l at `from_l`, the half of r at `from_r` and their inner product. Each
 * half takes the generators of the other half of its vector. */
static ap_ristretto cross_term(const proving *work, size_t from_l, size_t from_r) {
    const ap_range_prover *memory = work->memory;
    const ap_scalar *l = memory->vectors[0] + from_l;
    const ap_scalar *r = memory->vectors[1] + from_r;
    ap_scalar product = ap_scalar_multiply(work->challenges.w, inner_product(l, r, work->length));
    ap_ristretto total = ap_ristretto_multiply(product, work->claim->value_base);
    total = add_multiples(total, l, memory->generators[0] + from_r, work->length);
    return add_multiples(total, r, memory->generators[1] + from_l, work->length);
}

static void halve_vectors(proving *work) {
    size_t half = work->length /= 2;
    struct ap_proof_round *round = &work->proof->rounds[work->proof->round_count++];
    round->left = cross_term(work, 0, half);
    round->right = cross_term(work, half, 0);
    ap_scalar u = ap_challenge_round(&work->challenges, round);
    const ap_scalar factors[] = {u, ap_scalar_invert(u)};
    for (size_t side = 0; side < 2; side++) {
        ap_scalar *vector = work->memory->vectors[side];
        ap_ristretto *generators = work->memory->generators[side];
        for (size_t i = 0; i < half; i++) {
            vector[i] = ap_scalar_add_product(ap_scalar_multiply(factors[side], vector[i]),
                                              factors[1 - side], vector[half + i]);
            generators[i] =
                ap_ristretto_add_multiple(ap_ristretto_multiply(factors[1 - side], generators[i]),
                                          factors[side], generators[half + i]);
        }
    }
}

void ap_range_prove(ap_range_prover *prover, ap_range_claim *claim, ap_range_proof *proof) {
    proving work = {prover, claim, proof, .length = claim->bits * claim->count};
    ap_transcript_start(&work.noise, claim->domain);
    for (size_t i = 0; i < claim->count; i++) {
        claim->commitments[i] =
            commit(claim, ap_scalar_of(prover->values[i]), prover->blindings[i]);
        ap_transcript_append(&work.noise, "blinding", &prover->blindings[i], AP_SCALAR_SIZE);
        for (size_t side = 0; side < 2; side++)
            ap_range_generators(claim, side, i, &prover->generators[side][i * claim->bits]);
    }
    ap_scalar alpha = next_blinding(&work);
    ap_scalar rho = next_blinding(&work);
    commit_to_bits(&work, alpha, rho);
    ap_challenge_y_z(&work.challenges, claim, proof);
    apply_challenges(&work);
    open_polynomial(&work);
    proof->mu = ap_scalar_add_product(alpha, work.challenges.x, rho);
    ap_challenge_w(&work.challenges, claim, proof);
    proof->round_count = 0;
    while (work.length > 1)
        halve_vectors(&work);
    proof->last[0] = prover->vectors[0][0];
    proof->last[1] = prover->vectors[1][0];
}
