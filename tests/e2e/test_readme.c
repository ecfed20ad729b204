/* The commands of the README and the tutorial work, and the manual's links lead somewhere. */
#include "tests/e2e/commands.h"

#include <glob.h>
#include <sys/stat.h>

/* A text block right after a command quotes its output: each line must be there, in order. */
static void check_quotation(const char *after_command, const char *output) {
    static const char start[] = "```\n\n```text\n";
    if (strncmp(after_command, start, strlen(start)) != 0)
        return;
    for (const char *at = after_command + strlen(start); *at && *at != '`';) {
        const char *line = test_copy(at, strcspn(at, "\n"));
        at += strlen(line) + (at[strlen(line)] != '\0');
        assert_contains(output, line);
        output = strstr(output, line);
    }
}

/* Runs each shell block of the page that starts with the built program, in `folder`, which is also
 * the whole PATH. Returns how many there were. */
static size_t run_blocks(const char *page, const char *folder) {
    static const char start[] = "```sh\nbuild/movegas ";
    assert_status(run_tool(folder, "ln", "-s", test_build_path("."), "build"), 0);
    assert_status(run_tool(folder, "ln", "-s", test_source_path("examples"), "examples"), 0);
    size_t count = 0;
    for (const char *at = test_read_text(page); (at = strstr(at, start)); count++) {
        at += strlen("```sh\n");
        const char *end = strstr(at, "```");
        require(end);
        test_run run = run_command(&(test_command){
            .arguments = WORDS("/bin/sh", "-ec", test_copy(at, (size_t)(end - at))),
            .folder = folder,
            .environment = WORDS(test_format("PATH=%s", folder)),
        });
        assert_status(run, 0);
        assert_lacks(run.out, "\"success\": false");
        check_quotation(end, test_format("%s%s", run.err, run.out));
    }
    return count;
}

/* An installed Aptos CLI would fetch the framework and overwrite the examples' builds. */
static const char *folder_with_failing_compiler(void) {
    const char *folder = test_folder();
    require(chmod(test_write_text(test_path(folder, "aptos"), "#!/bin/sh\nexit 1\n"), 0700) == 0);
    return folder;
}

static void the_readmes_commands_work(void **state) {
    (void)state;
    assert_true(run_blocks(test_source_path("README.md"), folder_with_failing_compiler()) >= 2);
}

static void the_tutorials_commands_print_what_it_quotes(void **state) {
    (void)state;
    assert_true(run_blocks(test_source_path("docs/tutorial.md"), folder_with_failing_compiler()) >=
                7);
}

static void check_links(const char *page) {
    const char *folder = test_copy(page, (size_t)(strrchr(page, '/') - page));
    for (const char *at = test_read_text(page); (at = strstr(at, "](")); at++) {
        const char *target = test_copy(at + 2, strcspn(at + 2, ")#"));
        if (!strpbrk(target, ": ,") && !test_exists(test_path(folder, target)))
            FAIL("%s links to %s, which is not there", page, target);
    }
}

static void links_lead_to_files(void **state) {
    (void)state;
    glob_t pages;
    require(glob(test_source_path("docs/*.md"), 0, NULL, &pages) == 0);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        check_links(pages.gl_pathv[i]);
    globfree(&pages);
    check_links(test_source_path("README.md"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_readmes_commands_work),
        cmocka_unit_test(the_tutorials_commands_print_what_it_quotes),
        cmocka_unit_test(links_lead_to_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
