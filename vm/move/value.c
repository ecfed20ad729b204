/* Making, copying and dropping values. */
#include "vm/move/value.h"

#include "vm/move/runtime.h"

static size_t vector_bytes(size_t width, size_t capacity) {
    return sizeof(mv_vector) + width * capacity;
}

/* Its capacity fills the block, so that the block's size can be told from it later. */
static mv_vector *new_vector(mv_vm *vm, size_t width, size_t length) {
    size_t size = length <= UINT32_MAX ? vector_bytes(width, length) : SIZE_MAX;
    mv_vector *vector = mv_heap_take(vm, size);
    size_t room = ((size_t)1 << mv_heap_class(size)) - sizeof(mv_vector);
    vector->length = (uint32_t)length;
    vector->capacity = (uint32_t)(width == 1 ? room : width == 8 ? room / 8 : room / width);
    return vector;
}

void mv_free_vector(mv_vm *vm, size_t width, mv_vector *vector) {
    if (vector)
        mv_heap_give(&vm->heap, vector, vector_bytes(width, vector->capacity));
}

void *mv_lengthen(mv_vm *vm, size_t width, mv_vector **vector, size_t count) {
    mv_vector *old = *vector;
    size_t length = mv_length(old);
    if (count == 0 && !old)
        return NULL;
    if (old && count <= old->capacity - length) {
        old->length += (uint32_t)count;
    } else {
        *vector = new_vector(vm, width, count <= UINT32_MAX ? length + count : SIZE_MAX);
        if (old)
            memcpy((*vector)->items, old->items, length * width);
        mv_free_vector(vm, width, old);
    }
    return (*vector)->items + length * width;
}

void *mv_extend(mv_vm *vm, const mv_type *element, mv_vector **vector, size_t count) {
    void *added = mv_lengthen(vm, element->width, vector, count);
    return added ? memset(added, 0, count * element->width) : NULL;
}

mv_vector *mv_new_bytes(mv_vm *vm, mg_bytes bytes) {
    if (bytes.size == 0)
        return NULL;
    mv_vector *vector = new_vector(vm, 1, bytes.size);
    memcpy(vector->items, bytes.data, bytes.size);
    return vector;
}

mv_closure *mv_allocate_closure(mv_vm *vm, mv_function *function, uint64_t mask) {
    uint64_t size = 0;
    for (mv_captures at = mv_first_capture(function, mask); at.type; mv_next_capture(&at))
        size += at.type->size;
    mv_closure *closure = mv_heap_take(vm, sizeof *closure + size);
    *closure = (mv_closure){.function = function, .mask = mask, .size = size};
    return closure;
}

mv_closure *mv_new_closure(mv_vm *vm, mv_function *function) {
    return mv_allocate_closure(vm, function, 0);
}

void mv_free_closure(mv_vm *vm, mv_closure *closure) {
    mv_heap_give(&vm->heap, closure, sizeof *closure + closure->size);
}

/* An enum's variant number and a signer's address lie one level below it. The elements of a vector
 * of scalars do not count as a level. */
static void check_depth(mv_vm *vm, const mv_type *type, const void *value, unsigned depth) {
    if (!type->holds_closures && depth + type->value_depth <= MV_MAX_VALUE_DEPTH)
        return;
    mv_check_depth(vm, depth + (type->is_enum || type->kind == MV_SIGNER));
    if (type->kind == MV_VECTOR && !mv_is_scalar(type->element->kind)) {
        const mv_vector *vector = *(mv_vector *const *)value;
        for (uint32_t i = 0; i < mv_length(vector); i++)
            check_depth(vm, type->element, mv_item(type->element, vector, i), depth + 1);
    } else if (type->kind == MV_FUNCTION) {
        const mv_closure *closure = *(mv_closure *const *)value;
        FOR_EACH_CAPTURE(at, closure) {
            check_depth(vm, at.type, closure->captured + at.offset, depth + 1);
        }
    } else if (type->kind == MV_STRUCT) {
        const mv_record *fields = mv_variant_of(type, value);
        for (uint32_t i = 0; i < fields->count; i++)
            check_depth(vm, fields->members[i].type, mv_member_at(fields, value, i), depth + 1);
    }
}

void mv_check_copy(mv_vm *vm, const mv_type *type, const void *value) {
    check_depth(vm, type, value, 1);
}

void mv_check_read(mv_vm *vm, const mv_type *type, const void *target) {
    check_depth(vm, type, target, 1 + mv_levels_behind_reference(type));
}

/* `value` is a shallow copy. This replaces the vectors and closures in it with copies of its own.
 */
static void unshare(mv_vm *vm, const mv_type *type, void *value) {
    if (type->kind == MV_VECTOR) {
        const mv_vector *shared = *(mv_vector **)value;
        const mv_type *element = type->element;
        mv_vector *own = NULL;
        if (mv_length(shared)) {
            own = new_vector(vm, element->width, shared->length);
            memcpy(own->items, shared->items, (size_t)shared->length * element->width);
            for (uint32_t i = 0; element->owns_memory && i < own->length; i++)
                unshare(vm, element, mv_item(element, own, i));
        }
        *(mv_vector **)value = own;
    } else if (type->kind == MV_FUNCTION) {
        const mv_closure *shared = *(mv_closure **)value;
        size_t size = sizeof *shared + shared->size;
        mv_closure *own = memcpy(mv_heap_take(vm, size), shared, size);
        FOR_EACH_CAPTURE(at, own) {
            if (at.type->owns_memory)
                unshare(vm, at.type, own->captured + at.offset);
        }
        *(mv_closure **)value = own;
    } else {
        const mv_record *fields = mv_variant_of(type, value);
        for (uint32_t i = 0; i < fields->count; i++)
            if (fields->members[i].type->owns_memory)
                unshare(vm, fields->members[i].type, mv_member_at(fields, value, i));
    }
}

void mv_copy(mv_vm *vm, const mv_type *type, void *to, const void *from) {
    memmove(to, from, type->width);
    if (type->owns_memory)
        unshare(vm, type, to);
}

void mv_move(const mv_type *type, void *to, void *from) {
    memcpy(to, from, type->width);
    memset(from, 0, type->width);
}

/* Closures can nest without bound; what lies too deep is left for the stage's end. */
static void drop(mv_vm *vm, const mv_type *type, void *value, unsigned depth) {
    if (!type->owns_memory || depth > MV_MAX_VALUE_DEPTH)
        return;
    if (type->kind == MV_VECTOR) {
        mv_vector *vector = *(mv_vector **)value;
        for (uint32_t i = 0; type->element->owns_memory && i < mv_length(vector); i++)
            drop(vm, type->element, mv_item(type->element, vector, i), depth + 1);
        mv_free_vector(vm, type->element->width, vector);
    } else if (type->kind == MV_FUNCTION) {
        mv_closure *closure = *(mv_closure **)value;
        if (!closure)
            return;
        FOR_EACH_CAPTURE(at, closure) {
            drop(vm, at.type, closure->captured + at.offset, depth + 1);
        }
        mv_free_closure(vm, closure);
    } else {
        const mv_record *fields = mv_variant_of(type, value);
        for (uint32_t i = 0; i < fields->count; i++)
            drop(vm, fields->members[i].type, mv_member_at(fields, value, i), depth + 1);
    }
}

void mv_drop(mv_vm *vm, const mv_type *type, void *value) {
    drop(vm, type, value, 0);
}

void mv_swap_bytes(void *a, void *b, size_t size) {
    uint8_t *left = a;
    uint8_t *right = b;
    for (; size >= 8; size -= 8, left += 8, right += 8) {
        uint64_t held = *(uint64_t *)left;
        *(uint64_t *)left = *(uint64_t *)right;
        *(uint64_t *)right = held;
    }
    for (size_t i = 0; i < size; i++) {
        uint8_t held = left[i];
        left[i] = right[i];
        right[i] = held;
    }
}

void mv_swap(const mv_type *type, void *a, void *b) {
    mv_swap_bytes(a, b, type->width);
}
