/* Bytecode and schedules, copied once and then shared by all the logs of a profiler. */
#ifndef MOVEGAS_PROFILER_LOG_SHARED_H
#define MOVEGAS_PROFILER_LOG_SHARED_H

#include "base/arena.h"
#include "profiler/log/dictionary.h"

#include <movegas/hooks.h>

#include <stdatomic.h>

/* Memory that never changes, and is freed by its last holder, on whatever thread. */
typedef struct shared {
    atomic_size_t holders;
    struct mg_gaslog *log; /* a log that goes with it, or NULL */
    size_t size;
    uint8_t data[];
} shared;

/* NULL if memory runs out. The caller is its one holder. */
shared *shared_new(size_t size);
shared *shared_hold(shared *memory);
void shared_release(shared *memory);

/* Start from `{0}`. */
typedef struct shared_cache {
    dictionary names; /* of modules, to indices in `modules` */
    shared **modules;
    size_t module_capacity;
    size_t module_bytes;
    shared *schedule;
    buffer last_schedule; /* the array that `schedule` was made from */
} shared_cache;

/* These return a copy for the caller to release, or NULL if memory runs out. */
shared *shared_bytecode(shared_cache *cache, const char *name, mg_bytes bytecode);
/* Its data starts with the parameters, sorted by name. */
shared *shared_schedule(shared_cache *cache, const mg_gas_parameter *parameters, size_t count);

void shared_cache_free(shared_cache *cache);

#endif
