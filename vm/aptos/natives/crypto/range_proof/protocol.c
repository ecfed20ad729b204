#include "vm/aptos/natives/crypto/range_proof/protocol.h"

#include <sodium.h>
#include <string.h>

enum {
    HEAD_SIZE = offsetof(ap_range_proof, rounds),
    ROUND_SIZE = sizeof(struct ap_proof_round),
    LAST_SIZE = 2 * AP_SCALAR_SIZE,
    UNIFORM_SIZE = 64, /* of the bytes that make one point or scalar */
};

bool ap_range_proof_read(mg_bytes bytes, ap_range_proof *proof) {
    if (bytes.size < HEAD_SIZE + LAST_SIZE)
        return false;
    size_t rounds_size = bytes.size - HEAD_SIZE - LAST_SIZE;
    if (rounds_size % ROUND_SIZE != 0 || rounds_size > sizeof proof->rounds)
        return false;
    proof->round_count = rounds_size / ROUND_SIZE;
    memcpy(proof, bytes.data, HEAD_SIZE + rounds_size);
    memcpy(proof->last, bytes.data + HEAD_SIZE + rounds_size, LAST_SIZE);
    return ap_scalar_is_canonical(proof->t.bytes) && ap_scalar_is_canonical(proof->tau.bytes) &&
           ap_scalar_is_canonical(proof->mu.bytes) &&
           ap_scalar_is_canonical(proof->last[0].bytes) &&
           ap_scalar_is_canonical(proof->last[1].bytes);
}

size_t ap_range_proof_write(const ap_range_proof *proof, uint8_t *bytes) {
    size_t size = HEAD_SIZE + proof->round_count * ROUND_SIZE;
    memcpy(bytes, proof, size);
    memcpy(bytes + size, proof->last, LAST_SIZE);
    return size + LAST_SIZE;
}

/* Each value has its own stream of SHAKE256 for each side. */
void ap_range_generators(const ap_range_claim *claim, size_t side, size_t index,
                         ap_ristretto *generators) {
    static const char prefix[] = "GeneratorsChain";
    const uint8_t label[5] = {side == 0 ? 'G' : 'H', (uint8_t)index};
    uint8_t stream[AP_MAX_RANGE_BITS * UNIFORM_SIZE];
    struct sha3_256_ctx hash;
    sha3_256_init(&hash);
    sha3_256_update(&hash, strlen(prefix), (const uint8_t *)prefix);
    sha3_256_update(&hash, sizeof label, label);
    sha3_256_shake(&hash, claim->bits * UNIFORM_SIZE, stream);
    for (size_t i = 0; i < claim->bits; i++)
        crypto_core_ristretto255_from_hash(generators[i].bytes, stream + i * UNIFORM_SIZE);
}

ap_scalar ap_challenge_scalar(ap_transcript *transcript, const char *label) {
    uint8_t wide[UNIFORM_SIZE];
    ap_transcript_challenge(transcript, label, wide, sizeof wide);
    return ap_scalar_reduce(wide, sizeof wide);
}

static void append_protocol(ap_transcript *transcript, const char *name, uint64_t length) {
    ap_transcript_append(transcript, "dom-sep", name, strlen(name));
    ap_transcript_append(transcript, "n", &length, sizeof length);
}

void ap_challenge_y_z(ap_challenges *challenges, const ap_range_claim *claim,
                      const ap_range_proof *proof) {
    ap_transcript *transcript = &challenges->transcript;
    uint64_t count = claim->count;
    ap_transcript_start(transcript, claim->domain);
    append_protocol(transcript, "rangeproof v1", claim->bits);
    ap_transcript_append(transcript, "m", &count, sizeof count);
    for (size_t i = 0; i < claim->count; i++)
        ap_transcript_append(transcript, "V", &claim->commitments[i], AP_POINT_SIZE);
    ap_transcript_append(transcript, "A", &proof->a_commitment, AP_POINT_SIZE);
    ap_transcript_append(transcript, "S", &proof->s_commitment, AP_POINT_SIZE);
    challenges->y = ap_challenge_scalar(transcript, "y");
    challenges->z = ap_challenge_scalar(transcript, "z");
}

void ap_challenge_x(ap_challenges *challenges, const ap_range_proof *proof) {
    ap_transcript *transcript = &challenges->transcript;
    ap_transcript_append(transcript, "T_1", &proof->t1_commitment, AP_POINT_SIZE);
    ap_transcript_append(transcript, "T_2", &proof->t2_commitment, AP_POINT_SIZE);
    challenges->x = ap_challenge_scalar(transcript, "x");
}

void ap_challenge_w(ap_challenges *challenges, const ap_range_claim *claim,
                    const ap_range_proof *proof) {
    ap_transcript *transcript = &challenges->transcript;
    ap_transcript_append(transcript, "t_x", &proof->t, AP_SCALAR_SIZE);
    ap_transcript_append(transcript, "t_x_blinding", &proof->tau, AP_SCALAR_SIZE);
    ap_transcript_append(transcript, "e_blinding", &proof->mu, AP_SCALAR_SIZE);
    challenges->w = ap_challenge_scalar(transcript, "w");
    append_protocol(transcript, "ipp v1", claim->bits * claim->count);
}

ap_scalar ap_challenge_round(ap_challenges *challenges, const struct ap_proof_round *round) {
    ap_transcript_append(&challenges->transcript, "L", &round->left, AP_POINT_SIZE);
    ap_transcript_append(&challenges->transcript, "R", &round->right, AP_POINT_SIZE);
    return ap_challenge_scalar(&challenges->transcript, "u");
}

ap_scalar ap_value_weight(const ap_challenges *challenges, size_t index) {
    ap_scalar weight = challenges->z;
    for (size_t i = 0; i <= index; i++)
        weight = ap_scalar_multiply(weight, challenges->z);
    return weight;
}
