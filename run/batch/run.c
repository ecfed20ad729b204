/* The caller's thread: it reads entries, hands them to the workers, and counts them in order. */
#include "base/file.h"
#include "run/batch/checkpoint.h"
#include "run/batch/collector.h"
#include "run/batch/metrics.h"
#include "run/batch/queue.h"
#include "run/thread_pool.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PROGRESS_MS = 100,
    METRICS_MS = 1000,
    CHECKPOINT_MS = 5000,
    NANOSECONDS_IN_MS = 1000000,
    SKIPS_AT_A_TIME = 1 << 14, /* so that skipping a long way can be interrupted too */
};

typedef struct batch {
    const mg_batch_options *options;
    plan plan;
    arena pool;
    const char *checkpoint_path;

    source *source;
    source_status reading;
    position read;
    queue *queue;

    mg_collector collector;
    bookmark resumed;   /* where this run took over */
    bookmark mark;      /* how far it has counted */
    bool has_caught_up; /* it has read the input up to `resumed` */

    mg_batch_progress progress;
    double first_fraction;
    uint64_t start, next_progress, next_metrics, next_checkpoint;
    bool is_stopped;
    bool has_cancelled; /* a task that was, so that no later one moves `mark` */
    bool has_gap;       /* such a later one has been counted */
} batch;

/* --- Setting out --- */

static bool begin_collecting(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    mg_collector_options chosen = {.folder = options->folder,
                                   .baseline = options->baseline,
                                   .user = options->user,
                                   .annotate = options->annotate};
    if (!collector_begin(&b->collector, &chosen, error))
        return false;
    b->collector.is_by_version = !options->inputs;
    if (options->folder)
        b->checkpoint_path = arena_format(&b->pool, "%s/batch.checkpoint", options->folder);
    return !options->folder || b->checkpoint_path || error_memory(error);
}

static bool take_over(batch *b, mg_error *error) {
    if (!b->options->resume)
        return unlink(b->checkpoint_path) == 0 || errno == ENOENT ||
               error_system(error, errno, "cannot remove %s", b->checkpoint_path);
    if (!file_exists(b->checkpoint_path))
        return true;
    mg_gaslog *so_far =
        checkpoint_read(b->checkpoint_path, &b->plan, &b->collector.sum, &b->mark, error)
            ? mg_merger_result(b->collector.sum.costs, error)
            : NULL;
    if (so_far)
        b->collector.cost = so_far->total;
    mg_gaslog_free(so_far);
    return so_far != NULL;
}

static size_t job_count(const mg_batch_options *options) {
    size_t jobs = options->jobs ? options->jobs : processor_count();
    return options->sequential ? 1 : jobs < MG_BATCH_MAX_JOBS ? jobs : MG_BATCH_MAX_JOBS;
}

static bool check_spared(const batch *b, const char *path, mg_error *error) {
    return !source_reads(b->source, path) ||
           error_set(error, MG_ERROR_ARGUMENT,
                     "%s is an input of the batch, and would be overwritten", path);
}

/* The folder gets the files of mg_render_batch_files too. */
static bool check_inputs_are_spared(batch *b, mg_error *error) {
    static const char *const NAMES[] = {"batch.checkpoint", "batch.gaslog", "batch.before.gaslog",
                                        "batch.html"};
    const char *folder = b->options->folder;
    bool ok = check_spared(b, b->options->rows_path, error) &&
              check_spared(b, b->options->metrics_path, error);
    for (size_t i = 0; ok && folder && i < COUNT_OF(NAMES) + MG_BATCH_WORST_LOGS; i++) {
        const char *path = i < COUNT_OF(NAMES) ? arena_format(&b->pool, "%s/%s", folder, NAMES[i])
                                               : arena_format(&b->pool, "%s/worst/%zu.gaslog",
                                                              folder, i + 1 - COUNT_OF(NAMES));
        ok = path ? check_spared(b, path, error) : error_memory(error);
    }
    return ok;
}

/* Nothing is overwritten until all that can be checked has been. */
static bool open_batch(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    if (!plan_check_options(options, error) || !(b->source = source_open(options, error)) ||
        !plan_make(&b->plan, options, error) ||
        !(b->queue = queue_open(&b->plan, job_count(options), error)) ||
        !bookmark_start(&b->mark, &b->plan, source_last_version(b->source), error) ||
        !check_inputs_are_spared(b, error))
        return false;
    if (!begin_collecting(b, error) || (options->folder && !take_over(b, error)))
        return false;
    b->resumed = b->mark;
    return (!b->plan.is_comparison || merge_into(&b->collector.sum.before, NULL, error)) &&
           (!options->rows_path || rows_open(&b->collector.rows, options->rows_path, b->plan.rows,
                                             b->mark.rows_size, error));
}

static void close_batch(batch *b) {
    if (b->plan.cancel)
        mg_cancel_request(b->plan.cancel);
    queue_close(b->queue);
    collector_end(&b->collector);
    source_close(b->source);
    plan_free(&b->plan);
    arena_free(&b->pool);
}

/* --- Reading --- */

static bool check_same_input(const batch *b, mg_error *error) {
    const bookmark *old = &b->resumed;
    bool is_cut = b->reading == SOURCE_END && b->read.entries < old->entries;
    bool differs = b->read.entries == old->entries && b->read.checksum != old->checksum;
    bool is_past = b->read.entries > old->entries && !b->has_caught_up;
    return !(is_cut || differs || is_past) ||
           error_set(error, MG_ERROR_ARGUMENT,
                     "cannot resume: the first %" PRIu64
                     " entries of the input are not those that %s has counted",
                     old->entries, b->checkpoint_path);
}

static bool feed(batch *b, mg_error *error) {
    size_t skips = 0;
    task *next;
    while (b->reading != SOURCE_END && skips < SKIPS_AT_A_TIME &&
           (next = queue_vacancy(b->queue))) {
        int wait_ms = queue_is_empty(b->queue) && skips == 0 ? PROGRESS_MS : 0;
        b->reading = source_next(b->source, &next->item, wait_ms, error);
        if (b->reading == SOURCE_ITEM)
            b->read = next->item.end;
        if (b->reading == SOURCE_FAILED || !check_same_input(b, error))
            return false;
        if (b->reading != SOURCE_ITEM)
            break;
        if (b->read.entries == b->resumed.entries)
            b->has_caught_up = true;
        if (b->read.entries <= b->resumed.entries)
            b->first_fraction = b->read.fraction;
        next->is_counted = next->item.is_mine && b->read.entries > b->resumed.entries;
        if (next->is_counted || b->options->sequential)
            queue_submit(b->queue);
        else
            skips++;
    }
    return true;
}

/* --- Counting --- */

static void report(const batch *b, const task *t, mg_batch_problem_kind kind, const char *message) {
    mg_batch_problem problem = {kind, t->item.input, t->item.line, t->entry.version, message};
    if (b->options->problem && message[0])
        b->options->problem(b->options->user, &problem);
}

static void report_text(const batch *b, const task *t, mg_batch_problem_kind kind, buffer *text) {
    if (text->size)
        report(b, t, kind, buffer_string(text));
}

static bool count_task(batch *b, task *t, mg_error *error) {
    b->has_cancelled |= t->outcome == TASK_CANCELLED;
    b->is_stopped |= b->has_cancelled;
    if (t->outcome == TASK_CANCELLED)
        return true;
    b->progress.fraction = t->item.end.fraction;
    if (!t->is_counted)
        return true;
    b->has_gap |= b->has_cancelled;
    b->mark.entries = t->item.end.entries;
    b->mark.checksum = t->item.end.checksum;
    b->progress.entries++;
    if (t->outcome == TASK_SETUP_FAILED || (t->outcome == TASK_RAN && t->entry.cost.failures))
        report(b, t, MG_BATCH_FAILURE, t->entry.note);
    report_text(b, t, MG_BATCH_ERROR, &t->error);
    report_text(b, t, MG_BATCH_MISMATCH, &t->mismatch);
    report_text(b, t, MG_BATCH_CHANGE, &t->change);
    return collector_count(&b->collector, t, t->log, error);
}

static bool collect(batch *b, mg_error *error) {
    for (task *t; (t = queue_oldest(b->queue)); queue_release(b->queue))
        if (!count_task(b, t, error))
            return false;
    return true;
}

/* --- What happens from time to time --- */

static const mg_batch_progress *progress_at(batch *b, uint64_t now) {
    mg_batch_progress *progress = &b->progress;
    double gained = progress->fraction - b->first_fraction;
    progress->stats = &b->collector.sum.stats;
    progress->seconds = (double)(now - b->start) / 1e9;
    progress->seconds_left = progress->fraction >= 0 && gained > 0
                                 ? progress->seconds * (1 - progress->fraction) / gained
                                 : -1;
    return progress;
}

static bool is_due(uint64_t *next, uint64_t now, uint64_t period_ms) {
    if (now < *next)
        return false;
    *next = now + period_ms * NANOSECONDS_IN_MS;
    return true;
}

static uint64_t checkpoint_period(const mg_batch_options *options) {
    return options->checkpoint_ms ? options->checkpoint_ms : CHECKPOINT_MS;
}

static void show_progress(batch *b, uint64_t now) {
    const mg_batch_options *options = b->options;
    if (options->progress && !b->is_stopped && is_due(&b->next_progress, now, PROGRESS_MS))
        b->is_stopped = !options->progress(options->user, progress_at(b, now));
}

/* Counts every task that has started. Once the batch is stopped, those that take long are
 * cancelled.
 */
static bool count_started_tasks(batch *b, mg_error *error) {
    for (bool is_idle = false; !is_idle;) {
        if (!queue_pause(b->queue, PROGRESS_MS, &is_idle, error))
            return false;
        if (!is_idle && b->is_stopped)
            mg_cancel_request(b->plan.cancel);
        else if (!is_idle)
            show_progress(b, clock_now());
    }
    return queue_gather(b->queue, &b->collector.sum, error) && collect(b, error) &&
           rows_sync(&b->collector.rows, error);
}

/* A checkpoint counts the input up to some entry, so after a gap the last one stands. */
static bool save_checkpoint(batch *b, mg_error *error) {
    if (!count_started_tasks(b, error))
        return false;
    if (!b->checkpoint_path || b->has_gap)
        return true;
    b->mark.rows_size = b->collector.rows.size;
    /* Read as a log, a checkpoint is that of a batch which has not ended. */
    b->collector.sum.stats.unfinished = 1;
    bool ok = checkpoint_write(b->checkpoint_path, &b->collector.sum, &b->mark, error);
    b->collector.sum.stats.unfinished = 0;
    return ok;
}

static bool keep_time(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    uint64_t now = clock_now();
    show_progress(b, now);
    if (options->metrics_path && is_due(&b->next_metrics, now, METRICS_MS) &&
        !metrics_write(options, progress_at(b, now), &b->collector.cost, true, error))
        return false;
    if (!b->checkpoint_path || now < b->next_checkpoint)
        return true;
    bool saved = save_checkpoint(b, error);
    /* Timed from its end, so that a slow disk leaves time for work. */
    is_due(&b->next_checkpoint, clock_now(), checkpoint_period(options));
    return saved;
}

/* --- The run --- */

static bool is_finished(const batch *b) {
    return b->reading == SOURCE_END && queue_is_empty(b->queue) && !b->has_cancelled;
}

static bool run_entries(batch *b, mg_error *error) {
    b->start = clock_now();
    b->progress.fraction = -1;
    b->collector.sum.stats.unfinished = 0;
    b->has_caught_up = b->resumed.entries == 0;
    is_due(&b->next_checkpoint, b->start, checkpoint_period(b->options));
    while (!is_finished(b) && !b->is_stopped)
        if (!feed(b, error) || !queue_wait(b->queue, PROGRESS_MS, error) || !collect(b, error) ||
            !keep_time(b, error))
            return false;
    return save_checkpoint(b, error);
}

static mg_gaslog *finish(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    mg_batch_shard shard = shard_of(options);
    shard.batch = bookmark_batch(&b->mark, source_identity(b->source));
    b->collector.sum.stats.unfinished = !is_finished(b);
    if (is_finished(b))
        b->progress.fraction = 1;
    bool ok = stats_add_shard(&b->collector.sum.stats, shard, error) &&
              (!options->metrics_path || metrics_write(options, progress_at(b, clock_now()),
                                                       &b->collector.cost, false, error));
    mg_gaslog *log = ok ? mg_collector_result(&b->collector, error) : NULL;
    if (!log || !b->plan.layout_change)
        return log;
    const char *note = arena_format(&b->pool, LAYOUT_NOTE "%s", b->plan.layout_change);
    if (note ? mg_gaslog_assume(log, note, error) : error_memory(error))
        return log;
    mg_gaslog_free(log);
    return NULL;
}

mg_gaslog *mg_batch_run(const mg_batch_options *options, mg_error *error) {
    batch b = {.options = options, .collector.folder_lock = -1};
    mg_error unwanted;
    error = error ? error : &unwanted;
    mg_gaslog *log = open_batch(&b, error) && run_entries(&b, error) ? finish(&b, error) : NULL;
    close_batch(&b);
    return log;
}
