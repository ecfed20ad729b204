/* The file with a row for each entry. */
#ifndef MOVEGAS_RUN_BATCH_ROWS_H
#define MOVEGAS_RUN_BATCH_ROWS_H

#include "run/batch/task.h"

#include <stdio.h>

typedef struct rows_layout {
    bool is_csv;
    bool is_comparison;
} rows_layout;

rows_layout rows_layout_of(const char *path, bool is_comparison);
/* Fills the task's `row`. */
void row_format(rows_layout layout, task *done);

/* Start from `{0}`, which ignores all that it is given. */
typedef struct rows_file {
    const char *path;
    FILE *stream;
    uint64_t size;
} rows_file;

/* Fails if another run is writing the file. Keeps the first `size` bytes: rows that were written
 * after a checkpoint are to come again. */
bool rows_open(rows_file *rows, const char *path, rows_layout layout, uint64_t size,
               mg_error *error);
bool rows_add(rows_file *rows, mg_bytes row, mg_error *error);
/* Puts all rows so far on the disk. */
bool rows_sync(rows_file *rows, mg_error *error);
void rows_close(rows_file *rows);

#endif
