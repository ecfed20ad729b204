/* Programs that were written and built for release 0.1 still compile and run. */
#include "tests/support/program.h"

#define RELEASE "a0c1cc9"
#define RECORD test_source_path("tests/abi/0.1.abi")

static const char *run_script(const char *command, const char *argument) {
    test_need_tool("python3");
    test_run run =
        run_tool(NULL, "python3", test_source_path("tests/abi/abi.py"), command, argument);
    assert_status(run, 0);
    return run.out;
}

/* Compares the record with the headers below `include`. */
static test_run compare_with_record(const char *include) {
    test_need_tool("abidiff");
    const char *now =
        test_write_text(test_path(test_folder(), "now.abi"), run_script("record", include));
    return run_tool(NULL, "abidiff", "--no-added-syms", "--suppressions",
                    test_source_path("tests/abi/growing.suppr"), RECORD, now);
}

static void every_released_type_and_signature_is_unchanged(void **state) {
    (void)state;
    assert_status(compare_with_record(test_source_path("include")), 0);
}

static void a_field_added_to_a_callers_struct_is_noticed(void **state) {
    (void)state;
    const char *folder = test_folder();
    assert_status(run_tool(folder, "cp", "-r", test_source_path("include"), "."), 0);
    const char *path = test_path(folder, "include/movegas/chain.h");
    const char *text = test_read_text(path);
    const char *end = strstr(text, "} mg_run_options;");
    require(end);
    test_write_text(path, test_format("%.*s uint64_t more; %s", (int)(end - text), text, end));
    test_run run = compare_with_record(test_path(folder, "include"));
    assert_int_not_equal(run.status, 0);
    assert_contains(run.out, "mg_run_options");
}

static void every_released_name_is_still_declared(void **state) {
    (void)state;
    const char *source = run_script("assertions", RECORD);
    assert_contains(source, "offsetof(mg_result, gas_used)");
    assert_status(run_tool(NULL, "cc", "-fsyntax-only", "-I", test_source_path("include"),
                           test_write_text(test_path(test_folder(), "assertions.c"), source)),
                  0);
}

/* Builds client.c against the headers below `include`, runs it on today's shared library, and
 * returns what it printed. */
static const char *run_client(const char *folder, const char *include) {
    const char *compile = CLIENT_COMPILER " -Wall -Wextra -Werror -I\"$0\" \"$1\" \"$2\" -o client";
    assert_status(run_tool(folder, "sh", "-c", compile, include,
                           test_source_path("tests/abi/client.c"),
                           test_build_path("libmovegas.so.0")),
                  0);
    test_run run = run_command(&(test_command){
        .arguments = WORDS("./client", test_source_path("examples/move")),
        .folder = folder,
        .environment = WORDS(test_format("LD_LIBRARY_PATH=%s", test_build_path(".")),
                             test_format("MOVEGAS_FRAMEWORK=%s", test_build_path("framework"))),
    });
    assert_status(run, 0);
    return run.out;
}

static const char *output_today;

static void a_program_that_calls_every_released_function_builds_and_runs(void **state) {
    (void)state;
    const char *folder = test_folder();
    output_today = run_client(folder, test_source_path("include"));
    const char *called = run_tool(folder, "nm", "-u", "client").out;
    static const char symbol[] = "<elf-symbol name='abi_mg_";
    size_t count = 0;
    for (const char *at = test_read_text(RECORD); (at = strstr(at, symbol)); count++) {
        at += strlen(symbol);
        assert_contains(called, test_format("mg_%.*s\n", (int)strcspn(at, "'"), at));
    }
    assert_int_equal(count, 226);
}

static void its_binary_from_the_released_headers_does_the_same(void **state) {
    (void)state;
    test_need_tool("git");
    const char *folder = test_folder();
    if (run_tool(test_source_path("."), "git", "archive", "-o", test_path(folder, "headers.tar"),
                 RELEASE, "include")
            .status != 0)
        test_skip("this needs a git checkout that has the commit " RELEASE);
    assert_status(run_tool(folder, "tar", "-xf", "headers.tar"), 0);
    require(output_today);
    assert_string_equal(run_client(folder, "include"), output_today);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_released_type_and_signature_is_unchanged),
        cmocka_unit_test(a_field_added_to_a_callers_struct_is_noticed),
        cmocka_unit_test(every_released_name_is_still_declared),
        cmocka_unit_test(a_program_that_calls_every_released_function_builds_and_runs),
        cmocka_unit_test(its_binary_from_the_released_headers_does_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
