/* The natives that ask about the transaction, or leave a request with it. */
#include "base/hex.h"
#include "tests/natives/rig.h"
#include "vm/move/tag.h"

#define CONTEXT "0x1::transaction_context::"

static void start_context(void) {
    rig_start(54);
    rig_module("0x1::transaction_context",
               "struct Entry { at: address, module: String, function: String,\n"
               "               types: vector<String>, arguments: vector<vector<u8>> }\n"
               "struct Multisig { at: address, entry: Option<Entry> }\n"
               "native fun get_txn_hash(): vector<u8> native fun get_script_hash(): vector<u8>\n"
               "native fun generate_unique_address(): address\n"
               "native fun monotonically_increasing_counter_internal(u64): u128\n"
               "native fun sender_internal(): address native fun gas_payer_internal(): address\n"
               "native fun secondary_signers_internal(): vector<address>\n"
               "native fun max_gas_amount_internal(): u64\n"
               "native fun gas_unit_price_internal(): u64 native fun chain_id_internal(): u8\n"
               "native fun is_orderless_txn_internal(): bool\n"
               "native fun is_multisig_payload_txn_internal(): bool\n"
               "native fun is_encrypted_txn_internal(): bool\n"
               "native fun entry_function_payload_internal(): Option<Entry>\n"
               "native fun multisig_payload_internal(): Option<Multisig>");
}

static void a_view_has_a_session_but_no_sender(void **state) {
    (void)state;
    start_context();
    EXPECT(CONTEXT "get_txn_hash", "", hex_vector(hex_repeat("07", 32)), 7350);
    EXPECT(CONTEXT "get_script_hash", "", "00", 7350);
    EXPECT(CONTEXT "generate_unique_address", "",
           "fed7af230c8570d8202056f471c0a73b3dabb935969297cd6294fa507aa196a8", 147040);
    EXPECT(CONTEXT "sender_internal", "", "abort 0x30001", 7350);
    EXPECT(CONTEXT "chain_id_internal", "", "abort 0x30001", 7350);
}

static void a_transaction_tells_of_itself(void **state) {
    (void)state;
    static const mg_address others[] = {ADDRESS_OF(2), ADDRESS_OF(3)};
    static const ap_user_transaction user = {
        .sender = ADDRESS_OF(0xa),
        .gas_payer = ADDRESS_OF(0xb),
        .secondary_signers = others,
        .secondary_signer_count = 2,
        .max_gas = 500,
        .gas_unit_price = 100,
        .has_index = true,
        .index = 6,
    };
    start_context();
    rig.context.user = &user;
    rig.context.session_counter = 30;
    EXPECT(CONTEXT "sender_internal", "", hex_address(0xa), 7350);
    EXPECT(CONTEXT "gas_payer_internal", "", hex_address(0xb), 7350);
    EXPECT(CONTEXT "secondary_signers_internal", "", JOIN("02", hex_address(2), hex_address(3)),
           7350 + 2 * 5760);
    EXPECT(CONTEXT "max_gas_amount_internal", "", hex_u64(500), 7350);
    EXPECT(CONTEXT "gas_unit_price_internal", "", hex_u64(100), 7350);
    EXPECT(CONTEXT "chain_id_internal", "", "09", 7350);
    EXPECT(CONTEXT "entry_function_payload_internal", "", "00", 7350);
    EXPECT(CONTEXT "multisig_payload_internal", "", "00", 7350);
    EXPECT(CONTEXT "monotonically_increasing_counter_internal", hex_u64(0x0504),
           "01001e06000000040500000000000000", 7350);
    assert_string_equal(rig.log, "");
    EXPECT(CONTEXT "is_encrypted_txn_internal", "", "00", 7350);
    EXPECT(CONTEXT "is_orderless_txn_internal", "", "00", 7350);
    EXPECT(CONTEXT "is_multisig_payload_txn_internal", "", "00", 7350);
    assert_int_equal(rig.context.inferred[AP_INFERRED_TRANSACTION_KIND], 3 * 7350);
}

static void payloads_are_paid_by_the_byte(void **state) {
    (void)state;
    static const mg_address multisig = ADDRESS_OF(0xc);
    static const uint8_t bytes_tag[] = {TAG_VECTOR, TAG_U8};
    const mg_bytes type = {bytes_tag, sizeof bytes_tag};
    const mg_bytes argument = text_bytes("xyz");
    const ap_entry_call entry = {ADDRESS_OF(1), "m", "run", &type, 1, &argument, 1};
    ap_user_transaction user = {.entry = &entry, .multisig = &multisig};
    const char *payload = JOIN("01", hex_address(1), hex_text("m"), hex_text("run"), "01",
                               hex_text("vector<u8>"), "01", hex_text("xyz"));
    const uint64_t cost = 7350 + (32 + 1 + 3 + 10 + 3) * 180;
    start_context();
    rig.context.user = &user;
    EXPECT(CONTEXT "entry_function_payload_internal", "", payload, cost);
    EXPECT(CONTEXT "multisig_payload_internal", "", JOIN("01", hex_address(0xc), "00"), 7350);
    user.multisig_entry = &entry;
    EXPECT(CONTEXT "multisig_payload_internal", "", JOIN("01", hex_address(0xc), payload), cost);
}

static void one_package_can_be_requested(void **state) {
    (void)state;
    const char *request = "0x1::code::request_publish_with_allowed_deps";
    const char *allowed = JOIN("03", hex_address(1), "00", hex_address(2), hex_text("lib"),
                               hex_address(1), hex_text("x"));
    const char *arguments =
        LIST(hex_address(0xa), JOIN("01", hex_text("mine")), allowed, "0105aabbccddee", "01");
    const uint64_t cost = 18380 + (5 + 2 * 32 + 3 + 1 + 4) * 70;
    rig_start(54);
    rig_module("0x1::code", "struct Dep { at: address, name: String }\n"
                            "native fun request_publish_with_allowed_deps(\n"
                            "    address, vector<String>, vector<Dep>, vector<vector<u8>>, u8)");
    EXPECT(request, arguments, "", cost);
    const ap_publish_request *publish = rig.context.publish;
    require(publish && publish->module_count == 1 && publish->allowed_count == 4);
    assert_memory_equal(publish->modules[0].data, "\xaa\xbb\xcc\xdd\xee", 5);
    assert_string_equal(publish->expected_modules[0], "mine");
    assert_string_equal(publish->allowed[1].module, "lib");
    assert_true(address_equal(&publish->allowed[3].address, &publish->destination));
    EXPECT(request, arguments, "abort 0x30000", cost);
}

static void randomness_needs_an_unbiasable_call(void **state) {
    (void)state;
    const char *fetch = "0x1::randomness::fetch_and_increment_txn_counter";
    for (uint64_t version = 26; version <= 27; version++) {
        uint64_t cost = version == 26 ? 0 : 10;
        rig_start(version);
        rig_module("0x1::randomness", "native fun fetch_and_increment_txn_counter(): vector<u8>\n"
                                      "native fun is_unbiasable(): bool");
        EXPECT("0x1::randomness::is_unbiasable", "", "00", 0);
        EXPECT(fetch, "", "abort 0x1", cost);
        rig.context.unbiasable = true;
        EXPECT(fetch, "", hex_vector(hex_u64(0)), cost);
        EXPECT(fetch, "", hex_vector(hex_u64(1)), cost);
    }
}

static void a_consensus_configuration_is_read_whole(void **state) {
    (void)state;
    const char *enabled = "0x1::consensus_config::validator_txn_enabled_internal";
    const char *algorithm =
        JOIN("0201", hex_u64(10), hex_u64(40), "0101000000", hex_u64(10), "0101");
    const char *limits = JOIN("01", hex_u64(2), hex_u64(99));
    rig_start(54);
    rig_module("0x1::consensus_config",
               "native fun validator_txn_enabled_internal(vector<u8>): bool");
    EXPECT(enabled, hex_vector(JOIN("02", algorithm, limits)), "01", 0);
    EXPECT(enabled, hex_vector(JOIN("04", algorithm, limits, "0001")), "01", 0);
    EXPECT(enabled, hex_vector(JOIN("02", algorithm, "00")), "00", 0);
    EXPECT(enabled, hex_vector(JOIN("02", algorithm, limits, "00")), "00", 0);
    EXPECT(enabled, "00", "00", 0);
    assert_string_equal(rig.log, "");
    EXPECT(enabled, "0109", "00", 0);
    assert_contains(rig.log, "assume");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_view_has_a_session_but_no_sender),
        RIG_TEST(a_transaction_tells_of_itself),
        RIG_TEST(payloads_are_paid_by_the_byte),
        RIG_TEST(one_package_can_be_requested),
        RIG_TEST(randomness_needs_an_unbiasable_call),
        RIG_TEST(a_consensus_configuration_is_read_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
