/* Turns the VM's counts into a log's modules, functions and paths. */
#include "profiler/record/recorder.h"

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

static bool add_instructions(mg_profiler *profiler, log_store *store, const mg_path *from,
                             mg_log_path *path) {
    if (!ARRAY_RESERVE(profiler->tallies, profiler->tally_capacity,
                       (size_t)from->function->instruction_count + 1))
        return false;
    size_t count = profiler->counters.tally(from, profiler->tallies);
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
    path->instruction_count = count;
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
                     mg_log_path *path) {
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
    return name_path(store, from->function, path) && add_instructions(profiler, store, from, path);
}

bool summarize(mg_profiler *profiler, mg_gaslog *log, mg_error *error) {
    log_store *store = store_of(log);
    arena *pool = &store->pool;
    mg_log_path *paths = arena_new(pool, mg_log_path, profiler->path_count);
    mg_log_charge *charges = arena_take(pool, profiler->charge_count * sizeof *charges);
    if (!paths || !charges || !number_code(profiler, paths))
        return error_memory(error);
    log->modules = arena_new(pool, mg_log_module, profiler->module_keys.count);
    log->functions = arena_new(pool, mg_log_function, profiler->function_keys.count);
    store->holds = arena_new(pool, shared *, profiler->module_keys.count + 1); /* and a schedule */
    if (!log->modules || !log->functions || !store->holds)
        return error_memory(error);
    for (size_t i = 0; i < profiler->path_count; i++)
        if (!add_path(profiler, store, profiler->paths[i], &paths[i]))
            return error_memory(error);
    for (size_t i = 0; i < profiler->charge_count; i++)
        charges[i] = profiler->charges[i].charge;
    log->paths = paths;
    log->path_count = profiler->path_count;
    log->charges = charges;
    log->charge_count = profiler->charge_count;
    return log_add_up(log, &log->total, error);
}
