#include "vm/aptos/natives/registry.h"

#include "base/hex.h"
#include "vm/aptos/natives/signature.h"
#include "vm/aptos/natives/support.h"

static const struct {
    mg_address address;
    const char *name;
    const ap_native_module *module;
} modules[] = {
#define AP_NATIVE_MODULE(address, name, list) {ADDRESS_OF(address), name, &ap_##list##_module},
#include "vm/aptos/natives/modules.def"
#undef AP_NATIVE_MODULE
};

static const ap_native *find_in(const ap_native *list, const char *name) {
    for (; list && list->name; list++)
        if (strcmp(list->name, name) == 0)
            return list;
    return NULL;
}

bool ap_find_native(const mg_address *address, const char *module, const char *name,
                    ap_binding *binding) {
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        if (strcmp(modules[i].name, module) != 0 || !address_equal(&modules[i].address, address))
            continue;
        const ap_native_module *lists = modules[i].module;
        const ap_native *for_tests = find_in(lists->test_natives, name);
        *binding = (ap_binding){
            .native = for_tests ? for_tests : find_in(lists->natives, name),
            .module = lists,
            .is_test_only = for_tests != NULL,
        };
        return binding->native || lists->refusal;
    }
    return false;
}

static void run_refused(mv_call *call) {
    ap_refuse_native(call, ap_binding_of(call)->module->refusal);
}

static void run_in_tests(mv_call *call) {
    if (!ap_context_of(call)->testing)
        ap_missing_native(call);
    ap_binding_of(call)->native->run(call);
}

void ap_bind_native(void *context, mv_function *function) {
    mv_vm *vm = ((ap_context *)context)->vm;
    const mv_binary *binary = function->binary;
    const char *name = function->module->functions[function->info.definition].name;
    ap_binding binding;
    if (!ap_find_native(&binary->address, binary->name, name, &binding)) {
        if (!binary->is_free || ((ap_context *)context)->rules->knows_all_natives)
            function->native = ap_missing_native;
        return;
    }
    const ap_native *native = binding.native;
    if (native && !ap_signature_matches(vm, function, native->signature))
        mv_refuse(vm, MG_ERROR_UNSUPPORTED,
                  "the native %s is declared with other types than movegas knows: %s",
                  mv_function_info(vm, function)->full_name, native->signature);

    function->native_data = mv_allocated(vm, arena_copy(&vm->code, &binding, sizeof binding));
    if (!native)
        function->native = run_refused;
    else
        function->native = binding.is_test_only ? run_in_tests : native->run;
}
