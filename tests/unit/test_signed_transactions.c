/* Signed transactions. The sizes, hashes, authenticators and keys here are what
 * @aptos-labs/ts-sdk 6.3.1 gives for the same transactions. */
#include "base/hex.h"
#include "tests/support/chain.h"
#include "vm/aptos/transaction/transaction.h"

#include <movegas/package.h>

#include <stdlib.h>

/* Authenticators are in hex, where "01*32" is a byte 32 times. */
static const struct {
    mg_signature_scheme scheme;
    const char *authenticator;
    const char *hash;
    const char *authentication_key;
} signatures[] = {
    {MG_SIGNATURE_ED25519, "0020 01*32 40 02*64",
     "c606d763f3eb5e8438411655f232dca0858f387ee08281670e4596a21e895227",
     "5a3f743ba792e69b970bef34c3dbb1c8649ee0f049fb7f3fb66f70b869106415"},
    {MG_SIGNATURE_MULTI_ED25519, "0141 01*32 03*32 0144 02*64 40000000",
     "89b5985a380e8a343b789bf159fd6acb620a51b290321782415e9cf7a3505eed",
     "b1d9137080747bf41cd1738c059d6f6e607e9106b66dac43ab910242939af4cb"},
    {MG_SIGNATURE_KEYLESS,
     "040204 00*31 090369737320 04*32 030000 05*128 09 00*7 01017800010040 06*64 027b7d0a 00*8 20 "
     "01*32 0040 02*64",
     "c97a3aa4adf8701023709597b0cce21adf7f7a347d9ff720397d3eb4d9eb1dbb",
     "069496a58906978f1e7f1c34e1b913d9249b40373cf122777bf75f83e94f97c8"},
    {MG_SIGNATURE_MULTI_KEY, "0403020020 01*32 030369737320 04*32 01010040 02*64 0480000000",
     "261b59172f8d66d821f02901fa18141f2a84558b9778ce668a86903fa22f435f",
     "58ef4c0cc9fa354fd443c87d05bc5cb3fb1bd7d72b2ece7f3b451693c8a2afb5"},
    {MG_SIGNATURE_SINGLE_KEY, "0402024104 07*64 020040 02*64 03080808020909",
     "fa58aa68d0ddc2437e36ebd49a458cbcfa5dbf23cd9cf5de732ef536386f3be3",
     "b7ad984acdc811ceb7582186f52c696b8013315571c95b43ba0ae38b0c9638fd"},
    {MG_SIGNATURE_ABSTRACTED, "0405 00*31 01016d01660120 03*33 020101020404",
     "301d573b1f9ef471b482c6d2008620cd72b922b6b949abbdd07ce75c58fa8f03", ""},
};

static mg_transaction *with_terms(mg_transaction *t) {
    require(t);
    t->sender = test_address("0xa11ce");
    t->sequence_number = 7;
    t->max_gas = 2000;
    t->gas_unit_price = 100;
    t->expiration = 1700000000;
    t->chain_id = 4;
    return t;
}

static mg_transaction *transfer(void) {
    return with_terms(mg_transaction_call("0x1::coin::transfer",
                                          MG_LIST("0x1::aptos_coin::AptosCoin"),
                                          MG_LIST("address:0xb0b", "u64:5"), NULL, NULL));
}

static mg_transaction_digest digest_of(const mg_transaction *t) {
    mg_transaction_digest digest;
    mg_error error;
    assert_ok(mg_transaction_measure(t, &digest, &error), error);
    return digest;
}

static const char *hash_text(const uint8_t *hash) {
    char text[2 * MG_HASH_SIZE + 1];
    return test_format("%s", hex_format((mg_bytes){hash, MG_HASH_SIZE}, text));
}

/* Decoding loses nothing, and no shorter input passes. */
static void check_round_trip(const mg_transaction *t) {
    size_t size;
    mg_error error;
    uint8_t *bytes = mg_transaction_encode(t, &size, &error);
    assert_ok(bytes, error);
    mg_transaction *decoded = mg_transaction_decode((mg_bytes){bytes, size}, NULL, &error);
    assert_ok(decoded, error);
    decoded->signed_bytes = (mg_bytes){0};
    assert_memory_equal(digest_of(decoded).hash, digest_of(t).hash, MG_HASH_SIZE);
    while (size-- > 0)
        assert_null(mg_transaction_decode((mg_bytes){bytes, size}, NULL, NULL));
    mg_transaction_free(decoded);
    mg_free(bytes);
}

static void check_digest(const mg_transaction *t, uint64_t raw_size, uint64_t signed_size,
                         const char *hash) {
    mg_transaction_digest digest = digest_of(t);
    assert_int_equal(digest.raw_size, raw_size);
    assert_int_equal(digest.signed_size, signed_size);
    assert_string_equal(hash_text(digest.hash), hash);
    check_round_trip(t);
}

static void payloads_agree_with_the_sdk(void **state) {
    (void)state;
    mg_transaction *t = transfer();
    check_digest(t, 211, 310, "40683b60048c83b030391cac98df6e354c4308493a3519a7ecdb3e3d0a644f6b");
    t->is_orderless = true;
    t->nonce = 99;
    check_digest(t, 224, 323, "4d14fa3d593c6ffd454d472d7df82937430ebafb116d3e5140ecb68f2c16a849");
    t->is_multisig = true;
    t->multisig_address = test_address("0x5afe");
    check_digest(t, 256, 355, "bb7908586d46469a5e2dde424fb41e51686d748203642fd54334d9898b2a0e4f");
    t->is_orderless = false;
    check_digest(t, 245, 344, "2676e37c6206a41900133308bdef407b4befd3c6826918fccaf4e269dd2ed08f");
    t->kind = MG_PAYLOAD_EMPTY;
    check_digest(t, 99, 198, "ca290bc5c0609845ca1cdd300ef5d313877e45482ad0d99a62fa7642b6c8e0ea");
    mg_transaction_free(t);
}

static void scripts_agree_with_the_sdk(void **state) {
    (void)state;
    mg_transaction *t = with_terms(mg_transaction_script(
        text_bytes("\xa1\x1c\xeb\x0b"), MG_LIST("vector<u16>"),
        MG_LIST("u8:1", "u16:2", "u32:3", "u64:4", "u128:5", "u256:6", "bool:true", "address:7",
                "hex:0809", "string:hi", "i8:-1", "i256:-2", "u64:[1]"),
        NULL, NULL));
    check_digest(t, 233, 332, "086b4152903045774368fb463263b8560b4a54fc58c25699f3ee7a02dea64194");
    mg_transaction_free(t);
}

static void signers_agree_with_the_sdk(void **state) {
    (void)state;
    mg_transaction *t = transfer();
    t->sender_scheme = MG_SIGNATURE_SINGLE_KEY;
    check_digest(t, 211, 313, "1a622e10eba71f1e6b828c4f3520d32a757450b03a4194b34773694b7badc599");
    t->sender_scheme = MG_SIGNATURE_NONE;
    check_digest(t, 211, 213, "5fde65cc3be84f464cf184f37b3050c73c98d8c42587f15fccbea4071e025ef7");
    t->sender_scheme = MG_SIGNATURE_ED25519;
    require(mg_transaction_add_signer(t, (mg_signer){.address = test_address("0xb0b")}, NULL));
    check_digest(t, 211, 444, "c15ce8a1b2cc4852b02007569bd730ea81e19586db31f20b9fa9cf6b34e3baa2");
    t->has_fee_payer = true;
    t->fee_payer.address = test_address("0xfee");
    check_digest(t, 211, 575, "aafcd4af7257b6ddc323036a7fed9e9722fd64249dd926963aa9e14e8ef9adad");
    mg_transaction_free(t);
}

static void every_stand_in_reads_back_as_its_scheme(void **state) {
    (void)state;
    mg_transaction *t = transfer();
    for (unsigned scheme = 0; scheme < MG_SIGNATURE_ABSTRACTED; scheme++) {
        t->sender_scheme = scheme;
        check_round_trip(t);
    }
    t->sender_scheme = MG_SIGNATURE_ABSTRACTED;
    mg_error error;
    assert_false(mg_transaction_measure(t, &(mg_transaction_digest){0}, &error));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    mg_transaction_free(t);
}

/* The transfer, signed with this authenticator. */
static mg_bytes signed_with(const char *authenticator) {
    mg_transaction *t = transfer();
    size_t size;
    uint8_t *plain = mg_transaction_encode(t, &size, NULL);
    buffer out = {0};
    buffer_add(&out, plain, digest_of(t).raw_size);
    for (const char *at = authenticator; *at != '\0'; at += strspn(at, " ")) {
        uint8_t byte = (uint8_t)(hex_digit(at[0]) * 16 + hex_digit(at[1]));
        char *end = (char *)at + 2;
        for (long count = *end == '*' ? strtol(end + 1, &end, 10) : 1; count > 0; count--)
            buffer_byte(&out, byte);
        at = end;
    }
    mg_bytes kept = {(const uint8_t *)test_copy(out.data, out.size), out.size};
    buffer_free(&out);
    mg_free(plain);
    mg_transaction_free(t);
    return kept;
}

static void real_authenticators_give_their_keys(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        mg_error error;
        mg_transaction *t =
            mg_transaction_decode(signed_with(signatures[i].authenticator), NULL, &error);
        assert_ok(t, error);
        arena pool = {0};
        ap_envelope envelope;
        assert_ok(ap_seal(t, &pool, &envelope, &error), error);
        assert_int_equal(t->sender_scheme, signatures[i].scheme);
        assert_int_equal(envelope.is_keyless, signatures[i].scheme == MG_SIGNATURE_KEYLESS);
        assert_string_equal(hash_text(envelope.digest.hash), signatures[i].hash);
        if (signatures[i].scheme == MG_SIGNATURE_ABSTRACTED)
            assert_int_equal(envelope.sender.auth_data.data[0], 1);
        else
            assert_string_equal(hash_text(envelope.sender.authentication_key),
                                signatures[i].authentication_key);
        arena_free(&pool);
        mg_transaction_free(t);
    }
}

static void what_cannot_be_read_is_named(void **state) {
    (void)state;
    mg_error error;
    assert_null(mg_transaction_decode(signed_with("04 09"), NULL, &error));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    assert_contains(error.message, "an unknown kind of authenticator, at byte 212");

    mg_bytes followed = signed_with("04 04 ff");
    assert_null(mg_transaction_decode(followed, NULL, &error));
    assert_int_equal(error.code, MG_ERROR_FORMAT);
    size_t used = 0;
    mg_transaction_free(mg_transaction_decode(followed, &used, &error));
    assert_int_equal(used, followed.size - 1);

    const uint8_t encrypted[64] = {[MG_ADDRESS_SIZE + sizeof(uint64_t)] = 5};
    assert_null(mg_transaction_decode((mg_bytes){encrypted, sizeof encrypted}, NULL, &error));
    assert_contains(error.message, "an encrypted payload");
}

static void damaged_bytes_never_crash(void **state) {
    (void)state;
    test_random random = {11};
    size_t refused = 0;
    for (int round = 0; round < 3000; round++) {
        mg_bytes bytes = signed_with(signatures[round % COUNT_OF(signatures)].authenticator);
        ((uint8_t *)bytes.data)[test_random_below(&random, bytes.size)] =
            (uint8_t)test_random_next(&random);
        mg_transaction *t = mg_transaction_decode(bytes, NULL, NULL);
        refused += !t;
        if (t)
            assert_int_equal(digest_of(t).signed_size, bytes.size);
        mg_transaction_free(t);
    }
    assert_true(refused > 0);
}

static void code_objects_agree_with_the_sdk(void **state) {
    (void)state;
    mg_address publisher = test_address("0xa11ce");
    mg_address object;
    require(mg_code_object_address(&publisher, 3, &object, NULL));
    assert_string_equal(hash_text(object.bytes),
                        "49f9582268ff4f576a997b806bd05a924b329641dfe0fc92800330fe32e4cb06");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(payloads_agree_with_the_sdk),
        cmocka_unit_test(scripts_agree_with_the_sdk),
        cmocka_unit_test(signers_agree_with_the_sdk),
        cmocka_unit_test(every_stand_in_reads_back_as_its_scheme),
        cmocka_unit_test(real_authenticators_give_their_keys),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(damaged_bytes_never_crash),
        cmocka_unit_test(code_objects_agree_with_the_sdk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
