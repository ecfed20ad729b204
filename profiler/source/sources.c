/* Finds the package that a log's module came from. */
#define _GNU_SOURCE /* NOLINT: for memmem */
#include "base/hex.h"
#include "profiler/query/query_state.h"
#include "profiler/source/source_lines.h"

#include <movegas/sources.h>

#include <stdio.h>
#include <stdlib.h>

#include <movegas/framework.h>

typedef struct known_package {
    mg_package *package;
    bool is_owned;
} known_package;

struct mg_sources {
    known_package *packages;
    size_t package_count;
    size_t package_capacity;
    mg_chain *chain;
    bool with_framework;
};

/* The search for one module's source. Its calls fail only when memory runs out. */
typedef struct search {
    mg_gaslog *log;
    uint32_t module;
    const mg_bytecode *code;
    bool is_found;
    mg_error reason;      /* why the first candidate would not do */
    mg_package *on_chain; /* the package that was unpacked last, which may serve again */
} search;

mg_sources *mg_sources_new(mg_error *error) {
    mg_sources *sources = calloc(1, sizeof *sources);
    if (!sources)
        (void)error_memory(error);
    return sources;
}

void mg_sources_free(mg_sources *sources) {
    if (!sources)
        return;
    for (size_t i = 0; i < sources->package_count; i++)
        if (sources->packages[i].is_owned)
            mg_package_free(sources->packages[i].package);
    free(sources->packages);
    free(sources);
}

bool mg_sources_add_package(mg_sources *sources, mg_package *package, mg_error *error) {
    if (!ARRAY_RESERVE(sources->packages, sources->package_capacity, sources->package_count + 1))
        return error_memory(error);
    sources->packages[sources->package_count++] = (known_package){package, false};
    return true;
}

bool mg_sources_add_folder(mg_sources *sources, const char *folder, mg_error *error) {
    mg_package *package = mg_package_open(folder, error);
    if (!package || !mg_sources_add_package(sources, package, error)) {
        mg_package_free(package);
        return false;
    }
    sources->packages[sources->package_count - 1].is_owned = true;
    return true;
}

void mg_sources_use_chain(mg_sources *sources, mg_chain *chain, bool with_framework) {
    sources->chain = chain;
    sources->with_framework = with_framework;
}

/* --- Is it the same code? --- */

static bool differ_only_in_addresses(const char *a, const char *b) {
    for (;;) {
        mg_bytes in_a = next_address(a);
        mg_bytes in_b = next_address(b);
        if (!bytes_equal((mg_bytes){(const uint8_t *)a, (size_t)((const char *)in_a.data - a)},
                         (mg_bytes){(const uint8_t *)b, (size_t)((const char *)in_b.data - b)}))
            return false;
        if (!in_a.size || !in_b.size)
            return in_a.size == in_b.size;
        a = (const char *)in_a.data + in_a.size;
        b = (const char *)in_b.data + in_b.size;
    }
}

static bool other_code(mg_error *error) {
    return error_set(error, MG_ERROR_FORMAT, "its bytecode is not the code that ran");
}

static bool same_function(const mg_bytecode *a, const mg_bytecode *b, size_t index,
                          mg_error *error) {
    const mg_bytecode_function *function = mg_bytecode_function_at(a, index);
    if (strcmp(function->name, mg_bytecode_function_at(b, index)->name) != 0 ||
        function->instruction_count != mg_bytecode_function_at(b, index)->instruction_count)
        return other_code(error);
    bool is_same = true;
    for (size_t i = 0; is_same && i < function->instruction_count; i++) {
        char *in_a = mg_bytecode_instruction_text(a, index, i, error);
        char *in_b = mg_bytecode_instruction_text(b, index, i, error);
        is_same = in_a && in_b && (differ_only_in_addresses(in_a, in_b) || other_code(error));
        mg_free(in_a);
        mg_free(in_b);
    }
    return is_same;
}

static bool same_constants(const mg_bytecode *a, const mg_bytecode *b, mg_error *error) {
    bool is_same =
        mg_bytecode_constant_count(a) == mg_bytecode_constant_count(b) || other_code(error);
    for (size_t i = 0; is_same && i < mg_bytecode_constant_count(a); i++) {
        if (bytes_equal(mg_bytecode_constant_value(a, i), mg_bytecode_constant_value(b, i)))
            continue;
        char *type = mg_bytecode_constant_type(a, i, error);
        is_same = type && (strstr(type, "address") || other_code(error));
        mg_free(type);
    }
    return is_same;
}

/* Equal but for addresses and metadata, which publishing may change. */
static bool same_code(const search *job, mg_bytes built, mg_error *error) {
    mg_log_module module = job->log->modules[job->module];
    if (bytes_equal(module.bytecode, built))
        return true;
    module.bytecode = built;
    mg_bytecode *other = module_open(&module, error);
    size_t count = mg_bytecode_function_count(job->code);
    bool is_same = other && (mg_bytecode_function_count(other) == count || other_code(error)) &&
                   same_constants(job->code, other, error);
    for (size_t i = 0; is_same && i < count; i++)
        is_same = same_function(job->code, other, i, error);
    mg_bytecode_close(other);
    return is_same;
}

/* --- Filling the log --- */

static bool has_label(const mg_gaslog *log, const mg_address *address) {
    char text[MG_ADDRESS_TEXT_SIZE];
    mg_address_format(address, text);
    for (size_t i = 0; i < log->label_count; i++)
        if (strcmp(log->labels[i].address, text) == 0)
            return true;
    return false;
}

/* The framework's addresses have many names each, and are short already. */
static bool offer_label(mg_gaslog *log, const mg_address *address, const char *name) {
    return mg_address_is_special(address) || !name[0] || has_label(log, address) ||
           mg_gaslog_label(log, address, name, NULL);
}

static bool is_declared_under(const mg_package_unit *unit, const char *name) {
    char words[256];
    size_t size = (size_t)snprintf(words, sizeof words, "module %s::", name);
    return size < sizeof words && memmem(unit->source.data, unit->source.size, words, size);
}

/* Of several names for the module's address, the one in its own heading is what its author reads.
 */
static const char *name_of_address(const mg_package_info *package, const mg_package_unit *unit) {
    const char *chosen = "";
    for (size_t i = 0; i < package->address_count; i++) {
        const mg_named_address *named = &package->addresses[i];
        if (address_equal(&named->address, &unit->address) &&
            (!chosen[0] || is_declared_under(unit, named->name)))
            chosen = named->name;
    }
    return chosen;
}

static bool fill_functions(const search *job, const module_source *source) {
    const mg_gaslog *log = job->log;
    for (size_t i = 0; i < log->function_count; i++) {
        mg_log_function *function = (mg_log_function *)&log->functions[i];
        if (function->module == job->module && !function->source[0] &&
            !module_source_fill(source, function, &store_of(log)->pool))
            return false;
    }
    return true;
}

static bool adopt(search *job, const mg_package_info *package, const mg_package_unit *unit,
                  const module_source *source) {
    arena *pool = &store_of(job->log)->pool;
    const char *slash = strrchr(unit->source_path, '/');
    const char *file =
        slash ? arena_string(pool, slash + 1) : arena_format(pool, "%s.move", unit->name);
    if (!file || !fill_functions(job, source))
        return false;
    mg_log_module *module = (mg_log_module *)&job->log->modules[job->module];
    module->file = file;
    module->no_source = "";
    job->is_found = true;
    return mg_bytecode_is_script(job->code) ||
           offer_label(job->log, mg_bytecode_address(job->code), name_of_address(package, unit));
}

static bool reject(search *job, const char *where, const char *name, const mg_error *problem) {
    if (job->reason.code == MG_OK)
        (void)error_set(&job->reason, problem->code, "%s%s: %s", where, name, problem->message);
    return problem->code != MG_ERROR_MEMORY;
}

static bool try_unit(search *job, const mg_package_info *package, const mg_package_unit *unit) {
    bool is_on_chain = !package->build_folder[0];
    module_source source = {0};
    mg_error problem;
    bool ok;
    if ((is_on_chain || same_code(job, unit->bytecode, &problem)) &&
        module_source_open(&source, unit->source, unit->source_map, job->code, &problem))
        ok = adopt(job, package, unit, &source);
    else
        ok = reject(job, is_on_chain ? "on chain, in the package " : "in the build of ",
                    package->name, &problem);
    module_source_free(&source);
    return ok;
}

static bool try_package(search *job, mg_package *package) {
    const mg_package_info *info = mg_package_describe(package);
    if (mg_bytecode_is_script(job->code)) {
        for (size_t i = 0; i < info->script_count && !job->is_found; i++)
            if (!try_unit(job, info, &info->scripts[i]))
                return false;
        return true;
    }
    const char *name = mg_bytecode_name(job->code);
    const mg_address *address = mg_bytecode_address(job->code);
    const mg_package_unit *unit = NULL;
    mg_error problem;
    if (!mg_package_find_module(package, address, name, &unit, &problem) ||
        (!unit && !mg_package_find_module(package, NULL, name, &unit, &problem)))
        return reject(job, "in the build of ", info->name, &problem);
    return !unit || try_unit(job, info, unit);
}

static bool try_chain(search *job, mg_chain *chain) {
    const mg_address *address = mg_bytecode_address(job->code);
    const char *name = mg_bytecode_name(job->code);
    const mg_package_unit *unit = NULL;
    if (job->on_chain && mg_package_find_module(job->on_chain, address, name, &unit, NULL) && unit)
        return try_package(job, job->on_chain);
    mg_package_free(job->on_chain);
    job->on_chain = NULL;
    mg_bytes registry;
    mg_error problem;
    if (mg_chain_resource(chain, address, "0x1::code::PackageRegistry", &registry, &problem))
        job->on_chain = mg_package_from_registry(registry, address, name, &problem);
    if (job->on_chain)
        return try_package(job, job->on_chain);
    return problem.code == MG_ERROR_NOT_FOUND || reject(job, "on chain", "", &problem);
}

static bool search_module(const mg_sources *sources, search *job) {
    mg_log_module *module = (mg_log_module *)&job->log->modules[job->module];
    job->is_found = false;
    job->reason.code = MG_OK;
    mg_bytecode *code = module_open(module, &job->reason);
    job->code = code;
    bool ok = job->reason.code != MG_ERROR_MEMORY;
    for (size_t i = 0; ok && code && !job->is_found && i < sources->package_count; i++)
        ok = try_package(job, sources->packages[i].package);
    if (ok && code && !job->is_found && sources->chain && !mg_bytecode_is_script(code) &&
        (sources->with_framework || !mg_is_framework_name(module->name)))
        ok = try_chain(job, sources->chain);
    mg_bytecode_close(code);
    if (!ok || job->is_found)
        return ok;
    const char *reason =
        module->no_source[0] ? module->no_source : "it is in no package that was given";
    if (job->reason.code != MG_OK)
        reason = arena_string(&store_of(job->log)->pool, job->reason.message);
    module->no_source = reason ? reason : "";
    return reason != NULL;
}

bool mg_sources_apply(mg_sources *sources, mg_gaslog *log, mg_error *error) {
    search job = {.log = log};
    bool ok = true;
    for (; ok && job.module < log->module_count; job.module++)
        ok = log->modules[job.module].file[0] || search_module(sources, &job);
    mg_package_free(job.on_chain);
    for (size_t i = 0; ok && i < sources->package_count; i++) {
        const mg_package_info *info = mg_package_describe(sources->packages[i].package);
        for (size_t j = 0; ok && j < info->address_count; j++)
            ok = offer_label(log, &info->addresses[j].address, info->addresses[j].name);
    }
    return ok || error_memory(error);
}
