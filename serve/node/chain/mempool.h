/* Transactions that came before their turn, and wait for the sequence numbers below theirs. */
#ifndef MOVEGAS_SERVE_NODE_CHAIN_MEMPOOL_H
#define MOVEGAS_SERVE_NODE_CHAIN_MEMPOOL_H

#include "base/buffer.h"
#include "base/table.h"

#include <movegas/transaction.h>

enum {
    MAX_WAITING = 10000,
    MAX_WAITING_BYTES = 64 << 20,
};

typedef struct turn {
    mg_address sender;
    uint64_t sequence_number;
} turn;

typedef struct waiting {
    turn place;
    uint8_t hash[MG_HASH_SIZE];
    mg_transaction *transaction;
    UT_hash_handle hh; /* by `place` */
    UT_hash_handle by_hash;
} waiting;

/* Start from `{0}`. */
typedef struct mempool {
    waiting *by_turn;
    waiting *by_hash;
    size_t bytes;
} mempool;

/* These two give NULL if there is none. */
waiting *mempool_at(const mempool *self, const mg_address *sender, uint64_t sequence_number);
waiting *mempool_find(const mempool *self, const uint8_t hash[MG_HASH_SIZE]);

bool mempool_is_full(const mempool *self);
/* Keeps a copy of a decoded transaction, whose turn must be free. */
bool mempool_add(mempool *self, const mg_transaction *transaction, mg_error *error);
/* Removes the entry, and gives its transaction to the caller. */
mg_transaction *mempool_take(mempool *self, waiting *entry);
/* Drops those that have expired at that time. With UINT64_MAX it frees everything. */
void mempool_expire(mempool *self, uint64_t seconds);

#endif
