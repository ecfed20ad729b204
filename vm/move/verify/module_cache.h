/* Modules that have been decoded and checked, shared by the VMs over one state, on any thread.
 * A module is found only by its very bytes and the verifier's very settings, so the cache never
 * shows in a result. It holds the last version of each name. */
#ifndef MOVEGAS_VM_MOVE_VERIFY_MODULE_CACHE_H
#define MOVEGAS_VM_MOVE_VERIFY_MODULE_CACHE_H

#include "vm/move/verify/verify.h"

#include <pthread.h>

typedef struct mv_module_cache {
    pthread_mutex_t lock;
    struct mv_cached_module *modules;
} mv_module_cache;

#define MV_MODULE_CACHE_INIT ((mv_module_cache){.lock = PTHREAD_MUTEX_INITIALIZER})

/* Modules that VMs still hold stay valid. */
void mv_module_cache_free(mv_module_cache *cache);

/* The module, which the caller frees with mv_module_free; or NULL. */
mv_module *mv_module_cache_find(mv_module_cache *cache, mv_module_id id, mg_bytes bytes,
                                const mv_verify_config *config);
/* Shares a module that the caller has just opened, and whose structs passed under `config`. The
 * caller still frees it. False if memory runs out. */
bool mv_module_cache_add(mv_module_cache *cache, mv_module *module, const mv_verify_config *config);

/* As mv_verify_function, but a module from mv_open_module remembers each body that passed. `config`
 * must be the one that its structs passed under. */
bool mv_verify_function_once(const mv_module *module, size_t function,
                             const mv_verify_config *config, arena *pool, mv_body *body,
                             mv_rejection *failure);
/* As mv_verify_signature, which is part of what a remembered body has passed. */
bool mv_verify_signature_once(const mv_module *module, size_t function,
                              const mv_verify_config *config, mv_rejection *failure);

#endif
