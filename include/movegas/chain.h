/* A chain: an Aptos VM over some state. It runs transactions and charges what Aptos charges.
 *
 *     mg_chain *chain = mg_chain_open(NULL, NULL, &error);      // the built-in chain
 *     mg_result *result = mg_chain_run(chain, transaction, NULL, &error);
 *     assert(result->success && result->gas_used < 20);
 *     mg_result_free(result);
 *     mg_chain_close(chain);
 *
 * A chain keeps loaded code between transactions, so reuse one. It notices commits and rollbacks
 * that others make through its state's handle. */
#ifndef MOVEGAS_CHAIN_H
#define MOVEGAS_CHAIN_H

#include <movegas/base.h>
#include <movegas/cancel.h>
#include <movegas/hooks.h>
#include <movegas/state.h>
#include <movegas/status.h>
#include <movegas/transaction.h>

typedef struct mg_chain mg_chain;

/* --- The built-in chain --- */

/* An account that has 1,000,000 APT on the built-in chain: the sender where a user names none. */
#define MG_BUILTIN_SENDER "0xa11ce"

/* A fresh chain that needs no node: the real framework after its own genesis, priced with the
 * newest schedule that movegas knows. The first use makes it and leaves it in the user's cache
 * folder. Changes are kept in memory only. Close it as any state. */
MG_API mg_state *mg_state_open_builtin(mg_error *error);

/* --- Opening --- */

typedef struct mg_chain_options {
    /* A release's schedule file, whose prices and gas version take the place of the state's. */
    const char *gas_schedule_path;
    /* Feature flags to turn on or off, for the VM and for Move code alike. */
    const uint32_t *enable_features;
    size_t enable_feature_count;
    const uint32_t *disable_features;
    size_t disable_feature_count;
    /* Decides what 0x1::randomness gives, except in a replay. */
    uint64_t seed;
    /* Compiled modules that take the place of those of the same name in the state. */
    const mg_bytes *modules;
    size_t module_count;
} mg_chain_options;

/* `state` is borrowed until the chain is closed; NULL stands for a built-in chain of its own. Over
 * a state that cannot be written, the chain keeps changes in a fork of its own, which
 * mg_chain_state returns. `options` may be NULL; none of them is ever written to the state. */
MG_API mg_chain *mg_chain_open(mg_state *state, const mg_chain_options *options, mg_error *error);
MG_API void mg_chain_close(mg_chain *chain);
MG_API mg_state *mg_chain_state(const mg_chain *chain);
/* Goes on over another state, taken as mg_chain_open takes it; the old one may be closed after.
 * Loaded code is kept wherever the new state has the same. */
MG_API bool mg_chain_set_state(mg_chain *chain, mg_state *state, mg_error *error);

typedef struct mg_chain_info {
    uint8_t chain_id;
    uint64_t gas_version;
    uint64_t time_microseconds;
    uint64_t min_gas_unit_price;
    uint64_t max_gas; /* the most that a transaction may offer, in gas units */
} mg_chain_info;

MG_API bool mg_chain_describe(mg_chain *chain, mg_chain_info *info, mg_error *error);

/* --- Hooks --- */

enum {
    MG_MAX_HOOKS = 16
};

/* The struct is copied. Hooks are called in the order attached. */
MG_API bool mg_chain_attach(mg_chain *chain, const mg_hooks *hooks, mg_error *error);
/* Detaches all hooks that have this `user`. */
MG_API void mg_chain_detach(mg_chain *chain, const void *user);

/* --- Cancelling --- */

/* `cancel` is borrowed until the chain is closed or watches another; NULL watches none. */
MG_API void mg_chain_set_cancel(mg_chain *chain, const mg_cancel *cancel);

/* --- Results --- */

/* As the chain's 0x1::transaction_fee::FeeStatement. */
typedef struct mg_fee_statement {
    uint64_t total_charge_gas_units;
    uint64_t execution_gas_units;
    uint64_t io_gas_units;
    uint64_t storage_fee_octas;
    uint64_t storage_fee_refund_octas;
} mg_fee_statement;

typedef struct mg_event {
    const char *type;
    mg_bytes type_tag; /* the same in BCS */
    mg_bytes data;
    mg_bytes key; /* of a handle event: 40 bytes. Empty for a module event */
    uint64_t sequence_number;
} mg_event;

/* One entry of the write set. */
typedef struct mg_write {
    mg_bytes key; /* the state key in BCS */
    mg_slot slot; /* the same in words */
    mg_write_kind kind;
    mg_bytes value;
    mg_slot_metadata metadata; /* after the write; for a deletion, before it */
} mg_write;

/* Only the library makes one, and it may gain fields at its end. It owns all that it points to,
 * and does not depend on the chain. */
typedef struct mg_result {
    uint8_t hash[MG_HASH_SIZE];
    mg_address sender;
    uint64_t sequence_number;
    uint64_t max_gas;
    uint64_t gas_unit_price;
    uint64_t ledger_version; /* of the state that it ran on */

    bool success;
    bool discarded;        /* the chain would not keep it; see `report_discard` */
    const char *vm_status; /* "Executed successfully", "Out of gas", "Move abort in ..." */
    const char *status;    /* the chain's name: "EXECUTED", "ABORTED", "OUT_OF_GAS"... */
    const char *detail;    /* more on the cause, in words; or "" */
    uint64_t abort_code;
    const char *failed_module; /* "0x1::coin" or "script" for a failure in Move code; or "" */
    uint32_t failed_function;  /* its index among the module's definitions */
    uint32_t failed_offset;
    mg_bytes execution_status; /* the outcome as the chain records it, in BCS; empty if discarded */

    uint64_t gas_used;
    mg_fee_statement fee_statement;
    uint64_t execution; /* internal units */
    uint64_t io;        /* internal units */
    uint64_t gas_scaling_factor;

    /* Those of the prologue and the epilogue included; writes are in the chain's order. */
    const mg_event *events;
    size_t event_count;
    const mg_write *writes;
    size_t write_count;

    /* Of a view or a direct call that succeeded; otherwise none, and NULL. */
    const mg_bytes *return_values; /* in BCS */
    size_t return_value_count;
    const char *return_json; /* an array, in the notation of a fullnode */

    const char *const *assumptions; /* whatever makes this run differ from the chain */
    size_t assumption_count;

    mg_status status_code; /* `status` as a code, for programs to test */
} mg_result;

MG_API void mg_result_free(mg_result *result);

/* --- Running --- */

typedef struct mg_run_options {
    /* Commit the changes to the state, all or none. Those of a failure are the fee and the sequence
     * number. */
    bool keep;
    /* Take the transaction as it is, and check its authentication keys against the accounts'.
     * Otherwise it is simulated: no key is checked, and what it leaves unset (sequence number,
     * maximum gas, price, expiry, chain id) is filled in from the state. Signatures are never
     * verified. */
    bool replay;
    /* Where the chain would discard the transaction, return a result that says so, not an error. */
    bool report_discard;
    /* Credit whoever pays for gas with this many octas first. With `keep` that is committed too, as
     * a step before the transaction. */
    uint64_t fund;
    /* The transaction's place in its block, from the chain's auxiliary information. */
    bool has_index;
    uint32_t index;
} mg_run_options;

/* What the option `replay` does about keys. Each takes the transaction's other fields as they are.
 */
typedef enum mg_replay_mode {
    MG_REPLAY_AS_COMMITTED, /* each signer's key must be its account's; the default */
    MG_REPLAY_ANY_KEY,      /* no key is checked, so anyone can act as any account */
    /* As a fullnode's simulation: a key that is given is checked, but a signer may give none, and
     * the fee payer may be 0x0. */
    MG_REPLAY_AS_SIMULATED,
} mg_replay_mode;

/* It holds for all later runs of the chain. */
MG_API void mg_chain_set_replay_mode(mg_chain *chain, mg_replay_mode mode);

/* Makes later runs follow the rules and dates of the network that has this chain id, whatever id
 * the state has. It is for a fork that was given an id of its own. With 0 the state decides again.
 */
MG_API void mg_chain_set_network(mg_chain *chain, uint8_t chain_id);

/* Runs a transaction from prologue to epilogue. `options` may be NULL. A transaction that aborts or
 * runs out of gas has a result. NULL means that it could not run: the error names the cause, such
 * as a sender who cannot pay. In a simulation that also goes for an unknown function and for
 * arguments that do not fit it, for which the chain would keep a fee. */
MG_API mg_result *mg_chain_run(mg_chain *chain, const mg_transaction *transaction,
                               const mg_run_options *options, mg_error *error);

/* Calls the #[view] function that the transaction's payload names, metered as a fullnode does it.
 * Nothing changes. */
MG_API mg_result *mg_chain_view(mg_chain *chain, const mg_transaction *call, mg_error *error);

/* Calls the function that the transaction's payload names, whatever its visibility, with no
 * prologue, epilogue, intrinsic gas or fee. Every parameter takes its BCS value, and a signer its
 * address. Execution and reads are metered, without the chain's limits; code that does not seem to
 * end is refused, as in a transaction. Of `options` only `keep` counts. */
MG_API mg_result *mg_chain_call(mg_chain *chain, const mg_transaction *call,
                                const mg_run_options *options, mg_error *error);

/* --- Reading and changing the state --- */

/* The account's APT in octas, as coin and as fungible asset together. */
MG_API bool mg_chain_balance(mg_chain *chain, const mg_address *account, uint64_t *octas,
                             mg_error *error);
/* 0 if there is no such account. */
MG_API bool mg_chain_sequence_number(mg_chain *chain, const mg_address *account, uint64_t *number,
                                     mg_error *error);
/* A resource in BCS, in a group or not; MG_ERROR_NOT_FOUND if the account has none. The bytes are
 * valid until the next call on the chain. */
MG_API bool mg_chain_resource(mg_chain *chain, const mg_address *account, const char *type,
                              mg_bytes *value, mg_error *error);
/* The same as JSON, in the notation of a fullnode. Free it with mg_free. */
MG_API char *mg_chain_resource_json(mg_chain *chain, const mg_address *account, const char *type,
                                    mg_error *error);

/* Mints APT into the account, creating it where the state needs that, and commits. */
MG_API bool mg_chain_fund(mg_chain *chain, const mg_address *account, uint64_t octas,
                          mg_error *error);
/* Moves the chain's clock forward and commits. It moves at no other time. */
MG_API bool mg_chain_advance_time(mg_chain *chain, uint64_t microseconds, mg_error *error);

/* As mg_state_snapshot and mg_state_rollback on the chain's state, which must be in memory: fork a
 * session first. */
MG_API bool mg_chain_snapshot(mg_chain *chain, mg_snapshot *snapshot, mg_error *error);
MG_API bool mg_chain_rollback(mg_chain *chain, mg_snapshot snapshot, mg_error *error);

#endif
