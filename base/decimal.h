/* Whole numbers as decimal text. */
#ifndef MOVEGAS_BASE_DECIMAL_H
#define MOVEGAS_BASE_DECIMAL_H

#include "base/buffer.h"

/* Reads the digits of a number from 0 to 2^64 - 1, and nothing else. */
bool decimal_read_u64(mg_bytes digits, uint64_t *number);

/* Appends a little-endian integer of 1 to 32 bytes. */
void decimal_write(buffer *out, const void *value, size_t size, bool is_signed);

/* The same for the commonest size, of which a batch writes a dozen for each transaction. */
static inline void decimal_write_u64(buffer *out, uint64_t number) {
    char digits[sizeof "18446744073709551615"];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    buffer_add(out, digits + start, sizeof digits - start);
}

static inline bool is_decimal_digit(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

#endif
