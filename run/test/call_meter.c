#include "run/test/call_meter.h"

#include <stdlib.h>

/* A path is never entered again before it returns: a recursive call is another path. */
typedef struct ap_lap {
    const ap_subject *subject;
    uint64_t start;
} ap_lap;

bool call_meter_start(call_meter *watch, const ap_plan *plan) {
    *watch = (call_meter){.plan = plan};
    watch->samples = arena_new(&watch->pool, ap_samples, plan->subject_count);
    return watch->samples != NULL;
}

void call_meter_free(call_meter *watch) {
    for (size_t i = 0; watch->samples && i < watch->plan->subject_count; i++)
        ap_samples_clear(&watch->samples[i]);
    free(watch->laps);
    arena_free(&watch->pool);
}

static void on_begin(void *user, const mg_run_info *info) {
    (void)info;
    ((call_meter *)user)->open_entries = 0;
}

static void on_path(void *user, const mg_path *path) {
    call_meter *watch = user;
    if (ARRAY_RESERVE(watch->laps, watch->lap_capacity, (size_t)path->id + 1))
        watch->laps[path->id].subject = ap_find_subject(watch->plan, path->function);
    else
        watch->out_of_memory = true;
}

static void on_call(void *user, const mg_path *path) {
    call_meter *watch = user;
    if (watch->out_of_memory || !watch->laps[path->id].subject)
        return;
    watch->laps[path->id].start = watch->gas;
    watch->open_entries += path->function->is_entry;
}

static void on_return(void *user, const mg_path *path) {
    call_meter *watch = user;
    if (watch->out_of_memory || !watch->laps[path->id].subject)
        return;
    const ap_lap *lap = &watch->laps[path->id];
    watch->open_entries -= path->function->is_entry;
    watch->out_of_memory = !ap_samples_add(&watch->samples[lap->subject - watch->plan->subjects],
                                           &watch->pool, watch->gas - lap->start, 1);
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

mg_hooks call_meter_hooks(call_meter *watch) {
    return (mg_hooks){.user = watch,
                      .begin = on_begin,
                      .path = on_path,
                      .call = on_call,
                      .ret = on_return,
                      .instruction = on_instruction,
                      .block = on_block,
                      .native = on_native,
                      .load = on_load};
}
