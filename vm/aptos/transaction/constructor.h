/* Which types a transaction can pass, and making their values. A struct is never just decoded: a
 * constructor makes it, as metered Move code. All of these throw. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_CONSTRUCTOR_H
#define MOVEGAS_VM_APTOS_TRANSACTION_CONSTRUCTOR_H

#include "vm/aptos/context.h"

#include <movegas/transaction.h>

bool ap_is_argument_type(ap_context *context, const mv_type *type);

/* Makes argument `index` (from 0) in `value`, which is cleared. False if the chain would only find
 * it ill-formed later, on entering the function: then report that with ap_fail_argument. */
bool ap_construct_argument(ap_context *context, const mv_type *type, const mg_argument *argument,
                           size_t index, void *value);
NORETURN void ap_fail_argument(mv_vm *vm, const mv_type *type, const mg_argument *argument,
                               size_t index);

#endif
