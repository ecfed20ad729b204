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

/* Opens what was built in `folder`, and gives it the addresses of --named-addresses and `extra`. It
 * warns of a build that is older than the sources, and names `remedy` as the command to run. */
mg_package *open_built_package(invocation *cli, const char *folder, const mg_named_address *extra,
                               const char *remedy);

/* The same, having compiled the package if that can be done. */
mg_package *compile_package(invocation *cli, const char *folder, const mg_named_address *extra);

/* Names, in the transaction's assumptions, the compiler flags that no compiler was there to heed.
 */
bool note_unheeded_flags(invocation *cli, mg_transaction *transaction);

#endif
