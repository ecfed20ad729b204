/* A transaction's parameters: filling in those left open, and the checks that precede the prologue,
 * as the chain's check_gas. */
#include "vm/aptos/chain.h"

#include "base/hex.h"
#include "vm/aptos/transaction/wire.h"

#include <inttypes.h>

enum {
    DEFAULT_GAS_UNIT_PRICE = 100,
    DEFAULT_SECONDS_TO_EXPIRY = 30,
    OLD_MAX_GOVERNANCE_SIZE = 1 << 20,
    /* The chain's rough figures for making an account: its bytes, and the gas to run for it. */
    ACCOUNT_SIZE_ESTIMATE = 300,
    ACCOUNT_GAS_ESTIMATE = 10,
};

/* --- Filling in --- */

void ap_adopt_payload(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    mg_transaction *transaction = &chain->run.transaction;
    mg_error error;
    ap_module_finder modules = ap_vm_modules(vm);
    if (!ap_bind_arguments(transaction, &modules, &chain->run_pool, &error))
        mv_refuse_error(vm, &error);
    for (size_t i = 0; i < transaction->assumption_count; i++)
        ap_assume(&chain->context, "%s", transaction->assumptions[i]);
}

static const mg_address *payer_of(const mg_transaction *transaction) {
    return transaction->has_fee_payer ? &transaction->fee_payer.address : &transaction->sender;
}

static ap_gas min_price_of(const mg_chain *chain) {
    ap_gas encrypted = AP_GAS_TXN_ENCRYPTED_TXN_MIN_PRICE_PER_GAS_UNIT;
    ap_gas plain = AP_GAS_TXN_MIN_PRICE_PER_GAS_UNIT;
    bool is_higher = ap_price(chain, encrypted) > ap_price(chain, plain);
    return chain->run.transaction.is_encrypted && is_higher ? encrypted : plain;
}

static void fill_max_gas(mg_chain *chain, mg_transaction *transaction) {
    uint64_t limit = ap_price(chain, AP_GAS_TXN_MAXIMUM_NUMBER_OF_GAS_UNITS);
    transaction->max_gas = limit < AP_DEFAULT_MAX_GAS ? limit : AP_DEFAULT_MAX_GAS;
    if (transaction->gas_unit_price == 0 || chain->run.skips_payment)
        return;
    uint64_t affordable = ap_spendable(chain, payer_of(transaction)) / transaction->gas_unit_price;
    if (affordable < transaction->max_gas) {
        transaction->max_gas = affordable;
        chain->run.max_gas_is_balance = true;
    }
}

static void fill_parameters(mg_chain *chain, mg_transaction *transaction) {
    if (transaction->gas_unit_price == 0 && !transaction->has_gas_unit_price) {
        uint64_t least = ap_price(chain, min_price_of(chain));
        if (ap_limits_request_of(transaction).size > 0)
            least =
                larger(least, ap_price(chain, AP_GAS_TXN_HIGH_LIMIT_TXN_MIN_PRICE_PER_GAS_UNIT));
        transaction->gas_unit_price = larger(least, DEFAULT_GAS_UNIT_PRICE);
    }
    if (transaction->max_gas == 0)
        fill_max_gas(chain, transaction);
    if (transaction->sequence_number == 0 && !transaction->has_sequence_number &&
        !transaction->is_orderless)
        transaction->sequence_number = ap_read_account(chain, &transaction->sender).sequence_number;
    if (transaction->expiration == 0)
        transaction->expiration = ap_read_time(chain) / 1000000 + DEFAULT_SECONDS_TO_EXPIRY;
    if (transaction->chain_id == 0)
        transaction->chain_id = chain->context.rules->chain_id;
}

static const ap_entry_call *describe_entry(mg_chain *chain, const mg_transaction *transaction) {
    if (transaction->kind != MG_PAYLOAD_ENTRY_FUNCTION)
        return NULL;
    mg_bytes *arguments = ap_take(chain, transaction->argument_count, sizeof *arguments);
    for (size_t i = 0; i < transaction->argument_count; i++)
        arguments[i] = transaction->arguments[i].value;
    ap_entry_call *call = ap_take(chain, 1, sizeof *call);
    *call = (ap_entry_call){.address = transaction->module_address,
                            .module = transaction->module,
                            .function = transaction->function,
                            .type_arguments = transaction->type_arguments,
                            .type_argument_count = transaction->type_argument_count,
                            .arguments = arguments,
                            .argument_count = transaction->argument_count};
    return call;
}

static void describe_for_natives(mg_chain *chain) {
    ap_run *run = &chain->run;
    const mg_transaction *transaction = &run->transaction;
    mg_address *secondary = ap_take(chain, transaction->secondary_signer_count, sizeof *secondary);
    for (size_t i = 0; i < transaction->secondary_signer_count; i++)
        secondary[i] = transaction->secondary_signers[i].address;
    const ap_entry_call *entry = describe_entry(chain, transaction);
    run->user = (ap_user_transaction){
        .sender = transaction->sender,
        .secondary_signers = secondary,
        .secondary_signer_count = transaction->secondary_signer_count,
        .gas_payer = *payer_of(transaction),
        .max_gas = transaction->max_gas,
        .gas_unit_price = transaction->gas_unit_price,
        .entry = transaction->is_multisig ? NULL : entry,
        .multisig = transaction->is_multisig ? &transaction->multisig_address : NULL,
        .multisig_entry = transaction->is_multisig ? entry : NULL,
        .is_encrypted = transaction->is_encrypted,
        .is_orderless = transaction->is_orderless,
        .has_index = run->options.has_index,
        .index = run->options.index};
}

/* Governance may run a script that a vote has approved, under higher limits. */
static bool is_approved_script(mg_chain *chain) {
    static const mg_address framework = ADDRESS_OF(1);
    if (chain->run.transaction.kind != MG_PAYLOAD_SCRIPT)
        return false;
    bcs_reader in =
        bcs_open(ap_framework_slot(chain, &framework, "aptos_governance", "ApprovedExecutionHashes")
                     ->now.value);
    for (size_t left = bcs_read_count(&in); left > 0 && !in.problem; left--) {
        bcs_read_u64(&in);
        if (bytes_equal(bcs_read_bytes(&in),
                        (mg_bytes){chain->run.envelope.script_hash, MG_HASH_SIZE}))
            return true;
    }
    return false;
}

static void prefetch(mg_chain *chain) {
    const mg_transaction *transaction = &chain->run.transaction;
    ap_prefetch_account(chain, &transaction->sender);
    if (transaction->has_fee_payer)
        ap_prefetch_account(chain, payer_of(transaction));
    if (transaction->kind != MG_PAYLOAD_ENTRY_FUNCTION)
        return;
    key_write_module(ap_fresh_scratch(chain), &transaction->module_address,
                     text_bytes(transaction->module));
    mg_bytes key = ap_copy_buffer(chain, &chain->scratch);
    mg_state_prefetch(chain->state, &key, 1);
}

static void fund_payer(mg_chain *chain) {
    const mg_address *payer = payer_of(&chain->run.transaction);
    char text[MG_ADDRESS_TEXT_SIZE];
    chain->run.phase = AP_PHASE_FUNDING;
    ap_fund(chain, payer, chain->run.options.fund);
    chain->run.phase = "";
    ap_changes_settle(&chain->changes);
    ap_assume(&chain->context, "%s was first given %" PRIu64 " octas",
              mg_address_format(payer, text), chain->run.options.fund);
}

static void measure(mg_chain *chain) {
    ap_context *context = &chain->context;
    ap_run *run = &chain->run;
    mg_error error;
    if (!ap_seal(&run->transaction, &chain->run_pool, &run->envelope, &error))
        mv_refuse_error(context->vm, &error);
    if (run->envelope.assumption)
        ap_assume(context, "%s", run->envelope.assumption);
    bool whole = context->rules->size_includes_authenticator;
    run->size = whole ? run->envelope.digest.signed_size : run->envelope.digest.raw_size;
    if (context->rules->size_rule_is_unsure)
        ap_assume(context,
                  "the transaction's size is counted %s its authenticator: the chain changed "
                  "this rule at about this time",
                  whole ? "with" : "without");
}

void ap_prepare_transaction(mg_chain *chain) {
    static const mg_address nobody = ADDRESS_OF(0);
    ap_run *run = &chain->run;
    mg_transaction *transaction = &run->transaction;
    mg_state_info state = mg_state_describe(chain->state);
    if (state.remote)
        prefetch(chain);
    run->is_in_session = state.keeps_history && !run->options.replay;
    /* As a fullnode's simulation does for a fee payer who is not known yet. */
    run->is_fullnode_simulation =
        run->options.replay && chain->replay_mode == MG_REPLAY_AS_SIMULATED;
    run->skips_payment = (run->is_fullnode_simulation || !run->options.replay) &&
                         transaction->has_fee_payer &&
                         address_equal(payer_of(transaction), &nobody) &&
                         ap_has_feature(chain, AP_FEATURE_SIMULATION_ENHANCEMENT);
    if (run->skips_payment)
        ap_assume(&chain->context, "the fee payer is 0x0, so nobody pays the fee");
    if (run->options.fund > 0)
        fund_payer(chain);
    ap_adopt_payload(chain);
    if (!run->options.replay && transaction->signed_bytes.size == 0)
        fill_parameters(chain, transaction);
    measure(chain);
    describe_for_natives(chain);

    run->kind = transaction->is_multisig                 ? "multisig"
                : transaction->kind == MG_PAYLOAD_SCRIPT ? "script"
                                                         : "entry_function";
    run->is_governance = is_approved_script(chain);
    run->has_high_limits = run->envelope.limits_request.size > 0 && !run->is_governance;
    ap_prepare_high_limits(chain);
    bool is_sponsored =
        transaction->has_fee_payer && ap_has_feature(chain, AP_FEATURE_SPONSORED_ACCOUNT_CREATION);
    run->creates_account = (is_sponsored || ap_has_feature(chain, AP_FEATURE_DEFAULT_ACCOUNT)) &&
                           !transaction->is_orderless && transaction->sequence_number == 0 &&
                           !ap_read_account(chain, &transaction->sender).exists;
}

/* --- Checking, as check_gas in gas.rs --- */

void ap_fail_unpaid(mg_chain *chain, uint64_t gas) {
    const mg_transaction *transaction = &chain->run.transaction;
    const mg_address *payer = payer_of(transaction);
    char text[MG_ADDRESS_TEXT_SIZE];
    mv_fail_with(chain->context.vm, MG_STATUS_INSUFFICIENT_BALANCE_FOR_TRANSACTION_FEE,
                 "the %s %s cannot pay: it has %" PRIu64 " octas, and %s%" PRIu64 " gas at %" PRIu64
                 " octas each needs %" PRIu64 "; fund it%s",
                 transaction->has_fee_payer ? "fee payer" : "sender",
                 mg_address_format(payer, text), ap_spendable(chain, payer),
                 chain->run.max_gas_is_balance ? "the minimum of " : "", gas,
                 transaction->gas_unit_price, gas_times(gas, transaction->gas_unit_price),
                 chain->run.max_gas_is_balance ? "" : ", or lower the maximum gas");
}

static void check_size(mg_chain *chain) {
    const ap_run *run = &chain->run;
    uint64_t limit = ap_price(chain, AP_GAS_TXN_MAX_TRANSACTION_SIZE_IN_BYTES);
    if (run->is_governance) {
        ap_gas key = AP_GAS_TXN_MAX_TRANSACTION_SIZE_IN_BYTES_GOV;
        uint64_t whole =
            chain->context.schedule->present[key] ? ap_price(chain, key) : OLD_MAX_GOVERNANCE_SIZE;
        limit = gas_add(limit, run->transaction.script.size);
        limit = limit < whole ? limit : whole;
    }
    if (run->size > limit)
        mv_fail_with(chain->context.vm, MG_STATUS_EXCEEDED_MAX_TRANSACTION_SIZE,
                     "the transaction has %" PRIu64 " bytes, and the chain takes at most %" PRIu64,
                     run->size, limit);
}

static void require_gas(mg_chain *chain, uint64_t least, const char *purpose) {
    uint64_t offered = chain->run.transaction.max_gas;
    if (offered >= least)
        return;
    if (chain->run.max_gas_is_balance)
        ap_fail_unpaid(chain, least);
    mv_fail_with(chain->context.vm, MG_STATUS_MAX_GAS_UNITS_BELOW_MIN_TRANSACTION_GAS_UNITS,
                 "a maximum of %" PRIu64 " gas is below the %" PRIu64 " that %s needs", offered,
                 least, purpose);
}

static void require_gas_for_account(mg_chain *chain) {
    uint64_t price = chain->run.transaction.gas_unit_price;
    if (price == 0 && ap_has_feature(chain, AP_FEATURE_DEFAULT_ACCOUNT))
        return;
    uint64_t slots = ap_has_feature(chain, AP_FEATURE_NEW_ACCOUNTS_DEFAULT_TO_FA) ? 1 : 2;
    uint64_t fee = gas_times(slots, ap_slot_fee(chain, ACCOUNT_SIZE_ESTIMATE));
    uint64_t least = price ? gas_add(ACCOUNT_GAS_ESTIMATE, divide_up(fee, price))
                     : fee ? UINT64_MAX
                           : 0;
    require_gas(chain, least, "a new account's first transaction");
}

void ap_check_parameters(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const mg_transaction *transaction = &chain->run.transaction;
    ap_check_high_limits(chain);
    check_size(chain);
    uint64_t most = ap_price(chain, AP_GAS_TXN_MAXIMUM_NUMBER_OF_GAS_UNITS);
    if (transaction->max_gas > most)
        mv_fail_with(vm, MG_STATUS_MAX_GAS_UNITS_EXCEEDS_MAX_GAS_UNITS_BOUND,
                     "a maximum of %" PRIu64 " gas is above the chain's limit of %" PRIu64,
                     transaction->max_gas, most);
    uint64_t scale = ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR);
    require_gas(chain, divide_up(ap_intrinsic_cost(chain), scale), "a transaction of this size");

    uint64_t lowest = ap_price(chain, min_price_of(chain));
    uint64_t highest = ap_price(chain, AP_GAS_TXN_MAX_PRICE_PER_GAS_UNIT);
    uint64_t price = transaction->gas_unit_price;
    if (price < lowest || price > highest)
        mv_fail_with(vm,
                     price < lowest ? MG_STATUS_GAS_UNIT_PRICE_BELOW_MIN_BOUND
                                    : MG_STATUS_GAS_UNIT_PRICE_ABOVE_MAX_BOUND,
                     "a gas unit price of %" PRIu64 " is outside the chain's range of %" PRIu64
                     " to %" PRIu64 " octas",
                     price, lowest, highest);
    if (chain->run.creates_account)
        require_gas_for_account(chain);
}
