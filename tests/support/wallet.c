#include "tests/support/wallet.h"

#include "base/bcs.h"
#include "base/digest.h"
#include "base/hex.h"

#include <movegas/signatures.h>

#include <sodium.h>
#include <time.h>

static const uint8_t ed25519_scheme = 0;

test_wallet test_wallet_of(uint8_t number) {
    test_wallet wallet = {0};
    uint8_t seed[crypto_sign_ed25519_SEEDBYTES];
    memset(seed, number, sizeof seed);
    crypto_sign_ed25519_seed_keypair(wallet.key, wallet.secret, seed);
    const mg_bytes parts[] = {{wallet.key, sizeof wallet.key}, {&ed25519_scheme, 1}};
    digest_sha3_256_parts(parts, COUNT_OF(parts), wallet.address.bytes);
    mg_address_format(&wallet.address, wallet.name);
    return wallet;
}

mg_transaction *test_prepare(test_wallet *sender, mg_transaction *transaction) {
    transaction->sender = sender->address;
    transaction->sequence_number = sender->sequence_number++;
    transaction->max_gas = 200000;
    transaction->gas_unit_price = 100;
    transaction->expiration = (uint64_t)time(NULL) + 60;
    transaction->chain_id = 4;
    return transaction;
}

mg_transaction *test_call_by(test_wallet *sender, const char *function,
                             const char *const *arguments) {
    mg_error error;
    mg_transaction *call = mg_transaction_call(function, NULL, arguments, NULL, &error);
    assert_ok(call, error);
    return test_prepare(sender, call);
}

static void sign(const test_wallet *signer, const mg_transaction *transaction,
                 uint8_t signature[crypto_sign_ed25519_BYTES]) {
    mg_error error;
    size_t size;
    uint8_t *message = mg_transaction_signing_message(transaction, &size, &error);
    assert_ok(message, error);
    crypto_sign_ed25519_detached(signature, NULL, message, size, signer->secret);
    mg_free(message);
}

const char *test_signature_of(const test_wallet *signer, const mg_transaction *transaction) {
    uint8_t signature[crypto_sign_ed25519_BYTES];
    char text[2 * sizeof signature + 1];
    sign(signer, transaction, signature);
    return test_format("0x%s", hex_format((mg_bytes){signature, sizeof signature}, text));
}

void test_sign_into(buffer *out, const test_wallet *signer, mg_transaction *transaction) {
    mg_error error;
    size_t size;
    mg_transaction_digest digest;
    uint8_t signature[crypto_sign_ed25519_BYTES];
    sign(signer, transaction, signature);
    uint8_t *blank = mg_transaction_encode(transaction, &size, &error);
    assert_ok(blank && mg_transaction_measure(transaction, &digest, &error), error);
    buffer_add(out, blank, digest.raw_size);
    buffer_byte(out, ed25519_scheme);
    bcs_write_bytes(out, (mg_bytes){signer->key, sizeof signer->key});
    bcs_write_bytes(out, (mg_bytes){signature, sizeof signature});
    mg_free(blank);
    mg_transaction_free(transaction);
}

mg_bytes test_signed(const test_wallet *signer, mg_transaction *transaction) {
    buffer out = {0};
    test_sign_into(&out, signer, transaction);
    mg_bytes kept = {(const uint8_t *)test_copy(out.data, out.size), out.size};
    buffer_free(&out);
    return kept;
}
