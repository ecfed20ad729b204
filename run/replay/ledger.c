#include "run/replay/case.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "vm/state/key.h"
#include "vm/state/node/history.h"
#include "vm/state/session.h"

#include <inttypes.h>
#include <stdlib.h>

/* One of the two is set. */
struct mg_ledger {
    node_client *node;
    mg_state *session;
};

static mg_ledger *ledger_of(node_client *node, mg_state *session, mg_error *error) {
    if (!node && !session)
        return NULL;
    mg_ledger *ledger = malloc(sizeof *ledger);
    if (ledger) {
        *ledger = (mg_ledger){node, session};
        return ledger;
    }
    client_release(node);
    mg_state_close(session);
    (void)error_memory(error);
    return NULL;
}

mg_ledger *mg_ledger_open_node(const mg_node_options *options, mg_error *error) {
    return ledger_of(client_open(options, false, error), NULL, error);
}

mg_ledger *mg_ledger_open_session(const char *folder, const mg_node_options *node,
                                  mg_error *error) {
    return ledger_of(NULL, mg_state_open_session(folder, node, error), error);
}

void mg_ledger_close(mg_ledger *ledger) {
    if (!ledger)
        return;
    client_release(ledger->node);
    mg_state_close(ledger->session);
    free(ledger);
}

/* `unlock(ledger, call(lock(ledger), ...))` makes a call on the node in its turn. */
static node_client *lock(mg_ledger *ledger) {
    pthread_mutex_lock(&ledger->node->lock);
    return ledger->node;
}

static bool unlock(mg_ledger *ledger, bool outcome) {
    pthread_mutex_unlock(&ledger->node->lock);
    return outcome;
}

bool mg_ledger_latest(mg_ledger *ledger, uint64_t *version, mg_error *error) {
    if (ledger->session) {
        *version = mg_state_describe(ledger->session).ledger_version;
        return true;
    }
    bool known = client_learn_latest(lock(ledger), error);
    *version = ledger->node->latest;
    return unlock(ledger, known);
}

mg_state *mg_ledger_state(mg_ledger *ledger, uint64_t version, mg_error *error) {
    if (ledger->session)
        return session_state_at(ledger->session, version, error);
    mg_state *state = node_state_open(lock(ledger), version, error);
    unlock(ledger, true);
    return state;
}

void mg_ledger_expect(mg_ledger *ledger, uint64_t last) {
    if (!ledger->node || !client_check_version(last, NULL))
        return;
    lock(ledger)->horizon = last;
    unlock(ledger, true);
}

/* Every slot that was written is also read, if only for its deposits. */
static void hint_written_slots(const mg_case *found) {
    bcs_reader in = bcs_open(found->recorded.changes);
    for (size_t left = bcs_read_count(&in); left > 0; left--) {
        mg_bytes key = change_read(&in).key;
        mg_state_prefetch(found->info.state, &key, 1);
    }
}

static mg_case *case_of(mg_ledger *ledger, uint64_t version, mg_bytes record,
                        const cache_record *place, mg_error *error) {
    mg_state *before = mg_ledger_state(ledger, version - 1, error);
    mg_case *found =
        before ? case_new(before, mg_state_describe(before).description, version - 1, error) : NULL;
    mg_state_close(before);
    if (!found || !case_set_record(found, record, error)) {
        mg_case_free(found);
        return NULL;
    }
    found->run_options = (mg_run_options){.has_index = place->has_index, .index = place->index};
    hint_written_slots(found);
    return found;
}

/* Sets either `*found` or `*system_kind`. */
static bool fetch(mg_ledger *ledger, uint64_t version, mg_case **found, const char **system_kind,
                  mg_error *error) {
    *found = NULL;
    *system_kind = "genesis";
    if (version == 0)
        return true;
    buffer record = {0};
    cache_record place = {0};
    committed parsed = {0};
    bool fetched =
        ledger->session
            ? session_step(ledger->session, version, &record, error)
            : unlock(ledger, history_fetch(lock(ledger), version, &record, &place, error));
    fetched = fetched && committed_parse(buffer_bytes(&record), &parsed, error);
    *system_kind = parsed.system_kind;
    if (fetched && !parsed.system_kind)
        fetched = (*found = case_of(ledger, version, buffer_bytes(&record), &place, error)) != NULL;
    buffer_free(&record);
    return fetched || error_context(error, "cannot fetch transaction %" PRIu64, version);
}

bool mg_ledger_fetch(mg_ledger *ledger, uint64_t version, mg_case **found, mg_error *error) {
    const char *system_kind;
    return fetch(ledger, version, found, &system_kind, error);
}

static bool resolve(mg_ledger *ledger, const char *id, uint64_t *version, mg_error *error) {
    const size_t hash_digits = 2 * (size_t)MG_HASH_SIZE;
    if (strlen(id) < hash_digits && decimal_read_u64(text_bytes(id), version))
        return true;
    buffer hash = {0};
    bool found = hex_read(id, &hash, NULL) && hash.size == MG_HASH_SIZE;
    if (hash.failed) {
        found = error_memory(error);
    } else if (!found) {
        error_fill(error, MG_ERROR_ARGUMENT,
                   "\"%.100s\" is neither a version nor a hash of 64 hex digits", id);
    } else {
        mg_bytes bytes = buffer_bytes(&hash);
        found = (ledger->session
                     ? session_find_hash(ledger->session, bytes, version, error)
                     : unlock(ledger, history_find_hash(lock(ledger), bytes, version, error))) ||
                error_context(error, "cannot find transaction %s", id);
    }
    buffer_free(&hash);
    return found;
}

mg_case *mg_ledger_find(mg_ledger *ledger, const char *id, mg_error *error) {
    uint64_t version = 0;
    mg_case *found = NULL;
    const char *system_kind;
    if (resolve(ledger, id, &version, error) &&
        fetch(ledger, version, &found, &system_kind, error) && !found)
        error_fill(error, MG_ERROR_ARGUMENT,
                   "version %" PRIu64 " is a %s transaction, which pays no gas: only user "
                   "transactions can be replayed",
                   version, system_kind);
    return found;
}

static int compare_versions(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Sorts them, and keeps the last `limit` distinct ones. */
static size_t keep_last(uint64_t *versions, size_t count, size_t limit) {
    qsort(versions, count, sizeof *versions, compare_versions);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (distinct == 0 || versions[i] != versions[distinct - 1])
            versions[distinct++] = versions[i];
    size_t kept = distinct < limit ? distinct : limit;
    memmove(versions, versions + distinct - kept, kept * sizeof *versions);
    return kept;
}

uint64_t *mg_ledger_account_versions(mg_ledger *ledger, const mg_address *account, size_t limit,
                                     size_t *count, mg_error *error) {
    if (limit == 0 || limit > MG_MAX_ACCOUNT_TRANSACTIONS)
        limit = MG_MAX_ACCOUNT_TRANSACTIONS;
    buffer found = {0};
    bool listed =
        ledger->session
            ? session_account_versions(ledger->session, account, limit, &found, error)
            : unlock(ledger, history_account_versions(lock(ledger), account, limit, &found, error));
    if (!listed || !(buffer_extend(&found, 0) || error_memory(error))) {
        buffer_free(&found);
        return NULL;
    }
    uint64_t *versions = (void *)found.data;
    *count = keep_last(versions, found.size / sizeof *versions, limit);
    return versions;
}
