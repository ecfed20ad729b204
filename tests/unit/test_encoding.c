/* Users' bytes become the same text however they are marked, and however a stream is cut. */
#include "base/encoding.h"
#include "tests/support/support.h"

#define BYTES(literal) ((mg_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})
#define TEXT "a\xC3\xA9\xF0\x9F\x98\x80"

static void check_in_pieces(mg_bytes file, size_t piece_size) {
    text_decoder decoder = {0};
    buffer text = {0};
    mg_error error;
    mg_bytes pending = {file.data, 0};
    for (size_t given = 0; given < file.size;) {
        size_t more = file.size - given < piece_size ? file.size - given : piece_size;
        pending = (mg_bytes){file.data + given - pending.size, pending.size + more};
        given += more;
        assert_ok(text_decode_piece(&decoder, &pending, given == file.size, &text, &error), error);
    }
    assert_string_equal(buffer_string(&text), TEXT);
    text_decoder_close(&decoder);
    buffer_free(&text);
}

static void every_marked_form_reads_the_same(void **state) {
    (void)state;
    const mg_bytes files[] = {BYTES(TEXT), BYTES("\xEF\xBB\xBF" TEXT),
                              BYTES("\xFF\xFE\x61\0\xE9\0\x3D\xD8\0\xDE"),
                              BYTES("\xFE\xFF\0\x61\0\xE9\xD8\x3D\xDE\0")};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        for (size_t piece_size = 1; piece_size <= files[i].size; piece_size++)
            check_in_pieces(files[i], piece_size);
}

static void broken_utf16_is_refused_by_name(void **state) {
    (void)state;
    const char *path = test_write(test_path(test_folder(), "cut.txt"), BYTES("\xFF\xFE\x61\0\x3D"));
    buffer text = {0};
    mg_error error;
    assert_false(text_read_file(path, 100, &text, &error));
    assert_contains(error.message, "cut.txt: not valid UTF-16");
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_marked_form_reads_the_same),
        cmocka_unit_test(broken_utf16_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
