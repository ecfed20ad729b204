/* Source lines for a gas log, from build folders and from the packages on chain.
 *
 *     mg_sources *sources = mg_sources_new(&error);
 *     mg_sources_add_folder(sources, "my_package", &error);
 *     mg_sources_apply(sources, log, &error);
 *
 * A source map is used for each function whose bytecode is the code that ran, if it fits the source
 * text. For the others the log's module says why not, in `no_source`, and listings show
 * disassembly, with the function's text where there is one: see mg_gaslog_unmapped_source. */
#ifndef MOVEGAS_SOURCES_H
#define MOVEGAS_SOURCES_H

#include <movegas/chain.h>
#include <movegas/gaslog.h>
#include <movegas/package.h>

typedef struct mg_sources mg_sources;

MG_API mg_sources *mg_sources_new(mg_error *error);
/* NULL is ignored. */
MG_API void mg_sources_free(mg_sources *sources);

/* Packages, with their dependencies, are searched in the order added, and before the chain. Code
 * that was published at another address than it was compiled for still matches. */

/* A folder as mg_package_open takes it. */
MG_API bool mg_sources_add_folder(mg_sources *sources, const char *folder, mg_error *error);
/* All the built packages at or below a folder, as mg_package_open_all finds them. `count` may be
 * NULL. */
MG_API bool mg_sources_add_tree(mg_sources *sources, const char *folder, size_t *count,
                                mg_error *error);
/* The package is borrowed until the sources are freed. */
MG_API bool mg_sources_add_package(mg_sources *sources, mg_package *package, mg_error *error);

/* Also looks in the 0x1::code::PackageRegistry of each module's account, on a chain that is
 * borrowed likewise. The framework's own registries are megabytes of text, as a rule without source
 * maps, so they are read only if `with_framework` is set. */
MG_API void mg_sources_use_chain(mg_sources *sources, mg_chain *chain, bool with_framework);

/* The same without a chain. `read` gives the BCS of an account's registry, which must last until it
 * is called again, or fails with MG_ERROR_NOT_FOUND if the account has none. */
typedef bool mg_registry_reader(void *user, const mg_address *account, mg_bytes *registry,
                                mg_error *error);
MG_API void mg_sources_use_registries(mg_sources *sources, mg_registry_reader *read, void *user,
                                      bool with_framework);

/* Copies into the log the text and lines of each function that has none yet, and the packages'
 * named addresses as labels, where an address has none. Finding no source is not a failure. */
MG_API bool mg_sources_apply(mg_sources *sources, mg_gaslog *log, mg_error *error);

typedef enum mg_source_verdict {
    MG_SOURCE_FOUND, /* every function that ran has its lines */
    MG_SOURCE_NOT_FOUND,
    MG_SOURCE_BUILD_DIFFERS, /* a build has the module, but some function of it does not fit */
} mg_source_verdict;

/* For the module with this index in the log that was given to mg_sources_apply last. */
MG_API mg_source_verdict mg_sources_verdict(const mg_sources *sources, size_t module);

#endif
