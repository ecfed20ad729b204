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
    const mg_package_unit *modules; /* in the compiler's order: each after those it imports */
    size_t module_count;
    const mg_package_unit *scripts;
    size_t script_count;
    const mg_named_address *addresses; /* its own, and those of its dependencies */
    size_t address_count;
    bool is_test_build;
    /* A build is stale if a source has been added, removed or changed since, or Move.toml has; or
     * the same in a local dependency. Line ends do not count. Otherwise these two are NULL. */
    const char *stale_source; /* the path of such a file, or of the package that lost one */
    const char *stale_reason; /* "shop/sources/cart.move has been added since the build" */
    const char *folder;       /* the one with Move.toml; "" if there is none */
    bool was_moved;           /* an address has been replaced without compiling */
} mg_package_info;

/* Opens a package's folder (the one with Move.toml), its `build` folder, or `build/NAME`. The error
 * is MG_ERROR_NOT_FOUND, and says what to run, if it has not been compiled. */
MG_API mg_package *mg_package_open(const char *folder, mg_error *error);
/* NULL is ignored. */
MG_API void mg_package_free(mg_package *package);

/* Opens each built package at or below a folder, and hands it over to `visit`. It passes over
 * packages that cannot be opened, links, hidden folders and those of other tools, such as
 * node_modules. It looks 8 folders deep, and at 50,000 files at most. */
typedef bool mg_package_visitor(void *user, mg_package *package, mg_error *error);
MG_API bool mg_package_open_all(const char *folder, mg_package_visitor *visit, void *user,
                                mg_error *error);

MG_API const mg_package_info *mg_package_describe(const mg_package *package);

/* The value of a named address of the package or of a dependency. False if there is no such name.
 */
MG_API bool mg_package_address(const mg_package *package, const char *name, mg_address *address);

/* The same for a package that need not have been compiled, from its Move.toml and those of its
 * local dependencies. MG_ERROR_NOT_FOUND if they give the name no value. */
MG_API bool mg_package_manifest_address(const char *folder, const char *name, mg_address *address,
                                        mg_error *error);

/* Where a module or script lies in its package's folder: "sources/pool/Pool.move". It is "" unless
 * that is this package or a local dependency. */
MG_API const char *mg_package_source_path(const mg_package *package, const mg_package_unit *unit);

/* A package that another depends on, directly or not. */
typedef struct mg_package_dependency {
    const struct mg_package_dependency *next;
    const char *name;
    mg_address address; /* of its modules */
    const char *folder; /* of a local dependency other than the framework; otherwise "" */
} mg_package_dependency;

/* Lists those that have modules. Local ones come last, each after those that it depends on. */
MG_API bool mg_package_list_dependencies(mg_package *package, const mg_package_dependency **first,
                                         mg_error *error);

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
/* The same for several names at once, so that two may swap. Names that the package lacks are passed
 * over. It is refused if two names with one old value are given different new ones. */
MG_API bool mg_package_set_addresses(mg_package *package, const mg_named_address *addresses,
                                     size_t count, mg_error *error);
/* The same for the address that its modules have, whatever its name. */
MG_API bool mg_package_move_to(mg_package *package, const mg_address *address, mg_error *error);

/* --- Publishing in one transaction. publish.h also takes dependencies and large packages. --- */

/* What goes on chain beside the bytecode, and is paid for. */
typedef enum mg_artifacts {
    MG_ARTIFACTS_DEFAULT, /* the build's package-metadata.bcs if there is one, else sparse */
    MG_ARTIFACTS_NONE,
    MG_ARTIFACTS_SPARSE, /* sources */
    MG_ARTIFACTS_ALL,    /* sources and source maps */
} mg_artifacts;

/* The BCS of its 0x1::code::PackageMetadata. That is the build's package-metadata.bcs if it has
 * these artifacts. Otherwise it is rebuilt, and may differ from the Aptos CLI's by a few bytes. */
MG_API bool mg_package_metadata(mg_package *package, mg_artifacts artifacts, mg_bytes *metadata,
                                bool *is_rebuilt, mg_error *error);

typedef enum mg_publish_target {
    MG_PUBLISH_TO_ACCOUNT,          /* a first publication or an upgrade; the sender is set */
    MG_PUBLISH_TO_NEW_OBJECT,       /* first move the package to mg_code_object_address */
    MG_PUBLISH_OBJECT_UPGRADE,      /* the object is the modules' address; the sender must own it */
    MG_PUBLISH_TO_RESOURCE_ACCOUNT, /* a new one; for publish.h alone, which takes its seed */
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
/* Whether such a registry has a package of this name. */
MG_API bool mg_package_is_in_registry(mg_bytes registry, const char *name);

#endif
