/* A module's ABI, as a fullnode's MoveModule. The builders return NULL if memory runs out. */
#include "vm/aptos/inspect/inspector.h"

#include "base/hex.h"
#include "vm/aptos/inspect/notation.h"

static void write_token(buffer *out, const mv_module *module, const mv_token *token);

static void write_tokens(buffer *out, const mv_module *module, const mv_token *owner, size_t first,
                         size_t count, const char *separator) {
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, i == 0 ? "" : separator);
        write_token(out, module, &owner->arguments[first + i]);
    }
}

static void write_token(buffer *out, const mv_module *module, const mv_token *token) {
    if (token->kind == MV_PARAMETER) {
        buffer_format(out, "T%u", token->index);
    } else if (mv_is_reference(token->kind)) {
        buffer_text(out, token->kind == MV_REFERENCE ? "&" : "&mut ");
        write_token(out, module, token->arguments);
    } else if (token->kind == MV_FUNCTION) {
        buffer_byte(out, '|');
        write_tokens(out, module, token, 0, token->count, ",");
        buffer_byte(out, '|');
        write_tokens(out, module, token, token->count, token->result_count, ",");
    } else {
        if (token->kind == MV_STRUCT) {
            const mv_struct_handle *handle = &module->struct_handles[token->index];
            address_write_short(out, module->module_handles[handle->module].address);
            buffer_format(out, "::%s::%s", module->module_handles[handle->module].name,
                          handle->name);
        } else {
            buffer_text(out, mv_kind_name(token->kind));
        }
        buffer_text(out, token->count ? "<" : "");
        write_tokens(out, module, token, 0, token->count, ", ");
        buffer_text(out, token->count ? ">" : "");
    }
}

static json_t *type_json(const mv_module *module, const mv_token *token) {
    buffer text = {0};
    write_token(&text, module, token);
    return ap_take_text(&text);
}

static json_t *signature_json(const mv_module *module, uint16_t index) {
    json_t *types = json_array();
    for (size_t i = 0; types && i < module->signatures[index].count; i++)
        types = json_append(types, type_json(module, &module->signatures[index].tokens[i]));
    return types;
}

static json_t *abilities_json(mv_abilities abilities) {
    static const char *const names[] = {"copy", "drop", "store", "key"};
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (abilities >> i & 1)
            list = json_append(list, json_string(names[i]));
    return list;
}

static json_t *type_parameters_json(const mv_abilities *constraints, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = json_append(list,
                           json_with(json_object(), "constraints", abilities_json(constraints[i])));
    return list;
}

static json_t *function_json(const mv_module *module, const ap_metadata *metadata,
                             const mv_function_def *function) {
    const mv_function_handle *handle = &module->function_handles[function->handle];
    const char *visibility = function->visibility == MV_FRIEND ? "friend" : "private";
    if (function->visibility == MV_PUBLIC || module->is_script)
        visibility = "public";
    json_t *object = json_with(json_object(), "name", json_string(function->name));
    object = json_with(object, "visibility", json_string(visibility));
    object = json_with(object, "is_entry", json_boolean(function->is_entry || module->is_script));
    object = json_with(object, "is_view", json_boolean(ap_is_view(metadata, function->name)));
    object = json_with(object, "generic_type_params",
                       type_parameters_json(handle->constraints, handle->type_parameter_count));
    object = json_with(object, "params", signature_json(module, handle->parameters));
    return json_with(object, "return",
                     module->is_script ? json_array() : signature_json(module, handle->results));
}

static json_t *field_json(const mv_module *module, const char *name, const mv_token *type) {
    return json_with(json_with(json_object(), "name", json_string(name)), "type",
                     type_json(module, type));
}

/* A fullnode lists no fields of an enum, and shows Option as the struct that it once was. */
static json_t *struct_json(const mv_module *module, const ap_metadata *metadata,
                           const mv_struct_def *definition) {
    static const mg_address framework = ADDRESS_OF(1);
    const mv_struct_handle *handle = &module->struct_handles[definition->handle];
    bool is_option = mv_module_id_equal(module->id, (mv_module_id){&framework, "option"}) &&
                     definition->variant_count == 2 && definition->variants[1].field_count == 1;
    json_t *fields = json_array();
    if (is_option) {
        const mv_token list = {
            .kind = MV_VECTOR, .count = 1, .arguments = &definition->variants[1].fields[0].type};
        fields = json_append(fields, field_json(module, "vec", &list));
    }
    for (size_t i = 0; !definition->is_enum && i < definition->variants[0].field_count; i++) {
        const mv_field *field = &definition->variants[0].fields[i];
        fields = json_append(fields, field_json(module, field->name, &field->type));
    }
    bool is_event = ap_find_attribute(&metadata->structs, definition->name, AP_ATTRIBUTE_EVENT);
    json_t *object = json_with(json_object(), "name", json_string(definition->name));
    object = json_with(object, "is_native", json_boolean(definition->is_native));
    object = json_with(object, "is_event", json_boolean(is_event));
    object = json_with(object, "is_enum", json_boolean(definition->is_enum && !is_option));
    object = json_with(object, "abilities", abilities_json(handle->abilities));
    object = json_with(object, "generic_type_params",
                       type_parameters_json(handle->constraints, handle->type_parameter_count));
    return json_with(object, "fields", fields);
}

static json_t *module_json(const mv_module *module, const ap_metadata *metadata) {
    json_t *friends = json_array();
    for (size_t i = 0; i < module->friend_count; i++)
        friends =
            json_append(friends, ap_name_json(module->friends[i].address,
                                              text_bytes(module->friends[i].name), (mg_bytes){0}));
    json_t *functions = json_array();
    for (size_t i = 0; i < module->function_count; i++)
        if (module->functions[i].is_entry || module->functions[i].visibility != MV_PRIVATE)
            functions =
                json_append(functions, function_json(module, metadata, &module->functions[i]));
    json_t *structs = json_array();
    for (size_t i = 0; i < module->struct_count; i++)
        structs = json_append(structs, struct_json(module, metadata, &module->structs[i]));
    json_t *object = json_with(json_object(), "address", ap_address_json(module->id.address));
    object = json_with(object, "name", json_string(module->id.name));
    object = json_with(object, "friends", friends);
    object = json_with(object, "exposed_functions", functions);
    return json_with(object, "structs", structs);
}

json_t *ap_abi_json(mg_bytes bytecode, mg_error *error) {
    mv_rejection rejection;
    mv_module *module = mv_read_module(bytecode, &rejection);
    if (!module && rejection.status != MG_STATUS_NONE)
        module = mv_read_script(bytecode, &(mv_rejection){0});
    if (!module) {
        mv_rejection_report(&rejection, error);
        return NULL;
    }
    arena pool = {0};
    ap_metadata metadata = {0};
    json_t *abi = NULL;
    if (module->is_script)
        abi = function_json(module, &metadata, &module->functions[0]);
    else if (ap_read_metadata(module, &pool, &metadata))
        abi = module_json(module, &metadata);
    arena_free(&pool);
    mv_module_free(module);
    return ap_built(abi, error);
}

char *mg_module_abi(mg_bytes bytecode, mg_error *error) {
    return ap_take_json(ap_abi_json(bytecode, error), 0, error);
}
