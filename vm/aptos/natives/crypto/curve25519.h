/* What ed25519 and multi_ed25519 share. */
#ifndef MOVEGAS_APTOS_NATIVES_CURVE25519_H
#define MOVEGAS_APTOS_NATIVES_CURVE25519_H

#include "vm/aptos/natives/crypto/ristretto_group.h"
#include "vm/aptos/natives/support.h"

enum {
    AP_SEED_SIZE = 32,
    AP_SIGNATURE_SIZE = AP_POINT_SIZE + AP_SCALAR_SIZE,
};

/* Whether a key decodes at all. Like the chain, this accepts an unreduced coordinate. */
bool ap_ed25519_is_point(const uint8_t key[AP_POINT_SIZE]);
/* The key must be a point. */
bool ap_ed25519_has_small_order(const uint8_t key[AP_POINT_SIZE]);
bool ap_ed25519_verify(const uint8_t signature[AP_SIGNATURE_SIZE], const uint8_t key[AP_POINT_SIZE],
                       mg_bytes message);
/* The price of hashing the message and checking one signature. */
uint64_t ap_ed25519_verify_cost(const mv_call *call, mg_bytes message);

/* For tests. */
void ap_ed25519_generate(const mv_call *call, uint8_t seed[AP_SEED_SIZE],
                         uint8_t key[AP_POINT_SIZE]);
void ap_ed25519_sign(const uint8_t seed[AP_SEED_SIZE], mg_bytes message,
                     uint8_t signature[AP_SIGNATURE_SIZE]);

#endif
