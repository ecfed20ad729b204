/* An HTTP client for tests, on loopback. What it returns lasts until the program ends. */
#ifndef MOVEGAS_TESTS_CLIENT_H
#define MOVEGAS_TESTS_CLIENT_H

#include "tests/support/program.h"

typedef struct test_request {
    const char *url;     /* "http://127.0.0.1:PORT/PATH" */
    const char *method;  /* by default POST with a body, and GET without */
    const char *host;    /* by default the URL's */
    const char *headers; /* whole lines, each ending in "\r\n" */
    mg_bytes body;
} test_request;

typedef struct test_reply {
    int status; /* 0 if the server closed the connection without one */
    const char *headers;
    mg_bytes body;
    const char *text; /* the same */
    json_t *json;     /* if the body is JSON */
} test_reply;

/* Sends the request on a connection of its own. */
test_reply test_fetch(test_request request);
test_reply test_fetch_url(const char *url);
test_reply test_post_json(const char *url, const char *json);

/* For a test that misbehaves, or keeps its connection. */
int test_connect(const char *url);
void test_write_request(buffer *out, test_request request);
void test_send(int connection, mg_bytes bytes);
test_reply test_receive(int connection);
/* Reads a reply into `room` and keeps nothing else. Returns its status. */
int test_receive_into(int connection, buffer *room);

void check_reply(test_reply reply, int status, const char *file, int line);
#define assert_reply(reply, status) check_reply(reply, status, __FILE__, __LINE__)

#endif
