/* Numbers, booleans, addresses and strings from JSON. */
#include "vm/aptos/transaction/json_value.h"

#include "base/hex.h"

#include <stdio.h>
#include <strings.h>

enum {
    NUMBER_TEXT_SIZE = 24,
    WIDEST_INTEGER = 32,
};

/* The text of a string, whole number or boolean, which the Aptos CLI treats alike. */
static bool spelling(const json_t *value, char digits[NUMBER_TEXT_SIZE], mg_bytes *text,
                     mg_error *error) {
    if (json_is_string(value)) {
        *text = (mg_bytes){(const uint8_t *)json_string_value(value), json_string_length(value)};
    } else if (json_is_integer(value)) {
        (void)snprintf(digits, NUMBER_TEXT_SIZE, "%" JSON_INTEGER_FORMAT,
                       json_integer_value(value));
        *text = text_bytes(digits);
    } else if (json_is_boolean(value)) {
        *text = text_bytes(json_is_true(value) ? "true" : "false");
    } else {
        return error_set(error, MG_ERROR_ARGUMENT, "%s is not allowed here",
                         json_is_real(value)     ? "a number with a point or an exponent"
                         : json_is_array(value)  ? "a list"
                         : json_is_object(value) ? "an object"
                                                 : "null");
    }
    return true;
}

/* The same without the blanks around it, in `word`. */
static bool trimmed_spelling(const json_t *value, buffer *word, mg_error *error) {
    char digits[NUMBER_TEXT_SIZE];
    mg_bytes text;
    if (!spelling(value, digits, &text, error))
        return false;
    if (memchr(text.data, '\0', text.size))
        return error_set(error, MG_ERROR_ARGUMENT, "a NUL character is not allowed here");
    size_t start = strspn((const char *)text.data, " \t\r\n");
    while (text.size > start && strchr(" \t\r\n", text.data[text.size - 1]))
        text.size--;
    buffer_add(word, text.data + start, text.size - start);
    buffer_string(word);
    return buffer_check(word, error);
}

/* number = number * factor + term, little-endian. Returns what does not fit. */
static unsigned multiply_add(uint8_t *number, size_t size, unsigned factor, unsigned term) {
    for (size_t i = 0; i < size; i++) {
        term += number[i] * factor;
        number[i] = (uint8_t)term;
        term >>= 8;
    }
    return term;
}

static bool write_integer(buffer *out, tag_kind kind, const char *text, mg_error *error) {
    const char *digits = text + (*text == '-' || *text == '+');
    if (*digits == '\0' || digits[strspn(digits, "0123456789")] != '\0')
        return error_set(error, MG_ERROR_ARGUMENT, "\"%.100s\" is not a whole decimal number",
                         text);
    size_t size = tag_integer_size(kind);
    bool is_negative = *text == '-' && digits[strspn(digits, "0")] != '\0';
    uint8_t number[WIDEST_INTEGER] = {0};
    bool fits = true;
    for (; *digits != '\0' && fits; digits++)
        fits = multiply_add(number, size, 10, (unsigned)(*digits - '0')) == 0;
    if (is_negative) {
        for (size_t i = 0; i < size; i++)
            number[i] = (uint8_t)~number[i];
        multiply_add(number, size, 1, 1);
    }
    bool reads_as_negative = kind >= TAG_I8 && number[size - 1] >= 0x80;
    if (!fits || reads_as_negative != is_negative)
        return error_set(error, MG_ERROR_ARGUMENT, "%.100s is out of range for %s", text,
                         tag_primitive_name(kind));
    buffer_add(out, number, size);
    return true;
}

static bool write_word(buffer *out, tag_kind kind, const char *word, const mg_address_names *names,
                       mg_error *error) {
    if (tag_integer_size(kind) > 0)
        return write_integer(out, kind, word, error);
    if (kind == TAG_BOOL) {
        bool is_true = strcasecmp(word, "true") == 0;
        buffer_byte(out, is_true);
        return is_true || strcasecmp(word, "false") == 0 ||
               error_set(error, MG_ERROR_ARGUMENT, "\"%.100s\" is neither true nor false", word);
    }
    mg_address address;
    if (!ap_parse_address(word, names, &address, error))
        return false;
    bcs_write_address(out, &address);
    return true;
}

bool ap_write_scalar(buffer *out, tag_kind kind, const json_t *value, const mg_address_names *names,
                     mg_error *error) {
    buffer word = {0};
    bool ok = trimmed_spelling(value, &word, error) &&
              write_word(out, kind, buffer_string(&word), names, error);
    buffer_free(&word);
    return ok;
}

bool ap_write_string(buffer *out, const json_t *value, mg_error *error) {
    char digits[NUMBER_TEXT_SIZE];
    mg_bytes text;
    if (!spelling(value, digits, &text, error))
        return false;
    bcs_write_bytes(out, text);
    return true;
}

bool ap_write_hex(buffer *out, const json_t *value, bool with_length, mg_error *error) {
    buffer word = {0};
    buffer bytes = {0};
    bool ok = trimmed_spelling(value, &word, error) &&
              hex_read(buffer_string(&word), &bytes, error) && buffer_check(&bytes, error);
    if (with_length)
        bcs_write_uleb(out, bytes.size);
    buffer_add(out, bytes.data, bytes.size);
    buffer_free(&word);
    buffer_free(&bytes);
    return ok;
}
