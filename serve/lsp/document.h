/* A file that is open in the editor, and where the logs' functions lie in it now. */
#ifndef MOVEGAS_SERVE_LSP_DOCUMENT_H
#define MOVEGAS_SERVE_LSP_DOCUMENT_H

#include "base/arena.h"
#include "serve/lsp/logs.h"

/* A function of a log, as the newest log that has it shows it. */
typedef struct placed_function {
    log_file *file;
    uint32_t function; /* in that log */
    uint32_t line;     /* of the document, where it is declared */
    bool is_edited;
    struct placed_function *next;
} placed_function;

typedef struct document_line {
    mg_bytes text;
    /* If it was profiled and has not been edited since, its function and its line in that log. */
    const placed_function *function;
    uint32_t logged_line;
} document_line;

/* Lines count from 0, as in the protocol. */
typedef struct document {
    char *uri;
    char *path;            /* from the package's root */
    package_logs *package; /* NULL for a file outside any package */
    buffer text;           /* with "\n" for every line end */

    arena pool; /* holds the rest, which document_place works out */
    document_line *lines;
    size_t line_count;
    placed_function *functions;
    struct document *next;
} document;

/* Finds the file's package, and adds it to `packages` if it is new. NULL if memory runs out. */
document *document_open(const char *uri, package_logs **packages, const mg_lsp_options *options);
void document_close(document *self);
bool document_set_text(document *self, mg_bytes text);
/* The end of a line, as the protocol counts: in UTF-16 code units. */
size_t document_line_end(const document *self, size_t line);

/* Lays the logs over the text. Call it whenever either changes. False if memory runs out. */
bool document_place(document *self, transport *link);

#endif
