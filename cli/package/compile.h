/* Getting at compiled code: the Aptos CLI compiles where it is installed, and otherwise what it
 * left in the build folder is used. */
#ifndef MOVEGAS_CLI_PACKAGE_COMPILE_H
#define MOVEGAS_CLI_PACKAGE_COMPILE_H

#include "cli/cli.h"

#include <movegas/package.h>

extern const option_group compiler_options; /* --named-addresses, --dev, --optimize... */

/* The path of the program `aptos`, or NULL if it is not on PATH or --no-compile is given. */
const char *find_compiler(invocation *cli);

/* Runs `aptos move WORDS... FLAGS...`, with no shell and with its output on standard error. The
 * flags are those of `compiler_options`; `extra`, unless NULL, adds to --named-addresses. */
bool run_compiler(invocation *cli, const char *const *words, const mg_named_address *extra);

/* That of --package-dir; else the package that holds the current folder; else the current folder.
 */
const char *package_folder(invocation *cli);
#define PACKAGE_DIR_OPTION                                                                         \
    { "--package-dir", "DIR", "The package; by default the one that holds the current folder" }

/* Opens what was built in `folder`, gives it the addresses of --named-addresses, and warns if the
 * build is stale. */
mg_package *open_built_package(invocation *cli, const char *folder);

/* The same, having compiled the package if that can be done. It refuses a test build. `extra`,
 * unless NULL, adds to --named-addresses. */
mg_package *compile_package(invocation *cli, const char *folder, const mg_named_address *extra);
/* The same with any number of addresses. Names that the package lacks are passed over. */
mg_package *compile_package_with(invocation *cli, const char *folder,
                                 const mg_named_address *addresses, size_t count);

/* An mg_package_compiler (publish.h), whose `user` is the invocation. */
bool compile_for_publication(void *cli, const char *folder, const mg_named_address *addresses,
                             size_t count, mg_error *error);

/* Warns if the build is stale, and remembers it. */
bool note_stale_build(invocation *cli, const mg_package *package);
/* Why the first stale build that this command opened is so; or NULL. */
const char *stale_build(invocation *cli);

/* Names, in the transaction's assumptions, the compiler flags that no compiler was there to heed.
 */
bool note_unheeded_flags(invocation *cli, mg_transaction *transaction);

#endif
