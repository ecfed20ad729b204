/* Hooks that record as the plain ones do, and also ask their chain for the bytes of each charge. */
#include "profiler/record/recorder.h"

static void on_begin(void *user, const mg_run_info *info) {
    mg_profiler *profiler = user;
    profiler->hooks.begin(user, info);
    if (profiler->log)
        explainer_begin(profiler->explainer, profiler->chain, &info->sender,
                        &store_of(profiler->log)->pool);
}

/* A plain hook has just added a charge, unless the recording has failed. */
static void explain_last(mg_profiler *profiler, const mg_address *address) {
    if (!profiler->is_running || profiler->failure.code != MG_OK)
        return;
    size_t index = profiler->charge_count - 1;
    if (!explainer_add(profiler->explainer, index, &profiler->charges[index], address))
        (void)error_memory(&profiler->failure);
}

static void on_load(void *user, mg_site site, const mg_slot *slot, bool exists, uint64_t size,
                    uint64_t cost) {
    ((mg_profiler *)user)->hooks.load(user, site, slot, exists, size, cost);
    explain_last(user, &slot->address);
}

static void on_event(void *user, const mg_emitted_event *event, uint64_t cost) {
    ((mg_profiler *)user)->hooks.event(user, event, cost);
    explain_last(user, NULL);
}

static void on_write(void *user, const mg_slot_write *write, uint64_t cost) {
    ((mg_profiler *)user)->hooks.write(user, write, cost);
    explain_last(user, &write->slot.address);
}

static void on_end(void *user, const mg_run_totals *totals) {
    mg_profiler *profiler = user;
    profiler->hooks.end(user, totals);
    if (!profiler->log || explainer_finish(profiler->explainer, profiler->log))
        return;
    (void)error_memory(&profiler->failure);
    mg_gaslog_free(profiler->log);
    profiler->log = NULL;
}

bool mg_profiler_attach(mg_profiler *profiler, mg_chain *chain, mg_error *error) {
    if (!profiler->explainer)
        profiler->explainer = explainer_new();
    if (!profiler->explainer)
        return error_memory(error);
    mg_hooks hooks = profiler->hooks;
    hooks.begin = on_begin;
    hooks.load = on_load;
    hooks.event = on_event;
    hooks.write = on_write;
    hooks.end = on_end;
    if (!mg_chain_attach(chain, &hooks, error))
        return false;
    profiler->chain = chain;
    return true;
}
