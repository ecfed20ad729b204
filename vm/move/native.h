/* Writing a native function.
 *
 * A native reads its arguments, charges, and fills its results, which start cleared. It stops by
 * throwing: mv_abort, mv_fail or mv_refuse. Afterwards the VM drops the arguments, so a native that
 * keeps or returns one takes it with mv_move. The VM counts arguments and results against the
 * memory quota, and reports the cost to the hooks. */
#ifndef MOVEGAS_VM_MOVE_NATIVE_H
#define MOVEGAS_VM_MOVE_NATIVE_H

#include "vm/move/cell.h"
#include "vm/move/function.h"

struct mv_call {
    mv_vm *vm;
    void *host; /* `user` of the mv_host */
    const mv_function *function;
    void *arguments;
    void *results;
    /* The rest is the VM's. */
    uint64_t charged;
    uint64_t owed;
    uint64_t owed_memory;
    uint64_t input_size;
    mv_binary *target_binary;
    const char *target_name;
};

static inline void *mv_arg(const mv_call *call, uint32_t index) {
    return mv_member_at(&call->function->parameters, call->arguments, index);
}

static inline const mv_type *mv_arg_type(const mv_call *call, uint32_t index) {
    return call->function->parameters.members[index].type;
}

/* A bool, or an unsigned integer of at most 64 bits. */
static inline uint64_t mv_arg_u64(const mv_call *call, uint32_t index) {
    return *(const uint64_t *)mv_arg(call, index);
}

static inline mv_ref mv_arg_ref(const mv_call *call, uint32_t index) {
    return *(const mv_ref *)mv_arg(call, index);
}

/* The argument, or what it refers to if it is a reference. */
static inline void *mv_arg_value(const mv_call *call, uint32_t index) {
    return mv_is_reference(mv_arg_type(call, index)->kind) ? mv_arg_ref(call, index).target
                                                           : mv_arg(call, index);
}

/* A vector<u8>, or a struct that starts with one (a String), by value or by reference. */
static inline mg_bytes mv_arg_bytes(const mv_call *call, uint32_t index) {
    return mv_bytes_of(*(mv_vector *const *)mv_arg_value(call, index));
}

static inline const mv_type *mv_type_arg(const mv_call *call, uint32_t index) {
    return call->function->type_arguments[index];
}

static inline void *mv_result(const mv_call *call, uint32_t index) {
    return mv_member_at(&call->function->results, call->results, index);
}

static inline const mv_type *mv_result_type(const mv_call *call, uint32_t index) {
    return call->function->results.members[index].type;
}

static inline void mv_return_u64(const mv_call *call, uint32_t index, uint64_t value) {
    *(uint64_t *)mv_result(call, index) = value;
}

/* A vector<u8>, or a struct that holds just one (a String). */
static inline void mv_return_bytes(const mv_call *call, uint32_t index, mg_bytes bytes) {
    *(mv_vector **)mv_result(call, index) = mv_new_bytes(call->vm, bytes);
}

/* Charges execution gas. Under `natives_pay_at_end` the costs add up and are taken when the native
 * returns or aborts, or as soon as they pass the balance; any other failure forgives them. */
void mv_charge(mv_call *call, uint64_t cost);
/* As mv_charge, but under `natives_pay_at_end` it goes on even when past the balance. */
void mv_charge_unchecked(mv_call *call, uint64_t cost);
/* Forgives what is owed so far under `natives_pay_at_end`. Never throws. */
void mv_forgive(mv_call *call);
/* Counts memory that the native keeps; likewise put off under `natives_pay_at_end`. */
void mv_charge_memory(mv_call *call, uint64_t units);

/* Call this last, in place of filling results: the VM then calls that public function with the
 * native's type arguments and all its arguments but the last, with re-entry forbidden. */
void mv_dispatch(mv_call *call, mv_binary *binary, const char *name);

/* The function that called the running native (level 0), its caller (1)... NULL past the first. */
const mv_function *mv_caller(const mv_vm *vm, uint32_t level);

/* Makes a function value that captures nothing. */
mv_closure *mv_new_closure(mv_vm *vm, mv_function *function);
/* Whether a value of type `from` can be used as a `to`: equal, or a function with more abilities.
 */
bool mv_is_assignable(const mv_type *to, const mv_type *from);

#endif
