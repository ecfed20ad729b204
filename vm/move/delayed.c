#include "vm/move/delayed.h"

#include <inttypes.h>

uint64_t mv_count_delayed(const mv_vm *vm, const mv_type *type, const void *value) {
    if (!mv_holds_delayed(vm, type))
        return 0;
    if (type->delayed)
        return 1;
    uint64_t count = 0;
    if (type->kind == MV_VECTOR) {
        const mv_vector *vector = *(mv_vector *const *)value;
        for (uint32_t i = 0; i < mv_length(vector); i++)
            count += mv_count_delayed(vm, type->element, mv_item(type->element, vector, i));
        return count;
    }
    const mv_record *fields = mv_variant_of(type, value);
    for (uint32_t i = 0; i < fields->count; i++)
        count += mv_count_delayed(vm, fields->members[i].type, mv_member_at(fields, value, i));
    return count;
}

static bool is_forgiven(mv_vm *vm, mg_status status) {
    if (vm->forgives_delayed && !vm->forgiven)
        vm->forgiven = status;
    return vm->forgives_delayed;
}

void mv_check_comparable(mv_vm *vm, const mv_type *type) {
    if (mv_is_delayed(vm, type) && !is_forgiven(vm, MG_STATUS_VM_EXTENSION_ERROR))
        mv_fail_with(vm, MG_STATUS_VM_EXTENSION_ERROR, "values of %s cannot be compared",
                     mv_type_text(vm, type));
}

void mv_check_delayed_count(mv_vm *vm, const mv_type *type, const void *value) {
    uint64_t count = mv_count_delayed(vm, type, value);
    if (count > MV_MAX_DELAYED_FIELDS && !is_forgiven(vm, MG_STATUS_TOO_MANY_DELAYED_FIELDS))
        mv_fail_with(vm, MG_STATUS_TOO_MANY_DELAYED_FIELDS,
                     "a value of %s holds %" PRIu64 " aggregators and snapshots; the limit is %d",
                     mv_type_text(vm, type), count, MV_MAX_DELAYED_FIELDS);
}
