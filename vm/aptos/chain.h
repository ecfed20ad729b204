/* The inside of an mg_chain, shared by the files of this folder.
 *
 * A function that takes the chain and no mg_error may throw, and is called under ap_try. */
#ifndef MOVEGAS_APTOS_CHAIN_H
#define MOVEGAS_APTOS_CHAIN_H

#include "base/number.h"
#include "vm/aptos/change_set.h"
#include "vm/aptos/charged.h"
#include "vm/aptos/transaction/transaction.h"

enum {
    AP_DEFAULT_MAX_GAS = 2000000, /* as the Aptos CLI, and a fullnode for a view */
    AP_BUILTIN_CHAIN_ID = 255,
};

/* A list of sentences without repeats. */
typedef struct ap_notes {
    const char **lines;
    size_t count;
    size_t capacity;
} ap_notes;

/* A module that takes the place of the state's, or one that the VM has been given. */
typedef struct ap_known_module {
    mg_bytes key;
    mg_address address;
    const char *name;
    mg_bytes bytecode; /* of a replacement */
    bool was_written;  /* by a run whose changes may not have been kept */
    UT_hash_handle hh;
} ap_known_module;

/* The caller's what-ifs. */
typedef struct ap_overrides {
    const char *schedule_path; /* NULL, or the environment's schedule came from there */
    uint8_t enabled[AP_FEATURE_BYTES];
    uint8_t disabled[AP_FEATURE_BYTES];
    bool has_features;
    uint8_t network; /* see mg_chain_set_network */
    uint64_t seed;
    ap_known_module *modules;
} ap_overrides;

/* What holds from one transaction to the next, until the state's configuration changes. */
typedef struct ap_environment {
    bool loaded;
    bool pinned; /* given by genesis, not read from the state */
    uint64_t revision;
    uint64_t code_revision;
    bool is_of_other_state; /* so the two numbers above mean nothing */
    bool has_foreign_code;  /* a run has given the VM modules that the state may lack */
    buffer schedule_source;
    ap_schedule schedule;
    ap_rules rules;
    buffer features; /* the Features resource with the overrides applied */
    arena pool;
    ap_notes assumptions;
} ap_environment;

/* In the chain's own numbering. */
typedef enum ap_stage_kind {
    AP_STAGE_USER = 0,
    AP_STAGE_SYSTEM = 2,
    AP_STAGE_PROLOGUE = 3,
    AP_STAGE_EPILOGUE = 4,
    AP_STAGE_VIEW = 5,
    AP_STAGE_AFTER_ABORT = 6,
} ap_stage_kind;

/* The sizes of a change set, as the chain limits them. */
typedef struct ap_change_sizes {
    uint64_t writes;
    uint64_t write_bytes;
    uint64_t largest_write;
    uint64_t event_bytes;
    uint64_t largest_event;
} ap_change_sizes;

typedef struct ap_fee_item {
    mg_storage_fee fee;
    struct ap_fee_item *next;
} ap_fee_item;

/* One transaction, view or call. It starts cleared. */
typedef struct ap_run {
    mg_run_options options;
    mg_transaction transaction; /* the caller's, with its parameters filled in */
    ap_envelope envelope;
    ap_user_transaction user;
    const char *kind;
    uint64_t size; /* as the chain counts it */
    bool is_user_transaction;
    bool is_governance;
    bool has_high_limits;    /* it asks for them, and is not governance's */
    bool stake_is_assumed;   /* so the prologue is not shown that request */
    bool max_gas_is_balance; /* it was left unset, and is all that the payer can afford */
    bool skips_payment;
    bool is_fullnode_simulation; /* see MG_REPLAY_AS_SIMULATED */
    bool
        is_in_session; /* and no replay: it runs as in a session of the Aptos CLI, not in a block */
    bool creates_account;
    bool is_genesis;
    bool began; /* the hooks have been told */
    mv_signer *signers;
    mv_signer payer;
    mg_bytes multisig_bytes; /* the payload as the multisig account has it */
    mg_transaction *multisig_payload;

    ap_stage_kind stage;
    uint32_t stage_count;
    size_t first_stage_event;
    bool has_session_hash;
    uint8_t session_hash[MG_HASH_SIZE];

    const char *phase;
    bool is_loading;          /* a failure now is a fault of the request */
    uint64_t initial_balance; /* in internal units, as the next two */
    uint64_t execution;       /* at the end */
    uint64_t io;
    uint64_t storage_fee;
    uint64_t max_storage_fee;
    uint64_t storage_refund;
    ap_fee_item *fees; /* held back until it is known whether refunds are paid */
    ap_fee_item *last_fee;
    ap_change_sizes sizes;
    mg_fee_statement fee_statement;

    bool failed; /* `chain->failure` says how */
    bool discarded;
    const char *vm_status;
    const char *failed_phase;
    const char *detail;
    const mg_bytes *return_values; /* of a view or a call */
    size_t return_value_count;
    const char *return_json;
    mg_result **result; /* where the caller wants it, if at all */
} ap_run;

struct mg_chain {
    ap_context context; /* first, so that the VM's host pointer leads here */
    mg_state *state;
    mg_state *own_state; /* `state`, if the chain made it */
    arena pool;          /* lasts as long as the chain */
    ap_overrides overrides;
    ap_environment environment;
    ap_known_module *served;
    mg_hooks hooks[MG_MAX_HOOKS];
    size_t hook_count;
    mg_charged_value charged; /* what the next load, event or write hook may ask for */
    ap_layouts layouts;
    const mg_cancel *cancel;
    mg_replay_mode replay_mode;

    ap_run run;
    mv_failure failure;
    arena run_pool;
    ap_change_set changes;
    ap_notes assumptions;
    buffer key;
    buffer scratch; /* for one job at a time, never across a call into Move code */
};

static inline mg_chain *ap_chain_of(ap_context *context) {
    return (mg_chain *)context;
}

static inline uint64_t ap_price(const mg_chain *chain, ap_gas parameter) {
    return chain->context.prices[parameter];
}

static inline bool ap_has_feature(const mg_chain *chain, ap_feature feature) {
    return ap_feature_on(chain->context.rules, feature);
}

/* --- chain.c --- */

/* A chain whose environment is not loaded yet. */
mg_chain *ap_chain_new(mg_state *state, const mg_chain_options *options, mg_error *error);

/* --- environment.c --- */

/* The key under which the built-in chain, and any session made from it, says what it is. */
void ap_write_builtin_key(buffer *out);

/* Brings the schedule, the rules and the VM up to date with the state. */
bool ap_environment_refresh(mg_chain *chain, mg_error *error);
/* Notes that the run's own changes are in the state now. Never throws. */
void ap_environment_committed(mg_chain *chain);
/* Makes a VM for the environment's schedule and rules. */
bool ap_environment_start(mg_chain *chain, mg_error *error);
void ap_environment_free(mg_chain *chain);
/* Adds a copy of the line, unless it is there. False if memory runs out. */
bool ap_notes_add(ap_notes *notes, arena *pool, const char *line);

/* --- stage.c --- */

mv_host ap_host(mg_chain *chain);
/* Drops the values of the stage before. Never throws. */
void ap_begin_stage(mg_chain *chain, ap_stage_kind kind);
/* Begins the epilogue's stage, which does not see the code that the transaction published. */
void ap_begin_epilogue(mg_chain *chain);
/* Moves the stage's changes to the change set. */
void ap_finish_stage(mg_chain *chain);

/* --- run.c --- */

typedef void ap_step(mg_chain *chain);

#define AP_PHASE_FUNDING "funding"

/* For ap_start_meter: count, but limit nothing. */
#define AP_UNLIMITED_GAS UINT64_MAX

/* Starts a run, unmetered. After it, and whatever else happens, call ap_end_run. */
bool ap_begin_run(mg_chain *chain, bool observed, mg_error *error);
/* Runs a step. If it throws, that becomes the run's failure. Never throws. */
bool ap_try(mg_chain *chain, ap_step *step);
/* Runs a step, and leaves a failure in `vm->failure` alone. A refusal is thrown on. */
bool ap_attempt(mg_chain *chain, ap_step *step);
/* Tells the hooks that the run begins, and sets the meter to `gas` units and the chain's limits. */
void ap_start_meter(mg_chain *chain, uint64_t gas);
/* Tells the hooks how it ended, if they know that it began, commits if the options say so, and
 * clears up. `result` may be NULL: a failure is then an error. */
bool ap_end_run(mg_chain *chain, mg_result **result, mg_error *error);
/* A whole run of one unobserved step, which finds its input in `job`. */
bool ap_run_job(mg_chain *chain, void (*step)(mg_chain *chain, void *job), void *job, bool keep,
                mg_error *error);

/* Memory for the length of the run. */
void *ap_take(mg_chain *chain, size_t count, size_t item_size);
mg_bytes ap_copy(mg_chain *chain, mg_bytes bytes);
/* The same for all that a buffer holds; throws if a write to it has failed. */
mg_bytes ap_copy_buffer(mg_chain *chain, const buffer *source);
const char *ap_copy_text(mg_chain *chain, buffer *source);
/* `chain->scratch`, emptied. Never throws. */
buffer *ap_fresh_scratch(mg_chain *chain);

/* --- result.c --- */

/* From the meter as it stands, with metering on. Never throws. */
mg_fee_statement ap_fee_statement(mg_chain *chain);
/* The failure as a fullnode puts it, with the error's name and text from its module. */
const char *ap_explain_failure(mg_chain *chain, const mv_failure *failure);
/* Sets `*result` before it fills it, so that a throw leaks nothing. */
void ap_make_result(mg_chain *chain, mg_result **result);
void ap_commit(mg_chain *chain);

/* --- fees.c --- */

uint64_t ap_intrinsic_cost(const mg_chain *chain);
void ap_charge_intrinsic(mg_chain *chain);
uint64_t ap_read_cost(const mg_chain *chain, uint64_t size);
/* Fails if the changes so far are past the chain's limits. */
void ap_check_changes(mg_chain *chain);
/* Charges IO gas and the storage fee for them, and sets the run's refund. */
void ap_charge_changes(mg_chain *chain);
/* The storage fee of a new slot that holds `size` bytes. */
uint64_t ap_slot_fee(const mg_chain *chain, uint64_t size);

/* --- framework.c --- */

typedef struct ap_arguments {
    const mv_signer *signers[2]; /* for the signer parameters, in order */
    mg_bytes values;             /* the BCS of the others, one after another */
    const mv_type *type;         /* the type argument, if there is one */
    const char *returns;         /* the type of the one result, if the caller will look at it */
} ap_arguments;

/* Calls 0x1::MODULE::NAME and returns its results. Another signature than this is refused. The
 * two names must be literals. */
void *ap_call_framework(mg_chain *chain, const char *module, const char *name,
                        const ap_arguments *arguments);
/* Whether the framework has such a function. */
bool ap_framework_has(mg_chain *chain, const char *module, const char *name);
/* Fills the parameter `index` in a block of arguments from its BCS; a signer's is its address. */
void ap_read_argument(mv_vm *vm, const mv_function *function, uint32_t index, bcs_reader *in,
                      void *block);

/* --- accounts.c --- */

typedef struct ap_account {
    bool exists; /* it has an Account resource */
    uint64_t sequence_number;
    mg_bytes authentication_key;
} ap_account;

typedef struct ap_balance {
    bool has_store;
    uint64_t coin;
    uint64_t asset;
} ap_balance;

/* `address` must outlive the result. */
ap_account ap_read_account(mg_chain *chain, const mg_address *address);
ap_balance ap_read_balance(mg_chain *chain, const mg_address *address);
/* What of the balance can pay for gas. */
uint64_t ap_spendable(mg_chain *chain, const mg_address *address);
uint64_t ap_read_time(mg_chain *chain);
/* In a stage of its own. */
void ap_fund(mg_chain *chain, const mg_address *address, uint64_t octas);
/* Tells a remote state what a transaction of this account will read. */
void ap_prefetch_account(mg_chain *chain, const mg_address *address);

/* --- parameters.c --- */

/* Resolves the arguments that are still JSON, and takes over the transaction's assumptions. */
void ap_adopt_payload(mg_chain *chain);
/* Fills in what a simulated transaction leaves unset, then measures it. */
void ap_prepare_transaction(mg_chain *chain);
/* The checks of size, gas and price that come before the prologue. */
void ap_check_parameters(mg_chain *chain);
/* Fails with INSUFFICIENT_BALANCE_FOR_TRANSACTION_FEE and the figures. */
NORETURN void ap_fail_unpaid(mg_chain *chain, uint64_t gas);

/* --- high_limits.c --- */

/* Outside a replay, grants the request even if the payer lacks the stake, and says so. */
void ap_prepare_high_limits(mg_chain *chain);
/* The checks of a request that come before the prologue. */
void ap_check_high_limits(mg_chain *chain);
/* Raises the meter's limits on execution and IO. Never throws. */
void ap_raise_limits(const mg_chain *chain, mv_meter *meter);
/* If `vm->failure` is the prologue's refusal of the stake, throws its status instead. */
void ap_fail_if_unstaked(mg_chain *chain);

/* --- inferred.c --- */

void ap_name_inferred_charges(mg_chain *chain);

/* --- validation.c --- */

void ap_run_prologue(mg_chain *chain);
void ap_run_epilogue(mg_chain *chain);
/* Turns the abort or failure in `vm->failure` of a prologue into the status of a discard. */
NORETURN void ap_fail_prologue(mg_chain *chain);
/* The same for any other framework function that must not fail. */
NORETURN void ap_fail_unexpectedly(mg_chain *chain, const char *what);

/* --- flow.c, multisig.c --- */

/* Runs an entry function or a script, publishes what it asks for, and ends the stage. */
void ap_run_payload(mg_chain *chain, const mg_transaction *payload, const mv_signer *signers,
                    size_t signer_count);
void ap_validate_multisig(mg_chain *chain);
/* Runs and bills the stored payload, and leaves the epilogue's stage open. */
void ap_run_multisig(mg_chain *chain);

/* --- value_json.c --- */

/* One value, or a record's as an array, in a fullnode's notation. They must be serialisable. */
const char *ap_value_json(mg_chain *chain, const mv_type *type, const void *value);
const char *ap_record_json(mg_chain *chain, const mv_record *record, const void *block);

/* --- genesis.c --- */

/* Runs the genesis of the framework whose modules are in `state`, and commits it there. */
bool ap_run_genesis(mg_state *state, mg_error *error);

#endif
