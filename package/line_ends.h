/* Git changes line ends on checkout, while builds record hashes of the text as it was compiled. */
#ifndef MOVEGAS_PACKAGE_LINE_ENDS_H
#define MOVEGAS_PACKAGE_LINE_ENDS_H

#include "base/buffer.h"

typedef enum line_ends {
    LINE_ENDS_KEPT,
    LINE_ENDS_LF,
    LINE_ENDS_CRLF,
    LINE_ENDS_COUNT,
} line_ends;

/* Appends the text with these line ends. */
void write_with_line_ends(buffer *out, mg_bytes text, line_ends ends);
bool same_but_for_line_ends(mg_bytes a, mg_bytes b);
/* Whether the text has this SHA2-256 with some kind of line ends. `out` then holds it with those.
 * Running out of memory is noted in `out`. */
bool find_line_ends(mg_bytes text, const uint8_t *hash, buffer *out);

#endif
