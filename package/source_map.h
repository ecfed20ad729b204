/* A `.mvsm` file: where in the source each instruction came from. */
#ifndef MOVEGAS_PACKAGE_SOURCE_MAP_H
#define MOVEGAS_PACKAGE_SOURCE_MAP_H

#include "base/arena.h"
#include "base/buffer.h"

/* Bytes of a file. */
typedef struct source_span {
    const uint8_t *file; /* its SHA2-256, within the map's bytes */
    uint32_t start;
    uint32_t end;
} source_span;

/* Holds from `offset` up to the next entry's. */
typedef struct code_span {
    uint16_t offset;
    source_span span;
} code_span;

typedef struct function_map {
    uint16_t definition;
    source_span name;
    size_t parameter_count;
    mg_bytes local_names;  /* see source_map_local_names */
    const code_span *code; /* by offset */
    size_t code_count;
} function_map;

typedef struct source_map {
    const uint8_t *file;
    mg_bytes module;               /* its name; empty for a script */
    const function_map *functions; /* by definition */
    size_t function_count;
} source_map;

/* The result points into `bytes` and `pool`. */
bool source_map_read(mg_bytes bytes, arena *pool, source_map *map, mg_error *error);
/* NULL if the map lacks it. */
const function_map *source_map_function(const source_map *map, size_t definition);
/* The names of the parameters and then of the other locals, in `pool`. NULL if memory runs out. */
const char *const *source_map_local_names(const function_map *function, arena *pool, size_t *count);

#endif
