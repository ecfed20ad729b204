/* The bytes are read as the source map of each example module, and as a registry of packages. */
#include "tests/fuzz/target.h"

#include "package/source_map.h"
#include "tests/support/packages.h"

#include <movegas/move_source.h>

static const char *const EXAMPLES[] = {"hello", "gallery", "leaderboard"};

static const mg_package_info *example(size_t index) {
    static mg_package *packages[COUNT_OF(EXAMPLES)];
    if (!packages[index])
        packages[index] = test_open_package(test_example(EXAMPLES[index]));
    return mg_package_describe(packages[index]);
}

static void check_lines(mg_module_source *source, const mg_bytecode *code) {
    for (size_t i = 0; i < mg_bytecode_function_count(code); i++) {
        const mg_function_source *function = mg_module_source_function(source, i, &fuzz_error);
        assert_ok(function, fuzz_error);
        uint32_t end = function->first_line;
        for (const char *at = function->text; *at; at++)
            end += *at == '\n';
        size_t count =
            function->has_lines ? mg_bytecode_function_at(code, i)->instruction_count : 0;
        for (size_t offset = 0; offset < count; offset++)
            require(function->lines[offset] >= function->first_line &&
                    function->lines[offset] < end);
    }
}

static void fit_map(mg_package_unit unit, mg_bytes map) {
    mg_bytecode *code = mg_bytecode_open_module(unit.bytecode, &fuzz_error);
    assert_ok(code, fuzz_error);
    unit.source_map = map;
    mg_module_source *source = mg_module_source_open(&unit, code, &fuzz_error);
    assert_ok(source, fuzz_error);
    check_lines(source, code);
    mg_module_source_close(source);
    mg_bytecode_close(code);
}

void fuzz_source_map(mg_bytes input) {
    mg_package *stored;
    JUDGED(stored = mg_package_from_registry(input, &(mg_address){0}, "greeting", &fuzz_error));
    mg_package_free(stored);

    arena pool = {0};
    source_map map;
    bool is_map = JUDGED(source_map_read(input, &pool, &map, &fuzz_error));
    for (size_t i = 0; is_map && i < COUNT_OF(EXAMPLES); i++)
        for (size_t j = 0; j < example(i)->module_count; j++)
            if (bytes_equal(map.module, text_bytes(example(i)->modules[j].name)))
                fit_map(example(i)->modules[j], input);
    arena_free(&pool);
}

void seed_source_map(seed_sink *keep) {
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++)
        for (size_t j = 0; j < example(i)->module_count; j++)
            keep(example(i)->modules[j].source_map);
    keep(example(0)->scripts[0].source_map);
    mg_bytes registry;
    assert_ok(mg_chain_resource(fuzz_chain(), &example(0)->modules[0].address,
                                "0x1::code::PackageRegistry", &registry, &fuzz_error),
              fuzz_error);
    keep(registry);
}
