/* An HTTP server on one port. Each connection has a thread, so a slow one holds up no other. The
 * server itself answers what its guard refuses, what is too large or too slow, and CORS. */
#ifndef MOVEGAS_SERVE_NODE_HTTP_SERVER_H
#define MOVEGAS_SERVE_NODE_HTTP_SERVER_H

#include "serve/node/http/message.h"

typedef struct http_server http_server;

typedef struct server_options {
    const char *address;
    uint16_t port;
    const char *const *hosts;
    uint32_t request_timeout_ms;
    const char *base_path; /* what its URL ends in */
    /* Called on many threads at once. `tag` tells the servers of one `user` apart. */
    void (*answer)(void *user, unsigned tag, const http_request *request, http_reply *reply);
    void *user;
    unsigned tag;
} server_options;

/* Takes the port. Clients can connect from now on, and get their answers after server_start. */
http_server *server_open(const server_options *options, mg_error *error);
bool server_start(http_server *self, mg_error *error);
const char *server_url(const http_server *self);
/* Closes the port and the connections, and waits for their threads. NULL is ignored by both. */
void server_stop(http_server *self);
void server_close(http_server *self);

#endif
