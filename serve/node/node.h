/* A local network's state, and what its services can do with it. Whoever uses it holds `lock`. */
#ifndef MOVEGAS_SERVE_NODE_NODE_H
#define MOVEGAS_SERVE_NODE_NODE_H

#include "serve/node/chain/ledger.h"
#include "serve/node/chain/mempool.h"

#include <movegas/profiler.h>

#include <pthread.h>

enum {
    SERVICE_COUNT = MG_SERVICE_INDEXER + 1,
    MAX_LABEL_SIZE = 199, /* as in a batch's entries */
};

typedef struct snapshot {
    uint64_t id;
    uint64_t version;
    ledger_clock clock;
} snapshot;

/* What tests have set through the node's own routes. */
typedef struct controls {
    char label[MAX_LABEL_SIZE + 1];
    uint64_t label_uses; /* how many more transactions get it; 0 for all */
    mg_address *impersonated;
    size_t impersonated_count;
    size_t impersonated_capacity;
    snapshot *snapshots; /* oldest first */
    size_t snapshot_count;
    size_t snapshot_capacity;
    uint64_t last_snapshot_id;
} controls;

struct mg_localnet {
    mg_localnet_options options;
    pthread_mutex_t lock;
    pthread_cond_t progress; /* a waiting transaction has run, or the node is stopping */
    bool is_stopping;

    ledger ledger;
    mempool waiting;
    controls controls;
    mg_profiler *profiler;
    mg_address faucet;
    mg_error collector_failure; /* the first; or MG_OK */
    struct http_server *servers[SERVICE_COUNT];
};

typedef struct mg_localnet node;

/* The node with its chain, and without its ports. Close it with mg_localnet_close. */
node *node_open(const mg_localnet_options *options, mg_error *error);

/* --- chain/submit.c --- */

typedef enum verdict {
    VERDICT_ACCEPTED,  /* it ran and was kept, or it waits for its turn */
    VERDICT_DISCARDED, /* the chain refuses it, with a status */
    VERDICT_CONFLICT,  /* another waits with the same sequence number */
    VERDICT_FULL,      /* too many are waiting */
    VERDICT_FAILED,    /* it could not run */
} verdict;

/* Checks the signatures of a decoded transaction and runs it, and then those that were waiting for
 * it. For any verdict but the first, `error` says why. */
verdict node_submit(node *self, const mg_transaction *transaction, mg_status *status,
                    mg_error *error);

/* Drops the waiting transactions that have expired. */
void node_expire_waiting(node *self);

/* Runs a decoded transaction on the head and keeps nothing. A discard is a result too. */
mg_result *node_simulate(node *self, const mg_transaction *transaction, mg_error *error);

/* Runs a user's step again, on the state before it. Unless `log` is NULL, it gets the full log. */
mg_result *node_rerun(node *self, const step *past, mg_gaslog **log, mg_error *error);

/* The outcome in the words of a fullnode's "vm_status". NULL if memory ran out. */
const char *api_vm_status(const mg_result *result, arena *pool);

/* --- chain/faucet.c --- */

/* The account that such a key has, until it is rotated. */
mg_address address_of_ed25519_key(mg_bytes key);
mg_address faucet_address(void);
/* Sends the octas in a transaction of the faucet's, which is then the latest step. */
bool node_fund(node *self, const mg_address *account, uint64_t octas, mg_error *error);

#endif
