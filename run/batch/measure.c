/* Running one transaction in every way that the batch asks for. */
#include "run/batch/worker.h"

#include "base/file.h"
#include "base/hex.h"

#include <movegas/outcome.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    HASH_BYTES_IN_NAME = 4
};

#define SETUP_NOTE "set-up that the filter leaves out"

/* One run. Without a log it has no cost, and `cause` says why. */
typedef struct attempt {
    mg_result *result;
    mg_gaslog *log;
    mg_error cause;
} attempt;

static mg_result *run_on(const worker *w, const subject *what, mg_chain *chain, bool keep,
                         mg_error *error) {
    mg_run_options options = {.keep = keep, .fund = w->plan->options->fund};
    return what->recorded ? mg_case_run(what->recorded, chain, error)
                          : mg_chain_run(chain, what->transaction, &options, error);
}

bool is_accident(const mg_error *cause) {
    return cause->code == MG_ERROR_MEMORY || cause->code == MG_ERROR_IO ||
           mg_error_cause(cause) == MG_CAUSE_CANCELLED;
}

/* False after an accident. */
static bool profile(const worker *w, const subject *what, mg_chain *chain, mg_profiler *profiler,
                    bool keep, attempt *run, mg_error *error) {
    if (!mg_profiler_attach(profiler, chain, error))
        return false;
    run->result = run_on(w, what, chain, keep, &run->cause);
    mg_chain_detach(chain, profiler);
    if (run->result && run->result->discarded)
        error_fill(&run->cause, MG_ERROR_ARGUMENT, "the chain would discard it: %s",
                   run->result->vm_status);
    else if (run->result)
        run->log = mg_profiler_take(profiler, &run->cause);
    return run->log || !is_accident(&run->cause) || error_copy(error, &run->cause);
}

static void attempt_free(attempt *run) {
    mg_result_free(run->result);
    mg_gaslog_free(run->log);
}

bool run_as_setup(worker *w, task *t, const subject *what, mg_error *error) {
    mg_result *result = run_on(w, what, what->chains->plain, true, error);
    if (!result)
        return error_context(error, SETUP_NOTE);
    if (!result->success) {
        buffer note = {0};
        buffer_format(&note, SETUP_NOTE ": %s", result->vm_status);
        FILL(t->entry.note, note.failed ? SETUP_NOTE : buffer_string(&note));
        buffer_free(&note);
        t->outcome = TASK_SETUP_FAILED;
    }
    mg_result_free(result);
    return true;
}

static bool time_steps(worker *w, const task *t, const subject *what, mg_error *error) {
    mg_chain *chain = what->chains->what_if ? what->chains->what_if : what->chains->plain;
    mg_hooks hooks = timer_hooks(w->timer);
    for (int run = 0; run < 2; run++) {
        mg_error cause;
        timer_start(w->timer, t->entry.number, run > 0);
        if (!mg_chain_attach(chain, &hooks, error))
            return false;
        mg_result *result = run_on(w, what, chain, false, &cause);
        mg_chain_detach(chain, hooks.user);
        mg_result_free(result);
        if (!result)
            return !is_accident(&cause) || error_copy(error, &cause);
    }
    return timer_finish(w->timer, error);
}

/* A replay ran with the maximum that its sender chose, so only a new transaction is tried. */
static bool find_max_gas(const worker *w, task *t, const subject *what, const attempt *run,
                         mg_error *error) {
    if (what->recorded || run->result->status_code != MG_STATUS_OUT_OF_GAS)
        return true;
    mg_chain *chain = what->chains->what_if ? what->chains->what_if : what->chains->plain;
    mg_run_options options = {.fund = w->plan->options->fund};
    bool needs_funds;
    mg_error cause;
    mg_result *enough =
        mg_chain_find_max_gas(chain, what->transaction, &options, &needs_funds, &cause);
    if (!enough)
        return !is_accident(&cause) || error_copy(error, &cause);
    t->max_gas_needed = enough->success ? enough->max_gas : 0;
    mg_result_free(enough);
    return true;
}

/* Frees the comparison. */
static bool note_differences(buffer *note, mg_comparison *comparison) {
    if (!comparison)
        return false;
    for (size_t i = 0; !comparison->equal && i < comparison->difference_count; i++)
        buffer_format(note, "%s%s", i ? "; " : "", comparison->differences[i]);
    if (!comparison->equal && note->size == 0)
        buffer_text(note, "the outcomes differ");
    mg_comparison_free(comparison);
    return true;
}

static bool save_trace(const worker *w, task *t, const subject *what, mg_error *error) {
    const mg_case_info *info = mg_case_describe(what->recorded);
    char digits[2 * HASH_BYTES_IN_NAME + 1];
    char name[64];
    snprintf(name, sizeof name, "mismatch-%" PRIu64 "-%s.gaslog", info->version,
             hex_format((mg_bytes){info->hash, HASH_BYTES_IN_NAME}, digits));
    char *path = path_join(w->plan->options->folder, name, error);
    mg_profiler *tracer =
        path ? mg_profiler_new(&(mg_profiler_options){.trace = true}, error) : NULL;
    attempt run = {0};
    bool ok = tracer && profile(w, what, what->chains->plain, tracer, false, &run, error) &&
              (!run.log || mg_gaslog_write(run.log, path, error));
    if (ok && run.log) {
        buffer note = {0};
        buffer_format(&note, "(trace in %s) %s", name, buffer_string(&t->mismatch));
        buffer_free(&t->mismatch);
        t->mismatch = note;
    }
    attempt_free(&run);
    mg_profiler_free(tracer);
    free(path);
    return ok;
}

static bool check_record(const worker *w, task *t, const subject *what, const attempt *plain,
                         mg_gaslog *shown, mg_error *error) {
    const mg_batch_options *options = w->plan->options;
    if (!what->recorded || !plain->result || options->skip_comparison)
        return true;
    mg_comparison *found = mg_case_compare(what->recorded, plain->result, error);
    t->is_checked = found && !found->skipped_outcome;
    /* As assumptions they are merged, so each is reported once. */
    for (size_t i = 0; found && plain->log && i < found->skipped_count; i++) {
        if (!mg_gaslog_assume(shown ? shown : plain->log, found->skipped[i], error)) {
            mg_comparison_free(found);
            return false;
        }
    }
    return note_differences(&t->mismatch, found) &&
           (t->mismatch.size == 0 || !options->folder || save_trace(w, t, what, error));
}

static bool compare(const worker *w, task *t, const subject *what, const attempt *before,
                    const attempt *after, mg_error *error) {
    if (before->log && after->log) {
        mg_comparison *found =
            mg_compare_effects(what->transaction, before->result, after->result, error);
        if (found && !found->status_equal) {
            t->outcome = TASK_OTHER_STATUS;
            buffer_text(&t->change, "left out of the saving: ");
            if (w->plan->layout_change)
                buffer_format(&t->change, LAYOUT_NOTE "%s; ", w->plan->layout_change);
        }
        return note_differences(&t->change, found);
    }
    if (before->log)
        buffer_format(&t->change, "it no longer runs: %s", after->cause.message);
    else if (after->log)
        buffer_format(&t->change, "it did not run before: %s", before->cause.message);
    return true;
}

bool count_log(worker *w, task *t, mg_gaslog *log, const mg_gaslog *before, mg_error *error) {
    task_note_log(t, log, before);
    if (t->outcome != TASK_OTHER_STATUS)
        t->outcome = TASK_RAN;
    bool ok = t->outcome != TASK_RAN || sum_add_log(&w->sum, &t->entry, log, before, error);
    if (w->plan->options->baseline)
        t->log = log;
    else
        mg_gaslog_free(log);
    return ok;
}

/* The plain run comes last, since in a sequential batch it moves the state on. */
bool measure(worker *w, task *t, const subject *what, mg_error *error) {
    const chain_pair *chains = what->chains;
    bool keep = w->plan->options->sequential;
    attempt plain = {0};
    attempt what_if = {0};
    attempt *shown = chains->what_if ? &what_if : &plain;
    bool ok = (!w->timer || time_steps(w, t, what, error)) &&
              (!chains->what_if ||
               profile(w, what, chains->what_if, w->profiler, false, &what_if, error)) &&
              profile(w, what, chains->plain, w->profiler, keep, &plain, error) &&
              check_record(w, t, what, &plain, shown->log, error) &&
              (!chains->what_if || compare(w, t, what, &plain, &what_if, error)) &&
              (plain.log || error_copy(error, &plain.cause)) &&
              (shown->log || error_copy(error, &shown->cause)) &&
              find_max_gas(w, t, what, shown, error);
    if (ok) {
        mg_gaslog *log = shown->log;
        shown->log = NULL;
        ok = count_log(w, t, log, plain.log, error);
    }
    attempt_free(&plain);
    attempt_free(&what_if);
    return ok;
}
