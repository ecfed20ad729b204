#include "cli/transact/transact.h"

#include "base/json.h"

#include <inttypes.h>

static bool print_values(invocation *cli, const mg_result *result) {
    print_assumptions(cli, result);
    if (!result->success)
        return error_set(&cli->error, MG_ERROR_ARGUMENT, "the view function failed: %s%s%s",
                         result->vm_status, *result->detail ? ": " : "", result->detail);
    print_note(cli, "Gas used: %" PRIu64, result->gas_used);
    json_t *values = json_parse(text_bytes(result->return_json), &cli->error);
    return values && print_result(cli, values);
}

static bool save_profile(invocation *cli, const workspace *work, mg_profiler *profiler) {
    json_t *files = profiler ? profiling_finish(cli, profiler, work->state, NULL) : json_null();
    bool saved = files != NULL;
    json_decref(files);
    return saved;
}

static bool run(invocation *cli) {
    workspace work = {0};
    mg_profiler *profiler = NULL;
    mg_result *result = NULL;
    mg_transaction *call = read_call(cli);
    if (call && workspace_open(cli, &work) && profiling_start(cli, work.chain, &profiler)) {
        call->max_gas = option_number(cli, "--max-gas", call->max_gas);
        call->gas_unit_price = option_number(cli, "--gas-unit-price", call->gas_unit_price);
        result = mg_chain_view(work.chain, call, &cli->error);
    }
    bool ok = result && save_profile(cli, &work, profiler) && print_values(cli, result);
    mg_result_free(result);
    profiling_stop(work.chain, profiler);
    workspace_close(&work);
    mg_transaction_free(call);
    return ok;
}

const command command_view = {
    .name = "view",
    .summary = "Call a view function",
    .details = "The result is the list of its return values, and an abort is an error. It has no "
               "sender and changes nothing, so of the transaction options only --max-gas and "
               "--gas-unit-price count.",
    .one_of = "--function-id --json-file",
    .options = OPTIONS({"--function-id", "ADDRESS::MODULE::NAME", "The view function"}),
    .groups = GROUPS(&argument_options, TRANSACTION_GROUPS),
    .examples = EXAMPLES("view --function-id 0x1::coin::balance "
                         "--type-args 0x1::aptos_coin::AptosCoin --args address:0xa11ce"),
    .run = run,
};
