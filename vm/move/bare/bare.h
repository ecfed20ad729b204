/* The bare VM of <movegas/move.h>: a host with no chain behind it. */
#ifndef MOVEGAS_VM_MOVE_BARE_BARE_H
#define MOVEGAS_VM_MOVE_BARE_BARE_H

#include "vm/move/vm.h"

#include <movegas/move.h>

typedef struct bare_module {
    mv_module *module;
    struct bare_module *next;
} bare_module;

struct mg_vm {
    mv_vm *core;
    mg_vm_options options;
    arena memory; /* holds the options' lists, and the modules' */
    bare_module *modules;
    mg_vm_outcome outcome;
};

/* A value as it crosses the interface, in stage memory. */
mg_bytes bare_encode(mv_vm *core, const mv_type *type, const void *value);

#endif
