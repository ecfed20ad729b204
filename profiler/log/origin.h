/* Where the source of a log's function comes from. A log has one origin for each function, in the
 * same order, or none at all. They lie apart because mg_log_function cannot gain fields. */
#ifndef MOVEGAS_PROFILER_LOG_ORIGIN_H
#define MOVEGAS_PROFILER_LOG_ORIGIN_H

#include <movegas/gaslog.h>

typedef struct mg_log_origin {
    const char *package; /* its name; or "" */
    const char *path;    /* of the file, from the package's folder; or "" */
    uint32_t name_column;
    const uint32_t *columns; /* one for each of the function's `lines`, or none */
    size_t column_count;
    /* The text of a function whose instructions have no lines, and the line that it starts on. */
    const char *unmapped_source;
    uint32_t unmapped_line;
} log_origin;

/* An empty one if the log has none. */
const log_origin *origin_of(const mg_gaslog *log, size_t function);
/* Whether the log's origins agree with its functions. */
bool origins_are_sound(const mg_gaslog *log);
/* A total order in which an origin that says more comes first. */
int compare_origins(const log_origin *a, const log_origin *b);

#endif
