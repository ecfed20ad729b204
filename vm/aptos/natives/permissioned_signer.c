/* 0x1::permissioned_signer */
#include "vm/aptos/natives/support.h"

enum {
    NOT_PERMISSIONED = 3,
    DISABLED = 9,
    PRICED_GAS_VERSION = 30, /* the only one that reads these prices; in all others they are 0 */
};

/* Aborts unless the feature is on, and charges the schedule's entry of this name. */
static void check_and_charge(mv_call *call, const char *key) {
    const ap_context *context = ap_context_of(call);
    if (!ap_feature_on(context->rules, AP_FEATURE_PERMISSIONED_SIGNER))
        mv_abort(call->vm, DISABLED);
    if (context->rules->gas_version != PRICED_GAS_VERSION)
        return;
    for (size_t i = 0; i < context->schedule->entry_count; i++)
        if (strcmp(context->schedule->entries[i].name, key) == 0)
            ap_charge(call, context->schedule->entries[i].value);
}

static void is_permissioned(mv_call *call) {
    check_and_charge(call, "aptos_framework.permissioned_signer.is_permissioned_signer.base");
    mv_return_u64(call, 0, ((const mv_signer *)mv_arg_value(call, 0))->is_permissioned);
}

static void permission_address(mv_call *call) {
    check_and_charge(call, "aptos_framework.permissioned_signer.permission_address.base");
    const mv_signer *signer = mv_arg_value(call, 0);
    if (!signer->is_permissioned)
        mv_abort(call->vm, NOT_PERMISSIONED);
    ap_return_address(call, &signer->permissions);
}

static void signer_from_handle(mv_call *call) {
    check_and_charge(call,
                     "aptos_framework.permissioned_signer.signer_from_permissioned_handle.base");
    *(mv_signer *)mv_result(call, 0) = (mv_signer){
        .is_permissioned = true,
        .address = *ap_arg_address(call, 0),
        .permissions = *ap_arg_address(call, 1),
    };
}

static const ap_native natives[] = {
    {"is_permissioned_signer_impl", "&signer -> bool", is_permissioned},
    {"is_permissioned_signer", "&signer -> bool", is_permissioned},
    {"permission_address", "&signer -> address", permission_address},
    {"signer_from_permissioned_handle_impl", "address, address -> signer", signer_from_handle},
    {0},
};

const ap_native_module ap_permissioned_signer_module = {.natives = natives};
