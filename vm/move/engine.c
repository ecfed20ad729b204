#include "vm/move/engine.h"

#include "vm/move/runtime.h"

#include <stdlib.h>

/* Types and code are dropped between runs once they pass the first size, or the second if some of
 * them are stale. A run that takes them past the third is refused. */
#define CODE_BYTES_KEPT ((size_t)48 << 20)
#define STALE_CODE_BYTES_KEPT ((size_t)4 << 20)
#define MV_MAX_CODE_BYTES ((size_t)160 << 20)
#define RUN_BYTES_KEPT ((size_t)1 << 20)

/* A past generation, which hooks may still point into. It lies in the run's arena. */
struct mv_retired {
    struct mv_retired *next;
    arena code;
    size_t module_count;
    mv_module *modules[];
};

mv_config mv_default_config(void) {
    return (mv_config){
        .verifier = *mv_production_config(),
        .lazy_loading = true,
        .call_cache = true,
        .trusts_framework = true,
        .can_capture_option = true,
        .limits_serialized_depth = true,
        .max_type_nodes = 128,
        .max_type_depth = 20,
        .max_layout_nodes = 512,
    };
}

static void check_code_size(mv_vm *vm) {
    if (vm->code.total > MV_MAX_CODE_BYTES)
        mv_refuse(vm, MG_ERROR_LIMIT, "the transaction's types and code take more than %zu MiB",
                  MV_MAX_CODE_BYTES >> 20);
}

void *mv_code_memory(mv_vm *vm, size_t count, size_t item_size) {
    check_code_size(vm);
    return mv_allocated(vm, arena_array(&vm->code, count, item_size));
}

void *mv_code_copy(mv_vm *vm, const void *data, size_t size) {
    check_code_size(vm);
    return mv_allocated(vm, arena_copy(&vm->code, data, size));
}

mg_bytes mv_key(mv_vm *vm) {
    bool failed = vm->key.failed;
    mg_bytes key = buffer_bytes(&vm->key);
    buffer_clear(&vm->key);
    if (failed)
        mv_out_of_memory(vm);
    return key;
}

static void free_retired(mv_vm *vm) {
    for (struct mv_retired *old = vm->retired; old; old = old->next) {
        arena_free(&old->code);
        for (size_t i = 0; i < old->module_count; i++)
            mv_module_free(old->modules[i]);
    }
    vm->retired = NULL;
}

static void forget_links(mv_binary *binaries, bool framework_too) {
    for (mv_binary *binary = binaries; binary; binary = binary->hh.next) {
        if (!framework_too && mv_is_framework(binary))
            continue;
        binary->imports = NULL;
        binary->plain_structs = NULL;
        binary->note = NULL;
        binary->was_missed = false;
    }
}

/* Its memory stays in `vm->code`, among the framework's. */
static void drop_user_code(mv_vm *vm) {
    forget_links(vm->binaries, false);
    forget_links(vm->scripts, false);
    vm->user_code = (mv_code_index){0};
    vm->has_stale_code = true;
    vm->generation++;
}

/* Returns its memory. */
static arena drop_all_code(mv_vm *vm) {
    arena code = vm->code;
    forget_links(vm->binaries, true);
    forget_links(vm->scripts, true);
    vm->framework_code = vm->user_code = (mv_code_index){0};
    vm->framework_imports_users = vm->has_stale_code = false;
    vm->code = (arena){0};
    vm->note = NULL;
    vm->generation++;
    return code;
}

static void free_scripts(mv_vm *vm) {
    mv_binary *script = vm->scripts;
    HASH_CLEAR(hh, vm->scripts);
    while (script) {
        mv_binary *next = script->hh.next;
        mv_module_free(script->module);
        free(script);
        script = next;
    }
    vm->script_bytes = 0;
}

static void retire(mv_vm *vm, bool free_binaries_too) {
    size_t size = sizeof(struct mv_retired) + HASH_COUNT(vm->binaries) * sizeof(mv_module *);
    struct mv_retired *old = mv_allocated(vm, arena_take(&vm->run, size));
    *old = (struct mv_retired){.next = vm->retired};
    vm->retired = old;
    for (mv_binary *binary = vm->binaries; binary; binary = binary->hh.next) {
        if (binary->module && (free_binaries_too || !binary->is_free)) {
            old->modules[old->module_count++] = binary->module;
            binary->module = NULL;
        }
    }
    if (free_binaries_too || vm->framework_imports_users)
        old->code = drop_all_code(vm);
    else
        drop_user_code(vm);
}

static void retire_all(mv_vm *vm) {
    retire(vm, true);
}

/* Modules change in bundles, so one that is stale makes its peers suspect. The free ones, which are
 * the chain's own and costly to read again, change only with each other. */
static void retire_paid(mv_vm *vm) {
    retire(vm, false);
}

void mv_module_changed(mv_vm *vm, const mg_address *address, const char *name) {
    const mv_binary *binary = mv_binary_named(vm, address, name);
    if (binary->module || binary->was_missed)
        mv_carry_cells(vm, binary->is_free ? retire_all : retire_paid);
}

void mv_begin_stage(mv_vm *vm) {
    vm->cell_index = (hash_index){0};
    vm->cells = NULL;
    vm->last_cell = &vm->cells;
    arena_reset(&vm->heap.memory);
    memset((void *)vm->heap.free_blocks, 0, sizeof vm->heap.free_blocks);
}

void mv_begin_run(mv_vm *vm, const mg_hooks *hooks, size_t hook_count) {
    mv_begin_stage(vm);
    free_retired(vm);
    arena_reset(&vm->run);
    if (vm->code.total + vm->script_bytes >
        (vm->has_stale_code ? STALE_CODE_BYTES_KEPT : CODE_BYTES_KEPT)) {
        free_scripts(vm);
        arena code = drop_all_code(vm);
        arena_free(&code);
    }
    mv_forget_visits(vm);
    mv_clear_paths(vm);
    vm->open_block = NULL;
    vm->call_keeps_memory = false;
    vm->forgiven = MG_STATUS_NONE;

    vm->meter = mv_meter_unlimited();
    vm->fuel = vm->fuel_issued = 0;
    vm->metered = true;

    vm->hooks = hooks;
    vm->hook_count = hook_count;
    vm->observed = hook_count > 0;
    vm->stepping = vm->config.charge_each_step;
    vm->tracing = vm->reports_natives = false;
    for (size_t i = 0; i < hook_count; i++) {
        vm->stepping |= hooks[i].instruction && !hooks[i].block;
        vm->tracing |= hooks[i].instruction || hooks[i].call || hooks[i].ret;
        vm->reports_natives |= hooks[i].native != NULL;
    }
}

void mv_end_run(mv_vm *vm) {
    if (vm->run.total <= RUN_BYTES_KEPT || vm->retired)
        return;
    arena_free(&vm->run);
    vm->roots = NULL;
}

mv_vm *mv_vm_new(const mv_config *config, const mv_host *host, mg_error *error) {
    mv_vm *vm = calloc(1, sizeof *vm);
    if (vm) {
        vm->config = *config;
        vm->host = *host;
        vm->free_meter = mv_meter_unlimited();
        vm->free_meter.endless_after = mv_gas_of_rounds(&config->prices, MV_MAX_UNMETERED_ROUNDS);
        vm->fuel_ration = mv_fuel_ration(&config->prices);
        vm->stack = malloc((size_t)MV_MAX_STACK_BYTES + MV_STACK_SLACK);
        /* One for the chain's own call, and one that is pushed only to overflow. */
        vm->frames = malloc((MV_MAX_CALLERS + 3) * sizeof *vm->frames);
        vm->stop = arena_new(&vm->names, mv_op, 1);
    }
    if (!vm || !vm->stack || !vm->frames || !vm->stop || !mv_make_primitives(vm)) {
        mv_vm_free(vm);
        (void)error_memory(error);
        return NULL;
    }
    mv_begin_run(vm, NULL, 0);
    return vm;
}

void mv_vm_free(mv_vm *vm) {
    if (!vm)
        return;
    mv_begin_stage(vm);
    free_retired(vm);
    free_scripts(vm);
    for (mv_binary *binary = vm->binaries; binary; binary = binary->hh.next)
        mv_module_free(binary->module);
    HASH_CLEAR(hh, vm->binaries);
    arena_free(&vm->code);
    arena_free(&vm->names);
    arena_free(&vm->run);
    arena_free(&vm->work);
    arena_free(&vm->heap.memory);
    buffer_free(&vm->scratch);
    buffer_free(&vm->key);
    free(vm->tree);
    free(vm->stack);
    free(vm->frames);
    free(vm);
}
