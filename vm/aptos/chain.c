/* Opening and closing a chain, and its hooks. */
#include "vm/aptos/chain.h"

#include <inttypes.h>
#include <stdlib.h>

static bool take_flags(uint8_t *set, const uint32_t *flags, size_t count, mg_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (flags[i] >= AP_FEATURE_BYTES * 8)
            return error_set(error, MG_ERROR_ARGUMENT,
                             "there is no feature flag %" PRIu32 ": they end at %d", flags[i],
                             AP_FEATURE_BYTES * 8 - 1);
        set[flags[i] / 8] |= (uint8_t)(1U << (flags[i] % 8));
    }
    return true;
}

static bool take_features(ap_overrides *overrides, const mg_chain_options *options,
                          mg_error *error) {
    if (!take_flags(overrides->enabled, options->enable_features, options->enable_feature_count,
                    error) ||
        !take_flags(overrides->disabled, options->disable_features, options->disable_feature_count,
                    error))
        return false;
    for (size_t i = 0; i < options->disable_feature_count; i++) {
        uint32_t flag = options->disable_features[i];
        if (overrides->enabled[flag / 8] >> (flag % 8) & 1)
            return error_set(error, MG_ERROR_ARGUMENT,
                             "feature flag %" PRIu32 " is to be both on and off", flag);
    }
    overrides->has_features = options->enable_feature_count + options->disable_feature_count > 0;
    return true;
}

static bool add_replacement(mg_chain *chain, const mv_module *read, mg_error *error) {
    buffer *key = ap_fresh_scratch(chain);
    key_write_module(key, read->id.address, text_bytes(read->id.name));
    if (!buffer_check(key, error))
        return false;
    ap_known_module *module;
    HASH_FIND(hh, chain->overrides.modules, key->data, key->size, module);
    if (module)
        return bytes_equal(module->bytecode, read->bytes) ||
               error_set(error, MG_ERROR_ARGUMENT, "two different builds of module %s were given",
                         read->id.name);
    module = arena_new(&chain->pool, ap_known_module, 1);
    if (!module)
        return error_memory(error);
    *module =
        (ap_known_module){.key = {arena_copy(&chain->pool, key->data, key->size), key->size},
                          .address = *read->id.address,
                          .name = arena_string(&chain->pool, read->id.name),
                          .bytecode = {arena_copy(&chain->pool, read->bytes.data, read->bytes.size),
                                       read->bytes.size}};
    if (!module->key.data || !module->name || !module->bytecode.data)
        return error_memory(error);
    HASH_ADD_KEYPTR(hh, chain->overrides.modules, module->key.data, module->key.size, module);
    return TABLE_ADDED(module) || error_memory(error);
}

static bool take_module(mg_chain *chain, mg_bytes bytecode, mg_error *error) {
    mv_rejection rejection;
    mv_module *read = mv_read_module(bytecode, &rejection);
    if (!read)
        return mv_rejection_report(&rejection, error);
    bool added = add_replacement(chain, read, error);
    mv_module_free(read);
    return added;
}

static bool take_options(mg_chain *chain, const mg_chain_options *options, mg_error *error) {
    ap_overrides *overrides = &chain->overrides;
    overrides->seed = options->seed;
    if (!take_features(overrides, options, error))
        return false;
    for (size_t i = 0; i < options->module_count; i++)
        if (!take_module(chain, options->modules[i], error))
            return error_context(error, "local module %zu", i + 1);
    if (!options->gas_schedule_path)
        return true;
    overrides->schedule_path = arena_string(&chain->pool, options->gas_schedule_path);
    if (!overrides->schedule_path)
        return error_memory(error);
    return ap_schedule_read_file(&chain->environment.schedule, overrides->schedule_path, error);
}

bool mg_chain_set_state(mg_chain *chain, mg_state *state, mg_error *error) {
    if (state && state == chain->state)
        return true;
    mg_state *own = NULL;
    if (!state || !mg_state_describe(state).writable) {
        own = state ? mg_state_fork(state, error) : mg_state_open_builtin(error);
        if (!own)
            return false;
    }
    ap_forget_layouts(&chain->layouts);
    mg_state_close(chain->own_state);
    chain->own_state = own;
    chain->state = own ? own : state;
    chain->environment.is_of_other_state = true;
    return true;
}

mg_chain *ap_chain_new(mg_state *state, const mg_chain_options *options, mg_error *error) {
    mg_chain *chain = calloc(1, sizeof *chain);
    if (!chain) {
        (void)error_memory(error);
        return NULL;
    }
    chain->context = (ap_context){.prices = chain->environment.schedule.prices,
                                  .schedule = &chain->environment.schedule,
                                  .rules = &chain->environment.rules,
                                  .pool = &chain->run_pool};
    if ((!options || take_options(chain, options, error)) &&
        mg_chain_set_state(chain, state, error))
        return chain;
    mg_chain_close(chain);
    return NULL;
}

mg_chain *mg_chain_open(mg_state *state, const mg_chain_options *options, mg_error *error) {
    mg_chain *chain = ap_chain_new(state, options, error);
    if (!chain || ap_environment_refresh(chain, error))
        return chain;
    mg_chain_close(chain);
    return NULL;
}

void mg_chain_close(mg_chain *chain) {
    if (!chain)
        return;
    ap_environment_free(chain);
    ap_forget_layouts(&chain->layouts);
    HASH_CLEAR(hh, chain->overrides.modules);
    mg_state_close(chain->own_state);
    free(chain->changes.events);
    free(chain->assumptions.lines);
    buffer_free(&chain->key);
    buffer_free(&chain->scratch);
    arena_free(&chain->run_pool);
    arena_free(&chain->pool);
    free(chain);
}

mg_state *mg_chain_state(const mg_chain *chain) {
    return chain->state;
}

bool mg_chain_snapshot(mg_chain *chain, mg_snapshot *snapshot, mg_error *error) {
    return mg_state_snapshot(chain->state, snapshot, error);
}

bool mg_chain_rollback(mg_chain *chain, mg_snapshot snapshot, mg_error *error) {
    return mg_state_rollback(chain->state, snapshot, error);
}

void mg_chain_set_cancel(mg_chain *chain, const mg_cancel *cancel) {
    chain->cancel = cancel;
}

void mg_chain_set_replay_mode(mg_chain *chain, mg_replay_mode mode) {
    chain->replay_mode = mode;
}

bool mg_chain_attach(mg_chain *chain, const mg_hooks *hooks, mg_error *error) {
    if (chain->hook_count == MG_MAX_HOOKS)
        return error_set(error, MG_ERROR_LIMIT, "at most %d sets of hooks can be attached",
                         MG_MAX_HOOKS);
    if (!mv_check_hooks(hooks, error))
        return false;
    chain->hooks[chain->hook_count++] = *hooks;
    return true;
}

void mg_chain_detach(mg_chain *chain, const void *user) {
    size_t kept = 0;
    for (size_t i = 0; i < chain->hook_count; i++)
        if (chain->hooks[i].user != user)
            chain->hooks[kept++] = chain->hooks[i];
    chain->hook_count = kept;
}
