#include "tests/support/client.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <unistd.h>

/* Holds each reply's JSON, so that none is a leak. */
static json_t *documents;

static const char *authority_of(const char *url) {
    return url + strlen("http://");
}

int test_connect(const char *url) {
    const char *port = strchr(authority_of(url), ':');
    require(port);
    struct sockaddr_in place = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)strtoul(port + 1, NULL, 10)),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    require(connection >= 0 && connect(connection, (struct sockaddr *)&place, sizeof place) == 0);
    return connection;
}

void test_write_request(buffer *out, test_request request) {
    const char *authority = authority_of(request.url);
    size_t size = strcspn(authority, "/");
    const char *usual_method = request.body.data ? "POST" : "GET";
    buffer_format(
        out, "%s %s HTTP/1.1\r\nHost: %.*s\r\n%s", request.method ? request.method : usual_method,
        authority[size] ? authority + size : "/", (int)(request.host ? strlen(request.host) : size),
        request.host ? request.host : authority, request.headers ? request.headers : "");
    if (request.body.data)
        buffer_format(out, "Content-Length: %zu\r\n", request.body.size);
    buffer_text(out, "\r\n");
    buffer_add(out, request.body.data, request.body.size);
}

/* A server may answer and close before it has read everything, so a failure is no fault here. */
void test_send(int connection, mg_bytes bytes) {
    ssize_t count = 0;
    for (size_t done = 0; done < bytes.size && count >= 0; done += (size_t)count)
        count = send(connection, bytes.data + done, bytes.size - done, MSG_NOSIGNAL);
}

int test_receive_into(int connection, buffer *room) {
    static const char length_name[] = "Content-Length: ";
    buffer_clear(room);
    for (;;) {
        char piece[16384];
        ssize_t count = recv(connection, piece, sizeof piece, 0);
        if (count <= 0)
            return 0;
        buffer_add(room, piece, (size_t)count);
        const char *text = buffer_string(room);
        const char *end = strstr(text, "\r\n\r\n");
        const char *length = strstr(text, length_name);
        size_t size = length && length < end ? strtoul(length + strlen(length_name), NULL, 10) : 0;
        if (end && room->size >= (size_t)(end - text) + 4 + size)
            return (int)strtol(text + strlen("HTTP/1.1"), NULL, 10);
    }
}

test_reply test_receive(int connection) {
    buffer room = {0};
    test_reply reply = {.status = test_receive_into(connection, &room), .headers = "", .text = ""};
    if (reply.status) {
        const char *text = buffer_string(&room);
        size_t head = (size_t)(strstr(text, "\r\n\r\n") - text) + 4;
        reply.headers = test_copy(text, head);
        reply.text = test_copy(text + head, room.size - head);
        reply.body = (mg_bytes){(const uint8_t *)reply.text, room.size - head};
        reply.json = json_loadb(reply.text, reply.body.size, JSON_DECODE_ANY, NULL);
        documents = documents ? documents : json_array();
        require(!reply.json || json_array_append_new(documents, reply.json) == 0);
    }
    buffer_free(&room);
    return reply;
}

test_reply test_fetch(test_request request) {
    buffer out = {0};
    test_write_request(&out, request);
    int connection = test_connect(request.url);
    test_send(connection, buffer_bytes(&out));
    buffer_free(&out);
    test_reply reply = test_receive(connection);
    close(connection);
    return reply;
}

test_reply test_fetch_url(const char *url) {
    return test_fetch((test_request){.url = url});
}

test_reply test_post_json(const char *url, const char *json) {
    return test_fetch((test_request){
        .url = url, .headers = "Content-Type: application/json\r\n", .body = text_bytes(json)});
}

void check_reply(test_reply reply, int status, const char *file, int line) {
    if (reply.status != status)
        test_fail(file, line, "status %d, not %d: %.2000s", reply.status, status, reply.text);
}
