#include "vm/aptos/inspect/notation.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "base/utf8.h"
#include "vm/move/tag.h"

json_t *ap_take_text(buffer *text) {
    const char *string = buffer_string(text);
    json_t *json = text->failed ? NULL : json_stringn_nocheck(string, text->size);
    buffer_free(text);
    return json;
}

char *ap_take_json(json_t *value, size_t flags, mg_error *error) {
    if (!value)
        return NULL;
    buffer text = {0};
    json_to_buffer(&text, value, flags | JSON_COMPACT);
    buffer_byte(&text, '\0');
    if (!buffer_check(&text, error))
        buffer_free(&text);
    return (char *)text.data;
}

json_t *ap_built(json_t *value, mg_error *error) {
    if (!value)
        (void)error_memory(error);
    return value;
}

json_t *ap_address_json(const mg_address *address) {
    buffer text = {0};
    address_write_short(&text, address);
    return ap_take_text(&text);
}

json_t *ap_integer_json(const void *value, size_t size, bool is_signed) {
    if (size >= sizeof(uint64_t)) {
        buffer text = {0};
        decimal_write(&text, value, size, is_signed);
        return ap_take_text(&text);
    }
    bcs_reader in = bcs_open((mg_bytes){value, size});
    json_int_t number = (json_int_t)bcs_read_uint(&in, size);
    json_int_t range = (json_int_t)1 << (8 * size);
    return json_integer(is_signed && number >= range / 2 ? number - range : number);
}

json_t *ap_string_json(mg_bytes text) {
    if (utf8_is_valid(text))
        return json_stringn_nocheck(text.size ? (const char *)text.data : "", text.size);
    buffer spelled = {0};
    buffer_text(&spelled, "Unparsable utf-8 0x");
    hex_write(&spelled, text);
    return ap_take_text(&spelled);
}

static void write_name(buffer *out, const mg_address *address, mg_bytes module, mg_bytes member) {
    address_write_short(out, address);
    buffer_text(out, "::");
    buffer_add(out, module.data, module.size);
    buffer_text(out, member.size ? "::" : "");
    buffer_add(out, member.data, member.size);
}

json_t *ap_name_json(const mg_address *address, mg_bytes module, mg_bytes member) {
    buffer text = {0};
    write_name(&text, address, module, member);
    return ap_take_text(&text);
}

json_t *ap_mask_json(uint64_t mask) {
    buffer text = {0};
    for (int bit = mask ? 63 - __builtin_clzll(mask) : 0; bit >= 0; bit--)
        buffer_byte(&text, mask >> bit & 1 ? '1' : '0');
    return ap_take_text(&text);
}

void ap_write_node_struct(buffer *out, mg_bytes struct_tag) {
    tag_struct parts = tag_split_struct(struct_tag);
    write_name(out, &parts.address, parts.module, parts.name);
    bcs_reader in = bcs_open(parts.arguments);
    for (size_t i = 0; i < parts.argument_count; i++) {
        buffer_text(out, i == 0 ? "<" : ", ");
        ap_write_node_type(out, tag_read(&in, TAG_MAX_NESTING));
    }
    buffer_text(out, parts.argument_count ? ">" : "");
}

/* The parameters or the results of a function type, after a bar. */
static void write_function_part(buffer *out, bcs_reader *in) {
    buffer_byte(out, '|');
    size_t count = bcs_read_count(in);
    for (size_t i = 0; i < count; i++) {
        uint8_t passing = bcs_read_u8(in);
        buffer_text(out, i == 0 ? "" : ",");
        if (passing != TAG_BY_VALUE)
            buffer_text(out, passing == TAG_BY_REFERENCE ? "&" : "&mut ");
        ap_write_node_type(out, tag_read(in, TAG_MAX_NESTING));
    }
}

void ap_write_node_type(buffer *out, mg_bytes tag) {
    if (tag.data[0] == TAG_STRUCT) {
        ap_write_node_struct(out, tag_inner(tag));
    } else if (tag.data[0] == TAG_VECTOR) {
        buffer_text(out, "vector<");
        ap_write_node_type(out, tag_inner(tag));
        buffer_byte(out, '>');
    } else if (tag.data[0] == TAG_FUNCTION) {
        bcs_reader in = bcs_open(tag_inner(tag));
        write_function_part(out, &in);
        write_function_part(out, &in);
    } else {
        buffer_text(out, tag_primitive_name(tag.data[0]));
    }
}
