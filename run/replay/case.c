#include "run/replay/case.h"

#include "vm/state/key.h"
#include "vm/state/state.h"

#include <pthread.h>
#include <stdlib.h>

/* A state that remembers all that is read through it, absent slots too. */
typedef struct recorder {
    mg_state *base;
    slot_map slots;
    pthread_mutex_t lock;
} recorder;

static bool refuse_missing(mg_bytes key, mg_error *error) {
    buffer name = {0};
    key_describe(&name, key);
    error_fill(error, MG_ERROR_NOT_FOUND,
               "the case does not hold %.600s, which its transaction did not read when it was "
               "saved: save it again with the same options",
               buffer_string(&name));
    buffer_free(&name);
    return false;
}

static bool recorder_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    recorder *self = user;
    pthread_mutex_lock(&self->lock);
    const mg_state_slot *found = slot_map_get(&self->slots, key);
    if (!found &&
        (self->base ? mg_state_read(self->base, key, slot, error) : refuse_missing(key, error)))
        found = slot_map_keep(&self->slots, key, slot, error);
    pthread_mutex_unlock(&self->lock);
    if (found)
        *slot = *found;
    return found != NULL;
}

static void recorder_close(void *user) {
    recorder *self = user;
    slot_map_free(&self->slots);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

mg_case *case_new(mg_state *base, const char *description, uint64_t ledger_version,
                  mg_error *error) {
    mg_case *self = calloc(1, sizeof *self);
    recorder *reads = calloc(1, sizeof *reads);
    if (!self || !reads || pthread_mutex_init(&reads->lock, NULL) != 0) {
        free(self);
        free(reads);
        (void)error_memory(error);
        return NULL;
    }
    reads->base = base;
    self->slots = &reads->slots;
    mg_state_source source = {
        .user = reads,
        .description = description,
        .ledger_version = ledger_version,
        .read = recorder_read,
        .close = recorder_close,
    };
    self->info.state = state_open_layer(&source, base, error);
    if (self->info.state)
        return self;
    free(self);
    return NULL;
}

bool case_set_record(mg_case *self, mg_bytes record, mg_error *error) {
    self->record = (mg_bytes){arena_copy(&self->pool, record.data, record.size), record.size};
    if (!self->record.data)
        return error_memory(error);
    committed *recorded = &self->recorded;
    if (!committed_parse(self->record, recorded, error))
        return false;
    if (recorded->system_kind)
        return error_set(error, MG_ERROR_FORMAT, "it holds no user transaction");
    self->transaction = mg_transaction_decode(recorded->transaction, NULL, error);
    self->info.version = recorded->version;
    memcpy(self->info.hash, recorded->hash.data, MG_HASH_SIZE);
    self->info.gas_used = recorded->gas_used;
    self->info.success = recorded->status.kind == RECORD_SUCCESS;
    self->info.transaction = self->transaction;
    return self->transaction != NULL;
}

void mg_case_free(mg_case *self) {
    if (!self)
        return;
    mg_state_close(self->info.state);
    mg_transaction_free(self->transaction);
    arena_free(&self->pool);
    free(self);
}

const mg_case_info *mg_case_describe(const mg_case *self) {
    return &self->info;
}

mg_chain *mg_case_open_chain(mg_case *self, const mg_chain_options *what_if, mg_error *error) {
    const mg_chain_options *own = &self->chain_options;
    mg_chain_options options = what_if ? *what_if : (mg_chain_options){0};
    if (!options.seed)
        options.seed = own->seed;
    if (!options.enable_feature_count && !options.disable_feature_count) {
        options.enable_features = own->enable_features;
        options.enable_feature_count = own->enable_feature_count;
        options.disable_features = own->disable_features;
        options.disable_feature_count = own->disable_feature_count;
    }
    if (!options.module_count) {
        options.modules = own->modules;
        options.module_count = own->module_count;
    }
    return mg_chain_open(self->info.state, &options, error);
}

/* A local chain's transactions were simulated: they carry placeholders for keys and signatures, so
 * they are exactly what encoding them afresh gives. */
static bool was_simulated(const mg_transaction *transaction, bool *simulated, mg_error *error) {
    mg_transaction plain = *transaction;
    plain.signed_bytes = (mg_bytes){0};
    size_t size = 0;
    mg_error cause = {0};
    uint8_t *bytes = mg_transaction_encode(&plain, &size, &cause);
    *simulated = bytes && bytes_equal((mg_bytes){bytes, size}, transaction->signed_bytes);
    mg_free(bytes);
    return cause.code != MG_ERROR_MEMORY || error_memory(error);
}

mg_result *mg_case_run(mg_case *self, mg_chain *chain, mg_error *error) {
    bool simulated;
    if (!was_simulated(self->transaction, &simulated, error))
        return NULL;
    mg_run_options options = self->run_options;
    options.replay = !simulated;
    options.report_discard = true;
    return mg_chain_run(chain, self->transaction, &options, error);
}

/* A writable state over the case's, which takes the record of the transaction committed to it. */
typedef struct capture {
    mg_state *fork;
    uint64_t version;
    buffer record;
} capture;

static bool capture_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    const capture *self = user;
    return mg_state_read(self->fork, key, slot, error);
}

static bool capture_commit(void *user, const mg_commit *commit, mg_error *error) {
    capture *self = user;
    if (commit->transaction.size)
        committed_write(&self->record, self->version, commit);
    return buffer_check(&self->record, error) && mg_state_commit(self->fork, commit, error);
}

static bool run_captured(mg_case *self, const mg_transaction *transaction, mg_run_options options,
                         mg_error *error) {
    mg_state_info info = mg_state_describe(self->info.state);
    capture taken = {mg_state_fork(self->info.state, error), info.ledger_version + 1, {0}};
    mg_state_source source = {
        .user = &taken,
        .description = info.description,
        .ledger_version = info.ledger_version,
        .read = capture_read,
        .commit = capture_commit,
        .keeps_history = true,
    };
    options.keep = true;
    options.report_discard = false;
    mg_state *state = taken.fork ? state_open_layer(&source, taken.fork, error) : NULL;
    mg_chain *chain = state ? mg_chain_open(state, &self->chain_options, error) : NULL;
    mg_result *result = chain ? mg_chain_run(chain, transaction, &options, error) : NULL;
    bool done = result && case_set_record(self, buffer_bytes(&taken.record), error);
    mg_result_free(result);
    mg_chain_close(chain);
    mg_state_close(state);
    mg_state_close(taken.fork);
    buffer_free(&taken.record);
    return done;
}

static bool copy_options(mg_case *self, const mg_chain_options *given, mg_error *error) {
    if (given->gas_schedule_path)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "a case cannot hold a gas schedule file: save it without one, and give "
                         "the file when you replay it");
    arena *pool = &self->pool;
    mg_chain_options *own = &self->chain_options;
    *own = *given;
    own->enable_features =
        arena_copy(pool, given->enable_features, given->enable_feature_count * sizeof(uint32_t));
    own->disable_features =
        arena_copy(pool, given->disable_features, given->disable_feature_count * sizeof(uint32_t));
    mg_bytes *modules = arena_new(pool, mg_bytes, given->module_count);
    own->modules = modules;
    bool copied = own->enable_features && own->disable_features && modules;
    for (size_t i = 0; copied && i < given->module_count; i++) {
        mg_bytes module = given->modules[i];
        modules[i] = (mg_bytes){arena_copy(pool, module.data, module.size), module.size};
        copied = modules[i].data != NULL;
    }
    return copied || error_memory(error);
}

mg_case *mg_case_record(mg_state *state, const mg_chain_options *chain_options,
                        const mg_transaction *transaction, const mg_run_options *run_options,
                        mg_error *error) {
    mg_state_info info = mg_state_describe(state);
    mg_case *self = case_new(state, info.description, info.ledger_version, error);
    if (!self)
        return NULL;
    mg_run_options run = run_options ? *run_options : (mg_run_options){0};
    self->run_options =
        (mg_run_options){.fund = run.fund, .has_index = run.has_index, .index = run.index};
    if ((!chain_options || copy_options(self, chain_options, error)) &&
        run_captured(self, transaction, run, error))
        return self;
    mg_case_free(self);
    return NULL;
}
