/* The abilities of types, whether they are well formed, and whether two are the same. */
#include "vm/move/verify/checker.h"

static mv_abilities inspect_value(mv_checker *c, const mv_token *type, const mv_abilities *scope) {
    check_rule(c, !mv_is_reference(type->kind), MG_STATUS_INVALID_SIGNATURE_TOKEN,
               "a reference stands where only a value may");
    return mv_inspect_type(c, type, scope);
}

static mv_abilities inspect_argument(mv_checker *c, const mv_token *type, mv_abilities constraint,
                                     const mv_abilities *scope) {
    mv_abilities abilities = inspect_value(c, type, scope);
    check_rule(c, has_all(abilities, constraint), MG_STATUS_CONSTRAINT_NOT_SATISFIED,
               "a type argument lacks an ability that its parameter demands");
    return abilities;
}

/* The abilities that a container keeps when it holds a value with these. */
static mv_abilities passed_on(mv_abilities held) {
    return (held & ~MV_KEY) | (held & MV_STORE ? MV_KEY : 0);
}

mv_abilities mv_inspect_type(mv_checker *c, const mv_token *type, const mv_abilities *scope) {
    const mv_abilities plain = MV_COPY | MV_DROP | MV_STORE;
    if (!check_spend(c, 1))
        return 0;
    if (type->kind <= MV_ADDRESS)
        return plain;
    switch (type->kind) {
    case MV_SIGNER:
        return MV_DROP;
    case MV_PARAMETER:
        return scope ? scope[type->index] : MV_ALL_ABILITIES;
    case MV_VECTOR:
        return plain & inspect_value(c, type->arguments, scope);
    case MV_REFERENCE:
    case MV_MUT_REFERENCE:
        inspect_value(c, type->arguments, scope);
        return MV_COPY | MV_DROP;
    case MV_FUNCTION:
        for (size_t i = 0; i < mv_child_count(type); i++)
            mv_inspect_type(c, &type->arguments[i], scope);
        return type->abilities;
    default: {
        const mv_struct_handle *handle = &c->module->struct_handles[type->index];
        mv_abilities abilities = handle->abilities;
        for (size_t i = 0; i < type->count; i++) {
            mv_abilities held =
                inspect_argument(c, &type->arguments[i], handle->constraints[i], scope);
            if (!handle->is_phantom[i])
                abilities &= passed_on(held);
        }
        return abilities;
    }
    }
}

void mv_inspect_signature(mv_checker *c, uint16_t signature, const mv_abilities *scope) {
    const mv_signature *types = &c->module->signatures[signature];
    for (size_t i = 0; types->parameter_bound && i < types->count; i++)
        mv_inspect_type(c, &types->tokens[i], scope);
}

void mv_inspect_arguments(mv_checker *c, uint16_t signature, const mv_abilities *constraints,
                          size_t count, const mv_abilities *scope) {
    const mv_signature *types = &c->module->signatures[signature];
    if (!check_that(c, types->count == count, MG_STATUS_NUMBER_OF_TYPE_ARGUMENTS_MISMATCH,
                    "%u type arguments are given for %zu parameters", types->count, count))
        return;
    for (size_t i = 0; i < count; i++)
        inspect_argument(c, &types->tokens[i], constraints[i], scope);
}

static bool same_struct(mv_comparison how, uint16_t first, uint16_t second) {
    if (how.by_index)
        return first == second;
    const mv_struct_handle *a = &how.first->struct_handles[first];
    const mv_struct_handle *b = &how.second->struct_handles[second];
    return strcmp(a->name, b->name) == 0 &&
           mv_module_id_equal(how.first->module_handles[a->module],
                              how.second->module_handles[b->module]);
}

bool mv_same_types(mv_comparison how, const mv_token *first, const mv_token *second, size_t count) {
    if (!check_spend(how.checker, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const mv_token *a = &first[i];
        const mv_token *b = &second[i];
        if (a->kind != b->kind || a->abilities != b->abilities || a->count != b->count ||
            a->result_count != b->result_count)
            return false;
        if (a->kind == MV_STRUCT ? !same_struct(how, a->index, b->index) : a->index != b->index)
            return false;
        mv_comparison inner = how;
        inner.by_index |= a->kind == MV_FUNCTION && how.functions_by_index;
        if (mv_child_count(a) &&
            !mv_same_types(inner, a->arguments, b->arguments, mv_child_count(a)))
            return false;
    }
    return true;
}
