/* 0x1::function_info */
#include "vm/aptos/natives/function_info.h"

#include "vm/move/tag.h"

enum {
    INVALID_IDENTIFIER = 1,
    INVALID_FUNCTION = 2,
    NOT_LOADED = 4,
};

/* No module holds a name that is too long, so it becomes one that none has either. */
static void copy_name(char *to, mg_bytes name) {
    if (name.size > AP_MAX_NAME_SIZE)
        name = text_bytes("<too long>");
    memcpy(to, name.data, name.size);
    to[name.size] = '\0';
}

bool ap_name_function(mv_vm *vm, const mg_address *address, mg_bytes module, mg_bytes name,
                      ap_function_name *function) {
    if (!tag_is_identifier(module) || !tag_is_identifier(name))
        return false;
    copy_name(function->name, module);
    function->binary = mv_binary_named(vm, address, function->name);
    copy_name(function->name, name);
    return true;
}

const mv_function_def *ap_find_function(mv_vm *vm, const ap_function_name *function) {
    const mv_module *module = mv_binary_find(vm, function->binary);
    uint16_t index = module ? mv_find_function(module, function->name) : MV_NONE;
    return index == MV_NONE ? NULL : &module->functions[index];
}

void ap_pay_for_module(mv_call *call, mv_binary *binary) {
    if (ap_rules_of(call)->lazy_loading)
        mv_visit(call->vm, binary);
    else
        mv_visit_closure(call->vm, &binary, 1);
}

static void read_info(const mv_call *call, uint32_t index, ap_function_name *function) {
    const mv_record *fields = ap_arg_value_type(call, index)->variants;
    const void *info = mv_arg_value(call, index);
    const mg_address *address = mv_member_at(fields, info, 0);
    mg_bytes module = ap_bytes_at(mv_member_at(fields, info, 1));
    mg_bytes name = ap_bytes_at(mv_member_at(fields, info, 2));
    if (!ap_name_function(call->vm, address, module, name, function))
        mv_abort(call->vm, INVALID_IDENTIFIER);
}

static bool is_paid(const mv_call *call, const mv_binary *binary, bool reserved_is_paid) {
    return binary->is_free ? reserved_is_paid : mv_binary_is_paid(call->vm, binary);
}

void ap_dispatch(mv_call *call, uint64_t cost, bool reserved_is_paid) {
    ap_function_name target;
    read_info(call, call->function->parameters.count - 1, &target);
    if (!is_paid(call, target.binary, reserved_is_paid))
        mv_abort(call->vm, NOT_LOADED);
    ap_charge(call, cost);
    size_t size = strlen(target.name) + 1; /* the VM reads the name after the native returns */
    mv_dispatch(call, target.binary, memcpy(ap_scratch(call, size), target.name, size));
}

/* Two modules, whose signatures are being compared. */
typedef struct module_pair {
    const mv_module *left;
    const mv_module *right;
} module_pair;

static bool same_struct(module_pair in, uint16_t left, uint16_t right) {
    const mv_struct_handle *a = &in.left->struct_handles[left];
    const mv_struct_handle *b = &in.right->struct_handles[right];
    return strcmp(a->name, b->name) == 0 && mv_module_id_equal(in.left->module_handles[a->module],
                                                               in.right->module_handles[b->module]);
}

/* The reader's limit on a token's depth bounds the recursion. */
static bool same_tokens(module_pair in, const mv_token *left, const mv_token *right, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const mv_token *a = &left[i];
        const mv_token *b = &right[i];
        if (a->kind != b->kind || a->count != b->count || a->result_count != b->result_count ||
            (a->kind == MV_FUNCTION && a->abilities != b->abilities) ||
            (a->kind == MV_PARAMETER && a->index != b->index) ||
            (a->kind == MV_STRUCT && !same_struct(in, a->index, b->index)) ||
            !same_tokens(in, a->arguments, b->arguments, mv_child_count(a)))
            return false;
    }
    return true;
}

/* Whether the right signature is the left one without its last `extra` types. */
static bool same_signature(module_pair in, uint16_t left, uint16_t right, size_t extra) {
    const mv_signature *a = &in.left->signatures[left];
    const mv_signature *b = &in.right->signatures[right];
    return a->count == b->count + extra && same_tokens(in, a->tokens, b->tokens, b->count);
}

/* The dispatching native takes one parameter more, which names the target. */
static bool can_stand_in(module_pair in, const mv_function_handle *native,
                         const mv_function_handle *target) {
    size_t count = native->type_parameter_count;
    return count == target->type_parameter_count &&
           (count == 0 || memcmp(native->constraints, target->constraints, count) == 0) &&
           same_signature(in, native->results, target->results, 0) &&
           same_signature(in, native->parameters, target->parameters, 1);
}

static const mv_function_def *find_or_abort(const mv_call *call, const ap_function_name *function,
                                            bool paid) {
    const mv_function_def *definition = paid ? ap_find_function(call->vm, function) : NULL;
    if (!definition)
        mv_abort(call->vm, INVALID_FUNCTION);
    return definition;
}

static void check_dispatch_type_compatibility(mv_call *call) {
    AP_CHARGE(call, FUNCTION_INFO_CHECK_DISPATCH_TYPE_COMPATIBILITY_IMPL_BASE);
    const ap_rules *rules = ap_rules_of(call);
    ap_function_name right;
    read_info(call, 1, &right);
    const mv_function_def *target =
        find_or_abort(call, &right, is_paid(call, right.binary, rules->account_abstraction));
    ap_function_name left;
    read_info(call, 0, &left);
    const mv_function_def *native =
        find_or_abort(call, &left, !rules->lazy_loading || is_paid(call, left.binary, true));

    module_pair modules = {left.binary->module, right.binary->module};
    const mv_function_handle *handle = &modules.left->function_handles[native->handle];
    if (modules.left->signatures[handle->parameters].count == 0)
        mv_abort(call->vm, INVALID_FUNCTION);
    bool callable =
        target->visibility == MV_PUBLIC && !target->is_native && left.binary != right.binary;
    const mv_function_handle *target_handle = &modules.right->function_handles[target->handle];
    mv_return_u64(call, 0, callable && can_stand_in(modules, handle, target_handle));
}

static void is_identifier(mv_call *call) {
    mg_bytes name = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, FUNCTION_INFO_IS_IDENTIFIER_BASE, FUNCTION_INFO_IS_IDENTIFIER_PER_BYTE,
                     name.size);
    mv_return_u64(call, 0, tag_is_identifier(name));
}

static void load_function(mv_call *call) {
    AP_CHARGE(call, FUNCTION_INFO_LOAD_FUNCTION_BASE);
    ap_function_name function;
    read_info(call, 0, &function);
    mv_forgive(call); /* older gas versions lose the base price on the way to the loader */
    ap_pay_for_module(call, function.binary);
}

static const ap_native natives[] = {
    {"check_dispatch_type_compatibility_impl", AP_FUNCTION_INFO ", " AP_FUNCTION_INFO " -> bool",
     check_dispatch_type_compatibility},
    {"is_identifier", "&[u8] -> bool", is_identifier},
    {"load_function_impl", AP_FUNCTION_INFO " ->", load_function},
    {0},
};

const ap_native_module ap_function_info_module = {.natives = natives};
