/* The order in which a package's modules are published, and so run their init_module. */
#ifndef MOVEGAS_PACKAGE_MODULE_ORDER_H
#define MOVEGAS_PACKAGE_MODULE_ORDER_H

#include "package/package.h"
#include "vm/move/format/module.h"

/* A module or script of the build, with its bytecode decoded. */
typedef struct read_unit {
    mg_package_unit unit;
    mv_module *module;
} read_unit;

/* Gives `ordered` the units, each after those that it imports. With `as_compiled` that is the
 * compiler's own order, for which their sources are read. It sorts `units`. */
bool order_modules(mg_package *package, read_unit *units, size_t count, bool as_compiled,
                   unit_list *ordered, mg_error *error);
/* Puts the package's modules in the order of its saved metadata, if it has any. */
bool order_as_saved(mg_package *package, mg_error *error);

#endif
