/* A file or a pipe as UTF-8, piece by piece. */
#ifndef MOVEGAS_RUN_BATCH_STREAM_H
#define MOVEGAS_RUN_BATCH_STREAM_H

#include "base/encoding.h"
#include "run/batch/source.h"

enum {
    STREAM_PIECE = 1 << 16
};

typedef struct stream {
    const char *name;
    int file;
    bool is_open;
    text_decoder decoder;
    uint64_t bytes_read;
    size_t piece_size; /* in the file, of the last piece */
    size_t held;       /* bytes at the start of `raw` that are not a whole character yet */
    uint8_t raw[STREAM_PIECE];
    buffer text; /* the last piece */
} stream;

/* "-" is standard input. */
bool stream_open(stream *in, const char *path, mg_error *error);
/* SOURCE_ITEM gives a piece, which may be empty and lasts until the next call. */
source_status stream_read(stream *in, int wait_ms, mg_bytes *piece, mg_error *error);
/* Harmless on one that is not open. */
void stream_close(stream *in);

#endif
