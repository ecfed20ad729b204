/* From a transaction's payload to a function and the block of arguments that mv_run takes, with
 * every charge and check that the chain makes on the way. All of these throw. A failure that is the
 * caller's mistake carries the chain's status and a message that names the cause. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_PAYLOAD_H
#define MOVEGAS_VM_APTOS_TRANSACTION_PAYLOAD_H

#include "vm/aptos/context.h"

#include <movegas/transaction.h>

/* The entry function or the script, with its type arguments. Pays for dependencies, and sets
 * `context->unbiasable` where it is due. */
mv_function *ap_load_payload(ap_context *context, const mg_transaction *transaction);
/* Checks the signature, runs the constructors, and refuses a function that is not `entry`. */
void *ap_payload_arguments(ap_context *context, mv_function *function,
                           const mg_transaction *transaction, const mv_signer *signers,
                           size_t signer_count);

/* Any function that the payload names, whatever its visibility. Only lazy loading is paid for. */
mv_function *ap_load_function(ap_context *context, const mg_transaction *call);
/* Checks that it is a view function, and runs the constructors. */
void *ap_view_arguments(ap_context *context, mv_function *function, const mg_transaction *call);

/* Fills a parameter of type `signer` or `&signer` in a block of arguments. */
void ap_place_signer(mv_vm *vm, const mv_record *parameters, void *block, uint32_t index,
                     const mv_signer *signer);

#endif
