/* A batch's files for transactions that a program runs itself.
 *
 *     mg_collector_options options = MG_COLLECTOR_OPTIONS_INIT;
 *     options.folder = "out";
 *     mg_collector *collector = mg_collector_open(&options, &error);
 *     mg_collector_add(collector, "swap", 0, log, &error);          // for each transaction
 *     mg_gaslog *sum = mg_collector_result(collector, &error);
 *     mg_render_batch_files(sum, "out", NULL, &error);
 *
 * Memory follows the code that was reached, not the number of transactions. mg_batch_run counts
 * its own entries in the same way, so batch_stats.h and every report take the result. */
#ifndef MOVEGAS_BATCH_COLLECTOR_H
#define MOVEGAS_BATCH_COLLECTOR_H

#include <movegas/baseline.h>
#include <movegas/batch_stats.h>

typedef struct mg_collector mg_collector;

/* All that these point to is borrowed until the collector is closed. Any may be NULL. */
typedef struct mg_collector_options {
    size_t size;
    /* Where the batch's files are to go. It is made, and no other batch may write there until the
     * collector is closed. */
    const char *folder;
    /* A row for each entry: CSV if it ends in ".csv", else JSON lines. By default it is
     * "batch.rows.jsonl" in `folder`; without a folder there are no rows. */
    const char *rows_path;
    /* Gains a case for each label, or else entry function. It is complete after each result. */
    mg_baseline *baseline;

    void *user;
    /* Gets each log of a result once, to give it sources and labels. */
    bool (*annotate)(void *user, mg_gaslog *log, mg_error *error);
} mg_collector_options;

#define MG_COLLECTOR_OPTIONS_INIT                                                                  \
    { .size = sizeof(mg_collector_options) }

/* `options` may be NULL. */
MG_API mg_collector *mg_collector_open(const mg_collector_options *options, mg_error *error);
/* NULL is ignored. */
MG_API void mg_collector_close(mg_collector *collector);

/* Counts a transaction that the chain kept, whether it succeeded or not. Its log needs no sources.
 * `label` may be NULL, and `version`, the ledger version that it took, 0. MG_ERROR_ARGUMENT, for a
 * log that is merged, partial or discarded, changes nothing; after other failures, only close. */
MG_API bool mg_collector_add(mg_collector *collector, const char *label, uint64_t version,
                             const mg_gaslog *log, mg_error *error);
/* Counts a transaction that could not run, and so has no cost. All but `message` may be NULL. */
MG_API bool mg_collector_add_error(mg_collector *collector, const char *label, const char *function,
                                   const char *message, mg_error *error);

/* The merged log so far with its statistics, which the caller frees. The rows so far are then on
 * the disk. More may be added afterwards. */
MG_API mg_gaslog *mg_collector_result(mg_collector *collector, mg_error *error);

#endif
