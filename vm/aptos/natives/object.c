/* 0x1::object */
#include "base/hex.h"
#include "vm/aptos/natives/support.h"

#include <movegas/slots.h>

typedef struct lookup {
    mv_call *call;
    const mv_cell *cell;
    bool loaded;
    uint64_t size;
} lookup;

static void look_up(mv_vm *vm, void *user) {
    (void)vm;
    lookup *job = user;
    job->cell = ap_touch_resource(job->call, ap_arg_address(job->call, 0),
                                  mv_type_arg(job->call, 0), &job->loaded, &job->size);
}

static void exists_at(mv_call *call) {
    AP_CHARGE(call, OBJECT_EXISTS_AT_BASE);
    lookup job = {.call = call};
    if (!mv_attempt(call->vm, look_up, &job)) {
        /* The chain hides every cause behind one status, even running out of gas for a module. */
        mv_fail_with(call->vm, MG_STATUS_VM_EXTENSION_ERROR, "reading a resource ended in %s",
                     mv_status_text(&call->vm->failure));
    }
    if (job.loaded) {
        AP_CHARGE_LINEAR(call, OBJECT_EXISTS_AT_PER_ITEM_LOADED, OBJECT_EXISTS_AT_PER_BYTE_LOADED,
                         job.size);
        ap_charge_loaded_value(call, job.cell);
    }
    mv_return_u64(call, 0, job.cell->exists);
}

mg_address ap_derived_address(ap_context *context, const mg_address *source,
                              const mg_address *parent) {
    unsigned hash = table_hash(source, sizeof *source) ^ parent->bytes[MG_ADDRESS_SIZE - 1];
    ap_derivation *kept = &context->derivations[hash % AP_KEPT_DERIVATIONS];
    if (!kept->is_known || !address_equal(&kept->source, source) ||
        !address_equal(&kept->parent, parent))
        *kept = (ap_derivation){true, *source, *parent, mg_derived_object_address(source, parent)};
    return kept->derived;
}

static void create_user_derived_address(mv_call *call) {
    AP_CHARGE(call, OBJECT_USER_DERIVED_ADDRESS_BASE);
    *(mg_address *)mv_result(call, 0) =
        ap_derived_address(ap_context_of(call), ap_arg_address(call, 0), ap_arg_address(call, 1));
}

static const ap_native natives[] = {
    {"exists_at", "<1> address -> bool", exists_at},
    {"create_user_derived_object_address_impl", "address, address -> address",
     create_user_derived_address},
    {0},
};

const ap_native_module ap_object_module = {.natives = natives};
