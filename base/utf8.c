#include "base/utf8.h"

size_t utf8_character_size(mg_bytes text) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text.size == 0)
        return 0;
    uint8_t lead = text.data[0];
    if (lead < 0x80)
        return 1;
    size_t size = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (lead < 0xC0 || lead >= 0xF8 || size > text.size)
        return 0;
    uint32_t point = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!utf8_is_continuation(text.data[i]))
            return 0;
        point = point << 6 | (text.data[i] & 0x3FU);
    }
    bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point >= least[size] && point <= 0x10FFFF && !surrogate ? size : 0;
}

bool utf8_is_valid(mg_bytes text) {
    while (text.size > 0) {
        size_t size = utf8_character_size(text);
        if (size == 0)
            return false;
        text = (mg_bytes){text.data + size, text.size - size};
    }
    return true;
}
