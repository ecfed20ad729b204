/* Records a trace in constant memory. Start from `{0}`. */
#ifndef MOVEGAS_PROFILER_RECORD_TRACE_WRITER_H
#define MOVEGAS_PROFILER_RECORD_TRACE_WRITER_H

#include "profiler/log/spool.h"

#include <movegas/hooks.h>

typedef struct trace_writer {
    uint8_t *next;              /* in `chunk` */
    uint8_t *limit;             /* past it, another record might not fit */
    const mg_path *current;     /* that of the last record */
    struct known_block *blocks; /* an open hash table, by address */
    size_t block_mask;
    uint32_t block_count;
    uint8_t *chunk;
    char *folder;
    spool spilled;
    mg_error failure;              /* the first one in this transaction */
    struct value_recorder *values; /* NULL unless they were asked for: see trace_values.c */
} trace_writer;

/* What `chunk` cannot hold goes to a file in `folder`; if that is NULL, in $TMPDIR or /tmp. */
bool trace_writer_open(trace_writer *writer, const char *folder, mg_error *error);
void trace_writer_free(trace_writer *writer);
/* NULL is ignored. */
void value_recorder_free(struct value_recorder *recorder);

void trace_begin(trace_writer *writer);
/* Moves the trace to `out`. */
bool trace_finish(trace_writer *writer, spool *out, mg_error *error);

/* Hooks, for a `user` that starts with its trace_writer. */
void trace_step(void *user, const mg_path *path, const mg_step *step);
void trace_block(void *user, const mg_path *path, const mg_block *block);
void trace_call(void *user, const mg_path *path);
void trace_native(void *user, const mg_path *path, uint64_t input_size, uint64_t cost);

void trace_load(trace_writer *writer, const mg_path *path, size_t charge);

#endif
