/* The optimal ate pairing, in two steps, so that a product of pairings takes the second only once.
 */
#ifndef MOVEGAS_APTOS_NATIVES_PAIRING_PAIRING_H
#define MOVEGAS_APTOS_NATIVES_PAIRING_PAIRING_H

#include "vm/aptos/natives/crypto/pairing/fq12.h"
#include "vm/aptos/natives/crypto/pairing/point.h"

/* Multiplies `product` by the Miller function of a point of G1's curve and a point of G2. */
void ap_miller_loop(const ap_curve *curve, ap_point left, ap_point right, ap_fq12 *product);
/* Turns such a product into the product of the pairings. */
ap_fq12 ap_final_exponentiation(const ap_curve *curve, ap_fq12 product);

#endif
