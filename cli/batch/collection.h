/* For a command that runs its own transactions, and ends with a batch's files and the gate. It
 * takes --output-dir, and the groups gate_options and naming_options. */
#ifndef MOVEGAS_CLI_BATCH_COLLECTION_H
#define MOVEGAS_CLI_BATCH_COLLECTION_H

#include "cli/batch/gate.h"

#include <movegas/batch_collector.h>
#include <movegas/state.h>

/* Start from `{0}`. It must not move while it is open. */
typedef struct collection {
    invocation *cli;
    mg_collector *collector; /* give it each transaction's log */
    mg_baseline *baseline;   /* NULL without --baseline */
    /* Where packages that were published with their sources are looked up, at each result. The
     * command sets it, and may leave it NULL. */
    mg_state *state;
    /* Adds sources or names of the command's own to each log of a result. It may be NULL. */
    bool (*annotate)(void *user, mg_gaslog *log, mg_error *error);
    void *user;
} collection;

/* Checks the options and claims the output folder, before the work is done. */
bool collection_open(invocation *cli, collection *all);
/* Harmless on one that failed to open. */
void collection_close(collection *all);

/* Writes the batch's files, prints their summary, and applies the gate with `gate`, whose `now` it
 * fills in. Returns the members of a batch's result; or NULL, with the error. */
json_t *collection_finish(collection *all, gate_input gate);

#endif
