/* uthash, set up to report a failed allocation instead of exiting. Include this, never uthash.h. */
#ifndef MOVEGAS_BASE_TABLE_H
#define MOVEGAS_BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Hashes a word at a time: keys here are often 32-byte addresses, or longer. */
static inline unsigned table_hash(const void *key, size_t size) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    const uint8_t *at = key;
    uint64_t hash = size;
    uint64_t word;
    for (; size >= 8; size -= 8, at += 8) {
        memcpy(&word, at, 8);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | at[size - 1];
    hash = (hash ^ word) * odd;
    return (unsigned)((hash ^ hash >> 29) * odd >> 32);
}

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, size, hash) ((hash) = table_hash(key, size))
#include <uthash.h>

/* After HASH_ADD on the handle `hh`: false if memory ran out and the item was left out. */
#define TABLE_ADDED(item) ((item)->hh.tbl != NULL)

#endif
