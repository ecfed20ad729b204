/* Making, running, saving and opening cases. */
#include "run/replay/case.h"

#include "base/buffer.h"

#include <stdlib.h>

bool mg_transaction_length(mg_bytes bytes, size_t *length, mg_error *error) {
    mg_transaction *transaction = mg_transaction_decode(bytes, length, error);
    bool decoded = transaction != NULL;
    mg_transaction_free(transaction);
    return decoded;
}

/* Takes over `file`, which may be NULL. */
static mg_case *case_of_file(mg_case_file *file, mg_error *error) {
    if (!file)
        return NULL;
    mg_case *self = calloc(1, sizeof *self);
    if (!self) {
        mg_case_file_free(file);
        (void)error_memory(error);
        return NULL;
    }
    self->file = file;
    self->info.state = file->state;
    return self;
}

mg_case *case_new(mg_state *base, mg_error *error) {
    return case_of_file(mg_case_file_new(base, error), error);
}

bool case_set_record(mg_case *self, mg_record *record, mg_error *error) {
    self->file->record = record;
    if (!record)
        return false;
    self->transaction = mg_transaction_decode(record->commit.transaction, NULL, error);
    mg_transaction_digest digest;
    if (!self->transaction ||
        (!record->has_outcome && !mg_transaction_measure(self->transaction, &digest, error)))
        return false;
    self->info.version = record->version;
    memcpy(self->info.hash, record->has_outcome ? record->commit.hash : digest.hash, MG_HASH_SIZE);
    self->info.gas_used = record->commit.gas_used;
    self->info.success = record->success;
    self->info.transaction = self->transaction;
    self->info.has_outcome = record->has_outcome;
    return true;
}

void mg_case_free(mg_case *self) {
    if (!self)
        return;
    mg_case_file_free(self->file);
    mg_transaction_free(self->transaction);
    arena_free(&self->pool);
    free(self);
}

const mg_case_info *mg_case_describe(const mg_case *self) {
    return &self->info;
}

static mg_chain_options chain_options_of(const mg_case *self, const mg_chain_options *what_if) {
    const mg_case_file *own = self->file;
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
    return options;
}

mg_chain *mg_case_open_chain(mg_case *self, const mg_chain_options *what_if, mg_error *error) {
    mg_chain_options options = chain_options_of(self, what_if);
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
    mg_run_options options = {.replay = !simulated,
                              .report_discard = true,
                              .fund = self->file->fund,
                              .has_index = self->file->record->has_index,
                              .index = self->file->record->index};
    return mg_chain_run(chain, self->transaction, &options, error);
}

/* --- Recording --- */

/* A writable state over the case's, which takes the record of the transaction committed to it. */
typedef struct capture {
    mg_state *fork;
    uint64_t version;
    mg_record *record;
} capture;

static bool capture_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    const capture *self = user;
    return mg_state_read(self->fork, key, slot, error);
}

static void capture_prefetch(void *user, const mg_bytes *keys, size_t count) {
    const capture *self = user;
    mg_state_prefetch(self->fork, keys, count);
}

static bool capture_commit(void *user, const mg_commit *commit, mg_error *error) {
    capture *self = user;
    return (!commit->transaction.size ||
            (self->record = mg_record_make(self->version, commit, mg_transaction_length, error))) &&
           mg_state_commit(self->fork, commit, error);
}

static bool run_captured(mg_case *self, const mg_transaction *transaction, mg_run_options options,
                         mg_error *error) {
    mg_state_info info = mg_state_describe(self->info.state);
    capture taken = {mg_state_fork(self->info.state, error), info.ledger_version + 1, NULL};
    mg_state_source source = {
        .user = &taken,
        .description = info.description,
        .ledger_version = info.ledger_version,
        .read = capture_read,
        .prefetch = info.remote ? capture_prefetch : NULL,
        .commit = capture_commit,
        .keeps_history = true,
    };
    options.keep = true;
    options.report_discard = false;
    mg_state *state = taken.fork ? mg_state_open(&source, error) : NULL;
    mg_chain_options chain_options = chain_options_of(self, NULL);
    mg_chain *chain = state ? mg_chain_open(state, &chain_options, error) : NULL;
    mg_result *result = chain ? mg_chain_run(chain, transaction, &options, error) : NULL;
    self->file->record = taken.record;
    bool done = result && case_set_record(self, taken.record, error);
    if (done) {
        taken.record->has_index = options.has_index;
        taken.record->index = options.index;
    }
    mg_result_free(result);
    mg_chain_close(chain);
    mg_state_close(state);
    mg_state_close(taken.fork);
    return done;
}

static bool copy_options(mg_case *self, const mg_chain_options *given, mg_error *error) {
    if (given->gas_schedule_path)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "a case cannot hold a gas schedule file: save it without one, and give "
                         "the file when you replay it");
    arena *pool = &self->pool;
    mg_case_file *own = self->file;
    own->seed = given->seed;
    own->enable_feature_count = given->enable_feature_count;
    own->disable_feature_count = given->disable_feature_count;
    own->module_count = given->module_count;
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
    mg_case *self = case_new(state, error);
    if (!self)
        return NULL;
    mg_run_options run = run_options ? *run_options : (mg_run_options){0};
    self->file->fund = run.fund;
    if ((!chain_options || copy_options(self, chain_options, error)) &&
        run_captured(self, transaction, run, error))
        return self;
    mg_case_free(self);
    return NULL;
}

/* --- Files --- */

/* Whatever else was run, the file serves the transaction as it was recorded. */
static bool complete(mg_case *self, mg_error *error) {
    if (self->is_complete)
        return true;
    mg_chain *chain = mg_case_open_chain(self, NULL, error);
    mg_result *result = chain ? mg_case_run(self, chain, error) : NULL;
    self->is_complete = result != NULL;
    mg_result_free(result);
    mg_chain_close(chain);
    return self->is_complete;
}

bool mg_case_save(mg_case *self, const char *path, mg_error *error) {
    return complete(self, error) && mg_case_file_write(self->file, path, error);
}

mg_case *mg_case_open(const char *path, mg_error *error) {
    mg_case *self = case_of_file(mg_case_file_read(path, mg_transaction_length, error), error);
    if (self && case_set_record(self, self->file->record, error)) {
        self->is_complete = true;
        return self;
    }
    mg_case_free(self);
    return NULL;
}
