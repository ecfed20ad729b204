/* The protocol's messages: JSON-RPC, each after a Content-Length header. */
#ifndef MOVEGAS_SERVE_LSP_TRANSPORT_H
#define MOVEGAS_SERVE_LSP_TRANSPORT_H

#include "base/json_write.h"

typedef enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_REQUEST_FAILED = -32803,
} rpc_error;

/* Start from the two descriptors, and zero for the rest. */
typedef struct transport {
    int input;
    int output;
    buffer received;
    size_t used;       /* bytes of `received` that have been dealt with */
    uint64_t to_skip;  /* bytes of a message that is too long, which have yet to arrive */
    uint64_t requests; /* that we have sent */
    mg_error failure;  /* the first that ends the connection */
} transport;

/* Reads what has arrived. False if the client has hung up, or on a failure. */
bool transport_receive(transport *link);
/* The next whole message, for the caller to release; NULL if there is none yet. What is malformed
 * is answered with an error here, and passed over. */
json_t *transport_next(transport *link);
void transport_close(transport *link);

/* These take over `result` and `params`. An `id` of NULL is sent as null. */
void send_result(transport *link, json_t *id, json_t *result);
void send_error(transport *link, json_t *id, rpc_error code, const char *message);
void send_notification(transport *link, const char *method, json_t *params);
/* The client's answer is of no interest. `params` may be NULL. */
void send_request(transport *link, const char *method, json_t *params);

typedef enum message_type {
    MESSAGE_ERROR = 1,
    MESSAGE_WARNING,
    MESSAGE_INFO,
} message_type;

/* `method` is "window/showMessage" or "window/logMessage". */
void send_text(transport *link, const char *method, message_type type, const char *text);

#endif
