/* Running one transaction, and its result. */
#include "cli/transact/transact.h"

#include <movegas/outcome.h>

#include <inttypes.h>

void print_assumptions(invocation *cli, const mg_result *result) {
    for (size_t i = 0; i < result->assumption_count; i++)
        print_note(cli, "Assumed: %s", result->assumptions[i]);
}

/* Closes the inspector, and fails if that is NULL. `remedy` may be NULL. */
static json_t *report(invocation *cli, mg_state *state, mg_inspector *inspector,
                      const mg_result *result, mg_profiler *profiler, const char *remedy) {
    print_assumptions(cli, result);
    /* A multisig transaction whose payload fails is a success with a detail. */
    cli->failed |= (!result->success || *result->detail) && option_given(cli, "--strict");
    mg_result_json_options options = MG_RESULT_JSON_OPTIONS_INIT;
    options.show_changes = option_given(cli, "--show-changes");
    options.inspector = inspector;
    json_t *out = inspector ? take_json(cli, mg_result_json(result, &options, &cli->error)) : NULL;
    mg_inspector_close(inspector);
    return out && profiler
               ? with_member(cli, out, "gas_report", profiling_finish(cli, profiler, state, remedy))
               : out;
}

json_t *report_run(invocation *cli, mg_state *state, const mg_result *result,
                   mg_profiler *profiler) {
    return report(cli, state, mg_inspector_open(state, &cli->error), result, profiler, NULL);
}

json_t *report_on_chain(invocation *cli, mg_chain *chain, const mg_result *result,
                        mg_profiler *profiler) {
    return report(cli, mg_chain_state(chain), mg_chain_inspector(chain, &cli->error), result,
                  profiler, NULL);
}

/* Which --max-gas would do for a transaction that ran out of gas. */
typedef struct needed_gas {
    uint64_t max_gas;  /* 0 if none would, or that is not known */
    const char *words; /* NULL if memory ran out, or the transaction had enough */
} needed_gas;

/* If a session has kept the failure, the answer is for sending it again. */
static needed_gas find_needed_gas(invocation *cli, mg_chain *chain, mg_transaction again,
                                  mg_run_options options) {
    if (options.keep) {
        again.has_sequence_number = false;
        again.sequence_number = options.fund = 0;
        again.nonce = ~again.nonce;
    }
    bool needs_funds;
    mg_error cause;
    mg_result *found = mg_chain_find_max_gas(chain, &again, &options, &needs_funds, &cause);
    needed_gas needed = {found && found->success ? found->max_gas : 0, NULL};
    if (!found)
        needed.words = arena_format(&cli->pool, "Out of gas. How much it needs is not known: %s",
                                    cause.message);
    else if (!found->success)
        needed.words = arena_format(
            &cli->pool, "Out of gas, and no --max-gas would do. With %" PRIu64 " it ends in: %s",
            found->max_gas, found->vm_status);
    else
        needed.words = arena_format(
            &cli->pool, "Out of gas. It succeeds with --max-gas %" PRIu64 "%s", found->max_gas,
            needs_funds ? ", which is more than the payer can afford: add --fund OCTAS" : "");
    mg_result_free(found);
    return needed;
}

/* What a run on a local build is compared with. */
typedef struct baseline_run {
    const mg_result *result;
    mg_state *state;
    const mg_chain_options *local;
} baseline_run;

/* Runs the transaction on `chain`, and compares it with `before` unless that is NULL. */
static json_t *run_on(invocation *cli, mg_chain *chain, const mg_transaction *transaction,
                      const mg_run_options *options, const baseline_run *before) {
    mg_profiler *profiler;
    mg_result *result = NULL;
    if (profiling_start(cli, chain, &profiler))
        result = mg_chain_run(chain, transaction, options, &cli->error);
    /* The search comes first, since the report shows its answer; no hook must hear its runs. */
    profiling_detach(chain, profiler);
    needed_gas needed = {0};
    if (result && result->status_code == MG_STATUS_OUT_OF_GAS)
        needed = find_needed_gas(cli, chain, *transaction, *options);
    json_t *out = result
                      ? report(cli, mg_chain_state(chain), mg_chain_inspector(chain, &cli->error),
                               result, profiler, needed.words)
                      : NULL;
    mg_profiler_free(profiler);
    if (transaction->is_orderless)
        json_object_del(out, "sequence_number");
    if (out && before)
        out = with_what_if(cli, out, transaction, before->result, result, before->state,
                           before->local);
    if (out && needed.words)
        print_note(cli, "%s", needed.words);
    if (out && needed.max_gas)
        out = with_member(cli, out, "max_gas_needed", json_amount(needed.max_gas));
    if (result && !out && options->keep)
        error_fill_context(&cli->error, "the session has the transaction, but reporting it failed");
    mg_result_free(result);
    return out;
}

/* Where the runs could not be compared, a changed layout is still said, since it may be why. */
static void note_layout_change(invocation *cli, mg_state *state, const mg_chain_options *local) {
    char *change = NULL;
    if (mg_inspect_layout_change(state, local->modules, local->module_count, &change, NULL) &&
        change)
        print_note(cli, "Changed layout: %s", change);
    mg_free(change);
}

static json_t *run_on_local_code(invocation *cli, const workspace *work,
                                 const mg_chain_options *local, const mg_transaction *transaction,
                                 mg_run_options options) {
    if (options.keep)
        print_note(cli, "The session keeps nothing of a run with --use-local-package");
    options.keep = false;
    /* The new build may well have a function that the code on chain lacks. */
    mg_error cause;
    mg_result *before = mg_chain_run(work->chain, transaction, &options, &cause);
    if (!before)
        print_note(cli, "There is nothing to compare with. On the chain's code: %s", cause.message);
    mg_chain *chain = mg_chain_open(work->state, local, &cli->error);
    const baseline_run old = {before, work->state, local};
    json_t *out = chain ? run_on(cli, chain, transaction, &options, before ? &old : NULL) : NULL;
    if (!before || !out)
        note_layout_change(cli, work->state, local);
    mg_chain_close(chain);
    mg_result_free(before);
    return out;
}

json_t *transact(invocation *cli, const workspace *work, const mg_transaction *transaction,
                 uint64_t fund) {
    mg_run_options options = {
        .keep = work->kind == STATE_SESSION && !option_given(cli, "--dry-run"),
        .fund = option_number(cli, "--fund", fund),
    };
    mg_chain_options local;
    if (!chain_options_of(cli, &local) || !add_local_packages(cli, &local))
        return NULL;
    if (option_given(cli, "--save-case")) {
        mg_case *recorded = mg_case_record(work->state, &local, transaction, &options, &cli->error);
        bool saved = recorded && save_case(cli, recorded);
        mg_case_free(recorded);
        if (!saved)
            return NULL;
    }
    return local.module_count ? run_on_local_code(cli, work, &local, transaction, options)
                              : run_on(cli, work->chain, transaction, &options, NULL);
}

bool transact_and_print(invocation *cli, mg_transaction *transaction) {
    workspace work = {0};
    json_t *result = NULL;
    if (transaction && workspace_open(cli, &work) &&
        apply_transaction_options(cli, &work, transaction))
        result = transact(cli, &work, transaction, 0);
    workspace_close(&work);
    mg_transaction_free(transaction);
    return result && print_result(cli, result);
}
