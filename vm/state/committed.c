#include "vm/state/committed.h"

#include <movegas/transaction.h>

enum {
    KIND_USER = 0,
    KIND_STATE_CHECKPOINT = 3
};

static const char *system_kind_name(uint64_t kind) {
    static const char *const names[] = {
        NULL,        "genesis",        "block metadata", "state checkpoint",
        "validator", "block metadata", "block epilogue",
    };
    return kind < COUNT_OF(names) ? names[kind] : "system";
}

static bool read_transaction(bcs_reader *in, committed *out, mg_error *error) {
    size_t used;
    mg_bytes rest = {in->input.data + in->offset, bcs_left(in)};
    mg_transaction *transaction = mg_transaction_decode(rest, &used, error);
    if (!transaction)
        return false;
    mg_transaction_free(transaction);
    out->transaction = bcs_read_raw(in, used);
    return true;
}

static bool expect_first_form(bcs_reader *in, const char *what, mg_error *error) {
    unsigned form = bcs_read_u8(in);
    return form == 0 ||
           error_set(error, MG_ERROR_UNSUPPORTED,
                     "its %s has form %u, which is newer than this movegas", what, form);
}

static mg_bytes read_hash(bcs_reader *in) {
    return bcs_read_raw(in, MG_HASH_SIZE);
}

bool committed_read(bcs_reader *in, committed *out, mg_error *error) {
    *out = (committed){.version = bcs_read_u64(in)};
    out->system_kind = system_kind_name(bcs_read_uleb(in, UINT32_MAX));
    if (in->problem || out->system_kind)
        return bcs_check(in, error);
    if (!read_transaction(in, out, error) || !expect_first_form(in, "TransactionInfo", error))
        return false;
    out->gas_used = bcs_read_u64(in);
    out->status = status_read(in);
    out->hash = read_hash(in);
    read_hash(in); /* of the events */
    read_hash(in); /* of the write set */
    for (int optional = 0; optional < 2; optional++)
        if (bcs_read_bool(in))
            read_hash(in);
    out->events = events_read(in);
    read_hash(in); /* of the ledger so far */
    if (!expect_first_form(in, "write set", error))
        return false;
    out->changes = changes_read(in);
    return bcs_check(in, error);
}

bool committed_parse(mg_bytes bytes, committed *out, mg_error *error) {
    bcs_reader in = bcs_open(bytes);
    return committed_read(&in, out, error) && (out->system_kind || bcs_finish(&in, error));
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
