/* Filling an mg_batch_stats, which starts as `{0}`. Every rule is commutative and associative. */
#ifndef MOVEGAS_RUN_BATCH_STATS_H
#define MOVEGAS_RUN_BATCH_STATS_H

#include "base/buffer.h"

#include <movegas/batch_stats.h>

/* The names of a batch's attachments. */
#define STATS_ATTACHMENT "batch"
#define BEFORE_ATTACHMENT "batch.before"

/* The bits of a shard's `batch` that stand for its state and what-if, and not for its input. */
#define SHARD_STATE_BITS UINT64_C(0xFFFFFFFF)

/* Copies as much as fits, in whole characters. */
void text_fill(char *field, size_t size, mg_bytes text);
#define FILL(field, text) text_fill(field, sizeof(field), text_bytes(text))
/* The same for a function's name, without its type arguments. */
#define FILL_NAME(field, name) text_fill(field, sizeof(field), name_without_types(name))
mg_bytes name_without_types(const char *name);

mg_batch_sums sums_of_log(const mg_gaslog *log);

/* Counts a transaction that ran. `before` is zero unless it was compared. */
bool stats_count(mg_batch_stats *stats, const mg_batch_entry *entry, const mg_batch_sums *before,
                 bool is_changed, bool is_by_version, mg_error *error);
/* Adds to `errors`, `mismatches` or `changes`, with `note` in the place of the entry's. */
bool stats_list(mg_batch_stats *stats, mg_batch_list *list, const mg_batch_entry *entry,
                const char *note, mg_error *error);
/* Keeps the transaction's log if it is among the worst. */
bool stats_offer_log(mg_batch_stats *stats, const mg_batch_entry *entry, const mg_gaslog *log,
                     mg_error *error);
bool stats_add_shard(mg_batch_stats *stats, mg_batch_shard shard, mg_error *error);

/* All but `before_log`. */
bool stats_add(mg_batch_stats *sum, const mg_batch_stats *more, mg_error *error);
/* Whether lists that were read from a file are in the order that the functions here keep. */
bool stats_are_sound(const mg_batch_stats *stats);
/* Frees what it holds, and leaves `{0}`. */
void stats_clear(mg_batch_stats *stats);

/* --- In stats_file.c --- */

/* All but `before_log`. Sets of shards that are complete are left out. */
void stats_encode(const mg_batch_stats *stats, buffer *out);
/* NULL if the log has none of that name. */
const mg_bytes *attachment_named(const mg_gaslog *log, const char *name);

/* --- In timings.c. These fail only if memory runs out. --- */

/* The timing of that name, which is added if need be. It moves when another is. */
mg_timing *timing_named(mg_batch_stats *stats, mg_bytes name, bool is_native);
void timing_count(mg_timing *timing, uint64_t time, uint64_t gas, uint64_t size);
void timing_add(mg_timing *sum, const mg_timing *more);
bool timings_keep_slow(mg_batch_stats *stats, const mg_slow_call *call);
bool timings_add(mg_batch_stats *sum, const mg_batch_stats *more);

#endif
