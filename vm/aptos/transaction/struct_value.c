/* Structs, enums and options from JSON, laid out as the modules on chain define them. Recursion is
 * bounded by AP_MAX_VALUE_DEPTH and MV_MAX_TOKEN_DEPTH. */
#include "vm/aptos/transaction/json_value.h"

#include "base/hex.h"
#include "vm/move/format/module.h"

enum {
    MAX_MODULES = 64,
    MAX_TAG_SIZE = 1 << 16,
};

#define VARIANT_KEY "__variant__"

typedef struct encoder {
    buffer *out;
    const mg_address_names *names;
    const ap_module_source *source;
    mg_error *error;
    unsigned depth;
    mv_module *modules[MAX_MODULES];
    size_t module_count;
} encoder;

static bool write_value(encoder *e, mg_bytes tag, const json_t *value);

static const mv_module *find_module(encoder *e, const mg_address *address, const char *name) {
    for (size_t i = 0; i < e->module_count; i++)
        if (mv_module_id_equal(e->modules[i]->id, (mv_module_id){address, name}))
            return e->modules[i];
    mg_bytes bytecode = {0};
    if (e->source && !e->source->read(e->source->user, address, name, &bytecode, e->error))
        return NULL;
    char text[MG_ADDRESS_TEXT_SIZE];
    mv_rejection failure;
    mv_module *module = NULL;
    if (bytecode.size == 0)
        error_fill(e->error, MG_ERROR_NOT_FOUND, "there is no module %s::%s",
                   mg_address_format(address, text), name);
    else if (e->module_count == MAX_MODULES)
        error_fill(e->error, MG_ERROR_LIMIT, "its types span more than %d modules", MAX_MODULES);
    else if ((module = mv_read_module(bytecode, &failure)) == NULL)
        mv_rejection_report(&failure, e->error);
    else
        e->modules[e->module_count++] = module;
    return module;
}

/* Appends the tag of a field's type, with the struct's type arguments put in. */
static bool write_field_tag(buffer *out, const mv_module *module, const mv_token *token,
                            const tag_struct *owner) {
    if (token->kind == MV_PARAMETER) {
        bcs_reader in = bcs_open(owner->arguments);
        mg_bytes tag = {0};
        for (size_t i = 0; i <= token->index && !in.problem; i++)
            tag = tag_read(&in, TAG_MAX_NESTING);
        buffer_add(out, tag.data, tag.size);
        return !in.problem && out->size <= MAX_TAG_SIZE;
    }
    if (token->kind < MV_VECTOR)
        return tag_parse(mv_kind_name(token->kind), out, NULL) || out->failed;
    if (token->kind > MV_STRUCT)
        return false;
    buffer_byte(out, token->kind == MV_VECTOR ? TAG_VECTOR : TAG_STRUCT);
    if (token->kind == MV_STRUCT) {
        const mv_struct_handle *handle = &module->struct_handles[token->index];
        bcs_write_address(out, module->module_handles[handle->module].address);
        bcs_write_string(out, module->module_handles[handle->module].name);
        bcs_write_string(out, handle->name);
        bcs_write_uleb(out, token->count);
    }
    for (size_t i = 0; i < token->count; i++)
        if (!write_field_tag(out, module, &token->arguments[i], owner))
            return false;
    return true;
}

static bool write_field(encoder *e, const mv_module *module, const mv_field *field,
                        const tag_struct *owner, const json_t *object) {
    const json_t *value = json_object_get(object, field->name);
    if (!value && field->name[0] == '_') /* the positional field 0 is compiled as _0 */
        value = json_object_get(object, field->name + 1);
    if (!value)
        return error_set(e->error, MG_ERROR_ARGUMENT, "the field \"%s\" is missing", field->name);
    buffer tag = {0};
    bool ok = (write_field_tag(&tag, module, &field->type, owner) ||
               error_set(e->error, MG_ERROR_ARGUMENT, "a value of its type cannot be given")) &&
              buffer_check(&tag, e->error) && write_value(e, buffer_bytes(&tag), value);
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

static bool write_defined(encoder *e, const tag_struct *type, const json_t *value) {
    buffer names = {0};
    buffer_add(&names, type->module.data, type->module.size);
    buffer_byte(&names, '\0');
    buffer_add(&names, type->name.data, type->name.size);
    const char *module_name = buffer_string(&names);
    const mv_module *module =
        buffer_check(&names, e->error) ? find_module(e, &type->address, module_name) : NULL;
    uint16_t index = module ? mv_find_struct(module, module_name + type->module.size + 1) : MV_NONE;
    buffer_free(&names);
    if (index == MV_NONE)
        return module && error_set(e->error, MG_ERROR_NOT_FOUND, "the module %s has no struct %.*s",
                                   module->id.name, (int)type->name.size, type->name.data);
    const mv_struct_def *definition = &module->structs[index];
    unsigned wanted = module->struct_handles[definition->handle].type_parameter_count;
    if (wanted != type->argument_count)
        return error_set(e->error, MG_ERROR_ARGUMENT, "%s takes %u type arguments, not %zu",
                         definition->name, wanted, type->argument_count);
    return definition->is_enum ? write_enum(e, module, definition, type, value)
                               : write_fields(e, module, definition->variants, type, value);
}

static bool write_vector(encoder *e, mg_bytes element, const json_t *value) {
    if (element.data[0] == TAG_U8 && json_is_string(value))
        return ap_write_hex(e->out, value, true, e->error);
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

static bool write_option(encoder *e, mg_bytes element, const json_t *value) {
    value = unwrapped(value, "vec");
    if (json_is_array(value) && json_array_size(value) <= 1)
        return write_vector(e, element, value);
    const json_t *fields;
    const char *variant = split_variant(value, &fields);
    if (json_is_null(value) || (variant && strcmp(variant, "None") == 0)) {
        buffer_byte(e->out, 0);
        return true;
    }
    const json_t *content = json_object_get(fields, json_object_get(fields, "e") ? "e" : "0");
    if (!variant || strcmp(variant, "Some") != 0 || !content)
        return error_set(e->error, MG_ERROR_ARGUMENT, "write an option as [] or [VALUE]");
    buffer_byte(e->out, 1);
    return write_value(e, element, content);
}

static bool write_struct(encoder *e, mg_bytes struct_tag, const json_t *value) {
    tag_struct type = tag_split_struct(struct_tag);
    if (tag_struct_is(&type, "string", "String"))
        return ap_write_string(e->out, value, e->error);
    if (tag_struct_is(&type, "object", "Object"))
        return ap_write_scalar(e->out, TAG_ADDRESS, unwrapped(value, "inner"), e->names, e->error);
    if (tag_struct_is(&type, "fixed_point32", "FixedPoint32"))
        return ap_write_scalar(e->out, TAG_U64, unwrapped(value, "value"), NULL, e->error);
    if (tag_struct_is(&type, "fixed_point64", "FixedPoint64"))
        return ap_write_scalar(e->out, TAG_U128, unwrapped(value, "value"), NULL, e->error);
    if (tag_struct_is(&type, "option", "Option") && type.argument_count == 1)
        return write_option(e, type.arguments, value);
    return write_defined(e, &type, value);
}

static bool write_value(encoder *e, mg_bytes tag, const json_t *value) {
    tag_kind kind = tag.data[0];
    if (kind == TAG_SIGNER || kind == TAG_FUNCTION)
        return error_set(e->error, MG_ERROR_ARGUMENT, "a signer or a function cannot be given");
    if (tag_primitive_name(kind))
        return ap_write_scalar(e->out, kind, value, e->names, e->error);
    if (e->depth == AP_MAX_VALUE_DEPTH)
        return error_set(e->error, MG_ERROR_LIMIT, "nested more than %d deep", AP_MAX_VALUE_DEPTH);
    e->depth++;
    bool ok = (kind == TAG_VECTOR ? write_vector : write_struct)(e, tag_inner(tag), value);
    e->depth--;
    return ok;
}

bool ap_write_typed(buffer *out, mg_bytes tag, const json_t *value, const mg_address_names *names,
                    const ap_module_source *modules, mg_error *error) {
    encoder e = {.out = out, .names = names, .source = modules, .error = error};
    bool ok = write_value(&e, tag, value);
    for (size_t i = 0; i < e.module_count; i++)
        mv_module_free(e.modules[i]);
    return ok;
}

static bool find_kept_name(void *user, const char *name, mg_address *address) {
    const struct mg_transaction_memory *memory = user;
    const ap_kept_name *kept = memory ? memory->names : NULL;
    while (kept && strcmp(kept->name, name) != 0)
        kept = kept->next;
    if (kept)
        *address = kept->address;
    return kept != NULL;
}

static bool keep_name(struct mg_transaction_memory *memory, const char *text,
                      const mg_address_names *names) {
    mg_address address;
    if (strncmp(text, "0x", 2) == 0 || find_kept_name(memory, text, &address) ||
        !names->resolve(names->user, text, &address))
        return true;
    ap_kept_name *kept = arena_new(&memory->pool, ap_kept_name, 1);
    const char *name = arena_string(&memory->pool, text);
    if (!kept || !name)
        return false;
    *kept = (ap_kept_name){name, address, memory->names};
    memory->names = kept;
    return true;
}

/* A level of a value takes up to two of JSON: a variant, and its fields. */
static bool keep_names_in(struct mg_transaction_memory *memory, json_t *value, unsigned depth,
                          const mg_address_names *names) {
    if (json_is_string(value))
        return keep_name(memory, json_string_value(value), names);
    bool ok = true;
    if (depth > 2 * AP_MAX_VALUE_DEPTH)
        return ok;
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = keep_names_in(memory, json_array_get(value, i), depth + 1, names);
    for (void *at = json_object_iter(value); ok && at; at = json_object_iter_next(value, at))
        ok = keep_names_in(memory, json_object_iter_value(at), depth + 1, names);
    return ok;
}

bool ap_keep_names(mg_transaction *transaction, const json_t *value, const mg_address_names *names,
                   mg_error *error) {
    return !names || !names->resolve ||
           keep_names_in(transaction->memory, (json_t *)value, 0, names) || error_memory(error);
}

static bool resolve_argument(mg_argument *argument, const mg_address_names *names,
                             const ap_module_source *modules, arena *pool, mg_error *error) {
    buffer tag = {0};
    buffer bytes = {0};
    json_t *value = json_parse(text_bytes(argument->json), error);
    bool ok = value && tag_parse(argument->type ? argument->type : "", &tag, error) &&
              ap_write_typed(&bytes, buffer_bytes(&tag), value, names, modules, error) &&
              buffer_check(&bytes, error);
    if (ok) {
        argument->value = (mg_bytes){arena_copy(pool, bytes.data, bytes.size), bytes.size};
        argument->json = NULL;
        ok = argument->value.data || error_memory(error);
    }
    json_decref(value);
    buffer_free(&tag);
    buffer_free(&bytes);
    return ok;
}

bool ap_resolve_arguments(mg_transaction *transaction, const ap_module_source *modules, arena *pool,
                          mg_error *error) {
    const mg_address_names names = {find_kept_name, transaction->memory};
    mg_argument *resolved = NULL;
    for (size_t i = 0; i < transaction->argument_count; i++) {
        if (!transaction->arguments[i].json)
            continue;
        if (!resolved)
            resolved = arena_copy(pool, transaction->arguments,
                                  transaction->argument_count * sizeof *resolved);
        if (!resolved)
            return error_memory(error);
        if (!resolve_argument(&resolved[i], &names, modules, pool, error))
            return error_context(error, "argument %zu", i + 1);
    }
    if (resolved)
        transaction->arguments = resolved;
    return true;
}
