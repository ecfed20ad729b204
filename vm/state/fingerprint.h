/* A fingerprint rests on the sum of the hashes of a state's slots. A sum does not depend on their
 * order, and a write changes it by two terms. It guards against mistakes, not against forgery. */
#ifndef MOVEGAS_VM_STATE_FINGERPRINT_H
#define MOVEGAS_VM_STATE_FINGERPRINT_H

#include "base/digest.h"

typedef struct slot_sum {
    uint8_t bytes[DIGEST_SIZE]; /* a little-endian number, which wraps */
} slot_sum;

/* `value` is a StateValue in BCS, or empty for a deleted slot. `sign` is 1 or -1. A deleted slot
 * counts only over a fullnode, where it hides a value that is in no sum. */
void slot_sum_add(slot_sum *sum, int sign, mg_bytes key, mg_bytes value, bool over_node);

#endif
