/* What is read from Move source: the order of modules, and the functions of any text. */
#include "base/bcs.h"
#include "base/digest.h"
#include "tests/support/assembler.h"
#include "tests/support/made_packages.h"
#include "tests/support/packages.h"

#include <movegas/move_source.h>
#include <movegas/sources.h>

static const char *order_in(const char *folder) {
    mg_package *package = test_open_package(folder);
    const mg_package_info *info = mg_package_describe(package);
    const char *names = "";
    for (size_t i = 0; i < info->module_count; i++)
        names = test_format("%s%s", names, info->modules[i].name);
    mg_package_free(package);
    return names;
}

/* The modules a, b and c, of which only `a` has anything in its source. */
static const char *three_modules(const char *body, const char *assembly) {
    return make_package(
        test_folder(),
        &(made_package){
            "P", "own: cafe", NULL, NULL,
            MADE_MODULES({"a", "module 0xcafe::a", test_format("module own::a { %s }", body)},
                         MADE("b", "module 0xcafe::b"),
                         MADE("c", test_format("module 0xcafe::c %s", assembly)))});
}

/* The Aptos CLI lists the modules of such sources in these orders. */
static void modules_are_in_the_compilers_order(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "abc"},
        {"fun f() { own::b::inlined(); own::c::inlined() }", "cba"},
        {"use own::c; fun f() { c::inlined() }", "cab"},
        {"use own::c::{Self as other}; fun f() { other::g() }", "cab"},
        {"use own::c::S; struct T { s: S }", "cab"},
        {"fun f() { use 0xcafe::b::g as h; h() }", "bac"},
        {"spec fun s(): bool { own::c::t() }", "cab"},
        {"use own::c; fun f(c: u8) { /* c::g() */ b\"own::b::g\"; }", "abc"},
        {"#[test_only] fun f() { own::c::g() }", "abc"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(order_in(three_modules(cases[i][0], "")), cases[i][1]);
    assert_string_equal(order_in(three_modules("", "friend 0xcafe::a")), "cab");
}

static void saved_metadata_decides_the_order(void **state) {
    (void)state;
    mg_package *other =
        test_open_package(three_modules("fun f() { own::b::g(); own::c::g() }", ""));
    mg_bytes metadata;
    require(mg_package_metadata(other, MG_ARTIFACTS_NONE, &metadata, &(bool){0}, NULL));
    const char *folder = three_modules("", "");
    test_write(test_path(folder, "build/P/package-metadata.bcs"), metadata);
    assert_string_equal(order_in(folder), "cba");
    mg_package_free(other);
}

static bool note_function(void *user, const mg_function_extent *function, mg_error *error) {
    (void)error;
    const char **all = user;
    require(function->first_line <= function->last_line);
    *all = test_format("%s%s::%s %u-%u;", *all, function->module, function->name,
                       function->first_line, function->last_line);
    return true;
}

static const char *functions_in(mg_bytes text) {
    const char *all = "";
    require(mg_move_functions(text, note_function, (void *)&all, NULL));
    return all;
}

static void functions_are_listed_also_in_a_text_that_is_being_edited(void **state) {
    (void)state;
    mg_bytes text = text_bytes("module a::m { // fun no() {\r\n"
                               "  native fun n();\r\n"
                               "  public fun f() { /* } /* } */ */ b\"}\\\"\";\n"
                               "    if (x) { y }\n"
                               "  }\n"
                               "  spec module { fun helper(): u8 { 1 } }\n"
                               "  fun open() { while (\n"
                               "\n"
                               "  fun g() {} }\n"
                               "address 0x2 { module k { fun h() {} } }\n"
                               "script { fun main() {\n");
    assert_string_equal(functions_in(text),
                        "m::n 2-2;m::f 3-5;m::open 7-8;m::g 9-9;k::h 10-10;::main 11-11;");
    for (size_t size = 0; size < text.size; size++)
        functions_in((mg_bytes){text.data, size});
}

static void write_span(buffer *map, const char *text, const char *part) {
    digest_sha2_256(text_bytes(text), buffer_extend(map, DIGEST_SIZE));
    size_t start = (size_t)(strstr(text, part) - text);
    bcs_write_uint(map, start, 4);
    bcs_write_uint(map, start + strlen(part), 4);
}

/* Compiler v1 adds a function to a test build that its source does not have. */
static void a_test_build_of_compiler_v1_has_lines_and_columns(void **state) {
    (void)state;
    const char *text = "module 0x2::m {\n  fun go() {\n    /* \xC3\xA9 */ return\n  }\n}\n";
    buffer map = {0};
    write_span(&map, text, "module");
    buffer_byte(&map, true);
    bcs_write_address(&map, &(mg_address){0});
    bcs_write_string(&map, "m");
    buffer_add(&map, "\0\1\0\0", 4); /* no struct, and one function, whose index is 0 */
    write_span(&map, text, "go");
    buffer_add(&map, "\0\0\0\0\1\0\0", 7); /* four empty lists, and one entry, at offset 0 */
    write_span(&map, text, "return");
    buffer_add(&map, "\0\0", 2); /* not native, and no constants */
    mg_bytecode *code = mg_bytecode_open_module(
        assemble("module 0x2::m fun go() { ret } fun unit_test_poison() { ret }"), NULL);
    mg_package_unit unit = {
        .name = "m", .source = text_bytes(text), .source_map = buffer_bytes(&map)};
    mg_module_source *source = code ? mg_module_source_open(&unit, code, NULL) : NULL;
    require(source);
    assert_null(mg_module_source_misfit(source));
    const mg_function_source *function = mg_module_source_function(source, 0, NULL);
    require(function && function->has_lines);
    assert_int_equal(function->lines[0], 3);
    assert_int_equal(function->columns[0], 13);
    mg_module_source_close(source);
    mg_bytecode_close(code);
    buffer_free(&map);
}

static void the_built_packages_below_a_folder_are_found(void **state) {
    (void)state;
    const char *folder = test_folder();
    const made_package package = {"P", "own: a", NULL, NULL,
                                  MADE_MODULES(MADE("m", "module 0xa::m"))};
    static const char *const places[] = {".", "contracts/deep", "node_modules/x", ".git", "broken"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        make_package(test_path(folder, places[i]), &package);
    test_write_text(test_path(folder, "broken/P/Move.toml"), "[");
    mg_sources *sources = mg_sources_new(NULL);
    size_t count;
    require(sources && mg_sources_add_tree(sources, folder, &count, NULL));
    assert_int_equal(count, 2);
    mg_sources_free(sources);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modules_are_in_the_compilers_order),
        cmocka_unit_test(saved_metadata_decides_the_order),
        cmocka_unit_test(functions_are_listed_also_in_a_text_that_is_being_edited),
        cmocka_unit_test(a_test_build_of_compiler_v1_has_lines_and_columns),
        cmocka_unit_test(the_built_packages_below_a_folder_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
