/* Move packages: what a compiler leaves in a build folder, or what the chain keeps of one, and the
 * transactions that publish it. movegas compiles nothing.
 *
 * All that a package hands out is valid until it is freed or its addresses are changed. */
#ifndef MOVEGAS_PACKAGE_H
#define MOVEGAS_PACKAGE_H

#include <movegas/transaction.h>

typedef struct mg_package mg_package;

/* A module or a script. What the package lacks is empty. */
typedef struct mg_package_unit {
    mg_address address; /* zero for a script */
    const char *name;
    const char *package; /* the name of the package that defines it */
    mg_bytes bytecode;   /* empty in a package from the chain, which stores it elsewhere */
    mg_bytes source;     /* the whole file that defines it */
    mg_bytes source_map;
    const char *source_path; /* the author's file where it is found, else the build's copy; or "" */
} mg_package_unit;

typedef struct mg_named_address {
    const char *name;
    mg_address address;
} mg_named_address;

typedef struct mg_package_info {
    const char *name;
    const char *build_folder;       /* ".../build/NAME"; "" for a package from the chain */
    const mg_package_unit *modules; /* each after those it imports */
    size_t module_count;
    const mg_package_unit *scripts;
    size_t script_count;
    const mg_named_address *addresses; /* as it was compiled */
    size_t address_count;
    bool is_test_build;
    const char *stale_source; /* a source file that has changed since the build, or NULL */
} mg_package_info;

/* Opens a package's folder (the one with Move.toml), its `build` folder, or `build/NAME`. The error
 * is MG_ERROR_NOT_FOUND, and says what to run, if it has not been compiled. */
MG_API mg_package *mg_package_open(const char *folder, mg_error *error);
/* NULL is ignored. */
MG_API void mg_package_free(mg_package *package);

MG_API const mg_package_info *mg_package_describe(const mg_package *package);

/* The modules of the packages that it depends on, each after those it imports, as far as the build
 * folder holds them. They are read on the first call. */
MG_API bool mg_package_dependencies(mg_package *package, const mg_package_unit **modules,
                                    size_t *count, mg_error *error);

/* One of its modules or of its dependencies', reading no more than that. Sets `*unit` to NULL if
 * there is none; with `address` NULL the name alone decides. */
MG_API bool mg_package_find_module(mg_package *package, const mg_address *address, const char *name,
                                   const mg_package_unit **unit, mg_error *error);

/* Gives a named address another value without compiling again, by replacing the old value in the
 * bytecode's addresses and address constants. Sizes and instructions stay as they are. It is
 * refused if another name has the same old value and that value is one of the framework's. */
MG_API bool mg_package_set_address(mg_package *package, const char *name, const mg_address *address,
                                   mg_error *error);
/* The same for the address that its modules have, whatever its name. */
MG_API bool mg_package_move_to(mg_package *package, const mg_address *address, mg_error *error);

/* --- Publishing --- */

/* What goes on chain beside the bytecode, and is paid for. */
typedef enum mg_artifacts {
    MG_ARTIFACTS_DEFAULT, /* the build's package-metadata.bcs if there is one, else sparse */
    MG_ARTIFACTS_NONE,
    MG_ARTIFACTS_SPARSE, /* sources */
    MG_ARTIFACTS_ALL,    /* sources and source maps */
} mg_artifacts;

typedef enum mg_publish_target {
    MG_PUBLISH_TO_ACCOUNT,     /* a first publication or an upgrade; the sender is set */
    MG_PUBLISH_TO_NEW_OBJECT,  /* first move the package to mg_code_object_address */
    MG_PUBLISH_OBJECT_UPGRADE, /* the object is the modules' address; the sender must own it */
} mg_publish_target;

typedef struct mg_publish_options {
    mg_artifacts artifacts;
    mg_publish_target target;
} mg_publish_options;

/* The transaction that publishes the package. `options` may be NULL. Metadata that had to be
 * rebuilt, a stale build and changed addresses are named in its assumptions. */
MG_API mg_transaction *mg_package_publish(mg_package *package, const mg_publish_options *options,
                                          mg_error *error);

/* The object that `publisher` creates by publishing in the transaction with this sequence number.
 */
MG_API bool mg_code_object_address(const mg_address *publisher, uint64_t sequence_number,
                                   mg_address *object, mg_error *error);

/* --- Packages on chain --- */

/* From the BCS of the 0x1::code::PackageRegistry at `address`, the package that has the module
 * `module`, with its sources and maps unpacked. MG_ERROR_NOT_FOUND if none has. */
MG_API mg_package *mg_package_from_registry(mg_bytes registry, const mg_address *address,
                                            const char *module, mg_error *error);

#endif
