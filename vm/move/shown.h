/* The values that hooks may read: see movegas/values.h. */
#ifndef MOVEGAS_VM_MOVE_SHOWN_H
#define MOVEGAS_VM_MOVE_SHOWN_H

#include "vm/move/code.h"

/* These tell the `call` or the `ret` hooks, which may read the arguments or results that lie at
 * `values`. That is NULL for a native that dispatches, which has no results of its own. */
void mv_notify_call(mv_vm *vm, mv_path *path, const uint8_t *values);
void mv_notify_return(mv_vm *vm, mv_path *path, const uint8_t *values);

/* Keeps the locals of the calls that a failure is about to cut short, as text, for the rest of the
 * run. If memory runs out they are left out. Never throws. */
void mv_keep_stopped_frames(mv_vm *vm);

#endif
