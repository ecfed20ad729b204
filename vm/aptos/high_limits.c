/* Transactions that ask for higher limits on execution and IO, against staked APT (AIP-146). */
#include "vm/aptos/chain.h"

#include "base/hex.h"

#include <inttypes.h>

static const char module[] = "transaction_limits";

enum {
    PLAIN_PERCENT = 100,
    MAX_PERCENT = 10000,
    OCTAS_PER_APT = 100000000,
};

static void validate_stake(mg_chain *chain) {
    mg_bytes request = chain->run.envelope.limits_request;
    buffer *out = ap_fresh_scratch(chain);
    bcs_write_address(out, &chain->run.user.gas_payer);
    buffer_add(out, request.data, request.size);
    ap_call_framework(chain, module, "validate_high_txn_limits",
                      &(ap_arguments){.values = ap_copy_buffer(chain, out)});
}

/* Reads one list of (least stake, multiplier) tiers. False if none of them reaches `percent`. */
static bool find_tier(bcs_reader *in, uint64_t percent, uint64_t *stake) {
    bool found = false;
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--) {
        uint64_t least = bcs_read_u64(in);
        if (bcs_read_u64(in) >= percent && !found) {
            *stake = larger(*stake, least);
            found = true;
        }
    }
    return found;
}

void ap_prepare_high_limits(mg_chain *chain) {
    static const mg_address framework = ADDRESS_OF(1);
    ap_run *run = &chain->run;
    if (!run->has_high_limits || !ap_has_feature(chain, AP_FEATURE_TRANSACTION_LIMITS))
        return;
    if (!ap_has_feature(chain, AP_FEATURE_VERSIONED_PROLOGUE)) {
        run->stake_is_assumed = true;
        ap_assume(&chain->context, "the higher limits are granted unchecked: a real network asks "
                                   "for a stake, and offers only some multipliers");
        return;
    }
    if (run->options.replay || ap_attempt(chain, validate_stake))
        return;
    bcs_reader tiers =
        bcs_open(ap_framework_slot(chain, &framework, module, "TxnLimitsConfig")->now.value);
    uint64_t stake = 0;
    bcs_read_u8(&tiers); /* its variant */
    if (!find_tier(&tiers, run->envelope.execution_percent, &stake) ||
        !find_tier(&tiers, run->envelope.io_percent, &stake))
        mv_fail_with(chain->context.vm, MG_STATUS_MULTIPLIER_NOT_AVAILABLE,
                     "no stake on this chain buys %" PRIu64 "%% of the execution limit and %" PRIu64
                     "%% of the IO limit",
                     run->envelope.execution_percent, run->envelope.io_percent);
    run->stake_is_assumed = true;
    ap_assume(&chain->context,
              "the payer is taken to control the stake of %" PRIu64
              " APT that the higher limits need; in this state it does not",
              stake / OCTAS_PER_APT);
}

void ap_check_high_limits(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const ap_envelope *envelope = &chain->run.envelope;
    if (!chain->run.has_high_limits)
        return;
    if (!ap_has_feature(chain, AP_FEATURE_TRANSACTION_LIMITS))
        mv_fail_with(vm, MG_STATUS_FEATURE_UNDER_GATING,
                     "this chain takes no requests for higher limits (feature flag %d)",
                     AP_FEATURE_TRANSACTION_LIMITS);
    if (smaller(envelope->execution_percent, envelope->io_percent) <= PLAIN_PERCENT ||
        larger(envelope->execution_percent, envelope->io_percent) > MAX_PERCENT)
        mv_fail_with(vm, MG_STATUS_INVALID_HIGH_TXN_LIMITS_MULTIPLIER,
                     "both multipliers of the limits must be more than 1, and at most 100");
    uint64_t least = ap_price(chain, AP_GAS_TXN_HIGH_LIMIT_TXN_MIN_PRICE_PER_GAS_UNIT);
    if (chain->run.transaction.gas_unit_price < least)
        mv_fail_with(vm, MG_STATUS_HIGH_LIMIT_TXN_GAS_UNIT_PRICE_BELOW_MIN_BOUND,
                     "higher limits need a gas unit price of at least %" PRIu64 " octas", least);
}

void ap_raise_limits(const mg_chain *chain, mv_meter *meter) {
    const ap_envelope *envelope = &chain->run.envelope;
    if (!chain->run.has_high_limits)
        return;
    meter->max_execution =
        gas_times(meter->max_execution, envelope->execution_percent) / PLAIN_PERCENT;
    meter->max_io = gas_times(meter->max_io, envelope->io_percent) / PLAIN_PERCENT;
}

void ap_fail_if_unstaked(mg_chain *chain) {
    /* By the reason in the module's abort code. The AIP gives no status for the last. */
    static const struct {
        mg_status status;
        const char *cause;
    } aborts[] = {
        [1] = {MG_STATUS_STAKE_POOL_NOT_FOUND, "there is no such stake pool"},
        [2] = {MG_STATUS_NOT_STAKE_POOL_OWNER, "the payer owns no stake pool"},
        [3] = {MG_STATUS_NOT_DELEGATED_VOTER, "the payer is not the pool's delegated voter"},
        [4] = {MG_STATUS_DELEGATION_POOL_NOT_FOUND, "there is no such delegation pool"},
        [5] = {MG_STATUS_INSUFFICIENT_STAKE, "the stake is too small for these multipliers"},
        [7] = {MG_STATUS_INVALID_HIGH_TXN_LIMITS_MULTIPLIER, "a multiplier is out of range"},
        [8] = {MG_STATUS_MULTIPLIER_NOT_AVAILABLE, "no stake buys these multipliers"},
        [9] = {MG_STATUS_INSUFFICIENT_STAKE, "the pool is not in the validator set"},
    };
    mv_vm *vm = chain->context.vm;
    const mv_failure *failure = &vm->failure;
    uint16_t reason = (uint16_t)failure->code;
    if (failure->kind == MV_ABORTED && strcmp(failure->function->binary->name, module) == 0 &&
        reason < COUNT_OF(aborts) && aborts[reason].cause)
        mv_fail_with(vm, aborts[reason].status, "the higher limits are refused: %s",
                     aborts[reason].cause);
}
