/* The caller's thread: it reads entries, hands them to the crew, and counts them in order. */
#include "base/file.h"
#include "base/hex.h"
#include "run/batch/cases.h"
#include "run/batch/checkpoint.h"
#include "run/batch/crew.h"
#include "run/batch/metrics.h"
#include "run/batch/state_copy.h"

#include <movegas/query.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/file.h>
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
    mg_state *own_state;
    mg_address_names names;
    pthread_mutex_t names_lock;
    int folder_lock;
    const char *checkpoint_path;

    source *source;
    source_status reading;
    position read;
    crew *crew;
    rows_file rows;

    mg_batch_merger sum;
    mg_cost cost;
    case_sums cases;
    bookmark resumed;   /* where this run took over */
    bookmark mark;      /* how far it has counted */
    bool has_caught_up; /* it has read the input up to `resumed` */

    mg_batch_progress progress;
    double first_fraction;
    uint64_t start, next_progress, next_metrics, next_checkpoint;
    bool is_stopped;
} batch;

/* --- Setting out --- */

static bool check_options(const mg_batch_options *options, mg_error *error) {
    if ((options->inputs != NULL) + options->has_range + options->has_account != 1)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a batch takes files, a range or an account, and only one of these");
    if (options->shard_count > MG_BATCH_MAX_SHARDS || options->jobs > MG_BATCH_MAX_JOBS)
        return error_set(error, MG_ERROR_LIMIT, "a batch has at most %d shards and %d jobs",
                         MG_BATCH_MAX_SHARDS, MG_BATCH_MAX_JOBS);
    if (options->shard > options->shard_count)
        return error_set(error, MG_ERROR_ARGUMENT, "there is no shard %" PRIu32 " of %" PRIu32,
                         options->shard, options->shard_count);
    return !options->resume || (options->folder && !options->baseline) ||
           error_set(error, MG_ERROR_ARGUMENT,
                     "resuming needs the batch's folder, and cannot fill a baseline");
}

static bool resolve_in_turn(void *user, const char *name, mg_address *address) {
    batch *b = user;
    pthread_mutex_lock(&b->names_lock);
    bool is_known = b->options->names->resolve(b->options->names->user, name, address);
    pthread_mutex_unlock(&b->names_lock);
    return is_known;
}

static bool make_plan(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    const mg_chain_options *what_if = &options->what_if;
    bool is_comparison = what_if->module_count || what_if->gas_schedule_path ||
                         what_if->enable_feature_count || what_if->disable_feature_count;
    if (!options->state && !(b->own_state = mg_state_open_builtin(error)))
        return false;
    if (options->state && options->inputs && !state_copy(options->state, &b->own_state, error))
        return false;
    b->names = (mg_address_names){resolve_in_turn, b};
    b->plan = (plan){.options = options,
                     .state = b->own_state ? b->own_state : options->state,
                     .sender = options->sender,
                     .names = options->names ? &b->names : NULL,
                     .rows = rows_layout_of(options->rows_path, is_comparison),
                     .is_comparison = is_comparison};
    if (address_equal(&options->sender, &(mg_address){{0}}))
        mg_address_parse(MG_BUILTIN_SENDER, &b->plan.sender, NULL);
    return filter_read(&b->plan.filter, options, &b->pool, error);
}

/* Where the file system has no locks, the batch goes on without. */
static bool claim_folder(batch *b, mg_error *error) {
    const char *folder = b->options->folder;
    b->checkpoint_path = arena_format(&b->pool, "%s/batch.checkpoint", folder);
    if (!b->checkpoint_path)
        return error_memory(error);
    if (!folder_make(folder, error))
        return false;
    const char *lock = arena_format(&b->pool, "%s/.batch.lock", folder);
    if (!lock)
        return error_memory(error);
    b->folder_lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (b->folder_lock < 0)
        return error_system(error, errno, "cannot write in %s", folder);
    if (flock(b->folder_lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, MG_ERROR_IO,
                         "another batch is writing to %s: give each a folder of its own", folder);
    return true;
}

static bool take_over(batch *b, mg_error *error) {
    if (!b->options->resume)
        return unlink(b->checkpoint_path) == 0 || errno == ENOENT ||
               error_system(error, errno, "cannot remove %s", b->checkpoint_path);
    if (!file_exists(b->checkpoint_path))
        return true;
    mg_gaslog *so_far = checkpoint_read(b->checkpoint_path, &b->sum, &b->mark, error)
                            ? mg_merger_result(b->sum.costs, error)
                            : NULL;
    if (so_far)
        b->cost = so_far->total;
    mg_gaslog_free(so_far);
    return so_far != NULL;
}

static size_t job_count(const mg_batch_options *options) {
    size_t jobs = options->jobs ? options->jobs : usable_cores();
    return options->sequential ? 1 : jobs < MG_BATCH_MAX_JOBS ? jobs : MG_BATCH_MAX_JOBS;
}

/* Nothing is overwritten until all that can be checked has been. */
static bool open_batch(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    if (!check_options(options, error) || !(b->source = source_open(options, error)) ||
        !make_plan(b, error) || !(b->crew = crew_open(&b->plan, job_count(options), error)) ||
        !bookmark_start(&b->mark, &b->plan, error))
        return false;
    const char *outputs[] = {options->rows_path, options->metrics_path};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (source_reads(b->source, outputs[i]))
            return error_set(error, MG_ERROR_ARGUMENT,
                             "%s is an input of the batch, and would be overwritten", outputs[i]);
    if (options->folder && (!claim_folder(b, error) || !take_over(b, error)))
        return false;
    b->resumed = b->mark;
    b->sum.is_batch = true;
    return (!b->plan.is_comparison || merge_into(&b->sum.before, NULL, error)) &&
           (!options->rows_path ||
            rows_open(&b->rows, options->rows_path, b->plan.rows, b->mark.rows_size, error));
}

static void close_batch(batch *b) {
    crew_close(b->crew);
    rows_close(&b->rows);
    source_close(b->source);
    cases_free(&b->cases);
    sum_clear(&b->sum);
    mg_state_close(b->own_state);
    if (b->folder_lock >= 0)
        close(b->folder_lock);
    pthread_mutex_destroy(&b->names_lock);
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
    while (b->reading != SOURCE_END && skips < SKIPS_AT_A_TIME && (next = crew_vacancy(b->crew))) {
        int wait_ms = crew_is_empty(b->crew) && skips == 0 ? PROGRESS_MS : 0;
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
            crew_submit(b->crew);
        else
            skips++;
    }
    return true;
}

/* --- Counting --- */

/* `list` may be NULL. */
static bool report(batch *b, const task *t, mg_batch_problem_kind kind, mg_batch_list *list,
                   const char *message, mg_error *error) {
    mg_batch_problem problem = {kind, t->item.input, t->item.line, t->entry.version, message};
    if (b->options->problem)
        b->options->problem(b->options->user, &problem);
    return !list || stats_list(&b->sum.stats, list, &t->entry, message, error);
}

static bool report_text(batch *b, const task *t, mg_batch_problem_kind kind, mg_batch_list *list,
                        buffer *text, mg_error *error) {
    if (text->size == 0)
        return true;
    const char *message = buffer_string(text);
    return buffer_check(text, error) && report(b, t, kind, list, message, error);
}

static bool count_cost(batch *b, const task *t, mg_error *error) {
    mg_cost_add(&b->cost, &t->cost);
    return stats_count(&b->sum.stats, &t->entry, &t->before, t->change.size > 0,
                       !b->options->inputs, error) &&
           (!t->log || cases_add(&b->cases, t, error)) &&
           (t->entry.cost.failures == 0 ||
            report(b, t, MG_BATCH_FAILURE, NULL, t->entry.note, error));
}

static bool count_task(batch *b, task *t, mg_error *error) {
    mg_batch_stats *stats = &b->sum.stats;
    b->progress.fraction = t->item.end.fraction;
    if (!t->is_counted)
        return true;
    b->mark.entries = t->item.end.entries;
    b->mark.checksum = t->item.end.checksum;
    b->progress.entries++;
    stats->filtered += t->outcome == TASK_FILTERED;
    stats->checked += t->is_checked;
    return (t->outcome != TASK_RAN || count_cost(b, t, error)) &&
           report_text(b, t, MG_BATCH_ERROR, &stats->errors, &t->error, error) &&
           report_text(b, t, MG_BATCH_MISMATCH, &stats->mismatches, &t->mismatch, error) &&
           report_text(b, t, MG_BATCH_CHANGE, &stats->changes, &t->change, error) &&
           rows_add(&b->rows, buffer_bytes(&t->row), error);
}

static bool collect(batch *b, mg_error *error) {
    for (task *t; (t = crew_oldest(b->crew)); crew_release(b->crew))
        if (!count_task(b, t, error))
            return false;
    return true;
}

/* --- What happens from time to time --- */

static bool save_checkpoint(batch *b, mg_error *error) {
    if (!crew_gather(b->crew, &b->sum, error) || !collect(b, error) || !rows_sync(&b->rows, error))
        return false;
    b->mark.rows_size = b->rows.size;
    /* Read as a log, a checkpoint is that of a batch which has not ended. */
    b->sum.stats.unfinished = 1;
    bool ok = !b->checkpoint_path || checkpoint_write(b->checkpoint_path, &b->sum, &b->mark, error);
    b->sum.stats.unfinished = 0;
    return ok;
}

static const mg_batch_progress *progress_at(batch *b, uint64_t now) {
    mg_batch_progress *progress = &b->progress;
    double gained = progress->fraction - b->first_fraction;
    progress->stats = &b->sum.stats;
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

static bool keep_time(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    uint64_t now = clock_now();
    if (options->progress && is_due(&b->next_progress, now, PROGRESS_MS))
        b->is_stopped = !options->progress(options->user, progress_at(b, now));
    if (options->metrics_path && is_due(&b->next_metrics, now, METRICS_MS) &&
        !metrics_write(options, progress_at(b, now), &b->cost, true, error))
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
    return b->reading == SOURCE_END && crew_is_empty(b->crew);
}

static bool run_entries(batch *b, mg_error *error) {
    b->start = clock_now();
    b->progress.fraction = -1;
    b->sum.stats.unfinished = 0;
    b->has_caught_up = b->resumed.entries == 0;
    is_due(&b->next_checkpoint, b->start, checkpoint_period(b->options));
    while (!is_finished(b) && !b->is_stopped)
        if (!feed(b, error) || !crew_wait(b->crew, PROGRESS_MS, error) || !collect(b, error) ||
            !keep_time(b, error))
            return false;
    return save_checkpoint(b, error);
}

static mg_gaslog *finish(batch *b, mg_error *error) {
    const mg_batch_options *options = b->options;
    mg_batch_shard shard = shard_of(options);
    shard.batch = checksum_number(source_identity(b->source), b->mark.settings);
    b->sum.stats.unfinished = !is_finished(b);
    if (is_finished(b))
        b->progress.fraction = 1;
    bool ok = stats_add_shard(&b->sum.stats, shard, error) &&
              cases_finish(&b->cases, options, error) &&
              (!options->metrics_path ||
               metrics_write(options, progress_at(b, clock_now()), &b->cost, false, error));
    return ok ? sum_result(&b->sum, options, error) : NULL;
}

mg_gaslog *mg_batch_run(const mg_batch_options *options, mg_error *error) {
    batch b = {.options = options, .names_lock = PTHREAD_MUTEX_INITIALIZER, .folder_lock = -1};
    mg_error unwanted;
    error = error ? error : &unwanted;
    mg_gaslog *log = open_batch(&b, error) && run_entries(&b, error) ? finish(&b, error) : NULL;
    close_batch(&b);
    return log;
}
