/* 0x1::storage_slot. It is newer than any open source: its charges follow its parameters' names. */
#include "vm/aptos/natives/support.h"

static void borrow_resource(mv_call *call, uint64_t base, uint64_t per_byte) {
    ap_charge_inferred(call, AP_INFERRED_STORAGE_SLOT, base);
    bool loaded;
    uint64_t size;
    mv_cell *cell =
        ap_touch_resource(call, ap_arg_address(call, 0), mv_type_arg(call, 1), &loaded, &size);
    if (loaded) {
        ap_charge_inferred(call, AP_INFERRED_STORAGE_SLOT, gas_times(per_byte, size));
        ap_charge_loaded_value(call, cell);
    }
    if (!cell->exists)
        ap_refuse_native(call, "the slot is empty, and the chain's abort code is not published");
    *(mv_ref *)mv_result(call, 0) = mv_cell_borrow(cell);
}

static void borrow(mv_call *call) {
    borrow_resource(call, AP_PRICE(call, STORAGE_SLOT_BORROW_BASE),
                    AP_PRICE(call, STORAGE_SLOT_BORROW_PER_BYTE_LOADED));
}

static void borrow_mut(mv_call *call) {
    borrow_resource(call, AP_PRICE(call, STORAGE_SLOT_BORROW_MUT_BASE),
                    AP_PRICE(call, STORAGE_SLOT_BORROW_MUT_PER_BYTE_LOADED));
}

static const ap_native natives[] = {
    {"borrow_storage_slot_resource", "<2> &{address} -> &T1", borrow},
    {"borrow_storage_slot_resource_mut", "<2> &mut {address} -> &mut T1", borrow_mut},
    {0},
};

const ap_native_module ap_storage_slot_module = {.natives = natives};
