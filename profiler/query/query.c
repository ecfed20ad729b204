/* A query's life, its filter, and places in its code. */
#include "base/hex.h"
#include "profiler/query/pattern.h"
#include "profiler/query/query_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include <movegas/framework.h>

/* --- Places --- */

mg_log_site user_site(const mg_query *query, mg_log_site site) {
    if (site.path == MG_NONE)
        return site;
    const mg_log_function *function = function_of(query->log, site.path);
    const mg_log_path *path = &query->log->paths[site.path];
    uint32_t entered = framework_entry(query, site.path);
    if (entered != MG_NONE)
        return (mg_log_site){query->log->paths[entered].parent,
                             query->log->paths[entered].call_offset};
    return function->is_native ? (mg_log_site){path->parent, path->call_offset} : site;
}

code_place place_of(const mg_gaslog *log, mg_log_site site) {
    if (site.path == MG_NONE)
        return (code_place){MG_NONE, 0, MG_NONE};
    const mg_log_function *function = function_of(log, site.path);
    uint32_t line = mg_function_line(function, site.offset);
    return (code_place){log->paths[site.path].function, line,
                        line || function->is_native ? MG_NONE : site.offset};
}

const char *place_text(arena *pool, const mg_gaslog *log, code_place place) {
    if (place.line)
        return arena_format(pool, "%s:%" PRIu32,
                            log->modules[log->functions[place.function].module].file, place.line);
    if (place.offset == MG_OFFSET_ENTRY)
        return "@entry";
    return place.offset == MG_NONE ? "" : arena_format(pool, "@%" PRIu32, place.offset);
}

mg_bytes place_source(const mg_gaslog *log, code_place place) {
    if (!place.line)
        return text_bytes("");
    mg_bytes text = mg_function_line_text(&log->functions[place.function], place.line);
    size_t indent = strspn((const char *)text.data, " \t");
    text = (mg_bytes){text.data + indent, text.size - indent};
    while (text.size && (text.data[text.size - 1] == ' ' || text.data[text.size - 1] == '\t'))
        text.size--;
    return text;
}

/* --- Patterns --- */

typedef enum match {
    MATCH_NONE,
    MATCH_PART,
    MATCH_END, /* the pattern is the name, or what follows one of its "::" */
} match;

static match match_spelling(const char *name, const char *pattern, name_pattern *expression) {
    size_t size = strlen(name);
    size_t wanted = strlen(pattern);
    if (size >= wanted && strcmp(name + size - wanted, pattern) == 0 &&
        (size == wanted || name[size - wanted - 1] == ':'))
        return MATCH_END;
    bool found = strstr(name, pattern) || (expression && pattern_matches(expression, name));
    return found ? MATCH_PART : MATCH_NONE;
}

/* The best match among the ways to write a function's name. */
static match match_function(mg_query *query, const char *name, const char *pattern,
                            name_pattern *expression) {
    buffer_clear(&query->scratch);
    if (strncmp(name, "0x0", 3) == 0 && !mg_is_framework_name(name))
        buffer_format(&query->scratch, "0x%s", name + 2 + strspn(name + 2, "0"));
    const char *spellings[] = {name, mg_query_shorten(query, name), buffer_string(&query->scratch)};
    match best = MATCH_NONE;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        match found = spellings[i][0] ? match_spelling(spellings[i], pattern, expression) : best;
        best = found > best ? found : best;
    }
    return best;
}

/* How each function matches, and how the best of them does. */
static const uint8_t *match_functions(mg_query *query, const char *pattern, match *best,
                                      mg_error *error) {
    const mg_gaslog *log = query->log;
    /* A text that is no regular expression may still be part of a name. */
    mg_error fault;
    name_pattern *expression = pattern_compile(pattern, &fault);
    if (!expression && fault.code != MG_ERROR_ARGUMENT) {
        (void)error_copy(error, &fault);
        return NULL;
    }
    uint8_t *matches = arena_new(&query->pool, uint8_t, log->function_count);
    *best = MATCH_NONE;
    for (size_t i = 0; matches && i < log->function_count; i++) {
        matches[i] = match_function(query, log->functions[i].name, pattern, expression);
        *best = matches[i] > *best ? matches[i] : *best;
    }
    bool ok = expression ? pattern_check(expression, error)
                         : *best != MATCH_NONE || error_copy(error, &fault);
    pattern_free(expression);
    if (!matches || query->names.failed)
        ok = error_memory(error);
    return ok ? matches : NULL;
}

static bool none_matches(const char *pattern, mg_error *error) {
    return error_set(error, MG_ERROR_NOT_FOUND, "no function in the gas log matches '%s'", pattern);
}

const uint32_t *mg_query_find(mg_query *query, const char *pattern, size_t *count,
                              mg_error *error) {
    match best;
    const uint8_t *matches = match_functions(query, pattern, &best, error);
    if (!matches || (best == MATCH_NONE && !none_matches(pattern, error)))
        return NULL;
    const mg_table *table =
        mg_query_top(query, MG_BY_FUNCTION, (mg_order){.by_total = true}, error);
    uint32_t *found = arena_new(&query->pool, uint32_t, query->log->function_count);
    if (!table || (!found && !error_memory(error)))
        return NULL;
    *count = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        uint32_t function = table->rows[i].function;
        if (function != MG_NONE && matches[function] == best)
            found[(*count)++] = function;
    }
    if (*count == 0) {
        (void)error_set(error, MG_ERROR_NOT_FOUND, "the filter leaves nothing of '%s'", pattern);
        return NULL;
    }
    return found;
}

/* --- Opening --- */

static bool apply_filter(mg_query *query, const mg_query_options *options, mg_error *error) {
    const mg_gaslog *log = query->log;
    const uint8_t *focused = NULL;
    const uint8_t *ignored = NULL;
    match best;
    if (options->ignore && !(ignored = match_functions(query, options->ignore, &best, error)))
        return false;
    if (options->focus && !(focused = match_functions(query, options->focus, &best, error)))
        return false;
    if (focused && best == MATCH_NONE)
        return none_matches(options->focus, error);
    bool *is_dropped = arena_new(&query->pool, bool, log->path_count);
    if (!is_dropped)
        return error_memory(error);
    query->keeps_outside = !focused;
    for (size_t i = 0; i < log->path_count; i++) {
        const mg_log_path *path = &log->paths[i];
        is_dropped[i] = (ignored && ignored[path->function]) ||
                        (path->parent != MG_NONE && is_dropped[path->parent]);
        query->is_kept[i] = !is_dropped[i] && (query_keeps(query, path->parent) ||
                                               (focused && focused[path->function]));
    }
    return true;
}

static bool prepare(mg_query *query, const mg_query_options *options, mg_error *error) {
    const mg_gaslog *log = query->log;
    query->is_kept = arena_new(&query->pool, bool, log->path_count);
    query->module_count = log->module_count;
    query->modules = arena_new(&query->pool, mg_bytecode *, log->module_count);
    query->is_unreadable = arena_new(&query->pool, bool, log->module_count);
    if (!query->is_kept || !query->modules || !query->is_unreadable)
        return error_memory(error);
    return apply_filter(query, options, error) && (tree_make(query) || error_memory(error));
}

mg_query *mg_query_open(const mg_gaslog *log, const mg_query_options *options, mg_error *error) {
    mg_query *query = calloc(1, sizeof *query);
    if (!query) {
        (void)error_memory(error);
        return NULL;
    }
    query->log = query->names.logs[0] = log;
    if (prepare(query, options ? options : &(mg_query_options){0}, error))
        return query;
    mg_query_close(query);
    return NULL;
}

void mg_query_close(mg_query *query) {
    if (!query)
        return;
    for (size_t i = 0; query->modules && i < query->module_count; i++)
        mg_bytecode_close(query->modules[i]);
    tree_free(query);
    keyed_list_free(&query->touches);
    name_book_free(&query->names);
    buffer_free(&query->scratch);
    arena_free(&query->pool);
    free(query);
}

const mg_gaslog *mg_query_log(const mg_query *query) {
    return query->log;
}

const mg_cost *mg_query_total(const mg_query *query) {
    return &query->total;
}

const char *mg_query_shorten(mg_query *query, const char *text) {
    return name_shorten(&query->names, text);
}

const char *mg_query_fold(mg_query *query, const char *text, size_t width) {
    return name_fold(&query->names, text, width);
}

static const char *name_charge(mg_query *query, const mg_log_charge *charge,
                               const log_detail *detail) {
    buffer_clear(&query->scratch);
    charge_write_label(&query->scratch, charge, detail);
    const char *name = query->scratch.failed
                           ? NULL
                           : arena_text(&query->pool, query->scratch.data, query->scratch.size);
    query->names.failed |= !name;
    return name ? name : charge->name;
}

const char *mg_query_charge_name(mg_query *query, const mg_log_charge *charge) {
    return name_charge(query, charge, &NO_DETAIL);
}

const char *mg_query_charge_label(mg_query *query, const mg_log_charge *charge) {
    const mg_gaslog *log = query->log;
    return name_charge(query, charge,
                       is_charge_of(log, charge) ? detail_of(log, charge) : &NO_DETAIL);
}

bool mg_query_check_names(const mg_query *query, mg_error *error) {
    return !query->names.failed || error_memory(error);
}
