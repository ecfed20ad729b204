/* 0x1::reflect, as AIP-133 describes it. It is newer than any open source. */
#include "vm/aptos/natives/function_info.h"

/* The variants of ReflectionError. */
typedef enum outcome {
    INVALID_IDENTIFIER,
    NOT_FOUND,
    NOT_ACCESSIBLE,
    INCOMPATIBLE_TYPE,
    NOT_INSTANTIATED,
    RESOLVED,
} outcome;

/* Takes each type parameter from the place where it occurs. Types that differ elsewhere are caught
 * once the function is instantiated. */
static void infer(const mv_token *token, const mv_type *type, const mv_type **arguments) {
    if (token->kind == MV_PARAMETER) {
        if (!mv_is_reference(type->kind))
            arguments[token->index] = type;
    } else if (token->kind == type->kind && type->element) {
        infer(token->arguments, type->element, arguments);
    } else if (token->kind == type->kind && mv_child_count(token) == type->argument_count) {
        for (uint32_t i = 0; i < type->argument_count; i++)
            infer(&token->arguments[i], type->arguments[i], arguments);
    }
}

static bool has_type(const mv_function *function, const mv_type *wanted) {
    for (uint32_t i = 0; i < wanted->argument_count; i++) {
        const mv_member *member = i < wanted->parameter_count
                                      ? &function->parameters.members[i]
                                      : &function->results.members[i - wanted->parameter_count];
        if (member->type != wanted->arguments[i])
            return false;
    }
    return (wanted->function_abilities & MV_KEY) == 0;
}

static outcome instantiate(mv_vm *vm, mv_binary *binary, const mv_function_def *definition,
                           const mv_type *wanted, mv_function **function) {
    const mv_module *module = binary->module;
    const mv_function_handle *handle = &module->function_handles[definition->handle];
    const mv_signature *parameters = &module->signatures[handle->parameters];
    const mv_signature *results = &module->signatures[handle->results];
    if (wanted->kind != MV_FUNCTION || wanted->parameter_count != parameters->count ||
        wanted->argument_count != (uint32_t)parameters->count + results->count)
        return INCOMPATIBLE_TYPE;

    const mv_type *arguments[UINT8_MAX] = {0};
    for (uint32_t i = 0; i < parameters->count; i++)
        infer(&parameters->tokens[i], wanted->arguments[i], arguments);
    for (uint32_t i = 0; i < results->count; i++)
        infer(&results->tokens[i], wanted->arguments[parameters->count + i], arguments);
    for (uint32_t i = 0; i < handle->type_parameter_count; i++) {
        bool may_occur = i < parameters->parameter_bound || i < results->parameter_bound;
        if (!arguments[i])
            return may_occur ? INCOMPATIBLE_TYPE : NOT_INSTANTIATED;
        if (handle->constraints[i] & ~mv_abilities_of(vm, arguments[i]))
            return INCOMPATIBLE_TYPE;
    }
    *function = mv_function_at(vm, binary, (uint32_t)(definition - module->functions), arguments,
                               handle->type_parameter_count);
    return has_type(*function, wanted) ? RESOLVED : INCOMPATIBLE_TYPE;
}

static outcome find(mv_call *call, mv_function **function) {
    ap_function_name name;
    if (!ap_name_function(call->vm, ap_arg_address(call, 0), mv_arg_bytes(call, 1),
                          mv_arg_bytes(call, 2), &name))
        return INVALID_IDENTIFIER;
    if (!mv_binary_find(call->vm, name.binary))
        return NOT_FOUND;
    ap_pay_for_module(call, name.binary);
    const mv_function_def *definition = ap_find_function(call->vm, &name);
    if (!definition)
        return NOT_FOUND;
    if (definition->visibility != MV_PUBLIC)
        return NOT_ACCESSIBLE;
    return instantiate(call->vm, name.binary, definition, mv_type_arg(call, 0), function);
}

static void resolve(mv_call *call) {
    ap_assume(ap_context_of(call),
              "0x1::reflect::resolve follows AIP-133, and is charged its base price and the "
              "module that it loads; the chain's own rule is not published");
    AP_CHARGE(call, REFLECT_RESOLVE_BASE);
    mv_function *function = NULL;
    outcome found = find(call, &function);
    void *result = mv_result(call, 0);
    *(uint64_t *)result = found != RESOLVED; /* Ok, Err */
    void *content = mv_member_at(mv_variant_of(mv_result_type(call, 0), result), result, 0);
    if (found == RESOLVED)
        *(mv_closure **)content = mv_new_closure(call->vm, function);
    else
        *(uint64_t *)content = found;
}

static const ap_native natives[] = {
    {"native_resolve", "<1> address, &" AP_STRING ", &" AP_STRING " -> ({T0} {({} {} {} {} {})})",
     resolve},
    {0},
};

const ap_native_module ap_reflect_module = {.natives = natives};
