/* A transaction that runs the next approved payload of a multisig account. If the payload fails,
 * the transaction still succeeds, and the account records the failure. It mirrors
 * AptosVM::execute_multisig_transaction. */
#include "vm/aptos/chain.h"

#include "base/hex.h"
#include "vm/aptos/status.h"

static const char module[] = "multisig_account";

/* The account, and the payload that the transaction carries, if any. */
static mg_bytes account_and_payload(mg_chain *chain) {
    const mg_transaction *transaction = &chain->run.transaction;
    buffer *out = ap_fresh_scratch(chain);
    ap_write_multisig_payload(out, transaction);
    if (transaction->kind == MG_PAYLOAD_EMPTY &&
        !ap_has_feature(chain, AP_FEATURE_MULTISIG_PAYLOAD_MISMATCH))
        buffer_byte(out, 0);
    mg_bytes payload = ap_copy_buffer(chain, out);
    bcs_write_address(ap_fresh_scratch(chain), &transaction->multisig_address);
    bcs_write_bytes(out, payload);
    return ap_copy_buffer(chain, out);
}

void ap_validate_multisig(mg_chain *chain) {
    const mv_signer owner = {.address = chain->run.user.sender};
    ap_call_framework(chain, module, "validate_multisig_transaction",
                      &(ap_arguments){.signers = {&owner}, .values = account_and_payload(chain)});
}

static void fetch_payload(mg_chain *chain) {
    ap_run *run = &chain->run;
    mv_vector *const *stored = ap_call_framework(
        chain, module, "get_next_transaction_payload",
        &(ap_arguments){.values = account_and_payload(chain), .returns = "vector<u8>"});
    run->multisig_bytes = ap_copy(chain, mv_bytes_of(*stored));
    run->multisig_payload = ap_take(chain, 1, sizeof *run->multisig_payload);
    *run->multisig_payload = run->transaction;
    mg_error error;
    if (ap_read_multisig_payload(run->multisig_bytes, &chain->run_pool, run->multisig_payload,
                                 &error))
        return;
    if (error.code != MG_ERROR_FORMAT)
        mv_refuse_error(chain->context.vm, &error);
    mv_fail_with(chain->context.vm, MG_STATUS_FAILED_TO_DESERIALIZE_ARGUMENT,
                 "the multisig account's stored payload is damaged: %s", error.message);
}

static void run_payload(mg_chain *chain) {
    const mv_signer account = {.address = chain->run.transaction.multisig_address};
    ap_run_payload(chain, chain->run.multisig_payload, &account, 1);
}

/* As the Debug form of AbortLocation, which ExecutionError::try_from stores. */
static const char *failure_location(mg_chain *chain, const mv_failure *failure) {
    const mv_binary *binary = failure->function->binary;
    if (!binary->name[0])
        return "Script";
    buffer *out = ap_fresh_scratch(chain);
    hex_write(out, (mg_bytes){binary->address.bytes, MG_ADDRESS_SIZE});
    buffer_format(out, "::%s", binary->name);
    return ap_copy_text(chain, out);
}

/* The BCS of a 0x1::multisig_account::ExecutionError. */
static mg_bytes describe_failure(mg_chain *chain, const mv_failure *failure) {
    bool aborted = failure->kind == MV_ABORTED;
    bool has_place =
        failure->function && !failure->is_unplaced && ap_failure_is_at_run_time(failure);
    const char *location = has_place ? failure_location(chain, failure) : "";
    buffer *out = ap_fresh_scratch(chain);
    bcs_write_string(out, location);
    bcs_write_string(out, aborted ? "MoveAbort" : has_place ? "MoveExecutionFailure" : "VMError");
    bcs_write_u64(out, aborted ? failure->code : failure->status);
    return ap_copy_buffer(chain, out);
}

static void record_outcome(mg_chain *chain, const char *function, mg_bytes failure) {
    const ap_run *run = &chain->run;
    ap_begin_epilogue(chain);
    mv_set_metered(chain->context.vm, false);
    buffer *values = ap_fresh_scratch(chain);
    bcs_write_address(values, &run->user.sender);
    bcs_write_address(values, run->user.multisig);
    bcs_write_bytes(values, run->multisig_bytes);
    buffer_add(values, failure.data, failure.size);
    ap_call_framework(chain, module, function,
                      &(ap_arguments){.values = ap_copy_buffer(chain, values)});
}

void ap_run_multisig(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    run->phase = "execution";
    fetch_payload(chain);
    if (ap_attempt(chain, run_payload)) {
        ap_charge_changes(chain);
        record_outcome(chain, "successful_transaction_execution_cleanup", (mg_bytes){0});
        return;
    }
    mv_failure failure = vm->failure;
    run->is_loading = false;
    run->detail = mv_allocated(vm, arena_format(&chain->run_pool, "the multisig payload failed: %s",
                                                ap_explain_failure(chain, &failure)));
    mg_bytes described = describe_failure(chain, &failure);
    ap_begin_stage(chain, AP_STAGE_EPILOGUE);
    ap_changes_restore(chain);
    record_outcome(chain, "failed_transaction_execution_cleanup", described);
}
