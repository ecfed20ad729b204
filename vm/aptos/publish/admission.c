#include "vm/aptos/publish/admission.h"

#include "base/hex.h"
#include "vm/aptos/publish/metadata.h"

void ap_reject(mv_vm *vm, const mv_module *module, const mv_rejection *rejection) {
    if (!rejection->status)
        mv_refuse_error(vm, &rejection->error);
    mv_fail_with(vm, rejection->status, "%s: %s", module->id.name, rejection->error.message);
}

void ap_check_version(ap_context *context, const mv_module *module) {
    if (module->version > context->rules->max_bytecode_version)
        mv_fail_with(context->vm, MG_STATUS_CODE_DESERIALIZATION_ERROR,
                     "%s has bytecode version %u, but this chain reads up to %u: compile it with "
                     "--bytecode-version %u, or run it on a newer state",
                     module->id.name, module->version, context->rules->max_bytecode_version,
                     context->rules->max_bytecode_version);
}

mv_verify_config ap_verifier_config(const ap_rules *rules) {
    enum {
        TYPE_NODES_BEFORE_FUNCTION_VALUES = 256
    };
    mv_verify_config config = *mv_production_config();
    config.max_version = rules->max_bytecode_version;
    config.enums = ap_feature_on(rules, AP_FEATURE_ENUMS);
    config.access_specifiers = ap_feature_on(rules, AP_FEATURE_ACCESS_CONTROL);
    config.function_values = rules->function_values;
    if (!rules->function_values) {
        config.max_type_nodes = TYPE_NODES_BEFORE_FUNCTION_VALUES;
        config.max_results = config.max_type_depth = 0;
    }
    return config;
}

void ap_verify(ap_context *context, const mv_module *module) {
    mv_verify_config config = ap_verifier_config(context->rules);
    mv_rejection rejection;
    if (!mv_verify_module(module, &config, &rejection))
        ap_reject(context->vm, module, &rejection);
}

/* The verifier holds memory while it resolves, so a throw is caught and passed on after it. */
typedef struct lookup {
    mv_vm *vm;
    mv_module_id id;
    const mv_module *found;
    bool threw;
} lookup;

static void look_up(mv_vm *vm, void *user) {
    lookup *wanted = user;
    wanted->found = mv_binary_find(vm, mv_binary_named(vm, wanted->id.address, wanted->id.name));
}

static bool resolve(void *user, mv_module_id id, const mv_module **module,
                    mv_rejection *rejection) {
    lookup *wanted = user;
    wanted->id = id;
    wanted->threw = !mv_protect(wanted->vm, look_up, wanted);
    *module = wanted->found;
    return !wanted->threw || mv_give_up(rejection, MG_ERROR_INTERNAL, "a module was not read");
}

static void check_with(mv_vm *vm, const mv_module *module,
                       bool check(const mv_module *, mv_resolver *, void *, mv_rejection *)) {
    lookup wanted = {.vm = vm};
    mv_rejection rejection;
    if (check(module, resolve, &wanted, &rejection))
        return;
    if (wanted.threw)
        mv_rethrow(vm);
    ap_reject(vm, module, &rejection);
}

void ap_check_links(mv_vm *vm, const mv_module *module) {
    check_with(vm, module, mv_verify_links);
}

void ap_check_acyclic(mv_vm *vm, const mv_module *module) {
    check_with(vm, module, mv_verify_acyclic);
}

void ap_check_stability(ap_context *context, const mv_module *module) {
    bool is_unstable;
    ap_read_stability(module, &is_unstable);
    if (is_unstable && (module->is_script ? context->rules->rejects_unstable_scripts
                                          : context->rules->rejects_unstable_modules))
        mv_fail_with(
            context->vm, MG_STATUS_UNSTABLE_BYTECODE_REJECTED,
            "%s comes from an unstable compiler or language version, which mainnet refuses",
            module->id.name);
}

bool ap_is_event_emit(const mv_module *module, size_t function_handle) {
    static const mg_address framework = ADDRESS_OF(1);
    const mv_function_handle *handle = &module->function_handles[function_handle];
    return handle->module != MV_NONE && strcmp(handle->name, "emit") == 0 &&
           mv_module_id_equal(module->module_handles[handle->module],
                              (mv_module_id){&framework, "event"});
}
