#include "cli/batch/collection.h"
#include "cli/node/child.h"
#include "cli/report/display.h"
#include "cli/state/workspace.h"
#include "cli/transact/annotate.h"

#include "base/hex.h"

#include <movegas/localnet.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    API_PORT = 8080,
    FAUCET_PORT = 8081,
    INDEXER_PORT = 8090,
};

typedef struct node_job {
    invocation *cli;
    workspace work;
    mg_chain_options chain;
    mg_localnet_options options;
    mg_localnet *net;
    collection report;
    child suite;
    uint64_t unsupported; /* transactions that movegas could not run */
} node_job;

/* --- Callbacks. While the node serves, only its threads use the invocation. --- */

static void print_submission(invocation *cli, const mg_submission *sent) {
    char *name = mg_transaction_name(sent->transaction, NULL);
    const char *gap = *sent->label ? "  " : "";
    if (sent->result)
        print_note(cli, "%8" PRIu64 "  %7" PRIu64 " gas  %s%s%s%s%s", sent->version,
                   sent->result->gas_used, name ? name : "", gap, sent->label,
                   sent->result->success ? "" : "  ",
                   sent->result->success ? "" : sent->result->vm_status);
    else
        print_note(cli, "%8s  %11s  %s%s%s  %s", "refused", "", name ? name : "", gap, sent->label,
                   sent->refusal);
    mg_free(name);
}

/* A command's own output is not broken up, unless it needs to know that movegas fell short. */
static void on_submission(void *user, const mg_submission *sent) {
    node_job *job = user;
    job->unsupported += sent->is_unsupported;
    if (job->cli->operand_count == 0 || sent->is_unsupported)
        print_submission(job->cli, sent);
}

static bool annotate_profile(void *user, mg_gaslog *log, mg_state *state, mg_error *error) {
    invocation *cli = ((node_job *)user)->cli;
    return (add_sources_below(cli, log, state) && add_labels(cli, log)) ||
           error_copy(error, &cli->error);
}

static bool annotate_report(void *user, mg_gaslog *log, mg_error *error) {
    invocation *cli = ((node_job *)user)->cli;
    return add_sources_below(cli, log, NULL) || error_copy(error, &cli->error);
}

/* --- Starting --- */

/* A profile in the working folder is not followed unasked: it may well name this very node. */
static bool open_state(node_job *job) {
    static const char *const flags[] = {"--genesis", "--session", "--url",
                                        "--network", "--profile", "--ledger-version"};
    invocation *cli = job->cli;
    bool is_named = false;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        is_named |= option_given(cli, flags[i]);
    if (!is_named)
        return true;
    if (!workspace_open_state(cli, &job->work))
        return false;
    if (!option_given(cli, "--session") || option_given(cli, "--ledger-version")) {
        job->options.state = job->work.state;
        return true;
    }
    /* The workspace keeps other commands off the session, and the node writes to its ledger. */
    mg_state_close(job->work.state);
    job->work.state = NULL;
    return open_ledger(cli, &job->options.session);
}

static bool read_options(node_job *job) {
    invocation *cli = job->cli;
    job->options = (mg_localnet_options){
        MG_LOCALNET_OPTIONS_INIT,
        .chain = &job->chain,
        .chain_id = (uint8_t)option_number(cli, "--chain-id", 0),
        .address = option_text(cli, "--bind-to"),
        .api_port = (uint16_t)option_number(cli, "--port", API_PORT),
        .faucet_port = (uint16_t)option_number(cli, "--faucet-port", FAUCET_PORT),
        .indexer_port = (uint16_t)option_number(cli, "--indexer-port", INDEXER_PORT),
        .hosts = option_list(cli, "--allow-host", NULL),
        .user = job,
        .on_submission = on_submission,
        .annotate = annotate_profile,
    };
    if (option_number(cli, "--chain-id", 1) == 0)
        return usage_error(cli, "--chain-id must be from 1 to 255");
    return job->options.hosts && chain_options_of(cli, &job->chain) && check_source_folders(cli);
}

static bool start(node_job *job) {
    invocation *cli = job->cli;
    job->report = (collection){.annotate = annotate_report, .user = job};
    if (!read_options(job) ||
        (cli->operand_count > 0 && !child_prepare(&job->suite, &cli->error)) || !open_state(job) ||
        !collection_open(cli, &job->report))
        return false;
    job->options.collector = job->report.collector;
    signals_hold();
    job->net = mg_localnet_open(&job->options, &cli->error);
    return job->net != NULL;
}

/* --- Serving --- */

/* The first three are the names that the Python SDK's examples read. */
static bool export_urls(const mg_localnet *net, const char *page) {
    return setenv("APTOS_NODE_URL", mg_localnet_url(net, MG_SERVICE_API), 1) == 0 &&
           setenv("APTOS_FAUCET_URL", mg_localnet_url(net, MG_SERVICE_FAUCET), 1) == 0 &&
           setenv("APTOS_INDEXER_URL", mg_localnet_url(net, MG_SERVICE_INDEXER), 1) == 0 &&
           setenv("MOVEGAS_NODE_URL", page, 1) == 0;
}

static bool serve(node_job *job, mg_error *error) {
    invocation *cli = job->cli;
    const char *api = mg_localnet_url(job->net, MG_SERVICE_API);
    char page[200];
    snprintf(page, sizeof page, "%.*s", (int)(strrchr(api, '/') - api), api);
    print_note(cli,
               "The node is ready.\n  API      %s\n  Faucet   %s\n  Indexer  %s\n  Page     %s",
               api, mg_localnet_url(job->net, MG_SERVICE_FAUCET),
               mg_localnet_url(job->net, MG_SERVICE_INDEXER), page);
    if (cli->operand_count == 0) {
        print_note(cli, "Ctrl-C stops it and writes the report.");
        signals_wait();
        return true;
    }
    const char **words = (const char **)calloc(cli->operand_count + 1, sizeof *words);
    if (words)
        memcpy((void *)words, (const void *)cli->operands, cli->operand_count * sizeof *words);
    bool started = words && export_urls(job->net, page) ? child_start(&job->suite, words, error)
                                                        : error_memory(error);
    free((void *)words);
    if (started)
        cli->exit_status = child_wait(&job->suite);
    return started;
}

/* --- The result --- */

static bool finish(node_job *job) {
    invocation *cli = job->cli;
    bool has_command = cli->operand_count > 0;
    const char *failure = job->suite.was_interrupted ? "the command was interrupted"
                          : cli->exit_status != 0    ? "the command failed"
                                                     : NULL;
    const char *shortfall = job->unsupported ? "some transactions could not run" : NULL;
    const mg_junit_case outcomes[] = {
        {.group = "node",
         .name = "every transaction runs",
         .verdict = shortfall ? MG_JUNIT_FAILED : MG_JUNIT_PASSED,
         .message = shortfall},
        {.group = "node",
         .name = "the command succeeds",
         .verdict = failure ? MG_JUNIT_FAILED : MG_JUNIT_PASSED,
         .message = failure},
    };
    cli->failed |= job->suite.was_interrupted || (shortfall && job->report.baseline);
    job->report.state = mg_localnet_state(job->net);
    json_t *out =
        collection_finish(&job->report, (gate_input){.suite = "movegas node",
                                                     .incomplete = failure ? failure : shortfall,
                                                     .outcomes = outcomes,
                                                     .outcome_count = has_command ? 2 : 1});
    if (!out)
        return false;
    if (has_command && !failure && !shortfall &&
        json_integer_value(json_object_get(out, "transactions")) == 0)
        print_note(cli, "Warning: the command sent no transaction here. Its SDK must use the local "
                        "network, or the URL in APTOS_NODE_URL.");
    return print_result(
        cli, has_command ? json_with(out, "command_status", json_amount(cli->exit_status)) : out);
}

static bool run(invocation *cli) {
    node_job job = {.cli = cli};
    mg_error cause;
    bool ok = start(&job);
    if (ok) {
        bool served = serve(&job, &cause);
        child_end(&job.suite);
        ok = mg_localnet_stop(job.net, &cli->error) && (served || error_copy(&cli->error, &cause));
        signals_release();
    }
    ok = ok && finish(&job);
    child_end(&job.suite);
    mg_localnet_close(job.net);
    collection_close(&job.report);
    mg_ledger_close(job.options.session);
    workspace_close(&job.work);
    if (ok || cli->exit_status == 0)
        return ok;
    print_failure(cli); /* the command's status goes before that of our own error */
    return true;
}

const command command_node = {
    .name = "node",
    .summary = "Serve a local network, and profile all that a test suite sends to it",
    .details =
        "It serves Aptos's REST API and a faucet where the SDKs look for a local network. With no "
        "state flag it starts from the built-in chain, whatever the Aptos profile says. A fullnode "
        "is forked, and a session keeps every transaction.\n"
        "With a COMMAND it runs that, writes one report of its transactions, and exits with the "
        "command's status, or else the gate's. The command's output goes to standard error, and it "
        "finds the node's URLs in APTOS_NODE_URL, APTOS_FAUCET_URL, APTOS_INDEXER_URL and "
        "MOVEGAS_NODE_URL.\n"
        "Without one it prints a line for each transaction, serves a live page, and writes the "
        "report on Ctrl-C.",
    .operands = "[COMMAND...]",
    .runs_operands = true,
    .options = OPTIONS(
        {"--port", "PORT", "Of the REST API and the page (8080); 0 takes any free port",
         .traits = OPTION_NUMBER, .max = UINT16_MAX},
        {"--faucet-port", "PORT", "Of the faucet (8081)", .traits = OPTION_NUMBER,
         .max = UINT16_MAX},
        {"--indexer-port", "PORT", "Of the indexer's status (8090)", .traits = OPTION_NUMBER,
         .alias = "--indexer-api-port", .max = UINT16_MAX},
        {"--bind-to", "IP", "The address to listen on (127.0.0.1); whoever reaches it controls it"},
        {"--allow-host", "NAME", "Also answer requests for this name, and pages that come from it",
         .traits = OPTION_REPEATS},
        {"--chain-id", "N", "The chain's id (4)", .traits = OPTION_NUMBER, .max = UINT8_MAX},
        {"--package-dir", "DIR",
         "A built package, for source lines; by default all under the current folder",
         .traits = OPTION_REPEATS},
        {"--output-dir", "DIR",
         "Where batch.html, batch.gaslog and batch.rows.jsonl go (gas-profiling)"},
        {"--profile-gas", .traits = OPTION_IGNORED}),
    .groups =
        GROUPS(&gate_options, &naming_options, &state_options, &node_options, &what_if_options),
    .examples = EXAMPLES("node -- npm test", "node --baseline gas.baseline -- pytest",
                         "node --network mainnet", "node --session chain --port 18080"),
    .run = run,
};
