/* What the prover and the verifier must do alike. */
#ifndef MOVEGAS_APTOS_NATIVES_RANGE_PROOF_PROTOCOL_H
#define MOVEGAS_APTOS_NATIVES_RANGE_PROOF_PROTOCOL_H

#include "vm/aptos/natives/crypto/range_proof/range_proof.h"
#include "vm/aptos/natives/crypto/range_proof/transcript.h"

/* The generators g (side 0) or h (side 1) for the bits of the claim's value at `index`. */
void ap_range_generators(const ap_range_claim *claim, size_t side, size_t index,
                         ap_ristretto *generators);

/* The conversation so far, and the challenges that it has given. */
typedef struct ap_challenges {
    ap_transcript transcript;
    ap_scalar y;
    ap_scalar z;
    ap_scalar x;
    ap_scalar w;
} ap_challenges;

ap_scalar ap_challenge_scalar(ap_transcript *transcript, const char *label);

/* The steps, in order. Each reads the next part of the proof and sets the challenges in its name.
 */
void ap_challenge_y_z(ap_challenges *challenges, const ap_range_claim *claim,
                      const ap_range_proof *proof);
void ap_challenge_x(ap_challenges *challenges, const ap_range_proof *proof);
void ap_challenge_w(ap_challenges *challenges, const ap_range_claim *claim,
                    const ap_range_proof *proof);
ap_scalar ap_challenge_round(ap_challenges *challenges, const struct ap_proof_round *round);

/* z^(index + 2), which sets the value at `index` apart from the others. */
ap_scalar ap_value_weight(const ap_challenges *challenges, size_t index);

#endif
