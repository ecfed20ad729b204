/* Numbers, booleans, addresses and strings from JSON. */
#include "vm/aptos/transaction/json_value.h"

#include "base/hex.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum {
    NUMBER_TEXT_SIZE = 24,
    WIDEST_INTEGER = 32,
    MAX_EXPONENT = 100, /* past what any integer holds */
    EXACT_DIGITS = 15,  /* a decimal number of so many digits is told from its double */
};

/* The text of a string, whole number or boolean, which the Aptos CLI treats alike. */
static bool text_of(const json_t *value, char digits[NUMBER_TEXT_SIZE], mg_bytes *text,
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
static bool trimmed_text_of(const json_t *value, buffer *word, mg_error *error) {
    char digits[NUMBER_TEXT_SIZE];
    mg_bytes text;
    if (!text_of(value, digits, &text, error))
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

/* Appends the plain digits of a number such as 1_000, 1e3 or 1.5e8, with its sign. False if it is
 * no such number, or is not whole. */
static bool expand_number(const char *text, buffer *digits) {
    if (*text == '-' || *text == '+')
        buffer_byte(digits, (uint8_t)*text++);
    if (!is_decimal_digit((uint8_t)*text))
        return false;
    long shift = 0;
    for (bool is_fraction = false; *text && !strchr("eE", *text); text++) {
        if (is_decimal_digit((uint8_t)*text)) {
            buffer_byte(digits, (uint8_t)*text);
            shift -= is_fraction;
        } else if (*text == '.' && !is_fraction) {
            is_fraction = true;
        } else if (*text != '_') {
            return false;
        }
    }
    if (*text) {
        char *end;
        long exponent = strtol(text + 1, &end, 10);
        if (*end || end == text + 1 || exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
            return false;
        shift += exponent;
    }
    for (; shift > 0; shift--)
        buffer_byte(digits, '0');
    for (; shift < 0 && digits->size > 1 && digits->data[digits->size - 1] == '0'; shift++)
        digits->size--;
    return shift == 0;
}

/* `text` is a sign, if any, and digits. In base 16 they follow "0x". */
static bool write_integer(buffer *out, tag_kind kind, const char *text, unsigned base,
                          mg_error *error) {
    const char *digits = text + (*text == '-' || *text == '+') + (base == 16 ? strlen("0x") : 0);
    const char *allowed = base == 16 ? "0123456789abcdefABCDEF" : "0123456789";
    if (*digits == '\0' || digits[strspn(digits, allowed)] != '\0')
        return error_set(error, MG_ERROR_ARGUMENT, "\"%.100s\" is not a whole %s number", text,
                         base == 16 ? "hexadecimal" : "decimal");
    size_t size = tag_integer_size(kind);
    bool is_negative = *text == '-' && digits[strspn(digits, "0")] != '\0';
    uint8_t number[WIDEST_INTEGER] = {0};
    bool fits = true;
    for (; *digits != '\0' && fits; digits++)
        fits = multiply_add(number, size, base, (unsigned)hex_digit(*digits)) == 0;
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

static bool write_loose_integer(buffer *out, tag_kind kind, const char *text, mg_error *error) {
    if (strncmp(text, "0x", 2) == 0)
        return write_integer(out, kind, text, 16, error);
    buffer digits = {0};
    const char *plain = expand_number(text, &digits) ? buffer_string(&digits) : text;
    bool ok = buffer_check(&digits, error) && write_integer(out, kind, plain, 10, error);
    buffer_free(&digits);
    return ok;
}

/* JSON's reader has made a double of 1e3 or 1.5e8. It is taken only if no digit can have been lost.
 */
static bool write_real(buffer *out, tag_kind kind, double number, mg_error *error) {
    char text[2 * NUMBER_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%.*g", EXACT_DIGITS, number);
    if (strtod(text, NULL) != number)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a number near %s has too many digits: put it in quotes", text);
    char *comma = strchr(text, ','); /* the point of some locales */
    if (comma)
        *comma = '.';
    return write_loose_integer(out, kind, text, error);
}

/* A fullnode takes each type in one form only. */
static bool check_node_form(tag_kind kind, const json_t *value, mg_error *error) {
    size_t size = tag_integer_size(kind);
    const char *name = tag_primitive_name(kind);
    if (kind == TAG_BOOL)
        return json_is_boolean(value) ||
               error_set(error, MG_ERROR_ARGUMENT, "a bool is written true or false");
    if (size > 0 && size < sizeof(uint64_t))
        return json_is_integer(value) ||
               error_set(error, MG_ERROR_ARGUMENT, "%s is written as a bare whole number", name);
    return json_is_string(value) ||
           error_set(error, MG_ERROR_ARGUMENT, "%s is written in quotes", name);
}

static bool write_word(buffer *out, tag_kind kind, const char *word, const ap_spelling *spelling,
                       mg_error *error) {
    if (tag_integer_size(kind) > 0)
        return spelling->notation >= AP_NOTATION_LOOSE ? write_loose_integer(out, kind, word, error)
                                                       : write_integer(out, kind, word, 10, error);
    if (kind == TAG_BOOL) {
        bool is_true = strcasecmp(word, "true") == 0;
        buffer_byte(out, is_true);
        return is_true || strcasecmp(word, "false") == 0 ||
               error_set(error, MG_ERROR_ARGUMENT, "\"%.100s\" is neither true nor false", word);
    }
    mg_address address;
    if (!ap_parse_address(word, spelling->names, &address, error))
        return false;
    bcs_write_address(out, &address);
    return true;
}

bool ap_write_scalar(buffer *out, tag_kind kind, const json_t *value, const ap_spelling *spelling,
                     mg_error *error) {
    if (spelling->notation == AP_NOTATION_NODE && !check_node_form(kind, value, error))
        return false;
    if (spelling->notation >= AP_NOTATION_LOOSE && json_is_real(value) && tag_integer_size(kind))
        return write_real(out, kind, json_real_value(value), error);
    buffer word = {0};
    bool ok = trimmed_text_of(value, &word, error) &&
              write_word(out, kind, buffer_string(&word), spelling, error);
    buffer_free(&word);
    return ok;
}

bool ap_write_string(buffer *out, const json_t *value, mg_error *error) {
    char digits[NUMBER_TEXT_SIZE];
    mg_bytes text;
    if (!text_of(value, digits, &text, error))
        return false;
    bcs_write_bytes(out, text);
    return true;
}

bool ap_write_hex(buffer *out, const json_t *value, bool with_length, mg_error *error) {
    buffer word = {0};
    buffer bytes = {0};
    bool ok = trimmed_text_of(value, &word, error) &&
              hex_read(buffer_string(&word), &bytes, error) && buffer_check(&bytes, error);
    if (with_length)
        bcs_write_uleb(out, bytes.size);
    buffer_add(out, bytes.data, bytes.size);
    buffer_free(&word);
    buffer_free(&bytes);
    return ok;
}
