#include "run/batch/sum.h"

#include <stdlib.h>

bool merge_into(mg_merger **merger, const mg_gaslog *log, mg_error *error) {
    if (!*merger)
        *merger = mg_merger_new(error);
    return *merger && (!log || mg_merger_add(*merger, log, error));
}

bool check_is_one_transaction(const mg_gaslog *log, mg_error *error) {
    return !(log->is_merged || log->is_partial || log->discarded) ||
           error_set(error, MG_ERROR_ARGUMENT, "it is not the log of one kept transaction, but %s",
                     log->is_merged    ? "a sum of logs, which can only be merged"
                     : log->is_partial ? "a snapshot of a running one"
                                       : "of one that the chain would discard");
}

bool sum_add_log(mg_batch_merger *sum, const mg_batch_entry *entry, const mg_gaslog *log,
                 const mg_gaslog *before, mg_error *error) {
    return merge_into(&sum->costs, log, error) &&
           (!before || merge_into(&sum->before, before, error)) &&
           (log->has_trace || stats_offer_log(&sum->stats, entry, log, error));
}

/* It may take the part over, and leave NULL. */
static bool merge_merger(mg_merger **sum, mg_merger **part, mg_error *error) {
    if (!*sum) {
        *sum = *part;
        *part = NULL;
    }
    if (!*part)
        return true;
    mg_gaslog *log = mg_merger_result(*part, error);
    bool added = log && merge_into(sum, log, error);
    mg_gaslog_free(log);
    return added;
}

bool sum_take(mg_batch_merger *sum, mg_batch_merger *part, mg_error *error) {
    bool added = merge_merger(&sum->costs, &part->costs, error) &&
                 merge_merger(&sum->before, &part->before, error) &&
                 stats_add(&sum->stats, &part->stats, error);
    sum_clear(part);
    return added;
}

void sum_clear(mg_batch_merger *sum) {
    mg_merger_free(sum->costs);
    mg_merger_free(sum->before);
    stats_clear(&sum->stats);
    *sum = (mg_batch_merger){0};
}

static bool annotate_log(const mg_collector_options *options, mg_gaslog *log, mg_error *error) {
    return !options || !options->annotate || options->annotate(options->user, log, error);
}

/* Gives `worst` a log of its own, which is an annotated copy of the one that it had. */
static bool annotate_worst(const mg_collector_options *options, mg_batch_worst *worst,
                           mg_error *error) {
    mg_gaslog *log = mg_gaslog_decode(worst->log, error);
    uint8_t *data = NULL;
    size_t size = 0;
    bool ok =
        log && annotate_log(options, log, error) && mg_gaslog_encode(log, &data, &size, error);
    mg_gaslog_free(log);
    worst->log = (mg_bytes){data, size};
    return ok;
}

static bool attach_before(mg_gaslog *log, mg_merger *merger, const mg_collector_options *options,
                          mg_error *error) {
    mg_gaslog *before = mg_merger_result(merger, error);
    uint8_t *data = NULL;
    size_t size = 0;
    bool ok = before && annotate_log(options, before, error) &&
              mg_gaslog_encode(before, &data, &size, error) &&
              mg_gaslog_attach(log, BEFORE_ATTACHMENT, (mg_bytes){data, size}, error);
    mg_free(data);
    mg_gaslog_free(before);
    return ok;
}

/* The statistics keep their logs as they were, since more may be added to them. */
static bool attach_stats(mg_gaslog *log, const mg_batch_stats *stats,
                         const mg_collector_options *options, mg_error *error) {
    mg_batch_stats shown = *stats;
    mg_batch_worst *copies = NULL;
    size_t copy_count = 0;
    bool ok = true;
    if (options && options->annotate) {
        shown.worst = copies = calloc(MG_BATCH_WORST_LOGS, sizeof *copies);
        ok = copies || error_memory(error);
    }
    for (; ok && copies && copy_count < stats->worst_count; copy_count++) {
        copies[copy_count] = stats->worst[copy_count];
        ok = annotate_worst(options, &copies[copy_count], error);
    }
    buffer data = {0};
    if (ok)
        stats_encode(&shown, &data);
    ok = ok && buffer_check(&data, error) &&
         mg_gaslog_attach(log, STATS_ATTACHMENT, buffer_bytes(&data), error);
    buffer_free(&data);
    for (size_t i = 0; i < copy_count; i++)
        mg_free((void *)copies[i].log.data);
    free(copies);
    return ok;
}

mg_gaslog *sum_result(mg_batch_merger *sum, const mg_collector_options *options, mg_error *error) {
    mg_gaslog *log =
        merge_into(&sum->costs, NULL, error) ? mg_merger_result(sum->costs, error) : NULL;
    if (log && annotate_log(options, log, error) &&
        (!sum->is_batch || attach_stats(log, &sum->stats, options, error)) &&
        (!sum->before || attach_before(log, sum->before, options, error)))
        return log;
    mg_gaslog_free(log);
    return NULL;
}

mg_batch_merger *mg_batch_merger_new(mg_error *error) {
    mg_batch_merger *merger = calloc(1, sizeof *merger);
    if (!merger)
        (void)error_memory(error);
    return merger;
}

void mg_batch_merger_free(mg_batch_merger *merger) {
    if (merger)
        sum_clear(merger);
    free(merger);
}

bool mg_batch_merger_add(mg_batch_merger *merger, const mg_gaslog *log, mg_error *error) {
    mg_batch_stats *stats = NULL;
    if (mg_gaslog_is_batch(log) && !(stats = mg_batch_stats_read(log, error)))
        return false;
    const mg_gaslog *before = stats ? stats->before_log : NULL;
    bool ok = !merger->costs || (before != NULL) == (merger->before != NULL) ||
              error_set(error, MG_ERROR_ARGUMENT,
                        "a batch that compares two builds or schedules can only be merged with "
                        "others that do");
    ok = ok && merge_into(&merger->costs, log, error) &&
         (!before || merge_into(&merger->before, before, error)) &&
         (!stats || stats_add(&merger->stats, stats, error));
    merger->is_batch |= stats != NULL;
    mg_batch_stats_free(stats);
    return ok;
}

mg_gaslog *mg_batch_merger_result(mg_batch_merger *merger, mg_error *error) {
    return sum_result(merger, NULL, error);
}
