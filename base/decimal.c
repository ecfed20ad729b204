#include "base/decimal.h"

bool decimal_read_u64(mg_bytes digits, uint64_t *number) {
    uint64_t value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (!is_decimal_digit(digits.data[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, digits.data[i] - '0', &value))
            return false;
    }
    *number = value;
    return digits.size > 0;
}

/* Divides a little-endian number in place, and returns the remainder. */
static unsigned divide_by_ten(uint8_t *number, size_t size) {
    unsigned rest = 0;
    for (size_t i = size; i-- > 0;) {
        rest = rest << 8 | number[i];
        number[i] = (uint8_t)(rest / 10);
        rest %= 10;
    }
    return rest;
}

void decimal_write(buffer *out, const void *value, size_t size, bool is_signed) {
    uint8_t number[32];
    memcpy(number, value, size);
    if (is_signed && number[size - 1] >= 0x80) {
        buffer_byte(out, '-');
        unsigned carry = 1;
        for (size_t i = 0; i < size; i++, carry >>= 8) {
            carry += (uint8_t)~number[i];
            number[i] = (uint8_t)carry;
        }
    }
    char digits[80];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + divide_by_ten(number, size));
        while (size > 0 && number[size - 1] == 0)
            size--;
    } while (size > 0);
    buffer_add(out, digits + start, sizeof digits - start);
}
