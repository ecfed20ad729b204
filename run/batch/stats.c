#include "run/batch/stats.h"

#include "base/utf8.h"
#include "run/histogram.h"
#include "run/sorted.h"

#include <inttypes.h>
#include <stdlib.h>

void text_fill(char *field, size_t size, mg_bytes text) {
    size_t kept = text.size < size ? text.size : size - 1;
    while (kept > 0 && kept < text.size && utf8_is_continuation(text.data[kept]))
        kept--;
    if (kept)
        memcpy(field, text.data, kept);
    field[kept] = '\0';
}

mg_bytes name_without_types(const char *name) {
    return (mg_bytes){(const uint8_t *)name, name[0] ? 1 + strcspn(name + 1, "<") : 0};
}

mg_batch_sums sums_of_log(const mg_gaslog *log) {
    return (mg_batch_sums){log->transactions,  log->failures,
                           log->gas_used,      log->total.gas,
                           log->octas_charged, log->total.amount[MG_CATEGORY_STORAGE_REFUND]};
}

static void sums_add(mg_batch_sums *sum, const mg_batch_sums *more) {
    sum->transactions += more->transactions;
    sum->failures += more->failures;
    sum->gas_used += more->gas_used;
    sum->internal_gas += more->internal_gas;
    sum->octas_charged += more->octas_charged;
    sum->octas_refunded += more->octas_refunded;
}

/* --- Lists of entries. Numbers repeat among batches, so each order looks at every field. --- */

static int order_by_number(const void *first, const void *second) {
    const mg_batch_entry *a = first;
    const mg_batch_entry *b = second;
    int order = COMPARE(a->number, b->number);
    order = order ? order : COMPARE(a->version, b->version);
    order = order ? order : strcmp(a->hash, b->hash);
    order = order ? order : strcmp(a->label, b->label);
    order = order ? order : strcmp(a->note, b->note);
    order = order ? order : strcmp(a->function, b->function);
    order = order ? order : strcmp(a->sender, b->sender);
    return order ? order : memcmp(&a->cost, &b->cost, sizeof a->cost);
}

static int order_by_gas(const void *first, const void *second) {
    const mg_batch_entry *a = first;
    const mg_batch_entry *b = second;
    int order = COMPARE(b->cost.gas_used, a->cost.gas_used);
    order = order ? order : COMPARE(b->cost.internal_gas, a->cost.internal_gas);
    return order ? order : order_by_number(a, b);
}

static int order_by_fee(const void *first, const void *second) {
    const mg_batch_entry *a = first;
    const mg_batch_entry *b = second;
    int order = COMPARE(b->cost.octas_charged, a->cost.octas_charged);
    return order ? order : order_by_gas(a, b);
}

static bool list_add(mg_batch_stats *stats, mg_batch_list *list, const mg_batch_list *more) {
    bool is_ranking = list == &stats->costliest;
    bool is_short = list == &stats->failures || list == &stats->errors;
    size_t limit = is_short ? MG_BATCH_LISTED_FAILS : MG_BATCH_LISTED;
    list->total += more->total;
    for (size_t i = 0; i < more->count; i++)
        if (!sorted_keep((void *)&list->entries, &list->count, sizeof *list->entries,
                         is_ranking ? MG_BATCH_TOP_CALLS : limit, &more->entries[i],
                         is_ranking ? order_by_fee : order_by_number))
            return false;
    return true;
}

static bool list_one(mg_batch_stats *stats, mg_batch_list *list, const mg_batch_entry *entry) {
    return list_add(stats, list, &(mg_batch_list){1, (mg_batch_entry *)entry, 1});
}

bool stats_list(mg_batch_stats *stats, mg_batch_list *list, const mg_batch_entry *entry,
                const char *note, mg_error *error) {
    mg_batch_entry noted = *entry;
    FILL(noted.note, note);
    return list_one(stats, list, &noted) || error_memory(error);
}

/* --- Entry functions --- */

static int order_function(const void *name, const void *item) {
    return strcmp(name, ((const mg_batch_function *)item)->worst->function);
}

/* Its function's figures, where `entry` is then the worst unless there is a worse. */
static mg_batch_function *function_for(mg_batch_stats *stats, const mg_batch_entry *entry,
                                       mg_error *error) {
    bool is_known;
    size_t at = sorted_find(stats->functions, stats->function_count, sizeof *stats->functions,
                            entry->function, order_function, &is_known);
    if (!is_known && stats->function_count == MG_BATCH_MAX_FUNCTIONS) {
        error_fill(error, MG_ERROR_LIMIT,
                   "a batch holds at most %d entry functions: filter it, or split it",
                   MG_BATCH_MAX_FUNCTIONS);
        return NULL;
    }
    if (!is_known) {
        mg_batch_entry *worst = malloc(sizeof *worst);
        if (!worst || !sorted_insert((void *)&stats->functions, &stats->function_count,
                                     sizeof *stats->functions, at)) {
            free(worst);
            (void)error_memory(error);
            return NULL;
        }
        stats->functions[at].worst = worst;
    }
    mg_batch_function *function = &stats->functions[at];
    if (!is_known || order_by_gas(entry, function->worst) < 0)
        *function->worst = *entry;
    return function;
}

static bool add_function(mg_batch_stats *stats, const mg_batch_function *more, mg_error *error) {
    mg_batch_function *sum = function_for(stats, more->worst, error);
    if (!sum)
        return false;
    sums_add(&sum->sums, &more->sums);
    sums_add(&sum->before, &more->before);
    sum->changed += more->changed;
    return (histogram_add(&sum->gas_used, HISTOGRAM_BOUNDED, &more->gas_used) &&
            histogram_add(&sum->octas_charged, HISTOGRAM_BOUNDED, &more->octas_charged)) ||
           error_memory(error);
}

/* --- The worst logs. A function whose worst is among the worst of a sum is so in its part too. ---
 */

/* Its function's present log, or else the one that must make room, or else the count. */
static size_t rival_of(const mg_batch_stats *stats, const mg_batch_entry *entry) {
    for (size_t i = 0; i < stats->worst_count; i++)
        if (strcmp(stats->worst[i].entry.function, entry->function) == 0)
            return i;
    return stats->worst_count - (stats->worst_count == MG_BATCH_WORST_LOGS);
}

static bool keep_worst(mg_batch_stats *stats, const mg_batch_worst *offered) {
    size_t at = rival_of(stats, &offered->entry);
    if (at < stats->worst_count) {
        mg_batch_worst *rival = &stats->worst[at];
        int order = order_by_gas(&offered->entry, &rival->entry);
        if ((order ? order : bytes_compare(offered->log, rival->log)) >= 0)
            return true;
        free((void *)rival->log.data);
        memmove(rival, rival + 1, (--stats->worst_count - at) * sizeof *rival);
    }
    mg_batch_worst kept = *offered;
    uint8_t *copy = malloc(offered->log.size + 1);
    kept.log.data = copy ? memcpy(copy, offered->log.data, offered->log.size) : NULL;
    if (copy && sorted_keep((void *)&stats->worst, &stats->worst_count, sizeof kept,
                            MG_BATCH_WORST_LOGS, &kept, order_by_gas))
        return true;
    free(copy);
    return false;
}

bool stats_offer_log(mg_batch_stats *stats, const mg_batch_entry *entry, const mg_gaslog *log,
                     mg_error *error) {
    size_t at = rival_of(stats, entry);
    if (at < stats->worst_count && order_by_gas(entry, &stats->worst[at].entry) > 0)
        return true;
    uint8_t *data = NULL;
    size_t size = 0;
    bool kept = mg_gaslog_encode(log, &data, &size, error) &&
                (keep_worst(stats, &(mg_batch_worst){*entry, {data, size}}) || error_memory(error));
    mg_free(data);
    return kept;
}

/* --- Periods. They are the shortest powers of two of which MG_BATCH_PERIODS span all. --- */

static int order_periods(const void *a, const void *b) {
    return COMPARE(((const mg_batch_period *)a)->start, ((const mg_batch_period *)b)->start);
}

static uint64_t period_start(const mg_batch_stats *stats, uint64_t position) {
    return position >> stats->period_bits << stats->period_bits;
}

static void double_periods(mg_batch_stats *stats) {
    size_t kept = 0;
    stats->period_bits++;
    for (size_t i = 0; i < stats->period_count; i++) {
        mg_batch_period period = stats->periods[i];
        period.start = period_start(stats, period.start);
        if (kept > 0 && stats->periods[kept - 1].start == period.start)
            sums_add(&stats->periods[kept - 1].sums, &period.sums);
        else
            stats->periods[kept++] = period;
    }
    stats->period_count = kept;
}

static bool spans_too_much(const mg_batch_stats *stats) {
    return stats->period_count > 0 &&
           (stats->periods[stats->period_count - 1].start - stats->periods[0].start) >>
               stats->period_bits >= MG_BATCH_PERIODS;
}

static bool add_period(mg_batch_stats *stats, mg_batch_period more, bool is_by_version) {
    stats->is_by_version = is_by_version && (stats->is_by_version || stats->period_count == 0);
    more.start = period_start(stats, more.start);
    bool is_known;
    size_t at = sorted_find(stats->periods, stats->period_count, sizeof more, &more, order_periods,
                            &is_known);
    if (!is_known && !sorted_insert((void *)&stats->periods, &stats->period_count, sizeof more, at))
        return false;
    stats->periods[at].start = more.start;
    sums_add(&stats->periods[at].sums, &more.sums);
    while (spans_too_much(stats))
        double_periods(stats);
    return true;
}

/* --- Shards --- */

static int order_shards(const void *first, const void *second) {
    const mg_batch_shard *a = first;
    const mg_batch_shard *b = second;
    int order = COMPARE(a->batch, b->batch);
    order = order ? order : COMPARE(a->count, b->count);
    return order ? order : COMPARE(a->number, b->number);
}

bool stats_add_shard(mg_batch_stats *stats, mg_batch_shard shard, mg_error *error) {
    bool is_known;
    size_t at = sorted_find(stats->shards, stats->shard_count, sizeof shard, &shard, order_shards,
                            &is_known);
    if (is_known)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "shard %" PRIu64 "/%" PRIu64 " of this batch would be counted twice",
                         shard.number, shard.count);
    /* Those of one input lie together. */
    for (size_t i = at - (at > 0); i <= at && i < stats->shard_count; i++) {
        uint64_t differing = stats->shards[i].batch ^ shard.batch;
        if (differing && differing <= SHARD_STATE_BITS && stats->shards[i].count == shard.count)
            return error_set(error, MG_ERROR_ARGUMENT,
                             "shard %" PRIu64 "/%" PRIu64
                             " ran on another state than shard %" PRIu64
                             " of the same input, or with other code or prices",
                             shard.number, shard.count, stats->shards[i].number);
    }
    if (!sorted_insert((void *)&stats->shards, &stats->shard_count, sizeof shard, at))
        return error_memory(error);
    stats->shards[at] = shard;
    return true;
}

/* --- The whole --- */

bool stats_count(mg_batch_stats *stats, const mg_batch_entry *entry, const mg_batch_sums *before,
                 bool is_changed, bool is_by_version, mg_error *error) {
    mg_batch_function *function = function_for(stats, entry, error);
    if (!function)
        return false;
    sums_add(&stats->sums, &entry->cost);
    sums_add(&stats->before, before);
    sums_add(&function->sums, &entry->cost);
    sums_add(&function->before, before);
    function->changed += is_changed;
    mg_batch_period period = {is_by_version ? entry->version : entry->number, entry->cost};
    return (histogram_count(&function->gas_used, HISTOGRAM_BOUNDED, entry->cost.gas_used) &&
            histogram_count(&function->octas_charged, HISTOGRAM_BOUNDED,
                            entry->cost.octas_charged) &&
            add_period(stats, period, is_by_version) && list_one(stats, &stats->costliest, entry) &&
            (entry->cost.failures == 0 || list_one(stats, &stats->failures, entry))) ||
           error_memory(error);
}

static bool add_lists(mg_batch_stats *sum, const mg_batch_stats *more) {
    bool ok = list_add(sum, &sum->costliest, &more->costliest) &&
              list_add(sum, &sum->failures, &more->failures) &&
              list_add(sum, &sum->errors, &more->errors) &&
              list_add(sum, &sum->mismatches, &more->mismatches) &&
              list_add(sum, &sum->changes, &more->changes) && timings_add(sum, more);
    for (size_t i = 0; ok && i < more->worst_count; i++)
        ok = keep_worst(sum, &more->worst[i]);
    while (sum->period_bits < more->period_bits)
        double_periods(sum);
    for (size_t i = 0; ok && i < more->period_count; i++)
        ok = add_period(sum, more->periods[i], more->is_by_version);
    return ok;
}

bool stats_add(mg_batch_stats *sum, const mg_batch_stats *more, mg_error *error) {
    sums_add(&sum->sums, &more->sums);
    sums_add(&sum->before, &more->before);
    sum->filtered += more->filtered;
    sum->checked += more->checked;
    sum->unfinished += more->unfinished;
    for (size_t i = 0; i < more->shard_count; i++)
        if (!stats_add_shard(sum, more->shards[i], error))
            return false;
    for (size_t i = 0; i < more->function_count; i++)
        if (!add_function(sum, &more->functions[i], error))
            return false;
    return add_lists(sum, more) || error_memory(error);
}

bool stats_are_sound(const mg_batch_stats *stats) {
    bool ok = stats->period_bits <= 64 - 7 && !spans_too_much(stats);
    for (size_t i = 0; ok && i < stats->period_count; i++)
        ok = stats->periods[i].start == period_start(stats, stats->periods[i].start) &&
             (i == 0 || stats->periods[i - 1].start < stats->periods[i].start);
    for (size_t i = 0; ok && i < stats->function_count; i++) {
        const mg_batch_function *function = &stats->functions[i];
        ok = histogram_is_sound(&function->gas_used) &&
             histogram_is_sound(&function->octas_charged) && function->gas_used.count > 0 &&
             function->gas_used.count == function->sums.transactions &&
             (i == 0 || order_function(function->worst->function, function - 1) > 0);
    }
    for (size_t i = 0; ok && i < stats->shard_count; i++) {
        const mg_batch_shard *shard = &stats->shards[i];
        ok = shard->number > 0 && shard->number <= shard->count &&
             shard->count <= MG_BATCH_MAX_SHARDS && (i == 0 || order_shards(shard - 1, shard) < 0);
    }
    return ok;
}

void stats_clear(mg_batch_stats *stats) {
    for (size_t i = 0; i < stats->function_count; i++) {
        free(stats->functions[i].worst);
        histogram_clear(&stats->functions[i].gas_used);
        histogram_clear(&stats->functions[i].octas_charged);
    }
    for (size_t i = 0; i < stats->worst_count; i++)
        free((void *)stats->worst[i].log.data);
    void *arrays[] = {stats->functions,
                      stats->costliest.entries,
                      stats->failures.entries,
                      stats->errors.entries,
                      stats->mismatches.entries,
                      stats->worst,
                      stats->changes.entries,
                      stats->periods,
                      stats->shards,
                      stats->timings,
                      stats->slowest};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    mg_gaslog_free(stats->before_log);
    *stats = (mg_batch_stats){0};
}

void mg_batch_stats_free(mg_batch_stats *stats) {
    if (stats)
        stats_clear(stats);
    free(stats);
}
