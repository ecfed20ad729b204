/* The text of a function, and the place in it that each instruction came from. */
#ifndef MOVEGAS_PACKAGE_SOURCE_LINES_H
#define MOVEGAS_PACKAGE_SOURCE_LINES_H

#include "package/lexer.h"
#include "package/source_map.h"

#include <movegas/move_source.h>

/* A source file, indexed. */
typedef struct source_text {
    mg_bytes bytes;
    const uint8_t *hash; /* by which a source map names it; NULL if there is no map */
    token_span tokens;
    uint32_t *line_starts;
    size_t line_count;
} source_text;

/* All of these are false if memory runs out. */

/* Fills in the rest from `bytes`. */
bool source_text_index(source_text *text, arena *pool);
/* Whether a span lies in this text. */
bool source_text_holds(const source_text *text, source_span span);

/* Sets the text, first line and column of the function that starts with this name. */
bool copy_function_text(const source_text *text, const move_token *name, arena *pool,
                        mg_function_source *function);
/* Sets those from the function's map, and its lines and columns too. The map marks the whole of a
 * lambda, and only the name of any other function. */
bool map_function(const source_text *text, const function_map *map, bool is_lambda,
                  size_t instruction_count, arena *pool, mg_function_source *function);

#endif
