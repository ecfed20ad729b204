/* Every native that movegas knows, by module and name. */
#ifndef MOVEGAS_APTOS_NATIVES_REGISTRY_H
#define MOVEGAS_APTOS_NATIVES_REGISTRY_H

#include "vm/aptos/context.h"

typedef struct ap_native {
    const char *name;
    const char *signature; /* the types that `run` expects: see signature.h */
    mv_native *run;
} ap_native;

/* Each list ends with a cleared entry. */
typedef struct ap_native_module {
    const ap_native *natives;
    const ap_native *test_natives; /* run only while the context is `testing`; or NULL */
    bool finishes_unpaid;          /* its natives use mv_charge_unchecked */
    const char *refusal;           /* why movegas runs no other native of it; or NULL */
} ap_native_module;

#define AP_NATIVE_MODULE(address, name, list) extern const ap_native_module ap_##list##_module;
#include "vm/aptos/natives/modules.def"
#undef AP_NATIVE_MODULE

/* What a bound function has as its `native_data`. */
typedef struct ap_binding {
    const ap_native *native; /* NULL if the module's refusal covers it */
    const ap_native_module *module;
    bool is_test_only;
    const char *type_name; /* of the first type argument, worked out on first use */
} ap_binding;

/* False if movegas neither runs the native nor has a stated reason not to. */
bool ap_find_native(const mg_address *address, const char *module, const char *name,
                    ap_binding *binding);

#endif
