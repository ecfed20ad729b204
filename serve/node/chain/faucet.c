/* The faucet's account. It pays in signed transactions, as SDKs expect and so that they replay. */
#include "serve/node/node.h"

#include "base/digest.h"
#include "base/hex.h"

#include <movegas/signatures.h>

#include <inttypes.h>
#include <sodium.h>

enum {
    MAX_GAS = 200000,
    GAS_UNIT_PRICE = 100,
    SECONDS_TO_EXPIRY = 30,
};

/* What the faucet is given beyond a request that it cannot meet: 10 million APT. */
#define RESERVE ((uint64_t)1000000000000000)

typedef struct key_pair {
    uint8_t key[crypto_sign_ed25519_PUBLICKEYBYTES];
    uint8_t secret[crypto_sign_ed25519_SECRETKEYBYTES];
} key_pair;

/* The key guards nothing, since the faucet gives to whoever asks. */
static key_pair faucet_keys(void) {
    uint8_t seed[DIGEST_SIZE];
    digest_sha3_256(text_bytes("movegas faucet"), seed);
    key_pair pair;
    crypto_sign_ed25519_seed_keypair(pair.key, pair.secret, seed);
    return pair;
}

mg_address address_of_ed25519_key(mg_bytes key) {
    static const uint8_t scheme = 0;
    const mg_bytes parts[] = {key, {&scheme, 1}};
    mg_address address;
    digest_sha3_256_parts(parts, COUNT_OF(parts), address.bytes);
    return address;
}

mg_address faucet_address(void) {
    key_pair pair = faucet_keys();
    return address_of_ed25519_key((mg_bytes){pair.key, sizeof pair.key});
}

static mg_transaction *sign(const mg_transaction *transaction, mg_error *error) {
    size_t size;
    uint8_t *message = mg_transaction_signing_message(transaction, &size, error);
    if (!message)
        return NULL;
    key_pair pair = faucet_keys();
    uint8_t signature[crypto_sign_ed25519_BYTES];
    crypto_sign_ed25519_detached(signature, NULL, message, size, pair.secret);
    mg_free(message);
    char key_text[2 * sizeof pair.key + 1];
    char signature_text[2 * sizeof signature + 1];
    char json[sizeof key_text + sizeof signature_text + 100];
    snprintf(json, sizeof json,
             "{\"type\":\"ed25519_signature\",\"public_key\":\"%s\",\"signature\":\"%s\"}",
             hex_format((mg_bytes){pair.key, sizeof pair.key}, key_text),
             hex_format((mg_bytes){signature, sizeof signature}, signature_text));
    return mg_transaction_with_signature(transaction, json, error);
}

/* Sets the terms, and mints what the faucet lacks. */
static bool prepare(node *self, mg_transaction *transfer, uint64_t octas, mg_error *error) {
    mg_chain *chain = self->ledger.chain;
    mg_chain_info info;
    uint64_t balance;
    if (!mg_chain_describe(chain, &info, error) ||
        !mg_chain_balance(chain, &self->faucet, &balance, error) ||
        !mg_chain_sequence_number(chain, &self->faucet, &transfer->sequence_number, error))
        return false;
    transfer->sender = self->faucet;
    transfer->chain_id = self->ledger.chain_id;
    transfer->max_gas = info.max_gas < MAX_GAS ? info.max_gas : MAX_GAS;
    transfer->gas_unit_price =
        info.min_gas_unit_price > GAS_UNIT_PRICE ? info.min_gas_unit_price : GAS_UNIT_PRICE;
    transfer->expiration = ledger_now(&self->ledger) / MICROSECONDS + SECONDS_TO_EXPIRY;
    if (balance >= octas + transfer->max_gas * transfer->gas_unit_price)
        return true;
    bool minted = mg_chain_fund(chain, &self->faucet, octas + RESERVE - balance, error);
    return ledger_settle(&self->ledger, minted, error);
}

bool node_fund(node *self, const mg_address *account, uint64_t octas, mg_error *error) {
    if (octas > UINT64_MAX - RESERVE)
        return error_set(error, MG_ERROR_LIMIT,
                         "the faucet gives at most %" PRIu64 " octas at once",
                         UINT64_MAX - RESERVE);
    char text[MG_ADDRESS_TEXT_SIZE];
    char recipient[sizeof "address:" + MG_ADDRESS_TEXT_SIZE];
    char amount[sizeof "u64:18446744073709551615"];
    snprintf(recipient, sizeof recipient, "address:%s", mg_address_format(account, text));
    snprintf(amount, sizeof amount, "u64:%" PRIu64, octas);
    mg_transaction *transfer = mg_transaction_call("0x1::aptos_account::transfer", NULL,
                                                   MG_LIST(recipient, amount), NULL, error);
    mg_transaction *sent =
        transfer && prepare(self, transfer, octas, error) ? sign(transfer, error) : NULL;
    mg_status status;
    bool funded = sent && node_submit(self, sent, &status, error) == VERDICT_ACCEPTED;
    mg_transaction_free(sent);
    mg_transaction_free(transfer);
    return funded;
}
