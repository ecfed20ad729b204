/* Matching a transaction's signers and arguments to a function's parameters. */
#include "vm/aptos/transaction/payload.h"

#include "vm/aptos/publish/metadata.h"
#include "vm/aptos/transaction/constructor.h"

#include <stdio.h>

static bool is_signer(const mv_type *type) {
    return (type->kind == MV_REFERENCE ? type->element : type)->kind == MV_SIGNER;
}

static const char *name_of(mv_vm *vm, mv_function *function) {
    return mv_function_info(vm, function)->full_name;
}

/* `first` parameters are signers, which the caller does not spell. */
static void check_argument_count(mv_vm *vm, mv_function *function, uint32_t first, size_t given,
                                 mg_status status) {
    uint32_t wanted = function->parameters.count - first;
    if (wanted == given)
        return;
    char list[512] = "";
    size_t size = 0;
    for (uint32_t i = 0; i < wanted && size < sizeof list; i++)
        size += (size_t)snprintf(list + size, sizeof list - size, "%s%s%s", i == 0 ? " (" : ", ",
                                 mv_type_text(vm, function->parameters.members[first + i].type),
                                 i + 1 == wanted ? ")" : "");
    mv_fail_with(
        vm, status, "%.300s takes %u argument%s%s, but %zu %s given%s", name_of(vm, function),
        wanted, wanted == 1 ? "" : "s", list, given, given == 1 ? "was" : "were",
        first > 0 && given == wanted + first ? ": signers are not given as arguments" : "");
}

/* Returns the first argument that is ill-formed without that having been noticed, or their count.
 */
static size_t construct_all(ap_context *context, const mv_record *parameters, uint32_t first,
                            const mg_transaction *t, void *block) {
    size_t ill_formed = t->argument_count;
    /* Without lazy loading the constructors are free, and so is what they read. After a throw,
     * whoever goes on sets the meter anew. */
    bool was_metered =
        mv_set_metered(context->vm, context->vm->metered && context->rules->lazy_loading);
    for (uint32_t i = 0; i < t->argument_count; i++) {
        const mv_type *type = mv_check_type_size(context->vm, parameters->members[first + i].type);
        void *value = mv_member_at(parameters, block, first + i);
        /* Only a view function can have a signer here. */
        bool ok =
            type->kind == MV_SIGNER
                ? mv_deserialize(context->vm, type, t->arguments[i].value, MV_SIGNER_TAGGED, value)
                : ap_construct_argument(context, type, &t->arguments[i], i, value);
        if (!ok && i < ill_formed)
            ill_formed = i;
    }
    mv_set_metered(context->vm, was_metered);
    return ill_formed;
}

/* What the chain does on entering the function: it lays each argument out and decodes it. */
static void enter(mv_vm *vm, const mv_record *parameters, uint32_t first, const mg_transaction *t,
                  size_t ill_formed) {
    for (uint32_t i = 0; i < t->argument_count; i++) {
        const mv_type *type = parameters->members[first + i].type;
        mv_need_layout(vm, type);
        if (i == ill_formed)
            ap_fail_argument(vm, type, &t->arguments[i], i);
    }
}

/* Returns how many signers it takes. */
static uint32_t check_signature(ap_context *context, mv_function *function) {
    mv_vm *vm = context->vm;
    const mv_record *parameters = &function->parameters;
    if (function->results.count > 0)
        mv_fail_with(vm, MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE,
                     "%.300s returns a value, so a transaction cannot call it%s",
                     name_of(vm, function),
                     ap_is_view(ap_metadata_of(vm, function->binary), function->info.name)
                         ? ": it is a view function"
                         : "");
    uint32_t signers = 0;
    for (uint32_t i = 0; i < parameters->count; i++)
        signers += is_signer(parameters->members[i].type);
    for (uint32_t i = signers; i < parameters->count; i++) {
        const mv_type *type = mv_check_type_size(vm, parameters->members[i].type);
        if (!ap_is_argument_type(context, type))
            mv_fail_with(vm, MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE,
                         "parameter %u of %.300s has type %.300s, which a transaction cannot pass",
                         i + 1, name_of(vm, function), mv_type_text(vm, type));
    }
    return signers;
}

void ap_place_signer(mv_vm *vm, const mv_record *parameters, void *block, uint32_t index,
                     const mv_signer *signer) {
    void *value = mv_member_at(parameters, block, index);
    mv_signer *place = value;
    if (parameters->members[index].type->kind == MV_REFERENCE) {
        place = mv_stage_memory(vm, sizeof *place);
        *(mv_ref *)value = mv_plain_ref(vm, place);
    }
    *place = *signer;
}

void *ap_payload_arguments(ap_context *context, mv_function *function,
                           const mg_transaction *transaction, const mv_signer *signers,
                           size_t signer_count) {
    mv_vm *vm = context->vm;
    const mv_record *parameters = &function->parameters;
    uint32_t first = check_signature(context, function);
    check_argument_count(vm, function, first, transaction->argument_count,
                         MG_STATUS_NUMBER_OF_ARGUMENTS_MISMATCH);
    if (first > 0 && first != signer_count)
        mv_fail_with(vm, MG_STATUS_NUMBER_OF_SIGNER_ARGUMENTS_MISMATCH,
                     "%.300s takes %u signer%s, but the transaction has %zu", name_of(vm, function),
                     first, first == 1 ? "" : "s", signer_count);
    void *block = mv_stage_memory(vm, parameters->size);
    size_t ill_formed = construct_all(context, parameters, first, transaction, block);
    if (!function->module->is_script &&
        !function->module->functions[function->info.definition].is_entry)
        mv_fail_with(vm, MG_STATUS_EXECUTE_ENTRY_FUNCTION_CALLED_ON_NON_ENTRY_FUNCTION,
                     "%.300s is not an entry function", name_of(vm, function));
    for (uint32_t i = 0; i < first; i++)
        ap_place_signer(vm, parameters, block, i, &signers[i]);
    enter(vm, parameters, first, transaction, ill_formed);
    return block;
}

void *ap_view_arguments(ap_context *context, mv_function *function, const mg_transaction *call) {
    mv_vm *vm = context->vm;
    mg_status status = MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE;
    if (!ap_is_view(ap_metadata_of(vm, function->binary), function->info.name))
        mv_fail_with(vm, status, "%.300s is not marked #[view]", name_of(vm, function));
    if (function->results.count == 0)
        mv_fail_with(vm, status, "the view function %.300s returns nothing", name_of(vm, function));
    check_argument_count(vm, function, 0, call->argument_count, status);
    void *block = mv_stage_memory(vm, function->parameters.size);
    size_t ill_formed = construct_all(context, &function->parameters, 0, call, block);
    enter(vm, &function->parameters, 0, call, ill_formed);
    return block;
}
