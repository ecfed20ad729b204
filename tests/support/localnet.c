#include "tests/support/localnet.h"

#include "tests/support/packages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WORDS = 40,
    POLL_MICROSECONDS = 500,
    PATIENCE_SECONDS = 120,
    SIGNALLED = 128,
};

/* --- In this process --- */

static const char *without_last_segment(const char *url) {
    return test_copy(url, (size_t)(strrchr(url, '/') - url));
}

test_net test_net_open(mg_localnet_options options) {
    mg_error error;
    options.size = sizeof options;
    mg_localnet *opened = mg_localnet_open(&options, &error);
    assert_ok(opened, error);
    return (test_net){.root = without_last_segment(mg_localnet_url(opened, MG_SERVICE_API)),
                      .faucet = test_format("%s", mg_localnet_url(opened, MG_SERVICE_FAUCET)),
                      .indexer = test_format("%s", mg_localnet_url(opened, MG_SERVICE_INDEXER)),
                      .opened = opened};
}

int test_net_setup(void **state) {
    static test_net net;
    net = test_net_open((mg_localnet_options){0});
    *state = &net;
    return 0;
}

int test_net_teardown(void **state) {
    mg_localnet_close(((test_net *)*state)->opened);
    return 0;
}

/* --- As a program --- */

const char *test_await_text(const char *path, const char *text) {
    char content[8192] = "";
    for (long waited = 0; !strstr(content, text); waited += POLL_MICROSECONDS) {
        if (waited > PATIENCE_SECONDS * 1000000L)
            FAIL("%s never had \"%s\": %s", path, text, content);
        usleep(POLL_MICROSECONDS);
        FILE *file = fopen(path, "r");
        if (file) {
            content[fread(content, 1, sizeof content - 1, file)] = '\0';
            fclose(file);
        }
    }
    return test_format("%s", content);
}

static const char *url_after(const char *text, const char *label) {
    const char *line = strstr(text, label);
    require(line);
    const char *url = strstr(line, "http://");
    require(url);
    return test_copy(url, strcspn(url, "\n"));
}

test_net test_net_spawn(const char *folder, const char *const *words) {
    const char *arguments[MAX_WORDS] = {test_program(), "node", FREE_PORTS};
    size_t count = 0;
    while (arguments[count])
        count++;
    while (words && *words && count < MAX_WORDS - 1)
        arguments[count++] = *words++;
    const char *home = test_folder();
    const char *cache = test_build_path("tests/cache");
    test_net net = {.out_path = test_path(home, "out"), .err_path = test_path(home, "err")};
    require(arguments[0]);
    net.process = fork();
    require(net.process >= 0);
    if (net.process == 0) {
        setenv("HOME", home, 1);
        setenv("XDG_CACHE_HOME", cache, 1);
        if (freopen("/dev/null", "r", stdin) && freopen(net.out_path, "w", stdout) &&
            freopen(net.err_path, "w", stderr) && chdir(folder) == 0)
            execv(arguments[0], (char *const *)arguments);
        _exit(1);
    }
    const char *banner = test_await_text(net.err_path, "  Page ");
    net.root = without_last_segment(url_after(banner, "  API "));
    net.faucet = url_after(banner, "  Faucet ");
    net.indexer = url_after(banner, "  Indexer ");
    return net;
}

test_run test_net_end(const test_net *net, int signal_number, struct rusage *usage) {
    static json_t *documents; /* so that none is a leak */
    int status;
    require(kill(net->process, signal_number) == 0);
    require(wait4(net->process, &status, 0, usage) == net->process);
    test_run run = {.status =
                        WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status),
                    .out = test_read_text(net->out_path),
                    .err = test_read_text(net->err_path)};
    run.json = json_loads(run.out, 0, NULL);
    documents = documents ? documents : json_array();
    require(!run.json || json_array_append_new(documents, run.json) == 0);
    assert_lacks(run.err, "Sanitizer:");
    return run;
}

/* --- Requests --- */

test_reply net_get(const test_net *net, const char *format, ...) {
    char path[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    return test_fetch_url(test_format("%s%s", net->root, path));
}

test_reply net_post(const test_net *net, const char *path, const char *json) {
    return test_post_json(test_format("%s%s", net->root, path), json);
}

test_reply net_post_signed(const test_net *net, const char *path, mg_bytes body) {
    return test_fetch((test_request){
        .url = test_format("%s%s", net->root, path), .headers = SIGNED_BCS, .body = body});
}

test_wallet net_funded(const test_net *net, uint8_t number) {
    test_wallet wallet = test_wallet_of(number);
    assert_reply(test_post_json(test_format("%s/fund", net->faucet),
                                test_format("{\"address\": \"%s\"}", wallet.name)),
                 200);
    return wallet;
}

test_reply net_submit(const test_net *net, const test_wallet *signer, mg_transaction *transaction) {
    return net_post_signed(net, "/v1/transactions", test_signed(signer, transaction));
}

json_t *net_commit(const test_net *net, const test_wallet *signer, mg_transaction *transaction) {
    test_reply accepted = net_submit(net, signer, transaction);
    assert_reply(accepted, 202);
    test_reply found =
        net_get(net, "/v1/transactions/by_hash/%s", json_text_at(accepted.json, "hash"));
    assert_reply(found, 200);
    assert_string_equal(json_text_at(found.json, "type"), "user_transaction");
    return found.json;
}

mg_transaction *net_transfer(test_wallet *sender, uint64_t octas) {
    return test_call_by(sender, "0x1::aptos_account::transfer",
                        MG_LIST("address:0xb0b", test_format("u64:%" PRIu64, octas)));
}

uint64_t net_received(const test_net *net) {
    return json_number_at(net_get(net, "/v1/accounts/0xb0b/balance/0xa").json, "");
}

test_wallet net_publish_guestbook(const test_net *net) {
    test_wallet host = net_funded(net, 1);
    mg_transaction *publication = test_publication(test_source_path(GUESTBOOK_PACKAGE));
    json_t *committed = net_commit(net, &host, test_prepare(&host, publication));
    assert_string_equal(json_text_at(committed, "vm_status"), "Executed successfully");
    return host;
}

mg_transaction *net_guestbook_sign(test_wallet *guest, const char *message) {
    return test_call_by(guest, test_format("%s::guestbook::sign", test_wallet_of(1).name),
                        MG_LIST(test_format("string:%s", message)));
}
