/* Choosing transactions by the names of their entry functions. */
#ifndef MOVEGAS_RUN_BATCH_FILTER_H
#define MOVEGAS_RUN_BATCH_FILTER_H

#include "base/arena.h"

#include <movegas/batch.h>

/* Names with their addresses spelt canonically; each list ends in NULL. */
typedef struct filter {
    const char **modules;
    const char **functions;
} filter;

bool filter_read(filter *chosen, const mg_batch_options *options, arena *pool, mg_error *error);
/* `function` has no type arguments. */
bool filter_keeps(const filter *chosen, const char *function);

#endif
