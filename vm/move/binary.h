/* Modules as the VM knows them: named first, read when needed, and paid for once in a run. Reading
 * and paying are apart, so that what the VM has cached never shows in a charge. */
#ifndef MOVEGAS_VM_MOVE_BINARY_H
#define MOVEGAS_VM_MOVE_BINARY_H

#include "base/table.h"
#include "vm/move/failure.h"
#include "vm/move/format/module.h"

/* A module's identity, or a script. One per name, for the life of the VM. */
typedef struct mv_binary {
    mg_address address;
    const char *name;  /* "" for a script */
    bool is_free;      /* at 0x0 to 0xf: never charged */
    bool was_missed;   /* translated code may have been told that there is no such module */
    mv_module *module; /* NULL until it is read; mv_binary_find reads its functions */
    void *note;        /* the host's own, in `vm->code`; cleared when that is dropped */
    struct mv_binary **imports;           /* by module handle */
    const struct mv_type **plain_structs; /* by struct handle, for those with no type parameters */
    uint64_t visit;                       /* the last run that paid for it */
    uint32_t active;                      /* how often the running code has entered it */
    UT_hash_handle hh;
} mv_binary;

static inline bool mv_is_framework(const mv_binary *binary) {
    return binary->is_free && binary->name[0];
}

/* Reads nothing. */
mv_binary *mv_binary_named(mv_vm *vm, const mg_address *address, const char *name);
/* The module that one of a binary's module handles names. */
mv_binary *mv_binary_import(mv_vm *vm, mv_binary *binary, uint32_t module_handle);
/* Reads and verifies a script, or finds it among those seen before. Charges nothing. */
mv_binary *mv_binary_of_script(mv_vm *vm, mg_bytes bytecode);

/* The module, read free of charge; NULL if the state has none. */
const mv_module *mv_binary_find(mv_vm *vm, mv_binary *binary);
/* Likewise, but a missing module is a LINKER_ERROR. */
const mv_module *mv_binary_load(mv_vm *vm, mv_binary *binary);
/* Likewise, for a caller that needs only the tables of mv_open_module. */
const mv_module *mv_binary_load_structs(mv_vm *vm, mv_binary *binary);

/* Marks the module as paid for in this run. True if it was neither free nor marked. Never throws.
 */
bool mv_binary_mark(mv_vm *vm, mv_binary *binary);
bool mv_binary_is_paid(const mv_vm *vm, const mv_binary *binary);
/* Forgets which modules were paid for, as a new run does. Never throws. */
void mv_forget_visits(mv_vm *vm);

/* Under lazy loading, charges for the module if this run has not yet. Otherwise does nothing. */
void mv_visit(mv_vm *vm, mv_binary *binary);
/* Eager loading: charges for these modules and all their imports and friends, depth first. */
void mv_visit_closure(mv_vm *vm, mv_binary *const *binaries, size_t count);

/* The host now serves other bytes for this module, or none. Call it outside Move code. If the VM
 * had read the module, it drops all types and functions that name a user's module, and the rest too
 * if this one is the framework's. Old pointers stay readable until the run ends, but must not be
 * passed to the VM. Cells are carried over, so if the change takes types away, begin a new stage
 * first. */
void mv_module_changed(mv_vm *vm, const mg_address *address, const char *name);

#endif
