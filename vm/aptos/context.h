/* The running stage, as natives, arguments and publishing see it. It is the VM's `host.user`.
 *
 * Functions that take a context may throw, as the VM's do (see vm/move/vm.h). */
#ifndef MOVEGAS_APTOS_CONTEXT_H
#define MOVEGAS_APTOS_CONTEXT_H

#include "vm/aptos/rules.h"
#include "vm/aptos/schedule.h"
#include "vm/move/vm.h"

/* An entry function as the transaction spells it. */
typedef struct ap_entry_call {
    mg_address address;
    const char *module;
    const char *function;
    const mg_bytes *type_arguments; /* BCS TypeTags */
    size_t type_argument_count;
    const mg_bytes *arguments;
    size_t argument_count;
} ap_entry_call;

/* What 0x1::transaction_context tells of a user's transaction. */
typedef struct ap_user_transaction {
    mg_address sender;
    const mg_address *secondary_signers;
    size_t secondary_signer_count;
    mg_address gas_payer;
    uint64_t max_gas;
    uint64_t gas_unit_price;
    const ap_entry_call *entry;          /* NULL for a script, or a multisig transaction */
    const mg_address *multisig;          /* or NULL */
    const ap_entry_call *multisig_entry; /* NULL unless the transaction carries the payload */
    bool is_encrypted;
    bool is_orderless;
    bool has_index; /* its place in the block is known */
    uint32_t index;
} ap_user_transaction;

/* A package may use one module at an address, or all of them if `module` is "". */
typedef struct ap_allowed_dependency {
    mg_address address;
    const char *module;
} ap_allowed_dependency;

/* What 0x1::code asked to be published when the payload ends. All of it is in the context's pool.
 */
typedef struct ap_publish_request {
    mg_address destination;
    const mg_bytes *modules;
    size_t module_count;
    const char *const *expected_modules;
    size_t expected_module_count;
    bool restricts_dependencies;
    const ap_allowed_dependency *allowed;
    size_t allowed_count;
} ap_publish_request;

typedef struct ap_event {
    const mv_type *type;
    mg_bytes data;
    bool has_handle; /* a handle event has the next two */
    mg_bytes key;    /* the handle's GUID in BCS: 40 bytes */
    uint64_t sequence_number;
} ap_event;

/* What a table item's cell must have as its `table`, for reports. It must last for the run. */
typedef struct ap_table_note {
    const mv_type *key_type;
    const mv_type *value_type; /* without the table's Box around it */
    const char *owner;         /* as in mg_slot, or NULL */
} ap_table_note;

/* The natives whose charges follow a rule that is inferred, and not published: see inferred.c. */
typedef enum ap_inferred {
    AP_INFERRED_STRING_SEARCH,
    AP_INFERRED_SUB_STRING,
    AP_INFERRED_TRANSACTION_KIND,
    AP_INFERRED_INIT,
    AP_INFERRED_STORAGE_SLOT,
    AP_INFERRED_COUNT,
} ap_inferred;

/* An object's address, with the two that it derives from. */
typedef struct ap_derivation {
    bool is_known;
    mg_address source;
    mg_address parent;
    mg_address derived;
} ap_derivation;

enum {
    AP_KEPT_DERIVATIONS = 32
};

typedef struct ap_context {
    mv_vm *vm;
    const uint64_t *prices; /* by ap_gas */
    const ap_schedule *schedule;
    const ap_rules *rules;
    arena *pool;                          /* lasts for the transaction */
    uint64_t inferred[AP_INFERRED_COUNT]; /* the internal gas units that it has paid, by rule */

    /* Of this stage. */
    const ap_user_transaction *user;   /* NULL in a view, in genesis and in a direct call */
    mg_bytes script_hash;              /* empty unless the payload is a script */
    uint8_t session_counter;           /* the chain's number for this kind of stage */
    bool unbiasable;                   /* the entry function may use randomness */
    const ap_publish_request *publish; /* set by 0x1::code; NULL until then */
    bool publish_closed;               /* the request was taken up, and no other may be made */
    bool changed_aggregator;           /* of the second generation */
    bool testing;                      /* test-only natives may run */

    struct ap_natives *natives; /* the natives' own; NULL until they set it */

    ap_derivation derivations[AP_KEPT_DERIVATIONS];
} ap_context;

/* As mg_derived_object_address. A transaction derives its stores' addresses again and again, so
 * recent ones are kept. Never throws. */
mg_address ap_derived_address(ap_context *context, const mg_address *source,
                              const mg_address *parent);

static inline ap_context *ap_context_of(const mv_call *call) {
    return call->host;
}

/* The bytes that a read of `size` bytes is billed for. */
static inline uint64_t ap_in_whole_pages(uint64_t size) {
    enum {
        PAGE = 4096
    };
    return (size + PAGE - 1) / PAGE * PAGE;
}

/* The 32 bytes from which table handles and unique addresses derive. */
const uint8_t *ap_session_hash(ap_context *context);

/* Adds a line to the result's assumptions, unless it is there already. */
void ap_assume(ap_context *context, const char *format, ...) PRINTF_LIKE(2, 3);

/* Records an event, emitted at the running native. Everything is copied. */
void ap_emit(ap_context *context, const ap_event *event);
/* The events of this stage, for the test-only natives. NULL past the last. */
const ap_event *ap_event_at(ap_context *context, size_t index);

/* A table item as it was when the stage began. Charges nothing. Its data lasts for the transaction.
 * Changed item cells are written back when the stage ends. The state is not asked about an item of
 * a table that `is_new`. */
mv_stored ap_read_item(ap_context *context, const mg_address *handle, mg_bytes key, bool is_new);

/* Whether a table item whose key holds a closure lies under the key that movegas 0.1 gave it. */
bool ap_has_legacy_item(ap_context *context, const mg_address *handle, mg_bytes key,
                        mg_bytes legacy_key);

typedef enum ap_aggregator_change {
    AP_AGGREGATOR_WRITE,
    AP_AGGREGATOR_DELTA, /* only added to or taken from: written free of charge */
    AP_AGGREGATOR_DELETE,
} ap_aggregator_change;

/* Records the final value of a first-generation aggregator, whose item key is `key`. */
void ap_write_aggregator(ap_context *context, const mg_address *handle, const mg_address *key,
                         ap_aggregator_change change, mv_u128 value);

/* Adds a module to the transaction's writes and serves it to the VM from now on: see
 * mv_module_changed. A failure of the transaction takes it back. */
void ap_write_module(ap_context *context, const mg_address *address, const char *name,
                     mg_bytes bytecode);

/* --- What the flow calls in vm/aptos/natives --- */

/* The VM's `bind_native`. */
void ap_bind_native(void *context, mv_function *function);
/* The VM's `delayed_kind`. */
mv_delayed_kind ap_delayed_kind(const mv_type *type);
/* After a stage that succeeded: hands over the aggregators' changes. */
void ap_natives_finish(ap_context *context);
/* After any stage: frees what the natives hold and clears `natives`. Never throws.
 */
void ap_natives_release(ap_context *context);

#endif
