/* Whole numbers as decimal text. */
#ifndef MOVEGAS_BASE_DECIMAL_H
#define MOVEGAS_BASE_DECIMAL_H

#include "base/buffer.h"

/* Reads the digits of a number from 0 to 2^64 - 1, and nothing else. */
bool decimal_read_u64(mg_bytes digits, uint64_t *number);

/* Appends a little-endian integer of 1 to 32 bytes. */
void decimal_write(buffer *out, const void *value, size_t size, bool is_signed);

static inline void decimal_write_u64(buffer *out, uint64_t number) {
    decimal_write(out, &number, sizeof number, false);
}

static inline bool is_decimal_digit(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

#endif
