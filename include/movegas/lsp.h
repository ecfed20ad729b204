/* A language server that shows the newest gas logs beside Move source: inlay hints, code lenses,
 * hovers and diagnostics. It runs beside a Move language server, and reads no Move itself beyond
 * finding functions. */
#ifndef MOVEGAS_LSP_H
#define MOVEGAS_LSP_H

#include <movegas/base.h>

enum {
    MG_LSP_MAX_MESSAGE = 16 << 20, /* bytes */
    MG_LSP_MAX_DOCUMENTS = 1024,   /* open at once */
    MG_LSP_MAX_LOGS = 32,          /* the newest so many are read */
};

typedef struct mg_lsp_options {
    size_t size;
    /* Where logs are written; by default "gas-profiling". A relative path, here and in `baseline`,
     * is looked for in a file's package and in each folder above it. */
    const char *folder;
    const char *baseline; /* to compare with; by default "gas.baseline", if there is one */
    /* What to run in a package's folder to profile its tests, and to profile a scenario, whose path
     * is appended. Each ends with NULL. Without one, that command is not offered. */
    const char *const *test_command;
    const char *const *scenario_command;
} mg_lsp_options;

#define MG_LSP_OPTIONS_INIT                                                                        \
    { .size = sizeof(mg_lsp_options) }

/* Serves one client over two file descriptors, until it sends `exit` or hangs up. A bad message is
 * answered with an error, and the server goes on. It fails if the client did not ask for `shutdown`
 * first, or if a descriptor fails. The caller should ignore SIGPIPE. `options` may be NULL. */
MG_API bool mg_lsp_serve(int input, int output, const mg_lsp_options *options, mg_error *error);

#endif
