/* The abstract size of a value, as AbstractValueSizeGasParameters::abstract_value_size and its
 * _dereferenced twin. An enum's variant number counts as a u16 field, and a signer as an enum of
 * one or two addresses. Depth counts from 0 here. */
#include "base/number.h"
#include "vm/move/delayed.h"
#include "vm/move/runtime.h"

typedef struct sizing {
    mv_vm *vm;
    const mv_prices *prices;
    bool for_comparison;
    bool through_reference; /* the chain's DerefVisitor then finds each closure a level deeper */
    bool old_closures;      /* size closures as before the inferred rule */
} sizing;

static uint64_t size_of_parts(const sizing *how, const mv_type *type, const void *value,
                              unsigned depth);

static inline uint64_t size_of(const sizing *how, const mv_type *type, const void *value,
                               unsigned depth) {
    if (!type->is_uniform)
        return size_of_parts(how, type, value, depth);
    mv_check_depth(how->vm, depth + type->value_depth - 1);
    return type->abstract_size;
}

static bool counts_packed(const sizing *how, const mv_type *element) {
    mv_kind kind = element->kind;
    if (how->for_comparison && (kind == MV_U16 || kind == MV_U32 || kind == MV_U256))
        return false;
    return mv_is_scalar(element->kind);
}

static uint64_t size_of_items(const sizing *how, const mv_type *element, const mv_vector *vector,
                              unsigned depth) {
    uint32_t length = mv_length(vector);
    if (counts_packed(how, element))
        return gas_times(how->prices->packed_size[element->kind], length);
    if (element->is_uniform && length > 0)
        return gas_times(size_of(how, element, vector->items, depth), length);
    uint64_t size = 0;
    for (uint32_t i = 0; i < length; i++)
        size = gas_add(size, size_of(how, element, mv_item(element, vector, i), depth));
    return size;
}

static uint64_t size_of_closure(const sizing *how, const mv_closure *closure, unsigned depth) {
    const mv_function *function = closure->function;
    uint64_t rate = how->old_closures ? 0 : how->prices->closure_per_tag_unit;
    uint64_t size =
        how->old_closures ? how->prices->old_closure_size : how->prices->size[MV_FUNCTION];
    mv_check_depth(how->vm, depth + how->through_reference);
    for (uint32_t i = 0; rate > 0 && i < function->type_argument_count; i++)
        size = gas_linear(size, rate, mv_tag_weight(function->type_arguments[i]));
    FOR_EACH_CAPTURE(at, closure) {
        size = gas_add(size, size_of(how, at.type, closure->captured + at.offset, depth + 1));
    }
    return size;
}

static uint64_t size_of_parts(const sizing *how, const mv_type *type, const void *value,
                              unsigned depth) {
    mv_check_depth(how->vm, depth + (type->is_enum || type->kind == MV_SIGNER));
    const uint64_t *sizes = how->prices->size;
    uint64_t size = sizes[type->kind];
    if (type->kind == MV_VECTOR)
        return gas_add(size,
                       size_of_items(how, type->element, *(mv_vector *const *)value, depth + 1));
    if (type->kind == MV_SIGNER)
        return gas_linear(gas_add(size, how->vm->config.signer_is_struct ? 0 : sizes[MV_U16]),
                          sizes[MV_ADDRESS], ((const mv_signer *)value)->is_permissioned ? 2 : 1);
    if (type->kind == MV_FUNCTION)
        return size_of_closure(how, *(mv_closure *const *)value, depth);
    if (type->delayed == MV_DELAYED_WHOLE && how->vm->delays_fields)
        return sizes[MV_U64];
    if (type->is_enum)
        size = gas_add(size, sizes[MV_U16]);
    const mv_record *fields = mv_variant_of(type, value);
    for (uint32_t i = 0; i < fields->count; i++)
        size = gas_add(
            size, size_of(how, fields->members[i].type, mv_member_at(fields, value, i), depth + 1));
    return size;
}

static sizing plainly(mv_vm *vm) {
    return (sizing){.vm = vm, .prices = &vm->config.prices};
}

uint64_t mv_abstract_size(mv_vm *vm, const mv_type *type, const void *value) {
    sizing how = plainly(vm);
    return size_of(&how, type, value, 0);
}

uint64_t mv_target_size(mv_vm *vm, const mv_type *type, const void *target) {
    sizing how = plainly(vm);
    return size_of(&how, type, target, mv_levels_behind_reference(type));
}

uint64_t mv_compared_size(mv_vm *vm, const mv_type *type, const void *value) {
    sizing how = plainly(vm);
    how.for_comparison = true;
    how.through_reference = mv_is_reference(type->kind);
    if (how.through_reference)
        return size_of(&how, type->element, ((const mv_ref *)value)->target, 0);
    return size_of(&how, type, value, 0);
}

uint64_t mv_heap_size(mv_vm *vm, const mv_type *type, const void *value) {
    if (!vm->metered)
        return 0;
    return excess(mv_abstract_size(vm, type, value), vm->config.prices.size[type->kind]);
}

/* --- Inferred charges --- */

static uint64_t traversal_cost(mv_vm *vm, uint64_t size) {
    const mv_prices *prices = &vm->config.prices;
    uint64_t cost = gas_linear(prices->traversal_base, prices->traversal_rate, size);
    vm->meter.traversal_gas = gas_add(vm->meter.traversal_gas, cost);
    return cost;
}

uint64_t mv_deserialization_cost(mv_vm *vm, const mv_type *type, const void *value) {
    if (!vm->config.prices.charges_deserialization || !vm->metered)
        return 0;
    return traversal_cost(vm, mv_abstract_size(vm, type, value));
}

uint64_t mv_serialization_cost(mv_vm *vm, const mv_type *reference, const void *value) {
    if (!vm->config.prices.charges_serialization || !vm->metered)
        return 0;
    return traversal_cost(vm, mv_compared_size(vm, reference, value));
}

void mv_tally_closure_sizes(mv_vm *vm, const mv_type *type, const void *value, uint64_t rate) {
    if (mv_is_reference(type->kind)) {
        type = type->element;
        value = ((const mv_ref *)value)->target;
    }
    if (!type->holds_closures || !vm->config.prices.old_closure_size)
        return;
    sizing before = plainly(vm);
    before.old_closures = true;
    uint64_t added = excess(mv_abstract_size(vm, type, value), size_of(&before, type, value, 0));
    vm->meter.closure_size_gas = gas_linear(vm->meter.closure_size_gas, rate, added);
}
