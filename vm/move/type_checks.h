/* The chain checks the type of every value again while it runs (FullRuntimeTypeCheck). Verified
 * code always passes, with one exception that movegas mirrors: the checks build the types of
 * references, parameters and results, and those must be within the limits on nodes and depth. */
#ifndef MOVEGAS_VM_MOVE_TYPE_CHECKS_H
#define MOVEGAS_VM_MOVE_TYPE_CHECKS_H

#include "vm/move/code.h"

/* Whether the chain makes those checks in this function. */
bool mv_is_type_checked(const mv_vm *vm, const mv_function *function);

bool mv_types_fit(const mv_vm *vm, const mv_record *record);
/* mv_check_type_size of each member. */
void mv_check_types(mv_vm *vm, const mv_record *record);

/* For a callee that `has_oversized_types`: as Interpreter::make_call_frame, before the callee's
 * frame exists; and as CallStack::type_check_return, while that frame returns. */
void mv_check_argument_types(mv_vm *vm, const mv_frame *caller, const mv_function *callee);
void mv_check_returned_types(mv_vm *vm);
/* For such a native: its parameters before it runs, or its results after. */
void mv_check_native_types(mv_vm *vm, const mv_record *record);

#endif
