/* A table's key as Move source would spell it. */
#ifndef MOVEGAS_PROFILER_FIELDS_KEY_TEXT_H
#define MOVEGAS_PROFILER_FIELDS_KEY_TEXT_H

#include "base/buffer.h"

#include <movegas/inspect.h>

/* Appends `42`, `"walnut"`, `b"raw"`, `0xa`, `[1, 2]` or `{shop: 0xa, item: 7}`. False, with part
 * of it appended, for a key that is not of the type or is too long to serve as a name. */
bool key_text_write(buffer *out, const mg_type *type, mg_bytes key);

#endif
