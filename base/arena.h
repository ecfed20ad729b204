/* Memory that is handed out piece by piece and freed all at once. Start from `{0}`.
 * Every function that allocates returns NULL when memory runs out. */
#ifndef MOVEGAS_BASE_ARENA_H
#define MOVEGAS_BASE_ARENA_H

#include "base/error.h"

#include <stdarg.h>

typedef struct arena {
    struct arena_chunk *chunks; /* newest first */
    uint8_t *next;
    size_t left;
    size_t total; /* bytes held from the system */
} arena;

/* Aligned to 8 bytes, and not cleared. A size of 0 still gives a pointer. */
void *arena_take(arena *pool, size_t size);
/* `count` cleared items. */
void *arena_array(arena *pool, size_t count, size_t item_size);
#define arena_new(pool, type, count) ((type *)arena_array(pool, count, sizeof(type)))

void *arena_copy(arena *pool, const void *data, size_t size);
/* A terminated copy of `size` bytes. */
char *arena_text(arena *pool, const void *text, size_t size);
char *arena_string(arena *pool, const char *text);
char *arena_format(arena *pool, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(arena *pool, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Frees everything, but keeps one chunk for the next use. */
void arena_reset(arena *pool);
void arena_free(arena *pool);

#endif
