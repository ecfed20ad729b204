/* The frame of every run: its memory, its meter, and what the hooks hear at its two ends. */
#include "vm/aptos/chain.h"

#include "vm/aptos/status.h"
#include "vm/move/cancel.h"

/* --- Memory --- */

void *ap_take(mg_chain *chain, size_t count, size_t item_size) {
    return mv_allocated(chain->context.vm, arena_array(&chain->run_pool, count, item_size));
}

mg_bytes ap_copy(mg_chain *chain, mg_bytes bytes) {
    void *copy = arena_copy(&chain->run_pool, bytes.data, bytes.size);
    return (mg_bytes){mv_allocated(chain->context.vm, copy), bytes.size};
}

mg_bytes ap_copy_buffer(mg_chain *chain, const buffer *source) {
    if (source->failed)
        mv_out_of_memory(chain->context.vm);
    return ap_copy(chain, buffer_bytes(source));
}

const char *ap_copy_text(mg_chain *chain, buffer *source) {
    buffer_byte(source, 0);
    return (const char *)ap_copy_buffer(chain, source).data;
}

buffer *ap_fresh_scratch(mg_chain *chain) {
    buffer_clear(&chain->scratch);
    return &chain->scratch;
}

/* --- Steps --- */

static void call_step(mv_vm *vm, void *step) {
    (*(ap_step **)step)(vm->host.user);
}

static void record_failure(mg_chain *chain) {
    chain->failure = chain->context.vm->failure;
    chain->run.failed = true;
    chain->run.failed_phase = chain->run.phase;
}

bool ap_try(mg_chain *chain, ap_step *step) {
    if (mv_protect(chain->context.vm, call_step, &step))
        return true;
    record_failure(chain);
    return false;
}

bool ap_attempt(mg_chain *chain, ap_step *step) {
    return mv_attempt(chain->context.vm, call_step, &step);
}

/* --- Beginning --- */

bool ap_begin_run(mg_chain *chain, bool observed, mg_error *error) {
    arena_reset(&chain->run_pool);
    if (chain->layouts.has_new_code)
        ap_forget_layouts(&chain->layouts);
    chain->run = (ap_run){.phase = ""};
    memset(chain->context.inferred, 0, sizeof chain->context.inferred);
    if (mg_cancel_is_requested(chain->cancel))
        return mv_report_cancelled(error);
    if (!ap_environment_refresh(chain, error))
        return false;
    chain->context.vm->cancel = chain->cancel;
    const ap_notes *standing = &chain->environment.assumptions;
    ap_notes *notes = &chain->assumptions;
    if (!ARRAY_RESERVE(notes->lines, notes->capacity, standing->count))
        return error_memory(error);
    for (notes->count = 0; notes->count < standing->count; notes->count++)
        notes->lines[notes->count] = standing->lines[notes->count];

    mv_begin_run(chain->context.vm, chain->hooks, observed ? chain->hook_count : 0);
    mv_set_metered(chain->context.vm, false);
    ap_begin_stage(chain, AP_STAGE_SYSTEM);
    return true;
}

static void announce(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const ap_run *run = &chain->run;
    const ap_schedule *schedule = chain->context.schedule;
    mg_state_info state = mg_state_describe(chain->state);
    ap_write_transaction_name(ap_fresh_scratch(chain), &run->transaction);
    mg_run_info info = {.sender = run->transaction.sender,
                        .kind = run->kind,
                        .function = ap_copy_text(chain, &chain->scratch),
                        .state = state.description,
                        .ledger_version = state.ledger_version,
                        .chain_id = chain->context.rules->chain_id,
                        .size = run->size,
                        .max_gas = run->transaction.max_gas,
                        .gas_unit_price = run->transaction.gas_unit_price,
                        .gas_version = schedule->version,
                        .gas_scaling_factor = ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR),
                        .schedule = schedule->entries,
                        .schedule_size = schedule->entry_count};
    memcpy(info.hash, run->envelope.digest.hash, sizeof info.hash);
    MV_NOTIFY(vm, begin, &info);
}

static uint64_t limit_of(const mg_chain *chain, ap_gas plain, ap_gas governance) {
    bool raised = chain->run.is_governance && chain->context.schedule->present[governance];
    return ap_price(chain, raised ? governance : plain);
}

void ap_start_meter(mg_chain *chain, uint64_t gas) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    mv_forget_visits(vm);
    mv_set_metered(vm, true);
    if (vm->observed)
        announce(chain);
    run->began = true;

    mv_meter *meter = mv_meter_of(vm);
    *meter = mv_meter_unlimited();
    meter->endless_after = mv_gas_of_rounds(&vm->config.prices, MV_MAX_METERED_ROUNDS);
    if (gas != AP_UNLIMITED_GAS) {
        uint64_t quota = ap_price(chain, AP_GAS_TXN_MEMORY_QUOTA);
        meter->balance = gas_times(gas, ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR));
        meter->max_execution =
            limit_of(chain, AP_GAS_TXN_MAX_EXECUTION_GAS, AP_GAS_TXN_MAX_EXECUTION_GAS_GOV);
        meter->max_io = limit_of(chain, AP_GAS_TXN_MAX_IO_GAS, AP_GAS_TXN_MAX_IO_GAS_GOV);
        ap_raise_limits(chain, meter);
        if (quota < (uint64_t)meter->max_memory)
            meter->max_memory = (int64_t)quota;
        if (chain->context.rules->charge_dependencies) {
            meter->max_dependencies = ap_price(chain, AP_GAS_TXN_MAX_NUM_DEPENDENCIES);
            meter->max_dependency_bytes = ap_price(chain, AP_GAS_TXN_MAX_TOTAL_DEPENDENCY_SIZE);
        }
    }
    run->initial_balance = meter->balance;
    run->max_storage_fee =
        limit_of(chain, AP_GAS_TXN_MAX_STORAGE_FEE, AP_GAS_TXN_MAX_STORAGE_FEE_GOV);
}

/* --- Ending --- */

enum {
    HEADROOM_COUNT = 13
};

/* Leaves out the limits that this run did not have. */
static size_t list_headroom(mg_chain *chain, const mv_meter *meter,
                            mg_headroom list[HEADROOM_COUNT]) {
    enum {
        OF_ANY_RUN = 5
    };
    const ap_run *run = &chain->run;
    const mg_headroom all[HEADROOM_COUNT] = {
        {"execution gas", "internal gas units", meter->execution, meter->max_execution},
        {"IO gas", "internal gas units", meter->io, meter->max_io},
        {"memory", "abstract units", (uint64_t)meter->peak_memory, (uint64_t)meter->max_memory},
        {"dependencies", "modules", meter->dependencies, meter->max_dependencies},
        {"dependency size", "bytes", meter->dependency_bytes, meter->max_dependency_bytes},
        {"maximum gas", "gas units", run->fee_statement.total_charge_gas_units,
         run->transaction.max_gas},
        {"storage fee", "octas", run->storage_fee, run->max_storage_fee},
        {"transaction size", "bytes", run->size,
         limit_of(chain, AP_GAS_TXN_MAX_TRANSACTION_SIZE_IN_BYTES,
                  AP_GAS_TXN_MAX_TRANSACTION_SIZE_IN_BYTES_GOV)},
        {"writes", "slots", run->sizes.writes,
         ap_price(chain, AP_GAS_TXN_MAX_WRITE_OPS_PER_TRANSACTION)},
        {"largest write", "bytes", run->sizes.largest_write,
         ap_price(chain, AP_GAS_TXN_MAX_BYTES_PER_WRITE_OP)},
        {"all writes", "bytes", run->sizes.write_bytes,
         ap_price(chain, AP_GAS_TXN_MAX_BYTES_ALL_WRITE_OPS_PER_TRANSACTION)},
        {"largest event", "bytes", run->sizes.largest_event,
         ap_price(chain, AP_GAS_TXN_MAX_BYTES_PER_EVENT)},
        {"all events", "bytes", run->sizes.event_bytes,
         ap_price(chain, AP_GAS_TXN_MAX_BYTES_ALL_EVENTS_PER_TRANSACTION)},
    };
    const mv_meter unlimited = mv_meter_unlimited();
    size_t count = 0;
    for (size_t i = 0; i < (run->is_user_transaction ? HEADROOM_COUNT : OF_ANY_RUN); i++)
        if (all[i].limit > 0 && all[i].limit < (uint64_t)unlimited.max_memory)
            list[count++] = all[i];
    return count;
}

/* Never throws. */
static void report_end(mg_chain *chain, bool ran) {
    mv_vm *vm = chain->context.vm;
    const ap_run *run = &chain->run;
    if (!vm->observed)
        return;
    for (ap_fee_item *item = run->fees; item; item = item->next) {
        if (run->storage_refund == 0)
            item->fee.refund = 0;
        MV_NOTIFY(vm, storage_fee, &item->fee);
    }
    const mv_meter *meter = mv_meter_of(vm);
    bool has_quotas = run->is_user_transaction && !chain->context.rules->refundable_bytes;
    mg_headroom headroom[HEADROOM_COUNT];
    mg_run_totals totals = {
        .success = !run->failed,
        .discarded = run->discarded || !ran,
        .vm_status = run->vm_status,
        .stop = run->failed ? chain->failure.site : (mg_site){0},
        .stop_phase = run->failed ? run->failed_phase : "",
        .gas_used = run->fee_statement.total_charge_gas_units,
        .execution = meter->execution,
        .io = meter->io,
        .storage_fee = run->storage_fee,
        .storage_refund = run->storage_refund,
        .free_event_bytes =
            has_quotas ? ap_price(chain, AP_GAS_TXN_LEGACY_FREE_EVENT_BYTES_QUOTA) : 0,
        .free_write_bytes = has_quotas ? ap_price(chain, AP_GAS_TXN_FREE_WRITE_BYTES_QUOTA) : 0,
        .peak_memory = (uint64_t)meter->peak_memory,
        .headroom = headroom,
        .headroom_count = list_headroom(chain, meter, headroom),
        .assumptions = chain->assumptions.lines,
        .assumption_count = chain->assumptions.count,
        .status = run->failed ? chain->failure.status : MG_STATUS_EXECUTED,
        .abort_code = run->failed && chain->failure.kind == MV_ABORTED ? chain->failure.code : 0,
        .traversal_gas = meter->traversal_gas};
    MV_NOTIFY(vm, end, &totals);
}

/* An unknown function or an ill-fitting argument, as opposed to a constructor's abort or a limit.
 */
static bool is_faulty_request(const mg_chain *chain) {
    return chain->run.is_loading && !chain->run.options.replay &&
           !ap_failure_is_at_run_time(&chain->failure) &&
           chain->failure.status != MG_STATUS_DEPENDENCY_LIMIT_REACHED;
}

static mg_cause cause_of(const mv_failure *failure) {
    if (failure->status == MG_STATUS_INSUFFICIENT_BALANCE_FOR_TRANSACTION_FEE)
        return MG_CAUSE_CANNOT_PAY;
    return failure->status == MG_STATUS_LINKER_ERROR ? MG_CAUSE_NO_MODULE : MG_CAUSE_NONE;
}

/* Throws a refusal for every outcome that the caller is to see as an error. */
static void conclude(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    const mv_failure *failure = &chain->failure;
    if (run->failed && failure->kind == MV_REFUSED)
        mv_refuse_error(vm, &failure->error);
    run->vm_status = run->failed ? ap_explain_failure(chain, failure) : "Executed successfully";
    if (run->failed && (!run->result || !run->began || is_faulty_request(chain) ||
                        (run->discarded && !run->options.report_discard))) {
        const char *cause = failure->kind == MV_FAILED ? failure->error.message : "";
        const char *prefix =
            strcmp(run->failed_phase, AP_PHASE_FUNDING) == 0 ? "cannot fund the payer: " : "";
        mg_error error;
        if (cause[0])
            error_fill(&error, MG_ERROR_ARGUMENT, "%s%s (%s)", prefix, cause,
                       mv_status_text(failure));
        else
            error_fill(&error, MG_ERROR_ARGUMENT, "%s%s",
                       run->began && run->discarded ? "the chain would discard it: " : prefix,
                       run->vm_status);
        error_fill_cause(&error, cause_of(failure));
        mv_refuse_error(vm, &error);
    }
    if (run->began)
        ap_name_inferred_charges(chain);
    if (run->result)
        ap_make_result(chain, run->result);
    if (run->options.keep && !run->discarded && (run->is_user_transaction || !run->failed))
        ap_commit(chain);
}

bool ap_end_run(mg_chain *chain, mg_result **result, mg_error *error) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    run->result = result;
    if (run->failed)
        run->storage_refund = 0;
    mv_set_metered(vm, true);
    run->fee_statement = ap_fee_statement(chain);
    run->execution = mv_meter_of(vm)->execution;
    run->io = mv_meter_of(vm)->io;

    mv_set_metered(vm, false);
    bool ran = mv_protect(chain->context.vm, call_step, &(ap_step *){conclude});
    if (!ran) {
        run->vm_status = vm->failure.error.message;
        (void)error_copy(error, &vm->failure.error);
        if (result) {
            mg_result_free(*result);
            *result = NULL;
        }
    }
    mv_set_metered(vm, true);
    if (run->began)
        report_end(chain, ran);
    ap_begin_stage(chain, AP_STAGE_SYSTEM);
    ap_changes_clear(&chain->changes);
    mv_end_run(vm);
    return ran;
}

typedef struct job_call {
    void (*step)(mg_chain *chain, void *job);
    void *job;
} job_call;

static void call_job(mv_vm *vm, void *user) {
    const job_call *call = user;
    call->step(vm->host.user, call->job);
}

bool ap_run_job(mg_chain *chain, void (*step)(mg_chain *chain, void *job), void *job, bool keep,
                mg_error *error) {
    if (!ap_begin_run(chain, false, error))
        return false;
    chain->run.options.keep = keep;
    if (!mv_protect(chain->context.vm, call_job, &(job_call){step, job}))
        record_failure(chain);
    return ap_end_run(chain, NULL, error);
}
