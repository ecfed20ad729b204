/* "batch.checkpoint": the batch's log so far, with a note of how far it got. It is replaced whole,
 * after the rows that it counts are on the disk, so it holds whenever the process dies. */
#ifndef MOVEGAS_RUN_BATCH_CHECKPOINT_H
#define MOVEGAS_RUN_BATCH_CHECKPOINT_H

#include "run/batch/worker.h"

typedef struct bookmark {
    uint64_t settings; /* a checksum of what decides costs */
    uint64_t ledger_version;
    uint64_t shard, shard_count;
    uint64_t entries, checksum; /* of the input that has been counted */
    uint64_t rows_kind;         /* none, JSON lines or CSV */
    uint64_t rows_size;
} bookmark;

/* That of a batch which has not begun. */
bool bookmark_start(bookmark *mark, const plan *shared, mg_error *error);

bool checkpoint_write(const char *path, mg_batch_merger *sum, const bookmark *mark,
                      mg_error *error);
/* Adds it to `sum` and moves `mark` on, unless it is of another batch than `mark`. */
bool checkpoint_read(const char *path, mg_batch_merger *sum, bookmark *mark, mg_error *error);

#endif
