/* The signatures of a transaction: what is signed, whether they hold, and their form in JSON.
 *
 *     mg_transaction *transaction = mg_transaction_decode(bytes, NULL, &error);
 *     mg_verification found;
 *     mg_transaction_verify(transaction, NULL, 0, &found, &error);
 *
 * A chain never looks at a signature. It checks only that each key is its account's. */
#ifndef MOVEGAS_SIGNATURES_H
#define MOVEGAS_SIGNATURES_H

#include <movegas/transaction.h>

/* The bytes that the transaction's signers sign. They cover its terms, and the addresses of its
 * secondary signers and fee payer. Free the result with mg_free. */
MG_API uint8_t *mg_transaction_signing_message(const mg_transaction *transaction, size_t *size,
                                               mg_error *error);

typedef struct mg_verification {
    bool is_valid;         /* no signature that could be checked is wrong, and none is missing */
    const char *unchecked; /* a scheme that could not be checked, such as "keyless"; or NULL */
    bool has_trusted;      /* a signer was skipped, because it is among `trusted` */
} mg_verification;

/* Checks Ed25519 and secp256k1 signatures, alone or as part of a multi-key account. The signatures
 * of the accounts in `trusted` are skipped. A wrong signature is a result, not a failure. */
MG_API bool mg_transaction_verify(const mg_transaction *transaction, const mg_address *trusted,
                                  size_t trusted_count, mg_verification *verification,
                                  mg_error *error);

/* The transaction's "signature", as a fullnode's REST API writes it. Free it with mg_free. */
MG_API char *mg_transaction_signature_json(const mg_transaction *transaction, mg_error *error);

/* A new, decoded transaction that has the payload and terms of `transaction`, and the signers and
 * signatures that the JSON text `signature` gives in that same form. */
MG_API mg_transaction *mg_transaction_with_signature(const mg_transaction *transaction,
                                                     const char *signature, mg_error *error);

#endif
