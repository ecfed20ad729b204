/* Running the transactions that clients send: for good, as a simulation, and again for a profile.
 */
#include "serve/node/node.h"

#include "base/hex.h"

#include <movegas/signatures.h>

#include <inttypes.h>

enum {
    /* The chain takes an orderless transaction only if it expires this soon. */
    ORDERLESS_SECONDS = 60,
};

static const mg_run_options as_sent = {
    .replay = true, .report_discard = true, .has_index = true, .index = USER_INDEX};

const char *api_vm_status(const mg_result *result, arena *pool) {
    unsigned variant = result->execution_status.size ? result->execution_status.data[0] : 0;
    if (result->discarded || variant == STATUS_MISCELLANEOUS)
        return result->status;
    const char *cause = strrchr(result->vm_status, ':');
    if (variant == STATUS_EXECUTION_FAILURE && cause)
        return arena_text(pool, result->vm_status, (size_t)(cause - result->vm_status));
    return result->vm_status;
}

/* --- Expiry. Clients set it by the wall's clock, and know nothing of a test that moved ours. ---
 */

static void fit_expiry(mg_transaction *transaction, uint64_t time) {
    uint64_t seconds = time / MICROSECONDS;
    if (transaction->expiration <= seconds ||
        (transaction->is_orderless && transaction->expiration > seconds + ORDERLESS_SECONDS))
        transaction->expiration = seconds + ORDERLESS_SECONDS;
}

/* One that is in time by the wall's clock is made to be in time by the chain's. */
static void excuse_clock(const ledger *chain, mg_transaction *transaction) {
    uint64_t wall = wall_time() / MICROSECONDS;
    if ((chain->clock.is_frozen || chain->clock.lead > 0) && transaction->expiration > wall &&
        (!transaction->is_orderless || transaction->expiration <= wall + ORDERLESS_SECONDS))
        fit_expiry(transaction, chain->history.time);
}

static uint64_t earlier_clock(const node *self) {
    uint64_t wall = wall_time();
    uint64_t chain = ledger_now(&self->ledger);
    return (wall < chain ? wall : chain) / MICROSECONDS;
}

/* --- Running --- */

static mg_result *run_profiled(mg_chain *chain, const mg_transaction *transaction,
                               mg_replay_mode mode, mg_profiler *profiler, mg_error *error) {
    if (profiler && !mg_profiler_attach(profiler, chain, error))
        return NULL;
    mg_chain_set_replay_mode(chain, mode);
    mg_result *result = mg_chain_run(chain, transaction, &as_sent, error);
    if (profiler)
        mg_chain_detach(chain, profiler);
    return result;
}

static bool verify(const node *self, const mg_transaction *transaction, mg_verification *found,
                   mg_error *error) {
    return mg_transaction_verify(transaction, self->controls.impersonated,
                                 self->controls.impersonated_count, found, error);
}

/* What a log says of signatures that were let through. */
typedef struct caveats {
    const char *lines[2];
    char unchecked[100];
} caveats;

static void add_caveats(mg_transaction *transaction, const mg_verification *found, caveats *notes) {
    size_t count = 0;
    if (found->has_trusted)
        notes->lines[count++] =
            "a signer was impersonated, so no key was checked against its account";
    if (found->unchecked) {
        snprintf(notes->unchecked, sizeof notes->unchecked, "the %s signature was not checked",
                 found->unchecked);
        notes->lines[count++] = notes->unchecked;
    }
    transaction->assumptions = notes->lines;
    transaction->assumption_count = count;
}

mg_result *node_simulate(node *self, const mg_transaction *transaction, mg_error *error) {
    mg_verification found;
    if (!verify(self, transaction, &found, error))
        return NULL;
    if (found.is_valid && !found.unchecked && !found.has_trusted) {
        error_fill(error, MG_ERROR_ARGUMENT,
                   "Simulated transactions must not have a valid signature");
        return NULL;
    }
    mg_transaction fitted = *transaction;
    excuse_clock(&self->ledger, &fitted);
    return run_profiled(self->ledger.chain, &fitted,
                        found.has_trusted ? MG_REPLAY_ANY_KEY : MG_REPLAY_AS_SIMULATED, NULL,
                        error);
}

static bool take_full_log(node *self, mg_profiler *profiler, mg_gaslog **log, mg_error *error) {
    *log = mg_profiler_take(profiler, error);
    if (*log && (!self->options.annotate ||
                 self->options.annotate(self->options.user, *log, self->ledger.head, error)))
        return true;
    mg_gaslog_free(*log);
    *log = NULL;
    return false;
}

mg_result *node_rerun(node *self, const step *past, mg_gaslog **log, mg_error *error) {
    mg_transaction *transaction = mg_transaction_decode(past->transaction, NULL, error);
    mg_state *before =
        transaction ? ledger_state_at(&self->ledger, past->version - 1, error) : NULL;
    mg_chain *chain = before ? ledger_chain_over(&self->ledger, before, error) : NULL;
    mg_profiler *profiler =
        chain && log ? mg_profiler_new(&(mg_profiler_options){.trace = true}, error) : NULL;
    mg_result *result = NULL;
    mg_verification found;
    caveats notes;
    if (chain && (profiler || !log) && verify(self, transaction, &found, error)) {
        add_caveats(transaction, &found, &notes);
        fit_expiry(transaction, past->time);
        result = run_profiled(chain, transaction, MG_REPLAY_ANY_KEY, profiler, error);
    }
    bool is_same = result && !result->discarded && result->gas_used == past->outcome.gas_used;
    if (result && !is_same)
        error_fill(error, MG_ERROR_UNSUPPORTED,
                   "version %" PRIu64 " does not run as it did: it was made with other options",
                   past->version);
    if (!is_same || (log && !take_full_log(self, profiler, log, error))) {
        mg_result_free(result);
        result = NULL;
    }
    mg_profiler_free(profiler);
    mg_state_close(before);
    mg_transaction_free(transaction);
    return result;
}

/* --- Submitting --- */

static void collect_error(node *self, const mg_submission *submission, const char *message) {
    if (!self->options.collector || self->collector_failure.code != MG_OK)
        return;
    char *name = mg_transaction_name(submission->transaction, NULL);
    mg_collector_add_error(self->options.collector, *submission->label ? submission->label : NULL,
                           name, message, &self->collector_failure);
    mg_free(name);
}

static void collect(node *self, const mg_submission *submission) {
    if (!self->options.collector || self->collector_failure.code != MG_OK)
        return;
    mg_error cause;
    mg_gaslog *log = mg_profiler_take(self->profiler, &cause);
    if (log)
        mg_collector_add(self->options.collector, *submission->label ? submission->label : NULL,
                         submission->version, log, &self->collector_failure);
    else
        collect_error(self, submission, cause.message);
    mg_gaslog_free(log);
}

/* Tells the collector and the callback. `result` is NULL unless the transaction was kept. */
static void announce(node *self, const mg_transaction *transaction, const mg_result *result,
                     verdict outcome, const mg_error *refusal) {
    controls *set = &self->controls;
    mg_submission submission = {.transaction = transaction,
                                .label = set->label,
                                .result = result,
                                .version = result ? self->ledger.history.latest : 0,
                                .refusal = result ? NULL : refusal->message,
                                .is_unsupported = outcome == VERDICT_FAILED &&
                                                  mg_error_cause(refusal) != MG_CAUSE_CANCELLED};
    if (result)
        collect(self, &submission);
    else if (submission.is_unsupported)
        collect_error(self, &submission, refusal->message);
    if (self->options.on_submission)
        self->options.on_submission(self->options.user, &submission);
    if (result && set->label_uses > 0 && --set->label_uses == 0)
        set->label[0] = '\0';
}

static verdict discard(mg_status code, mg_status *status, mg_error *error) {
    static const char *const kinds[] = {"Validation", "Verification", "InvariantViolation",
                                        "Deserialization", "Execution"};
    size_t kind = mg_status_kind_of(code);
    *status = code;
    error_fill(error, MG_ERROR_ARGUMENT, "Invalid transaction: Type: %s Code: %s",
               kind < COUNT_OF(kinds) ? kinds[kind] : "Unknown", mg_status_name(code));
    return VERDICT_DISCARDED;
}

static bool append_result(node *self, const mg_transaction *transaction, const mg_result *result,
                          const char *label, mg_error *error) {
    step next = {.kind = STEP_USER,
                 .transaction = transaction->signed_bytes,
                 .label = label,
                 .outcome = *result};
    step_take_terms(&next, transaction);
    next.outcome.vm_status = api_vm_status(result, &self->ledger.scratch);
    return next.outcome.vm_status ? ledger_append(&self->ledger, &next, error)
                                  : error_memory(error);
}

/* Runs it in a block of its own, which stays only if the transaction does. */
static verdict execute(node *self, const mg_transaction *transaction, mg_status *status,
                       mg_error *error) {
    ledger *chain = &self->ledger;
    bool is_faucet = address_equal(&transaction->sender, &self->faucet);
    mg_transaction fitted = *transaction;
    mg_verification found;
    caveats notes;
    mg_result *result = NULL;
    bool is_checked = verify(self, transaction, &found, error);
    if (is_checked && found.is_valid && ledger_begin_block(chain, ledger_now(chain), error)) {
        add_caveats(&fitted, &found, &notes);
        excuse_clock(chain, &fitted);
        result = run_profiled(chain->chain, &fitted,
                              found.has_trusted ? MG_REPLAY_ANY_KEY : MG_REPLAY_AS_COMMITTED,
                              is_faucet ? NULL : self->profiler, error);
    }
    bool is_appended =
        result && !result->discarded &&
        append_result(self, transaction, result, is_faucet ? "" : self->controls.label, error);
    verdict outcome = VERDICT_FAILED;
    if (ledger_settle(chain, is_appended, error))
        outcome = VERDICT_ACCEPTED;
    else if (is_checked && !found.is_valid)
        outcome = discard(MG_STATUS_INVALID_SIGNATURE, status, error);
    else if (result && result->discarded)
        outcome = discard(result->status_code, status, error);
    bool is_early = outcome == VERDICT_DISCARDED && *status == MG_STATUS_SEQUENCE_NUMBER_TOO_NEW;
    if (!is_faucet && !is_early)
        announce(self, transaction, outcome == VERDICT_ACCEPTED ? result : NULL, outcome, error);
    mg_result_free(result);
    return outcome;
}

/* As Aptos's mempool, it lets a higher gas price take the place of a transaction that waits. */
static verdict make_wait(node *self, const mg_transaction *transaction, mg_error *error) {
    waiting *rival = mempool_at(&self->waiting, &transaction->sender, transaction->sequence_number);
    if (rival && bytes_equal(rival->transaction->signed_bytes, transaction->signed_bytes))
        return VERDICT_ACCEPTED;
    if (rival && rival->transaction->expiration > earlier_clock(self) &&
        rival->transaction->gas_unit_price >= transaction->gas_unit_price) {
        error_fill(error, MG_ERROR_ARGUMENT,
                   "Transaction already in mempool with that sequence number, and a gas price that "
                   "is no lower");
        return VERDICT_CONFLICT;
    }
    if (rival)
        mg_transaction_free(mempool_take(&self->waiting, rival));
    if (mempool_is_full(&self->waiting))
        node_expire_waiting(self);
    if (mempool_is_full(&self->waiting)) {
        error_fill(
            error, MG_ERROR_LIMIT,
            "Mempool is full: at most %d transactions, or %d MB, may wait for lower sequence "
            "numbers",
            MAX_WAITING, MAX_WAITING_BYTES >> 20);
        return VERDICT_FULL;
    }
    return mempool_add(&self->waiting, transaction, error) ? VERDICT_ACCEPTED : VERDICT_FAILED;
}

static void run_successors(node *self, const mg_transaction *first) {
    uint64_t number = first->sequence_number;
    verdict outcome = VERDICT_ACCEPTED;
    waiting *entry;
    while (outcome == VERDICT_ACCEPTED &&
           (entry = mempool_at(&self->waiting, &first->sender, ++number))) {
        mg_transaction *next = mempool_take(&self->waiting, entry);
        mg_status status;
        mg_error ignored;
        outcome = execute(self, next, &status, &ignored);
        mg_transaction_free(next);
        pthread_cond_broadcast(&self->progress);
    }
}

void node_expire_waiting(node *self) {
    mempool_expire(&self->waiting, earlier_clock(self));
}

verdict node_submit(node *self, const mg_transaction *transaction, mg_status *status,
                    mg_error *error) {
    verdict outcome = execute(self, transaction, status, error);
    if (outcome == VERDICT_DISCARDED && *status == MG_STATUS_SEQUENCE_NUMBER_TOO_NEW)
        return make_wait(self, transaction, error);
    if (outcome == VERDICT_ACCEPTED && !transaction->is_orderless)
        run_successors(self, transaction);
    return outcome;
}
