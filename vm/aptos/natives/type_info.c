/* 0x1::type_info */
#include "vm/aptos/natives/support.h"

enum {
    NOT_A_STRUCT = 1
};

static const char *name_of_type(const mv_call *call) {
    ap_binding *binding = ap_binding_of(call);
    if (!binding->type_name) {
        mg_bytes tag = mv_type_tag(call->vm, mv_type_arg(call, 0));
        ap_write_type_name(ap_begin_text(call), tag);
        mg_bytes name = ap_end_text(call);
        binding->type_name =
            mv_allocated(call->vm, arena_text(&call->vm->code, name.data, name.size));
    }
    return binding->type_name;
}

static void type_of(mv_call *call) {
    AP_CHARGE(call, TYPE_INFO_TYPE_OF_BASE);
    const char *name = name_of_type(call);
    AP_CHARGE_EACH(call, TYPE_INFO_TYPE_OF_PER_ABSTRACT_MEMORY_UNIT, strlen(name));
    const mv_type *type = mv_type_arg(call, 0);
    if (type->kind != MV_STRUCT)
        mv_abort(call->vm, NOT_A_STRUCT);

    const char *after_address = strstr(name, "::") + strlen("::");
    const char *after_module = strstr(after_address, "::") + strlen("::");
    const mv_record *fields = mv_result_type(call, 0)->variants;
    void *info = mv_result(call, 0);
    ap_return_address(call, &type->binary->address);
    ap_set_bytes(call->vm, mv_member_at(fields, info, 1), text_bytes(type->binary->name));
    ap_set_bytes(call->vm, mv_member_at(fields, info, 2), text_bytes(after_module));
}

static void type_name(mv_call *call) {
    AP_CHARGE(call, TYPE_INFO_TYPE_NAME_BASE);
    mg_bytes name = text_bytes(name_of_type(call));
    AP_CHARGE_EACH(call, TYPE_INFO_TYPE_NAME_PER_ABSTRACT_MEMORY_UNIT, name.size);
    mv_return_bytes(call, 0, name);
}

static void chain_id(mv_call *call) {
    AP_CHARGE(call, TYPE_INFO_CHAIN_ID_BASE);
    mv_return_u64(call, 0, ap_rules_of(call)->chain_id);
}

static const ap_native natives[] = {
    {"type_of", "<1> -> {address, [u8], [u8]}", type_of},
    {"type_name", "<1> -> " AP_STRING, type_name},
    {"chain_id_internal", "-> u8", chain_id},
    {0},
};

const ap_native_module ap_type_info_module = {.natives = natives};
