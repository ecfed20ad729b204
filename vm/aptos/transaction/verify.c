/* Signing messages, and checking signatures as Aptos's TransactionAuthenticator::verify does. */
#include "vm/aptos/transaction/authenticator.h"

#include "base/digest.h"
#include "base/hex.h"

#include <movegas/signatures.h>

#include <secp256k1_preallocated.h>
#include <sodium.h>

enum {
    MAX_SIGNATURES = 32, /* of the sender and the secondary signers together */
    WITH_SECONDARY_SIGNERS = 0,
    WITH_FEE_PAYER = 1,
};

/* `payer` is NULL for a transaction that has none. */
static void write_message(buffer *out, const mg_transaction *t, mg_bytes raw, bool is_multi_agent,
                          const mg_address *payer) {
    bool has_data = is_multi_agent || payer;
    uint8_t prefix[DIGEST_SIZE];
    digest_sha3_256(
        text_bytes(has_data ? "APTOS::RawTransactionWithData" : "APTOS::RawTransaction"), prefix);
    buffer_add(out, prefix, sizeof prefix);
    if (has_data)
        buffer_byte(out, payer ? WITH_FEE_PAYER : WITH_SECONDARY_SIGNERS);
    buffer_add(out, raw.data, raw.size);
    if (!has_data)
        return;
    bcs_write_uleb(out, t->secondary_signer_count);
    for (size_t i = 0; i < t->secondary_signer_count; i++)
        bcs_write_address(out, &t->secondary_signers[i].address);
    if (payer)
        bcs_write_address(out, payer);
}

uint8_t *mg_transaction_signing_message(const mg_transaction *transaction, size_t *size,
                                        mg_error *error) {
    arena pool = {0};
    buffer message = {0};
    mg_bytes raw;
    bool made = ap_split_transaction(transaction, &pool, &raw, NULL, error);
    if (made)
        write_message(&message, transaction, raw, transaction->secondary_signer_count > 0,
                      transaction->has_fee_payer ? &transaction->fee_payer.address : NULL);
    arena_free(&pool);
    if (!made || !buffer_check(&message, error))
        buffer_free(&message);
    *size = message.size;
    return message.data;
}

/* --- Checking --- */

typedef struct checker {
    arena pool;
    const secp256k1_context *secp256k1; /* made on first use */
    bool lacks_memory;
    mg_verification *found;
} checker;

static bool secp256k1_holds(checker *self, mg_bytes key, mg_bytes signature, mg_bytes message) {
    if (!self->secp256k1) {
        /* In our own memory, because the library ends the process when its malloc fails. */
        void *memory =
            arena_take(&self->pool, secp256k1_context_preallocated_size(SECP256K1_CONTEXT_VERIFY));
        self->lacks_memory = !memory;
        if (!memory)
            return false;
        self->secp256k1 = secp256k1_context_preallocated_create(memory, SECP256K1_CONTEXT_VERIFY);
    }
    uint8_t digest[DIGEST_SIZE];
    digest_sha3_256(message, digest);
    secp256k1_pubkey point;
    secp256k1_ecdsa_signature parsed;
    return key.size > 0 && secp256k1_ec_pubkey_parse(self->secp256k1, &point, key.data, key.size) &&
           secp256k1_ecdsa_signature_parse_compact(self->secp256k1, &parsed, signature.data) &&
           secp256k1_ecdsa_verify(self->secp256k1, &parsed, digest, &point);
}

static bool pass_unchecked(checker *self, bool key_fits, const char *scheme) {
    self->found->unchecked = scheme;
    return key_fits;
}

static bool signature_holds(checker *self, const ap_credential *key, const ap_credential *signature,
                            mg_bytes message) {
    switch (signature->kind) {
    case SIGNATURE_ED25519:
        return key->kind == KEY_ED25519 && key->value.size == KEY_SIZE &&
               signature->value.size == SIGNATURE_SIZE &&
               crypto_sign_ed25519_verify_detached(signature->value.data, message.data,
                                                   message.size, key->value.data) == 0;
    case SIGNATURE_SECP256K1:
        return key->kind == KEY_SECP256K1 && signature->value.size == SIGNATURE_SIZE &&
               secp256k1_holds(self, key->value, signature->value, message);
    case SIGNATURE_WEBAUTHN:
        return pass_unchecked(self, key->kind == KEY_SECP256R1, "passkey");
    case SIGNATURE_KEYLESS:
        return pass_unchecked(self, ap_key_is_struct(key->kind), "keyless");
    default:
        return pass_unchecked(self, key->kind == KEY_SLH_DSA, "SLH-DSA");
    }
}

static bool signer_holds(checker *self, const ap_signer *signer, mg_bytes message) {
    /* Its own Move code checks it when it runs, against a digest that it brings itself. */
    if (signer->kind == ACCOUNT_ABSTRACTED)
        return pass_unchecked(self, true, "abstracted account's");
    if (signer->threshold == 0 || signer->signature_count < signer->threshold)
        return false;
    size_t key = ap_next_signing_key(signer, 0);
    for (size_t i = 0; i < signer->signature_count; i++) {
        if (key >= signer->key_count ||
            !signature_holds(self, &signer->keys[key], &signer->signatures[i], message))
            return false;
        key = ap_next_signing_key(signer, key + 1);
    }
    return key == SIZE_MAX;
}

static bool is_among(const mg_address *address, const mg_address *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (address_equal(address, &list[i]))
            return true;
    return false;
}

static bool has_too_many_signatures(const ap_authenticator *parts) {
    size_t count = 0;
    for (size_t i = 0; i <= parts->secondary_count; i++)
        count += parts->signers[i].signature_count;
    return count > MAX_SIGNATURES;
}

bool mg_transaction_verify(const mg_transaction *transaction, const mg_address *trusted,
                           size_t trusted_count, mg_verification *verification, mg_error *error) {
    static const mg_address nobody = ADDRESS_OF(0);
    *verification = (mg_verification){0};
    checker self = {.found = verification};
    ap_authenticator parts;
    mg_bytes raw;
    if (!ap_split_transaction(transaction, &self.pool, &raw, &parts, error)) {
        arena_free(&self.pool);
        return false;
    }
    /* All but the fee payer may sign before it is known who will pay. */
    bool is_sponsored = parts.kind == SIGNED_FEE_PAYER;
    buffer message = {0};
    buffer early_message = {0};
    write_message(&message, transaction, raw, parts.kind == SIGNED_MULTI_AGENT,
                  is_sponsored ? &transaction->fee_payer.address : NULL);
    if (is_sponsored)
        write_message(&early_message, transaction, raw, true, &nobody);

    bool holds = !message.failed && !early_message.failed && !has_too_many_signatures(&parts);
    for (size_t i = 0; holds && i < parts.signer_count; i++) {
        const ap_signer *signer = &parts.signers[i];
        if (is_among(i == 0 ? &transaction->sender : &signer->address, trusted, trusted_count))
            verification->has_trusted = true;
        else
            holds = (is_sponsored && i <= parts.secondary_count &&
                     signer_holds(&self, signer, buffer_bytes(&early_message))) ||
                    signer_holds(&self, signer, buffer_bytes(&message));
    }
    verification->is_valid = holds;
    bool had_memory = !message.failed && !early_message.failed && !self.lacks_memory;
    buffer_free(&message);
    buffer_free(&early_message);
    arena_free(&self.pool);
    return had_memory || error_memory(error);
}
