/* When a build is no longer that of its sources. */
#include "tests/support/made_packages.h"
#include "tests/support/packages.h"
#include "tests/support/program.h"

/* Why the package in FOLDER/NAME is stale after a shell script has run in FOLDER; or "". */
static const char *reason_after(const char *original, const char *name, const char *script) {
    const char *folder = copy_of_folder(original);
    assert_status(run_tool(folder, "sh", "-c", script), 0);
    mg_package *package = test_open_package(test_path(folder, name));
    const mg_package_info *info = mg_package_describe(package);
    assert_int_equal(!info->stale_source, !info->stale_reason);
    const char *reason = test_format("%s", info->stale_reason ? info->stale_reason : "");
    mg_package_free(package);
    return reason;
}

static const char *shop_after(const char *script) {
    return reason_after(test_example("shop"), ".", script);
}

#define TO_CRLF(files)                                                                             \
    "for f in " files "; do awk '{ printf \"%s\\r\\n\", $0 }' $f >new && mv new $f; done"

static void every_change_of_the_sources_counts(void **state) {
    (void)state;
    assert_contains(shop_after("echo '// more' >>sources/shop.move"),
                    "sources/shop.move has changed since the build");
    assert_contains(shop_after("mkdir sources/a; echo 'module example::b {}' >sources/a/B.move"),
                    "sources/a/B.move has been added");
    assert_contains(shop_after("echo '#[test_only] module example::t {}' >tests/t.move"),
                    "tests/t.move has been added");
    assert_contains(shop_after("rm tests/*"), "shop_tests has been removed");
    assert_contains(shop_after("mv sources/shop.move sources/x.move; echo >>sources/x.move"),
                    "sources/x.move has changed");
    assert_contains(shop_after("echo 'other = \"0x2\"' >>Move.toml"), "Move.toml");
}

static void line_ends_names_and_other_files_do_not_count(void **state) {
    (void)state;
    static const char *const scripts[] = {
        "true",
        TO_CRLF("sources/shop.move"),
        TO_CRLF("Move.toml"),
        TO_CRLF("Move.toml sources/* tests/* build/Shop/sources/* build/Shop/BuildInfo.yaml"),
        "mkdir sources/cart; mv sources/shop.move sources/cart/Shop.move",
        "echo notes >sources/README.md",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        assert_string_equal(shop_after(scripts[i]), "");
    /* An ordinary build does not read the tests. */
    assert_string_equal(reason_after(test_example("hello"), ".",
                                     "mkdir tests; echo 'module example::t {}' >tests/t.move"),
                        "");
}

static void a_file_keeps_its_path_within_the_package(void **state) {
    (void)state;
    const char *folder = copy_of_folder(test_example("hello"));
    assert_status(
        run_tool(folder, "sh", "-c", "mkdir sources/a; mv sources/*.move sources/a/G.move"), 0);
    mg_package *package = test_open_package(folder);
    assert_string_equal(mg_package_source_path(package, mg_package_describe(package)->modules),
                        "sources/a/G.move");
    mg_package_free(package);
}

/* App depends on Lib, and Lib on Base. */
static const char *three_packages(void) {
    const char *folder = test_folder();
    make_package(folder, &(made_package){"Base", "own: b", "[addresses]\nbase = '0xb'\n", NULL,
                                         MADE_MODULES(MADE("b", "module 0xb::b"))});
    make_package(folder,
                 &(made_package){"Lib", "own: c", "[dependencies]\nBase.local = '../Base'\n",
                                 "Base", MADE_MODULES(MADE("l", "module 0xc::l"))});
    make_package(folder, &(made_package){"App", "own: a, base: b",
                                         "[dependencies]\nLib = { local = '../Lib' }\n",
                                         "Base, Lib", MADE_MODULES(MADE("a", "module 0xa::a"))});
    build_with_dependency(folder, "App", "Lib");
    build_with_dependency(folder, "App", "Base");
    return folder;
}

static void local_dependencies_count_at_any_depth(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"echo '// more' >>Lib/sources/l.move", "Lib/sources/l.move has changed"},
        {"echo '// more' >>Base/sources/b.move", "Base/sources/b.move has changed"},
        {"rm Base/sources/b.move", "the module b has been removed"},
        {"echo 'module own::m {}' >Lib/sources/m.move", "Lib/sources/m.move has been added"},
        {"echo \"addresses.base = '0xd'\" >Base/Move.toml", "Base/Move.toml has changed"},
    };
    const char *folder = three_packages();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(reason_after(folder, "App", cases[i][0]), cases[i][1]);
    static const char *const harmless[] = {
        TO_CRLF("Lib/sources/l.move"),
        "echo '#[test_only] module own::t {}' >Lib/sources/t.move",
        "rm -r Lib Base",
        "rm -r App/build/App/*/dependencies",
    };
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        assert_string_equal(reason_after(folder, "App", harmless[i]), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_change_of_the_sources_counts),
        cmocka_unit_test(line_ends_names_and_other_files_do_not_count),
        cmocka_unit_test(a_file_keeps_its_path_within_the_package),
        cmocka_unit_test(local_dependencies_count_at_any_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
