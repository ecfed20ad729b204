/* Reading the 0x1::code::PackageRegistry of an account. */
#include "run/publish/payload.h"

#include <movegas/sources.h>

static bool read_registry(void *chain, const mg_address *account, mg_bytes *registry,
                          mg_error *error) {
    return mg_chain_resource(chain, account, "0x1::code::PackageRegistry", registry, error);
}

void mg_sources_use_chain(mg_sources *sources, mg_chain *chain, bool with_framework) {
    mg_sources_use_registries(sources, chain ? read_registry : NULL, chain, with_framework);
}

bool look_in_registry(mg_chain *chain, const mg_address *account, const char *package,
                      bool *has_registry, bool *has_package, mg_error *error) {
    mg_bytes registry;
    mg_error problem;
    *has_registry = read_registry(chain, account, &registry, &problem);
    *has_package = *has_registry && mg_package_is_in_registry(registry, package);
    return *has_registry || problem.code == MG_ERROR_NOT_FOUND || error_copy(error, &problem);
}
