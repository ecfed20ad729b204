#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity)
        return true;
    size_t larger = *capacity < 8 ? 16 : *capacity * 2;
    if (larger < needed)
        larger = needed;
    size_t size;
    if (__builtin_mul_overflow(larger, item_size, &size) || size > SIZE_MAX / 2)
        return false;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, size);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = larger;
    return true;
}

bool buffer_grow(buffer *out, size_t size) {
    out->failed = out->failed || size > SIZE_MAX / 2 ||
                  !ARRAY_RESERVE(out->data, out->capacity, out->size + size + 1);
    return !out->failed;
}

void buffer_format(buffer *out, const char *format, ...) {
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    uint8_t *room = buffer_extend(out, size < 0 ? SIZE_MAX : (size_t)size);
    if (!room)
        return;
    if ((size_t)size < sizeof small) {
        memcpy(room, small, (size_t)size);
        return;
    }
    va_start(arguments, format);
    vsnprintf((char *)room, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

const char *buffer_string(buffer *out) {
    uint8_t *end = buffer_extend(out, 0);
    if (!end)
        return "";
    *end = '\0';
    return (const char *)out->data;
}

bool buffer_check(const buffer *out, mg_error *error) {
    return !out->failed || error_memory(error);
}

void buffer_free(buffer *out) {
    free(out->data);
    *out = (buffer){0};
}

int bytes_compare(mg_bytes a, mg_bytes b) {
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}
