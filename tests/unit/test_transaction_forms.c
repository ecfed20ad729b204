/* One transfer in every form that it can be given in. The forms in BCS are as
 * @aptos-labs/ts-sdk 7.3.0 writes them. */
#include "base/hex.h"
#include "tests/support/chain.h"

#include <movegas/inspect.h>

#define ZEROS "0000000000000000000000000000000000000000000000000000000000"
#define ADDRESS(last_three_bytes) ZEROS last_three_bytes
#define CALL                                                                                       \
    ADDRESS("000001")                                                                              \
    "0d6170746f735f6163636f756e74087472616e73666572000220" ADDRESS("000b0b") "08e803000000000000"
#define TERMS "204e0000000000006400000000000000630000000000000004"
#define RAW ADDRESS("0a11ce") "070000000000000002" CALL TERMS
#define SIGNATURE "0020" ADDRESS("000001") "40" ADDRESS("000002") ADDRESS("000003")
#define PAYLOAD                                                                                    \
    "{\"type\": \"entry_function_payload\", \"function\": \"0x1::aptos_account::transfer\", "      \
    "\"type_arguments\": [], \"arguments\": [\"0xb0b\", \"1000\"]}"
#define REQUEST(more)                                                                              \
    "{\"sender\": \"0xa11ce\", \"sequence_number\": \"7\", \"max_gas_amount\": \"20000\", "        \
    "\"gas_unit_price\": \"100\", \"expiration_timestamp_secs\": \"99\", \"payload\": " PAYLOAD    \
        more "}"

static mg_chain *chain;
static mg_error error;

static int open_chain(void **unused) {
    (void)unused;
    chain = test_chain(NULL, NULL);
    return 0;
}

static int close_chain(void **unused) {
    (void)unused;
    mg_chain_close(chain);
    return 0;
}

static mg_transaction *parse(mg_bytes input, mg_notation notation) {
    mg_transaction *t = mg_transaction_parse(input, notation, NULL, &error);
    assert_ok(t, error);
    return t;
}

static mg_result *run_and_free(mg_transaction *t) {
    t->sender = test_address(MG_BUILTIN_SENDER);
    t->max_gas = 20000;
    mg_result *result = mg_chain_run(chain, t, NULL, &error);
    assert_ok(result, error);
    mg_transaction_free(t);
    return result;
}

static void expect_transfer(mg_bytes input) {
    mg_result *wanted = run_and_free(test_transfer(MG_BUILTIN_SENDER, "0xb0b", 1000));
    mg_result *result = run_and_free(parse(input, MG_NOTATION_LOOSE));
    assert_same_result(result, wanted);
    assert_memory_equal(result->hash, wanted->hash, MG_HASH_SIZE);
    mg_result_free(result);
    mg_result_free(wanted);
}

static void every_form_gives_the_same_transaction(void **unused) {
    (void)unused;
    const char *const *forms = MG_LIST(
        PAYLOAD, REQUEST(""), "[" REQUEST(", \"type\": \"user_transaction\", \"events\": []") "]",
        REQUEST(", \"replay_protection_nonce\": null, \"signature\": {\"type\": "
                "\"ed25519_signature\", \"public_key\": \"0x01\", \"signature\": \"0x02\"}"),
        "{\"data\": {\"function\": \"0x1::aptos_account::transfer\", "
        "\"functionArguments\": [\"0xb0b\", 1000]}}",
        RAW, "0x" RAW SIGNATURE "\r\n", "\"0x" RAW "00\"",
        "b5e97db07fa0bd0e5598aa3643a9bc6f6693bddc1a9fec9e674a461eaa00b193\n" RAW);
    for (; *forms; forms++) {
        expect_transfer(text_bytes(*forms));
        expect_transfer(text_bytes(test_format("\xEF\xBB\xBF %s", *forms)));
        buffer wide = {0};
        buffer_text(&wide, "\xFF\xFE");
        for (const char *at = *forms; *at; at++)
            buffer_add(&wide, (char[]){*at, 0}, 2);
        expect_transfer(buffer_bytes(&wide));
        buffer_free(&wide);
    }
    for (forms = MG_LIST(RAW, RAW SIGNATURE); *forms; forms++) {
        buffer binary = {0};
        require(hex_read(*forms, &binary, NULL));
        expect_transfer(buffer_bytes(&binary));
        buffer_free(&binary);
    }
}

static void other_signers_are_kept(void **unused) {
    (void)unused;
    const char *const *forms =
        MG_LIST(RAW "01" ADDRESS("00000c") "01" ADDRESS("00000f"),
                "5efa3c4f02f83a0f4b2d69fc95c607cc02825cc4e7be536ef0992df050d9e67c01" RAW
                "01" ADDRESS("00000c") ADDRESS("00000f"),
                REQUEST(", \"signature\": {\"type\": \"fee_payer_signature\", \"sender\": {}, "
                        "\"secondary_signer_addresses\": [\"0xc\"], \"secondary_signers\": [{}], "
                        "\"fee_payer_address\": \"0xf\", \"fee_payer_signer\": {}}"));
    for (; *forms; forms++) {
        mg_transaction *t = parse(text_bytes(*forms), MG_NOTATION_LOOSE);
        require(t->has_fee_payer && t->secondary_signer_count == 1);
        assert_int_equal(t->secondary_signers[0].address.bytes[MG_ADDRESS_SIZE - 1], 0xc);
        assert_int_equal(t->fee_payer.address.bytes[MG_ADDRESS_SIZE - 1], 0xf);
        mg_transaction_free(t);
    }
    mg_transaction *keyless = parse(
        text_bytes(REQUEST(", \"signature\": {\"type\": \"single_sender\", \"public_key\": "
                           "{\"type\": \"keyless\"}, \"signature\": {\"type\": \"keyless\"}}")),
        MG_NOTATION_LOOSE);
    assert_int_equal(keyless->sender_scheme, MG_SIGNATURE_KEYLESS);
    mg_transaction_free(keyless);
}

static const char *encoded(mg_transaction *t) {
    size_t size;
    uint8_t *bytes = mg_transaction_encode(t, &size, &error);
    assert_ok(bytes, error);
    buffer digits = {0};
    hex_write(&digits, (mg_bytes){bytes, size});
    const char *text = test_format("%s", buffer_string(&digits));
    buffer_free(&digits);
    mg_free(bytes);
    mg_transaction_free(t);
    return text;
}

static void a_node_keeps_the_terms(void **unused) {
    (void)unused;
    mg_transaction *t = parse(text_bytes(REQUEST("")), MG_NOTATION_NODE);
    mg_inspector *inspector = mg_chain_inspector(chain, &error);
    assert_ok(inspector && mg_inspect_bind(inspector, t, &error), error);
    mg_inspector_close(inspector);
    t->chain_id = 4;
    assert_contains(encoded(t), RAW);
}

static void a_request_for_limits_is_written_and_read(void **unused) {
    (void)unused;
    mg_transaction *t = parse(text_bytes(RAW), MG_NOTATION_NODE);
    mg_address pool = test_address("0xc");
    require(mg_transaction_request_limits(t, 250, 400, MG_STAKE_VOTER, &pool, &error));
    const char *digits = encoded(t);
    assert_contains(digits, "040001" CALL "0100000101" ADDRESS(
                                "00000c") "00fa000000000000009001000000000000" TERMS);
    t = parse(text_bytes(digits), MG_NOTATION_NODE);
    t->signed_bytes = (mg_bytes){0};
    assert_string_equal(encoded(t), digits);
}

static void what_cannot_run_is_named(void **unused) {
    (void)unused;
    static const char *const rows[][2] = {
        {"{\"type\": \"block_metadata_transaction\"}", "only a user's transaction"},
        {"{\"type\": \"module_bundle_payload\"}", "module_bundle_payload"},
        {"{\"function\": \"0x1::m::f\", \"args\": []}", "function_id"},
        {"[" PAYLOAD "," PAYLOAD "]", "one transaction"},
        {RAW "0", "neither JSON nor a transaction in hex"},
        {ADDRESS("0a11ce"), "cut short"},
        {"", "JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_null(mg_transaction_parse(text_bytes(rows[i][0]), MG_NOTATION_LOOSE, NULL, &error));
        assert_contains(error.message, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_transaction),
        cmocka_unit_test(other_signers_are_kept),
        cmocka_unit_test(a_node_keeps_the_terms),
        cmocka_unit_test(a_request_for_limits_is_written_and_read),
        cmocka_unit_test(what_cannot_run_is_named),
    };
    return cmocka_run_group_tests(tests, open_chain, close_chain);
}
