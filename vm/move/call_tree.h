/* The call cache as older chains have it. There a function does not have one cache: each way of
 * reaching it has its own, so a generic call pays for its type arguments once for each. So
 * does the packing of a generic struct for its types, which newer chains charge every time. */
#ifndef MOVEGAS_VM_MOVE_CALL_TREE_H
#define MOVEGAS_VM_MOVE_CALL_TREE_H

#include "vm/move/runtime.h"

static inline bool mv_has_call_tree(const mv_vm *vm) {
    return vm->config.call_cache && vm->config.cache_sharing != MV_SHARE_ALL;
}

/* Starts with every cache empty. */
void mv_call_tree_begin(mv_vm *vm);
/* The running frame calls through the link. True if that is new to its cache. */
bool mv_call_tree_follow(mv_vm *vm, const mv_link *link);
/* Charges the types of the struct that this op packs, if it is new to the running frame's cache. */
void mv_call_tree_pack(mv_vm *vm, const mv_op *op);
/* Gives the new frame its cache: that of the link last followed, if `is_linked`. */
void mv_call_tree_enter(mv_vm *vm, const mv_function *callee, bool is_linked);

#endif
