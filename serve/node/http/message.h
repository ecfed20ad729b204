/* A request and its reply, apart from how they travel. */
#ifndef MOVEGAS_SERVE_NODE_HTTP_MESSAGE_H
#define MOVEGAS_SERVE_NODE_HTTP_MESSAGE_H

#include "base/buffer.h"

#include <jansson.h>

enum {
    MAX_BODY_SIZE = 8 << 20, /* as on a fullnode */
    MAX_PARAMETERS = 16,     /* of a query; later ones are ignored */
};

#define JSON_TYPE "application/json; charset=utf-8"
/* The code of an error that is about HTTP, and not about the chain. */
#define WEB_FRAMEWORK_ERROR "web_framework_error"

typedef struct http_parameter {
    const char *name;
    const char *value;
} http_parameter;

/* A header that was not sent is "". */
typedef struct http_request {
    const char *method;
    const char *path; /* without the query, and with its escapes decoded */
    const char *content_type;
    const char *accept;
    http_parameter query[MAX_PARAMETERS];
    size_t query_count;
    mg_bytes body;
} http_request;

/* Start from `{0}`. */
typedef struct http_reply {
    unsigned status;
    const char *content_type;
    buffer headers; /* names and values in turn, each with its terminator */
    buffer body;
} http_reply;

/* NULL if the query lacks it. */
const char *request_parameter(const http_request *request, const char *name);

void reply_header(http_reply *reply, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
/* An error as Aptos's API gives it. `vm_code` is left out if it is 0. NULL if memory ran out. */
json_t *api_error(const char *code, uint64_t vm_code, const char *message);
/* Puts such an error in the place of the body. */
void reply_error(http_reply *reply, unsigned status, const char *code, uint64_t vm_code,
                 const char *message);
void reply_free(http_reply *reply);

#endif
