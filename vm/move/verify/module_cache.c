#include "vm/move/verify/module_cache.h"

#include "base/table.h"

#include <stdlib.h>

/* The bytes of a config up to its padding. */
#define CONFIG_SIZE (offsetof(mv_verify_config, access_specifiers) + sizeof(bool))

typedef struct cache_key {
    mg_address address;
    char name[UINT8_MAX + 1];
} cache_key;

typedef struct mv_cached_module {
    mv_module *module;
    mv_verify_config config;
    UT_hash_handle hh;
    uint8_t key[];
} cached_module;

/* Returns the key's size. A name too long for any module is cut short, and then matches no bytes
 * that were checked under it. */
static size_t make_key(cache_key *key, mv_module_id id) {
    size_t size = strnlen(id.name, sizeof key->name);
    key->address = *id.address;
    memcpy(key->name, id.name, size);
    return sizeof key->address + size;
}

void mv_module_cache_free(mv_module_cache *cache) {
    cached_module *entry = cache->modules;
    HASH_CLEAR(hh, cache->modules);
    while (entry) {
        cached_module *next = entry->hh.next;
        mv_module_free(entry->module);
        free(entry);
        entry = next;
    }
    pthread_mutex_destroy(&cache->lock);
}

mv_module *mv_module_cache_find(mv_module_cache *cache, mv_module_id id, mg_bytes bytes,
                                const mv_verify_config *config) {
    cache_key key;
    size_t size = make_key(&key, id);
    cached_module *entry;
    mv_module *module = NULL;
    pthread_mutex_lock(&cache->lock);
    HASH_FIND(hh, cache->modules, &key, size, entry);
    if (entry && memcmp(&entry->config, config, CONFIG_SIZE) == 0 &&
        bytes_equal(entry->module->bytes, bytes))
        module = mv_module_hold(entry->module);
    pthread_mutex_unlock(&cache->lock);
    return module;
}

/* The entry for a name, which is made empty if there is none. NULL if memory runs out. */
static cached_module *enter(mv_module_cache *cache, mv_module_id id) {
    cache_key key;
    size_t size = make_key(&key, id);
    cached_module *entry;
    HASH_FIND(hh, cache->modules, &key, size, entry);
    if (entry || !(entry = calloc(1, sizeof *entry + size)))
        return entry;
    memcpy(entry->key, &key, size);
    HASH_ADD_KEYPTR(hh, cache->modules, entry->key, size, entry);
    if (TABLE_ADDED(entry))
        return entry;
    free(entry);
    return NULL;
}

bool mv_module_cache_add(mv_module_cache *cache, mv_module *module,
                         const mv_verify_config *config) {
    pthread_mutex_lock(&cache->lock);
    cached_module *entry = enter(cache, module->id);
    if (entry) {
        mv_module_free(entry->module);
        entry->module = mv_module_hold(module);
        entry->config = *config;
    }
    pthread_mutex_unlock(&cache->lock);
    return entry != NULL;
}

/* A copy in one allocation; NULL if memory runs out. */
static mv_body *copy_body(const mv_body *body, size_t length) {
    mv_body *copy = malloc(sizeof *copy + length * (sizeof *body->code + sizeof *body->heights));
    if (!copy)
        return NULL;
    mv_instruction *code = memcpy(copy + 1, body->code, length * sizeof *code);
    uint16_t *heights = memcpy(code + length, body->heights, length * sizeof *heights);
    *copy = (mv_body){code, heights, body->max_height};
    return copy;
}

bool mv_verify_function_once(const mv_module *module, size_t function,
                             const mv_verify_config *config, arena *pool, mv_body *body,
                             mv_rejection *failure) {
    mv_body *known = module->bodies ? atomic_load(&module->bodies[function]) : NULL;
    if (known) {
        *body = *known;
        return true;
    }
    if (!mv_verify_function(module, function, config, pool, body, failure))
        return false;
    if (!module->bodies || !body->code)
        return true;
    mv_body *copy = copy_body(body, module->functions[function].instruction_count);
    if (!copy)
        return mv_no_memory(failure);
    if (!atomic_compare_exchange_strong(&module->bodies[function], &known, copy))
        free(copy); /* another thread was first */
    return true;
}

bool mv_verify_signature_once(const mv_module *module, size_t function,
                              const mv_verify_config *config, mv_rejection *failure) {
    return (module->bodies && atomic_load(&module->bodies[function])) ||
           mv_verify_signature(module, function, config, failure);
}
