/* Transactions: making one from the text that the Aptos CLI takes, and reading or writing the bytes
 * that the chain stores.
 *
 *     mg_transaction *call = mg_transaction_call("0x1::aptos_account::transfer", NULL,
 *                                                MG_LIST("address:0xb0b", "u64:5"), NULL, &error);
 *     call->sender = alice;
 *     ... run it ...
 *     mg_transaction_free(call);
 *
 * The fields are yours to read and to set. A copy of the struct borrows the original's memory. */
#ifndef MOVEGAS_TRANSACTION_H
#define MOVEGAS_TRANSACTION_H

#include <movegas/base.h>

/* A list of strings as the functions below take it: it ends in NULL. NULL is the empty list.
 * C++ has no such literal: pass a named array there. */
#define MG_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum mg_payload_kind {
    MG_PAYLOAD_ENTRY_FUNCTION,
    MG_PAYLOAD_SCRIPT,
    MG_PAYLOAD_EMPTY, /* a multisig payload that is stored on chain, or one not decrypted */
} mg_payload_kind;

typedef struct mg_argument {
    mg_bytes value;   /* in BCS */
    const char *type; /* as its author gave it, "vector<u64>"; NULL if the bytes came untyped */
    /* For a struct, an enum or an argument without a type, JSON text that stands for `value` until
     * the transaction runs on a chain, whose modules give the fields and types. Otherwise NULL. */
    const char *json;
} mg_argument;

/* How an account signs. No signature is ever checked: the scheme sets the size and surcharges. */
typedef enum mg_signature_scheme {
    MG_SIGNATURE_ED25519,
    MG_SIGNATURE_MULTI_ED25519,
    MG_SIGNATURE_SINGLE_KEY, /* Ed25519, secp256k1 or a passkey in the general form */
    MG_SIGNATURE_MULTI_KEY,
    MG_SIGNATURE_KEYLESS,    /* alone, or among the signatures of a multi-key account */
    MG_SIGNATURE_SLH_DSA,    /* likewise */
    MG_SIGNATURE_ABSTRACTED, /* a Move function authenticates; in decoded transactions only */
    MG_SIGNATURE_NONE,
} mg_signature_scheme;

/* A secondary signer, or a fee payer. */
typedef struct mg_signer {
    mg_address address;
    mg_signature_scheme scheme;
} mg_signer;

typedef struct mg_transaction {
    mg_address sender;

    /* --- What it runs --- */
    mg_payload_kind kind;
    mg_address module_address; /* these three name an entry function */
    const char *module;
    const char *function;
    mg_bytes script;                /* a script's bytecode */
    const mg_bytes *type_arguments; /* type tags, in BCS */
    size_t type_argument_count;
    const mg_argument *arguments; /* signers are left out */
    size_t argument_count;

    /* --- Terms. The chain that runs it fills in those left at zero. --- */
    uint64_t max_gas;         /* default: what the payer can afford, up to 2,000,000 */
    uint64_t gas_unit_price;  /* default: 100 */
    uint64_t sequence_number; /* default: the sender's next */
    uint64_t expiration;      /* in seconds since 1970; default: soon after the chain's time */
    uint8_t chain_id;
    bool has_gas_unit_price;  /* take `gas_unit_price` even if it is zero */
    bool has_sequence_number; /* take `sequence_number` even if it is zero */
    bool is_orderless;        /* `nonce` guards against replay, in place of a sequence number */
    uint64_t nonce;

    /* --- Who signs --- */
    mg_signature_scheme sender_scheme;
    const mg_signer *secondary_signers;
    size_t secondary_signer_count;
    bool has_fee_payer;
    mg_signer fee_payer;
    bool is_multisig; /* the payload runs as the multisig account, which the sender co-owns */
    mg_address multisig_address;
    bool is_encrypted;

    /* The bytes that a decoded transaction came from. While they are set they give its size, hash
     * and keys, and every term is taken as it is. Clear them after changing a field. */
    mg_bytes signed_bytes;

    /* What was assumed in making it; a run reports these with its own. */
    const char *const *assumptions;
    size_t assumption_count;

    struct mg_transaction_memory *memory; /* private */
} mg_transaction;

/* Lets names, such as those of the Aptos CLI's profiles, stand for addresses. `resolve` is offered
 * every address that does not start with "0x", and returns false for a name it does not know.
 * Where a function takes `names`, it may be NULL. */
typedef struct mg_address_names {
    bool (*resolve)(void *user, const char *name, mg_address *address);
    void *user;
} mg_address_names;

/* A type in its canonical form, with addresses in the place of names. Free it with mg_free. */
MG_API char *mg_type_resolve(const char *type, const mg_address_names *names, mg_error *error);

/* How a value is written in JSON when its type is known. */
typedef enum mg_notation {
    /* As people write it. A number may be bare or in quotes, and may be 0x10, 1e3 or 1_000. An
     * object is its address. An option is null, its value, or a list of at most one. A vector<u8>
     * is a list, hex after "0x", or else text. What a fullnode writes is read too. */
    MG_NOTATION_LOOSE,
    /* As a fullnode takes it: numbers from 64 bits on are in quotes and the others bare, a
     * vector<u8> is hex, and an option is {"vec": ...}. */
    MG_NOTATION_NODE,
} mg_notation;

/* Every function that returns a transaction hands it to the caller, who frees it here. NULL is
 * ignored. */
MG_API void mg_transaction_free(mg_transaction *transaction);

/* A call of the entry or view function "ADDRESS::MODULE::FUNCTION". Type arguments are spelled
 * "0x1::aptos_coin::AptosCoin"; arguments "u64:5", "string:hello" or "address:[\"0xa\"]". */
MG_API mg_transaction *mg_transaction_call(const char *function_id,
                                           const char *const *type_arguments,
                                           const char *const *arguments,
                                           const mg_address_names *names, mg_error *error);

/* A run of a compiled script. The bytecode is copied. */
MG_API mg_transaction *mg_transaction_script(mg_bytes bytecode, const char *const *type_arguments,
                                             const char *const *arguments,
                                             const mg_address_names *names, mg_error *error);

/* A run of the payload that a multisig account has stored. Set its `multisig_address`. */
MG_API mg_transaction *mg_transaction_stored(mg_error *error);

/* From the text of a --json-file: {"function_id": ..., "type_args": [...], "args": [...]}. With
 * `script` not empty it runs that script, and needs no function_id. The optional members `sender`,
 * `max_gas`, `gas_unit_price`, `sequence_number`, `nonce`, `secondary_signers`, `fee_payer` and
 * `multisig_address` set those fields; any other is ignored. The other JSON forms of
 * mg_transaction_parse are taken too. */
MG_API mg_transaction *mg_transaction_from_json(mg_bytes json, mg_bytes script,
                                                const mg_address_names *names, mg_error *error);

/* As above, from files. Either path may be NULL, but not both: `script_path` names a compiled
 * script, and without `json_path` it has no arguments. `json_path` alone may hold any form of
 * mg_transaction_parse. */
MG_API mg_transaction *mg_transaction_from_files(const char *json_path, const char *script_path,
                                                 const mg_address_names *names, mg_error *error);

/* Reads a transaction in any of these forms:
 *  - a --json-file;
 *  - the REST API's JSON of a payload, a view request, a submission or a committed transaction;
 *  - the TypeScript SDK's {"function", "typeArguments", "functionArguments"};
 *  - a signed or raw transaction in BCS: binary, or hex that is bare or in JSON's quotes.
 * Of a "signature" in JSON, only who signs and by what scheme is kept. With MG_NOTATION_LOOSE the
 * transaction is meant to be simulated on any state, so the chain fills in the sequence number, the
 * expiry and the chain id of the last three forms. MG_NOTATION_NODE keeps them, and is as strict
 * about arguments as a fullnode. */
MG_API mg_transaction *mg_transaction_parse(mg_bytes input, mg_notation notation,
                                            const mg_address_names *names, mg_error *error);

/* These append to a transaction that one of the functions above made. */
MG_API bool mg_transaction_add_type_argument(mg_transaction *transaction, const char *type,
                                             const mg_address_names *names, mg_error *error);
MG_API bool mg_transaction_add_argument(mg_transaction *transaction, const char *type_and_value,
                                        const mg_address_names *names, mg_error *error);
MG_API bool mg_transaction_add_bcs_argument(mg_transaction *transaction, mg_bytes value,
                                            mg_error *error);
/* An argument in JSON, such as `5`, `"0x1"` or `[1, 2]`, which takes its type from the function's
 * signature when the transaction runs, or in mg_inspect_bind. All such arguments of a transaction
 * have the notation that was given last. */
MG_API bool mg_transaction_add_json_argument(mg_transaction *transaction, const char *json,
                                             mg_notation notation, const mg_address_names *names,
                                             mg_error *error);
MG_API bool mg_transaction_add_signer(mg_transaction *transaction, mg_signer signer,
                                      mg_error *error);

/* Adds a sentence, which is copied, to its assumptions. */
MG_API bool mg_transaction_assume(mg_transaction *transaction, const char *assumption,
                                  mg_error *error);

/* What entitles the payer to higher limits. */
typedef enum mg_stake_role {
    MG_STAKE_OWNER,     /* it owns a stake pool */
    MG_STAKE_VOTER,     /* it is a stake pool's delegated voter */
    MG_STAKE_DELEGATOR, /* it has stake in a delegation pool */
} mg_stake_role;

/* Asks for higher limits on execution and IO gas: 100 percent is the usual limit. An owner needs no
 * `pool`. */
MG_API bool mg_transaction_request_limits(mg_transaction *transaction, uint64_t execution_percent,
                                          uint64_t io_percent, mg_stake_role role,
                                          const mg_address *pool, mg_error *error);

/* Reads a SignedTransaction in BCS. With `used` NULL the bytes must hold nothing else; otherwise it
 * receives how many were read. They are copied. */
MG_API mg_transaction *mg_transaction_decode(mg_bytes bytes, size_t *used, mg_error *error);

/* Writes a SignedTransaction in BCS, with its terms as they stand. Unless it was decoded, keys and
 * signatures are zeros of the right length. Free the result with mg_free. */
MG_API uint8_t *mg_transaction_encode(const mg_transaction *transaction, size_t *size,
                                      mg_error *error);

/* Writes its payload alone, as a multisig account stores a proposal. Free it with mg_free. */
MG_API uint8_t *mg_transaction_multisig_payload(const mg_transaction *transaction, size_t *size,
                                                mg_error *error);

typedef struct mg_transaction_digest {
    uint8_t hash[MG_HASH_SIZE]; /* what explorers show */
    uint64_t raw_size;          /* in bytes, without the authenticator */
    uint64_t signed_size;       /* with it */
} mg_transaction_digest;

/* The hash and sizes of what mg_transaction_encode writes. */
MG_API bool mg_transaction_measure(const mg_transaction *transaction, mg_transaction_digest *digest,
                                   mg_error *error);

/* "0x1::m::f<T>", "<script>" or "<stored payload>". Free it with mg_free. */
MG_API char *mg_transaction_name(const mg_transaction *transaction, mg_error *error);

#endif
