#include "base/json_write.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "base/text.h"

static json_t *take_string(buffer *text) {
    const char *string = buffer_string(text);
    json_t *value = text->failed ? NULL : json_stringn_nocheck(string, text->size);
    buffer_free(text);
    return value;
}

json_t *json_text(const char *text) {
    json_t *value = json_string(text);
    if (value || !text)
        return value;
    buffer valid = {0};
    text_escape(&valid, text, ESCAPE_UTF8);
    return take_string(&valid);
}

json_t *json_texts(const char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; array && i < count; i++)
        array = json_append(array, json_text(texts[i]));
    return array;
}

json_t *json_amount(int128 amount) {
    if (amount >= INT64_MIN && amount <= INT64_MAX)
        return json_integer((json_int_t)amount);
    buffer digits = {0};
    decimal_write(&digits, (const void *)&amount, sizeof amount, true);
    return take_string(&digits);
}

json_t *json_hex(mg_bytes bytes) {
    buffer text = {0};
    buffer_text(&text, "0x");
    hex_write(&text, bytes);
    return take_string(&text);
}

json_t *json_address(const mg_address *address) {
    char text[MG_ADDRESS_TEXT_SIZE];
    return json_string_nocheck(mg_address_format(address, text));
}

json_t *json_with(json_t *object, const char *name, json_t *value) {
    if (json_object_set_new(object, name, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *json_append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static int add_piece(const char *piece, size_t size, void *out) {
    buffer_add(out, piece, size);
    return 0;
}

void json_to_buffer(buffer *out, json_t *value, size_t flags) {
    if (!value || json_dump_callback(value, add_piece, out, flags | JSON_ENCODE_ANY) != 0)
        out->failed = true;
    json_decref(value);
}
