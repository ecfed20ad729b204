#include "cli/transact/profiling.h"

#include "cli/report/display.h"
#include "cli/transact/annotate.h"

#include <movegas/outcome.h>
#include <movegas/trace_values.h>

#include <unistd.h>

const option_group profiling_options = {
    "Profiling",
    OPTIONS(
        {"--profile-gas", NULL, "Write both flame graphs, the report and the gas log"},
        {"--trace", NULL,
         "Keep every step in the gas log, in order, with the values of calls, events and writes",
         .needs = "--profile-gas"},
        {"--output-dir", "DIR", "Where those files go (gas-profiling)"},
        {"--package-dir", "DIR",
         "A built package, for source lines and names; by default the current folder's",
         .traits = OPTION_REPEATS},
        {"--fold-unique-stack", .traits = OPTION_IGNORED, .needs = "--profile-gas"},
        {"--skip-gas-profiler-consistency-check", .traits = OPTION_IGNORED},
        {"--benchmark", NULL, "it times the Aptos VM, and movegas has a VM of its own",
         .traits = OPTION_REFUSED}),
};

const char *output_folder(const invocation *cli) {
    const char *folder = option_text(cli, "--output-dir");
    return folder ? folder : "gas-profiling";
}

static void warn_of_limits(void *user, const mg_run_totals *totals) {
    (void)user;
    char **warnings = mg_limit_warnings(totals->headroom, totals->headroom_count, NULL);
    for (size_t i = 0; warnings && warnings[i]; i++)
        (void)fprintf(stderr, "Warning: %s\n", warnings[i]);
    mg_free((void *)warnings);
}

/* Its `user` serves only to find it again. */
static const mg_hooks limit_watch = {.user = (void *)&limit_watch, .end = warn_of_limits};

bool profiling_start(invocation *cli, mg_chain *chain, mg_profiler **profiler) {
    *profiler = NULL;
    if (!mg_chain_attach(chain, &limit_watch, &cli->error))
        return false;
    if (!option_given(cli, "--profile-gas"))
        return true;
    /* A slip in these is better found before a session takes the transaction. */
    mg_render_options checked;
    if (!render_options_of(cli, -1, &checked) || !check_source_folders(cli))
        return false;
    mg_profiler_options options = {.trace = option_given(cli, "--trace")};
    *profiler = mg_profiler_new(&options, &cli->error);
    return *profiler &&
           (!options.trace || mg_profiler_record_values(*profiler, chain, &cli->error)) &&
           mg_profiler_attach(*profiler, chain, &cli->error);
}

void profiling_detach(mg_chain *chain, mg_profiler *profiler) {
    if (chain)
        mg_chain_detach(chain, limit_watch.user);
    if (profiler)
        mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
}

void profiling_stop(mg_chain *chain, mg_profiler *profiler) {
    profiling_detach(chain, profiler);
    mg_profiler_free(profiler);
}

bool profiling_annotate(invocation *cli, mg_gaslog *log, mg_state *state) {
    return add_sources(cli, log, state) && add_labels(cli, log);
}

static json_t *announce_files(invocation *cli, const mg_profile_files *files) {
    print_note(cli, "\nGas report saved to %s", files->html);
    print_note(cli, "  execution and IO  %s", files->exec_io_svg);
    print_note(cli, "  storage           %s", files->storage_svg);
    print_note(cli, "  gas log           %s", files->gaslog);
    json_t *paths = json_with(json_object(), "html", json_text(files->html));
    paths = json_with(paths, "exec_io_svg", json_text(files->exec_io_svg));
    paths = json_with(paths, "storage_svg", json_text(files->storage_svg));
    paths = json_with(paths, "gaslog", json_text(files->gaslog));
    if (!paths)
        (void)error_memory(&cli->error);
    return paths;
}

json_t *profiling_write(invocation *cli, const mg_gaslog *log, const char *folder) {
    mg_render_options for_files = {.apt_price = option_text(cli, "--apt-price")};
    mg_render_options for_terminal;
    mg_output terminal = output_to_stream(stderr);
    mg_profile_files files;
    if (!render_options_of(cli, STDERR_FILENO, &for_terminal) ||
        !mg_render_profile_files(log, folder, &for_files, &files, &cli->error))
        return NULL;
    /* The files are what was asked for: a standard error that is closed does not undo them. */
    mg_render_summary(log, &for_terminal, &terminal, NULL);
    json_t *paths = announce_files(cli, &files);
    mg_profile_files_free(&files);
    return paths;
}

json_t *profiling_save(invocation *cli, mg_gaslog *log, mg_state *state) {
    return profiling_annotate(cli, log, state) ? profiling_write(cli, log, output_folder(cli))
                                               : NULL;
}

json_t *profiling_finish(invocation *cli, mg_profiler *profiler, mg_state *state,
                         const char *remedy) {
    mg_gaslog *log = mg_profiler_take(profiler, &cli->error);
    bool ok = log && (!remedy ||
                      mg_gaslog_attach(log, MG_REMEDY_ATTACHMENT, text_bytes(remedy), &cli->error));
    json_t *paths = ok ? profiling_save(cli, log, state) : NULL;
    mg_gaslog_free(log);
    return paths;
}
