#include "serve/node/http/guard.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

enum {
    HOST_SIZE = 256,
    LOOPBACK_NETWORK = 127,
};

bool is_loopback(const char *host) {
    static const char suffix[] = ".localhost";
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1)
        return ntohl(four.s_addr) >> 24 == LOOPBACK_NETWORK;
    if (inet_pton(AF_INET6, host, &six) == 1)
        return memcmp(&six, &in6addr_loopback, sizeof six) == 0;
    size_t size = strlen(host);
    return strcasecmp(host, suffix + 1) == 0 ||
           (size > strlen(suffix) && strcasecmp(host + size - strlen(suffix), suffix) == 0);
}

static bool is_ip_address(const char *host) {
    struct in6_addr room;
    return inet_pton(AF_INET, host, &room) == 1 || inet_pton(AF_INET6, host, &room) == 1;
}

/* Takes the host out of "HOST", "HOST:PORT" or "[HOST]:PORT". False for any other text. */
static bool host_of(const char *authority, char host[HOST_SIZE]) {
    static const char name_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";
    bool has_brackets = *authority == '[';
    const char *start = authority + has_brackets;
    size_t size = strspn(start, has_brackets ? "0123456789abcdefABCDEF:." : name_characters);
    const char *rest = start + size;
    if (size == 0 || size >= HOST_SIZE || (has_brackets && *rest++ != ']'))
        return false;
    if (*rest == ':')
        rest += 1 + strspn(rest + 1, "0123456789");
    memcpy(host, start, size);
    host[size] = '\0';
    return *rest == '\0';
}

static bool is_known(const guard *self, const char *host) {
    for (const char *const *name = self->hosts; name && *name; name++)
        if (strcasecmp(host, *name) == 0)
            return true;
    return is_loopback(host);
}

bool guard_allows_host(const guard *self, const char *host_header) {
    char host[HOST_SIZE];
    return host_of(host_header, host) &&
           (is_known(self, host) || (self->is_exposed && is_ip_address(host)));
}

bool guard_allows_origin(const guard *self, const char *origin_header) {
    static const char *const schemes[] = {"http://", "https://"};
    char host[HOST_SIZE];
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++)
        if (strncmp(origin_header, schemes[i], strlen(schemes[i])) == 0)
            return host_of(origin_header + strlen(schemes[i]), host) && is_known(self, host);
    return false;
}
