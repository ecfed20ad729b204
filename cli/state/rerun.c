#include "cli/state/rerun.h"

#include "cli/package/compile.h"

#include <inttypes.h>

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

json_t *with_differences(invocation *cli, json_t *out, const mg_comparison *comparison) {
    for (size_t i = 0; i < comparison->difference_count; i++)
        print_note(cli, "  %s", comparison->differences[i]);
    out = json_with(out, "gas_equal", json_boolean(comparison->gas_equal));
    out = json_with(out, "status_equal", json_boolean(comparison->status_equal));
    out = json_with(out, "events_equal", json_boolean(comparison->events_equal));
    out = json_with(out, "writes_equal", json_boolean(comparison->writes_equal));
    return json_with(out, "differences",
                     json_texts(comparison->differences, comparison->difference_count));
}

static json_t *cost_of(const mg_result *result) {
    const mg_fee_statement *fee = &result->fee_statement;
    json_t *out = json_with(json_object(), "gas_used", json_amount(result->gas_used));
    out = json_with(out, "execution", json_amount(result->execution));
    out = json_with(out, "io", json_amount(result->io));
    out = json_with(out, "storage_fee_octas", json_amount(fee->storage_fee_octas));
    out = json_with(out, "storage_fee_refund_octas", json_amount(fee->storage_fee_refund_octas));
    return json_with(out, "vm_status", json_text(result->vm_status));
}

json_t *with_before_and_after(invocation *cli, json_t *out, const mg_transaction *transaction,
                              const mg_result *before, const mg_result *after) {
    mg_comparison *effects = mg_compare_effects(transaction, before, after, &cli->error);
    if (!effects) {
        json_decref(out);
        return NULL;
    }
    print_note(cli,
               "Gas before: %" PRIu64 ", after: %" PRIu64 " (execution and IO: %" PRIu64
               " and %" PRIu64 " internal units). The effects %s",
               before->gas_used, after->gas_used, before->execution + before->io,
               after->execution + after->io, effects->equal ? "are the same." : "differ:");
    if (option_given(cli, "--use-local-package") && effects->equal &&
        before->execution == after->execution && before->io == after->io)
        print_note(cli, "Not one unit differs. If the new build should have run, check that it has "
                        "the address of the code on chain: --named-addresses gives it another.");
    json_t *both = json_with(json_object(), "before", cost_of(before));
    both = json_with(both, "after", cost_of(after));
    both = json_with(both, "same_effects", json_boolean(effects->equal));
    out = json_with(out, "before_and_after", with_differences(cli, both, effects));
    mg_comparison_free(effects);
    if (!out)
        (void)error_memory(&cli->error);
    return out;
}
