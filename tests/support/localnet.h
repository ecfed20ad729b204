/* A local network for tests, on free ports: in this process, or as the program's own. */
#ifndef MOVEGAS_TESTS_LOCALNET_H
#define MOVEGAS_TESTS_LOCALNET_H

#include "tests/support/client.h"
#include "tests/support/wallet.h"

#include <movegas/localnet.h>

#include <sys/resource.h>
#include <sys/types.h>

#define SIGNED_BCS "Content-Type: application/x.aptos.signed_transaction+bcs\r\n"
#define ACCEPT_BCS "Accept: application/x-bcs\r\n"
#define FREE_PORTS "--port", "0", "--faucet-port", "0", "--indexer-port", "0"
#define GUESTBOOK_PACKAGE "examples/node/guestbook"

typedef struct test_net {
    const char *root; /* "http://127.0.0.1:PORT" */
    const char *faucet;
    const char *indexer;
    mg_localnet *opened; /* in this process */
    pid_t process;       /* otherwise; its output is in the two files */
    const char *out_path;
    const char *err_path;
} test_net;

test_net test_net_open(mg_localnet_options options);
/* For cmocka: a network on the built-in chain, as the test's state. */
int test_net_setup(void **state);
int test_net_teardown(void **state);
#define net_test(function)                                                                         \
    cmocka_unit_test_setup_teardown(function, test_net_setup, test_net_teardown)

/* Starts `movegas node` in `folder` with these further words, and waits until it is ready. */
test_net test_net_spawn(const char *folder, const char *const *words);
/* Waits until the file holds the text, and returns its content. */
const char *test_await_text(const char *path, const char *text);
/* Sends the signal, unless it is 0, and waits for the end. `usage` may be NULL. */
test_run test_net_end(const test_net *net, int signal_number, struct rusage *usage);

/* Paths start at the root: "/v1/accounts/0x1". */
test_reply net_get(const test_net *net, const char *format, ...) PRINTF_LIKE(2, 3);
test_reply net_post(const test_net *net, const char *path, const char *json);
test_reply net_post_signed(const test_net *net, const char *path, mg_bytes body);

/* A wallet to which the faucet has given 1,000 APT. */
test_wallet net_funded(const test_net *net, uint8_t number);
/* Signs and submits the transaction, and frees it. */
test_reply net_submit(const test_net *net, const test_wallet *signer, mg_transaction *transaction);
/* The same for one that must be kept; it gives the committed transaction. */
json_t *net_commit(const test_net *net, const test_wallet *signer, mg_transaction *transaction);
/* A transfer to 0xb0b, and what that account has. */
mg_transaction *net_transfer(test_wallet *sender, uint64_t octas);
uint64_t net_received(const test_net *net);

/* Publishes the package of examples/node, and returns its account's wallet. */
test_wallet net_publish_guestbook(const test_net *net);
mg_transaction *net_guestbook_sign(test_wallet *guest, const char *message);

#endif
