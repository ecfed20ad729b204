/* What cannot be done gets a message that names the cause, and leaves no file behind. */
#include "tests/e2e/commands.h"

#include <movegas/chain.h>
#include <movegas/state.h>

/* Runs in a new folder, which must stay empty. */
#define expect_clean_error(cause, ...)                                                             \
    do {                                                                                           \
        const char *in_folder = test_folder();                                                     \
        test_run failed = run_movegas(in_folder, __VA_ARGS__);                                     \
        assert_error(failed, 1, cause);                                                            \
        assert_int_equal(test_count_entries(in_folder), 0);                                        \
    } while (0)

static const char *cut_copy(mg_bytes whole, size_t size, const char *name) {
    return test_write(test_path(test_folder(), name), (mg_bytes){whole.data, size});
}

static const char *saved_log(void) {
    const char *folder = test_folder();
    return report_file(folder, run_movegas(folder, TRANSFER, "--profile-gas"), "gaslog");
}

static const char *saved_genesis(void) {
    const char *path = test_path(test_folder(), "genesis.blob");
    mg_error error;
    mg_state *state =
        mg_state_open_session(test_path(folder_with_session(), "chain"), NULL, &error);
    assert_ok(state && mg_state_save_genesis(state, path, &error), error);
    mg_state_close(state);
    return path;
}

static void damaged_and_foreign_genesis_files(void **state) {
    (void)state;
    const char *path = saved_genesis();
    assert_status(run_movegas(NULL, TRANSFER, "--genesis", path), 0);
    mg_bytes whole = test_read(path);
    const size_t sizes[] = {5, whole.size / 2, whole.size - 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *cut = cut_copy(whole, sizes[i], "cut.blob");
        expect_clean_error("cut.blob", TRANSFER, "--genesis", cut, "--profile-gas");
        expect_clean_error("at byte", "session", "init", "chain", "--genesis", cut);
    }
    expect_clean_error("not a genesis", TRANSFER, "--genesis", saved_log(), "--profile-gas");
    expect_clean_error("No such file", TRANSFER, "--genesis", "absent.blob", "--profile-gas");
    expect_clean_error("session", TRANSFER, "--session", "absent", "--profile-gas");
}

static void damaged_and_foreign_logs(void **state) {
    (void)state;
    const char *path = saved_log();
    mg_bytes whole = test_read(path);
    const size_t sizes[] = {0, 20, whole.size / 2, whole.size - 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *cut = cut_copy(whole, sizes[i], "cut.gaslog");
        expect_clean_error("cut.gaslog", "report", cut, "--output", "out/graph.svg");
        expect_clean_error("cut.gaslog", "merge", path, cut, "--output", "sum.gaslog");
        expect_clean_error("cut.gaslog", "diff", path, cut);
    }
    expect_clean_error("not a movegas gas log", "trace", test_source_path("LICENSE"));
    expect_clean_error("No such file", "top", "absent.gaslog");
    expect_clean_error("nowhere", "list", path, "nowhere", "--output", "list.txt");
}

static void a_report_or_its_folder_is_taken_for_the_log(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, TRANSFER, "--profile-gas");
    expect_clean_error("writes beside it", "top", report_file(folder, run, "html"));
    expect_clean_error("writes beside it", "report", report_file(folder, run, "exec_io_svg"));
    expect_clean_error("Name a .gaslog file in it", "top", test_path(folder, "gas-profiling"));
}

static void a_picture_of_a_kind_that_is_not_drawn(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, "report", saved_log(), "--output", "out/graph.JPG");
    assert_error(run, 2, "pictures end in .png");
    assert_int_equal(test_count_entries(folder), 0);
}

static void unknown_functions(void **state) {
    (void)state;
    expect_clean_error("transferred", "run", "--function-id", "0x1::aptos_account::transferred",
                       "--profile-gas");
    expect_clean_error("no_module", "run", "--function-id", "0x1::no_module::f", "--profile-gas");
    expect_clean_error("publish it first", "run", "--function-id", "0xa11ce::greeting::clear");
    expect_clean_error("publish it first", "view", "--function-id", "0xa11ce::greeting::get");
    expect_clean_error("it is a view function", "run", "--function-id", "0x1::chain_id::get",
                       "--profile-gas");
    expect_clean_error("view", "view", TRANSFER_FUNCTION, "--profile-gas");
    expect_clean_error("nobody", "run", "--function-id", "nobody::m::f", "--profile-gas");
    expect_clean_error("A name comes from", "run", "--function-id", "exampel::greeting::clear",
                       "--package-dir", hello_package());
    test_run bare_hex =
        run_movegas(NULL, "run", "--function-id", "a11ce::m::f", "--args", "u8:256");
    assert_error(bare_hex, 1, "256");
    assert_lacks(bare_hex.err, "named address");
}

static void wrong_arguments(void **state) {
    (void)state;
    expect_clean_error("2 arguments", "run", TRANSFER_FUNCTION, "--profile-gas", "--args",
                       "address:0xb0b");
    expect_clean_error("2 arguments", TRANSFER, "u64:1", "--profile-gas");
    expect_clean_error("u64", "run", TRANSFER_FUNCTION, "--profile-gas", "--args", "address:0xb0b",
                       "bool:true");
    expect_clean_error("type argument", TRANSFER, "--type-args", "u8", "--profile-gas");
    expect_clean_error("u8", "run", TRANSFER_FUNCTION, "--profile-gas", "--args", "u8:256");
    expect_clean_error("--label", TRANSFER, "--profile-gas", "--label", "shop=0xnothex");
}

static void a_sender_who_cannot_pay(void **state) {
    (void)state;
    expect_clean_error("Try --fund", TRANSFER, "--sender-account", "0xd0e");
    expect_clean_error("cannot pay", TRANSFER, "--sender-account", "0xd0e", "--profile-gas");
    expect_clean_error("cannot pay", TRANSFER, "--sender-account", "0xd0e", "--max-gas", "9000",
                       "--fund", "10", "--profile-gas");
}

static void what_was_never_compiled(void **state) {
    (void)state;
    const char *package = test_folder();
    test_write_text(test_path(package, "Move.toml"), "[package]\nname = \"New\"\n");
    expect_clean_error("aptos move compile", "publish", "--no-compile", "--package-dir", package);
    const char *script = test_write_text(test_path(test_folder(), "s.move"), "script {}");
    expect_clean_error("aptos move compile-script", "run-script", "--no-compile", "--script-path",
                       script);
    expect_clean_error("s.move is source: give it to --script-path", "run-script",
                       "--compiled-script-path", script);
    expect_clean_error("greeting.mv is a module, not a script", "run-script",
                       "--compiled-script-path",
                       test_path(hello_package(), "build/Hello/bytecode_modules/greeting.mv"));
    expect_clean_error("Move.toml is not a compiled Move script", "run-script",
                       "--compiled-script-path", test_path(package, "Move.toml"));
}

static void output_that_cannot_be_written(void **state) {
    (void)state;
    const char *folder = folder_with_session();
    test_write_text(test_path(folder, "taken"), "mine");
    test_run blocked = run_movegas(folder, TRANSFER, "--profile-gas", "--output-dir", "taken");
    assert_error(blocked, 1, "taken");
    assert_string_equal(test_read_text(test_path(folder, "taken")), "mine");

    test_run full = run_tool(folder, "sh", "-c", "ulimit -f 8 && exec \"$@\"", "sh", test_program(),
                             TRANSFER, "--profile-gas");
    assert_error(full, 1, "too large");
    assert_int_equal(test_count_entries(test_path(folder, "gas-profiling")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_and_foreign_genesis_files),
        cmocka_unit_test(damaged_and_foreign_logs),
        cmocka_unit_test(a_report_or_its_folder_is_taken_for_the_log),
        cmocka_unit_test(a_picture_of_a_kind_that_is_not_drawn),
        cmocka_unit_test(unknown_functions),
        cmocka_unit_test(wrong_arguments),
        cmocka_unit_test(a_sender_who_cannot_pay),
        cmocka_unit_test(what_was_never_compiled),
        cmocka_unit_test(output_that_cannot_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
