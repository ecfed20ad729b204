#include "vm/move/type_checks.h"

#include "vm/move/runtime.h"

bool mv_is_type_checked(const mv_vm *vm, const mv_function *function) {
    return !vm->config.trusts_framework || !function->binary->is_free ||
           function->module->is_script;
}

static bool is_checked_frame(const mv_vm *vm, const mv_frame *frame) {
    return frame && frame->code && mv_is_type_checked(vm, frame->code->function);
}

static bool fits(const mv_vm *vm, const mv_type *type) {
    return type->nodes <= vm->config.max_type_nodes && type->depth <= vm->config.max_type_depth;
}

/* Counts nodes in the order of TypeBuilder::apply_subst, so the limit that it meets first fails. */
static void find_excess(mv_vm *vm, const mv_type *whole, const mv_type *part, uint32_t depth,
                        uint32_t *nodes) {
    if (++*nodes > vm->config.max_type_nodes)
        mv_fail_with(vm, MG_STATUS_TOO_MANY_TYPE_NODES, "a type has %u nodes; the limit is %u",
                     whole->nodes, vm->config.max_type_nodes);
    if (depth > vm->config.max_type_depth)
        mv_fail_with(vm, MG_STATUS_VM_MAX_TYPE_DEPTH_REACHED,
                     "a type has %u levels; the limit is %u", whole->depth,
                     vm->config.max_type_depth);
    if (part->element)
        find_excess(vm, whole, part->element, depth + 1, nodes);
    for (uint32_t i = 0; i < part->argument_count; i++)
        find_excess(vm, whole, part->arguments[i], depth + 1, nodes);
}

const mv_type *mv_check_type_size(mv_vm *vm, const mv_type *type) {
    uint32_t nodes = 0;
    if (!fits(vm, type))
        find_excess(vm, type, type, 1, &nodes);
    return type;
}

bool mv_types_fit(const mv_vm *vm, const mv_record *record) {
    for (uint32_t i = 0; i < record->count; i++)
        if (!fits(vm, record->members[i].type))
            return false;
    return true;
}

void mv_check_types(mv_vm *vm, const mv_record *record) {
    for (uint32_t i = 0; i < record->count; i++)
        mv_check_type_size(vm, record->members[i].type);
}

static void check_parameters(mv_vm *vm, void *callee) {
    mv_check_types(vm, &((const mv_function *)callee)->parameters);
}

void mv_check_argument_types(mv_vm *vm, const mv_frame *caller, const mv_function *callee) {
    if (!is_checked_frame(vm, caller) || mv_attempt(vm, check_parameters, (void *)callee))
        return;
    mv_unplace_failure(vm, caller);
    mv_rethrow(vm);
}

void mv_check_returned_types(mv_vm *vm) {
    if (is_checked_frame(vm, vm->frame) || is_checked_frame(vm, vm->frame - 1))
        mv_check_types(vm, &vm->frame->code->function->results);
}

void mv_check_native_types(mv_vm *vm, const mv_record *record) {
    if (is_checked_frame(vm, vm->frame))
        mv_check_types(vm, record);
}
