#define _GNU_SOURCE /* NOLINT: for memmem */
#include "profiler/source/fill.h"

#include "base/hex.h"
#include "profiler/log/log.h"

#include <stdio.h>

/* --- Labels --- */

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

bool fill_labels(mg_gaslog *log, const mg_package *package) {
    const mg_package_info *info = mg_package_describe(package);
    for (size_t i = 0; i < info->address_count; i++)
        if (!offer_label(log, &info->addresses[i].address, info->addresses[i].name))
            return false;
    return true;
}

static bool is_declared_under(const mg_package_unit *unit, const char *name) {
    char words[256];
    size_t size = (size_t)snprintf(words, sizeof words, "module %s::", name);
    return size < sizeof words && memmem(unit->source.data, unit->source.size, words, size);
}

/* Of several names for the module's address, the one in its own heading is what its author reads.
 */
static const char *name_of_address(const source_match *match) {
    const mg_package_info *package = mg_package_describe(match->package);
    const char *chosen = "";
    for (size_t i = 0; i < package->address_count; i++) {
        const mg_named_address *named = &package->addresses[i];
        if (address_equal(&named->address, &match->unit->address) &&
            (!chosen[0] || is_declared_under(match->unit, named->name)))
            chosen = named->name;
    }
    return chosen;
}

/* --- Functions --- */

/* NULL if memory runs out. */
static log_origin *origin_to_fill(mg_gaslog *log, size_t function) {
    if (log->origin_count != log->function_count) {
        log_origin *all = arena_new(&store_of(log)->pool, log_origin, log->function_count);
        if (!all)
            return NULL;
        for (size_t i = 0; i < log->function_count; i++)
            all[i] = *origin_of(log, i);
        log->origins = all;
        log->origin_count = log->function_count;
    }
    return (log_origin *)&log->origins[function];
}

/* `common` has the package and the path, in the log's memory. */
static bool fill_function(mg_gaslog *log, size_t index, const mg_function_source *found,
                          const log_origin *common) {
    arena *pool = &store_of(log)->pool;
    log_origin *origin = origin_to_fill(log, index);
    const char *text = arena_string(pool, found->text);
    if (!origin || !text)
        return false;
    *origin = *common;
    if (!found->has_lines) {
        origin->unmapped_source = text;
        origin->unmapped_line = found->first_line;
        return true;
    }
    mg_log_function *function = (mg_log_function *)&log->functions[index];
    size_t size = function->instruction_count * sizeof(uint32_t);
    const uint32_t *lines = arena_copy(pool, found->lines, size);
    const uint32_t *columns = arena_copy(pool, found->columns, size);
    if (!lines || !columns)
        return false;
    function->first_line = found->first_line;
    function->source = text;
    function->lines = lines;
    function->line_count = origin->column_count = function->instruction_count;
    origin->columns = columns;
    origin->name_column = found->name_column;
    return true;
}

/* A log from a file may describe a function that its bytecode does not have. */
static bool is_in_code(const mg_log_function *function, const mg_bytecode *code) {
    const mg_bytecode_function *compiled = mg_bytecode_function_at(code, function->definition);
    return compiled && compiled->instruction_count == function->instruction_count;
}

static bool name_file(mg_gaslog *log, uint32_t module, const source_match *match) {
    const char *path = mg_package_source_path(match->package, match->unit);
    const char *slash = strrchr(path[0] ? path : match->unit->source_path, '/');
    arena *pool = &store_of(log)->pool;
    const char *file =
        slash ? arena_string(pool, slash + 1) : arena_format(pool, "%s.move", match->unit->name);
    if (file)
        ((mg_log_module *)&log->modules[module])->file = file;
    return file != NULL;
}

bool fill_module(mg_gaslog *log, uint32_t module, const mg_bytecode *code,
                 const source_match *match, bool *lacks_lines) {
    arena *pool = &store_of(log)->pool;
    log_origin common = {
        .package = arena_string(pool, match->unit->package),
        .path = arena_string(pool, mg_package_source_path(match->package, match->unit)),
        .unmapped_source = ""};
    if (!common.package || !common.path)
        return false;
    /* The framework of another release still shows what a function does. An author's own changed
     * function would only mislead. */
    bool takes_other_code =
        !mg_bytecode_is_script(code) && mg_address_is_special(mg_bytecode_address(code));
    bool is_whole = !mg_module_source_misfit(match->source);
    bool is_used = is_whole;
    *lacks_lines = false;
    for (size_t i = 0; i < log->function_count; i++) {
        const mg_log_function *function = &log->functions[i];
        if (function->module != module || !is_in_code(function, code) ||
            (function->source[0] && !is_whole))
            continue;
        const mg_function_source *found =
            mg_module_source_function(match->source, function->definition, NULL);
        bool is_wanted = found && found->text[0] && (found->is_same_code || takes_other_code);
        if (!found || (is_wanted && !fill_function(log, i, found, &common)))
            return false;
        is_used |= is_wanted;
        *lacks_lines |= !is_whole && !found->has_lines;
    }
    return !is_used || (name_file(log, module, match) && fill_local_names(log, module, match) &&
                        (mg_bytecode_is_script(code) ||
                         offer_label(log, mg_bytecode_address(code), name_of_address(match))));
}
