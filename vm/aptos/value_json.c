/* The values in a running VM, as a fullnode writes them; inspect/decode.c does the same for BCS.
 * The builders return NULL if memory runs out, and never
 * throw, since they hold jansson's memory. */
#include "vm/aptos/chain.h"

#include "vm/aptos/inspect/notation.h"

static json_t *value_json(const mv_type *type, const void *value);

static json_t *vector_json(const mv_type *element, const mv_vector *vector) {
    if (element->kind == MV_U8)
        return json_hex(mv_bytes_of(vector));
    json_t *array = json_array();
    for (uint32_t i = 0; array && i < mv_length(vector); i++)
        array = json_append(array, value_json(element, mv_item(element, vector, i)));
    return array;
}

static json_t *record_json(const mv_record *record, const void *block) {
    json_t *array = json_array();
    for (uint32_t i = 0; array && i < record->count; i++)
        array =
            json_append(array, value_json(record->members[i].type, mv_member_at(record, block, i)));
    return array;
}

static json_t *struct_json(const mv_type *type, const void *value) {
    const mv_record *variant = mv_variant_of(type, value);
    if (mv_is_struct(type, 1, "string", "String") && variant->count == 1 &&
        variant->members[0].type->kind == MV_VECTOR &&
        variant->members[0].type->element->kind == MV_U8) {
        return ap_string_json(mv_bytes_of(*(mv_vector *const *)mv_member_at(variant, value, 0)));
    }
    /* An Option keeps the look that it had as a struct over a vector. */
    if (type->is_enum && mv_is_struct(type, 1, "option", "Option"))
        return json_with(json_object(), "vec", record_json(variant, value));
    json_t *object = json_object();
    if (type->is_enum)
        object = json_with(object, "__variant__", json_string(variant->name));
    for (uint32_t i = 0; object && i < variant->count; i++)
        object = json_with(object, variant->members[i].name,
                           value_json(variant->members[i].type, mv_member_at(variant, value, i)));
    return object;
}

static json_t *closure_json(const mv_closure *closure) {
    const mv_function *function = closure->function;
    json_t *captured = json_array();
    const uint8_t *next = closure->captured;
    for (uint32_t i = 0; captured && i < function->parameters.count && i < 64; i++) {
        if (!(closure->mask >> i & 1))
            continue;
        captured = json_append(captured, value_json(function->parameters.members[i].type, next));
        next += function->parameters.members[i].type->size;
    }
    const char *name = function->module->functions[function->info.definition].name;
    json_t *object = json_with(json_object(), "__fun_name__",
                               ap_name_json(&function->binary->address,
                                            text_bytes(function->binary->name), text_bytes(name)));
    object = json_with(object, "__mask__", ap_mask_json(closure->mask));
    if (closure->mask != 0)
        return json_with(object, "__captured__", captured);
    json_decref(captured);
    return object;
}

static json_t *value_json(const mv_type *type, const void *value) {
    switch (type->kind) {
    case MV_BOOL:
        return json_boolean(*(const uint8_t *)value);
    case MV_ADDRESS:
        return ap_address_json(value);
    case MV_SIGNER:
        return ap_address_json(&((const mv_signer *)value)->address);
    case MV_VECTOR:
        return vector_json(type->element, *(mv_vector *const *)value);
    case MV_STRUCT:
        return struct_json(type, value);
    case MV_FUNCTION:
        return closure_json(*(mv_closure *const *)value);
    case MV_REFERENCE:
    case MV_MUT_REFERENCE:
        return value_json(type->element, ((const mv_ref *)value)->target);
    default:
        return ap_integer_json(value, type->width, mv_is_signed(type->kind));
    }
}

static const char *dump(mg_chain *chain, json_t *json) {
    buffer *out = ap_fresh_scratch(chain);
    json_to_buffer(out, json, JSON_COMPACT);
    if (out->failed)
        mv_out_of_memory(chain->context.vm);
    return ap_copy_text(chain, out);
}

const char *ap_value_json(mg_chain *chain, const mv_type *type, const void *value) {
    return dump(chain, value_json(type, value));
}

const char *ap_record_json(mg_chain *chain, const mv_record *record, const void *block) {
    return dump(chain, record_json(record, block));
}
