/* Arguments in the Aptos CLI's spellings, as text and as JSON files. */
#include "base/hex.h"
#include "tests/support/assembler.h"
#include "vm/aptos/transaction/signature.h"

#define ZEROS "00000000000000000000000000000000000000000000000000000000000000"
#define ONES "ffffffffffffffffffffffffffffffff"

static bool resolve_bob(void *user, const char *name, mg_address *address) {
    (void)user;
    *address = (mg_address)ADDRESS_OF(0xbb);
    return strcmp(name, "bob-2") == 0;
}

static const mg_address_names names = {resolve_bob, NULL};

/* `user` is the module, which the caller frees. */
static const mv_module *find_shapes(void *user, const mg_address *address, const char *name,
                                    mg_error *error) {
    char text[MG_ADDRESS_TEXT_SIZE];
    if (strcmp(name, "m") == 0)
        return user;
    error_fill(error, MG_ERROR_NOT_FOUND, "there is no module %s::%s",
               mg_address_format(address, text), name);
    return NULL;
}

static mv_module *read_shapes(void) {
    return mv_read_module(
        assemble("module 0x7::m use struct 0x1::string::String has copy, drop, store "
                 "struct Pair<T> has copy, drop { left: T, names: vector<String> } "
                 "enum Shape has copy, drop { Dot, Line { size: u16, ends: Pair<u8> } }"),
        &(mv_rejection){0});
}

/* The arguments in hex, with a space between them; or the error. */
static const char *outcome(mg_transaction *made, mg_error *error) {
    arena pool = {0};
    buffer text = {0};
    mg_transaction copy = made ? *made : (mg_transaction){0};
    mv_module *shapes = read_shapes();
    bool ok =
        made && ap_bind_arguments(&copy, &(ap_module_finder){find_shapes, shapes}, &pool, error);
    mv_module_free(shapes);
    for (size_t i = 0; ok && i < copy.argument_count; i++) {
        buffer_text(&text, i > 0 ? " " : "");
        hex_write(&text, copy.arguments[i].value);
    }
    const char *kept = test_format("%s", ok ? buffer_string(&text) : error->message);
    buffer_free(&text);
    arena_free(&pool);
    mg_transaction_free(made);
    return kept;
}

static const char *from_text(const char *argument) {
    mg_error error;
    return outcome(mg_transaction_call("0x1::m::f", NULL, MG_LIST(argument), &names, &error),
                   &error);
}

static const char *from_json(const char *json) {
    mg_error error;
    return outcome(mg_transaction_from_json(text_bytes(json), (mg_bytes){0}, &names, &error),
                   &error);
}

static const char *from_typed(const char *type, const char *value) {
    return from_json(test_format(
        "{\"function_id\": \"0x1::m::f\", \"args\": [{\"type\": \"%s\", \"value\": %s}]}", type,
        value));
}

static void text_forms_give_their_bytes(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"u8:255", "ff"},
        {"U16:258", "0201"},
        {"u32:\"7\"", "07000000"},
        {"u64:18446744073709551615", "ffffffffffffffff"},
        {"u128:[340282366920938463463374607431768211455]", "01" ONES},
        {"u256:115792089237316195423570985008687907853269984665640564039457584007913129639935",
         ONES ONES},
        {"i8:-128", "80"},
        {"i8:127", "7f"},
        {"i16:-0", "0000"},
        {"i256:-1", ONES ONES},
        {"i64:[-9223372036854775808]", "010000000000000080"},
        {"bool:true", "01"},
        {"bool:[false,\"true\"]", "020001"},
        {"address:0xA", ZEROS "0a"},
        {"address:a", ZEROS "0a"},
        {"address:bob-2", ZEROS "bb"},
        {"address:[[\"bob-2\"],[]]", "0201" ZEROS "bb00"},
        {"hex:0xABcd", "02abcd"},
        {"hex:0012", "020012"},
        {"hex:", "00"},
        {"hex:[\"0x01\",\"\"]", "02010100"},
        {"raw:0x0100", "0100"},
        {"string:a:b::c", "06613a623a3a63"},
        {"string::)", "023a29"},
        {"string:", "00"},
        {"string:\\u00e9\\n\\\"", "04c3a90a22"},
        {"string:[\"a\",5]", "0201610135"},
        {"u64:[]", "00"},
        {"0x1::option::Option<u8>:[5]", "0105"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(from_text(cases[i][0]), cases[i][1]);
}

static void bad_text_names_the_argument_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"5", "argument 1 (5): expected TYPE:VALUE"},
        {"u8:256", "256 is out of range for u8"},
        {"u64:-1", "-1 is out of range for u64"},
        {"i8:128", "out of range for i8"},
        {"i8:-129", "out of range for i8"},
        {"u64:1.5", "not a whole decimal number"},
        {"u64:0x10", "not a whole decimal number"},
        {"u64:", "not a whole decimal number"},
        {"u64:[1,2e3]", "item 2: a number with a point or an exponent"},
        {"u64:[1,[2]]", "differ in depth"},
        {"u64:[[],2]", "differ in depth"},
        {"u64:[null]", "null is not allowed"},
        {"bool:1", "neither true nor false"},
        {"address:carol", "neither an address nor a known name"},
        {"address:[0x1]", "in quotes"},
        {"hex:0x123", "odd"},
        {"string:say \"hi\"", "escapes"},
        {"float:1", "unknown type \"float\""},
        {"signer:0x1", "signers are not given"},
        {"vector<u8>:1,2", "u8:[1,2]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(from_text(cases[i][0]), cases[i][1]);
}

static void structs_follow_their_definitions(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"0x7::m::Pair<u16>", "{\"names\": [\"a\"], \"left\": \"3\"}", "0300010161"},
        {"0x7::m::Shape", "{\"Dot\": {}}", "00"},
        {"vector<0x7::m::Shape>",
         "[\"Dot\", {\"Line\": {\"size\": 1, \"ends\": {\"left\": 2, \"names\": []}}}]",
         "02000101000200"},
        {"0x7::m::Shape",
         "{\"__variant__\": \"Line\", \"size\": 1, \"ends\": {\"left\": 2, \"names\": []}}",
         "0101000200"},
        {"0x7::m::Pair<address>", "{\"left\": \"bob-2\", \"names\": [\"bob-2\"]}",
         "00000000000000000000000000000000000000000000000000000000000000bb0105626f622d32"},
        {"vector<0x7::m::Pair<0x1::option::Option<address>>>",
         "[{\"left\": [\"bob-2\"], \"names\": []}]",
         "010100000000000000000000000000000000000000000000000000000000000000bb00"},
        {"0x1::option::Option<0x7::m::Shape>", "[\"Dot\"]", "0100"},
        {"0x1::option::Option<u8>", "{\"Some\": {\"0\": 4}}", "0104"},
        {"0x1::option::Option<u8>", "{\"None\": {}}", "00"},
        {"0x1::option::Option<vector<u8>>", "{\"vec\": [\"0x0a\"]}", "01010a"},
        {"0x1::object::Object<0x9::x::Y>", "\"bob-2\"", ZEROS "bb"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(from_typed(cases[i][0], cases[i][1]), cases[i][2]);
}

static void bad_structs_name_the_field(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"0x7::m::Pair<u8>", "{\"left\": 1}", "argument 1: the field \"names\" is missing"},
        {"0x7::m::Pair<u8>", "{\"left\": 300, \"names\": []}", "field left: 300 is out of range"},
        {"0x7::m::Pair<u8>", "{\"left\": 1, \"names\": [], \"x\": 1}", "3 fields are given"},
        {"0x7::m::Pair", "{}", "takes 1 type arguments"},
        {"0x7::m::Shape", "\"Blob\"", "no variant \"Blob\""},
        {"0x7::m::Pair<address>", "{\"left\": \"bob-3\", \"names\": []}",
         "\"bob-3\" is neither an address nor a known name"},
        {"0x7::m::Other", "{}", "no struct Other"},
        {"0x7::n::S", "{}", "there is no module 0x7::n"},
        {"0x1::option::Option<u8>", "[1, 2]", "[] or [VALUE]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(from_typed(cases[i][0], cases[i][1]), cases[i][2]);
}

static void a_file_as_people_save_it_equals_a_clean_one(void **state) {
    (void)state;
    const char *clean =
        from_json("{\"function_id\":\"0x1::m::f\",\"type_args\":[],\"args\":["
                  "{\"type\":\"address\",\"value\":\"0xab\"},"
                  "{\"type\":\"hex\",\"value\":\"0xab\"},{\"type\":\"u8\",\"value\":5},"
                  "{\"type\":\"u128\",\"value\":\"18446744073709551616\"}]}");
    assert_string_equal(clean, ZEROS "ab 01ab 05 00000000000000000100000000000000");
    assert_string_equal(
        from_json("\xEF\xBB\xBF{\r\n\"function_id\":\"1::m::f\",\r\n\"args\":[\r\n"
                  "{\"type\":\"Address\",\"value\":\"AB\"},"
                  "{\"type\":\"hex\",\"value\":\"0XAB\"},{\"type\":\"u8\",\"value\":\" 5\"},"
                  "{\"type\":\"u128\",\"value\":18446744073709551616}]}\r\n"),
        clean);
}

static void a_file_can_set_the_terms(void **state) {
    (void)state;
    const char *path = test_write_text(
        test_path(test_folder(), "call.json"),
        "{\"function_id\": \"bob-2::m::f\", \"type_args\": [\"vector<bob-2::m::S>\"], \"label\": 1,"
        " \"sender\": \"0xa\", \"max_gas\": \"9\", \"gas_unit_price\": 0, \"nonce\": 3,"
        " \"fee_payer\": \"bob-2\", \"secondary_signers\": [\"0xc\"]}");
    mg_error error;
    mg_transaction *call = mg_transaction_from_files(path, NULL, &names, &error);
    assert_ok(call, error);
    char *name = mg_transaction_name(call, &error);
    assert_string_equal(name, "0x" ZEROS "bb::m::f<vector<0x" ZEROS "bb::m::S>>");
    assert_int_equal(call->sender.bytes[31], 0xa);
    assert_int_equal(call->max_gas, 9);
    assert_true(call->has_gas_unit_price && call->is_orderless && call->has_fee_payer);
    assert_false(call->has_sequence_number || call->is_multisig);
    assert_int_equal(call->secondary_signers[0].address.bytes[31], 0xc);
    mg_free(name);
    mg_transaction_free(call);
}

static void bad_files_name_the_cause(void **state) {
    (void)state;
    assert_contains(from_json("{\"function_id\": "), "not valid JSON at line 1");
    assert_contains(from_json("[]"), "expected an object");
    assert_contains(from_json("{}"), "\"function_id\" is missing");
    assert_contains(from_json("{\"function_id\": \"0x1::m\"}"), "ADDRESS::MODULE::FUNCTION");
    assert_contains(from_json("{\"function_id\": \"1::m::f\", \"arguments\": []}"),
                    "spelled \"args\"");
    assert_contains(from_json("{\"function_id\": \"1::m::f\", \"args\": [5]}"),
                    "argument 1 must be like");
    assert_contains(from_json("{\"function_id\": \"1::m::f\", \"type_args\": [\"x\"]}"),
                    "type argument 1");
    assert_contains(from_json("{\"function_id\": \"1::m::f\", \"max_gas\": -1}"),
                    "\"max_gas\" must be");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_forms_give_their_bytes),
        cmocka_unit_test(bad_text_names_the_argument_and_the_cause),
        cmocka_unit_test(structs_follow_their_definitions),
        cmocka_unit_test(bad_structs_name_the_field),
        cmocka_unit_test(a_file_as_people_save_it_equals_a_clean_one),
        cmocka_unit_test(a_file_can_set_the_terms),
        cmocka_unit_test(bad_files_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
