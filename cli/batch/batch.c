#include "cli/batch/batch_result.h"
#include "cli/batch/gate.h"
#include "cli/package/compile.h"
#include "cli/progress.h"
#include "cli/transact/annotate.h"
#include "cli/transact/config.h"
#include "cli/transact/transact.h"

#include "base/json.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    PRINTED_PROBLEMS = 20, /* of each kind */
    KIND_COUNT = MG_BATCH_CHANGE + 1,
};

static const char *const KINDS[KIND_COUNT] = {
    [MG_BATCH_ERROR] = "error",
    [MG_BATCH_FAILURE] = "failure",
    [MG_BATCH_MISMATCH] = "mismatch",
    [MG_BATCH_CHANGE] = "change",
};

typedef struct batch_job {
    invocation *cli;
    mg_batch_options options;
    workspace work;
    mg_address_names names;
    progress_bar bar;
    uint64_t problem_counts[KIND_COUNT];
    json_t *problems; /* those that were printed */
} batch_job;

/* --- Callbacks --- */

static bool on_progress(void *user, const mg_batch_progress *progress) {
    batch_job *job = user;
    progress_show(&job->bar, progress);
    return !is_interrupted();
}

static void on_problem(void *user, const mg_batch_problem *problem) {
    batch_job *job = user;
    uint64_t count = ++job->problem_counts[problem->kind];
    if (count > PRINTED_PROBLEMS + 1)
        return;
    progress_erase(&job->bar);
    const char *kind = KINDS[problem->kind];
    if (count > PRINTED_PROBLEMS) {
        print_note(job->cli, "Each further %s is only in %s", kind, job->options.rows_path);
        return;
    }
    json_t *item = json_with(json_object(), "kind", json_string(kind));
    if (problem->line) {
        print_note(job->cli, "%s, line %" PRIu64 ": %s: %s", problem->input, problem->line, kind,
                   problem->message);
        item = json_with(item, "line", json_amount(problem->line));
    } else if (*problem->input) {
        print_note(job->cli, "%s: %s: %s", problem->input, kind, problem->message);
    } else {
        print_note(job->cli, "version %" PRIu64 ": %s: %s", problem->version, kind,
                   problem->message);
    }
    item = *problem->input ? json_with(item, "input", json_text(problem->input))
                           : json_with(item, "version", json_amount(problem->version));
    job->problems =
        json_append(job->problems, json_with(item, "message", json_text(problem->message)));
}

/* Sources are matched by bytecode, so the old code never gets the local build's. */
static bool on_log(void *user, mg_gaslog *log, mg_error *error) {
    batch_job *job = user;
    return annotate_batch_log(job->cli, log, job->work.state, error);
}

/* --- Options --- */

static bool read_shard(invocation *cli, mg_batch_options *options) {
    const char *text = option_text(cli, "--shard");
    const char *slash = text ? strchr(text, '/') : NULL;
    uint64_t shard = 0;
    uint64_t count = 0;
    if (text &&
        (!slash ||
         !decimal_read_u64((mg_bytes){(const uint8_t *)text, (size_t)(slash - text)}, &shard) ||
         !decimal_read_u64(text_bytes(slash + 1), &count) || count == 0 ||
         count > MG_BATCH_MAX_SHARDS || shard > count))
        return usage_error(cli, "--shard takes I/N, with I from 1 to N and N up to %d; not '%s'",
                           MG_BATCH_MAX_SHARDS, text);
    options->shard = (uint32_t)shard;
    options->shard_count = (uint32_t)count;
    return true;
}

static bool read_inputs(invocation *cli, mg_batch_options *options) {
    options->has_range = option_given(cli, "--from");
    options->from_version = option_number(cli, "--from", 0);
    options->to_version = option_number(cli, "--to", 0);
    options->has_account = option_given(cli, "--account");
    options->account_limit = option_number(cli, "--last", 0);
    if (options->has_range || options->has_account)
        return (cli->operand_count == 0 ||
                usage_error(cli, "give files, --from or --account, but only one of these")) &&
               (!options->has_account ||
                read_account(cli, "--account", option_text(cli, "--account"), &options->account));
    if (cli->operand_count == 0 && isatty(STDIN_FILENO))
        return usage_error(cli, "give a file of transactions, --from and --to, or --account");
    const char **inputs = arena_new(&cli->pool, const char *, cli->operand_count + 2);
    if (!inputs)
        return error_memory(&cli->error);
    inputs[0] = "-";
    for (size_t i = 0; i < cli->operand_count; i++)
        inputs[i] = cli->operands[i];
    options->inputs = inputs;
    return true;
}

static bool read_options(batch_job *job) {
    invocation *cli = job->cli;
    mg_batch_options *options = &job->options;
    *options = (mg_batch_options){
        .modules = option_list(cli, "--module", NULL),
        .functions = option_list(cli, "--function", NULL),
        .sequential = option_given(cli, "--sequential"),
        .skip_comparison = option_given(cli, "--skip-comparison"),
        .calibrate = option_given(cli, "--calibrate"),
        .max_gas = option_number(cli, "--max-gas", 0),
        .has_gas_unit_price = option_given(cli, "--gas-unit-price"),
        .gas_unit_price = option_number(cli, "--gas-unit-price", 0),
        .fund = option_number(cli, "--fund", 0),
        .names = &job->names,
        .jobs = (uint32_t)option_number(cli, "--jobs", 0),
        .folder = output_folder(cli),
        .rows_path = rows_path_of(cli),
        .metrics_path = option_text(cli, "--metrics"),
        .resume = option_given(cli, "--resume"),
        .user = job,
        .progress = on_progress,
        .problem = on_problem,
        .annotate = on_log,
    };
    if (!options->modules || !options->functions || !options->rows_path)
        return error_memory(&cli->error);
    if (option_number(cli, "--max-gas", 1) == 0 || option_number(cli, "--last", 1) == 0)
        return usage_error(cli, "--max-gas and --last must be at least 1");
    mg_render_options checked;
    if (!read_shard(cli, options) || !read_inputs(cli, options) || !config_of(cli) ||
        !render_options_of(cli, -1, &checked) || !gate_prepare(cli))
        return false;
    job->names = config_names(cli);
    if (option_given(cli, "--baseline") && !(options->baseline = mg_baseline_new(&cli->error)))
        return false;
    return chain_options_of(cli, &options->what_if) && add_local_packages(cli, &options->what_if) &&
           check_source_folders(cli);
}

/* A range needs no state but its own, from whose end its sources come. */
static bool open_chain(batch_job *job) {
    invocation *cli = job->cli;
    mg_batch_options *options = &job->options;
    if (!open_ledger(cli, &options->ledger))
        return false;
    if (!options->inputs && !options->ledger)
        return usage_error(cli,
                           "--from and --account need --network, --url, --session or a profile");
    if (options->has_range && !option_given(cli, "--to") &&
        !mg_ledger_latest(options->ledger, &options->to_version, &cli->error))
        return false;
    if (options->has_range) {
        job->work.state = mg_ledger_state(options->ledger, options->to_version, &cli->error);
        options->state = job->work.state;
        return options->state != NULL;
    }
    if (!workspace_open_state(cli, &job->work))
        return false;
    workspace_let_others_in(&job->work);
    options->state = job->work.state;
    /* On a fullnode each line may name its own sender, so the lack of one is no error yet. */
    mg_address nobody = {{0}};
    return choose_sender(cli, &job->work, &nobody, &options->sender);
}

/* --- The result --- */

static mg_junit_case outcome_of(const char *name, const mg_batch_list *problems,
                                const mg_batch_stats *stats) {
    return (mg_junit_case){.group = "batch",
                           .name = name,
                           .verdict = problems->total ? MG_JUNIT_FAILED : MG_JUNIT_PASSED,
                           .message = problems->count ? problems->entries[0].note : NULL,
                           .gas = stats->sums.internal_gas};
}

static json_t *judge(batch_job *job, const mg_batch_stats *stats, json_t *out) {
    invocation *cli = job->cli;
    mg_junit_case outcomes[3] = {outcome_of("every entry runs", &stats->errors, stats)};
    gate_input gate = {.suite = "movegas batch",
                       .now = job->options.baseline,
                       .outcomes = outcomes,
                       .outcome_count = 1,
                       .is_filtered = job->options.modules[0] || job->options.functions[0]};
    if (stats->checked)
        outcomes[gate.outcome_count++] =
            outcome_of("replays match the chain", &stats->mismatches, stats);
    if (stats->before_log)
        outcomes[gate.outcome_count++] =
            outcome_of("effects are unchanged", &stats->changes, stats);
    if (stats->unfinished || stats->errors.total)
        gate.incomplete = stats->unfinished ? "the batch was stopped" : "some entries did not run";
    bool is_strict = option_given(cli, "--strict") || job->options.baseline;
    cli->failed |= stats->mismatches.total || (stats->errors.total && !stats->sums.transactions) ||
                   (is_strict && (stats->errors.total || stats->changes.total)) ||
                   (option_given(cli, "--strict") && count_failed_setup(stats));
    return gate_finish(cli, &gate, out);
}

static bool finish(batch_job *job, const mg_gaslog *log) {
    invocation *cli = job->cli;
    mg_batch_stats *stats = mg_batch_stats_read(log, &cli->error);
    if (!stats)
        return false;
    json_t *out = with_batch_files(cli, result_of_batch(cli, log), log, job->options.folder);
    if (out)
        out = judge(job, stats, out);
    mg_batch_stats_free(stats);
    if (!out)
        return false;
    out = json_with(out, "rows", json_text(job->options.rows_path));
    return print_result(cli, json_with(out, "problems", json_incref(job->problems)));
}

static bool run(invocation *cli) {
    batch_job job = {.cli = cli, .problems = json_array()};
    mg_gaslog *log = NULL;
    if (read_options(&job) && open_chain(&job)) {
        interrupts_catch();
        log = mg_batch_run(&job.options, &cli->error);
        progress_erase(&job.bar);
    }
    bool ok = log && finish(&job, log);
    mg_gaslog_free(log);
    json_decref(job.problems);
    mg_baseline_free(job.options.baseline);
    mg_ledger_close(job.options.ledger);
    workspace_close(&job.work);
    if (ok)
        interrupts_obey();
    return ok;
}

const command command_batch = {
    .name = "batch",
    .summary = "Profile many transactions in one report",
    .details =
        "A FILE holds JSON lines or one array, and - or no FILE is standard input. Each entry is a "
        "--json-file object, with optional sender, label, max_gas and gas_unit_price; a "
        "transaction "
        "as the REST API or an SDK gives it, or in hex BCS; or a version "
        "or hash. A FILE may also be a saved case, a gas log, a .bcs file, or a folder of these. "
        "No session is "
        "changed.\n"
        "A bad entry is reported, and the rest go on. The exit status is 1 if a replay differs "
        "from the chain, or if no entry could run. Ctrl-C leaves a partial report.\n"
        "With --use-local-package, --gas-schedule or a feature flag each transaction runs without "
        "and with it, and the report has the saving and every change in behaviour.",
    .operands = "[FILE...]",
    .options = OPTIONS(
        {"--from", "VERSION", "Replay a range, from this version", .traits = OPTION_NUMBER,
         .conflicts = "--account --sequential --builtin --genesis --ledger-version"},
        {"--to", "VERSION", "Its last version; by default the latest", .traits = OPTION_NUMBER,
         .needs = "--from"},
        {"--account", "ACCOUNT", "Replay the transactions that this account sent",
         .conflicts = "--sequential --builtin --genesis"},
        {"--last", "N", "Only its last so many", .traits = OPTION_NUMBER, .needs = "--account",
         .max = MG_MAX_ACCOUNT_TRANSACTIONS},
        {"--module", "[ADDRESS::]MODULE", "Count only the entry functions of this module",
         .traits = OPTION_REPEATS},
        {"--function", "[[ADDRESS::]MODULE::]NAME", "Count only this entry function",
         .traits = OPTION_REPEATS},
        {"--sequential", NULL, "Run each line on the state that the one before left"},
        {"--jobs", "N", "Threads; by default one for each core", .traits = OPTION_NUMBER,
         .alias = "-j", .max = MG_BATCH_MAX_JOBS},
        {"--shard", "I/N", "Run only part I of N, for `movegas merge`; 0/N is N/N",
         .conflicts = "--baseline"},
        {"--resume", NULL, "Go on where a batch with this --output-dir stopped, if one did",
         .conflicts = "--baseline"},
        {"--output-dir", "DIR", "Where batch.gaslog and batch.html go (gas-profiling)"},
        {"--rows", "FILE",
         "A row for each entry, as CSV if it ends in .csv (batch.rows.jsonl there)"},
        {"--metrics", "FILE", "Keep Prometheus metrics in this file during the run"},
        {"--calibrate", NULL, "Also time each opcode and native of this VM against its gas"},
        {"--use-local-package", "DIR", "Compare the code on chain with this build",
         .traits = OPTION_REPEATS},
        {"--package-dir", "DIR", "A built package, for source lines and names",
         .traits = OPTION_REPEATS},
        {"--skip-comparison", NULL, "Do not check replays against the chain"},
        {"--strict", NULL,
         "Also exit with 1 if an entry cannot run, set-up fails, or behaviour changes"},
        {"--sender-account", "ACCOUNT", "For lines that name no sender", .alias = "--sender"},
        {"--max-gas", "N", "For lines that name none", .traits = OPTION_NUMBER},
        {"--gas-unit-price", "OCTAS", "For lines that name none (100)", .traits = OPTION_NUMBER},
        {"--fund", "OCTAS", "Credit whoever pays for a line first", .traits = OPTION_NUMBER},
        {"--profile-gas", .traits = OPTION_IGNORED}),
    .groups = GROUPS(&gate_options, &naming_options, &state_options, &node_options,
                     &what_if_options, &compiler_options),
    .examples = EXAMPLES("batch week.jsonl --session chain --rows week.csv",
                         "batch --session chain --from 1 --module dex",
                         "batch --network mainnet --account 0xa11ce --use-local-package shop",
                         "batch week.jsonl --shard 2/8 --output-dir shards/2 --resume"),
    .run = run,
};
