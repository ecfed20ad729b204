/* Finding the function or script that a payload names, and paying for what it loads. */
#include "vm/aptos/transaction/payload.h"

#include "vm/aptos/publish/admission.h"
#include "vm/aptos/publish/metadata.h"
#include "vm/aptos/transaction/signature.h"

static const mv_type *const *load_type_arguments(ap_context *context, const mg_transaction *t,
                                                 bool pays_up_front) {
    mv_vm *vm = context->vm;
    size_t count = t->type_argument_count;
    const mv_type **types = (const mv_type **)mv_stage_memory(vm, count * sizeof(const mv_type *));
    for (size_t i = 0; i < count; i++) {
        bcs_reader in = bcs_open(t->type_arguments[i]);
        types[i] = mv_type_from_tag(vm, &in, true);
    }
    if (pays_up_front && context->rules->charge_type_tag_dependencies)
        mv_visit_closure_of_types(vm, types, count);
    return types;
}

static mv_function *instantiate(mv_vm *vm, mv_binary *binary, uint16_t definition,
                                const mv_type *const *types, size_t count) {
    const mv_function_def *function = &binary->module->functions[definition];
    unsigned wanted = binary->module->function_handles[function->handle].type_parameter_count;
    if (wanted != count)
        mv_fail_with(vm, MG_STATUS_NUMBER_OF_TYPE_ARGUMENTS_MISMATCH,
                     "%s::%s takes %u type argument%s, but %zu %s given", binary->module->id.name,
                     function->name, wanted, wanted == 1 ? "" : "s", count,
                     count == 1 ? "was" : "were");
    return mv_function_at(vm, binary, definition, types, count);
}

static bool is_entry_function(const void *user, const mv_function_def *function) {
    (void)user;
    return function->is_entry;
}

static bool is_view_function(const void *metadata, const mv_function_def *function) {
    return ap_is_view(metadata, function->name);
}

/* The message lists what the caller could have meant. */
static NORETURN void fail_unknown_function(mv_vm *vm, mv_binary *binary, const char *name,
                                           bool is_view) {
    mg_error error;
    ap_no_such_function(binary->module, name, is_view ? "view" : "entry",
                        is_view ? is_view_function : is_entry_function, ap_metadata_of(vm, binary),
                        &error);
    mv_fail_with(vm, MG_STATUS_FUNCTION_RESOLUTION_FAILURE, "%s", error.message);
}

static mv_function *load_named(ap_context *context, const mg_transaction *t, bool is_entry) {
    mv_vm *vm = context->vm;
    if (t->kind != MG_PAYLOAD_ENTRY_FUNCTION)
        mv_refuse(vm, MG_ERROR_ARGUMENT, "the transaction names no function");
    mv_binary *binary = mv_binary_named(vm, &t->module_address, t->module);
    char address[MG_ADDRESS_TEXT_SIZE];
    if (!mv_binary_find(vm, binary))
        mv_fail_with(vm, MG_STATUS_LINKER_ERROR, "there is no module %s::%.100s in this state",
                     mg_address_format(&binary->address, address), binary->name);
    bool pays_up_front = is_entry && !context->rules->lazy_loading;
    if (pays_up_front && context->rules->charge_dependencies)
        mv_visit_closure(vm, &binary, 1);
    mv_visit(vm, binary);
    const mv_type *const *types = pays_up_front ? load_type_arguments(context, t, true) : NULL;
    uint16_t definition = mv_find_function(binary->module, t->function);
    if (definition == MV_NONE)
        fail_unknown_function(vm, binary, t->function, !is_entry);
    if (!pays_up_front)
        types = load_type_arguments(context, t, false);
    return instantiate(vm, binary, definition, types, t->type_argument_count);
}

mv_function *ap_load_function(ap_context *context, const mg_transaction *call) {
    return load_named(context, call, false);
}

static mv_function *load_entry_function(ap_context *context, const mg_transaction *t) {
    mv_function *function = load_named(context, t, true);
    const mv_function_def *definition = &function->module->functions[function->info.definition];
    if (definition->is_native)
        mv_fail_with(context->vm, MG_STATUS_USER_DEFINED_NATIVE_NOT_ALLOWED,
                     "%s::%s is a native function, which a transaction cannot call", t->module,
                     t->function);
    if (definition->visibility != MV_PUBLIC &&
        ap_find_attribute(&ap_metadata_of(context->vm, function->binary)->functions, t->function,
                          AP_ATTRIBUTE_RANDOMNESS))
        context->unbiasable = true;
    return function;
}

static void check_serialized_arguments(ap_context *context, const mg_transaction *t) {
    if (ap_feature_on(context->rules, AP_FEATURE_SERIALIZED_SCRIPT_ARGS))
        return;
    for (size_t i = 0; i < t->argument_count; i++)
        if (ap_is_serialized_script_argument(&t->arguments[i]))
            mv_fail_with(context->vm, MG_STATUS_FEATURE_UNDER_GATING,
                         "argument %zu: on this chain a script takes only numbers, booleans, "
                         "addresses and byte strings",
                         i + 1);
}

static void pay_for_imports(ap_context *context, mv_binary *script) {
    mv_vm *vm = context->vm;
    uint32_t count = script->module->module_handle_count;
    mv_binary **imports = (mv_binary **)mv_stage_memory(vm, count * sizeof(mv_binary *));
    for (uint32_t i = 0; i < count; i++) {
        imports[i] = mv_binary_import(vm, script, i);
        mv_visit(vm, imports[i]);
    }
    if (!context->rules->lazy_loading && context->rules->charge_dependencies)
        mv_visit_closure(vm, imports, count);
}

static mv_function *load_script(ap_context *context, const mg_transaction *t) {
    mv_vm *vm = context->vm;
    check_serialized_arguments(context, t);
    mv_binary *binary = mv_binary_of_script(vm, t->script);
    const mv_module *script = binary->module;
    ap_check_version(context, script);
    ap_verify(context, script);
    pay_for_imports(context, binary);
    ap_check_links(vm, script);
    const mv_type *const *types = load_type_arguments(context, t, !context->rules->lazy_loading);
    mv_function *function = instantiate(vm, binary, 0, types, t->type_argument_count);
    ap_check_stability(context, script);
    for (size_t i = 0; i < script->function_handle_count; i++)
        if (ap_is_event_emit(script, i))
            mv_fail_with(vm, MG_STATUS_INVALID_OPERATION_IN_SCRIPT, "a script cannot emit events");
    return function;
}

mv_function *ap_load_payload(ap_context *context, const mg_transaction *transaction) {
    return transaction->kind == MG_PAYLOAD_SCRIPT ? load_script(context, transaction)
                                                  : load_entry_function(context, transaction);
}
