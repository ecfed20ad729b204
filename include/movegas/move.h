/* The bare VM: Move with hooks, and no rule of Aptos. It is for other Move-style chains, which
 * bring their own prices, natives and storage. Hooks and the profiler work on it as they do on a
 * chain.
 *
 *     mg_vm *vm = mg_vm_new(&(mg_vm_options){.prices = prices, .price_count = n}, &error);
 *     mg_vm_add_module(vm, bytecode, &error);
 *     mg_vm_request request = {.function = "0x42::m::f"};
 *     const mg_vm_outcome *outcome = mg_vm_call(vm, &request, &error);
 *
 * Values cross this interface as BCS, and types as text. */
#ifndef MOVEGAS_MOVE_H
#define MOVEGAS_MOVE_H

#include <movegas/hooks.h>

typedef struct mg_vm mg_vm;

/* One call of a native, valid until the native returns. */
typedef struct mg_native_call {
    const mg_function *function;
    const mg_bytes *arguments; /* for a reference, what it points to; for a signer, its address */
    size_t argument_count;

    /* The native fills these, which start cleared. */
    uint64_t cost;
    bool aborts;
    uint64_t abort_code;
    mg_bytes *results; /* one for each result; the bytes must outlast the native's return */
    size_t result_count;
} mg_native_call;

/* A native cannot return a reference or write through one. */
typedef struct mg_native {
    const char *name; /* "0x1::hash::sha3_256", with the address in canonical form */
    void (*run)(void *user, mg_native_call *call);
} mg_native;

/* A resource, as the caller's storage has it. */
typedef struct mg_vm_resource {
    bool exists;
    mg_bytes data; /* must last until the callback is next called */
    uint64_t cost; /* of reading it, in IO gas */
} mg_vm_resource;

typedef struct mg_vm_options {
    /* "instr.NAME" as in opcodes.def, "instr.call.per_local", "instr.call_generic.per_local",
     * "instr.call_generic.per_ty_arg", and the value sizes "misc.abs_val.TYPE" and
     * "misc.abs_val.per_TYPE_packed". A price that is not listed is 0; an unknown name is an error.
     * Type charges cost "instr.subst_ty_per_node". */
    const mg_gas_parameter *prices;
    size_t price_count;
    const mg_native *natives;
    size_t native_count;
    /* Called at a resource's first use in each call. If NULL, storage is empty. */
    bool (*read_resource)(void *user, const mg_address *address, const char *type,
                          mg_vm_resource *resource, mg_error *error);
    void *user;                  /* for `read_resource` and the natives */
    uint64_t gas_scaling_factor; /* internal units in a gas unit, for reports. Default 1 */
} mg_vm_options;

/* The options are copied. Free the VM with mg_vm_free, which ignores NULL. */
MG_API mg_vm *mg_vm_new(const mg_vm_options *options, mg_error *error);
MG_API void mg_vm_free(mg_vm *vm);

/* Verifies a module and adds a copy of it. Its imports may be added later. To replace a module is
 * an error. */
MG_API bool mg_vm_add_module(mg_vm *vm, mg_bytes bytecode, mg_error *error);

typedef struct mg_vm_request {
    const char *function; /* "0x42::m::f", of any visibility */
    const char *const *type_arguments;
    size_t type_argument_count;
    const mg_bytes *arguments; /* as in mg_native_call */
    size_t argument_count;
    /* In internal units. Default: none. It ends a loop only if branches and ret have a price. */
    uint64_t gas_limit;
    uint64_t memory_limit; /* in abstract units. Default: none */
    const mg_hooks *hooks;
    size_t hook_count;
} mg_vm_request;

/* A change for the caller to apply to its storage. */
typedef struct mg_vm_change {
    mg_write_kind kind;
    mg_address address;
    const char *type;
    mg_bytes data; /* empty for a deletion */
} mg_vm_change;

typedef struct mg_vm_outcome {
    bool success;
    const char *status;   /* "EXECUTED", "ABORTED", "OUT_OF_GAS", "ARITHMETIC_ERROR"... */
    uint64_t code;        /* of an abort, or of a vector error */
    const char *function; /* where it failed; "" on success */
    uint32_t offset;
    uint64_t execution;
    uint64_t io;
    uint64_t peak_memory;
    const mg_bytes *results; /* a reference gives what it points to */
    size_t result_count;
    const mg_vm_change *changes; /* none after a failure */
    size_t change_count;
} mg_vm_outcome;

/* Runs a function. A failure of the code is an outcome; a request that cannot run is an error. The
 * outcome belongs to the VM, and lasts until the VM is next used. */
MG_API const mg_vm_outcome *mg_vm_call(mg_vm *vm, const mg_vm_request *request, mg_error *error);

#endif
