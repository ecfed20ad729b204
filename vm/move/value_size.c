/* The chain's abstract size of a value. An enum's variant number counts as a u16 field, and a
 * signer as an enum of one or two addresses. */
#include "vm/move/runtime.h"

typedef struct sizing {
    mv_vm *vm;
    const mv_prices *prices;
    bool for_comparison;
} sizing;

static uint64_t size_of(const sizing *how, const mv_type *type, const void *value, unsigned depth);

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

static uint64_t size_of(const sizing *how, const mv_type *type, const void *value, unsigned depth) {
    if (type->is_uniform) {
        mv_check_depth(how->vm, depth + type->value_depth - 1);
        return type->abstract_size;
    }
    mv_check_depth(how->vm, depth);
    const uint64_t *sizes = how->prices->size;
    uint64_t size = sizes[type->kind];
    if (type->kind == MV_VECTOR)
        return gas_add(size,
                       size_of_items(how, type->element, *(mv_vector *const *)value, depth + 1));
    if (type->kind == MV_SIGNER)
        return gas_linear(gas_add(size, how->vm->config.signer_is_struct ? 0 : sizes[MV_U16]),
                          sizes[MV_ADDRESS], ((const mv_signer *)value)->is_permissioned ? 2 : 1);
    if (type->kind == MV_FUNCTION) {
        const mv_closure *closure = *(mv_closure *const *)value;
        FOR_EACH_CAPTURE(at, closure) {
            size = gas_add(size, size_of(how, at.type, closure->captured + at.offset, depth + 1));
        }
        return size;
    }
    if (type->is_enum)
        size = gas_add(size, sizes[MV_U16]);
    const mv_record *fields = mv_variant_of(type, value);
    for (uint32_t i = 0; i < fields->count; i++)
        size = gas_add(
            size, size_of(how, fields->members[i].type, mv_member_at(fields, value, i), depth + 1));
    return size;
}

uint64_t mv_abstract_size(mv_vm *vm, const mv_type *type, const void *value) {
    return size_of(&(sizing){vm, &vm->config.prices, false}, type, value, 0);
}

uint64_t mv_compared_size(mv_vm *vm, const mv_type *type, const void *value) {
    sizing how = {vm, &vm->config.prices, true};
    if (mv_is_reference(type->kind))
        return size_of(&how, type->element, ((const mv_ref *)value)->target, 0);
    return size_of(&how, type, value, 0);
}

uint64_t mv_heap_size(mv_vm *vm, const mv_type *type, const void *value) {
    return mv_abstract_size(vm, type, value) - vm->config.prices.size[type->kind];
}
