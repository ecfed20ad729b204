/* scripts/check-layers refuses an include that goes against the layers' directions. */
#include "tests/support/program.h"

static test_run check(const char *file, const char *header) {
    const char *root = test_folder();
    assert_status(run_tool(root, "mkdir", "base", "vm", "package", "profiler", "run", "render",
                           "serve", "cli"),
                  0);
    test_write_text(test_path(root, file), test_format("#include %s\n", header));
    return run_tool(NULL, test_source_path("scripts/check-layers"), root);
}

static void only_includes_that_go_down_pass(void **state) {
    (void)state;
    assert_status(check("vm/aptos/a.c", "\"vm/state/key.h\""), 0);
    assert_status(check("run/test/a.c", "<movegas/profiler.h>"), 0);
    static const char *const wrong[][2] = {{"base/a.c", "<movegas/chain.h>"},
                                           {"vm/state/a.c", "\"vm/aptos/status.h\""},
                                           {"vm/aptos/a.c", "<movegas/profiler.h>"},
                                           {"run/a.c", "\"vm/move/vm.h\""},
                                           {"render/a.c", "\"render/../vm/move/vm.h\""},
                                           {"cli/a.c", "<movegas/unlisted.h>"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        test_run run = check(wrong[i][0], wrong[i][1]);
        assert_status(run, 1);
        assert_contains(run.out, test_format("%s:1: ", wrong[i][0]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_includes_that_go_down_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
