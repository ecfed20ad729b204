/* Makes up a call for each function of a module. */
#include "tests/fuzz/target.h"

#include "base/bcs.h"
#include "vm/move/format/module.h"

enum {
    MAX_CALLS = 24,
    MAX_DEPTH = 6,
    MAX_VALUE_SIZE = 4096,
};

/* Every type parameter of a function is given this type. */
static const char TYPE_ARGUMENT[] = "vector<u8>";

/* The type arguments that a token's parameters stand for; NULL for a function's own. */
typedef struct scope {
    const mv_token *arguments;
    const struct scope *outer;
} scope;

static void write_value(buffer *out, const mv_module *module, const mv_token *type,
                        const scope *within, unsigned depth);

static void write_struct(buffer *out, const mv_module *module, const mv_token *type,
                         const scope *within, unsigned depth) {
    uint16_t definition = module->struct_handles[type->index].definition;
    if (definition == MV_NONE) {
        buffer_byte(out, 0); /* suits a String and an Option */
        return;
    }
    const mv_struct_def *shape = &module->structs[definition];
    const mv_variant *variant = &shape->variants[shape->variant_count - 1];
    if (shape->is_enum)
        bcs_write_uleb(out, shape->variant_count - 1U);
    for (size_t i = 0; i < variant->field_count; i++)
        write_value(out, module, &variant->fields[i].type, &(scope){type->arguments, within},
                    depth + 1);
}

static void write_value(buffer *out, const mv_module *module, const mv_token *type,
                        const scope *within, unsigned depth) {
    mv_kind kind = type->kind;
    if (depth > MAX_DEPTH || out->size > MAX_VALUE_SIZE)
        return;
    if (kind == MV_BOOL) {
        buffer_byte(out, 1);
    } else if (mv_is_integer(kind)) {
        for (size_t i = 0; i < mv_integer_size(kind); i++)
            buffer_byte(out, i ? 0 : 2);
    } else if (kind == MV_ADDRESS || kind == MV_SIGNER) {
        bcs_write_address(out, module->id.address);
    } else if (kind == MV_VECTOR) {
        bcs_write_uleb(out, 3);
        for (int i = 0; i < 3; i++)
            write_value(out, module, type->arguments, within, depth + 1);
    } else if (kind == MV_STRUCT) {
        write_struct(out, module, type, within, depth);
    } else if (mv_is_reference(kind)) {
        write_value(out, module, type->arguments, within, depth);
    } else if (kind == MV_PARAMETER && within) {
        write_value(out, module, &within->arguments[type->index], within->outer, depth);
    } else if (kind == MV_PARAMETER) {
        bcs_write_string(out, "text");
    }
}

static void make_call(const mv_module *module, const mv_function_def *function,
                      call_visitor *visit) {
    const mv_function_handle *handle = &module->function_handles[function->handle];
    const mv_signature *parameters = &module->signatures[handle->parameters];
    const char *types[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < handle->type_parameter_count; i++)
        types[i] = TYPE_ARGUMENT;
    buffer values[MV_MAX_LOCALS] = {0};
    mg_bytes arguments[MV_MAX_LOCALS];
    for (size_t i = 0; i < parameters->count; i++) {
        write_value(&values[i], module, &parameters->tokens[i], NULL, 0);
        arguments[i] = buffer_bytes(&values[i]);
    }
    buffer name = {0};
    mv_write_module_id(&name, module->id);
    buffer_format(&name, "::%s", function->name);
    visit(buffer_string(&name), types, arguments, parameters->count);
    buffer_free(&name);
    for (size_t i = 0; i < parameters->count; i++)
        buffer_free(&values[i]);
}

void fuzz_each_call(const mv_module *module, call_visitor *visit) {
    for (size_t i = 0; i < module->function_count && i < MAX_CALLS; i++)
        make_call(module, &module->functions[i], visit);
}
