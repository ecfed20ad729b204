/* Calling natives, and what they may ask of the VM. */
#include "vm/move/native.h"

#include "vm/move/observe.h"
#include "vm/move/runtime.h"
#include "vm/move/shown.h"
#include "vm/move/type_checks.h"

static void pay(mv_call *call, uint64_t cost) {
    mv_receipt receipt = mv_take_execution(call->vm, cost);
    call->charged += receipt.taken;
    mv_settle(call->vm, receipt);
}

static void pay_owed_memory(mv_call *call) {
    uint64_t units = call->owed_memory;
    call->owed_memory = 0;
    mv_use_memory(call->vm, units);
}

void mv_pay_owed(mv_call *call) {
    if (call->owed_memory)
        pay_owed_memory(call);
    uint64_t cost = call->owed;
    call->owed = 0;
    if (cost)
        pay(call, cost);
}

void mv_charge_unchecked(mv_call *call, uint64_t cost) {
    if (call->vm->config.natives_pay_at_end)
        call->owed = gas_add(call->owed, cost);
    else
        pay(call, cost);
}

void mv_charge(mv_call *call, uint64_t cost) {
    mv_vm *vm = call->vm;
    mv_charge_unchecked(call, cost);
    if (call->owed > (uint64_t)vm->fuel && vm->metered && call->owed > mv_meter_of(vm)->balance)
        mv_pay_owed(call);
}

void mv_forgive(mv_call *call) {
    call->owed = 0;
}

void mv_charge_memory(mv_call *call, uint64_t units) {
    call->owed_memory = gas_add(call->owed_memory, units);
    if (!call->vm->config.natives_pay_at_end)
        pay_owed_memory(call);
}

void mv_dispatch(mv_call *call, mv_binary *binary, const char *name) {
    call->target_binary = binary;
    call->target_name = name;
}

const mv_function *mv_caller(const mv_vm *vm, uint32_t level) {
    if (!vm->frame || level >= vm->frame - vm->frames)
        return NULL;
    return (vm->frame - level)->code->function;
}

static const mv_function_handle *handle_of(const mv_function *function) {
    const mv_module *module = function->module;
    return &module->function_handles[module->functions[function->info.definition].handle];
}

static bool starts_with(const mv_record *record, const mv_record *start) {
    for (uint32_t i = 0; i < start->count; i++)
        if (record->members[i].type != start->members[i].type)
            return false;
    return true;
}

static bool can_stand_for(const mv_function *target, const mv_function *native) {
    size_t generics = native->type_argument_count;
    return target->is_public && !target->info.is_native && target->binary != native->binary &&
           target->parameters.count + 1 == native->parameters.count &&
           target->results.count == native->results.count &&
           starts_with(&native->parameters, &target->parameters) &&
           starts_with(&native->results, &target->results) &&
           (generics == 0 ||
            memcmp(handle_of(target)->constraints, handle_of(native)->constraints, generics) == 0);
}

static mv_function *find_target(const mv_call *call) {
    mv_vm *vm = call->vm;
    const mv_function *native = call->function;
    mv_visit(vm, call->target_binary);
    mv_function *target = mv_function_named(vm, call->target_binary, call->target_name,
                                            native->type_arguments, native->type_argument_count);
    if (!can_stand_for(target, native))
        mv_fail_with(vm, MG_STATUS_RUNTIME_DISPATCH_ERROR, "%s cannot be dispatched to",
                     mv_function_info(vm, target)->full_name);
    return target;
}

static uint64_t heap_size_of_all(mv_vm *vm, const mv_record *record, const void *values) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < record->count; i++) {
        const mv_type *type = record->members[i].type;
        if (!mv_is_scalar(type->kind) && !mv_is_reference(type->kind))
            size = gas_add(size, mv_heap_size(vm, type, mv_member_at(record, values, i)));
    }
    return size;
}

static void measure_input(mv_vm *vm, void *user) {
    mv_call *call = user;
    for (uint32_t i = 0; i < call->function->parameters.count; i++) {
        const mv_type *type = mv_arg_type(call, i);
        const mv_type *measured = mv_is_reference(type->kind) ? type->element : type;
        call->input_size =
            gas_add(call->input_size, mv_abstract_size(vm, measured, mv_arg_value(call, i)));
    }
}

static void bind(mv_vm *vm, mv_function *function) {
    if (vm->host.bind_native)
        vm->host.bind_native(vm->host.user, function);
    if (!function->native)
        mv_refuse(vm, MG_ERROR_UNSUPPORTED, "the native function %s is not supported",
                  mv_function_info(vm, function)->full_name);
}

static void finish(mv_call *call) {
    mv_vm *vm = call->vm;
    const mv_record *parameters = &call->function->parameters;
    const mv_record *results = &call->function->results;
    if (call->owed_memory)
        pay_owed_memory(call);
    if (vm->metered && results->has_containers)
        mv_use_memory(vm, heap_size_of_all(vm, results, call->results));
    if (call->owed)
        mv_pay_owed(call);
    if (call->function->has_oversized_types)
        mv_check_native_types(vm, results);
    for (uint32_t i = 0; parameters->has_containers && i < parameters->count; i++)
        if (parameters->members[i].type->owns_memory)
            mv_drop(vm, parameters->members[i].type, mv_arg(call, i));
    for (uint32_t i = 0; i < results->size; i += sizeof(uint64_t))
        mv_copy_word(call->arguments, call->results, i);
}

mv_function *mv_run_native(mv_vm *vm, mv_function *function, mv_path *path, uint8_t *arguments) {
    mv_call *call = &vm->call_in_progress;
    *call = (mv_call){
        .vm = vm,
        .host = vm->host.user,
        .function = function,
        .arguments = arguments,
        .results = memset(arguments + function->parameters.size, 0, function->results.size),
    };
    vm->native_call = call;
    vm->native_path = path;
    if (function->has_oversized_types)
        mv_check_native_types(vm, &function->parameters);
    if (!function->native)
        bind(vm, function);
    if (path && vm->reports_natives)
        (void)mv_protect(vm, measure_input, call); /* a hook's wish must not fail the run */
    if (vm->metered && function->parameters.has_containers && !vm->call_keeps_memory)
        mv_release_memory(vm, heap_size_of_all(vm, &function->parameters, arguments));

    function->native(call);

    mv_function *target = NULL;
    if (call->target_binary) {
        mv_pay_owed(call);
        target = find_target(call);
    } else {
        finish(call);
    }
    vm->native_call = NULL;
    vm->native_path = NULL;
    if (path) {
        path->native_cost += call->charged;
        if (vm->reports_natives || vm->tracing)
            MV_NOTIFY(vm, native, &path->shown, call->input_size, call->charged);
        if (vm->tracing)
            mv_notify_return(vm, path, target ? NULL : arguments);
    }
    return target;
}
