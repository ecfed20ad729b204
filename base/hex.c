#include "base/hex.h"

int hex_digit(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    if (digit >= 'a' && digit <= 'f')
        return digit - 'a' + 10;
    if (digit >= 'A' && digit <= 'F')
        return digit - 'A' + 10;
    return -1;
}

static inline char digit_of(uint8_t value) {
    return (char)(value + (value > 9 ? 'a' - 10 : '0'));
}

/* Without a table, so that the compiler can do an address in a few vector instructions. */
static inline void write_digits(const uint8_t *restrict bytes, size_t size, char *restrict text) {
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = digit_of(bytes[i] >> 4);
        text[2 * i + 1] = digit_of(bytes[i] & 15);
    }
    text[2 * size] = '\0';
}

char *hex_format(mg_bytes bytes, char *text) {
    if (bytes.size == MG_ADDRESS_SIZE)
        write_digits(bytes.data, MG_ADDRESS_SIZE, text);
    else
        write_digits(bytes.data, bytes.size, text);
    return text;
}

void hex_write(buffer *out, mg_bytes bytes) {
    uint8_t *room = buffer_extend(out, 2 * bytes.size);
    if (room) /* a buffer always has room for a terminator */
        hex_format(bytes, (char *)room);
}

static const char *skip_prefix(const char *text) {
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X') ? text + 2 : text;
}

bool hex_read(const char *text, buffer *out, mg_error *error) {
    const char *digits = skip_prefix(text);
    size_t count = 0;
    while (hex_digit(digits[count]) >= 0)
        count++;
    if (digits[count])
        return error_set(error, MG_ERROR_FORMAT, "character %zu is not a hex digit",
                         (size_t)(digits - text) + count + 1);
    if (count % 2)
        return error_set(error, MG_ERROR_FORMAT, "odd number of hex digits (%zu)", count);
    uint8_t *room = buffer_extend(out, count / 2);
    for (size_t i = 0; room && i < count / 2; i++)
        room[i] = (uint8_t)(hex_digit(digits[2 * i]) * 16 + hex_digit(digits[2 * i + 1]));
    return buffer_check(out, error);
}

bool mg_address_is_special(const mg_address *address) {
    static const mg_address zero;
    return memcmp(address->bytes, zero.bytes, MG_ADDRESS_SIZE - 1) == 0 &&
           address->bytes[MG_ADDRESS_SIZE - 1] < 16;
}

void address_write(buffer *out, const mg_address *address) {
    char text[MG_ADDRESS_TEXT_SIZE];
    buffer_text(out, mg_address_format(address, text));
}

void address_write_short(buffer *out, const mg_address *address) {
    char digits[MG_ADDRESS_TEXT_SIZE];
    hex_format((mg_bytes){address->bytes, MG_ADDRESS_SIZE}, digits);
    size_t zeros = strspn(digits, "0");
    buffer_text(out, "0x");
    buffer_text(out, digits[zeros] ? digits + zeros : "0");
}

bool mg_address_parse(const char *text, mg_address *address, mg_error *error) {
    const char *digits = skip_prefix(text);
    size_t count = 0;
    while (hex_digit(digits[count]) >= 0)
        count++;
    if (digits[count] || count == 0 || count > (size_t)2 * MG_ADDRESS_SIZE)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "'%.100s' is not an address: expected 1 to 64 hex digits", text);
    *address = (mg_address){{0}};
    for (size_t i = 0; i < count; i++)
        address->bytes[MG_ADDRESS_SIZE - 1 - i / 2] |=
            (uint8_t)(hex_digit(digits[count - 1 - i]) * (i % 2 ? 16 : 1));
    return true;
}

char *mg_address_format(const mg_address *address, char text[MG_ADDRESS_TEXT_SIZE]) {
    text[0] = '0';
    text[1] = 'x';
    if (mg_address_is_special(address)) {
        text[2] = digit_of(address->bytes[MG_ADDRESS_SIZE - 1]);
        text[3] = '\0';
    } else {
        hex_format((mg_bytes){address->bytes, MG_ADDRESS_SIZE}, text + 2);
    }
    return text;
}
