/* Calling the framework's functions as the chain itself does. */
#include "vm/aptos/chain.h"

#include "base/hex.h"

#include <movegas/framework.h>

static mv_binary *framework_binary(mg_chain *chain, const char *module) {
    static const mg_address framework = ADDRESS_OF(1);
    return mv_binary_named(chain->context.vm, &framework, module);
}

bool ap_framework_has(mg_chain *chain, const char *module, const char *name) {
    const mv_module *found = mv_binary_find(chain->context.vm, framework_binary(chain, module));
    return found && mv_find_function(found, name) != MV_NONE;
}

static const mv_type *parameter_type(const mv_function *function, uint32_t index) {
    const mv_type *type = function->parameters.members[index].type;
    return mv_is_reference(type->kind) ? type->element : type;
}

/* Where the parameter's value goes: in the block, or behind a reference that is put there. */
static void *argument_place(mv_vm *vm, const mv_function *function, uint32_t index, void *block) {
    void *place = mv_member_at(&function->parameters, block, index);
    if (!mv_is_reference(function->parameters.members[index].type->kind))
        return place;
    void *target = mv_stage_memory(vm, mv_lay_out(vm, parameter_type(function, index))->size);
    *(mv_ref *)place = mv_plain_ref(vm, target);
    return target;
}

void ap_read_argument(mv_vm *vm, const mv_function *function, uint32_t index, bcs_reader *in,
                      void *block) {
    const mv_type *type = parameter_type(function, index);
    void *place = argument_place(vm, function, index, block);
    if (type->kind == MV_SIGNER)
        ((mv_signer *)place)->address = bcs_read_address(in);
    else
        mv_deserialize_next(vm, type, in, MV_SIGNER_TAGGED, place);
}

/* A function that the chain has called. The VM's note is a list of them, since every transaction
 * calls the same few. */
typedef struct known_function {
    const char *module;
    const char *name;
    mv_function *function;
    const struct known_function *next;
} known_function;

static mv_function *find_function(mg_chain *chain, const char *module, const char *name,
                                  const mv_type *type) {
    mv_vm *vm = chain->context.vm;
    if (type)
        return mv_function_named(vm, framework_binary(chain, module), name, &type, 1);
    for (const known_function *known = vm->note; known; known = known->next)
        if (known->name == name && known->module == module)
            return known->function;
    known_function found = {module, name, NULL, vm->note};
    found.function = mv_function_named(vm, framework_binary(chain, module), name, NULL, 0);
    vm->note = mv_allocated(vm, arena_copy(&vm->code, &found, sizeof found));
    return found.function;
}

void *ap_call_framework(mg_chain *chain, const char *module, const char *name,
                        const ap_arguments *arguments) {
    mv_vm *vm = chain->context.vm;
    mv_function *function = find_function(chain, module, name, arguments->type);
    void *block = mv_stage_memory(vm, function->parameters.size);
    bcs_reader in = bcs_open(arguments->values);
    size_t signer_count = 0;
    for (uint32_t i = 0; i < function->parameters.count && !in.problem; i++) {
        if (parameter_type(function, i)->kind != MV_SIGNER)
            ap_read_argument(vm, function, i, &in, block);
        else if (signer_count < COUNT_OF(arguments->signers) && arguments->signers[signer_count])
            *(mv_signer *)argument_place(vm, function, i, block) =
                *arguments->signers[signer_count++];
        else
            bcs_fail(&in, "a signer too many");
    }
    const mv_record *results = &function->results;
    bool returns_well = !arguments->returns ||
                        (results->count == 1 && strcmp(mv_type_text(vm, results->members[0].type),
                                                       arguments->returns) == 0);
    if (!bcs_finish(&in, NULL) || !returns_well)
        mv_refuse(vm, MG_ERROR_UNSUPPORTED,
                  "0x1::%s::%s has a signature in this state that movegas does not know", module,
                  name);
    return mv_run(vm, function, block);
}

bool mg_is_framework_name(const char *name) {
    return strncmp(name, "0x", 2) == 0 && name[2] != '\0' && name[3] == ':';
}
