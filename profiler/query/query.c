/* A query's filter, its samples and its totals by path. */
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
    if (mg_is_framework_name(function->name) && query->links[site.path].user_call.path != MG_NONE)
        return query->links[site.path].user_call;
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

/* --- Samples --- */

static inline bool visit_gas(mg_sample *sample, mg_gas gas, uint64_t count, sample_visitor *visit,
                             void *user) {
    sample->amount = gas.units;
    sample->net = gas.worth;
    sample->count = count;
    return (!count && !gas.units && !gas.worth.octas && !gas.worth.millionths) ||
           visit(user, sample);
}

bool visit_code(const mg_gaslog *log, uint32_t path, sample_visitor *visit, void *user) {
    const mg_log_path *node = &log->paths[path];
    const mg_log_function *function = function_of(log, path);
    mg_sample sample = {.category = MG_CATEGORY_EXECUTION,
                        .site = {path, 0},
                        .line = function->first_line,
                        .is_native = true};
    if (!visit_gas(&sample, node->native_cost, function->is_native ? node->calls : 0, visit, user))
        return false;
    sample.is_native = false;
    for (size_t i = 0; i < node->instruction_count; i++) {
        const mg_log_instruction *instruction = &node->instructions[i];
        sample.site.offset = instruction->offset;
        sample.line = mg_function_line(function, instruction->offset);
        sample.opcode = MG_OP_CREATE_TY;
        if (!visit_gas(&sample, instruction->type_cost, instruction->type_count, visit, user))
            return false;
        sample.opcode = instruction->opcode;
        if (!visit_gas(&sample, instruction->cost, instruction->count, visit, user))
            return false;
    }
    return true;
}

bool visit_charge(const mg_gaslog *log, const mg_log_charge *charge, sample_visitor *visit,
                  void *user) {
    mg_sample sample = {.category = mg_charge_category(charge->kind),
                        .site = charge->site,
                        .line = place_of(log, charge->site).line,
                        .charge = charge};
    if (!visit_gas(&sample, charge->gas, charge->count, visit, user))
        return false;
    sample.category = MG_CATEGORY_STORAGE_FEE;
    if (!visit_gas(&sample, (mg_gas){charge->fee, money_of_octas(charge->fee)}, 0, visit, user))
        return false;
    sample.category = MG_CATEGORY_STORAGE_REFUND;
    mg_money repaid = mg_money_subtract((mg_money){0}, money_of_octas(charge->refund));
    return visit_gas(&sample, (mg_gas){charge->refund, repaid}, 0, visit, user);
}

bool mg_query_samples(const mg_query *query, bool (*visit)(void *user, const mg_sample *),
                      void *user) {
    const mg_gaslog *log = query->log;
    for (uint32_t i = 0; i < log->path_count; i++)
        if (query_keeps(query, i) && !visit_code(log, i, visit, user))
            return false;
    for (size_t i = 0; i < log->charge_count; i++)
        if (query_keeps(query, log->charges[i].site.path) &&
            !visit_charge(log, &log->charges[i], visit, user))
            return false;
    return true;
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
        query->paths[i].is_kept = !is_dropped[i] && (query_keeps(query, path->parent) ||
                                                     (focused && focused[path->function]));
    }
    return true;
}

static void link_callers(mg_query *query) {
    const mg_gaslog *log = query->log;
    for (uint32_t i = 0; i < log->path_count; i++) {
        const mg_log_path *path = &log->paths[i];
        path_links *links = &query->links[i];
        *links = (path_links){.first_child = MG_NONE,
                              .first_charge = MG_NONE,
                              .root = i,
                              .size = 1,
                              .user_call = {MG_NONE, 0},
                              .framework_entry = MG_NONE};
        if (path->parent == MG_NONE)
            continue;
        const path_links *above = &query->links[path->parent];
        bool is_inner = mg_is_framework_name(function_of(log, path->parent)->name);
        links->root = above->root;
        links->user_call =
            is_inner ? above->user_call : (mg_log_site){path->parent, path->call_offset};
        if (mg_is_framework_name(function_of(log, i)->name))
            links->framework_entry = is_inner ? above->framework_entry : i;
    }
}

static void push(uint32_t *first, uint32_t *next, uint32_t item) {
    *next = *first;
    *first = item;
}

static void link_tree(mg_query *query) {
    const mg_gaslog *log = query->log;
    path_links *links = query->links;
    for (uint32_t i = (uint32_t)log->path_count; i-- > 0;) {
        uint32_t parent = log->paths[i].parent;
        if (parent == MG_NONE)
            continue;
        push(&links[parent].first_child, &links[i].next_sibling, i);
        links[parent].size += links[i].size;
    }
    for (uint32_t i = 0, next_root = 0; i < log->path_count; i++) {
        if (log->paths[i].parent == MG_NONE) {
            links[i].position = next_root;
            next_root += links[i].size;
        }
        query->path_at[links[i].position] = i;
        uint32_t next = links[i].position + 1;
        for (uint32_t child = links[i].first_child; child != MG_NONE;
             child = links[child].next_sibling) {
            links[child].position = next;
            next += links[child].size;
        }
    }
    memset(query->first_of_function, 0xFF, log->function_count * sizeof(uint32_t));
    for (size_t position = log->path_count; position-- > 0;) {
        uint32_t i = query->path_at[position];
        push(&query->first_of_function[log->paths[i].function], &links[i].next_of_function, i);
    }
    query->first_outside_charge = MG_NONE;
    for (uint32_t i = (uint32_t)log->charge_count; i-- > 0;) {
        uint32_t path = log->charges[i].site.path;
        push(path == MG_NONE ? &query->first_outside_charge : &links[path].first_charge,
             &query->next_charge[i], i);
    }
}

static bool add_to_path(void *user, const mg_sample *sample) {
    mg_query *query = user;
    mg_cost_add_sample(&query->total, sample);
    if (sample->site.path != MG_NONE)
        mg_cost_add_sample(&query->paths[sample->site.path].self, sample);
    return true;
}

static bool prepare(mg_query *query, const mg_query_options *options, mg_error *error) {
    const mg_gaslog *log = query->log;
    query->paths = arena_new(&query->pool, mg_path_cost, log->path_count);
    query->links = arena_new(&query->pool, path_links, log->path_count);
    query->next_charge = arena_new(&query->pool, uint32_t, log->charge_count);
    query->path_at = arena_new(&query->pool, uint32_t, log->path_count);
    query->first_of_function = arena_new(&query->pool, uint32_t, log->function_count);
    query->module_count = log->module_count;
    query->modules = arena_new(&query->pool, mg_bytecode *, log->module_count);
    query->is_unreadable = arena_new(&query->pool, bool, log->module_count);
    if (!query->is_unreadable || !query->paths || !query->links || !query->next_charge ||
        !query->path_at || !query->first_of_function || !query->modules)
        return error_memory(error);
    if (!apply_filter(query, options, error))
        return false;
    link_callers(query);
    link_tree(query);
    (void)mg_query_samples(query, add_to_path, query);
    for (size_t i = log->path_count; i-- > 0;) {
        mg_path_cost *cost = &query->paths[i];
        mg_cost_add(&cost->total, &cost->self);
        if (log->paths[i].parent != MG_NONE)
            mg_cost_add(&query->paths[log->paths[i].parent].total, &cost->total);
    }
    return true;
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

const mg_path_cost *mg_query_paths(const mg_query *query) {
    return query->paths;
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
