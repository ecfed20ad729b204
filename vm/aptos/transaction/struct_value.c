/* Structs, enums and options from JSON, laid out as the modules on chain define them. Recursion is
 * bounded by AP_MAX_VALUE_DEPTH. */
#include "vm/aptos/transaction/json_value.h"

#include "base/hex.h"
#include "vm/aptos/transaction/signature.h"

#define VARIANT_KEY "__variant__"

typedef struct encoder {
    buffer *out;
    const ap_spelling *spelling;
    const ap_module_finder *source;
    mg_error *error;
    unsigned depth;
} encoder;

static bool write_value(encoder *e, mg_bytes tag, const json_t *value);

static bool write_field(encoder *e, const mv_module *module, const mv_field *field,
                        const tag_struct *owner, const json_t *object) {
    const json_t *value = json_object_get(object, field->name);
    if (!value && field->name[0] == '_') /* the positional field 0 is compiled as _0 */
        value = json_object_get(object, field->name + 1);
    if (!value)
        return error_set(e->error, MG_ERROR_ARGUMENT, "the field \"%s\" is missing", field->name);
    buffer tag = {0};
    bool ok = ap_write_token_tag(&tag, module, &field->type, owner->arguments, e->error) &&
              write_value(e, buffer_bytes(&tag), value);
    buffer_free(&tag);
    return ok || error_context(e->error, "field %s", field->name);
}

static bool write_fields(encoder *e, const mv_module *module, const mv_variant *variant,
                         const tag_struct *owner, const json_t *object) {
    if (variant->field_count == 1 && strcmp(variant->fields[0].name, "dummy_field") == 0 &&
        json_is_object(object) && json_object_size(object) == 0) {
        buffer_byte(e->out, 0); /* the compiler's filler in a struct without fields */
        return true;
    }
    if (object && !json_is_object(object))
        return error_set(e->error, MG_ERROR_ARGUMENT, "expected an object of fields");
    for (size_t i = 0; i < variant->field_count; i++)
        if (!write_field(e, module, &variant->fields[i], owner, object))
            return false;
    size_t given = json_object_size(object) - (json_object_get(object, VARIANT_KEY) != NULL);
    return given == variant->field_count ||
           error_set(e->error, MG_ERROR_ARGUMENT, "%zu fields are given, but there are %u", given,
                     variant->field_count);
}

/* The name in "Name", {"Name": {FIELDS}} or {"__variant__": "Name", FIELDS}; otherwise NULL. */
static const char *split_variant(const json_t *value, const json_t **fields) {
    *fields = json_is_object(value) ? value : NULL;
    if (!*fields)
        return json_string_value(value);
    if (json_object_get(value, VARIANT_KEY) || json_object_size(value) != 1)
        return json_string_value(json_object_get(value, VARIANT_KEY));
    void *member = json_object_iter((json_t *)value);
    *fields = json_object_iter_value(member);
    return json_object_iter_key(member);
}

static bool write_enum(encoder *e, const mv_module *module, const mv_struct_def *definition,
                       const tag_struct *type, const json_t *value) {
    const json_t *fields;
    const char *name = split_variant(value, &fields);
    if (!name)
        return error_set(e->error, MG_ERROR_ARGUMENT,
                         "write the enum %s as {\"VARIANT\": {FIELDS}}", definition->name);
    for (size_t i = 0; i < definition->variant_count; i++) {
        if (strcmp(definition->variants[i].name, name) == 0) {
            bcs_write_uleb(e->out, i);
            return write_fields(e, module, &definition->variants[i], type, fields);
        }
    }
    return error_set(e->error, MG_ERROR_ARGUMENT, "the enum %s has no variant \"%.100s\"",
                     definition->name, name);
}

static const mv_module *find_module(encoder *e, const tag_struct *type) {
    if (!e->source) {
        error_fill(e->error, MG_ERROR_NOT_FOUND, "only a chain knows the fields of a struct");
        return NULL;
    }
    buffer name = {0};
    buffer_add(&name, type->module.data, type->module.size);
    const char *text = buffer_string(&name);
    const mv_module *module = buffer_check(&name, e->error)
                                  ? e->source->find(e->source->user, &type->address, text, e->error)
                                  : NULL;
    buffer_free(&name);
    return module;
}

static bool write_defined(encoder *e, const tag_struct *type, const json_t *value) {
    const mv_module *module = find_module(e, type);
    const mv_struct_def *definition = module ? ap_find_definition(module, type, e->error) : NULL;
    if (!definition)
        return false;
    return definition->is_enum ? write_enum(e, module, definition, type, value)
                               : write_fields(e, module, definition->variants, type, value);
}

static bool write_byte_string(encoder *e, const json_t *value) {
    ap_notation notation = e->spelling->notation;
    bool is_text = notation == AP_NOTATION_SDK || (notation == AP_NOTATION_LOOSE &&
                                                   strncmp(json_string_value(value), "0x", 2) != 0);
    return is_text ? ap_write_string(e->out, value, e->error)
                   : ap_write_hex(e->out, value, true, e->error);
}

static bool write_vector(encoder *e, mg_bytes element, const json_t *value) {
    if (element.data[0] == TAG_U8 && json_is_string(value))
        return write_byte_string(e, value);
    if (!json_is_array(value))
        return error_set(e->error, MG_ERROR_ARGUMENT, "expected a list");
    bcs_write_uleb(e->out, json_array_size(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!write_value(e, element, json_array_get(value, i)))
            return error_context(e->error, "item %zu", i + 1);
    return true;
}

/* A fullnode prints the framework's wrappers with their one field, which may be left out here. */
static const json_t *unwrapped(const json_t *value, const char *field) {
    const json_t *inner = json_object_get(value, field);
    return inner ? inner : value;
}

/* As a vector of at most one, which is how a fullnode has it under "vec". */
static bool write_option_list(encoder *e, mg_bytes element, const json_t *list) {
    size_t start = e->out->size;
    return write_vector(e, element, list) &&
           (e->out->failed || e->out->data[start] <= 1 ||
            error_set(e->error, MG_ERROR_ARGUMENT, "an option holds at most one value"));
}

static bool write_some(encoder *e, mg_bytes element, const json_t *content) {
    buffer_byte(e->out, 1);
    return write_value(e, element, content);
}

/* Whether a list of one is the option's content, as [5] is for an Option<vector<u64>>, and not a
 * list around the content, as [[5]] is. */
static bool is_bare_content(mg_bytes element, const json_t *list) {
    const json_t *inner = json_array_get(list, 0);
    for (; json_is_array(inner) && element.data[0] == TAG_VECTOR; element = tag_inner(element))
        inner = json_array_get(inner, 0);
    return inner && element.data[0] == TAG_VECTOR &&
           !(element.data[1] == TAG_U8 && json_is_string(inner) &&
             strncmp(json_string_value(inner), "0x", 2) == 0);
}

static bool write_option(encoder *e, mg_bytes element, const json_t *value) {
    const json_t *list = json_object_get(value, "vec");
    if (list)
        return write_option_list(e, element, list);
    if (e->spelling->notation == AP_NOTATION_NODE)
        return error_set(e->error, MG_ERROR_ARGUMENT, "write an option as {\"vec\": [...]}");
    bool is_loose = e->spelling->notation >= AP_NOTATION_LOOSE;
    bool may_be_list = json_is_array(value) && json_array_size(value) <= 1;
    if (may_be_list && !(is_loose && is_bare_content(element, value)))
        return write_option_list(e, element, value);
    const json_t *fields;
    const char *variant = is_loose && json_is_string(value) ? NULL : split_variant(value, &fields);
    if (json_is_null(value) || (variant && strcmp(variant, "None") == 0)) {
        buffer_byte(e->out, 0);
        return true;
    }
    if (variant && strcmp(variant, "Some") == 0) {
        const json_t *content = json_object_get(fields, json_object_get(fields, "e") ? "e" : "0");
        if (content)
            return write_some(e, element, content);
    }
    return is_loose ? write_some(e, element, value)
                    : error_set(e->error, MG_ERROR_ARGUMENT, "write an option as [] or [VALUE]");
}

static bool write_struct(encoder *e, mg_bytes struct_tag, const json_t *value) {
    tag_struct type = tag_split_struct(struct_tag);
    if (tag_struct_is(&type, "string", "String"))
        return e->spelling->notation == AP_NOTATION_NODE && !json_is_string(value)
                   ? error_set(e->error, MG_ERROR_ARGUMENT, "a string is written in quotes")
                   : ap_write_string(e->out, value, e->error);
    if (tag_struct_is(&type, "object", "Object"))
        return ap_write_scalar(e->out, TAG_ADDRESS, unwrapped(value, "inner"), e->spelling,
                               e->error);
    if (tag_struct_is(&type, "fixed_point32", "FixedPoint32"))
        return ap_write_scalar(e->out, TAG_U64, unwrapped(value, "value"), e->spelling, e->error);
    if (tag_struct_is(&type, "fixed_point64", "FixedPoint64"))
        return ap_write_scalar(e->out, TAG_U128, unwrapped(value, "value"), e->spelling, e->error);
    if (tag_struct_is(&type, "option", "Option") && type.argument_count == 1)
        return write_option(e, type.arguments, value);
    return write_defined(e, &type, value);
}

static bool write_value(encoder *e, mg_bytes tag, const json_t *value) {
    tag_kind kind = tag.data[0];
    if (kind == TAG_SIGNER || kind == TAG_FUNCTION)
        return error_set(e->error, MG_ERROR_ARGUMENT, "a signer or a function cannot be given");
    if (tag_primitive_name(kind))
        return ap_write_scalar(e->out, kind, value, e->spelling, e->error);
    if (e->depth == AP_MAX_VALUE_DEPTH)
        return error_set(e->error, MG_ERROR_LIMIT, "nested more than %d deep", AP_MAX_VALUE_DEPTH);
    e->depth++;
    bool ok = (kind == TAG_VECTOR ? write_vector : write_struct)(e, tag_inner(tag), value);
    e->depth--;
    return ok;
}

bool ap_write_typed(buffer *out, mg_bytes tag, const json_t *value, const ap_spelling *spelling,
                    const ap_module_finder *modules, mg_error *error) {
    encoder e = {.out = out, .spelling = spelling, .source = modules, .error = error};
    return write_value(&e, tag, value);
}
