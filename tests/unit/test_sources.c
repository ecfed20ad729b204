/* Source lines of real transactions, from build folders and from the chain. */
#include "package/source_map.h"
#include "profiler/log/log.h"
#include "tests/support/feed.h"
#include "tests/support/profile.h"

#include <movegas/merge.h>
#include <movegas/move_source.h>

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
}

static uint32_t function_named(const mg_gaslog *log, const char *name) {
    uint32_t index = 0;
    while (strcmp(strrchr(log->functions[index].name, ':') + 1, name) != 0)
        require(++index < log->function_count);
    return index;
}

static void a_source_without_a_map_is_shown_whole(void **state) {
    (void)state;
    mg_gaslog *log = play("0xa11ce", MG_ARTIFACTS_SPARSE, NULL);
    uint32_t line;
    const char *text = mg_gaslog_unmapped_source(log, function_named(log, "play"), &line);
    assert_contains(text, "public entry fun play(");
    assert_contains(text, "// the costly write");
    assert_lacks(text, "// the hot line");
    assert_string_equal(test_format("leaderboard.move:%" PRIu32, line), place_marked("fun play("));
    assert_int_equal(mg_gaslog_place(log, function_named(log, "play"), 0).line, 0);
    mg_gaslog_free(log);
}

static void in_a_changed_module_the_unchanged_functions_keep_their_lines(void **state) {
    (void)state;
    mg_gaslog *log = play("0xa11ce", MG_ARTIFACTS_NONE, profile_example("leaderboard_changed"));
    mg_query *query = profile_query(log);
    assert_true(profile_line(profile_list(query, "play"), "table::add(")
                    ->total.amount[MG_CATEGORY_STORAGE_FEE] > 0);
    const mg_listing *changed = profile_list(query, "score");
    assert_false(changed->is_source);
    assert_contains(changed->no_source, "its bytecode is not the code that ran");
    assert_string_equal(mg_gaslog_unmapped_source(log, changed->function, &(uint32_t){0}), "");
    mg_query_close(query);

    /* The right build, given later, completes the log. */
    profile_add_sources(log, NULL, profile_example("leaderboard"));
    assert_names_the_known_lines(log);
}

static void places_have_a_package_a_path_and_a_column_also_when_merged(void **state) {
    (void)state;
    mg_gaslog *bare = play("0xa11ce", MG_ARTIFACTS_NONE, NULL);
    mg_gaslog *log = play("0xa11ce", MG_ARTIFACTS_NONE, profile_example("leaderboard"));
    mg_merger *merger = mg_merger_new(NULL);
    require(merger && mg_merger_add(merger, bare, NULL) && mg_merger_add(merger, log, NULL));
    mg_gaslog *logs[] = {log, mg_merger_result(merger, NULL)};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        require(logs[i]);
        uint32_t index = function_named(logs[i], "play");
        const mg_log_function *function = &logs[i]->functions[index];
        mg_source_place name = mg_gaslog_place(logs[i], index, MG_OFFSET_ENTRY);
        assert_string_equal(name.package, "Leaderboard");
        assert_string_equal(name.path, "sources/leaderboard.move");
        assert_int_equal(name.column, strlen("    public entry fun ") + 1);
        assert_string_equal(logs[i]->modules[function->module].no_source, "");
        size_t at_the_call = 0;
        for (uint32_t offset = 0; offset < function->instruction_count; offset++) {
            mg_source_place place = mg_gaslog_place(logs[i], index, offset);
            mg_bytes line = mg_function_line_text(function, place.line);
            assert_in_range(place.column, 1, line.size);
            at_the_call += strncmp((const char *)line.data + place.column - 1, "roll(", 5) == 0;
        }
        assert_in_range(at_the_call, 1, 3); /* the call, and its operand and result */
        mg_gaslog_free(logs[i]);
    }
    mg_merger_free(merger);
    mg_gaslog_free(bare);
}

/* Why this text and map do not fit the code; or "". Whatever lines they give lie in the function.
 */
static const char *misfit_of(mg_bytes text, mg_bytes map, const mg_bytecode *code) {
    mg_package_unit unit = {.name = mg_bytecode_name(code), .source = text, .source_map = map};
    mg_module_source *source = mg_module_source_open(&unit, code, NULL);
    require(source);
    for (size_t i = 0; i < mg_bytecode_function_count(code); i++) {
        const mg_function_source *found = mg_module_source_function(source, i, NULL);
        require(found);
        mg_log_function function = {.first_line = found->first_line, .source = found->text};
        size_t count = found->has_lines ? mg_bytecode_function_at(code, i)->instruction_count : 0;
        for (size_t k = 0; k < count; k++)
            assert_true(mg_function_line_text(&function, found->lines[k]).data[0] != '\0');
    }
    const char *misfit = mg_module_source_misfit(source);
    misfit = test_format("%s", misfit ? misfit : "");
    mg_module_source_close(source);
    return misfit;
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
    assert_string_equal(misfit_of(buffer_bytes(&windows), map, code), "");
    require(windows.data);
    windows.data[5]++;
    assert_contains(misfit_of(buffer_bytes(&windows), map, code), "not the text that was compiled");
    assert_contains(misfit_of(text, (mg_bytes){map.data, map.size - 1}, code),
                    "its source map cannot be read");

    test_random random = {3};
    for (size_t i = 0; i < 1000; i++) {
        uint8_t *byte = (uint8_t *)&map.data[test_random_below(&random, map.size)];
        uint8_t old = *byte;
        *byte = (uint8_t)test_random_next(&random);
        misfit_of(text, map, code);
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
    arena pool = {0};
    source_map read;
    require(source_map_read(map, &pool, &read, NULL));
    const function_map *function = source_map_function(&read, index);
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
    arena_free(&pool);
    assert_contains(misfit_of(text, (mg_bytes){changed, map.size}, code),
                    "out of step with the function next");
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
        cmocka_unit_test(a_source_without_a_map_is_shown_whole),
        cmocka_unit_test(in_a_changed_module_the_unchanged_functions_keep_their_lines),
        cmocka_unit_test(places_have_a_package_a_path_and_a_column_also_when_merged),
        cmocka_unit_test(a_map_is_checked_against_text_and_code),
        cmocka_unit_test(a_map_that_runs_past_its_code_is_refused),
        cmocka_unit_test(inlined_code_is_charged_to_its_call),
        cmocka_unit_test(a_script_has_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
