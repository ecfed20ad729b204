/* Hooks: how the VM tells an observer where gas goes.
 *
 * Fill an `mg_hooks` with the callbacks you want and attach it; several can be attached. Hooks
 * observe: they cannot change a result or a charge, and must not call back into the chain that
 * calls them. Unmetered code (prologue, epilogue) is not reported.
 *
 * Every charge passes through exactly one callback, with the amount that the meter took. That is
 * less than the price only for the one charge that runs out of gas. So the costs that a full set of
 * hooks receives add up to the totals that `end` receives.
 *
 * Executed code can be watched at three grains, which give the same figures:
 *   1. `instruction`: each step in order. The simplest, and the slowest.
 *   2. `block` beside `instruction`: runs of fixed-price steps arrive as one call.
 *   3. `path` alone: the VM counts by itself, at almost no cost; read with `mg_path_tally`.
 *
 * A pointer passed to a callback is valid during that call, except for `mg_function`, `mg_block`
 * and `mg_path`, which are valid until `end` returns. Names spell addresses canonically. */
#ifndef MOVEGAS_HOOKS_H
#define MOVEGAS_HOOKS_H

#include <movegas/base.h>
#include <movegas/opcodes.h>
#include <movegas/status.h>

/* A function with its type arguments. */
typedef struct mg_function {
    const char *full_name; /* "0x1::coin::transfer<0x1::aptos_coin::AptosCoin>", or "<script>" */
    mg_address address;
    const char *module; /* "" for a script */
    const char *name;
    const char *type_arguments; /* "<A, B>", or "" */
    mg_bytes bytecode;          /* the whole module or script */
    uint32_t definition;        /* its index among the module's function definitions */
    uint32_t instruction_count; /* 0 for a native */
    bool is_native;
    bool is_entry;
} mg_function;

/* A call path: a node of the transaction's call tree. Two calls share a path if they come from the
 * same instruction of the same path and go to the same function. */
typedef struct mg_path {
    uint32_t id;                  /* 0, 1, 2... in the order first reached in this transaction */
    uint32_t call_offset;         /* the calling instruction in `parent` */
    const struct mg_path *parent; /* NULL if the chain itself made the call */
    const mg_function *function;
} mg_path;

/* A place in the code. `path` is NULL where the chain acted outside any Move function. */
typedef struct mg_site {
    const mg_path *path;
    uint32_t offset; /* of the instruction; 0 in a native */
} mg_site;

/* The offset of the type charges made on entering a function, for its parameters and locals. */
#define MG_OFFSET_ENTRY 0xFFFFU

/* One charge in a function's code: an instruction, or (MG_OP_CREATE_TY) a type that it builds. An
 * instruction's type charges come before it, as steps of their own with the same offset. */
typedef struct mg_step {
    uint16_t offset;
    uint8_t opcode; /* an mg_opcode */
    uint64_t cost;
} mg_step;

/* Steps that always run together, at the same prices. */
typedef struct mg_block {
    uint32_t index; /* tells a function's blocks apart; the numbers are small, but have gaps */
    uint32_t step_count;
    const mg_step *steps;
    uint64_t cost; /* of all the steps */
} mg_block;

/* What one instruction has been charged on one path. */
typedef struct mg_tally {
    uint16_t offset; /* or MG_OFFSET_ENTRY, whose opcode is MG_OP_CREATE_TY */
    uint8_t opcode;
    uint64_t count; /* how often the instruction was charged */
    uint64_t cost;
    uint64_t type_count; /* how many type charges it made */
    uint64_t type_cost;
} mg_tally;

/* Fills `tallies`, which has room for the function's instruction_count + 1, with the instructions
 * charged so far on this path: entry first, then by offset. Returns how many it wrote. Call it from
 * any callback. In `end` it is exact; earlier it may already include the rest of a running block.
 */
MG_API size_t mg_path_tally(const mg_path *path, mg_tally *tallies);

/* Stands for the whole call tree that the path is in, and costs nothing to get. Two trees, of any
 * runs in this process, whose bytes are equal have equal paths, functions and tallies. The bytes
 * mean nothing else, and change as the run goes on. They are empty if the tree is large. */
MG_API mg_bytes mg_tree_signature(const mg_path *path);

/* How often the path has been entered so far. */
MG_API uint64_t mg_path_calls(const mg_path *path);

/* For a native's path, the sum of the costs that `native` reports. Otherwise 0. */
MG_API uint64_t mg_path_native_cost(const mg_path *path);

typedef enum mg_slot_kind {
    MG_SLOT_RESOURCE,
    MG_SLOT_GROUP,
    MG_SLOT_TABLE_ITEM,
    MG_SLOT_MODULE,
} mg_slot_kind;

/* A place in the chain's state. */
typedef struct mg_slot {
    mg_slot_kind kind;
    mg_address address;   /* the account, or the table's handle */
    const char *name;     /* the resource's, group's or item's type, or the module's own name */
    mg_bytes item_key;    /* a table item's key, in BCS */
    const char *key_type; /* a table item's key type; otherwise "" */
    const char *owner;    /* what holds the table, "ADDRESS::TYPE.field", where known; or "" */
} mg_slot;

typedef enum mg_write_kind {
    MG_WRITE_CREATE,
    MG_WRITE_MODIFY,
    MG_WRITE_DELETE,
} mg_write_kind;

/* A change to a slot, as the chain prices it. */
typedef struct mg_slot_write {
    mg_slot slot;
    mg_write_kind kind;
    uint64_t key_size;
    uint64_t old_size; /* 0 for a creation */
    uint64_t new_size; /* 0 for a deletion */
    uint64_t
        changed_bytes; /* of the new value, outside the prefix and suffix shared with the old */
    mg_site site;      /* what created or deleted it; else last grew it; else last wrote it */
} mg_slot_write;

typedef struct mg_emitted_event {
    const char *type;
    uint64_t size; /* as the chain counts it */
    mg_site site;
} mg_emitted_event;

typedef enum mg_fee_kind {
    MG_FEE_TRANSACTION, /* the transaction's own bytes */
    MG_FEE_EVENT,
    MG_FEE_WRITE,
} mg_fee_kind;

/* One item of the storage bill, in octas. */
typedef struct mg_storage_fee {
    mg_fee_kind kind;
    const mg_slot_write *write;    /* for MG_FEE_WRITE */
    const mg_emitted_event *event; /* for MG_FEE_EVENT */
    uint64_t fee;                  /* what was charged */
    uint64_t waived;               /* what a free quota covered besides */
    uint64_t refund;               /* what was paid back: 0 if the transaction fails */
} mg_storage_fee;

/* A named price or limit of the gas schedule. */
typedef struct mg_gas_parameter {
    const char *name; /* such as "instr.add" */
    uint64_t value;
} mg_gas_parameter;

/* The transaction that is about to run. */
typedef struct mg_run_info {
    uint8_t hash[MG_HASH_SIZE];
    mg_address sender;
    const char *kind;        /* "entry_function", "script", "multisig", "view", "test" or "call" */
    const char *function;    /* "0x1::m::f<T>", or "<script>" */
    const char *state;       /* where the state comes from, in words; never holds a secret */
    uint64_t ledger_version; /* of that state */
    uint64_t chain_id;
    uint64_t size; /* of the transaction, in bytes, as the chain counts it */
    uint64_t max_gas;
    uint64_t gas_unit_price;
    uint64_t gas_version;
    uint64_t gas_scaling_factor; /* internal units in one gas unit */
    const mg_gas_parameter *schedule;
    size_t schedule_size;
} mg_run_info;

/* How near a run came to one of the chain's limits. */
typedef struct mg_headroom {
    const char *name; /* such as "execution gas" */
    const char *unit;
    uint64_t used;
    uint64_t limit;
} mg_headroom;

/* How the run ended, by the meter's own count. */
typedef struct mg_run_totals {
    bool success;
    bool discarded;         /* the chain would not keep the transaction, or movegas refused it */
    const char *vm_status;  /* "Executed successfully", "Out of gas", "Move abort in ..." */
    mg_site stop;           /* where a failure in Move code happened */
    const char *stop_phase; /* "" on success; or "intrinsic", "execution", "io", "storage"... */
    uint64_t gas_used;      /* in gas units */
    uint64_t execution;     /* internal units: intrinsic, dependencies, steps and natives */
    uint64_t io;            /* internal units: loads, writes, events and the transaction's bytes */
    uint64_t storage_fee;   /* octas */
    uint64_t storage_refund;
    uint64_t free_event_bytes; /* the schedule's free quota for a transaction's events, or 0 */
    uint64_t free_write_bytes; /* the schedule's free quota for each write, or 0 */
    uint64_t peak_memory;      /* abstract heap units */
    const mg_headroom *headroom;
    size_t headroom_count;
    const char *const *assumptions; /* whatever makes this run differ from the chain */
    size_t assumption_count;
    mg_status status;    /* MG_STATUS_EXECUTED on success; MG_STATUS_NONE if movegas refused it */
    uint64_t abort_code; /* for MG_STATUS_ABORTED */
    /* The part of `execution` that pays for value traversal, which no key of the schedule prices.
     */
    uint64_t traversal_gas;
} mg_run_totals;

/* Any callback may be NULL. Each takes `user` first. */
typedef struct mg_hooks {
    void *user;

    /* Every `begin` is followed by an `end`, whatever happens between them. */
    void (*begin)(void *user, const mg_run_info *info);
    void (*end)(void *user, const mg_run_totals *totals);

    /* --- Execution gas --- */

    /* A flat charge of the transaction: "intrinsic", or a surcharge such as "keyless". */
    void (*intrinsic)(void *user, const char *name, uint64_t cost);
    /* A module was loaded, or is being published, and paid for by its size. */
    void (*dependency)(void *user, mg_site site, const mg_address *address, const char *module,
                       uint64_t size, uint64_t cost);
    /* A step was charged. With `block` set too, this gets only the steps that `block` does not. */
    void (*instruction)(void *user, const mg_path *path, const mg_step *step);
    /* All the steps of a block were charged. Needs `instruction`. */
    void (*block)(void *user, const mg_path *path, const mg_block *block);
    /* A native finished or failed. `cost` is all that it charged, apart from dependencies and
     * loads; `input_size` is the abstract size of its arguments, references followed. */
    void (*native)(void *user, const mg_path *path, uint64_t input_size, uint64_t cost);

    /* --- The call tree --- */

    /* A call path was reached for the first time. It comes before any other mention of the path. */
    void (*path)(void *user, const mg_path *path);
    /* A function, native or not, was entered; the call's price was the step before. */
    void (*call)(void *user, const mg_path *path);
    /* It returned. Functions that a failure cuts short get no `ret`, so clear any stack of your own
     * at a `call` whose path has no parent. */
    void (*ret)(void *user, const mg_path *path);

    /* --- IO gas --- */

    /* A slot was read for the first time. `size` is in bytes, before any rounding. A native that
     * reads (tables, object::exists_at) bills the read as its own execution, so `cost` is then 0.
     */
    void (*load)(void *user, mg_site site, const mg_slot *slot, bool exists, uint64_t size,
                 uint64_t cost);
    void (*transaction_io)(void *user, uint64_t size, uint64_t cost);
    void (*event)(void *user, const mg_emitted_event *event, uint64_t cost);
    void (*write)(void *user, const mg_slot_write *write, uint64_t cost);

    /* --- Storage fees --- */

    void (*storage_fee)(void *user, const mg_storage_fee *fee);
} mg_hooks;

#endif
