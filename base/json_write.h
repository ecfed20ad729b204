/* Building JSON and writing it out. Values are jansson's, and NULL stands for a lack of memory.
 *
 * A function that is given a value takes it over. If it fails it releases all that it was given
 * and returns NULL, so a chain of calls needs one check, at its end. */
#ifndef MOVEGAS_BASE_JSON_WRITE_H
#define MOVEGAS_BASE_JSON_WRITE_H

#include "base/buffer.h"
#include "base/number.h"

#include <jansson.h>

/* A string from any text. Bytes that are not UTF-8 are spelled out, as "\xff". */
json_t *json_text(const char *text);
json_t *json_texts(const char *const *texts, size_t count);
/* A number, which is in quotes if it does not fit in 64 signed bits. */
json_t *json_amount(int128 amount);
/* A string of "0x" and two digits for each byte. */
json_t *json_hex(mg_bytes bytes);
/* A string in the canonical form. */
json_t *json_address(const mg_address *address);

/* Adds a member, and returns the object. */
json_t *json_with(json_t *object, const char *name, json_t *value);
/* Adds an item, and returns the array. */
json_t *json_append(json_t *array, json_t *value);

/* Appends the value's text to `out`, laid out by jansson's `flags`. A failure is noted in `out`. */
void json_to_buffer(buffer *out, json_t *value, size_t flags);

#endif
