/* How other natives read the points and scalars of 0x1::ristretto255. */
#ifndef MOVEGAS_APTOS_NATIVES_RISTRETTO255_H
#define MOVEGAS_APTOS_NATIVES_RISTRETTO255_H

#include "vm/aptos/natives/crypto/ristretto_group.h"
#include "vm/aptos/natives/support.h"

#define AP_RISTRETTO_REFERENCE "&{u64}"

/* The point that an argument of type &RistrettoPoint stands for. */
ap_ristretto *ap_ristretto_arg(const mv_call *call, uint32_t index);
/* Fails as the chain does unless the bytes are a canonical scalar. */
ap_scalar ap_checked_scalar(const mv_call *call, mg_bytes bytes);

#endif
