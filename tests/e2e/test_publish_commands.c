/* The ways to publish: with dependencies, at other addresses, in chunks, in a resource account. */
#include "tests/e2e/commands.h"
#include "tests/support/made_packages.h"

#include <movegas/package.h>

#define IN_SESSION "--no-compile", "--session", "chain"

/* App calls Lib, which calls Base. */
static const char *session_with_three_packages(void) {
    const char *folder = folder_with_session();
    make_package(folder,
                 &(made_package){
                     "Base", "base: ba5e", NULL, NULL,
                     MADE_MODULES(MADE("b", "module 0xba5e::b version 7 public fun f() { ret }"))});
    make_package(
        folder,
        &(made_package){"Lib", "lib: cafe, base: ba5e", "[dependencies]\nBase.local = '../Base'\n",
                        "Base",
                        MADE_MODULES(MADE("l", "module 0xcafe::l version 7 use fun "
                                               "0xba5e::b::f() public fun g() { call f; ret }"))});
    make_package(
        folder,
        &(made_package){"App", "app: a11ce, lib: cafe, base: ba5e",
                        "[dependencies]\nLib.local = '../Lib'\n", "Base, Lib",
                        MADE_MODULES(MADE("a", "module 0xa11ce::a version 7 use fun "
                                               "0xcafe::l::g() entry fun h() { call g; ret }"))});
    build_with_dependency(folder, "Lib", "Base");
    build_with_dependency(folder, "App", "Lib");
    build_with_dependency(folder, "App", "Base");
    return folder;
}

static void assert_calls(const char *folder, const char *address, const char *function) {
    assert_executed(run_movegas(folder, "run", "--session", "chain", "--sender", "0xa11ce",
                                "--function-id", test_format("%s::%s", address, function)));
}

static void local_dependencies_go_first_and_only_once(void **state) {
    (void)state;
    const char *folder = session_with_three_packages();
    test_run run = run_movegas(folder, "publish", IN_SESSION, "--package-dir", "App", "--dry-run");
    assert_executed(run);
    run = run_movegas(folder, "publish", IN_SESSION, "--package-dir", "App");
    assert_executed(run);
    assert_string_equal(json_text_at(run.json, "Result.earlier_transactions.0.package"), "Base");
    assert_contains(json_text_at(run.json, "Result.earlier_transactions.1.sender"), "0cafe");
    assert_contains(run.out, "the chain lacked the dependency Lib");
    assert_calls(folder, "0xa11ce", "a::h");
    run = run_movegas(folder, "publish", IN_SESSION, "--package-dir", "App");
    assert_executed(run);
    assert_null(json_at(run.json, "Result.earlier_transactions"));
}

/* Saved metadata lists the dependencies' addresses too. */
static void save_metadata(const char *folder, const char *name) {
    mg_package *package = mg_package_open(test_path(folder, name), NULL);
    mg_bytes metadata;
    require(package &&
            mg_package_metadata(package, MG_ARTIFACTS_SPARSE, &metadata, &(bool){0}, NULL));
    test_write(test_format("%s/%s/build/%s/package-metadata.bcs", folder, name, name), metadata);
    mg_package_free(package);
}

static void dependencies_follow_their_named_addresses(void **state) {
    (void)state;
    for (int is_saved = 0; is_saved <= 1; is_saved++) {
        const char *folder = session_with_three_packages();
        if (is_saved)
            save_metadata(folder, "App");
        test_run run = run_movegas(folder, "publish", IN_SESSION, "--package-dir", "App",
                                   "--named-addresses", "lib=0xba5e,base=0xcafe");
        assert_executed(run);
        assert_contains(json_text_at(run.json, "Result.earlier_transactions.0.sender"), "0cafe");
        assert_calls(folder, "0xa11ce", "a::h");
    }
}

static void a_missing_dependency_is_named(void **state) {
    (void)state;
    const char *folder = session_with_three_packages();
    assert_status(run_tool(folder, "rm", "-r", "Lib/build"), 0);
    test_run run = run_movegas(folder, "publish", IN_SESSION, "--package-dir", "App");
    assert_error(run, 1, "App depends on the package Lib at 0x0");
    assert_error(run, 1, "Lib has not been compiled");
    test_write_text(test_path(folder, "App/Move.toml"),
                    "dependencies.Lib.git = 'https://a.example'");
    run = run_movegas(folder, "publish", IN_SESSION, "--package-dir", "App");
    assert_error(run, 1, "it is not local");
}

static void names_that_share_an_address_cannot_part(void **state) {
    (void)state;
    const char *folder = test_folder();
    make_package(folder, &(made_package){"P", "own: cafe, admin: cafe", NULL, NULL,
                                         MADE_MODULES(MADE("m", "module 0xcafe::m version 7"))});
    test_run run = run_movegas(folder, "publish", "--no-compile", "--package-dir", "P",
                               "--named-addresses", "own=0xaa,admin=0xbb");
    assert_error(run, 1, "own and admin have one address in the build");
}

static void a_resource_account_has_the_address_of_its_seed(void **state) {
    (void)state;
    /* From `aptos account derive-resource-account-address --address 0xa11ce --seed ab`. */
    static const char *const seeds[][3] = {
        {"ab", "bcs", "0xf20d9ec05b5c6d896e2370967003f5b7048cb5acf08576c2adb874fc9072d752"},
        {"ab", "Utf8", "0x6b5fbd69c565b5db9acd0c15a5e1098cfd3eb00ec4582f88cd7865d003299d8c"},
        {"0x6162", "hex", "0x6b5fbd69c565b5db9acd0c15a5e1098cfd3eb00ec4582f88cd7865d003299d8c"},
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        const char *folder = session_with_three_packages();
        test_run run = run_movegas(folder, "move", "create-resource-account-and-publish-package",
                                   IN_SESSION, "--package-dir", "App", "--address-name", "app",
                                   "--seed", seeds[i][0], "--seed-encoding", seeds[i][1]);
        assert_executed(run);
        assert_string_equal(json_text_at(run.json, "Result.resource_account"), seeds[i][2]);
        assert_calls(folder, seeds[i][2], "a::h");
    }
}

/* Three modules of 30,000 bytes each. */
static void make_large_package(const char *folder) {
    char *filler = (char *)test_format("%060000d", 0);
    made_module modules[4] = {0};
    for (size_t i = 0; i < 3; i++) {
        modules[i].name = test_format("m%zu", i);
        modules[i].assembly = test_format("module 0xa11ce::m%zu version 7 const C: vector<u8> = "
                                          "x\"%s\" entry fun f() { ret }",
                                          i, filler);
    }
    make_package(folder, &(made_package){"Large", "own: a11ce", NULL, NULL, modules});
}

#define LARGE IN_SESSION, "--package-dir", "Large", "--sender", "0xa11ce", "--chunked-publish"

static void a_large_package_goes_in_chunks_to_an_account_and_an_object(void **state) {
    (void)state;
    const char *folder = test_folder();
    make_large_package(folder);
    assert_status(run_movegas(folder, "session", "init", "chain", "--genesis",
                              test_corpus_path("devnet-2026-07.blob")),
                  0);
    /* Its last transaction fails, and leaves the chunks before it on the chain. */
    test_run run = run_movegas(folder, "publish", LARGE, "--fund", "100000000000",
                               "--named-addresses", "own=0xb0b");
    assert_false(json_is_true(json_at(run.json, "Result.success")));

    run = run_movegas(folder, "publish", LARGE);
    assert_executed(run);
    assert_string_equal(json_text_at(run.json, "Result.earlier_transactions.0.kind"),
                        "clear_chunks");
    assert_int_equal(json_array_size(json_at(run.json, "Result.earlier_transactions")), 3);
    assert_true(json_number_at(run.json, "Result.total_gas_used") >
                json_number_at(run.json, "Result.gas_used"));
    assert_calls(folder, "0xa11ce", "m2::f");

    run = run_movegas(folder, "deploy-object", LARGE, "--address-name", "own", "--chunk-size",
                      "20000");
    assert_executed(run);
    const char *object = json_text_at(run.json, "Result.deployed_object_address");
    assert_calls(folder, object, "m2::f");
    assert_executed(run_movegas(folder, "upgrade-object", LARGE, "--address-name", "own",
                                "--object-address", object));
}

static void without_large_packages_it_is_installed_and_says_so(void **state) {
    (void)state;
    const char *folder = folder_with_session();
    make_large_package(folder);
    test_run run = run_movegas(folder, "publish", LARGE, "--large-packages-module-address", "0x7");
    assert_error(run, 1, "the chain has no module 0x7::large_packages");
    run = run_movegas(folder, "publish", LARGE);
    assert_executed(run);
    assert_contains(run.out, "these figures are not what publishing it costs");
    assert_calls(folder, "0xa11ce", "m1::f");
    for (int i = 0; i < 2; i++) {
        run = run_movegas(folder, "deploy-object", LARGE);
        assert_executed(run);
        assert_calls(folder, json_text_at(run.json, "Result.deployed_object_address"), "m1::f");
    }
}

static void a_test_build_never_stands_for_the_code(void **state) {
    (void)state;
    const char *shop = test_source_path("examples/move/shop");
    assert_error(run_movegas(NULL, TRANSFER, "--no-compile", "--use-local-package", shop), 1,
                 "is a test build");
    assert_error(run_movegas(NULL, "publish", "--no-compile", "--package-dir", shop), 1,
                 "is a test build");
}

static void test_says_which_framework_ran_and_that_a_build_is_stale(void **state) {
    (void)state;
    const char *shop = copy_of_folder(test_source_path("examples/move/shop"));
    test_run run = run_movegas(shop, "test", "--no-compile");
    assert_contains(json_text_at(run.json, "Result.framework"), "that of the state");
    assert_lacks(run.out, "since the build\"");
    test_write_text(test_path(shop, "sources/extra.move"), "module example::extra {}");
    run = run_movegas(shop, "test", "--no-compile");
    assert_contains(run.out, "though ./sources/extra.move has been added since the build");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_dependencies_go_first_and_only_once),
        cmocka_unit_test(dependencies_follow_their_named_addresses),
        cmocka_unit_test(a_missing_dependency_is_named),
        cmocka_unit_test(names_that_share_an_address_cannot_part),
        cmocka_unit_test(a_resource_account_has_the_address_of_its_seed),
        cmocka_unit_test(a_large_package_goes_in_chunks_to_an_account_and_an_object),
        cmocka_unit_test(without_large_packages_it_is_installed_and_says_so),
        cmocka_unit_test(a_test_build_never_stands_for_the_code),
        cmocka_unit_test(test_says_which_framework_ran_and_that_a_build_is_stale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
