/* A long run of bytes whose start lies in a file and whose end lies in memory. Either part may be
 * empty. Start from `{0}`. */
#ifndef MOVEGAS_PROFILER_LOG_SPOOL_H
#define MOVEGAS_PROFILER_LOG_SPOOL_H

#include "base/buffer.h"

typedef struct spool {
    bool has_file;
    int file;
    uint64_t start; /* where in the file it begins */
    uint64_t file_size;
    buffer tail;
} spool;

static inline uint64_t spool_size(const spool *bytes) {
    return bytes->file_size + bytes->tail.size;
}

/* Appends to the file, which the first call makes, without a name, in `folder`. */
bool spool_spill(spool *bytes, const char *folder, mg_bytes more, mg_error *error);
/* Copies out a range that lies within the spool. Several threads may read at once. */
bool spool_read(const spool *bytes, uint64_t offset, uint8_t *out, size_t size, mg_error *error);
void spool_free(spool *bytes);

#endif
