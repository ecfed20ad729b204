/* The newest gas logs on the disk, each read when it is first wanted. */
#ifndef MOVEGAS_SERVE_LSP_LOGS_H
#define MOVEGAS_SERVE_LSP_LOGS_H

#include "serve/lsp/transport.h"

#include <movegas/annotations.h>
#include <movegas/lsp.h>

#include <sys/stat.h>

typedef struct log_file {
    char *path;
    struct stat status;
    bool was_read;
    mg_gaslog *log; /* this and the next are NULL if it could not be read */
    mg_annotations *annotations;
    mg_diff *change;
} log_file;

/* The logs that can speak of one package. */
typedef struct package_logs {
    char *root;                      /* the folder with Move.toml */
    log_file files[MG_LSP_MAX_LOGS]; /* newest first */
    size_t count;
    log_file baseline_file; /* its path is NULL if there is none */
    mg_baseline *baseline;
    struct package_logs *next;
} package_logs;

/* Looks at the disk again. True if the logs or the baseline have changed; all that was taken from
 * them before is then invalid. */
bool logs_refresh(package_logs *logs, const mg_lsp_options *options);
/* Reads the file if need be. False if it cannot be read, of which the client is told once. */
bool logs_read(package_logs *logs, log_file *file, transport *link);
/* Appends the URI of the page that was written with the log. False if there is none. */
bool log_page(const log_file *file, buffer *uri);
void logs_free(package_logs *logs);

#endif
