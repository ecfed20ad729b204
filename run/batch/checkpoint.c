#include "run/batch/checkpoint.h"

#include "base/bcs.h"
#include "base/file.h"

#include <movegas/framework.h>
#include <movegas/slots.h>

#include <inttypes.h>

#define BOOKMARK_ATTACHMENT "batch.bookmark"

static uint64_t checksum_sized(uint64_t checksum, mg_bytes bytes) {
    return checksum_add(checksum_number(checksum, bytes.size), bytes);
}

static uint64_t checksum_names(uint64_t checksum, const char *const *names) {
    for (; *names; names++)
        checksum = checksum_sized(checksum, text_bytes(*names));
    return checksum_number(checksum, 0);
}

static uint64_t checksum_flags(uint64_t checksum, const uint32_t *flags, size_t count) {
    for (size_t i = 0; i < count; i++)
        checksum = checksum_number(checksum, flags[i]);
    return checksum_number(checksum, count);
}

/* Of content and never of paths, which differ from one machine to the next. */
static bool checksum_what_if(uint64_t *checksum, const mg_chain_options *what_if, mg_error *error) {
    buffer schedule = {0};
    bool ok = !what_if->gas_schedule_path ||
              file_read(what_if->gas_schedule_path, MG_MAX_SCHEDULE_FILE_SIZE, &schedule, error);
    uint64_t sum = checksum_sized(*checksum, buffer_bytes(&schedule));
    buffer_free(&schedule);
    sum = checksum_flags(sum, what_if->enable_features, what_if->enable_feature_count);
    sum = checksum_flags(sum, what_if->disable_features, what_if->disable_feature_count);
    for (size_t i = 0; i < what_if->module_count; i++)
        sum = checksum_sized(sum, what_if->modules[i]);
    *checksum = checksum_number(sum, what_if->seed);
    return ok;
}

/* A state that cannot be listed, as a program's own may be, is known by its chain and version. */
static bool checksum_content(uint64_t *checksum, mg_state *state, mg_error *error) {
    uint8_t fingerprint[MG_HASH_SIZE] = {0};
    if (mg_state_fingerprint(state, fingerprint, error)) {
        *checksum = checksum_add(0, (mg_bytes){fingerprint, sizeof fingerprint});
        return true;
    }
    uint8_t chain_id = 0;
    if (error->code != MG_ERROR_UNSUPPORTED || !mg_state_chain_id(state, &chain_id, error))
        return false;
    *checksum = checksum_number(chain_id, mg_state_describe(state).ledger_version);
    return true;
}

static bool checksum_state(uint64_t *checksum, const plan *shared, uint64_t version,
                           mg_error *error) {
    if (shared->options->inputs)
        return checksum_content(checksum, shared->state, error);
    mg_state *state = mg_ledger_state(shared->options->ledger, version, error);
    bool ok = state && checksum_content(checksum, state, error);
    mg_state_close(state);
    return ok;
}

bool bookmark_start(bookmark *mark, const plan *shared, uint64_t last_version, mg_error *error) {
    const mg_batch_options *options = shared->options;
    const uint64_t numbers[] = {
        options->sequential,         options->skip_comparison, options->calibrate, options->max_gas,
        options->has_gas_unit_price, options->gas_unit_price,  options->fund};
    uint64_t settings = checksum_add(0, (mg_bytes){shared->sender.bytes, MG_ADDRESS_SIZE});
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        settings = checksum_number(settings, numbers[i]);
    settings = checksum_names(settings, shared->filter.modules);
    *mark = (bookmark){
        .settings = checksum_names(settings, shared->filter.functions),
        .state_version =
            options->inputs ? mg_state_describe(shared->state).ledger_version : last_version,
        .shard = shard_of(options).number,
        .shard_count = shard_of(options).count,
        .rows_kind = options->rows_path ? 1 + shared->rows.is_csv : 0,
    };
    bool has_state = options->inputs || last_version > 0;
    return checksum_what_if(&mark->what_if, &options->what_if, error) &&
           (!has_state || checksum_state(&mark->state, shared, last_version, error));
}

uint64_t bookmark_batch(const bookmark *mark, uint64_t input) {
    return (checksum_number(input, mark->settings) & ~SHARD_STATE_BITS) |
           (checksum_number(mark->state, mark->what_if) & SHARD_STATE_BITS);
}

#define FIELDS_OF(mark)                                                                            \
    {                                                                                              \
        &(mark)->settings, &(mark)->state_version, &(mark)->shard, &(mark)->shard_count,           \
            &(mark)->entries, &(mark)->checksum, &(mark)->rows_kind, &(mark)->rows_size,           \
            &(mark)->what_if, &(mark)->state                                                       \
    }

bool checkpoint_write(const char *path, mg_batch_merger *sum, const bookmark *mark,
                      mg_error *error) {
    const uint64_t *fields[] = FIELDS_OF(mark);
    buffer note = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        bcs_write_u64(&note, *fields[i]);
    mg_gaslog *log = buffer_check(&note, error) ? sum_result(sum, NULL, error) : NULL;
    bool ok = log && mg_gaslog_attach(log, BOOKMARK_ATTACHMENT, buffer_bytes(&note), error) &&
              mg_gaslog_write(log, path, error);
    mg_gaslog_free(log);
    buffer_free(&note);
    return ok;
}

static bool read_bookmark(const mg_gaslog *log, bookmark *mark, mg_error *error) {
    const mg_bytes *note = attachment_named(log, BOOKMARK_ATTACHMENT);
    if (!note || !mg_gaslog_is_batch(log))
        return error_set(error, MG_ERROR_FORMAT, "it is not a checkpoint");
    bcs_reader in = bcs_open(*note);
    uint64_t *fields[] = FIELDS_OF(mark);
    if (note->size < sizeof(uint64_t) * COUNT_OF(fields))
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "it is from movegas 0.1, which did not note the content of the state, so "
                         "it may be of another: start the batch afresh");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = bcs_read_u64(&in);
    return bcs_check(&in, error);
}

static bool check_bookmark(const bookmark *old, const bookmark *now, const plan *shared,
                           mg_error *error) {
    if (old->shard != now->shard || old->shard_count != now->shard_count)
        return error_set(error, MG_ERROR_ARGUMENT, "it is of shard %" PRIu64 "/%" PRIu64,
                         old->shard, old->shard_count);
    if (old->settings != now->settings || old->what_if != now->what_if)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "it was made with other options, code or prices");
    if (old->rows_kind != now->rows_kind)
        return error_set(error, MG_ERROR_ARGUMENT, "its rows were written in another format");
    bool is_replay = !shared->options->inputs;
    if (!is_replay && old->state_version != now->state_version)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "it ran on ledger version %" PRIu64
                         ", and the state is now that of %" PRIu64,
                         old->state_version, now->state_version);
    /* A range may have grown since, as lines may have been appended. */
    uint64_t state = now->state;
    if (old->state_version != now->state_version && old->state_version > 0 &&
        !checksum_state(&state, shared, old->state_version, error))
        return false;
    return old->state == state || (is_replay && old->state_version == 0) ||
           error_set(error, MG_ERROR_ARGUMENT,
                     "it ran on another state: another chain, or one with other code or data");
}

bool checkpoint_read(const char *path, const plan *shared, mg_batch_merger *sum, bookmark *mark,
                     mg_error *error) {
    mg_gaslog *log = mg_gaslog_read(path, error);
    if (!log)
        return error_context(error, "cannot resume");
    bookmark old = {0};
    bool ok = read_bookmark(log, &old, error) && check_bookmark(&old, mark, shared, error) &&
              mg_batch_merger_add(sum, log, error);
    mg_gaslog_free(log);
    old.state = mark->state;
    old.state_version = mark->state_version;
    if (ok)
        *mark = old;
    return ok || error_context(error, "cannot resume from %s", path);
}
