/* A publication while it is being planned. */
#ifndef MOVEGAS_RUN_PUBLISH_PLAN_H
#define MOVEGAS_RUN_PUBLISH_PLAN_H

#include "base/arena.h"
#include "run/publish/payload.h"

typedef struct owned_package {
    mg_package *package;
    struct owned_package *next;
} owned_package;

struct mg_publication {
    arena pool;
    const mg_publication_step *steps;
    const mg_publication_step **last;
    size_t step_count;
    owned_package *packages;
    mg_address address;
};

typedef struct planner {
    mg_publication *plan;
    mg_chain *chain;
    mg_publication_options options;
    mg_package *package;
    mg_error *error;
} planner;

/* How one package gets onto the chain. */
typedef struct delivery {
    mg_package *package;
    payload sent;
    mg_address sender;
    enum {
        WHOLE,
        IN_CHUNKS,
        INSTALLED,
    } way;
    mg_address large_packages;
    bool has_old_chunks;
    size_t transactions;
} delivery;

/* --- delivery.c --- */

/* Fills in the rest from `package`, `sender` and what payload_prepare starts from. */
bool choose_delivery(const planner *p, delivery *d, mg_chunking chunking);
bool add_delivery_steps(const planner *p, const delivery *d);

#endif
