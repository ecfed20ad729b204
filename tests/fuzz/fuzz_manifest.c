/* The bytes are read as a Move.toml, and as Move source. */
#include "tests/fuzz/target.h"

#include "tests/support/packages.h"

#include <movegas/move_source.h>

static bool check_extent(void *user, const mg_function_extent *function, mg_error *error) {
    (void)user, (void)error;
    require(function->first_line >= 1 && function->first_line <= function->last_line);
    return true;
}

void fuzz_manifest(mg_bytes input) {
    static const char *folder;
    static const char *path;
    if (!folder) {
        folder = test_folder();
        path = test_path(folder, "Move.toml");
    }
    test_write(path, input);
    JUDGED(mg_package_manifest_address(folder, "example", &(mg_address){0}, &fuzz_error));
    JUDGED(mg_move_functions(input, check_extent, NULL, &fuzz_error));
}

void seed_manifest(seed_sink *keep) {
    keep(test_read(test_example("hello/Move.toml")));
    keep(test_read(test_example("hello/sources/greeting.move")));
    keep(text_bytes("package = { name = 'P', \"upgrade_policy\" = \"\"\"immutable\"\"\" }\n"
                    "[[a.b]]\nc = [1e3, 0x1f, 1979-05-27T07:32:00Z, true, { d = \"\\u00e9\" }]\n"
                    "[dependencies.Self]\nlocal = '.'\n[addresses]\nexample = '0x1'\n"));
}
