/* Nearly every price is base * count + rate * units. The log has the count and the cost, which
 * gives the units; where several rates are involved, it is enough that all change alike. */
#include "base/number.h"
#include "profiler/log/log.h"

#include <movegas/framework.h>
#include <movegas/query.h>
#include <movegas/reprice.h>
#include <movegas/status.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum {
    KEY_SIZE = 96,
    MOST_NAMED = 6, /* of the things that a caveat is about */
};

typedef struct repricing_store {
    mg_repricing result;
    arena pool;
} repricing_store;

/* How a group of rates changed: each by `after` / `before`, unless it is uneven. */
typedef struct ratio {
    uint64_t before;
    uint64_t after;
    bool is_uneven;
} ratio;

typedef struct formula {
    uint64_t base_before;
    uint64_t base_after;
    ratio rates;
} formula;

typedef struct repricer {
    const mg_gaslog *log;
    mg_gaslog other; /* only its schedule and gas version */
    repricing_store *store;
    formula opcodes[MG_OPCODE_LIMIT];
    formula natives;
    formula table_natives;
    bool storage_prices_differ;
    dictionary unsure_names;
    buffer unsure_list;
    const char *caveats[5];
    bool failed;
} repricer;

static uint64_t value_in(const mg_gaslog *log, const char *key) {
    uint64_t value = 0;
    (void)mg_gaslog_parameter(log, key, &value);
    return value;
}

static bool differs(const repricer *work, const char *key) {
    return value_in(work->log, key) != value_in(&work->other, key);
}

static void add_rate(const repricer *work, ratio *rates, const char *key) {
    uint64_t before = value_in(work->log, key);
    uint64_t after = value_in(&work->other, key);
    if (before == 0)
        rates->is_uneven |= after != 0;
    else if (rates->before == 0)
        *rates = (ratio){before, after, rates->is_uneven};
    else
        rates->is_uneven |= (uint128)after * rates->before != (uint128)before * rates->after;
}

/* All the keys that hold `part` and are in both schedules. */
static void add_rates(const repricer *work, ratio *rates, const char *part) {
    uint64_t value;
    for (size_t i = 0; i < work->log->schedule_size; i++) {
        const char *key = work->log->schedule[i].name;
        if (strstr(key, part) && mg_gaslog_parameter(&work->other, key, &value))
            add_rate(work, rates, key);
    }
}

static bool any_differs(const repricer *work, const char *part) {
    ratio rates = {1, 1, false};
    add_rates(work, &rates, part);
    return rates.is_uneven;
}

static formula formula_of(const repricer *work, const char *base, const char *rate) {
    formula price = {value_in(work->log, base), value_in(&work->other, base), {0}};
    add_rate(work, &price.rates, rate);
    return price;
}

static const char *instruction_key(char key[KEY_SIZE], const char *name) {
    snprintf(key, KEY_SIZE, "instr.%s", name);
    return key;
}

/* Value traversal costs a multiple of cmp::compare, within the step or native that reads a value.
 */
static void add_traversal_rates(const repricer *work, ratio *rates, bool sizes_differ) {
    if (work->log->traversal_gas == 0)
        return;
    add_rates(work, rates, "move_stdlib.cmp.compare.");
    rates->is_uneven |= sizes_differ;
}

static bool reads_resource(unsigned opcode) {
    return (opcode >= MG_OP_EXISTS && opcode <= MG_OP_MOVE_TO) ||
           (opcode >= MG_OP_EXISTS_GENERIC && opcode <= MG_OP_MOVE_TO_GENERIC);
}

static void prepare(repricer *work) {
    bool sizes_differ = any_differs(work, "misc.");
    for (unsigned opcode = 0; opcode < MG_OPCODE_LIMIT; opcode++) {
        const mg_opcode_info *info = mg_opcode_describe(opcode);
        char base[KEY_SIZE];
        char rate[KEY_SIZE];
        if (!info || !info->name)
            continue;
        formula *price = &work->opcodes[opcode];
        *price = formula_of(work, instruction_key(base, info->base_price),
                            instruction_key(rate, info->rate_price));
        /* Calls and closures have more rates than one, beside the first. */
        char *last_dot = strrchr(rate, '.');
        if (strstr(rate, ".per_arg") && last_dot) {
            last_dot[1] = '\0';
            add_rates(work, &price->rates, strncat(rate, "per_", KEY_SIZE - strlen(rate) - 1));
        }
        price->rates.is_uneven |= sizes_differ && strstr(info->rate_price, "abs_val");
        if (reads_resource(opcode))
            add_traversal_rates(work, &price->rates, sizes_differ);
    }
    add_rates(work, &work->natives.rates, "aptos_framework.");
    add_rates(work, &work->natives.rates, "move_stdlib.");
    /* The chain prices a table's reads as it does any other, whatever table.common.* says. */
    add_rates(work, &work->table_natives.rates, "_box.");
    add_rate(work, &work->table_natives.rates, "table.new_table_handle.base");
    add_rate(work, &work->table_natives.rates, "txn.storage_io_per_state_slot_read");
    add_rate(work, &work->table_natives.rates, "txn.storage_io_per_state_byte_read");
    add_traversal_rates(work, &work->table_natives.rates, sizes_differ);
    work->natives.rates.is_uneven |= sizes_differ;
    work->table_natives.rates.is_uneven |= sizes_differ;
    work->storage_prices_differ =
        any_differs(work, "storage_fee_per") || any_differs(work, "bytes_quota");
}

/* --- Adding up --- */

static void add(repricer *work, mg_category category, uint128 amount) {
    uint64_t *sum = &work->store->result.after.amount[category];
    *sum = amount + *sum < LOG_MAX_AMOUNT ? *sum + (uint64_t)amount : LOG_MAX_AMOUNT;
}

static void leave(repricer *work, mg_category category, uint64_t amount, const char *name) {
    add(work, category, amount);
    work->store->result.unsure[category] += amount;
    size_t known = work->unsure_names.count;
    uint32_t number = dictionary_add(&work->unsure_names, text_bytes(name));
    work->failed |= number == MG_NONE;
    if (number == known && known < MOST_NAMED)
        buffer_format(&work->unsure_list, "%s%s", known ? ", " : "", name);
}

static void apply(repricer *work, mg_category category, const formula *price, uint64_t count,
                  uint64_t cost, const char *name) {
    const ratio *rates = &price->rates;
    uint128 flat = (uint128)count * price->base_before;
    uint128 scaled = (cost - flat) * rates->after;
    if (flat > cost || rates->is_uneven || (rates->before ? scaled % rates->before : cost - flat))
        leave(work, category, cost, name);
    else
        add(work, category,
            (uint128)count * price->base_after + (rates->before ? scaled / rates->before : 0));
}

/* The same where the log has the units, which the old cost must then bear out. */
static bool apply_to_units(repricer *work, mg_category category, const char *base, const char *rate,
                           const mg_log_charge *charge, uint64_t units) {
    const mg_gaslog *old = work->log;
    uint64_t cost = category == MG_CATEGORY_STORAGE_FEE ? charge->fee : charge->gas.units;
    if ((uint128)charge->count * value_in(old, base) + (uint128)units * value_in(old, rate) != cost)
        return false;
    add(work, category, (uint128)charge->count * value_in(&work->other, base));
    add(work, category, (uint128)units * value_in(&work->other, rate));
    return true;
}

static void reprice_code(repricer *work, const mg_log_path *path) {
    const mg_log_function *function = &work->log->functions[path->function];
    if (function->is_native || path->native_cost.units) {
        bool is_table = strncmp(function->name, "0x1::table::", strlen("0x1::table::")) == 0;
        apply(work, MG_CATEGORY_EXECUTION, is_table ? &work->table_natives : &work->natives, 0,
              path->native_cost.units, function->name);
    }
    for (size_t i = 0; i < path->instruction_count; i++) {
        const mg_log_instruction *step = &path->instructions[i];
        if (step->count || step->cost.units)
            apply(work, MG_CATEGORY_EXECUTION, &work->opcodes[step->opcode], step->count,
                  step->cost.units, mg_opcode_describe(step->opcode)->name);
        if (step->type_count || step->type_cost.units)
            apply(work, MG_CATEGORY_EXECUTION, &work->opcodes[MG_OP_CREATE_TY], 0,
                  step->type_cost.units, "create_ty");
    }
}

static formula intrinsic_formula(const repricer *work, const char *name) {
    static const char *const SURCHARGES[] = {"txn.keyless.base", "txn.slh_dsa_sha2_128s.base",
                                             "txn.encrypted_txn_decryption.base"};
    for (size_t i = 0; i < COUNT_OF(SURCHARGES); i++)
        if (strncasecmp(name, SURCHARGES[i] + strlen("txn."), 3) == 0)
            return formula_of(work, SURCHARGES[i], "");
    formula price = formula_of(work, "txn.min_transaction_gas_units", "txn.intrinsic_gas_per_byte");
    price.rates.is_uneven |=
        strcmp(name, "intrinsic") != 0 || differs(work, "txn.large_transaction_cutoff");
    return price;
}

static void reprice_gas(repricer *work, const mg_log_charge *charge) {
    static const char *const KEYS[][2] = {
        [MG_CHARGE_INTRINSIC] = {"", ""},
        [MG_CHARGE_DEPENDENCY] = {"txn.dependency_per_module", "txn.dependency_per_byte"},
        [MG_CHARGE_LOAD] = {"txn.storage_io_per_state_slot_read",
                            "txn.storage_io_per_state_byte_read"},
        [MG_CHARGE_TRANSACTION] = {"", "txn.storage_io_per_transaction_byte_write"},
        [MG_CHARGE_EVENT] = {"", "txn.storage_io_per_event_byte_write"},
        [MG_CHARGE_WRITE] = {"txn.storage_io_per_state_slot_write",
                             "txn.storage_io_per_state_byte_write"},
    };
    const char *const *keys = KEYS[charge->kind];
    mg_category category = mg_charge_category(charge->kind);
    bool is_intrinsic = charge->kind == MG_CHARGE_INTRINSIC;
    bool is_load = charge->kind == MG_CHARGE_LOAD;
    if (charge->gas.units == 0 && (is_intrinsic || is_load))
        return; /* a surcharge that was not due, or a read that a native paid for */
    if (!is_intrinsic && !is_load &&
        apply_to_units(work, category, keys[0], keys[1], charge, charge->key_size + charge->size))
        return;
    formula price =
        is_intrinsic ? intrinsic_formula(work, charge->name) : formula_of(work, keys[0], keys[1]);
    price.rates.is_uneven |=
        charge->kind == MG_CHARGE_WRITE && differs(work, "txn.free_write_bytes_quota");
    apply(work, category, &price, charge->count, charge->gas.units, mg_charge_verb(charge));
}

/* What a slot's growth costs depends on its deposit, which the log does not have. */
static void reprice_fee(repricer *work, const mg_log_charge *charge) {
    add(work, MG_CATEGORY_STORAGE_REFUND, charge->refund); /* deposits that were paid long ago */
    bool is_write = charge->kind == MG_CHARGE_WRITE;
    bool may_have_grown = is_write && charge->write_kind == MG_WRITE_MODIFY &&
                          !charge->is_unchanged &&
                          (charge->size > charge->old_size || charge->count > 1);
    if (!work->storage_prices_differ || (!charge->fee && !charge->waived && !may_have_grown))
        add(work, MG_CATEGORY_STORAGE_FEE, charge->fee);
    else if (!is_write || charge->write_kind != MG_WRITE_CREATE ||
             !apply_to_units(work, MG_CATEGORY_STORAGE_FEE, "txn.storage_fee_per_state_slot",
                             "txn.storage_fee_per_state_byte", charge,
                             charge->key_size + charge->size))
        leave(work, MG_CATEGORY_STORAGE_FEE, charge->fee,
              may_have_grown ? "the fee for a slot's growth" : "storage fees with a free quota");
}

/* --- The result --- */

static void caveat(repricer *work, const char *text) {
    work->failed |= !text;
    work->caveats[work->store->result.caveat_count++] = text;
}

static uint128 divide_wide_up(uint128 amount, uint64_t divisor) {
    return divisor ? (amount + divisor - 1) / divisor : 0;
}

static bool passes(const repricer *work, uint64_t amount, const char *key) {
    uint64_t limit;
    return mg_gaslog_parameter(&work->other, key, &limit) && amount > limit;
}

/* Gives whether the transaction would be past a limit. */
static bool total_up(const repricer *work) {
    const mg_gaslog *log = work->log;
    mg_repricing *result = &work->store->result;
    mg_cost *after = &result->after;
    for (size_t i = 0; i < MG_CATEGORY_STORAGE_FEE; i++)
        after->gas += after->amount[i];
    uint64_t scale = log->gas_scaling_factor;
    (void)mg_gaslog_parameter(&work->other, "txn.gas_unit_scaling_factor", &scale);
    uint64_t fee = after->amount[MG_CATEGORY_STORAGE_FEE];
    mg_money worth = money_share(cost_gas_worth(&log->total), after->gas, log->total.gas);
    after->net = money_share(worth, log->gas_scaling_factor, scale);
    cost_add_storage_to_net(after);
    if (log->is_merged)
        return false;
    result->gas_used = (uint64_t)divide_wide_up(
        after->gas + divide_wide_up((uint128)fee * scale, log->gas_unit_price), scale);
    uint64_t io = after->amount[MG_CATEGORY_IO_READS] + after->amount[MG_CATEGORY_IO_WRITES];
    return (log->max_gas && result->gas_used > log->max_gas) ||
           passes(work, io, "txn.max_io_gas") ||
           passes(work, after->gas - io, "txn.max_execution_gas") ||
           passes(work, fee, "txn.max_storage_fee");
}

static void conclude(repricer *work) {
    const mg_gaslog *log = work->log;
    arena *pool = &work->store->pool;
    size_t unsure = work->unsure_names.count;
    if (total_up(work))
        caveat(work, "At these prices the transaction would pass its gas limit, or the chain's.");
    if (unsure)
        caveat(work,
               arena_format(pool, "The log cannot tell the new price of %s%s: left at the old one.",
                            buffer_string(&work->unsure_list),
                            unsure > MOST_NAMED ? " and others" : ""));
    if (work->other.gas_version != log->gas_version)
        caveat(work, arena_format(pool,
                                  "These are the prices of gas version %" PRIu64
                                  " under the rules of version %" PRIu64 ".",
                                  work->other.gas_version, log->gas_version));
    if (log->failures && log->failure_status != MG_STATUS_ABORTED)
        caveat(work, "A transaction that failed might stop at another point.");
    if (log->is_merged && log->gas_unit_price == 0)
        caveat(work, "Octas are at the transactions' average gas price.");
    mg_repricing *result = &work->store->result;
    result->caveats = arena_copy(pool, (const void *)work->caveats, sizeof work->caveats);
    work->failed |= !result->caveats || work->unsure_list.failed;
}

static void reprice_all(repricer *work) {
    const mg_gaslog *log = work->log;
    sort_items(work->other.schedule, work->other.schedule_size, sizeof(mg_gas_parameter),
               compare_leading_text);
    work->store->result.before = log->total;
    prepare(work);
    for (size_t i = 0; i < log->path_count; i++)
        reprice_code(work, &log->paths[i]);
    for (size_t i = 0; i < log->charge_count; i++) {
        reprice_gas(work, &log->charges[i]);
        reprice_fee(work, &log->charges[i]);
    }
    conclude(work);
}

mg_repricing *mg_reprice(const mg_gaslog *log, uint64_t gas_version,
                         const mg_gas_parameter *schedule, size_t schedule_size, mg_error *error) {
    if (log->schedule_size == 0) {
        (void)error_set(error, MG_ERROR_UNSUPPORTED,
                        "the gas log has no one schedule to start from: reprice its parts");
        return NULL;
    }
    repricer work = {.log = log, .store = calloc(1, sizeof(repricing_store))};
    work.other = (mg_gaslog){.gas_version = gas_version, .schedule_size = schedule_size};
    if (work.store)
        work.other.schedule =
            arena_copy(&work.store->pool, schedule, schedule_size * sizeof *schedule);
    uint64_t scale;
    bool ok = work.other.schedule || error_memory(error);
    if (ok)
        reprice_all(&work);
    ok = ok && (!work.failed || error_memory(error));
    if (ok && !mg_gaslog_parameter(&work.other, "txn.gas_unit_scaling_factor", &scale))
        ok =
            error_set(error, MG_ERROR_FORMAT, "the new schedule lacks txn.gas_unit_scaling_factor");
    if (ok && !cost_is_in_range(&work.store->result.after))
        ok = error_set(error, MG_ERROR_LIMIT, "at these prices a total would reach 2^60");
    dictionary_free(&work.unsure_names);
    buffer_free(&work.unsure_list);
    if (ok)
        return &work.store->result;
    mg_repricing_free((mg_repricing *)work.store);
    return NULL;
}

void mg_repricing_free(mg_repricing *repricing) {
    if (!repricing)
        return;
    arena_free(&((repricing_store *)repricing)->pool);
    free(repricing);
}

mg_repricing *mg_reprice_file(const mg_gaslog *log, const char *path, mg_error *error) {
    mg_schedule *schedule = mg_schedule_open(path, error);
    if (!schedule)
        return NULL;
    size_t count;
    const mg_gas_parameter *entries = mg_schedule_entries(schedule, &count);
    mg_repricing *result =
        mg_reprice(log, mg_schedule_gas_version(schedule), entries, count, error);
    mg_schedule_close(schedule);
    return result;
}
