#define _GNU_SOURCE
#include "serve/lsp/transport.h"

#include "base/json.h"

#include <movegas/lsp.h>

#include <errno.h>
#include <unistd.h>

enum {
    PIECE_SIZE = 1 << 16,
    MAX_HEADER_SIZE = 4096,
};

static const char LENGTH_FIELD[] = "Content-Length:";
static const char HEADER_END[] = "\r\n\r\n";

static void write_all(transport *link, mg_bytes bytes) {
    while (bytes.size > 0 && link->failure.code == MG_OK) {
        ssize_t size = write(link->output, bytes.data, bytes.size);
        if (size >= 0)
            bytes = (mg_bytes){bytes.data + size, bytes.size - (size_t)size};
        else if (errno != EINTR)
            error_fill_system(&link->failure, errno, "cannot write to the editor");
    }
}

static void send_message(transport *link, json_t *message) {
    buffer body = {0};
    buffer whole = {0};
    json_to_buffer(&body, json_with(message, "jsonrpc", json_string("2.0")), JSON_COMPACT);
    buffer_format(&whole, "%s %zu%s", LENGTH_FIELD, body.size, HEADER_END);
    buffer_add(&whole, body.data, body.size);
    if (buffer_check(&body, &link->failure) && buffer_check(&whole, &link->failure))
        write_all(link, buffer_bytes(&whole));
    buffer_free(&body);
    buffer_free(&whole);
}

static json_t *reply_to(json_t *id) {
    return json_with(json_object(), "id", id ? json_incref(id) : json_null());
}

void send_result(transport *link, json_t *id, json_t *result) {
    send_message(link, json_with(reply_to(id), "result", result));
}

void send_error(transport *link, json_t *id, rpc_error code, const char *message) {
    send_message(link,
                 json_with(reply_to(id), "error",
                           json_pack("{si,so}", "code", code, "message", json_text(message))));
}

void send_notification(transport *link, const char *method, json_t *params) {
    send_message(link, json_with(json_pack("{ss}", "method", method), "params", params));
}

void send_request(transport *link, const char *method, json_t *params) {
    json_t *request = json_pack("{sI,ss}", "id", (json_int_t)++link->requests, "method", method);
    send_message(link, params ? json_with(request, "params", params) : request);
}

void send_text(transport *link, const char *method, message_type type, const char *text) {
    send_notification(link, method, json_pack("{si,so}", "type", type, "message", json_text(text)));
}

bool transport_receive(transport *link) {
    buffer *received = &link->received;
    if (link->used > 0)
        memmove(received->data, received->data + link->used, received->size - link->used);
    received->size -= link->used;
    link->used = 0;
    uint8_t *room = buffer_extend(received, PIECE_SIZE);
    if (!room)
        return error_memory(&link->failure);
    ssize_t size = read(link->input, room, PIECE_SIZE);
    received->size -= PIECE_SIZE - (size > 0 ? (size_t)size : 0);
    if (size < 0)
        return errno == EINTR || error_system(&link->failure, errno, "cannot read from the editor");
    return size > 0;
}

/* The field may stand anywhere, so that stray bytes before a header cost no more than themselves.
 */
static bool read_length(mg_bytes header, uint64_t *length) {
    char text[MAX_HEADER_SIZE + 1];
    size_t size = smaller(header.size, MAX_HEADER_SIZE);
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = header.data[header.size - size + i];
        text[i] = (char)(byte ? byte : ' ');
    }
    text[size] = '\0';
    const char *field = strcasestr(text, LENGTH_FIELD);
    if (!field)
        return false;
    field += strlen(LENGTH_FIELD);
    field += strspn(field, " ");
    return decimal_read_u64((mg_bytes){(const uint8_t *)field, strcspn(field, " \r")}, length);
}

/* Finds the next body. False if it has not arrived whole. */
static bool next_body(transport *link, mg_bytes *body) {
    for (;;) {
        size_t skipped = smaller(link->to_skip, link->received.size - link->used);
        link->to_skip -= skipped;
        link->used += skipped;
        if (link->used == link->received.size)
            return false;
        mg_bytes rest = {link->received.data + link->used, link->received.size - link->used};
        const uint8_t *end = memmem(rest.data, rest.size, HEADER_END, strlen(HEADER_END));
        if (!end) {
            link->used += excess(rest.size, MAX_HEADER_SIZE);
            return false;
        }
        size_t header_size = (size_t)(end - rest.data) + strlen(HEADER_END);
        uint64_t length;
        if (!read_length((mg_bytes){rest.data, header_size}, &length)) {
            send_error(link, NULL, RPC_PARSE_ERROR,
                       "a message's header has no valid Content-Length");
        } else if (length > MG_LSP_MAX_MESSAGE) {
            send_error(link, NULL, RPC_INVALID_REQUEST,
                       "a message is longer than the limit of 16 MiB");
            link->to_skip = length;
        } else if (length > rest.size - header_size) {
            return false;
        } else {
            *body = (mg_bytes){rest.data + header_size, length};
            link->used += header_size + length;
            return true;
        }
        link->used += header_size;
    }
}

json_t *transport_next(transport *link) {
    for (mg_bytes body; link->failure.code == MG_OK && next_body(link, &body);) {
        mg_error error;
        json_t *message = json_parse(body, &error);
        if (message)
            return message;
        send_error(link, NULL, RPC_PARSE_ERROR, error.message);
    }
    return NULL;
}

void transport_close(transport *link) {
    buffer_free(&link->received);
}
