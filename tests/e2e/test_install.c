/* The libraries as users get them, and the installed program. */
#include "tests/e2e/commands.h"

#include <dirent.h>

static const char client[] =
    "#include <movegas/movegas.h>\n"
    "#include <stdio.h>\n"
    "int buffer_add, file_read, json_parse; /* names that the library uses inside */\n"
    "int main(void) {\n"
    "    mg_error error;\n"
    "    mg_chain *chain = mg_chain_open(NULL, NULL, &error);\n"
    "    mg_chain_info info;\n"
    "    puts(chain && mg_chain_describe(chain, &info, &error) ? \"opened\" : error.message);\n"
    "    mg_chain_close(chain);\n"
    "}\n";

static const char *symbols_of(const char *library) {
    test_run run =
        run_tool(NULL, test_source_path("scripts/list-exports"), test_build_path(library));
    assert_status(run, 0);
    return run.out;
}

/* test_abi.c checks that no released name leaves. */
static void only_public_names_are_exported(void **state) {
    (void)state;
    const char *names = symbols_of(SHARED_LIBRARY);
    assert_contains(names, "mg_chain_run\n");
    for (const char *line = names; *line; line += strcspn(line, "\n") + 1)
        assert_memory_equal(line, "mg_", 3);
    assert_string_equal(symbols_of("libmovegas.a"), names);
}

static void each_header_stands_alone_in_c_and_cxx_and_is_in_the_umbrella(void **state) {
    (void)state;
    test_need_tool("c++");
    const char *umbrella = test_read_text(test_source_path("include/movegas/movegas.h"));
    const char *include = test_format("-I%s", test_source_path("include"));
    DIR *headers = opendir(test_source_path("include/movegas"));
    require(headers);
    for (const struct dirent *entry; (entry = readdir(headers));) {
        if (!strstr(entry->d_name, ".h"))
            continue;
        const char *line = test_format("#include <movegas/%s>\n", entry->d_name);
        if (strcmp(entry->d_name, "movegas.h") != 0)
            assert_contains(umbrella, line);
        const char *path = test_write_text(test_path(test_folder(), "alone.c"), line);
        assert_status(run_tool(NULL, "cc", "-std=c11", "-Wall", "-Wpedantic", "-Werror",
                               "-fsyntax-only", include, path),
                      0);
        assert_status(
            run_tool(NULL, "c++", "-xc++", "-Wall", "-Werror", "-fsyntax-only", include, path), 0);
    }
    closedir(headers);
}

/* Installs below a scratch folder, once, and returns that folder. */
static const char *installed(void) {
    static const char *root;
    if (!root) {
        const char *folder = test_folder();
        assert_status(run_tool(NULL, "meson", "install", "-C", test_build_path("."), "--no-rebuild",
                               "--destdir", folder),
                      0);
        root = folder;
    }
    return root;
}

static void the_installed_program_finds_its_chain(void **state) {
    (void)state;
    const char *prefix = test_format("%s%s", installed(), INSTALL_PREFIX);
    const char *cache = test_folder();
    test_run run = run_command(&(test_command){
        .arguments = WORDS(test_path(prefix, "bin/movegas"), TRANSFER, "--profile-gas"),
        .environment = WORDS("MOVEGAS_FRAMEWORK", test_format("MOVEGAS_CACHE_DIR=%s", cache)),
    });
    assert_executed(run);
    static const char *const files[] = {
        "share/man/man1/movegas.1", "share/bash-completion/completions/movegas.bash",
        "share/fish/vendor_completions.d/movegas.fish", "share/zsh/site-functions/_movegas"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_true(test_exists(test_path(prefix, files[i])));
}

/* Runs a shell script in which $0 is the prefix, and the installed files are found. */
static test_run run_with_installed(const char *folder, const char *script) {
    const char *prefix = test_format("%s%s", installed(), INSTALL_PREFIX);
    const char *lib = test_path(prefix, INSTALL_LIBDIR);
    return run_command(&(test_command){
        .arguments = WORDS("sh", "-c", script, prefix),
        .folder = folder,
        .environment =
            WORDS(test_format("PKG_CONFIG_PATH=%s/pkgconfig:" OUTSIDE_PKG_CONFIG_PATH, lib),
                  test_format("LD_LIBRARY_PATH=%s:" OUTSIDE_LIBRARY_PATH, lib),
                  test_format("LIBRARY_PATH=%s", OUTSIDE_LIBRARY_PATH),
                  test_format("MOVEGAS_FRAMEWORK=%s/share/movegas/framework", prefix)),
    });
}

static void build_and_run_client(const char *libraries) {
    const char *folder = test_folder();
    test_write_text(test_path(folder, "client.c"), client);
    const char *script =
        test_format("flags() { pkg-config --define-variable=prefix=\"$0\" \"$@\" movegas; }; "
                    "%s client.c $(flags --cflags) %s && ./a.out",
                    CLIENT_COMPILER, libraries);
    test_run run = run_with_installed(folder, script);
    assert_status(run, 0);
    assert_string_equal(run.out, "opened\n");
}

static void a_client_links_to_the_shared_library(void **state) {
    (void)state;
    build_and_run_client("$(flags --libs)");
}

/* With only the archive in its folder, that is what -lmovegas finds. */
static void a_client_links_to_the_static_library(void **state) {
    (void)state;
    build_and_run_client(
        "$(cp \"$(flags --variable=libdir)/libmovegas.a\" .) -L. $(flags --static --libs) "
        "&& ! objdump -p a.out | grep libmovegas");
}

static const char *run_example(const char *folder, const char *program, const char *package) {
    test_run run = run_with_installed(
        folder, test_format("%s '%s/%s'", program, test_source_path("examples/move"), package));
    assert_status(run, 0);
    return run.out;
}

static void the_examples_in_c_build_and_run(void **state) {
    (void)state;
    const char *folder = test_folder();
    const char *script = test_format(
        "sed \"s|^prefix=.*|prefix=$0|\" \"$0/" INSTALL_LIBDIR "/pkgconfig/movegas.pc\" >movegas.pc"
        " && CC='" CLIENT_COMPILER "' PKG_CONFIG_PATH=$PWD:$PKG_CONFIG_PATH"
        " meson setup -Dwerror=true made '%s' && ninja -C made",
        test_source_path("examples/library"));
    assert_status(run_with_installed(folder, script), 0);
    /* Its own lines stay out of this program's log, where they would be counted. */
    assert_contains(run_example(folder, "made/budgets", "leaderboard"), "3 test(s) run");
    assert_contains(run_example(folder, "made/instruction_hook", "leaderboard"),
                    "5050  vec_imm_borrow, read_ref\n");
    const char *bill = run_example(folder, "made/storage_hook", "leaderboard");
    assert_contains(bill, "::leaderboard::Game from 0 to 841 bytes\n");
    assert_contains(bill, "refunded: play took");
    assert_contains(run_example(folder, "made/monitor", "leaderboard"),
                    "most of it in leaderboard::score\nso far");
    assert_contains(run_example(folder, "made/bare_vm", "dice"),
                    "EXECUTED for 1172 gas\nscored 21, and wrote 0x2::dice::Score\n");
}

static void the_example_in_python_runs(void **state) {
    (void)state;
    test_need_tool("python3");
    if (strstr(CLIENT_COMPILER, "-fsanitize"))
        test_skip("Python cannot load a library that was built with sanitizers");
    const char *out = run_example(
        NULL, test_format("python3 '%s'", test_source_path("examples/library/measure.py")),
        "leaderboard");
    assert_contains(out, " internal gas\n100 rounds: ");
    assert_contains(out, "\n0 rounds: Move abort in 0xa11ce::leaderboard: ENO_ROUNDS");
}

/* Configuring is enough to show that the dependency is offered; building would take minutes. */
static void it_serves_as_a_meson_subproject(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write_text(test_path(folder, "client.c"), client);
    test_write_text(test_path(folder, "subprojects/README"), "");
    test_write_text(test_path(folder, "meson.build"),
                    "project('client', 'c')\n"
                    "executable('client', 'client.c', dependencies: dependency('movegas', "
                    "fallback: 'movegas'))\n");
    assert_status(run_tool(folder, "ln", "-s", test_source_path("."), "subprojects/movegas"), 0);
    assert_status(run_tool(folder, "meson", "setup", "build", "--force-fallback-for=movegas"), 0);
    assert_status(run_tool(folder, "ninja", "-C", "build", "client.p/client.c.o"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_public_names_are_exported),
        cmocka_unit_test(each_header_stands_alone_in_c_and_cxx_and_is_in_the_umbrella),
        cmocka_unit_test(the_installed_program_finds_its_chain),
        cmocka_unit_test(a_client_links_to_the_shared_library),
        cmocka_unit_test(a_client_links_to_the_static_library),
        cmocka_unit_test(the_examples_in_c_build_and_run),
        cmocka_unit_test(the_example_in_python_runs),
        cmocka_unit_test(it_serves_as_a_meson_subproject),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
