#include "serve/node/chain/mempool.h"

#include <stdlib.h>

waiting *mempool_at(const mempool *self, const mg_address *sender, uint64_t sequence_number) {
    const turn place = {*sender, sequence_number};
    waiting *found;
    HASH_FIND(hh, self->by_turn, &place, sizeof place, found);
    return found;
}

waiting *mempool_find(const mempool *self, const uint8_t hash[MG_HASH_SIZE]) {
    waiting *found;
    HASH_FIND(by_hash, self->by_hash, hash, MG_HASH_SIZE, found);
    return found;
}

bool mempool_is_full(const mempool *self) {
    return HASH_COUNT(self->by_turn) >= MAX_WAITING || self->bytes >= MAX_WAITING_BYTES;
}

static bool enter(mempool *self, waiting *entry) {
    HASH_ADD(hh, self->by_turn, place, sizeof entry->place, entry);
    if (!TABLE_ADDED(entry))
        return false;
    HASH_ADD(by_hash, self->by_hash, hash, MG_HASH_SIZE, entry);
    if (entry->by_hash.tbl)
        return true;
    HASH_DELETE(hh, self->by_turn, entry);
    return false;
}

bool mempool_add(mempool *self, const mg_transaction *transaction, mg_error *error) {
    mg_transaction_digest digest;
    if (!mg_transaction_measure(transaction, &digest, error))
        return false;
    waiting *entry = calloc(1, sizeof *entry);
    if (!entry)
        return error_memory(error);
    entry->place = (turn){transaction->sender, transaction->sequence_number};
    memcpy(entry->hash, digest.hash, MG_HASH_SIZE);
    entry->transaction = mg_transaction_decode(transaction->signed_bytes, NULL, NULL);
    if (entry->transaction && enter(self, entry)) {
        self->bytes += transaction->signed_bytes.size;
        return true;
    }
    mg_transaction_free(entry->transaction);
    free(entry);
    return error_memory(error);
}

mg_transaction *mempool_take(mempool *self, waiting *entry) {
    mg_transaction *transaction = entry->transaction;
    self->bytes -= transaction->signed_bytes.size;
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes a freed first entry to stay the head
    HASH_DELETE(hh, self->by_turn, entry);
    HASH_DELETE(by_hash, self->by_hash, entry);
    free(entry);
    return transaction;
}

void mempool_expire(mempool *self, uint64_t seconds) {
    waiting *entry;
    waiting *next;
    HASH_ITER(hh, self->by_turn, entry, next) {
        if (entry->transaction->expiration <= seconds)
            mg_transaction_free(mempool_take(self, entry));
    }
}
