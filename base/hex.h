/* Hexadecimal text, and addresses. */
#ifndef MOVEGAS_BASE_HEX_H
#define MOVEGAS_BASE_HEX_H

#include "base/buffer.h"

/* The digit's value, or -1. */
int hex_digit(char digit);
/* Writes two lower-case digits a byte and a terminator. Returns `text`. */
char *hex_format(mg_bytes bytes, char *text);
void hex_write(buffer *out, mg_bytes bytes);
/* Appends the bytes that `text` spells, in either case, with or without "0x". */
bool hex_read(const char *text, buffer *out, mg_error *error);

/* An initialiser for a small address: `mg_address one = ADDRESS_OF(1);`. */
#define ADDRESS_OF(number)                                                                         \
    {                                                                                              \
        .bytes = { [MG_ADDRESS_SIZE - 1] = (number) }                                              \
    }

static inline bool address_equal(const mg_address *a, const mg_address *b) {
    return memcmp(a->bytes, b->bytes, MG_ADDRESS_SIZE) == 0;
}

/* Appends the canonical form. */
void address_write(buffer *out, const mg_address *address);
/* Appends "0x" and the digits without leading zeros. */
void address_write_short(buffer *out, const mg_address *address);

#endif
