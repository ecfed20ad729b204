/* The rows of a module's tables. A table is read after those that it refers to. */
#include "base/number.h"
#include "vm/move/format/reader.h"

enum {
    MAX_METADATA_KEY_SIZE = 1023,
    MAX_VARIANTS = 127,
    MAX_ACCESSES = 64,
    MAX_ATTRIBUTES = 16,
    FIRST_PHANTOM_VERSION = 3,
    FLAG_NATIVE = 2,
    FLAG_ENTRY = 4,
};

static inline mg_bytes read_blob(mv_reader *reader, size_t max) {
    return bcs_read_raw(&reader->in, bcs_read_uleb(&reader->in, max));
}

static inline const char *read_name(mv_reader *reader) {
    uint16_t index = read_index(reader, reader->module->identifier_count);
    return reader_ok(reader) ? reader->module->identifiers[index] : "";
}

/* A byte from 1 to `last`. */
static inline uint8_t read_tag(mv_reader *reader, uint8_t last) {
    uint8_t tag = bcs_read_u8(&reader->in);
    if (tag == 0 || tag > last)
        bcs_fail(&reader->in, "a tag is unknown");
    return tag;
}

/* Booleans and options are spelled 1 and 2. */
static bool read_flag(mv_reader *reader) {
    return read_tag(reader, 2) == 2;
}

void mv_row_address(mv_reader *reader, void *row) {
    *(mg_address *)row = bcs_read_address(&reader->in);
}

void mv_row_module_id(mv_reader *reader, void *row) {
    mv_module_id *id = row;
    uint16_t address = read_index(reader, reader->module->address_count);
    id->name = read_name(reader);
    id->address = reader_ok(reader) ? &reader->module->addresses[address] : NULL;
}

void mv_row_struct_handle(mv_reader *reader, void *row) {
    mv_struct_handle *handle = row;
    *handle = (mv_struct_handle){.definition = MV_NONE};
    handle->module = read_index(reader, reader->module->module_handle_count);
    handle->name = read_name(reader);
    handle->abilities = read_small(reader, MV_ALL_ABILITIES);
    size_t count = handle->type_parameter_count = read_small(reader, UINT8_MAX);
    mv_abilities *constraints = reader_array(reader, count, sizeof *constraints);
    bool *is_phantom = reader_array(reader, count, sizeof *is_phantom);
    for (size_t i = 0; i < count && reader_ok(reader); i++) {
        constraints[i] = read_small(reader, MV_ALL_ABILITIES);
        is_phantom[i] = reader->module->version >= FIRST_PHANTOM_VERSION && read_small(reader, 1);
    }
    handle->constraints = constraints;
    handle->is_phantom = is_phantom;
}

enum {
    TOKEN_STRUCT_INSTANCE = 0xB
};
static const struct {
    uint8_t kind;
    uint8_t since;
} TOKENS[] = {
    [0x1] = {MV_BOOL, 5},
    [0x2] = {MV_U8, 5},
    [0x3] = {MV_U64, 5},
    [0x4] = {MV_U128, 5},
    [0x5] = {MV_ADDRESS, 5},
    [0x6] = {MV_REFERENCE, 5},
    [0x7] = {MV_MUT_REFERENCE, 5},
    [0x8] = {MV_STRUCT, 5},
    [0x9] = {MV_PARAMETER, 5},
    [0xA] = {MV_VECTOR, 5},
    [TOKEN_STRUCT_INSTANCE] = {MV_STRUCT, 5},
    [0xC] = {MV_SIGNER, 5},
    [0xD] = {MV_U16, 6},
    [0xE] = {MV_U32, 6},
    [0xF] = {MV_U256, 6},
    [0x10] = {MV_FUNCTION, 8},
    [0x11] = {MV_I8, 9},
    [0x12] = {MV_I16, 9},
    [0x13] = {MV_I32, 9},
    [0x14] = {MV_I64, 9},
    [0x15] = {MV_I128, 9},
    [0x16] = {MV_I256, 9},
};

static inline void read_struct_token(mv_reader *reader, mv_token *token, bool is_instance) {
    token->index = read_index(reader, reader->module->struct_handle_count);
    if (is_instance && (token->count = read_small(reader, UINT8_MAX)) == 0)
        bcs_fail(&reader->in, "a generic struct has no type arguments");
    if (reader_ok(reader) &&
        token->count != reader->module->struct_handles[token->index].type_parameter_count)
        mv_reader_fail(reader, MG_STATUS_NUMBER_OF_TYPE_ARGUMENTS_MISMATCH,
                       "a struct has the wrong number of type arguments");
}

static const mv_token *read_tokens(mv_reader *reader, size_t count, unsigned depth,
                                   uint16_t *parameter_bound);

__attribute__((always_inline)) static inline void read_token(mv_reader *reader, mv_token *token,
                                                             unsigned depth) {
    uint8_t tag = bcs_read_u8(&reader->in);
    *token = (mv_token){0};
    if (tag == 0 || tag >= COUNT_OF(TOKENS)) {
        mv_reader_fail(reader, MG_STATUS_UNKNOWN_SERIALIZED_TYPE, "a type is unknown");
        return;
    }
    if (depth > MV_MAX_TOKEN_DEPTH)
        bcs_fail(&reader->in, "a type is nested too deeply");
    require_version(reader, TOKENS[tag].since);
    token->kind = TOKENS[tag].kind;
    if (token->kind <= MV_SIGNER)
        return;
    if (token->kind == MV_VECTOR || mv_is_reference(token->kind)) {
        token->count = 1;
    } else if (token->kind == MV_STRUCT) {
        read_struct_token(reader, token, tag == TOKEN_STRUCT_INSTANCE);
    } else if (token->kind == MV_PARAMETER) {
        token->index = (uint16_t)bcs_read_uleb(&reader->in, UINT16_MAX);
        token->parameter_bound = token->index < UINT16_MAX ? token->index + 1 : UINT16_MAX;
    } else if (token->kind == MV_FUNCTION) {
        token->abilities = read_small(reader, MV_ALL_ABILITIES);
        token->count = read_small(reader, UINT8_MAX);
        token->result_count = read_small(reader, UINT8_MAX);
    }
    if (mv_child_count(token))
        token->arguments =
            read_tokens(reader, mv_child_count(token), depth + 1, &token->parameter_bound);
}

static const mv_token *read_tokens(mv_reader *reader, size_t count, unsigned depth,
                                   uint16_t *parameter_bound) {
    mv_token *tokens = reader_array(reader, count, sizeof *tokens);
    for (size_t i = 0; i < count && reader_ok(reader); i++) {
        read_token(reader, &tokens[i], depth);
        *parameter_bound = (uint16_t)larger(*parameter_bound, tokens[i].parameter_bound);
    }
    return tokens;
}

void mv_row_signature(mv_reader *reader, void *row) {
    mv_signature *signature = row;
    size_t start = reader->in.offset;
    *signature = (mv_signature){.count = read_small(reader, UINT8_MAX)};
    signature->tokens = read_tokens(reader, signature->count, 1, &signature->parameter_bound);
    signature->encoded = bcs_read_since(&reader->in, start);
}

void mv_row_constant(mv_reader *reader, void *row) {
    mv_constant *constant = row;
    size_t start = reader->in.offset;
    read_token(reader, &constant->type, 1);
    constant->value = read_blob(reader, UINT16_MAX);
    constant->encoded = bcs_read_since(&reader->in, start);
}

void mv_row_metadata(mv_reader *reader, void *row) {
    mv_metadata *entry = row;
    entry->key = read_blob(reader, MAX_METADATA_KEY_SIZE);
    entry->value = read_blob(reader, UINT16_MAX);
}

inline void mv_read_constraints(mv_reader *reader, mv_function_handle *handle) {
    size_t count = handle->type_parameter_count = read_small(reader, UINT8_MAX);
    mv_abilities *constraints = reader_array(reader, count, sizeof *constraints);
    for (size_t i = 0; i < count && reader_ok(reader); i++)
        constraints[i] = read_small(reader, MV_ALL_ABILITIES);
    handle->constraints = constraints;
}

static void read_access(mv_reader *reader, mv_access_specifier *access) {
    const mv_module *module = reader->module;
    *access = (mv_access_specifier){.kind = read_tag(reader, MV_ACCESS_WRITES)};
    access->negated = read_flag(reader);
    access->resource = read_tag(reader, MV_RESOURCE_INSTANCE);
    if (access->resource == MV_RESOURCE_AT_ADDRESS)
        access->resource_index = read_index(reader, module->address_count);
    else if (access->resource == MV_RESOURCE_IN_MODULE)
        access->resource_index = read_index(reader, module->module_handle_count);
    else if (access->resource != MV_RESOURCE_ANY)
        access->resource_index = read_index(reader, module->struct_handle_count);
    access->type_arguments = access->resource == MV_RESOURCE_INSTANCE
                                 ? read_index(reader, module->signature_count)
                                 : MV_NONE;
    access->address = read_tag(reader, MV_ADDRESS_PARAMETER);
    access->address_function = MV_NONE;
    if (access->address == MV_ADDRESS_LITERAL) {
        access->address_index = read_index(reader, module->address_count);
    } else if (access->address == MV_ADDRESS_PARAMETER) {
        access->address_index = read_small(reader, UINT8_MAX);
        if (reader_ok(reader) && read_flag(reader))
            access->address_function = read_index(reader, module->function_instance_count);
    }
}

void mv_read_accesses(mv_reader *reader, mv_function_handle *handle) {
    if (!read_flag(reader))
        return;
    handle->access_count = read_small(reader, MAX_ACCESSES);
    mv_access_specifier *accesses = reader_array(reader, handle->access_count, sizeof *accesses);
    for (size_t i = 0; i < handle->access_count && reader_ok(reader); i++)
        read_access(reader, &accesses[i]);
    handle->accesses = accesses;
}

static void read_attributes(mv_reader *reader, mv_function_handle *handle) {
    uint8_t last = reader->module->version >= 10 ? 9 : 2;
    for (size_t left = read_small(reader, MAX_ATTRIBUTES); left > 0; left--) {
        uint8_t tag = read_tag(reader, last);
        if (!reader_ok(reader))
            return;
        handle->attributes |= 1U << tag;
        if (1U << tag & MV_ATTRIBUTES_WITH_OPERAND)
            handle->attribute_operand = (uint16_t)bcs_read_uint(&reader->in, 2);
    }
}

void mv_row_function_handle(mv_reader *reader, void *row) {
    const mv_module *module = reader->module;
    mv_function_handle *handle = row;
    *handle = (mv_function_handle){.definition = MV_NONE};
    handle->module = read_index(reader, module->module_handle_count);
    handle->name = read_name(reader);
    handle->parameters = read_index(reader, module->signature_count);
    handle->results = read_index(reader, module->signature_count);
    mv_read_constraints(reader, handle);
    if (module->version >= 7)
        mv_read_accesses(reader, handle);
    if (module->version >= 8)
        read_attributes(reader, handle);
    if (reader_ok(reader))
        check_parameter_bound(
            reader,
            (uint16_t)larger(module->signatures[handle->parameters].parameter_bound,
                             module->signatures[handle->results].parameter_bound),
            handle->type_parameter_count);
}

/* Its target is checked once every table is read. */
void mv_row_instance(mv_reader *reader, void *row) {
    mv_instance *instance = row;
    instance->target = read_index(reader, MV_NONE);
    instance->type_arguments = read_index(reader, reader->module->signature_count);
}

static void read_fields(mv_reader *reader, const mv_struct_handle *owner, mv_variant *variant) {
    variant->field_count = read_small(reader, UINT8_MAX);
    mv_field *fields = reader_array(reader, variant->field_count, sizeof *fields);
    for (size_t i = 0; i < variant->field_count && reader_ok(reader); i++) {
        fields[i].name = read_name(reader);
        read_token(reader, &fields[i].type, 1);
        check_parameter_bound(reader, fields[i].type.parameter_bound, owner->type_parameter_count);
    }
    variant->fields = fields;
}

void mv_row_struct(mv_reader *reader, void *row) {
    enum {
        NATIVE = 1,
        DECLARED,
        VARIANTS
    };
    mv_struct_def *def = row;
    *def = (mv_struct_def){.handle = read_index(reader, reader->module->struct_handle_count)};
    uint8_t form = bcs_read_u8(&reader->in);
    if (form < NATIVE || form > VARIANTS)
        mv_reader_fail(reader, MG_STATUS_UNKNOWN_NATIVE_STRUCT_FLAG,
                       "a struct is of an unknown form");
    def->is_native = form == NATIVE;
    def->is_enum = form == VARIANTS;
    if (def->is_enum)
        require_version(reader, 7);
    def->variant_count = def->is_enum ? read_small(reader, MAX_VARIANTS) : 1;
    if (def->variant_count == 0)
        mv_reader_fail(reader, MG_STATUS_ZERO_VARIANTS_ERROR, "an enum has no variants");
    mv_variant *variants = reader_array(reader, def->variant_count, sizeof *variants);
    if (!reader_ok(reader))
        return;
    mv_struct_handle *handle = (mv_struct_handle *)&reader->module->struct_handles[def->handle];
    handle->definition = (uint16_t)reader->module->struct_count;
    def->name = handle->name;
    def->variants = variants;
    for (size_t i = 0; i < def->variant_count; i++) {
        variants[i] = (mv_variant){.name = def->is_enum ? read_name(reader) : NULL};
        if (!def->is_native)
            read_fields(reader, handle, &variants[i]);
    }
}

void mv_row_field_handle(mv_reader *reader, void *row) {
    mv_field_handle *handle = row;
    handle->owner = read_index(reader, reader->module->struct_count);
    handle->field = read_small(reader, UINT8_MAX);
    if (!reader_ok(reader))
        return;
    const mv_struct_def *owner = &reader->module->structs[handle->owner];
    check_index(reader, handle->field, owner->is_enum ? 0 : owner->variants[0].field_count);
}

static uint8_t read_variant(mv_reader *reader, uint16_t owner) {
    uint8_t variant = read_small(reader, MAX_VARIANTS);
    if (reader_ok(reader)) {
        const mv_struct_def *def = &reader->module->structs[owner];
        check_index(reader, variant, def->is_enum ? def->variant_count : 0);
    }
    return variant;
}

void mv_row_variant_handle(mv_reader *reader, void *row) {
    mv_variant_handle *handle = row;
    handle->owner = read_index(reader, reader->module->struct_count);
    handle->variant = read_variant(reader, handle->owner);
}

void mv_row_variant_field_handle(mv_reader *reader, void *row) {
    mv_variant_field_handle *handle = row;
    handle->owner = read_index(reader, reader->module->struct_count);
    handle->field = read_small(reader, UINT8_MAX);
    handle->variant_count = read_small(reader, MAX_VARIANTS);
    if (handle->variant_count == 0)
        mv_reader_fail(reader, MG_STATUS_ZERO_VARIANTS_ERROR, "a field is of no variant");
    handle->variants = reader->in.input.data + reader->in.offset; /* each takes one byte */
    for (size_t i = 0; i < handle->variant_count; i++) {
        uint8_t variant = read_variant(reader, handle->owner);
        if (!reader_ok(reader))
            return;
        check_index(reader, handle->field,
                    reader->module->structs[handle->owner].variants[variant].field_count);
    }
}

void mv_row_function(mv_reader *reader, void *row) {
    const mv_module *module = reader->module;
    mv_function_def *def = row;
    *def = (mv_function_def){.handle = read_index(reader, module->function_handle_count)};
    def->visibility = bcs_read_u8(&reader->in);
    if (def->visibility > MV_PUBLIC && def->visibility != MV_FRIEND)
        bcs_fail(&reader->in, "a function's visibility is unknown");
    uint8_t flags = bcs_read_u8(&reader->in);
    if (flags & ~(FLAG_NATIVE | FLAG_ENTRY))
        mv_reader_fail(reader, MG_STATUS_INVALID_FLAG_BITS, "a function has unknown flags");
    def->is_native = flags & FLAG_NATIVE;
    def->is_entry = flags & FLAG_ENTRY;
    def->acquire_count = read_small(reader, UINT8_MAX);
    uint16_t *acquires = reader_array(reader, def->acquire_count, sizeof *acquires);
    for (size_t i = 0; i < def->acquire_count && reader_ok(reader); i++)
        acquires[i] = read_index(reader, module->struct_count);
    def->acquires = acquires;
    if (!reader_ok(reader))
        return;
    mv_function_handle *handle = (mv_function_handle *)&module->function_handles[def->handle];
    handle->definition = (uint16_t)module->function_count;
    def->name = handle->name;
    def->locals = MV_NONE;
    if (!def->is_native)
        mv_read_code(reader, handle, def);
}
