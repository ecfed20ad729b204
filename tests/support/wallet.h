/* Accounts with real Ed25519 keys, and the transactions that they sign for a local network. */
#ifndef MOVEGAS_TESTS_WALLET_H
#define MOVEGAS_TESTS_WALLET_H

#include "tests/support/support.h"

#include <movegas/transaction.h>

typedef struct test_wallet {
    uint8_t key[32];
    uint8_t secret[64];
    mg_address address;
    char name[MG_ADDRESS_TEXT_SIZE];
    uint64_t sequence_number; /* of the next transaction that test_prepare makes */
} test_wallet;

/* Its private key is that byte 32 times. Number 1 owns the package of examples/node. */
test_wallet test_wallet_of(uint8_t number);

/* Gives the transaction its sender, the next sequence number and terms that chain 4 takes for a
 * minute. Returns it. */
mg_transaction *test_prepare(test_wallet *sender, mg_transaction *transaction);
/* The same for a new call, which the caller frees. */
mg_transaction *test_call_by(test_wallet *sender, const char *function,
                             const char *const *arguments);

/* The wallet's Ed25519 signature of the transaction, in hex. */
const char *test_signature_of(const test_wallet *signer, const mg_transaction *transaction);
/* Appends the SignedTransaction, with the wallet as its one signer, and frees the transaction. */
void test_sign_into(buffer *out, const test_wallet *signer, mg_transaction *transaction);
/* The same, as bytes that last until the program ends. */
mg_bytes test_signed(const test_wallet *signer, mg_transaction *transaction);

#endif
