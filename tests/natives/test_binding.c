/* Which declarations get a native, and which stop the run. */
#include "tests/natives/rig.h"

static void other_types_are_refused(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"hash", "native fun sha2_256(u64): vector<u8>", "sha2_256", "0100000000000000"},
        {"hash", "native fun sha2_256(vector<u16>): vector<u8>", "sha2_256", "00"},
        {"hash", "native fun sha2_256(&vector<u8>): vector<u8>", "sha2_256", "00"},
        {"hash", "native fun sha2_256(vector<u8>)", "sha2_256", "00"},
        {"hash", "native fun sha2_256(vector<u8>): (vector<u8>, u8)", "sha2_256", "00"},
        {"hash", "native fun sha2_256(): vector<u8>", "sha2_256", ""},
        {"hash", "native fun sha2_256(vector<u8>, u8): vector<u8>", "sha2_256", "00 00"},
        {"from_bcs", "native fun from_bytes(vector<u8>): u8", "from_bytes", "00"},
        {"from_bcs", "native fun from_bytes<T>(vector<u8>): u8", "from_bytes<u256>", "00"},
        {"mem", "native fun swap<T>(&T, &mut T)", "swap<u8>", "00 00"},
        {"cmp", "enum E { A, B } native fun compare<T>(&T, &T): E", "compare<u8>", "00 00"},
        {"cmp", "struct S { a: u8 } native fun compare<T>(&T, &T): S", "compare<u8>", "00 00"},
        {"type_info", "struct S { a: address } native fun type_of<T>(): S", "type_of<u8>", ""},
        {"bcs", "native fun constant_serialized_size<T>(): Option<u8>",
         "constant_serialized_size<u8>", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig_start(54);
        rig_module(JOIN("0x1::", cases[i][0]), cases[i][1]);
        const char *function = JOIN("0x1::", cases[i][0], "::", cases[i][2]);
        const char *outcome = rig_call(function, cases[i][3]);
        assert_contains(outcome, function);
        assert_contains(outcome, "declared with other types");
    }
}

static void refusals_name_the_native(void **state) {
    (void)state;
    rig_start(54);
    rig_module("0x7::native_position", "native fun native_set_position()");
    rig_module("0x1::hash", "native fun md5(): u8");
    rig_module("0x2::hash", "native fun sha2_256(vector<u8>): vector<u8>");
    const char *outcome = rig_call("0x7::native_position::native_set_position", "");
    assert_contains(outcome, "native_set_position: neither its price");
    assert_contains(rig_call("0x1::hash::md5", ""), "0x1::hash::md5");
    assert_contains(rig_call("0x2::hash::sha2_256", "00"), "0x2::hash::sha2_256");
}

static void test_natives_run_only_in_tests(void **state) {
    (void)state;
    const char *create = "0x1::unit_test::create_signers_for_testing";
    rig_start(54);
    rig_module("0x1::unit_test", "native fun create_signers_for_testing(u64): vector<signer>");
    rig.context.testing = true;
    EXPECT(create, hex_u64(2), JOIN("0200", hex_address(0), "0001", hex_repeat("00", 31)), 0);
    rig.context.testing = false;
    EXPECT(create, hex_u64(2), "MISSING_DEPENDENCY", 0);
}

/* Before gas version 36, a failure that is no abort forgives what the native had run up. */
static void older_versions_pay_at_the_end(void **state) {
    (void)state;
    for (uint64_t version = 35; version <= 36; version++) {
        rig_start(version);
        rig_module("0x1::event", "native fun write_to_event_store<T>(vector<u8>, u64, T)");
        EXPECT("0x1::event::write_to_event_store<u8>", LIST("00", hex_u64(0), "01"),
               "EVENT_KEY_MISMATCH", version == 35 ? 0 : 200060 + 40 * 610);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(other_types_are_refused),
        RIG_TEST(refusals_name_the_native),
        RIG_TEST(test_natives_run_only_in_tests),
        RIG_TEST(older_versions_pay_at_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
