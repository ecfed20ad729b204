/* Build folders, the metadata that is published with them, and the chain's registry. */
#include "base/bcs.h"
#include "base/hex.h"
#include "tests/support/assembler.h"
#include "tests/support/packages.h"

#include <zlib.h>

static const char *copy_of_hello(void) {
    static const char *const files[] = {
        "Move.toml",
        "sources/greeting.move",
        "scripts/greet_and_tip.move",
        "build/Hello/BuildInfo.yaml",
        "build/Hello/bytecode_modules/greeting.mv",
        "build/Hello/bytecode_scripts/greet_and_tip.mv",
        "build/Hello/sources/greeting.move",
    };
    const char *folder = test_folder();
    for (size_t i = 0; i < COUNT_OF(files); i++)
        test_write(test_path(folder, files[i]),
                   test_read(test_path(test_example("hello"), files[i])));
    return folder;
}

static const char *refusal(const char *folder) {
    mg_error error;
    mg_package *package = mg_package_open(folder, &error);
    require(!package || !mg_package_publish(package, NULL, &error));
    mg_package_free(package);
    return test_format("%s", error.message);
}

static mg_bytes published_metadata(const char *folder, mg_artifacts artifacts, size_t assumptions) {
    mg_error error;
    mg_package *package = test_open_package(folder);
    mg_transaction *publish =
        mg_package_publish(package, &(mg_publish_options){.artifacts = artifacts}, &error);
    assert_ok(publish, error);
    assert_int_equal(publish->assumption_count, assumptions);
    bcs_reader in = bcs_open(publish->arguments[0].value);
    mg_bytes metadata = bcs_read_bytes(&in);
    metadata.data = (const uint8_t *)test_copy(metadata.data, metadata.size);
    mg_transaction_free(publish);
    mg_package_free(package);
    return metadata;
}

/* As the chain would hold it. */
static mg_package *from_registry(mg_bytes metadata, const char *module, mg_error *error) {
    buffer registry = {0};
    buffer_byte(&registry, 1);
    buffer_add(&registry, metadata.data, metadata.size);
    mg_package *package = mg_package_from_registry(buffer_bytes(&registry),
                                                   &(mg_address)ADDRESS_OF(7), module, error);
    buffer_free(&registry);
    return package;
}

static void a_package_opens_from_any_of_its_folders(void **state) {
    (void)state;
    static const char *const folders[] = {"gallery", "gallery/build/", "gallery/build/Gallery"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        mg_package *package = test_open_package(test_example(folders[i]));
        const mg_package_info *info = mg_package_describe(package);
        assert_string_equal(info->name, "Gallery");
        assert_int_equal(info->module_count, 2);
        assert_string_equal(info->modules[0].name, "shape");
        assert_string_equal(info->modules[1].name, "gallery");
        assert_contains(info->modules[0].source_path, "sources/shape.move");
        assert_lacks(info->modules[0].source_path, "Gallery/sources");
        assert_true(info->modules[0].source_map.size > 0);
        assert_int_equal(info->address_count, 4);
        assert_null(info->stale_source);
        mg_package_free(package);
    }
}

static void a_changed_source_makes_the_build_stale(void **state) {
    (void)state;
    const char *folder = copy_of_hello();
    const char *source = test_path(folder, "sources/greeting.move");
    test_write_text(source, test_format("%s// edited\n", test_read_text(source)));
    mg_package *package = test_open_package(folder);
    const mg_package_info *info = mg_package_describe(package);
    assert_string_equal(info->stale_source, source);
    assert_contains(info->modules[0].source_path, "build/Hello/sources");
    assert_string_equal(info->scripts[0].name, "greet_and_tip");
    mg_package_free(package);
    published_metadata(folder, MG_ARTIFACTS_DEFAULT, 2);
}

static void faults_say_what_to_do(void **state) {
    (void)state;
    const char *folder = test_folder();
    assert_contains(refusal(test_path(folder, "absent")), "there is no folder");
    assert_contains(refusal(folder), "is not a Move package");
    test_write_text(test_path(folder, "Move.toml"), "[package]\nname = \"P\"\n");
    assert_contains(refusal(folder), "run `aptos move compile`");
    test_write_text(test_path(folder, "build/P/bytecode_modules/m.mv"), "text");
    assert_contains(refusal(folder), "bytecode_modules/m.mv: ");
    test_write(test_path(folder, "build/P/bytecode_modules/m.mv"), assemble("module 0x42::m"));
    assert_contains(refusal(folder), "lacks the source of m");
    const char *info = test_path(folder, "build/P/BuildInfo.yaml");
    test_write_text(info, "compiled_package_info:\n  build_flags:\n    test_mode: true\n");
    assert_contains(refusal(folder), "compiled for tests");
    test_write_text(info, "a: [");
    assert_contains(refusal(folder), "BuildInfo.yaml: not valid YAML");
}

static void artifacts_decide_what_the_chain_keeps(void **state) {
    (void)state;
    mg_bytes source = test_read(test_example("hello/sources/greeting.move"));
    mg_bytes map = test_read(test_example("hello/build/Hello/source_maps/greeting.mvsm"));
    for (unsigned artifacts = MG_ARTIFACTS_DEFAULT; artifacts <= MG_ARTIFACTS_ALL; artifacts++) {
        mg_error error;
        mg_bytes metadata = published_metadata(test_example("hello"), artifacts, 1);
        mg_package *package = from_registry(metadata, "greeting", &error);
        assert_ok(package, error);
        const mg_package_unit *unit = mg_package_describe(package)->modules;
        assert_string_equal(unit->package, "Hello");
        assert_true(
            bytes_equal(unit->source, artifacts == MG_ARTIFACTS_NONE ? (mg_bytes){0} : source));
        assert_true(
            bytes_equal(unit->source_map, artifacts == MG_ARTIFACTS_ALL ? map : (mg_bytes){0}));
        mg_package_free(package);
        assert_null(from_registry(metadata, "other", &error));
        assert_int_equal(error.code, MG_ERROR_NOT_FOUND);
        assert_null(
            from_registry((mg_bytes){metadata.data, metadata.size - 1}, "greeting", &error));
        assert_int_equal(error.code, MG_ERROR_FORMAT);
    }
}

static void saved_metadata_is_used_if_it_has_the_artifacts_asked_for(void **state) {
    (void)state;
    const char *folder = copy_of_hello();
    const char *path = test_path(folder, "build/Hello/package-metadata.bcs");
    mg_bytes saved = published_metadata(folder, MG_ARTIFACTS_NONE, 1);
    ((uint8_t *)saved.data)[strlen("\5Hello\1")] = 9; /* an upgrade number, which tells it apart */
    test_write(path, saved);
    assert_true(bytes_equal(published_metadata(folder, MG_ARTIFACTS_DEFAULT, 0), saved));
    assert_true(bytes_equal(published_metadata(folder, MG_ARTIFACTS_NONE, 0), saved));
    assert_true(published_metadata(folder, MG_ARTIFACTS_SPARSE, 1).size > saved.size);
    test_write(path, (mg_bytes){saved.data, saved.size - 1});
    assert_true(published_metadata(folder, MG_ARTIFACTS_DEFAULT, 1).size > saved.size);
}

static void a_source_that_expands_past_the_limit_counts_as_absent(void **state) {
    (void)state;
    const char *path = test_path(test_folder(), "large.gz");
    static const uint8_t zeros[1 << 20];
    gzFile file = gzopen(path, "wb1");
    for (int i = 0; i < 9; i++)
        gzwrite(file, zeros, sizeof zeros);
    gzclose(file);
    buffer metadata = {0};
    buffer_add(&metadata, "\1P\1\0\0\0\0\0\0\0\0\0\0\1\1m", 16);
    bcs_write_bytes(&metadata, test_read(path));
    buffer_add(&metadata, zeros, 4);
    mg_error error;
    mg_package *package = from_registry(buffer_bytes(&metadata), "m", &error);
    assert_ok(package, error);
    assert_int_equal(mg_package_describe(package)->modules->source.size, 0);
    mg_package_free(package);
    buffer_free(&metadata);
}

static mg_bytes module_at(const char *address) {
    return assemble(
        test_format("module %s::m use fun 0x1::x::f() const A: vector<address> = [@0x1, @%s] "
                    "const B: u256 = 66 fun g() { call f; ret }",
                    address, address));
}

static void moving_equals_compiling_for_the_new_address(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(test_path(folder, "bytecode_modules/m.mv"), module_at("0x42"));
    test_write(test_path(folder, "bytecode_modules/dependencies/D/x.mv"),
               assemble("module 0x1::x"));
    test_write_text(test_path(folder, "BuildInfo.yaml"),
                    "compiled_package_info:\n  address_alias_instantiation:\n"
                    "    own: 42\n    std: \"1\"\n    aptos_std: \"1\"\n");
    mg_error error;
    mg_package *package = test_open_package(folder);
    const mg_address target = ADDRESS_OF(0x77);
    assert_ok(mg_package_set_address(package, "own", &target, &error), error);
    assert_true(bytes_equal(mg_package_describe(package)->modules->bytecode, module_at("0x77")));
    assert_false(mg_package_set_address(package, "std", &target, &error));
    assert_contains(error.message, "shares 0x1 with the framework");
    assert_false(mg_package_move_to(package, &(mg_address)ADDRESS_OF(1), &error));
    assert_contains(error.message, "imports from the new address");

    const mg_package_unit *unit;
    assert_ok(mg_package_find_module(package, NULL, "x", &unit, &error) && unit, error);
    assert_string_equal(unit->package, "D");
    assert_true(mg_package_find_module(package, &target, "x", &unit, &error) && !unit);
    mg_package_free(package);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_package_opens_from_any_of_its_folders),
        cmocka_unit_test(a_changed_source_makes_the_build_stale),
        cmocka_unit_test(faults_say_what_to_do),
        cmocka_unit_test(artifacts_decide_what_the_chain_keeps),
        cmocka_unit_test(saved_metadata_is_used_if_it_has_the_artifacts_asked_for),
        cmocka_unit_test(a_source_that_expands_past_the_limit_counts_as_absent),
        cmocka_unit_test(moving_equals_compiling_for_the_new_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
