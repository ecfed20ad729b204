/* One function with its cost in the margin, as source or as disassembly. */
#include "profiler/query/tabulate.h"

#include <movegas/bytecode.h>

#include <inttypes.h>

static bool listed_site(const tabulator *table, mg_log_site site, row_id *id) {
    const mg_gaslog *log = table->query->log;
    if (site.path == MG_NONE || log->paths[site.path].function != table->function)
        return false;
    code_place place = {table->function, 0, site.offset};
    *id = (row_id){"line", "", table->by_offset ? place : place_of(log, site)};
    return true;
}

static bool listed_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return listed_site(table, sample->site, id);
}

static bool listed_call(tabulator *table, uint32_t path, row_id *id) {
    const mg_log_path *callee = &table->query->log->paths[path];
    return listed_site(table, (mg_log_site){callee->parent, callee->call_offset}, id);
}

static mg_listing_line *source_lines(arena *pool, const mg_log_function *function, size_t *count) {
    *count = 0;
    for (const char *at = function->source; *at; at++)
        *count += *at == '\n';
    mg_listing_line *lines = arena_new(pool, mg_listing_line, *count);
    const char *at = function->source;
    for (uint32_t i = 0; lines && i < *count; i++) {
        size_t size = strcspn(at, "\n");
        lines[i].number = function->first_line + i;
        if (!(lines[i].text = arena_text(pool, at, size)))
            return NULL;
        at += size + 1;
    }
    return lines;
}

/* Leaves `*code` NULL if the log's bytecode is not that of the function. */
static bool open_code(mg_query *query, const mg_log_function *function, const mg_bytecode **code) {
    mg_bytecode **module = &query->modules[function->module];
    mg_error problem;
    *code = NULL;
    if (!*module && !(*module = module_open(&query->log->modules[function->module], &problem)))
        return problem.code != MG_ERROR_MEMORY;
    const mg_bytecode_function *found = mg_bytecode_function_at(*module, function->definition);
    if (found && found->instruction_count == function->instruction_count)
        *code = *module;
    return true;
}

/* Without bytecode, the log still knows the opcodes that ran. */
static void name_opcodes(const mg_query *query, uint32_t function, mg_listing_line *lines) {
    for (uint32_t i = query->first_of_function[function]; i != MG_NONE;
         i = query->links[i].next_of_function) {
        const mg_log_path *path = &query->log->paths[i];
        for (size_t j = 0; j < path->instruction_count; j++)
            if (path->instructions[j].offset != MG_OFFSET_ENTRY)
                lines[path->instructions[j].offset + 1].text =
                    mg_opcode_describe(path->instructions[j].opcode)->name;
    }
}

/* The signature, which takes the charges on entry, and then the instructions. */
static mg_listing_line *disassembly(mg_query *query, uint32_t index, size_t *count) {
    const mg_log_function *function = &query->log->functions[index];
    *count = function->instruction_count + 1U;
    mg_listing_line *lines = arena_new(&query->pool, mg_listing_line, *count);
    const mg_bytecode *code;
    if (!lines || !open_code(query, function, &code))
        return NULL;
    bool ok = true;
    for (uint32_t i = 0; ok && i < *count; i++) {
        lines[i] = (mg_listing_line){.number = i ? i - 1 : MG_OFFSET_ENTRY,
                                     .text = i ? "" : function->name};
        if (!code)
            continue;
        char *text = i ? mg_bytecode_instruction_text(code, function->definition, i - 1, NULL)
                       : mg_bytecode_function_text(code, function->definition, NULL);
        ok = text && (lines[i].text = arena_string(&query->pool, text));
        mg_free(text);
    }
    if (!code)
        name_opcodes(query, index, lines);
    return ok ? lines : NULL;
}

static size_t index_of(const mg_listing *listing, uint32_t line, uint32_t offset) {
    if (listing->is_source)
        return line - listing->lines[0].number;
    return offset < listing->line_count - 1 ? offset + 1 : 0;
}

/* Marks where the run failed, and the calls that led there. */
static void mark_stop(const mg_gaslog *log, const mg_listing *listing, mg_listing_line *lines) {
    for (mg_log_site site = log->stop; site.path != MG_NONE;) {
        const mg_log_path *path = &log->paths[site.path];
        if (path->function == listing->function)
            lines[index_of(listing, place_of(log, site).line, site.offset)].is_stop = true;
        site = (mg_log_site){path->parent, path->call_offset};
    }
}

static void add_totals(const mg_query *query, mg_listing *listing) {
    uint32_t counted_to = 0; /* a path before this position lies within one that is counted */
    for (uint32_t i = query->first_of_function[listing->function]; i != MG_NONE;
         i = query->links[i].next_of_function) {
        const path_links *links = &query->links[i];
        if (query_keeps(query, i))
            listing->calls += query->log->paths[i].calls;
        if (links->position < counted_to)
            continue;
        mg_cost total = path_total(query, i);
        mg_cost_add(&listing->total, &total);
        counted_to = links->position + links->size;
    }
}

const mg_listing *mg_query_list(mg_query *query, uint32_t function, bool disassemble,
                                mg_error *error) {
    static const row_rules LINES = {listed_sample, listed_call, .counts_instructions = true,
                                    .is_about_function = true};
    const mg_gaslog *log = query->log;
    if (function >= log->function_count) {
        (void)error_set(error, MG_ERROR_ARGUMENT, "the gas log has no function %" PRIu32, function);
        return NULL;
    }
    const mg_log_module *module = &log->modules[log->functions[function].module];
    bool has_source = log->functions[function].source[0] != '\0';
    mg_listing listing = {.function = function,
                          .is_source = has_source && !disassemble,
                          .file = module->file,
                          .no_source = has_source ? "" : module->no_source};
    mg_listing_line *lines =
        listing.is_source
            ? source_lines(&query->pool, &log->functions[function], &listing.line_count)
            : disassembly(query, function, &listing.line_count);
    listing.lines = lines;
    tabulator rows = {query, &LINES, function, .by_offset = !listing.is_source};
    const mg_table *table = lines ? tabulate(&rows, NULL, error) : NULL;
    for (size_t i = 0; table && i < table->row_count; i++) {
        const mg_row *row = &table->rows[i];
        mg_listing_line *line = &lines[index_of(&listing, row->line, row->offset)];
        line->count = row->count > line->count ? row->count : line->count;
        mg_cost_add(&line->self, &row->self);
        mg_cost_add(&line->total, &row->total);
    }
    const mg_listing *result = NULL;
    if (table) {
        add_totals(query, &listing);
        listing.self = table->total;
        mark_stop(log, &listing, lines);
        result = arena_copy(&query->pool, &listing, sizeof listing);
    }
    if (!result)
        (void)error_memory(error);
    return result;
}
