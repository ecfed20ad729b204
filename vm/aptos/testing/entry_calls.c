/* Pricing a test's call of an entry function as a transaction of its own.
 *
 * As the test is about to make the call, its changes so far are written to its change set, the
 * second chain runs the transaction over that, and the change set is put back. The transaction has
 * no prologue or epilogue: the chain charges for neither, and a test's state lacks what they need.
 */
#include "vm/aptos/testing/test_vm.h"

enum {
    /* Each priced call leaves a copy of the test's state in the run's memory. */
    MAX_COPIED_BYTES = 1 << 30
};

typedef struct ap_entry_call_site {
    const mv_function *function;
    const void *arguments;
    mg_transaction transaction;
} entry_call;

/* --- The transaction --- */

static const mv_signer *signer_at(const entry_call *call, uint32_t index) {
    const mv_record *parameters = &call->function->parameters;
    const mv_type *type = parameters->members[index].type;
    const void *value = mv_member_at(parameters, call->arguments, index);
    if (type->kind == MV_REFERENCE && type->element->kind == MV_SIGNER)
        return ((const mv_ref *)value)->target;
    return type->kind == MV_SIGNER ? value : NULL;
}

/* Returns how many there are. With none, the module's own account sends it. */
static uint32_t take_signers(mg_chain *chain, entry_call *call) {
    mg_transaction *transaction = &call->transaction;
    uint32_t limit = call->function->parameters.count;
    mg_signer *signers = ap_take(chain, limit + 1, sizeof *signers);
    signers[0].address = transaction->module_address;
    uint32_t count = 0;
    for (; count < limit && signer_at(call, count); count++) {
        if (signer_at(call, count)->is_permissioned)
            mv_refuse(chain->context.vm, MG_ERROR_ARGUMENT, "it was given a permissioned signer");
        signers[count].address = signer_at(call, count)->address;
    }
    transaction->sender = signers[0].address;
    transaction->secondary_signers = signers + 1;
    transaction->secondary_signer_count = count > 0 ? count - 1 : 0;
    return count;
}

static void take_arguments(mg_chain *chain, entry_call *call, uint32_t first) {
    mv_vm *vm = chain->context.vm;
    const mv_record *parameters = &call->function->parameters;
    mg_argument *arguments = ap_take(chain, parameters->count - first, sizeof *arguments);
    for (uint32_t i = first; i < parameters->count; i++) {
        const mv_type *type = parameters->members[i].type;
        mg_bytes value;
        if (mv_is_reference(type->kind) ||
            !mv_serialize(vm, type, mv_member_at(parameters, call->arguments, i), MV_SIGNER_TAGGED,
                          &value))
            mv_refuse(vm, MG_ERROR_ARGUMENT, "a transaction cannot pass a %s",
                      mv_type_text(vm, type));
        arguments[i - first].value = ap_copy(chain, value);
    }
    call->transaction.arguments = arguments;
    call->transaction.argument_count = parameters->count - first;
}

static void make_transaction(mg_chain *chain, entry_call *call) {
    const mv_function *function = call->function;
    mg_bytes *tags = ap_take(chain, function->type_argument_count, sizeof *tags);
    for (uint32_t i = 0; i < function->type_argument_count; i++)
        tags[i] = mv_type_tag(chain->context.vm, function->type_arguments[i]);
    uint64_t most = ap_price(chain, AP_GAS_TXN_MAXIMUM_NUMBER_OF_GAS_UNITS);
    call->transaction =
        (mg_transaction){.module_address = function->info.address,
                         .module = function->info.module,
                         .function = function->info.name,
                         .type_arguments = tags,
                         .type_argument_count = function->type_argument_count,
                         .max_gas = most < AP_DEFAULT_MAX_GAS ? most : AP_DEFAULT_MAX_GAS,
                         .gas_unit_price = AP_TEST_GAS_UNIT_PRICE};
    take_arguments(chain, call, take_signers(chain, call));
}

/* --- The state --- */

/* Gives each slot the deposits that it would have if transactions had made it. The one for bytes is
 * that of the largest size so far, which `saved` remembers from call to call. */
static void set_deposits(mg_chain *chain) {
    uint64_t for_slot = ap_slot_fee(chain, 0);
    for (ap_slot *slot = chain->changes.slots; slot; slot = slot->next) {
        if (slot->base.exists)
            continue;
        uint64_t for_bytes =
            ap_slot_fee(chain, slot->parts.billed_size + slot->now.value.size) - for_slot;
        uint64_t before = slot->saved.metadata.bytes_deposit;
        mg_slot_metadata paid = {.present = true,
                                 .slot_deposit = for_slot,
                                 .bytes_deposit = for_bytes > before ? for_bytes : before};
        slot->now.metadata = slot->saved.metadata = slot->now.exists ? paid : (mg_slot_metadata){0};
    }
}

static void prepare(mv_vm *vm, void *user) {
    mg_chain *chain = vm->host.user;
    make_transaction(chain, user);
    ap_finish_stage(chain);
    set_deposits(chain);
}

/* --- Running it --- */

static void execute(mg_chain *chain) {
    ap_run *run = &chain->run;
    ap_lend_metadata(chain, chain->context.vm->watcher.user);
    ap_prepare_transaction(chain);
    size_t count = run->user.secondary_signer_count + 1;
    run->signers = ap_take(chain, count, sizeof *run->signers);
    for (size_t i = 0; i < count; i++)
        run->signers[i].address = i == 0 ? run->user.sender : run->user.secondary_signers[i - 1];
    ap_start_meter(chain, run->transaction.max_gas);
    ap_begin_stage(chain, AP_STAGE_USER);
    ap_charge_intrinsic(chain);
    ap_run_payload(chain, &run->transaction, run->signers, count);
    ap_charge_changes(chain);
}

static mg_result *run_transaction(mg_test_vm *tester, const mg_transaction *transaction,
                                  mg_error *error) {
    mg_chain *chain = tester->pricing.chain;
    mg_result *result = NULL;
    if (!ap_begin_run(chain, true, error))
        return NULL;
    chain->context.vm->watcher.user = tester;
    chain->run.transaction = *transaction;
    chain->run.is_user_transaction = true;
    ap_try(chain, execute);
    ap_end_run(chain, &result, error);
    return result;
}

mg_result *mg_test_vm_price_call(mg_test_vm *vm, mg_error *error) {
    if (!vm->call) {
        error_fill(error, MG_ERROR_INTERNAL, "no test is about to call an entry function");
        return NULL;
    }
    mg_chain *chain = vm->testing.chain;
    const mv_failure *failure = &chain->context.vm->failure;
    mg_result *result = NULL;
    ap_changes_checkpoint(&chain->changes);
    if (mv_protect(chain->context.vm, prepare, vm->call))
        result = run_transaction(vm, &vm->call->transaction, error);
    else if (failure->kind == MV_REFUSED)
        error_copy(error, &failure->error);
    else
        error_fill(error, MG_ERROR_ARGUMENT, "the chain could not hold the test's state: %s",
                   mv_status_text(failure));
    ap_changes_restore(chain);
    return result;
}

static bool is_watched(void *user, const mv_function *function) {
    const mg_test_vm_options *options = &((const mg_test_vm *)user)->options;
    return function->info.is_entry && options->is_watched && options->entering &&
           options->is_watched(options->user, &function->info);
}

static void on_entering(void *user, const mv_function *function, const void *arguments) {
    mg_test_vm *tester = user;
    const mg_chain *chain = tester->testing.chain;
    entry_call call = {.function = function, .arguments = arguments};
    mg_error error;
    tester->call = &call;
    bool ok = tester->options.entering(tester->options.user, &function->info,
                                       chain->run_pool.total <= MAX_COPIED_BYTES, &error);
    tester->call = NULL;
    if (!ok)
        mv_refuse_error(chain->context.vm, &error);
}

mv_watcher ap_entry_call_watcher(mg_test_vm *tester) {
    return (mv_watcher){.user = tester, .is_watched = is_watched, .entering = on_entering};
}
