#include "run/scenario/sizes.h"

#include <inttypes.h>

enum {
    MAX_CHECKPOINTS = 256,
    CHECKPOINTS_IN_BUDGET = 16, /* a search makes one at least this often */
    FIRST_STRETCH = 16,         /* rounds, after which a search first looks at its pace */
};

/* The run after some rounds of the shared repeat. Its state never changes again. It is a fork and
 * not a snapshot, since a snapshot keeps every value that is replaced after it. */
typedef struct size_checkpoint {
    uint64_t rounds;
    mg_state *state;
    run_progress progress;
    struct size_checkpoint *next;
} size_checkpoint;

void sizes_divide(design *d, size_t variable) {
    const uint32_t bit = 1U << variable;
    const plan_step *step = d->plan->steps;
    while (step && !(step->sizes_used & bit))
        step = step->next;
    d->variable = variable;
    d->loop = step && step->kind == KEY_REPEAT && !(step->body_sizes_used & bit) ? step : NULL;
    d->ending = d->loop ? step->next : step;
    for (size_t i = 0; i < d->plan->size_count; i++)
        scope_push(&d->scope, d->plan->sizes[i].name)->value = d->plan->sizes[i].values[0];
}

void sizes_set(design *d, uint64_t size) {
    if (d->plan->size_count > 0)
        d->scope.numbers[d->variable].value = size;
}

/* A count that depends on a saved value is taken as 0, and one on a counter as at its largest. */
static double count_steps(design *d, const plan_step *step, const plan_step *end) {
    double count = 0;
    for (; step != end; step = step->next) {
        uint64_t rounds = 0;
        count++;
        if (step->kind != KEY_REPEAT || !step_number(d, step, KEY_REPEAT, &rounds, NULL))
            continue;
        scope_push(&d->scope, counter_name(step->given[KEY_AS]))->value = excess(rounds, 1);
        count += (double)rounds * count_steps(d, step->body, NULL);
        d->scope.number_count--;
    }
    return count;
}

void sizes_count_steps(design *d, double *shared, double *own) {
    *shared = count_steps(d, d->plan->steps, d->ending);
    *own = count_steps(d, d->ending, NULL);
}

bool failure_to_error(const design *d, const step_failure *failure, mg_error *error) {
    error_fill(error, MG_ERROR_ARGUMENT, "%s", failure->message);
    if (d->plan->size_count > 0 && d->checkpoints)
        error_fill_context(error, "at %s = %" PRIu64, d->scope.numbers[d->variable].name,
                           d->scope.numbers[d->variable].value);
    return design_at(d, failure->step, error);
}

/* --- Checkpoints --- */

static bool copy_progress(run_progress *to, const run_progress *from, mg_error *error) {
    json_decref(to->saved);
    json_decref(to->moved);
    *to = *from;
    to->saved = json_copy(from->saved);
    to->moved = json_copy(from->moved);
    return (to->saved && to->moved) || error_memory(error);
}

/* Goes on over a new fork of `base`. */
static bool work_on(design *d, mg_state *base, mg_error *error) {
    mg_state *fork = mg_state_fork(base, error);
    if (!fork || !mg_chain_set_state(d->chain, fork, error)) {
        mg_state_close(fork);
        return false;
    }
    mg_inspector_close(d->inspector);
    mg_state_close(d->working);
    d->working = fork;
    d->inspector = mg_chain_inspector(d->chain, error);
    return d->inspector != NULL;
}

static bool return_to(design *d, const size_checkpoint *checkpoint, mg_error *error) {
    bool ok = copy_progress(&d->progress, &checkpoint->progress, error);
    d->scope.saved = d->progress.saved;
    return ok && work_on(d, checkpoint->state, error);
}

static bool add_checkpoint(design *d, uint64_t rounds, mg_error *error) {
    if (d->checkpoint_count == MAX_CHECKPOINTS)
        return true;
    size_checkpoint *added = arena_new(&d->pool, size_checkpoint, 1);
    if (!added)
        return error_memory(error);
    added->rounds = rounds;
    added->state = d->working;
    added->next = d->checkpoints;
    d->checkpoints = added;
    d->checkpoint_count++;
    d->working = NULL;
    return copy_progress(&added->progress, &d->progress, error) && work_on(d, added->state, error);
}

bool sizes_begin(design *d, mg_state *start, mg_error *error) {
    if (!work_on(d, start, error))
        return false;
    for (size_t i = 0; i < d->plan->account_count; i++) {
        const plan_account *account = &d->plan->accounts[i];
        mg_address address;
        if (!account->is_family && account->balance > 0 &&
            names_get(d->addresses, account->name, &address) &&
            !mg_chain_fund(d->chain, &address, account->balance, error))
            return design_at(d, account, error);
    }
    d->is_shared = true;
    for (const plan_step *step = d->plan->steps; step != (d->loop ? d->loop : d->ending);
         step = step->next) {
        if (!step_run(d, step, true, error))
            return d->failure && failure_to_error(d, d->failure, error);
    }
    return add_checkpoint(d, 0, error);
}

/* --- The shared repeat --- */

/* A search may have to come back to a size a little below the one that it tries, or to one before a
 * failure. So it leaves checkpoints ever closer to its goal, and at intervals of time. It gives up
 * as soon as its pace shows that the goal is beyond the budget. */
static bool search_rounds(design *d, uint64_t rounds, uint64_t *done, mg_error *error) {
    const run_watch *watch = d->watch;
    double last_checkpoint = watch->now;
    uint64_t mark = rounds - (rounds - *done) / 8;
    for (uint64_t stretch = FIRST_STRETCH; *done < rounds; stretch += stretch / 4) {
        uint64_t from = *done;
        double start = watch->now;
        if (!step_repeat(d, d->loop, smaller(from + stretch, mark), false, done, error))
            return false;
        double pace = (watch->now - start) / (double)(*done - from);
        bool is_pace_sure = watch->now - start > watch->budget / 256;
        if (is_pace_sure && pace * (double)(rounds - *done) > 2 * (watch->deadline - watch->now))
            return error_set(error, MG_ERROR_LIMIT, "the set-up would take longer than the budget");
        if (*done < mark && watch->now < last_checkpoint + watch->budget / CHECKPOINTS_IN_BUDGET)
            continue;
        if (*done < rounds && !add_checkpoint(d, *done, error))
            return false;
        last_checkpoint = watch->now;
        mark = *done < mark ? mark : rounds - (rounds - *done) / 8;
    }
    return true;
}

/* Brings the working state to the end of the shared repeat, at the present size. */
static bool reach_size(design *d, mg_error *error) {
    uint64_t rounds = 0;
    const size_checkpoint *nearest = d->checkpoints;
    while (nearest->next)
        nearest = nearest->next; /* to the oldest, which has the values that the count may use */
    d->scope.saved = nearest->progress.saved;
    bool is_counted = !d->loop || step_number(d, d->loop, KEY_REPEAT, &rounds, error);
    d->scope.saved = d->progress.saved;
    if (!is_counted)
        return false;
    if (d->loop_failure && rounds > d->loop_rounds) {
        d->failure = d->loop_failure;
        return false;
    }
    for (const size_checkpoint *each = d->checkpoints; each; each = each->next) {
        if (each->rounds <= rounds && each->rounds > nearest->rounds)
            nearest = each;
    }
    uint64_t done = nearest->rounds;
    if (!return_to(d, nearest, error))
        return false;
    if (done == rounds)
        return true;
    d->is_shared = true;
    if (d->is_recording ? step_repeat(d, d->loop, rounds, true, &done, error)
                        : search_rounds(d, rounds, &done, error))
        return add_checkpoint(d, rounds, error);
    if (d->failure) {
        d->loop_failure = d->failure;
        d->loop_rounds = done;
    }
    return false;
}

uint64_t sizes_loop_limit(design *d) {
    uint64_t below = 0;
    uint64_t above = MG_SCENARIO_MAX_SIZE;
    while (d->loop_failure && above - below > 1) {
        uint64_t middle = below + (above - below) / 2;
        uint64_t rounds = 0;
        sizes_set(d, middle);
        step_number(d, d->loop, KEY_REPEAT, &rounds, NULL);
        *(rounds > d->loop_rounds ? &above : &below) = middle;
    }
    return d->loop_failure ? above : 0;
}

/* --- The ending --- */

static void note_failure(const design *d, size_trial *trial, size_t from_step, size_t to_step) {
    for (size_t label = 0; label < d->plan->measure_count; label++) {
        size_t index = d->plan->measures[label]->index;
        if (index >= from_step && index <= to_step)
            trial->failures[label] = d->failure;
    }
    if (!trial->first_failure)
        trial->first_failure = d->failure;
    if (!trial->first_abort && !d->failure->is_limit)
        trial->first_abort = d->failure;
}

/* The failure of an earlier measured step that this one builds on; or NULL. */
static const step_failure *failed_need(const design *d, const size_trial *trial,
                                       const plan_step *step) {
    for (int label = 0; label < step->label; label++) {
        if (d->needs[step->label] & label_bit((size_t)label) && trial->failures[label])
            return trial->failures[label];
    }
    return NULL;
}

/* After a measured step fails, those that do not build on it still run, so that each has its own
 * breaking point. Any other failure is that of all the steps after it. */
static bool run_ending(design *d, size_trial *trial, size_t last_step, mg_error *error) {
    d->is_shared = false;
    d->needed_by_all = 0;
    json_object_clear(d->writers);
    for (const plan_step *step = d->ending; step && step->index <= last_step; step = step->next) {
        d->failure = failed_need(d, trial, step);
        if (!d->failure && step_run(d, step, true, error))
            continue;
        /* A step may lack a value that one which failed was to save. */
        if (!d->failure && trial->first_failure && error->code == MG_ERROR_NOT_FOUND)
            d->failure = trial->first_failure;
        if (!d->failure)
            return false;
        bool ends = step->label == NO_LABEL || (d->is_recording && !d->failure->is_limit);
        note_failure(d, trial, step->index, ends ? SIZE_MAX : step->index);
        if (ends)
            break;
    }
    return true;
}

const size_trial *sizes_try(design *d, uint64_t size, int label, mg_error *error) {
    for (const size_trial *known = d->trials; known && label != NO_LABEL; known = known->next) {
        if (known->size == size && known->known & label_bit((size_t)label))
            return known;
    }
    size_trial trial = {.size = size, .next = d->trials};
    size_t last_step = label == NO_LABEL ? SIZE_MAX : d->plan->measures[label]->index;
    sizes_set(d, size);
    d->failure = NULL;
    if (reach_size(d, error) ? !run_ending(d, &trial, last_step, error) : !d->failure)
        return NULL;
    if (d->failure && d->failure == d->loop_failure)
        note_failure(d, &trial, d->loop->index, SIZE_MAX);
    for (size_t i = 0; i < d->plan->measure_count; i++) {
        bool has_run = !trial.failures[i] && d->progress.readings[i].runs > 0;
        if (trial.failures[i] || d->plan->measures[i]->index <= last_step)
            trial.known |= label_bit(i);
        trial.measured |= has_run ? label_bit(i) : 0;
        trial.net[i] = mean_net(&d->progress.readings[i]);
    }
    size_trial *kept = arena_copy(&d->pool, &trial, sizeof trial);
    if (kept)
        d->trials = kept;
    else
        (void)error_memory(error);
    return kept;
}

bool sizes_keep_state(design *d, mg_error *error) {
    mg_state *earlier = d->last_state;
    json_decref(d->last_saved);
    json_decref(d->last_moved);
    d->last_saved = json_copy(d->progress.saved);
    d->last_moved = json_copy(d->progress.moved);
    d->last_state = d->working;
    d->working = NULL;
    bool ok = (d->last_saved && d->last_moved) || error_memory(error);
    mg_state_close(earlier);
    return ok;
}

void sizes_close(design *d) {
    for (size_checkpoint *each = d->checkpoints; each; each = each->next) {
        mg_state_close(each->state);
        json_decref(each->progress.saved);
        json_decref(each->progress.moved);
    }
    mg_state_close(d->working);
    mg_state_close(d->last_state);
}
