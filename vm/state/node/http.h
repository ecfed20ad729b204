/* Requests to one fullnode, side by side over connections that are kept open. Redirects are never
 * followed, so the API key goes to that node alone. */
#ifndef MOVEGAS_VM_STATE_NODE_HTTP_H
#define MOVEGAS_VM_STATE_NODE_HTTP_H

#include "base/buffer.h"

enum {
    HTTP_MAX_PARALLEL = 32,
    HTTP_MAX_REPLY_SIZE = 64 << 20,
};

typedef enum http_failure {
    HTTP_ANSWERED,
    HTTP_UNREACHABLE, /* no connection was made */
    HTTP_UNTRUSTED,   /* the server's certificate could not be verified */
    HTTP_TIMED_OUT,
    HTTP_CUT,
    HTTP_TOO_LARGE,
} http_failure;

/* A number from one of the node's X-Aptos headers. */
typedef struct http_number {
    bool present;
    uint64_t value;
} http_number;

typedef struct http_reply {
    http_failure failure;
    const char *cause; /* of a failure, in libcurl's words */
    long status;
    buffer body;
    size_t *room; /* while it arrives: what is left for it and the others */
    uint64_t retry_after_seconds;
    http_number chain_id, ledger_version, oldest_version;
    buffer cursor; /* X-Aptos-Cursor, which names the next page of a listing */
} http_reply;

typedef struct http_exchange {
    char path[160];     /* follows the base URL */
    const char *json;   /* the body of a POST; NULL for a GET */
    const char *cursor; /* if not NULL, is added to the query as its `start` */
    bool wants_json;    /* else the reply is asked for in BCS */
    http_reply reply;
} http_exchange;

static inline void http_reply_free(http_reply *reply) {
    buffer_free(&reply->body);
    buffer_free(&reply->cursor);
}

typedef struct http_client http_client;

/* The strings are borrowed until it is closed; `api_key` may be NULL. */
http_client *http_open(const char *base_url, bool is_loopback, const char *api_key,
                       uint32_t timeout_ms, mg_error *error);
void http_close(http_client *client);

/* Makes each of at most HTTP_MAX_PARALLEL exchanges once, and replaces its reply. Together the
 * bodies may take `room` bytes. False only for a fault on our side. */
bool http_perform(http_client *client, http_exchange *const *exchanges, size_t count, size_t room,
                  mg_error *error);

#endif
