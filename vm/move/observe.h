/* Passing events to the hooks of the present run. */
#ifndef MOVEGAS_VM_MOVE_OBSERVE_H
#define MOVEGAS_VM_MOVE_OBSERVE_H

#include "vm/move/engine.h"

/* Calls one callback of every attached hook, as in MV_NOTIFY(vm, intrinsic, "keyless", cost). It
 * does nothing while metering is off. Never throws. */
#define MV_NOTIFY(vm, callback, ...)                                                               \
    do {                                                                                           \
        if (!(vm)->observed)                                                                       \
            break;                                                                                 \
        if ((vm)->open_block)                                                                      \
            mv_report_open_block(vm);                                                              \
        for (const mg_hooks *hook = (vm)->hooks; hook < (vm)->hooks + (vm)->hook_count; hook++)    \
            if (hook->callback)                                                                    \
                hook->callback(hook->user, __VA_ARGS__);                                           \
    } while (0)

/* Refuses a set of hooks that would miss charges. */
bool mv_check_hooks(const mg_hooks *hooks, mg_error *error);

/* The running instruction or native. No path outside Move code, or without hooks. Never throws. */
mg_site mv_here(const mv_vm *vm);

/* Reports the block that was charged last, if that is still to do. Never throws. */
void mv_report_open_block(mv_vm *vm);

#endif
