#include "cli/transact/annotate.h"

#include "base/hex.h"
#include "cli/report/display.h"
#include "cli/transact/config.h"

#include <movegas/framework.h>
#include <movegas/sources.h>

/* --- Sources --- */

static bool add_named_folders(invocation *cli, mg_sources *sources, const char *name) {
    const char **folders = option_list(cli, name, NULL);
    if (!folders)
        return false;
    for (; *folders; folders++) {
        if (!mg_sources_add_folder(sources, *folders, &cli->error))
            return error_context(&cli->error, "%s", name);
    }
    return true;
}

bool check_source_folders(invocation *cli) {
    mg_sources *sources = mg_sources_new(&cli->error);
    bool ok = sources && add_named_folders(cli, sources, "--package-dir");
    mg_sources_free(sources);
    return ok;
}

/* Nobody asked for these, so one that was never built is no error. */
static void add_nearby_folders(invocation *cli, mg_sources *sources) {
    const char *const places[] = {option_text(cli, "--compiled-script-path"),
                                  option_text(cli, "--script-path"), "."};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = places[i] ? find_upwards(cli, places[i], "Move.toml") : NULL;
        if (folder)
            mg_sources_add_folder(sources, folder, NULL);
    }
}

/* A build that was at hand and did not fit would otherwise show only as lines that are missing. */
static void warn_of_unfit_builds(invocation *cli, const mg_sources *sources, const mg_gaslog *log) {
    for (size_t i = 0; i < log->module_count; i++) {
        const mg_log_module *module = &log->modules[i];
        const char *name = strrchr(module->name, ':');
        if (!mg_is_framework_name(module->name) &&
            mg_sources_verdict(sources, i) == MG_SOURCE_BUILD_DIFFERS)
            print_note(cli, "Warning: no source lines for %s: %s%s", name ? name + 1 : module->name,
                       module->no_source,
                       module->file[0] ? "; functions that fit have theirs" : "");
    }
}

static bool apply_sources(invocation *cli, mg_gaslog *log, mg_state *state, bool looks_below) {
    mg_chain *chain = state ? mg_chain_open(state, NULL, NULL) : NULL;
    mg_sources *sources = mg_sources_new(&cli->error);
    bool ok = sources && add_named_folders(cli, sources, "--use-local-package") &&
              add_named_folders(cli, sources, "--package-dir") &&
              (!looks_below || mg_sources_add_tree(sources, ".", NULL, &cli->error));
    if (ok) {
        add_nearby_folders(cli, sources);
        mg_sources_use_chain(sources, chain, false);
    }
    ok = ok && mg_sources_apply(sources, log, &cli->error);
    if (ok)
        warn_of_unfit_builds(cli, sources, log);
    mg_sources_free(sources);
    mg_chain_close(chain);
    return ok;
}

bool add_sources(invocation *cli, mg_gaslog *log, mg_state *state) {
    return apply_sources(cli, log, state, false);
}

bool add_sources_below(invocation *cli, mg_gaslog *log, mg_state *state) {
    return apply_sources(cli, log, state, !option_given(cli, "--package-dir"));
}

/* --- Names --- */

static bool lacks_name_in(const mg_gaslog *log, const mg_address *address) {
    char text[MG_ADDRESS_TEXT_SIZE];
    mg_address_format(address, text);
    for (size_t i = 0; i < log->label_count; i++) {
        if (strcmp(log->labels[i].address, text) == 0)
            return false;
    }
    bool found = strcmp(log->sender, text) == 0;
    for (size_t i = 0; !found && i < log->path_count; i++)
        found = strstr(log->paths[i].name, text) != NULL;
    for (size_t i = 0; !found && i < log->charge_count; i++)
        found = strcmp(log->charges[i].address, text) == 0 || strstr(log->charges[i].name, text);
    return found;
}

/* A log gets passed around, so it is told only of the profiles that took part. */
static bool label_profiles(invocation *cli, mg_gaslog *log) {
    const aptos_profile *profile = cli->config ? cli->config->profiles : NULL;
    for (; profile; profile = profile->next) {
        if (!profile->no_account && lacks_name_in(log, &profile->account) &&
            !mg_gaslog_label(log, &profile->account, profile->name, &cli->error))
            return false;
    }
    return true;
}

static bool label_as_asked(invocation *cli, mg_gaslog *log) {
    mg_render_options options;
    if (!render_options_of(cli, -1, &options))
        return false;
    for (size_t i = 0; i < options.label_count; i++) {
        const char *equals = strrchr(options.labels[i], '=');
        const char *name =
            arena_text(&cli->pool, options.labels[i], (size_t)(equals - options.labels[i]));
        mg_address address;
        if (!name)
            return error_memory(&cli->error);
        if (!mg_address_parse(equals + 1, &address, &cli->error) ||
            !mg_gaslog_label(log, &address, name, &cli->error))
            return false;
    }
    return true;
}

bool add_labels(invocation *cli, mg_gaslog *log) {
    return label_profiles(cli, log) && label_as_asked(cli, log);
}
