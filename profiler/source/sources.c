/* Finds the package that each of a log's modules came from. */
#include "profiler/source/fill.h"

#include "base/hex.h"
#include "profiler/log/log.h"

#include <movegas/framework.h>
#include <movegas/sources.h>

#include <stdlib.h>

typedef struct known_package {
    mg_package *package;
    bool is_owned;
} known_package;

/* What the search for one module has found. Its functions fail only when memory runs out. */
typedef struct search {
    arena pool;
    mg_bytes bytecode;
    mg_bytecode *code; /* NULL if that cannot be read */
    /* The first source that fits the whole module; or else the first that there is. */
    source_match match;
    bool is_whole;
    const char *reason; /* why the first candidate does not fit; or NULL */
    bool is_in_a_build; /* that candidate is a build folder's */
} search;

struct mg_sources {
    known_package *packages;
    size_t package_count;
    size_t package_capacity;
    mg_registry_reader *read_registry;
    void *registry_user;
    bool with_framework;

    /* Searches that no registry took part in. They hold until a package is added, so that the logs
     * of many transactions need each module's source parsed once. */
    search *kept;
    size_t kept_count;
    size_t kept_capacity;

    mg_source_verdict *verdicts; /* by module, of the last log */
    size_t verdict_count;
    size_t verdict_capacity;
};

static void search_free(search *job) {
    mg_module_source_close(job->match.source);
    mg_bytecode_close(job->code);
    arena_free(&job->pool);
}

static void forget_searches(mg_sources *sources) {
    while (sources->kept_count > 0)
        search_free(&sources->kept[--sources->kept_count]);
}

mg_sources *mg_sources_new(mg_error *error) {
    mg_sources *sources = calloc(1, sizeof *sources);
    if (!sources)
        (void)error_memory(error);
    return sources;
}

void mg_sources_free(mg_sources *sources) {
    if (!sources)
        return;
    forget_searches(sources);
    for (size_t i = 0; i < sources->package_count; i++)
        if (sources->packages[i].is_owned)
            mg_package_free(sources->packages[i].package);
    free(sources->packages);
    free(sources->kept);
    free(sources->verdicts);
    free(sources);
}

bool mg_sources_add_package(mg_sources *sources, mg_package *package, mg_error *error) {
    if (!ARRAY_RESERVE(sources->packages, sources->package_capacity, sources->package_count + 1))
        return error_memory(error);
    forget_searches(sources);
    sources->packages[sources->package_count++] = (known_package){package, false};
    return true;
}

static bool add_owned_package(void *user, mg_package *package, mg_error *error) {
    mg_sources *sources = user;
    if (!package || !mg_sources_add_package(sources, package, error)) {
        mg_package_free(package);
        return false;
    }
    sources->packages[sources->package_count - 1].is_owned = true;
    return true;
}

bool mg_sources_add_folder(mg_sources *sources, const char *folder, mg_error *error) {
    return add_owned_package(sources, mg_package_open(folder, error), error);
}

bool mg_sources_add_tree(mg_sources *sources, const char *folder, size_t *count, mg_error *error) {
    size_t before = sources->package_count;
    bool ok = mg_package_open_all(folder, add_owned_package, sources, error);
    if (count)
        *count = sources->package_count - before;
    return ok;
}

void mg_sources_use_registries(mg_sources *sources, mg_registry_reader *read, void *user,
                               bool with_framework) {
    forget_searches(sources);
    sources->read_registry = read;
    sources->registry_user = user;
    sources->with_framework = with_framework;
}

/* --- Searching --- */

/* `package` is NULL for a registry that could not be read. */
static bool note_misfit(search *job, const mg_package *package, const char *problem) {
    if (job->reason)
        return true;
    const mg_package_info *info = package ? mg_package_describe(package) : NULL;
    job->is_in_a_build = info && info->build_folder[0];
    job->reason =
        info ? arena_format(&job->pool, "%s %s: %s",
                            job->is_in_a_build ? "in the build of" : "on chain, in the package",
                            info->name, problem)
             : arena_format(&job->pool, "on chain: %s", problem);
    return job->reason != NULL;
}

static bool note_failure(search *job, const mg_package *package, const mg_error *problem) {
    return problem->code != MG_ERROR_MEMORY && note_misfit(job, package, problem->message);
}

static bool try_unit(search *job, const mg_package *package, const mg_package_unit *unit) {
    source_match match = {package, unit, mg_module_source_open(unit, job->code, NULL)};
    if (!match.source)
        return false;
    const char *misfit = mg_module_source_misfit(match.source);
    bool ok = !misfit || note_misfit(job, package, misfit);
    job->is_whole = !misfit;
    if (job->is_whole || (!job->match.source && !mg_bytecode_is_script(job->code))) {
        mg_module_source_close(job->match.source);
        job->match = match;
    } else {
        mg_module_source_close(match.source);
    }
    return ok;
}

static bool try_package(search *job, mg_package *package) {
    const mg_package_info *info = mg_package_describe(package);
    if (mg_bytecode_is_script(job->code)) {
        for (size_t i = 0; i < info->script_count && !job->is_whole; i++)
            if (!try_unit(job, package, &info->scripts[i]))
                return false;
        return true;
    }
    const char *name = mg_bytecode_name(job->code);
    const mg_address *address = mg_bytecode_address(job->code);
    const mg_package_unit *unit = NULL;
    mg_error problem;
    if (!mg_package_find_module(package, address, name, &unit, &problem))
        return note_failure(job, package, &problem);
    if (unit)
        return try_unit(job, package, unit);
    /* It may have been published at another address than it was compiled for. A module that only
     * shares its name with one of the framework's is no such case. */
    if (!mg_package_find_module(package, NULL, name, &unit, &problem))
        return note_failure(job, package, &problem);
    bool is_own = unit && strcmp(unit->package, info->name) == 0;
    return !unit || mg_address_is_special(address) ||
           (!is_own && mg_address_is_special(&unit->address)) || try_unit(job, package, unit);
}

static bool needs_registry(const mg_sources *sources, const search *job) {
    return job->code && !job->is_whole && sources->read_registry &&
           !mg_bytecode_is_script(job->code) &&
           (sources->with_framework || !mg_address_is_special(mg_bytecode_address(job->code)));
}

/* `*last` is the package that was unpacked before, which may serve again. */
static bool try_registry(const mg_sources *sources, search *job, mg_package **last) {
    const mg_address *address = mg_bytecode_address(job->code);
    const char *name = mg_bytecode_name(job->code);
    const mg_package_unit *unit = NULL;
    if (*last && mg_package_find_module(*last, address, name, &unit, NULL) && unit)
        return try_unit(job, *last, unit);
    mg_package_free(*last);
    *last = NULL;
    mg_bytes registry;
    mg_error problem;
    if (sources->read_registry(sources->registry_user, address, &registry, &problem))
        *last = mg_package_from_registry(registry, address, name, &problem);
    if (*last)
        return try_package(job, *last);
    return problem.code == MG_ERROR_NOT_FOUND || note_failure(job, NULL, &problem);
}

static bool search_builds(const mg_sources *sources, const mg_log_module *module, search *job) {
    mg_error problem;
    job->bytecode = module->bytecode;
    job->bytecode.data = arena_copy(&job->pool, module->bytecode.data, module->bytecode.size);
    job->code = module_open(module, &problem);
    if (!job->code && problem.code != MG_ERROR_MEMORY)
        job->reason = arena_string(&job->pool, problem.message);
    bool ok = job->bytecode.data && (job->code || job->reason);
    for (size_t i = 0; ok && job->code && !job->is_whole && i < sources->package_count; i++)
        ok = try_package(job, sources->packages[i].package);
    return ok;
}

/* --- Applying --- */

static bool apply_search(const search *job, mg_gaslog *log, uint32_t index,
                         mg_source_verdict *verdict) {
    mg_log_module *module = (mg_log_module *)&log->modules[index];
    bool lacks_lines = true;
    if (job->match.source && !fill_module(log, index, job->code, &job->match, &lacks_lines))
        return false;
    const char *reason = module->no_source;
    if (!lacks_lines)
        reason = "";
    else if (job->reason)
        reason = arena_string(&store_of(log)->pool, job->reason);
    else if (!reason[0])
        reason = "it is in no package that was given";
    module->no_source = reason ? reason : "";
    *verdict = job->is_in_a_build ? MG_SOURCE_BUILD_DIFFERS : MG_SOURCE_NOT_FOUND;
    *verdict = lacks_lines ? *verdict : MG_SOURCE_FOUND;
    return reason != NULL;
}

/* False for the framework's modules as a rule, which are most of a log's and slow to read. */
static bool has_somewhere_to_look(const mg_sources *sources, const mg_log_module *module) {
    return sources->package_count > 0 || (sources->read_registry && sources->with_framework) ||
           !mg_is_framework_name(module->name);
}

static bool apply_to_module(mg_sources *sources, mg_gaslog *log, uint32_t index,
                            mg_package **on_chain) {
    const mg_log_module *module = &log->modules[index];
    mg_source_verdict *verdict = &sources->verdicts[index];
    *verdict = MG_SOURCE_FOUND;
    if (module->file[0] && !module->no_source[0])
        return true;
    if (!has_somewhere_to_look(sources, module))
        return apply_search(&(search){0}, log, index, verdict);
    for (size_t i = 0; i < sources->kept_count; i++)
        if (bytes_equal(sources->kept[i].bytecode, module->bytecode))
            return apply_search(&sources->kept[i], log, index, verdict);
    search job = {0};
    bool ok = search_builds(sources, module, &job);
    bool is_lasting = ok && !needs_registry(sources, &job);
    ok = ok && (is_lasting || try_registry(sources, &job, on_chain)) &&
         apply_search(&job, log, index, verdict);
    if (ok && is_lasting)
        ok = ARRAY_RESERVE(sources->kept, sources->kept_capacity, sources->kept_count + 1);
    if (ok && is_lasting)
        sources->kept[sources->kept_count++] = job;
    else
        search_free(&job);
    return ok;
}

bool mg_sources_apply(mg_sources *sources, mg_gaslog *log, mg_error *error) {
    mg_package *on_chain = NULL;
    bool ok = ARRAY_RESERVE(sources->verdicts, sources->verdict_capacity, log->module_count);
    for (uint32_t i = 0; ok && i < log->module_count; i++)
        ok = apply_to_module(sources, log, i, &on_chain);
    sources->verdict_count = ok ? log->module_count : 0;
    mg_package_free(on_chain);
    for (size_t i = 0; ok && i < sources->package_count; i++)
        ok = fill_labels(log, sources->packages[i].package);
    return ok || error_memory(error);
}

mg_source_verdict mg_sources_verdict(const mg_sources *sources, size_t module) {
    return module < sources->verdict_count ? sources->verdicts[module] : MG_SOURCE_NOT_FOUND;
}
