/* The entries of a batch, one after another, from wherever its options say. */
#ifndef MOVEGAS_RUN_BATCH_SOURCE_H
#define MOVEGAS_RUN_BATCH_SOURCE_H

#include "base/buffer.h"

#include <movegas/batch.h>

typedef enum item_kind {
    ITEM_JSON,
    ITEM_VERSION,
    ITEM_CASE_FILE,
    ITEM_LOG_FILE,
    ITEM_BCS_FILE,   /* one signed or raw transaction */
    ITEM_UNREADABLE, /* its text says why */
} item_kind;

/* How far the input has been read. */
typedef struct position {
    uint64_t entries;
    uint64_t checksum; /* of those entries */
    double fraction;   /* negative if unknown */
} position;

typedef struct item {
    item_kind kind;
    bool is_mine;      /* it is in this shard */
    const char *input; /* as in mg_batch_problem; it lasts as long as the source */
    uint64_t line;
    uint64_t version;
    buffer text;
    position end; /* its number is `end.entries` */
} item;

typedef struct source source;

/* Fails at once if an input is missing. `options` is borrowed. */
source *source_open(const mg_batch_options *options, mg_error *error);
void source_close(source *s);

typedef enum source_status {
    SOURCE_ITEM,
    SOURCE_WAITING, /* no entry is whole yet */
    SOURCE_END,
    SOURCE_FAILED,
} source_status;

/* Fills `next`, whose buffer is reused. It waits for a pipe no longer than `wait_ms`. */
source_status source_next(source *s, item *next, int wait_ms, mg_error *error);

/* The same in every shard, once all the input has been read. */
uint64_t source_identity(const source *s);

/* Of a range or an account; 0 if it has no versions. */
uint64_t source_last_version(const source *s);

/* Whether writing to `path` would destroy an input. */
bool source_reads(const source *s, const char *path);

/* Two CRC-32s, so start from 0. */
uint64_t checksum_add(uint64_t checksum, mg_bytes bytes);
uint64_t checksum_number(uint64_t checksum, uint64_t number);

/* From 1; 1 of 1 for a batch that is not sharded. */
mg_batch_shard shard_of(const mg_batch_options *options);

#endif
