/* One user transaction, from its checks to its epilogue, as AptosVM::execute_user_transaction_impl.
 */
#include "vm/aptos/chain.h"

#include "base/hex.h"
#include "vm/aptos/publish/publish.h"
#include "vm/aptos/status.h"
#include "vm/aptos/transaction/payload.h"

#include <inttypes.h>

/* --- Before the payload: a failure here discards the transaction --- */

static void check_signers(mg_chain *chain) {
    const ap_user_transaction *user = &chain->run.user;
    char text[MG_ADDRESS_TEXT_SIZE];
    for (size_t i = 0; i < user->secondary_signer_count; i++) {
        const mg_address *signer = &user->secondary_signers[i];
        bool repeated = address_equal(signer, &user->sender);
        for (size_t j = 0; j < i && !repeated; j++)
            repeated = address_equal(signer, &user->secondary_signers[j]);
        if (repeated)
            mv_fail_with(chain->context.vm, MG_STATUS_SIGNERS_CONTAIN_DUPLICATES, "%s signs twice",
                         mg_address_format(signer, text));
    }
}

/* An abstracted account proves itself in metered Move code, which hands back its signer. */
static mv_signer authenticate(mg_chain *chain, const mg_address *account, const ap_proof *proof) {
    mv_signer signer = {.address = *account};
    if (proof->kind != AP_PROOF_ABSTRACTED)
        return signer;
    bool is_derivable = proof->auth_data.size > 0 && proof->auth_data.data[0] == 1;
    if (!ap_has_feature(chain, is_derivable ? AP_FEATURE_DERIVABLE_ABSTRACTION
                                            : AP_FEATURE_ACCOUNT_ABSTRACTION))
        mv_fail_with(chain->context.vm, MG_STATUS_FEATURE_UNDER_GATING,
                     "this chain has no such account abstraction");
    buffer *values = ap_fresh_scratch(chain);
    buffer_add(values, proof->function_info.data, proof->function_info.size);
    buffer_add(values, proof->auth_data.data, proof->auth_data.size);
    return *(const mv_signer *)ap_call_framework(
        chain, "account_abstraction", "authenticate",
        &(ap_arguments){
            .signers = {&signer}, .values = ap_copy_buffer(chain, values), .returns = "signer"});
}

static void authenticate_all(mg_chain *chain) {
    ap_run *run = &chain->run;
    const ap_user_transaction *user = &run->user;
    run->signers = ap_take(chain, user->secondary_signer_count + 1, sizeof *run->signers);
    if (run->transaction.has_fee_payer)
        run->payer = authenticate(chain, &user->gas_payer, &run->envelope.fee_payer);
    run->signers[0] = authenticate(chain, &user->sender, &run->envelope.sender);
    for (size_t i = 0; i < user->secondary_signer_count; i++)
        run->signers[i + 1] =
            authenticate(chain, &user->secondary_signers[i], &run->envelope.secondary_signers[i]);
    if (!run->transaction.has_fee_payer)
        run->payer = run->signers[0];
}

/* Authentication runs on a small allowance; the rest of the gas is handed over afterwards. */
static void authenticate_within_allowance(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    uint64_t allowance = gas_times(ap_price(chain, AP_GAS_TXN_MAX_AA_GAS),
                                   ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR));
    mv_meter *meter = mv_meter_of(vm);
    uint64_t withheld = meter->balance > allowance ? meter->balance - allowance : 0;
    meter->balance -= withheld;
    bool passed = ap_attempt(chain, authenticate_all);
    mv_meter_of(vm)->balance += withheld;
    if (passed)
        return;
    if (vm->failure.status == MG_STATUS_OUT_OF_GAS)
        mv_fail_with(vm, MG_STATUS_ACCOUNT_AUTHENTICATION_GAS_LIMIT_EXCEEDED,
                     "authentication needs more than the %" PRIu64 " gas that the chain allows",
                     ap_price(chain, AP_GAS_TXN_MAX_AA_GAS));
    mv_rethrow(vm);
}

static void check_payload_form(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const mg_transaction *transaction = &chain->run.transaction;
    if (transaction->is_orderless && !ap_has_feature(chain, AP_FEATURE_ORDERLESS))
        mv_fail_with(vm, MG_STATUS_FEATURE_UNDER_GATING,
                     "this chain takes no orderless transactions");
    if (chain->run.envelope.is_versioned_payload && !ap_has_feature(chain, AP_FEATURE_PAYLOAD_V2))
        mv_fail_with(vm, MG_STATUS_FEATURE_UNDER_GATING, "this chain takes no versioned payloads");
    if (transaction->kind == MG_PAYLOAD_EMPTY && transaction->is_encrypted)
        mv_refuse(vm, MG_ERROR_UNSUPPORTED, "the payload is encrypted, and was not decrypted");
}

static void check_payload_kind(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const mg_transaction *transaction = &chain->run.transaction;
    if (transaction->kind == MG_PAYLOAD_EMPTY && !transaction->is_multisig)
        mv_fail_with(vm, MG_STATUS_EMPTY_PAYLOAD_PROVIDED,
                     "only a multisig transaction may be empty");
    if (transaction->kind == MG_PAYLOAD_SCRIPT && transaction->is_multisig &&
        !ap_has_feature(chain, AP_FEATURE_MULTISIG_SCRIPT))
        mv_fail_with(vm, MG_STATUS_FEATURE_UNDER_GATING,
                     "this chain runs no scripts as a multisig account");
}

static void create_account(mg_chain *chain) {
    const mg_address *sender = &chain->run.user.sender;
    ap_call_framework(chain, "account", "create_account_if_does_not_exist",
                      &(ap_arguments){.values = {sender->bytes, MG_ADDRESS_SIZE}});
}

static void validate(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    run->phase = "prologue";
    ap_start_meter(chain, run->transaction.max_gas);
    ap_begin_stage(chain, AP_STAGE_PROLOGUE);
    check_signers(chain);
    authenticate_within_allowance(chain);

    mv_set_metered(vm, false);
    check_payload_form(chain);
    ap_check_parameters(chain);
    check_payload_kind(chain);
    ap_run_prologue(chain);
    if (run->transaction.is_multisig && !ap_attempt(chain, ap_validate_multisig))
        ap_fail_prologue(chain);
    ap_finish_stage(chain);
    ap_check_changes(chain);
    ap_changes_checkpoint(&chain->changes);

    mv_set_metered(vm, true);
    ap_begin_stage(chain, AP_STAGE_USER);
    run->phase = "account creation";
    if (run->creates_account)
        create_account(chain);
}

/* --- The payload --- */

void ap_run_payload(mg_chain *chain, const mg_transaction *payload, const mv_signer *signers,
                    size_t signer_count) {
    ap_context *context = &chain->context;
    ap_run *run = &chain->run;
    run->phase = "loading";
    run->is_loading = true;
    mv_function *function = ap_load_payload(context, payload);
    void *arguments = ap_payload_arguments(context, function, payload, signers, signer_count);
    run->is_loading = false;
    run->phase = "execution";
    mv_run(context->vm, function, arguments);
    run->phase = "publishing";
    ap_publish(context);
    run->phase = "writing";
    ap_finish_stage(chain);
    ap_check_changes(chain);
}

static void name_forgiven_failure(mg_chain *chain) {
    mg_status status = chain->context.vm->forgiven;
    if (status)
        ap_assume(&chain->context,
                  "on a network this transaction fails with %s, since it %s; a session lets that "
                  "pass, as the Aptos CLI's does",
                  mg_status_name(status),
                  status == MG_STATUS_TOO_MANY_DELAYED_FIELDS
                      ? "puts more than 10 aggregators and snapshots in one slot or event"
                      : "compares aggregators or snapshots");
}

static void execute(mg_chain *chain) {
    ap_run *run = &chain->run;
    ap_charge_intrinsic(chain);
    if (run->transaction.is_multisig) {
        ap_run_multisig(chain);
    } else {
        ap_run_payload(chain, &run->transaction, run->signers,
                       run->user.secondary_signer_count + 1);
        ap_charge_changes(chain);
        ap_begin_epilogue(chain);
    }
    name_forgiven_failure(chain);
    ap_run_epilogue(chain);
}

/* --- After a failure: the payload's effects go, its gas stays charged --- */

/* The chain wants at least the fee of a slot this large: its own struct's size in memory. */
static void check_account_was_paid(mg_chain *chain) {
    enum {
        LEAST_ACCOUNT_SIZE = 208
    };
    uint64_t price = chain->run.transaction.gas_unit_price;
    if (price == 0 && ap_has_feature(chain, AP_FEATURE_DEFAULT_ACCOUNT))
        return;
    mg_fee_statement fees = ap_fee_statement(chain);
    if (gas_linear(fees.storage_fee_octas, price, fees.total_charge_gas_units) <
        ap_slot_fee(chain, LEAST_ACCOUNT_SIZE))
        mv_fail_with(chain->context.vm, MG_STATUS_UNEXPECTED_ERROR_FROM_KNOWN_MOVE_FUNCTION,
                     "the failed transaction has not paid for the sender's new account");
}

/* The sender needs an account to hold its sequence number, so it gets one even with no gas left. */
static void create_account_again(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    ap_begin_stage(chain, AP_STAGE_AFTER_ABORT);
    if (!ap_attempt(chain, create_account)) {
        ap_begin_stage(chain, AP_STAGE_AFTER_ABORT);
        mv_set_metered(vm, false);
        if (!ap_attempt(chain, create_account))
            ap_fail_unexpectedly(chain, "creating the sender's account");
        mv_set_metered(vm, true);
    }
    ap_finish_stage(chain);
    ap_check_changes(chain);
    ap_attempt(chain, ap_charge_changes);
    check_account_was_paid(chain);
}

static void clean_up(mg_chain *chain) {
    chain->run.storage_refund = 0;
    mv_set_metered(chain->context.vm, true);
    ap_begin_stage(chain, AP_STAGE_AFTER_ABORT);
    ap_changes_restore(chain);
    if (chain->run.creates_account)
        create_account_again(chain);
    ap_begin_epilogue(chain);
    ap_run_epilogue(chain);
}

/* Returns whether the chain would keep the transaction. */
static bool run_transaction(mg_chain *chain) {
    if (!ap_try(chain, validate))
        return false;
    if (ap_try(chain, execute))
        return true;
    return ap_failure_is_kept(&chain->failure, chain->context.rules) && ap_try(chain, clean_up);
}

mg_result *mg_chain_run(mg_chain *chain, const mg_transaction *transaction,
                        const mg_run_options *options, mg_error *error) {
    if (!ap_begin_run(chain, true, error))
        return NULL;
    ap_run *run = &chain->run;
    run->options = options ? *options : (mg_run_options){0};
    run->transaction = *transaction;
    run->is_user_transaction = true;
    run->discarded = !ap_try(chain, ap_prepare_transaction) || !run_transaction(chain);
    mg_result *result = NULL;
    ap_end_run(chain, &result, error);
    return result;
}
