#include "serve/node/http/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef union endpoint {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} endpoint;

/* Returns the size of the endpoint, or 0. */
static socklen_t parse_endpoint(const char *address, uint16_t port, endpoint *place) {
    memset(place, 0, sizeof *place);
    if (inet_pton(AF_INET, address, &place->four.sin_addr) == 1) {
        place->four.sin_family = AF_INET;
        place->four.sin_port = htons(port);
        return sizeof place->four;
    }
    place->six.sin6_family = AF_INET6;
    place->six.sin6_port = htons(port);
    return inet_pton(AF_INET6, address, &place->six.sin6_addr) == 1 ? sizeof place->six : 0;
}

static void format_origin(const char *address, const endpoint *place, char origin[ORIGIN_SIZE]) {
    if (place->any.sa_family == AF_INET) {
        bool is_any = place->four.sin_addr.s_addr == htonl(INADDR_ANY);
        snprintf(origin, ORIGIN_SIZE, "http://%s:%u", is_any ? "127.0.0.1" : address,
                 ntohs(place->four.sin_port));
    } else {
        bool is_any = memcmp(&place->six.sin6_addr, &in6addr_any, sizeof in6addr_any) == 0;
        snprintf(origin, ORIGIN_SIZE, "http://[%s]:%u", is_any ? "::1" : address,
                 ntohs(place->six.sin6_port));
    }
}

int listener_open(const char *address, uint16_t port, char origin[ORIGIN_SIZE], mg_error *error) {
    endpoint place;
    socklen_t size = parse_endpoint(address, port, &place);
    if (size == 0) {
        error_fill(error, MG_ERROR_ARGUMENT, "'%s' is no IPv4 or IPv6 address", address);
        return -1;
    }
    /* SO_REUSEADDR lets a node start while the last one's connections are still timing out. */
    const int on = 1;
    int listener = socket(place.any.sa_family, SOCK_STREAM, 0);
    if (listener >= 0 && fcntl(listener, F_SETFD, FD_CLOEXEC) == 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(listener, &place.any, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, &place.any, &size) == 0) {
        format_origin(address, &place, origin);
        return listener;
    }
    int cause = errno;
    error_fill_system(error, cause, "cannot listen on port %u of %s", port, address);
    if (cause == EADDRINUSE)
        error_fill_cause(error, MG_CAUSE_PORT_TAKEN);
    if (listener >= 0)
        close(listener);
    return -1;
}
