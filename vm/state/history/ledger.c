/* One interface to the history of a fullnode and that of a session. */
#include "base/options.h"
#include "base/sort.h"
#include "vm/state/history/committed.h"
#include "vm/state/node/history.h"
#include "vm/state/session/session.h"
#include "vm/state/state.h"

#include <inttypes.h>

/* One of the two is set. */
struct mg_ledger {
    node_client *node;
    mg_state *session;
};

mg_ledger *mg_ledger_open(const mg_ledger_options *options, mg_error *error) {
    mg_ledger_options given;
    if (!OPTIONS_READ(&given, options, error))
        return NULL;
    if (!given.session && !given.node) {
        error_fill(error, MG_ERROR_ARGUMENT, "a ledger needs a session or a fullnode");
        return NULL;
    }
    mg_ledger *ledger = calloc(1, sizeof *ledger);
    if (!ledger) {
        (void)error_memory(error);
        return NULL;
    }
    if (given.session)
        ledger->session = session_open(&given, error);
    else
        ledger->node = client_open(&given, error);
    if (ledger->session || ledger->node)
        return ledger;
    free(ledger);
    return NULL;
}

mg_ledger *mg_ledger_open_node(const mg_node_options *options, mg_error *error) {
    return mg_ledger_open_session(NULL, options, error);
}

mg_ledger *mg_ledger_open_session(const char *folder, const mg_node_options *node,
                                  mg_error *error) {
    mg_ledger_options options = MG_LEDGER_OPTIONS_INIT;
    options.session = folder;
    options.node = node;
    return mg_ledger_open(&options, error);
}

void mg_ledger_close(mg_ledger *ledger) {
    if (!ledger)
        return;
    client_release(ledger->node);
    mg_state_close(ledger->session);
    free(ledger);
}

/* `unlock(ledger, call(lock(ledger), ...))` makes a call while it holds the client's lock. */
static node_client *lock(mg_ledger *ledger) {
    pthread_mutex_lock(&ledger->node->lock);
    return ledger->node;
}

static bool unlock(mg_ledger *ledger, bool outcome) {
    pthread_mutex_unlock(&ledger->node->lock);
    return outcome;
}

uint64_t mg_ledger_first(const mg_ledger *ledger) {
    return ledger->session ? session_first_version(ledger->session) : 0;
}

bool mg_ledger_latest(mg_ledger *ledger, uint64_t *version, mg_error *error) {
    if (!ledger->session)
        return unlock(ledger, history_latest(lock(ledger), version, error));
    *version = mg_state_describe(ledger->session).ledger_version;
    return true;
}

mg_state *mg_ledger_head(mg_ledger *ledger, mg_error *error) {
    if (ledger->session)
        return state_hold(ledger->session);
    mg_state *state = node_state_open_head(lock(ledger), error);
    unlock(ledger, true);
    return state;
}

mg_state *mg_ledger_state(mg_ledger *ledger, uint64_t version, mg_error *error) {
    if (ledger->session)
        return session_state_at(ledger->session, version, error);
    mg_state *state = node_state_open_past(lock(ledger), version, error);
    unlock(ledger, true);
    return state;
}

void mg_ledger_expect(mg_ledger *ledger, uint64_t last) {
    if (!ledger->node || !client_check_version(last, NULL))
        return;
    node_client *client = lock(ledger);
    client->range_end = last;
    client->horizon = last;
    unlock(ledger, true);
}

mg_record *mg_ledger_record(mg_ledger *ledger, uint64_t version, mg_length_finder *find_length,
                            mg_error *error) {
    buffer bytes = {0};
    block_place place = {0};
    bool fetched = ledger->session
                       ? session_step(ledger->session, version, &bytes, error)
                       : unlock(ledger, history_fetch(lock(ledger), version, find_length, &bytes,
                                                      &place, error));
    mg_record *record = fetched ? record_open(buffer_bytes(&bytes), find_length, error) : NULL;
    buffer_free(&bytes);
    if (!record) {
        error_fill_context(error, "cannot fetch transaction %" PRIu64, version);
        return NULL;
    }
    record->has_index = place.has_index;
    record->index = place.index;
    return record;
}

bool mg_ledger_version_of(mg_ledger *ledger, const uint8_t hash[MG_HASH_SIZE], uint64_t *version,
                          mg_error *error) {
    mg_bytes bytes = {hash, MG_HASH_SIZE};
    return ledger->session ? session_find_hash(ledger->session, bytes, version, error)
                           : unlock(ledger, history_find_hash(lock(ledger), bytes, version, error));
}

static int compare_versions(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Sorts them, and keeps the last `limit` distinct ones. */
static size_t keep_last(uint64_t *versions, size_t count, size_t limit) {
    sort_items(versions, count, sizeof *versions, compare_versions);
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
    /* The caller is likely to replay them, so their code is checked once for all. */
    if (ledger->node && *count > 1 && client_check_version(versions[*count - 1], NULL)) {
        lock(ledger)->horizon = versions[*count - 1];
        unlock(ledger, true);
    }
    return versions;
}
