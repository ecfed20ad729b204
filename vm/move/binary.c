#include "vm/move/binary.h"

#include "base/hex.h"
#include "vm/move/runtime.h"
#include "vm/move/verify/module_cache.h"

#include <stdlib.h>

mv_binary *mv_binary_named(mv_vm *vm, const mg_address *address, const char *name) {
    bcs_write_address(&vm->key, address);
    buffer_text(&vm->key, name);
    mg_bytes key = mv_key(vm);
    mv_binary *binary;
    HASH_FIND(hh, vm->binaries, key.data, key.size, binary);
    if (binary)
        return binary;
    const char *kept = mv_allocated(vm, arena_text(&vm->names, key.data, key.size));
    binary = mv_allocated(vm, arena_new(&vm->names, mv_binary, 1));
    binary->address = *address;
    binary->name = kept + MG_ADDRESS_SIZE;
    binary->is_free = mg_address_is_special(address);
    HASH_ADD_KEYPTR(hh, vm->binaries, kept, key.size, binary);
    mv_allocated(vm, binary->hh.tbl);
    return binary;
}

mv_binary *mv_binary_import(mv_vm *vm, mv_binary *binary, uint32_t module_handle) {
    const mv_module *module = mv_binary_load_structs(vm, binary);
    if (!binary->imports)
        binary->imports = mv_code_memory(vm, module->module_handle_count, sizeof(mv_binary *));
    if (!binary->imports[module_handle]) {
        mv_module_id id = module->module_handles[module_handle];
        binary->imports[module_handle] = mv_binary_named(vm, id.address, id.name);
        vm->framework_imports_users |=
            mv_is_framework(binary) && !mv_is_framework(binary->imports[module_handle]);
    }
    return binary->imports[module_handle];
}

mv_binary *mv_binary_of_script(mv_vm *vm, mg_bytes bytecode) {
    mv_binary *binary;
    HASH_FIND(hh, vm->scripts, bytecode.data, bytecode.size, binary);
    if (binary)
        return binary;
    mv_rejection rejection;
    mv_module *script = mv_read_script(bytecode, &rejection);
    if (!script && rejection.status) /* as RuntimeEnvironment::deserialize_into_script */
        rejection.status = MG_STATUS_CODE_DESERIALIZATION_ERROR;
    if (!script || !mv_verify_module(script, &vm->config.verifier, &rejection)) {
        mv_module_free(script);
        mv_fail_rejected(vm, &rejection);
    }
    binary = calloc(1, sizeof *binary);
    if (binary) {
        *binary = (mv_binary){.name = "", .is_free = true, .module = script};
        HASH_ADD_KEYPTR(hh, vm->scripts, script->bytes.data, script->bytes.size, binary);
    }
    if (!binary || !TABLE_ADDED(binary)) {
        free(binary);
        mv_module_free(script);
        mv_out_of_memory(vm);
    }
    vm->script_bytes += script->pool.total;
    return binary;
}

void mv_refuse_module(mv_vm *vm, const mv_binary *binary, const mv_rejection *rejection) {
    char address[MG_ADDRESS_TEXT_SIZE];
    mg_error error;
    mv_rejection_report(rejection, &error);
    mv_refuse(vm, error.code, "module %s::%s: %s", mg_address_format(&binary->address, address),
              binary->name, error.message);
}

static bool is_sound(const mv_vm *vm, const mv_binary *binary, const mv_module *module,
                     mv_rejection *rejection) {
    if (!mv_module_id_equal(module->id, (mv_module_id){&binary->address, binary->name}))
        return mv_reject(rejection, MG_STATUS_MODULE_ADDRESS_DOES_NOT_MATCH_SENDER,
                         "the state holds another module, %s, under this name", module->id.name);
    return mv_verify_structs(module, &vm->config.verifier, rejection);
}

/* Only the framework is shared, which bounds the cache however many modules are published. */
static mv_module_cache *cache_for(const mv_vm *vm, const mv_binary *binary) {
    return binary->is_free && vm->host.module_cache ? vm->host.module_cache(vm->host.user) : NULL;
}

static mv_module *decode(mv_vm *vm, const mv_binary *binary, mg_bytes bytes) {
    const mv_verify_config *config = &vm->config.verifier;
    mv_module_cache *cache = cache_for(vm, binary);
    mv_module_id id = {&binary->address, binary->name};
    mv_module *module = cache ? mv_module_cache_find(cache, id, bytes, config) : NULL;
    if (module)
        return module;
    mv_rejection rejection;
    module = mv_open_module(bytes, &rejection);
    if (!module || !is_sound(vm, binary, module, &rejection)) {
        mv_module_free(module);
        mv_refuse_module(vm, binary, &rejection);
    }
    if (cache && !mv_module_cache_add(cache, module, config)) {
        mv_module_free(module);
        mv_out_of_memory(vm);
    }
    return module;
}

static void open_module(mv_vm *vm, mv_binary *binary) {
    mg_bytes bytes;
    if (vm->host.read_module(vm->host.user, &binary->address, binary->name, &bytes))
        binary->module = decode(vm, binary, bytes);
}

static const mv_module *with_functions(mv_vm *vm, const mv_binary *binary) {
    mv_rejection rejection;
    if (!atomic_load(&binary->module->has_functions) &&
        !mv_read_functions(binary->module, &rejection))
        mv_refuse_module(vm, binary, &rejection);
    return binary->module;
}

const mv_module *mv_binary_find(mv_vm *vm, mv_binary *binary) {
    if (!binary->module)
        open_module(vm, binary);
    return binary->module ? with_functions(vm, binary) : NULL;
}

const mv_module *mv_binary_load_structs(mv_vm *vm, mv_binary *binary) {
    if (!binary->module)
        open_module(vm, binary);
    if (binary->module)
        return binary->module;
    char address[MG_ADDRESS_TEXT_SIZE];
    binary->was_missed = true;
    mv_fail_with(vm, MG_STATUS_LINKER_ERROR, "there is no module %s::%s",
                 mg_address_format(&binary->address, address), binary->name);
}

const mv_module *mv_binary_load(mv_vm *vm, mv_binary *binary) {
    mv_binary_load_structs(vm, binary);
    return with_functions(vm, binary);
}

int mv_compare_binaries(const mv_binary *a, const mv_binary *b) {
    int order = memcmp(&a->address, &b->address, sizeof a->address);
    return order ? order : strcmp(a->name, b->name);
}

bool mv_binary_is_paid(const mv_vm *vm, const mv_binary *binary) {
    return binary->is_free || binary->visit == vm->visit;
}

bool mv_binary_mark(mv_vm *vm, mv_binary *binary) {
    bool was_paid = mv_binary_is_paid(vm, binary);
    binary->visit = vm->visit;
    return !was_paid;
}

void mv_forget_visits(mv_vm *vm) {
    vm->visit++;
}

static void charge(mv_vm *vm, mv_binary *binary) {
    mv_charge_dependency(vm, &binary->address, binary->name,
                         mv_binary_load_structs(vm, binary)->bytes.size);
}

void mv_visit(mv_vm *vm, mv_binary *binary) {
    if (vm->config.lazy_loading && mv_binary_mark(vm, binary))
        charge(vm, binary);
}

typedef struct pending {
    mv_binary *binary;
    struct pending *next;
} pending;

static void push_if_new(mv_vm *vm, pending **stack, mv_binary *binary) {
    if (!mv_binary_mark(vm, binary))
        return;
    pending *top = mv_stage_memory(vm, sizeof *top);
    *top = (pending){binary, *stack};
    *stack = top;
}

/* Each list is pushed last to first, so that it is charged first to last. */
void mv_visit_closure(mv_vm *vm, mv_binary *const *binaries, size_t count) {
    pending *stack = NULL;
    while (count > 0)
        push_if_new(vm, &stack, binaries[--count]);
    while (stack) {
        mv_binary *binary = stack->binary;
        stack = stack->next;
        charge(vm, binary);
        const mv_module *module = binary->module;
        for (uint32_t i = module->friend_count; i-- > 0;)
            push_if_new(vm, &stack,
                        mv_binary_named(vm, module->friends[i].address, module->friends[i].name));
        for (uint32_t i = module->module_handle_count; i-- > 0;)
            push_if_new(vm, &stack, mv_binary_import(vm, binary, i));
    }
}
