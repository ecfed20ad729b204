/* What all of a batch's workers are told. It does not change while they run. */
#ifndef MOVEGAS_RUN_BATCH_PLAN_H
#define MOVEGAS_RUN_BATCH_PLAN_H

#include "run/batch/filter.h"
#include "run/batch/rows.h"

#include <pthread.h>

/* What goes before a plan's `layout_change`, wherever that is shown. */
#define LAYOUT_NOTE "the layout changes, so stored values may not be readable: "

typedef struct plan {
    const mg_batch_options *options;
    mg_state *state;
    mg_address sender;
    const mg_address_names *names; /* any thread may call them; or NULL */
    filter filter;
    rows_layout rows;
    mg_cancel *cancel;   /* of every chain */
    char *layout_change; /* how the what-if changes a struct of the state's; or NULL */
    bool is_comparison;

    /* What those are made of. */
    mg_state *own_state;
    mg_address_names names_in_turn;
    pthread_mutex_t names_lock;
    arena pool;
} plan;

/* Refuses options that do not go together. */
bool plan_check_options(const mg_batch_options *options, mg_error *error);

/* A plan must not move. Free it whether or not it was made; `{0}` may be freed too. */
bool plan_make(plan *shared, const mg_batch_options *options, mg_error *error);
void plan_free(plan *shared);

#endif
