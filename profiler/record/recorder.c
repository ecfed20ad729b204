/* The profiler's hooks. Code is not watched at all unless it is traced: the VM counts it. */
#include "profiler/record/recorder.h"

#include "base/hex.h"
#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_LIKELY_CHARGES = 256
};

static bool is_recording(const mg_profiler *profiler) {
    return profiler->is_running && profiler->failure.code == MG_OK;
}

/* The result of an allocation. A failure ends the recording, so NULL never reaches a user. */
static void *checked(mg_profiler *profiler, void *memory) {
    if (!memory)
        (void)error_memory(&profiler->failure);
    return memory;
}

static arena *log_pool(mg_profiler *profiler) {
    return &store_of(profiler->log)->pool;
}

static const char *keep(mg_profiler *profiler, const char *text) {
    return text && text[0] ? checked(profiler, arena_string(log_pool(profiler), text)) : "";
}

/* Charges come in runs, as a table's items do, which share one copy of each text. */
static const char *keep_again(mg_profiler *profiler, const char **last, const char *text) {
    if (!text || !text[0])
        return "";
    if (!*last || strcmp(*last, text) != 0)
        *last = keep(profiler, text);
    return *last;
}

static const char *keep_address(mg_profiler *profiler, const mg_address *address) {
    last_texts *last = &profiler->last;
    if (!last->address || !address_equal(&last->of_address, address)) {
        char text[MG_ADDRESS_TEXT_SIZE];
        last->address = keep(profiler, mg_address_format(address, text));
        last->of_address = *address;
    }
    return last->address;
}

static mg_log_site site_of(mg_site site) {
    return site.path ? (mg_log_site){site.path->id, site.offset} : (mg_log_site){MG_NONE, 0};
}

static void drop_log(mg_profiler *profiler) {
    mg_gaslog_free(profiler->log);
    profiler->log = NULL;
    shared_release(profiler->schedule);
    profiler->schedule = NULL;
}

static void on_begin(void *user, const mg_run_info *info) {
    mg_profiler *profiler = user;
    drop_log(profiler);
    profiler->is_running = true;
    profiler->failure.code = MG_OK;
    profiler->path_count = 0;
    profiler->charge_count = 0;
    profiler->last = (last_texts){0};
    memset(profiler->first_unbilled, 0, sizeof profiler->first_unbilled);
    if (profiler->is_tracing)
        trace_begin(&profiler->trace);
    mg_gaslog *log = profiler->log = log_new(&profiler->failure);
    if (!log)
        return;
    char hash[MG_ADDRESS_TEXT_SIZE] = "0x";
    hex_format((mg_bytes){info->hash, sizeof info->hash}, hash + 2);
    log->transactions = 1;
    log->hash = keep(profiler, hash);
    log->sender = keep_address(profiler, &info->sender);
    log->kind = keep(profiler, info->kind);
    log->function = keep(profiler, info->function);
    log->state = keep(profiler, info->state);
    log->ledger_version = log->last_ledger_version = info->ledger_version;
    log->chain_id = info->chain_id;
    log->max_gas = info->max_gas;
    log->gas_unit_price = info->gas_unit_price;
    log->gas_version = info->gas_version;
    log->gas_scaling_factor = info->gas_scaling_factor;
    profiler->schedule =
        checked(profiler, shared_schedule(&profiler->cache, info->schedule, info->schedule_size));
    if (profiler->schedule) {
        log->schedule = (const mg_gas_parameter *)profiler->schedule->data;
        log->schedule_size = info->schedule_size;
    }
}

static void on_path(void *user, const mg_path *path) {
    mg_profiler *profiler = user;
    size_t count = profiler->path_count;
    if (!is_recording(profiler))
        return;
    if (path->id != count)
        (void)error_set(&profiler->failure, MG_ERROR_INTERNAL, "call paths came out of order");
    else if (count == LOG_MAX_PATHS)
        (void)error_set(&profiler->failure, MG_ERROR_LIMIT, "more than %d call paths",
                        LOG_MAX_PATHS);
    else if (count == profiler->path_capacity &&
             !array_reserve((void *)&profiler->paths, &profiler->path_capacity, count + 1,
                            sizeof(mg_path *)))
        (void)error_memory(&profiler->failure);
    else
        profiler->paths[profiler->path_count++] = path;
}

/* --- Charges --- */

static bool make_room(mg_profiler *profiler) {
    size_t count = profiler->charge_count + 1;
    if (count > LOG_MAX_CHARGES)
        return error_set(&profiler->failure, MG_ERROR_LIMIT, "more than %d charges",
                         LOG_MAX_CHARGES);
    /* A transaction is likely to have as many as the last one. */
    size_t likely = larger(count, smaller(profiler->last_charge_count, MAX_LIKELY_CHARGES));
    return (ARRAY_RESERVE(profiler->charges, profiler->charge_capacity, likely) &&
            ARRAY_RESERVE(profiler->bills, profiler->bill_capacity, profiler->charge_capacity)) ||
           error_memory(&profiler->failure);
}

/* A new charge with its figures alone, valid until the next; NULL if the recording has failed. */
static inline mg_log_charge *next_charge(mg_profiler *profiler, mg_charge_kind kind, mg_site site,
                                         uint64_t size, uint64_t cost) {
    size_t index = profiler->charge_count;
    if (!is_recording(profiler) ||
        ((index == profiler->charge_capacity || index == LOG_MAX_CHARGES) && !make_room(profiler)))
        return NULL;
    const mg_gaslog *log = profiler->log;
    profiler->charge_count++;
    profiler->bills[index].is_billed = false;
    profiler->charges[index] =
        (mg_log_charge){.kind = kind,
                        .site = site_of(site),
                        .count = 1,
                        .size = size,
                        .gas = gas_at_price(cost, log->gas_unit_price, log->gas_scaling_factor)};
    return &profiler->charges[index];
}

static mg_log_charge *add_charge(mg_profiler *profiler, mg_charge_kind kind, const char *name,
                                 mg_site site, uint64_t size, uint64_t cost) {
    mg_log_charge *charge = next_charge(profiler, kind, site, size, cost);
    if (charge) {
        charge->name = keep_again(profiler, &profiler->last.name, name);
        charge->address = charge->key_type = charge->owner = "";
    }
    return charge;
}

/* Whether the charge before was the same kind of thing for an item of the same table, and so has
 * this one's texts. A table's owner may come to be known in between. */
static bool follows_its_like(const mg_profiler *profiler, const mg_log_charge *charge,
                             const mg_slot *slot) {
    if (slot->kind != MG_SLOT_TABLE_ITEM || charge == profiler->charges)
        return false;
    const mg_log_charge *before = charge - 1;
    return before->kind == charge->kind && before->slot_kind == MG_SLOT_TABLE_ITEM &&
           address_equal(&profiler->last.of_address, &slot->address) &&
           (before->owner[0] != 0) == (slot->owner && slot->owner[0]);
}

static void keep_slot(mg_profiler *profiler, mg_log_charge *charge, const mg_slot *slot) {
    charge->slot_kind = slot->kind;
    if (follows_its_like(profiler, charge, slot)) {
        charge->name = charge[-1].name;
        charge->address = charge[-1].address;
        charge->key_type = charge[-1].key_type;
        charge->owner = charge[-1].owner;
    } else {
        charge->name = keep_again(profiler, &profiler->last.name, slot->name);
        charge->address = keep_address(profiler, &slot->address);
        charge->key_type = keep_again(profiler, &profiler->last.key_type, slot->key_type);
        charge->owner = keep_again(profiler, &profiler->last.owner, slot->owner);
    }
    mg_bytes key = slot->item_key;
    if (key.size)
        charge->item_key = (mg_bytes){
            checked(profiler, arena_copy(log_pool(profiler), key.data, key.size)), key.size};
}

static void on_intrinsic(void *user, const char *name, uint64_t cost) {
    add_charge(user, MG_CHARGE_INTRINSIC, name, (mg_site){0}, 0, cost);
}

static void on_dependency(void *user, mg_site site, const mg_address *address, const char *module,
                          uint64_t size, uint64_t cost) {
    mg_log_charge *charge = add_charge(user, MG_CHARGE_DEPENDENCY, "", site, size, cost);
    size_t room = MG_ADDRESS_TEXT_SIZE + strlen("::") + strlen(module);
    char *name = charge ? checked(user, arena_take(log_pool(user), room)) : NULL;
    if (!name)
        return;
    charge->name = mg_address_format(address, name);
    (void)stpcpy(stpcpy(name + strlen(name), "::"), module);
}

static void on_load(void *user, mg_site site, const mg_slot *slot, bool exists, uint64_t size,
                    uint64_t cost) {
    mg_profiler *profiler = user;
    mg_log_charge *charge = next_charge(profiler, MG_CHARGE_LOAD, site, size, cost);
    if (!charge)
        return;
    keep_slot(profiler, charge, slot);
    charge->is_absent = !exists;
    bool is_billed_by_native = site.path && site.path->function->is_native && cost == 0;
    if (profiler->is_tracing && !is_billed_by_native)
        trace_load(&profiler->trace, site.path, profiler->charge_count - 1);
}

static void on_transaction_io(void *user, uint64_t size, uint64_t cost) {
    add_charge(user, MG_CHARGE_TRANSACTION, "transaction", (mg_site){0}, size, cost);
}

static void on_event(void *user, const mg_emitted_event *event, uint64_t cost) {
    add_charge(user, MG_CHARGE_EVENT, event->type, event->site, event->size, cost);
}

static void on_write(void *user, const mg_slot_write *write, uint64_t cost) {
    mg_profiler *profiler = user;
    mg_log_charge *charge =
        next_charge(profiler, MG_CHARGE_WRITE, write->site, write->new_size, cost);
    if (!charge)
        return;
    keep_slot(profiler, charge, &write->slot);
    profiler->bills[profiler->charge_count - 1].address = write->slot.address;
    charge->write_kind = write->kind;
    charge->key_size = write->key_size;
    charge->old_size = write->old_size;
    charge->changed_bytes = write->changed_bytes;
    charge->is_unchanged = write->kind == MG_WRITE_MODIFY && write->changed_bytes == 0 &&
                           write->old_size == write->new_size;
}

/* Whether a fee is for the thing that an earlier charge paid IO gas for. */
static bool is_fee_for(const mg_storage_fee *fee, const mg_log_charge *charge,
                       const charge_bill *bill) {
    if (fee->kind == MG_FEE_TRANSACTION)
        return true;
    if (fee->kind == MG_FEE_EVENT)
        return charge->size == fee->event->size && strcmp(charge->name, fee->event->type) == 0;
    const mg_slot *slot = &fee->write->slot;
    return charge->size == fee->write->new_size && charge->write_kind == fee->write->kind &&
           charge->slot_kind == slot->kind && address_equal(&bill->address, &slot->address) &&
           (slot->kind == MG_SLOT_TABLE_ITEM ? bytes_equal(charge->item_key, slot->item_key)
                                             : strcmp(charge->name, slot->name) == 0);
}

/* The index of the fee's charge, or their count. Fees come in the order of the IO charges as a
 * rule, so the first candidate is the one. */
static size_t find_unbilled(mg_profiler *profiler, const mg_storage_fee *fee) {
    mg_charge_kind kind = fee->kind == MG_FEE_WRITE   ? MG_CHARGE_WRITE
                          : fee->kind == MG_FEE_EVENT ? MG_CHARGE_EVENT
                                                      : MG_CHARGE_TRANSACTION;
    size_t *first = &profiler->first_unbilled[kind];
    size_t i = *first;
    for (; i < profiler->charge_count; i++) {
        bool is_open = profiler->charges[i].kind == kind && !profiler->bills[i].is_billed;
        bool is_it = is_open && is_fee_for(fee, &profiler->charges[i], &profiler->bills[i]);
        *first += *first == i && (!is_open || is_it);
        if (is_it)
            break;
    }
    return i;
}

static void on_storage_fee(void *user, const mg_storage_fee *fee) {
    mg_profiler *profiler = user;
    if (!is_recording(profiler))
        return;
    size_t index = find_unbilled(profiler, fee);
    if (index == profiler->charge_count) { /* it cost no IO gas */
        if (fee->kind == MG_FEE_WRITE)
            on_write(profiler, fee->write, 0);
        else if (fee->kind == MG_FEE_EVENT)
            on_event(profiler, fee->event, 0);
        else
            on_transaction_io(profiler, 0, 0);
        if (!is_recording(profiler))
            return;
    }
    profiler->bills[index].is_billed = true;
    profiler->charges[index].fee = fee->fee;
    profiler->charges[index].waived = fee->waived;
    profiler->charges[index].refund = fee->refund;
}

/* --- The end --- */

static void keep_outcome(mg_profiler *profiler, const mg_run_totals *totals) {
    mg_gaslog *log = profiler->log;
    log->failures = !totals->success;
    log->discarded = totals->discarded;
    log->vm_status = keep(profiler, totals->vm_status);
    log->failure_status = totals->success ? MG_STATUS_NONE : totals->status;
    log->abort_code = totals->abort_code;
    log->traversal_gas = totals->traversal_gas;
    log->stop_phase = keep(profiler, totals->stop_phase);
    log->stop = site_of(totals->stop);
    log->gas_used = totals->gas_used;
    log->execution_gas_units = divide_up(totals->execution, log->gas_scaling_factor);
    log->io_gas_units = divide_up(totals->io, log->gas_scaling_factor);
    if (__builtin_mul_overflow(totals->gas_used, log->gas_unit_price, &log->octas_charged))
        log->octas_charged = UINT64_MAX;
    log->free_event_bytes = totals->free_event_bytes;
    log->free_write_bytes = totals->free_write_bytes;
    log->peak_memory = totals->peak_memory;

    arena *pool = log_pool(profiler);
    mg_headroom *headroom = checked(profiler, arena_new(pool, mg_headroom, totals->headroom_count));
    const char **assumptions =
        (const char **)checked(profiler, (void *)arena_new(pool, char *, totals->assumption_count));
    if (!headroom || !assumptions)
        return;
    for (size_t i = 0; i < totals->headroom_count; i++) {
        const mg_headroom *from = &totals->headroom[i];
        headroom[i] = (mg_headroom){keep(profiler, from->name), keep(profiler, from->unit),
                                    from->used, from->limit};
    }
    for (size_t i = 0; i < totals->assumption_count; i++)
        assumptions[i] = keep(profiler, totals->assumptions[i]);
    log->headroom = headroom;
    log->headroom_count = totals->headroom_count;
    log->assumptions = assumptions;
    log->assumption_count = totals->assumption_count;
}

static bool check_balance(const mg_cost *parts, const mg_run_totals *totals, mg_error *error) {
    uint64_t io = parts->amount[MG_CATEGORY_IO_READS] + parts->amount[MG_CATEGORY_IO_WRITES];
    const struct {
        const char *name;
        uint64_t logged;
        uint64_t metered;
    } sums[] = {
        {"execution gas", parts->gas - io, totals->execution},
        {"IO gas", io, totals->io},
        {"storage fee", parts->amount[MG_CATEGORY_STORAGE_FEE], totals->storage_fee},
        {"storage refund", parts->amount[MG_CATEGORY_STORAGE_REFUND], totals->storage_refund},
    };
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        if (sums[i].logged != sums[i].metered)
            return error_set(error, MG_ERROR_INTERNAL,
                             "the gas log does not balance: its %s adds up to %" PRIu64
                             ", but the meter counted %" PRIu64,
                             sums[i].name, sums[i].logged, sums[i].metered);
    return true;
}

static bool finish_log(mg_profiler *profiler, const mg_run_totals *totals, mg_error *error) {
    mg_gaslog *log = profiler->log;
    log_store *store = store_of(log);
    if (!summarize(profiler, log, error))
        return false;
    store->holds[store->hold_count++] = profiler->schedule;
    profiler->schedule = NULL;
    store->charges = profiler->charges;
    profiler->charges = NULL;
    profiler->last_charge_count = profiler->charge_count;
    profiler->charge_capacity = 0;
    log->has_trace = profiler->is_tracing;
    return check_balance(&log->total, totals, error) &&
           (!log->has_trace || trace_finish(&profiler->trace, &store->trace, error));
}

static void on_end(void *user, const mg_run_totals *totals) {
    mg_profiler *profiler = user;
    if (is_recording(profiler))
        keep_outcome(profiler, totals);
    if (!is_recording(profiler) || !finish_log(profiler, totals, &profiler->failure))
        drop_log(profiler);
    profiler->is_running = false;
}

/* --- The public calls --- */

mg_profiler *mg_profiler_new(const mg_profiler_options *options, mg_error *error) {
    mg_profiler *profiler = calloc(1, sizeof *profiler);
    if (!profiler) {
        (void)error_memory(error);
        return NULL;
    }
    profiler->counters =
        (path_counters){mg_path_tally, mg_path_calls, mg_path_native_cost, mg_tree_signature};
    profiler->hooks = (mg_hooks){.user = profiler,
                                 .begin = on_begin,
                                 .end = on_end,
                                 .intrinsic = on_intrinsic,
                                 .dependency = on_dependency,
                                 .path = on_path,
                                 .load = on_load,
                                 .transaction_io = on_transaction_io,
                                 .event = on_event,
                                 .write = on_write,
                                 .storage_fee = on_storage_fee};
    if (!options || !options->trace)
        return profiler;
    profiler->is_tracing = true;
    profiler->hooks.instruction = trace_step;
    profiler->hooks.block = trace_block;
    profiler->hooks.call = trace_call;
    profiler->hooks.native = trace_native;
    if (trace_writer_open(&profiler->trace, options->trace_folder, error))
        return profiler;
    mg_profiler_free(profiler);
    return NULL;
}

void mg_profiler_free(mg_profiler *profiler) {
    if (!profiler)
        return;
    drop_log(profiler);
    explainer_free(profiler->explainer);
    trace_writer_free(&profiler->trace);
    shared_cache_free(&profiler->cache);
    for (size_t i = 0; i < KEPT_TREES; i++)
        shared_release(profiler->trees[i]);
    dictionary_free(&profiler->module_keys);
    dictionary_free(&profiler->function_keys);
    free((void *)profiler->paths);
    free(profiler->charges);
    free(profiler->bills);
    free(profiler->tallies);
    free(profiler);
}

const mg_hooks *mg_profiler_hooks(mg_profiler *profiler) {
    return &profiler->hooks;
}

/* Passes on why there is no log: the recording's failure, or else `otherwise`. */
static mg_gaslog *no_log(const mg_profiler *profiler, const char *otherwise, mg_error *error) {
    if (profiler->failure.code != MG_OK)
        (void)error_copy(error, &profiler->failure);
    else
        (void)error_set(error, MG_ERROR_NOT_FOUND, "%s", otherwise);
    return NULL;
}

mg_gaslog *mg_profiler_take(mg_profiler *profiler, mg_error *error) {
    mg_gaslog *log = profiler->log;
    if (profiler->is_running || !log)
        return no_log(profiler, "the profiler has no finished transaction to hand over", error);
    profiler->log = NULL;
    return log;
}

mg_gaslog *mg_profiler_snapshot(mg_profiler *profiler, mg_error *error) {
    if (!is_recording(profiler))
        return no_log(profiler, "no transaction is running", error);
    mg_gaslog *draft = log_new(error);
    if (!draft)
        return NULL;
    *draft = *profiler->log;
    draft->is_partial = true;
    mg_gaslog *snapshot = summarize(profiler, draft, error) ? log_copy(draft, error) : NULL;
    mg_gaslog_free(draft);
    return snapshot;
}
