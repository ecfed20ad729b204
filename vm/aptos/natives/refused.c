/* Modules whose natives all stop the run. */
#include "vm/aptos/natives/registry.h"

const ap_native_module ap_native_position_module = {
    .refusal = "neither its price nor the store that it writes to is published",
};
