/* Taking cases from a ledger. */
#include "run/replay/case.h"

#include "base/decimal.h"
#include "base/hex.h"

#include <inttypes.h>

/* Takes over the record. */
static mg_case *case_of(mg_ledger *ledger, mg_record *record, mg_error *error) {
    mg_state *before = mg_ledger_state(ledger, record->version - 1, error);
    mg_case *found = before ? case_new(before, error) : NULL;
    mg_state_close(before);
    if (!found)
        mg_record_free(record);
    if (!found || !case_set_record(found, record, error)) {
        mg_case_free(found);
        return NULL;
    }
    /* Every slot that was written is also read, if only for its deposits. */
    for (size_t i = 0; i < record->commit.write_count; i++)
        mg_state_prefetch(found->info.state, &record->commit.writes[i].key, 1);
    return found;
}

/* Sets either `*found` or `*system_kind`. */
static bool fetch(mg_ledger *ledger, uint64_t version, mg_case **found, const char **system_kind,
                  mg_error *error) {
    *found = NULL;
    *system_kind = "genesis";
    if (version == 0)
        return true;
    mg_record *record = mg_ledger_record(ledger, version, mg_transaction_length, error);
    if (!record)
        return false;
    *system_kind = record->system_kind;
    if (*system_kind) {
        mg_record_free(record);
        return true;
    }
    *found = case_of(ledger, record, error);
    return *found || error_context(error, "cannot fetch transaction %" PRIu64, version);
}

bool mg_ledger_fetch(mg_ledger *ledger, uint64_t version, mg_case **found, mg_error *error) {
    const char *system_kind;
    return fetch(ledger, version, found, &system_kind, error);
}

static mg_case *find_version(mg_ledger *ledger, uint64_t version, mg_error *error) {
    mg_case *found;
    const char *system_kind;
    if (fetch(ledger, version, &found, &system_kind, error) && !found)
        error_fill(error, MG_ERROR_ARGUMENT,
                   "version %" PRIu64 " is a %s transaction, which pays no gas: only user "
                   "transactions can be replayed",
                   version, system_kind);
    return found;
}

static mg_case *find_hash(mg_ledger *ledger, const char *id, const uint8_t hash[MG_HASH_SIZE],
                          mg_error *error) {
    uint64_t version;
    if (!mg_ledger_version_of(ledger, hash, &version, error)) {
        error_fill_context(error, "cannot find transaction %s", id);
        return NULL;
    }
    mg_case *found = find_version(ledger, version, error);
    if (!found || memcmp(found->info.hash, hash, MG_HASH_SIZE) == 0)
        return found;
    error_fill(error, MG_ERROR_FORMAT,
               "cannot find transaction %s: the fullnode sent another transaction", id);
    mg_case_free(found);
    return NULL;
}

mg_case *mg_ledger_find(mg_ledger *ledger, const char *id, mg_error *error) {
    uint64_t version;
    if (strlen(id) < 2 * (size_t)MG_HASH_SIZE && decimal_read_u64(text_bytes(id), &version))
        return find_version(ledger, version, error);
    buffer hash = {0};
    mg_case *found = NULL;
    if (hex_read(id, &hash, NULL) && hash.size == MG_HASH_SIZE)
        found = find_hash(ledger, id, hash.data, error);
    else if (buffer_check(&hash, error))
        error_fill(error, MG_ERROR_ARGUMENT,
                   "\"%.100s\" is neither a version nor a hash of 64 hex digits", id);
    buffer_free(&hash);
    return found;
}
