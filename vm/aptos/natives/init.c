/* 0x1::init, through which a module initialises itself on first use. It is newer than any open
 * source, and follows Aptos's public description. */
#include "base/digest.h"
#include "vm/aptos/natives/support.h"

enum {
    INVALID_CALLER = AP_INVALID_ARGUMENT(1)
};

/* Names the module that called into 0x1::init: its address, and half of the hash of its name. */
static void get_caller_address_and_module_id(mv_call *call) {
    ap_charge_inferred(call, AP_INFERRED_INIT,
                       AP_PRICE(call, INIT_GET_CALLER_ADDRESS_AND_MODULE_ID_BASE));
    const mv_function *caller = mv_caller(call->vm, 1);
    if (!caller || caller->module->is_script)
        mv_abort(call->vm, INVALID_CALLER);
    mg_bytes name = text_bytes(caller->binary->name);
    ap_charge_inferred(call, AP_INFERRED_INIT,
                       gas_linear(AP_PRICE(call, HASH_SHA3_256_BASE),
                                  AP_PRICE(call, HASH_SHA3_256_PER_BYTE), name.size));
    uint8_t digest[DIGEST_SIZE];
    digest_sha3_256(name, digest);
    ap_return_address(call, &caller->binary->address);
    memcpy(mv_result(call, 1), digest, sizeof(mv_u128));
}

static const ap_native natives[] = {
    {"get_caller_address_and_module_id", "-> address, {u128}", get_caller_address_and_module_id},
    {0},
};

const ap_native_module ap_init_module = {.natives = natives};
