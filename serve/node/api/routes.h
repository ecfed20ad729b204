/* The routes of a node's three services. Each file of this folder has a table of its own. */
#ifndef MOVEGAS_SERVE_NODE_API_ROUTES_H
#define MOVEGAS_SERVE_NODE_API_ROUTES_H

#include "serve/node/api/call.h"

typedef struct route {
    const char *method;
    const char *path; /* "*" stands for one segment */
    /* Writes the body. Unless it says otherwise, the reply is 200, in the type that was asked for.
     */
    bool (*answer)(api_call *call);
} route;

/* Each ends with a row of zeros. These are Aptos's REST API. */
extern const route general_routes[];
extern const route account_routes[];
extern const route listing_routes[];
extern const route state_routes[];
extern const route transaction_routes[];
extern const route block_routes[];
extern const route event_routes[];
extern const route submission_routes[];
/* These are our own, on the same port. */
extern const route control_routes[];
extern const route profile_routes[];
extern const route page_routes[];

extern const route faucet_routes[];
extern const route indexer_routes[];

/* Answers a request. It takes the node's lock, so any thread may call it. */
void node_answer(node *self, mg_service service, const http_request *request, http_reply *reply);

#endif
