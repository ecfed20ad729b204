#include "vm/aptos/natives/delayed.h"

/* Past this the chain refuses a layout anyway, so a search need look no further. */
enum {
    MAX_SEARCH_DEPTH = 128,
    MAX_SEARCH_NODES = 4096,
};

/* The delayed fields in a value. */
typedef struct census {
    uint64_t count;
    uint64_t string_count; /* how many of them are derived strings */
    uint64_t string_size;  /* and the abstract size of those */
} census;

static bool delays(const mv_call *call) {
    const ap_context *context = ap_context_of(call);
    return context->user && !context->testing &&
           ap_feature_on(context->rules, AP_FEATURE_DELAYED_FIELDS);
}

static bool is_derived_string(const mv_type *type) {
    return mv_is_struct(type, 1, "aggregator_v2", "DerivedStringSnapshot");
}

static bool is_delayed_type(const mv_type *type) {
    return mv_is_struct(type, 1, "aggregator_v2", "Aggregator") ||
           mv_is_struct(type, 1, "aggregator_v2", "AggregatorSnapshot") || is_derived_string(type);
}

bool ap_is_delayed(const mv_call *call, const mv_type *type) {
    return delays(call) && is_delayed_type(type);
}

static bool search_type(mv_vm *vm, const mv_type *type, unsigned depth, unsigned *nodes) {
    if (depth > MAX_SEARCH_DEPTH || ++*nodes > MAX_SEARCH_NODES)
        return false;
    if (type->kind == MV_VECTOR)
        return search_type(vm, type->element, depth + 1, nodes);
    if (type->kind != MV_STRUCT)
        return false;
    if (is_delayed_type(type))
        return true;
    mv_lay_out(vm, type);
    for (const mv_record *v = type->variants; v < type->variants + type->variant_count; v++)
        for (uint32_t i = 0; i < v->count; i++)
            if (search_type(vm, v->members[i].type, depth + 1, nodes))
                return true;
    return false;
}

bool ap_type_has_delayed(const mv_call *call, const mv_type *type) {
    unsigned nodes = 0;
    return delays(call) && search_type(call->vm, type, 0, &nodes);
}

static void search_value(mv_vm *vm, const mv_type *type, const void *value, unsigned depth,
                         census *found) {
    if (depth > MAX_SEARCH_DEPTH)
        return;
    if (type->kind == MV_VECTOR) {
        const mv_vector *vector = *(mv_vector *const *)value;
        for (uint32_t i = 0; i < mv_length(vector); i++)
            search_value(vm, type->element, mv_item(type->element, vector, i), depth + 1, found);
    } else if (is_derived_string(type)) {
        found->count++;
        found->string_count++;
        found->string_size += mv_abstract_size(vm, type, value);
    } else if (is_delayed_type(type)) {
        found->count++;
    } else if (type->kind == MV_STRUCT) {
        const mv_record *fields = mv_variant_of(type, value);
        for (uint32_t i = 0; i < fields->count; i++)
            search_value(vm, fields->members[i].type, mv_member_at(fields, value, i), depth + 1,
                         found);
    }
}

static census take_census(const mv_call *call, const void *value) {
    census found = {0};
    if (!delays(call))
        return found;
    ap_binding *binding = ap_binding_of(call);
    if (!binding->knows_delayed) {
        binding->has_delayed = ap_type_has_delayed(call, mv_type_arg(call, 0));
        binding->knows_delayed = true;
    }
    if (binding->has_delayed)
        search_value(call->vm, mv_type_arg(call, 0), value, 0, &found);
    return found;
}

bool ap_value_has_delayed(const mv_call *call, const void *value) {
    return take_census(call, value).count > 0;
}

uint64_t ap_size_with_delayed(const mv_call *call, const void *value) {
    census found = take_census(call, value);
    return mv_abstract_size(call->vm, mv_type_arg(call, 0), value) - found.string_size +
           found.string_count * AP_PRICE(call, SIZE_U64);
}
