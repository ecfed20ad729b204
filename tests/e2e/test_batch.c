/* batch and merge, through the program. */
#include "tests/e2e/batches.h"

#include <stdlib.h>

enum {
    LINES = 24
};

static const char *folder;
static json_t *clean; /* the result of "in.jsonl" with one job, in "clean" */

#define movegas(...) run_movegas(folder, __VA_ARGS__)

static int run_clean_batch(void **unused) {
    (void)unused;
    folder = folder_with_leaderboard();
    write_mixed_lines(folder, "in.jsonl", LINES);
    clean = result_of(movegas(BATCH("in.jsonl", "clean"), "--jobs", "1"));
    return 0;
}

static const char *text_in(const char *name) {
    return test_read_text(test_path(folder, name));
}

static void jobs_and_shards_give_the_same_bytes(void **unused) {
    (void)unused;
    result_of(movegas(BATCH("in.jsonl", "two"), "--jobs", "2"));
    assert_same_report(folder, "clean", "two");
    assert_same_file(folder, "clean", "two", "batch.rows.jsonl");

    const char *const shards[] = {"0", "1", "2", "3"};
    for (size_t i = 0; i < COUNT_OF(shards); i++) {
        json_t *part = result_of(
            movegas(BATCH("in.jsonl", shards[i]), "--shard", test_format("%s/4", shards[i])));
        assert_int_equal(json_number_at(part, "transactions"), LINES / 4);
        assert_true(json_is_false(json_at(part, "complete")));
    }
    result_of(movegas("merge", "0", "1", "2", "3", "--output-dir", "forward"));
    assert_same_report(folder, "clean", "forward");
    assert_same_file(folder, "clean", "forward", "worst/1.html");
    result_of(movegas("merge", "3", "1", "--output", "half.gaslog"));
    result_of(movegas("merge", "2", "half.gaslog", "0/batch.gaslog", "--output-dir", "mixed"));
    assert_same_report(folder, "clean", "mixed");

    assert_contains(movegas("report", "half.gaslog").out, "of 4 shards it lacks 2, 4.");
    test_run twice = movegas("merge", "half.gaslog", "1", "--output", "twice.gaslog");
    assert_error(twice, 1, "shard 1/4 of this batch would be counted twice");
}

static int order_numbers(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void figures_are_those_of_single_runs(void **unused) {
    (void)unused;
    uint64_t games[LINES];
    size_t game_count = 0;
    uint64_t gas = 0;
    uint64_t octas = 0;
    const char *logs[LINES + 5] = {test_program(), "merge", "--output", "singles.gaslog"};
    for (unsigned i = 0; i < LINES; i++) {
        test_write_text(test_path(folder, "one.json"), mixed_line(i));
        assert_status(run_tool(folder, "sh", "-c", "rm -rf copy && cp -R chain copy"), 0);
        json_t *one = result_of(movegas("run", "--json-file", "one.json", "--session", "copy",
                                        "--profile-gas", "--output-dir", "singles"));
        logs[4 + i] = json_text_at(one, "gas_report.gaslog");
        gas += json_number_at(one, "gas_used");
        octas += json_number_at(one, "gas_used") * json_number_at(one, "gas_unit_price");
        if (i % 3)
            games[game_count++] = json_number_at(one, "gas_used");
    }
    assert_int_equal(json_number_at(clean, "gas_used"), gas);
    assert_int_equal(json_number_at(clean, "octas_charged"), octas);
    assert_status(run_command(&(test_command){.arguments = logs, .folder = folder}), 0);
    assert_string_equal(movegas("report", "singles.gaslog", "--format", "csv").out,
                        movegas("report", "clean/batch.gaslog", "--format", "csv").out);

    qsort(games, game_count, sizeof *games, order_numbers);
    json_t *play = json_at(json_report_in(folder, "clean"), "batch.entry_functions.0");
    assert_contains(json_text_at(play, "name"), "leaderboard::play");
    assert_int_equal(json_number_at(play, "count"), game_count);
    assert_int_equal(json_number_at(play, "failures"), 2);
    assert_int_equal(json_number_at(play, "gas_used.p50"), games[game_count / 2 - 1]);
    assert_int_equal(json_number_at(play, "gas_used.max"), games[game_count - 1]);
    assert_int_equal(json_number_at(play, "worst.gas_used"), games[game_count - 1]);

    json_t *of_logs = result_of(movegas(BATCH("singles", "of_logs")));
    assert_int_equal(json_number_at(of_logs, "gas_used"), gas);
}

static void the_page_links_to_the_worst_transactions(void **unused) {
    (void)unused;
    const char *page = text_in("clean/batch.html");
    assert_contains(page, "<a href=\"#worst-1\">entry 14</a>");
    assert_contains(page, "<div id=\"worst-1\">");
    assert_contains(page, "<a href=\"worst/1.html\">");
    assert_contains(text_in("clean/worst/2.html"), "the hot line");
    assert_string_equal(page, movegas("report", "clean/batch.gaslog", "--format", "html").out);
    const char *const formats[] = {"svg", "png",      "pdf",    "text",  "json",
                                   "csv", "markdown", "folded", "pprof", "speedscope"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        test_run run = movegas("report", "clean/batch.gaslog", "--format", formats[i]);
        assert_status(run, 0);
        assert_true(run.out_size > 500);
    }
}

static mg_bytes as_utf16(const char *text) {
    buffer wide = {0};
    buffer_text(&wide, "\xff\xfe");
    for (; *text; text++)
        buffer_add(&wide, (const char[]){*text, 0}, 2);
    mg_bytes kept = {(const uint8_t *)test_copy(wide.data, wide.size), wide.size};
    buffer_free(&wide);
    return kept;
}

static void files_as_people_save_them_give_the_same_report(void **unused) {
    (void)unused;
    const mg_bytes files[] = {
        text_bytes(mixed_text(LINES, "", "\r\n", "\r\n")),
        text_bytes(mixed_text(LINES, "\xef\xbb\xbf", "\n", "\n")),
        text_bytes(mixed_text(LINES, "\n\n", "\n \t\n\n", "\n\n")),
        text_bytes(mixed_text(LINES, "", "\n", "")),
        text_bytes(mixed_text(LINES, "[", ",", "]")),
        text_bytes(mixed_text(LINES, "\xef\xbb\xbf[\r\n  ", ",\r\n  ", "\r\n]\r\n")),
        as_utf16(mixed_text(LINES, "", "\r\n", "")),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_write(test_path(folder, "saved.json"), files[i]);
        result_of(movegas(BATCH("saved.json", "saved")));
        assert_same_report(folder, "clean", "saved");
    }
    result_of(run_command(&(test_command){
        .arguments = WORDS(test_program(), "batch", "--session", "chain", "--output-dir", "piped"),
        .folder = folder,
        .input = text_in("in.jsonl")}));
    assert_same_report(folder, "clean", "piped");
}

static void bad_lines_are_named_and_the_rest_go_on(void **unused) {
    (void)unused;
    test_write_text(test_path(folder, "bad.jsonl"),
                    test_format("%s\n\n{\"function_id\": \n[1,\n{\"function_id\": \"0x1::no::f\"}\n"
                                "%s\n%s\n999\n%s\n",
                                play_line(1, ""), play_line(0, ""),
                                play_line(1, ", \"sender\": \"0xdead\""),
                                play_line(2, ", \"label\": \"=1+1,\\\"<b>\\u001b\"")));
    test_run run = movegas(BATCH("bad.jsonl", "bad"), "--rows", "bad.csv");
    json_t *result = result_of(run);
    assert_int_equal(json_number_at(result, "transactions"), 3);
    assert_int_equal(json_number_at(result, "failures"), 1);
    assert_int_equal(json_number_at(result, "errors"), 5);
    for (size_t i = 0; i < 6; i++)
        assert_int_equal(json_number_at(result, test_format("problems.%zu.line", i)), i + 3);
    assert_contains(run.err, "bad.jsonl, line 3: error: not valid JSON at column");
    assert_contains(run.err, "bad.jsonl, line 6: failure: Move abort");
    assert_contains(text_in("bad.csv"), "entry,line,version,label,function,");
    assert_contains(text_in("bad.csv"), "\n8,9,,\"'=1+1,\"\"<b>\\x1b\",");
    assert_contains(text_in("bad/batch.html"), "=1+1,&quot;&lt;b&gt;\\x1b");
    assert_status(movegas(BATCH("bad.jsonl", "bad"), "--strict"), 1);

    test_write_text(test_path(folder, "worse.jsonl"), "function,args\n");
    assert_status(movegas(BATCH("worse.jsonl", "bad")), 1);
    test_write_text(test_path(folder, "empty.jsonl"), "");
    assert_int_equal(json_number_at(result_of(movegas(BATCH("empty.jsonl", "bad"))), "gas_used"),
                     0);
}

static void a_wrong_request_overwrites_nothing(void **unused) {
    (void)unused;
    const char *rows = text_in("clean/batch.rows.jsonl");
    test_run run = movegas(BATCH("missing.jsonl", "clean"));
    assert_error(run, 1, "cannot read missing.jsonl");
    run = movegas(BATCH("clean/batch.rows.jsonl", "clean"));
    assert_error(run, 1, "would be overwritten");
    run = movegas(BATCH("in.jsonl", "clean"), "--module", "a::b::c");
    assert_error(run, 1, "cannot filter by 'a::b::c'");
    run = movegas(BATCH("in.jsonl", "clean"), "--shard", "5/4");
    assert_error(run, 2, "--shard takes I/N");
    run = movegas(BATCH("in.jsonl", "clean"), "--resume", "--max-gas", "9");
    assert_error(run, 1, "with other options");
    run = movegas("batch", "--from", "1");
    assert_error(run, 2, "need --network");
    assert_string_equal(rows, text_in("clean/batch.rows.jsonl"));
}

static void filters_choose_entry_functions(void **unused) {
    (void)unused;
    const struct {
        const char *option, *name;
        unsigned count;
    } filters[] = {
        {"--module", "leaderboard", 16},
        {"--module", "0x0A11CE::leaderboard", 16},
        {"--module", "0x1::leaderboard", 0},
        {"--module", "account", 0},
        {"--function", "transfer", 8},
        {"--function", "leaderboard::play", 16},
        {"--function", "0x1::aptos_account::transfer", 8},
    };
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        json_t *result =
            result_of(movegas(BATCH("in.jsonl", "some"), filters[i].option, filters[i].name));
        assert_int_equal(json_number_at(result, "transactions"), filters[i].count);
        assert_int_equal(json_number_at(result, "filtered"), LINES - filters[i].count);
    }
}

static void sequential_lines_see_each_other(void **unused) {
    (void)unused;
    test_write_text(test_path(folder, "story.jsonl"),
                    test_format("%s\n{\"function_id\": \"0xa11ce::leaderboard::forget\", \"args\": "
                                "[{\"type\": \"u64\", \"value\": 0}]}\n%s\n",
                                play_line(9, ""), play_line(20, "")));
    json_t *apart = result_of(movegas(BATCH("story.jsonl", "story")));
    assert_int_equal(json_number_at(apart, "failures"), 1);
    json_t *in_turn = result_of(movegas(BATCH("story.jsonl", "story"), "--sequential"));
    assert_int_equal(json_number_at(in_turn, "failures"), 0);
    assert_true(json_number_at(in_turn, "octas_refunded") > 0);

    result_of(movegas(BATCH("story.jsonl", "odd"), "--sequential", "--shard", "1/2"));
    result_of(movegas(BATCH("story.jsonl", "even"), "--sequential", "--shard", "2/2"));
    result_of(movegas("merge", "odd", "even", "--output-dir", "both"));
    assert_same_report(folder, "story", "both");

    json_t *last = result_of(movegas(BATCH("story.jsonl", "last"), "--sequential", "--function",
                                     "forget", "--calibrate"));
    assert_int_equal(json_number_at(last, "transactions"), 1);
    assert_int_equal(json_number_at(last, "failures"), 0);
    json_t *faster =
        result_of(movegas(BATCH("story.jsonl", "faster"), "--sequential", "--use-local-package",
                          example_package("leaderboard_optimized")));
    assert_int_equal(json_number_at(faster, "changed"), 0);
    assert_int_equal(json_number_at(faster, "gas_used_before"),
                     json_number_at(in_turn, "gas_used"));
}

static void a_faster_build_saves_at_the_hot_line(void **unused) {
    (void)unused;
    json_t *result = result_of(movegas(BATCH("in.jsonl", "saving"), "--use-local-package",
                                       example_package("leaderboard_optimized"), "--strict"));
    assert_int_equal(json_number_at(result, "changed"), 0);
    uint64_t saving = json_number_at(result, "saving_octas");
    assert_true(saving > 0);
    assert_int_equal(saving, json_number_at(clean, "octas_charged") -
                                 json_number_at(result, "octas_charged"));
    json_t *batch = json_at(json_report_in(folder, "saving"), "batch");
    assert_int_equal(json_number_at(batch, "entry_functions.0.saving_octas"), saving);
    assert_int_equal(json_number_at(batch, "entry_functions.1.saving_octas"), 0);
    assert_string_equal(json_text_at(batch, "what_if.functions.0.name"), "leaderboard::score");
    assert_string_equal(json_text_at(batch, "what_if.lines.0.place"), "leaderboard.move:81");
    assert_contains(json_text_at(batch, "what_if.lines.0.code"), "score = score + sum;");
    assert_contains(text_in("saving/batch.html"), "Saving by line");

    test_run mix = movegas("merge", "saving", "clean", "--output", "mix.gaslog");
    assert_error(mix, 1, "can only be merged with others that do");

    assert_contains(movegas("diff", "saving/batch.before.gaslog", "saving/batch.gaslog").out,
                    "score = score + sum;");
    result_of(movegas(BATCH("in.jsonl", "saving"), "--module", "leaderboard"));
    assert_false(test_exists(test_path(folder, "saving/batch.before.gaslog")));
    assert_false(test_exists(test_path(folder, "saving/worst/2.html")));
}

static void a_build_that_changes_behaviour_is_caught(void **unused) {
    (void)unused;
    test_run run = movegas(BATCH("in.jsonl", "changed"), "--use-local-package",
                           example_package("leaderboard_changed"), "--strict");
    assert_status(run, 1);
    assert_int_equal(json_number_at(run.json, "Result.changed"), 14); /* each game that ends */
    assert_contains(run.err, "in.jsonl, line 2: change: ");
    json_t *changed = json_at(json_report_in(folder, "changed"), "batch.what_if.changed.first");
    assert_int_equal(json_array_size(changed), 14);
    assert_contains(json_text_at(changed, "0.differences"), "Played");
    assert_contains(text_in("changed/batch.rows.jsonl"), "\"changed\":true");
}

static void calibration_times_every_charge(void **unused) {
    (void)unused;
    json_t *result = result_of(movegas(BATCH("in.jsonl", "timed"), "--calibrate"));
    assert_int_equal(json_number_at(result, "gas_used"), json_number_at(clean, "gas_used"));
    json_t *report = json_report_in(folder, "timed");
    json_t *timings = json_at(report, "batch.calibration.timings");
    json_t *opcodes = json_at(report, "opcodes");
    size_t compared = 0;
    bool has_fitted_native = false;
    for (size_t i = 0; i < json_array_size(timings); i++) {
        json_t *timing = json_array_get(timings, i);
        const char *name = json_text_at(timing, "name");
        has_fitted_native |= strstr(name, "table::add_box") && json_at(timing, "fit.ns_per_size");
        for (size_t j = 0; j < json_array_size(opcodes); j++) {
            json_t *opcode = json_array_get(opcodes, j);
            if (strcmp(json_text_at(opcode, "name"), name) != 0 || strcmp(name, "abort") == 0)
                continue;
            assert_int_equal(json_number_at(timing, "count"), json_number_at(opcode, "count"));
            compared++;
        }
    }
    assert_true(compared > 20);
    assert_true(has_fitted_native);
    assert_int_equal(json_array_size(json_at(report, "batch.calibration.slowest")), 30);
    assert_contains(text_in("timed/batch.html"), "not those of an Aptos validator");
    assert_contains(text_in("timed/batch.html"), "<circle class=\"native");
}

static void a_baseline_has_a_case_for_each_label_or_function(void **unused) {
    (void)unused;
    const char *input = test_path(folder, "gate.jsonl");
    test_write_text(
        input, test_format("%s\n%s\n", play_line(5, ""), play_line(9, ", \"label\": \"long\"")));
    result_of(movegas(BATCH("gate.jsonl", "gate"), "--baseline", "gas.baseline"));
    assert_contains(text_in("gas.baseline"), "leaderboard::play");
    result_of(movegas(BATCH("gate.jsonl", "gate"), "--baseline", "gas.baseline"));
    test_write_text(
        input, test_format("%s\n%s\n", play_line(5, ""), play_line(10, ", \"label\": \"long\"")));
    test_run run =
        movegas(BATCH("gate.jsonl", "gate"), "--baseline", "gas.baseline", "--junit", "gate.xml");
    assert_status(run, 1);
    assert_int_equal(json_array_size(json_at(run.json, "Result.baseline.failed")), 1);
    assert_string_equal(json_text_at(run.json, "Result.baseline.failed.0.name"), "long");
    assert_contains(text_in("gate.xml"), "<failure");
}

static void promtool_accepts_the_metrics(void **unused) {
    (void)unused;
    result_of(movegas(BATCH("in.jsonl", "metered"), "--metrics", "batch.prom"));
    const char *metrics = text_in("batch.prom");
    assert_contains(metrics, "\nmovegas_batch_transactions_total{shard=\"1/1\"} 24\n");
    assert_contains(metrics, "\nmovegas_batch_running{shard=\"1/1\"} 0.000000\n");
    test_need_tool("promtool");
    assert_status(run_command(&(test_command){.arguments = WORDS("promtool", "check", "metrics"),
                                              .input = metrics}),
                  0);
}

static void the_recipe_for_gnu_parallel_works(void **unused) {
    (void)unused;
    test_need_tool("parallel");
    const test_command recipe = {.arguments =
                                     WORDS(test_source_path("examples/batch/parallel.sh"), "3",
                                           "by parallel", "in.jsonl", "--session", "chain"),
                                 .folder = folder,
                                 .environment = WORDS(test_format("MOVEGAS=%s", test_program()))};
    for (int time = 0; time < 2; time++) {
        result_of(run_command(&recipe));
        assert_same_report(folder, "clean", "by parallel");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_and_shards_give_the_same_bytes),
        cmocka_unit_test(figures_are_those_of_single_runs),
        cmocka_unit_test(the_page_links_to_the_worst_transactions),
        cmocka_unit_test(files_as_people_save_them_give_the_same_report),
        cmocka_unit_test(bad_lines_are_named_and_the_rest_go_on),
        cmocka_unit_test(a_wrong_request_overwrites_nothing),
        cmocka_unit_test(filters_choose_entry_functions),
        cmocka_unit_test(sequential_lines_see_each_other),
        cmocka_unit_test(a_faster_build_saves_at_the_hot_line),
        cmocka_unit_test(a_build_that_changes_behaviour_is_caught),
        cmocka_unit_test(calibration_times_every_charge),
        cmocka_unit_test(a_baseline_has_a_case_for_each_label_or_function),
        cmocka_unit_test(promtool_accepts_the_metrics),
        cmocka_unit_test(the_recipe_for_gnu_parallel_works),
    };
    return cmocka_run_group_tests(tests, run_clean_batch, NULL);
}
