/* The names of parameters and locals, for a log that has values to show under them. */
#include "profiler/log/trace_values.h"
#include "profiler/source/fill.h"

enum {
    MAX_LOCALS = 256
};

static void add_names(buffer *out, uint32_t function, const mg_function_source *source) {
    if (source->local_name_count == 0 || source->local_name_count > MAX_LOCALS)
        return;
    values_begin_record(out, RECORD_NAMES, function, source->local_name_count);
    for (size_t i = 0; i < source->local_name_count; i++) {
        const char *name = source->local_names[i];
        values_add_item(out, MG_VALUE_HELD, strlen(name) < MG_VALUE_TEXT_SIZE ? name : "");
    }
}

bool fill_local_names(mg_gaslog *log, uint32_t module, const source_match *match) {
    if (!values_attachment(log, VALUES_ATTACHMENT))
        return true;
    const mg_bytes *known = values_attachment(log, NAMES_ATTACHMENT);
    buffer names = {0};
    if (known)
        buffer_add(&names, known->data, known->size);
    size_t known_size = names.size;
    bool ok = true;
    for (uint32_t i = 0; ok && i < log->function_count; i++) {
        const mg_log_function *function = &log->functions[i];
        if (function->module != module)
            continue;
        const mg_function_source *source =
            mg_module_source_function(match->source, function->definition, NULL);
        ok = source != NULL;
        if (ok)
            add_names(&names, i, source);
    }
    ok = ok && !names.failed &&
         (names.size == known_size ||
          mg_gaslog_attach(log, NAMES_ATTACHMENT, buffer_bytes(&names), NULL));
    buffer_free(&names);
    return ok;
}
