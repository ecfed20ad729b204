/* Where a fullnode is, and the key that it wants. */
#ifndef MOVEGAS_VM_STATE_NODE_ENDPOINT_H
#define MOVEGAS_VM_STATE_NODE_ENDPOINT_H

#include "base/error.h"

enum {
    ENDPOINT_MAX_URL = 2048,
    ENDPOINT_MAX_KEY = 4096
};

typedef struct endpoint {
    char url[ENDPOINT_MAX_URL + sizeof "https://" + sizeof "/v1"]; /* ends in "/v1" */
    char origin[300]; /* scheme, host and port: all that a message may quote, as paths hold keys */
    char api_key[ENDPOINT_MAX_KEY + 1]; /* or "" */
    bool is_loopback;
    uint8_t chain_id; /* of a network that has a fixed one; else 0 */
} endpoint;

/* `url` may be a network's name, and `api_key` NULL. */
bool endpoint_parse(const char *url, const char *api_key, endpoint *out, mg_error *error);

#endif
