/* Checking a transaction's signatures, and their form in JSON. */
#include "base/digest.h"
#include "base/hex.h"
#include "tests/support/wallet.h"

#include <movegas/signatures.h>

#include <secp256k1.h>

#define ZEROS_32 "0000000000000000000000000000000000000000000000000000000000000000"

static mg_error error;

static const char *hex_of(const uint8_t *data, size_t size) {
    char text[200];
    return test_format("0x%s", hex_format((mg_bytes){data, size}, text));
}

static const char *key_of(uint8_t number) {
    test_wallet wallet = test_wallet_of(number);
    return hex_of(wallet.key, sizeof wallet.key);
}

static const char *signature_by(uint8_t number, const mg_transaction *transaction) {
    test_wallet wallet = test_wallet_of(number);
    return test_signature_of(&wallet, transaction);
}

static const char *plain(uint8_t number, const mg_transaction *transaction) {
    return test_format(
        "{\"public_key\":\"%s\",\"signature\":\"%s\",\"type\":\"ed25519_signature\"}",
        key_of(number), signature_by(number, transaction));
}

static const char *typed(const char *type, const char *value) {
    return test_format("{\"value\":\"%s\",\"type\":\"%s\"}", value, type);
}

static mg_transaction *transfer(void) {
    test_wallet sender = test_wallet_of(1);
    return test_call_by(&sender, "0x1::aptos_account::transfer", MG_LIST("address:0xb0b", "u64:1"));
}

/* Also checks that the JSON comes back as it went in. */
static mg_verification judge(const mg_transaction *transaction, const char *signature) {
    mg_transaction *made = mg_transaction_with_signature(transaction, signature, &error);
    assert_ok(made, error);
    char *again = mg_transaction_signature_json(made, &error);
    assert_ok(again, error);
    assert_string_equal(again, signature);
    mg_free(again);
    mg_verification found;
    assert_ok(mg_transaction_verify(made, NULL, 0, &found, &error), error);
    mg_transaction_free(made);
    return found;
}

/* The message starts with the SHA3-256 of "APTOS::RawTransaction", as every SDK has it. */
static void an_ed25519_signature_holds_for_its_own_message_alone(void **state) {
    (void)state;
    mg_transaction *call = transfer();
    size_t size;
    uint8_t *message = mg_transaction_signing_message(call, &size, &error);
    assert_ok(message, error);
    assert_string_equal(hex_of(message, 8), "0xb5e97db07fa0bd0e");
    mg_free(message);
    const char *signature = plain(1, call);
    assert_true(judge(call, signature).is_valid);
    call->max_gas++;
    assert_false(judge(call, signature).is_valid);
    mg_transaction_free(call);
}

static void a_secp256k1_signature_is_of_the_sha3_digest(void **state) {
    (void)state;
    mg_transaction *call = transfer();
    size_t size;
    uint8_t *message = mg_transaction_signing_message(call, &size, &error);
    uint8_t digest[DIGEST_SIZE];
    digest_sha3_256((mg_bytes){message, size}, digest);
    mg_free(message);

    secp256k1_context *context = secp256k1_context_create(SECP256K1_CONTEXT_SIGN);
    const uint8_t secret[32] = {7};
    secp256k1_pubkey point;
    secp256k1_ecdsa_signature made;
    uint8_t key[65];
    uint8_t compact[64];
    size = sizeof key;
    require(secp256k1_ec_pubkey_create(context, &point, secret) &&
            secp256k1_ecdsa_sign(context, &made, digest, secret, NULL, NULL));
    secp256k1_ec_pubkey_serialize(context, key, &size, &point, SECP256K1_EC_UNCOMPRESSED);
    secp256k1_ecdsa_signature_serialize_compact(context, compact, &made);
    secp256k1_context_destroy(context);

    const char *signature =
        test_format("{\"public_key\":%s,\"signature\":%s,\"type\":\"single_sender\"}",
                    typed("secp256k1_ecdsa", hex_of(key, sizeof key)),
                    typed("secp256k1_ecdsa", hex_of(compact, sizeof compact)));
    assert_true(judge(call, signature).is_valid);
    call->expiration++;
    assert_false(judge(call, signature).is_valid);
    mg_transaction_free(call);
}

static const char *indexed(unsigned index, uint8_t signer, const mg_transaction *call) {
    return test_format("{\"index\":%u,\"signature\":%s}", index,
                       typed("ed25519", signature_by(signer, call)));
}

static bool multi_key_holds(const mg_transaction *call, unsigned required, const char *signatures) {
    return judge(call, test_format("{\"public_keys\":[%s,%s,%s],\"signatures\":[%s],"
                                   "\"signatures_required\":%u,\"type\":\"single_sender\"}",
                                   typed("ed25519", key_of(1)), typed("ed25519", key_of(2)),
                                   typed("ed25519", key_of(3)), signatures, required))
        .is_valid;
}

static bool multi_ed25519_holds(const mg_transaction *call, unsigned threshold,
                                const char *bitmap) {
    return judge(call, test_format("{\"public_keys\":[\"%s\",\"%s\"],\"signatures\":[\"%s\"],"
                                   "\"threshold\":%u,\"bitmap\":\"%s\","
                                   "\"type\":\"multi_ed25519_signature\"}",
                                   key_of(1), key_of(2), signature_by(2, call), threshold, bitmap))
        .is_valid;
}

static void several_keys_need_their_threshold_and_the_right_places(void **state) {
    (void)state;
    mg_transaction *call = transfer();
    const char *two = test_format("%s,%s", indexed(0, 1, call), indexed(2, 3, call));
    assert_true(multi_key_holds(call, 2, two));
    assert_false(multi_key_holds(call, 3, two));
    assert_false(multi_key_holds(call, 0, ""));
    assert_false(multi_key_holds(call, 1, indexed(1, 1, call)));

    assert_true(multi_ed25519_holds(call, 1, "0x40000000"));
    assert_false(multi_ed25519_holds(call, 2, "0x40000000"));
    assert_false(multi_ed25519_holds(call, 1, "0x80000000"));
    assert_false(multi_ed25519_holds(call, 1, "0x60000000"));
    assert_false(multi_ed25519_holds(call, 1, "0x20000000"));
    mg_transaction_free(call);
}

static bool sponsored_holds(const mg_transaction *call, const char *sender, const char *payer) {
    return judge(call, test_format("{\"sender\":%s,\"secondary_signer_addresses\":[],"
                                   "\"secondary_signers\":[],\"fee_payer_address\":\"0xfee\","
                                   "\"fee_payer_signer\":%s,\"type\":\"fee_payer_signature\"}",
                                   sender, payer))
        .is_valid;
}

static void only_the_sender_may_sign_before_the_payer_is_known(void **state) {
    (void)state;
    mg_transaction *call = transfer();
    const char *unsponsored = plain(1, call);
    call->has_fee_payer = true;
    const char *early_sender = plain(1, call);
    const char *early_payer = plain(2, call);
    require(mg_address_parse("0xfee", &call->fee_payer.address, NULL));
    assert_true(sponsored_holds(call, plain(1, call), plain(2, call)));
    assert_true(sponsored_holds(call, early_sender, plain(2, call)));
    assert_false(sponsored_holds(call, early_sender, early_payer));
    assert_false(sponsored_holds(call, unsponsored, plain(2, call)));
    assert_false(sponsored_holds(call, early_sender, "{\"type\":\"no_account_signature\"}"));
    mg_transaction_free(call);
}

static void every_agent_must_sign_unless_it_is_trusted(void **state) {
    (void)state;
    mg_transaction *call = transfer();
    const mg_signer second = {.address = ADDRESS_OF(2)};
    const char *alone = plain(2, call);
    assert_ok(mg_transaction_add_signer(call, second, &error), error);
    for (int is_forged = 0; is_forged < 2; is_forged++) {
        const char *signature =
            test_format("{\"sender\":%s,\"secondary_signer_addresses\":[\"0x2\"],"
                        "\"secondary_signers\":[%s],\"type\":\"multi_agent_signature\"}",
                        plain(1, call), is_forged ? alone : plain(2, call));
        assert_int_equal(judge(call, signature).is_valid, !is_forged);
        mg_transaction *made = mg_transaction_with_signature(call, signature, &error);
        mg_verification found;
        assert_ok(mg_transaction_verify(made, &second.address, 1, &found, &error), error);
        assert_true(found.is_valid && found.has_trusted);
        mg_transaction_free(made);
    }
    mg_transaction_free(call);
}

static void other_schemes_are_named_as_unchecked(void **state) {
    (void)state;
    mg_transaction *call = transfer();
    call->sender_scheme = MG_SIGNATURE_KEYLESS;
    char *keyless = mg_transaction_signature_json(call, &error);
    mg_verification found = judge(call, keyless);
    mg_free(keyless);
    assert_true(found.is_valid);
    assert_string_equal(found.unchecked, "keyless");

    /* A scheme that is not checked must not stand in for an Ed25519 key's signature. */
    for (int has_own_key = 0; has_own_key < 2; has_own_key++) {
        found = judge(call,
                      test_format("{\"public_key\":%s,\"signature\":%s,\"type\":\"single_sender\"}",
                                  typed(has_own_key ? "secp256r1_ecdsa" : "ed25519", key_of(1)),
                                  typed("web_authn", "0x00000000")));
        assert_int_equal(found.is_valid, has_own_key);
    }
    assert_string_equal(found.unchecked, "passkey");
    mg_transaction_free(call);
}

static void a_malformed_signature_is_refused_by_its_member(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{}", "\"type\""},
        {"{\"type\":\"ed25519_signature\",\"public_key\":\"0x01\"}", "\"public_key\""},
        {"{\"type\":\"ed25519_signature\",\"public_key\":\"" ZEROS_32 "\"}", "\"signature\""},
        {"{\"type\":\"single_sender\",\"function_info\":\"0x1::a\"}", "\"function_info\""},
        {"{\"type\":\"multi_agent_signature\",\"sender\":{\"type\":\"no_account_signature\"}}",
         "\"secondary_signer_addresses\""},
    };
    mg_transaction *call = transfer();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(mg_transaction_with_signature(call, cases[i][0], &error));
        assert_contains(error.message, cases[i][1]);
    }
    mg_transaction_free(call);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ed25519_signature_holds_for_its_own_message_alone),
        cmocka_unit_test(a_secp256k1_signature_is_of_the_sha3_digest),
        cmocka_unit_test(several_keys_need_their_threshold_and_the_right_places),
        cmocka_unit_test(only_the_sender_may_sign_before_the_payer_is_known),
        cmocka_unit_test(every_agent_must_sign_unless_it_is_trusted),
        cmocka_unit_test(other_schemes_are_named_as_unchecked),
        cmocka_unit_test(a_malformed_signature_is_refused_by_its_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
