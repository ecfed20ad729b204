#include "profiler/fields/key_text.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "base/utf8.h"
#include "profiler/fields/splitter.h"

enum {
    MAX_KEY_SIZE = 256 /* bytes of BCS */
};

static bool is_plain_text(mg_bytes text) {
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < ' ' || text.data[i] == 0x7F)
            return false;
    return utf8_is_valid(text);
}

static void write_bytes(buffer *out, mg_bytes bytes, const char *opening) {
    if (!is_plain_text(bytes)) {
        buffer_text(out, "x\"");
        hex_write(out, bytes);
    } else {
        buffer_text(out, opening);
        for (size_t i = 0; i < bytes.size; i++) {
            if (bytes.data[i] == '"' || bytes.data[i] == '\\')
                buffer_byte(out, '\\');
            buffer_byte(out, bytes.data[i]);
        }
    }
    buffer_byte(out, '"');
}

/* The recursion below follows a layout, whose depth the inspector limits. */
static void write_value(buffer *out, const mg_type *type, bcs_reader *in);

static void write_vector(buffer *out, const mg_type *element, bcs_reader *in) {
    if (strcmp(element->name, "u8") == 0) {
        write_bytes(out, bcs_read_bytes(in), "b\"");
        return;
    }
    buffer_byte(out, '[');
    for (size_t i = 0, count = bcs_read_count(in); i < count && !in->problem; i++) {
        buffer_text(out, i ? ", " : "");
        write_value(out, element, in);
    }
    buffer_byte(out, ']');
}

static void write_struct(buffer *out, const mg_type *type, bcs_reader *in) {
    if (type_is(type, "0x1::string::String")) {
        write_bytes(out, bcs_read_bytes(in), "\"");
        return;
    }
    bool is_enum = type->kind == MG_TYPE_ENUM;
    const mg_type_variant *variant =
        &type->variants[is_enum ? bcs_read_uleb(in, type->variant_count - 1) : 0];
    if (!is_enum && variant->field_count == 1) {
        write_value(out, variant->fields[0].type, in);
        return;
    }
    buffer_text(out, variant->name);
    for (size_t i = 0; i < variant->field_count && !in->problem; i++) {
        buffer_format(out, "%s%s: ", i ? ", " : "{", variant->fields[i].name);
        write_value(out, variant->fields[i].type, in);
    }
    buffer_text(out, variant->field_count ? "}" : "");
}

static void write_value(buffer *out, const mg_type *type, bcs_reader *in) {
    if (type->kind == MG_TYPE_BOOL) {
        buffer_text(out, bcs_read_bool(in) ? "true" : "false");
    } else if (type->kind == MG_TYPE_INTEGER) {
        mg_bytes number = bcs_read_raw(in, type->size);
        if (number.size)
            decimal_write(out, number.data, number.size, type->is_signed);
    } else if (type->kind == MG_TYPE_ADDRESS) {
        mg_address address = bcs_read_address(in);
        address_write(out, &address);
    } else if (type->kind == MG_TYPE_VECTOR) {
        write_vector(out, type->element, in);
    } else if (type->variant_count) {
        write_struct(out, type, in);
    } else {
        bcs_fail(in, "it has no literal");
    }
}

bool key_text_write(buffer *out, const mg_type *type, mg_bytes key) {
    if (key.size > MAX_KEY_SIZE)
        return false;
    bcs_reader in = bcs_open(key);
    write_value(out, type, &in);
    return bcs_finish(&in, NULL);
}
