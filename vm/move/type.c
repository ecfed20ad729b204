/* Making types, and what can be told of one without its layout. */
#include "vm/move/type.h"

#include "vm/move/runtime.h"

#include <stdlib.h>

/* Far past what any chain lets code build; they bound the work and the recursion on one type. */
enum {
    MV_MAX_TYPE_NODES = 1 << 16,
    MV_MAX_TYPE_DEPTH = 512,
};

static uint32_t width_of_primitive(mv_kind kind) {
    if (mv_is_integer(kind))
        return (uint32_t)mv_integer_size(kind);
    return kind == MV_BOOL ? 1 : kind == MV_ADDRESS ? sizeof(mg_address) : sizeof(mv_signer);
}

bool mv_make_primitives(mv_vm *vm) {
    struct mv_type_notes *all = arena_new(&vm->names, struct mv_type_notes, MV_SIGNER + 1);
    for (mv_kind kind = MV_BOOL; all && kind <= MV_SIGNER; kind++) {
        uint32_t width = width_of_primitive(kind);
        all[kind].text = mv_kind_name(kind);
        all[kind].type = (mv_type){
            .kind = kind,
            .nodes = 1,
            .depth = 1,
            .laid_out = true,
            .is_uniform = kind != MV_SIGNER,
            .is_verbatim = kind != MV_SIGNER && kind != MV_BOOL,
            .size = width < 8 ? 8 : width,
            .width = width,
            .value_depth = 1,
            .abstract_size = vm->config.prices.size[kind],
            .notes = &all[kind],
        };
        vm->primitives[kind] = &all[kind].type;
    }
    return all != NULL;
}

const mv_type *mv_primitive(const mv_vm *vm, mv_kind kind) {
    return vm->primitives[kind];
}

void **mv_type_note(const mv_type *type) {
    return &type->notes->host;
}

static void count_part(mv_vm *vm, mv_type *type, const mv_type *part) {
    type->nodes += part->nodes;
    if (type->depth <= part->depth)
        type->depth = part->depth + 1;
    if (type->nodes > MV_MAX_TYPE_NODES || type->depth > MV_MAX_TYPE_DEPTH)
        mv_refuse(vm, MG_ERROR_LIMIT, "a type has more than %d nodes or %d levels",
                  MV_MAX_TYPE_NODES, MV_MAX_TYPE_DEPTH);
}

/* What tells types apart: the members of an mv_type that have these names. */
typedef struct type_shape {
    mv_kind kind;
    uint32_t argument_count;
    uint32_t parameter_count;
    uint8_t function_abilities;
    const mv_type *element;
    const mv_type *const *arguments;
    mv_binary *binary;
    const char *name;
} type_shape;

static unsigned hash_shape(const type_shape *shape) {
    const uint64_t head[] = {
        shape->kind | (uint64_t)shape->function_abilities << 8 |
            (uint64_t)shape->parameter_count << 16,
        shape->element ? (uintptr_t)shape->element : (uintptr_t)shape->binary,
    };
    unsigned hash = table_hash(head, sizeof head);
    if (shape->argument_count)
        hash +=
            table_hash((const void *)shape->arguments, shape->argument_count * sizeof(mv_type *));
    return shape->name ? hash + table_hash(shape->name, strlen(shape->name)) : hash;
}

static bool has_shape(const mv_type *type, const type_shape *shape) {
    return type->kind == shape->kind && type->element == shape->element &&
           type->binary == shape->binary && type->parameter_count == shape->parameter_count &&
           type->function_abilities == shape->function_abilities &&
           mv_same_type_list(type->arguments, type->argument_count, shape->arguments,
                             shape->argument_count) &&
           (!shape->name || strcmp(type->name, shape->name) == 0);
}

static const mv_type *intern(mv_vm *vm, const type_shape *shape) {
    unsigned hash = hash_shape(shape);
    bool names_user_code = (shape->binary && !mv_is_framework(shape->binary)) ||
                           (shape->element && shape->element->names_user_code) ||
                           mv_any_names_user_code(shape->arguments, shape->argument_count);
    hash_index *index = names_user_code ? &vm->user_code.types : &vm->framework_code.types;
    struct mv_type_notes *notes = index_first(index, hash);
    for (; notes; notes = index_next(&notes->entry))
        if (has_shape(&notes->type, shape))
            return &notes->type;

    notes = mv_code_memory(vm, 1, sizeof *notes);
    mv_type *type = &notes->type;
    type->kind = shape->kind;
    type->nodes = type->depth = 1;
    type->element = shape->element;
    type->arguments = (const mv_type *const *)mv_code_copy(
        vm, (const void *)shape->arguments, shape->argument_count * sizeof(mv_type *));
    type->argument_count = shape->argument_count;
    type->parameter_count = shape->parameter_count;
    type->function_abilities = shape->function_abilities;
    type->binary = shape->binary;
    type->name = shape->name ? mv_code_copy(vm, shape->name, strlen(shape->name) + 1) : NULL;
    type->names_user_code = names_user_code;
    type->notes = notes;
    if (type->element)
        count_part(vm, type, type->element);
    for (uint32_t i = 0; i < type->argument_count; i++)
        count_part(vm, type, type->arguments[i]);
    if (!index_add(index, &vm->code, &notes->entry, hash))
        mv_out_of_memory(vm);
    return type;
}

const mv_type *mv_wrap(mv_vm *vm, mv_kind kind, const mv_type *element) {
    if (kind == MV_VECTOR || element->kind <= MV_SIGNER) /* a primitive outlives a generation */
        return intern(vm, &(type_shape){.kind = kind, .element = element});
    const mv_type **known = &element->notes->references[kind == MV_MUT_REFERENCE];
    if (!*known)
        *known = intern(vm, &(type_shape){.kind = kind, .element = element});
    return *known;
}

const mv_type *mv_struct_type(mv_vm *vm, mv_binary *binary, const char *name,
                              const mv_type *const *arguments, size_t count) {
    return intern(vm, &(type_shape){.kind = MV_STRUCT,
                                    .binary = binary,
                                    .name = name,
                                    .arguments = arguments,
                                    .argument_count = (uint32_t)count});
}

const mv_type *mv_function_type(mv_vm *vm, const mv_type *const *signature, size_t parameter_count,
                                size_t count, uint8_t abilities) {
    return intern(vm, &(type_shape){.kind = MV_FUNCTION,
                                    .arguments = signature,
                                    .argument_count = (uint32_t)count,
                                    .parameter_count = (uint32_t)parameter_count,
                                    .function_abilities = abilities});
}

const mv_type *mv_renew_type(mv_vm *vm, const mv_type *type) {
    if (type->kind <= MV_SIGNER)
        return type;
    const mv_type **arguments = mv_stage_memory(vm, type->argument_count * sizeof(mv_type *));
    for (uint32_t i = 0; i < type->argument_count; i++)
        arguments[i] = mv_renew_type(vm, type->arguments[i]);
    return intern(vm,
                  &(type_shape){.kind = type->kind,
                                .element = type->element ? mv_renew_type(vm, type->element) : NULL,
                                .binary = type->binary,
                                .name = type->name,
                                .arguments = arguments,
                                .argument_count = type->argument_count,
                                .parameter_count = type->parameter_count,
                                .function_abilities = type->function_abilities});
}

const mv_type **mv_instantiate_all(mv_vm *vm, mv_binary *binary, const mv_signature *signature,
                                   const mv_type *const *arguments) {
    const mv_type **types = mv_stage_memory(vm, signature->count * sizeof(mv_type *));
    for (uint32_t i = 0; i < signature->count; i++)
        types[i] = mv_instantiate(vm, binary, &signature->tokens[i], arguments);
    return types;
}

/* The verifier believes what a module says of another's struct, such as its abilities. The chain's
 * own modules are believed here too, so that naming a type does not cost a read of its module. */
static void check_import(mv_vm *vm, mv_binary *importer, uint16_t handle, mv_binary *exporter) {
    uint16_t definition;
    mv_rejection rejection;
    if (importer != exporter && (!importer->is_free || importer->module->is_script) &&
        !mv_check_struct_link(importer->module, handle, mv_binary_load_structs(vm, exporter),
                              &definition, &rejection))
        mv_fail_rejected(vm, &rejection);
}

const mv_type *mv_struct_of_handle(mv_vm *vm, mv_binary *binary, uint16_t handle,
                                   const mv_type *const *arguments, size_t count) {
    if (count == 0 && binary->plain_structs && binary->plain_structs[handle])
        return binary->plain_structs[handle];
    const mv_module *module = mv_binary_load_structs(vm, binary);
    mv_binary *owner = mv_binary_import(vm, binary, module->struct_handles[handle].module);
    check_import(vm, binary, handle, owner);
    const mv_type *type =
        mv_struct_type(vm, owner, module->struct_handles[handle].name, arguments, count);
    if (!binary->plain_structs)
        binary->plain_structs = mv_code_memory(vm, module->struct_handle_count, sizeof(mv_type *));
    if (count == 0)
        binary->plain_structs[handle] = type;
    return type;
}

const mv_type *mv_instantiate(mv_vm *vm, mv_binary *binary, const mv_token *token,
                              const mv_type *const *arguments) {
    if (token->kind <= MV_SIGNER)
        return vm->primitives[token->kind];
    if (token->kind == MV_PARAMETER)
        return arguments[token->index];
    if (token->kind != MV_STRUCT && token->kind != MV_FUNCTION)
        return mv_wrap(vm, token->kind, mv_instantiate(vm, binary, token->arguments, arguments));
    if (token->kind == MV_STRUCT && token->count == 0)
        return mv_struct_of_handle(vm, binary, token->index, NULL, 0);
    mv_signature children = {.tokens = token->arguments, .count = (uint16_t)mv_child_count(token)};
    const mv_type **parts = mv_instantiate_all(vm, binary, &children, arguments);
    if (token->kind == MV_FUNCTION)
        return mv_function_type(vm, parts, token->count, children.count, token->abilities);
    return mv_struct_of_handle(vm, binary, token->index, parts, children.count);
}

bool mv_is_struct(const mv_type *type, uint8_t address, const char *module, const char *name) {
    return type->kind == MV_STRUCT && type->binary->is_free &&
           type->binary->address.bytes[MG_ADDRESS_SIZE - 1] == address &&
           strcmp(type->name, name) == 0 && strcmp(type->binary->name, module) == 0;
}

const mv_struct_def *mv_struct_definition(mv_vm *vm, const mv_type *type) {
    const mv_module *module = mv_binary_load_structs(vm, type->binary);
    uint16_t index = mv_find_struct(module, type->name);
    if (index == MV_NONE)
        mv_fail_with(vm, MG_STATUS_TYPE_RESOLUTION_FAILURE, "there is no type %s",
                     mv_type_text(vm, type));
    const mv_struct_def *definition = &module->structs[index];
    unsigned expected = module->struct_handles[definition->handle].type_parameter_count;
    if (type->argument_count != expected)
        mv_fail_with(vm, MG_STATUS_NUMBER_OF_TYPE_ARGUMENTS_MISMATCH,
                     "%s should have %u type arguments", mv_type_text(vm, type), expected);
    return definition;
}

/* A container keeps an ability if its content has it; `key` asks for `store`. */
static mv_abilities kept_by_container(mv_abilities content) {
    return (content & (MV_COPY | MV_DROP | MV_STORE)) | (content & MV_STORE ? MV_KEY : 0);
}

static mv_abilities abilities_of_struct(mv_vm *vm, const mv_type *type) {
    uint16_t handle_index = mv_struct_definition(vm, type)->handle;
    const mv_struct_handle *handle = &type->binary->module->struct_handles[handle_index];
    mv_abilities abilities = handle->abilities;
    for (uint32_t i = 0; i < type->argument_count; i++)
        if (!handle->is_phantom[i])
            abilities &= kept_by_container(mv_abilities_of(vm, type->arguments[i]));
    return abilities;
}

mv_abilities mv_abilities_of(mv_vm *vm, const mv_type *type) {
    switch (type->kind) {
    case MV_SIGNER:
        return MV_DROP;
    case MV_REFERENCE:
    case MV_MUT_REFERENCE:
        return MV_COPY | MV_DROP;
    case MV_FUNCTION:
        return type->function_abilities;
    case MV_VECTOR:
        return mv_abilities_of(vm, type->element) & (MV_COPY | MV_DROP | MV_STORE);
    case MV_STRUCT:
        if (!type->notes->knows_abilities) {
            type->notes->abilities = abilities_of_struct(vm, type);
            type->notes->knows_abilities = true;
        }
        return type->notes->abilities;
    default:
        return MV_COPY | MV_DROP | MV_STORE;
    }
}

void mv_check_constraints(mv_vm *vm, const mv_abilities *constraints,
                          const mv_type *const *arguments, size_t count) {
    static const char *const names[] = {"copy", "drop", "store", "key"};
    for (size_t i = 0; i < count; i++) {
        unsigned missing = constraints[i] ? constraints[i] & ~mv_abilities_of(vm, arguments[i]) : 0;
        if (missing)
            mv_fail_with(vm, MG_STATUS_CONSTRAINT_NOT_SATISFIED,
                         "type argument %s lacks the ability %s", mv_type_text(vm, arguments[i]),
                         names[__builtin_ctz(missing)]);
    }
}

bool mv_is_assignable(const mv_type *to, const mv_type *from) {
    if (to == from)
        return true;
    if (to->kind == MV_REFERENCE && from->kind == MV_REFERENCE)
        return mv_is_assignable(to->element, from->element);
    return to->kind == MV_FUNCTION && from->kind == MV_FUNCTION &&
           (to->function_abilities & ~from->function_abilities) == 0 &&
           to->parameter_count == from->parameter_count &&
           mv_compare_type_lists(to->arguments, to->argument_count, from->arguments,
                                 from->argument_count) == 0;
}

static void collect_binaries(const mv_type *type, mv_binary **binaries, size_t *count) {
    if (type->binary)
        binaries[(*count)++] = type->binary;
    if (type->element)
        collect_binaries(type->element, binaries, count);
    for (uint32_t i = 0; i < type->argument_count; i++)
        collect_binaries(type->arguments[i], binaries, count);
}

static int by_name(const void *a, const void *b) {
    return mv_compare_binaries(*(mv_binary *const *)a, *(mv_binary *const *)b);
}

void mv_visit_closure_of_types(mv_vm *vm, const mv_type *const *types, size_t count) {
    size_t nodes = 0;
    for (size_t i = 0; i < count; i++)
        nodes += types[i]->nodes;
    mv_binary **binaries = mv_stage_memory(vm, nodes * sizeof(mv_binary *));
    size_t binary_count = 0;
    for (size_t i = 0; i < count; i++)
        collect_binaries(types[i], binaries, &binary_count);
    qsort((void *)binaries, binary_count, sizeof(mv_binary *), by_name);
    mv_visit_closure(vm, binaries, binary_count);
}
