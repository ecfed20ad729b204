#include "run/test/call_meter.h"

#include "base/buffer.h"

#include <stdlib.h>

/* A path is never entered again before it returns: a recursive call is another path. */
typedef struct open_call {
    const planned_function *function;
    uint64_t start;
} open_call;

bool call_meter_start(call_meter *meter, const test_plan *plan) {
    *meter = (call_meter){.plan = plan};
    meter->samples = calloc(plan->measured.count + 1, sizeof *meter->samples);
    return meter->samples != NULL;
}

void call_meter_free(call_meter *meter) {
    for (size_t i = 0; meter->samples && i < meter->plan->measured.count; i++)
        histogram_clear(&meter->samples[i]);
    free(meter->calls);
    free(meter->samples);
}

static void on_begin(void *user, const mg_run_info *info) {
    (void)info;
    ((call_meter *)user)->open_entries = 0;
}

static void on_path(void *user, const mg_path *path) {
    call_meter *meter = user;
    if (ARRAY_RESERVE(meter->calls, meter->call_capacity, (size_t)path->id + 1))
        meter->calls[path->id].function = find_measured(meter->plan, path->function);
    else
        meter->out_of_memory = true;
}

static void on_call(void *user, const mg_path *path) {
    call_meter *meter = user;
    if (meter->out_of_memory || !meter->calls[path->id].function)
        return;
    meter->calls[path->id].start = meter->gas;
    meter->open_entries += path->function->is_entry;
}

static void on_return(void *user, const mg_path *path) {
    call_meter *meter = user;
    if (meter->out_of_memory || !meter->calls[path->id].function)
        return;
    const open_call *call = &meter->calls[path->id];
    meter->open_entries -= path->function->is_entry;
    mg_distribution *samples = &meter->samples[call->function - meter->plan->measured.items];
    meter->out_of_memory = !histogram_count(samples, HISTOGRAM_EXACT, meter->gas - call->start);
}

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    (void)path;
    ((call_meter *)user)->gas += step->cost;
}

static void on_block(void *user, const mg_path *path, const mg_block *block) {
    (void)path;
    ((call_meter *)user)->gas += block->cost;
}

static void on_native(void *user, const mg_path *path, uint64_t input_size, uint64_t cost) {
    (void)path, (void)input_size;
    ((call_meter *)user)->gas += cost;
}

static void on_load(void *user, mg_site site, const mg_slot *slot, bool exists, uint64_t size,
                    uint64_t cost) {
    (void)site, (void)slot, (void)exists, (void)size;
    ((call_meter *)user)->gas += cost;
}

mg_hooks call_meter_hooks(call_meter *meter) {
    return (mg_hooks){.user = meter,
                      .begin = on_begin,
                      .path = on_path,
                      .call = on_call,
                      .ret = on_return,
                      .instruction = on_instruction,
                      .block = on_block,
                      .native = on_native,
                      .load = on_load};
}
