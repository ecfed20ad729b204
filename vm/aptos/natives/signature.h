/* A native reads its arguments as raw memory, and the module that declares it can come from any
 * genesis file. So each states the shape of the types it expects, and is bound only if they match.
 *
 *   signature   [<COUNT OF TYPE ARGUMENTS>] TYPE, ... -> TYPE, ...     or "*" for any
 *   TYPE        bool u8 u64 u128 address signer
 *               T0 to T9          that type argument
 *               [TYPE]            a vector
 *               {TYPE, ...}       a struct with exactly these fields
 *               ({...} {...})     an enum with exactly these variants
 *               ?TYPE             an Option, as a struct or as an enum
 *               &TYPE  &mut TYPE
 *               _                 anything */
#ifndef MOVEGAS_APTOS_NATIVES_SIGNATURE_H
#define MOVEGAS_APTOS_NATIVES_SIGNATURE_H

#include "vm/move/vm.h"

#define AP_STRING "{[u8]}"

/* Lays out every type that it looks into. */
bool ap_signature_matches(mv_vm *vm, const mv_function *function, const char *signature);

#endif
