/* A signed transaction is decoded, written again, and run on the built-in chain. */
#include "tests/fuzz/target.h"

enum {
    MAX_GAS = 1000,
    GAS_UNIT_PRICE = 100000,
};

static void write_again(const mg_transaction *transaction) {
    size_t size;
    uint8_t *bytes;
    if (JUDGED(bytes = mg_transaction_encode(transaction, &size, &fuzz_error)))
        mg_transaction_free(mg_transaction_decode((mg_bytes){bytes, size}, NULL, NULL));
    mg_free(bytes);
}

void fuzz_transaction(mg_bytes input) {
    mg_transaction *transaction;
    if (!JUDGED(transaction = mg_transaction_decode(input, NULL, &fuzz_error)))
        return;
    mg_transaction_digest digest;
    assert_ok(mg_transaction_measure(transaction, &digest, &fuzz_error), fuzz_error);
    assert_int_equal(digest.signed_size, input.size);
    mg_free(mg_transaction_name(transaction, NULL));
    if (transaction->max_gas <= MAX_GAS)
        fuzz_run(transaction, (mg_run_options){.replay = true, .report_discard = true});

    /* A simulation gets past the checks of keys and of time. */
    transaction->signed_bytes = (mg_bytes){0};
    write_again(transaction);
    transaction->max_gas = MAX_GAS;
    transaction->gas_unit_price = GAS_UNIT_PRICE;
    transaction->has_sequence_number = false;
    transaction->sequence_number = transaction->expiration = transaction->chain_id = 0;
    fuzz_run(transaction, (mg_run_options){0});
    mg_transaction_free(transaction);
}

void seed_transaction(seed_sink *keep) {
    mg_chain_info chain;
    assert_ok(mg_chain_describe(fuzz_chain(), &chain, &fuzz_error), fuzz_error);
    mg_transaction *transaction;
    for (size_t i = 0; (transaction = fuzz_example_transaction(i)); i++) {
        size_t size;
        transaction->max_gas = MAX_GAS;
        transaction->gas_unit_price = GAS_UNIT_PRICE;
        transaction->sequence_number = 3;
        transaction->expiration = chain.time_microseconds / 1000000 + 30;
        transaction->chain_id = chain.chain_id;
        uint8_t *bytes = mg_transaction_encode(transaction, &size, &fuzz_error);
        assert_ok(bytes, fuzz_error);
        keep((mg_bytes){bytes, size});
        mg_free(bytes);
        mg_transaction_free(transaction);
    }
}
