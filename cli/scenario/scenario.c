/* movegas scenario */
#include "base/file.h"
#include "base/json.h"
#include "cli/batch/collection.h"
#include "cli/package/compile.h"
#include "cli/progress.h"
#include "cli/report/display.h"
#include "cli/scenario/growth_gate.h"
#include "cli/state/workspace.h"
#include "cli/transact/config.h"
#include "cli/transact/profiling.h"

#include <movegas/render_growth.h>
#include <movegas/scenario.h>

enum {
    MAX_BUDGET_SECONDS = 86400
};

typedef struct scenario_job scenario_job;

/* The batch of a design other than the scenario's own, for `movegas diff`. */
typedef struct other_batch {
    scenario_job *job;
    const char *folder;
    mg_collector *collector;
} other_batch;

struct scenario_job {
    invocation *cli;
    mg_scenario *scenario;
    mg_study *study;
    workspace work;
    mg_chain_options chain;
    mg_address_names names;
    collection own;
    other_batch others[MG_SCENARIO_MAX_DESIGNS]; /* by design; the first is not used */
    size_t design_count;
    progress_bar bar;
};

/* --- What the library calls --- */

static mg_package *open_package(void *user, const char *folder, const mg_named_address *addresses,
                                size_t count, mg_error *error) {
    invocation *cli = ((scenario_job *)user)->cli;
    mg_package *package = compile_package_with(cli, folder, addresses, count);
    if (!package)
        (void)error_copy(error, &cli->error);
    return package;
}

static bool compile(void *user, const char *folder, const mg_named_address *addresses, size_t count,
                    mg_error *error) {
    scenario_job *job = user;
    progress_erase(&job->bar);
    return compile_for_publication(job->cli, folder, addresses, count, error);
}

static bool count_measure(void *user, size_t design, const char *name, const mg_gaslog *log,
                          mg_error *error) {
    const scenario_job *job = user;
    return mg_collector_add(design ? job->others[design].collector : job->own.collector, name, 0,
                            log, error);
}

static bool show_progress(void *user, const mg_scenario_progress *progress) {
    scenario_job *job = user;
    const mg_batch_stats stats = {.sums.transactions = progress->transactions};
    /* A search seldom takes its whole budget, so it gives no time that is left. */
    bool has_estimate = !progress->is_searching && progress->fraction > 0;
    mg_batch_progress shown = {
        &stats, progress->transactions, progress->seconds, progress->fraction,
        has_estimate ? progress->seconds * (1 / progress->fraction - 1) : -1};
    progress_show(&job->bar, &shown);
    return !is_interrupted();
}

static bool annotate_own(void *user, mg_gaslog *log, mg_error *error) {
    const scenario_job *job = user;
    return mg_study_annotate(job->study, 0, log, error) &&
           (!log->is_merged || mg_growth_attach(mg_study_growth(job->study), log, error));
}

static bool annotate_other(void *user, mg_gaslog *log, mg_error *error) {
    const other_batch *batch = user;
    return mg_study_annotate(batch->job->study, (size_t)(batch - batch->job->others), log, error);
}

/* --- Before the run --- */

typedef bool pair_setter(mg_scenario *scenario, const char *name, const char *value,
                         mg_error *error);

/* Passes on each NAME=VALUE of an option. */
static bool read_pairs(scenario_job *job, const char *name, const char *form, pair_setter *set,
                       size_t *count) {
    invocation *cli = job->cli;
    const char **texts = option_list(cli, name, count);
    for (size_t i = 0; texts && i < *count; i++) {
        const char *equals = strchr(texts[i], '=');
        if (!equals || equals == texts[i] || !equals[1])
            return usage_error(cli, "%s takes %s", name, form);
        const char *key = arena_text(&cli->pool, texts[i], (size_t)(equals - texts[i]));
        if (!key)
            return error_memory(&cli->error);
        if (!set(job->scenario, key, equals + 1, &cli->error)) {
            cli->is_usage_error = cli->error.code != MG_ERROR_MEMORY;
            return error_context(&cli->error, "%s", name);
        }
    }
    return texts != NULL;
}

/* A run may be long, so a session that is in the way is found before it. */
static bool check_session_is_new(invocation *cli) {
    const char *folder = option_text(cli, "--save-session");
    mg_state *earlier =
        folder && folder_exists(folder)
            ? mg_state_open_session(folder, &(mg_node_options){.offline = true}, NULL)
            : NULL;
    mg_state_close(earlier);
    return !earlier ||
           error_set(&cli->error, MG_ERROR_ARGUMENT,
                     "%s holds a session already; remove it, or name another folder", folder);
}

static bool open_other_batches(scenario_job *job) {
    invocation *cli = job->cli;
    for (size_t design = 1; design < job->design_count; design++) {
        other_batch *batch = &job->others[design];
        batch->job = job;
        if (!(batch->folder =
                  arena_format(&cli->pool, "%s/compare-%zu", output_folder(cli), design)))
            return error_memory(&cli->error);
        mg_collector_options options = {.size = sizeof options,
                                        .folder = batch->folder,
                                        .user = batch,
                                        .annotate = annotate_other};
        if (!(batch->collector = mg_collector_open(&options, &cli->error)))
            return false;
    }
    return true;
}

static bool prepare(scenario_job *job) {
    invocation *cli = job->cli;
    size_t count;
    if (!(job->scenario = mg_scenario_read(cli->operands[0], &cli->error)) ||
        !read_pairs(job, "--size", "NAME=N,N...", mg_scenario_set_sizes, &count) ||
        !read_pairs(job, "--compare", "PACKAGE=DIR", mg_scenario_compare, &count) ||
        !check_session_is_new(cli) || !config_of(cli) || !chain_options_of(cli, &job->chain) ||
        !workspace_open_state(cli, &job->work))
        return false;
    workspace_let_others_in(&job->work);
    job->names = config_names(cli);
    job->design_count = 1 + count;
    job->own = (collection){.annotate = annotate_own, .user = job};
    return collection_open(cli, &job->own) && open_other_batches(job);
}

/* --- After it --- */

static json_t *with_other_files(scenario_job *job, size_t design, json_t *out) {
    invocation *cli = job->cli;
    const other_batch *batch = &job->others[design];
    mg_gaslog *log = mg_collector_result(batch->collector, &cli->error);
    bool ok = log && mg_render_batch_files(log, batch->folder, NULL, &cli->error);
    mg_gaslog_free(log);
    const char *path = arena_format(&cli->pool, "%s/batch.gaslog", batch->folder);
    json_t *described = json_array_get(json_object_get(out, "compare"), design - 1);
    if (ok && (!path || json_object_set_new(described, "gaslog", json_text(path)) != 0))
        ok = error_memory(&cli->error);
    if (!ok)
        json_decref(out);
    return ok ? out : NULL;
}

static bool write_picture(invocation *cli, json_t *files) {
    const char *path = arena_format(&cli->pool, "%s/growth.svg", output_folder(cli));
    if (!path || json_object_set_new(files, "growth_svg", json_text(path)) != 0)
        return error_memory(&cli->error);
    mg_gaslog *log =
        mg_gaslog_read(json_string_value(json_object_get(files, "gaslog")), &cli->error);
    bool ok = log && mg_render_growth(log, NULL, &(mg_output){.path = path}, &cli->error);
    mg_gaslog_free(log);
    return ok;
}

/* The members of a batch's result, with the findings. */
static json_t *describe(scenario_job *job, gate_input *gate) {
    invocation *cli = job->cli;
    const mg_growth *growth = mg_study_growth(job->study);
    json_t *found = json_parse(text_bytes(growth->json), &cli->error);
    json_t *out = found && growth_gate_check(cli, growth, job->own.baseline, gate)
                      ? collection_finish(&job->own, *gate)
                      : NULL;
    json_object_del(found, "version");
    bool ok = out && (json_object_update(out, found) == 0 || error_memory(&cli->error)) &&
              (growth->step_count == 0 || write_picture(cli, json_object_get(out, "gas_report")));
    json_decref(found);
    if (!ok)
        json_decref(out);
    return ok ? out : NULL;
}

static bool finish(scenario_job *job) {
    invocation *cli = job->cli;
    const char *session = option_text(cli, "--save-session");
    bool is_complete = mg_study_growth(job->study)->is_complete;
    gate_input gate = {.suite = "scenario",
                       .incomplete = is_complete ? NULL : "the scenario was interrupted",
                       .is_filtered = !is_complete};
    job->own.state = mg_study_state(job->study);
    if (session && !mg_session_create(session, mg_study_state(job->study), &cli->error))
        return false;
    json_t *out = describe(job, &gate);
    for (size_t design = 1; out && design < job->design_count; design++)
        out = with_other_files(job, design, out);
    if (!out)
        return false;
    if (is_complete && json_array_size(json_object_get(out, "measures")) == 0)
        print_note(cli, "No step was measured. To profile one, give it `measure: LABEL`.");
    cli->failed |=
        option_given(cli, "--strict") && json_array_size(json_object_get(out, "failed_steps")) > 0;
    if (session)
        out = json_with(out, "session", json_text(session));
    return print_result(cli, growth_gate_report(cli, &gate, out));
}

static bool run(invocation *cli) {
    scenario_job job = {.cli = cli};
    bool ok = prepare(&job);
    if (ok) {
        uint64_t budget = option_number(cli, "--budget", 0);
        mg_scenario_options options = {.size = sizeof options,
                                       .state = job.work.state,
                                       .chain = &job.chain,
                                       .names = &job.names,
                                       .budget_ms = budget * 1000,
                                       .skip_search = option_given(cli, "--budget") && budget == 0,
                                       .user = &job,
                                       .open_package = open_package,
                                       .compile = find_compiler(cli) ? compile : NULL,
                                       .measured = count_measure,
                                       .progress = show_progress};
        interrupts_catch();
        job.study = mg_scenario_run(job.scenario, &options, &cli->error);
        progress_erase(&job.bar);
        ok = job.study && finish(&job);
    }
    for (size_t design = 1; design < job.design_count; design++)
        mg_collector_close(job.others[design].collector);
    collection_close(&job.own);
    mg_study_free(job.study);
    mg_scenario_free(job.scenario);
    workspace_close(&job.work);
    if (ok)
        interrupts_obey();
    return ok;
}

const command command_scenario = {
    .name = "scenario",
    .summary = "Run a file of steps: how cost grows, and where it stops working",
    .details =
        "FILE is YAML, with accounts, sizes, and steps that publish, run, view, fund, move time "
        "and "
        "repeat. Mistakes in it are found before anything runs. The steps run once for each size, "
        "and those that are measured make a batch's report. No session is changed.\n"
        "With three sizes or more, each measured step gets its class of growth, the lines and "
        "slots that grow, and the size from which it fails. That is predicted, and then found by "
        "running. Ctrl-C keeps the sizes that finished.",
    .operands = "FILE",
    .options = OPTIONS(
        {"--size", "NAME=N,N...", "Other values for one of the file's sizes",
         .traits = OPTION_REPEATS},
        {"--compare", "PACKAGE=DIR", "Also run it with this build in the place of that package",
         .traits = OPTION_REPEATS},
        {"--budget", "SECONDS", "For finding exact breaking points and crossings (60); 0 estimates",
         .traits = OPTION_NUMBER, .max = MAX_BUDGET_SECONDS},
        {"--save-session", "DIR", "Keep the state after the largest size as a new session"},
        {"--output-dir", "DIR", "Where batch.gaslog, batch.html and growth.svg go (gas-profiling)"},
        {"--rows", "FILE",
         "A row for each measured run, as CSV if it ends in .csv (batch.rows.jsonl there)"},
        {"--strict", NULL, "Also exit with 1 if a step passes a limit at one of the sizes"},
        {"--profile-gas", .traits = OPTION_IGNORED}),
    .groups = GROUPS(&gate_options, &growth_gate_options, &naming_options, &state_options,
                     &node_options, &what_if_options, &compiler_options),
    .examples = EXAMPLES("scenario market.yaml --save-session chain",
                         "scenario market.yaml --size n=10,100,1000 --compare market=../market_v2",
                         "scenario market.yaml --baseline gas.baseline --fail-below 10000"),
    .run = run,
};
