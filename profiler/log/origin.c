#include "profiler/log/origin.h"

#include "base/buffer.h"
#include "base/sort.h"

const log_origin *origin_of(const mg_gaslog *log, size_t function) {
    static const log_origin unknown = {.package = "", .path = "", .unmapped_source = ""};
    return function < log->origin_count ? &log->origins[function] : &unknown;
}

bool origins_are_sound(const mg_gaslog *log) {
    if (log->origin_count != 0 && log->origin_count != log->function_count)
        return false;
    for (size_t i = 0; i < log->origin_count; i++)
        if (log->origins[i].column_count != 0 &&
            log->origins[i].column_count != log->functions[i].line_count)
            return false;
    return true;
}

static mg_bytes column_table(const log_origin *origin) {
    return (mg_bytes){(const uint8_t *)origin->columns, origin->column_count * sizeof(uint32_t)};
}

/* The operands are swapped, so that an empty field sorts after a filled one. */
int compare_origins(const log_origin *a, const log_origin *b) {
    int order = strcmp(b->path, a->path);
    order = order ? order : strcmp(b->package, a->package);
    order = order ? order : bytes_compare(column_table(b), column_table(a));
    order = order ? order : strcmp(b->unmapped_source, a->unmapped_source);
    order = order ? order : COMPARE(b->unmapped_line, a->unmapped_line);
    return order ? order : COMPARE(b->name_column, a->name_column);
}

mg_source_place mg_gaslog_place(const mg_gaslog *log, uint32_t function, uint32_t offset) {
    const log_origin *origin = origin_of(log, function);
    mg_source_place place = {.package = origin->package, .path = origin->path};
    if (function < log->function_count && log->functions[function].first_line > 0) {
        bool is_instruction = offset < log->functions[function].line_count;
        place.line = mg_function_line(&log->functions[function], offset);
        place.column = !is_instruction                 ? origin->name_column
                       : offset < origin->column_count ? origin->columns[offset]
                                                       : 0;
    }
    return place;
}

const char *mg_gaslog_file(const mg_gaslog *log, uint32_t function) {
    const char *path = origin_of(log, function)->path;
    return path[0] || function >= log->function_count
               ? path
               : log->modules[log->functions[function].module].file;
}

const char *mg_gaslog_unmapped_source(const mg_gaslog *log, uint32_t function,
                                      uint32_t *first_line) {
    *first_line = origin_of(log, function)->unmapped_line;
    return origin_of(log, function)->unmapped_source;
}
