#include "vm/move/observe.h"

#include "vm/move/runtime.h"

bool mv_check_hooks(const mg_hooks *hooks, mg_error *error) {
    return !hooks->block || hooks->instruction ||
           error_set(error, MG_ERROR_ARGUMENT, "a `block` hook needs an `instruction` hook");
}

mg_site mv_here(const mv_vm *vm) {
    if (vm->native_path)
        return (mg_site){&vm->native_path->shown, 0};
    if (!vm->frame || !vm->frame->path)
        return (mg_site){0};
    return (mg_site){&vm->frame->path->shown, vm->frame->op->offset};
}

void mv_report_open_block(mv_vm *vm) {
    const mv_block *block = vm->open_block;
    if (!block)
        return;
    vm->open_block = NULL;
    for (const mg_hooks *hook = vm->hooks; hook < vm->hooks + vm->hook_count; hook++)
        if (hook->block)
            hook->block(hook->user, &vm->open_path->shown, &block->shown);
}
