#include "base/utf8.h"

#include <unistr.h>

size_t utf8_character_size(mg_bytes text) {
    ucs4_t code;
    int size = text.size ? u8_mbtoucr(&code, text.data, text.size) : 0;
    return size > 0 ? (size_t)size : 0;
}

bool utf8_is_valid(mg_bytes text) {
    return u8_check(text.data, text.size) == NULL;
}
