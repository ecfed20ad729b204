/* Statistics as the bytes of an attachment: a version, the fields in BCS with numbers as ULEB128,
 * and a CRC-32. One walk over the fields both writes and reads them. */
#include "base/bcs.h"
#include "run/batch/stats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    MAX_BUCKETS = 1 << 13,
    MAX_TIMINGS = 1 << 14,
    MAX_SHARD_ITEMS = 1 << 20,
    CHECKSUM_SIZE = 4,
};

/* No sum of squared nanoseconds comes near it. */
#define MAX_REAL 1e60

typedef struct codec {
    buffer *out; /* NULL when reading */
    bcs_reader in;
    bool lacks_memory;
} codec;

static void walk_number(codec *c, uint64_t *number) {
    if (c->out)
        bcs_write_uleb(c->out, *number);
    else
        *number = bcs_read_uleb(&c->in, UINT64_MAX);
}

static void walk_flag(codec *c, bool *flag) {
    if (c->out)
        buffer_byte(c->out, *flag);
    else
        *flag = bcs_read_bool(&c->in);
}

static void walk_real(codec *c, double *real) {
    uint64_t bits;
    memcpy(&bits, real, sizeof bits);
    walk_number(c, &bits);
    if (c->out)
        return;
    memcpy(real, &bits, sizeof bits);
    if (!(*real >= 0 && *real < MAX_REAL))
        bcs_fail(&c->in, "a time is out of range");
}

static void walk_text(codec *c, char *field, size_t size) {
    if (c->out)
        bcs_write_string(c->out, field);
    else
        text_fill(field, size, bcs_read_bytes(&c->in));
}
#define WALK_TEXT(c, field) walk_text(c, field, sizeof(field))

static void *allocate(codec *c, size_t count, size_t size) {
    void *items = calloc(count ? count : 1, size);
    if (!items) {
        c->lacks_memory = true;
        bcs_fail(&c->in, "out of memory");
    }
    return items;
}

/* `items` is the address of the array's pointer. */
static void walk_array(codec *c, void *items, size_t *count, size_t size, size_t limit,
                       void (*walk)(codec *, void *)) {
    uint8_t **array = (uint8_t **)items;
    if (c->out) {
        bcs_write_uleb(c->out, *count);
    } else {
        size_t wanted = bcs_read_count(&c->in);
        if (wanted > limit)
            bcs_fail(&c->in, "a list is too long");
        *array = wanted <= limit ? allocate(c, wanted, size) : NULL;
        *count = *array ? wanted : 0;
    }
    for (size_t i = 0; i < *count && !c->in.problem; i++)
        walk(c, *array + i * size);
}
#define WALK_ARRAY(c, items, count, limit, walk)                                                   \
    walk_array(c, (void *)&(items), &(count), sizeof *(items), limit, walk)

static void walk_sums(codec *c, mg_batch_sums *sums) {
    walk_number(c, &sums->transactions);
    walk_number(c, &sums->failures);
    walk_number(c, &sums->gas_used);
    walk_number(c, &sums->internal_gas);
    walk_number(c, &sums->octas_charged);
    walk_number(c, &sums->octas_refunded);
}

static void walk_entry(codec *c, void *item) {
    mg_batch_entry *entry = item;
    walk_number(c, &entry->number);
    walk_number(c, &entry->version);
    walk_sums(c, &entry->cost);
    WALK_TEXT(c, entry->function);
    WALK_TEXT(c, entry->label);
    WALK_TEXT(c, entry->hash);
    WALK_TEXT(c, entry->sender);
    WALK_TEXT(c, entry->note);
}

static void walk_list(codec *c, mg_batch_list *list, size_t limit) {
    walk_number(c, &list->total);
    WALK_ARRAY(c, list->entries, list->count, limit, walk_entry);
    if (list->total < list->count)
        bcs_fail(&c->in, "a list is longer than its total");
}

static void walk_bucket(codec *c, void *item) {
    mg_bucket *bucket = item;
    walk_number(c, &bucket->low);
    walk_number(c, &bucket->high);
    walk_number(c, &bucket->count);
}

static void walk_distribution(codec *c, mg_distribution *values) {
    walk_number(c, &values->count);
    walk_number(c, &values->sum);
    walk_number(c, &values->squares[0]);
    walk_number(c, &values->squares[1]);
    WALK_ARRAY(c, values->buckets, values->bucket_count, MAX_BUCKETS, walk_bucket);
}

static void walk_function(codec *c, void *item) {
    mg_batch_function *function = item;
    if (!c->out)
        function->worst = allocate(c, 1, sizeof *function->worst);
    if (!function->worst)
        return;
    walk_entry(c, function->worst);
    walk_sums(c, &function->sums);
    walk_sums(c, &function->before);
    walk_number(c, &function->changed);
    walk_distribution(c, &function->gas_used);
    walk_distribution(c, &function->octas_charged);
}

static void walk_worst(codec *c, void *item) {
    mg_batch_worst *worst = item;
    walk_entry(c, &worst->entry);
    if (c->out) {
        bcs_write_bytes(c->out, worst->log);
        return;
    }
    mg_bytes log = bcs_read_bytes(&c->in);
    uint8_t *copy = allocate(c, log.size, 1);
    if (copy && log.size)
        memcpy(copy, log.data, log.size);
    worst->log = (mg_bytes){copy, log.size};
}

static void walk_period(codec *c, void *item) {
    mg_batch_period *period = item;
    walk_number(c, &period->start);
    walk_sums(c, &period->sums);
}

static void walk_shard(codec *c, void *item) {
    mg_batch_shard *shard = item;
    walk_number(c, &shard->batch);
    walk_number(c, &shard->count);
    walk_number(c, &shard->number);
}

static void walk_timing(codec *c, void *item) {
    mg_timing *timing = item;
    WALK_TEXT(c, timing->name);
    walk_flag(c, &timing->is_native);
    walk_number(c, &timing->count);
    walk_number(c, &timing->paid_count);
    double *sums[] = {&timing->time,         &timing->time_squared,   &timing->gas,
                      &timing->rate,         &timing->rate_squared,   &timing->size,
                      &timing->size_squared, &timing->size_times_time};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        walk_real(c, sums[i]);
}

static void walk_slow_call(codec *c, void *item) {
    mg_slow_call *call = item;
    WALK_TEXT(c, call->name);
    WALK_TEXT(c, call->caller);
    walk_number(c, &call->offset);
    walk_number(c, &call->entry);
    walk_number(c, &call->time);
    walk_number(c, &call->gas);
    walk_number(c, &call->size);
}

static void walk_stats(codec *c, mg_batch_stats *stats) {
    walk_sums(c, &stats->sums);
    walk_sums(c, &stats->before);
    walk_number(c, &stats->filtered);
    walk_number(c, &stats->checked);
    walk_number(c, &stats->unfinished);
    WALK_ARRAY(c, stats->functions, stats->function_count, MG_BATCH_MAX_FUNCTIONS, walk_function);
    walk_list(c, &stats->costliest, MG_BATCH_TOP_CALLS);
    walk_list(c, &stats->failures, MG_BATCH_LISTED_FAILS);
    walk_list(c, &stats->errors, MG_BATCH_LISTED_FAILS);
    walk_list(c, &stats->mismatches, MG_BATCH_LISTED);
    walk_list(c, &stats->changes, MG_BATCH_LISTED);
    WALK_ARRAY(c, stats->worst, stats->worst_count, MG_BATCH_WORST_LOGS, walk_worst);
    WALK_ARRAY(c, stats->periods, stats->period_count, MG_BATCH_PERIODS, walk_period);
    walk_number(c, &stats->period_bits);
    walk_flag(c, &stats->is_by_version);
    WALK_ARRAY(c, stats->shards, stats->shard_count, MAX_SHARD_ITEMS, walk_shard);
    WALK_ARRAY(c, stats->timings, stats->timing_count, MAX_TIMINGS, walk_timing);
    WALK_ARRAY(c, stats->slowest, stats->slow_count, MG_BATCH_TOP_CALLS, walk_slow_call);
}

/* Shards are sorted, so a whole set starts with its first and ends `count` further on. */
static void copy_open_shards(const mg_batch_stats *stats, buffer *out) {
    for (size_t i = 0; i < stats->shard_count; i++) {
        const mg_batch_shard *first = &stats->shards[i];
        size_t last = i + first->count - 1;
        if (last < stats->shard_count && stats->shards[last].batch == first->batch &&
            stats->shards[last].count == first->count)
            i = last;
        else
            buffer_add(out, first, sizeof *first);
    }
}

void stats_encode(const mg_batch_stats *stats, buffer *out) {
    buffer shards = {0};
    copy_open_shards(stats, &shards);
    mg_batch_stats shown = *stats;
    shown.shards = (void *)shards.data;
    shown.shard_count = shards.size / sizeof *shown.shards;
    bcs_write_uleb(out, MG_BATCH_VERSION);
    walk_stats(&(codec){.out = out}, &shown);
    bcs_write_uint(out, crc32_z(0, out->data, out->size), CHECKSUM_SIZE);
    out->failed |= shards.failed;
    buffer_free(&shards);
}

static bool decode(mg_bytes data, mg_batch_stats *stats, mg_error *error) {
    codec c = {.in = bcs_open(data)};
    uint64_t version = bcs_read_uleb(&c.in, UINT64_MAX);
    if (version > MG_BATCH_VERSION)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the batch is from a newer movegas (format %" PRIu64 "; this reads %d)",
                         version, MG_BATCH_VERSION);
    walk_stats(&c, stats);
    if (c.lacks_memory)
        return error_memory(error);
    uint64_t checksum = crc32_z(0, data.data, c.in.offset);
    if (bcs_read_uint(&c.in, CHECKSUM_SIZE) != checksum)
        bcs_fail(&c.in, "a wrong checksum");
    if (!c.in.problem && !stats_are_sound(stats))
        bcs_fail(&c.in, "figures that do not fit together");
    return bcs_finish(&c.in, error) || error_context(error, "the batch's statistics are damaged");
}

const mg_bytes *attachment_named(const mg_gaslog *log, const char *name) {
    for (size_t i = 0; i < log->attachment_count; i++)
        if (strcmp(log->attachments[i].name, name) == 0)
            return &log->attachments[i].data;
    return NULL;
}

bool mg_gaslog_is_batch(const mg_gaslog *log) {
    return attachment_named(log, STATS_ATTACHMENT) != NULL;
}

mg_batch_stats *mg_batch_stats_read(const mg_gaslog *log, mg_error *error) {
    const mg_bytes *data = attachment_named(log, STATS_ATTACHMENT);
    const mg_bytes *before = attachment_named(log, BEFORE_ATTACHMENT);
    if (!data) {
        error_fill(error, MG_ERROR_NOT_FOUND, "the log is not that of a batch");
        return NULL;
    }
    mg_batch_stats *stats = calloc(1, sizeof *stats);
    bool ok = stats ? decode(*data, stats, error) : error_memory(error);
    if (ok && before) {
        stats->before_log = mg_gaslog_decode(*before, error);
        ok = stats->before_log || error_context(error, "the batch's log without the what-if");
    }
    if (ok)
        return stats;
    mg_batch_stats_free(stats);
    return NULL;
}
