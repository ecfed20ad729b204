/* Reading JSON as people save it. Values are jansson's; release them with json_decref. */
#ifndef MOVEGAS_BASE_JSON_H
#define MOVEGAS_BASE_JSON_H

#include "base/decimal.h"

#include <jansson.h>

/* Parses any one value, in UTF-8 or, after a byte-order mark, UTF-16. A repeated key is refused.
 * If an integer is too big for 64 signed bits, all those of 19 digits or more become strings.
 * A fault is MG_ERROR_FORMAT: "not valid JSON at line L, column C: CAUSE". Strings may hold NUL. */
json_t *json_parse(mg_bytes text, mg_error *error);

/* Likewise for text that was cut out of a file, whose first line is not the file's. A fault on that
 * line is "not valid JSON at column C: CAUSE". */
json_t *json_parse_excerpt(mg_bytes text, mg_error *error);

/* Likewise for a file of at most `limit` bytes. Every error names the path. */
json_t *json_read_file(const char *path, size_t limit, mg_error *error);

/* Reads a whole number from 0 to 2^64 - 1, bare or in quotes. False for anything else, or NULL. */
bool json_read_u64(const json_t *value, uint64_t *number);

#endif
