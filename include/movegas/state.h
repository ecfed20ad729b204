/* Chain state: a map from keys to values, and the places it comes from.
 *
 * A key is the BCS of the chain's StateKey. A state is opened from a genesis file, a local session,
 * a fullnode or your own callbacks; mg_state_fork puts changes in memory on top of any of them.
 *
 * Threads: any number may read one state at once, directly or through forks of their own, as long
 * as none changes it. */
#ifndef MOVEGAS_STATE_H
#define MOVEGAS_STATE_H

#include <movegas/base.h>
#include <movegas/hooks.h>

typedef struct mg_state mg_state;

/* What was paid for a slot, in octas. It decides growth fees and refunds. */
typedef struct mg_slot_metadata {
    bool present; /* slots made by genesis have none */
    uint64_t slot_deposit;
    uint64_t bytes_deposit;
    uint64_t creation_time_us;
} mg_slot_metadata;

typedef struct mg_state_slot {
    bool exists;
    mg_bytes value;
    mg_slot_metadata metadata;
} mg_state_slot;

typedef struct mg_state_write {
    mg_bytes key;
    mg_write_kind kind;
    mg_bytes value;            /* empty for a deletion */
    mg_slot_metadata metadata; /* after the write; for a deletion, before it */
} mg_state_write;

/* One step of a chain: it takes the next ledger version. */
typedef struct mg_commit {
    const mg_state_write *writes;
    size_t write_count;
    /* The user transaction that made the writes, if one did. Only a state that `keeps_history`
     * looks at the fields from here on. */
    mg_bytes transaction; /* BCS SignedTransaction */
    uint8_t hash[MG_HASH_SIZE];
    uint64_t gas_used; /* in gas units */
    mg_bytes status;   /* BCS ExecutionStatus */
    mg_bytes events;   /* BCS vector of ContractEvent */
} mg_commit;

typedef struct mg_state_info {
    const char *description; /* for people, such as "genesis file devnet.blob"; never a secret */
    uint64_t ledger_version; /* of the last step that the state includes; genesis is 0 */
    bool remote;             /* a read may cost a round trip, so mg_state_prefetch pays */
    bool writable;
    bool keeps_history;
} mg_state_info;

/* --- Reading --- */

/* An absent value is a success with `exists` false; a failure says nothing about the value. The
 * bytes stay valid until this state, or one it was forked from, is changed or closed. */
MG_API bool mg_state_read(mg_state *state, mg_bytes key, mg_state_slot *slot, mg_error *error);

/* Says that these keys will be read soon, so that a remote state fetches them side by side. It is
 * only a hint: whatever goes wrong is reported when the key is read. */
MG_API void mg_state_prefetch(mg_state *state, const mg_bytes *keys, size_t count);

/* The description lives as long as the state. */
MG_API mg_state_info mg_state_describe(const mg_state *state);

/* Reads 0x1::chain_id::ChainId: 1 is mainnet and 2 is testnet. */
MG_API bool mg_state_chain_id(mg_state *state, uint8_t *chain_id, mg_error *error);

/* Calls `visit` for each slot that exists, in no set order, and fails if it does. A remote state
 * cannot be listed (MG_ERROR_UNSUPPORTED). */
typedef bool mg_slot_visitor(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error);
MG_API bool mg_state_each(mg_state *state, mg_slot_visitor *visit, void *user, mg_error *error);

/* A key as people read it, such as "0x1::coin" or "0xa/0x1::account::Account". Free it with
 * mg_free. NULL if memory runs out. */
MG_API char *mg_state_key_text(mg_bytes key);

/* --- Changing --- */

/* Applies all of the writes or none. They are copied. Genesis files and fullnodes are read-only:
 * fork them. */
MG_API bool mg_state_commit(mg_state *state, const mg_commit *commit, mg_error *error);

/* Numbers that grow whenever a commit or rollback through this handle changes any slot, or any
 * module. What was worked out from the state holds while the number stays the same. */
MG_API uint64_t mg_state_revision(const mg_state *state);
MG_API uint64_t mg_state_code_revision(const mg_state *state);

/* A state that keeps its changes in memory and reads the rest from `base`; making one copies
 * nothing. The fork holds on to `base`, so the two may be closed in either order; `base` must not
 * change while the fork is in use. With a NULL base the fork starts empty. */
MG_API mg_state *mg_state_fork(mg_state *base, mg_error *error);

/* Marks the present content of a fork. Rolling back returns to it, as often as wanted, and ends the
 * snapshots taken after it. Releasing ends it and those too, but keeps the content; until then,
 * replaced values stay in memory. */
typedef uint64_t mg_snapshot;
MG_API bool mg_state_snapshot(mg_state *fork, mg_snapshot *snapshot, mg_error *error);
MG_API bool mg_state_rollback(mg_state *fork, mg_snapshot snapshot, mg_error *error);
MG_API bool mg_state_release(mg_state *fork, mg_snapshot snapshot, mg_error *error);

/* NULL is ignored. */
MG_API void mg_state_close(mg_state *state);

/* --- Your own source --- */

typedef struct mg_state_source {
    void *user; /* the first argument of each callback */
    const char *description;
    uint64_t ledger_version;
    /* As mg_state_read; `slot` arrives cleared and `error` is never NULL. The only callback that is
     * required. It must be thread-safe if threads share the state. */
    bool (*read)(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error);
    void (*prefetch)(void *user, const mg_bytes *keys, size_t count);
    bool (*each)(void *user, mg_slot_visitor *visit, void *visit_user, mg_error *error);
    bool (*commit)(void *user, const mg_commit *commit, mg_error *error);
    void (*close)(void *user); /* also called if mg_state_open fails */
    bool keeps_history;        /* `commit` wants the transaction's record */
} mg_state_source;

MG_API mg_state *mg_state_open(const mg_state_source *source, mg_error *error);

/* --- Genesis files --- */

/* Opens a genesis.blob, as a network publishes it. */
MG_API mg_state *mg_state_open_genesis(const char *path, mg_error *error);
/* Writes every slot of `state`, with its metadata, as a genesis file. */
MG_API bool mg_state_save_genesis(mg_state *state, const char *path, mg_error *error);

/* --- Fullnodes --- */

typedef struct mg_node_traffic {
    uint64_t requests;
    uint64_t round_trips; /* groups of requests that were made one after another */
} mg_node_traffic;

typedef struct mg_node_options {
    const char *url;     /* of the REST API, with or without "/v1"; or a name for mg_network_url */
    const char *api_key; /* sent to that origin only, and never stored or quoted */
    bool has_ledger_version; /* else the node's latest is taken */
    uint64_t ledger_version;
    uint8_t chain_id;         /* if not 0, a node of another chain is refused */
    bool offline;             /* make no request: what the cache lacks is an error that names it */
    bool no_cache;            /* neither read nor write the cache */
    const char *cache_folder; /* default: see mg_cache_usage */
    uint32_t timeout_ms;      /* for one request; default 30,000 */
    uint32_t max_attempts;    /* for one request; default 5 */
    uint32_t backoff_ms;      /* the first wait between attempts, which then doubles; default 250 */
    mg_node_traffic *traffic; /* if not NULL, is added to for as long as the node is open */
} mg_node_options;

/* The URL of "mainnet", "testnet", "devnet" or "local", in any case; else NULL. */
MG_API const char *mg_network_url(const char *name);

/* The state of a fullnode at one ledger version. */
MG_API mg_state *mg_state_open_node(const mg_node_options *options, mg_error *error);

typedef struct mg_cache_info {
    char path[1024];
    uint64_t bytes; /* on disk */
    uint64_t values;
    uint64_t transactions;
} mg_cache_info;

/* The cache of what fullnodes have sent. A NULL `folder` is $MOVEGAS_CACHE_DIR, or else "movegas"
 * in the user's cache folder. Other processes may be using it. */
MG_API bool mg_cache_usage(const char *folder, mg_cache_info *info, mg_error *error);
MG_API bool mg_cache_clear(const char *folder, mg_error *error);

/* --- Sessions: a local chain in a folder --- */

/* Makes a session that starts as `origin`. A fullnode's state is not copied: the session remembers
 * the URL and the version, and keeps its own changes on top. An existing session is left alone, and
 * is an error. */
MG_API bool mg_session_create(const char *folder, mg_state *origin, mg_error *error);

/* The session as it is now; what other processes commit later is not seen. If one did commit,
 * mg_state_commit here fails with MG_ERROR_IO and changes nothing: open it again and repeat.
 * `node` (or NULL) serves a session over a fullnode, apart from the URL and the version. */
MG_API mg_state *mg_state_open_session(const char *folder, const mg_node_options *node,
                                       mg_error *error);

#endif
