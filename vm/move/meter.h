/* Prices, and the meter that charges them as the chain's StandardGasAlgebra does. */
#ifndef MOVEGAS_VM_MOVE_METER_H
#define MOVEGAS_VM_MOVE_METER_H

#include "vm/move/failure.h"
#include "vm/move/format/module.h"

enum {
    MV_KIND_LIMIT = 32
}; /* above every mv_kind */

typedef struct mv_prices {
    uint64_t base[MG_OPCODE_LIMIT]; /* by opcode, as opcodes.def names them */
    uint64_t rate[MG_OPCODE_LIMIT];
    uint64_t call_per_local;
    uint64_t call_generic_per_local;
    uint64_t call_generic_per_type_argument;
    /* Abstract sizes, which price copies and comparisons and count against the memory quota. */
    uint64_t size[MV_KIND_LIMIT];        /* of a value, without what it contains */
    uint64_t packed_size[MV_KIND_LIMIT]; /* of an element in a vector */
    uint64_t closure_per_tag_unit;       /* more size, by the weight of its type arguments */
    uint64_t old_closure_size; /* if not 0, the part of a closure's size that is certain */
    /* Value traversal, on the way to and from BCS: a base, and a rate by abstract size. */
    uint64_t traversal_base;
    uint64_t traversal_rate;
    bool charges_serialization;
    bool charges_deserialization;
    uint64_t dependency_base;
    uint64_t dependency_per_byte;
} mv_prices;

/* Fills the prices of instructions, and the sizes, from a schedule. `lookup` gets keys such as
 * "instr.add" and "misc.abs_val.u64", and returns 0 for one that the schedule lacks. */
void mv_prices_read(mv_prices *prices, uint64_t (*lookup)(void *user, const char *key), void *user);

typedef struct mv_meter {
    uint64_t balance; /* internal gas units left */
    uint64_t execution;
    uint64_t io;
    uint64_t max_execution;
    uint64_t max_io;
    uint64_t endless_after; /* execution gas past which the run is refused: see mv_gas_of_rounds */
    uint64_t dependencies;
    uint64_t dependency_bytes;
    uint64_t max_dependencies;
    uint64_t max_dependency_bytes;
    int64_t memory; /* abstract units in use; negative if more was released than counted */
    int64_t peak_memory;
    int64_t max_memory;
    /* The parts of `execution` that follow from rules which are inferred, and not published. */
    uint64_t traversal_gas;
    uint64_t closure_size_gas;
} mv_meter;

/* A meter with nothing used and no limit. */
mv_meter mv_meter_unlimited(void);

/* The least that this many jumps or returns cost; 0 if one of them is free. Endless code must keep
 * jumping or returning, so the VM refuses a run that has spent the price of too many. The chain's
 * own limits cannot serve for that, since they come from a state that may hold any figures. */
uint64_t mv_gas_of_rounds(const mv_prices *prices, uint64_t rounds);
#define MV_MAX_METERED_ROUNDS ((uint64_t)1 << 30)
#define MV_MAX_UNMETERED_ROUNDS ((uint64_t)1 << 24)

/* The meter, up to date, to read or change until the next charge. Never throws. */
mv_meter *mv_meter_of(mv_vm *vm);

/* While metering is off, the meter is set aside: nothing is charged or reported to hooks, and only
 * MV_MAX_UNMETERED_ROUNDS is a limit. Returns what it was. Not for use inside Move code. Never
 * throws. */
bool mv_set_metered(mv_vm *vm, bool metered);

/* What a charge took, and the status that ends the run if it went past the balance or a limit. */
typedef struct mv_receipt {
    uint64_t taken;
    mg_status status; /* MG_STATUS_NONE if all is well */
} mv_receipt;

/* These never throw: the caller reports `taken` to its hook, then calls mv_settle. */
mv_receipt mv_take_execution(mv_vm *vm, uint64_t cost);
mv_receipt mv_take_io(mv_vm *vm, uint64_t cost);

_Noreturn void mv_fail_charge(mv_vm *vm, mg_status status);

static inline void mv_settle(mv_vm *vm, mv_receipt receipt) {
    if (UNLIKELY(receipt.status))
        mv_fail_charge(vm, receipt.status);
}

/* Charges and reports a module of this size, and counts it against the dependency limits. */
void mv_charge_dependency(mv_vm *vm, const mg_address *address, const char *name, uint64_t size);

void mv_use_memory(mv_vm *vm, uint64_t units);
void mv_release_memory(mv_vm *vm, uint64_t units);

/* The gas of about a millisecond of running. */
uint64_t mv_fuel_ration(const mv_prices *prices);
/* For the interpreter: hands in what is left of `vm->fuel`, and issues `needed` and one ration
 * more, or all that may be spent if that is less. */
void mv_refuel(mv_vm *vm, uint64_t needed);
/* `units`, cut to a size that is past any quota and still safe to add up. */
int64_t mv_memory_step(uint64_t units);
/* Records a new peak, or fails past the quota. */
void mv_memory_peaked(mv_vm *vm);

/* True if mv_memory_peaked is due. */
static inline bool mv_add_memory(mv_meter *meter, int64_t units) {
    meter->memory = (int64_t)((uint64_t)meter->memory + (uint64_t)units);
    return meter->memory > meter->peak_memory;
}

/* Gas arithmetic saturates. */
static inline uint64_t gas_add(uint64_t a, uint64_t b) {
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t gas_times(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t gas_linear(uint64_t base, uint64_t rate, uint64_t units) {
    return gas_add(base, gas_times(rate, units));
}

#endif
