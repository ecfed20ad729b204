/* Merging modules and functions, with their sources. */
#include "profiler/log/merger.h"

#include "base/table.h"

/* Keeps the least text that is not empty. */
static void keep_any(mg_merger *merger, const char **kept, const char *text) {
    if (text[0])
        merger_keep_least(merger, kept, text, !(*kept)[0]);
}

/* Comparing bytecode is far quicker than hashing it, so only its end is in the key: modules that
 * share a key are told apart by a serial number. Scripts all have one name, and are hashed whole.
 */
static uint32_t merge_module(mg_merger *merger, const mg_log_module *from) {
    mg_bytes code = from->bytecode;
    size_t hashed = from->name[0] == '<' || code.size < 64 ? code.size : 64;
    for (uint64_t serial = 0;; serial++) {
        dictionary *keys = &merger->modules.keys;
        key_text(keys, from->name);
        key_number(keys, hashed ? table_hash(code.data + code.size - hashed, hashed) : 0);
        key_number(keys, serial);
        bool is_new;
        mg_log_module *kept = merger_item(merger, &merger->modules, sizeof *kept, &is_new);
        if (!kept)
            return MG_NONE;
        if (is_new)
            *kept = (mg_log_module){merger_keep(merger, from->name),
                                    merger_keep_bytes(merger, code), "", ""};
        if (!is_new && !bytes_equal(kept->bytecode, code))
            continue;
        /* Once some log has the module's source, why another lacks it is of no interest. */
        if (from->file[0] && !kept->file[0])
            kept->no_source = "";
        keep_any(merger, &kept->file, from->file);
        if (from->file[0] || !kept->file[0])
            keep_any(merger, &kept->no_source, from->no_source);
        return (uint32_t)(kept - (mg_log_module *)merger->modules.items);
    }
}

static mg_bytes line_table(const mg_log_function *function) {
    return (mg_bytes){(const uint8_t *)function->lines, function->line_count * sizeof(uint32_t)};
}

/* Negative if `a` has the better source. Which of two is kept must not depend on their order. */
static int compare_sources(const mg_log_function *a, const mg_log_function *b) {
    if (!a->source[0] || !b->source[0])
        return COMPARE(!a->source[0], !b->source[0]);
    int order = COMPARE(a->first_line, b->first_line);
    order = order ? order : strcmp(a->source, b->source);
    return order ? order : bytes_compare(line_table(a), line_table(b));
}

static void keep_source(mg_merger *merger, merged_function *kept, const mg_log_function *from,
                        const log_origin *origin) {
    kept->function.first_line = from->first_line;
    kept->function.source = merger_keep(merger, from->source);
    kept->function.lines = (const uint32_t *)merger_keep_bytes(merger, line_table(from)).data;
    kept->function.line_count = from->line_count;
    mg_bytes columns = {(const uint8_t *)origin->columns, origin->column_count * sizeof(uint32_t)};
    kept->origin = *origin;
    kept->origin.package = merger_keep(merger, origin->package);
    kept->origin.path = merger_keep(merger, origin->path);
    kept->origin.columns = (const uint32_t *)merger_keep_bytes(merger, columns).data;
    kept->origin.unmapped_source = merger_keep(merger, origin->unmapped_source);
}

static merged_function *find_function(mg_merger *merger, const mg_log_function *from,
                                      uint32_t module, uint32_t guess, bool *is_new) {
    dictionary *keys = &merger->functions.keys;
    merged_function *item =
        guess < keys->count ? (merged_function *)merger->functions.items + guess : NULL;
    *is_new = false;
    if (item && item->function.module == module &&
        item->function.instruction_count == from->instruction_count &&
        strcmp(item->function.name, from->name) == 0)
        return item;
    key_text(keys, from->name);
    key_number(keys, (uint64_t)module << 32 | from->instruction_count);
    return merger_item(merger, &merger->functions, sizeof *item, is_new);
}

static uint32_t merge_function(mg_merger *merger, const mg_log_function *from,
                               const log_origin *origin, uint32_t module, uint32_t guess) {
    bool is_new;
    merged_function *item = find_function(merger, from, module, guess, &is_new);
    if (!item)
        return MG_NONE;
    mg_log_function *kept = &item->function;
    if (is_new) {
        *kept = (mg_log_function){merger_keep(merger, from->name), module, from->definition,
                                  from->instruction_count, .source = ""};
        item->origin = *origin_of(&EMPTY_LOG, 0);
    }
    kept->definition = from->definition < kept->definition ? from->definition : kept->definition;
    kept->is_native |= from->is_native;
    kept->is_entry |= from->is_entry;
    int order = compare_sources(from, kept);
    if (order < 0 ||
        (order == 0 && origin->package[0] && compare_origins(origin, &item->origin) < 0))
        keep_source(merger, item, from, origin);
    return (uint32_t)(item - (merged_function *)merger->functions.items);
}

void merge_functions(mg_merger *merger, const mg_gaslog *log, uint32_t *modules,
                     uint32_t *functions) {
    for (size_t i = 0; i < log->module_count && !merger->failed; i++)
        modules[i] = merge_module(merger, &log->modules[i]);
    for (size_t i = 0; i < log->function_count && !merger->failed; i++)
        functions[i] = merge_function(merger, &log->functions[i], origin_of(log, i),
                                      modules[log->functions[i].module], functions[i]);
}
