/* Functions that Move code names at run time. */
#ifndef MOVEGAS_APTOS_NATIVES_FUNCTION_INFO_H
#define MOVEGAS_APTOS_NATIVES_FUNCTION_INFO_H

#include "vm/aptos/natives/support.h"

#define AP_FUNCTION_INFO "&{address, " AP_STRING ", " AP_STRING "}"

enum {
    AP_MAX_NAME_SIZE = 255
};

typedef struct ap_function_name {
    mv_binary *binary;
    char name[AP_MAX_NAME_SIZE + 1];
} ap_function_name;

/* False unless both names are identifiers. Reads no module. */
bool ap_name_function(mv_vm *vm, const mg_address *address, mg_bytes module, mg_bytes name,
                      ap_function_name *function);
/* NULL if the module or the function is missing. Charges nothing. */
const mv_function_def *ap_find_function(mv_vm *vm, const ap_function_name *function);
/* Pays for a module that a native brings in, under either kind of loading. */
void ap_pay_for_module(mv_call *call, mv_binary *binary);

/* Hands the call over to the function that the last argument names, whose module must have been
 * paid for. A module at a reserved address never is, but passes with `reserved_is_paid`. */
void ap_dispatch(mv_call *call, uint64_t cost, bool reserved_is_paid);

#endif
