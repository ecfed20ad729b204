/* Finding one's way in Move source text, without parsing it. */
#ifndef MOVEGAS_PACKAGE_MOVE_SOURCE_H
#define MOVEGAS_PACKAGE_MOVE_SOURCE_H

#include "base/decimal.h"

/* Whether it can be part of a name or a number. */
static inline bool is_word_byte(uint8_t byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_decimal_digit(byte) ||
           byte == '_';
}

static inline bool stands_at(mg_bytes text, size_t at, const char *word) {
    size_t size = strlen(word);
    return at + size <= text.size && memcmp(text.data + at, word, size) == 0;
}

/* Where the comment or string that starts at `at`, within the text, ends; `at` if none does. */
size_t skip_prose(mg_bytes text, size_t at);

#endif
