#include "vm/move/function.h"

#include "base/hex.h"
#include "vm/move/runtime.h"
#include "vm/move/type_checks.h"
#include "vm/move/verify/module_cache.h"

static mv_record record_of(mv_vm *vm, const mv_function *function, uint16_t signature_index) {
    const mv_signature *signature = &function->module->signatures[signature_index];
    return mv_make_record(
        vm, mv_instantiate_all(vm, function->binary, signature, function->type_arguments),
        signature->count, 0);
}

static void describe(mv_vm *vm, mv_function *function, uint32_t index) {
    const mv_module *module = function->module;
    const mv_function_def *definition = &module->functions[index];
    const mv_function_handle *handle = &module->function_handles[definition->handle];
    mv_rejection rejection;
    if (!mv_verify_signature_once(module, index, &vm->config.verifier, &rejection))
        mv_refuse_module(vm, function->binary, &rejection);
    if (function->type_argument_count != handle->type_parameter_count)
        mv_fail_with(vm, MG_STATUS_NUMBER_OF_TYPE_ARGUMENTS_MISMATCH,
                     "%s takes %u type arguments, not %u", definition->name,
                     handle->type_parameter_count, function->type_argument_count);
    mv_check_constraints(vm, handle->constraints, function->type_arguments,
                         function->type_argument_count);
    function->info = (mg_function){
        .address = function->binary->address,
        .module = function->binary->name,
        .name = definition->name,
        .bytecode = module->bytes,
        .definition = index,
        .instruction_count = definition->is_native ? 0 : definition->instruction_count,
        .is_native = definition->is_native,
        .is_entry = definition->is_entry,
    };
    function->parameters = record_of(vm, function, handle->parameters);
    function->results = record_of(vm, function, handle->results);
    if (!definition->is_native)
        function->local_count =
            function->parameters.count + module->signatures[definition->locals].count;
    function->is_public = definition->visibility == MV_PUBLIC;
    function->is_persistent = function->is_public || handle->attributes & MV_ATTRIBUTE_PERSISTENT;
    function->locks_modules = handle->attributes & MV_ATTRIBUTE_MODULE_LOCK;
    function->is_watched =
        vm->watcher.is_watched && vm->watcher.is_watched(vm->watcher.user, function);
    function->has_oversized_types =
        function->type_argument_count > 0 &&
        !(mv_types_fit(vm, &function->parameters) && mv_types_fit(vm, &function->results));
    function->is_called_slowly =
        function->locks_modules || function->is_watched || function->has_oversized_types;
    function->retains_arguments =
        vm->host.retains_arguments && vm->host.retains_arguments(function->binary);
}

mv_function *mv_function_at(mv_vm *vm, mv_binary *binary, uint32_t definition,
                            const mv_type *const *type_arguments, size_t count) {
    const mv_module *module = mv_binary_load(vm, binary);
    size_t size = count * sizeof(mv_type *);
    const uint64_t head[] = {(uintptr_t)binary, definition};
    unsigned hash = table_hash(head, sizeof head) + table_hash((const void *)type_arguments, size);
    hash_index *index = mv_is_framework(binary) && !mv_any_names_user_code(type_arguments, count)
                            ? &vm->framework_code.functions
                            : &vm->user_code.functions;
    for (index_entry *at = index_first(index, hash); at; at = index_next(at)) {
        mv_function *known = (mv_function *)((char *)at - offsetof(mv_function, entry));
        if (known->binary == binary && known->info.definition == definition &&
            mv_same_type_list(known->type_arguments, known->type_argument_count, type_arguments,
                              count))
            return known;
    }
    mv_function *function = mv_code_memory(vm, 1, sizeof *function);
    function->binary = binary;
    function->module = module;
    function->type_arguments =
        (const mv_type *const *)mv_code_copy(vm, (const void *)type_arguments, size);
    function->type_argument_count = (uint32_t)count;
    describe(vm, function, definition);
    if (!index_add(index, &vm->code, &function->entry, hash))
        mv_out_of_memory(vm);
    return function;
}

mv_function *mv_function_named(mv_vm *vm, mv_binary *binary, const char *name,
                               const mv_type *const *type_arguments, size_t count) {
    uint16_t definition = mv_find_function(mv_binary_load(vm, binary), name);
    char address[MG_ADDRESS_TEXT_SIZE];
    if (definition == MV_NONE)
        mv_fail_with(vm, MG_STATUS_FUNCTION_RESOLUTION_FAILURE, "there is no function %s::%s::%s",
                     mg_address_format(&binary->address, address), binary->name, name);
    return mv_function_at(vm, binary, definition, type_arguments, count);
}

const mg_function *mv_function_info(mv_vm *vm, mv_function *function) {
    mg_function *info = &function->info;
    if (info->full_name)
        return info;
    for (uint32_t i = 0; i < function->type_argument_count; i++)
        mv_type_text(vm, function->type_arguments[i]); /* first, since it uses `vm->key` too */
    buffer *out = &vm->key;
    if (function->module->is_script) {
        buffer_text(out, "<script>");
    } else {
        address_write(out, &info->address);
        buffer_format(out, "::%s::%s", info->module, info->name);
    }
    size_t name_size = out->size;
    for (uint32_t i = 0; i < function->type_argument_count; i++) {
        buffer_text(out, i ? ", " : "<");
        buffer_text(out, mv_type_text(vm, function->type_arguments[i]));
    }
    if (function->type_argument_count)
        buffer_byte(out, '>');
    buffer_byte(out, '\0');
    mg_bytes text = mv_key(vm);
    const char *kept = mv_code_copy(vm, text.data, text.size);
    info->type_arguments = kept + name_size;
    info->full_name = function->module->is_script ? "<script>" : kept;
    return info;
}

const mv_type *mv_closure_type(mv_vm *vm, const mv_function *function, uint64_t mask,
                               mv_abilities abilities) {
    const mv_record *parameters = &function->parameters;
    const mv_record *results = &function->results;
    const mv_type **signature =
        mv_stage_memory(vm, (parameters->count + results->count) * sizeof(mv_type *));
    size_t count = 0;
    for (uint32_t i = 0; i < parameters->count; i++)
        if (!mv_is_captured(mask, i))
            signature[count++] = parameters->members[i].type;
    for (uint32_t i = 0; i < results->count; i++)
        signature[count + i] = results->members[i].type;
    return mv_function_type(vm, signature, count, count + results->count, abilities);
}
