/* uthash, set up to report a failed allocation instead of exiting. Include this, never uthash.h. */
#ifndef MOVEGAS_BASE_TABLE_H
#define MOVEGAS_BASE_TABLE_H

#include "base/number.h"

#include <movegas/base.h>
#include <stddef.h>
#include <string.h>

static inline uint64_t table_mix(uint64_t a, uint64_t b) {
    uint128 product = (uint128)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xC2B2AE3D27D4EB4FU);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Hashes two words at a time: keys here are often 32-byte addresses, or longer. The last two may
 * overlap the ones before. A key in two parts has the hash of the first as its `seed`. */
static inline unsigned table_hash_from(uint64_t seed, const void *key, size_t size) {
    const uint8_t *at = key;
    uint64_t hash = seed ^ size << 32;
    if (size < 8) {
        uint64_t word = 0;
        while (size > 0)
            word = word << 8 | at[--size];
        return (unsigned)table_mix(table_mix(word, hash), 0);
    }
    const uint8_t *end = at + size;
    for (; end - at > 16; at += 16)
        hash = table_mix(load_u64(at), load_u64(at + 8) ^ hash);
    hash = table_mix(load_u64(size < 16 ? at : end - 16), load_u64(end - 8) ^ hash);
    return (unsigned)table_mix(hash, 0);
}

static inline unsigned table_hash(const void *key, size_t size) {
    return table_hash_from(0, key, size);
}

/* For what is named under an address, such as a resource or an item of a table. */
static inline unsigned table_hash_named(const mg_address *address, mg_bytes name) {
    return table_hash_from(table_hash(name.data, name.size), address, sizeof *address);
}

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, size, hash) ((hash) = table_hash(key, size))
#include <uthash.h>

/* After HASH_ADD on the handle `hh`: false if memory ran out and the item was left out. */
#define TABLE_ADDED(item) ((item)->hh.tbl != NULL)

#endif
