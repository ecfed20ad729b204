/* 0x1::string_utils, which pays a base price for each value that it prints. */
#include "tests/natives/rig.h"

#define UTILS "0x1::string_utils::"
/* Type tags, full addresses, a single line, integer types. */
#define PLAIN "00 00 01 00"

enum {
    VALUE = 11020,
    BYTE = 30,
};

static void start_format(void) {
    rig_start(54);
    rig_module("0x1::string_utils",
               "struct Cons<T, N> { car: T, cdr: N } struct NIL { dummy: bool }\n"
               "public native fun native_format<T>(&T, bool, bool, bool, bool): String\n"
               "native fun native_format_list<T>(&vector<u8>, &T): String");
    rig_module("0x1::m", "struct S { n: u8, text: String, list: vector<u16> }\n"
                         "enum E { A, B { text: String, maybe: Option<u8> } }");
}

#define EXPECT_TEXT(type, value, options, text, cost)                                              \
    EXPECT(UTILS "native_format<" type ">", LIST(value, options), hex_text(text), cost)

static void scalars_print_in_decimal(void **state) {
    (void)state;
    start_format();
    EXPECT_TEXT("bool", "01", PLAIN, "true", VALUE);
    EXPECT_TEXT("u8", "00", "00 00 01 01", "0u8", VALUE);
    EXPECT_TEXT("i8", "80", "00 00 01 01", "-128i8", VALUE);
    EXPECT_TEXT("i64", hex_u64(UINT64_MAX), PLAIN, "-1", VALUE);
    EXPECT_TEXT("u256", hex_repeat("ff", 32), PLAIN,
                "115792089237316195423570985008687907853269984665640564039457584007913129639935",
                VALUE);
    EXPECT_TEXT("address", hex_address(0x10), PLAIN, "@0x10", VALUE);
    EXPECT_TEXT("address", hex_address(0), PLAIN, "@0x0", VALUE);
    EXPECT_TEXT("address", hex_address(1), "00 01 01 00", JOIN("@", hex_address(1)), VALUE);
    EXPECT_TEXT("signer", JOIN("00", hex_address(1)), PLAIN, "signer(@0x1)", VALUE);
}

static void bytes_were_free_before_a_timed_flag(void **state) {
    (void)state;
    start_format();
    EXPECT_TEXT("vector<u8>", "02aabb", PLAIN, "0xaabb", VALUE + 2 * BYTE);
    rig.rules.charge_bytes_for_prints = false;
    EXPECT_TEXT("vector<u8>", "02aabb", PLAIN, "0xaabb", VALUE);
}

static void structs_have_names_and_enums_do_not(void **state) {
    (void)state;
    const char *value = JOIN("07", hex_text("a\"\\"), "0201000200");
    start_format();
    EXPECT_TEXT("0x1::m::S", value, PLAIN, "S { n: 7, text: \"a\\\"\\\\\", list: [ 1, 2 ] }",
                6 * VALUE + 3 * BYTE);
    EXPECT_TEXT("vector<0x1::m::S>", "01070000", "01 00 00 00",
                "[\n  0x1::m::S {\n    n: 7,\n    text: \"\",\n    list: []\n  }\n]", 5 * VALUE);
    EXPECT_TEXT("0x1::option::Option<u8>", "0105", PLAIN, "Some(5)", 2 * VALUE);
    EXPECT_TEXT("0x1::option::Option<u8>", "00", PLAIN, "None", VALUE);
    EXPECT_TEXT("0x1::m::E", "00", PLAIN, "#0{}", VALUE);
    EXPECT_TEXT("0x1::m::E", "0101610105", PLAIN, "#1{ { 0x61 }, #1{ 5 } }", 5 * VALUE + BYTE);
}

static void closures_show_what_they_captured(void **state) {
    (void)state;
    start_format();
    rig_module("0x1::c", "use fun 0x1::string_utils::native_format<T>(&T, bool, bool, bool, bool): "
                         "String\n"
                         "fun target(a: u8, b: u8, c: u8) { ret }\n"
                         "fun show(): String { let f: |u8, u8|() has drop\n"
                         "    ld_u8 5; pack_closure target 0b10; st_loc f; imm_borrow_loc f\n"
                         "    ld_false; ld_false; ld_true; ld_false\n"
                         "    call native_format<|u8, u8|() has drop>; ret }");
    EXPECT("0x1::c::show", "", hex_text("0x1::c::target(_, 5, ..)"), 2 * VALUE);
}

static void a_format_needs_as_many_values_as_holes(void **state) {
    (void)state;
    const char *list = UTILS "native_format_list<" UTILS "Cons<u8, " UTILS "NIL>>";
    start_format();
    EXPECT(list, LIST(hex_text("{{a}} {}"), "0500"), hex_text("{a} 5"), 8 * BYTE + VALUE);
    EXPECT(list, LIST(hex_text("a"), "0500"), "abort 0x1", BYTE);
    EXPECT(list, LIST(hex_text("{}{}"), "0500"), "abort 0x1", 4 * BYTE + VALUE);
    EXPECT(list, LIST(hex_text("{"), "0500"), "abort 0x2", BYTE);
    EXPECT(list, LIST(hex_text("}a"), "0500"), "abort 0x2", 2 * BYTE);
    EXPECT(list, "01ff 0500", "abort 0x2", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(scalars_print_in_decimal),
        RIG_TEST(bytes_were_free_before_a_timed_flag),
        RIG_TEST(structs_have_names_and_enums_do_not),
        RIG_TEST(closures_show_what_they_captured),
        RIG_TEST(a_format_needs_as_many_values_as_holes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
