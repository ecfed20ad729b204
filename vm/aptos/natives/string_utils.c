/* 0x1::string_utils */
#include "base/decimal.h"
#include "base/hex.h"
#include "base/utf8.h"
#include "vm/aptos/natives/support.h"

enum {
    ARGUMENTS_MISMATCH = 1,
    INVALID_FORMAT = 2,
    DELAYED_FIELD = 3,
};

typedef struct formatter {
    mv_call *call;
    buffer *out;
    bool type_tags;
    bool full_addresses;
    bool single_line;
    bool integer_types;
    /* The chain knows no names inside an enum or a closure: there a String is any other struct. */
    bool nameless;
    unsigned indent;
} formatter;

/* `style` is passed by value, so that a change lasts for one part of the value. */
static void format_value(formatter style, const mv_type *type, const void *value);

static void write_gap(const formatter *style, bool new_line) {
    buffer_byte(style->out, new_line ? '\n' : ' ');
    for (unsigned i = 0; new_line && i < style->indent; i++)
        buffer_text(style->out, "  ");
}

static formatter indented(formatter style) {
    style.indent++;
    return style;
}

static void begin_item(const formatter *style, bool follows_another, bool new_line) {
    if (follows_another)
        buffer_byte(style->out, ',');
    write_gap(style, new_line);
}

static void need_layout(mv_call *call, const mv_type *type) {
    mv_need_layout(call->vm, type);
    if (mv_holds_delayed(call->vm, type))
        mv_abort(call->vm, DELAYED_FIELD);
}

static void write_address(const formatter *style, const mg_address *address) {
    buffer_byte(style->out, '@');
    if (style->full_addresses)
        hex_write(style->out, (mg_bytes){address->bytes, MG_ADDRESS_SIZE});
    else
        address_write_short(style->out, address);
}

static void format_signer(const formatter *style, const mv_signer *signer) {
    if (!ap_feature_on(ap_rules_of(style->call), AP_FEATURE_SIGNER_FORMAT_FIX))
        mv_fail(style->call->vm, MG_STATUS_INTERNAL_TYPE_ERROR);
    buffer_text(style->out, "signer(");
    write_address(style, &signer->address);
    buffer_byte(style->out, ')');
}

static void format_vector(formatter style, const mv_type *element, const mv_vector *vector) {
    if (element->kind == MV_U8) {
        if (ap_rules_of(style.call)->charge_bytes_for_prints)
            AP_CHARGE_EACH(style.call, STRING_UTILS_FORMAT_PER_BYTE, mv_length(vector));
        buffer_text(style.out, "0x");
        hex_write(style.out, mv_bytes_of(vector));
        return;
    }
    bool new_lines =
        !style.single_line && (element->kind == MV_VECTOR || element->kind == MV_STRUCT);
    buffer_byte(style.out, '[');
    for (uint32_t i = 0; i < mv_length(vector); i++) {
        formatter inner = indented(style);
        begin_item(&inner, i > 0, new_lines);
        format_value(inner, element, mv_item(element, vector, i));
    }
    if (mv_length(vector) > 0)
        write_gap(&style, new_lines);
    buffer_byte(style.out, ']');
}

static void format_fields(formatter style, const mv_record *fields, const void *value) {
    buffer_byte(style.out, '{');
    for (uint32_t i = 0; i < fields->count; i++) {
        formatter inner = indented(style);
        begin_item(&inner, i > 0, !style.single_line);
        if (!style.nameless)
            buffer_format(style.out, "%s: ", fields->members[i].name);
        format_value(inner, fields->members[i].type, mv_member_at(fields, value, i));
    }
    if (fields->count > 0)
        write_gap(&style, !style.single_line);
    buffer_byte(style.out, '}');
}

static void format_string(const formatter *style, mg_bytes text) {
    AP_CHARGE_EACH(style->call, STRING_UTILS_FORMAT_PER_BYTE, text.size);
    buffer_byte(style->out, '"');
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            buffer_byte(style->out, '\\');
        buffer_byte(style->out, text.data[i]);
    }
    buffer_byte(style->out, '"');
}

/* The type of the one field, or NULL if there are more or none. */
static const mv_type *only_field(const mv_record *fields) {
    return fields->count == 1 ? fields->members[0].type : NULL;
}

static void format_option(formatter style, const mv_type *type, const void *value) {
    const mv_record *fields = mv_variant_of(type, value);
    const mv_type *inner = only_field(fields);
    const void *content = inner ? mv_member_at(fields, value, 0) : NULL;
    if (!type->is_enum && inner && inner->kind == MV_VECTOR) {
        const mv_vector *vector = *(mv_vector *const *)content;
        inner = inner->element;
        content = mv_length(vector) > 0 ? mv_item(inner, vector, vector->length - 1) : NULL;
    }
    buffer_text(style.out, content ? "Some(" : "None");
    if (content) {
        format_value(style, inner, content);
        buffer_byte(style.out, ')');
    }
}

static bool is_string(const mv_type *type) {
    if (type->is_enum || !mv_is_struct(type, 1, "string", "String"))
        return false;
    const mv_type *field = only_field(type->variants);
    return field && field->kind == MV_VECTOR && field->element->kind == MV_U8;
}

static void format_struct(formatter style, const mv_type *type, const void *value) {
    if (!style.nameless && is_string(type)) {
        format_string(&style, ap_bytes_at(value));
        return;
    }
    if (!style.nameless && mv_is_struct(type, 1, "option", "Option")) {
        format_option(style, type, value);
        return;
    }
    if (type->is_enum) {
        buffer_format(style.out, "#%u", (unsigned)*(const uint64_t *)value);
        style.nameless = true;
    } else if (!style.nameless) {
        mg_bytes tag = mv_type_tag(style.call->vm, type);
        if (style.type_tags)
            ap_write_type_name(style.out, tag);
        else
            buffer_text(style.out, type->name);
        buffer_byte(style.out, ' ');
    }
    format_fields(style, mv_variant_of(type, value), value);
}

static void write_function_name(const formatter *style, mv_function *function) {
    mv_vm *vm = style->call->vm;
    const mg_function *info = mv_function_info(vm, function);
    address_write(style->out, &info->address);
    buffer_format(style->out, "::%s::%s", info->module, info->name);
    for (uint32_t i = 0; i < function->type_argument_count; i++) {
        buffer_text(style->out, i == 0 ? "<" : ", ");
        ap_write_type_name(style->out, mv_type_tag(vm, function->type_arguments[i]));
    }
    if (function->type_argument_count > 0)
        buffer_byte(style->out, '>');
}

static void need_captured_layouts(mv_call *call, const mv_closure *closure) {
    const mv_member *parameter = closure->function->parameters.members;
    for (uint64_t mask = closure->mask; mask != 0; mask >>= 1, parameter++)
        if (mask & 1)
            need_layout(call, parameter->type);
}

static void format_closure(formatter style, const mv_closure *closure) {
    const mv_member *parameters = closure->function->parameters.members;
    if (!closure->layouts) /* one that was read from bytes brought its own */
        need_captured_layouts(style.call, closure);
    write_function_name(&style, closure->function);
    buffer_byte(style.out, '(');
    formatter inner = indented(style);
    inner.nameless = true;
    const uint8_t *captured = closure->captured;
    for (uint64_t mask = closure->mask; mask != 0; mask >>= 1, parameters++) {
        if (mask & 1) {
            format_value(inner, parameters->type, captured);
            captured += parameters->type->size;
        } else {
            buffer_byte(style.out, '_');
        }
        begin_item(&inner, true, !style.single_line);
    }
    buffer_text(style.out, closure->mask != 0 ? "..)" : ")");
}

static void format_value(formatter style, const mv_type *type, const void *value) {
    AP_CHARGE(style.call, STRING_UTILS_FORMAT_BASE);
    switch (type->kind) {
    case MV_BOOL:
        buffer_text(style.out, *(const uint8_t *)value ? "true" : "false");
        break;
    case MV_ADDRESS:
        write_address(&style, value);
        break;
    case MV_SIGNER:
        format_signer(&style, value);
        break;
    case MV_VECTOR:
        format_vector(style, type->element, *(mv_vector *const *)value);
        break;
    case MV_STRUCT:
        format_struct(style, type, value);
        break;
    case MV_FUNCTION:
        format_closure(style, *(mv_closure *const *)value);
        break;
    default:
        decimal_write(style.out, value, type->width, mv_is_signed(type->kind));
        if (style.integer_types)
            buffer_text(style.out, mv_kind_name(type->kind));
    }
}

static void native_format(mv_call *call) {
    need_layout(call, mv_type_arg(call, 0));
    mv_check_read(call->vm, mv_type_arg(call, 0), mv_arg_value(call, 0)); /* it formats a copy */
    formatter style = {
        .call = call,
        .out = ap_begin_text(call),
        .type_tags = mv_arg_u64(call, 1),
        .full_addresses = mv_arg_u64(call, 2),
        .single_line = mv_arg_u64(call, 3),
        .integer_types = mv_arg_u64(call, 4),
    };
    format_value(style, mv_type_arg(call, 0), mv_arg_value(call, 0));
    mv_return_bytes(call, 0, ap_end_text(call));
}

/* The arguments that are left: Cons { car, cdr } or NIL. */
typedef struct argument_list {
    const mv_type *type;
    const void *value;
} argument_list;

static void expect_list(const mv_call *call, const mv_type *type, const char *name) {
    mv_type_tag(call->vm, type); /* it must be within the limit on tags */
    if (!mv_is_struct(type, 1, "string_utils", name))
        mv_abort(call->vm, ARGUMENTS_MISMATCH);
}

static void format_next(formatter style, argument_list *list) {
    expect_list(style.call, list->type, "Cons");
    const mv_record *fields = mv_variant_of(list->type, list->value);
    if (fields->count != 2)
        ap_broken_invariant(style.call);
    need_layout(style.call, fields->members[0].type);
    format_value(style, fields->members[0].type, mv_member_at(fields, list->value, 0));
    *list = (argument_list){fields->members[1].type, mv_member_at(fields, list->value, 1)};
}

static void native_format_list(mv_call *call) {
    mg_bytes format = mv_arg_bytes(call, 0);
    mv_check_read(call->vm, mv_type_arg(call, 0), mv_arg_value(call, 1));
    if (!utf8_is_valid(format))
        mv_abort(call->vm, INVALID_FORMAT);
    AP_CHARGE_EACH(call, STRING_UTILS_FORMAT_PER_BYTE, format.size);
    formatter style = {
        .call = call, .out = ap_begin_text(call), .type_tags = true, .single_line = true};
    argument_list list = {mv_type_arg(call, 0), mv_arg_value(call, 1)};
    for (size_t i = 0; i < format.size; i++) {
        uint8_t byte = format.data[i];
        bool is_brace = byte == '{' || byte == '}';
        uint8_t next = is_brace && ++i < format.size ? format.data[i] : 0;
        if (byte == '{' && next == '}')
            format_next(style, &list);
        else if (!is_brace || next == byte)
            buffer_byte(style.out, byte);
        else
            mv_abort(call->vm, INVALID_FORMAT);
    }
    expect_list(call, list.type, "NIL");
    mv_return_bytes(call, 0, ap_end_text(call));
}

static const ap_native natives[] = {
    {"native_format", "<1> &T0, bool, bool, bool, bool -> " AP_STRING, native_format},
    {"native_format_list", "<1> &[u8], &T0 -> " AP_STRING, native_format_list},
    {0},
};

const ap_native_module ap_string_utils_module = {.natives = natives};
