/* One request on its way through a route: reading its parameters, and writing its reply.
 *
 * A function that returns false or NULL has already written the error into the reply. */
#ifndef MOVEGAS_SERVE_NODE_API_CALL_H
#define MOVEGAS_SERVE_NODE_API_CALL_H

#include "serve/node/http/message.h"
#include "serve/node/node.h"

#include "base/json_write.h"

#include <inttypes.h>

enum {
    MAX_PATH_VALUES = 3,
    DEFAULT_PAGE_SIZE = 25, /* of transactions and events */
    MAX_PAGE_SIZE = 100,

    HTTP_OK = 200,
    HTTP_ACCEPTED = 202,
    HTTP_PARTIAL = 206,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_GONE = 410,
    HTTP_WRONG_MEDIA_TYPE = 415,
    HTTP_INTERNAL_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
    HTTP_FULL = 507,
};

typedef struct api_call {
    node *node;
    ledger *ledger;
    journal *history;
    const http_request *request;
    const char *values[MAX_PATH_VALUES]; /* the segments that the route's "*" stand for */
    bool wants_bcs;
    bool has_ledger_headers;
    http_reply *reply;
    buffer *out; /* its body */
    mg_error error;
    arena pool;

    /* What the request reads: the head, unless call_choose_version chose another. */
    uint64_t version;
    mg_state *past; /* NULL for the head */
    mg_inspector *past_inspector;
} api_call;

/* Frees what the call holds. */
void call_end(api_call *call);

/* --- Errors --- */

void call_fill_refusal(api_call *call, unsigned status, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Passes on the call's `error`, as the client's fault or ours according to its code. */
void call_fill_failure(api_call *call);

/* call_refuse(call, status, code, format, ...) */
#define call_refuse(...) (call_fill_refusal(__VA_ARGS__), error_false())
#define call_invalid(call, ...) call_refuse(call, HTTP_BAD_REQUEST, "invalid_input", __VA_ARGS__)
/* For what a fullnode's web framework refuses before the route runs. */
#define call_malformed(call, ...)                                                                  \
    call_refuse(call, HTTP_BAD_REQUEST, WEB_FRAMEWORK_ERROR, __VA_ARGS__)
#define call_fail(call) (call_fill_failure(call), error_false())
#define call_out_of_memory(call) ((void)error_memory(&(call)->error), call_fail(call))

/* --- Parameters. `name` is that of the specification. --- */

bool read_address(api_call *call, const char *name, const char *text, mg_address *address);
bool read_number(api_call *call, const char *name, const char *text, uint64_t *number);
bool read_hash(api_call *call, const char *text, uint8_t hash[MG_HASH_SIZE]);
bool read_hex(api_call *call, const char *name, const char *text, mg_bytes *bytes);
bool read_identifier(api_call *call, const char *name, const char *text);

/* These leave the result as it is if the query lacks the parameter. */
bool query_number(api_call *call, const char *name, uint64_t *number);
bool query_flag(api_call *call, const char *name, bool *flag);
/* Reads "limit", and cuts it to `most`. */
bool query_limit(api_call *call, size_t most, size_t *limit);

/* Whether the body has this media type. */
bool has_content_type(const api_call *call, const char *type);
/* The body, which must be JSON and say so. The caller releases it. */
json_t *read_json_body(api_call *call);
/* Calls `answer` with that body. */
bool with_json_body(api_call *call, bool (*answer)(api_call *call, const json_t *body));
/* The text of a member that must be a string; it belongs to the object. */
const char *read_text_member(api_call *call, const json_t *object, const char *name);
/* A value's JSON text, in the call's pool. */
const char *json_to_text(api_call *call, const json_t *value);

/* --- State --- */

/* Refuses a version that the journal does not have. */
bool check_version(api_call *call, uint64_t version, const char *what, const char *code);
/* Moves the call to the query's "ledger_version", if it has one. */
bool call_choose_version(api_call *call);
mg_state *call_state(const api_call *call);
mg_inspector *call_inspector(api_call *call);
mg_chain *call_chain(api_call *call);
/* An empty key stands for a lack of memory. */
bool call_read(api_call *call, mg_bytes key, mg_state_slot *slot);
bool call_step(api_call *call, uint64_t version, step *found);

/* An address as a fullnode prints it, without leading zeros. It is "" if memory ran out. */
const char *short_address(api_call *call, const mg_address *address);

/* --- Replies.
 *
 * The inspector gives JSON as text, so the API's replies are spliced together from text. Each of
 * these adds a member, or an item if `name` is NULL, with a comma where one is due. --- */

void put_name(api_call *call, const char *name);
/* `literal` is JSON already: a bracket that opens, or a whole value. */
void put_literal(api_call *call, const char *name, const char *literal);
/* A u64, which the API writes in quotes. */
void put_u64(api_call *call, const char *name, uint64_t number);
void put_hex(api_call *call, const char *name, mg_bytes bytes);
void put_address(api_call *call, const char *name, const mg_address *address);
/* Takes over the value. */
void put_value(api_call *call, const char *name, json_t *value);
/* Takes over text from the library. NULL is a failure, which the call's `error` describes. */
bool put_owned(api_call *call, const char *name, char *json);
/* Adds a closing bracket, and returns true. */
bool put_end(api_call *call, char bracket);

/* These give the whole body, and return true. */
bool reply_bytes(api_call *call, mg_bytes bytes);
bool reply_json(api_call *call, json_t *value);

#endif
