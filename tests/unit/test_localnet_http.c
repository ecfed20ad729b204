/* A local network as a server: whom it answers, and what it does with clients that misbehave. */
#include "serve/node/http/guard.h"
#include "tests/support/localnet.h"

#include <stdlib.h>
#include <unistd.h>

static test_reply with_headers(const test_net *net, const char *method, const char *headers) {
    return test_fetch((test_request){
        .url = test_format("%s/v1", net->root), .method = method, .headers = headers});
}

static void only_this_machines_names_pass_the_guard(void **state) {
    (void)state;
    static const char *const local[] = {"localhost",  "LOCALHOST:8080", "127.0.0.1:1",
                                        "127.8.8.8",  "[::1]:8080",     "app.localhost:3000",
                                        "devbox:8080"};
    static const char *const foreign[] = {"",
                                          "example.com",
                                          "localhost.example.com",
                                          "127.0.0.1.example.com",
                                          "xlocalhost",
                                          "localhost:80@a.com",
                                          "a.com/.localhost",
                                          "192.0.2.1",
                                          "[::2]",
                                          "[::1",
                                          "devbox.example.com"};
    const guard closed = {.hosts = WORDS("devbox")};
    for (size_t i = 0; i < COUNT_OF(local); i++) {
        assert_true(guard_allows_host(&closed, local[i]));
        assert_true(guard_allows_origin(&closed, test_format("https://%s", local[i])));
    }
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        assert_false(guard_allows_host(&closed, foreign[i]));
        assert_false(guard_allows_origin(&closed, test_format("http://%s", foreign[i])));
    }
    const guard exposed = {.is_exposed = true};
    assert_true(guard_allows_host(&exposed, "192.0.2.1:8080"));
    assert_false(guard_allows_host(&exposed, "example.com"));
    assert_false(guard_allows_origin(&exposed, "http://192.0.2.1"));
    assert_false(guard_allows_origin(&exposed, "null"));
}

static void a_foreign_host_is_refused_on_every_port(void **state) {
    const test_net *net = *state;
    const char *const urls[] = {net->root, net->faucet, net->indexer};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        test_reply reply = test_fetch((test_request){.url = urls[i], .host = "example.com"});
        assert_reply(reply, 403);
        assert_contains(json_text_at(reply.json, "message"), "example.com");
    }
}

static void cors_is_for_local_pages_only(void **state) {
    const test_net *net = *state;
    test_reply reply = with_headers(net, "OPTIONS",
                                    "Origin: http://localhost:5173\r\n"
                                    "Access-Control-Request-Method: POST\r\n"
                                    "Access-Control-Request-Headers: x-aptos-client\r\n");
    assert_reply(reply, 204);
    assert_contains(reply.headers, "Access-Control-Allow-Origin: http://localhost:5173\r\n");
    assert_contains(reply.headers, "Access-Control-Allow-Headers: x-aptos-client\r\n");
    assert_contains(with_headers(net, NULL, "Origin: http://127.0.0.1\r\n").headers,
                    "Access-Control-Expose-Headers: X-Aptos-Chain-Id");

    /* A browser sends this one without asking first, so it must not even take effect. */
    reply = test_fetch((test_request){.url = test_format("%s/mint?address=0xb0b", net->faucet),
                                      .method = "POST",
                                      .headers = "Origin: https://example.com\r\n"});
    assert_reply(reply, 403);
    assert_lacks(reply.headers, "Access-Control");
    assert_int_equal(net_received(net), 0);
}

static void a_route_that_is_lacking_is_named(void **state) {
    const test_net *net = *state;
    test_reply reply = net_get(net, "/v1/spec.yaml");
    assert_reply(reply, 404);
    assert_contains(json_text_at(reply.json, "message"), "does not serve GET /v1/spec.yaml");
    assert_string_equal(json_text_at(reply.json, "error_code"), "web_framework_error");
    reply = with_headers(net, "DELETE", NULL);
    assert_reply(reply, 405);
    assert_contains(reply.headers, "Allow: GET\r\n");
    assert_contains(json_text_at(net_get(net, "/%%ff%%22").json, "message"), "/\\xff\"");
}

static test_reply send_raw(const test_net *net, const char *text) {
    int connection = test_connect(net->root);
    test_send(connection, text_bytes(text));
    test_reply reply = test_receive(connection);
    close(connection);
    return reply;
}

static void malformed_and_huge_requests_get_an_answer(void **state) {
    const test_net *net = *state;
    assert_reply(send_raw(net, "GET /v1 HTTP/1.1\r\nno colon\r\n\r\n"), 400);
    assert_reply(with_headers(net, "POST", "Content-Length: many\r\n"), 400);
    assert_reply(net_post(net, "/v1/view", "{\"function\": "), 400);
    assert_reply(net_post_signed(net, "/v1/view", text_bytes("x")), 415);
    test_reply reply = with_headers(net, "POST", "Content-Length: 8388609\r\n");
    assert_reply(reply, 413);
    assert_contains(reply.text, "8388608 bytes");
    assert_reply(with_headers(net, NULL, test_format("X-Long: %0100000d\r\n", 0)), 431);

    int connection = test_connect(net->root);
    test_send(connection, text_bytes("POST /v1/view HTTP/1.1\r\nHost: localhost\r\n"
                                     "Transfer-Encoding: chunked\r\n\r\n"));
    mg_bytes megabyte = text_bytes(test_format("100000\r\n%01048576d\r\n", 0));
    for (int i = 0; i < 9; i++)
        test_send(connection, megabyte);
    test_send(connection, text_bytes("0\r\n\r\n"));
    assert_reply(test_receive(connection), 413);
    close(connection);
    assert_reply(net_get(net, "/v1"), 200);
}

static void a_slow_request_times_out_and_holds_up_no_other(void **state) {
    (void)state;
    static const char head[] = "POST /v1/view HTTP/1.1\r\nHost: localhost\r\n";
    test_net net = test_net_open((mg_localnet_options){.request_timeout_ms = 1000});
    int slow[3];
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        slow[i] = test_connect(net.root);
        test_send(slow[i], text_bytes(head));
        if (i > 0)
            test_send(slow[i], text_bytes("Content-Length: 1000\r\n\r\n{"));
    }
    assert_reply(net_get(&net, "/v1"), 200);
    for (int i = 0; i < 6; i++) { /* the last one is never silent for long */
        usleep(200000);
        test_send(slow[2], text_bytes(" "));
    }
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        test_reply reply = test_receive(slow[i]);
        assert_reply(reply, 408);
        assert_contains(json_text_at(reply.json, "message"), "within 1000 ms");
        close(slow[i]);
    }
    mg_localnet_close(net.opened);
}

static void a_client_that_hangs_up_harms_no_other(void **state) {
    const test_net *net = *state;
    test_wallet alice = net_funded(net, 2);
    buffer request = {0};
    test_write_request(&request,
                       (test_request){.url = test_format("%s/v1/transactions", net->root),
                                      .headers = SIGNED_BCS,
                                      .body = test_signed(&alice, net_transfer(&alice, 5))});
    const mg_bytes parts[] = {
        {request.data, request.size - 1},
        text_bytes("GET /v1/accounts/0x1/modules HTTP/1.1\r\nHost: localhost\r\n\r\n")};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        int connection = test_connect(net->root);
        test_send(connection, parts[i]);
        close(connection);
    }
    assert_int_equal(net_received(net), 0);
    int connection = test_connect(net->root);
    test_send(connection, buffer_bytes(&request));
    assert_reply(test_receive(connection), 202);
    assert_int_equal(net_received(net), 5);
    close(connection);
    buffer_free(&request);
}

static void a_taken_port_is_named(void **state) {
    const test_net *net = *state;
    const char *port = strrchr(net->root, ':') + 1;
    mg_localnet_options options = {MG_LOCALNET_OPTIONS_INIT,
                                   .faucet_port = (uint16_t)strtoul(port, NULL, 10)};
    mg_error error;
    assert_null(mg_localnet_open(&options, &error));
    assert_int_equal(mg_error_cause(&error), MG_CAUSE_PORT_TAKEN);
    assert_contains(error.message, test_format("the faucet: cannot listen on port %s", port));
    options = (mg_localnet_options){MG_LOCALNET_OPTIONS_INIT, .address = "here"};
    assert_null(mg_localnet_open(&options, &error));
    assert_contains(error.message, "'here' is no IPv4 or IPv6 address");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_this_machines_names_pass_the_guard),
        net_test(a_foreign_host_is_refused_on_every_port),
        net_test(cors_is_for_local_pages_only),
        net_test(a_route_that_is_lacking_is_named),
        net_test(malformed_and_huge_requests_get_an_answer),
        cmocka_unit_test(a_slow_request_times_out_and_holds_up_no_other),
        net_test(a_client_that_hangs_up_harms_no_other),
        net_test(a_taken_port_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
