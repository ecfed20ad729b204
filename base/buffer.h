/* A growing byte string. Start from `{0}`. If memory runs out, `failed` is set and later writes do
 * nothing, so a writer checks once, at its end. */
#ifndef MOVEGAS_BASE_BUFFER_H
#define MOVEGAS_BASE_BUFFER_H

#include "base/error.h"

#include <string.h>

typedef struct buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} buffer;

/* The slow part of buffer_extend. False on failure. */
bool buffer_grow(buffer *out, size_t size);

/* Lengthens the buffer and returns the new, unset bytes; NULL on failure. */
static inline uint8_t *buffer_extend(buffer *out, size_t size) {
    /* One byte more is always there, for buffer_string's terminator. */
    if ((out->failed || size >= out->capacity - out->size) && !buffer_grow(out, size))
        return NULL;
    out->size += size;
    return out->data + out->size - size;
}

static inline void buffer_add(buffer *out, const void *data, size_t size) {
    uint8_t *room = buffer_extend(out, size);
    if (room && data)
        memcpy(room, data, size);
}

static inline void buffer_byte(buffer *out, uint8_t byte) {
    buffer_add(out, &byte, 1);
}

static inline void buffer_text(buffer *out, const char *text) {
    buffer_add(out, text, strlen(text));
}

void buffer_format(buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* The content as a terminated string, valid until the next write; "" after a failure. */
const char *buffer_string(buffer *out);
/* True unless a write failed. */
bool buffer_check(const buffer *out, mg_error *error);
/* Empties it and forgets a failure, keeping the memory. */
static inline void buffer_clear(buffer *out) {
    out->size = 0;
    out->failed = false;
}

void buffer_free(buffer *out);

static inline mg_bytes buffer_bytes(const buffer *out) {
    return (mg_bytes){out->data, out->size};
}

static inline mg_bytes text_bytes(const char *text) {
    return (mg_bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool bytes_equal(mg_bytes a, mg_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Orders byte strings as a dictionary does. */
int bytes_compare(mg_bytes a, mg_bytes b);

/* Makes room for `needed` items in a malloc'ed array. `items` is the address of its pointer. */
bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);
#define ARRAY_RESERVE(items, capacity, needed)                                                     \
    ((needed) <= (capacity) || array_reserve(&(items), &(capacity), needed, sizeof *(items)))

#endif
