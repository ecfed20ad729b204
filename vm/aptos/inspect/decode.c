/* From BCS to the JSON of a fullnode, as its MoveConverter::try_into_move_value makes it. */
#include "vm/aptos/inspect/inspector.h"

#include "vm/aptos/inspect/notation.h"

enum {
    MAX_VALUE_DEPTH = 500,
    CLOSURE_FORMAT = 1,
    CLOSURE_HEAD_ITEMS = 5,
    /* A captured value's layout is coded as a type tag is, but from here on one higher. */
    LAYOUT_FUNCTION = TAG_FUNCTION + 1,
};

/* A fault in the bytes is kept in `in`. Apart from that, NULL is a lack of memory. */
typedef struct decoder {
    bcs_reader in;
    unsigned depth;
    bool is_legacy; /* closures are as movegas 0.1 stored them: see closure_layout.h */
    arena layouts;  /* of the values that closures have captured */
} decoder;

static json_t *decode(decoder *d, const mg_type *type);

static bool is_byte(const mg_type *type) {
    return type->kind == MG_TYPE_INTEGER && type->size == 1 && !type->is_signed;
}

static bool is_framework_type(const mg_type *type, const char *name) {
    return type->name && strncmp(type->name, name, strlen(name)) == 0 &&
           strchr("<", type->name[strlen(name)]);
}

/* --- The layouts in a closure, which name nothing --- */

static const mg_type *read_layout(decoder *d, unsigned depth);

static bool read_variant_layout(decoder *d, mg_type_variant *variant, unsigned depth) {
    variant->field_count = bcs_read_count(&d->in);
    mg_type_field *fields = arena_new(&d->layouts, mg_type_field, variant->field_count);
    variant->fields = fields;
    for (size_t i = 0; fields && i < variant->field_count; i++) {
        fields[i].name = arena_format(&d->layouts, "_%zu", i);
        fields[i].type = read_layout(d, depth + 1);
        if (!fields[i].name || !fields[i].type)
            return false;
    }
    return fields != NULL;
}

/* The chain's layouts have vector, struct and signer in another order than type tags do. */
static uint8_t read_layout_code(decoder *d) {
    static const uint8_t AS_TAGS[] = {TAG_VECTOR, TAG_STRUCT, TAG_SIGNER};
    uint8_t code = bcs_read_u8(&d->in);
    return d->is_legacy || code < TAG_SIGNER || code > TAG_STRUCT ? code
                                                                  : AS_TAGS[code - TAG_SIGNER];
}

static const mg_type *read_layout(decoder *d, unsigned depth) {
    uint8_t code = read_layout_code(d);
    if (depth > TAG_MAX_NESTING || code > TAG_I256 + 1 || code == TAG_FUNCTION)
        bcs_fail(&d->in, "a closure's layout is damaged");
    mg_type *type = d->in.problem ? NULL : arena_new(&d->layouts, mg_type, 1);
    if (!type)
        return NULL;
    if (code == TAG_VECTOR) {
        type->kind = MG_TYPE_VECTOR;
        type->element = read_layout(d, depth + 1);
        return type->element ? type : NULL;
    }
    if (code != TAG_STRUCT) {
        ap_lay_out_leaf(type, code - (code >= LAYOUT_FUNCTION));
        return type;
    }
    type->kind = bcs_read_bool(&d->in) ? MG_TYPE_ENUM : MG_TYPE_STRUCT;
    type->variant_count = type->kind == MG_TYPE_ENUM ? bcs_read_count(&d->in) : 1;
    mg_type_variant *variants = arena_new(&d->layouts, mg_type_variant, type->variant_count);
    type->variants = variants;
    for (size_t i = 0; variants && i < type->variant_count; i++)
        if (!read_variant_layout(d, &variants[i], depth))
            return NULL;
    return variants ? type : NULL;
}

/* --- Values --- */

static json_t *with_items(json_t *object, const char *name, json_t *list) {
    if (!list || json_array_size(list) > 0)
        return json_with(object, name, list);
    json_decref(list);
    return object;
}

static json_t *decode_type_arguments(decoder *d) {
    json_t *names = json_array();
    for (size_t left = bcs_read_count(&d->in); names && left > 0; left--) {
        mg_bytes tag = tag_read(&d->in, TAG_MAX_NESTING);
        if (d->in.problem)
            break;
        buffer name = {0};
        tag_format(&name, tag);
        names = json_append(names, ap_take_text(&name));
    }
    return names;
}

static json_t *decode_closure(decoder *d) {
    size_t items = bcs_read_count(&d->in);
    if (bcs_read_uint(&d->in, 2) != CLOSURE_FORMAT)
        bcs_fail(&d->in, "a closure has an unknown format");
    mg_address address = bcs_read_address(&d->in);
    mg_bytes module = tag_read_identifier(&d->in);
    mg_bytes name = tag_read_identifier(&d->in);
    json_t *object = json_with(json_object(), "__fun_name__", ap_name_json(&address, module, name));
    object = with_items(object, "__ty_args__", decode_type_arguments(d));
    uint64_t mask = bcs_read_u64(&d->in);
    size_t count = (size_t)__builtin_popcountll(mask);
    if (items != CLOSURE_HEAD_ITEMS + 2 * count)
        bcs_fail(&d->in, "a closure's mask does not fit its values");
    json_t *captured = json_array();
    for (; captured && count > 0; count--) {
        const mg_type *layout = read_layout(d, 0);
        captured = json_append(captured, layout ? decode(d, layout) : NULL);
    }
    return with_items(json_with(object, "__mask__", ap_mask_json(mask)), "__captured__", captured);
}

static json_t *decode_vector(decoder *d, const mg_type *element) {
    if (is_byte(element))
        return json_hex(bcs_read_bytes(&d->in));
    json_t *array = json_array();
    for (size_t left = bcs_read_count(&d->in); array && left > 0; left--)
        array = json_append(array, decode(d, element));
    return array;
}

static const mg_type_variant *read_variant(bcs_reader *in, const mg_type *type) {
    if (type->variant_count == 0)
        bcs_fail(in, "an enum has no variant");
    size_t index = type->kind == MG_TYPE_ENUM ? bcs_read_uleb(in, type->variant_count - 1) : 0;
    return in->problem ? NULL : &type->variants[index];
}

static json_t *decode_struct(decoder *d, const mg_type *type) {
    if (is_framework_type(type, "0x1::string::String"))
        return ap_string_json(bcs_read_bytes(&d->in));
    const mg_type_variant *variant = read_variant(&d->in, type);
    if (!variant)
        return NULL;
    /* An Option keeps the look that it had as a struct over a vector. */
    if (type->kind == MG_TYPE_ENUM && is_framework_type(type, "0x1::option::Option")) {
        json_t *content = json_array();
        if (variant->field_count > 0)
            content = json_append(content, decode(d, variant->fields[0].type));
        return json_with(json_object(), "vec", content);
    }
    json_t *object = json_object();
    if (type->kind == MG_TYPE_ENUM && variant->name)
        object = json_with(object, "__variant__", json_string(variant->name));
    else if (type->kind == MG_TYPE_ENUM)
        object = json_with(object, "__variant_tag__", json_integer(variant - type->variants));
    for (size_t i = 0; object && i < variant->field_count; i++)
        object = json_with(object, variant->fields[i].name, decode(d, variant->fields[i].type));
    return object;
}

static json_t *decode_kind(decoder *d, const mg_type *type) {
    switch (type->kind) {
    case MG_TYPE_BOOL:
        return json_boolean(bcs_read_bool(&d->in));
    case MG_TYPE_INTEGER: {
        mg_bytes bytes = bcs_read_raw(&d->in, type->size);
        return d->in.problem ? NULL : ap_integer_json(bytes.data, bytes.size, type->is_signed);
    }
    case MG_TYPE_ADDRESS:
    case MG_TYPE_SIGNER: {
        mg_address address = bcs_read_address(&d->in);
        return ap_address_json(&address);
    }
    case MG_TYPE_VECTOR:
        return decode_vector(d, type->element);
    case MG_TYPE_FUNCTION:
        return decode_closure(d);
    default:
        return decode_struct(d, type);
    }
}

static json_t *decode(decoder *d, const mg_type *type) {
    if (d->depth == MAX_VALUE_DEPTH)
        bcs_fail(&d->in, "a value is nested too deeply");
    if (d->in.problem)
        return NULL;
    d->depth++;
    json_t *value = decode_kind(d, type);
    d->depth--;
    return value;
}

/* After a closure that could not be read, starts again with the codes of movegas 0.1. */
static bool needs_legacy_pass(decoder *d, bool has_bytes_left) {
    if (d->layouts.total == 0 || (!d->in.problem && !has_bytes_left))
        return false;
    d->in = bcs_open(d->in.input);
    d->is_legacy = true;
    return true;
}

json_t *ap_decode_value(const mg_type *type, mg_bytes value, mg_error *error) {
    decoder d = {.in = bcs_open(value)};
    json_t *json = decode(&d, type);
    if (needs_legacy_pass(&d, bcs_left(&d.in) > 0)) {
        json_decref(json);
        json = decode(&d, type);
    }
    arena_free(&d.layouts);
    if (!json && !d.in.problem)
        return ap_built(NULL, error);
    if (bcs_finish(&d.in, error))
        return json;
    json_decref(json);
    error_fill_context(error, "not a value of %.300s", type->name);
    return NULL;
}

char *mg_inspect_value(mg_inspector *inspector, const mg_type *type, mg_bytes value,
                       mg_error *error) {
    (void)inspector;
    return ap_take_json(ap_decode_value(type, value, error), JSON_SORT_KEYS, error);
}

/* --- Sizes --- */

/* False if memory runs out, or after a fault. */
static bool skip(decoder *d, const mg_type *type) {
    if (type->size > 0) {
        bcs_read_raw(&d->in, type->size);
    } else if (type->kind == MG_TYPE_FUNCTION) {
        json_t *closure = decode(d, type);
        json_decref(closure);
        return closure != NULL;
    } else if (type->kind == MG_TYPE_VECTOR) {
        size_t count = bcs_read_count(&d->in);
        if (type->element->size == 1)
            bcs_read_raw(&d->in, count);
        else
            for (; count > 0; count--)
                if (!skip(d, type->element))
                    return false;
    } else {
        const mg_type_variant *variant = read_variant(&d->in, type);
        for (size_t i = 0; variant && i < variant->field_count; i++)
            if (!skip(d, variant->fields[i].type))
                return false;
    }
    return !d->in.problem;
}

bool mg_inspect_size(mg_inspector *inspector, const mg_type *type, mg_bytes bytes, size_t *size,
                     mg_error *error) {
    (void)inspector;
    decoder d = {.in = bcs_open(bytes)};
    bool skipped = skip(&d, type);
    if (needs_legacy_pass(&d, false))
        skipped = skip(&d, type);
    arena_free(&d.layouts);
    *size = d.in.offset;
    if (!bcs_check(&d.in, error))
        return error_context(error, "not a value of %.300s", type->name);
    return skipped || error_memory(error);
}
