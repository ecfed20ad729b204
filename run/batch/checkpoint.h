/* "batch.checkpoint": the batch's log so far, with a note of how far it got. It is replaced whole,
 * after the rows that it counts are on the disk, so it holds whenever the process dies. */
#ifndef MOVEGAS_RUN_BATCH_CHECKPOINT_H
#define MOVEGAS_RUN_BATCH_CHECKPOINT_H

#include "run/batch/worker.h"

typedef struct bookmark {
    uint64_t settings; /* a checksum of the options that decide what is counted, and how */
    uint64_t what_if;  /* likewise of the code, prices and features that are tried */
    /* A checksum of the state's content: the batch's own, or for replays the ledger's at
     * `state_version`. */
    uint64_t state, state_version;
    uint64_t shard, shard_count;
    uint64_t entries, checksum; /* of the input that has been counted */
    uint64_t rows_kind;         /* none, JSON lines or CSV */
    uint64_t rows_size;
} bookmark;

/* That of a batch which has not begun. `last_version` is that of a range or an account. */
bool bookmark_start(bookmark *mark, const plan *shared, uint64_t last_version, mg_error *error);

/* The `batch` of an mg_batch_shard. `input` is a checksum of all the entries. */
uint64_t bookmark_batch(const bookmark *mark, uint64_t input);

bool checkpoint_write(const char *path, mg_batch_merger *sum, const bookmark *mark,
                      mg_error *error);
/* Adds it to `sum` and moves `mark` on, unless it is of another batch than `mark`. */
bool checkpoint_read(const char *path, const plan *shared, mg_batch_merger *sum, bookmark *mark,
                     mg_error *error);

#endif
