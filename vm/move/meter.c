/* Execution gas is spent from `fuel`, which is issued in rations as far as the balance and the
 * execution limit both allow. The interpreter keeps that one number, and the meter is brought up to
 * date when someone reads it. Between two rations the VM checks whether the run was cancelled. */
#include "vm/move/meter.h"

#include "base/number.h"
#include "vm/move/cancel.h"
#include "vm/move/observe.h"

#include <inttypes.h>

#define MAX_FUEL ((uint64_t)1 << 62)
#define MAX_MEMORY_STEP ((uint64_t)1 << 40)

typedef struct price_reader {
    uint64_t (*lookup)(void *user, const char *key);
    void *user;
} price_reader;

static uint64_t read_price(price_reader reader, const char *prefix, const char *name,
                           const char *suffix) {
    char key[96]; /* the parts are constants, and far shorter */
    (void)stpcpy(stpcpy(stpcpy(key, prefix), name), suffix);
    return name[0] ? reader.lookup(reader.user, key) : 0;
}

static void read_sizes(mv_prices *prices, price_reader reader) {
    static const struct {
        const char *name;
        mv_kind kind;
        bool is_packed;
    } kinds[] = {
        {"bool", MV_BOOL, true},
        {"u8", MV_U8, true},
        {"u16", MV_U16, true},
        {"u32", MV_U32, true},
        {"u64", MV_U64, true},
        {"u128", MV_U128, true},
        {"u256", MV_U256, true},
        {"i8", MV_I8, true},
        {"i16", MV_I16, true},
        {"i32", MV_I32, true},
        {"i64", MV_I64, true},
        {"i128", MV_I128, true},
        {"i256", MV_I256, true},
        {"address", MV_ADDRESS, true},
        {"struct", MV_STRUCT, false},
        {"struct", MV_SIGNER, false},
        {"vector", MV_VECTOR, false},
        {"closure", MV_FUNCTION, false},
        {"reference", MV_REFERENCE, false},
        {"reference", MV_MUT_REFERENCE, false},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        uint64_t size = read_price(reader, "misc.abs_val.", kinds[i].name, "");
        prices->size[kinds[i].kind] = size;
        prices->packed_size[kinds[i].kind] =
            kinds[i].is_packed ? read_price(reader, "misc.abs_val.per_", kinds[i].name, "_packed")
                               : size;
    }
}

void mv_prices_read(mv_prices *prices, uint64_t (*lookup)(void *user, const char *key),
                    void *user) {
    price_reader reader = {lookup, user};
    for (unsigned opcode = 0; opcode < MG_OPCODE_LIMIT; opcode++) {
        const mg_opcode_info *info = mg_opcode_describe(opcode);
        prices->base[opcode] = info ? read_price(reader, "instr.", info->base_price, "") : 0;
        prices->rate[opcode] = info ? read_price(reader, "instr.", info->rate_price, "") : 0;
    }
    prices->call_per_local = lookup(user, "instr.call.per_local");
    prices->call_generic_per_local = lookup(user, "instr.call_generic.per_local");
    prices->call_generic_per_type_argument = lookup(user, "instr.call_generic.per_ty_arg");
    read_sizes(prices, reader);
}

mv_meter mv_meter_unlimited(void) {
    return (mv_meter){
        .balance = UINT64_MAX,
        .max_execution = UINT64_MAX,
        .max_io = UINT64_MAX,
        .endless_after = UINT64_MAX,
        .max_dependencies = UINT64_MAX,
        .max_dependency_bytes = UINT64_MAX,
        .max_memory = INT64_MAX,
    };
}

uint64_t mv_gas_of_rounds(const mv_prices *prices, uint64_t rounds) {
    static const mg_opcode turns[] = {MG_OP_BRANCH, MG_OP_BR_TRUE, MG_OP_BR_FALSE, MG_OP_RET};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        if (prices->base[turns[i]] < least)
            least = prices->base[turns[i]];
    return gas_times(least, rounds);
}

static uint64_t execution_ceiling(const mv_meter *meter) {
    return meter->max_execution < meter->endless_after ? meter->max_execution
                                                       : meter->endless_after;
}

static mv_meter *hand_in_fuel(mv_vm *vm) {
    uint64_t spent = (uint64_t)(vm->fuel_issued - vm->fuel);
    vm->meter.balance -= spent;
    vm->meter.execution += spent;
    vm->fuel = vm->fuel_issued = 0;
    return &vm->meter;
}

uint64_t mv_fuel_ration(const mv_prices *prices) {
    enum {
        ROUNDS_PER_RATION = 1 << 18
    };
    uint64_t ration = mv_gas_of_rounds(prices, ROUNDS_PER_RATION);
    return ration ? ration : MAX_FUEL;
}

void mv_refuel(mv_vm *vm, uint64_t needed) {
    const mv_meter *meter = hand_in_fuel(vm);
    uint64_t ceiling = execution_ceiling(meter);
    uint64_t fuel = meter->execution < ceiling ? ceiling - meter->execution : 0;
    fuel = smaller(smaller(fuel, meter->balance), gas_add(needed, vm->fuel_ration));
    vm->fuel = vm->fuel_issued = (int64_t)smaller(fuel, MAX_FUEL);
}

mv_meter *mv_meter_of(mv_vm *vm) {
    mv_meter *running = hand_in_fuel(vm);
    return vm->metered ? running : &vm->parked_meter;
}

bool mv_set_metered(mv_vm *vm, bool metered) {
    bool was_metered = vm->metered;
    if (metered == was_metered)
        return was_metered;
    hand_in_fuel(vm);
    if (metered) {
        vm->meter = vm->parked_meter;
    } else {
        vm->parked_meter = vm->meter;
        vm->meter = vm->free_meter;
    }
    vm->metered = metered;
    vm->observed = metered && vm->hook_count > 0;
    return was_metered;
}

/* Running out takes all that is left; a limit is tested after the whole charge is taken. */
static mv_receipt take(mv_vm *vm, uint64_t cost, uint64_t *used, uint64_t limit,
                       mg_status past_limit) {
    mv_meter *meter = hand_in_fuel(vm);
    mv_receipt receipt = {cost, MG_STATUS_NONE};
    if (cost > meter->balance)
        receipt = (mv_receipt){meter->balance, MG_STATUS_OUT_OF_GAS};
    meter->balance -= receipt.taken;
    *used += receipt.taken;
    if (!receipt.status && *used > limit)
        receipt.status = past_limit;
    if (!receipt.status && mg_cancel_is_requested(vm->cancel))
        receipt.status = MG_STATUS_EXECUTION_LIMIT_REACHED; /* mv_fail_charge tells them apart */
    mv_refuel(vm, 0);
    return receipt;
}

mv_receipt mv_take_execution(mv_vm *vm, uint64_t cost) {
    if (LIKELY(cost < (uint64_t)vm->fuel)) {
        vm->fuel -= (int64_t)cost;
        return (mv_receipt){cost, MG_STATUS_NONE};
    }
    return take(vm, cost, &vm->meter.execution, execution_ceiling(&vm->meter),
                MG_STATUS_EXECUTION_LIMIT_REACHED);
}

void mv_fail_charge(mv_vm *vm, mg_status status) {
    if (status != MG_STATUS_EXECUTION_LIMIT_REACHED ||
        vm->meter.execution > vm->meter.max_execution)
        mv_fail(vm, status);
    if (vm->meter.execution <= vm->meter.endless_after)
        mv_refuse_cancelled(vm);
    mv_refuse(vm, MG_ERROR_LIMIT,
              "%s does not seem to end: it has spent the price of %" PRIu64 " jumps",
              vm->metered ? "the code" : "the chain's own code, which pays no gas,",
              vm->metered ? MV_MAX_METERED_ROUNDS : MV_MAX_UNMETERED_ROUNDS);
}

mv_receipt mv_take_io(mv_vm *vm, uint64_t cost) {
    mv_meter *meter = &vm->meter;
    if (LIKELY(cost < meter->balance - (uint64_t)vm->fuel_issued &&
               meter->io + cost <= meter->max_io)) {
        meter->balance -= cost;
        meter->io += cost;
        return (mv_receipt){cost, MG_STATUS_NONE};
    }
    return take(vm, cost, &vm->meter.io, vm->meter.max_io, MG_STATUS_IO_LIMIT_REACHED);
}

void mv_charge_dependency(mv_vm *vm, const mg_address *address, const char *name, uint64_t size) {
    const mv_prices *prices = &vm->config.prices;
    mv_receipt receipt = mv_take_execution(
        vm, gas_linear(prices->dependency_base, prices->dependency_per_byte, size));
    MV_NOTIFY(vm, dependency, mv_here(vm), address, name, size, receipt.taken);
    mv_settle(vm, receipt);
    mv_meter *meter = &vm->meter;
    meter->dependencies++;
    meter->dependency_bytes += size;
    if (meter->dependencies > meter->max_dependencies ||
        meter->dependency_bytes > meter->max_dependency_bytes)
        mv_fail(vm, MG_STATUS_DEPENDENCY_LIMIT_REACHED);
}

int64_t mv_memory_step(uint64_t units) {
    return (int64_t)(units < MAX_MEMORY_STEP ? units : MAX_MEMORY_STEP);
}

void mv_memory_peaked(mv_vm *vm) {
    mv_meter *meter = &vm->meter;
    if (meter->memory <= meter->max_memory) {
        meter->peak_memory = meter->memory;
        return;
    }
    meter->peak_memory = meter->memory = meter->max_memory;
    mv_fail(vm, MG_STATUS_MEMORY_LIMIT_EXCEEDED);
}

void mv_use_memory(mv_vm *vm, uint64_t units) {
    if (mv_add_memory(&vm->meter, mv_memory_step(units)))
        mv_memory_peaked(vm);
}

void mv_release_memory(mv_vm *vm, uint64_t units) {
    (void)mv_add_memory(&vm->meter, -mv_memory_step(units));
}
