/* Profiling again from the editor: the package's tests, or one of its scenarios. */
#ifndef MOVEGAS_SERVE_LSP_COMMANDS_H
#define MOVEGAS_SERVE_LSP_COMMANDS_H

#include "serve/lsp/document.h"

#include <sys/types.h>

#define PROFILE_TESTS_COMMAND "movegas.profileTests"
#define PROFILE_SCENARIO_COMMAND "movegas.profileScenario"

/* The one command that may be running. Start from `{0}`. */
typedef struct running_command {
    pid_t process; /* 0 if none is */
    int output;    /* where its standard error arrives */
    buffer last_words;
} running_command;

/* The commands that apply to a document, as code actions. */
json_t *code_actions(const document *self, const mg_lsp_options *options);

/* Starts `words`, with `last` appended unless it is NULL, in the package's folder. */
bool command_start(running_command *run, const char *const *words, const char *last,
                   const char *root, mg_error *error);
/* Call it when `output` can be read. When the command has ended, it tells the user how. */
void command_continue(running_command *run, transport *link);
/* Ends a command that is still running. */
void command_stop(running_command *run);

#endif
