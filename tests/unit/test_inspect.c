/* Reading a chain by type. The notation is that of a fullnode's replies. */
#include "base/hex.h"
#include "tests/support/assembler.h"
#include "tests/support/chain.h"
#include "tests/support/program.h"

#include <movegas/inspect.h>

#define SHAPES                                                                                     \
    "module 0xcafe::m use struct 0x1::string::String has copy, drop, store "                       \
    "use struct 0x1::option::Option<T> has copy, drop, store "                                     \
    "struct Pair<T> has copy, drop, store { right: T, left: address } "                            \
    "enum Shape has copy, drop, store { Dot, Line { size: i16, name: String } } "                  \
    "struct Hook has drop { f: |u64, &bool|(u8) has drop } "                                       \
    "public entry fun f<T>(s: &signer, a: T, b: vector<Pair<T>>) { ret } "
#define ZEROS "000000000000000000000000000000000000000000000000000000000000"

static mg_chain *chain;
static mg_inspector *inspector;
static mg_error error;

static int open_chain(void **unused) {
    (void)unused;
    chain = test_chain(NULL, NULL);
    test_install(chain, assemble(SHAPES));
    inspector = mg_chain_inspector(chain, &error);
    return !inspector;
}

static int close_chain(void **unused) {
    (void)unused;
    mg_inspector_close(inspector);
    mg_chain_close(chain);
    return 0;
}

/* The text, which it frees; or the error. */
static const char *kept(char *text) {
    const char *copy = test_format("%s", text ? text : error.message);
    mg_free(text);
    return copy;
}

static const mg_type *type_named(const char *name) {
    const mg_type *type = mg_inspect_type(inspector, name, &error);
    assert_ok(type, error);
    return type;
}

static const char *decoded(const char *type, const char *digits) {
    buffer bytes = {0};
    require(hex_read(digits, &bytes, NULL));
    const char *json =
        kept(mg_inspect_value(inspector, type_named(type), buffer_bytes(&bytes), &error));
    buffer_free(&bytes);
    return json;
}

static const char *encoded(const char *type, const char *json, mg_notation notation) {
    size_t size;
    uint8_t *bytes =
        mg_inspect_encode(inspector, type_named(type), json, notation, NULL, &size, &error);
    buffer digits = {0};
    hex_write(&digits, (mg_bytes){bytes, size});
    const char *text = test_format("%s", bytes ? buffer_string(&digits) : error.message);
    buffer_free(&digits);
    mg_free(bytes);
    return text;
}

static void values_go_to_json_and_back(void **unused) {
    (void)unused;
    static const char *const rows[][3] = {
        {"bool", "01", "true"},
        {"u32", "ffffffff", "4294967295"},
        {"i8", "80", "-128"},
        {"i64", "ffffffffffffffff", "\"-1\""},
        {"address", ZEROS "0b0b", "\"0xb0b\""},
        {"vector<u8>", "0200ff", "\"0x00ff\""},
        {"vector<i8>", "0200ff", "[0,-1]"},
        {"0x1::string::String", "02c3a9", "\"\xc3\xa9\""},
        {"0x1::option::Option<u16>", "010500", "{\"vec\":[5]}"},
        {"0x1::object::Object<0x1::object::ObjectCore>", ZEROS "000a", "{\"inner\":\"0xa\"}"},
        {"0xcafe::m::Pair<u8>", "07" ZEROS "0001", "{\"left\":\"0x1\",\"right\":7}"},
        {"vector<0xcafe::m::Shape>", "020001feff0161",
         "[{\"__variant__\":\"Dot\"},{\"__variant__\":\"Line\",\"name\":\"a\",\"size\":-2}]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_string_equal(decoded(rows[i][0], rows[i][1]), rows[i][2]);
        assert_string_equal(encoded(rows[i][0], rows[i][2], MG_NOTATION_NODE), rows[i][1]);
        assert_string_equal(encoded(rows[i][0], rows[i][2], MG_NOTATION_LOOSE), rows[i][1]);
        assert_contains(decoded(rows[i][0], test_format("%s00", rows[i][1])), "not a value of");
    }
    assert_string_equal(decoded("0x1::string::String", "01ff"), "\"Unparsable utf-8 0xff\"");
    /* 0xcafe::m::g, having captured its second parameter, a struct of one u8. */
    assert_string_equal(decoded("|u64|()", "070100" ZEROS "cafe016d0167000200000000000000"
                                           "0700010109"),
                        "{\"__captured__\":[{\"_0\":9}],\"__fun_name__\":\"0xcafe::m::g\","
                        "\"__mask__\":\"10\"}");
}

static void people_may_write_more_loosely_than_a_node(void **unused) {
    (void)unused;
    static const char *const rows[][3] = {
        {"u64", "1000", "e803000000000000"},
        {"u16", "1e3", "e803"},
        {"u16", "\"1e3\"", "e803"},
        {"u16", "\"1_000\"", "e803"},
        {"u16", "\"0x3E8\"", "e803"},
        {"i16", "\"-1.50e2\"", "6aff"},
        {"u128", "1e20", "000010632d5ec76b0500000000000000"},
        {"bool", "\"true\"", "01"},
        {"0x1::string::String", "5", "0135"},
        {"vector<u8>", "\"APT\"", "03415054"},
        {"0x1::option::Option<u8>", "null", "00"},
        {"0x1::option::Option<u8>", "5", "0105"},
        {"0x1::option::Option<u8>", "[5]", "0105"},
        {"0x1::option::Option<vector<u16>>", "[5]", "01010500"},
        {"0x1::option::Option<vector<u16>>", "[[5]]", "01010500"},
        {"0x1::option::Option<vector<u16>>", "[]", "00"},
        {"0x1::option::Option<0x1::string::String>", "\"None\"", "01044e6f6e65"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_string_equal(encoded(rows[i][0], rows[i][1], MG_NOTATION_LOOSE), rows[i][2]);
        assert_string_not_equal(encoded(rows[i][0], rows[i][1], MG_NOTATION_NODE), rows[i][2]);
    }
    assert_contains(encoded("u8", "1.5", MG_NOTATION_LOOSE), "not a whole");
    assert_contains(encoded("u8", "\"1e3\"", MG_NOTATION_LOOSE), "out of range");
    assert_contains(encoded("u64", "9007199254740993.0", MG_NOTATION_LOOSE), "in quotes");
    assert_contains(encoded("0x1::option::Option<u8>", "{\"vec\":[1,2]}", MG_NOTATION_NODE),
                    "at most one");
}

static void a_layout_is_a_tree(void **unused) {
    (void)unused;
    const mg_type *pair = type_named("0xcafe::m::Pair<u64>");
    assert_string_equal(pair->node_name, "0xcafe::m::Pair<u64>");
    assert_int_equal(pair->size, 40);
    assert_string_equal(pair->variants[0].fields[0].name, "right");
    assert_ptr_equal(pair->variants[0].fields[0].type, type_named("u64"));
    assert_true(type_named("0x1::object::ObjectGroup")->is_group);
    assert_true(type_named("0x1::object::ObjectCore")->group.size > 0);
    size_t size;
    const mg_bytes bytes = {(const uint8_t *)"\x01\xfe\xff\x01xmore", 9};
    assert_ok(mg_inspect_size(inspector, type_named("0xcafe::m::Shape"), bytes, &size, &error),
              error);
    assert_int_equal(size, 5);
    assert_null(mg_inspect_type(inspector, "vector<0xcafe::m::Missing>", &error));
    assert_int_equal(error.code, MG_ERROR_NOT_FOUND);
}

static void new_code_is_noticed(void **unused) {
    (void)unused;
    test_install(chain, assemble("module 0x7::e enum E has store { A }"));
    const mg_type *old = type_named("0x7::e::E");
    test_install(chain, assemble("module 0x7::e enum E has store { A, B }"));
    assert_int_equal(type_named("0x7::e::E")->variant_count, 2);
    assert_string_equal(old->variants[0].name, "A");
}

static void a_signature_types_the_arguments(void **unused) {
    (void)unused;
    mg_transaction *call = mg_transaction_call("0xcafe::m::f", MG_LIST("u16"), NULL, NULL, &error);
    const mg_signature *signature = mg_inspect_signature(inspector, call, &error);
    assert_ok(signature, error);
    assert_true(signature->is_entry && !signature->is_view && signature->signer_count == 1);
    assert_string_equal(signature->parameters[1]->node_name, "vector<0xcafe::m::Pair<u16>>");

    require(mg_transaction_add_json_argument(call, "\"0x10\"", MG_NOTATION_LOOSE, NULL, &error));
    assert_false(mg_inspect_bind(inspector, call, &error));
    assert_contains(error.message, "takes 2 arguments");
    require(mg_transaction_add_json_argument(call, "[{\"left\": 1, \"right\": 2}]",
                                             MG_NOTATION_LOOSE, NULL, &error));
    assert_ok(mg_inspect_bind(inspector, call, &error), error);
    assert_string_equal(kept(mg_inspect_payload(inspector, call, &error)),
                        "{\"arguments\":[16,[{\"left\":\"0x1\",\"right\":2}]],"
                        "\"function\":\"0xcafe::m::f\",\"type\":\"entry_function_payload\","
                        "\"type_arguments\":[\"u16\"]}");
    mg_transaction_free(call);
}

static void an_abi_is_as_a_node_gives_it(void **unused) {
    (void)unused;
    const char *abi = kept(mg_module_abi(assemble(SHAPES), &error));
    assert_contains(abi, "\"params\":[\"&signer\",\"T0\",\"vector<0xcafe::m::Pair<T0>>\"]");
    assert_contains(abi, "{\"name\":\"f\",\"type\":\"|u64,&bool|u8\"}");
    assert_contains(abi, "\"is_enum\":true,\"abilities\":[\"copy\",\"drop\",\"store\"],"
                         "\"generic_type_params\":[],\"fields\":[]");
    assert_contains(kept(mg_module_abi(assemble("script fun main(n: u64) { ret }"), &error)),
                    "\"name\":\"main\",\"visibility\":\"public\",\"is_entry\":true");
}

static void a_result_lists_its_events_and_changes(void **unused) {
    (void)unused;
    mg_transaction *transfer = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 5);
    mg_result *result = mg_chain_run(chain, transfer, NULL, &error);
    assert_ok(result, error);
    json_t *events = json_loads(kept(mg_inspect_events(inspector, result, &error)), 0, NULL);
    assert_string_equal(json_text_at(events, "0.type"), "0x1::fungible_asset::Withdraw");
    assert_string_equal(json_text_at(events, "0.data.amount"), "5");
    json_t *changes = json_loads(
        kept(mg_inspect_changes(inspector, result->writes, result->write_count, &error)), 0, NULL);
    /* The hash of APT's metadata object, and the order of its members, are a real node's. */
    assert_string_equal(json_text_at(changes, "0.state_key_hash"),
                        "0x1db5441d8fa4229c5844f73fd66da4ad8176cb8793d8b3a7f6ca858722030043");
    assert_string_equal(json_text_at(changes, "2.data.type"),
                        "0x1::fungible_asset::ConcurrentSupply");
    assert_string_equal(json_text_at(changes, "3.data.data.symbol"), "APT");
    json_decref(events);
    json_decref(changes);
    mg_result_free(result);
    mg_transaction_free(transfer);
}

static const char *layout_change(const char *module) {
    mg_bytes bytecode = assemble(module);
    char *change;
    assert_ok(mg_inspect_layout_change(mg_chain_state(chain), &bytecode, 1, &change, &error),
              error);
    return change ? kept(change) : "none";
}

static void a_changed_layout_is_named(void **unused) {
    (void)unused;
    test_install(chain, assemble("module 0x8::s struct S has key { n: u64 } "
                                 "enum E has store { A } struct Local has drop { n: u8 }"));
    assert_string_equal(layout_change("module 0x8::s struct S has key { n: u64 } "
                                      "enum E has store { A, B } struct Local has drop { n: u16 }"),
                        "none");
    assert_string_equal(layout_change("module 0x8::s struct S has key { n: u32 } "
                                      "enum E has store { B, A }"),
                        "the fields differ in 0x8::s::S, 0x8::s::E");
    assert_string_equal(layout_change("module 0x8::other struct S has key { n: u8 }"), "none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_go_to_json_and_back),
        cmocka_unit_test(people_may_write_more_loosely_than_a_node),
        cmocka_unit_test(a_layout_is_a_tree),
        cmocka_unit_test(new_code_is_noticed),
        cmocka_unit_test(a_signature_types_the_arguments),
        cmocka_unit_test(an_abi_is_as_a_node_gives_it),
        cmocka_unit_test(a_result_lists_its_events_and_changes),
        cmocka_unit_test(a_changed_layout_is_named),
    };
    return cmocka_run_group_tests(tests, open_chain, close_chain);
}
