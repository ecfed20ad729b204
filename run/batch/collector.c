#include "run/batch/collector.h"

#include "base/file.h"
#include "base/options.h"

#include <movegas/query.h>

#include <stdlib.h>
#include <unistd.h>

bool collector_begin(mg_collector *collector, const mg_collector_options *options,
                     mg_error *error) {
    *collector = (mg_collector){.options = *options, .folder_lock = -1, .sum.is_batch = true};
    if (!options->folder)
        return true;
    char *lock = path_join(options->folder, ".batch.lock", error);
    bool is_taken = false;
    if (lock && folder_make(options->folder, error))
        collector->folder_lock = file_open_locked(lock, &is_taken, error);
    free(lock);
    if (is_taken)
        return error_set(error, MG_ERROR_IO,
                         "another batch is writing to %s: give each a folder of its own",
                         options->folder);
    return collector->folder_lock >= 0;
}

void collector_end(mg_collector *collector) {
    rows_close(&collector->rows);
    sum_clear(&collector->sum);
    task_trim(&collector->own, 0);
    free(collector->own_rows_path);
    if (collector->folder_lock >= 0)
        close(collector->folder_lock);
}

/* --- Counting --- */

/* An entry function is named as a baseline names code: without its address, unless that is the
 * framework's. */
static const char *case_name(task *done) {
    const char *function = done->entry.function;
    const char *module = strstr(function, "::");
    if (done->label.size)
        return buffer_string(&done->label);
    return module && module - function == MG_ADDRESS_TEXT_SIZE - 1 ? module + 2 : function;
}

static bool count_cost(mg_collector *collector, task *done, const mg_gaslog *log, mg_error *error) {
    mg_baseline *baseline = collector->options.baseline;
    mg_cost_add(&collector->cost, &done->cost);
    return stats_count(&collector->sum.stats, &done->entry, &done->before, done->change.size > 0,
                       collector->is_by_version, error) &&
           (!baseline || mg_baseline_add_summary(baseline, case_name(done), log, error));
}

static bool list_text(mg_batch_stats *stats, mg_batch_list *list, const task *done, buffer *text,
                      mg_error *error) {
    if (text->size == 0)
        return true;
    const char *note = buffer_string(text);
    return buffer_check(text, error) && stats_list(stats, list, &done->entry, note, error);
}

bool collector_count(mg_collector *collector, task *done, const mg_gaslog *log, mg_error *error) {
    mg_batch_stats *stats = &collector->sum.stats;
    bool is_failed_setup = done->outcome == TASK_SETUP_FAILED;
    stats->filtered += done->outcome == TASK_FILTERED || is_failed_setup;
    stats->checked += done->is_checked;
    return (done->outcome != TASK_RAN || count_cost(collector, done, log, error)) &&
           (!is_failed_setup ||
            stats_list(stats, &stats->failures, &done->entry, done->entry.note, error)) &&
           list_text(stats, &stats->errors, done, &done->error, error) &&
           list_text(stats, &stats->mismatches, done, &done->mismatch, error) &&
           list_text(stats, &stats->changes, done, &done->change, error) &&
           rows_add(&collector->rows, buffer_bytes(&done->row), error);
}

/* --- The public calls --- */

static bool open_rows(mg_collector *collector, mg_error *error) {
    const char *path = collector->options.rows_path;
    const char *folder = collector->options.folder;
    if (!path && !folder)
        return true;
    if (!path)
        path = collector->own_rows_path = path_join(folder, "batch.rows.jsonl", error);
    return path && rows_open(&collector->rows, path, rows_layout_of(path, false), 0, error);
}

mg_collector *mg_collector_open(const mg_collector_options *options, mg_error *error) {
    mg_collector_options chosen;
    if (!OPTIONS_READ(&chosen, options, error))
        return NULL;
    mg_collector *collector = malloc(sizeof *collector);
    if (!collector) {
        (void)error_memory(error);
        return NULL;
    }
    if (collector_begin(collector, &chosen, error) && open_rows(collector, error))
        return collector;
    mg_collector_close(collector);
    return NULL;
}

void mg_collector_close(mg_collector *collector) {
    if (collector)
        collector_end(collector);
    free(collector);
}

static task *begin_entry(mg_collector *collector, task_outcome outcome, const char *label,
                         const char *function) {
    task *next = &collector->own;
    next->item.end.entries++;
    task_begin(next);
    next->outcome = outcome;
    buffer_text(&next->label, label ? label : "");
    FILL(next->entry.label, label ? label : "");
    FILL_NAME(next->entry.function, function ? function : "");
    return next;
}

static bool end_entry(mg_collector *collector, task *done, const mg_gaslog *log, mg_error *error) {
    if (collector->rows.stream)
        row_format(rows_layout_of(collector->rows.path, false), done);
    return task_check(done, error) && collector_count(collector, done, log, error);
}

bool mg_collector_add(mg_collector *collector, const char *label, uint64_t version,
                      const mg_gaslog *log, mg_error *error) {
    if (!check_is_one_transaction(log, error))
        return false;
    task *done = begin_entry(collector, TASK_RAN, label, log->function);
    done->entry.version = version;
    task_note_log(done, log, NULL);
    return sum_add_log(&collector->sum, &done->entry, log, NULL, error) &&
           end_entry(collector, done, log, error);
}

bool mg_collector_add_error(mg_collector *collector, const char *label, const char *function,
                            const char *message, mg_error *error) {
    task *done = begin_entry(collector, TASK_ERROR, label, function);
    buffer_text(&done->error, message[0] ? message : "it could not run");
    return end_entry(collector, done, NULL, error);
}

mg_gaslog *mg_collector_result(mg_collector *collector, mg_error *error) {
    mg_baseline *baseline = collector->options.baseline;
    mg_gaslog *log = rows_sync(&collector->rows, error)
                         ? sum_result(&collector->sum, &collector->options, error)
                         : NULL;
    if (!log || !baseline || mg_baseline_add_sources(baseline, log, error))
        return log;
    mg_gaslog_free(log);
    return NULL;
}
