/* The framework's prologue and epilogue, in each of the forms that they have had. It mirrors
 * run_script_prologue, run_success_epilogue and run_failure_epilogue. */
#include "vm/aptos/chain.h"

#include "base/hex.h"

#include <inttypes.h>
#include <stdio.h>

static const char module[] = "transaction_validation";

typedef enum generation {
    PLAIN,     /* a function for each kind of transaction */
    EXTENDED,  /* the same, with a flag for simulation */
    UNIFIED,   /* optional keys, and a signer for the fee payer */
    UNIFIED_2, /* a nonce may stand for the sequence number */
    VERSIONED, /* one enum holds all arguments */
} generation;

static generation generation_of(const mg_chain *chain) {
    if (ap_has_feature(chain, AP_FEATURE_VERSIONED_PROLOGUE))
        return VERSIONED;
    if (chain->context.rules->account_abstraction)
        return ap_has_feature(chain, AP_FEATURE_PAYLOAD_V2) ? UNIFIED_2 : UNIFIED;
    return ap_has_feature(chain, AP_FEATURE_SIMULATION_ENHANCEMENT) ? EXTENDED : PLAIN;
}

/* --- Arguments --- */

/* The framework skips the fee, and the check of a missing key, only in a simulation. */
static bool is_simulation(const mg_chain *chain) {
    return chain->run.is_fullnode_simulation || chain->run.skips_payment;
}

/* Where keys are not checked, the prologue is shown the one that the account has. */
static void write_key(mg_chain *chain, buffer *out, const mg_address *account,
                      const ap_proof *proof) {
    bool checks = chain->run.options.replay && chain->replay_mode != MG_REPLAY_ANY_KEY;
    bool has_key = proof->kind != AP_PROOF_ABSTRACTED && !(checks && proof->kind == AP_PROOF_NONE);
    if (generation_of(chain) >= UNIFIED)
        buffer_byte(out, has_key);
    else if (!has_key)
        bcs_write_uleb(out, 0);
    if (!has_key)
        return;
    bcs_write_bytes(out, checks && proof->kind == AP_PROOF_KEY
                             ? (mg_bytes){proof->authentication_key, MG_HASH_SIZE}
                             : ap_read_account(chain, account).authentication_key);
}

static void write_sender_key(mg_chain *chain, buffer *out) {
    write_key(chain, out, &chain->run.user.sender, &chain->run.envelope.sender);
}

static void write_payer_key(mg_chain *chain, buffer *out) {
    if (chain->run.skips_payment || !chain->run.transaction.has_fee_payer)
        buffer_byte(out, 0); /* no key, be it an Option or a vector */
    else
        write_key(chain, out, &chain->run.user.gas_payer, &chain->run.envelope.fee_payer);
}

static void write_secondary_signers(mg_chain *chain, buffer *out) {
    const ap_user_transaction *user = &chain->run.user;
    bcs_write_uleb(out, user->secondary_signer_count);
    buffer_add(out, user->secondary_signers, user->secondary_signer_count * MG_ADDRESS_SIZE);
    bcs_write_uleb(out, user->secondary_signer_count);
    for (size_t i = 0; i < user->secondary_signer_count; i++)
        write_key(chain, out, &user->secondary_signers[i],
                  &chain->run.envelope.secondary_signers[i]);
}

static void write_replay_protector(const mg_chain *chain, buffer *out) {
    const mg_transaction *transaction = &chain->run.transaction;
    if (generation_of(chain) >= UNIFIED_2)
        buffer_byte(out, !transaction->is_orderless);
    bcs_write_u64(out,
                  transaction->is_orderless ? transaction->nonce : transaction->sequence_number);
}

static void write_parameters(const mg_transaction *transaction, buffer *out) {
    bcs_write_u64(out, transaction->gas_unit_price);
    bcs_write_u64(out, transaction->max_gas);
    bcs_write_u64(out, transaction->expiration);
    buffer_byte(out, transaction->chain_id);
}

static void write_limits_request(const ap_run *run, buffer *out) {
    bool is_shown = run->has_high_limits && !run->stake_is_assumed;
    buffer_byte(out, is_shown);
    if (is_shown)
        buffer_add(out, run->envelope.limits_request.data, run->envelope.limits_request.size);
}

static void call(mg_chain *chain, const char *name, const buffer *values) {
    ap_call_framework(chain, module, name,
                      &(ap_arguments){.signers = {&chain->run.signers[0], &chain->run.payer},
                                      .values = ap_copy_buffer(chain, values)});
}

/* --- The prologue --- */

static void call_separate_prologue(mg_chain *chain) {
    static const char *const names[][2] = {
        {"script_prologue", "script_prologue_extended"},
        {"multi_agent_script_prologue", "multi_agent_script_prologue_extended"},
        {"fee_payer_script_prologue", "fee_payer_script_prologue_extended"},
    };
    const mg_transaction *transaction = &chain->run.transaction;
    size_t form = transaction->has_fee_payer ? 2 : transaction->secondary_signer_count > 0;
    bool is_extended = generation_of(chain) == EXTENDED;
    buffer *out = ap_fresh_scratch(chain);
    write_replay_protector(chain, out);
    write_sender_key(chain, out);
    if (form > 0)
        write_secondary_signers(chain, out);
    if (transaction->has_fee_payer) {
        bcs_write_address(out, &transaction->fee_payer.address);
        write_payer_key(chain, out);
    }
    write_parameters(transaction, out);
    if (form == 0)
        bcs_write_bytes(out, chain->context.script_hash);
    if (is_extended)
        buffer_byte(out, is_simulation(chain));
    call(chain, names[form][is_extended], out);
}

static void call_prologue(mg_chain *chain) {
    static const char *const names[][2] = {
        [UNIFIED] = {"unified_prologue", "unified_prologue_fee_payer"},
        [UNIFIED_2] = {"unified_prologue_v2", "unified_prologue_fee_payer_v2"},
        [VERSIONED] = {"versioned_prologue", "versioned_prologue"},
    };
    generation form = generation_of(chain);
    if (form < UNIFIED) {
        call_separate_prologue(chain);
        return;
    }
    const mg_transaction *transaction = &chain->run.transaction;
    buffer *out = ap_fresh_scratch(chain);
    if (form == VERSIONED) {
        buffer_byte(out, 0); /* the first variant */
        buffer_byte(out, transaction->has_fee_payer);
    }
    write_sender_key(chain, out);
    if (transaction->has_fee_payer || form == VERSIONED)
        write_payer_key(chain, out);
    write_replay_protector(chain, out);
    write_secondary_signers(chain, out);
    write_parameters(transaction, out);
    buffer_byte(out, is_simulation(chain));
    if (form == VERSIONED)
        write_limits_request(&chain->run, out);
    call(chain, names[form][transaction->has_fee_payer], out);
}

void ap_run_prologue(mg_chain *chain) {
    if (chain->run.transaction.is_orderless && generation_of(chain) < UNIFIED_2)
        mv_fail_with(chain->context.vm, MG_STATUS_FEATURE_UNDER_GATING,
                     "this chain takes no orderless transactions");
    if (!ap_attempt(chain, call_prologue))
        ap_fail_prologue(chain);
}

void ap_fail_unexpectedly(mg_chain *chain, const char *what) {
    mv_vm *vm = chain->context.vm;
    mv_failure failure = vm->failure;
    const char *explained = ap_explain_failure(chain, &failure);
    const char *cause = failure.kind == MV_FAILED ? failure.error.message : "";
    mv_fail_with(vm, MG_STATUS_UNEXPECTED_ERROR_FROM_KNOWN_MOVE_FUNCTION, "%s failed: %s%s%s", what,
                 explained, cause[0] ? ": " : "", cause);
}

enum prologue_reason {
    TOO_OLD = 1002,
    TOO_NEW = 1003,
    NO_ACCOUNT = 1004,
    CANNOT_PAY = 1005,
};

static const struct {
    uint16_t reason;
    mg_status status;
    const char *cause;
} prologue_aborts[] = {
    {1001, MG_STATUS_INVALID_AUTH_KEY, "a signer's key is not that of its account"},
    {TOO_OLD, MG_STATUS_SEQUENCE_NUMBER_TOO_OLD, "the sequence number has been used"},
    {TOO_NEW, MG_STATUS_SEQUENCE_NUMBER_TOO_NEW, "the sequence number is ahead of the account's"},
    {NO_ACCOUNT, MG_STATUS_SENDING_ACCOUNT_DOES_NOT_EXIST,
     "a signer has no account; fund it first"},
    {1006, MG_STATUS_TRANSACTION_EXPIRED, "the transaction has expired"},
    {1007, MG_STATUS_BAD_CHAIN_ID, "the transaction is for another chain"},
    {1008, MG_STATUS_SEQUENCE_NUMBER_TOO_BIG, "the sequence number is too large"},
    {1009, MG_STATUS_SECONDARY_KEYS_ADDRESSES_COUNT_MISMATCH, "signers and keys differ in number"},
    {1010, MG_STATUS_GAS_PAYER_ACCOUNT_MISSING, "the fee payer has no account; fund it first"},
    {1011, MG_STATUS_INSUFFICIENT_BALANCE_FOR_REQUIRED_DEPOSIT,
     "the payer cannot make the deposit"},
    {1012, MG_STATUS_NONCE_ALREADY_USED, "the nonce has been used"},
    {1013, MG_STATUS_TRANSACTION_EXPIRATION_TOO_FAR_IN_FUTURE,
     "an orderless transaction must expire sooner"},
    {2002, MG_STATUS_ACCOUNT_NOT_MULTISIG, "the account is not a multisig account"},
    {2003, MG_STATUS_NOT_MULTISIG_OWNER, "the sender is not an owner of the multisig account"},
    {2006, MG_STATUS_MULTISIG_TRANSACTION_NOT_FOUND,
     "the multisig account has no pending transaction"},
    {2008, MG_STATUS_MULTISIG_TRANSACTION_PAYLOAD_DOES_NOT_MATCH_HASH,
     "the payload is not the one whose hash was proposed"},
    {2009, MG_STATUS_MULTISIG_TRANSACTION_INSUFFICIENT_APPROVALS,
     "the pending multisig transaction lacks approvals"},
    {2010, MG_STATUS_MULTISIG_TRANSACTION_PAYLOAD_DOES_NOT_MATCH,
     "the payload is not the one proposed"},
};

static void add_figures(mg_chain *chain, uint16_t reason, char *text, size_t size) {
    const mg_transaction *transaction = &chain->run.transaction;
    ap_account sender = ap_read_account(chain, &transaction->sender);
    char address[MG_ADDRESS_TEXT_SIZE];
    if (reason == TOO_OLD || reason == TOO_NEW)
        snprintf(text, size, " (it is %" PRIu64 ", and the sender's next is %" PRIu64 ")",
                 transaction->sequence_number, sender.sequence_number);
    else if (reason == NO_ACCOUNT && !sender.exists && !chain->run.creates_account)
        snprintf(text, size, " (the sender %s)", mg_address_format(&transaction->sender, address));
}

void ap_fail_prologue(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    uint16_t reason = vm->failure.kind == MV_ABORTED ? (uint16_t)vm->failure.code : 0;
    ap_fail_if_unstaked(chain);
    if (reason == CANNOT_PAY)
        ap_fail_unpaid(chain, chain->run.transaction.max_gas);
    for (size_t i = 0; i < COUNT_OF(prologue_aborts); i++) {
        if (prologue_aborts[i].reason != reason)
            continue;
        char figures[128] = "";
        add_figures(chain, reason, figures, sizeof figures);
        mv_fail_with(vm, prologue_aborts[i].status, "%s%s", prologue_aborts[i].cause, figures);
    }
    ap_fail_unexpectedly(chain, "the prologue");
}

/* --- The epilogue --- */

static void write_fee_statement(const mg_fee_statement *fees, buffer *out) {
    bcs_write_u64(out, fees->total_charge_gas_units);
    bcs_write_u64(out, fees->execution_gas_units);
    bcs_write_u64(out, fees->io_gas_units);
    bcs_write_u64(out, fees->storage_fee_octas);
    bcs_write_u64(out, fees->storage_fee_refund_octas);
}

static void call_epilogue(mg_chain *chain) {
    static const char *const names[][2] = {
        [PLAIN] = {"epilogue", "epilogue_gas_payer"},
        [EXTENDED] = {"epilogue_extended", "epilogue_gas_payer_extended"},
        [UNIFIED] = {"unified_epilogue", "unified_epilogue"},
        [UNIFIED_2] = {"unified_epilogue_v2", "unified_epilogue_v2"},
        [VERSIONED] = {"versioned_epilogue", "versioned_epilogue"},
    };
    const mg_transaction *transaction = &chain->run.transaction;
    const mg_fee_statement *fees = &chain->run.fee_statement;
    generation form = generation_of(chain);
    buffer *out = ap_fresh_scratch(chain);
    if (form == VERSIONED) {
        buffer_byte(out, 0);
        write_fee_statement(fees, out);
    } else {
        if (form < UNIFIED && transaction->has_fee_payer)
            bcs_write_address(out, &transaction->fee_payer.address);
        bcs_write_u64(out, fees->storage_fee_refund_octas);
    }
    bcs_write_u64(out, transaction->gas_unit_price);
    bcs_write_u64(out, transaction->max_gas);
    bcs_write_u64(out, transaction->max_gas - fees->total_charge_gas_units);
    if (form >= EXTENDED)
        buffer_byte(out, is_simulation(chain));
    if (form >= UNIFIED_2)
        buffer_byte(out, transaction->is_orderless);
    call(chain, names[form][transaction->has_fee_payer], out);

    /* The versioned epilogue emits the statement itself. */
    if (form == VERSIONED || !chain->context.rules->emits_fee_statement)
        return;
    write_fee_statement(fees, ap_fresh_scratch(chain));
    ap_call_framework(chain, "transaction_fee", "emit_fee_statement",
                      &(ap_arguments){.values = ap_copy_buffer(chain, &chain->scratch)});
}

void ap_run_epilogue(mg_chain *chain) {
    enum {
        OUT_OF_RANGE = 0x20000
    };
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    mv_set_metered(vm, true);
    run->fee_statement = ap_fee_statement(chain);
    mv_set_metered(vm, false);
    run->phase = "epilogue";
    if (ap_attempt(chain, call_epilogue)) {
        ap_finish_stage(chain);
        ap_check_changes(chain);
        return;
    }
    /* A payload that spends what the fee needs fails as an abort of its own. */
    if (!run->failed && vm->failure.kind == MV_ABORTED &&
        vm->failure.code == (OUT_OF_RANGE | CANNOT_PAY)) {
        run->detail = "the transaction left the payer too little for its fee";
        mv_rethrow(vm);
    }
    ap_fail_unexpectedly(chain, "the epilogue");
}
