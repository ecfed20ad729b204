/* Package folders that tests make without a compiler: sources, and a build of assembled modules. */
#ifndef MOVEGAS_TESTS_MADE_PACKAGES_H
#define MOVEGAS_TESTS_MADE_PACKAGES_H

#include "tests/support/support.h"

typedef struct made_module {
    const char *name;
    const char *assembly;
    const char *source; /* NULL for an empty module at the address `own` */
} made_module;

typedef struct made_package {
    const char *name;
    const char *addresses;      /* as BuildInfo.yaml has them: "own: a11ce, lib: cafe" */
    const char *manifest;       /* what follows the [package] table; or NULL */
    const char *dependencies;   /* as BuildInfo.yaml has them: "Lib, Other"; or NULL */
    const made_module *modules; /* ends with one that has no name */
} made_package;

#define MADE(module, text)                                                                         \
    { .name = (module), .assembly = (text) }
#define MADE_MODULES(...) ((const made_module[]){__VA_ARGS__, {0}})

/* Writes the package and its build into PARENT/NAME, which it returns. */
const char *make_package(const char *parent, const made_package *package);
/* Copies the modules and sources of PARENT/DEPENDENCY into the build of PARENT/PACKAGE. */
void build_with_dependency(const char *parent, const char *package, const char *dependency);
/* Copies a folder with all that it holds into a new one, which it returns. */
const char *copy_of_folder(const char *folder);

#endif
