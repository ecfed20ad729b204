#include "base/arena.h"

#include "base/sanitizer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer, what is not handed out is poisoned, with a gap after each piece. */
#define GAP (IS_SANITIZED ? 16 : 0)

enum {
    SMALLEST_CHUNK = 4096,
    LARGEST_CHUNK = 256 * 1024,
};

struct arena_chunk {
    struct arena_chunk *next;
    size_t size;
    uint8_t data[];
};

static struct arena_chunk *add_chunk(arena *pool, struct arena_chunk **link, size_t size) {
    struct arena_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        return NULL;
    chunk->next = *link;
    chunk->size = size;
    *link = chunk;
    pool->total += size;
    ASAN_POISON_MEMORY_REGION(chunk->data, size);
    return chunk;
}

__attribute__((noinline)) static void *take_from_new_chunk(arena *pool, size_t padded) {
    size_t size = pool->total < SMALLEST_CHUNK  ? SMALLEST_CHUNK
                  : pool->total > LARGEST_CHUNK ? LARGEST_CHUNK
                                                : pool->total;
    if (padded > size / 2 && pool->chunks) { /* its own chunk, behind the one being filled */
        struct arena_chunk *own = add_chunk(pool, &pool->chunks->next, padded);
        return own ? own->data : NULL;
    }
    struct arena_chunk *chunk = add_chunk(pool, &pool->chunks, padded > size ? padded : size);
    if (!chunk)
        return NULL;
    pool->next = chunk->data + padded;
    pool->left = chunk->size - padded;
    return chunk->data;
}

static inline void *take(arena *pool, size_t size) {
    if (size > SIZE_MAX / 2)
        return NULL;
    size_t padded = (size + GAP + 7) & ~(size_t)7;
    void *piece = pool->next;
    if (piece && padded <= pool->left) {
        pool->next += padded;
        pool->left -= padded;
    } else if (!(piece = take_from_new_chunk(pool, padded))) {
        return NULL;
    }
    ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void *arena_take(arena *pool, size_t size) {
    return take(pool, size);
}

void *arena_array(arena *pool, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        return NULL;
    void *piece = take(pool, size);
    return piece ? memset(piece, 0, size) : NULL;
}

void *arena_copy(arena *pool, const void *data, size_t size) {
    void *piece = take(pool, size);
    return piece && size ? memcpy(piece, data, size) : piece;
}

char *arena_text(arena *pool, const void *text, size_t size) {
    char *piece = size < SIZE_MAX ? take(pool, size + 1) : NULL;
    if (!piece)
        return NULL;
    if (size)
        memcpy(piece, text, size);
    piece[size] = '\0';
    return piece;
}

char *arena_string(arena *pool, const char *text) {
    return arena_text(pool, text, strlen(text));
}

char *arena_vformat(arena *pool, const char *format, va_list arguments) {
    char small[256];
    va_list first;
    va_copy(first, arguments);
    int size = vsnprintf(small, sizeof small, format, first);
    va_end(first);
    char *text = size < 0 ? NULL : take(pool, (size_t)size + 1);
    if (text && (size_t)size < sizeof small)
        memcpy(text, small, (size_t)size + 1);
    else if (text)
        vsnprintf(text, (size_t)size + 1, format, arguments);
    return text;
}

char *arena_format(arena *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(pool, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks(struct arena_chunk *chunk) {
    while (chunk) {
        struct arena_chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

void arena_reset(arena *pool) {
    struct arena_chunk *kept = pool->chunks;
    if (!kept)
        return;
    free_chunks(kept->next);
    kept->next = NULL;
    *pool = (arena){.chunks = kept, .next = kept->data, .left = kept->size, .total = kept->size};
    ASAN_POISON_MEMORY_REGION(kept->data, kept->size);
}

void arena_free(arena *pool) {
    free_chunks(pool->chunks);
    *pool = (arena){0};
}
