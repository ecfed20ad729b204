/* 0x1::code. The natives only leave a request, which the flow takes up when the payload ends. */
#include "base/hex.h"
#include "base/utf8.h"
#include "vm/aptos/natives/support.h"

enum {
    ALREADY_REQUESTED = AP_INVALID_STATE(0)
};

#define TAKE(call, type, count)                                                                    \
    ((type *)mv_allocated((call)->vm, arena_new(ap_context_of(call)->pool, type, count)))

static const char *copy_name(const mv_call *call, mg_bytes name) {
    if (!utf8_is_valid(name))
        mv_fail(call->vm, MG_STATUS_INTERNAL_TYPE_ERROR);
    char *copy =
        mv_allocated(call->vm, arena_text(ap_context_of(call)->pool, name.data, name.size));
    /* Cut short at a zero byte, it would name a module that the whole does not. */
    for (size_t i = 0; i < name.size; i++)
        if (copy[i] == '\0')
            copy[i] = '?';
    return copy;
}

static void take_modules(mv_call *call, const mv_vector *code, ap_publish_request *request) {
    mg_bytes *modules = TAKE(call, mg_bytes, mv_length(code));
    for (uint32_t i = 0; i < mv_length(code); i++) {
        mg_bytes bytes = ap_bytes_item(code, i);
        AP_CHARGE_EACH(call, CODE_REQUEST_PUBLISH_PER_BYTE, bytes.size);
        void *copy = arena_copy(ap_context_of(call)->pool, bytes.data, bytes.size);
        modules[i] = (mg_bytes){mv_allocated(call->vm, copy), bytes.size};
    }
    request->modules = modules;
    request->module_count = mv_length(code);
}

static bool is_listed(const ap_allowed_dependency *allowed, size_t count,
                      const mg_address *address) {
    while (count > 0)
        if (address_equal(&allowed[--count].address, address))
            return true;
    return false;
}

/* The list has room for `extra` more. */
static ap_allowed_dependency *take_allowed(mv_call *call, size_t extra,
                                           ap_publish_request *request) {
    const mv_vector *list = ap_arg_vector(call, 2);
    const mv_type *type = mv_arg_type(call, 2)->element;
    ap_allowed_dependency *allowed = TAKE(call, ap_allowed_dependency, mv_length(list) + extra);
    for (uint32_t i = 0; i < mv_length(list); i++) {
        const void *item = mv_item(type, list, i);
        mg_bytes module = ap_bytes_at(mv_member_at(type->variants, item, 1));
        allowed[i] = (ap_allowed_dependency){*(const mg_address *)item, copy_name(call, module)};
        if (!is_listed(allowed, i, &allowed[i].address))
            AP_CHARGE_EACH(call, CODE_REQUEST_PUBLISH_PER_BYTE, MG_ADDRESS_SIZE);
        AP_CHARGE_EACH(call, CODE_REQUEST_PUBLISH_PER_BYTE, module.size);
    }
    request->restricts_dependencies = true;
    request->allowed = allowed;
    request->allowed_count = mv_length(list);
    return allowed;
}

static void request_publish(mv_call *call) {
    bool restricts = call->function->parameters.count == 5;
    const mv_vector *names = ap_arg_vector(call, 1);
    AP_CHARGE(call, CODE_REQUEST_PUBLISH_BASE);
    ap_publish_request *request = TAKE(call, ap_publish_request, 1);
    request->destination = *ap_arg_address(call, 0);
    take_modules(call, ap_arg_vector(call, restricts ? 3 : 2), request);
    ap_allowed_dependency *allowed =
        restricts ? take_allowed(call, mv_length(names), request) : NULL;

    const char **expected = TAKE(call, const char *, mv_length(names));
    for (uint32_t i = 0; i < mv_length(names); i++) {
        mg_bytes name = ap_bytes_item(names, i);
        expected[i] = copy_name(call, name);
        AP_CHARGE_EACH(call, CODE_REQUEST_PUBLISH_PER_BYTE, name.size);
        if (allowed) /* a package may use its own modules */
            allowed[request->allowed_count++] =
                (ap_allowed_dependency){request->destination, expected[i]};
    }
    request->expected_modules = expected;
    request->expected_module_count = mv_length(names);

    ap_context *context = ap_context_of(call);
    if (context->publish || context->publish_closed)
        mv_abort(call->vm, ALREADY_REQUESTED);
    context->publish = request;
}

static const ap_native natives[] = {
    {"request_publish", "address, [" AP_STRING "], [[u8]], u8 ->", request_publish},
    {"request_publish_with_allowed_deps",
     "address, [" AP_STRING "], [{address, " AP_STRING "}], [[u8]], u8 ->", request_publish},
    {0},
};

const ap_native_module ap_code_module = {.natives = natives};
