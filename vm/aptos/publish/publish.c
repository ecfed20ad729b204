/* Publishing, step by step in the chain's order: a failure keeps the gas charged up to it. It
 * mirrors AptosVM::resolve_pending_code_publish_and_finish_user_session. */
#include "vm/aptos/publish/publish.h"

#include "base/hex.h"
#include "vm/aptos/publish/admission.h"
#include "vm/aptos/publish/bundle.h"
#include "vm/aptos/transaction/payload.h"

enum {
    STRICT_INIT_GAS_VERSION = 35,
    FIXED_FUNCTION_TYPES_GAS_VERSION = 38,
};

const ap_bundled *ap_find_bundled(const ap_bundle *bundle, mv_module_id id) {
    for (size_t i = 0; i < bundle->count; i++)
        if (mv_module_id_equal(bundle->items[i].module->id, id))
            return &bundle->items[i];
    return NULL;
}

static void read_modules(ap_bundle *bundle) {
    ap_context *context = bundle->context;
    mv_vm *vm = context->vm;
    size_t count = bundle->request->module_count;
    bundle->items = mv_allocated(vm, arena_new(context->pool, ap_bundled, count));
    while (bundle->count < count) {
        mv_rejection rejection;
        mv_module *module = mv_read_module(bundle->request->modules[bundle->count], &rejection);
        if (!module && !rejection.status)
            mv_refuse_error(vm, &rejection.error);
        if (!module)
            mv_fail_with(vm, MG_STATUS_CODE_DESERIALIZATION_ERROR, "module %zu of the package: %s",
                         bundle->count + 1, rejection.error.message);
        ap_bundled *item = &bundle->items[bundle->count++];
        item->module = module;
        ap_check_version(context, module);
        item->binary = mv_binary_named(vm, module->id.address, module->id.name);
        item->metadata = ap_metadata_to_publish(context, module);
        if (!item->binary->is_free)
            item->old = mv_binary_find(vm, item->binary);
    }
}

/* The chain does not pay for the framework's old modules, and so reads them only to compare. */
static void read_old_modules(const ap_bundle *bundle) {
    for (ap_bundled *item = bundle->items; item < bundle->items + bundle->count; item++) {
        item->old = mv_binary_find(bundle->context->vm, item->binary);
        if (item->old)
            item->old_metadata = ap_metadata_to_publish(bundle->context, item->old);
    }
}

/* --- Charges --- */

static void pay_for_bundle(const ap_bundle *bundle) {
    mv_vm *vm = bundle->context->vm;
    for (size_t i = 0; i < bundle->count; i++) {
        const ap_bundled *item = &bundle->items[i];
        if (mv_binary_mark(vm, item->binary) && item->old)
            mv_charge_dependency(vm, &item->binary->address, item->binary->name,
                                 item->old->bytes.size);
    }
    for (size_t i = 0; i < bundle->count; i++) {
        const ap_bundled *item = &bundle->items[i];
        if (!item->binary->is_free)
            mv_charge_dependency(vm, &item->binary->address, item->binary->name,
                                 item->module->bytes.size);
    }
}

/* Under eager loading, imports and friends are paid for with all that they reach. */
static void pay_for_closure(const ap_bundle *bundle) {
    ap_context *context = bundle->context;
    size_t room = 0;
    for (size_t i = 0; i < bundle->count; i++)
        room +=
            bundle->items[i].module->module_handle_count + bundle->items[i].module->friend_count;
    mv_binary **binaries = (mv_binary **)mv_allocated(
        context->vm, arena_array(context->pool, room, sizeof(mv_binary *)));
    size_t count = 0;
    for (size_t i = 0; i < bundle->count; i++) {
        const mv_module *module = bundle->items[i].module;
        uint32_t imports = module->module_handle_count;
        for (uint32_t j = 0; j < imports + module->friend_count; j++) {
            mv_module_id id =
                j < imports ? module->module_handles[j] : module->friends[j - imports];
            if (!ap_find_bundled(bundle, id))
                binaries[count++] = mv_binary_named(context->vm, id.address, id.name);
        }
    }
    mv_visit_closure(context->vm, binaries, count);
}

static void pay_for_imports(const ap_bundle *bundle) {
    mv_vm *vm = bundle->context->vm;
    for (size_t i = 0; i < bundle->count; i++) {
        const mv_module *module = bundle->items[i].module;
        for (uint32_t j = 0; j < module->module_handle_count; j++) {
            mv_module_id id = module->module_handles[j];
            if (!ap_find_bundled(bundle, id))
                mv_visit(vm, mv_binary_named(vm, id.address, id.name));
        }
    }
    for (size_t i = 0; i < bundle->count; i++) {
        const mv_module *module = bundle->items[i].module;
        for (uint32_t j = 0; j < module->friend_count; j++)
            if (!ap_find_bundled(bundle, module->friends[j]))
                mv_fail_with(vm, MG_STATUS_FRIEND_NOT_FOUND_IN_MODULE_BUNDLE,
                             "%s declares the friend %s, which is not in the package",
                             module->id.name, module->friends[j].name);
    }
}

/* --- The request --- */

static void check_natives(mv_vm *vm, const ap_bundled *item) {
    for (size_t i = 0; i < item->module->function_count; i++) {
        const mv_function_def *function = &item->module->functions[i];
        if (function->is_native &&
            (function->is_entry || !mg_address_is_special(&item->binary->address)))
            mv_fail_with(vm, MG_STATUS_USER_DEFINED_NATIVE_NOT_ALLOWED,
                         "%s::%s is a native function", item->binary->name, function->name);
    }
}

static bool is_expected(const ap_publish_request *request, const char *name) {
    for (size_t i = 0; i < request->expected_module_count; i++)
        if (strcmp(request->expected_modules[i], name) == 0)
            return true;
    return false;
}

/* Whether one of the first `count` modules has the name, at any address. */
static bool has_name(const ap_bundle *bundle, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(bundle->items[i].module->id.name, name) == 0)
            return true;
    return false;
}

static bool is_allowed(const ap_publish_request *request, mv_module_id id) {
    for (size_t i = 0; i < request->allowed_count; i++) {
        const ap_allowed_dependency *allowed = &request->allowed[i];
        if (address_equal(&allowed->address, id.address) &&
            (allowed->module[0] == '\0' || strcmp(allowed->module, id.name) == 0))
            return true;
    }
    return !request->restricts_dependencies ||
           (address_equal(&request->destination, id.address) && is_expected(request, id.name));
}

static void check_registered(const ap_bundle *bundle, size_t index) {
    mv_vm *vm = bundle->context->vm;
    const mv_module *module = bundle->items[index].module;
    if (!is_expected(bundle->request, module->id.name) || has_name(bundle, index, module->id.name))
        mv_fail_with(vm, MG_STATUS_CONSTRAINT_NOT_SATISFIED,
                     "the package's metadata does not list the module %s, or it comes twice",
                     module->id.name);
    for (uint32_t i = 0; i < module->module_handle_count; i++) {
        mv_module_id id = module->module_handles[i];
        char address[MG_ADDRESS_TEXT_SIZE];
        if (i != module->self && !is_allowed(bundle->request, id))
            mv_fail_with(vm, MG_STATUS_CONSTRAINT_NOT_SATISFIED,
                         "%s imports %s::%s, which is in neither this package nor one that its "
                         "metadata lists",
                         module->id.name, mg_address_format(id.address, address), id.name);
    }
}

/* As AptosVM::validate_publish_request. */
static void check_request(const ap_bundle *bundle) {
    ap_context *context = bundle->context;
    mv_rejection rejection;
    for (size_t i = 0; i < bundle->count && context->rules->module_complexity_check; i++)
        if (!mv_check_complexity(bundle->items[i].module, &rejection))
            ap_reject(context->vm, bundle->items[i].module, &rejection);
    for (size_t i = 0; i < bundle->count; i++)
        ap_check_stability(context, bundle->items[i].module);
    for (size_t i = 0; i < bundle->count && context->rules->rejects_user_natives; i++)
        check_natives(context->vm, &bundle->items[i]);
    read_old_modules(bundle);
    for (size_t i = 0; i < bundle->count; i++) {
        check_registered(bundle, i);
        ap_check_metadata(context, &bundle->items[i]);
    }
    ap_check_groups(bundle);
    for (size_t i = 0; i < bundle->count; i++)
        ap_check_events(context->vm, &bundle->items[i], context->pool);
    for (size_t i = 0; i < bundle->request->expected_module_count; i++)
        if (!has_name(bundle, bundle->count, bundle->request->expected_modules[i]))
            mv_fail_with(context->vm, MG_STATUS_CONSTRAINT_NOT_SATISFIED,
                         "the package's metadata lists the module %.300s, whose code is missing",
                         bundle->request->expected_modules[i]);
}

/* --- The code --- */

static void check_place(const ap_bundle *bundle, const ap_bundled *item) {
    const ap_rules *rules = bundle->context->rules;
    mv_vm *vm = bundle->context->vm;
    char own[MG_ADDRESS_TEXT_SIZE];
    char destination[MG_ADDRESS_TEXT_SIZE];
    if (!address_equal(&item->binary->address, &bundle->request->destination))
        mv_fail_with(vm, MG_STATUS_MODULE_ADDRESS_DOES_NOT_MATCH_SENDER,
                     "%s was compiled for %s, but is being published at %s", item->binary->name,
                     mg_address_format(&item->binary->address, own),
                     mg_address_format(&bundle->request->destination, destination));
    mv_upgrade_rules upgrade = {
        .check_layout = true,
        .check_friends = !ap_feature_on(rules, AP_FEATURE_TREAT_FRIEND_AS_PRIVATE),
        .treat_entry_as_public = rules->entry_compatibility,
        .legacy_function_types = rules->gas_version < FIXED_FUNCTION_TYPES_GAS_VERSION,
    };
    mv_rejection rejection;
    if (item->old && !mv_check_compatible(item->old, item->module, upgrade, &rejection))
        ap_reject(vm, item->module, &rejection);
}

/* The VM now serves the new modules. */
static void check_links(ap_context *context, const mv_module *module) {
    mv_vm *vm = context->vm;
    ap_check_links(vm, module);
    if (!context->rules->lazy_loading)
        ap_check_acyclic(vm, module);
    for (uint32_t i = 0; i < module->friend_count; i++)
        mv_binary_load(vm,
                       mv_binary_named(vm, module->friends[i].address, module->friends[i].name));
}

/* `fits` says that nothing but the number of its signers is wrong. */
static mg_status bad_init_status(const ap_rules *rules, bool fits) {
    if (rules->gas_version >= STRICT_INIT_GAS_VERSION)
        return MG_STATUS_INVALID_INIT_MODULE;
    if (fits)
        return MG_STATUS_NUMBER_OF_ARGUMENTS_MISMATCH;
    return rules->has_second_loader ? MG_STATUS_VERIFICATION_ERROR
                                    : MG_STATUS_CONSTRAINT_NOT_SATISFIED;
}

static void initialize(ap_context *context, const ap_bundled *item) {
    mv_vm *vm = context->vm;
    const mv_module *module = item->module;
    uint16_t index = mv_find_function(module, "init_module");
    if (item->old || index == MV_NONE)
        return;
    const mv_function_handle *handle = &module->function_handles[module->functions[index].handle];
    if (context->rules->gas_version < STRICT_INIT_GAS_VERSION && handle->type_parameter_count > 0)
        return;
    const mv_signature *parameters = &module->signatures[handle->parameters];
    bool is_valid = module->functions[index].visibility == MV_PRIVATE &&
                    module->signatures[handle->results].count == 0 &&
                    handle->type_parameter_count == 0;
    for (size_t i = 0; i < parameters->count; i++) {
        const mv_token *token = &parameters->tokens[i];
        is_valid &= (token->kind == MV_REFERENCE ? token->arguments : token)->kind == MV_SIGNER;
    }
    if (!is_valid || parameters->count != 1)
        mv_fail_with(vm, bad_init_status(context->rules, is_valid),
                     "%s::init_module must be private, take one signer and return nothing",
                     module->id.name);
    mv_function *function = mv_function_named(vm, item->binary, "init_module", NULL, 0);
    void *block = mv_stage_memory(vm, function->parameters.size);
    ap_place_signer(vm, &function->parameters, block, 0,
                    &(mv_signer){.address = item->binary->address});
    mv_run(vm, function, block);
}

/* As AptosVM::resolve_pending_code_publish_and_finish_user_session. */
static void publish_bundle(mv_vm *vm, void *user) {
    (void)vm;
    ap_bundle *bundle = user;
    ap_context *context = bundle->context;
    read_modules(bundle);
    if (context->rules->charge_dependencies) {
        pay_for_bundle(bundle);
        (context->rules->lazy_loading ? pay_for_imports : pay_for_closure)(bundle);
    }
    check_request(bundle);
    for (size_t i = 0; i < bundle->count; i++)
        check_place(bundle, &bundle->items[i]);
    for (size_t i = 0; i < bundle->count; i++)
        ap_verify(context, bundle->items[i].module);
    for (size_t i = 0; i < bundle->count; i++) {
        const mv_binary *binary = bundle->items[i].binary;
        ap_write_module(context, &binary->address, binary->name, bundle->request->modules[i]);
    }
    for (size_t i = 0; i < bundle->count; i++)
        check_links(context, bundle->items[i].module);
    for (size_t i = 0; i < bundle->count; i++)
        initialize(context, &bundle->items[i]);
}

void ap_publish(ap_context *context) {
    ap_bundle bundle = {.context = context, .request = context->publish};
    context->publish = NULL;
    context->publish_closed = context->rules->rejects_nested_publishing;
    if (!bundle.request)
        return;
    bool ok = mv_protect(context->vm, publish_bundle, &bundle);
    for (size_t i = 0; i < bundle.count; i++)
        mv_module_free(bundle.items[i].module);
    if (!ok)
        mv_rethrow(context->vm);
}
