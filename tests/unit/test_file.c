#include "base/file.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <unistd.h>

static void reads_up_to_the_limit(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    const char *path = test_write_text(test_path(folder, "five"), "12345");
    buffer content = {0};
    mg_error error;
    assert_ok(file_read(path, 5, &content, &error), error);
    assert_string_equal(buffer_string(&content), "12345");
    assert_false(file_read(path, 4, &content, &error));
    assert_int_equal(error.code, MG_ERROR_LIMIT);
    assert_false(file_read(test_path(folder, "missing"), 5, &content, &error));
    assert_int_equal(error.code, MG_ERROR_NOT_FOUND);
    assert_contains(error.message, "missing");
    assert_false(file_read(folder, 1 << 20, &content, &error));
    assert_contains(error.message, "directory");
    buffer_free(&content);
}

static void a_file_appears_whole_or_not_at_all(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    const char *path = test_write_text(test_path(folder, "out"), "old");
    mg_error error;
    file_writer writer;
    assert_ok(file_begin(&writer, path, &error), error);
    file_add(&writer, "lost", 4);
    file_abandon(&writer);
    assert_ok(file_begin(&writer, path, &error), error);
    file_add(&writer, "new", 3);
    assert_string_equal(test_read_text(path), "old");
    assert_ok(file_commit(&writer, &error), error);
    assert_string_equal(test_read_text(path), "new");
    assert_int_equal(test_count_entries(folder), 1);
    assert_false(file_write(test_path(folder, "no/such"), text_bytes("x"), &error));
    assert_contains(error.message, "no/such");
}

static void a_link_stays_a_link(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    const char *target = test_write_text(test_path(folder, "target"), "old");
    const char *link = test_path(folder, "link");
    assert_int_equal(symlink(target, link), 0);
    mg_error error;
    assert_ok(file_write(link, text_bytes("new"), &error), error);
    assert_string_equal(test_read_text(target), "new");
}

static void makes_nested_folders(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    mg_error error;
    assert_ok(folder_make(test_path(folder, "a//b/c/"), &error), error);
    assert_true(folder_exists(test_path(folder, "a/b/c")));
    test_write_text(test_path(folder, "file"), "");
    assert_false(folder_make(test_path(folder, "file/below"), &error));
    assert_contains(error.message, "Not a directory");
}

static void check_cache_folder(const char *expected) {
    char *folder = path_of_cache(NULL);
    assert_string_equal(folder, expected);
    free(folder);
}

static void finds_the_cache_folder(void **unused) {
    (void)unused;
    setenv("XDG_CACHE_HOME", "/xdg", 1);
    setenv("MOVEGAS_CACHE_DIR", "/own", 1);
    check_cache_folder("/own");
    unsetenv("MOVEGAS_CACHE_DIR");
    check_cache_folder("/xdg/movegas");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_up_to_the_limit),
        cmocka_unit_test(a_file_appears_whole_or_not_at_all),
        cmocka_unit_test(a_link_stays_a_link),
        cmocka_unit_test(makes_nested_folders),
        cmocka_unit_test(finds_the_cache_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
