#include "run/batch/timer.h"

#include "run/batch/source.h"
#include "run/batch/stats.h"
#include "run/sorted.h"

#include <stdio.h>
#include <stdlib.h>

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
    uint64_t schedule_checksum; /* of the schedule that the next two are from */
    uint64_t bases[MG_OPCODE_LIMIT];
    uint64_t rates[MG_OPCODE_LIMIT];
    mg_timing opcodes[MG_OPCODE_LIMIT]; /* of the running transaction */
};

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
    timer *self = calloc(1, sizeof *self);
    if (!self) {
        (void)error_memory(error);
        return NULL;
    }
    self->stats = stats;
    self->clock_cost = measure_clock();
    return self;
}

void timer_free(timer *self) {
    if (self)
        free(self->first_times);
    free(self);
}

static const char *name_of_opcode(unsigned opcode) {
    const mg_opcode_info *info = mg_opcode_describe(opcode);
    return info ? info->name : "create_ty";
}

static void note_if_slow(timer *self, uint64_t time) {
    mg_batch_stats *stats = self->stats;
    if (stats->slow_count == MG_BATCH_TOP_CALLS &&
        time <= stats->slowest[stats->slow_count - 1].time)
        return;
    const lap *done = &self->lap;
    const mg_function *function = done->path->function;
    const mg_path *caller = function->is_native ? done->path->parent : done->path;
    mg_slow_call call = {
        .offset = function->is_native ? done->path->call_offset : done->step.offset,
        .entry = self->entry,
        .time = time,
        .gas = done->step.cost,
        .size = done->size,
    };
    FILL(call.name, function->is_native ? function->full_name : name_of_opcode(done->step.opcode));
    FILL_NAME(call.caller, caller ? caller->function->full_name : "");
    self->failed |= !timings_keep_slow(stats, &call);
}

static void count_lap(timer *self, uint64_t time) {
    const lap *done = &self->lap;
    const mg_function *function = done->path->function;
    mg_timing *timing =
        function->is_native
            ? timing_named(self->stats, name_without_types(function->full_name), true)
            : &self->opcodes[done->step.opcode];
    self->failed |= !timing;
    if (timing)
        timing_count(timing, time, done->step.cost, done->size);
    note_if_slow(self, time);
}

static void end_lap(timer *self, uint64_t now) {
    if (!self->lap.path)
        return;
    uint64_t time = now - self->lap.start;
    time = time > self->clock_cost ? time - self->clock_cost : 0;
    size_t step = self->steps++;
    if (self->is_second_run) {
        bool was_faster = step < self->first_count && self->first_times[step] < time;
        count_lap(self, was_faster ? self->first_times[step] : time);
    } else if (step == self->first_count && step < MAX_REMEMBERED_STEPS) {
        if (ARRAY_RESERVE(self->first_times, self->first_capacity, step + 1))
            self->first_times[self->first_count++] =
                time < UINT32_MAX ? (uint32_t)time : UINT32_MAX;
        else
            self->failed = true;
    }
    self->lap.path = NULL;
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
    timer *self = user;
    /* Schedules of one gas version differ, from chain to chain and from release to release. */
    uint64_t checksum = 0;
    for (size_t i = 0; i < info->schedule_size; i++)
        checksum = checksum_number(checksum_add(checksum, text_bytes(info->schedule[i].name)),
                                   info->schedule[i].value);
    if (self->schedule_checksum == checksum)
        return;
    self->schedule_checksum = checksum;
    for (unsigned opcode = 0; opcode < MG_OPCODE_LIMIT; opcode++) {
        const mg_opcode_info *row = mg_opcode_describe(opcode);
        self->bases[opcode] = row ? price_in(info, row->base_price) : 0;
        self->rates[opcode] = row ? price_in(info, row->rate_price) : 0;
    }
}

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    timer *self = user;
    end_lap(self, clock_now());
    uint64_t base = self->bases[step->opcode];
    uint64_t rate = self->rates[step->opcode];
    self->lap = (lap){path, *step, rate && step->cost > base ? (step->cost - base) / rate : 0, 0};
    self->lap.start = clock_now();
}

static void on_call(void *user, const mg_path *path) {
    timer *self = user;
    if (!path->parent)
        self->lap.path = NULL; /* what a failure left open has no end */
    end_lap(self, clock_now());
    if (path->function->is_native)
        self->lap = (lap){.path = path, .start = clock_now()};
}

static void on_native(void *user, const mg_path *path, uint64_t input_size, uint64_t cost) {
    uint64_t now = clock_now();
    timer *self = user;
    if (self->lap.path != path)
        return;
    self->lap.step.cost = cost;
    self->lap.size = input_size;
    end_lap(self, now);
}

static void on_return(void *user, const mg_path *path) {
    (void)path;
    end_lap(user, clock_now());
}

mg_hooks timer_hooks(timer *self) {
    return (mg_hooks){.user = self,
                      .begin = on_begin,
                      .instruction = on_instruction,
                      .native = on_native,
                      .call = on_call,
                      .ret = on_return};
}

void timer_start(timer *self, uint64_t entry, bool is_second_run) {
    self->entry = entry;
    self->is_second_run = is_second_run;
    self->steps = 0;
    self->lap.path = NULL;
    if (!is_second_run)
        self->first_count = 0;
}

bool timer_finish(timer *self, mg_error *error) {
    for (unsigned opcode = 0; opcode < MG_OPCODE_LIMIT && !self->failed; opcode++) {
        mg_timing *own = &self->opcodes[opcode];
        if (own->count == 0)
            continue;
        mg_timing *sum = timing_named(self->stats, text_bytes(name_of_opcode(opcode)), false);
        self->failed = !sum;
        if (sum)
            timing_add(sum, own);
        *own = (mg_timing){0};
    }
    return !self->failed || error_memory(error);
}
