/* Source lines of real transactions, from build folders and from the chain. */
#include "profiler/source/source_lines.h"
#include "tests/support/feed.h"
#include "tests/support/profile.h"

#include <inttypes.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static mg_gaslog *play(const char *address, mg_artifacts artifacts, const char *folder) {
    mg_chain *chain = test_chain(NULL, NULL);
    profile_publish(chain, profile_example("leaderboard"), address, artifacts);
    const char *function = test_format("%s::leaderboard::play", address);
    mg_gaslog *log = profile_run(chain, test_call(address, function, ARGUMENTS("u64:60")), folder);
    mg_chain_close(chain);
    return log;
}

/* "leaderboard.move:N", found by reading the file. */
static const char *place_marked(const char *mark) {
    const char *text =
        test_read_text(test_path(profile_example("leaderboard"), "sources/leaderboard.move"));
    size_t line = 1;
    for (const char *at = text, *end = strstr(text, mark); at < end; at++)
        line += *at == '\n';
    return test_format("leaderboard.move:%zu", line);
}

static void assert_names_the_known_lines(mg_gaslog *log) {
    mg_query *query = profile_query(log);
    const mg_grouping groupings[] = {MG_BY_LINE, MG_BY_CAUSE};
    for (size_t i = 0; i < COUNT_OF(groupings); i++) {
        const mg_table *by_gas =
            mg_query_top(query, groupings[i], (mg_order){.measure = MG_MEASURE_GAS}, NULL);
        const mg_table *by_net = mg_query_top(query, groupings[i], (mg_order){0}, NULL);
        require(by_gas && by_net);
        assert_string_equal(by_gas->rows[0].place, place_marked("// the hot line"));
        assert_int_equal(by_gas->rows[0].count, 60 * 61 / 2);
        assert_string_equal(by_net->rows[0].place, place_marked("// the costly write"));
        assert_true(costs_equal(&by_net->total, &log->total));
    }
    const mg_listing_line *add = profile_line(profile_list(query, "play"), "// the costly write");
    assert_int_equal(add->total.amount[MG_CATEGORY_STORAGE_FEE],
                     log->total.amount[MG_CATEGORY_STORAGE_FEE]);
    mg_query_close(query);
    mg_gaslog_free(log);
}

static void top_and_list_name_the_hot_line_and_the_costly_write(void **state) {
    (void)state;
    assert_names_the_known_lines(
        play("0xa11ce", MG_ARTIFACTS_NONE, profile_example("leaderboard")));
}

static void sources_come_from_the_chain_too(void **state) {
    (void)state;
    assert_names_the_known_lines(play("0xa11ce", MG_ARTIFACTS_ALL, NULL));
}

static void code_at_another_address_still_matches(void **state) {
    (void)state;
    mg_gaslog *log = play("0xb0b", MG_ARTIFACTS_NONE, profile_example("leaderboard"));
    mg_gaslog *saved = mg_gaslog_decode(feed_encoded(log), NULL);
    require(saved);
    mg_query *query = profile_query(saved);
    assert_string_equal(mg_query_shorten(query, saved->function), "example::leaderboard::play");
    mg_query_close(query);
    mg_gaslog_free(log);
    assert_names_the_known_lines(saved);
}

static void lines_sum_to_functions_and_functions_to_the_total(void **state) {
    (void)state;
    mg_gaslog *log = play("0xa11ce", MG_ARTIFACTS_ALL, NULL);
    mg_query *query = profile_query(log);
    const mg_table *functions = mg_query_top(query, MG_BY_FUNCTION, (mg_order){0}, NULL);
    require(functions);
    assert_true(costs_equal(&functions->total, &log->total));
    for (size_t i = 0; i < 2 * functions->row_count; i++) {
        const mg_row *row = &functions->rows[i / 2];
        if (row->function == MG_NONE)
            continue;
        const mg_listing *listing = mg_query_list(query, row->function, i % 2, NULL);
        require(listing);
        mg_cost self = {0};
        mg_cost total = {0};
        for (size_t j = 0; j < listing->line_count; j++) {
            mg_cost_add(&self, &listing->lines[j].self);
            mg_cost_add(&total, &listing->lines[j].total);
        }
        assert_true(costs_equal(&self, &row->self) && costs_equal(&total, &row->total));
    }
    mg_query_close(query);
    mg_gaslog_free(log);
}

static void assert_disassembly(mg_gaslog *log, const char *reason) {
    mg_query *query = profile_query(log);
    const mg_listing *listing = profile_list(query, "play");
    assert_false(listing->is_source);
    assert_contains(listing->no_source, reason);
    assert_true(profile_line(listing, "table::add")->total.amount[MG_CATEGORY_STORAGE_FEE] > 0);
    mg_query_close(query);
    mg_gaslog_free(log);
}

static void without_a_fitting_map_the_reason_is_given(void **state) {
    (void)state;
    assert_disassembly(play("0xa11ce", MG_ARTIFACTS_SPARSE, NULL),
                       "on chain, in the package Leaderboard: it has no source map");
    assert_disassembly(play("0xa11ce", MG_ARTIFACTS_NONE, profile_example("leaderboard_changed")),
                       "its bytecode is not the code that ran");
}

static void a_map_is_checked_against_text_and_code(void **state) {
    (void)state;
    const char *build = test_path(profile_example("leaderboard"), "build/Leaderboard");
    mg_bytes map = test_read(test_path(build, "source_maps/leaderboard.mvsm"));
    mg_bytes text = test_read(test_path(build, "sources/leaderboard.move"));
    mg_bytecode *code = mg_bytecode_open_module(
        test_read(test_path(build, "bytecode_modules/leaderboard.mv")), NULL);
    require(code);
    buffer windows = {0};
    for (size_t i = 0; i < text.size; i++)
        buffer_format(&windows, text.data[i] == '\n' ? "\r%c" : "%c", text.data[i]);
    mg_error error;
    module_source source = {0};
    assert_ok(module_source_open(&source, buffer_bytes(&windows), map, code, &error), error);
    require(windows.data);
    windows.data[5]++;
    assert_false(module_source_open(&source, buffer_bytes(&windows), map, code, &error));
    assert_contains(error.message, "not the text that was compiled");
    assert_false(
        module_source_open(&source, text, (mg_bytes){map.data, map.size - 1}, code, &error));
    assert_contains(error.message, "its source map cannot be read");

    test_random random = {3};
    for (size_t i = 0; i < 1000; i++) { /* whatever a damaged map gives stays within the function */
        uint8_t *byte = (uint8_t *)&map.data[test_random_below(&random, map.size)];
        uint8_t old = *byte;
        *byte = (uint8_t)test_random_next(&random);
        bool fits = module_source_open(&source, text, map, code, &error);
        for (uint32_t j = 0; fits && j < mg_bytecode_function_count(code); j++) {
            mg_log_function function = {
                .name = "",
                .definition = j,
                .instruction_count = (uint32_t)mg_bytecode_function_at(code, j)->instruction_count};
            assert_true(module_source_fill(&source, &function, &source.pool));
            for (size_t k = 0; k < function.line_count; k++)
                assert_true(mg_function_line_text(&function, function.lines[k]).data[0] != '\0');
        }
        module_source_free(&source);
        *byte = old;
    }
    buffer_free(&windows);
    mg_bytecode_close(code);
}

enum {
    ENTRY_HEAD = 2 + 32
}; /* an offset and a file's hash come before a span */

static void a_map_that_runs_past_its_code_is_refused(void **state) {
    (void)state;
    const char *build = test_path(profile_example("counter"), "build/Counter");
    mg_bytes map = test_read(test_path(build, "source_maps/counter.mvsm"));
    mg_bytes text = test_read(test_path(build, "sources/counter.move"));
    mg_bytecode *code =
        mg_bytecode_open_module(test_read(test_path(build, "bytecode_modules/counter.mv")), NULL);
    size_t index;
    require(code && mg_bytecode_find_function(code, "next", &index));
    module_source source = {0};
    mg_error error;
    assert_ok(module_source_open(&source, text, map, code, &error), error);
    const function_map *function = source_map_function(&source.map, index);
    const code_span *last = &function->code[function->code_count - 1];

    /* The same map, with that function's last entry moved past the code. */
    buffer entry = {0};
    buffer_add(&entry, &last->span.start, 4);
    buffer_add(&entry, &last->span.end, 4);
    uint8_t *changed = (uint8_t *)test_copy(map.data, map.size);
    size_t at = map.size - entry.size;
    while (memcmp(changed + at, entry.data, entry.size) != 0 ||
           changed[at - ENTRY_HEAD] != last->offset)
        require(at-- > ENTRY_HEAD);
    changed[at - ENTRY_HEAD] = 200;
    buffer_free(&entry);
    module_source_free(&source);
    source = (module_source){0};
    assert_false(module_source_open(&source, text, (mg_bytes){changed, map.size}, code, &error));
    assert_contains(error.message, "out of step with the function next");
    module_source_free(&source);
    mg_bytecode_close(code);
}

static void inlined_code_is_charged_to_its_call(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    profile_publish(chain, profile_example("advice"), "0xa11ce", MG_ARTIFACTS_ALL);
    mg_gaslog *log = profile_run(
        chain, test_call("0xa11ce", "0xa11ce::frugal::scan", ARGUMENTS("hex:00", "u64:9")), NULL);
    mg_query *query = profile_query(log);
    const mg_listing *listing = profile_list(query, "scan");
    assert_int_equal(listing->line_count, 5);
    assert_int_equal(profile_line(listing, "// a loop of")->count, 10);
    assert_int_equal(profile_line(listing, "// the body of")->count, 9);
    mg_query_close(query);
    mg_gaslog_free(log);

    log = profile_run(
        chain, test_call("0xa11ce", "0xa11ce::frugal::check", ARGUMENTS("u64:2", "u64:1")), NULL);
    const mg_log_path *path = &log->paths[log->path_count - 1];
    const mg_log_instruction *comparison = path->instructions;
    while (comparison->opcode != MG_OP_GT)
        comparison++;
    const mg_log_function *check = &log->functions[path->function];
    assert_int_equal(mg_function_line(check, comparison->offset), check->first_line + 1);
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

static void a_script_has_lines(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    const char *folder = profile_example("hello");
    profile_publish(chain, folder, "0xa11ce", MG_ARTIFACTS_NONE);
    mg_bytes code = test_read(test_path(folder, "build/Hello/bytecode_scripts/greet_and_tip.mv"));
    mg_transaction *script = mg_transaction_script(
        code, NULL, ARGUMENTS("hex:6869", "address:0xb0b", "u64:1"), NULL, NULL);
    require(script);
    script->sender = test_address("0xa11ce");
    mg_gaslog *log = profile_run(chain, script, folder);
    mg_query *query = profile_query(log);
    assert_true(profile_line(profile_list(query, "<script>"), "transfer(")
                    ->total.amount[MG_CATEGORY_STORAGE_FEE] > 0);
    mg_query_close(query);
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_and_list_name_the_hot_line_and_the_costly_write),
        cmocka_unit_test(sources_come_from_the_chain_too),
        cmocka_unit_test(code_at_another_address_still_matches),
        cmocka_unit_test(lines_sum_to_functions_and_functions_to_the_total),
        cmocka_unit_test(without_a_fitting_map_the_reason_is_given),
        cmocka_unit_test(a_map_is_checked_against_text_and_code),
        cmocka_unit_test(a_map_that_runs_past_its_code_is_refused),
        cmocka_unit_test(inlined_code_is_charged_to_its_call),
        cmocka_unit_test(a_script_has_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
