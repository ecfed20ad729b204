/* Gives a module's functions their text and line tables, from its source and source map. */
#ifndef MOVEGAS_PROFILER_SOURCE_SOURCE_LINES_H
#define MOVEGAS_PROFILER_SOURCE_SOURCE_LINES_H

#include "package/source_map.h"
#include "profiler/log/log.h"

typedef struct module_source {
    source_map map;
    mg_bytes text; /* with the line ends that the compiler saw */
    uint32_t *line_starts;
    size_t line_count;
    arena pool;
} module_source;

/* Fills a `{0}` source, which must be freed even after a failure. Unless memory ran out, a failure
 * says in a clause how the map does not fit the text or the code. The arguments must outlive it. */
bool module_source_open(module_source *source, mg_bytes text, mg_bytes map, const mg_bytecode *code,
                        mg_error *error);
void module_source_free(module_source *source);

/* Sets the source fields of a function of that code, with memory from `pool`. A function that the
 * compiler made up keeps none. False if memory runs out. */
bool module_source_fill(const module_source *source, mg_log_function *function, arena *pool);

#endif
