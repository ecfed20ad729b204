/* Delayed fields. While the chain executes a block, it holds an opaque id in place of each value
 * of 0x1::aggregator_v2. movegas holds the values themselves, and mimics the places where a
 * transaction can tell: such a value cannot be compared, serialised by Move code or captured by a
 * persistent closure, and only so many fit in one slot or event.
 *
 * Where the host sets `forgives_delayed`, a comparison or a crowded slot is only noted in
 * `forgiven`, and the run goes on as it would without delayed fields. */
#ifndef MOVEGAS_VM_MOVE_DELAYED_H
#define MOVEGAS_VM_MOVE_DELAYED_H

#include "vm/move/engine.h"

enum {
    MV_MAX_DELAYED_FIELDS = 10 /* DelayedFieldsExtension::MAX_DELAYED_FIELDS_PER_RESOURCE */
};

/* Each takes a type that is laid out, and is false or 0 in a stage that delays nothing. */

static inline bool mv_is_delayed(const mv_vm *vm, const mv_type *type) {
    return type->delayed && vm->delays_fields;
}

static inline bool mv_holds_delayed(const mv_vm *vm, const mv_type *type) {
    return type->holds_delayed && vm->delays_fields;
}

uint64_t mv_count_delayed(const mv_vm *vm, const mv_type *type, const void *value);
/* Fails for a comparison that has reached a delayed field. */
void mv_check_comparable(mv_vm *vm, const mv_type *type);
/* Fails if the value has too many to be stored or emitted. */
void mv_check_delayed_count(mv_vm *vm, const mv_type *type, const void *value);

#endif
