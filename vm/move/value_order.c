/* Equality and order of values, as Value::equals and Value::compare. Depth counts from 1 here. */
#include "vm/move/delayed.h"
#include "vm/move/runtime.h"

typedef struct ordering {
    mv_vm *vm;
    bool equality_only; /* any number but zero will do for values that differ */
} ordering;

static int order(const ordering *how, const mv_type *type, const void *a, const void *b,
                 unsigned depth);

static int order_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* Whether equal bytes decide it, with no part too deep on the way. */
static bool bytes_decide(const ordering *how, const mv_type *type, unsigned depth) {
    return how->equality_only && type->is_uniform &&
           depth + type->value_depth - 1 <= MV_MAX_VALUE_DEPTH;
}

static int order_vectors(const ordering *how, const mv_type *element, const mv_vector *a,
                         const mv_vector *b, unsigned depth) {
    int by_length = order_numbers(mv_length(a), mv_length(b));
    uint32_t common = mv_length(by_length < 0 ? a : b);
    if (common == 0 || (how->equality_only && by_length))
        return by_length;
    int result = 0;
    if (mv_is_scalar(element->kind))
        depth = 0; /* they do not count as a level */
    if (element->kind == MV_U8 || bytes_decide(how, element, depth))
        result = memcmp(a->items, b->items, (size_t)common * element->width);
    else
        for (uint32_t i = 0; !result && i < common; i++)
            result = order(how, element, mv_item(element, a, i), mv_item(element, b, i), depth);
    return result ? result : by_length;
}

static int order_functions(const mv_function *a, const mv_function *b) {
    int result = mv_compare_binaries(a->binary, b->binary);
    if (!result)
        result = strcmp(a->info.name, b->info.name);
    return result ? result
                  : mv_compare_type_lists(a->type_arguments, a->type_argument_count,
                                          b->type_arguments, b->type_argument_count);
}

/* The chain compares the captured values in order, whichever parameters they stand for. */
static int order_closures(const ordering *how, const mv_closure *a, const mv_closure *b,
                          unsigned depth) {
    int result = a->function == b->function ? 0 : order_functions(a->function, b->function);
    mv_captures left = mv_first_capture(a->function, a->mask);
    mv_captures right = mv_first_capture(b->function, b->mask);
    for (; !result && left.type && right.type; mv_next_capture(&left), mv_next_capture(&right)) {
        if (!mv_is_assignable(left.type, right.type) && !mv_is_assignable(right.type, left.type))
            mv_refuse(how->vm, MG_ERROR_UNSUPPORTED,
                      "comparing closures of %s that capture values of different types",
                      a->function->info.name);
        result =
            order(how, left.type, a->captured + left.offset, b->captured + right.offset, depth);
    }
    return result ? result : order_numbers(left.type != NULL, right.type != NULL);
}

static int order_structs(const ordering *how, const mv_type *type, const void *a, const void *b,
                         unsigned depth) {
    if (type->delayed)
        mv_check_comparable(how->vm, type);
    int result = type->is_enum ? order_numbers(*(const uint64_t *)a, *(const uint64_t *)b) : 0;
    const mv_record *fields = mv_variant_of(type, a);
    for (uint32_t i = 0; !result && i < fields->count; i++)
        result = order(how, fields->members[i].type, mv_member_at(fields, a, i),
                       mv_member_at(fields, b, i), depth);
    return result;
}

static int order(const ordering *how, const mv_type *type, const void *a, const void *b,
                 unsigned depth) {
    mv_check_depth(how->vm, depth + (type->is_enum || type->kind == MV_SIGNER));
    if (mv_is_reference(type->kind))
        return order(how, type->element, ((const mv_ref *)a)->target, ((const mv_ref *)b)->target,
                     depth + 1 + mv_levels_behind_reference(type->element));
    if (bytes_decide(how, type, depth))
        return memcmp(a, b, type->width);
    switch (type->kind) {
    case MV_BOOL:
    case MV_ADDRESS:
    case MV_SIGNER: /* its variant is 0 or 1 in the first byte */
        return memcmp(a, b, type->width);
    case MV_U64:
        return order_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
    case MV_VECTOR:
        return order_vectors(how, type->element, *(mv_vector *const *)a, *(mv_vector *const *)b,
                             depth + 1);
    case MV_FUNCTION:
        return order_closures(how, *(mv_closure *const *)a, *(mv_closure *const *)b, depth + 1);
    case MV_STRUCT:
        return order_structs(how, type, a, b, depth + 1);
    default:
        return mv_compare_integers(type, a, b);
    }
}

bool mv_equal(mv_vm *vm, const mv_type *type, const void *a, const void *b) {
    return order(&(ordering){vm, true}, type, a, b, 1) == 0;
}

int mv_compare(mv_vm *vm, const mv_type *type, const void *a, const void *b) {
    return order(&(ordering){vm, false}, type, a, b, 1);
}
