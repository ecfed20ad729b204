/* The natives that work on plain values. */
#include "tests/natives/rig.h"

#define ABC "03616263"

static void hashes_match_published_vectors(void **state) {
    (void)state;
    rig_start(54);
    rig_module("0x1::hash", "native fun sha2_256(vector<u8>): vector<u8>\n"
                            "native fun sha3_256(vector<u8>): vector<u8>");
    rig_module("0x1::aptos_hash", "native fun sip_hash(vector<u8>): u64\n"
                                  "native fun keccak256(vector<u8>): vector<u8>\n"
                                  "native fun sha2_512_internal(vector<u8>): vector<u8>\n"
                                  "native fun sha3_512_internal(vector<u8>): vector<u8>\n"
                                  "native fun ripemd160_internal(vector<u8>): vector<u8>\n"
                                  "native fun blake2b_256_internal(vector<u8>): vector<u8>");
    EXPECT("0x1::hash::sha2_256", ABC,
           "20ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", 110280 + 3 * 1830);
    EXPECT("0x1::hash::sha3_256", ABC,
           "203a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532", 147040 + 3 * 1650);
    EXPECT("0x1::aptos_hash::sip_hash", "00", hex_u64(0x1e924b9d737700d7), 36760);
    EXPECT("0x1::aptos_hash::keccak256", "00",
           "20c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470", 147040);
    EXPECT("0x1::aptos_hash::keccak256", hex_vector(hex_repeat("a3", 200)),
           "203a57666b048777f2c953dc4456f45a2588e1cb6f2da760122d530ac2ce607d4a",
           147040 + 200 * 1650);
    EXPECT("0x1::aptos_hash::sha2_512_internal", ABC,
           "40ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
           "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f",
           119100 + 3 * 2200);
    EXPECT("0x1::aptos_hash::sha3_512_internal", ABC,
           "40b751850b1a57168a5693cd924b6b096e08f621827444f70d884f5d0240d2712e"
           "10e116e9192af3c91a7ec57647e3934057340b4cf408d5a56592f8274eec53f0",
           165420 + 3 * 1830);
    EXPECT("0x1::aptos_hash::ripemd160_internal", ABC, "148eb208f7e05d987a9b044a8e98c6b087f15a0bfc",
           110280 + 3 * 1830);
    EXPECT("0x1::aptos_hash::blake2b_256_internal", ABC,
           "20bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319", 64330 + 3 * 550);
}

static void strings_are_strict_utf8(void **state) {
    (void)state;
    static const char *const invalid[] = {"80", "c080", "e08080", "eda080", "f4908080", "e282"};
    rig_start(54);
    rig_module("0x1::string", "native fun internal_check_utf8(&vector<u8>): bool\n"
                              "native fun internal_is_char_boundary(&vector<u8>, u64): bool\n"
                              "native fun internal_sub_string(&vector<u8>, u64, u64): vector<u8>\n"
                              "native fun internal_index_of(&vector<u8>, &vector<u8>): u64");
    EXPECT("0x1::string::internal_check_utf8", "0861e282acf09f9880", "01", 11020 + 8 * 290);
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        EXPECT("0x1::string::internal_check_utf8", hex_vector(invalid[i]), "00",
               11020 + strlen(invalid[i]) / 2 * 290);
    for (uint64_t at = 0; at < 6; at++)
        EXPECT("0x1::string::internal_is_char_boundary", LIST("0461e282ac", hex_u64(at)),
               at <= 1 || at == 4 ? "01" : "00", 11020 + 4 * 290);
    const char *sub = "0x1::string::internal_sub_string";
    EXPECT(sub, LIST(ABC, hex_u64(1), hex_u64(3)), "026263", 14700 + 3 * 110);
    assert_int_equal(rig.context.inferred[AP_INFERRED_SUB_STRING], 110);
    EXPECT(sub, LIST(ABC, hex_u64(2), hex_u64(1)), "abort 0x1", 14700);
    EXPECT(sub, LIST(ABC, hex_u64(0), hex_u64(4)), "UNKNOWN_INVARIANT_VIOLATION_ERROR",
           14700 + 4 * 110);
    EXPECT("0x1::string::internal_index_of", ABC " 026263", hex_u64(1),
           14700 + 3 * 360 + 2 * 730 + 360);
    EXPECT("0x1::string::internal_index_of", ABC " 0164", hex_u64(3),
           14700 + 3 * 360 + 730 + 3 * 360);
    EXPECT("0x1::string::internal_index_of", "00 00", hex_u64(0), 14700);
}

static void move_range_pays_for_all_that_shifts(void **state) {
    (void)state;
    const char *move = "0x1::vector::move_range<u16>";
    rig_start(54);
    rig_module("0x1::vector",
               "native fun move_range<T>(&mut vector<T>, u64, u64, &mut vector<T>, u64)\n"
               "native fun empty<T>(): vector<T>");
    EXPECT(move, LIST("040100020003000400", hex_u64(1), hex_u64(2), "0208000900", hex_u64(1)), "",
           40000 + (3 + 1 + 2) * 100);
    assert_string_equal(rig.after, "0201000400 040800020003000900");
    EXPECT(move, LIST("00", hex_u64(0), hex_u64(0), "00", hex_u64(0)), "", 40000);
    EXPECT(move, LIST("010100", hex_u64(1), hex_u64(UINT64_MAX), "00", hex_u64(0)), "abort 0x1",
           40000);
    EXPECT(move, LIST("010100", hex_u64(0), hex_u64(1), "00", hex_u64(1)), "abort 0x1", 40000);
    EXPECT("0x1::vector::empty<u8>", "", "MISSING_DEPENDENCY", 0);
    rig_set_feature(AP_FEATURE_NATIVE_MEMORY_OPERATIONS, false);
    EXPECT(move, LIST("00", hex_u64(0), hex_u64(0), "00", hex_u64(0)), "abort 0xd0002", 0);
}

static void swap_and_compare(void **state) {
    (void)state;
    rig_start(54);
    rig_module("0x1::mem", "native fun swap<T>(&mut T, &mut T)");
    rig_module("0x1::cmp", "enum Ordering has drop { Less, Equal, Greater }\n"
                           "native fun compare<T>(&T, &T): Ordering");
    EXPECT("0x1::mem::swap<vector<u8>>", ABC " 00", "", 15000);
    assert_string_equal(rig.after, "00 " ABC);
    EXPECT("0x1::cmp::compare<u16>", "ff00 0001", "00", 3670 + 80 * 140);
    EXPECT("0x1::cmp::compare<u8>", "05 05", "01", 3670 + 80 * 140);
    EXPECT("0x1::cmp::compare<vector<u8>>", "0162 " ABC, "02", 3670 + (41 + 43) * 140);
}

static void add_bcs(void) {
    rig_module("0x1::bcs", "native fun to_bytes<T>(&T): vector<u8>\n"
                           "native fun serialized_size<T>(&T): u64\n"
                           "native fun constant_serialized_size<T>(): Option<u64>");
    rig_module("0x1::from_bcs", "native fun from_bytes<T>(vector<u8>): T");
    rig_module("0x1::m", "struct Fixed { a: u8, b: address }\n"
                         "struct Open { a: u8, b: vector<u8>, c: u8 }");
}

static void bcs_pays_by_the_byte(void **state) {
    (void)state;
    rig_start(54);
    add_bcs();
    EXPECT("0x1::bcs::to_bytes<vector<u8>>", ABC, "04" ABC, 4 * 360);
    EXPECT("0x1::bcs::to_bytes<signer>", JOIN("00", hex_address(5)), hex_vector(hex_address(5)),
           32 * 360);
    EXPECT("0x1::bcs::to_bytes<signer>", JOIN("01", hex_address(5), hex_address(6)), "abort 0x1c5",
           36760);
    EXPECT("0x1::bcs::serialized_size<vector<u8>>", ABC, hex_u64(4), 7350 + 4 * 360);
    EXPECT("0x1::bcs::constant_serialized_size<0x1::m::Fixed>", "", JOIN("01", hex_u64(33)),
           7350 + 3 * 400);
    EXPECT("0x1::bcs::constant_serialized_size<0x1::m::Open>", "", "00", 7350 + 3 * 400);
    EXPECT("0x1::from_bcs::from_bytes<u16>", "023412", "3412", 11020 + 2 * 180);
    EXPECT("0x1::from_bcs::from_bytes<u16>", ABC, "abort 0x10001", 11020 + 3 * 180);
}

static void options_may_be_structs(void **state) {
    (void)state;
    rig_start(31);
    rig_module("0x1::option", "struct Option<T> has copy, drop, store { vec: vector<T> }");
    add_bcs();
    EXPECT("0x1::bcs::constant_serialized_size<u32>", "", JOIN("01", hex_u64(4)), 7350 + 400);
    EXPECT("0x1::bcs::constant_serialized_size<signer>", "", "00", 7350 + 400);
}

static void a_transaction_cannot_serialise_an_aggregator(void **state) {
    (void)state;
    static const ap_user_transaction user = {0};
    const char *to_bytes = "0x1::bcs::to_bytes<vector<0x1::aggregator_v2::AggregatorSnapshot<u8>>>";
    rig_start(54);
    add_bcs();
    rig_module("0x1::aggregator_v2", "struct AggregatorSnapshot<T> { value: T }");
    EXPECT(to_bytes, "0107", "020107", 2 * 360);
    rig.context.user = &user;
    EXPECT(to_bytes, "0107", "abort 0x1c5", 36760);
    EXPECT(to_bytes, "00", "0100", 360);
    EXPECT("0x1::bcs::constant_serialized_size<0x1::aggregator_v2::AggregatorSnapshot<u8>>", "",
           JOIN("01", hex_u64(1)), 7350 + 3 * 400);
}

static void type_names_have_short_addresses(void **state) {
    (void)state;
    rig_start(54);
    rig_module("0x1::type_info",
               "struct TypeInfo { account: address, module: vector<u8>, name: vector<u8> }\n"
               "native fun type_of<T>(): TypeInfo\n"
               "native fun type_name<T>(): String\n"
               "native fun chain_id_internal(): u8");
    rig_module("0xa0::m0x00", "struct S<T, U> { a: T, b: U }");
    rig_module("0x0::z", "struct Z { a: u8 }");
    const char *type = "0xa0::m0x00::S<0x0::z::Z, vector<0xa0::m0x00::S<u8, bool>>>";
    EXPECT(JOIN("0x1::type_info::type_name<", type, ">"), "", hex_text(type),
           11020 + strlen(type) * 180);
    EXPECT(JOIN("0x1::type_info::type_of<", type, ">"), "",
           JOIN(hex_address(0xa0), hex_text("m0x00"), hex_text(strchr(type, 'S'))),
           11020 + strlen(type) * 180);
    EXPECT("0x1::type_info::type_of<u64>", "", "abort 0x1", 11020 + 3 * 180);
    EXPECT("0x1::type_info::chain_id_internal", "", "09", 5510);
}

static void signers_keep_their_permissions(void **state) {
    (void)state;
    const char *plain = JOIN("00", hex_address(5));
    const char *permissioned = JOIN("01", hex_address(5), hex_address(6));
    rig_start(54);
    rig_module("0x1::signer", "native fun borrow_address(&signer): &address");
    rig_module("0x1::create_signer", "native fun create_signer(address): signer");
    rig_module("0x1::permissioned_signer",
               "native fun is_permissioned_signer_impl(&signer): bool\n"
               "native fun permission_address(&signer): address\n"
               "native fun signer_from_permissioned_handle_impl(address, address): signer");
    EXPECT("0x1::create_signer::create_signer", hex_address(5), plain, 11020);
    EXPECT("0x1::signer::borrow_address", permissioned, hex_address(5), 7350);
    EXPECT("0x1::permissioned_signer::signer_from_permissioned_handle_impl",
           LIST(hex_address(5), hex_address(6)), permissioned, 0);
    EXPECT("0x1::permissioned_signer::permission_address", permissioned, hex_address(6), 0);
    EXPECT("0x1::permissioned_signer::permission_address", plain, "abort 0x3", 0);
    EXPECT("0x1::permissioned_signer::is_permissioned_signer_impl", plain, "00", 0);
    rig_set_feature(AP_FEATURE_PERMISSIONED_SIGNER, false);
    EXPECT("0x1::permissioned_signer::is_permissioned_signer_impl", plain, "abort 0x9", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(hashes_match_published_vectors),
        RIG_TEST(strings_are_strict_utf8),
        RIG_TEST(move_range_pays_for_all_that_shifts),
        RIG_TEST(swap_and_compare),
        RIG_TEST(bcs_pays_by_the_byte),
        RIG_TEST(options_may_be_structs),
        RIG_TEST(a_transaction_cannot_serialise_an_aggregator),
        RIG_TEST(type_names_have_short_addresses),
        RIG_TEST(signers_keep_their_permissions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
