/* Setting up a bare VM, and answering its core. */
#include "vm/move/bare/bare.h"

#include <stdlib.h>

static const bare_module *find_module(const mg_vm *vm, mv_module_id id) {
    const bare_module *known = vm->modules;
    while (known && !mv_module_id_equal(known->module->id, id))
        known = known->next;
    return known;
}

static bool read_module(void *user, const mg_address *address, const char *name, mg_bytes *bytes) {
    const bare_module *known = find_module(user, (mv_module_id){address, name});
    if (known)
        *bytes = known->module->bytes;
    return known != NULL;
}

static void read_resource(void *user, const mg_address *address, const mv_type *type,
                          mv_stored *stored) {
    mg_vm *vm = user;
    mg_vm_resource resource = {0};
    mg_error error = {MG_ERROR_IO, "storage could not be read"};
    if (vm->options.read_resource &&
        !vm->options.read_resource(vm->options.user, address, mv_type_text(vm->core, type),
                                   &resource, &error))
        mv_refuse_error(vm->core, &error);
    *stored = (mv_stored){.exists = resource.exists,
                          .data = resource.data,
                          .billed_size = resource.data.size,
                          .cost = resource.cost};
}

mg_bytes bare_encode(mv_vm *core, const mv_type *type, const void *value) {
    if (mv_is_reference(type->kind))
        return bare_encode(core, type->element, ((const mv_ref *)value)->target);
    mg_bytes bytes;
    if (!mv_serialize(core, type, value, MV_SIGNER_BARE, &bytes))
        mv_fail_with(core, MG_STATUS_VALUE_SERIALIZATION_ERROR, "a %s has no serialised form",
                     mv_type_text(core, type));
    bytes.data = memcpy(mv_stage_memory(core, bytes.size), bytes.data, bytes.size);
    return bytes;
}

static void run_native(mv_call *call) {
    mv_vm *core = call->vm;
    const mv_function *function = call->function;
    const mg_native *native = function->native_data;
    uint32_t count = function->parameters.count;
    mg_bytes *values = mv_stage_memory(core, (count + function->results.count) * sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = bare_encode(core, mv_arg_type(call, i), mv_arg(call, i));
    mg_native_call shown = {.function = &function->info,
                            .arguments = values,
                            .argument_count = count,
                            .results = values + count,
                            .result_count = function->results.count};
    native->run(((const mg_vm *)call->host)->options.user, &shown);
    mv_charge(call, shown.cost);
    if (shown.aborts)
        mv_abort(core, shown.abort_code);
    for (uint32_t i = 0; i < function->results.count; i++)
        if (!mv_deserialize(core, mv_result_type(call, i), values[count + i], MV_SIGNER_BARE,
                            mv_result(call, i)))
            mv_refuse(core, MG_ERROR_ARGUMENT, "result %u of the native %s is not a %s", i + 1,
                      native->name, mv_type_text(core, mv_result_type(call, i)));
}

static void bind_native(void *user, mv_function *function) {
    const mg_vm *vm = user;
    const mg_function *info = mv_function_info(vm->core, function);
    size_t size = strlen(info->full_name) - strlen(info->type_arguments);
    for (size_t i = 0; i < vm->options.native_count; i++) {
        const mg_native *native = &vm->options.natives[i];
        if (strncmp(native->name, info->full_name, size) == 0 && native->name[size] == '\0') {
            function->native = run_native;
            function->native_data = native;
        }
    }
}

typedef struct price_list {
    const mg_vm_options *options;
    bool *was_asked;
} price_list;

static uint64_t look_up_price(void *user, const char *key) {
    const price_list *list = user;
    uint64_t price = 0;
    for (size_t i = 0; i < list->options->price_count; i++) {
        if (strcmp(list->options->prices[i].name, key) == 0) {
            list->was_asked[i] = true;
            price = list->options->prices[i].value;
        }
    }
    return price;
}

static bool read_prices(mg_vm *vm, mv_prices *prices, mg_error *error) {
    price_list list = {&vm->options, arena_new(&vm->memory, bool, vm->options.price_count)};
    if (!list.was_asked)
        return error_memory(error);
    mv_prices_read(prices, look_up_price, &list);
    for (size_t i = 0; i < vm->options.price_count; i++)
        if (!list.was_asked[i])
            return error_set(error, MG_ERROR_ARGUMENT, "the VM has no price named '%s'",
                             vm->options.prices[i].name);
    return true;
}

static bool copy_lists(mg_vm *vm, mg_error *error) {
    mg_vm_options *options = &vm->options;
    mg_gas_parameter *prices =
        arena_copy(&vm->memory, options->prices, options->price_count * sizeof *prices);
    mg_native *natives =
        arena_copy(&vm->memory, options->natives, options->native_count * sizeof *natives);
    bool copied = prices && natives;
    for (size_t i = 0; copied && i < options->price_count; i++)
        copied = (prices[i].name = arena_string(&vm->memory, prices[i].name)) != NULL;
    for (size_t i = 0; copied && i < options->native_count; i++)
        copied = (natives[i].name = arena_string(&vm->memory, natives[i].name)) != NULL;
    options->prices = prices;
    options->natives = natives;
    return copied || error_memory(error);
}

mg_vm *mg_vm_new(const mg_vm_options *options, mg_error *error) {
    mg_vm *vm = calloc(1, sizeof *vm);
    if (!vm) {
        (void)error_memory(error);
        return NULL;
    }
    if (options)
        vm->options = *options;
    if (vm->options.gas_scaling_factor == 0)
        vm->options.gas_scaling_factor = 1;
    mv_config config = mv_default_config();
    config.lazy_loading = false; /* modules cost nothing */
    mv_host host = {.user = vm,
                    .read_module = read_module,
                    .read_resource = read_resource,
                    .bind_native = bind_native};
    if (copy_lists(vm, error) && read_prices(vm, &config.prices, error))
        vm->core = mv_vm_new(&config, &host, error);
    if (vm->core)
        return vm;
    mg_vm_free(vm);
    return NULL;
}

void mg_vm_free(mg_vm *vm) {
    if (!vm)
        return;
    mv_vm_free(vm->core);
    for (bare_module *known = vm->modules; known; known = known->next)
        mv_module_free(known->module);
    arena_free(&vm->memory);
    free(vm);
}

static void announce(mv_vm *core, void *user) {
    const mv_module *module = user;
    mv_module_changed(core, module->id.address, module->id.name);
}

static bool admit(mg_vm *vm, mv_module *module, mg_error *error) {
    mv_rejection rejection;
    if (!mv_verify_module(module, NULL, &rejection))
        return mv_rejection_report(&rejection, error);
    if (find_module(vm, module->id))
        return error_set(error, MG_ERROR_ARGUMENT, "the VM already has the module %s",
                         module->id.name);
    bare_module *added = arena_new(&vm->memory, bare_module, 1);
    if (!added)
        return error_memory(error);
    mv_begin_run(vm->core, NULL, 0);
    if (!mv_protect(vm->core, announce, module))
        return error_memory(error);
    *added = (bare_module){module, vm->modules};
    vm->modules = added;
    return true;
}

bool mg_vm_add_module(mg_vm *vm, mg_bytes bytecode, mg_error *error) {
    mv_rejection rejection;
    mv_module *module = mv_read_module(bytecode, &rejection);
    if (!module)
        return mv_rejection_report(&rejection, error);
    if (admit(vm, module, error))
        return true;
    mv_module_free(module);
    return false;
}
