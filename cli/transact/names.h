/* The names that can stand for an address on the command line. */
#ifndef MOVEGAS_CLI_TRANSACT_NAMES_H
#define MOVEGAS_CLI_TRANSACT_NAMES_H

#include "cli/cli.h"

typedef struct address_name {
    const char *name;   /* NULL for all the names in the manifests of a package that is not built */
    const char *folder; /* of that package */
    mg_address address;
    const struct address_name *next;
} address_name;

/* Lists the names other than those of profiles, the one that wins first: those of --label, of
 * --named-addresses, of the packages that the options name, of the package around the current
 * folder, and of the framework. What is malformed is left for its own option to report.
 * `find_profile` gives the account of a profile, to which a label or named address may be set. */
const address_name *list_address_names(invocation *cli,
                                       bool (*find_profile)(const invocation *cli, const char *name,
                                                            mg_address *account));

bool find_address_name(const address_name *names, const char *name, mg_address *address);

#endif
