/* Source lines for a gas log, from build folders and from the packages on chain.
 *
 *     mg_sources *sources = mg_sources_new(&error);
 *     mg_sources_add_folder(sources, "my_package", &error);
 *     mg_sources_apply(sources, log, &error);
 *
 * A source map is used only if it fits both the bytecode that ran and the source text. Otherwise
 * the log's module says why not, in `no_source`, and listings show disassembly. */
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
/* The package is borrowed until the sources are freed. */
MG_API bool mg_sources_add_package(mg_sources *sources, mg_package *package, mg_error *error);

/* Also looks in the 0x1::code::PackageRegistry of each module's account, on a chain that is
 * borrowed likewise. The framework's own registries are megabytes of text, as a rule without source
 * maps, so they are read only if `with_framework` is set. */
MG_API void mg_sources_use_chain(mg_sources *sources, mg_chain *chain, bool with_framework);

/* Copies into the log the text and lines of each function that has none yet, and the packages'
 * named addresses as labels, where an address has none. Finding no source is not a failure. */
MG_API bool mg_sources_apply(mg_sources *sources, mg_gaslog *log, mg_error *error);

#endif
