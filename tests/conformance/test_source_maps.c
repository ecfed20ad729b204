/* The source maps of four compilers: each fits its module, and puts calls on lines that make them.
 */
#include "tests/support/packages.h"
#include "tests/support/profile.h"

#include <movegas/framework.h>
#include <movegas/gaslog.h>
#include <movegas/move_source.h>

typedef struct score {
    size_t functions;
    size_t calls;
    size_t calls_on_their_line;
} score;

static bool names_callee(const mg_log_function *function, uint32_t line, const char *instruction) {
    const char *end = instruction + strcspn(instruction, "<(");
    const char *name = end;
    while (name[-1] != ':' && name[-1] != ' ')
        name--;
    mg_bytes text = mg_function_line_text(function, line);
    return strstr(test_copy(text.data, text.size), test_copy(name, (size_t)(end - name))) != NULL;
}

static void check_function(mg_module_source *source, const mg_bytecode *code, uint32_t index,
                           score *seen) {
    const mg_bytecode_function *compiled = mg_bytecode_function_at(code, index);
    const mg_function_source *found = mg_module_source_function(source, index, NULL);
    require(found && found->has_lines);
    mg_log_function function = {.first_line = found->first_line,
                                .source = found->text,
                                .lines = found->lines,
                                .line_count = compiled->instruction_count};
    if (!strstr(compiled->name, "__lambda__")) {
        mg_bytes first = mg_function_line_text(&function, function.first_line);
        assert_contains(test_copy(first.data, first.size), compiled->name);
    }
    seen->functions++;
    for (size_t i = 0; i < function.line_count; i++) {
        mg_opcode opcode = mg_bytecode_opcode(code, index, i);
        if (opcode != MG_OP_CALL && opcode != MG_OP_CALL_GENERIC)
            continue;
        char *text = mg_bytecode_instruction_text(code, index, i, NULL);
        require(text);
        seen->calls++;
        seen->calls_on_their_line += names_callee(&function, function.lines[i], text);
        mg_free(text);
    }
}

static score check_units(const mg_package_unit *units, size_t count) {
    score seen = {0};
    for (size_t i = 0; i < count; i++) {
        mg_error error;
        mg_bytecode *code = mg_bytecode_open_module(units[i].bytecode, &error);
        mg_module_source *source = code ? mg_module_source_open(&units[i], code, &error) : NULL;
        assert_ok(source, error);
        if (mg_module_source_misfit(source))
            FAIL("%s: %s", units[i].name, mg_module_source_misfit(source));
        for (uint32_t j = 0; j < mg_bytecode_function_count(code); j++)
            check_function(source, code, j, &seen);
        mg_module_source_close(source);
        mg_bytecode_close(code);
    }
    return seen;
}

static void every_map_fits_and_places_calls(void **state) {
    const char *name = *state;
    mg_error error;
    mg_package *package = mg_package_open(test_corpus_path(name), &error);
    const mg_package_unit *units;
    size_t count;
    assert_ok(package && mg_package_dependencies(package, &units, &count, &error), error);
    score own = check_units(mg_package_describe(package)->modules,
                            mg_package_describe(package)->module_count);
    score framework = check_units(units, count);
    print_message("%s: %zu of its %zu calls are on a line that names the callee; %zu of %zu in the "
                  "%zu functions of its dependencies\n",
                  name, own.calls_on_their_line, own.calls, framework.calls_on_their_line,
                  framework.calls, framework.functions);
    /* The others are made by inlined code, which is charged to the line that calls it. */
    assert_true(own.calls && own.calls_on_their_line * 100 >= own.calls * 60);
    assert_true(framework.calls_on_their_line * 100 >= framework.calls * 80);
    mg_package_free(package);
}

/* The build's framework is older than the chain's, so no module of it is the code that ran. */
static void every_framework_function_has_lines_or_its_text(void **state) {
    (void)state;
    const char *folder = test_corpus_path("facoin-v8");
    mg_chain *chain = test_chain("devnet-2026-07.blob", NULL);
    profile_publish(chain, folder, "0xa11ce", MG_ARTIFACTS_NONE);
    mg_transaction *mint =
        test_call("0xa11ce", "0xa11ce::fa_coin::mint", MG_LIST("address:0xb0b", "u64:5"));
    mg_gaslog *log = profile_run(chain, mint, folder);
    size_t with_lines = 0;
    size_t with_text = 0;
    for (uint32_t i = 0; i < log->function_count; i++) {
        const mg_log_function *function = &log->functions[i];
        if (!mg_is_framework_name(function->name) || function->is_native)
            continue;
        const char *text = mg_gaslog_unmapped_source(log, i, &(uint32_t){0});
        assert_true(!text[0] != !function->source[0]);
        assert_contains(text[0] ? text : function->source, strrchr(function->name, ':') + 1);
        with_lines += function->line_count > 0;
        with_text += text[0] != '\0';
    }
    print_message("%zu framework functions have lines, and %zu their text\n", with_lines,
                  with_text);
    assert_true(with_lines > 0 && with_text > 0);
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_map_fits_and_places_calls, "todo-v6"),
        cmocka_unit_test_prestate(every_map_fits_and_places_calls, "board-v7"),
        cmocka_unit_test_prestate(every_map_fits_and_places_calls, "facoin-v8"),
        cmocka_unit_test_prestate(every_map_fits_and_places_calls, "market-v9"),
        cmocka_unit_test(every_framework_function_has_lines_or_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
