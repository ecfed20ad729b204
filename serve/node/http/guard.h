/* Who may talk to a node. A page from elsewhere could otherwise drive it through the user's
 * browser: directly, or under a name of its own that it points at this machine. */
#ifndef MOVEGAS_SERVE_NODE_HTTP_GUARD_H
#define MOVEGAS_SERVE_NODE_HTTP_GUARD_H

#include <stdbool.h>

typedef struct guard {
    bool is_exposed;          /* the node listens on more than loopback */
    const char *const *hosts; /* further names; ends in NULL, or is NULL */
} guard;

/* Whether `host`, without a port or brackets, is "localhost", a name under it, or a loopback
 * address. */
bool is_loopback(const char *host);

/* Takes a loopback host, one of the guard's names or, on an exposed node, any IP address. */
bool guard_allows_host(const guard *self, const char *host_header);
/* Takes a page that came from a loopback host or from one of the guard's names. */
bool guard_allows_origin(const guard *self, const char *origin_header);

#endif
