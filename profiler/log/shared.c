#include "profiler/log/shared.h"

#include "profiler/log/log.h"

#include <stdlib.h>

enum {
    CACHE_MAX_BYTES = 16 << 20,
};

shared *shared_new(size_t size) {
    shared *memory = malloc(sizeof *memory + size);
    if (memory) {
        atomic_init(&memory->holders, 1);
        memory->log = NULL;
        memory->size = size;
    }
    return memory;
}

shared *shared_hold(shared *memory) {
    atomic_fetch_add_explicit(&memory->holders, 1, memory_order_relaxed);
    return memory;
}

void shared_release(shared *memory) {
    if (memory && atomic_fetch_sub_explicit(&memory->holders, 1, memory_order_acq_rel) == 1) {
        mg_gaslog_free(memory->log);
        free(memory);
    }
}

static void forget_modules(shared_cache *cache) {
    for (size_t i = 0; i < cache->names.count; i++)
        shared_release(cache->modules[i]);
    dictionary_clear(&cache->names);
    cache->module_bytes = 0;
}

shared *shared_bytecode(shared_cache *cache, const char *name, mg_bytes bytecode) {
    if (cache->module_bytes > CACHE_MAX_BYTES)
        forget_modules(cache);
    size_t known = cache->names.count;
    if (!array_reserve((void *)&cache->modules, &cache->module_capacity, known + 1,
                       sizeof(shared *)))
        return NULL;
    uint32_t index = dictionary_add(&cache->names, text_bytes(name));
    if (index == MG_NONE)
        return NULL;
    if (index == known)
        cache->modules[index] = NULL;
    shared *old = cache->modules[index];
    if (old && bytes_equal((mg_bytes){old->data, old->size}, bytecode))
        return shared_hold(old);
    shared *copy = shared_new(bytecode.size);
    if (!copy)
        return NULL;
    if (bytecode.size)
        memcpy(copy->data, bytecode.data, bytecode.size);
    shared_release(old);
    cache->modules[index] = copy;
    cache->module_bytes += bytecode.size;
    return shared_hold(copy);
}

static shared *copy_schedule(const mg_gas_parameter *parameters, size_t count) {
    size_t size = count * sizeof *parameters;
    for (size_t i = 0; i < count; i++)
        size += strlen(parameters[i].name) + 1;
    shared *memory = shared_new(size);
    if (!memory)
        return NULL;
    mg_gas_parameter *copies = (mg_gas_parameter *)memory->data;
    char *names = (char *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = (mg_gas_parameter){names, parameters[i].value};
        names = stpcpy(names, parameters[i].name) + 1;
    }
    sort_items(copies, count, sizeof *copies, compare_leading_text);
    return memory;
}

shared *shared_schedule(shared_cache *cache, const mg_gas_parameter *parameters, size_t count) {
    /* Every value equal, and every name where it was: the same schedule as last time. */
    mg_bytes array = {(const uint8_t *)parameters, count * sizeof *parameters};
    if (cache->schedule && bytes_equal(buffer_bytes(&cache->last_schedule), array))
        return shared_hold(cache->schedule);
    shared_release(cache->schedule);
    buffer_clear(&cache->last_schedule);
    buffer_add(&cache->last_schedule, array.data, array.size);
    cache->schedule = cache->last_schedule.failed ? NULL : copy_schedule(parameters, count);
    return cache->schedule ? shared_hold(cache->schedule) : NULL;
}

void shared_cache_free(shared_cache *cache) {
    forget_modules(cache);
    dictionary_free(&cache->names);
    free((void *)cache->modules);
    shared_release(cache->schedule);
    buffer_free(&cache->last_schedule);
}
