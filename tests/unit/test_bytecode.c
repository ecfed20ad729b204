/* The module reader and the public view of bytecode. */
#include "tests/support/assembler.h"
#include "vm/move/format/module.h"

#include <movegas/bytecode.h>

static const char DEMO[] =
    "module 0x2::demo  friend 0x2::other  metadata \"key\" x\"0102\"\n"
    "use fun 0x1::vector::empty<T>(): vector<T>  use struct 0x1::string::String has drop\n"
    "const LOW: i64 = -7  const NAMES: vector<vector<u8>> = [\"a\", x\"ff00\"]\n"
    "public entry fun run<T: copy + drop>(n: u64, f: |&mut u8|(bool) has drop): (u8, String) {\n"
    "  let box: Box<T>  // a comment\n"
    "  top: copy_loc box; br_true end; ld_i8 -128; ld_u64 18446744073709551615; ld_i256 -1\n"
    "  ld_u128 0x10000000000000000; ld_const LOW; call empty<Box<T>>; pack_closure hash 0b1\n"
    "  pack Box<u8>; imm_borrow_field Box<T>.item; test_variant Shape.Line; vec_pack <u16> 3\n"
    "  mut_borrow_variant_field Shape.Line|Square.size; call_closure <||()>; end: abort_msg\n"
    "}\n"
    "friend native fun hash(&signer): u64 reads Box\n"
    "struct Box<T> has key, drop { tag: bool, item: T }\n"
    "enum Shape { Dot, Line { size: u64 }, Square { size: u64 } }";

static void assert_text(char *text, const char *expected) {
    require(text);
    assert_string_equal(text, expected);
    mg_free(text);
}

static mg_bytecode *open_demo(void) {
    mg_error error;
    mg_bytecode *code = mg_bytecode_open_module(assemble(DEMO), &error);
    assert_ok(code, error);
    return code;
}

static void describes_declarations(void **state) {
    (void)state;
    mg_bytecode *code = open_demo();
    assert_string_equal(mg_bytecode_name(code), "demo");
    assert_int_equal(mg_bytecode_address(code)->bytes[31], 2);
    assert_int_equal(mg_bytecode_version(code), 10);
    assert_text(mg_bytecode_function_text(code, 0, NULL),
                "public entry fun run<T0: copy + drop>(u64, |&mut u8|(bool) has drop): "
                "(u8, 0x1::string::String)");
    assert_text(mg_bytecode_function_text(code, 1, NULL), "friend native fun hash(&signer): u64");
    assert_int_equal(mg_bytecode_function_at(code, 0)->local_count, 3);
    assert_null(mg_bytecode_function_at(code, 2));
    size_t index = 0;
    assert_true(mg_bytecode_find_function(code, "hash", &index) && index == 1);
    assert_false(mg_bytecode_find_function(code, "empty", &index));
    assert_text(mg_bytecode_constant_type(code, 1, NULL), "vector<vector<u8>>");
    assert_memory_equal(mg_bytecode_constant_value(code, 1).data, "\2\1a\2\xff", 6);
    mg_bytes key;
    mg_bytes value;
    assert_true(mg_bytecode_metadata_at(code, 0, &key, &value));
    assert_true(bytes_equal(key, text_bytes("key")) && bytes_equal(value, text_bytes("\1\2")));
    mg_address address;
    const char *name = "";
    assert_true(mg_bytecode_dependency_at(code, 1, &address, &name));
    assert_string_equal(name, "vector");
    assert_false(mg_bytecode_dependency_at(code, 2, &address, &name));
    mg_bytecode_close(code);
}

static void disassembles_each_form_of_operand(void **state) {
    (void)state;
    static const char *const LINES[] = {
        "copy_loc 2",
        "br_true 15",
        "ld_i8 -128",
        "ld_u64 18446744073709551615",
        "ld_i256 -1",
        "ld_u128 18446744073709551616",
        "ld_const 0: i64 = -7",
        "call_generic 0x1::vector::empty<0x2::demo::Box<T0>>",
        "pack_closure 0x2::demo::hash 0x1",
        "pack_generic Box<u8>",
        "imm_borrow_field_generic Box<T0>.item",
        "test_variant Shape.Line",
        "vec_pack <u16> 3",
        "mut_borrow_variant_field Shape.Line|Square.size",
        "call_closure <||()>",
        "abort_msg",
    };
    mg_bytecode *code = open_demo();
    assert_int_equal(mg_bytecode_function_at(code, 0)->instruction_count, COUNT_OF(LINES));
    for (size_t i = 0; i < COUNT_OF(LINES); i++)
        assert_text(mg_bytecode_instruction_text(code, 0, i, NULL), LINES[i]);
    size_t target = 0;
    assert_true(mg_bytecode_jump_target(code, 0, 1, &target) && target == 15);
    assert_int_equal(mg_bytecode_opcode(code, 0, 15), MG_OP_ABORT_MSG);
    mg_error error;
    assert_null(mg_bytecode_instruction_text(code, 0, COUNT_OF(LINES), &error));
    assert_int_equal(error.code, MG_ERROR_NOT_FOUND);
    mg_bytecode_close(code);
}

static void reads_scripts_of_every_version(void **state) {
    (void)state;
    for (unsigned version = MV_OLDEST_VERSION; version <= MV_NEWEST_VERSION; version++) {
        mg_bytes bytes = assemble(test_format(
            "script version %u use fun 0x1::m::f(u8) fun main<T>(a: u8) { let b: T ret }",
            version));
        mg_error error;
        mg_bytecode *code = mg_bytecode_open_script(bytes, &error);
        assert_ok(code, error);
        assert_true(mg_bytecode_is_script(code));
        assert_int_equal(mg_bytecode_version(code), version);
        assert_text(mg_bytecode_function_text(code, 0, NULL), "fun main<T0>(u8)");
        mg_bytecode_close(code);
    }
}

static void assert_refused(mg_bytes bytes, const char *part) {
    mg_error error;
    assert_null(mg_bytecode_open_module(bytes, &error));
    assert_contains(error.message, part);
}

static void refuses_bad_files(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"version 4", "version 4 is not supported"},
        {"version 11", "UNKNOWN_VERSION"},
        {"version 5 fun f(u16) { ret }", "MALFORMED"},
        {"version 6 enum E { A }", "MALFORMED"},
        {"version 7 fun f(||()) { ret }", "MALFORMED"},
        {"version 8 fun f() { negate }", "MALFORMED"},
        {"version 8 fun a$b() { ret }", "MALFORMED"},
        {"version 9 fun f() { abort_msg }", "MALFORMED"},
        {"fun 1f() { ret }", "not a Move identifier"},
        {"fun f() { raw x\"69\" }", "UNKNOWN_OPCODE"},
        {"fun f() { branch 1 }", "INDEX_OUT_OF_BOUNDS"},
        {"fun f(u8) { copy_loc 1 }", "INDEX_OUT_OF_BOUNDS"},
        {"fun f() { ld_const 0 }", "INDEX_OUT_OF_BOUNDS"},
        {"fun f<T>(T) { raw x\"4100\" } fun g() { raw x\"4100\" }", "not declared"},
        {"enum E { }", "ZERO_VARIANTS_ERROR"},
        {"enum E { A { x: u8 }, B } fun f() { imm_borrow_variant_field E.B|A.x }", "INDEX_OUT"},
        {"struct S<T> { x: T } fun f(S) { ret }", "NUMBER_OF_TYPE_ARGUMENTS_MISMATCH"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(assemble(test_format("module 0x1::m %s", CASES[i][0])), CASES[i][1]);
    assert_refused(text_bytes("module 0x1::m {}"), "BAD_MAGIC");
    assert_refused((mg_bytes){(const uint8_t *)"", MV_MAX_FILE_SIZE + 1}, "past the limit");
    const char *type = "u8";
    for (size_t i = 0; i < MV_MAX_TOKEN_DEPTH; i++)
        type = test_format("&%s", type);
    assert_refused(assemble(test_format("module 0x1::m native fun f(%s)", type)), "too deeply");
}

static void refuses_every_truncation(void **state) {
    (void)state;
    mg_bytes bytes = assemble(DEMO);
    while (bytes.size-- > 0)
        assert_refused(bytes, "at byte");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_declarations),
        cmocka_unit_test(disassembles_each_form_of_operand),
        cmocka_unit_test(reads_scripts_of_every_version),
        cmocka_unit_test(refuses_bad_files),
        cmocka_unit_test(refuses_every_truncation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
