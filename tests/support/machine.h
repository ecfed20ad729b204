/* A bare VM with assembled modules, for tests of the language and its charges. */
#ifndef MOVEGAS_TESTS_MACHINE_H
#define MOVEGAS_TESTS_MACHINE_H

#include "tests/support/assembler.h"

#include <movegas/move.h>

/* Every opcode's base price is 100 + its encoding, and its rate 3. A type node costs 7, a call's
 * local 5 and its type argument 11. A value's size is 40, or its width in a vector. */
enum {
    MACHINE_BASE = 100,
    MACHINE_RATE = 3,
    MACHINE_NODE = 7,
    MACHINE_LOCAL = 5,
    MACHINE_TYPE_ARGUMENT = 11,
    MACHINE_SIZE = 40,
};

/* `options` may be NULL; its prices are ignored. `modules` are texts, ended by NULL. */
mg_vm *machine_with(const mg_vm_options *options, const char *const *modules);
#define machine_new(...) machine_with(NULL, (const char *const[]){__VA_ARGS__, NULL})

/* An outcome that outlasts its VM. */
typedef struct machine_run {
    const char *status;
    const char *results; /* in hex, with a space between two */
    const char *changes; /* "create TYPE=HEX;" for each */
    const char *steps;   /* "OFFSET:name=COST " for each, in order; "" under a gas limit */
    const char *function;
    uint32_t offset;
    uint64_t code;
    uint64_t execution;
    uint64_t io;
    uint64_t peak_memory;
} machine_run;

/* Runs the request with no hooks, with counting alone, with block hooks and step by step, and
 * checks that outcomes, steps and tallies agree and add up. */
machine_run machine_call(mg_vm *vm, mg_vm_request request);
/* The same for 0x42::m::NAME, with no arguments. */
machine_run machine_call_named(mg_vm *vm, const char *name);
/* The same for 0x42::m::main, on a VM that has just this module. */
machine_run machine_main(const char *module);

/* The result, a u64, of a run that must have succeeded. */
uint64_t machine_u64(machine_run run);

#endif
