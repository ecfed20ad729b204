/* The replay command. */
#include "cli/transact/transact.h"

#include "base/file.h"
#include "cli/package/compile.h"
#include "cli/words.h"

#include <inttypes.h>

typedef struct replay {
    mg_case *found;
    mg_chain_options as_recorded;
    mg_chain_options what_if;
    bool has_what_if;
    mg_result *replayed; /* as recorded */
} replay;

static bool looks_like_id(const char *word) {
    return starts_with(word, "0x") || word[strspn(word, "0123456789")] == '\0';
}

static bool find_case(invocation *cli, replay *job) {
    const char *id = option_text(cli, "--txn-id");
    if ((id != NULL) == (cli->operand_count > 0))
        return usage_error(cli, "give either --txn-id or the file of a saved case");
    if (!id && looks_like_id(cli->operands[0]) && !file_exists(cli->operands[0]))
        return usage_error(cli, "a version or a hash goes after --txn-id");
    if (!id) {
        job->found = mg_case_open(cli->operands[0], &cli->error);
    } else {
        mg_ledger *ledger = NULL;
        if (open_ledger(cli, &ledger) && !ledger)
            return usage_error(cli, "--txn-id needs --network, --url, --session or a profile");
        job->found = ledger ? mg_ledger_find(ledger, id, &cli->error) : NULL;
        mg_ledger_close(ledger);
    }
    return job->found != NULL;
}

static bool read_what_if(invocation *cli, replay *job) {
    mg_chain_options *what_if = &job->what_if;
    if (!chain_options_of(cli, what_if) || !add_local_packages(cli, what_if))
        return false;
    job->as_recorded.seed = what_if->seed;
    job->has_what_if = what_if->module_count || what_if->gas_schedule_path ||
                       what_if->enable_feature_count || what_if->disable_feature_count;
    return true;
}

/* The run that the result and the graphs are of: the what-if, where there is one. */
static json_t *run_and_report(invocation *cli, replay *job) {
    const mg_case_info *info = mg_case_describe(job->found);
    mg_chain *chain = mg_case_open_chain(job->found, &job->what_if, &cli->error);
    mg_profiler *profiler = NULL;
    mg_result *result = NULL;
    if (chain && profiling_start(cli, chain, &profiler))
        result = mg_case_run(job->found, chain, &cli->error);
    /* A discarded transaction leaves nothing to draw. */
    json_t *out =
        result ? report_on_chain(cli, chain, result, result->discarded ? NULL : profiler) : NULL;
    profiling_stop(chain, profiler);
    mg_chain_close(chain);
    if (!job->has_what_if) {
        job->replayed = result;
        return out;
    }
    if (out)
        out = with_what_if(cli, out, info->transaction, job->replayed, result, info->state,
                           &job->what_if);
    mg_result_free(result);
    return out;
}

/* `profiler` may be NULL. */
static mg_result *run_as_recorded(invocation *cli, const replay *job, mg_profiler *profiler) {
    mg_chain *chain = mg_case_open_chain(job->found, &job->as_recorded, &cli->error);
    mg_result *result = NULL;
    if (chain && (!profiler || mg_profiler_attach(profiler, chain, &cli->error)))
        result = mg_case_run(job->found, chain, &cli->error);
    mg_chain_close(chain);
    return result;
}

/* Returns the path of the log, or NULL. */
static const char *save_trace(invocation *cli, const replay *job) {
    const mg_case_info *info = mg_case_describe(job->found);
    const char *path = arena_format(&cli->pool, "%s/mismatch-%" PRIu64 ".gaslog",
                                    output_folder(cli), info->version);
    if (!path) {
        (void)error_memory(&cli->error);
        return NULL;
    }
    mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = true}, &cli->error);
    mg_result *result = profiler ? run_as_recorded(cli, job, profiler) : NULL;
    mg_gaslog *log = result ? mg_profiler_take(profiler, &cli->error) : NULL;
    bool saved = log && profiling_annotate(cli, log, info->state) &&
                 folder_make_for(path, &cli->error) && mg_gaslog_write(log, path, &cli->error);
    mg_gaslog_free(log);
    mg_result_free(result);
    mg_profiler_free(profiler);
    return saved ? path : NULL;
}

static json_t *with_trace(invocation *cli, const replay *job, json_t *verdict) {
    if (job->replayed->discarded)
        return verdict;
    const char *path = save_trace(cli, job);
    if (!path) {
        print_note(cli, "The trace could not be saved: %s", cli->error.message);
        return verdict;
    }
    print_note(cli, "The trace is in %s: read it with `movegas trace`", path);
    return json_with(verdict, "trace", json_text(path));
}

static void print_verdict(invocation *cli, const replay *job, const mg_comparison *comparison) {
    for (size_t i = 0; i < comparison->skipped_count; i++)
        print_note(cli, "Skipped: %s.", comparison->skipped[i]);
    if (!comparison->equal)
        print_note(cli, "Mismatch: %s differs from what was recorded:",
                   job->has_what_if ? "the run before the change" : "the replay");
    else if (!comparison->skipped_outcome)
        print_note(cli, "%s, status%s are as recorded.",
                   job->has_what_if ? "Before the change, gas" : "Gas",
                   comparison->skipped_writes ? " and events" : ", events and write set");
}

/* A verdict on something that was not compared is null. */
static json_t *with_skipped(json_t *verdict, const mg_comparison *comparison) {
    static const char *const of_outcome[] = {"recorded_gas_used", "gas_equal", "status_equal",
                                             "events_equal"};
    for (size_t i = 0; comparison->skipped_outcome && i < COUNT_OF(of_outcome); i++)
        verdict = json_with(verdict, of_outcome[i], json_null());
    if (comparison->skipped_outcome && comparison->equal)
        verdict = json_with(verdict, "matches", json_null());
    if (comparison->skipped_writes)
        verdict = json_with(verdict, "writes_equal", json_null());
    return json_with(verdict, "skipped",
                     json_texts(comparison->skipped, comparison->skipped_count));
}

/* NULL only if memory runs out. */
static json_t *check_against_record(invocation *cli, const replay *job) {
    mg_comparison *comparison = mg_case_compare(job->found, job->replayed, NULL);
    if (!comparison)
        return NULL;
    cli->failed = !comparison->equal;
    print_verdict(cli, job, comparison);
    json_t *verdict = json_with(json_object(), "matches", json_boolean(comparison->equal));
    verdict = json_with(verdict, "recorded_gas_used",
                        json_amount(mg_case_describe(job->found)->gas_used));
    verdict = with_skipped(with_differences(cli, verdict, comparison), comparison);
    mg_comparison_free(comparison);
    return cli->failed ? with_trace(cli, job, verdict) : verdict;
}

static bool replay_and_print(invocation *cli, replay *job) {
    if (job->has_what_if && !(job->replayed = run_as_recorded(cli, job, NULL)))
        return false;
    json_t *out = run_and_report(cli, job);
    if (!out || !save_case(cli, job->found)) {
        json_decref(out);
        return false;
    }
    out = json_with(out, "version", json_amount(mg_case_describe(job->found)->version));
    if (!option_given(cli, "--skip-comparison"))
        out = json_with(out, "comparison", check_against_record(cli, job));
    return print_result(cli, out);
}

static bool run(invocation *cli) {
    replay job = {0};
    bool ok = find_case(cli, &job) && read_what_if(cli, &job) && replay_and_print(cli, &job);
    mg_result_free(job.replayed);
    mg_case_free(job.found);
    return ok;
}

const command command_replay = {
    .name = "replay",
    .summary = "Run a committed transaction or a saved case again, and check the outcome",
    .details = "It runs on the state before it. If gas, status, events or write set differ from "
               "what was recorded, the differences are printed, the trace is saved and the exit "
               "status is 1.\n"
               "With --use-local-package or a what-if option it runs twice. The check is of the "
               "first run, and the result and the graphs are of the second.",
    .operands = "[CASE]",
    .options =
        OPTIONS({"--txn-id", "VERSION|HASH", "The transaction", .alias = "--txn-hash"},
                {"--network", "NAME",
                 "mainnet, testnet, devnet, local, movement, movement-testnet or a URL",
                 .needs = "--txn-id"},
                {"--url", "URL", "The fullnode", .conflicts = "--network", .needs = "--txn-id"},
                {"--session", "DIR", "Take the transaction from this local chain",
                 .conflicts = "--network --url", .needs = "--txn-id"},
                {"--profile", "NAME", "Take the fullnode from this profile of .aptos/config.yaml"},
                {"--skip-comparison", NULL, "Do not check the outcome"},
                {"--show-changes", NULL, "List the events and the write set in the result"}),
    .groups = GROUPS(&rerun_options, &profiling_options, &naming_options, &node_options,
                     &what_if_options, &compiler_options),
    .examples = EXAMPLES("replay --network mainnet --txn-id VERSION --profile-gas",
                         "replay --session chain --txn-id 3 --save-case buy.case",
                         "replay buy.case --use-local-package shop"),
    .run = run,
};
