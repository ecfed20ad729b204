/* Starting and stopping a local network. */
#include "serve/node/node.h"

#include "base/options.h"
#include "serve/node/api/routes.h"
#include "serve/node/http/server.h"

#include <stdlib.h>

enum {
    DEFAULT_REQUEST_TIMEOUT_MS = 10000
};

static node *node_new(const mg_localnet_options *options, mg_error *error) {
    node *self = malloc(sizeof *self);
    if (!self) {
        (void)error_memory(error);
        return NULL;
    }
    *self = (node){.lock = PTHREAD_MUTEX_INITIALIZER,
                   .progress = PTHREAD_COND_INITIALIZER,
                   .faucet = faucet_address()};
    if (OPTIONS_READ(&self->options, options, error))
        return self;
    free(self);
    return NULL;
}

static bool open_chain(node *self, mg_error *error) {
    return ledger_open(&self->ledger, &self->options, error) &&
           (!self->options.collector || (self->profiler = mg_profiler_new(NULL, error)) != NULL);
}

static node *keep_if(bool is_open, node *self) {
    if (is_open)
        return self;
    mg_localnet_close(self);
    return NULL;
}

node *node_open(const mg_localnet_options *options, mg_error *error) {
    node *self = node_new(options, error);
    return keep_if(self && open_chain(self, error), self);
}

static void answer(void *self, unsigned service, const http_request *request, http_reply *reply) {
    node_answer(self, (mg_service)service, request, reply);
}

static bool take_ports(node *self, mg_error *error) {
    static const char *const names[SERVICE_COUNT] = {"the API", "the faucet", "the indexer"};
    static const char *const base_paths[SERVICE_COUNT] = {"/v1", "", "/v1/graphql"};
    const mg_localnet_options *given = &self->options;
    const uint16_t ports[SERVICE_COUNT] = {given->api_port, given->faucet_port,
                                           given->indexer_port};
    server_options options = {.address = given->address ? given->address : "127.0.0.1",
                              .hosts = given->hosts,
                              .request_timeout_ms = given->request_timeout_ms
                                                        ? given->request_timeout_ms
                                                        : DEFAULT_REQUEST_TIMEOUT_MS,
                              .answer = answer,
                              .user = self};
    for (unsigned service = 0; service < SERVICE_COUNT; service++) {
        options.port = ports[service];
        options.base_path = base_paths[service];
        options.tag = service;
        self->servers[service] = server_open(&options, error);
        if (!self->servers[service])
            return error_context(error, "%s", names[service]);
    }
    return true;
}

/* The ports come first, so that a node that cannot serve leaves its session as it was. */
mg_localnet *mg_localnet_open(const mg_localnet_options *options, mg_error *error) {
    node *self = node_new(options, error);
    bool is_open = self && take_ports(self, error) && open_chain(self, error);
    for (unsigned service = 0; is_open && service < SERVICE_COUNT; service++)
        is_open = server_start(self->servers[service], error);
    return keep_if(is_open, self);
}

const char *mg_localnet_url(const mg_localnet *net, mg_service service) {
    return (unsigned)service < SERVICE_COUNT ? server_url(net->servers[service]) : NULL;
}

bool mg_localnet_stop(mg_localnet *net, mg_error *error) {
    if (net->ledger.cancel)
        mg_cancel_request(net->ledger.cancel);
    pthread_mutex_lock(&net->lock);
    net->is_stopping = true;
    pthread_cond_broadcast(&net->progress);
    pthread_mutex_unlock(&net->lock);
    for (unsigned service = 0; service < SERVICE_COUNT; service++)
        server_stop(net->servers[service]);
    return net->collector_failure.code == MG_OK || error_copy(error, &net->collector_failure);
}

mg_state *mg_localnet_state(const mg_localnet *net) {
    return net->ledger.head;
}

void mg_localnet_close(mg_localnet *net) {
    if (!net)
        return;
    mg_localnet_stop(net, NULL);
    for (unsigned service = 0; service < SERVICE_COUNT; service++)
        server_close(net->servers[service]);
    mempool_expire(&net->waiting, UINT64_MAX);
    ledger_close(&net->ledger);
    mg_profiler_free(net->profiler);
    free(net->controls.impersonated);
    free(net->controls.snapshots);
    pthread_cond_destroy(&net->progress);
    pthread_mutex_destroy(&net->lock);
    free(net);
}
