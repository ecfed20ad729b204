/* Types to and from their tags, and their text. */
#include "vm/move/runtime.h"
#include "vm/move/tag.h"

/* As PseudoGasContext in TypeTagConverter::ty_to_ty_tag. */
enum {
    TAG_WEIGHT_PER_NODE = 100,
    MAX_TAG_WEIGHT = 5000,
};

const uint8_t TAG_OF_KIND[MV_KIND_LIMIT] = {
    [MV_BOOL] = TAG_BOOL,     [MV_U8] = TAG_U8,           [MV_U16] = TAG_U16,
    [MV_U32] = TAG_U32,       [MV_U64] = TAG_U64,         [MV_U128] = TAG_U128,
    [MV_U256] = TAG_U256,     [MV_I8] = TAG_I8,           [MV_I16] = TAG_I16,
    [MV_I32] = TAG_I32,       [MV_I64] = TAG_I64,         [MV_I128] = TAG_I128,
    [MV_I256] = TAG_I256,     [MV_ADDRESS] = TAG_ADDRESS, [MV_SIGNER] = TAG_SIGNER,
    [MV_VECTOR] = TAG_VECTOR, [MV_STRUCT] = TAG_STRUCT,   [MV_FUNCTION] = TAG_FUNCTION,
};

static tag_passing passing_of(const mv_type *type) {
    return type->kind == MV_REFERENCE       ? TAG_BY_REFERENCE
           : type->kind == MV_MUT_REFERENCE ? TAG_BY_MUTABLE_REFERENCE
                                            : TAG_BY_VALUE;
}

/* --- Reading. The bytes have passed tag_read --- */

static const mv_type *read_type(mv_vm *vm, bcs_reader *in, bool visit);

static const char *read_name(mv_vm *vm, bcs_reader *in) {
    mg_bytes name = bcs_read_bytes(in);
    return memcpy(mv_stage_memory(vm, name.size + 1), name.data, name.size);
}

static const mv_type *read_struct(mv_vm *vm, bcs_reader *in, bool visit) {
    mg_address address = bcs_read_address(in);
    mv_binary *binary = mv_binary_named(vm, &address, read_name(vm, in));
    const char *name = read_name(vm, in);
    if (visit)
        mv_visit(vm, binary);
    size_t count = bcs_read_count(in);
    const mv_type **arguments = mv_stage_memory(vm, count * sizeof(mv_type *));
    for (size_t i = 0; i < count; i++)
        arguments[i] = read_type(vm, in, visit);
    const mv_type *type = mv_struct_type(vm, binary, name, arguments, count);
    uint16_t handle = mv_struct_definition(vm, type)->handle;
    mv_check_constraints(vm, binary->module->struct_handles[handle].constraints, arguments, count);
    return type;
}

static const mv_type *read_function(mv_vm *vm, bcs_reader *in, bool visit) {
    const mv_type **signature = NULL;
    size_t ends[2] = {0};
    size_t count = 0;
    for (int list = 0; list < 2; list++) {
        ends[list] = count + bcs_read_count(in);
        const mv_type **longer = mv_stage_memory(vm, ends[list] * sizeof(mv_type *));
        if (count)
            memcpy((void *)longer, (const void *)signature, count * sizeof(mv_type *));
        for (signature = longer; count < ends[list]; count++) {
            uint8_t passing = bcs_read_u8(in);
            signature[count] = read_type(vm, in, visit);
            if (passing != TAG_BY_VALUE)
                signature[count] =
                    mv_wrap(vm, passing == TAG_BY_REFERENCE ? MV_REFERENCE : MV_MUT_REFERENCE,
                            signature[count]);
        }
    }
    return mv_function_type(vm, signature, ends[0], count, bcs_read_u8(in));
}

static const mv_type *read_type(mv_vm *vm, bcs_reader *in, bool visit) {
    uint8_t tag = bcs_read_u8(in);
    if (tag == TAG_VECTOR)
        return mv_wrap(vm, MV_VECTOR, read_type(vm, in, visit));
    if (tag == TAG_STRUCT)
        return read_struct(vm, in, visit);
    if (tag == TAG_FUNCTION)
        return read_function(vm, in, visit);
    mv_kind kind = MV_BOOL;
    while (kind < MV_SIGNER && TAG_OF_KIND[kind] != tag)
        kind++;
    return mv_primitive(vm, kind);
}

const mv_type *mv_type_from_tag(mv_vm *vm, bcs_reader *in, bool visit) {
    bcs_reader tag = bcs_open(tag_read(in, TAG_MAX_NESTING));
    if (in->problem)
        mv_refuse(vm, MG_ERROR_FORMAT, "a type tag is damaged: %s", in->problem);
    return mv_check_type_size(vm, read_type(vm, &tag, visit));
}

/* --- Writing --- */

uint64_t mv_tag_weight(const mv_type *type) {
    uint64_t weight = mv_is_reference(type->kind) ? 0 : TAG_WEIGHT_PER_NODE;
    if (type->element)
        weight += mv_tag_weight(type->element);
    if (type->kind == MV_STRUCT)
        weight += MG_ADDRESS_SIZE + strlen(type->binary->name) + strlen(type->name);
    for (uint32_t i = 0; i < type->argument_count; i++)
        weight += mv_tag_weight(type->arguments[i]);
    return weight;
}

static void write_tag(buffer *out, const mv_type *type);

static void write_passed(buffer *out, const mv_type *const *types, size_t count) {
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++) {
        buffer_byte(out, passing_of(types[i]));
        write_tag(out, mv_is_reference(types[i]->kind) ? types[i]->element : types[i]);
    }
}

static void write_tag(buffer *out, const mv_type *type) {
    buffer_byte(out, TAG_OF_KIND[type->kind]);
    if (type->kind == MV_VECTOR) {
        write_tag(out, type->element);
    } else if (type->kind == MV_STRUCT) {
        bcs_write_address(out, &type->binary->address);
        bcs_write_string(out, type->binary->name);
        bcs_write_string(out, type->name);
        bcs_write_uleb(out, type->argument_count);
        for (uint32_t i = 0; i < type->argument_count; i++)
            write_tag(out, type->arguments[i]);
    } else if (type->kind == MV_FUNCTION) {
        write_passed(out, type->arguments, type->parameter_count);
        write_passed(out, type->arguments + type->parameter_count,
                     type->argument_count - type->parameter_count);
        buffer_byte(out, type->function_abilities);
    }
}

mg_bytes mv_type_tag(mv_vm *vm, const mv_type *type) {
    if (type->kind <= MV_SIGNER)
        return (mg_bytes){&TAG_OF_KIND[type->kind], 1};
    if (mv_is_reference(type->kind))
        mv_refuse(vm, MG_ERROR_INTERNAL, "a reference has no type tag");
    if (!type->notes->tag.data) {
        if (mv_tag_weight(type) > MAX_TAG_WEIGHT)
            mv_fail(vm, MG_STATUS_TYPE_TAG_LIMIT_EXCEEDED);
        write_tag(&vm->key, type);
        mg_bytes tag = mv_key(vm);
        type->notes->tag = (mg_bytes){mv_code_copy(vm, tag.data, tag.size), tag.size};
    }
    return type->notes->tag;
}

const char *mv_type_text(mv_vm *vm, const mv_type *type) {
    if (type->notes->text)
        return type->notes->text;
    bool is_reference = mv_is_reference(type->kind);
    buffer tag = {0};
    write_tag(&tag, is_reference ? type->element : type);
    if (is_reference)
        buffer_text(&vm->key, type->kind == MV_REFERENCE ? "&" : "&mut ");
    if (tag.failed)
        vm->key.failed = true;
    else if (type->depth > TAG_MAX_NESTING)
        buffer_text(&vm->key, "<a type too deep to show>");
    else
        tag_format(&vm->key, buffer_bytes(&tag));
    buffer_free(&tag);
    buffer_byte(&vm->key, '\0');
    mg_bytes text = mv_key(vm);
    type->notes->text = mv_code_copy(vm, text.data, text.size);
    return type->notes->text;
}

/* --- Order --- */

int mv_compare_type_lists(const mv_type *const *a, size_t a_count, const mv_type *const *b,
                          size_t b_count) {
    for (size_t i = 0; i < a_count && i < b_count; i++)
        if (a[i] != b[i])
            return mv_compare_types(a[i], b[i]);
    return (a_count > b_count) - (a_count < b_count);
}

static int compare_function_types(const mv_type *a, const mv_type *b) {
    uint32_t a_split = a->parameter_count;
    uint32_t b_split = b->parameter_count;
    int order = mv_compare_type_lists(a->arguments, a_split, b->arguments, b_split);
    if (!order)
        order = mv_compare_type_lists(a->arguments + a_split, a->argument_count - a_split,
                                      b->arguments + b_split, b->argument_count - b_split);
    return order ? order : a->function_abilities - b->function_abilities;
}

int mv_compare_types(const mv_type *a, const mv_type *b) {
    if (passing_of(a) != passing_of(b))
        return (int)passing_of(a) - (int)passing_of(b);
    if (a->kind != b->kind)
        return TAG_OF_KIND[a->kind] - TAG_OF_KIND[b->kind];
    if (a->element)
        return mv_compare_types(a->element, b->element);
    if (a->kind == MV_FUNCTION)
        return compare_function_types(a, b);
    if (a->kind != MV_STRUCT)
        return 0;
    int order = mv_compare_binaries(a->binary, b->binary);
    if (!order)
        order = strcmp(a->name, b->name);
    return order ? order
                 : mv_compare_type_lists(a->arguments, a->argument_count, b->arguments,
                                         b->argument_count);
}
