#include "run/batch/timer.h"

#include "run/batch/stats.h"
#include "run/sorted.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_REMEMBERED_STEPS = 1 << 21, /* later steps count with their second time */
    CLOCK_TRIALS = 255,
};

/* The step that is being timed: it lasts until the next hook. */
typedef struct lap {
    const mg_path *path; /* NULL if there is none */
    mg_step step;
    uint64_t size;
    uint64_t start;
} lap;

struct timer {
    mg_batch_stats *stats;
    uint64_t clock_cost; /* of one reading, which is taken off each time */
    uint64_t entry;
    bool is_second_run;
    bool failed;
    lap lap;
    uint32_t *first_times;
    size_t first_count, first_capacity, steps;
    uint64_t priced_version;
    uint64_t bases[MG_OPCODE_LIMIT];
    uint64_t rates[MG_OPCODE_LIMIT];
    mg_timing opcodes[MG_OPCODE_LIMIT]; /* of the running transaction */
};

uint64_t clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static int order_times(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* The lower quartile, since a step counts with the less of two times. */
static uint64_t measure_clock(void) {
    uint64_t times[CLOCK_TRIALS];
    for (size_t i = 0; i < CLOCK_TRIALS; i++) {
        uint64_t start = clock_now();
        times[i] = clock_now() - start;
    }
    qsort(times, CLOCK_TRIALS, sizeof *times, order_times);
    return times[CLOCK_TRIALS / 4];
}

timer *timer_new(mg_batch_stats *stats, mg_error *error) {
    timer *watch = calloc(1, sizeof *watch);
    if (!watch) {
        (void)error_memory(error);
        return NULL;
    }
    watch->stats = stats;
    watch->clock_cost = measure_clock();
    watch->priced_version = UINT64_MAX;
    return watch;
}

void timer_free(timer *watch) {
    if (watch)
        free(watch->first_times);
    free(watch);
}

static const char *name_of_opcode(unsigned opcode) {
    const mg_opcode_info *info = mg_opcode_describe(opcode);
    return info ? info->name : "create_ty";
}

static void note_if_slow(timer *watch, uint64_t time) {
    mg_batch_stats *stats = watch->stats;
    if (stats->slow_count == MG_BATCH_TOP_CALLS &&
        time <= stats->slowest[stats->slow_count - 1].time)
        return;
    const lap *done = &watch->lap;
    const mg_function *function = done->path->function;
    const mg_path *caller = function->is_native ? done->path->parent : done->path;
    mg_slow_call call = {
        .offset = function->is_native ? done->path->call_offset : done->step.offset,
        .entry = watch->entry,
        .time = time,
        .gas = done->step.cost,
        .size = done->size,
    };
    FILL(call.name, function->is_native ? function->full_name : name_of_opcode(done->step.opcode));
    FILL_NAME(call.caller, caller ? caller->function->full_name : "");
    watch->failed |= !timings_keep_slow(stats, &call);
}

static void count_lap(timer *watch, uint64_t time) {
    const lap *done = &watch->lap;
    const mg_function *function = done->path->function;
    mg_timing *timing =
        function->is_native
            ? timing_named(watch->stats, name_without_types(function->full_name), true)
            : &watch->opcodes[done->step.opcode];
    watch->failed |= !timing;
    if (timing)
        timing_count(timing, time, done->step.cost, done->size);
    note_if_slow(watch, time);
}

static void end_lap(timer *watch, uint64_t now) {
    if (!watch->lap.path)
        return;
    uint64_t time = now - watch->lap.start;
    time = time > watch->clock_cost ? time - watch->clock_cost : 0;
    size_t step = watch->steps++;
    if (watch->is_second_run) {
        bool was_faster = step < watch->first_count && watch->first_times[step] < time;
        count_lap(watch, was_faster ? watch->first_times[step] : time);
    } else if (step == watch->first_count && step < MAX_REMEMBERED_STEPS) {
        if (ARRAY_RESERVE(watch->first_times, watch->first_capacity, step + 1))
            watch->first_times[watch->first_count++] =
                time < UINT32_MAX ? (uint32_t)time : UINT32_MAX;
        else
            watch->failed = true;
    }
    watch->lap.path = NULL;
}

static uint64_t price_in(const mg_run_info *info, const char *key) {
    char name[128];
    snprintf(name, sizeof name, "instr.%s", key);
    for (size_t i = 0; i < info->schedule_size; i++)
        if (strcmp(info->schedule[i].name, name) == 0)
            return info->schedule[i].value;
    return 0;
}

static void on_begin(void *user, const mg_run_info *info) {
    timer *watch = user;
    if (watch->priced_version == info->gas_version)
        return;
    watch->priced_version = info->gas_version;
    for (unsigned opcode = 0; opcode < MG_OPCODE_LIMIT; opcode++) {
        const mg_opcode_info *row = mg_opcode_describe(opcode);
        watch->bases[opcode] = row ? price_in(info, row->base_price) : 0;
        watch->rates[opcode] = row ? price_in(info, row->rate_price) : 0;
    }
}

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    timer *watch = user;
    end_lap(watch, clock_now());
    uint64_t base = watch->bases[step->opcode];
    uint64_t rate = watch->rates[step->opcode];
    watch->lap = (lap){path, *step, rate && step->cost > base ? (step->cost - base) / rate : 0, 0};
    watch->lap.start = clock_now();
}

static void on_call(void *user, const mg_path *path) {
    timer *watch = user;
    if (!path->parent)
        watch->lap.path = NULL; /* what a failure left open has no end */
    end_lap(watch, clock_now());
    if (path->function->is_native)
        watch->lap = (lap){.path = path, .start = clock_now()};
}

static void on_native(void *user, const mg_path *path, uint64_t input_size, uint64_t cost) {
    uint64_t now = clock_now();
    timer *watch = user;
    if (watch->lap.path != path)
        return;
    watch->lap.step.cost = cost;
    watch->lap.size = input_size;
    end_lap(watch, now);
}

static void on_return(void *user, const mg_path *path) {
    (void)path;
    end_lap(user, clock_now());
}

mg_hooks timer_hooks(timer *watch) {
    return (mg_hooks){.user = watch,
                      .begin = on_begin,
                      .instruction = on_instruction,
                      .native = on_native,
                      .call = on_call,
                      .ret = on_return};
}

void timer_start(timer *watch, uint64_t entry, bool is_second_run) {
    watch->entry = entry;
    watch->is_second_run = is_second_run;
    watch->steps = 0;
    watch->lap.path = NULL;
    if (!is_second_run)
        watch->first_count = 0;
}

bool timer_finish(timer *watch, mg_error *error) {
    for (unsigned opcode = 0; opcode < MG_OPCODE_LIMIT && !watch->failed; opcode++) {
        mg_timing *own = &watch->opcodes[opcode];
        if (own->count == 0)
            continue;
        mg_timing *sum = timing_named(watch->stats, text_bytes(name_of_opcode(opcode)), false);
        watch->failed = !sum;
        if (sum)
            timing_add(sum, own);
        *own = (mg_timing){0};
    }
    return !watch->failed || error_memory(error);
}
