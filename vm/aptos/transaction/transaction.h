/* What the transaction flow needs to know of a transaction, beyond its public fields. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_TRANSACTION_H
#define MOVEGAS_VM_APTOS_TRANSACTION_TRANSACTION_H

#include "base/arena.h"
#include "base/buffer.h"

#include <movegas/transaction.h>

/* Gives a module, which lasts while the caller works. A missing one is MG_ERROR_NOT_FOUND. */
typedef struct ap_module_finder {
    const struct mv_module *(*find)(void *user, const mg_address *address, const char *name,
                                    mg_error *error);
    void *user;
} ap_module_finder;

/* The modules that a VM has or can read, free of charge. */
struct mv_vm;
ap_module_finder ap_vm_modules(struct mv_vm *vm);

/* Turns the arguments that are still JSON into BCS. Call it on a copy of the user's struct, before
 * anything below: `arguments` is pointed at `pool`. It does nothing if there are none. */
bool ap_bind_arguments(mg_transaction *transaction, const ap_module_finder *modules, arena *pool,
                       mg_error *error);

typedef enum ap_proof_kind {
    AP_PROOF_STAND_IN, /* we made the signature up: take the account's own key as given */
    AP_PROOF_KEY,
    AP_PROOF_ABSTRACTED,
    AP_PROOF_NONE,
} ap_proof_kind;

/* How one signer shows that it owns its account. */
typedef struct ap_proof {
    ap_proof_kind kind;
    uint8_t authentication_key[MG_HASH_SIZE]; /* for AP_PROOF_KEY */
    /* For AP_PROOF_ABSTRACTED: the BCS of a 0x1::function_info::FunctionInfo and of a
     * 0x1::auth_data::AbstractionAuthData, whose first byte is 1 if the account is derivable. */
    mg_bytes function_info;
    mg_bytes auth_data;
} ap_proof;

/* The signed form of a transaction. */
typedef struct ap_envelope {
    mg_transaction_digest digest;
    uint8_t script_hash[MG_HASH_SIZE]; /* SHA3-256 of a script's bytecode */
    bool is_keyless;                   /* some signer is */
    bool is_slh_dsa;
    bool is_versioned_payload;  /* the form that orderless transactions brought */
    const char *assumption;     /* set if the size is an estimate: report it with the result */
    mg_bytes limits_request;    /* a UserTxnLimitsRequest in BCS; empty if there is none */
    uint64_t execution_percent; /* what that asks for, as the next; 100 is the usual limit */
    uint64_t io_percent;
    ap_proof sender;
    const ap_proof *secondary_signers; /* as many as the transaction has */
    ap_proof fee_payer;
} ap_envelope;

/* Fill in the parameters first. The result points into `pool` and into the transaction. */
bool ap_seal(const mg_transaction *transaction, arena *pool, ap_envelope *envelope,
             mg_error *error);

/* Whether a script gets it as plain BCS, for want of a variant of its type. */
bool ap_is_serialized_script_argument(const mg_argument *argument);

/* Appends the name that mg_transaction_name gives. */
void ap_write_transaction_name(buffer *out, const mg_transaction *transaction);

/* Appends the payload as a multisig account stores it: a MultisigTransactionPayload, or nothing for
 * MG_PAYLOAD_EMPTY. */
void ap_write_multisig_payload(buffer *out, const mg_transaction *transaction);
/* Reads one over the payload fields of `transaction`, which then point into `pool` and `bytes`.
 * MG_ERROR_FORMAT if it is damaged. */
bool ap_read_multisig_payload(mg_bytes bytes, arena *pool, mg_transaction *transaction,
                              mg_error *error);

#endif
