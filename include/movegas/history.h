/* The history of a chain: ledgers, the records in them, and the file of a saved case. Nothing here
 * runs a transaction; replay.h does. */
#ifndef MOVEGAS_HISTORY_H
#define MOVEGAS_HISTORY_H

#include <movegas/state.h>

/* --- Ledgers: the history of a fullnode or of a session --- */

/* Threads may share one, but they take turns at its connection. */
typedef struct mg_ledger mg_ledger;

typedef struct mg_ledger_options {
    size_t size;
    /* The folder of a session. If NULL, the ledger is the fullnode's. */
    const char *session;
    /* The fullnode, as mg_state_open_node or mg_state_open_session takes it. */
    const mg_node_options *node;
    /* How long to wait, for one request, on a fullnode that limits the rate of requests. With 0
     * such a request gets the attempts of any other. */
    uint32_t max_wait_seconds;
    /* Called about once a second during such a wait, on the thread that waits, with what the node
     * said and the seconds waited so far. Returning false gives up, with MG_CAUSE_CANCELLED. */
    bool (*on_wait)(void *user, const char *reason, uint32_t seconds);
    void *user; /* must last as long as the ledger and the states that came from it */
} mg_ledger_options;

#define MG_LEDGER_OPTIONS_INIT                                                                     \
    { .size = sizeof(mg_ledger_options) }

MG_API mg_ledger *mg_ledger_open(const mg_ledger_options *options, mg_error *error);
/* Short forms of mg_ledger_open. */
MG_API mg_ledger *mg_ledger_open_node(const mg_node_options *options, mg_error *error);
MG_API mg_ledger *mg_ledger_open_session(const char *folder, const mg_node_options *node,
                                         mg_error *error);
/* The states, records and cases that came from it stay usable. */
MG_API void mg_ledger_close(mg_ledger *ledger);

/* The version at which a session began; its first record is the next. 0 for a fullnode. */
MG_API uint64_t mg_ledger_first(const mg_ledger *ledger);
/* Offline, it is the newest version that the cache knows. */
MG_API bool mg_ledger_latest(mg_ledger *ledger, uint64_t *version, mg_error *error);

/* The state that mg_state_open_node or mg_state_open_session would give. What is committed to a
 * session's becomes part of this ledger. */
MG_API mg_state *mg_ledger_head(mg_ledger *ledger, mg_error *error);
/* The read-only state after `version`. */
MG_API mg_state *mg_ledger_state(mg_ledger *ledger, uint64_t version, mg_error *error);

/* Says that versions will be fetched one after another up to `last`, so that transactions are read
 * in pages and each value is fetched once for the whole range. */
MG_API void mg_ledger_expect(mg_ledger *ledger, uint64_t last);

/* The version of the transaction that has this hash. */
MG_API bool mg_ledger_version_of(mg_ledger *ledger, const uint8_t hash[MG_HASH_SIZE],
                                 uint64_t *version, mg_error *error);

enum {
    MG_MAX_ACCOUNT_TRANSACTIONS = 1000000
};

/* The versions of the last `limit` transactions that the account sent (0 for as many as the maximum
 * above), oldest first. Free the result with mg_free. */
MG_API uint64_t *mg_ledger_account_versions(mg_ledger *ledger, const mg_address *account,
                                            size_t limit, size_t *count, mg_error *error);

/* --- Records: what a ledger holds for one version --- */

typedef struct mg_record_event {
    mg_bytes key; /* of a handle event: 40 bytes. Empty for a module event */
    uint64_t sequence_number;
    mg_bytes type_tag;
    mg_bytes data;
} mg_record_event;

/* Only the library makes one. It owns all that it points to. */
typedef struct mg_record {
    uint64_t version;
    const char
        *system_kind; /* "block metadata" and so on, a constant; NULL for a user transaction */
    mg_bytes bytes;   /* the BCS of Aptos's TransactionOnChainData */
    bool has_index;
    uint32_t index; /* the transaction's place in its block */

    /* A record in a newer encoding has its transaction, and may lack the rest. A fullnode's system
     * transactions have neither. */
    bool has_outcome; /* the hash, gas, status and events */
    bool has_writes;

    mg_commit commit; /* the writes are sorted by key */
    bool success;
    const char *status_text; /* for people */
    const mg_record_event *events;
    size_t event_count;
    /* mg_events_hash of the events as they were emitted, which a fullnode may have translated
     * since. Zeros in a session's record. */
    uint8_t events_hash[MG_HASH_SIZE];
} mg_record;

/* Finds the length of the SignedTransaction that `bytes` start with, which a record does not state.
 * mg_transaction_length in replay.h is one. */
typedef bool mg_length_finder(mg_bytes bytes, size_t *length, mg_error *error);

MG_API mg_record *mg_ledger_record(mg_ledger *ledger, uint64_t version,
                                   mg_length_finder *find_length, mg_error *error);
/* The record that a session would keep of this commit. */
MG_API mg_record *mg_record_make(uint64_t version, const mg_commit *commit,
                                 mg_length_finder *find_length, mg_error *error);
MG_API void mg_record_free(mg_record *record);

/* Whether `status`, an ExecutionStatus in BCS, is the recorded one. Older ledgers leave out which
 * miscellaneous error it was, and then any of them fits. */
MG_API bool mg_record_has_status(const mg_record *record, mg_bytes status);

/* The root of the Merkle accumulator over the events: TransactionInfo's event_root_hash. */
MG_API bool mg_events_hash(const mg_record_event *events, size_t count, uint8_t hash[MG_HASH_SIZE],
                           mg_error *error);

/* --- Sessions. `session` is a writable one, as mg_state_open_session gives it. --- */

/* Says that many commits will follow. Until it is closed the session then writes ahead to a log,
 * and does not wait for the disk: a commit survives the end of the process, but the last ones may
 * not survive a power cut. The folder must be on a local disk. */
MG_API bool mg_session_expect_commits(mg_state *session, mg_error *error);

/* Drops every step after `version`, and goes on from there. Whatever else has the session open at a
 * later version must be opened again. */
MG_API bool mg_session_truncate(mg_state *session, uint64_t version, mg_error *error);

/* The state in a folder that `aptos move sim init` made. Changes are kept in memory only. `node`
 * is as for mg_state_open_session. */
MG_API mg_state *mg_state_open_aptos_session(const char *folder, const mg_node_options *node,
                                             mg_error *error);

/* --- The content of a case's file --- */

/* Only the library makes one. It owns `record` and `state`; the caller may point the other fields
 * at memory that outlasts it. */
typedef struct mg_case_file {
    mg_record *record;
    mg_state *state; /* read-only; the file gets every slot that is read through it */
    /* As in mg_run_options and mg_chain_options. */
    uint64_t fund;
    uint64_t seed;
    const uint32_t *enable_features;
    size_t enable_feature_count;
    const uint32_t *disable_features;
    size_t disable_feature_count;
    const mg_bytes *modules;
    size_t module_count;
} mg_case_file;

/* One whose state reads from `base`, and holds on to it. Give it a record before writing it. */
MG_API mg_case_file *mg_case_file_new(mg_state *base, mg_error *error);
MG_API mg_case_file *mg_case_file_read(const char *path, mg_length_finder *find_length,
                                       mg_error *error);
MG_API bool mg_case_file_write(mg_case_file *file, const char *path, mg_error *error);
MG_API void mg_case_file_free(mg_case_file *file);

#endif
