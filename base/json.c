#include "base/json.h"

#include "base/encoding.h"
#include "base/file.h"

enum {
    PARSE_FLAGS = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL,
    DIGITS_THAT_MAY_OVERFLOW = 19,
    /* A parsed value takes up to 80 bytes, and a list or an object several times that. */
    JSON_MAX_VALUES = 1500000,
    VALUES_PER_CONTAINER = 4,
};

/* The size of the string or number that starts at `at`; 1 for anything else. */
static size_t token_size(mg_bytes text, size_t at, bool *long_integer) {
    size_t end = at + 1;
    *long_integer = false;
    if (text.data[at] == '"') {
        while (end < text.size && text.data[end] != '"')
            end += text.data[end] == '\\' ? 2 : 1;
        return (end < text.size ? end + 1 : text.size) - at;
    }
    if (text.data[at] != '-' && !is_decimal_digit(text.data[at]))
        return 1;
    bool integer = true;
    for (; end < text.size && text.data[end] && strchr("0123456789+-.eE", text.data[end]); end++)
        integer = integer && is_decimal_digit(text.data[end]);
    *long_integer = integer && end - at >= DIGITS_THAT_MAY_OVERFLOW;
    return end - at;
}

static void quote_long_integers(mg_bytes text, buffer *out) {
    for (size_t at = 0; at < text.size;) {
        bool quote;
        size_t size = token_size(text, at, &quote);
        buffer_text(out, quote ? "\"" : "");
        buffer_add(out, text.data + at, size);
        buffer_text(out, quote ? "\"" : "");
        at += size;
    }
}

static bool has_too_many_values(mg_bytes text) {
    if (text.size < JSON_MAX_VALUES / VALUES_PER_CONTAINER)
        return false;
    size_t count = 0;
    for (size_t at = 0; at < text.size && count <= JSON_MAX_VALUES;) {
        uint8_t mark = text.data[at];
        count += mark == '[' || mark == '{' ? VALUES_PER_CONTAINER : mark == ',' || mark == ':';
        at += token_size(text, at, &(bool){false});
    }
    return count > JSON_MAX_VALUES;
}

static json_t *load(mg_bytes text, json_error_t *fault) {
    *fault = (json_error_t){0};
    return json_loadb(text.size ? (const char *)text.data : "", text.size, PARSE_FLAGS, fault);
}

static json_t *parse_utf8(mg_bytes text, bool is_excerpt, mg_error *error) {
    if (has_too_many_values(text)) {
        error_fill(error, MG_ERROR_LIMIT, "the JSON has more than %d values", JSON_MAX_VALUES);
        return NULL;
    }
    json_error_t fault;
    json_t *value = load(text, &fault);
    bool no_memory = false;
    if (!value && json_error_code(&fault) == json_error_numeric_overflow) {
        buffer quoted = {0};
        quote_long_integers(text, &quoted);
        no_memory = quoted.failed;
        value = no_memory ? NULL : load(buffer_bytes(&quoted), &fault);
        buffer_free(&quoted);
    }
    if (value)
        return value;
    /* jansson leaves the message empty for most failed allocations. */
    if (no_memory || !fault.text[0] || json_error_code(&fault) == json_error_out_of_memory)
        (void)error_memory(error);
    else if (is_excerpt && fault.line == 1)
        error_fill(error, MG_ERROR_FORMAT, "not valid JSON at column %d: %s", fault.column,
                   fault.text);
    else
        error_fill(error, MG_ERROR_FORMAT, "not valid JSON at line %d, column %d: %s", fault.line,
                   fault.column, fault.text);
    return NULL;
}

json_t *json_parse(mg_bytes text, mg_error *error) {
    buffer decoded = {0};
    json_t *value = NULL;
    if (text_decode(text, &decoded, error))
        value = parse_utf8(buffer_bytes(&decoded), false, error);
    buffer_free(&decoded);
    return value;
}

json_t *json_parse_excerpt(mg_bytes text, mg_error *error) {
    return parse_utf8(text, true, error);
}

json_t *json_read_file(const char *path, size_t limit, mg_error *error) {
    buffer text = {0};
    json_t *value = NULL;
    if (file_read(path, limit, &text, error)) {
        value = json_parse(buffer_bytes(&text), error);
        if (!value)
            error_fill_context(error, "%s", path);
    }
    buffer_free(&text);
    return value;
}

bool json_read_u64(const json_t *value, uint64_t *number) {
    if (json_is_string(value)) {
        mg_bytes digits = {(const uint8_t *)json_string_value(value), json_string_length(value)};
        return decimal_read_u64(digits, number);
    }
    if (!json_is_integer(value) || json_integer_value(value) < 0)
        return false;
    *number = (uint64_t)json_integer_value(value);
    return true;
}
