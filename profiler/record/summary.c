/* Turns the VM's counts into a log's modules, functions and paths. */
#include "profiler/record/recorder.h"

#include "base/table.h"

#include <movegas/query.h>

#include <stdlib.h>

/* The function's full name without its type arguments. */
static mg_bytes plain_name(const mg_function *function) {
    mg_bytes name = text_bytes(function->full_name);
    size_t suffix = strlen(function->type_arguments);
    if (suffix < name.size &&
        strcmp(function->full_name + name.size - suffix, function->type_arguments) == 0)
        name.size -= suffix;
    return name;
}

/* Numbers the function's module, then the function. False if memory runs out. */
static bool number_function(mg_profiler *profiler, const mg_function *function, uint32_t *module,
                            uint32_t *number) {
    key_number(&profiler->module_keys, (uintptr_t)function->bytecode.data);
    key_text(&profiler->module_keys, function->module);
    *module = dictionary_add_key(&profiler->module_keys);
    const uint32_t key[] = {*module, function->definition};
    *number =
        dictionary_add(&profiler->function_keys, (mg_bytes){(const uint8_t *)key, sizeof key});
    return *module != MG_NONE && *number != MG_NONE;
}

static bool add_module(mg_profiler *profiler, log_store *store, const mg_function *function) {
    mg_bytes name = plain_name(function);
    size_t own = strlen(function->name) + strlen("::");
    if (function->module[0] && own < name.size)
        name.size -= own;
    const char *text = arena_text(&store->pool, name.data, name.size);
    shared *bytecode = text ? shared_bytecode(&profiler->cache, text, function->bytecode) : NULL;
    if (!bytecode)
        return false;
    store->holds[store->hold_count++] = bytecode;
    mg_log_module *modules = (mg_log_module *)store->log.modules;
    modules[store->log.module_count++] = (mg_log_module){
        .name = text, .bytecode = {bytecode->data, bytecode->size}, .file = "", .no_source = ""};
    return true;
}

static bool add_function(log_store *store, const mg_function *function, uint32_t module) {
    mg_bytes name = plain_name(function);
    mg_log_function *added = (mg_log_function *)&store->log.functions[store->log.function_count++];
    *added = (mg_log_function){.name = arena_text(&store->pool, name.data, name.size),
                               .module = module,
                               .definition = function->definition,
                               .instruction_count = function->instruction_count,
                               .is_native = function->is_native,
                               .is_entry = function->is_entry,
                               .source = ""};
    return added->name != NULL;
}

static bool has_tallies(const mg_log_path *path, const mg_tally *tallies, size_t count) {
    if (!path || path->instruction_count != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const mg_log_instruction *row = &path->instructions[i];
        if (row->offset != tallies[i].offset || row->count != tallies[i].count ||
            row->cost.units != tallies[i].cost || row->type_count != tallies[i].type_count ||
            row->type_cost.units != tallies[i].type_cost)
            return false;
    }
    return true;
}

/* A path shares the rows of `like`, the last path of its function, if they would be the same. */
static bool add_instructions(mg_profiler *profiler, log_store *store, const mg_path *from,
                             const mg_log_path *like, mg_log_path *path) {
    if (!ARRAY_RESERVE(profiler->tallies, profiler->tally_capacity,
                       (size_t)from->function->instruction_count + 1))
        return false;
    size_t count = profiler->counters.tally(from, profiler->tallies);
    path->instruction_count = count;
    if (has_tallies(like, profiler->tallies, count)) {
        path->instructions = like->instructions;
        return true;
    }
    mg_log_instruction *instructions = arena_take(&store->pool, count * sizeof *instructions);
    if (!instructions)
        return false;
    const mg_tally *tallies = profiler->tallies;
    uint64_t price = store->log.gas_unit_price;
    uint64_t scale = store->log.gas_scaling_factor;
    for (size_t i = 0; i < count; i++) {
        const mg_tally *tally = &tallies[i];
        mg_log_instruction *instruction = &instructions[i];
        instruction->offset = tally->offset;
        instruction->opcode = tally->opcode;
        instruction->count = tally->count;
        instruction->cost = gas_at_price(tally->cost, price, scale);
        instruction->type_count = tally->type_count;
        instruction->type_cost =
            tally->type_cost ? gas_at_price(tally->type_cost, price, scale) : (mg_gas){0};
    }
    path->instructions = instructions;
    return true;
}

static bool name_path(log_store *store, const mg_function *function, mg_log_path *path) {
    const char *plain = store->log.functions[path->function].name;
    path->name = plain;
    path->type_arguments = "";
    if (!function->type_arguments[0])
        return true;
    char *name = arena_take(&store->pool, strlen(plain) + strlen(function->type_arguments) + 1);
    if (!name)
        return false;
    char *arguments = stpcpy(name, plain);
    (void)stpcpy(arguments, function->type_arguments);
    path->name = name;
    path->type_arguments = arguments;
    return true;
}

/* The first pass: how many modules and functions there are. Until the second, a path's
 * `call_offset` holds the number of its module. */
static bool number_code(mg_profiler *profiler, mg_log_path *paths) {
    dictionary_clear(&profiler->module_keys);
    dictionary_clear(&profiler->function_keys);
    for (size_t i = 0; i < profiler->path_count; i++)
        if (!number_function(profiler, profiler->paths[i]->function, &paths[i].call_offset,
                             &paths[i].function))
            return false;
    return true;
}

static bool add_path(mg_profiler *profiler, log_store *store, const mg_path *from,
                     const mg_log_path *like, mg_log_path *path) {
    uint32_t module = path->call_offset;
    if (module == store->log.module_count && !add_module(profiler, store, from->function))
        return false;
    if (path->function == store->log.function_count && !add_function(store, from->function, module))
        return false;
    path->parent = from->parent ? from->parent->id : MG_NONE;
    path->call_offset = from->parent ? from->call_offset : 0;
    path->calls = profiler->counters.calls(from);
    path->native_cost = gas_at_price(profiler->counters.native_cost(from),
                                     store->log.gas_unit_price, store->log.gas_scaling_factor);
    return name_path(store, from->function, path) &&
           add_instructions(profiler, store, from, like, path);
}

/* Gives `log`, which has its price, its modules, functions and paths, and their sum as its total.
 */
static bool add_code(mg_profiler *profiler, mg_gaslog *log, mg_error *error) {
    log_store *store = store_of(log);
    arena *pool = &store->pool;
    mg_log_path *paths = arena_new(pool, mg_log_path, profiler->path_count);
    if (!paths || !number_code(profiler, paths))
        return error_memory(error);
    log->modules = arena_new(pool, mg_log_module, profiler->module_keys.count);
    log->functions = arena_new(pool, mg_log_function, profiler->function_keys.count);
    store->holds = arena_new(pool, shared *, profiler->module_keys.count + 1); /* and a schedule */
    if (!log->modules || !log->functions || !store->holds)
        return error_memory(error);
    const mg_log_path **last = arena_new(pool, const mg_log_path *, profiler->function_keys.count);
    if (!last)
        return error_memory(error);
    for (size_t i = 0; i < profiler->path_count; i++) {
        if (!add_path(profiler, store, profiler->paths[i], last[paths[i].function], &paths[i]))
            return error_memory(error);
        last[paths[i].function] = &paths[i];
    }
    log->paths = paths;
    log->path_count = profiler->path_count;
    return log_add_up(log, &log->total, error);
}

/* --- Sharing rows between the logs of equal call trees --- */

/* The kept tree with this signature and the log's price, which is made if need be. */
static shared *kept_tree(mg_profiler *profiler, const mg_gaslog *log, mg_bytes signature,
                         mg_error *error) {
    const size_t shape[] = {(uintptr_t)profiler->paths[0]->function, signature.size};
    shared **kept = &profiler->trees[table_hash(shape, sizeof shape) % KEPT_TREES];
    if (*kept && (*kept)->log->gas_unit_price == log->gas_unit_price &&
        (*kept)->log->gas_scaling_factor == log->gas_scaling_factor &&
        bytes_equal((mg_bytes){(*kept)->data, (*kept)->size}, signature))
        return *kept;
    shared_release(*kept);
    *kept = NULL;
    shared *tree = shared_new(signature.size);
    if (tree ? (tree->log = log_new(error)) != NULL : error_memory(error)) {
        memcpy(tree->data, signature.data, signature.size);
        tree->log->gas_unit_price = log->gas_unit_price;
        tree->log->gas_scaling_factor = log->gas_scaling_factor;
        if (add_code(profiler, tree->log, error))
            return *kept = tree;
    }
    shared_release(tree);
    return NULL;
}

/* Modules and functions are copied, since each log gets its own sources. */
static bool borrow_code(mg_gaslog *log, shared *tree, mg_error *error) {
    log_store *store = store_of(log);
    const mg_gaslog *rows = tree->log;
    log->modules =
        arena_copy(&store->pool, rows->modules, rows->module_count * sizeof *rows->modules);
    log->functions =
        arena_copy(&store->pool, rows->functions, rows->function_count * sizeof *rows->functions);
    store->holds = arena_new(&store->pool, shared *, 2); /* the tree and a schedule */
    if (!log->modules || !log->functions || !store->holds)
        return error_memory(error);
    store->holds[store->hold_count++] = shared_hold(tree);
    log->module_count = rows->module_count;
    log->function_count = rows->function_count;
    log->paths = rows->paths;
    log->path_count = rows->path_count;
    log->total = rows->total;
    return true;
}

static bool add_or_borrow_code(mg_profiler *profiler, mg_gaslog *log, mg_error *error) {
    if (!profiler->counters.signature || profiler->path_count == 0 || log->is_partial)
        return add_code(profiler, log, error);
    mg_bytes signature = profiler->counters.signature(profiler->paths[0]);
    if (signature.size == 0)
        return add_code(profiler, log, error);
    shared *tree = kept_tree(profiler, log, signature, error);
    return tree && borrow_code(log, tree, error);
}

bool summarize(mg_profiler *profiler, mg_gaslog *log, mg_error *error) {
    if (!add_or_borrow_code(profiler, log, error))
        return false;
    const mg_log_charge *charges = log->charges = profiler->charges;
    log->charge_count = profiler->charge_count;
    mg_cost charged;
    if (!log_add_up(&(mg_gaslog){.charges = charges, .charge_count = log->charge_count}, &charged,
                    error))
        return false;
    mg_cost_add(&log->total, &charged);
    return cost_is_in_range(&log->total) ||
           error_set(error, MG_ERROR_LIMIT, "an amount in the gas log is 2^60 or more");
}
