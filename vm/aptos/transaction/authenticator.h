/* The parts of an authenticator: who signed a transaction, with which keys and signatures. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_AUTHENTICATOR_H
#define MOVEGAS_VM_APTOS_TRANSACTION_AUTHENTICATOR_H

#include "vm/aptos/transaction/wire.h"

/* The variants of Aptos's TransactionAuthenticator. */
enum transaction_authenticator {
    SIGNED_ED25519,
    SIGNED_MULTI_ED25519,
    SIGNED_MULTI_AGENT,
    SIGNED_FEE_PAYER,
    SIGNED_SINGLE_SENDER,
};

/* Of AccountAuthenticator. The first four are also the scheme bytes from which authentication keys
 * derive. */
enum account_authenticator {
    ACCOUNT_ED25519,
    ACCOUNT_MULTI_ED25519,
    ACCOUNT_SINGLE_KEY,
    ACCOUNT_MULTI_KEY,
    ACCOUNT_NONE,
    ACCOUNT_ABSTRACTED,
};

/* Of AnyPublicKey. */
enum any_key {
    KEY_ED25519,
    KEY_SECP256K1,
    KEY_SECP256R1,
    KEY_KEYLESS,
    KEY_FEDERATED_KEYLESS,
    KEY_SLH_DSA,
};

/* Of AnySignature. */
enum any_signature {
    SIGNATURE_ED25519,
    SIGNATURE_SECP256K1,
    SIGNATURE_WEBAUTHN,
    SIGNATURE_KEYLESS,
    SIGNATURE_SLH_DSA,
};

enum {
    KEY_SIZE = 32,       /* of an Ed25519 key */
    SIGNATURE_SIZE = 64, /* of an Ed25519 or secp256k1 signature */
    BITMAP_SIZE = 4,     /* of a multi-Ed25519 signature */
};

/* A key or a signature. */
typedef struct ap_credential {
    uint8_t kind;   /* an any_key or an any_signature */
    mg_bytes value; /* the bytes of a plain one; the BCS of one that is a struct */
} ap_credential;

/* Whether that kind is a struct, and not a plain string of bytes. */
static inline bool ap_key_is_struct(unsigned kind) {
    return kind == KEY_KEYLESS || kind == KEY_FEDERATED_KEYLESS;
}

static inline bool ap_signature_is_struct(unsigned kind) {
    return kind == SIGNATURE_WEBAUTHN || kind == SIGNATURE_KEYLESS;
}

/* One account's part. With a single key, the threshold is 1 and the bitmap has its first bit. */
typedef struct ap_signer {
    mg_address address; /* zero for the sender, whom the authenticator does not name */
    uint8_t kind;       /* an account_authenticator */
    ap_credential *keys;
    size_t key_count;
    ap_credential *signatures; /* in the order of the bitmap */
    size_t signature_count;
    uint8_t threshold;
    mg_bytes bitmap; /* which keys signed, from the highest bit of the first byte on */
    ap_proof proof;
} ap_signer;

typedef struct ap_authenticator {
    uint8_t kind;       /* a transaction_authenticator */
    ap_signer *signers; /* the sender, the secondary signers, and then any fee payer */
    size_t signer_count;
    size_t secondary_count;
} ap_authenticator;

/* The index of the first key from `from` on that signed; SIZE_MAX if there is none. */
size_t ap_next_signing_key(const ap_signer *signer, size_t from);

/* Gives the bytes of the RawTransaction and, unless it is NULL, the authenticator. Both point into
 * `pool` and into the transaction. */
bool ap_split_transaction(const mg_transaction *transaction, arena *pool, mg_bytes *raw,
                          ap_authenticator *authenticator, mg_error *error);

#endif
