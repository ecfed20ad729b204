/* The one place where the bytes of a user's file become text. A file is UTF-8, unless its
 * byte-order mark says that it is UTF-16, as Windows PowerShell writes. Nothing is guessed. */
#ifndef MOVEGAS_BASE_ENCODING_H
#define MOVEGAS_BASE_ENCODING_H

#include "base/buffer.h"

#include <iconv.h>

/* Appends the text, as UTF-8 without a mark, to `out`. */
bool text_decode(mg_bytes bytes, buffer *out, mg_error *error);
/* Likewise for a file of at most `limit` bytes. Every error names the path. */
bool text_read_file(const char *path, size_t limit, buffer *out, mg_error *error);

/* The same for a stream that arrives in pieces. Start from `{0}`. */
typedef struct text_decoder {
    bool has_begun;
    bool is_utf16;
    iconv_t converter;
} text_decoder;

/* Appends what it can of `*bytes`, and leaves there the few that are no whole character or mark
 * yet: give those again before the next piece. After the last piece, none may be left. */
bool text_decode_piece(text_decoder *decoder, mg_bytes *bytes, bool is_last, buffer *out,
                       mg_error *error);
void text_decoder_close(text_decoder *decoder);

#endif
