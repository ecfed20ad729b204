#include "cli/state/rerun.h"

#include "cli/package/compile.h"

#include <movegas/outcome.h>

const option_group rerun_options = {
    "Running it again",
    OPTIONS({"--use-local-package", "DIR",
             "Put this build in the place of the code on chain, and compare the two runs",
             .traits = OPTION_REPEATS},
            {"--save-case", "FILE",
             "Save the transaction with the state that it read, for `movegas replay FILE`"}),
};

static bool add_modules(invocation *cli, const mg_package_info *package,
                        mg_chain_options *options) {
    mg_bytes *all = arena_new(&cli->pool, mg_bytes, options->module_count + package->module_count);
    if (!all)
        return error_memory(&cli->error);
    for (size_t i = 0; i < options->module_count; i++)
        all[i] = options->modules[i];
    options->modules = all;
    for (size_t i = 0; i < package->module_count; i++) {
        mg_bytes bytecode = package->modules[i].bytecode;
        bytecode.data = arena_copy(&cli->pool, bytecode.data, bytecode.size);
        if (!bytecode.data)
            return error_memory(&cli->error);
        all[options->module_count++] = bytecode;
    }
    return package->module_count > 0 ||
           error_set(&cli->error, MG_ERROR_ARGUMENT, "the package in %s has no modules",
                     package->build_folder);
}

bool add_local_packages(invocation *cli, mg_chain_options *options) {
    const char **folders = option_list(cli, "--use-local-package", NULL);
    bool added = folders != NULL;
    for (; added && *folders; folders++) {
        mg_package *package = compile_package(cli, *folders, NULL);
        added = package && add_modules(cli, mg_package_describe(package), options);
        mg_package_free(package);
    }
    return added;
}

bool save_case(invocation *cli, mg_case *recorded) {
    const char *path = option_text(cli, "--save-case");
    if (!path)
        return true;
    if (!mg_case_save(recorded, path, &cli->error))
        return false;
    print_note(cli, "Case saved to %s", path);
    return true;
}

json_t *take_json(invocation *cli, char *text) {
    json_t *value = NULL;
    if (text) {
        /* Our own JSON needs none of the care and limits that users' gets. */
        value = json_loads(text, JSON_ALLOW_NUL, NULL);
        if (!value)
            (void)error_memory(&cli->error);
    }
    mg_free(text);
    return value;
}

json_t *with_member(invocation *cli, json_t *out, const char *name, json_t *value) {
    bool has_value = value != NULL;
    out = json_with(out, name, value);
    if (has_value && !out)
        (void)error_memory(&cli->error);
    return out;
}

json_t *with_differences(invocation *cli, json_t *out, const mg_comparison *comparison) {
    for (size_t i = 0; i < comparison->difference_count; i++)
        print_note(cli, "  %s", comparison->differences[i]);
    json_t *verdicts = take_json(cli, mg_comparison_json(comparison, &cli->error));
    if (json_object_update(out, verdicts) != 0) {
        json_decref(out);
        out = NULL;
    }
    json_decref(verdicts);
    return out;
}

static bool print_what_if(invocation *cli, const mg_what_if *what_if) {
    char *text = mg_what_if_text(what_if, &cli->error);
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\n"));)
        print_note(cli, "%s", line);
    bool printed = text != NULL;
    mg_free(text);
    return printed;
}

json_t *with_what_if(invocation *cli, json_t *out, const mg_transaction *transaction,
                     const mg_result *before, const mg_result *after, mg_state *state,
                     const mg_chain_options *changed) {
    mg_what_if *what_if =
        mg_what_if_compare(transaction, before, after, state, changed, &cli->error);
    json_t *both = NULL;
    if (what_if && print_what_if(cli, what_if))
        both = take_json(cli, mg_what_if_json(what_if, &cli->error));
    if (both && option_given(cli, "--use-local-package") && mg_what_if_effects(what_if)->equal &&
        before->execution == after->execution && before->io == after->io)
        print_note(cli, "Not one unit differs. If the new build should have run, check that it has "
                        "the address of the code on chain: --named-addresses gives it another.");
    mg_what_if_free(what_if);
    return with_member(cli, out, "before_and_after", both);
}
