/* The breaking point: predicted from the use of the chain's limits, and then found by running. */
#include "run/scenario/search.h"

#include "run/scenario/fit.h"

enum {
    /* A search gives up a prediction once a size this many times as large has run. */
    MOST_OVERSHOOT = 8,
    LARGEST_WRITE = 9, /* its row below */
};

/* The limits of a log's headroom, and how a transaction that passes one fails. */
static const struct {
    const char *name;
    mg_status status;
    bool is_of_writes;
} LIMITS[MAX_USES] = {
    {"execution gas", MG_STATUS_EXECUTION_LIMIT_REACHED, false},
    {"IO gas", MG_STATUS_IO_LIMIT_REACHED, false},
    {"memory", MG_STATUS_MEMORY_LIMIT_EXCEEDED, false},
    {"dependencies", MG_STATUS_DEPENDENCY_LIMIT_REACHED, false},
    {"dependency size", MG_STATUS_DEPENDENCY_LIMIT_REACHED, false},
    {"maximum gas", MG_STATUS_OUT_OF_GAS, false},
    {"storage fee", MG_STATUS_STORAGE_LIMIT_REACHED, true},
    {"transaction size", MG_STATUS_EXCEEDED_MAX_TRANSACTION_SIZE, false},
    {"writes", MG_STATUS_STORAGE_WRITE_LIMIT_REACHED, true},
    [LARGEST_WRITE] = {"largest write", MG_STATUS_STORAGE_WRITE_LIMIT_REACHED, true},
    {"all writes", MG_STATUS_STORAGE_WRITE_LIMIT_REACHED, true},
    {"largest event", MG_STATUS_STORAGE_WRITE_LIMIT_REACHED, false},
    {"all events", MG_STATUS_STORAGE_WRITE_LIMIT_REACHED, false},
};

static const mg_headroom *headroom_of(const mg_gaslog *log, size_t limit) {
    for (size_t i = 0; LIMITS[limit].name && i < log->headroom_count; i++) {
        if (strcmp(log->headroom[i].name, LIMITS[limit].name) == 0)
            return &log->headroom[i];
    }
    return NULL;
}

/* The IO gas for the unused ends of large slots' last pages. With it, a slot that has just begun a
 * page would seem to grow several times as fast as it does. */
static uint64_t padding_gas(const mg_gaslog *log) {
    uint64_t per_byte = 0;
    uint64_t bytes = 0;
    mg_gaslog_parameter(log, "txn.storage_io_per_state_byte_read", &per_byte);
    for (size_t i = 0; i < log->charge_count; i++) {
        const mg_log_charge *load = &log->charges[i];
        if (load->kind == MG_CHARGE_LOAD && load->gas.units > 0 && load->size > PAGE_SIZE_BYTES)
            bytes += divide_up(load->size, PAGE_SIZE_BYTES) * PAGE_SIZE_BYTES - load->size;
    }
    return bytes * per_byte;
}

/* At small sizes, the largest write is often another slot than the one that grows. */
static bool note_writes(step_record *record) {
    if (!record->written && !(record->written = json_object()))
        return false;
    for (size_t i = 0; i < record->log->charge_count; i++) {
        const mg_log_charge *write = &record->log->charges[i];
        if (write->kind != MG_CHARGE_WRITE)
            continue;
        if (record->size_count == 0 && json_object_get(record->written, write->name) == NULL &&
            json_object_set_new_nocheck(record->written, write->name, json_array()) != 0)
            return false;
        json_t *list = json_object_get(record->written, write->name);
        if (list && json_array_size(list) == record->size_count &&
            json_array_append_new(list, json_integer(0)) != 0)
            return false;
        json_t *size = json_array_get(list, record->size_count);
        json_integer_set(size, (json_int_t)larger((uint64_t)json_integer_value(size),
                                                  write->key_size + write->size));
    }
    return true;
}

bool limits_note_use(design *d, uint64_t size, mg_error *error) {
    for (step_record *record = d->records; record < d->records + d->plan->step_count; record++) {
        if (!record->is_log_current)
            continue;
        record->is_log_current = false;
        if (!record->used &&
            !(record->used = arena_array(&d->pool, MAX_USES, sizeof *record->used)))
            return error_memory(error);
        for (size_t limit = 0; limit < MAX_USES; limit++) {
            const mg_headroom *headroom = headroom_of(record->log, limit);
            bool is_io = LIMITS[limit].status == MG_STATUS_IO_LIMIT_REACHED;
            record->used[limit][record->size_count] =
                excess(headroom ? headroom->used : 0, is_io ? padding_gas(record->log) : 0);
        }
        if (!note_writes(record))
            return error_memory(error);
        record->sizes[record->size_count++] = size;
    }
    return true;
}

/* --- Predicting --- */

typedef struct prediction {
    uint64_t size; /* 0 for none */
    size_t limit;
    const plan_step *step;
    bool is_firm; /* what it extends has a class; otherwise it only tells a search where to look */
} prediction;

/* Keeps the nearest prediction, and a firm one before any other. */
static void predict_use(const design *d, const plan_step *step, size_t limit, const uint64_t *used,
                        prediction *best) {
    const step_record *record = &d->records[step->index];
    const mg_headroom *headroom = headroom_of(record->log, limit);
    mg_growth_class whole = step->label == NO_LABEL ? MG_GROWTH_UNKNOWN : d->classes[step->label];
    if (!headroom || whole == MG_GROWTH_CONSTANT || whole == MG_GROWTH_LOGARITHMIC)
        return;
    size_series use = {record->sizes, used, record->size_count};
    mg_growth_class shape = fit_exact(use);
    /* IO is level until a slot outgrows its first page, and that bend is no curve. */
    if (!shape && (shape = fit_loose(use)) > MG_GROWTH_LINEAR &&
        LIMITS[limit].status == MG_STATUS_IO_LIMIT_REACHED && whole <= MG_GROWTH_LINEAR)
        shape = MG_GROWTH_LINEAR;
    shape = whole && shape > whole ? whole : shape;
    bool is_firm = shape || whole;
    if (!shape && fit_keeps_rising(use))
        shape = MG_GROWTH_LINEAR;
    /* Execution is a sum, in which the step's worst class may still be a small term. */
    if (LIMITS[limit].status == MG_STATUS_EXECUTION_LIMIT_REACHED && whole > shape)
        shape = whole;
    uint64_t size = fit_predict(use, shape, headroom->limit);
    if (size && (!best->size || (is_firm == best->is_firm ? size < best->size : is_firm)))
        *best = (prediction){size, limit, step, is_firm};
}

static void predict_step(const design *d, const plan_step *step, prediction *best) {
    const step_record *record = &d->records[step->index];
    for (size_t limit = 0; record->size_count > 0 && limit < MAX_USES; limit++)
        predict_use(d, step, limit, record->used[limit], best);
    for (void *at = json_object_iter(record->written); at;
         at = json_object_iter_next(record->written, at)) {
        const json_t *list = json_object_iter_value(at);
        uint64_t bytes[MG_SCENARIO_MAX_SIZES];
        for (size_t i = 0; i < json_array_size(list); i++)
            bytes[i] = (uint64_t)json_integer_value(json_array_get(list, i));
        if (json_array_size(list) == record->size_count)
            predict_use(d, step, LARGEST_WRITE, bytes, best);
    }
}

/* Considers the measured step, and the steps whose failure would be its own. */
static void predict(const design *d, const plan_step *step, bool is_nested, size_t label,
                    prediction *best) {
    const plan_step *measured = d->plan->measures[label];
    for (; step && (is_nested || step->index <= measured->index); step = step->next) {
        if (is_nested || step->label == NO_LABEL || step == measured ||
            d->needs[label] & label_bit((size_t)step->label))
            predict_step(d, step, best);
        predict(d, step->body, true, label, best);
    }
}

/* --- Searching --- */

bool search_try(design *d, uint64_t size, size_t label, const size_trial **trial, mg_error *error) {
    mg_error fault = {0};
    *trial = sizes_try(d, size, (int)label, &fault);
    d->watch->is_stopped |= !*trial && mg_error_cause(&fault) == MG_CAUSE_CANCELLED;
    return *trial || (fault.code != MG_ERROR_MEMORY && fault.code != MG_ERROR_INTERNAL) ||
           error_copy(error, &fault);
}

/* What the trials so far show: the smallest size that failed, and the largest below it that ran. */
typedef struct size_bounds {
    uint64_t ran;
    uint64_t failed; /* 0 if none has */
    const step_failure *failure;
} size_bounds;

static size_bounds bounds_of(design *d, size_t label) {
    size_bounds bounds = {0};
    if (d->loop && d->loop_failure && d->plan->measures[label]->index >= d->loop->index)
        bounds = (size_bounds){0, sizes_loop_limit(d), d->loop_failure};
    for (const size_trial *trial = d->trials; trial; trial = trial->next) {
        if (trial->failures[label] && (!bounds.failed || trial->size < bounds.failed))
            bounds = (size_bounds){0, trial->size, trial->failures[label]};
    }
    for (const size_trial *trial = d->trials; trial; trial = trial->next) {
        if (trial->known & label_bit(label) && (!bounds.failed || trial->size < bounds.failed))
            bounds.ran = larger(bounds.ran, trial->size);
    }
    return bounds;
}

/* Starts just below the guess and moves from it in ever longer strides, since a guess is mostly
 * near. Once the answer lies between two sizes that were tried, it halves the gap. */
static bool close_in(design *d, size_t label, uint64_t guess, bool *is_finished, mg_error *error) {
    uint64_t next = excess(guess, 1);
    const step_failure *loop_failure = NULL;
    *is_finished = true;
    for (uint64_t stride = 1;; stride = smaller(stride * 4, MG_SCENARIO_MAX_SIZE)) {
        size_bounds bounds = bounds_of(d, label);
        uint64_t far = smaller(MOST_OVERSHOOT * guess, MG_SCENARIO_MAX_SIZE);
        if (bounds.failed ? bounds.failed - bounds.ran <= 1 : bounds.ran >= far)
            return true;
        /* The round in which the shared repeat failed is known exactly. */
        if (bounds.failure == d->loop_failure && loop_failure != d->loop_failure) {
            loop_failure = d->loop_failure;
            next = next > bounds.ran && next < bounds.failed ? next : bounds.failed - 1;
            stride = 1;
        }
        if (!bounds.failed)
            next = smaller(larger(next, bounds.ran + 1), far);
        else if (next <= bounds.ran || next >= bounds.failed)
            next = bounds.ran + (bounds.failed - bounds.ran) / 2;
        const size_trial *trial;
        if (!search_try(d, next, label, &trial, error))
            return false;
        if (!trial) {
            *is_finished = false;
            return true;
        }
        next = trial->failures[label] ? excess(next, stride) : next + stride;
    }
}

/* --- The answer --- */

static void write_grouped(buffer *out, uint64_t number) {
    if (number >= 1000)
        write_grouped(out, number / 1000);
    buffer_format(out, number >= 1000 ? ",%03u" : "%u", (unsigned)(number % 1000));
}

static json_t *describe(const design *d, size_t label, uint64_t size, bool is_verified,
                        const step_failure *failure, uint64_t predicted) {
    const plan_step *measured = d->plan->measures[label];
    bool in_setup = failure->step != measured;
    buffer sentence = {0};
    buffer_format(&sentence, "`%s` %s %s = ", label_of(measured),
                  is_verified ? "fails from" : "is estimated to fail from",
                  d->plan->sizes[d->variable].name);
    write_grouped(&sentence, size);
    buffer_format(&sentence, " with %s%s%s", failure->status, *failure->where.place ? ", at " : "",
                  failure->where.place);
    if (in_setup)
        buffer_format(&sentence, ", in its set-up (line %u of the scenario)", failure->step->line);
    if (failure->is_broke)
        buffer_text(&sentence, ", only because the payer runs out of funds");
    buffer_text(&sentence, is_verified ? "" : " (not verified)");

    json_t *out = json_with(json_object(), "status", json_text(failure->status));
    out = json_with(out, "size", json_amount(size));
    out = json_with(out, "verified", json_boolean(is_verified));
    if (predicted)
        out = json_with(out, "predicted", json_amount(predicted));
    out = json_with(out, "in_setup", json_boolean(in_setup));
    out = json_with(out, "step_line", json_amount(failure->step->line));
    out = json_with(out, "function", json_text(failure->where.function));
    out = json_with(out, "place", json_text(failure->where.place));
    out = json_with(out, "line", json_amount(failure->where.line));
    const char *text = buffer_string(&sentence);
    out = json_with(out, "message", sentence.failed ? NULL : json_text(text));
    buffer_free(&sentence);
    return out;
}

static bool find_limit(design *d, size_t label, const prediction *guess, mg_error *error) {
    bool is_finished;
    if (!close_in(d, label, guess->size, &is_finished, error))
        return false;
    size_bounds bounds = bounds_of(d, label);
    bool uses_guess = !is_finished && guess->size && guess->is_firm &&
                      (!bounds.failed || (guess->size > bounds.ran && guess->size < bounds.failed));
    step_failure expected = {.step = guess->step, .where = NO_PLACE};
    if (uses_guess) {
        expected.status = mg_status_name(LIMITS[guess->limit].status);
        if (LIMITS[guess->limit].is_of_writes &&
            !place_of_largest_charge(d, guess->step, MG_CHARGE_WRITE, &expected.where, error))
            return false;
        bounds = (size_bounds){0, larger(guess->size, bounds.ran + 1), &expected};
    }
    return !bounds.failed ||
           (d->limits[label] =
                describe(d, label, bounds.failed, is_finished, bounds.failure, guess->size)) ||
           error_memory(error);
}

/* The nearest comes first: its set-up serves the others, and it matters most if time runs out. */
bool limits_find(design *d, mg_error *error) {
    prediction guesses[MG_SCENARIO_MAX_MEASURES] = {0};
    size_t count = d->plan->measure_count;
    for (size_t label = 0; label < count; label++)
        predict(d, d->loop ? d->loop : d->ending, false, label, &guesses[label]);
    label_set done = 0;
    for (size_t turn = 0; turn < count; turn++) {
        size_t next = count;
        for (size_t label = 0; label < count; label++) {
            /* Taking 1 away makes "none" the largest of all. */
            if (!(done & label_bit(label)) &&
                (next == count || guesses[label].size - 1 < guesses[next].size - 1))
                next = label;
        }
        if (next == count || !find_limit(d, next, &guesses[next], error))
            return false;
        done |= label_bit(next);
    }
    return true;
}
