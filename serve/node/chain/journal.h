/* The local chain's history. Its steps lie in a nameless temporary file, and only the indexes stay
 * in memory. It also gives the state after any of its versions. */
#ifndef MOVEGAS_SERVE_NODE_CHAIN_JOURNAL_H
#define MOVEGAS_SERVE_NODE_CHAIN_JOURNAL_H

#include "serve/node/chain/index.h"
#include "serve/node/chain/step.h"

#include <stdio.h>

/* Others may read all of it. Start from `{0}`. */
typedef struct journal {
    mg_state *base; /* the state at version `first`; borrowed */
    uint64_t first;
    uint64_t latest;
    uint64_t time; /* of the latest step */

    /* After each comes what the values of its postings are. */
    postings ends;         /* every step: where it ends in the file */
    postings blocks;       /* the first step of each block: its height */
    postings users;        /* the user transactions */
    index_entry *slots;    /* by state key: where the slot lies in the file, and its size */
    index_entry *accounts; /* by address: no postings, but its siblings are the account's slots */
    index_entry *hashes;
    index_entry *sent;    /* by sender */
    index_entry *ordered; /* by sender, without orderless transactions: the sequence number */
    index_entry *events;  /* by event key: the sequence number */

    FILE *file;
    buffer scratch;
    size_t cached_bytes; /* of the latest slots, which their entries keep */
} journal;

/* `origin` is the first step, and gives the version. */
bool journal_open(journal *self, mg_state *base, const step *origin, mg_error *error);
/* Harmless on one that failed to open. */
void journal_close(journal *self);

/* Gives the step the next version. A failure changes nothing. */
bool journal_append(journal *self, const step *next, mg_error *error);
/* Drops the steps after `version`. */
bool journal_truncate(journal *self, uint64_t version, mg_error *error);

/* `version` must be from `first` to `latest`. The step points into `pool`. */
bool journal_step(journal *self, uint64_t version, arena *pool, step *found, mg_error *error);
/* The block that holds such a version, as its place in `blocks`. */
size_t journal_block_of(const journal *self, uint64_t version);

static inline uint64_t journal_height(const journal *self) {
    return self->blocks.items[self->blocks.count - 1].value;
}

/* Reads a slot as it was after `version`, into `pool`. If that is NULL, it reads the latest slot,
 * which is valid until the journal changes. */
bool journal_read(journal *self, mg_bytes key, uint64_t version, arena *pool, mg_state_slot *slot,
                  mg_error *error);
/* Whether a step up to `version` wrote the key. */
bool journal_has_written(const journal *self, mg_bytes key, uint64_t version);

#endif
