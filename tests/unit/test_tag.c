/* Type tags: text and BCS. */
#include "base/hex.h"
#include "tests/support/support.h"
#include "vm/move/tag.h"

static mg_bytes parse(const char *text) {
    buffer tag = {0};
    mg_error error;
    assert_ok(tag_parse(text, &tag, &error), error);
    mg_bytes kept = {(const uint8_t *)test_copy(tag.data, tag.size), tag.size};
    buffer_free(&tag);
    return kept;
}

static const char *format(mg_bytes tag) {
    buffer text = {0};
    tag_format(&text, tag);
    const char *kept = test_copy(text.data, text.size);
    buffer_free(&text);
    return kept;
}

static const char *refusal(const char *text) {
    buffer tag = {0};
    mg_error error;
    require(!tag_parse(text, &tag, &error));
    buffer_free(&tag);
    return test_format("%s", error.message);
}

static const char *nested_vector(int depth) {
    const char *text = "u8";
    for (; depth > 0; depth--)
        text = test_format("vector<%s>", text);
    return text;
}

static void canonical_text_comes_back(void **state) {
    (void)state;
    static const char *const texts[] = {
        "bool",
        "i256",
        "vector<vector<signer>>",
        "0x1::m::S<u8, 0xa::n::T<address>>",
        "0x0000000000000000000000000000000000000000000000000000000000000010::m::S",
        "||()",
        "|&u8, &mut u16|(u32, bool) has copy + drop + store",
        "|||() has drop|(|u8|())",
        "0x1::m::S<||() has copy, u8>",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        mg_bytes tag = parse(texts[i]);
        assert_string_equal(format(tag), texts[i]);
        bcs_reader in = bcs_open(tag);
        assert_int_equal(tag_read(&in, TAG_CHAIN_NESTING).size, tag.size);
        for (size_t size = 0; size < tag.size; size++) {
            in = bcs_open((mg_bytes){tag.data, size});
            assert_int_equal(tag_read(&in, TAG_CHAIN_NESTING).size, 0);
        }
    }
}

static void bytes_are_the_chains(void **state) {
    (void)state;
    char text[128];
    assert_string_equal(hex_format(parse("vector<u16>"), text), "0608");
    assert_string_equal(hex_format(parse("|&mut i8|(u256) has drop + key"), text),
                        "0b01010c01020a0a");
    assert_string_equal(
        hex_format(parse("0x1::m::S<bool>"), text),
        "070000000000000000000000000000000000000000000000000000000000000001016d01530100");
}

static void loose_text_is_read(void **state) {
    (void)state;
    assert_string_equal(format(parse(" 0001 :: m :: S < u8 ,vector< 0xA::n::T >, > ")),
                        "0x1::m::S<u8, vector<0xa::n::T>>");
}

static void bad_text_names_its_place(void **state) {
    (void)state;
    assert_contains(refusal("u9"), "expected a primitive type");
    assert_contains(refusal("0x1::m"), "expected \"::\" at character 7");
    assert_contains(refusal("0x1::m::S<u8"), "expected \",\" or \">\"");
    assert_contains(refusal("0x1::m::9"), "expected a name");
    assert_contains(refusal("u8 u8"), "unexpected text at character 4");
    assert_contains(refusal(""), "at character 1");
    assert_contains(refusal(nested_vector(TAG_MAX_NESTING + 1)), "nested more than");
}

static void nesting_stops_where_the_chain_stops(void **state) {
    (void)state;
    bcs_reader in = bcs_open(parse(nested_vector(TAG_CHAIN_NESTING)));
    assert_int_equal(tag_read(&in, TAG_CHAIN_NESTING).size, TAG_CHAIN_NESTING + 1);
    in = bcs_open(parse(nested_vector(TAG_CHAIN_NESTING + 1)));
    assert_int_equal(tag_read(&in, TAG_CHAIN_NESTING).size, 0);
    assert_contains(in.problem, "too deeply");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(canonical_text_comes_back),
        cmocka_unit_test(bytes_are_the_chains),
        cmocka_unit_test(loose_text_is_read),
        cmocka_unit_test(bad_text_names_its_place),
        cmocka_unit_test(nesting_stops_where_the_chain_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
