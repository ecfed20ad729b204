/* The VM that runs Move unit tests: with the test-only natives, and over a state that holds no
 * resource but the feature flags. It knows nothing of packages or profiles. test.h is built on it,
 * and is what most programs want. */
#ifndef MOVEGAS_TESTING_H
#define MOVEGAS_TESTING_H

#include <movegas/chain.h>

typedef struct mg_test_vm mg_test_vm;

/* What an ordinary build records in a module's metadata, and a test build leaves out. */
typedef struct mg_test_attribute {
    const char *name;
    /* For a struct, its resource group's StructTag in BCS. Empty for a #[randomness] function. */
    mg_bytes group;
} mg_test_attribute;

typedef struct mg_test_module {
    mg_address address;
    const char *name;
    mg_bytes bytecode;
    mg_bytes published; /* what mg_test_vm_price_call loads in its place */
    const mg_test_attribute *attributes;
    size_t attribute_count;
} mg_test_module;

/* Start from MG_TEST_VM_OPTIONS_INIT. All that it points to is borrowed until the VM is closed, and
 * is only read, so several threads' VMs may share it. */
typedef struct mg_test_vm_options {
    size_t size;
    mg_state *state; /* gives the prices, the feature flags and any other module */
    const mg_chain_options *chain_options;
    const mg_test_module *modules;
    size_t module_count;
    uint64_t max_gas; /* of one test; default 2,000,000 */

    /* Unless these are NULL, `entering` is called just before a test calls an entry function that
     * `is_watched` has accepted. If it fails, so does the run. `can_price` is false once pricing
     * this test's calls has taken a gigabyte. */
    bool (*is_watched)(void *user, const mg_function *function);
    bool (*entering)(void *user, const mg_function *function, bool can_price, mg_error *error);
    void *user;
} mg_test_vm_options;

#define MG_TEST_VM_OPTIONS_INIT                                                                    \
    { .size = sizeof(mg_test_vm_options) }

MG_API mg_test_vm *mg_test_vm_open(const mg_test_vm_options *options, mg_error *error);
MG_API void mg_test_vm_close(mg_test_vm *vm);

/* As mg_chain_attach: to the tests, or with `of_calls` to their priced calls. */
MG_API bool mg_test_vm_attach(mg_test_vm *vm, bool of_calls, const mg_hooks *hooks,
                              mg_error *error);
/* The chain that runs the tests, or their priced calls: for mg_profiler_attach and charged.h only.
 */
MG_API mg_chain *mg_test_vm_chain(mg_test_vm *vm, bool of_calls);
/* The internal units in one gas unit. */
MG_API uint64_t mg_test_vm_gas_scaling_factor(const mg_test_vm *vm);

/* How a test stopped, in the terms of #[expected_failure]. */
typedef struct mg_test_failure {
    mg_status status;
    bool has_code; /* an abort code, or the minor status of a vector error */
    uint64_t code;
    const mg_function *function; /* where it stopped; or NULL */
    const mg_function *location; /* the function whose module Aptos blames; or NULL */
    const char *message;         /* or "" */
} mg_test_failure;

/* Runs a function of one of the modules, with a signer or an address for each parameter. Nothing
 * is kept. `*failure` is NULL if the function returned, and otherwise lasts until the next run. */
MG_API mg_result *mg_test_vm_run(mg_test_vm *vm, const mg_address *address, const char *module,
                                 const char *function, const mg_address *arguments, size_t count,
                                 const mg_test_failure **failure, mg_error *error);

/* From `entering` alone: runs the call as a transaction of its own, on the state that the test has
 * made so far, and leaves the test untouched. MG_ERROR_ARGUMENT, MG_ERROR_UNSUPPORTED and
 * MG_ERROR_LIMIT mean that no transaction could make this call. */
MG_API mg_result *mg_test_vm_price_call(mg_test_vm *vm, mg_error *error);

#endif
