/* Running one transaction, and its result. */
#include "cli/transact/transact.h"

#include "base/hex.h"

static json_t *result_hex(const char *prefix, mg_bytes bytes) {
    buffer text = {0};
    buffer_text(&text, prefix);
    hex_write(&text, bytes);
    const char *digits = buffer_string(&text);
    json_t *value = text.failed ? NULL : json_string(digits);
    buffer_free(&text);
    return value;
}

static json_t *fee_statement(const mg_fee_statement *fee) {
    const struct {
        const char *name;
        uint64_t amount;
    } rows[] = {
        {"total_charge_gas_units", fee->total_charge_gas_units},
        {"execution_gas_units", fee->execution_gas_units},
        {"io_gas_units", fee->io_gas_units},
        {"storage_fee_octas", fee->storage_fee_octas},
        {"storage_fee_refund_octas", fee->storage_fee_refund_octas},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        object = json_with(object, rows[i].name, json_amount(rows[i].amount));
    return object;
}

static json_t *event_list(const mg_result *result) {
    json_t *list = json_array();
    for (size_t i = 0; i < result->event_count; i++) {
        const mg_event *event = &result->events[i];
        json_t *item = json_with(json_object(), "type", json_text(event->type));
        list = json_append(list, json_with(item, "data", result_hex("0x", event->data)));
    }
    return list;
}

static json_t *write_list(const mg_result *result) {
    static const char *const kinds[] = {
        [MG_WRITE_CREATE] = "create", [MG_WRITE_MODIFY] = "modify", [MG_WRITE_DELETE] = "delete"};
    json_t *list = json_array();
    for (size_t i = 0; i < result->write_count; i++) {
        const mg_write *write = &result->writes[i];
        char *key = mg_state_key_text(write->key);
        json_t *item = json_with(json_object(), "kind", json_string(kinds[write->kind]));
        item = json_with(item, "key", key ? json_text(key) : NULL);
        list = json_append(list, json_with(item, "value", result_hex("0x", write->value)));
        mg_free(key);
    }
    return list;
}

static json_t *result_of_run(const invocation *cli, const mg_result *result) {
    mg_bytes hash = {result->hash, sizeof result->hash};
    mg_bytes sender = {result->sender.bytes, MG_ADDRESS_SIZE};
    json_t *out = json_with(json_object(), "transaction_hash", result_hex("0x", hash));
    out = json_with(out, "gas_used", json_amount(result->gas_used));
    out = json_with(out, "gas_unit_price", json_amount(result->gas_unit_price));
    out = json_with(out, "sender", result_hex("", sender));
    out = json_with(out, "success", json_boolean(result->success));
    out = json_with(out, "version", json_amount(result->ledger_version));
    out = json_with(out, "vm_status", json_text(result->vm_status));
    if (result->detail && *result->detail)
        out = json_with(out, "detail", json_text(result->detail));
    out = json_with(out, "fee_statement", fee_statement(&result->fee_statement));
    out = json_with(out, "assumptions", json_texts(result->assumptions, result->assumption_count));
    if (option_given(cli, "--show-changes"))
        out =
            json_with(json_with(out, "events", event_list(result)), "changes", write_list(result));
    return out;
}

void print_assumptions(invocation *cli, const mg_result *result) {
    for (size_t i = 0; i < result->assumption_count; i++)
        print_note(cli, "Assumed: %s", result->assumptions[i]);
}

json_t *report_run(invocation *cli, mg_state *state, const mg_result *result,
                   mg_profiler *profiler) {
    print_assumptions(cli, result);
    json_t *files = NULL;
    if (profiler && !(files = profiling_finish(cli, profiler, state)))
        return NULL;
    json_t *out = result_of_run(cli, result);
    if (files)
        out = json_with(out, "gas_report", files);
    if (!out)
        (void)error_memory(&cli->error);
    return out;
}

/* Runs the transaction on `chain`, and compares it with `before` unless that is NULL. */
static json_t *run_on(invocation *cli, mg_chain *chain, const mg_transaction *transaction,
                      const mg_run_options *options, const mg_result *before) {
    mg_profiler *profiler;
    mg_result *result = NULL;
    if (profiling_start(cli, chain, &profiler))
        result = mg_chain_run(chain, transaction, options, &cli->error);
    json_t *out = result ? report_run(cli, mg_chain_state(chain), result, profiler) : NULL;
    if (out && before)
        out = with_before_and_after(cli, out, transaction, before, result);
    if (result && !out && options->keep)
        error_fill_context(&cli->error, "the session has the transaction, but reporting it failed");
    profiling_stop(chain, profiler);
    mg_result_free(result);
    return out;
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
    json_t *out = chain ? run_on(cli, chain, transaction, &options, before) : NULL;
    mg_chain_close(chain);
    mg_result_free(before);
    return out;
}

json_t *transact(invocation *cli, const workspace *work, const mg_transaction *transaction,
                 uint64_t fund) {
    mg_run_options options = {
        .keep = work->kind == STATE_SESSION,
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
