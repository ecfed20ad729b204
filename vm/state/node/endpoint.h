/* Where a fullnode is, and the key that it wants. */
#ifndef MOVEGAS_VM_STATE_NODE_ENDPOINT_H
#define MOVEGAS_VM_STATE_NODE_ENDPOINT_H

#include "base/error.h"

enum {
    ENDPOINT_MAX_URL = 2048,
    ENDPOINT_MAX_KEY = 4096
};

typedef struct endpoint {
    char url[ENDPOINT_MAX_URL + sizeof "https://" + sizeof "/v1"]; /* routes are added to it */
    char origin[300]; /* scheme, host and port: all that a message may quote, as paths hold keys */
    char api_key[ENDPOINT_MAX_KEY + 1]; /* or "" */
    bool is_loopback;
    bool may_lack_v1; /* the URL has a path, which does not end in "/v1" */
    uint8_t chain_id; /* of a network that has a fixed one; else 0 */
} endpoint;

/* `url` may be a network's name, and `api_key` NULL. */
bool endpoint_parse(const char *url, const char *api_key, endpoint *out, mg_error *error);
/* Adds "/v1" to a URL that may lack it. */
void endpoint_add_v1(endpoint *where);
/* Whether `text` holds the API key, or the part of the URL's path that may be a key. */
bool endpoint_is_quoted_in(const endpoint *where, const char *text);

#endif
