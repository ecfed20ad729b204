/* How the values of a type lie in memory. The chain builds a layout too, before it serialises or
 * loads a value: this file also mirrors the modules that it pays for then, and its limits
 * (LayoutConverter). */
#include "vm/move/delayed.h"
#include "vm/move/runtime.h"

enum {
    MV_MAX_LAYOUT_DEPTH = 256
};

/* The structs being laid out, innermost first. */
typedef struct nesting {
    const mv_type *type;
    const struct nesting *outer;
    unsigned depth;
} nesting;

static void lay_out(mv_vm *vm, const mv_type *type, const nesting *outer);

void mv_check_value_size(mv_vm *vm, const mv_type *type) {
    if (type->size > MV_MAX_VALUE_BYTES)
        mv_refuse(vm, MG_ERROR_LIMIT, "a value of type %s takes more than %d bytes",
                  mv_type_text(vm, type), MV_MAX_VALUE_BYTES);
}

/* A module has at most 255 of anything that is placed, so the sum cannot overflow. */
static mv_record place(mv_member *members, size_t count, uint32_t start) {
    mv_record record = {.members = members, .count = (uint32_t)count, .size = start};
    for (size_t i = 0; i < count; i++) {
        members[i].offset = record.size;
        record.size += members[i].type->size;
        mv_kind kind = members[i].type->kind;
        record.has_containers |= !mv_is_scalar(kind) && !mv_is_reference(kind);
    }
    return record;
}

mv_record mv_make_record(mv_vm *vm, const mv_type *const *types, size_t count, uint32_t start) {
    mv_member *members = mv_code_memory(vm, count, sizeof *members);
    for (size_t i = 0; i < count; i++) {
        members[i].type = mv_lay_out(vm, types[i]);
        mv_check_value_size(vm, types[i]);
    }
    mv_record record = place(members, count, start);
    if (record.size > MV_MAX_FRAME_BYTES)
        mv_refuse(vm, MG_ERROR_LIMIT, "a function's values take more than %d bytes",
                  MV_MAX_FRAME_BYTES);
    return record;
}

static mv_record lay_out_variant(mv_vm *vm, mv_type *type, const mv_variant *variant,
                                 const nesting *inside) {
    mv_member *fields = mv_code_memory(vm, variant->field_count, sizeof *fields);
    for (uint32_t i = 0; i < variant->field_count; i++) {
        const mv_type *field =
            mv_instantiate(vm, type->binary, &variant->fields[i].type, type->arguments);
        lay_out(vm, field, inside);
        fields[i] = (mv_member){.type = field, .name = variant->fields[i].name};
        type->owns_memory |= field->owns_memory;
        type->holds_closures |= field->holds_closures;
        type->holds_delayed |= field->holds_delayed;
        type->is_uniform &= field->is_uniform;
        type->is_verbatim &= field->is_verbatim && field->width == field->size;
        type->abstract_size = gas_add(type->abstract_size, field->abstract_size);
        if (type->value_depth <= field->value_depth)
            type->value_depth = field->value_depth + 1;
    }
    mv_record record = place(fields, variant->field_count, type->is_enum ? 8 : 0);
    record.name = variant->name;
    return record;
}

static void lay_out_struct(mv_vm *vm, mv_type *type, const nesting *inside) {
    const mv_struct_def *definition = mv_struct_definition(vm, type);
    if (definition->is_native)
        mv_refuse(vm, MG_ERROR_UNSUPPORTED, "%s is a native struct", mv_type_text(vm, type));
    mv_record *variants = mv_code_memory(vm, definition->variant_count, sizeof *variants);
    type->definition = (uint32_t)(definition - type->binary->module->structs);
    type->is_enum = definition->is_enum;
    type->delayed = vm->host.delayed_kind ? vm->host.delayed_kind(type) : MV_NOT_DELAYED;
    type->holds_delayed = type->delayed != MV_NOT_DELAYED;
    type->is_uniform = !definition->is_enum && !type->holds_delayed;
    type->is_verbatim = !definition->is_enum;
    for (uint32_t i = 0; i < definition->variant_count; i++) {
        variants[i] = lay_out_variant(vm, type, &definition->variants[i], inside);
        type->is_verbatim &= variants[i].count > 0;
        if (type->size < variants[i].size)
            type->size = variants[i].size;
    }
    type->variants = variants;
    type->variant_count = definition->variant_count;
    if (type->size >
        MV_MAX_VALUE_BYTES) { /* code may name it, but mv_check_value_size bars values */
        type->size = MV_MAX_VALUE_BYTES + sizeof(uint64_t);
        type->is_uniform = type->is_verbatim = false;
    }
}

static void check_nesting(mv_vm *vm, const nesting *inside) {
    for (const nesting *outer = inside->outer; outer; outer = outer->outer)
        if (outer->type == inside->type)
            mv_fail_with(vm, MG_STATUS_RUNTIME_CYCLIC_MODULE_DEPENDENCY, "type %s contains itself",
                         mv_type_text(vm, inside->type));
    if (inside->depth > MV_MAX_LAYOUT_DEPTH)
        mv_refuse(vm, MG_ERROR_LIMIT, "a type's fields nest more than %d deep",
                  MV_MAX_LAYOUT_DEPTH);
}

static void lay_out(mv_vm *vm, const mv_type *type, const nesting *outer) {
    if (type->laid_out)
        return;
    nesting inside = {type, outer, outer ? outer->depth + 1 : 1};
    check_nesting(vm, &inside);
    mv_type done = *type; /* kept apart until whole, in case of a throw */
    done.abstract_size = vm->config.prices.size[type->kind];
    done.value_depth = 1;
    done.size = sizeof(void *);
    if (type->element)
        lay_out(vm, type->element, &inside);
    if (type->kind == MV_STRUCT) {
        lay_out_struct(vm, &done, &inside);
    } else if (mv_is_reference(type->kind)) {
        done.size = sizeof(mv_ref);
        done.is_uniform = true;
    } else {
        done.owns_memory = true;
        done.holds_closures = !type->element || type->element->holds_closures;
        done.holds_delayed = type->element && type->element->holds_delayed;
        done.value_depth += type->element ? type->element->value_depth : 0;
    }
    if (done.value_depth > MV_MAX_LAYOUT_DEPTH)
        mv_refuse(vm, MG_ERROR_LIMIT, "a type's fields nest more than %d deep",
                  MV_MAX_LAYOUT_DEPTH);
    done.is_uniform &= done.value_depth <= MV_SAFE_VALUE_DEPTH; /* a deeper one needs checks */
    done.width = done.size;
    done.laid_out = true;
    type->notes->type = done;
}

void mv_work_out_layout(mv_vm *vm, const mv_type *type) {
    lay_out(vm, type, NULL);
}

/* --- Building a layout, as LayoutConverter::type_to_type_layout_impl --- */

typedef struct layout_walk {
    mv_vm *vm;
    uint32_t nodes_left;
    bool forbids_option;
    mv_binary **modules; /* those met that are not free, in stage memory */
    size_t module_count;
} layout_walk;

static void meet_module(layout_walk *walk, mv_binary *binary) {
    if (binary->is_free)
        return;
    for (size_t i = 0; i < walk->module_count; i++)
        if (walk->modules[i] == binary)
            return;
    mv_visit(walk->vm, binary);
    size_t size = walk->module_count * sizeof *walk->modules;
    mv_binary **longer = mv_stage_memory(walk->vm, size + sizeof *longer);
    if (size)
        memcpy((void *)longer, (const void *)walk->modules, size);
    longer[walk->module_count++] = binary;
    walk->modules = longer;
}

static void walk_layout(layout_walk *walk, const mv_type *type, unsigned depth) {
    mv_vm *vm = walk->vm;
    if (walk->nodes_left-- == 0)
        mv_fail_with(vm, MG_STATUS_TOO_MANY_TYPE_NODES, "a layout has more than %u nodes",
                     vm->config.max_layout_nodes);
    mv_check_depth(vm, depth);
    if (type->kind == MV_VECTOR)
        walk_layout(walk, type->element, depth + 1);
    if (type->kind != MV_STRUCT)
        return;
    meet_module(walk, type->binary);
    if (walk->forbids_option && mv_is_struct(type, 1, "option", "Option"))
        mv_fail(vm, MG_STATUS_UNABLE_TO_CAPTURE_OPTION_TYPE);
    for (const mv_record *variant = type->variants; variant < type->variants + type->variant_count;
         variant++) {
        for (uint32_t i = 0; i < variant->count; i++)
            mv_check_type_size(vm, variant->members[i].type);
        for (uint32_t i = 0; i < variant->count; i++)
            walk_layout(walk, variant->members[i].type, depth + 1);
    }
}

static void need_layout(mv_vm *vm, const mv_type *type, bool forbids_option) {
    /* Eager loading lets one node more through. */
    layout_walk walk = {.vm = vm,
                        .nodes_left = vm->config.max_layout_nodes + !vm->config.lazy_loading,
                        .forbids_option = forbids_option};
    walk_layout(&walk, mv_lay_out(vm, type), 1);
    if (type->notes->layout_modules)
        return;
    mv_binary **modules = mv_code_memory(vm, walk.module_count + 1, sizeof *modules);
    for (size_t i = 0; i < walk.module_count; i++)
        modules[i] = walk.modules[i];
    type->notes->layout_modules = modules;
}

/* A type that was within the limits once always is, so only its modules are left to pay for. */
void mv_need_layout(mv_vm *vm, const mv_type *type) {
    mv_binary *const *module = type->notes->layout_modules;
    if (mv_is_scalar(type->kind))
        return;
    if (!module)
        need_layout(vm, type, false);
    for (; module && *module; module++)
        mv_visit(vm, *module);
}

void mv_need_captured_layout(mv_vm *vm, const mv_type *type) {
    if (vm->config.can_capture_option)
        mv_need_layout(vm, type);
    else
        need_layout(vm, type, true);
    if (mv_holds_delayed(vm, type))
        mv_fail_with(vm, MG_STATUS_UNABLE_TO_CAPTURE_DELAYED_FIELDS,
                     "a storable function value cannot capture a %s, which holds an aggregator",
                     mv_type_text(vm, type));
}

/* --- Checking the depth of a packed type, as TypeDepthChecker::check_depth_of_type. It goes
 * through definitions, so it reaches phantom arguments too, and each definition once --- */

typedef struct definition_walk {
    mv_vm *vm;
    void (*visit)(void *user, mv_binary *binary);
    void *user;
    struct seen {
        const mv_struct_def *definition;
        const struct seen *next;
    } const *seen;
} definition_walk;

static void walk_definition(definition_walk *walk, mv_binary *binary, const char *name,
                            unsigned depth);

static void walk_token(definition_walk *walk, mv_binary *binary, const mv_token *token,
                       unsigned depth) {
    if (depth > 2 * MV_MAX_LAYOUT_DEPTH)
        mv_refuse(walk->vm, MG_ERROR_LIMIT, "a type's definition nests too deeply");
    for (unsigned i = 0; token->kind != MV_FUNCTION && i < token->count; i++)
        walk_token(walk, binary, &token->arguments[i], depth + 1);
    if (token->kind == MV_STRUCT) {
        const mv_struct_handle *handle = &binary->module->struct_handles[token->index];
        walk_definition(walk, mv_binary_import(walk->vm, binary, handle->module), handle->name,
                        depth);
    }
}

static void walk_definition(definition_walk *walk, mv_binary *binary, const char *name,
                            unsigned depth) {
    if (binary->is_free) /* and so is all that it can name */
        return;
    walk->visit(walk->user, binary);
    const mv_module *module = mv_binary_load_structs(walk->vm, binary);
    uint16_t index = mv_find_struct(module, name);
    if (index == MV_NONE)
        mv_fail_with(walk->vm, MG_STATUS_TYPE_RESOLUTION_FAILURE, "there is no type %s", name);
    const mv_struct_def *definition = &module->structs[index];
    for (const struct seen *seen = walk->seen; seen; seen = seen->next)
        if (seen->definition == definition)
            return;
    struct seen *seen = mv_stage_memory(walk->vm, sizeof *seen);
    *seen = (struct seen){definition, walk->seen};
    walk->seen = seen;
    for (uint32_t v = 0; v < definition->variant_count; v++)
        for (uint32_t i = 0; i < definition->variants[v].field_count; i++)
            walk_token(walk, binary, &definition->variants[v].fields[i].type, depth + 1);
}

static void walk_packed(definition_walk *walk, const mv_type *type) {
    if (type->element)
        walk_packed(walk, type->element);
    if (type->kind != MV_STRUCT)
        return;
    for (uint32_t i = 0; i < type->argument_count; i++)
        walk_packed(walk, type->arguments[i]);
    walk_definition(walk, type->binary, type->name, 0);
}

void mv_walk_packed_type(mv_vm *vm, const mv_type *type,
                         void (*visit)(void *user, mv_binary *binary), void *user) {
    walk_packed(&(definition_walk){vm, visit, user, NULL}, type);
}
