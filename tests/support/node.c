/* The test fullnode's sockets. It speaks just enough HTTP/1.1 for libcurl, by itself, because no
 * server library would send the broken replies that the tests need. */
#include "tests/support/node.h"

#include "base/clock.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <movegas/state.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_PEERS = 256,
    READ_SIZE = 4096
};

typedef struct peer {
    int socket;
    buffer input;
    buffer output;
    uint64_t due_ms; /* when `output` is sent */
    bool hangs_up;   /* after that */
} peer;

struct test_node {
    const char *url;
    int listener;
    int stop[2]; /* a pipe */
    pthread_t thread;
    peer peers[MAX_PEERS];
    size_t peer_count;

    pthread_mutex_t lock; /* guards the rest */
    mg_state *session;
    test_node_settings settings;
    unsigned fault_count;
    test_node_counts counts;
};

static const test_fault *take_fault(test_node *node, const node_call *call) {
    static const test_fault none;
    const test_fault *fault = &node->settings.fault;
    bool is_set =
        fault->status || fault->delay_ms || fault->cut || fault->shortened || fault->changed_byte;
    if (!is_set || (fault->times && node->fault_count == fault->times) ||
        (fault->match && !strstr(call->target, fault->match) && !strstr(call->body, fault->match)))
        return &none;
    node->fault_count++;
    node->counts.faults++;
    return fault;
}

static bool lacks_key(const test_node *node, const char *headers) {
    const char *key = node->settings.api_key;
    const char *given = strstr(headers, "Authorization: Bearer ");
    given = given ? given + strlen("Authorization: Bearer ") : "";
    return key && (strncmp(given, key, strlen(key)) != 0 || given[strlen(key)] != '\r');
}

static void respond(test_node *node, peer *client, node_call *call, const char *headers) {
    node->counts.requests++;
    node->counts.with_key += strstr(headers, "Authorization:") != NULL;
    const test_fault *fault = take_fault(node, call);
    if (fault->status) {
        call->status = fault->status;
        buffer_text(&call->headers, fault->headers ? fault->headers : "");
        buffer_text(&call->reply, fault->body ? fault->body : "");
    } else if (lacks_key(node, headers)) {
        call->status = 401;
    } else {
        test_node_answer(node->session, &node->settings, call);
    }
    node->counts.module_reads += call->reads_module;
    buffer *body = &call->reply;
    if (fault->changed_byte && fault->changed_byte <= body->size)
        body->data[fault->changed_byte - 1] ^= 1;
    body->size -= fault->shortened && body->size;
    buffer_format(&client->output, "HTTP/1.1 %d Status\r\n%sContent-Length: %zu\r\n\r\n",
                  call->status, buffer_string(&call->headers), body->size);
    buffer_add(&client->output, body->data, fault->cut ? body->size / 2 : body->size);
    client->hangs_up = fault->cut;
    client->due_ms = clock_now_ms() + fault->delay_ms;
}

/* Answers once a whole request has come. libcurl sends the next only after the reply. */
static void take_request(test_node *node, peer *client) {
    buffer_string(&client->input);
    char *text = (char *)client->input.data;
    char *end = text ? strstr(text, "\r\n\r\n") : NULL;
    if (!end)
        return;
    const char *length = strstr(text, "Content-Length: ");
    if (length && strlen(end + 4) < strtoul(length + strlen("Content-Length: "), NULL, 10))
        return;
    char *headers;
    end[2] = '\0';
    node_call call = {.body = end + 4, .accepts_bcs = strstr(text, "Accept: application/x-bcs")};
    call.method = strtok_r(text, " ", &headers);
    call.target = strtok_r(NULL, " ", &headers);
    pthread_mutex_lock(&node->lock);
    if (call.method && call.target)
        respond(node, client, &call, headers);
    pthread_mutex_unlock(&node->lock);
    buffer_free(&call.headers);
    buffer_free(&call.reply);
    buffer_clear(&client->input);
}

/* False when the connection is over. */
static bool serve_peer(test_node *node, peer *client, bool readable) {
    if (readable) {
        char data[READ_SIZE];
        ssize_t got = read(client->socket, data, sizeof data);
        if (got <= 0)
            return false;
        buffer_add(&client->input, data, (size_t)got);
        take_request(node, client);
    }
    if (client->output.size == 0 || clock_now_ms() < client->due_ms)
        return true;
    ssize_t sent = send(client->socket, client->output.data, client->output.size, MSG_NOSIGNAL);
    bool whole = sent == (ssize_t)client->output.size;
    buffer_clear(&client->output);
    return whole && !client->hangs_up;
}

static void drop_peer(test_node *node, size_t index) {
    peer *client = &node->peers[index];
    close(client->socket);
    buffer_free(&client->input);
    buffer_free(&client->output);
    *client = node->peers[--node->peer_count];
}

static void accept_peer(test_node *node) {
    int socket = node->peer_count < MAX_PEERS ? accept(node->listener, NULL, NULL) : -1;
    if (socket < 0)
        return;
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    node->peers[node->peer_count++] = (peer){.socket = socket};
    pthread_mutex_lock(&node->lock);
    node->counts.connections++;
    pthread_mutex_unlock(&node->lock);
}

static void *serve(void *context) {
    test_node *node = context;
    for (;;) {
        struct pollfd waits[2 + MAX_PEERS] = {{node->stop[0], POLLIN, 0},
                                              {node->listener, POLLIN, 0}};
        int timeout_ms = -1;
        for (size_t i = 0; i < node->peer_count; i++) {
            waits[2 + i] = (struct pollfd){node->peers[i].socket, POLLIN, 0};
            timeout_ms = node->peers[i].output.size ? 1 : timeout_ms;
        }
        poll(waits, 2 + node->peer_count, timeout_ms);
        if (waits[0].revents)
            return NULL;
        for (size_t i = node->peer_count; i-- > 0;)
            if (!serve_peer(node, &node->peers[i], waits[2 + i].revents))
                drop_peer(node, i);
        if (waits[1].revents)
            accept_peer(node);
    }
}

test_node *test_node_start(const char *session_folder) {
    test_node *node = calloc(1, sizeof *node);
    require(node && pthread_mutex_init(&node->lock, NULL) == 0 && pipe(node->stop) == 0);
    test_node_serve(node, session_folder);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    node->listener = socket(AF_INET, SOCK_STREAM, 0);
    require(node->listener >= 0 && fcntl(node->listener, F_SETFD, FD_CLOEXEC) == 0);
    require(bind(node->listener, (struct sockaddr *)&address, size) == 0);
    require(listen(node->listener, MAX_PEERS) == 0);
    require(getsockname(node->listener, (struct sockaddr *)&address, &size) == 0);
    node->url = test_format("http://127.0.0.1:%u", ntohs(address.sin_port));
    require(pthread_create(&node->thread, NULL, serve, node) == 0);
    return node;
}

void test_node_serve(test_node *node, const char *session_folder) {
    mg_error error;
    mg_state *session = mg_state_open_session(session_folder, NULL, &error);
    assert_ok(session, error);
    pthread_mutex_lock(&node->lock);
    mg_state_close(node->session);
    node->session = session;
    pthread_mutex_unlock(&node->lock);
}

void test_node_stop(test_node *node) {
    require(write(node->stop[1], "", 1) == 1);
    pthread_join(node->thread, NULL);
    while (node->peer_count > 0)
        drop_peer(node, 0);
    close(node->listener);
    close(node->stop[0]);
    close(node->stop[1]);
    mg_state_close(node->session);
    pthread_mutex_destroy(&node->lock);
    free(node);
}

test_node *test_node_setup(void **state, const char *session_folder) {
    *state = test_node_start(session_folder);
    return *state;
}

int test_node_teardown(void **state) {
    if (*state)
        test_node_stop(*state);
    return 0;
}

const char *test_node_url(const test_node *node) {
    return node->url;
}

void test_node_set(test_node *node, test_node_settings settings) {
    pthread_mutex_lock(&node->lock);
    node->settings = settings;
    node->fault_count = 0;
    pthread_mutex_unlock(&node->lock);
}

void test_node_reset(test_node *node, test_node_settings settings) {
    test_node_set(node, settings);
    test_node_take_counts(node);
}

test_node_counts test_node_take_counts(test_node *node) {
    pthread_mutex_lock(&node->lock);
    test_node_counts counts = node->counts;
    node->counts = (test_node_counts){0};
    pthread_mutex_unlock(&node->lock);
    return counts;
}
