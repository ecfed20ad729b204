#include "vm/state/history/committed.h"

/* The variants of Aptos's Transaction. */
enum {
    KIND_USER,
    KIND_GENESIS,
    KIND_BLOCK_METADATA,
    KIND_STATE_CHECKPOINT,
    KIND_VALIDATOR,
    KIND_BLOCK_METADATA_EXT,
    KIND_BLOCK_EPILOGUE,
};

static const char *system_kind_name(uint64_t kind) {
    static const char *const names[] = {
        NULL,        "genesis",        "block metadata", "state checkpoint",
        "validator", "block metadata", "block epilogue",
    };
    return kind < COUNT_OF(names) ? names[kind] : "system";
}

static mg_bytes read_hash(bcs_reader *in) {
    return bcs_read_raw(in, MG_HASH_SIZE);
}

static void skip_numbers(bcs_reader *in, size_t count) {
    bcs_read_raw(in, count * sizeof(uint64_t));
}

static void skip_block_metadata(bcs_reader *in, bool with_randomness) {
    read_hash(in);
    skip_numbers(in, 2);                      /* epoch and round */
    bcs_read_address(in);                     /* the proposer */
    bcs_read_bytes(in);                       /* the votes on the block before */
    bcs_read_raw(in, 4 * bcs_read_count(in)); /* proposers that failed */
    skip_numbers(in, 1);                      /* the time */
    if (with_randomness && bcs_read_bool(in)) {
        skip_numbers(in, 2);
        bcs_read_bytes(in);
    }
}

static void skip_block_epilogue(bcs_reader *in) {
    bool has_fees = bcs_read_uleb(in, 1);
    read_hash(in);
    bcs_read_uleb(in, 0); /* BlockEndInfo: two limits, gas and output size */
    bcs_read_bool(in);
    bcs_read_bool(in);
    skip_numbers(in, 2);
    if (has_fees) {
        bcs_read_uleb(in, 0); /* FeeDistribution: a map from validator to octas */
        skip_numbers(in, 2 * bcs_read_count(in));
    }
}

/* A DKGResult, which ends an epoch. Updates of JWKs, the other kind, are rare and not known here.
 */
static void skip_validator_transaction(bcs_reader *in) {
    bcs_read_uleb(in, 0);
    skip_numbers(in, 1);
    bcs_read_address(in);
    bcs_read_bytes(in);
}

static void skip_system_transaction(bcs_reader *in, uint64_t kind) {
    if (kind == KIND_BLOCK_METADATA || kind == KIND_BLOCK_METADATA_EXT)
        skip_block_metadata(in, kind == KIND_BLOCK_METADATA_EXT && bcs_read_uleb(in, 1) == 1);
    else if (kind == KIND_STATE_CHECKPOINT)
        read_hash(in);
    else if (kind == KIND_VALIDATOR)
        skip_validator_transaction(in);
    else if (kind == KIND_BLOCK_EPILOGUE)
        skip_block_epilogue(in);
    else
        bcs_fail(in, "a system transaction is of an unknown kind");
}

/* Reads TransactionInfo, the events and the write set, up to the first that is not of form 0. */
static void read_outcome(bcs_reader *in, committed *out) {
    if (bcs_read_u8(in) != 0)
        return;
    out->gas_used = bcs_read_u64(in);
    size_t start = in->offset;
    status_read(in);
    out->status = bcs_read_since(in, start);
    out->hash = read_hash(in);
    out->events_hash = read_hash(in);
    read_hash(in); /* of the write set */
    for (int optional = 0; optional < 2; optional++)
        if (bcs_read_bool(in))
            read_hash(in);
    out->events = events_read(in);
    read_hash(in); /* of the ledger so far */
    out->has_outcome = !in->problem;
    if (bcs_read_u8(in) != 0)
        return;
    out->changes = changes_read(in);
    out->has_changes = !in->problem;
}

bool committed_read(bcs_reader *in, mg_length_finder *find_length, committed *out,
                    mg_error *error) {
    *out = (committed){.version = bcs_read_u64(in)};
    uint64_t kind = bcs_read_uleb(in, UINT32_MAX);
    out->system_kind = system_kind_name(kind);
    if (!bcs_check(in, error))
        return false;
    if (out->system_kind) {
        skip_system_transaction(in, kind);
        read_outcome(in, out);
        return true;
    }
    size_t length;
    if (!find_length((mg_bytes){in->input.data + in->offset, bcs_left(in)}, &length, error))
        return false;
    out->transaction = bcs_read_raw(in, length);
    read_outcome(in, out);
    return bcs_check(in, error);
}

bool committed_parse(mg_bytes bytes, mg_length_finder *find_length, committed *out,
                     mg_error *error) {
    bcs_reader in = bcs_open(bytes);
    return committed_read(&in, find_length, out, error) &&
           (!out->has_changes || bcs_finish(&in, error));
}

void committed_write(buffer *out, uint64_t version, const mg_commit *commit) {
    static const uint8_t zeros[MG_HASH_SIZE];
    const mg_bytes nothing = {zeros, 1}; /* success, or no events */
    bcs_write_u64(out, version);
    buffer_byte(out, commit->transaction.size ? KIND_USER : KIND_STATE_CHECKPOINT);
    if (commit->transaction.size)
        buffer_add(out, commit->transaction.data, commit->transaction.size);
    else
        buffer_add(out, zeros, MG_HASH_SIZE);

    mg_bytes status = commit->status.size ? commit->status : nothing;
    buffer_byte(out, 0);
    bcs_write_u64(out, commit->gas_used);
    buffer_add(out, status.data, status.size);
    buffer_add(out, commit->hash, sizeof commit->hash);
    buffer_add(out, zeros, MG_HASH_SIZE);
    buffer_add(out, zeros, MG_HASH_SIZE);
    buffer_add(out, zeros, 2);

    mg_bytes events = commit->events.size ? commit->events : nothing;
    buffer_add(out, events.data, events.size);
    buffer_add(out, zeros, MG_HASH_SIZE);
    buffer_byte(out, 0);
    changes_write(out, commit->writes, commit->write_count);
}
