/* Move.toml, in every form that TOML allows and as people save it. */
#include "tests/support/made_packages.h"
#include "tests/support/packages.h"

#include "base/hex.h"

enum {
    COMPATIBLE = 1,
    IMMUTABLE = 2,
};

static mg_error error;

static const char *hello_with(mg_bytes manifest) {
    static const char *folder;
    folder = folder ? folder : copy_of_folder(test_example("hello"));
    test_write(test_path(folder, "Move.toml"), manifest);
    return folder;
}

static uint8_t policy_of(mg_bytes manifest) {
    mg_package *package = test_open_package(hello_with(manifest));
    mg_bytes metadata;
    assert_ok(mg_package_metadata(package, MG_ARTIFACTS_NONE, &metadata, &(bool){0}, &error),
              error);
    uint8_t policy = metadata.data[strlen("\5Hello")];
    mg_package_free(package);
    return policy;
}

static const char *refusal_of(const char *manifest) {
    assert_null(mg_package_open(hello_with(text_bytes(manifest)), &error));
    return error.message;
}

static void every_form_of_a_key_is_read(void **state) {
    (void)state;
    static const char *const forms[] = {
        "[package]\nname = \"Hello\"\nupgrade_policy = \"immutable\"",
        "package = { name = \"Hello\", upgrade_policy = \"immutable\" }",
        "[package]\n\"upgrade_policy\" = 'immutable'",
        "package.upgrade_policy = \"immu\\u0074able\"",
        "[ \"package\" ] # yes\n\tupgrade_policy = \"\"\"\nimmutable\"\"\"",
        "\xEF\xBB\xBF[package]\r\nauthors = [\r\n'[a]',\r\n]\r\nupgrade_policy = 'immutable'\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_int_equal(policy_of(text_bytes(forms[i])), IMMUTABLE);
}

static void what_only_looks_like_the_key_is_not_read(void **state) {
    (void)state;
    static const char *const forms[] = {
        "[package]\n# upgrade_policy = \"immutable\"",
        "[package]\nlicense = '''\nupgrade_policy = \"immutable\"\n'''",
        "[package]\n[other]\nupgrade_policy = \"immutable\"",
        "",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_int_equal(policy_of(text_bytes(forms[i])), COMPATIBLE);
}

static void utf_16_is_read(void **state) {
    (void)state;
    buffer wide = {0};
    buffer_text(&wide, "\xFF\xFE");
    for (const char *at = "[package]\r\nupgrade_policy = \"immutable\"\r\n"; *at; at++)
        buffer_add(&wide, (char[]){*at, 0}, 2);
    assert_int_equal(policy_of(buffer_bytes(&wide)), IMMUTABLE);
    buffer_free(&wide);
}

static void a_fault_is_named_with_its_line(void **state) {
    (void)state;
    assert_contains(refusal_of("[package]\nname = Hello\n"), "Move.toml: line 2: not valid TOML");
    assert_contains(refusal_of("[package]\nname = 'a'\nname = 'b'\n"), "line 3: not valid TOML");
    assert_contains(refusal_of("[package]\n\nupgrade_policy = \"Immutable\""),
                    "line 3: upgrade_policy must be \"compatible\" or \"immutable\"");
    assert_contains(refusal_of("[addresses]\nown = 0x1"), "line 2: own must be a string");
}

static const char *repeated(const char *piece, size_t count) {
    buffer text = {0};
    while (count-- > 0)
        buffer_text(&text, piece);
    const char *copy = test_copy(text.data, text.size);
    buffer_free(&text);
    return copy;
}

static void deep_and_large_manifests_are_refused(void **state) {
    (void)state;
    assert_int_equal(policy_of(text_bytes(test_format("%sa = 1", repeated("a.", 1000)))),
                     COMPATIBLE);
    assert_contains(refusal_of(test_format("%sa = 1", repeated("a.", 100000))), "dots");
    assert_contains(refusal_of(test_format("a = %s", repeated("[", 100000))), "line 1");
    refusal_of(repeated("# A comment.\n", 100000));
    assert_int_equal(error.code, MG_ERROR_LIMIT);
}

static void addresses_are_found_without_a_build(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write_text(test_path(folder, "app/Move.toml"), "[addresses]\napp = '0xa'\nopen = '_'\n"
                                                        "[dependencies.Lib]\nlocal = '..\\lib'\n");
    test_write_text(test_path(folder, "lib/Move.toml"),
                    "addresses.lib = '0xb'\ndependencies.App.local = '../app'\n");
    mg_address address;
    const char *app = test_path(folder, "app");
    assert_ok(mg_package_manifest_address(app, "lib", &address, &error), error);
    assert_true(address_equal(&address, &(mg_address)ADDRESS_OF(0xb)));
    assert_false(mg_package_manifest_address(app, "open", &address, &error));
    assert_int_equal(error.code, MG_ERROR_NOT_FOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_a_key_is_read),
        cmocka_unit_test(what_only_looks_like_the_key_is_not_read),
        cmocka_unit_test(utf_16_is_read),
        cmocka_unit_test(a_fault_is_named_with_its_line),
        cmocka_unit_test(deep_and_large_manifests_are_refused),
        cmocka_unit_test(addresses_are_found_without_a_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
