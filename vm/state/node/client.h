/* A fullnode's REST API: asking it, judging its replies, and asking again. */
#ifndef MOVEGAS_VM_STATE_NODE_CLIENT_H
#define MOVEGAS_VM_STATE_NODE_CLIENT_H

#include "vm/state/node/cache.h"
#include "vm/state/node/endpoint.h"
#include "vm/state/node/http.h"
#include "vm/state/state.h"

#include <movegas/history.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct node_client {
    endpoint where;
    mg_node_options options;   /* with the defaults filled in; its strings are `where`'s */
    mg_ledger_options waiting; /* only what it says on waiting for a rate limit */
    node_cache cache;
    http_client *http; /* NULL until the first request */
    bool trusts_cache; /* the network may have been reset, and the node has not been asked */
    bool has_latest;
    uint64_t latest;       /* the node's newest version, if it was asked */
    uint64_t horizon;      /* the last version that the caller expects to read */
    uint64_t range_end;    /* the same, where it reads every version on the way there */
    uint64_t pages_resume; /* before this version, records are fetched one by one */
    bool last_page_was_poor;
    bool has_served_past; /* node_state_open_past has been called */

    /* The states of several versions share one client. They hold `lock` while they use it. */
    pthread_mutex_t lock;
    atomic_size_t holders;
} node_client;

/* Opens `options->node`, and settles which chain it serves. It asks the node only if the cache
 * cannot tell. */
node_client *client_open(const mg_ledger_options *options, mg_error *error);
node_client *client_hold(node_client *client);
void client_release(node_client *client);

/* Sets `latest`. Offline, it is the version that a run last took as the latest. */
bool client_learn_latest(node_client *client, mg_error *error);
/* Comes before any request, so that a run never mixes what was cached before a network's reset
 * with what is fetched after it. */
bool client_verify_cache(node_client *client, mg_error *error);
/* Refuses a version that no chain will reach. */
bool client_check_version(uint64_t version, mg_error *error);

typedef enum node_verdict {
    NODE_UNASKED,
    NODE_FOUND,
    NODE_ABSENT,   /* the node said, in so many words, that there is no such value or account */
    NODE_DECLINED, /* it cannot or will not answer this, and asking again would not help */
    NODE_FAILED,
} node_verdict;

typedef struct node_request {
    http_exchange exchange;
    /* Checks the body of a successful reply. MG_ERROR_FORMAT has it asked again. */
    bool (*check)(const struct node_request *request, mg_error *error);
    mg_length_finder *find_length; /* for a `check` of records */
    uint64_t version;              /* that it is about */
    bool is_required;              /* else it is tried once, and its failure is no error */
    bool may_decline;              /* a required one that NODE_DECLINED answers well enough */
    node_verdict verdict;
    uint32_t failures; /* so far, apart from rate limits that were waited out */
} node_request;

/* Makes the requests side by side, and repeats the required ones a bounded number of times. False
 * if one of those fails. Free each body with request_free, whatever the outcome. */
bool client_ask(node_client *client, node_request *requests, size_t count, mg_error *error);

/* Gives a request that is not required the attempts of one that is, unless it has its answer. */
void client_insist(node_client *client, node_request *request);

static inline mg_bytes request_body(const node_request *request) {
    return buffer_bytes(&request->exchange.reply.body);
}

static inline void request_free(node_request *request) {
    http_reply_free(&request->exchange.reply);
}

#define request_path(request, ...)                                                                 \
    snprintf((request)->exchange.path, sizeof(request)->exchange.path, __VA_ARGS__)

/* Fails because the client is offline. `what` starts the message: "it is". */
static inline bool client_refuse_offline(const char *what, mg_error *error) {
    return error_because(error, MG_CAUSE_NOT_CACHED, MG_ERROR_NOT_FOUND, "%s not in the cache",
                         what);
}

/* --- The node's state. Each state holds on to the client. --- */

/* As mg_state_open_node, for `options->node`. */
mg_state *node_state_open(const mg_ledger_options *options, mg_error *error);
/* At the version of the client's options, or else at the latest. */
mg_state *node_state_open_head(node_client *client, mg_error *error);
/* At `version`, for a replay. */
mg_state *node_state_open_past(node_client *client, uint64_t version, mg_error *error);

/* Visits an account's modules by name, or its resources by struct tag. It takes the client's lock.
 */
typedef bool node_item_visitor(void *user, mg_bytes id, mg_bytes value, mg_error *error);
bool node_list_account(const state_origin *node, const mg_address *account, bool of_modules,
                       node_item_visitor *visit, void *user, mg_error *error);

#endif
