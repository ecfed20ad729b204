/* Giving a gas log its source lines, and names for its addresses. */
#ifndef MOVEGAS_CLI_TRANSACT_ANNOTATE_H
#define MOVEGAS_CLI_TRANSACT_ANNOTATE_H

#include "cli/cli.h"

#include <movegas/gaslog.h>
#include <movegas/state.h>

/* Fails if a package that --package-dir names cannot be opened. */
bool check_source_folders(invocation *cli);

/* Sources come from the packages that the options name, then from the one around the script or the
 * current folder, then from the packages in `state`, unless that is NULL. */
bool add_sources(invocation *cli, mg_gaslog *log, mg_state *state);
/* The same, but without --package-dir it takes every built package at or below the current folder.
 */
bool add_sources_below(invocation *cli, mg_gaslog *log, mg_state *state);

/* Names come from --label, and for addresses that have none yet, from the Aptos profiles. */
bool add_labels(invocation *cli, mg_gaslog *log);

#endif
