/* The file URIs by which the protocol names files. */
#ifndef MOVEGAS_SERVE_LSP_URI_H
#define MOVEGAS_SERVE_LSP_URI_H

#include "base/buffer.h"

/* Appends the absolute path. False if `uri` names no file on this machine. */
bool uri_to_path(const char *uri, buffer *path);
/* Appends the URI of an absolute path. It holds nothing that Markdown would read. */
void uri_write(buffer *out, const char *path);

#endif
