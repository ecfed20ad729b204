#include "vm/move/notation.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "base/number.h"
#include "base/utf8.h"
#include "vm/move/runtime.h"

#define ELLIPSIS "…"

enum {
    SHOWN_TEXT_BYTES = 120,
    SHOWN_BINARY_BYTES = 48,
    ASCII_DELETE = 0x7F,
};

/* The length of the longest start of `text` that has at most `most` bytes, in whole characters. */
static size_t start_that_fits(mg_bytes text, size_t most) {
    if (text.size <= most)
        return text.size;
    while (most > 0 && utf8_is_continuation(text.data[most]))
        most--;
    return most;
}

void mv_cut_text(const buffer *text, char *out, size_t size) {
    bool is_cut = text->failed || text->size >= size;
    size_t kept = is_cut ? start_that_fits(buffer_bytes(text), size - sizeof ELLIPSIS) : text->size;
    if (kept > 0)
        memcpy(out, text->data, kept);
    memcpy(out + kept, is_cut ? ELLIPSIS : "", is_cut ? sizeof ELLIPSIS : 1);
}

void mv_show_address(buffer *out, const mg_address *address) {
    buffer_byte(out, '@');
    address_write_short(out, address);
}

static void close_quote(buffer *out, size_t shown, size_t size) {
    if (shown < size)
        buffer_format(out, "\"" ELLIPSIS " (%zu bytes)", size);
    else
        buffer_byte(out, '"');
}

void mv_show_string(buffer *out, mg_bytes text) {
    size_t shown = start_that_fits(text, SHOWN_TEXT_BYTES);
    buffer_byte(out, '"');
    for (size_t i = 0; i < shown; i++) {
        uint8_t byte = text.data[i];
        if (byte < ' ' || byte == ASCII_DELETE)
            buffer_format(out, "\\x%02x", byte);
        else if (byte == '"' || byte == '\\')
            buffer_format(out, "\\%c", byte);
        else
            buffer_byte(out, byte);
    }
    close_quote(out, shown, text.size);
}

static bool starts_printable(mg_bytes bytes) {
    for (size_t i = 0; i < bytes.size && i < SHOWN_TEXT_BYTES; i++)
        if (bytes.data[i] < ' ' || bytes.data[i] >= ASCII_DELETE)
            return false;
    return true;
}

void mv_show_bytes(buffer *out, mg_bytes bytes) {
    if (starts_printable(bytes)) {
        buffer_byte(out, 'b');
        return mv_show_string(out, bytes);
    }
    size_t shown = smaller(bytes.size, SHOWN_BINARY_BYTES);
    char digits[2 * SHOWN_BINARY_BYTES + 1];
    buffer_format(out, "x\"%s", hex_format((mg_bytes){bytes.data, shown}, digits));
    close_quote(out, shown, bytes.size);
}

void mv_show_vector_end(buffer *out, size_t left) {
    if (left > 0)
        buffer_format(out, ", " ELLIPSIS " %zu more", left);
    buffer_byte(out, ']');
}

static void show_vector(buffer *out, size_t limit, const mv_type *element,
                        const mv_vector *vector) {
    if (element->kind == MV_U8)
        return mv_show_bytes(out, mv_bytes_of(vector));
    size_t shown = smaller(mv_length(vector), MV_SHOWN_ITEMS);
    buffer_byte(out, '[');
    for (size_t i = 0; i < shown; i++) {
        buffer_text(out, i > 0 ? ", " : "");
        mv_show_value(out, limit, element, mv_item(element, vector, i));
    }
    mv_show_vector_end(out, mv_length(vector) - shown);
}

static void show_struct(buffer *out, size_t limit, const mv_type *type, const void *value) {
    const mv_record *fields = mv_variant_of(type, value);
    if (mv_is_struct(type, 1, "string", "String") && fields->count == 1 &&
        fields->members[0].type->kind == MV_VECTOR)
        return mv_show_string(out, mv_bytes_of(*(mv_vector *const *)mv_field_at(type, value, 0)));
    buffer_text(out, type->name);
    if (type->is_enum)
        buffer_format(out, "::%s", fields->name);
    for (uint32_t i = 0; i < fields->count; i++) {
        buffer_format(out, "%s%s: ", i > 0 ? ", " : " { ", fields->members[i].name);
        mv_show_value(out, limit, fields->members[i].type, mv_field_at(type, value, i));
    }
    buffer_text(out, fields->count > 0 ? " }" : "");
}

/* As the call that it would make: "_" stands for each argument that is still to come. */
static void show_closure(buffer *out, size_t limit, const mv_closure *closure) {
    const mv_function *function = closure->function;
    const uint8_t *captured = closure->captured;
    buffer_format(out, "|…| %s::%s(", function->binary->name, function->info.name);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const mv_type *type = function->parameters.members[i].type;
        buffer_text(out, i > 0 ? ", " : "");
        if (mv_is_captured(closure->mask, i)) {
            mv_show_value(out, limit, type, captured);
            captured += type->size;
        } else {
            buffer_byte(out, '_');
        }
    }
    buffer_byte(out, ')');
}

void mv_show_value(buffer *out, size_t limit, const mv_type *type, const void *value) {
    if (out->size >= limit || out->failed)
        return;
    switch (type->kind) {
    case MV_BOOL:
        return buffer_text(out, *(const uint8_t *)value ? "true" : "false");
    case MV_ADDRESS:
        return mv_show_address(out, value);
    case MV_SIGNER:
        buffer_text(out, "signer(");
        mv_show_address(out, &((const mv_signer *)value)->address);
        return buffer_byte(out, ')');
    case MV_VECTOR:
        return show_vector(out, limit, type->element, *(mv_vector *const *)value);
    case MV_STRUCT:
        return show_struct(out, limit, type, value);
    case MV_FUNCTION:
        return show_closure(out, limit, *(mv_closure *const *)value);
    case MV_REFERENCE:
    case MV_MUT_REFERENCE:
        buffer_text(out, type->kind == MV_REFERENCE ? "&" : "&mut ");
        if (!type->element->laid_out)
            return buffer_text(out, ELLIPSIS);
        return mv_show_value(out, limit, type->element, ((const mv_ref *)value)->target);
    default:
        return decimal_write(out, value, type->width, type->kind >= MV_I8);
    }
}
