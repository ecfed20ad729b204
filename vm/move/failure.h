/* How the VM stops: a failure is recorded, then thrown to the innermost mv_protect. */
#ifndef MOVEGAS_VM_MOVE_FAILURE_H
#define MOVEGAS_VM_MOVE_FAILURE_H

#include "base/error.h"

#include <movegas/hooks.h>
#include <movegas/status.h>

#define NORETURN __attribute__((noreturn))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef struct mv_vm mv_vm;

typedef enum mv_failure_kind {
    MV_ABORTED = 1, /* Move code or a native aborted */
    MV_FAILED,      /* the chain would stop here too, with `status` */
    MV_REFUSED,     /* movegas cannot go on, and the chain's outcome is unknown: see `error` */
} mv_failure_kind;

typedef struct mv_failure {
    mv_failure_kind kind;
    mg_status status; /* MG_STATUS_NONE if refused */
    uint64_t code;    /* the abort code, or the sub-status of a VECTOR_OPERATION_ERROR */
    bool has_message; /* the abort carried a message, which is in `error` */
    mg_error error;   /* the cause in words, where the status alone does not tell it */
    const struct mv_function *function; /* where it happened; NULL outside Move code */
    uint32_t offset;
    mg_site site; /* the same place, for hooks */
    /* For a failure to make a callee's frame, as on re-entering a locked module, the chain records
     * no place. Its test runner names the module of `outer`, the caller's caller, if there is one.
     */
    bool is_unplaced;
    const struct mv_function *outer;
} mv_failure;

/* The name of the failure's status, or "" for a refusal. */
static inline const char *mv_status_text(const mv_failure *failure) {
    return failure->status ? mg_status_name(failure->status) : "";
}

/* Calls `body`. Returns false if it threw; `vm->failure` then says why, and all charges made up to
 * that point have been reported to the hooks. Never throws. */
bool mv_protect(mv_vm *vm, void (*body)(mv_vm *vm, void *user), void *user);
/* The same for a failure that the chain would have too. A refusal is thrown on. */
bool mv_attempt(mv_vm *vm, void (*body)(mv_vm *vm, void *user), void *user);

NORETURN void mv_abort(mv_vm *vm, uint64_t code);
NORETURN void mv_fail(mv_vm *vm, mg_status status);
NORETURN void mv_fail_with(mv_vm *vm, mg_status status, const char *format, ...) PRINTF_LIKE(3, 4);
NORETURN void mv_refuse(mv_vm *vm, mg_error_code code, const char *format, ...) PRINTF_LIKE(3, 4);
/* Refuses with an error that some other call has filled. */
NORETURN void mv_refuse_error(mv_vm *vm, const mg_error *error);
NORETURN void mv_out_of_memory(mv_vm *vm);
/* Throws `vm->failure` as it stands: to pass on what an inner mv_protect caught. */
NORETURN void mv_rethrow(mv_vm *vm);

/* Returns `memory`, or throws if it is NULL. */
static inline void *mv_allocated(mv_vm *vm, void *memory) {
    if (UNLIKELY(!memory))
        mv_out_of_memory(vm);
    return memory;
}

#endif
