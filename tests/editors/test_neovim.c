/* A real editor shows the right hint on the right line, with the set-up that the manual gives. */
#include "tests/support/editor.h"

#include <stdlib.h>

#define HOT_LINE "score = score + *vector::borrow(rolls, earlier); // the hot line"

/* The source as Windows saves it, under a first line that is not ASCII. */
static void save_with_crlf(const char *path) {
    buffer text = {0};
    buffer_text(&text, "// 得点 😀");
    for (const char *at = strchr(test_read_text(path), '\n'); *at; at++)
        buffer_format(&text, *at == '\n' ? "\r%c" : "%c", *at);
    test_write(path, buffer_bytes(&text));
    buffer_free(&text);
}

static void hints_stay_on_their_lines_through_edits(void **state) {
    (void)state;
    test_need_tool("nvim");
    if (run_tool(NULL, "nvim", "--headless", "--clean", "-c",
                 "exe has('nvim-0.12') ? 'quit' : 'cquit'")
            .status != 0)
        test_skip("this needs Neovim 0.12 or later");
    const char *package = editor_package("leaderboard");
    editor_profile_game(package, "10");
    save_with_crlf(test_path(package, "sources/leaderboard.move"));
    test_run run = run_command(&(test_command){
        .arguments = WORDS("nvim", "--headless", "-n", "-i", "NONE", "-u",
                           test_source_path("editors/neovim.lua"), "-S",
                           test_source_path("tests/editors/neovim.lua")),
        .folder = package,
        .environment = WORDS(test_format("PATH=%s:%s", test_build_path("."), getenv("PATH"))),
    });
    assert_status(run, 0);
    assert_contains(run.out, "format dos\n");
    const char *hint = strstr(run.out, "opened 81:end ");
    require(hint);
    hint += strlen("opened 81:end ");
    hint = test_copy(hint, strcspn(hint, "\n"));
    assert_contains(hint, " gas ×55 | " HOT_LINE);
    assert_contains(run.out, test_format("edited 84:end %s\n", hint));
    assert_contains(run.out, "opened 43:end ");
    assert_lacks(run.out, "edited 44:");
    assert_contains(run.out, "edited 45:end ");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(hints_stay_on_their_lines_through_edits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
