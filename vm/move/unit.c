#include "vm/move/unit.h"

#include "base/hex.h"
#include "vm/move/runtime.h"

#include <stdlib.h>

mv_unit *mv_unit_named(mv_vm *vm, const mg_address *address, const char *name) {
    bcs_write_address(&vm->key, address);
    buffer_text(&vm->key, name);
    mg_bytes key = mv_key(vm);
    mv_unit *unit;
    HASH_FIND(hh, vm->units, key.data, key.size, unit);
    if (unit)
        return unit;
    const char *kept = mv_allocated(vm, arena_text(&vm->names, key.data, key.size));
    unit = mv_allocated(vm, arena_new(&vm->names, mv_unit, 1));
    unit->address = *address;
    unit->name = kept + MG_ADDRESS_SIZE;
    unit->is_free = address_is_special(address);
    HASH_ADD_KEYPTR(hh, vm->units, kept, key.size, unit);
    mv_allocated(vm, unit->hh.tbl);
    return unit;
}

mv_unit *mv_unit_import(mv_vm *vm, mv_unit *unit, uint32_t module_handle) {
    const mv_module *module = mv_unit_load(vm, unit);
    if (!unit->imports)
        unit->imports = mv_code_memory(vm, module->module_handle_count, sizeof(mv_unit *));
    if (!unit->imports[module_handle]) {
        mv_module_id id = module->module_handles[module_handle];
        unit->imports[module_handle] = mv_unit_named(vm, id.address, id.name);
    }
    return unit->imports[module_handle];
}

mv_unit *mv_unit_of_script(mv_vm *vm, mg_bytes bytecode) {
    mv_unit *unit;
    HASH_FIND(hh, vm->scripts, bytecode.data, bytecode.size, unit);
    if (unit)
        return unit;
    mv_rejection rejection;
    mv_module *script = mv_read_script(bytecode, &rejection);
    if (!script || !mv_verify_module(script, &vm->config.verifier, &rejection)) {
        mv_module_free(script);
        mv_fail_rejected(vm, &rejection);
    }
    unit = calloc(1, sizeof *unit);
    if (unit) {
        *unit = (mv_unit){.name = "", .is_free = true, .module = script};
        HASH_ADD_KEYPTR(hh, vm->scripts, script->bytes.data, script->bytes.size, unit);
    }
    if (!unit || !TABLE_ADDED(unit)) {
        free(unit);
        mv_module_free(script);
        mv_out_of_memory(vm);
    }
    vm->script_bytes += script->pool.total;
    return unit;
}

void mv_refuse_module(mv_vm *vm, const mv_unit *unit, const mv_rejection *rejection) {
    char address[MG_ADDRESS_TEXT_SIZE];
    mg_error error;
    mv_rejection_report(rejection, &error);
    mv_refuse(vm, error.code, "module %s::%s: %s", mg_address_format(&unit->address, address),
              unit->name, error.message);
}

static bool is_sound(const mv_vm *vm, const mv_unit *unit, const mv_module *module,
                     mv_rejection *rejection) {
    if (!mv_module_id_equal(module->id, (mv_module_id){&unit->address, unit->name}))
        return mv_reject(rejection, "MODULE_ADDRESS_DOES_NOT_MATCH_SENDER",
                         "the state holds another module, %s, under this name", module->id.name);
    return mv_verify_declarations(module, &vm->config.verifier, rejection);
}

const mv_module *mv_unit_find(mv_vm *vm, mv_unit *unit) {
    mg_bytes bytes;
    if (unit->module || !vm->host.read_module(vm->host.user, &unit->address, unit->name, &bytes))
        return unit->module;
    mv_rejection rejection;
    mv_module *module = mv_read_module(bytes, &rejection);
    if (!module || !is_sound(vm, unit, module, &rejection)) {
        mv_module_free(module);
        mv_refuse_module(vm, unit, &rejection);
    }
    unit->module = module;
    return module;
}

const mv_module *mv_unit_load(mv_vm *vm, mv_unit *unit) {
    const mv_module *module = mv_unit_find(vm, unit);
    char address[MG_ADDRESS_TEXT_SIZE];
    unit->was_missed |= !module;
    if (!module)
        mv_fail_with(vm, "LINKER_ERROR", "there is no module %s::%s",
                     mg_address_format(&unit->address, address), unit->name);
    return module;
}

int mv_compare_units(const mv_unit *a, const mv_unit *b) {
    int order = memcmp(&a->address, &b->address, sizeof a->address);
    return order ? order : strcmp(a->name, b->name);
}

bool mv_unit_is_paid(const mv_vm *vm, const mv_unit *unit) {
    return unit->is_free || unit->visit == vm->visit;
}

bool mv_unit_mark(mv_vm *vm, mv_unit *unit) {
    bool was_paid = mv_unit_is_paid(vm, unit);
    unit->visit = vm->visit;
    return !was_paid;
}

void mv_forget_visits(mv_vm *vm) {
    vm->visit++;
}

static void charge(mv_vm *vm, mv_unit *unit) {
    mv_charge_dependency(vm, &unit->address, unit->name, mv_unit_load(vm, unit)->bytes.size);
}

void mv_visit(mv_vm *vm, mv_unit *unit) {
    if (vm->config.lazy_loading && mv_unit_mark(vm, unit))
        charge(vm, unit);
}

typedef struct pending {
    mv_unit *unit;
    struct pending *next;
} pending;

static void push_if_new(mv_vm *vm, pending **stack, mv_unit *unit) {
    if (!mv_unit_mark(vm, unit))
        return;
    pending *top = mv_session_memory(vm, sizeof *top);
    *top = (pending){unit, *stack};
    *stack = top;
}

/* Each list is pushed last to first, so that it is charged first to last. */
void mv_visit_closure(mv_vm *vm, mv_unit *const *units, size_t count) {
    pending *stack = NULL;
    while (count > 0)
        push_if_new(vm, &stack, units[--count]);
    while (stack) {
        mv_unit *unit = stack->unit;
        stack = stack->next;
        charge(vm, unit);
        const mv_module *module = unit->module;
        for (uint32_t i = module->friend_count; i-- > 0;)
            push_if_new(vm, &stack,
                        mv_unit_named(vm, module->friends[i].address, module->friends[i].name));
        for (uint32_t i = module->module_handle_count; i-- > 0;)
            push_if_new(vm, &stack, mv_unit_import(vm, unit, i));
    }
}
