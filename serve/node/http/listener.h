/* A socket that listens. */
#ifndef MOVEGAS_SERVE_NODE_HTTP_LISTENER_H
#define MOVEGAS_SERVE_NODE_HTTP_LISTENER_H

#include "base/error.h"

enum {
    ORIGIN_SIZE = 80
};

/* Returns the socket, or -1. With port 0 it takes a free one. `origin` gets the place at which a
 * client on this machine finds it, such as "http://127.0.0.1:8080". */
int listener_open(const char *address, uint16_t port, char origin[ORIGIN_SIZE], mg_error *error);

#endif
