/* From a fullnode's JSON to BCS. It reads the modules itself and shares no code with the VM's
 * serialiser, whose output it is compared with. */
#include "tests/conformance/recorded/recorded.h"

#include "base/hex.h"
#include "vm/move/format/module.h"
#include "vm/move/tag.h"
#include "vm/state/key.h"

#include <stdlib.h>

enum {
    MAX_TYPE_ARGUMENTS = 8,
    MAX_MEMBERS = 16,
};

mg_bytes type_tag_of(const char *type) {
    buffer tag = {0};
    mg_error error;
    assert_ok(tag_parse(type, &tag, &error), error);
    return keep_buffer(&tag);
}

static mv_module *read_module(mg_state *code, const mg_address *address, mg_bytes name) {
    buffer key = {0};
    key_write_module(&key, address, name);
    mg_state_slot slot;
    require(mg_state_read(code, keep_buffer(&key), &slot, NULL) && slot.exists);
    mv_rejection failure;
    mv_module *module = mv_read_module(slot.value, &failure);
    assert_ok(module, failure.error);
    return module;
}

static void write_token_tag(buffer *out, const mv_module *module, const mv_token *token,
                            const mg_bytes *arguments) {
    if (token->kind == MV_PARAMETER) {
        buffer_add(out, arguments[token->index].data, arguments[token->index].size);
        return;
    }
    if (token->kind == MV_STRUCT) {
        const mv_struct_handle *handle = &module->struct_handles[token->index];
        buffer_byte(out, TAG_STRUCT);
        bcs_write_address(out, module->module_handles[handle->module].address);
        bcs_write_string(out, module->module_handles[handle->module].name);
        bcs_write_string(out, handle->name);
        bcs_write_uleb(out, token->count);
    } else if (token->kind == MV_VECTOR) {
        buffer_byte(out, TAG_VECTOR);
    } else {
        require(tag_parse(mv_kind_name(token->kind), out, NULL));
    }
    for (size_t i = 0; i < token->count; i++)
        write_token_tag(out, module, &token->arguments[i], arguments);
}

static mg_bytes encode_as_token(mg_state *code, const mv_module *module, const mv_token *token,
                                const mg_bytes *arguments, const json_t *value) {
    buffer tag = {0};
    write_token_tag(&tag, module, token, arguments);
    return encode_value(code, keep_buffer(&tag), value);
}

static const char *text_or(const json_t *value, const char *otherwise) {
    require(!value || json_is_string(value));
    return value ? json_string_value(value) : otherwise;
}

static void write_integer(buffer *out, size_t size, const json_t *value) {
    uint8_t bytes[32] = {0};
    const char *digits = json_is_integer(value) ? test_format("%lld", json_integer_value(value))
                                                : text_or(value, "0");
    for (; *digits; digits++) {
        unsigned carry = (unsigned)(*digits - '0');
        for (size_t i = 0; i < size; i++, carry >>= 8) {
            carry += bytes[i] * 10U;
            bytes[i] = (uint8_t)carry;
        }
    }
    buffer_add(out, bytes, size);
}

static void write_vector(buffer *out, mg_state *code, mg_bytes element, const json_t *value) {
    if (element.data[0] == TAG_U8) {
        buffer bytes = {0};
        require(hex_read(text_or(value, ""), &bytes, NULL));
        bcs_write_bytes(out, keep_buffer(&bytes));
        return;
    }
    bcs_write_uleb(out, json_array_size(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        mg_bytes item = encode_value(code, element, json_array_get(value, i));
        buffer_add(out, item.data, item.size);
    }
}

static void write_struct(buffer *out, mg_state *code, mg_bytes struct_tag, const json_t *value) {
    tag_struct parts = tag_split_struct(struct_tag);
    if (tag_struct_is(&parts, "string", "String")) {
        bcs_write_string(out, text_or(value, ""));
        return;
    }
    mg_bytes arguments[MAX_TYPE_ARGUMENTS] = {0};
    require(parts.argument_count <= MAX_TYPE_ARGUMENTS);
    bcs_reader in = bcs_open(parts.arguments);
    for (size_t i = 0; i < parts.argument_count; i++)
        arguments[i] = tag_read(&in, TAG_MAX_NESTING);
    mv_module *module = read_module(code, &parts.address, parts.module);
    uint16_t index = mv_find_struct(module, test_copy(parts.name.data, parts.name.size));
    require(index != MV_NONE && !module->structs[index].is_enum);
    const mv_variant *variant = module->structs[index].variants;
    for (size_t i = 0; i < variant->field_count; i++) {
        const mv_field *field = &variant->fields[i];
        mg_bytes bytes =
            encode_as_token(code, module, &field->type, arguments, at(value, field->name));
        buffer_add(out, bytes.data, bytes.size);
    }
    mv_module_free(module);
}

mg_bytes encode_value(mg_state *code, mg_bytes type_tag, const json_t *value) {
    buffer out = {0};
    tag_kind kind = type_tag.data[0];
    if (kind == TAG_STRUCT) {
        write_struct(&out, code, tag_inner(type_tag), value);
    } else if (kind == TAG_VECTOR) {
        write_vector(&out, code, tag_inner(type_tag), value);
    } else if (kind == TAG_ADDRESS) {
        mg_address address = test_address(text_or(value, "0x0"));
        bcs_write_address(&out, &address);
    } else if (kind == TAG_BOOL) {
        buffer_byte(&out, json_is_true(value));
    } else {
        write_integer(&out, tag_integer_size(kind), value);
    }
    return keep_buffer(&out);
}

void encode_arguments(mg_state *code, const json_t *call, const mg_bytes *type_arguments,
                      buffer *out) {
    mg_address address = address_at(call, "function.module.address");
    mv_module *module =
        read_module(code, &address, text_bytes(text_at(call, "function.module.name")));
    uint16_t index = mv_find_function(module, text_at(call, "function.name"));
    require(index != MV_NONE);
    const mv_signature *parameters =
        &module->signatures[module->function_handles[module->functions[index].handle].parameters];
    size_t count = json_array_size(at(call, "arguments"));
    require(count <= parameters->count);
    const mv_token *after_signers = parameters->tokens + (parameters->count - count);
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++) {
        const char *text = text_or(json_array_get(at(call, "arguments"), i), "");
        json_t *value = json_parse(text_bytes(text), NULL);
        require(value);
        bcs_write_bytes(out,
                        encode_as_token(code, module, &after_signers[i], type_arguments, value));
        json_decref(value);
    }
    mv_module_free(module);
}

/* --- Slots --- */

mg_bytes slot_key(const json_t *slot) {
    mg_address address = address_at(slot, "address");
    buffer key = {0};
    if (at(slot, "key")) {
        buffer item = {0};
        require(hex_read(text_at(slot, "key"), &item, NULL));
        key_write_table_item(&key, &address, keep_buffer(&item));
    } else if (at(slot, "in_group")) {
        key_write_group(&key, &address, tag_inner(type_tag_of("0x1::object::ObjectGroup")));
    } else {
        key_write_resource(&key, &address, tag_inner(type_tag_of(text_at(slot, "type"))));
    }
    return keep_buffer(&key);
}

static mg_bytes encode_slot(mg_state *code, const json_t *slot) {
    return encode_value(code, type_tag_of(text_at(slot, "type")), at(slot, "value"));
}

static int compare_members(const void *left, const void *right) {
    return bytes_compare(*(const mg_bytes *)left, *(const mg_bytes *)right);
}

static mg_bytes encode_group(mg_state *code, const json_t *slots, mg_bytes key) {
    mg_bytes members[MAX_MEMBERS];
    size_t count = 0;
    buffer out = {0};
    for (size_t i = 0; i < json_array_size(slots); i++) {
        const json_t *slot = json_array_get(slots, i);
        if (!bytes_equal(slot_key(slot), key))
            continue;
        mg_bytes tag = tag_inner(type_tag_of(text_at(slot, "type")));
        buffer_add(&out, tag.data, tag.size);
        bcs_write_bytes(&out, encode_slot(code, slot));
        require(count < MAX_MEMBERS);
        members[count++] = keep_buffer(&out);
    }
    qsort(members, count, sizeof *members, compare_members);
    bcs_write_uleb(&out, count);
    for (size_t i = 0; i < count; i++)
        buffer_add(&out, members[i].data, members[i].size);
    return keep_buffer(&out);
}

mg_state_write *encode_slots(mg_state *code, const json_t *slots, size_t *count) {
    mg_state_write *writes = calloc(json_array_size(slots) + 1, sizeof *writes);
    require(writes);
    *count = 0;
    for (size_t i = 0; i < json_array_size(slots); i++) {
        const json_t *slot = json_array_get(slots, i);
        mg_state_write write = {.key = slot_key(slot), .kind = MG_WRITE_MODIFY};
        size_t earlier = 0;
        while (earlier < *count && !bytes_equal(writes[earlier].key, write.key))
            earlier++;
        if (earlier < *count)
            continue;
        if (!at(slot, "value"))
            write.kind = MG_WRITE_DELETE;
        else if (at(slot, "in_group"))
            write.value = encode_group(code, slots, write.key);
        else
            write.value = encode_slot(code, slot);
        writes[(*count)++] = write;
    }
    return writes;
}
