/* UTF-8, as strict as Move's strings: no overlong forms, no surrogates, nothing past U+10FFFF. */
#ifndef MOVEGAS_BASE_UTF8_H
#define MOVEGAS_BASE_UTF8_H

#include <movegas/base.h>

/* The bytes in the character that `text` starts with; 0 if it is empty or starts with none. */
size_t utf8_character_size(mg_bytes text);
bool utf8_is_valid(mg_bytes text);

static inline bool utf8_is_continuation(uint8_t byte) {
    return (byte & 0xC0) == 0x80;
}

#endif
