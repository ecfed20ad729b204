/* An editor's side of the language server's protocol. Every helper fails the test instead of
 * returning an error, and what it returns lasts until the editor is closed. */
#ifndef MOVEGAS_TESTS_SUPPORT_EDITOR_H
#define MOVEGAS_TESTS_SUPPORT_EDITOR_H

#include "tests/support/program.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct test_editor {
    pid_t server;
    FILE *to_server;
    FILE *from_server;
    json_t *received; /* every message so far */
    int last_id;
} test_editor;

/* Starts `movegas lsp`, and initialises it. */
test_editor editor_start(void);
/* Shuts the server down, which must then exit with 0. */
void editor_close(test_editor *editor);

/* Sends the body as it is, after a right header. */
void editor_send(test_editor *editor, const char *body);
/* These take over `params`. A request returns the whole reply. */
void editor_notify(test_editor *editor, const char *method, json_t *params);
json_t *editor_request(test_editor *editor, const char *method, json_t *params);
/* Waits for the next message with this method; or, for NULL, for the next reply. */
json_t *editor_wait(test_editor *editor, const char *method);

void editor_open(test_editor *editor, const char *uri, const char *text);
/* The result of a request about a whole document, such as "textDocument/inlayHint". */
json_t *editor_ask(test_editor *editor, const char *method, const char *uri);

/* A copy of an example package, in a folder whose name must be escaped in a URI. */
const char *editor_package(const char *example);
/* The URI of a file of that copy. */
const char *editor_uri(const char *package, const char *path);
/* Publishes the leaderboard in `package` and profiles a game of so many rounds there. */
void editor_profile_game(const char *package, const char *rounds);

#endif
