/* The command that runs beside a node, and the signals that end both.
 *
 * The command gets a process group of its own, which a small guardian process leads. When we end,
 * in whatever way, the guardian kills the group, so nothing that the command started outlives us.
 */
#ifndef MOVEGAS_CLI_NODE_CHILD_H
#define MOVEGAS_CLI_NODE_CHILD_H

#include "base/error.h"

#include <sys/types.h>

/* Start from `{0}`. */
typedef struct child {
    pid_t guardian; /* also the id of the group */
    int lifeline;   /* the guardian acts when this pipe closes */
    pid_t command;
    bool has_terminal;
    bool was_interrupted;
} child;

/* Holds back the signals that the functions below wait for. Call it before any thread starts. */
void signals_hold(void);
/* Waits for Ctrl-C, SIGTERM or SIGHUP. */
void signals_wait(void);
/* Lets those end the program again. */
void signals_release(void);

/* Starts the guardian. Call it before any file or port is open, so that it holds none. */
bool child_prepare(child *self, mg_error *error);
/* Starts the command, with our standard error as its standard output too. `words` ends in NULL. */
bool child_start(child *self, const char *const *words, mg_error *error);
/* Passes signals on until it ends, and returns its status as a shell gives it. */
int child_wait(child *self);
/* Kills what is left of the group. Harmless on one that never started. */
void child_end(child *self);

#endif
