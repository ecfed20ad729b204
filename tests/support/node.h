/* A fullnode for tests. It listens on loopback, and serves a session over the routes of the REST
 * API that movegas uses, with the API's headers, status codes and error bodies. It can be told to
 * misbehave. Call these from the main thread, while no request is under way. */
#ifndef MOVEGAS_TESTS_NODE_H
#define MOVEGAS_TESTS_NODE_H

#include "tests/support/support.h"

typedef struct test_node test_node;

/* It serves the session as it is now. */
test_node *test_node_start(const char *session_folder);
/* Serves another session, or a later state of the same, at the same URL. */
void test_node_serve(test_node *node, const char *session_folder);
void test_node_stop(test_node *node);
/* For cmocka: a set-up starts the node as its state, and the teardown stops it. */
test_node *test_node_setup(void **state, const char *session_folder);
int test_node_teardown(void **state);
/* "http://127.0.0.1:PORT"; it lasts until the program ends. */
const char *test_node_url(const test_node *node);

typedef struct test_fault {
    const char *match; /* a part of the request's target or body; NULL matches every request */
    unsigned times;    /* 0 for always */
    /* With a status, this reply takes the place of the true one. */
    int status;
    const char *headers; /* whole lines, each ending in "\r\n" */
    const char *body;
    /* Otherwise the true reply is spoilt. */
    unsigned delay_ms;
    bool cut;            /* the connection ends in the middle of the body */
    bool shortened;      /* the body lacks its last byte, and its length says so */
    size_t changed_byte; /* counted from 1: that byte of the body has its lowest bit flipped */
} test_fault;

typedef struct test_node_settings {
    test_fault fault;
    uint64_t oldest_version; /* those before it are pruned */
    uint8_t chain_id;        /* in the place of the state's */
    const char *api_key;     /* if set, requests without it get 401 */
    const char *root;        /* the path that the API lies under; by default "/v1" */
    /* Changes a record before it is sent. It runs on the node's thread. */
    void (*edit_record)(uint64_t version, buffer *record);
} test_node_settings;

/* Replaces all settings; `{0}` is a healthy node. */
void test_node_set(test_node *node, test_node_settings settings);
#define test_node_fail(node, ...) test_node_set(node, (test_node_settings){.fault = {__VA_ARGS__}})

typedef struct test_node_counts {
    unsigned requests;
    unsigned connections;
    unsigned faults;       /* requests that the fault applied to */
    unsigned with_key;     /* requests with an Authorization header */
    unsigned module_reads; /* requests for a module */
} test_node_counts;

/* What has come since the last call. */
test_node_counts test_node_take_counts(test_node *node);
/* Replaces all settings, and starts the counts at zero. */
void test_node_reset(test_node *node, test_node_settings settings);

/* --- For the two files that make it up --- */

typedef struct node_call {
    const char *method, *target, *body;
    bool accepts_bcs;
    bool reads_module; /* set in answering */
    int status;
    buffer headers, reply;
} node_call;

struct mg_state;
void test_node_answer(struct mg_state *session, const test_node_settings *settings,
                      node_call *call);

#endif
