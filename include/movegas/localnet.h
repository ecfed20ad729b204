/* A local network: a chain behind Aptos's REST API, with a faucet. It profiles what it is sent.
 *
 *     mg_localnet_options options = {MG_LOCALNET_OPTIONS_INIT, .collector = collector};
 *     mg_localnet *net = mg_localnet_open(&options, &error);
 *     ... clients use mg_localnet_url(net, MG_SERVICE_API) ...
 *     mg_localnet_stop(net, &error);
 *     mg_localnet_close(net);
 *
 * It serves on threads of its own, which inherit the caller's signal mask. They run the callbacks
 * and feed the collector one at a time. docs/node.md lists the routes. */
#ifndef MOVEGAS_LOCALNET_H
#define MOVEGAS_LOCALNET_H

#include <movegas/batch_collector.h>
#include <movegas/chain.h>
#include <movegas/history.h>

typedef struct mg_localnet mg_localnet;

typedef enum mg_service {
    MG_SERVICE_API, /* the REST API, the controls for tests and the live page */
    MG_SERVICE_FAUCET,
    MG_SERVICE_INDEXER, /* only its processor status, on which the TypeScript SDK waits */
} mg_service;

/* A transaction that a client submitted. All that it points to lasts until the callback returns. */
typedef struct mg_submission {
    const mg_transaction *transaction;
    const char *label;       /* or "" */
    const mg_result *result; /* NULL if the chain did not keep it */
    uint64_t version;        /* if it was kept */
    const char *refusal;     /* why it was not; otherwise NULL */
    bool is_unsupported;     /* it is movegas that cannot run it, where the chain might */
} mg_submission;

/* All that these point to is borrowed until the network is closed. Any may be left at zero. */
typedef struct mg_localnet_options {
    size_t size;

    /* What the chain starts as: a state, which is never changed; or the ledger of a session, which
     * gets every step before the client hears of it. With neither, it is the built-in chain. */
    mg_state *state;
    mg_ledger *session;
    const mg_chain_options *chain; /* its seed decides the randomness of every block */
    uint8_t chain_id;              /* default: 4, which the SDKs expect of a local network */

    const char *address; /* the IPv4 or IPv6 address to listen on; default: 127.0.0.1 */
    /* With 0, any free port is taken. */
    uint16_t api_port;
    uint16_t faucet_port;
    uint16_t indexer_port;
    /* Names that a request's Host may have, besides those of this machine. It ends in NULL. */
    const char *const *hosts;
    uint32_t request_timeout_ms; /* for a request to arrive whole; default 10,000 */

    mg_collector *collector; /* gets the log of each transaction but the faucet's */

    void *user;
    void (*on_submission)(void *user, const mg_submission *submission);
    /* Gives a log its sources and labels, before a client sees it. `state` is the latest. */
    bool (*annotate)(void *user, mg_gaslog *log, mg_state *state, mg_error *error);
} mg_localnet_options;

#define MG_LOCALNET_OPTIONS_INIT .size = sizeof(mg_localnet_options)

/* When it returns, every service answers. `options` may be NULL. It needs libmicrohttpd, which is
 * loaded now and not before. */
MG_API mg_localnet *mg_localnet_open(const mg_localnet_options *options, mg_error *error);

/* Where a client on this machine finds a service, as the SDKs take it: "http://127.0.0.1:8080/v1".
 */
MG_API const char *mg_localnet_url(const mg_localnet *net, mg_service service);

/* Cancels a transaction that is running, closes the ports and waits for the threads. It fails if
 * the collector could not take a transaction, and so lacks some. */
MG_API bool mg_localnet_stop(mg_localnet *net, mg_error *error);

/* The latest state of a network that was stopped. It lasts until that is closed. */
MG_API mg_state *mg_localnet_state(const mg_localnet *net);

/* Stops it first, if need be. NULL is ignored. */
MG_API void mg_localnet_close(mg_localnet *net);

#endif
