/* The layouts of types and the signatures of functions. Each is worked out once. */
#include "vm/aptos/inspect/inspector.h"

#include "vm/aptos/inspect/notation.h"
#include "vm/aptos/transaction/signature.h"

enum {
    MAX_LAYOUT_DEPTH = 256
};

typedef struct builder {
    mg_inspector *inspector;
    mg_error *error;
    unsigned depth;
} builder;

static const mg_type *find_type(builder *b, mg_bytes tag);

static void *take(builder *b, size_t count, size_t item_size) {
    void *items = arena_array(&b->inspector->pool, count, item_size);
    if (!items)
        (void)error_memory(b->error);
    return items;
}

static const mg_type *type_of_token(builder *b, const mv_module *module, const mv_token *token,
                                    mg_bytes arguments) {
    buffer tag = {0};
    const mg_type *type = ap_write_token_tag(&tag, module, token, arguments, b->error)
                              ? find_type(b, buffer_bytes(&tag))
                              : NULL;
    buffer_free(&tag);
    return type;
}

static bool lay_out_variant(builder *b, const mv_module *module, const mv_variant *source,
                            mg_bytes arguments, mg_type_variant *variant) {
    mg_type_field *fields = take(b, source->field_count, sizeof *fields);
    *variant = (mg_type_variant){source->name ? source->name : "", fields, source->field_count};
    for (size_t i = 0; fields && i < source->field_count; i++) {
        fields[i].name = source->fields[i].name;
        fields[i].type = type_of_token(b, module, &source->fields[i].type, arguments);
        if (!fields[i].type)
            return false;
    }
    return fields != NULL;
}

static size_t fixed_size(const mg_type_variant *variant) {
    size_t size = 0;
    for (size_t i = 0; i < variant->field_count; i++) {
        size_t part = variant->fields[i].type->size;
        if (part == 0 || __builtin_add_overflow(size, part, &size))
            return 0;
    }
    return size;
}

static bool lay_out_arguments(builder *b, const tag_struct *parts, mg_type *type) {
    const mg_type **arguments = (const mg_type **)take(b, parts->argument_count, sizeof(mg_type *));
    type->arguments = arguments;
    type->argument_count = parts->argument_count;
    bcs_reader in = bcs_open(parts->arguments);
    for (size_t i = 0; arguments && i < parts->argument_count; i++) {
        arguments[i] = find_type(b, tag_read(&in, TAG_MAX_NESTING));
        if (!arguments[i])
            return false;
    }
    return arguments != NULL;
}

static bool lay_out_struct(builder *b, mg_type *type) {
    tag_struct parts = tag_split_struct(tag_inner(type->tag));
    const ap_inspected_module *owner =
        ap_inspect_module(b->inspector, &parts.address, parts.module, b->error);
    const mv_struct_def *definition =
        owner ? ap_find_definition(owner->module, &parts, b->error) : NULL;
    if (!definition || !lay_out_arguments(b, &parts, type))
        return false;
    mg_type_variant *variants = take(b, definition->variant_count, sizeof *variants);
    if (!variants)
        return false;
    for (size_t i = 0; i < definition->variant_count; i++)
        if (!lay_out_variant(b, owner->module, &definition->variants[i], parts.arguments,
                             &variants[i]))
            return false;
    type->kind = definition->is_enum ? MG_TYPE_ENUM : MG_TYPE_STRUCT;
    type->variants = variants;
    type->variant_count = definition->variant_count;
    type->size = definition->is_enum ? 0 : fixed_size(variants);
    type->group = ap_group_of(&owner->metadata, definition->name);
    type->is_group =
        ap_find_attribute(&owner->metadata.structs, definition->name, AP_ATTRIBUTE_GROUP) != NULL;
    return true;
}

static bool lay_out(builder *b, mg_type *type) {
    tag_kind kind = type->tag.data[0];
    if (kind == TAG_STRUCT)
        return lay_out_struct(b, type);
    if (kind == TAG_VECTOR) {
        type->kind = MG_TYPE_VECTOR;
        type->element = find_type(b, tag_inner(type->tag));
        return type->element != NULL;
    }
    ap_lay_out_leaf(type, kind);
    return true;
}

void ap_lay_out_leaf(mg_type *type, tag_kind kind) {
    type->kind = MG_TYPE_INTEGER;
    type->size = tag_integer_size(kind);
    type->is_signed = kind >= TAG_I8;
    if (kind == TAG_BOOL) {
        type->kind = MG_TYPE_BOOL;
        type->size = 1;
    } else if (kind == TAG_ADDRESS || kind == TAG_SIGNER) {
        type->kind = kind == TAG_SIGNER ? MG_TYPE_SIGNER : MG_TYPE_ADDRESS;
        type->size = MG_ADDRESS_SIZE;
    } else if (kind == TAG_FUNCTION) {
        type->kind = MG_TYPE_FUNCTION;
    }
}

static const char *keep_name(arena *pool, mg_bytes tag, void (*write)(buffer *out, mg_bytes tag)) {
    buffer text = {0};
    write(&text, tag);
    const char *name = text.failed ? NULL : arena_text(pool, text.data, text.size);
    buffer_free(&text);
    return name;
}

static bool fill_type(builder *b, mg_bytes tag, ap_inspected_type *entry) {
    arena *pool = &b->inspector->pool;
    mg_type *type = &entry->type;
    type->tag = (mg_bytes){arena_copy(pool, tag.data, tag.size), tag.size};
    if (!type->tag.data)
        return error_memory(b->error);
    b->depth++;
    bool ok = lay_out(b, type);
    b->depth--;
    if (!ok)
        return false;
    type->name = keep_name(pool, tag, tag_format);
    type->node_name = keep_name(pool, tag, ap_write_node_type);
    if (type->name && type->node_name)
        HASH_ADD_KEYPTR(hh, b->inspector->types, type->tag.data, tag.size, entry);
    return TABLE_ADDED(entry) || error_memory(b->error);
}

static const mg_type *find_type(builder *b, mg_bytes tag) {
    ap_inspected_type *entry;
    HASH_FIND(hh, b->inspector->types, tag.data, tag.size, entry);
    if (entry)
        return &entry->type;
    if (b->depth == MAX_LAYOUT_DEPTH || b->inspector->types_left == 0) {
        error_fill(b->error, MG_ERROR_LIMIT, "a type is too large to lay out");
        return NULL;
    }
    b->inspector->types_left--;
    entry = take(b, 1, sizeof *entry);
    return entry && fill_type(b, tag, entry) ? &entry->type : NULL;
}

const mg_type *ap_inspect_tag(mg_inspector *inspector, mg_bytes tag, mg_error *error) {
    return find_type(&(builder){inspector, error, 0}, tag);
}

const mg_type *mg_inspect_tag(mg_inspector *inspector, mg_bytes tag, mg_error *error) {
    bcs_reader in = bcs_open(tag);
    tag_read(&in, TAG_MAX_NESTING);
    bool ok = (bcs_finish(&in, error) || error_context(error, "not a type tag")) &&
              ap_inspector_refresh(inspector, error);
    return ok ? ap_inspect_tag(inspector, tag, error) : NULL;
}

const mg_type *mg_inspect_type(mg_inspector *inspector, const char *name, mg_error *error) {
    buffer tag = {0};
    const mg_type *type =
        tag_parse(name, &tag, error) ? mg_inspect_tag(inspector, buffer_bytes(&tag), error) : NULL;
    buffer_free(&tag);
    return type;
}

/* --- Signatures --- */

static const mg_type *const *types_of(builder *b, const ap_callee *callee, const mv_token *tokens,
                                      size_t count) {
    const mg_type **types = (const mg_type **)take(b, count, sizeof(mg_type *));
    for (size_t i = 0; types && i < count; i++) {
        types[i] = type_of_token(b, callee->module, ap_referent(&tokens[i]),
                                 buffer_bytes(&callee->type_arguments));
        if (!types[i])
            return NULL;
    }
    return types;
}

static bool fill_signature(builder *b, const mg_transaction *call, const ap_callee *callee,
                           mg_signature *signature) {
    *signature = (mg_signature){.signer_count = callee->signer_count,
                                .parameter_count = callee->parameter_count,
                                .result_count = callee->results->count,
                                .is_entry = callee->is_entry};
    if (call->kind == MG_PAYLOAD_ENTRY_FUNCTION) {
        const ap_inspected_module *owner = ap_inspect_module(b->inspector, &call->module_address,
                                                             text_bytes(call->module), b->error);
        if (!owner)
            return false;
        signature->is_view = ap_is_view(&owner->metadata, call->function);
    }
    signature->parameters = types_of(b, callee, callee->parameters, callee->parameter_count);
    if (signature->parameters)
        signature->results = types_of(b, callee, callee->results->tokens, callee->results->count);
    return signature->results != NULL;
}

static ap_inspected_signature *add_signature(builder *b, const mg_transaction *call, mg_bytes key) {
    ap_module_finder modules = ap_inspector_modules(b->inspector);
    ap_callee callee;
    ap_inspected_signature *entry = NULL;
    if (ap_find_callee(call, &modules, &callee, b->error))
        entry = take(b, 1, sizeof *entry);
    bool ok = entry && fill_signature(b, call, &callee, &entry->signature);
    ap_callee_free(&callee);
    if (!ok)
        return NULL;
    const void *kept = arena_copy(&b->inspector->pool, key.data, key.size);
    if (kept)
        HASH_ADD_KEYPTR(hh, b->inspector->signatures, kept, key.size, entry);
    return TABLE_ADDED(entry) || error_memory(b->error) ? entry : NULL;
}

const mg_signature *mg_inspect_signature(mg_inspector *inspector, const mg_transaction *call,
                                         mg_error *error) {
    mg_transaction without_arguments = *call;
    without_arguments.argument_count = 0;
    buffer key = {0};
    buffer_byte(&key, (uint8_t)call->kind);
    ap_write_multisig_payload(&key, &without_arguments);
    ap_inspected_signature *entry = NULL;
    if (buffer_check(&key, error) && ap_inspector_refresh(inspector, error)) {
        HASH_FIND(hh, inspector->signatures, key.data, key.size, entry);
        if (!entry)
            entry = add_signature(&(builder){inspector, error, 0}, call, buffer_bytes(&key));
    }
    buffer_free(&key);
    return entry ? &entry->signature : NULL;
}
