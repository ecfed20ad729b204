#include "run/batch/plan.h"

#include "base/hex.h"

#include <movegas/framework.h>
#include <movegas/inspect.h>

#include <inttypes.h>

bool plan_check_options(const mg_batch_options *options, mg_error *error) {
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
    plan *shared = user;
    const mg_address_names *names = shared->options->names;
    pthread_mutex_lock(&shared->names_lock);
    bool is_known = names->resolve(names->user, name, address);
    pthread_mutex_unlock(&shared->names_lock);
    return is_known;
}

/* A range opens no chain before its first entry, which would then be blamed for a bad schedule. */
static bool check_what_if(plan *shared, mg_error *error) {
    const mg_chain_options *what_if = &shared->options->what_if;
    if (what_if->gas_schedule_path) {
        mg_schedule *schedule = mg_schedule_open(what_if->gas_schedule_path, error);
        if (!schedule)
            return false;
        mg_schedule_close(schedule);
    }
    return what_if->module_count == 0 ||
           mg_inspect_layout_change(shared->state, what_if->modules, what_if->module_count,
                                    &shared->layout_change, error);
}

bool plan_make(plan *shared, const mg_batch_options *options, mg_error *error) {
    const mg_chain_options *what_if = &options->what_if;
    bool is_comparison = what_if->module_count || what_if->gas_schedule_path ||
                         what_if->enable_feature_count || what_if->disable_feature_count;
    *shared = (plan){.options = options,
                     .state = options->state,
                     .sender = options->sender,
                     .names = options->names ? &shared->names_in_turn : NULL,
                     .rows = rows_layout_of(options->rows_path, is_comparison),
                     .is_comparison = is_comparison,
                     .names_in_turn = {resolve_in_turn, shared},
                     .names_lock = PTHREAD_MUTEX_INITIALIZER};
    if (address_equal(&options->sender, &(mg_address){{0}}))
        mg_address_parse(MG_BUILTIN_SENDER, &shared->sender, NULL);
    if (!shared->state)
        shared->state = shared->own_state = mg_state_open_builtin(error);
    return shared->state && (shared->cancel = mg_cancel_new(error)) &&
           filter_read(&shared->filter, options, &shared->pool, error) &&
           check_what_if(shared, error);
}

void plan_free(plan *shared) {
    if (!shared->options)
        return;
    mg_cancel_free(shared->cancel);
    mg_free(shared->layout_change);
    mg_state_close(shared->own_state);
    pthread_mutex_destroy(&shared->names_lock);
    arena_free(&shared->pool);
}
