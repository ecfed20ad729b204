#include "cli/package/send.h"

#include "cli/package/compile.h"

#include <inttypes.h>

enum {
    APTOS_CLI_SIZE_LIMIT = 60000,
    CHAIN_SIZE_LIMIT = 64 << 10,
};

static uint64_t size_of(const mg_transaction *transaction) {
    uint64_t size = 0;
    for (size_t i = 0; i < transaction->argument_count; i++)
        size += transaction->arguments[i].value.size;
    return size;
}

/* The chain has the last word on size: the Aptos CLI's own limit only warns here. */
static void report_size(invocation *cli, uint64_t size) {
    print_note(cli, "Package size: %" PRIu64 " bytes", size);
    if (option_given(cli, "--chunked-publish"))
        return;
    if (size > CHAIN_SIZE_LIMIT)
        print_note(cli, "Warning: over %d bytes, it needs --chunked-publish", CHAIN_SIZE_LIMIT);
    else if (size > APTOS_CLI_SIZE_LIMIT && !option_given(cli, "--override-size-check"))
        print_note(cli, "Warning: over %d bytes, the Aptos CLI needs --override-size-check",
                   APTOS_CLI_SIZE_LIMIT);
}

/* Nobody holds a package's own address on the built-in chain, so it is given the means to pay. */
static bool default_funds(invocation *cli, const workspace *work, const mg_transaction *transaction,
                          uint64_t *octas) {
    *octas = 0;
    if (work->kind != STATE_BUILTIN || option_given(cli, "--sender-account") ||
        transaction->has_fee_payer)
        return true;
    uint64_t balance;
    if (!mg_chain_balance(work->chain, &transaction->sender, &balance, &cli->error))
        return false;
    *octas = balance ? 0 : PUBLISHER_FUNDS;
    return true;
}

json_t *send_package(invocation *cli, const workspace *work, mg_transaction *transaction) {
    uint64_t fund;
    if (!apply_transaction_options(cli, work, transaction) ||
        !default_funds(cli, work, transaction, &fund))
        return NULL;
    report_size(cli, size_of(transaction));
    return transact(cli, work, transaction, fund);
}

/* --- Several steps --- */

typedef struct progress {
    workspace work;     /* whose state has the steps so far */
    json_t *earlier;    /* a summary of each */
    uint64_t own_steps; /* those of the package itself, and their gas */
    uint64_t own_gas;
    mg_transaction *last;
} progress;

/* The command line's terms and funds are for the package's own transactions. */
static bool set_terms(invocation *cli, const progress *done, mg_publication_step *step) {
    mg_transaction *transaction = step->transaction;
    if (!apply_transaction_options(cli, &done->work, transaction))
        return false;
    if (transaction->is_orderless && (step->next || done->own_steps > 0))
        return usage_error(cli, "chunks need sequence numbers, and cannot be sent with a nonce");
    if (transaction->has_sequence_number)
        transaction->sequence_number += done->own_steps;
    if (done->own_steps > 0)
        return true;
    bool ok = default_funds(cli, &done->work, transaction, &step->fund);
    step->fund = option_number(cli, "--fund", step->fund);
    return ok;
}

/* So that the last transaction does not credit the sender a second time. */
static void forget_fund_option(invocation *cli) {
    size_t kept = 0;
    for (size_t i = 0; i < cli->given_count; i++)
        if (strcmp(cli->given[i].option->name, "--fund") != 0)
            cli->given[kept++] = cli->given[i];
    cli->given_count = kept;
}

static json_t *summary_of(const mg_publication_step *step, const mg_result *result) {
    static const char *const kinds[] = {[MG_STEP_PUBLISH] = "publish",
                                        [MG_STEP_STAGE_CHUNK] = "stage_chunk",
                                        [MG_STEP_CLEAR_CHUNKS] = "clear_chunks",
                                        [MG_STEP_INSTALL] = "install"};
    json_t *out =
        json_with(json_object(), "package", json_text(mg_package_describe(step->package)->name));
    out = json_with(out, "kind", json_string(kinds[step->kind]));
    out = json_with(out, "sender", json_address(&step->transaction->sender));
    out = json_with(out, "gas_used", json_amount(result->gas_used));
    return json_with(out, "assumptions", json_texts(result->assumptions, result->assumption_count));
}

/* Whoever reads the last result alone must learn that the chain was changed for it. */
static bool note_dependency(invocation *cli, const progress *done,
                            const mg_publication_step *step) {
    const mg_package_info *info = mg_package_describe(step->package);
    char address[MG_ADDRESS_TEXT_SIZE];
    const char *text = arena_format(
        &cli->pool, "the chain lacked the dependency %s, so it was published from %s%s%s",
        info->name, mg_address_format(&step->transaction->sender, address),
        info->stale_reason ? ", though " : "", info->stale_reason ? info->stale_reason : "");
    return (text || error_memory(&cli->error)) && note_stale_build(cli, step->package) &&
           mg_transaction_assume(done->last, text, &cli->error);
}

static bool run_earlier_step(invocation *cli, progress *done, mg_publication_step step) {
    const char *name = mg_package_describe(step.package)->name;
    if (!step.is_dependency && !set_terms(cli, done, &step))
        return false;
    mg_result *result = mg_publication_run(&step, done->work.chain, &cli->error);
    bool ok = result && (result->success ||
                         error_set(&cli->error, MG_ERROR_ARGUMENT, "%s%s%s", result->vm_status,
                                   result->detail[0] ? ": " : "", result->detail));
    if (ok) {
        done->earlier = json_append(done->earlier, summary_of(&step, result));
        done->own_steps += !step.is_dependency;
        done->own_gas += step.is_dependency ? 0 : result->gas_used;
    }
    mg_result_free(result);
    if (!ok)
        return error_context(
            &cli->error, "%s %s",
            step.is_dependency ? "publishing the dependency" : "staging a chunk of", name);
    return !step.is_dependency || (step.kind != MG_STEP_PUBLISH && step.kind != MG_STEP_INSTALL) ||
           note_dependency(cli, done, &step);
}

static json_t *run_last_step(invocation *cli, const progress *done, mg_publication_step step) {
    if (!note_unheeded_flags(cli, step.transaction) || !set_terms(cli, done, &step))
        return NULL;
    if (done->own_steps > 0)
        forget_fund_option(cli);
    if (step.kind != MG_STEP_INSTALL)
        return transact(cli, &done->work, step.transaction, step.fund);
    mg_result *result = mg_publication_run(&step, done->work.chain, &cli->error);
    json_t *out = result ? report_run(cli, done->work.state, result, NULL) : NULL;
    mg_result_free(result);
    return out;
}

json_t *send_publication(invocation *cli, const workspace *work, const mg_publication *plan) {
    progress done = {.work = *work, .earlier = json_array()};
    const mg_publication_step *step = mg_publication_steps(plan);
    const mg_publication_step *last = step;
    uint64_t size = 0;
    for (; last->next; last = last->next)
        size += last->is_dependency ? 0 : size_of(last->transaction);
    done.last = last->transaction;
    report_size(cli, size + size_of(done.last));
    bool has_earlier = step != last;
    if (has_earlier)
        done.work.state = mg_chain_state(work->chain);
    bool ok = true;
    for (; ok && step != last; step = step->next)
        ok = run_earlier_step(cli, &done, *step);
    json_t *result = ok ? run_last_step(cli, &done, *last) : NULL;
    if (!result || !has_earlier) {
        json_decref(done.earlier);
        return result;
    }
    uint64_t last_gas = (uint64_t)json_integer_value(json_object_get(result, "gas_used"));
    result = json_with(result, "total_gas_used", json_amount(done.own_gas + last_gas));
    result = json_with(result, "earlier_transactions", done.earlier);
    if (!result)
        (void)error_memory(&cli->error);
    return result;
}
