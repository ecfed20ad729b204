/* Functions with their type arguments, and calling them. */
#ifndef MOVEGAS_VM_MOVE_FUNCTION_H
#define MOVEGAS_VM_MOVE_FUNCTION_H

#include "base/hash_index.h"
#include "vm/move/type.h"

typedef struct mv_call mv_call;
typedef void mv_native(mv_call *call);

/* One per function and list of type arguments, for as long as types last. */
typedef struct mv_function {
    mg_function info; /* first, so that a hook's pointer leads back here; names are set on demand */
    mv_binary *binary;
    const mv_module *module;
    const mv_type *const *type_arguments;
    uint32_t type_argument_count;
    mv_record parameters;
    mv_record results;
    uint32_t local_count; /* parameters included; 0 for a native */
    bool is_public;
    bool is_persistent;
    bool locks_modules;
    bool is_watched;          /* see mv_watcher */
    bool has_oversized_types; /* a parameter or result: see type_checks.h */
    bool is_called_slowly;    /* any of those three */
    bool retains_arguments;   /* see mv_host */

    /* A native's binding, which the host's `bind_native` fills before the first call. */
    mv_native *native;
    const void *native_data;

    struct mv_code *code;         /* NULL until the first call */
    struct mv_code *stepped_code; /* the same, charged one step at a time */
    index_entry entry;            /* in an mv_code_index */
} mv_function;

/* The function of a binary that has been read; a script's is definition 0. Charges nothing. Fails
 * if the type arguments are too many or too few, or lack an ability. */
mv_function *mv_function_at(mv_vm *vm, mv_binary *binary, uint32_t definition,
                            const mv_type *const *type_arguments, size_t count);
/* Reads the module free of charge; a missing function is a FUNCTION_RESOLUTION_FAILURE. */
mv_function *mv_function_named(mv_vm *vm, mv_binary *binary, const char *name,
                               const mv_type *const *type_arguments, size_t count);

/* Sets `info.full_name` and `info.type_arguments`, and returns `info`. */
const mg_function *mv_function_info(mv_vm *vm, mv_function *function);

/* Where member `index` lies in a block of arguments or results. */
static inline void *mv_member_at(const mv_record *record, const void *block, uint32_t index) {
    return (uint8_t *)block + record->members[index].offset;
}

/* Runs the function on a block laid out as `function->parameters` (take it from mv_stage_memory),
 * whose values it consumes. Returns a block laid out as `function->results`, in stage memory. The
 * call itself is free. Not for use inside a native. */
void *mv_run(mv_vm *vm, mv_function *function, const void *arguments);

#endif
