#include "base/json.h"
#include "tests/support/support.h"

static uint64_t number_in(mg_bytes text, const char *key) {
    mg_error error;
    json_t *object = json_parse(text, &error);
    assert_ok(object, error);
    uint64_t number = 0;
    assert_true(json_read_u64(json_object_get(object, key), &number));
    json_decref(object);
    return number;
}

static void marks_and_encodings_are_read(void **state) {
    (void)state;
    static const uint8_t little[] = "\xff\xfe{\0\"\0a\0\"\0:\0\x37\0}\0";
    static const uint8_t big[] = "\xfe\xff\0{\0\"\0a\0\"\0:\0\x37\0}";
    assert_int_equal(number_in(text_bytes("\xef\xbb\xbf{\r\n\"a\": \"7\"}\r\n"), "a"), 7);
    assert_int_equal(number_in((mg_bytes){little, sizeof little - 1}, "a"), 7);
    assert_int_equal(number_in((mg_bytes){big, sizeof big - 1}, "a"), 7);
}

static void long_integers_keep_every_digit(void **state) {
    (void)state;
    mg_bytes text = text_bytes("{\"\\\"12345678901234567890\":1,\"a\":18446744073709551615}");
    assert_int_equal(number_in(text, "a"), UINT64_MAX);
    assert_int_equal(number_in(text, "\"12345678901234567890"), 1);
    uint64_t number;
    assert_false(decimal_read_u64(text_bytes("18446744073709551616"), &number));
    assert_false(decimal_read_u64(text_bytes(""), &number));
}

static void faults_name_file_line_and_column(void **state) {
    (void)state;
    const char *path = test_write_text(test_path(test_folder(), "a.json"), "{\n  \"a\": 1,\n}");
    mg_error error;
    assert_null(json_read_file(path, 100, &error));
    assert_int_equal(error.code, MG_ERROR_FORMAT);
    assert_contains(error.message, "a.json: not valid JSON at line 3, column 1");
    assert_null(json_parse((mg_bytes){0}, &error));
    assert_int_equal(error.code, MG_ERROR_FORMAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_and_encodings_are_read),
        cmocka_unit_test(long_integers_keep_every_digit),
        cmocka_unit_test(faults_name_file_line_and_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
