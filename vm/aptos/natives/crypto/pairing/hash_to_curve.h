#ifndef MOVEGAS_APTOS_NATIVES_PAIRING_HASH_TO_CURVE_H
#define MOVEGAS_APTOS_NATIVES_PAIRING_HASH_TO_CURVE_H

#include "vm/aptos/natives/crypto/pairing/point.h"

enum {
    AP_MAX_PLAIN_DOMAIN = 255
};

/* A longer domain is replaced by the hash of this and itself. */
#define AP_LONG_DOMAIN_PREFIX "H2C-OVERSIZE-DST-"

/* Hashes to G1 or G2 of BLS12-381, by the suites XMD:SHA-256_SSWU_RO_ of RFC 9380. */
ap_point ap_hash_to_curve(const ap_group *group, mg_bytes domain, mg_bytes message);

#endif
