#include "serve/node/http/server.h"

#include "base/clock.h"
#include "base/decimal.h"
#include "serve/node/http/guard.h"
#include "serve/node/http/listener.h"
#include "serve/node/http/microhttpd.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    MAX_CONNECTIONS = 2000,
    /* Longer than clients keep an idle connection, so that none is closed as it is used again. */
    IDLE_SECONDS = 300,
    HEADER_ROOM = 64 << 10,
    /* The VM needs a main thread's stack, and some systems give other threads far less. */
    STACK_SIZE = 8 << 20,
};

struct http_server {
    server_options options;
    guard guard;
    microhttpd mhd;
    int listener; /* -1 once the daemon has it */
    struct MHD_Daemon *daemon;
    char url[ORIGIN_SIZE + 20];
};

/* A request, from its first line until its reply is sent. */
typedef struct exchange {
    uint64_t deadline_ms;
    bool has_headers;
    bool is_answered;
    bool is_too_large;
    buffer body;
} exchange;

static const char *header(const http_server *self, struct MHD_Connection *connection,
                          const char *name) {
    const char *value = self->mhd.lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

/* --- Replies --- */

static void refuse(http_reply *reply, unsigned status, const char *format, ...) PRINTF_LIKE(3, 4);
static void refuse(http_reply *reply, unsigned status, const char *format, ...) {
    char message[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reply_error(reply, status, WEB_FRAMEWORK_ERROR, 0, message);
}

static void refuse_size(http_reply *reply) {
    refuse(reply, MHD_HTTP_CONTENT_TOO_LARGE, "payload too large: a body may have %d bytes",
           MAX_BODY_SIZE);
}

static void add_cors_headers(const http_server *self, struct MHD_Connection *connection,
                             http_reply *reply) {
    const char *origin = header(self, connection, "Origin");
    if (!guard_allows_origin(&self->guard, origin))
        return;
    reply_header(reply, "Access-Control-Allow-Origin", "%s", origin);
    reply_header(reply, "Access-Control-Allow-Credentials", "true");
    reply_header(reply, "Access-Control-Expose-Headers", "%s",
                 "X-Aptos-Chain-Id, X-Aptos-Ledger-Version, X-Aptos-Ledger-Oldest-Version, "
                 "X-Aptos-Ledger-TimestampUsec, X-Aptos-Epoch, X-Aptos-Block-Height, "
                 "X-Aptos-Oldest-Block-Height, X-Aptos-Gas-Used, X-Aptos-Cursor");
    reply_header(reply, "Vary", "Origin");
}

/* Frees the reply. */
static enum MHD_Result send_reply(const http_server *self, struct MHD_Connection *connection,
                                  exchange *current, http_reply *reply) {
    const microhttpd *mhd = &self->mhd;
    current->is_answered = true;
    add_cors_headers(self, connection, reply);
    if (reply->body.failed || reply->headers.failed) {
        buffer_clear(&reply->headers);
        reply_error(reply, MHD_HTTP_INTERNAL_SERVER_ERROR, "internal_error", 0, "out of memory");
    }
    struct MHD_Response *response =
        mhd->create_response_from_buffer(reply->body.size, reply->body.data, MHD_RESPMEM_MUST_COPY);
    enum MHD_Result queued = MHD_NO;
    if (response) {
        if (reply->content_type)
            mhd->add_response_header(response, "Content-Type", reply->content_type);
        for (size_t at = 0; at < reply->headers.size;) {
            const char *name = (const char *)reply->headers.data + at;
            const char *value = name + strlen(name) + 1;
            mhd->add_response_header(response, name, value);
            at += strlen(name) + strlen(value) + 2;
        }
        queued = mhd->queue_response(connection, reply->status, response);
        mhd->destroy_response(response);
    }
    reply_free(reply);
    return queued;
}

/* The library sends no reply while a request is arriving, so this one is written to the socket. */
static void send_timeout(const http_server *self, struct MHD_Connection *connection) {
    const union MHD_ConnectionInfo *info =
        self->mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);
    http_reply reply = {0};
    refuse(&reply, MHD_HTTP_REQUEST_TIMEOUT, "the request did not arrive whole within %u ms",
           self->options.request_timeout_ms);
    buffer out = {0};
    buffer_format(&out,
                  "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: " JSON_TYPE
                  "\r\nContent-Length: %zu\r\n\r\n",
                  reply.body.size);
    buffer_add(&out, reply.body.data, reply.body.size);
    if (info && !out.failed)
        (void)send(info->connect_fd, out.data, out.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    buffer_free(&out);
    reply_free(&reply);
}

/* --- Requests --- */

static void set_timeout(const http_server *self, struct MHD_Connection *connection,
                        unsigned seconds) {
    self->mhd.set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, seconds);
}

static void *begin_exchange(void *server, const char *uri, struct MHD_Connection *connection) {
    (void)uri;
    const http_server *self = server;
    exchange *current = calloc(1, sizeof *current);
    if (current)
        current->deadline_ms = clock_now_ms() + self->options.request_timeout_ms;
    set_timeout(self, connection, (self->options.request_timeout_ms + 999) / 1000);
    return current;
}

static void end_exchange(void *server, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode why) {
    exchange *current = *state;
    if (!current)
        return;
    if (why == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED && !current->is_answered)
        send_timeout(server, connection);
    buffer_free(&current->body);
    free(current);
    *state = NULL;
}

/* A page that the node served itself may always talk to it. */
static bool is_own_origin(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return strncmp(origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(origin + strlen(scheme), host) == 0;
}

/* Fills the reply if the headers alone decide it. */
static bool screen(const http_server *self, struct MHD_Connection *connection, http_reply *reply) {
    const char *host = header(self, connection, "Host");
    const char *origin = header(self, connection, "Origin");
    uint64_t size = 0;
    decimal_read_u64(text_bytes(header(self, connection, "Content-Length")), &size);
    if (!guard_allows_host(&self->guard, host))
        refuse(reply, MHD_HTTP_FORBIDDEN,
               "this node answers only to its own names, and the Host '%.200s' is not one", host);
    else if (*origin && !is_own_origin(origin, host) && !guard_allows_origin(&self->guard, origin))
        refuse(reply, MHD_HTTP_FORBIDDEN,
               "this node answers only local pages, and the Origin '%.200s' is not local", origin);
    else if (size > MAX_BODY_SIZE)
        refuse_size(reply);
    return reply->status != 0;
}

static enum MHD_Result add_parameter(void *user, enum MHD_ValueKind kind, const char *name,
                                     const char *value) {
    (void)kind;
    http_request *request = user;
    request->query[request->query_count++] = (http_parameter){name, value ? value : ""};
    return request->query_count < MAX_PARAMETERS ? MHD_YES : MHD_NO;
}

static void answer(const http_server *self, struct MHD_Connection *connection,
                   const exchange *current, http_request *request, http_reply *reply) {
    if (current->is_too_large) {
        refuse_size(reply);
    } else if (current->body.failed) {
        reply->body.failed = true;
    } else if (strcmp(request->method, "OPTIONS") == 0 &&
               *header(self, connection, "Access-Control-Request-Method")) {
        const char *wanted = header(self, connection, "Access-Control-Request-Headers");
        reply->status = MHD_HTTP_NO_CONTENT;
        reply_header(reply, "Access-Control-Allow-Methods", "GET, POST");
        reply_header(reply, "Access-Control-Allow-Headers", "%s", wanted);
    } else {
        request->content_type = header(self, connection, "Content-Type");
        request->accept = header(self, connection, "Accept");
        request->body = buffer_bytes(&current->body);
        self->mhd.get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, request);
        self->options.answer(self->options.user, self->options.tag, request, reply);
    }
}

/* It is called with the headers, with each piece of the body, and at the end. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **state) {
    (void)version;
    const http_server *self = server;
    exchange *current = *state;
    http_reply reply = {0};
    if (!current)
        return MHD_NO;
    if (!current->has_headers) {
        current->has_headers = true;
        return screen(self, connection, &reply) ? send_reply(self, connection, current, &reply)
                                                : MHD_YES;
    }
    if (*piece_size == 0) {
        set_timeout(self, connection, IDLE_SECONDS);
        answer(self, connection, current, &(http_request){.method = method, .path = path}, &reply);
        return send_reply(self, connection, current, &reply);
    }
    if (clock_now_ms() > current->deadline_ms) {
        send_timeout(self, connection);
        current->is_answered = true;
        return MHD_NO;
    }
    current->is_too_large |= current->body.size + *piece_size > MAX_BODY_SIZE;
    if (!current->is_too_large)
        buffer_add(&current->body, piece, *piece_size);
    *piece_size = 0;
    return MHD_YES;
}

/* --- The server --- */

http_server *server_open(const server_options *options, mg_error *error) {
    http_server *self = calloc(1, sizeof *self);
    if (!self) {
        (void)error_memory(error);
        return NULL;
    }
    self->options = *options;
    self->guard = (guard){.is_exposed = !is_loopback(options->address), .hosts = options->hosts};
    char origin[ORIGIN_SIZE];
    self->listener = listener_open(options->address, options->port, origin, error);
    if (self->listener < 0) {
        free(self);
        return NULL;
    }
    snprintf(self->url, sizeof self->url, "%s%s", origin, options->base_path);
    return self;
}

bool server_start(http_server *self, mg_error *error) {
    if (!microhttpd_load(&self->mhd, error))
        return false;
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD |
                     MHD_USE_POLL | MHD_USE_ITC;
    self->daemon = self->mhd.start_daemon(
        flags, 0, NULL, NULL, on_request, self, MHD_OPTION_LISTEN_SOCKET, self->listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADER_ROOM,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_SIZE, MHD_OPTION_URI_LOG_CALLBACK,
        begin_exchange, self, MHD_OPTION_NOTIFY_COMPLETED, end_exchange, self, MHD_OPTION_END);
    if (!self->daemon)
        return error_set(error, MG_ERROR_IO, "libmicrohttpd could not serve %s", self->url);
    self->listener = -1;
    return true;
}

const char *server_url(const http_server *self) {
    return self->url;
}

void server_stop(http_server *self) {
    if (!self)
        return;
    if (self->daemon)
        self->mhd.stop_daemon(self->daemon);
    if (self->listener >= 0)
        close(self->listener);
    self->daemon = NULL;
    self->listener = -1;
}

void server_close(http_server *self) {
    server_stop(self);
    free(self);
}
