/* The natives that name functions at run time. */
#include "tests/natives/rig.h"

#define BALANCE "0x1::dispatchable_fungible_asset::dispatchable_derived_balance<u8>"
#define LOAD "0x1::function_info::load_function_impl"
#define CHECK "0x1::function_info::check_dispatch_type_compatibility_impl"

enum {
    MODULE = 744600
};

static const char *info(uint8_t address, const char *module, const char *function) {
    return JOIN(hex_address(address), hex_text(module), hex_text(function));
}

static void start_dispatch(uint64_t gas_version) {
    rig_start(gas_version);
    rig_module("0x1::function_info",
               "struct Info { at: address, module: String, function: String }\n"
               "native fun check_dispatch_type_compatibility_impl(&Info, &Info): bool\n"
               "native fun is_identifier(&vector<u8>): bool native fun load_function_impl(&Info)");
    rig_module("0x1::dispatchable_fungible_asset",
               "use struct 0x1::function_info::Info\n"
               "native fun dispatchable_derived_balance<T: drop>(T, &Info): u64");
    rig_module("0x42::user", "public fun balance<T: drop>(x: T): u64 { ld_u64 7; ret }\n"
                             "fun hidden<T: drop>(x: T): u64 { ld_u64 7; ret }\n"
                             "public fun narrow<T: drop>(x: T): u8 { ld_u8 7; ret }\n"
                             "public fun picky<T: copy + drop>(x: T): u64 { ld_u64 7; ret }\n"
                             "public fun vague<T>(x: u8): u64 { ld_u64 7; ret }");
}

static void a_target_must_be_loaded_first(void **state) {
    (void)state;
    const char *target = info(0x42, "user", "balance");
    for (uint64_t version = 35; version <= 36; version++) {
        start_dispatch(version);
        EXPECT(BALANCE, LIST("00", target), "abort 0x4", 0);
        EXPECT(LOAD, target, "", MODULE + (version == 35 ? 0 : 5510));
        EXPECT(BALANCE, LIST("00", target), hex_u64(7), 5510);
        EXPECT(BALANCE, LIST("00", info(0x42, "user", "narrow")), "RUNTIME_DISPATCH_ERROR", 5510);
        EXPECT(BALANCE, LIST("00", info(0x42, "user", "1x")), "abort 0x1", 0);
    }
}

static void compatibility_compares_generic_signatures(void **state) {
    (void)state;
    static const char *const unfit[] = {"hidden", "narrow", "picky", "vague"};
    const char *native = info(1, "dispatchable_fungible_asset", "dispatchable_derived_balance");
    const char *target = info(0x42, "user", "balance");
    start_dispatch(54);
    EXPECT(CHECK, LIST(native, target), "abort 0x2", 10020);
    EXPECT(LOAD, target, "", MODULE + 5510);
    EXPECT(CHECK, LIST(native, target), "01", 10020);
    for (size_t i = 0; i < COUNT_OF(unfit); i++)
        EXPECT(CHECK, LIST(native, info(0x42, "user", unfit[i])), "00", 10020);
    EXPECT(CHECK, LIST(native, info(0x42, "user", hex_repeat("a", 300))), "abort 0x2", 10020);
    EXPECT("0x1::function_info::is_identifier", hex_text("_a1"), "01", 5510 + 3 * 30);
    EXPECT("0x1::function_info::is_identifier", hex_text("_"), "00", 5510 + 30);
}

static void expect_resolved(const char *module, const char *function, const char *outcome) {
    assert_string_equal(rig_call("0x1::reflect::native_resolve<|u8|(u64) has drop>",
                                 LIST(hex_address(0x42), hex_text(module), hex_text(function))),
                        outcome);
}

static void reflection_infers_type_arguments(void **state) {
    (void)state;
    start_dispatch(54);
    rig_module("0x1::reflect",
               "enum Result<T, E> { Ok { value: T }, Err { error: E } }\n"
               "enum Error { Identifier, Missing, Hidden, Incompatible, Uninstantiated }\n"
               "native fun native_resolve<F>(address, &String, &String): Result<F, Error>\n"
               "fun apply(at: address, module: &String, name: &String): u64 {\n"
               "    ld_u8 1; move_loc at; move_loc module; move_loc name\n"
               "    call native_resolve<|u8|(u64) has drop>\n"
               "    unpack_variant Result<|u8|(u64) has drop, Error>.Ok\n"
               "    call_closure <|u8|(u64) has drop>; ret }");
    EXPECT("0x1::reflect::apply", LIST(hex_address(0x42), hex_text("user"), hex_text("balance")),
           hex_u64(7), 40960 + MODULE);
    assert_contains(rig.log, "assume 0x1::reflect");
    expect_resolved("user", "no name", "0100");
    expect_resolved("nobody", "balance", "0101");
    expect_resolved("user", "nothing", "0101");
    expect_resolved("user", "hidden", "0102");
    expect_resolved("user", "narrow", "0103");
    expect_resolved("user", "vague", "0104");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_target_must_be_loaded_first),
        RIG_TEST(compatibility_compares_generic_signatures),
        RIG_TEST(reflection_infers_type_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
